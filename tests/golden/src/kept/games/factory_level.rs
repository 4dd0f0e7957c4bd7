//! A level with every setting of a material, which version 2 of the level format added.

use lockstride::collision::{CombineMode, Level, LevelBuilder, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::Result;

pub(crate) fn level() -> Result<Level> {
    use CombineMode::*;
    let combining = |friction, restitution| {
        let mut it = Material::DEFAULT.with_friction(Fx::from_int(2)).with_restitution(Fx::HALF);
        (it.friction_combine, it.restitution_combine) = (friction, restitution);
        it
    };
    let materials = [
        Material::DEFAULT,
        Material::DEFAULT.with_friction(Fx::ZERO),
        Material::DEFAULT.with_restitution(Fx::ONE),
        combining(Average, Minimum),
        combining(Multiply, GeometricMean),
        Material::DEFAULT.with_surface_velocity(Vec3::from_ints(3, -2, 1)),
        Material::DEFAULT.one_sided(),
    ];
    let (mut level, slab) = (LevelBuilder::new(), Shape::cuboid(Vec3::from_ints(8, 1, 8))?);
    let upside_down = Quat::new(Fx::ONE, Fx::ZERO, Fx::ZERO, Fx::ZERO);
    for (place, material) in (0..).zip(materials) {
        let pose = Pose::new(Vec3::RIGHT * 10 * place, upside_down);
        let index = level.add(&slab, pose, Surface::default())?;
        level.set_material(index, material)?;
    }
    Ok(level.build())
}
