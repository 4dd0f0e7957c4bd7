//! Queries
//!
//! A query looks at a space: your own, or that of a world, a session or the running tick.
//! A NULL `filter` finds everything but triggers. A direction may have any length; zero hits
//! nothing. Finding nothing is a success, with a hit that is all zeros:
//!
//! ```c
//! LksHit hit;
//! LksFilter others = lks_filter_ignoring(my_id);
//! lks_space_cast_ray(space, eye, forward, LKS_FX(50), &others, &hit, NULL);
//! if (hit.collider.kind == LKS_COLLIDER_CHARACTER) damage(hit.collider.id);
//! ```

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};
use lockstride::collision::{ColliderId, Filter, Hit, QueryShape, Space};

use crate::boundary::calling::LksBool;
use crate::boundary::scratch::with_scratch;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, Result, check_reserved, guard, read, read_optional};
use crate::collision::space::{LksSpace, with_space};
use crate::math::fx::{LksFx, fx};
use crate::math::pose::LksPose;
use crate::math::vec3::LksVec3;

thread_local!(pub(crate) static HITS: Cell<Vec<Hit>> = const { Cell::new(Vec::new()) });

/// One of the `LKS_COLLIDER_` constants. Later releases may add kinds.
pub type LksColliderKind = u32;

/// Nothing.
pub const LKS_COLLIDER_NONE: LksColliderKind = 0;
/// One of the level's colliders; the id is its index.
pub const LKS_COLLIDER_LEVEL: LksColliderKind = 1;
/// A moving collider or a trigger. In a world, the id is its object.
pub const LKS_COLLIDER_MOVING: LksColliderKind = 2;
/// A character. In a world, the id is its object.
pub const LKS_COLLIDER_CHARACTER: LksColliderKind = 3;
/// A hitbox, which only a rewound query finds. The id is its object, and the tag says which.
pub const LKS_COLLIDER_HITBOX: LksColliderKind = 4;

/// Which collider something touched. When all else is equal, results are in order of kind and id.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksColliderId {
    /// What the id stands for.
    pub kind: LksColliderKind,
    /// For later releases.
    pub reserved: u32,
    /// An index or your own id, by `kind`.
    pub id: u64,
}

/// Where something was touched.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksHit {
    /// On the collider's surface.
    pub point: LksVec3,
    /// Of length one, out of the surface toward whatever touched it.
    pub normal: LksVec3,
    /// For a cast, how far it went. For an overlap or a closest point, the gap, which is negative
    /// inside. For a character's move, zero.
    pub distance: LksFx,
    /// What was touched.
    pub collider: LksColliderId,
    /// That collider's tag.
    pub tag: u64,
    /// For later releases.
    pub reserved: [u64; 2],
}

/// What a query may find. Start from `lks_filter_all` or `lks_filter_ignoring`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksFilter {
    /// Bit n admits layer n.
    pub mask: u32,
    /// Whether triggers are found.
    pub finds_triggers: LksBool,
    /// The id of a character and a moving collider to pass through, if `has_ignore`.
    pub ignore: u64,
    /// Whether `ignore` counts.
    pub has_ignore: LksBool,
    /// Must be 0.
    pub reserved: [u32; 7],
}

/// A shape and where it is, to cast or to test for overlap. A negative size counts as zero. Make
/// it with `lks_query_shape_box` or its like.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksQueryShape {
    /// Do not read or write it.
    pub opaque: [u64; 16],
}

/// What an `LksQueryShape` holds: the fields of one kind, by `kind`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShapeFields {
    kind: u64,
    /// A box's pose. For a capsule, only the position counts, as the centre of one cap.
    pose: LksPose,
    /// A box's size, or the centre of a capsule's other cap.
    vector: LksVec3,
    radius: LksFx,
    reserved: [u64; 4],
}

impl ShapeFields {
    const CAPSULE: u64 = 0;
    const BOX: u64 = 1;
}

