//! Levels to test in.

use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};

use crate::Result;
use crate::case::cm;

pub(crate) fn add_box(level: &mut LevelBuilder, size: Vec3, centre: Vec3) -> Result {
    level.add(&Shape::cuboid(size)?, Pose::at(centre), Surface::default())?;
    Ok(())
}

/// 60 m square, with `centre` in the middle of its top.
pub(crate) fn floor(centre: Vec3) -> Result<LevelBuilder> {
    let mut level = LevelBuilder::new();
    add_box(&mut level, cm(6000, 100, 6000), centre - cm(0, 50, 0))?;
    Ok(level)
}

/// A bowl of rough ground, 24 m across around the origin, strewn with every kind of shape.
pub(crate) fn bowl() -> Result<LevelBuilder> {
    let (mut level, mut rng) = (LevelBuilder::new(), Rng::new(9));
    let height = |cell: i32| {
        let out = (cell % 25 - 12).abs().max((cell / 25 - 12).abs());
        Fx::from_int((out - 9).max(0) * 3) + rng.next_fx() / 2
    };
    let heights: Vec<Fx> = (0..25 * 25).map(height).collect();
    let ground = Shape::heightfield(&heights, 25, [Fx::ONE; 2], &[])?;
    level.add(&ground, Pose::at(cm(-1200, 0, -1200)), Surface::default())?;

    let points: Vec<Vec3> = (0..12).map(|_| rng.direction()).collect();
    let shapes = [
        Shape::cuboid(cm(200, 60, 120))?,
        Shape::sphere(Fx::from_ratio(7, 10))?,
        Shape::capsule(Fx::from_ratio(3, 10), Fx::from_int(3))?,
        Shape::convex_hull(&points)?,
        Shape::mesh(&points, &[[0, 1, 2], [2, 1, 3], [4, 5, 6]])?,
    ];
    for shape in shapes.iter().cycle().take(25) {
        let position = cm(rng.range(-900, 900), 30, rng.range(-900, 900));
        let rotation = Quat::from_axis_angle(rng.direction(), rng.next_fx() * 3);
        level.add(shape, Pose::new(position, rotation), Surface::default())?;
    }
    Ok(level)
}
