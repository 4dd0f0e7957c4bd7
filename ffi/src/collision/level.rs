//! Levels
//!
//! A level holds the colliders that never move, within 32,000 m of the origin along each axis. Load
//! one that `lockstride bake` wrote, or build one from shapes.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use lockstride::collision::{Level, LevelBuilder, LevelError, Placement, Surface};

use crate::boundary::status::{
    LKS_BAD_DATA, LKS_INVALID_ARGUMENT, LKS_LIMIT_REACHED, LKS_NO_EXTENT, LksError, LksStatus,
};
use crate::boundary::{
    Buffer, Exclusive, Failure, Out, Result, array, borrow, check_reserved, free, guard, not_found,
    read_optional, text,
};
use crate::collision::shape::LksShape;
use crate::math::pose::LksPose;
use crate::math::vec3::LksVec3;

/// Static colliders and placements. It never changes.
pub struct LksLevel(pub(crate) Level);

/// Collects what a level is to hold.
pub struct LksLevelBuilder(pub(crate) Exclusive<LevelBuilder>);

/// What a collider is to the game.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksSurface {
    /// From 0 to 31. Bit `layer` of a mask selects it.
    pub layer: u32,
    /// Must be 0.
    pub reserved_0: u32,
    /// Your own number, such as a material, which comes back with every hit.
    pub tag: u64,
    /// Must be 0.
    pub reserved: [u64; 2],
}

/// A level's size and identity.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksLevelSummary {
    /// Identifies the content. Equal on every machine, whether built or loaded.
    pub hash: u64,
    /// How many colliders were added.
    pub colliders: u32,
    /// How many placements were added.
    pub placements: u32,
    /// The triangles of all meshes, boxes, hulls and heightfields that have an area.
    pub triangles: u32,
    /// The triangles that were dropped for having none.
    pub degenerate: u32,
    /// The lowest corner of the box around the colliders.
    pub min: LksVec3,
    /// The highest corner.
    pub max: LksVec3,
    /// For later releases.
    pub reserved: [u64; 4],
}

/// An object that a world creates when it enters the level. The pointers last as long as the level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksPlacement {
    /// Where it starts.
    pub pose: LksPose,
    /// The name of its prefab, which does not end in a zero byte.
    pub prefab: *const c_char,
    /// Its packed CONFIG.
    pub config: *const u8,
    /// In bytes.
    pub prefab_length: u32,
    /// In bytes.
    pub config_length: u32,
    /// For later releases.
    pub reserved: [u64; 2],
}

/// NULL is layer 0 and tag 0.
pub(crate) unsafe fn read_surface(surface: *const LksSurface) -> Result<Surface> {
    let surface = read_optional(surface).unwrap_or(LksSurface::zeroed());
    check_reserved(
        &[surface.reserved_0.into(), surface.reserved[0], surface.reserved[1]],
        "surface",
    )?;
    // The core refuses a layer past 31 by name.
    Ok(Surface::new(surface.layer.try_into().unwrap_or(u8::MAX), surface.tag))
}

impl From<LevelError> for Failure {
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other error is a bad argument")]
    fn from(error: LevelError) -> Self {
        let status = match error {
            LevelError::File(_) => LKS_BAD_DATA,
            LevelError::TooManyTriangles | LevelError::TooMany { .. } => LKS_LIMIT_REACHED,
            LevelError::NoExtent { .. } => LKS_NO_EXTENT,
            _ => LKS_INVALID_ARGUMENT,
        };
        Self::new(status, error)
    }
}

/// A builder with nothing in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_new(
    builder: *mut *mut LksLevelBuilder,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(builder, "builder")?.set_new(LksLevelBuilder(Exclusive::new(LevelBuilder::new())))
    })
}

/// Adds a collider. `index`, which may be NULL, gets its number, counted from 0. A NULL `surface`
/// is layer 0 and tag 0. A refusal changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_add(
    builder: *mut LksLevelBuilder,
    shape: *const LksShape,
    pose: LksPose,
    surface: *const LksSurface,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (shape, surface) = (&borrow(shape, "shape")?.0, read_surface(surface)?);
        let mut builder = borrow(builder, "builder")?.0.lock("builder")?;
        Out::optional(index).set(builder.add(shape, pose.core(), surface)?)
    })
}

