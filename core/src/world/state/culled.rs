//! The objects that a client's predicted ticks skip: prediction culling.
//!
//! A culled object gets no callbacks, and its body stands still as a kinematic collider does. The set
//! is not state. No copy of a snapshot has it, so it cannot reach a verified world or a file.

use alloc::vec::Vec;

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::schema::ObjectId;

/// A bit for each object, by its index in the store.
#[derive(Debug, Default)]
pub(crate) struct CulledSet {
    /// Empty until an object is culled, and never again after that.
    words: Vec<u64>,
}

impl CulledSet {
    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.word(index / 64) >> (index % 64) & 1 != 0
    }

    #[inline]
    fn word(&self, place: usize) -> u64 {
        self.words.get(place).copied().unwrap_or(0)
    }

    /// Whether any object has been culled, even one that has since been deleted.
    pub(crate) const fn is_in_use(&self) -> bool {
        !self.words.is_empty()
    }

    pub(super) fn insert(&mut self, index: usize) {
        self.words.resize(self.words.len().max(index / 64 + 1), 0);
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
    }

    /// Clears the culled objects' bits in another set.
    pub(crate) fn remove_from(&self, words: &mut [u64]) {
        words.iter_mut().zip(&self.words).for_each(|(word, culled)| *word &= !culled);
    }

    /// Becomes `source`, and visits each index at which the two differed.
    pub(crate) fn catch_up(&mut self, source: &Self, mut visit: impl FnMut(usize)) {
        for place in 0..self.words.len().max(source.words.len()) {
            let mut changed = self.word(place) ^ source.word(place);
            while changed != 0 {
                visit(place * 64 + changed.trailing_zeros() as usize);
                changed &= changed - 1;
            }
        }
        self.words.clone_from(&source.words);
    }

    /// Before the deleted entries leave the store. None of them is below `first`.
    pub(super) fn close_gaps(&mut self, entries: &[Entry], first: usize) {
        let mut kept = first;
        for (index, entry) in entries.iter().enumerate().take(self.words.len() * 64).skip(first) {
            if self.contains(index) {
                self.words[index / 64] &= !(1 << (index % 64));
                self.words[kept / 64] |= u64::from(!entry.is_deleted) << (kept % 64);
            }
            kept += usize::from(!entry.is_deleted);
        }
    }
}

impl Snapshot {
    pub(crate) fn has_culled(&self) -> bool {
        self.objects.culled.is_in_use()
    }

    pub(crate) fn is_culled(&self, id: ObjectId) -> bool {
        self.objects.index_of(id).is_some_and(|index| self.objects.culled.contains(index))
    }

    /// Culls the objects with these indices, until the state is next replaced.
    pub(in crate::world) fn cull(&mut self, indices: &[u32]) {
        indices.iter().for_each(|&index| self.objects.culled.insert(index as usize));
    }

    /// The next step would report the contacts of culled bodies as ended, at a cost for each.
    pub(in crate::world) fn drop_culled_contacts(&mut self) {
        let mut contacts = core::mem::take(&mut self.contacts.active);
        contacts.retain(|contact| !self.is_culled(contact.key.body));
        self.contacts.active = contacts;
    }
}
