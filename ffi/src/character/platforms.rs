//! Moving platforms
//!
//! A tick without a world goes: `lks_space_advance_conveyors` if there are belts, then
//! `lks_space_move_collider` for each platform, then `lks_space_advance_colliders`, then each
//! character's move.

use lockstride::character::{advance_colliders, advance_conveyors};
use lockstride::collision::Space;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Opaque, Out, Result, guard, items};
use crate::character::controller::LksCharacter;
use crate::collision::character_copies::{CharacterCopies, CharacterCopy};
use crate::collision::space::{LksSpace, lock, owned};
use crate::math::fx::{LksFx, fx};
use crate::math::quat::LksQuat;

/// Makes all pending collider moves at once. Riders are carried, and characters in the way are
/// pushed and push each other. One that is left with no room says `LKS_COLLISION_CRUSHED`.
///
/// `characters` points to each character in the space, in any order; they must be in sync with it.
/// `turns`, which may be NULL, gets for each how far its platform turned: turn its facing by that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_advance_colliders(
    space: *mut LksSpace,
    characters: *const *mut LksCharacter,
    count: u32,
    turns: *mut LksQuat,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || advance(space, characters, count, turns, advance_colliders))
}

/// Carries every character that stands on a collider with a surface velocity through `delta`
/// seconds. `characters` is as for `lks_space_advance_colliders`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_advance_conveyors(
    space: *mut LksSpace,
    characters: *const *mut LksCharacter,
    count: u32,
    delta: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        advance(space, characters, count, std::ptr::null_mut(), |space, copies| {
            advance_conveyors(space, copies, fx(delta))
        })
    })
}

/// Has `carry` move copies of the caller's characters, and writes them back.
unsafe fn advance(
    space: *mut LksSpace,
    characters: *const *mut LksCharacter,
    count: u32,
    turns: *mut LksQuat,
    carry: impl FnOnce(&mut Space, &mut CharacterCopies),
) -> Result {
    let (mut copies, mut space) = (owned(space)?.characters.lock("space")?, lock(space)?);
    let pointers = items(characters, count, "characters")?;
    copies.gather(pointers.map(|pointer| LksCharacter::load(pointer, "characters[]")))?;
    carry(&mut space, &mut copies);
    for CharacterCopy { character, index, turn } in copies.iter() {
        Out::optional(characters.add(*index).read_unaligned())
            .set(LksCharacter::wrap(character))?;
        if !turns.is_null() {
            Out::optional(turns.add(*index)).set((*turn).into())?;
        }
    }
    Ok(())
}
