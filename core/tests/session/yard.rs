//! A game for tests of prediction culling and the frame budget: a pilot flies along x among drones,
//! which drift along z.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;
use support::shorthand::{at, fx, v};

/// How far a drone drifts in a tick.
pub(crate) const DRIFT: f64 = 1.0 / 256.0;
pub(crate) const BEEP_TICKS: u32 = 7;
pub(crate) const BOLT_TICKS: u32 = 30;
/// The machine that the tests watch.
pub(crate) const CLIENT: usize = 1;

lockstride::schema! {
    pub struct Stick { pub speed: i8, pub fire: Press, pub throw: Press, pub noise: u8 }
    pub struct Pilot;
    pub struct Drone;
    pub struct Bolt;
    pub struct Stander;
    pub struct Beep { pub age: u32 }
}

impl Input for Stick {}

/// A virtual clock, which each drone's tick moves on by its cost.
#[derive(Default)]
pub(crate) struct Work {
    pub now_ns: AtomicU64,
    pub drone_ns: AtomicU64,
}

fn shift(sim: &mut Sim, by: Vec3) -> Outcome {
    sim.set_position(sim.id(), sim.pose(sim.id()).unwrap().position + by)
}

impl Behaviour for Pilot {
    type State = ();
    type Input = Stick;

    fn simulate(&self, stick: &Stick, _: &mut (), sim: &mut Sim) -> Outcome {
        let pose = sim.pose(sim.id()).unwrap();
        if stick.fire.is_pressed() {
            sim.create(PrefabId::named("bolt"), pose)?;
        }
        if stick.throw.is_pressed() {
            let ball = sim.create(PrefabId::named("ball"), pose)?;
            sim.set_body_velocity(ball, v(30.0, 0.0, 0.0))?;
        }
        shift(sim, Vec3::RIGHT * sim.delta() * i32::from(stick.speed))
    }
}

impl Behaviour for Drone {
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), age: &mut u32, sim: &mut Sim) -> Outcome {
        let work = sim.resource::<Arc<Work>>().unwrap();
        work.now_ns.fetch_add(work.drone_ns.load(Relaxed), Relaxed);
        *age += 1;
        if age.is_multiple_of(BEEP_TICKS) {
            sim.raise(&Beep { age: *age })?;
        }
        shift(sim, v(0.0, 0.0, DRIFT))
    }
}

impl Behaviour for Bolt {
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), age: &mut u32, sim: &mut Sim) -> Outcome {
        *age += 1;
        if *age == BOLT_TICKS {
            sim.raise(&Beep { age: 0 })?;
            sim.delete(sim.id());
        }
        shift(sim, v(0.5, 0.0, 0.0))
    }
}

impl Behaviour for Stander {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::ZERO, false)).map(drop)
    }
}

struct Setup(fn(&mut Sim) -> Outcome);

impl Rules for Setup {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        self.0(sim)
    }
}

pub(crate) fn put(sim: &mut Sim, prefab: &str, [x, y, z]: [f64; 3]) -> ObjectId {
    sim.create(PrefabId::named(prefab), at(x, y, z)).unwrap()
}

