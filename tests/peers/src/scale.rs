//! Lockstride beside itself: what a character costs as the crowd and the level grow.

use std::path::Path;

use anyhow::Result;
use lockstride::collision::LevelBuilder;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride_cli::scene::Scene;

use crate::characters::{print_heading, print_row};
use crate::course::Course;
use crate::measure::{LOCKSTRIDE, interleaved};
use crate::{Bench, scenes};

const CROWD_SIZES: [[i32; 2]; 2] = [[64, 1000], [100, 10_000]];
const TILED_TRIANGLES: u32 = 1_000_000;

pub(crate) fn crowds(bench: &Bench) -> Result<()> {
    let crowd = |count: i32| -> Result<Course> {
        let scene = Scene::parse(Path::new("crowd"), &scenes::crowd(count))?;
        Ok(Course::without_peers(format!("{count} characters"), scene))
    };
    print_heading("x smaller")?;
    for [small, large] in CROWD_SIZES {
        compare([&crowd(small)?, &crowd(large)?], bench.rounds)?;
    }
    Ok(())
}

pub(crate) fn tiles(bench: &Bench) -> Result<()> {
    print_heading("x one tile")?;
    bench.courses.iter().try_for_each(|course| compare([course, &tiled(course)?], bench.rounds))
}

fn compare(courses: [&Course; 2], rounds: usize) -> Result<()> {
    let results = interleaved(courses.into_iter().map(|course| (LOCKSTRIDE, course)), rounds)?;
    (courses.iter().zip(&results)).try_for_each(|(course, result)| {
        print_row(&course.name, LOCKSTRIDE.name, result, &results[0])
    })
}

/// Copies of the level in a square, with the characters spread evenly over them so that they share
/// as little memory as they can. The copies are too far apart to walk or fall from one to the next.
fn tiled(course: &Course) -> Result<Course> {
    let mut scene = course.scene.clone();
    let summary = scene.level.summary();
    let count = TILED_TRIANGLES.div_ceil(summary.triangles) as i32;
    let columns = Fx::from(count).sqrt().ceil().to_int();
    let pitch = (summary.max - summary.min).map(|side| side.ceil() + Fx::from(64));
    let shift = |tile: i32| {
        let [x, z] = [tile % columns, tile / columns].map(|index| index - columns / 2);
        Vec3::new(pitch.x * x, Fx::ZERO, pitch.z * z)
    };
    let mut level = LevelBuilder::new();
    for tile in 0..count {
        for (shape, pose, surface) in scene.level.colliders() {
            level.add(shape, Pose { position: pose.position + shift(tile), ..pose }, surface)?;
        }
    }
    let actors = scene.characters.len() as i32;
    for (actor, index) in scene.characters.iter_mut().zip(0..) {
        actor.position += shift(index * count / actors);
    }
    scene.level = level.build();
    Ok(Course::without_peers(format!("  {count} tiles"), scene))
}
