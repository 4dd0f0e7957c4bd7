//! FROZEN: the game of the `harbour-` and `quay-` files, with every built-in part in use.
//!
//! The quay is the harbour without bodies or tethers, which gives moving colliders other records.

use lockstride::body::{BodySettings, BodyShape, Locks};
use lockstride::character::{CharacterSettings, CharacterShape, MotorInput, MotorSettings, Stance};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::*;

use super::harbour_level::{GATE, at, cm, harbour, jetty};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edition {
    Harbour,
    Quay,
}

lockstride::schema! {
    pub(crate) enum Tool { Hands, Oar, Lamp }
    pub(crate) struct Helm { pub walk: [Axis; 2], pub yaw: Angle, pub jump: Press, pub tool: Tool => keep }

    pub(crate) struct Pocket { pub count: u8, pub worth: i64 }
    pub(crate) struct Sailor;
    /// It has a field of every type, and padding.
    pub(crate) struct Logbook {
        pub is_ashore: bool,
        pub helm: Helm,
        pub small: i8,
        pub steps: u16,
        pub debt: i16,
        pub roll: u32,
        pub depth: i32,
        pub serial: u64,
        pub highest: Fx,
        pub flare: ObjectId,
        pub captain: PlayerId,
        pub favourite: PrefabId,
        pub home: Pose,
        pub pockets: [Pocket; 2],
    }

    /// A character that nobody plays.
    pub(crate) struct Idler { pub walk: Vec3, pub stance: u8 }
    pub(crate) struct Mover { pub velocity: Vec3, pub spin_degrees: Fx }
    /// Switches its own parts off.
    pub(crate) struct Door { pub is_solid: bool, pub is_watched: bool }
    pub(crate) struct Rope { pub objects: [ObjectId; 2], pub points: [Vec3; 2], pub lengths: [Fx; 2] }
    pub(crate) struct Fuse { pub ticks: u32 }

    pub(crate) struct Watch;
    pub(crate) struct Visits { pub enters: u16, pub exits: u16, pub knocks: u16 }
}

impl Input for Helm {}

impl Behaviour for Sailor {
    type State = Logbook;
    type Input = Helm;

    fn on_create(&self, log: &mut Logbook, sim: &mut Sim) -> Outcome {
        *log = Logbook {
            is_ashore: true,
            small: -7,
            debt: -300,
            roll: sim.random().below(1000) as u32,
            depth: -70_000,
            serial: 1 << 40,
            captain: sim.owner(sim.id()),
            favourite: PrefabId::named("flare"),
            home: sim.pose(sim.id()).ok_or(SimError::NoObject(sim.id()))?,
            pockets: [Pocket { count: 3, worth: -5 }, Pocket { count: 200, worth: 1 << 50 }],
            ..*log
        };
        Ok(())
    }

    fn simulate(&self, helm: &Helm, log: &mut Logbook, sim: &mut Sim) -> Outcome {
        let (me, [x, z]) = (sim.id(), helm.walk.map(Fx::from));
        sim.step_motor(me, &MotorInput::new(Vec3::new(x, Fx::ZERO, z), helm.jump.is_pressed()))?;
        let pose = sim.pose(me).ok_or(SimError::NoObject(me))?;
        (log.helm, log.steps, log.highest) =
            (*helm, log.steps + 1, log.highest.max(pose.position.y));
        if helm.tool == Tool::Lamp && log.flare.is_none() {
            log.flare = sim.create(log.favourite, pose)?;
            sim.set_owner(log.flare, log.captain)?;
            sim.teleport(log.flare, at(0, 900, 0))?;
        }
        Ok(())
    }
}

impl Behaviour for Idler {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let stance = [Stance::Standing, Stance::Crouching, Stance::Prone][usize::from(self.stance)];
        sim.update_character(sim.id(), |character| character.set_stance(stance))?;
        sim.step_motor(sim.id(), &MotorInput::new(self.walk, false)).map(drop)
    }
}

impl Behaviour for Mover {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let pose = sim.pose(sim.id()).ok_or(SimError::NoObject(sim.id()))?;
        let rotation = Quat::from_yaw_degrees(self.spin_degrees * sim.delta()) * pose.rotation;
        sim.set_pose(sim.id(), Pose::new(pose.position + self.velocity * sim.delta(), rotation))
    }
}

impl Behaviour for Door {
    type State = ();
    type Input = ();

    fn on_create(&self, _: &mut (), sim: &mut Sim) -> Outcome {
        sim.set_collider_enabled(sim.id(), self.is_solid)?;
        sim.set_trigger_enabled(sim.id(), self.is_watched)
    }
}

impl Behaviour for Rope {
    type State = ();
    type Input = ();

    fn on_create(&self, _: &mut (), sim: &mut Sim) -> Outcome {
        let ends = [0, 1].map(|end| Anchor::on(self.objects[end], self.points[end]));
        let mut tether = Tether::rope(ends, self.lengths[1]);
        tether.min_length = self.lengths[0];
        sim.set_tether(sim.id(), Some(tether))
    }
}

impl Behaviour for Fuse {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        if sim.tick() >= u64::from(self.ticks) {
            sim.delete(sim.id());
        }
        Ok(())
    }
}

impl Behaviour for Watch {
    type State = Visits;
    type Input = ();

    fn on_trigger_enter(&self, _: ObjectId, visits: &mut Visits, _: &mut Sim) -> Outcome {
        visits.enters += 1;
        Ok(())
    }

