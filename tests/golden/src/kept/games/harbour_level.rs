//! FROZEN: the levels of the harbour game.

use lockstride::collision::{Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{ObjectId, pack};

use super::harbour::{Door, Edition, Idler, Mover, Rope};
use crate::Result;

/// The collider that the command `open` switches off.
pub(crate) const GATE: u32 = 1;

/// From centimetres.
pub(crate) fn cm(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}

pub(crate) fn at(x: i32, y: i32, z: i32) -> Pose {
    Pose::at(cm(x, y, z))
}

/// Where the match starts.
pub(crate) fn jetty() -> Result<Level> {
    let mut level = LevelBuilder::new();
    level.add(&Shape::cuboid(cm(900, 100, 900))?, at(0, -50, 0), Surface::new(0, 9))?;
    level.add_placement(Placement::new("berth", at(0, 3, 0)))?;
    level.add_placement(Placement::new("zone", at(0, 0, 0)))?;
    Ok(level.build())
}

pub(crate) fn harbour(edition: Edition) -> Result<Level> {
    let mut level = LevelBuilder::new();
    add_colliders(&mut level)?;
    let mut place = |prefab, pose, config| {
        level
            .add_placement(Placement::new(prefab, pose).with_config(config))
            .map(ObjectId::of_placement)
    };
    let idler = |walk, stance| pack(&Idler { walk, stance });

    // The sailors walk east: from one zone, through the gate and the open door, into another.
    for z in [0, 150, -150] {
        place("berth", at(-1500, 3, z), vec![])?;
    }
    place("zone", at(-1500, 0, 0), vec![])?;
    place("door", at(-900, 0, 0), pack(&Door { is_solid: false, is_watched: true }))?;
    place("zone", at(-400, 0, 0), vec![])?;
    place("door", at(-900, 0, 800), vec![])?;
    place("idler", at(-1100, 3, 800), idler(Vec3::RIGHT, 1))?;
    place("fuse", at(0, 0, 0), vec![])?;

    let mover = Mover { velocity: cm(50, 40, 0), spin_degrees: Fx::from_int(15) };
    let lift = place("lift", at(1000, 100, 1000), pack(&mover))?;
    place("idler", at(1100, 103, 1000), vec![])?;
    // One lies down, one is a sphere, one slides down the cliff, and one is still falling at the end.
    place("idler", at(500, 3, -800), idler(Vec3::ZERO, 2))?;
    place("buoy", at(700, 43, -800), vec![])?;
    place("idler", at(2970, 2500, -800), idler(Vec3::RIGHT, 0))?;
    place("buoy", at(-2000, 20_000, 2000), vec![])?;
    if edition == Edition::Quay {
        return Ok(level.build());
    }

    place("zone", at(0, 50, 1500), vec![])?;
    for storey in 0..3 {
        place("crate", at(storey * 5, 51 + storey * 102, 1500), vec![])?;
    }
    place("crate", at(850, 151, 1000), vec![])?;
    let bob = place("ball", at(-300, 900, 2200), vec![])?;
    let log = place("log", at(-300, 725, 2200), vec![])?;
    let hung = place("ball", at(2400, 700, 1000), vec![])?;
    let leashed = place("idler", at(-2000, 3, -800), idler(Vec3::RIGHT, 0))?;
    for (objects, points, lengths) in [
        ([ObjectId::NONE, bob], [cm(0, 900, 2200), Vec3::ZERO], [0, 3]),
        ([bob, log], [Vec3::ZERO, cm(0, 75, 0)], [1, 1]),
        ([lift, hung], [cm(1400, 800, 0), Vec3::ZERO], [1, 2]),
        ([leashed, ObjectId::NONE], [cm(0, 100, 0), cm(-2100, 103, -800)], [0, 4]),
    ] {
        let rope = Rope { objects, points, lengths: lengths.map(Fx::from_int) };
        place("rope", Pose::IDENTITY, pack(&rope))?;
    }
    Ok(level.build())
}

/// A floor, the gate and a cliff; then along z = -25, every other kind of shape, some turned.
fn add_colliders(level: &mut LevelBuilder) -> Result {
    let cliff = [cm(0, 0, -400), cm(0, 0, 400), cm(2300, 4000, 400), cm(2300, 4000, -400)];
    level.add(&Shape::cuboid(cm(25_000, 200, 6000))?, at(0, -100, 0), Surface::new(0, 10))?;
    level.add(&Shape::cuboid(cm(50, 800, 800))?, at(-1200, 0, 0), Surface::new(0, 11))?;
    let faces = [[0, 1, 2], [0, 2, 3], [1, 1, 2]];
    level.add(&Shape::mesh(&cliff, &faces)?, at(1600, 0, -800), Surface::new(5, 12))?;

    let points = [cm(-90, 0, -90), cm(90, 0, -90), cm(0, 0, 120), cm(10, 170, 0), cm(0, 20, 0)];
    let heights = [10, 20, 30, 40, 90, 60, 70, 80, 50].map(|it| Fx::from_ratio(it, 100));
    let ball = Shape::sphere(Fx::from_ratio(7, 10))?;
    let lying = Quat::from_axis_angle(Vec3::FORWARD, Fx::from_ratio(3, 2));
    let shapes = [
        (Shape::convex_hull(&points)?, Quat::from_yaw_degrees(Fx::from_int(30))),
        (ball.clone(), Quat::IDENTITY),
        (Shape::capsule(Fx::from_ratio(6, 10), Fx::from_int(3))?, lying),
        (Shape::heightfield(&heights, 3, [Fx::ONE, Fx::from_int(2)], &[3])?, Quat::IDENTITY),
        (ball, lying),
    ];
    for ((shape, rotation), index) in shapes.iter().zip(0u8..) {
        let pose = Pose::new(cm(i32::from(index) * 500, 100, -2500), *rotation);
        level.add(shape, pose, Surface::new(27 + index, u64::MAX - u64::from(index)))?;
    }
    Ok(())
}
