//! What a world adds to the work that it wraps: `cargo bench -p lockstride --bench world`.
//!
//! Each row alternates the two sides and keeps the median time of each.

#![allow(clippy::disallowed_types, reason = "timings never reach the simulation")]

mod rewind;
mod triggers;

use std::hint::black_box;
use std::time::Instant;

use lockstride::character::{Character, CharacterSettings, Motor, MotorInput, MotorSettings};
use lockstride::collision::{Level, LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

const ROUNDS: usize = 600;

lockstride::schema! { struct Pacer; }

impl Behaviour for Pacer {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        sim.step_motor(sim.id(), &pace(sim.tick()))?;
        Ok(())
    }
}

lockstride::schema! { struct Stumbler { fails: bool } }

/// Does what a pacer does and more, and may then fail.
impl Behaviour for Stumbler {
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), steps: &mut u32, sim: &mut Sim) -> Outcome {
        *steps += 1;
        Pacer.simulate(&(), &mut (), sim)?;
        sim.raise(steps)?;
        sim.set_owner(if self.fails { ObjectId::NONE } else { sim.id() }, PlayerId::NONE)
    }
}

struct Crowd(i32);

impl Rules for Crowd {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        for index in 0..self.0 {
            sim.create(PrefabId::named("pacer"), Pose::at(start(index)))?;
        }
        Ok(())
    }
}

fn start(index: i32) -> Vec3 {
    Vec3::from_ints(index % 32 * 4 - 64, 0, index / 32 * 4 - 64)
}

fn pace(tick: u64) -> MotorInput {
    MotorInput::new(if tick % 120 < 60 { Vec3::RIGHT } else { Vec3::LEFT }, false)
}

/// Flat ground is the cheapest for a character, so the world's share is at its largest.
fn floor() -> Level {
    let slab = Shape::cuboid(Vec3::from_ints(190, 2, 190)).unwrap();
    let mut level = LevelBuilder::new();
    level.add(&slab, Pose::at(Vec3::DOWN), Surface::default()).unwrap();
    level.build()
}

fn compare(
    count: i32,
    what: &str,
    mut ours: impl FnMut(),
    against: &str,
    mut theirs: impl FnMut(),
) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (times, work) in times.iter_mut().zip([&mut ours as &mut dyn FnMut(), &mut theirs]) {
            work();
            let started = Instant::now();
            work();
            times.push(started.elapsed());
        }
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e9 / f64::from(count)
    });
    println!(
        "  {what}: {ours:.1} ns an object, {:.2} times {against} ({theirs:.1})",
        ours / theirs
    );
}

fn main() {
    [64, 1000].into_iter().for_each(measure);
    measure_failures(500);
    triggers::measure();
    rewind::measure();
}

fn measure_failures(count: i32) {
    println!("{count} objects that move, raise an event and fail");
    let [failing, sound] = [true, false].map(|fails| {
        let pacer = Prefab::new("pacer").character(Default::default()).motor(Default::default());
        let mut builder = GameBuilder::new();
        builder.level(floor()).event::<u32>().rules(Crowd(count));
        let sound =
            builder.clone().prefab(pacer.clone().with(Stumbler { fails: false }, 0)).build();
        let game = builder.prefab(pacer.with(Stumbler { fails }, 0)).build().unwrap();
        // They land first, or each failed move would be the dear one that finds the ground.
        let mut landed = World::new(&sound.unwrap(), 0).unwrap();
        (0..30).for_each(|_| landed.step(&TickInput::new(landed.game())).unwrap());
        let start = Snapshot::from_bytes(&game, &landed.to_bytes()).unwrap();
        let (mut world, input) = (World::from_snapshot(&start), TickInput::new(&game));
        move || world.step_with(&input, OnFailure::Skip).unwrap()
    });
    compare(count, "a tick", failing, "one in which they succeed", sound);
}

fn measure(count: i32) {
    println!("{count} objects");
    let (settings, motor) = (CharacterSettings::default(), MotorSettings::default());
    let pacer = Prefab::new("pacer").character(settings).motor(motor).with(Pacer, ());
    let game = GameBuilder::new().level(floor()).prefab(pacer).rules(Crowd(count)).build().unwrap();
    let (mut world, input) = (World::new(&game, 0).unwrap(), TickInput::new(&game));

    let (mut space, mut tick) = (Space::new(floor()), 0);
    let new = |index| Character::new(index as u64, &settings, start(index)).unwrap();
    let mut bare: Vec<_> =
        (0..count).map(|index| (new(index), Motor::new(&motor).unwrap())).collect();
    let mut bare_tick = || {
        tick += 1;
        for (character, motor) in &mut bare {
            black_box(motor.step(character, &mut space, &pace(tick), Fx::from_ratio(1, 60)));
        }
    };
    compare(count, "a tick", || world.step(&input).unwrap(), "the motors alone", &mut bare_tick);

    let mut saved = world.snapshot().clone();
    world.step(&input).unwrap();
    let (mut here, mut there) = (world.to_bytes(), world.to_bytes());
    println!("  {} bytes an object", here.len() / count as usize);
    let mut two_copies = || {
        black_box(&mut there).copy_from_slice(&here);
        black_box(&mut here).copy_from_slice(&there);
    };
    // Only what differs is copied, so these take turns with a tick in which everything has moved.
    let mut ends = [saved.clone(), world.snapshot().clone()];
    let save_and_restore = || {
        world.restore(&ends[0]).unwrap();
        world.save(black_box(&mut saved));
        ends.swap(0, 1);
    };
    compare(count, "save and restore", save_and_restore, "two copies", &mut two_copies);
    let hash = || _ = black_box(world.hash());
    compare(count, "a hash", hash, "two copies", &mut two_copies);

    // The first step after a restore pays this on top of its tick.
    let restore_and_rebuild = || {
        world.restore(&ends[0]).unwrap();
        black_box(world.space());
        ends.swap(0, 1);
    };
    compare(
        count,
        "a restore with its rebuild",
        restore_and_rebuild,
        "the motors alone",
        bare_tick,
    );
}
