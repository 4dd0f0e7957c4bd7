//! Materials: ice, rubber, conveyors and one-sided colliders.

use lockstride::collision::{CombineMode, LevelBuilder, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::Press;

use crate::Result;
use crate::bodies::{self, scatter};
use crate::case::{Case, Named, cm};
use crate::game::{self, Walker};
use crate::scenes::play;
use crate::terrain::{bowl, floor};

pub(crate) const CASES: &[Named] = &[("surfaces/shelves", shelves), ("surfaces/yard", yard)];

fn add_slab(level: &mut LevelBuilder, size: Vec3, pose: Pose, material: Material) -> Result {
    let index = level.add(&Shape::cuboid(size)?, pose, Surface::default())?;
    Ok(level.set_material(index, material)?)
}

fn shelves() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    let belt = Material::DEFAULT.one_sided().with_surface_velocity(cm(-300, 0, 50));
    for storey in 1..4 {
        let tilt = Quat::from_euler_degrees(Vec3::from_ints(storey, 0, 0));
        add_slab(&mut level, cm(4000, 20, 800), Pose::new(cm(0, 70 * storey, 0), tilt), belt)?;
    }
    let game = game::builder(level, "walker", &[cm(0, 2, 0)])?.build()?;
    let (world, digest) = play(&game, 1, 240, |tick, pad| pad.jump = Press(tick % 60 == 10))?;
    let end = world.single::<Walker>().and_then(|id| world.pose(id)).ok_or("it is gone")?.position;
    digest.finish(format!("jumps up through three belts that run against it: ends at {end:.3}"))
}

fn yard() -> Result<Case> {
    let mut level = bowl()?;
    let mut rubber = Material::DEFAULT.with_restitution(Fx::HALF).with_friction(Fx::ONE);
    rubber.friction_combine = CombineMode::Average;
    level.set_material(0, rubber.one_sided())?;
    let belt = Material::DEFAULT.one_sided().with_surface_velocity(cm(0, 0, 150));
    let tilt = Quat::from_euler_degrees(Vec3::from_ints(0, 30, 5));
    add_slab(&mut level, cm(200, 20, 400), Pose::new(cm(-100, 200, 0), tilt), belt)?;
    let ice = Material::DEFAULT.with_friction(Fx::from_ratio(1, 100));
    add_slab(&mut level, cm(200, 20, 400), Pose::new(cm(120, 200, 0), tilt), ice)?;
    scatter(&mut level, 6)?;
    bodies::run(level, &[], 180, "bodies fall on a belt and on ice, and then on rubber")
}
