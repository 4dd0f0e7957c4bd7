//! Hitboxes and rewound queries
//!
//! A prefab's hitboxes follow its object and its stance, and block nothing. In a game that has any,
//! each input carries the time that its player's view was drawing, and the `lks_sim_rewind_`
//! functions query the world as that player saw it. For player 0, they query the present.
//!
//! ```c
//! LksSeenObject me;
//! LksHit hit;
//! LksFilter others = lks_filter_ignoring(self);
//! lks_sim_rewind_object(sim, owner, self, &me, NULL);
//! LksVec3 eye = lks_vec3_add(me.pose.position, lks_vec3_make(0, me.height - LKS_FX(0.15), 0));
//! lks_sim_rewind_cast_ray(sim, owner, eye, aim, LKS_FX(100), &others, &hit, NULL);
//! if (hit.collider.kind == LKS_COLLIDER_HITBOX) damage(hit.collider.id, hit.tag);
//! ```
//!
//! They find what a space's queries do, and hitboxes, which stand in for their object's character.
//! What the player owns or rides is met in the present. A target that has been deleted, teleported
//! or switched off since the player saw it is not hit.

use bytemuck::{Pod, Zeroable};
use lockstride::math::Fx;
use lockstride::world::{Hitbox, HitboxShape, ObjectId, PlayerId, RewindMode, SimError, TickTime};

use crate::boundary::calling::LksBool;
use crate::boundary::context::guard_sim;
use crate::boundary::scratch::with_scratch;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, Result, check_reserved, read_optional};
use crate::collision::level::{LksSurface, read_surface};
use crate::collision::query::{
    HITS, LksFilter, LksHit, LksQueryShape, lks_query_shape_point, read_filter, read_shape,
};
use crate::math::fx::{LksFx, fx};
use crate::math::pose::LksPose;
use crate::math::vec3::LksVec3;
use crate::world::ids::{LksObjectId, LksPlayerId};
use crate::world::reader::{LksReader, guard_read};
use crate::world::sim::LksSim;

/// One of the `LKS_HITBOX_` constants.
pub type LksHitboxShape = u32;

/// A ball of `radius`.
pub const LKS_HITBOX_SPHERE: LksHitboxShape = 0;
/// A capsule of `radius` and `height`, along its own y axis.
pub const LKS_HITBOX_CAPSULE: LksHitboxShape = 1;
/// A box of `box_size`.
pub const LKS_HITBOX_BOX: LksHitboxShape = 2;

/// The time at which a rewound query meets a prefab's objects, which is also the timeline that a
/// view draws them on by default: one of the `LKS_REWIND_` constants.
pub type LksRewindMode = u32;

/// Verified with hitboxes or a kinematic collider, predicted for other characters, and off for the
/// rest. A parent and its children share one mode.
pub const LKS_REWIND_AUTOMATIC: LksRewindMode = 0;
/// Drawn from verified ticks, and hit exactly where they were drawn.
pub const LKS_REWIND_VERIFIED: LksRewindMode = 1;
/// Drawn predicted, and hit where they really were at the time drawn.
pub const LKS_REWIND_PREDICTED: LksRewindMode = 2;
/// Drawn predicted, and hit where they are now, with no history kept.
pub const LKS_REWIND_OFF: LksRewindMode = 3;

/// A shape that rewound queries can hit. Make it with `lks_hitbox_sphere` or its like.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksHitbox {
    /// What it is. The measurements of the other shapes must be 0.
    pub shape: LksHitboxShape,
    /// Must be 0.
    pub reserved_0: u32,
    /// In a prefab, relative to the object as it stands. When read from a world, in the world.
    pub pose: LksPose,
    /// Of a sphere or a capsule.
    pub radius: LksFx,
    /// Of a capsule, caps included.
    pub height: LksFx,
    /// The full size of a box.
    pub box_size: LksVec3,
    /// Its layer, for filters, and the tag that its hits report.
    pub surface: LksSurface,
    /// Must be 0.
    pub reserved: [u64; 2],
}

/// A moment in a match. Poses are blended from those after `tick - 1` to those after `tick`, and
/// all else is `tick`'s throughout.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksTickTime {
    /// The tick that is under way.
    pub tick: u64,
    /// How much of it has passed, from 0 to 1. It is over 1 for an object that is extrapolated.
    pub fraction: LksFx,
}

impl From<TickTime> for LksTickTime {
    fn from(time: TickTime) -> Self {
        Self { tick: time.tick, fraction: time.fraction.raw() }
    }
}

/// An object as a player saw it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksSeenObject {
    /// Where it was drawn.
    pub pose: LksPose,
    /// The height of its character, or 0.
    pub height: LksFx,
    /// For later releases.
    pub reserved: [u64; 4],
}