    fn on_trigger_exit(&self, _: ObjectId, visits: &mut Visits, _: &mut Sim) -> Outcome {
        visits.exits += 1;
        Ok(())
    }

    fn on_contact_enter(&self, _: &Contact, visits: &mut Visits, _: &mut Sim) -> Outcome {
        visits.knocks += 1;
        Ok(())
    }
}

/// Obeys the commands `sail`, `open`, and `wake` followed by an object's id.
struct Master;

impl Rules for Master {
    fn on_command(&self, _: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        match command.split_at_checked(4) {
            Some((b"sail", _)) => sim.load_level(1),
            Some((b"open", _)) => sim.set_level_collider_enabled(GATE, false),
            Some((b"wake", id)) => sim.wake_body(unpack(id).unwrap_or(ObjectId::NONE)),
            _ => Ok(()),
        }
    }
}

fn hundredths(count: i32) -> Fx {
    Fx::from_ratio(count, 100)
}

/// No two settings are equal, so that two which changed places would show.
fn person(name: &str, shape: CharacterShape) -> Prefab {
    let mut it = CharacterSettings::default();
    (it.shape, it.surface, it.mask) = (shape, Surface::new(2, 77), !(1 << 9));
    [it.radius, it.height, it.skin, it.step_height] = [40, 180, 3, 35].map(hundredths);
    [it.slope_limit, it.snap_distance, it.mass, it.push_force] =
        [4800, 45, 7500, 90_000].map(hundredths);
    [it.crouch_height, it.prone_height] = [130, 90].map(|cm| Some(hundredths(cm)));
    it.rides_platforms = shape == CharacterShape::Capsule;

    let mut motor = MotorSettings::default();
    [motor.speed, motor.crouch_speed, motor.prone_speed] = [4, 2, 1].map(Fx::from_int);
    [motor.ground_acceleration, motor.ground_braking] = [50, 60].map(Fx::from_int);
    [motor.air_acceleration, motor.air_braking] = [11, 3].map(Fx::from_int);
    [motor.gravity, motor.max_fall_speed, motor.slide_speed] = [20, 30, 5].map(Fx::from_int);
    [motor.jump_height, motor.coyote_time, motor.jump_buffer_time] = [125, 12, 17].map(hundredths);
    [motor.ground_knockback_braking, motor.air_knockback_braking] = [25, 6].map(Fx::from_int);
    (motor.air_jumps, motor.inherits_platform_velocity) = (2, it.rides_platforms);
    Prefab::new(name).character(it).motor(motor).with(Watch, Visits::default())
}

fn loose(name: &str, shape: BodyShape, change: fn(&mut BodySettings)) -> Prefab {
    let mut it = BodySettings::new(shape);
    (it.surface, it.mask) = (Surface::new(4, 88), !(1 << 10));
    [it.mass, it.friction, it.restitution] = [1200, 70, 5].map(hundredths);
    [it.drag, it.angular_drag, it.gravity_scale] = [2, 8, 110].map(hundredths);
    change(&mut it);
    Prefab::new(name).body(it).with(Watch, Visits::default())
}

pub(crate) fn game(edition: Edition) -> Result<Game> {
    let block = |size, tag| Collider::new(&Shape::cuboid(size)?, Surface::new(1, tag));
    let mut deck = LevelBuilder::new();
    deck.add(&Shape::cuboid(cm(600, 50, 600))?, at(0, -25, 0), Surface::new(1, 31))?;
    deck.add(&Shape::sphere(hundredths(20))?, at(280, 20, 280), Surface::new(1, 32))?;
    let idler = |name, shape| person(name, shape).with(Idler::default(), ());
    let watched = |name| Prefab::new(name).with(Watch, Visits::default());

    let mut game = GameBuilder::new();
    game.tick_rate(50).gravity(cm(0, -1000, 0)).build_id("harbour");
    game.level(jetty()?).level(harbour(edition)?);
    game.rules(PlayerSpawner::new(PrefabId::named("sailor")).at_markers(PrefabId::named("berth")))
        .rules(Master)
        .prefab(person("sailor", CharacterShape::Capsule).with(Sailor, Logbook::default()))
        .prefab(idler("idler", CharacterShape::Capsule))
        .prefab(idler("buoy", CharacterShape::Sphere))
        .prefab(Prefab::new("berth"))
        .prefab(Prefab::new("flare"))
        .prefab(Prefab::new("fuse").with(Fuse { ticks: 40 }, ()))
        .prefab(watched("zone").trigger(block(cm(400, 400, 400), 41)?))
        .prefab(
            watched("lift")
                .collider(Collider::from_level(deck.build()))
                .trigger(block(cm(600, 300, 600), 42)?)
                .with(Mover::default(), ()),
        )
        .prefab(
            watched("door")
                .collider(block(cm(20, 400, 200), 33)?)
                .trigger(block(cm(200, 400, 200), 43)?)
                .with(Door { is_solid: true, is_watched: false }, ()),
        );
    if edition == Edition::Harbour {
        let (radius, height) = (hundredths(25), hundredths(150));
        game.prefab(loose("crate", BodyShape::Cuboid { size: cm(120, 100, 110) }, |_| {}))
            .prefab(loose("ball", BodyShape::Sphere { radius }, |it| it.can_sleep = false).tether())
            .prefab(loose("log", BodyShape::Capsule { radius, height }, |it| {
                (it.inertia, it.locks) = (Some(cm(200, 50, 300)), Locks::MOVE_Z | Locks::TURN_X);
            }))
            .prefab(Prefab::new("rope").tether().with(Rope::default(), ()));
    }
    Ok(game.build()?)
}
