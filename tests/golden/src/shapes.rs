//! Hulls, compounds and scaled bodies.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::Prefab;

use crate::Result;
use crate::case::{Case, Named, cm};
use crate::game;
use crate::scenes::play;
use crate::terrain::{bowl, floor};

pub(crate) const CASES: &[Named] = &[("shapes/heap", heap), ("shapes/table", table_stands)];

fn rock() -> Result<Collider> {
    let mut rng = Rng::new(11);
    let points: Vec<Vec3> = (0..16).map(|_| rng.direction().scale(cm(60, 35, 45))).collect();
    Ok(Collider::new(&Shape::convex_hull(&points)?, Surface::default())?)
}

/// Its origin is between its feet.
fn table() -> Result<Collider> {
    let mut parts = LevelBuilder::new();
    parts.add(&Shape::cuboid(cm(120, 10, 80))?, Pose::at(cm(0, 75, 0)), Surface::default())?;
    let leg = Shape::capsule(Fx::from_ratio(6, 100), Fx::from_ratio(70, 100))?;
    for (x, z) in [(-50, -30), (-50, 30), (50, -30), (50, 30)] {
        parts.add(&leg, Pose::at(cm(x, 35, z)), Surface::default())?;
    }
    Ok(Collider::from_level(parts.build()))
}

/// The outcome is of the body that was placed last.
fn run(level: LevelBuilder, ticks: u64, story: &str) -> Result<Case> {
    let mut shaped = BodySettings::new(BodyShape::Collider);
    shaped.mass = Fx::from_int(10);
    let mut toy = BodySettings::new(BodyShape::Sphere { radius: Fx::HALF });
    (toy.centre_of_mass, toy.rolling_resistance) = (Some(cm(0, -20, 5)), Fx::ONE / 16);
    let game = game::builder(level, "walker", &[])?
        .prefab(Prefab::new("rock").body(shaped).collider(rock()?))
        .prefab(Prefab::new("table").body(shaped).collider(table()?))
        .prefab(Prefab::new("toy").body(toy))
        .prefab(Prefab::new("crate").body(BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE })))
        .build()?;
    let (world, digest) = play(&game, 0, ticks, |_, _| {})?;
    let last = world.objects().filter(|&id| world.body(id).is_some()).last();
    let place = last.and_then(|id| world.pose(id)).ok_or("there is no body")?.position;
    digest.finish(format!("{story}: one ends at {place:.3}"))
}

fn heap() -> Result<Case> {
    let (mut level, mut rng) = (bowl()?, Rng::new(12));
    for (index, prefab) in (0..12).zip(["table", "rock", "toy", "rock", "crate"].iter().cycle()) {
        let position = cm(rng.range(-80, 80), 300 + index * 150, rng.range(-80, 80));
        let pose = Pose::new(position, Quat::from_axis_angle(rng.direction(), rng.next_fx() * 3));
        let scale = cm(rng.range(60, 120), rng.range(60, 120), rng.range(60, 120));
        level.add_placement(Placement::new(prefab, pose).with_scale(scale))?;
    }
    run(level, 240, "tables, rocks, weighted balls and crates of many sizes fall on rough ground")
}

fn table_stands() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    let tilt = Quat::from_euler_degrees(Vec3::from_ints(4, 20, 3));
    level.add_placement(Placement::new("table", Pose::new(cm(0, 30, 0), tilt)))?;
    level.add_placement(
        Placement::new("rock", Pose::at(cm(0, 200, 0))).with_scale(cm(50, 50, 50)),
    )?;
    run(level, 180, "a table lands on its legs, and a rock on the table")
}
