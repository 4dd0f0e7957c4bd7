//! The object store: records end to end in creation order.
//!
//! Records move only in [`Objects::remove_deleted`], at the end of a tick. Every write to a record
//! goes through [`Objects::bytes_mut`], and so into the journal, from which the record is stamped.

use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::Pod;

use super::culled::CulledSet;
use super::journal::Journal;
use super::object_index::{Group, ObjectIndex};
use crate::prefetch::prefetch_ahead;
use crate::schema::{AlignedBytes, ObjectId};
use crate::stamps::RowStamps;
use crate::world::game::{GameDefinition, ObjectHeader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) id: ObjectId,
    /// Of its record, in bytes.
    offset: u32,
    pub(crate) prefab: u16,
    /// Only ever set in the middle of a tick.
    pub(crate) is_deleted: bool,
}

impl Entry {
    /// Turns a place in the record into a place in the store.
    #[inline]
    pub(crate) fn locate(self, range: &Range<usize>) -> Range<usize> {
        self.offset as usize + range.start..self.offset as usize + range.end
    }

    /// Where its whole record lies in the store.
    fn extent(self, game: &GameDefinition) -> Range<usize> {
        self.locate(&(0..game.prefabs[usize::from(self.prefab)].record.len()))
    }
}

/// The index of the entry whose record starts at `offset`.
#[inline]
fn index_at(entries: &[Entry], offset: u32, likely: usize) -> usize {
    let is_likely = entries.get(likely).is_some_and(|entry| entry.offset == offset);
    if is_likely { likely } else { entries.partition_point(|entry| entry.offset < offset) }
}

fn entry_at(entries: &[Entry], offset: u32, likely: Option<Entry>) -> Entry {
    let search = || entries[index_at(entries, offset, 0)];
    likely.filter(|entry| entry.offset == offset).unwrap_or_else(search)
}

#[derive(Debug, Default)]
pub(crate) struct Objects {
    pub(crate) entries: Vec<Entry>,
    records: AlignedBytes,
    index: ObjectIndex,
    pub(crate) journal: Journal,
    pub(crate) culled: CulledSet,
    /// How many entries are deleted, and an index that none of them is below.
    deleted: (usize, usize),
    /// The sum of `PrefabType::stored_bytes`.
    pub(crate) stored_bytes: usize,
    /// A row's stamp stands for its entry and its record.
    stamps: RowStamps,
    /// Whether nothing has been written since the rows were stamped.
    is_stamped: bool,
    /// The journal lists the writes to this many of the first objects.
    journaled: usize,
}

impl Objects {
    /// It takes time for what differs, and for all that follows the first entry that differs.
    pub(super) fn copy_from(&mut self, source: &Self, game: &GameDefinition) {
        let common = self.common_entries(source);
        if common * 2 <= source.entries.len() {
            self.entries.clone_from(&source.entries);
            self.index.copy_from(&source.index);
        } else if common < self.entries.len().max(source.entries.len()) {
            self.index.truncate(&self.entries, common, game);
            self.entries.truncate(common);
            self.entries.extend_from_slice(&source.entries[common..]);
            self.index.extend(&self.entries, game);
        }
        if common == 0 {
            self.records.clone_from(&source.records);
            self.stamps.catch_up(&source.stamps, drop);
        } else {
            self.copy_changed_records(source);
        }
        (self.stored_bytes, self.deleted) = (source.stored_bytes, source.deleted);
        (self.is_stamped, self.journaled) = (source.is_stamped, 0);
        self.journal.stop();
        self.culled.clear();
        debug_assert!(self.records == source.records, "a write has bypassed the journal");
    }

