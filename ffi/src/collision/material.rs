//! Surface materials
//!
//! A material gives a collider of a level, or a moving one, its friction and restitution, a
//! conveyor's velocity, or one side. A setting that is out of range is refused by name.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use lockstride::collision::{CombineMode, Material};
use lockstride::math::Fx;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Failure, Growable, Out, Result, borrow, guard, not_found, read_growable, write_default,
    write_growable,
};
use crate::collision::collider::LksCollider;
use crate::collision::level::{LksLevel, LksLevelBuilder};
use crate::math::fx::{LksFx, fx};
use crate::math::vec3::LksVec3;

/// How a collider's friction or restitution joins a body's: one of the `LKS_COMBINE_` constants.
pub type LksCombineMode = u32;

/// The square root of their product.
pub const LKS_COMBINE_GEOMETRIC_MEAN: LksCombineMode = 0;
/// Half their sum.
pub const LKS_COMBINE_AVERAGE: LksCombineMode = 1;
/// The smaller.
pub const LKS_COMBINE_MINIMUM: LksCombineMode = 2;
/// Their product.
pub const LKS_COMBINE_MULTIPLY: LksCombineMode = 3;
/// The larger.
pub const LKS_COMBINE_MAXIMUM: LksCombineMode = 4;
const _: () = assert!(LKS_COMBINE_MAXIMUM == CombineMode::Maximum as u32);

/// How a collider acts on what touches it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksSurfaceMaterial {
    /// Set by `lks_surface_material_default`.
    pub size: u32,
    /// Whether it blocks only what comes at its front; false by default. The front of a mesh's
    /// triangle a, b, c faces along the cross product of b - a and c - a, and that of a heightfield
    /// is its top. A box or a hull becomes a jump-through platform, with only the faces toward its
    /// own +y. A sphere or a capsule cannot be one-sided.
    pub is_one_sided: LksBool,
    /// The geometric mean by default.
    pub friction_combine: LksCombineMode,
    /// The maximum by default.
    pub restitution_combine: LksCombineMode,
    /// From 0 to 10. With -1, the default, each body's own friction holds.
    pub friction: LksFx,
    /// From 0 to 1. With -1, the default, each body's own restitution holds.
    pub restitution: LksFx,
    /// The velocity of a conveyor's belt, in the collider's own axes, up to 100 m/s along each. It
    /// carries characters, and drags bodies by friction.
    pub surface_velocity: LksVec3,
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksSurfaceMaterial {
    const FIRST_SIZE: usize = offset_of!(Self, surface_velocity) + size_of::<LksVec3>();

    fn defaults() -> Self {
        Material::DEFAULT.into()
    }
}

/// Stands for the body's own friction or restitution.
const UNSET: Fx = Fx::from_int(-1);

impl From<Material> for LksSurfaceMaterial {
    fn from(core: Material) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            is_one_sided: core.is_one_sided.into(),
            friction_combine: core.friction_combine as u32,
            restitution_combine: core.restitution_combine as u32,
            friction: core.friction.unwrap_or(UNSET).raw(),
            restitution: core.restitution.unwrap_or(UNSET).raw(),
            surface_velocity: core.surface_velocity.into(),
        }
    }
}

fn read_combine_mode(mode: LksCombineMode, name: &'static str) -> Result<CombineMode> {
    Ok(match mode {
        LKS_COMBINE_GEOMETRIC_MEAN => CombineMode::GeometricMean,
        LKS_COMBINE_AVERAGE => CombineMode::Average,
        LKS_COMBINE_MINIMUM => CombineMode::Minimum,
        LKS_COMBINE_MULTIPLY => CombineMode::Multiply,
        LKS_COMBINE_MAXIMUM => CombineMode::Maximum,
        other => return Err(Failure::bad_constant(name, other)),
    })
}

unsafe fn read_material(material: *const LksSurfaceMaterial) -> Result<Material> {
    let (given, mut core) = (read_growable(material, "material")?, Material::DEFAULT);
    core.friction = Some(fx(given.friction)).filter(|&it| it != UNSET);
    core.restitution = Some(fx(given.restitution)).filter(|&it| it != UNSET);
    core.friction_combine = read_combine_mode(given.friction_combine, "friction_combine")?;
    core.restitution_combine = read_combine_mode(given.restitution_combine, "restitution_combine")?;
    core.surface_velocity = given.surface_velocity.core();
    core.is_one_sided = given.is_one_sided != 0;
    Ok(core)
}

/// Fills a struct of `size` bytes with the material that every collider has at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_surface_material_default(
    material: *mut LksSurfaceMaterial,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(material, size, "material"))
}

/// Sets the material of the collider with this index. A refusal changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_set_material(
    builder: *mut LksLevelBuilder,
    index: u32,
    material: *const LksSurfaceMaterial,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let material = read_material(material)?;
        Ok(borrow(builder, "builder")?.0.lock("builder")?.set_material(index, material)?)
    })
}

/// Fills a struct of `size` bytes with the material of one of the level's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_material(
    level: *const LksLevel,
    index: u32,
    material: *mut LksSurfaceMaterial,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let level = &borrow(level, "level")?.0;
        if index >= level.summary().colliders {
            return Err(not_found!("the level has no collider {index}", index));
        }
        write_growable(material, size, level.material(index).into(), "material")
    })
}

/// A new collider like `source`, with this material on every part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collider_with_material(
    source: *const LksCollider,
    material: *const LksSurfaceMaterial,
    collider: *mut *mut LksCollider,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (source, out) = (borrow(source, "source")?.0.clone(), Out::new(collider, "collider")?);
        out.set_new(LksCollider(source.with_material(read_material(material)?)?))
    })
}
