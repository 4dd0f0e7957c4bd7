//! A save from one version of a game is loaded by a later one.

mod clearance;
mod fields;
mod placements;
mod random_schemas;
mod settings;

use lockstride::collision::{Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

fn at(x: i32, y: i32, z: i32) -> Pose {
    Pose::at(Vec3::from_ints(x, y, z))
}

fn cm(length: i32) -> Fx {
    Fx::from_ratio(length, 100)
}

/// A slab of 40 m by 40 m and 2 m thick, with its top this many centimetres up.
fn floor(top_cm: i32) -> LevelBuilder {
    let (mut level, slab) =
        (LevelBuilder::new(), Shape::cuboid(Vec3::from_ints(40, 2, 40)).unwrap());
    level.add(&slab, Pose::at(Vec3::UP * cm(top_cm - 100)), Surface::default()).unwrap();
    level
}

fn with(mut level: LevelBuilder, placements: impl IntoIterator<Item = Placement>) -> Level {
    placements.into_iter().for_each(|placement| _ = level.add_placement(placement).unwrap());
    level.build()
}

/// A game with one object of the prefab, on a floor.
fn game_of(name: &str, prefab: Prefab) -> GameBuilder {
    let mut game = GameBuilder::new();
    game.level(with(floor(0), [Placement::new(name, at(0, 1, 0))])).prefab(prefab);
    game
}

fn play(world: &mut World, ticks: u32) {
    let input = TickInput::new(world.game());
    (0..ticks).for_each(|_| world.step(&input).unwrap());
}

fn played(game: &GameBuilder, ticks: u32) -> World {
    let mut world = World::new(&game.build().unwrap(), 1).unwrap();
    play(&mut world, ticks);
    world
}

/// Also checks that what was loaded is stored, and then loads unchanged.
#[track_caller]
fn load(game: &GameBuilder, save: &Snapshot) -> (World, LoadReport) {
    let game = game.build().unwrap();
    let (loaded, report) = Snapshot::load(&game, &save.to_bytes()).unwrap();
    let (again, second) = Snapshot::load(&game, &loaded.to_bytes()).unwrap();
    assert_eq!((again.hash(), second.changes), (loaded.hash(), Vec::new()));
    (World::from_snapshot(&loaded), report)
}

#[track_caller]
fn refusal(game: &GameBuilder, save: &Snapshot) -> String {
    Snapshot::from_bytes(&game.build().unwrap(), &save.to_bytes()).unwrap_err().to_string()
}

fn lines(report: &LoadReport) -> Vec<String> {
    report.changes.iter().map(ToString::to_string).collect()
}

fn count(report: &LoadReport, kind: LoadChangeKind) -> usize {
    report.changes.iter().filter(|change| change.kind == kind).count()
}

/// Rules that run `.0` when the world starts.
struct OnStart(fn(&mut Sim) -> Outcome);

impl Rules for OnStart {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        self.0(sim)
    }
}