impl LksHitbox {
    pub(crate) fn core(&self) -> Result<Hitbox> {
        check_reserved(&[self.reserved_0.into(), self.reserved[0], self.reserved[1]], "hitbox")?;
        let (radius, height, size) = (fx(self.radius), fx(self.height), self.box_size.core());
        let [has_radius, has_height, has_size] =
            [radius != Fx::ZERO, height != Fx::ZERO, size != Default::default()];
        let (shape, idle) = match self.shape {
            LKS_HITBOX_SPHERE => (HitboxShape::Sphere { radius }, [false, has_height, has_size]),
            LKS_HITBOX_CAPSULE => {
                (HitboxShape::Capsule { radius, height }, [false, false, has_size])
            }
            LKS_HITBOX_BOX => (HitboxShape::Cuboid { size }, [has_radius, has_height, false]),
            other => return Err(Failure::invalid(format!("{other} is not a hitbox's shape"))),
        };
        if let Some(index) = idle.iter().position(|&is_set| is_set) {
            let name = ["radius", "height", "box_size"][index];
            return Err(Failure::invalid(format!("a hitbox of this shape has no `{name}`")));
        }
        // SAFETY: the pointer comes from a reference.
        let surface = unsafe { read_surface(&raw const self.surface) }?;
        Ok(Hitbox::new(surface.tag, self.pose.core(), shape).on_layer(surface.layer))
    }
}

impl From<Hitbox> for LksHitbox {
    fn from(hitbox: Hitbox) -> Self {
        let (tag, pose) = (hitbox.surface.tag, hitbox.pose.into());
        let mut made = match hitbox.shape {
            HitboxShape::Sphere { radius } => {
                Self { radius: radius.raw(), ..blank(LKS_HITBOX_SPHERE, tag, pose) }
            }
            HitboxShape::Capsule { radius, height } => {
                lks_hitbox_capsule(tag, pose, radius.raw(), height.raw())
            }
            HitboxShape::Cuboid { size } => lks_hitbox_box(tag, pose, size.into()),
            shape => unreachable!("{shape:?} has no constant in the C ABI"),
        };
        made.surface.layer = hitbox.surface.layer.into();
        made
    }
}

fn blank(shape: LksHitboxShape, tag: u64, pose: LksPose) -> LksHitbox {
    LksHitbox {
        shape,
        pose,
        surface: LksSurface { tag, ..Zeroable::zeroed() },
        ..Zeroable::zeroed()
    }
}

pub(crate) fn read_rewind_mode(mode: LksRewindMode) -> Result<Option<RewindMode>> {
    match mode {
        LKS_REWIND_AUTOMATIC => Ok(None),
        LKS_REWIND_VERIFIED => Ok(Some(RewindMode::Verified)),
        LKS_REWIND_PREDICTED => Ok(Some(RewindMode::Predicted)),
        LKS_REWIND_OFF => Ok(Some(RewindMode::Off)),
        other => Err(Failure::invalid(format!("{other} is not a rewind mode"))),
    }
}

/// A sphere on layer 0.
#[unsafe(no_mangle)]
pub extern "C" fn lks_hitbox_sphere(tag: u64, centre: LksVec3, radius: LksFx) -> LksHitbox {
    Hitbox::sphere(tag, centre.core(), fx(radius)).into()
}

/// A capsule on layer 0, along the y of `pose`. `height` includes the caps.
#[unsafe(no_mangle)]
pub extern "C" fn lks_hitbox_capsule(
    tag: u64,
    pose: LksPose,
    radius: LksFx,
    height: LksFx,
) -> LksHitbox {
    LksHitbox { radius, height, ..blank(LKS_HITBOX_CAPSULE, tag, pose) }
}

/// A box on layer 0, by its full size.
#[unsafe(no_mangle)]
pub extern "C" fn lks_hitbox_box(tag: u64, pose: LksPose, size: LksVec3) -> LksHitbox {
    LksHitbox { box_size: size, ..blank(LKS_HITBOX_BOX, tag, pose) }
}

/// Lists an object's hitboxes that are switched on, in the world's coordinates and in its prefab's
/// order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_hitboxes(
    reader: *const LksReader,
    object: LksObjectId,
    hitboxes: *mut LksHitbox,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (id, buffer) =
            (ObjectId::from_raw(object), Buffer::new(hitboxes, capacity, count, "hitboxes")?);
        state.pose(id).ok_or(SimError::NoObject(id))?;
        buffer.fill_from(|| state.hitboxes(id).map(LksHitbox::from))
    })
}

