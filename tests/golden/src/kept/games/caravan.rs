//! FROZEN: the game of the `caravan-` files. It has what version 2 of the formats added: collections,
//! typed commands, compounds, scales, children, joints, stable keys and hitboxes.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

use super::pilgrim::Pace;
use crate::Result;

const ROOT: ObjectId = ObjectId::ROOT;

lockstride::schema! {
    pub(crate) struct Ware { pub name: Text<12>, pub marks: Set<i8, 4> }
    pub(crate) struct Trader { pub prices: Map<Text<12>, u16, 4> }
    pub(crate) struct Pack { pub wares: List<Ware, 6>, pub last: Option<Ware>, pub spent: Map<Text<12>, u32, 4> }
    pub(crate) struct Buy { pub ware: Ware }
}

impl Behaviour for Trader {
    type State = Pack;
    type Input = Pace;

    fn simulate(&self, pace: &Pace, _: &mut Pack, sim: &mut Sim) -> Outcome {
        let (id, walk) = (sim.id(), Vec3::RIGHT * Fx::from(pace.east));
        sim.set_hitbox_pose(id, 1, Some(Pose::at(Vec3::from_ints(1, 1, 0))))?;
        sim.step_motor(id, &MotorInput::new(walk, false)).map(drop)
    }
}

impl Command for Buy {
    fn execute(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        let id = sim.objects().find(|&id| sim.owner(id) == player).unwrap_or_default();
        let price = sim.config::<Trader>(id).and_then(|it| it.prices.get(&self.ware.name).copied());
        sim.try_update::<Trader, _>(id, |pack| {
            pack.last = Some(self.ware);
            *pack.spent.get_or_default(self.ware.name)? += u32::from(price.unwrap_or(1));
            Ok(pack.wares.push(self.ware)?)
        })
    }
}

fn at(x: i32, y: i32, z: i32) -> Pose {
    Pose::at(Vec3::from_ints(x, y, z) / 10)
}

/// A wagon, and a keg of twice the size that is roped to it.
pub(crate) fn level() -> Result<Level> {
    let mut level = LevelBuilder::new();
    level.set_key("road");
    level.add(&Shape::cuboid(Vec3::from_ints(60, 2, 60))?, at(0, -10, 0), Surface::default())?;
    let wagon = level.add_placement(Placement::new("wagon", at(0, 8, 100)).with_key("wagon"))?;
    let keg = Placement::new("keg", at(0, 10, 60)).with_scale(Vec3::ONE * 2);
    let [wagon, keg] = [wagon, level.add_placement(keg)?].map(ObjectId::of_placement);
    level.add_joint(Joint::distance(keg, wagon, Vec3::ZERO, Fx::from_int(5)))?;
    Ok(level.build())
}

fn wagon() -> Result<Prefab> {
    let mut parts = LevelBuilder::new();
    parts.add(&Shape::cuboid(Vec3::from_ints(10, 2, 30) / 10)?, at(0, 0, 0), Surface::new(0, 1))?;
    let corners = [Vec3::ZERO, Vec3::RIGHT, Vec3::FORWARD, Vec3::UP].map(|it| it / 2);
    parts.add(&Shape::convex_hull(&corners)?, at(0, 1, 0), Surface::new(0, 2))?;
    let (keg, half) = (PrefabId::named("keg"), Fx::HALF);
    let [left, right, lid, pole, load] =
        ["left", "right", "lid", "pole", "load"].map(|name| ROOT.child(name));
    Ok(Prefab::new("wagon")
        .body(BodySettings::new(BodyShape::Collider))
        .collider(Collider::from_level(parts.build()))
        .child("left", keg, at(-12, -3, 0))
        .child("right", keg, at(12, -3, 0))
        .child("lid", keg, at(0, 8, -12))
        .child("pole", keg, at(0, 0, 22))
        .child("load", keg, at(0, 12, 8))
        .joint(Joint::wheel(left, ROOT, Vec3::RIGHT).with_spring(Fx::from_int(4), half, Fx::ZERO))
        .joint(Joint::hinge(right, ROOT, Vec3::RIGHT).with_motor(Fx::ONE, half).with_key(7))
        .joint(Joint::ball(lid, ROOT, Vec3::UP).with_swing_limit(half))
        .joint(Joint::slider(pole, ROOT, Vec3::FORWARD).with_limits(-half, half))
        .joint(Joint::fixed(load, ROOT).with_break_force(Fx::from_int(5000)))
        .joint(Joint::filter(load, lid)))
}

pub(crate) fn game() -> Result<Game> {
    let prices = [("salt".parse()?, 3), ("絹".parse()?, 40)].into();
    let trader = Prefab::new("trader")
        .character(CharacterSettings::default())
        .motor(MotorSettings::default())
        .hitbox(Hitbox::capsule(1, at(0, 8, 0), Fx::HALF, Fx::from_ratio(8, 5)))
        .hitbox(Hitbox::sphere(2, Vec3::UP * 2, Fx::from_ratio(1, 5)))
        .with(Trader { prices }, Pack::default());
    Ok(GameBuilder::new()
        .level(level()?)
        .prefab(trader)
        .prefab(wagon()?)
        .prefab(Prefab::new("keg").body(BodySettings::default()))
        .command::<Buy>()
        .rules(PlayerSpawner::new(PrefabId::named("trader")).at(at(0, 0, 0)).at(at(0, 0, 30)))
        .build()?)
}
