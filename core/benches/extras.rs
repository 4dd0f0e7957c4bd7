//! What counters, recording and view settings add to a frame: `cargo bench -p lockstride --bench extras`.
//!
//! Characters walk among props that never move. Offline sessions play the same match, two seconds
//! at a time and in turns, and each is compared with the one that has nothing switched on.

#![allow(clippy::disallowed_types, reason = "timings are reported as floats")]

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{SessionError, SessionSettings};
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::view::ViewSettings;
use lockstride::world::*;

const WALKERS: i32 = 64;
/// Keyframes come every two seconds.
const FRAMES_A_ROUND: u64 = 120;
const WARM_UP_ROUNDS: u64 = 2;
const ROUNDS: u64 = 15;

type Setup = fn(&mut Session) -> Result<(), SessionError>;
type EachFrame = fn(&mut Session);

const EXTRAS: [(&str, Setup, EachFrame); 6] = [
    ("nothing", |_| Ok(()), |_| {}),
    ("counters", count, |_| {}),
    ("view settings for each object", configure_each, |_| {}),
    (
        "a recording",
        |it| it.start_recording(&RecordSettings::default()),
        |it| _ = it.poll_recording(usize::MAX),
    ),
    ("a replay buffer", |it| it.set_replay_buffer(5_000_000, 256 << 20), |_| {}),
    ("a hash of each tick", |_| Ok(()), |it| _ = black_box(it.verified().hash())),
];

fn count(session: &mut Session) -> Result<(), SessionError> {
    let start = Instant::now();
    session.set_clock(move || start.elapsed().as_nanos() as u64);
    session.set_profiling(true)
}

fn configure_each(session: &mut Session) -> Result<(), SessionError> {
    for id in session.verified().objects().collect::<Vec<_>>() {
        session.view_mut().set_object_settings(id, ViewSettings::default());
    }
    Ok(())
}

lockstride::schema! { struct Walker; }

impl Behaviour for Walker {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let (x, z) = Fx::from_ratio(sim.tick() as i32, 40).sin_cos();
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::new(x, Fx::ZERO, z), false)).map(drop)
    }
}

struct Yard {
    props: i32,
}

impl Rules for Yard {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        for (name, count) in [("prop", self.props), ("walker", WALKERS)] {
            for index in 0..count {
                let place = Vec3::from_ints(index % 64 * 3, 0, index / 64 * 3);
                sim.create(PrefabId::named(name), Pose::at(place))?;
            }
        }
        Ok(())
    }
}

fn game(props: i32) -> Result<Game, Box<dyn Error>> {
    let (mut level, floor) = (LevelBuilder::new(), Shape::cuboid(Vec3::from_ints(600, 2, 600))?);
    level.add(&floor, Pose::at(-Vec3::UP), Surface::default())?;
    let walker = Prefab::new("walker").character(CharacterSettings::default());
    let walker = walker.motor(MotorSettings::default()).with(Walker, ());
    let mut builder = GameBuilder::new();
    builder.level(level.build()).prefab(walker).prefab(Prefab::new("prop"));
    Ok(builder.rules(Yard { props }).build()?)
}

fn measure(props: i32) -> Result<(), Box<dyn Error>> {
    let (game, mut sessions) = (game(props)?, Vec::new());
    for (_, setup, _) in EXTRAS {
        let mut session =
            Session::offline(World::new(&game, 1)?, &SessionSettings::default(), &[])?;
        setup(&mut session)?;
        sessions.push(session);
    }
    let mut rounds = Vec::new();
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        let mut seconds = Vec::new();
        for (session, (_, _, each_frame)) in sessions.iter_mut().zip(EXTRAS) {
            let began = Instant::now();
            for frame in round * FRAMES_A_ROUND..(round + 1) * FRAMES_A_ROUND {
                session.update(frame * 16_667, &mut ())?;
                each_frame(session);
            }
            seconds.push(began.elapsed().as_secs_f64());
        }
        rounds.extend((round >= WARM_UP_ROUNDS).then_some(seconds));
    }
    for (index, (name, ..)) in EXTRAS.into_iter().enumerate().skip(1) {
        let mut ratios: Vec<f64> = rounds.iter().map(|it| it[index] / it[0]).collect();
        ratios.sort_by(f64::total_cmp);
        println!("{props} idle objects, {name}: {:.2} times a frame", ratios[ratios.len() / 2]);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    [0, 5000].into_iter().try_for_each(measure)
}
