//! Moving platforms
//!
//! A tick without a world goes: `lks_space_move_collider` for each platform, then
//! `lks_space_advance_colliders`, then each character's move.

use lockstride::character::{Character, Crowd, advance_colliders};
use lockstride::math::Quat;

use crate::boundary::{Failure, Opaque, Out, Result, guard, items};
use crate::character::LksCharacter;
use crate::quat::LksQuat;
use crate::space::{LksSpace, lock, owned};
use crate::status::{LksError, LksStatus};

/// Copies of the caller's characters, in order of id. A space keeps the memory between calls.
#[derive(Default)]
pub(crate) struct Members(Vec<Member>);

struct Member {
    character: Character,
    /// Its place in the caller's arrays.
    index: usize,
    turn: Quat,
}

impl Members {
    unsafe fn gather(&mut self, characters: impl Iterator<Item = *mut LksCharacter>) -> Result {
        self.0.clear();
        for (index, pointer) in characters.enumerate() {
            let character = LksCharacter::load(pointer, "characters[]")?;
            self.0.push(Member { character, index, turn: Quat::IDENTITY });
        }
        self.0.sort_unstable_by_key(|member| member.character.id());
        let mut ids =
            self.0.windows(2).map(|pair| (pair[0].character.id(), pair[1].character.id()));
        match ids.find(|(id, next)| id == next) {
            Some((id, _)) => Err(Failure::invalid(format!("two characters have the id {id}"))),
            None => Ok(()),
        }
    }

    fn find(&mut self, id: u64) -> Option<&mut Member> {
        let index = self.0.binary_search_by_key(&id, |member| member.character.id()).ok()?;
        Some(&mut self.0[index])
    }
}

impl Crowd for Members {
    fn character(&mut self, id: u64) -> Option<&mut Character> {
        self.find(id).map(|member| &mut member.character)
    }

    fn moved(&mut self, id: u64, turn: Quat) {
        if let Some(member) = self.find(id) {
            member.turn = turn * member.turn;
        }
    }
}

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
    guard(error, || {
        let (mut members, mut space) = (owned(space)?.crowd.lock("space")?, lock(space)?);
        members.gather(items(characters, count, "characters")?)?;
        advance_colliders(&mut space, &mut *members);
        for Member { character, index, turn } in &members.0 {
            Out::optional(characters.add(*index).read_unaligned())
                .set(LksCharacter::wrap(character))?;
            if !turns.is_null() {
                Out::optional(turns.add(*index)).set((*turn).into())?;
            }
        }
        Ok(())
    })
}
