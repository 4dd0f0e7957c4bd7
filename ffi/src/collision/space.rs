//! Spaces
//!
//! A space is for an engine that has its own entities and netcode: a level, with moving colliders,
//! triggers and characters under ids of your choice. A world has a space of its own.
//!
//! A space only mirrors your state, and is never saved. After a rollback, tell it again where
//! things are: `lks_space_clear`, then `lks_space_set_collider` and `lks_character_sync` for each.
//! No result depends on what it held before, or on the order in which things were added.

use std::sync::{Arc, MutexGuard};

use lockstride::collision::{Level, Space};
use lockstride::session::Session;
use lockstride::world::World;

use crate::boundary::calling::LksBool;
use crate::boundary::context::{outside_callback, with_current};
use crate::boundary::lent::{with_lent, with_lent_by};
use crate::boundary::serial::Serial;
use crate::boundary::status::{LKS_WRONG_PHASE, LksError, LksStatus};
use crate::boundary::{Exclusive, Failure, Out, Result, borrow, free, guard, not_found};
use crate::collision::character_copies::CharacterCopies;
use crate::collision::collider::LksCollider;
use crate::collision::level::LksLevel;
use crate::math::fx::{LksFx, fx};
use crate::math::pose::LksPose;

/// What characters move in and queries look at.
pub struct LksSpace(pub(crate) SpaceOwner);

/// Whose space it is.
pub(crate) enum SpaceOwner {
    Caller(Box<Owned>),
    RunningCallback,
    World(Arc<Exclusive<World>>),
    Session(Arc<Exclusive<Session>>),
}

pub(crate) struct Owned {
    space: Exclusive<Space>,
    pub(crate) characters: Exclusive<CharacterCopies>,
}

pub(crate) unsafe fn owned<'a>(space: *const LksSpace) -> Result<&'a Owned> {
    if Serial::of(space).is_none()
        && let SpaceOwner::Caller(owned) = &borrow(space, "space")?.0
    {
        return Ok(owned);
    }
    Err(Failure::new(LKS_WRONG_PHASE, "a world's space takes only queries"))
}

pub(crate) unsafe fn lock<'a>(space: *const LksSpace) -> Result<MutexGuard<'a, Space>> {
    owned(space)?.space.lock("space")
}

pub(crate) unsafe fn with_space<T>(
    space: *const LksSpace,
    look: impl FnOnce(&Space) -> Result<T>,
) -> Result<T> {
    if let Some(serial) = Serial::of(space) {
        return with_lent(serial, |lent| {
            look(lent.input.ok_or_else(outside_callback)?.borrow().space())
        });
    }
    match &borrow(space, "space")?.0 {
        SpaceOwner::Caller(owned) => look(&*owned.space.lock("space")?),
        SpaceOwner::RunningCallback => with_current(|sim| look(sim.space())),
        SpaceOwner::World(world) => look(world.lock("world")?.space()),
        SpaceOwner::Session(session) => {
            with_lent_by(session, |lent| match lent.and_then(|lent| lent.input) {
                Some(input) => look(input.borrow().space()),
                None => look(session.lock("session")?.space()),
            })
        }
    }
}

unsafe fn level_or_empty(level: *const LksLevel) -> Level {
    borrow(level, "level").map_or_else(|_| Level::empty(), |level| level.0.clone())
}

fn no_collider(id: u64) -> Failure {
    not_found!("the space has no collider {id}", id)
}

fn found_collider(is_found: bool, id: u64) -> Result {
    if is_found { Ok(()) } else { Err(no_collider(id)) }
}

/// A space that holds only `level`, which may be NULL for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_new(
    level: *const LksLevel,
    space: *mut *mut LksSpace,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let owned = Owned {
            space: Exclusive::new(Space::new(level_or_empty(level))),
            characters: Exclusive::new(CharacterCopies::default()),
        };
        Out::new(space, "space")?.set_new(LksSpace(SpaceOwner::Caller(Box::new(owned))))
    })
}

/// Changes the level, which may be NULL, and switches all its colliders on. Everything else stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_set_level(
    space: *mut LksSpace,
    level: *const LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(space).map(|mut space| space.set_level(level_or_empty(level))))
}

/// Switches one of the level's colliders on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_set_level_collider_enabled(
    space: *mut LksSpace,
    index: u32,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let is_found = lock(space)?.set_level_collider_enabled(index, is_enabled != 0);
        is_found
            .then_some(())
            .ok_or_else(|| not_found!("the space has no level collider {index}", index))
    })
}

/// Adds a collider, switched on, or replaces the one with that id. It appears at `pose` without
/// carrying or sweeping anything, and a pending move is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_set_collider(
    space: *mut LksSpace,
    id: u64,
    collider: *const LksCollider,
    pose: LksPose,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(space)?.set_collider(id, &borrow(collider, "collider")?.0, pose.core());
        Ok(())
    })
}

/// Asks for a collider to move, in a straight line and by the shortest turn. It stays where it is
/// until `lks_space_advance_colliders` moves all at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_move_collider(
    space: *mut LksSpace,
    id: u64,
    to: LksPose,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || found_collider(lock(space)?.move_collider(id, to.core()), id))
}

/// Gives where a collider is now, whatever move is pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_collider_pose(
    space: *const LksSpace,
    id: u64,
    pose: *mut LksPose,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found =
            with_space(space, |space| space.collider_pose(id).ok_or_else(|| no_collider(id)))?;
        Out::new(pose, "pose")?.set(found.into())
    })
}

/// Switches a collider on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_set_collider_enabled(
    space: *mut LksSpace,
    id: u64,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || found_collider(lock(space)?.set_collider_enabled(id, is_enabled != 0), id))
}

/// Multiplies a collider's surface velocity by `scale`, which is clamped to 10 either way, until the
/// collider is next set. Zero stops a belt and -1 reverses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_set_surface_velocity_scale(
    space: *mut LksSpace,
    id: u64,
    scale: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || found_collider(lock(space)?.set_surface_velocity_scale(id, fx(scale)), id))
}

/// Takes a collider out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_remove_collider(
    space: *mut LksSpace,
    id: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || found_collider(lock(space)?.remove_collider(id), id))
}

/// Takes a character out until it next moves or syncs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_remove_character(
    space: *mut LksSpace,
    id: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let is_found = lock(space)?.remove_character(id);
        is_found.then_some(()).ok_or_else(|| not_found!("the space has no character {id}", id))
    })
}

/// Removes every moving collider and character and switches all the level's colliders on, keeping
/// the memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_clear(space: *mut LksSpace, error: *mut LksError) -> LksStatus {
    guard(error, || lock(space).map(|mut space| space.clear()))
}

/// Frees a space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_free(space: *mut LksSpace) {
    if owned(space).is_ok() {
        free(space);
    }
}
