//! What a large world adds to a client's frame: `cargo bench -p lockstride --bench frames`.
//!
//! The client is 150 ms from its server and has its view on. Every player turns on every tick, so
//! every frame rolls back.

#![allow(clippy::disallowed_types, reason = "timings are reported as floats")]

use std::error::Error;
use std::time::Instant;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::schema;
use lockstride::session::VirtualMatch;
use lockstride::world::*;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const ROUND_TRIP_MS: u32 = 150;
const WARM_UP_US: u64 = 3_000_000;
/// The objects cover a square of this side, in metres.
const FIELD: i32 = 200;
const BODIES: i32 = 2000;

schema! {
    struct Pad { yaw: Angle }
    struct Walker {}
    struct Hopper {}
}

impl Input for Pad {}

impl Behaviour for Walker {
    type State = ();
    type Input = Pad;

    fn simulate(&self, pad: &Pad, _: &mut (), sim: &mut Sim) -> Outcome {
        let (x, z) = pad.yaw.radians().sin_cos();
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::new(x, Fx::ZERO, z), false)).map(drop)
    }
}

/// Hops and spins before it can fall asleep.
impl Behaviour for Hopper {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        if sim.tick() % 45 == sim.id().raw() % 45 {
            let direction = sim.random().direction();
            sim.set_body_velocity(sim.id(), direction / 2 + Vec3::UP * 2)?;
            sim.set_body_angular_velocity(sim.id(), direction * 3)?;
        }
        Ok(())
    }
}

struct Hand {
    rng: Rng,
    sealed: Vec<TickInput>,
}

impl SessionCallbacks for Hand {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        let turn = self.rng.below(300) as u16;
        input.update(|pad: &mut Pad| pad.yaw = Angle::from_raw(pad.yaw.raw().wrapping_add(turn)))
    }

    fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {
        // Only the authority has ticks from the very first.
        if self.sealed.len() as u64 + 1 == world.tick() {
            self.sealed.push(input.clone());
        }
    }
}

/// The middles of `count` equal plots of the field.
fn plots(count: i32) -> impl Iterator<Item = Vec3> {
    let side = (count - 1).isqrt() + 1;
    let along = move |index: i32| Fx::from_ratio((2 * index + 1 - side) * FIELD, 2 * side);
    (0..count).map(move |index| Vec3::new(along(index % side), Fx::ZERO, along(index / side)))
}

fn game<'a>(objects: impl Iterator<Item = (&'a str, Vec3)>) -> Fallible<Game> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(2 * FIELD, 2, 2 * FIELD))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    for (prefab, position) in objects {
        level.add_placement(Placement::new(prefab, Pose::at(position)))?;
    }
    let points =
        (0..16).map(|seat| Pose::at(Vec3::from_ints(seat % 4 * 2 + 1, 3, seat / 4 * 2 + 1)));
    let spawner = points.fold(PlayerSpawner::new(PrefabId::named("walker")), PlayerSpawner::at);
    let walker = Prefab::new("walker").character(CharacterSettings::default());
    let cube = BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE / 2 });
    let mut floating = cube;
    floating.gravity_scale = Fx::ZERO;
    let zone = Collider::new(&Shape::cuboid(Vec3::ONE)?, Surface::default())?;
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(walker.motor(MotorSettings::default()).with(Walker {}, ()))
        .prefab(Prefab::new("hopper").body(cube).with(Hopper {}, ()))
        .prefab(Prefab::new("prop"))
        .prefab(Prefab::new("sleeper").body(floating))
        .prefab(Prefab::new("zone").trigger(zone))
        .rules(spawner)
        .build()?)
}

