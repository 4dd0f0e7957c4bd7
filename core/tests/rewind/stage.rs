//! A world whose ticks each run a closure.

use std::sync::{Arc, Mutex};

use lockstride::character::CharacterSettings;
use lockstride::collision::{Collider, Filter, Hit, Shape, Surface};
use lockstride::math::{Pose, Vec3};
use lockstride::world::*;
use support::shooter::OnCommand;
pub(crate) use support::shooter::{ANN, BOB};
pub(crate) use support::shorthand::*;

pub(crate) const HEAD: u64 = 1;
pub(crate) const BODY: u64 = 2;
pub(crate) const SOLDIER: PrefabId = PrefabId::named("soldier");
pub(crate) const DOOR: PrefabId = PrefabId::named("door");
pub(crate) const LIFT: PrefabId = PrefabId::named("lift");

/// Two metres tall, and 1.2 m when crouching.
pub(crate) fn soldier() -> Prefab {
    (Prefab::new("soldier").character(CharacterSettings::default()))
        .hitbox(Hitbox::sphere(HEAD, v(0.0, 1.85, 0.0), fx(0.15)))
        .hitbox(Hitbox::capsule(BODY, at(0.0, 0.85, 0.0), fx(0.3), fx(1.7)))
}

pub(crate) fn slab(name: &str, size: Vec3) -> Prefab {
    Prefab::new(name)
        .collider(Collider::new(&Shape::cuboid(size).unwrap(), Surface::default()).unwrap())
}

type Script = Box<dyn FnOnce(&mut Sim) -> Outcome + Send>;

pub(crate) struct Stage {
    pub(crate) world: World,
    /// Ann's, in ticks.
    pub(crate) lags: [f64; 2],
    script: Arc<Mutex<Option<Script>>>,
}

impl Stage {
    pub(crate) fn new() -> Self {
        Self::with(|game| game.prefab(soldier()))
    }

    /// With Ann and Bob, and prefabs for a door and a lift.
    pub(crate) fn with(add: impl FnOnce(&mut GameBuilder) -> &mut GameBuilder) -> Self {
        let script: Arc<Mutex<Option<Script>>> = Arc::default();
        let (mut builder, shared) = (GameBuilder::new(), script.clone());
        builder.prefab(slab("door", v(1.0, 4.0, 0.2))).prefab(slab("lift", v(4.0, 0.2, 4.0)));
        builder.rules(OnCommand(move |_: &[u8], sim: &mut Sim| {
            let script = shared.lock().unwrap().take();
            script.map_or(Ok(()), |script| script(sim))
        }));
        let world = support::shooter::with_two_players(add(&mut builder));
        Self { world, lags: [0.0; 2], script }
    }

    /// Steps a tick that runs `script`.
    pub(crate) fn try_run<T: Send + 'static>(
        &mut self,
        script: impl FnOnce(&mut Sim) -> Result<T, SimError> + Send + 'static,
    ) -> Result<T, SimError> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let script = move |sim: &mut Sim| script(sim).map(|result| sender.send(result).unwrap());
        *self.script.lock().unwrap() = Some(Box::new(script));
        let mut input = TickInput::new(self.world.game());
        input.command(ANN, &[]);
        input.set_view_lag(ANN, fx(self.lags[0]), fx(self.lags[1]));
        self.world.step_with(&input, OnFailure::Skip).unwrap();
        receiver.try_recv().map_err(|_| self.world.failures().next().unwrap().error.cause)
    }

    #[track_caller]
    pub(crate) fn run<T: Send + 'static>(
        &mut self,
        script: impl FnOnce(&mut Sim) -> Result<T, SimError> + Send + 'static,
    ) -> T {
        self.try_run(script).unwrap()
    }

    pub(crate) fn idle(&mut self, ticks: u32) {
        support::shooter::idle(&mut self.world, ticks);
    }

    pub(crate) fn create(&mut self, prefab: PrefabId, pose: Pose, owner: PlayerId) -> ObjectId {
        self.run(move |sim| {
            let id = sim.create(prefab, pose)?;
            sim.set_owner(id, owner).map(|()| id)
        })
    }

    /// Moves an object by `step` on each of some ticks.
    pub(crate) fn slide(&mut self, id: ObjectId, step: Vec3, ticks: u32) {
        for _ in 0..ticks {
            self.run(move |sim| sim.set_position(id, sim.pose(id).unwrap().position + step));
        }
    }

    /// What Ann finds in the next tick, which is then taken back.
    pub(crate) fn look<T: Send + 'static>(
        &mut self,
        lag_ticks: f64,
        look: impl FnOnce(Rewound) -> T + Send + 'static,
    ) -> T {
        let before = self.world.snapshot().clone();
        self.lags[1] = lag_ticks;
        let found = self.run(|sim| Ok(look(sim.rewind(ANN))));
        self.world.restore(&before).unwrap();
        found
    }

    /// Ann's ray along z.
    pub(crate) fn shoot(&mut self, lag_ticks: f64, x: f64, y: f64) -> Option<Hit> {
        self.look(lag_ticks, move |seen| {
            seen.cast_ray(v(x, y, 0.0), Vec3::FORWARD, fx(99.0), Filter::ALL)
        })
    }

    pub(crate) fn tag_hit(&mut self, lag_ticks: f64, x: f64, y: f64) -> Option<u64> {
        self.shoot(lag_ticks, x, y).map(|hit| hit.tag)
    }

    /// Bob's soldier, 15 m away, which has come from x = 0 to x = 40 at a metre a tick. With a lag
    /// of `n` ticks, Ann sees it at x = 41 - `n`.
    pub(crate) fn runner(&mut self) -> ObjectId {
        let id = self.create(SOLDIER, at(0, 0, 15), BOB);
        self.slide(id, Vec3::RIGHT, 40);
        id
    }
}
