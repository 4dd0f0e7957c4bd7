//! What a client's frame costs beyond its ticks: `cargo bench -p lockstride --bench rollback`.
//!
//! Characters run and jump among crates, and everyone turns on every tick, so every frame rolls
//! back. Each of the client's frames is timed beside a bare world that steps as many ticks from the
//! same state.

#![allow(clippy::disallowed_types, reason = "timings are reported as floats")]

use std::error::Error;
use std::time::Instant;

use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Level, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::schema;
use lockstride::session::VirtualMatch;
use lockstride::world::*;

const ROUND_TRIP_MS: u32 = 100;
const WARM_UP_US: u64 = 3_000_000;
const MEASURED_US: u64 = 20_000_000;

schema! {
    struct Pad { yaw: Angle, jump: Press }
    struct Walker {}
}

impl Input for Pad {}

impl Behaviour for Walker {
    type State = ();
    type Input = Pad;

    fn simulate(&self, pad: &Pad, _: &mut (), sim: &mut Sim) -> Outcome {
        let (x, z) = pad.yaw.radians().sin_cos();
        let input = MotorInput::new(Vec3::new(x, Fx::ZERO, z), pad.jump.0);
        sim.step_motor(sim.id(), &input).map(drop)
    }
}

struct Hand {
    rng: Rng,
    sealed: Vec<TickInput>,
}

impl SessionCallbacks for Hand {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|pad: &mut Pad| {
            pad.yaw = Angle::from_raw(pad.yaw.raw().wrapping_add(self.rng.below(546) as u16));
            pad.jump = Press(self.rng.below(120) == 0);
        })
    }

    fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {
        // Only the authority has ticks from the very first.
        if self.sealed.len() as u64 + 1 == world.tick() {
            self.sealed.push(input.clone());
        }
    }
}

fn at(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::new(Fx::from_int(x), Fx::from_int(y), Fx::from_int(z))
}

fn yard() -> Result<Level, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    level.add(&Shape::cuboid(at(400, 2, 400))?, Pose::at(at(0, -1, 0)), Surface::default())?;
    for index in 0..400 {
        let pose = Pose::at(at(index % 20 * 4 - 22, 0, index / 20 * 4 - 22));
        level.add(&Shape::cuboid(at(1, 1, 1))?, pose, Surface::default())?;
    }
    Ok(level.build())
}

fn game() -> Result<Game, Box<dyn Error>> {
    let points = (0..64).map(|seat| Pose::at(at(seat % 8 * 4, 1, seat / 8 * 4)));
    let spawner = points.fold(PlayerSpawner::new(PrefabId::named("walker")), PlayerSpawner::at);
    let walker = Prefab::new("walker").character(CharacterSettings::default());
    let walker = walker.motor(MotorSettings::default()).with(Walker {}, ());
    Ok(GameBuilder::new().level(yard()?).prefab(walker).rules(spawner).build()?)
}

fn measure(game: &Game, players: u64) -> Result<(), Box<dyn Error>> {
    let hand = |seed| Hand { rng: Rng::new(seed), sealed: vec![] };
    let mut table =
        VirtualMatch::new(World::new(game, 1)?, &SessionSettings::default(), 1, hand(0))?;
    for _ in 1..players {
        table.machines_mut()[0].session.add_bot(&[])?;
    }
    table.add_client(JoinRequest::player(&[]), LinkSettings::new(ROUND_TRIP_MS, 0, 0), hand(1))?;
    table.run_for(WARM_UP_US)?;

    let mut plain = World::from_snapshot(table.machines()[1].session.verified());
    let (mut ratios, mut steps) = (vec![], 0);
    loop {
        let began = Instant::now();
        let Some(machine) = table.step_until(WARM_UP_US + MEASURED_US)? else { break };
        let (elapsed, client) = (began.elapsed(), &table.machines()[1].session);
        if machine == 1 && plain.tick() < client.verified().tick() {
            let frame_steps = client.predicted().tick() - plain.tick();
            let sealed = &table.machines()[0].callbacks.sealed[plain.tick() as usize];
            let began = Instant::now();
            (0..frame_steps).try_for_each(|_| plain.step(sealed))?;
            ratios.push(elapsed.as_secs_f64() / began.elapsed().as_secs_f64());
            steps += frame_steps;
            plain.restore(client.verified())?;
        }
    }
    ratios.sort_by(f64::total_cmp);
    let (ticks, median) = (steps as f64 / ratios.len() as f64, ratios[ratios.len() / 2]);
    println!(
        "{players} players: a frame of {ticks:.1} ticks costs {median:.2} times the ticks alone"
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = game()?;
    [4, 16, 64].into_iter().try_for_each(|players| measure(&game, players))
}