fn start(game: &Game, bots: u32, radius: i32) -> Fallible<VirtualMatch<Hand>> {
    let hand = |seed| Hand { rng: Rng::new(seed), sealed: vec![] };
    let mut play =
        VirtualMatch::new(World::new(game, 1)?, &SessionSettings::default(), 1, hand(0))?;
    for _ in 0..bots {
        play.machines_mut()[0].session.add_bot(&[])?;
    }
    play.add_client(JoinRequest::player(&[]), LinkSettings::new(ROUND_TRIP_MS, 0, 0), hand(1))?;
    play.machines_mut()[1].session.set_prediction_radius(Fx::from_int(radius))?;
    play.run_for(WARM_UP_US)?;
    Ok(play)
}

/// Runs to the end of the client's next frame, and returns the seconds that this frame took.
fn time_frame(play: &mut VirtualMatch<Hand>) -> Fallible<f64> {
    loop {
        let began = Instant::now();
        if play.step_until(u64::MAX)? == Some(1) {
            return Ok(began.elapsed().as_secs_f64());
        }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each frame is timed beside a bare world, which steps the tick that the frame has verified.
fn awake_bodies() -> Fallible {
    let heap = |at: Vec3| {
        (0..4).map(move |it| at + Vec3::from_ints(it % 2 * 2, 1 + it / 2 * 2, 0) * 3 / 10)
    };
    let game = game(plots(BODIES / 4).flat_map(heap).map(|at| ("hopper", at)))?;
    let mut play = start(&game, 3, 20)?;
    for (radius, frames) in [(20, 300), (30, 120), (0, 30)] {
        play.machines_mut()[1].session.set_prediction_radius(Fx::from_int(radius))?;
        play.run_for(if radius > 0 { 500_000 } else { 100_000 })?;
        let mut plain = World::from_snapshot(play.machines()[1].session.verified());
        let (mut ratios, mut ticks, mut depth, mut predicted, mut awake) =
            (vec![], vec![], 0, 0, 0);
        while ratios.len() < frames {
            let frame = time_frame(&mut play)?;
            let [server, client] = play.machines() else { return Err("no client".into()) };
            let (session, first) = (&client.session, plain.tick() as usize);
            let sealed = &server.callbacks.sealed[first..session.verified().tick() as usize];
            let began = Instant::now();
            sealed.iter().try_for_each(|input| plain.step(input))?;
            let tick = began.elapsed().as_secs_f64();
            if sealed.len() == 1 {
                ratios.push(frame / tick);
                ticks.push(tick);
                depth += (session.predicted().tick() - plain.tick()) as usize;
                predicted += plain.all::<Hopper>().filter(|&id| !session.is_culled(id)).count();
                awake += plain
                    .objects()
                    .filter_map(|id| plain.body(id))
                    .filter(|it| !it.is_sleeping())
                    .count();
            }
        }
        if plain.hash() != play.machines()[1].session.verified().hash() {
            return Err("the bare world did other work".into());
        }
        println!(
            "{} awake bodies, radius {radius} m: {} are predicted for {} ticks, and a frame costs {:.2} ticks of {:.0} us",
            awake / frames,
            predicted / frames,
            depth / frames,
            median(ratios),
            median(ticks) * 1e6,
        );
    }
    Ok(())
}

/// Props, sleeping bodies and empty triggers, over the heads of 16 players. The two matches take turns.
fn idle_objects(radius: i32) -> Fallible {
    let start = |count| {
        let prefabs = ["prop", "sleeper", "zone"].into_iter().cycle();
        start(&game(prefabs.zip(plots(count).map(|at| at + Vec3::UP * 8)))?, 15, radius)
    };
    let (mut few, mut many, mut ratios, mut times) = (start(500)?, start(5000)?, vec![], vec![]);
    for _ in 0..600 {
        let (few, many) = (time_frame(&mut few)?, time_frame(&mut many)?);
        ratios.push(many / few);
        times.push(few);
    }
    println!(
        "5000 idle objects, radius {radius} m: a frame costs {:.2} times the {:.0} us with 500",
        median(ratios),
        median(times) * 1e6,
    );
    Ok(())
}

fn main() -> Fallible {
    println!("A radius of 0 predicts everything.");
    awake_bodies()?;
    [0, 20].into_iter().try_for_each(idle_objects)
}
