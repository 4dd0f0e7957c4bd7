//! A table of objects that keeps their order.

use alloc::vec::Vec;

use crate::world::ObjectId;

/// Rows in the order added, that can also be found by id.
#[derive(Debug)]
pub(super) struct IdTable<T> {
    pub(super) rows: Vec<T>,
    /// Each row's id, in the order of the rows, as of the last `index`.
    ids: Vec<ObjectId>,
    by_id: Vec<(ObjectId, u32)>,
}

impl<T> Default for IdTable<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), ids: Vec::new(), by_id: Vec::new() }
    }
}

impl<T> IdTable<T> {
    /// For an empty table.
    pub(super) fn reserve(&mut self, count: usize) {
        self.rows.reserve(count);
        self.ids.reserve(count.saturating_sub(self.ids.len()));
        self.by_id.reserve(count.saturating_sub(self.by_id.len()));
    }

    /// Call after changing the rows. It sorts only if the ids have changed.
    pub(super) fn index(&mut self, id_of: impl Fn(&T) -> ObjectId) {
        if !self.rows.iter().map(&id_of).eq(self.ids.iter().copied()) {
            self.ids.clear();
            self.ids.extend(self.rows.iter().map(id_of));
            self.by_id.clear();
            self.by_id.extend(self.ids.iter().copied().zip(0..));
            self.by_id.sort_unstable();
        }
    }

    /// For an empty table.
    pub(super) fn copy_from(&mut self, source: &Self)
    where
        T: Copy,
    {
        self.rows.extend_from_slice(&source.rows);
        if self.ids != source.ids {
            self.ids.clone_from(&source.ids);
            self.by_id.clone_from(&source.by_id);
        }
    }

    pub(super) fn get(&self, id: ObjectId) -> Option<&T> {
        let place = self.by_id.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        self.rows.get(self.by_id[place].1 as usize)
    }

    /// [`get`](Self::get), with no search if the row is at `likely_index`.
    pub(super) fn get_near(&self, id: ObjectId, likely_index: usize) -> Option<&T> {
        if self.ids.get(likely_index) == Some(&id) {
            self.rows.get(likely_index)
        } else {
            self.get(id)
        }
    }
}