pub(crate) unsafe fn read_shape(shape: *const LksQueryShape) -> Result<QueryShape> {
    let ShapeFields { kind, pose, vector, radius, .. } = bytemuck::cast(read(shape, "shape")?);
    match kind {
        ShapeFields::CAPSULE => {
            Ok(QueryShape::capsule([pose.position.core(), vector.core()], fx(radius)))
        }
        ShapeFields::BOX => Ok(QueryShape::cuboid(pose.core(), vector.core())),
        _ => Err(Failure::invalid("`shape` did not come from an lks_query_shape_ function")),
    }
}

impl From<ColliderId> for LksColliderId {
    fn from(collider: ColliderId) -> Self {
        let (kind, id) = match collider {
            ColliderId::Level(index) => (LKS_COLLIDER_LEVEL, index.into()),
            ColliderId::Moving(id) => (LKS_COLLIDER_MOVING, id),
            ColliderId::Character(id) => (LKS_COLLIDER_CHARACTER, id),
            ColliderId::Hitbox(id) => (LKS_COLLIDER_HITBOX, id),
            _ => unreachable!("{collider:?} has no constant in the C ABI"),
        };
        Self { kind, reserved: 0, id }
    }
}

impl From<Hit> for LksHit {
    fn from(hit: Hit) -> Self {
        Self {
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance.raw(),
            collider: hit.collider.into(),
            tag: hit.tag,
            reserved: [0; _],
        }
    }
}

pub(crate) unsafe fn read_filter(filter: *const LksFilter) -> Result<Filter> {
    let Some(given) = read_optional(filter) else { return Ok(Filter::ALL) };
    check_reserved(&given.reserved, "filter")?;
    let filter = Filter::ALL.layers(given.mask);
    let filter = if given.finds_triggers == 0 { filter } else { filter.with_triggers() };
    Ok(if given.has_ignore == 0 { filter } else { filter.ignoring(given.ignore) })
}

unsafe fn find_one(
    space: *const LksSpace,
    filter: *const LksFilter,
    hit: *mut LksHit,
    find: impl FnOnce(&Space, Filter) -> Option<Hit>,
) -> Result {
    with_space(space, |space| {
        let found = find(space, read_filter(filter)?);
        Out::new(hit, "hit")?.set(found.map_or(LksHit::zeroed(), LksHit::from))
    })
}

/// Everything on every layer, except triggers.
#[unsafe(no_mangle)]
pub extern "C" fn lks_filter_all() -> LksFilter {
    LksFilter { mask: u32::MAX, ..Zeroable::zeroed() }
}

/// The same, without the character and the moving collider that have this id.
#[unsafe(no_mangle)]
pub extern "C" fn lks_filter_ignoring(id: u64) -> LksFilter {
    LksFilter { ignore: id, has_ignore: 1, ..lks_filter_all() }
}

/// A point. Its cast is a ray.
#[unsafe(no_mangle)]
pub extern "C" fn lks_query_shape_point(position: LksVec3) -> LksQueryShape {
    lks_query_shape_sphere(position, 0)
}

/// A sphere.
#[unsafe(no_mangle)]
pub extern "C" fn lks_query_shape_sphere(centre: LksVec3, radius: LksFx) -> LksQueryShape {
    lks_query_shape_capsule(centre, centre, radius)
}

/// A capsule. `a` and `b` are the centres of its caps.
#[unsafe(no_mangle)]
pub extern "C" fn lks_query_shape_capsule(a: LksVec3, b: LksVec3, radius: LksFx) -> LksQueryShape {
    let pose = LksPose { position: a, ..Zeroable::zeroed() };
    bytemuck::cast(ShapeFields {
        kind: ShapeFields::CAPSULE,
        pose,
        vector: b,
        radius,
        reserved: [0; _],
    })
}

