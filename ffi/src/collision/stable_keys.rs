//! Stable keys
//!
//! A key names a level, or a placement or a collider within its level, so that a save finds it again
//! after an edit. Without one, a thing is known by its index. A key is any text, such as a name or a
//! GUID, and the level keeps a hash of it. Things that share a key are told apart by their order.

use std::ffi::c_char;

use crate::boundary::status::{LKS_NOT_FOUND, LksError, LksStatus};
use crate::boundary::{Failure, Out, borrow, guard, text};
use crate::collision::level::{LksLevel, LksLevelBuilder};

/// Gives the level a key, so that saves find it when other levels are put before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_set_key(
    builder: *mut LksLevelBuilder,
    key: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        borrow(builder, "builder")?.0.lock("builder")?.set_key(text(key, "key")?);
        Ok(())
    })
}

/// Gives a placement a key, from which its object's id then derives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_set_placement_key(
    builder: *mut LksLevelBuilder,
    index: u32,
    key: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mut builder = borrow(builder, "builder")?.0.lock("builder")?;
        Ok(builder.set_placement_key(index, text(key, "key")?)?)
    })
}

/// Gives a collider a key, so that a save in which it is switched off finds it after an edit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_set_collider_key(
    builder: *mut LksLevelBuilder,
    index: u32,
    key: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mut builder = borrow(builder, "builder")?.0.lock("builder")?;
        Ok(builder.set_collider_key(index, text(key, "key")?)?)
    })
}

/// Gives the index of the first placement with this key, or `LKS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_find_placement(
    level: *const LksLevel,
    key: *const c_char,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (level, key) = (&borrow(level, "level")?.0, text(key, "key")?);
        Out::new(index, "index")?
            .set(level.find_placement(key).ok_or_else(|| missing("placement", key))?)
    })
}

/// Gives the index of the first collider with this key, or `LKS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_find_collider(
    level: *const LksLevel,
    key: *const c_char,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (level, key) = (&borrow(level, "level")?.0, text(key, "key")?);
        Out::new(index, "index")?
            .set(level.find_collider(key).ok_or_else(|| missing("collider", key))?)
    })
}

fn missing(what: &str, key: &str) -> Failure {
    Failure::new(LKS_NOT_FOUND, format!("the level has no {what} with the key `{key}`"))
}
