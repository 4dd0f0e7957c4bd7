//! The seam for behaviours in other languages: addresses that stay valid through a callback.
//!
//! Making a pointer is safe, so the code that follows them can live elsewhere. Records move only
//! when the store grows or at the end of a tick, and before the first pointer is handed out the
//! store is given all the room that it can ever need.
//!
//! What is written through a pointer to bytes that no field covers is not hashed, stored or sent,
//! so it is zeroed when the callback returns. So is whatever lies past a collection's length.

use alloc::string::String;

use super::context::Sim;
use crate::schema::{BehaviourId, ObjectId};
use crate::world::game::{BehaviourSlot, Outcome, SimError};
use crate::world::state::Entry;

/// Where the running behaviour's structs are. Each starts on a multiple of 8 bytes, has its
/// schema's size, and stays there until the callback returns, whatever is called meanwhile.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pointers {
    /// Its STATE.
    pub state: *mut u8,
    /// Its owner's INPUT.
    pub input: *const u8,
    /// Its CONFIG.
    pub config: *const u8,
}

impl Sim<'_> {
    /// The running behaviour's structs. In [`Rules`](crate::world::Rules) they have no bytes.
    ///
    /// Fails only if `max_state_bytes` of memory cannot be reserved.
    #[inline]
    pub fn pointers(&mut self) -> Result<Pointers, SimError> {
        let state = match (self.state.running, self.call.slot) {
            (Some(entry), Some(slot)) => self.lend(entry, slot)?,
            _ => core::ptr::dangling_mut::<u64>().cast(),
        };
        Ok(Pointers { state, input: self.own_input().as_ptr(), config: self.own_config().as_ptr() })
    }

    /// The STATE of any object's behaviour, on the terms of [`Pointers`].
    pub fn state_pointer(
        &mut self,
        id: ObjectId,
        behaviour: BehaviourId,
    ) -> Result<*mut [u8], SimError> {
        let entry = self.entry(id)?;
        let slot = self.game.prefabs[usize::from(entry.prefab)].slot(behaviour);
        let slot = slot.ok_or(SimError::Lacks(id, "such behaviour"))?;
        Ok(core::ptr::slice_from_raw_parts_mut(self.lend(entry, slot)?, slot.state.len()))
    }

    /// The path of the collection at `pointer`, such as `Bag.items`, if it is in a STATE that this
    /// callback has been lent. For messages.
    pub fn path_of_pointer(&self, pointer: *const u8) -> Option<String> {
        self.scratch.lent.iter().find_map(|&(entry, behaviour)| {
            let kind = &self.game.behaviours[behaviour.index()];
            let bytes = self.objects.bytes(entry, &self.prefab_type(entry).slot(behaviour)?.state);
            let offset = pointer.addr().wrapping_sub(bytes.as_ptr().addr());
            (offset < bytes.len()).then(|| kind.state.path_at(&kind.name, bytes, offset))
        })
    }

    #[inline]
    fn lend(&mut self, entry: Entry, slot: &BehaviourSlot) -> Result<*mut u8, SimError> {
        let (lent, behaviour) = (&mut self.scratch.lent, slot.behaviour);
        if !self.game.behaviours[behaviour.index()].state.is_all_used()
            && lent.last().is_none_or(|last| (last.0.id, last.1) != (entry.id, behaviour))
        {
            lent.push((entry, behaviour));
        }
        let pointer = self.state.objects.pointer(entry, &slot.state, self.game.max_record_bytes);
        pointer.ok_or(SimError::Full("there is not enough memory for max_state_bytes"))
    }

    /// Must follow each callback, which fails if it has left a collection invalid.
    #[inline(always)]
    pub(crate) fn settle_lent_states(&mut self, outcome: &mut Outcome) {
        while let Some((entry, behaviour)) = self.scratch.lent.pop() {
            let kind = &self.game.behaviours[behaviour.index()];
            if let Some(slot) = self.game.prefabs[usize::from(entry.prefab)].slot(behaviour)
                && let bytes = self.state.objects.bytes_mut(entry, &slot.state)
                && let Err(error) = kind.state.settle(&kind.name, bytes)
                && outcome.is_ok()
            {
                *outcome = Err(error.into());
            }
        }
    }
}