/// Adds an object of the prefab with this name, for a world to create when it enters the level.
/// `config` is empty for the prefab's own CONFIG, or else holds that of each of its behaviours in
/// turn, from `lks_schema_pack`. `index`, which may be NULL, gets the placement's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_add_placement(
    builder: *mut LksLevelBuilder,
    prefab: *const c_char,
    pose: LksPose,
    config: *const u8,
    config_length: u32,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let placement = Placement::new(text(prefab, "prefab")?, pose.core())
            .with_config(array(config, config_length, "config")?.into());
        let mut builder = borrow(builder, "builder")?.0.lock("builder")?;
        Out::optional(index).set(builder.add_placement(placement)?)
    })
}

/// Multiplies the scale of a placement's body, by 0.001 to 1,000 on each axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_set_placement_scale(
    builder: *mut LksLevelBuilder,
    index: u32,
    scale: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Ok(borrow(builder, "builder")?
            .0
            .lock("builder")?
            .set_placement_scale(index, scale.core())?)
    })
}

/// Makes a level of what has been added so far. The builder can go on being used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_build(
    builder: *mut LksLevelBuilder,
    level: *mut *mut LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let builder = borrow(builder, "builder")?.0.lock("builder")?;
        Out::new(level, "level")?.set_new(LksLevel(builder.clone().build()))
    })
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_free(builder: *mut LksLevelBuilder) {
    free(builder);
}

/// Loads a level file of this release or an earlier one. Any bytes are safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_from_bytes(
    bytes: *const u8,
    length: u64,
    level: *mut *mut LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let loaded = Level::from_bytes(&array(bytes, length, "bytes")?);
        Out::new(level, "level")?.set_new(LksLevel(loaded.map_err(Failure::bad_data)?))
    })
}

/// Writes the level as a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_to_bytes(
    level: *const LksLevel,
    bytes: *mut u8,
    capacity: u64,
    length: *mut u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let buffer = Buffer::new(bytes, capacity, length, "bytes")?;
        buffer.fill(borrow(level, "level")?.0.to_bytes().into_iter())
    })
}

/// Gives the level's hash, counts and bounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_summary(
    level: *const LksLevel,
    summary: *mut LksLevelSummary,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let level = &borrow(level, "level")?.0;
        let counts = level.summary();
        Out::new(summary, "summary")?.set(LksLevelSummary {
            hash: level.hash(),
            colliders: counts.colliders,
            placements: level.placements().len() as u32,
            triangles: counts.triangles,
            degenerate: counts.degenerate,
            min: counts.min.into(),
            max: counts.max.into(),
            reserved: [0; _],
        })
    })
}

/// Lists three corners for each triangle, for drawing. Spheres and capsules have none.
/// Heightfields that have over 4,194,304 triangles in all come at a lower resolution.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_triangles(
    level: *const LksLevel,
    corners: *mut LksVec3,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let buffer = Buffer::new(corners, capacity, count, "corners")?;
        let triangles = borrow(level, "level")?.0.triangles();
        buffer.fill(triangles.as_flattened().iter().map(|&corner| corner.into()))
    })
}

/// Gives one of the level's placements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_placement(
    level: *const LksLevel,
    index: u32,
    placement: *mut LksPlacement,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = borrow(level, "level")?.0.placements().get(index as usize);
        let found = found.ok_or_else(|| not_found!("there is no placement {index}", index))?;
        Out::new(placement, "placement")?.set(LksPlacement {
            pose: found.pose.into(),
            prefab: found.prefab.as_ptr().cast(),
            config: found.config.as_ptr(),
            prefab_length: found.prefab.len() as u32,
            config_length: found.config.len() as u32,
            reserved: [0; _],
        })
    })
}

/// Gives what the scale of a placement's body is multiplied by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_placement_scale(
    level: *const LksLevel,
    index: u32,
    scale: *mut LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = borrow(level, "level")?.0.placements().get(index as usize);
        let found = found.ok_or_else(|| not_found!("there is no placement {index}", index))?;
        Out::new(scale, "scale")?.set(found.scale.into())
    })
}

/// Frees a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_free(level: *mut LksLevel) {
    free(level);
}