    /// Leaves no object, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.index.clear();
        self.is_stamped = false;
    }

    /// After a copy from another game, whose prefabs may be in other groups.
    pub(super) fn reindex(&mut self, game: &GameDefinition) {
        self.index.clear();
        self.index.extend(&self.entries, game);
    }

    /// Neighbours are copied together, since one long copy is quicker than many short ones.
    fn copy_changed_records(&mut self, source: &Self) {
        let (records, mut run) = (&mut self.records, 0..0);
        records.resize(source.records.len());
        let start_of = |index: usize| {
            source.entries.get(index).map_or(source.records.len(), |it| it.offset as usize)
        };
        let mut copy = |run: &Range<usize>| {
            let bytes = start_of(run.start)..start_of(run.end);
            records[bytes.clone()].copy_from_slice(&source.records[bytes]);
        };
        self.stamps.catch_up(&source.stamps, |index| {
            if index != run.end {
                copy(&run);
                run.start = index;
            }
            run.end = index + 1;
        });
        copy(&run);
    }

    /// How many of the first entries are known to be the same in both.
    pub(super) fn common_entries(&self, other: &Self) -> usize {
        if !(self.is_stamped && other.is_stamped) {
            return 0;
        }
        let differs = |&index: &usize| self.entries.get(index) != Some(&other.entries[index]);
        self.stamps.differences(&other.stamps).find(differs).unwrap_or(other.entries.len())
    }

    /// The indices of the objects that may not be as in `before`, in order. Both must be stamped.
    pub(super) fn changed_since<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = usize> {
        debug_assert!(self.is_stamped && before.is_stamped);
        before.stamps.differences(&self.stamps)
    }

    /// Visits the index of each object that may have changed since `seen` last came here.
    pub(crate) fn visit_changes(&self, seen: &mut RowStamps, mut visit: impl FnMut(usize)) {
        if self.is_stamped {
            return seen.catch_up(&self.stamps, visit);
        }
        seen.forget_all();
        (0..self.entries.len()).for_each(&mut visit);
    }

    /// Stamps all that has been written. A world does so after each tick, and a phase does before it
    /// looks for changes.
    pub(crate) fn stamp_changes(&mut self) {
        if core::mem::replace(&mut self.is_stamped, true) {
            return;
        }
        let (stamp, mut next) = (self.stamps.next(), 0);
        self.stamps.set_tail(self.journaled, self.entries.len(), stamp);
        for &record in self.journal.changed() {
            let index = index_at(&self.entries, record, next);
            self.stamps.set(index, stamp);
            next = index + 1;
        }
    }

    /// The store is stamped, and the baseline equals it.
    pub(crate) fn begin_tick(&mut self) {
        self.journaled = self.entries.len();
        self.journal.begin_tick(self.records.len());
    }

    /// Takes back what the last callback, which was `own`'s, wrote to records.
    pub(crate) fn undo_writes(
        &mut self,
        baseline: &Self,
        own: Option<Entry>,
        game: &GameDefinition,
    ) {
        let extent_of = |record| entry_at(&self.entries, record, own).extent(game);
        self.journal.undo(&mut self.records, &baseline.records, extent_of);
    }

    /// The older objects that the last callback wrote to.
    pub(crate) fn written(&self, own: Option<Entry>) -> impl Iterator<Item = Entry> {
        self.journal.written().map(move |record| entry_at(&self.entries, record, own))
    }

    /// Finds deleted objects too.
    #[inline]
    pub(crate) fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.index.find(&self.entries, id)
    }

    /// The indices of the group's objects, in order. Some may be deleted.
    #[inline]
    pub(crate) fn group(&self, group: Group) -> &[u32] {
        self.index.group(group)
    }

    pub(crate) fn entries_of(&self, group: Group) -> impl Iterator<Item = Entry> {
        self.group(group).iter().map(|&index| self.entries[index as usize])
    }

    /// `range` is within the record.
    #[inline(always)]
    pub(crate) fn bytes(&self, entry: Entry, range: &Range<usize>) -> &[u8] {
        &self.records[entry.locate(range)]
    }

    /// `range` is within the record.
    #[inline(always)]
    pub(crate) fn bytes_mut(&mut self, entry: Entry, range: &Range<usize>) -> &mut [u8] {
        self.is_stamped = false;
        self.journal.note_write(entry.offset, entry.locate(range), &self.records);
        &mut self.records[entry.locate(range)]
    }

    /// [`bytes_mut`](Self::bytes_mut) as an address, which lasts while the store grows to
    /// `capacity` bytes. `None` if there is not that much memory.
    #[inline(always)]
    pub(crate) fn pointer(
        &mut self,
        entry: Entry,
        range: &Range<usize>,
        capacity: usize,
    ) -> Option<*mut u8> {
        self.is_stamped = false;
        self.journal.note_write(entry.offset, entry.locate(range), &self.records);
        let is_pinned = self.records.reserve_total(capacity);
        is_pinned.then(|| self.records.pointer().wrapping_add(entry.locate(range).start))
    }

    #[inline]
    pub(crate) fn part<T: Pod>(&self, entry: Entry, offset: usize) -> &T {
        bytemuck::from_bytes(self.bytes(entry, &(offset..offset + size_of::<T>())))
    }

    #[inline]
    pub(crate) fn part_mut<T: Pod>(&mut self, entry: Entry, offset: usize) -> &mut T {
        bytemuck::from_bytes_mut(self.bytes_mut(entry, &(offset..offset + size_of::<T>())))
    }

    #[inline]
    pub(crate) fn header(&self, entry: Entry) -> &ObjectHeader {
        self.part(entry, 0)
    }

    #[inline]
    pub(crate) fn header_mut(&mut self, entry: Entry) -> &mut ObjectHeader {
        self.part_mut(entry, 0)
    }

    /// For a loop over the objects that has reached `index`.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, index: usize) {
        prefetch_ahead(index, self.entries.len(), |later| {
            let [own, next] = self.entries.get(later..)?.first_chunk()?;
            self.records.get(own.offset as usize..next.offset as usize)
        });
    }

    /// The record, and whatever follows it.
    pub(crate) fn record(&self, entry: Entry) -> &[u8] {
        &self.records[entry.offset as usize..]
    }

    /// Appends a copy of the prefab's record under a new id. Also returns how many places in the
    /// index were found taken.
    pub(crate) fn push(
        &mut self,
        id: ObjectId,
        prefab: u16,
        game: &GameDefinition,
    ) -> (Entry, u64) {
        let kind = &game.prefabs[usize::from(prefab)];
        let offset = self.records.grow(kind.record.len());
        self.records[offset..].copy_from_slice(&kind.record);
        self.stored_bytes += kind.stored_bytes();
        let entry = Entry { id, offset: offset as u32, prefab, is_deleted: false };
        self.entries.push(entry);
        self.journal.note_creation(entry.offset, self.records.len());
        self.is_stamped = false;
        (entry, self.index.extend(&self.entries, game))
    }

    /// Takes back the last [`push`](Self::push).
    pub(crate) fn pop(&mut self, game: &GameDefinition) -> Option<Entry> {
        let entry = *self.entries.last()?;
        self.index.truncate(&self.entries, self.entries.len() - 1, game);
        self.records.resize(entry.offset as usize);
        self.stored_bytes -= game.prefabs[usize::from(entry.prefab)].stored_bytes();
        self.is_stamped = false;
        self.entries.pop()
    }

    /// The entry at `index` must be the opposite. Returns it.
    pub(crate) fn set_deleted(&mut self, index: usize, is_deleted: bool) -> Entry {
        // An empty write, so that the entry is stamped.
        self.bytes_mut(self.entries[index], &(0..0));
        self.entries[index].is_deleted = is_deleted;
        let (count, first) = self.deleted;
        let first = if count == 0 { index } else { first.min(index) };
        self.deleted = (if is_deleted { count + 1 } else { count - 1 }, first);
        self.entries[index]
    }

    pub(super) fn has_deleted(&self) -> bool {
        self.deleted.0 > 0
    }

    /// Closes the gaps, keeping the order. It takes time for the objects from the first gap on.
    pub(crate) fn remove_deleted(&mut self, game: &GameDefinition) {
        // The journal knows records by their offsets, which are about to change.
        self.stamp_changes();
        let (_, first) = core::mem::take(&mut self.deleted);
        self.index.truncate(&self.entries, first, game);
        self.culled.close_gaps(&self.entries, first);
        let (mut count, mut end) = (first, self.entries[first].offset as usize);
        for index in first..self.entries.len() {
            let entry = self.entries[index];
            if entry.is_deleted {
                self.stored_bytes -= game.prefabs[usize::from(entry.prefab)].stored_bytes();
                continue;
            }
            let extent = entry.extent(game);
            self.records.copy_within(extent.clone(), end);
            self.entries[count] = Entry { offset: end as u32, ..entry };
            (count, end) = (count + 1, end + extent.len());
        }
        self.entries.truncate(count);
        self.records.resize(end);
        self.index.extend(&self.entries, game);
        (self.is_stamped, self.journaled) = (false, self.journaled.min(first));
        self.journal.forget_baseline();
    }
}