/// Puts the hitbox with this index in the prefab at a pose relative to its object, within 1,000 m.
/// It then has its standing shape and ignores the stance, until it is given NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_hitbox_pose(
    sim: *mut LksSim,
    object: LksObjectId,
    index: u32,
    pose: *const LksPose,
    error: *mut LksError,
) -> LksStatus {
    let pose = read_optional(pose).map(|pose| pose.core());
    guard_sim(sim, error, |sim| Ok(sim.set_hitbox_pose(ObjectId::from_raw(object), index, pose)?))
}

/// Switches one hitbox on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_hitbox_enabled(
    sim: *mut LksSim,
    object: LksObjectId,
    index: u32,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_hitbox_enabled(ObjectId::from_raw(object), index, is_enabled != 0)?)
    })
}

/// Switches an object's hitboxes on or off as a whole, as when it dies and respawns. Each also
/// keeps its own switch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_hitboxes_enabled(
    sim: *mut LksSim,
    object: LksObjectId,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_hitboxes_enabled(ObjectId::from_raw(object), is_enabled != 0)?)
    })
}

/// Gives the time at which a player saw what is drawn from verified ticks, within the game's bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_time(
    sim: *mut LksSim,
    player: LksPlayerId,
    time: *mut LksTickTime,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Out::new(time, "time")?.set(sim.rewind(PlayerId::from_raw(player)).time().into())
    })
}

/// Gives where a player saw an object, their own included. Shoot from here: a moving shooter is
/// drawn a tick or two behind the simulation. An object that was not yet there is not found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_object(
    sim: *mut LksSim,
    player: LksPlayerId,
    object: LksObjectId,
    seen: *mut LksSeenObject,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let (id, out) = (ObjectId::from_raw(object), Out::new(seen, "seen")?);
        let world = sim.rewind(PlayerId::from_raw(player));
        let pose = world.pose(id).ok_or(SimError::NoObject(id))?.into();
        out.set(LksSeenObject {
            pose,
            height: world.height(id).map_or(0, Fx::raw),
            reserved: [0; _],
        })
    })
}

/// Lists those of an object's hitboxes that a player's queries can find, in the world's coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_hitboxes(
    sim: *mut LksSim,
    player: LksPlayerId,
    object: LksObjectId,
    hitboxes: *mut LksHitbox,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let buffer = Buffer::new(hitboxes, capacity, count, "hitboxes")?;
        let world = sim.rewind(PlayerId::from_raw(player));
        buffer.fill_from(|| world.hitboxes(ObjectId::from_raw(object)).map(LksHitbox::from))
    })
}

/// `lks_space_cast_ray` in the world as a player saw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_cast_ray(
    sim: *mut LksSim,
    player: LksPlayerId,
    origin: LksVec3,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    let shape = lks_query_shape_point(origin);
    lks_sim_rewind_cast(sim, player, &shape, direction, max_distance, filter, hit, error)
}

/// `lks_space_cast` in the world as a player saw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_cast(
    sim: *mut LksSim,
    player: LksPlayerId,
    shape: *const LksQueryShape,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hit: *mut LksHit,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let (shape, filter, out) =
            (read_shape(shape)?, read_filter(filter)?, Out::new(hit, "hit")?);
        let world = sim.rewind(PlayerId::from_raw(player));
        let found = world.cast(&shape, direction.core(), fx(max_distance), filter);
        out.set(found.map_or(LksHit::zeroed(), LksHit::from))
    })
}

/// `lks_space_cast_all` in the world as a player saw it. All of an object's hitboxes give one hit,
/// which is the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_cast_all(
    sim: *mut LksSim,
    player: LksPlayerId,
    shape: *const LksQueryShape,
    direction: LksVec3,
    max_distance: LksFx,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let (shape, filter) = (read_shape(shape)?, read_filter(filter)?);
        let buffer = Buffer::new(hits, capacity, count, "hits")?;
        with_scratch(&HITS, |found| {
            let world = sim.rewind(PlayerId::from_raw(player));
            world.cast_all(&shape, direction.core(), fx(max_distance), filter, found);
            buffer.fill(found.iter().take(capacity as usize).map(|&hit| hit.into()))
        })
    })
}

/// `lks_space_overlap` in the world as a player saw it. All of an object's hitboxes give one hit,
/// which is the deepest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_rewind_overlap(
    sim: *mut LksSim,
    player: LksPlayerId,
    shape: *const LksQueryShape,
    filter: *const LksFilter,
    hits: *mut LksHit,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let (shape, filter) = (read_shape(shape)?, read_filter(filter)?);
        let buffer = Buffer::new(hits, capacity, count, "hits")?;
        with_scratch(&HITS, |found| {
            sim.rewind(PlayerId::from_raw(player)).overlap(&shape, filter, found);
            buffer.fill(found.iter().map(|&hit| hit.into()))
        })
    })
}