/// A box around the origin of `pose`, by its full size.
#[unsafe(no_mangle)]
pub extern "C" fn lks_query_shape_box(pose: LksPose, size: LksVec3) -> LksQueryShape {
    bytemuck::cast(ShapeFields { kind: ShapeFields::BOX, pose, vector: size, ..Zeroable::zeroed() })
}

/// Finds the first thing that a shape touches as it moves, without turning. A shape that starts
/// inside something hits it at distance zero. A shape that starts only touching may move away, or
/// along.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_cast(
    space: *const LksSpace,
    shape: *const LksQueryShape,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let shape = read_shape(shape)?;
        find_one(space, filter, hit, |space, filter| {
            space.cast(&shape, direction.core(), fx(max_distance), filter)
        })
    })
}

/// Lists the first touch of every collider on a shape's way, nearest first. Unlike other lists, a
/// buffer that is too short is no failure: it gets the nearest, and `count` is its capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_cast_all(
    space: *const LksSpace,
    shape: *const LksQueryShape,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_space(space, |space| {
            let (shape, filter) = (read_shape(shape)?, read_filter(filter)?);
            let buffer = Buffer::new(hits, capacity, count, "hits")?;
            with_scratch(&HITS, |found| {
                space.cast_all(&shape, direction.core(), fx(max_distance), filter, found);
                buffer.fill(found.iter().take(capacity as usize).map(|&hit| hit.into()))
            })
        })
    })
}

/// Lists the deepest point of each collider that a shape overlaps, in order of collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_overlap(
    space: *const LksSpace,
    shape: *const LksQueryShape,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_space(space, |space| {
            let (shape, filter) = (read_shape(shape)?, read_filter(filter)?);
            let buffer = Buffer::new(hits, capacity, count, "hits")?;
            with_scratch(&HITS, |found| {
                space.overlap(&shape, filter, found);
                buffer.fill(found.iter().map(|&hit| hit.into()))
            })
        })
    })
}

/// Finds the first thing on a ray. A cast that starts inside something hits it at distance zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_cast_ray(
    space: *const LksSpace,
    origin: LksVec3,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        find_one(space, filter, hit, |space, filter| {
            space.cast_ray(origin.core(), direction.core(), fx(max_distance), filter)
        })
    })
}

/// Finds the first thing that a moving sphere touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_cast_sphere(
    space: *const LksSpace,
    centre: LksVec3,
    radius: LksFx,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        find_one(space, filter, hit, |space, filter| {
            space.cast_sphere(centre.core(), fx(radius), direction.core(), fx(max_distance), filter)
        })
    })
}

/// Finds the first thing that a moving capsule touches. `a` and `b` are the centres of its caps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_cast_capsule(
    space: *const LksSpace,
    a: LksVec3,
    b: LksVec3,
    radius: LksFx,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    let ends = [a.core(), b.core()];
    guard(error, || {
        find_one(space, filter, hit, |space, filter| {
            space.cast_capsule(ends, fx(radius), direction.core(), fx(max_distance), filter)
        })
    })
}

/// Finds the nearest surface within `max_distance`. For a point inside solids, that is the way out
/// of the one that it is deepest in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_closest_point(
    space: *const LksSpace,
    point: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        find_one(space, filter, hit, |space, filter| {
            space.closest_point(point.core(), fx(max_distance), filter)
        })
    })
}

/// Lists the deepest point of each collider that a sphere overlaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_overlap_sphere(
    space: *const LksSpace,
    centre: LksVec3,
    radius: LksFx,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    lks_space_overlap_capsule(space, centre, centre, radius, filter, hits, capacity, count, error)
}

/// The same for a capsule. `a` and `b` are the centres of its caps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_overlap_capsule(
    space: *const LksSpace,
    a: LksVec3,
    b: LksVec3,
    radius: LksFx,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    let shape = lks_query_shape_capsule(a, b, radius);
    lks_space_overlap(space, &shape, filter, hits, capacity, count, error)
}