fn game(setup: fn(&mut Sim) -> Outcome, work: &Arc<Work>) -> Game {
    let cuboid = |x, y, z| Shape::cuboid(v(x, y, z)).unwrap();
    let solid = |x, y, z| Collider::new(&cuboid(x, y, z), Surface::default()).unwrap();
    let mut level = LevelBuilder::new();
    level.add(&cuboid(400.0, 2.0, 400.0), at(0, -1, 0), Surface::default()).unwrap();
    let sleeper = BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE });
    let mut restless = sleeper;
    restless.can_sleep = false;
    let mut ball = BodySettings::new(BodyShape::Sphere { radius: fx(0.25) });
    ball.gravity_scale = Fx::ZERO;
    let mut wall = BodySettings::new(BodyShape::Cuboid { size: v(1.0, 4.0, 4.0) });
    wall.mass = fx(100_000.0);
    let mut mist = wall;
    (mist.mask, mist.gravity_scale) = (0, Fx::ZERO);
    let stander = Prefab::new("stander").character(CharacterSettings::default());
    GameBuilder::new()
        .level(level.build())
        .resource(work.clone())
        .event::<Beep>()
        .prefab(Prefab::new("pilot").with(Pilot, ()))
        .prefab(Prefab::new("drone").with(Drone, 0))
        .prefab(Prefab::new("bolt").with(Bolt, 0))
        .prefab(Prefab::new("kite").with(Drone, 0).child(
            "tail",
            PrefabId::named("drone"),
            at(30, 0, 0),
        ))
        .prefab(Prefab::new("raft").collider(solid(60.0, 1.0, 4.0)).with(Drone, 0))
        .prefab(Prefab::new("pier").collider(solid(60.0, 1.0, 4.0)))
        .prefab(Prefab::new("crate").body(restless))
        .prefab(Prefab::new("sleeper").body(sleeper))
        .prefab(Prefab::new("ball").body(ball))
        .prefab(Prefab::new("wall").body(wall))
        .prefab(Prefab::new("mist").body(mist))
        .prefab(stander.motor(MotorSettings::default()).with(Stander, ()))
        .rules(Setup(setup))
        .rules(PlayerSpawner::new(PrefabId::named("pilot")).at(Pose::at(Vec3::UP * 2)))
        .build()
        .unwrap()
}

/// A noisy hand changes its input on every tick, so others always mispredict it.
#[derive(Default)]
pub(crate) struct Hand {
    pub stick: Stick,
    pub is_noisy: bool,
}

impl SessionCallbacks for Hand {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.stick.noise = self.stick.noise.wrapping_add(self.is_noisy.into());
        let stick = self.stick;
        (self.stick.fire, self.stick.throw) = (Press(false), Press(false));
        input.update(|value| *value = stick)
    }
}

/// A host and a client.
pub(crate) struct Yard {
    pub play: VirtualMatch<Hand>,
    pub work: Arc<Work>,
}

impl Yard {
    pub(crate) fn new(setup: fn(&mut Sim) -> Outcome) -> Self {
        Self::with(setup, &SessionSettings::default(), LinkSettings::new(150, 0, 0))
    }

    pub(crate) fn with(
        setup: fn(&mut Sim) -> Outcome,
        settings: &SessionSettings,
        link: LinkSettings,
    ) -> Self {
        let work = Arc::default();
        let world = World::new(&game(setup, &work), 1).unwrap();
        let mut play = VirtualMatch::new(world, settings, 1, Hand::default()).unwrap();
        let host = &mut play.machines_mut()[0].session;
        host.add_player(&[]).unwrap();
        host.set_local_address(&[]).unwrap();
        play.add_client(JoinRequest::player(&[]), link, Hand::default()).unwrap();
        Self { play, work }
    }

    pub(crate) fn client(&mut self) -> &mut Session {
        &mut self.play.machines_mut()[CLIENT].session
    }

    pub(crate) fn hand(&mut self, machine: usize) -> &mut Hand {
        &mut self.play.machines_mut()[machine].callbacks
    }

    pub(crate) fn all(&self, prefab: &str) -> Vec<ObjectId> {
        let world = self.play.machines()[0].session.verified();
        world.objects().filter(|&id| world.prefab(id) == Some(PrefabId::named(prefab))).collect()
    }

    /// Calls `look` after each of the client's frames.
    pub(crate) fn watch(&mut self, duration_ms: u64, mut look: impl FnMut(&Session)) {
        let deadline_us = self.play.now_us() + duration_ms * 1000;
        while let Some(machine) = self.play.step_until(deadline_us).unwrap() {
            if machine == CLIENT {
                look(self.client());
            }
        }
    }

    pub(crate) fn run(&mut self, duration_ms: u64) {
        self.watch(duration_ms, |_| {});
    }

    #[track_caller]
    pub(crate) fn assert_agreement(&mut self) {
        assert!(self.play.finish().unwrap());
        assert_eq!(self.client().stats().desyncs, 0);
    }
}
