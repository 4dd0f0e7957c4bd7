//! Swept triggers. Each object keeps a digest of what it hears, so that the order reaches the hash.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::CharacterSettings;
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::*;

use crate::Result;
use crate::case::{Case, Named, cm};
use crate::game::{Mover, place};
use crate::scenes::play;
use crate::terrain::floor;

pub(crate) const CASES: &[Named] = &[("triggers/gates", gates), ("triggers/blade", blade)];

lockstride::schema! {
    struct Ear;
    struct Heard { enters: u32, exits: u32, digest: u64 }

    /// Sends its character or body toward +x at 90 m/s.
    struct Racer;
}

impl Behaviour for Ear {
    type State = Heard;
    type Input = ();

    fn on_trigger_enter(&self, other: ObjectId, heard: &mut Heard, _: &mut Sim) -> Outcome {
        (heard.enters, heard.digest) =
            (heard.enters + 1, heard.digest.rotate_left(7) ^ other.raw());
        Ok(())
    }

    fn on_trigger_exit(&self, other: ObjectId, heard: &mut Heard, _: &mut Sim) -> Outcome {
        (heard.exits, heard.digest) = (heard.exits + 1, heard.digest.rotate_left(9) ^ !other.raw());
        Ok(())
    }
}

impl Behaviour for Racer {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let (me, velocity) = (sim.id(), Vec3::RIGHT * 90);
        if sim.character(me).is_some() {
            return sim.move_character(me, velocity * sim.delta()).map(drop);
        }
        sim.set_body_angular_velocity(me, Vec3::from_ints(9, 20, 4))?;
        sim.set_body_velocity(me, velocity)
    }
}

/// A character, a ball, a crate and a rocket race side by side from x = -6.
fn race(mut level: LevelBuilder, story: &str) -> Result<Case> {
    for (name, lane) in ["runner", "ball", "crate", "rocket"].into_iter().zip(0..) {
        place(&mut level, name, Pose::at(cm(-600 - 37 * lane, 50, 150 * lane - 225)))?;
    }
    let block = |size| Collider::new(&Shape::cuboid(size)?, Surface::default());
    let body = |name, shape| Prefab::new(name).body(BodySettings::new(shape)).with(Racer, ());
    let mover =
        |velocity, spin| Mover { reverse_ticks: 99, velocity, spin_degrees: Fx::from_int(spin) };
    let rocket = Prefab::new("rocket").trigger(block(cm(40, 10, 10))?).detected_by_triggers();
    let mut game = GameBuilder::new();
    for prefab in [
        Prefab::new("runner").character(CharacterSettings::default()).with(Racer, ()),
        body("ball", BodyShape::Sphere { radius: Fx::from_ratio(11, 100) }),
        body("crate", BodyShape::Cuboid { size: cm(20, 30, 40) }),
        rocket.with(mover(Vec3::RIGHT * 90, 300), ()),
        Prefab::new("gate").trigger(block(cm(2, 400, 900))?),
        Prefab::new("blade").trigger(block(cm(2, 400, 900))?).with(mover(Vec3::ZERO, 6000), ()),
    ] {
        game.prefab(prefab.with(Ear, Heard::default()));
    }
    let (world, digest) = play(&game.level(level.build()).build()?, 0, 12, |_, _| {})?;
    let racers = world.all::<Ear>().filter_map(|id| world.get::<Ear>(id)).collect::<Vec<_>>();
    let counts = |count: fn(&Heard) -> u32| racers[racers.len() - 4..].iter().map(count).collect();
    let [enters, exits]: [Vec<u32>; 2] = [counts(|it| it.enters), counts(|it| it.exits)];
    digest.finish(format!("four things at 90 m/s {story}: enters {enters:?}, exits {exits:?}"))
}

fn gates() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    for (x, degrees) in [(0, 0), (40, 15), (300, -30)] {
        let turn = Quat::from_yaw_degrees(Fx::from_int(degrees));
        place(&mut level, "gate", Pose::new(cm(x, 100, 0), turn))?;
    }
    race(level, "pass three 2 cm gates")
}

fn blade() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    place(&mut level, "blade", Pose::at(cm(0, 100, 0)))?;
    race(level, "pass a blade that turns 100 degrees a tick")
}
