//! The game that the scenes and matches are played in. It is not the sample game, so that a golden
//! hash changes only when Lockstride does.

use lockstride::character::{CharacterSettings, CharacterShape, MotorInput, MotorSettings, Stance};
use lockstride::collision::{Collider, Filter, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::*;

use crate::Result;
use crate::case::cm;

const DART: PrefabId = PrefabId::named("dart");

lockstride::schema! {
    pub(crate) struct Pad {
        pub forward: Axis,
        pub yaw: Angle,
        pub jump: Press,
        pub fire: Press,
        pub crouch: bool,
    }

    pub(crate) struct Walker { is_on_planet: bool }
    // Its padding differs between platforms, and must not reach a hash.
    pub(crate) struct Tally { pub jumps: u8, pub highest: Fx, pub hits: u16, pub goals: u16 }

    struct Dart;
    struct DartState { age_ticks: u8, shooter: ObjectId }

    pub(crate) struct Mover { pub reverse_ticks: u8, pub velocity: Vec3, pub spin_degrees: Fx }
}

impl Input for Pad {}

impl Pad {
    /// Full speed toward +x.
    pub(crate) fn east() -> Self {
        let (forward, yaw) = (Axis::from_fx(Fx::ONE), Angle::from_degrees(Fx::from_int(90)));
        Self { forward, yaw, ..Self::default() }
    }

    /// Turns a little, and now and then does something else.
    pub(crate) fn wander(&mut self, rng: &mut Rng) {
        self.yaw = Angle::from_raw(self.yaw.raw().wrapping_add(rng.range(-1500, 1500) as u16));
        let roll = rng.below(60);
        (self.jump, self.fire) = (Press(roll == 0), Press(roll >= 56));
        match roll {
            1..=3 => self.forward = Axis::from_fx(rng.next_fx() + Fx::from_ratio(1, 3)),
            4 => self.crouch = rng.below(3) == 0,
            _ => {}
        }
    }
}

impl Behaviour for Walker {
    type State = Tally;
    type Input = Pad;

    fn simulate(&self, pad: &Pad, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let position = sim.pose(me).ok_or(SimError::NoObject(me))?.position;
        let mut facing = Quat::from_yaw_degrees(pad.yaw.degrees());
        if self.is_on_planet {
            sim.update_character(me, |character| character.set_up(position))??;
            facing = Quat::look_rotation(position.cross(Vec3::FORWARD), position);
        }
        let stance = if pad.crouch { Stance::Crouching } else { Stance::Standing };
        sim.update_character(me, |character| character.set_stance(stance))?;
        let walk = facing * Vec3::FORWARD * Fx::from(pad.forward);
        sim.step_motor(me, &MotorInput::new(walk, pad.jump.is_pressed()))?;
        tally.jumps += u8::from(sim.motor(me).is_some_and(|motor| motor.has_jumped()));
        tally.highest = tally.highest.max(position.y);
        if pad.fire.is_pressed() {
            let dart = sim.create(DART, Pose::new(position + Vec3::UP, facing))?;
            sim.update::<Dart>(dart, |dart| dart.shooter = me)?;
        }
        Ok(())
    }

    fn on_trigger_enter(&self, _: ObjectId, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        tally.goals += 1;
        let toss = sim.random().direction() * 3 + Vec3::UP * 6;
        sim.update_motor(sim.id(), |motor| motor.add_impulse(toss))
    }
}

impl Behaviour for Dart {
    type State = DartState;
    type Input = ();

    fn simulate(&self, _: &(), dart: &mut DartState, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let pose = sim.pose(me).ok_or(SimError::NoObject(me))?;
        let (ahead, reach) = (pose.rotation * Vec3::FORWARD, sim.delta() * 25);
        let others = Filter::ALL.ignoring(dart.shooter.raw());
        let hit = sim.space().cast_sphere(pose.position, Fx::ONE / 4, ahead, reach, others);
        sim.set_position(me, pose.position + ahead * reach)?;
        let target = hit.and_then(|hit| sim.object_of(hit.collider));
        if let Some(target) =
            target.filter(|&id| sim.motor(id).is_some() && sim.exists(dart.shooter))
        {
            sim.update_motor(target, |motor| motor.add_impulse(ahead * 6 + Vec3::UP * 3))?;
            sim.update::<Walker>(dart.shooter, |tally| tally.hits += 1)?;
        }
        dart.age_ticks += 1;
        if hit.is_some() || dart.age_ticks == 60 {
            sim.delete(me);
        }
        Ok(())
    }
}

impl Behaviour for Mover {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let pose = sim.pose(sim.id()).ok_or(SimError::NoObject(sim.id()))?;
        let is_back = (sim.tick() - 1) / u64::from(self.reverse_ticks) % 2 == 1;
        let step = if is_back { -sim.delta() } else { sim.delta() };
        let rotation = Quat::from_yaw_degrees(self.spin_degrees * step) * pose.rotation;
        sim.set_pose(sim.id(), Pose::new(pose.position + self.velocity * step, rotation))
    }
}

/// Puts an object of `prefab` in the level, with the prefab's CONFIG.
pub(crate) fn place(level: &mut LevelBuilder, prefab: &str, pose: Pose) -> Result {
    level.add_placement(Placement::new(prefab, pose))?;
    Ok(())
}

/// Puts a moving slab in the level, 4 m square and 0.5 m thick.
pub(crate) fn place_slab(level: &mut LevelBuilder, centre: Vec3, mover: Mover) -> Result {
    let (pose, config) = (Pose::at(centre), pack(&mover));
    level.add_placement(Placement::new("slab", pose).with_config(config))?;
    Ok(())
}

/// Each player gets an `avatar`, "walker" or "roller", and the seats take `spawns` in turn.
pub(crate) fn builder(level: LevelBuilder, avatar: &str, spawns: &[Vec3]) -> Result<GameBuilder> {
    let person = |name, shape| {
        let mut settings = CharacterSettings::default();
        settings.shape = shape;
        let walker = Walker { is_on_planet: shape == CharacterShape::Sphere };
        let prefab = Prefab::new(name).character(settings).motor(MotorSettings::default());
        prefab.with(walker, Tally::default())
    };
    let block = |size| Collider::new(&Shape::cuboid(size)?, Surface::default());
    let spawner = PlayerSpawner::new(PrefabId::named(avatar));
    let mut game = GameBuilder::new();
    game.level(level.build())
        .prefab(person("walker", CharacterShape::Capsule))
        .prefab(person("roller", CharacterShape::Sphere))
        .prefab(Prefab::new("dart").with(Dart, DartState::default()))
        .prefab(Prefab::new("slab").collider(block(cm(400, 50, 400))?).with(Mover::default(), ()))
        .prefab(Prefab::new("goal").trigger(block(cm(300, 300, 300))?))
        .rules(spawns.iter().fold(spawner, |spawner, &point| spawner.at(Pose::at(point))));
    Ok(game)
}

/// The sum of something over every player.
pub(crate) fn total(world: &Snapshot, count: fn(Tally) -> u16) -> u16 {
    world.all::<Walker>().filter_map(|id| world.get::<Walker>(id)).map(count).sum()
}
