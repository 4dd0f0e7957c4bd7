//! Which objects have something to do in the callbacks that run on every tick.

use alloc::vec::Vec;

use crate::schema::BehaviourId;
use crate::world::game::{Callback, GameDefinition, callback_bit};
use crate::world::state::{Group, Snapshot};

#[derive(Default)]
pub(crate) struct Handlers {
    /// By behaviour: a [`callback_bit`] for each callback that may do something.
    handled: Vec<u16>,
    /// A bit for each object that the running phase has yet to call.
    pending: Vec<u64>,
    /// The words before this are zero.
    cursor: usize,
}

impl Handlers {
    pub(super) fn new(game: &GameDefinition) -> Self {
        let mut handled = alloc::vec![0; game.behaviours.len()];
        for slot in game.prefabs.iter().flat_map(|prefab| &prefab.slots) {
            handled[slot.behaviour.index()] |= slot.handled;
        }
        Self { handled, ..Self::default() }
    }

    pub(super) fn note_empty(&mut self, behaviour: BehaviourId, callback: Callback) {
        self.handled[behaviour.index()] &= !callback_bit(callback);
    }

    /// Lists those of the first `count` objects that handle the callback. If there are any, the
    /// characters are listed too, since each makes the colliders' pending moves in its turn.
    pub(crate) fn list(&mut self, state: &Snapshot, callback: Callback, count: usize) {
        self.cursor = 0;
        self.pending.clear();
        let behaviours = (0..).map(BehaviourId::from_index).zip(&self.handled);
        let handlers = behaviours.filter(|&(_, bits)| bits & callback_bit(callback) != 0);
        for group in handlers.map(|(it, _)| Group::With(it)).chain([Group::Characters]) {
            let indices = state.objects.group(group);
            if matches!(group, Group::With(_)) && !indices.is_empty() {
                self.pending.resize(count.div_ceil(64), 0);
            }
            let end = count.min(self.pending.len() * 64);
            for &index in indices.iter().take_while(|&&index| (index as usize) < end) {
                self.pending[index as usize / 64] |= 1 << (index % 64);
            }
        }
        state.objects.culled.remove_from(&mut self.pending);
    }

    /// Takes the lowest index that is listed.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        loop {
            let word = self.pending.get_mut(self.cursor)?;
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(self.cursor * 64 + bit);
            }
            self.cursor += 1;
        }
    }
}
