//! A tiny game whose state shows exactly which inputs it was given, and a player for it.

use lockstride::math::{Fx, Pose, Rng};
use lockstride::net::{Admission, Applicant, InputContext, Message, SessionCallbacks};
use lockstride::schema;
use lockstride::world::*;

pub const RUNNER: PrefabId = PrefabId::named("runner");
pub const MAX_BOOST: u8 = 3;
pub const KNOCKBACK: i64 = 1000;

schema! {
    pub struct Pad {
        pub x: Axis,
        pub z: Axis,
        pub aim: Angle,
        pub fire: Press,
        pub shove: Press,
        pub sprint: bool,
        pub boost: u8,
        pub weapon: u8 => keep,
    }
    pub struct Runner { pub speed: i64 }
    pub struct RunnerState {
        pub position: i64,
        pub facing: Angle,
        pub shots: u32,
        pub score: u32,
        /// Overwritten on every tick.
        pub last_boost: u8,
        /// A digest of every input, so that one wrong tick shows for good.
        pub input_digest: u64,
        pub name: u8,
        pub commands: u32,
    }
}

impl Input for Pad {
    fn sanitize(&mut self, _: PlayerId) {
        self.boost = self.boost.min(MAX_BOOST);
    }

    fn modify_extrapolated(&mut self, _: PlayerId) {
        self.sprint = false;
    }
}

impl Behaviour for Runner {
    type State = RunnerState;
    type Input = Pad;

    fn simulate(&self, pad: &Pad, state: &mut RunnerState, sim: &mut Sim) -> Outcome {
        // Wrapping, since a damaged replay can bring any CONFIG and any state.
        let speed = self.speed.wrapping_add(pad.boost.into());
        state.position =
            state.position.wrapping_add(speed.wrapping_mul(pad.x.raw().signum().into()));
        state.facing = pad.aim;
        state.last_boost = pad.boost;
        state.shots = state.shots.wrapping_add(pad.fire.0.into());
        let digest = [pad.x.raw() as u16, pad.z.raw() as u16, pad.aim.raw(), pad.sprint.into()];
        state.input_digest = digest
            .iter()
            .fold(state.input_digest, |sum, &part| sum.wrapping_mul(31) ^ u64::from(part));
        let target = pad.shove.0.then(|| sim.all::<Runner>().find(|&id| id != sim.id()));
        if let Some(target) = target.flatten() {
            sim.update::<Runner>(target, |other| {
                other.position = other.position.wrapping_add(KNOCKBACK)
            })?;
        }
        Ok(())
    }
}

struct Referee;

impl Rules for Referee {
    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        let id = sim.create(RUNNER, Pose::IDENTITY)?;
        sim.set_owner(id, player)?;
        sim.update::<Runner>(id, |state| state.name = payload.first().copied().unwrap_or(0))
    }

    fn on_player_replaced(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        let Some(&name) = payload.first() else { return Ok(()) };
        sim.update::<Runner>(object_of(sim, player), |state| state.name = name)
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        sim.delete(object_of(sim, player));
        Ok(())
    }

    fn on_command(&self, player: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        sim.update::<Runner>(object_of(sim, player), |state| {
            state.commands = state.commands.wrapping_add(1)
        })
    }
}

pub fn builder(speed: i64) -> GameBuilder {
    let mut builder = GameBuilder::new();
    builder.prefab(Prefab::new("runner").with(Runner { speed }, RunnerState::default()));
    builder.rules(Referee);
    builder
}

pub fn game() -> Game {
    builder(1).build().unwrap()
}

pub fn world(game: &Game) -> World {
    World::new(game, 7).unwrap()
}

pub fn object_of(world: &Snapshot, player: PlayerId) -> ObjectId {
    world.all::<Runner>().find(|&id| world.owner(id) == player).unwrap_or(ObjectId::NONE)
}

pub fn runner(world: &Snapshot, player: PlayerId) -> RunnerState {
    world.get::<Runner>(object_of(world, player)).expect("the player has a runner")
}

/// Plays every player of one machine, and can write down the verified ticks.
#[derive(Default)]
pub struct TestPlayer {
    /// Held. A press set here is made once, in the next frame.
    pub pad: Pad,
    /// Turns the aim on every tick, and changes something else once in this many.
    pub random_input: Option<(Rng, u64)>,
    pub shots_fired: u32,
    pub frames: u32,
    pub ticks: u32,
    pub verified_log: Option<Vec<(u64, TickInput)>>,
    pub password: Option<&'static [u8]>,
    /// The seats that `admit` gives, in place of the open ones.
    pub gives_seats: Option<Vec<PlayerId>>,
    pub is_broken: bool,
    pub message_filter: Option<fn(&mut Message) -> bool>,
}

impl TestPlayer {
    /// As a person plays.
    pub fn playing(seed: u64) -> Self {
        Self { random_input: Some((Rng::new(seed), 60)), ..Self::default() }
    }

    pub fn mashing(seed: u64) -> Self {
        Self { random_input: Some((Rng::new(seed), 1)), ..Self::default() }
    }

    pub fn verified_log(&self) -> &[(u64, TickInput)] {
        self.verified_log.as_ref().expect("the verified ticks are logged")
    }
}

impl SessionCallbacks for TestPlayer {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        if self.is_broken {
            return Err(SimError::failed("the pad is unplugged"));
        }
        self.frames += 1;
        self.shots_fired += u32::from(self.pad.fire.0);
        input.update(|pad: &mut Pad| {
            assert!(!pad.fire.0 && !pad.shove.0, "presses read false on entry");
            *pad = self.pad;
        })?;
        (self.pad.fire, self.pad.shove) = (Press(false), Press(false));
        Ok(())
    }

    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.ticks += 1;
        let Some((rng, period)) = &mut self.random_input else { return Ok(()) };
        let turn = rng.range(-546, 546) as u16; // 3 degrees
        self.pad.aim = Angle::from_raw(self.pad.aim.raw().wrapping_add(turn));
        let mut pad = self.pad;
        let axis = Axis::from_fx(rng.range_fx(-Fx::ONE, Fx::ONE));
        match rng.below(5 * *period) {
            0 => self.pad.x = axis,
            1 => self.pad.z = axis,
            2 => self.pad.sprint ^= true,
            3 => pad.fire = Press(true),
            4 => pad.shove = Press(true),
            _ => {}
        }
        self.shots_fired += u32::from(pad.fire.0);
        input.update(|value| *value = pad)
    }

    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        match applicant.payload.strip_suffix(self.password.unwrap_or_default()) {
            Some(rest) => applicant.payload.truncate(rest.len()),
            None => return Admission::Refuse("wrong password".into()),
        }
        if let Some(seats) = &self.gives_seats {
            applicant.seats.clone_from(seats);
        }
        ().admit(applicant)
    }

    fn filter_message(&mut self, message: &mut Message, _: &Snapshot) -> bool {
        self.message_filter.is_none_or(|filter| filter(message))
    }

    fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {
        if let Some(verified_log) = &mut self.verified_log {
            verified_log.push((world.tick(), input.clone()));
        }
    }
}
