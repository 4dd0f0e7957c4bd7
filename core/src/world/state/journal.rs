//! The journal of writes to objects' records: which ones a tick has changed, and an undo log for
//! the running callback.
//!
//! The world keeps the *baseline*, its state from before the tick. The first write to a record in a
//! tick is therefore only listed. Bytes are saved when a later callback writes to that record too,
//! and then only those of the parts that it writes. A record goes by its offset in the store.

use alloc::vec::Vec;
use core::ops::Range;

use crate::world::game::ObjectHeader;

/// A record's mark is found by its offset over this. No record is shorter.
const MARK_BYTES: usize = 64;
const _: () = assert!(size_of::<ObjectHeader>() >= MARK_BYTES);

/// In place of a link: the callback can write anywhere in the record with nothing more saved.
const COVERED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Mark {
    /// Of the last write.
    stamp: u32,
    /// One more than the index of the newest [`Saved`] of the record under that stamp.
    link: u32,
}

#[derive(Debug)]
struct Saved {
    record: u32,
    /// In the store.
    range: Range<usize>,
    /// The one before it of the same record, as in [`Mark::link`], or zero.
    link: u32,
}

/// It notes nothing before its first [`begin_tick`](Self::begin_tick), so a snapshot pays nothing.
#[derive(Debug, Default)]
pub(crate) struct Journal {
    marks: Vec<Mark>,
    /// Rises with each tick and each callback, so that marks need no clearing.
    stamp: u32,
    /// A record with an older mark is not among `changed`. Zero while nothing is listed.
    tick_stamp: u32,
    /// Whether such a record is as in the baseline.
    has_baseline: bool,
    /// The older records that have been written, each once.
    changed: Vec<u32>,
    /// How many of those were there when the callback began.
    changed_before: usize,
    is_saving: bool,
    saved: Vec<Saved>,
    /// What each of `saved` held, end to end.
    bytes: Vec<u8>,
}

impl Journal {
    /// The baseline now equals the store, whose records take `length` bytes.
    pub(crate) fn begin_tick(&mut self, length: usize) {
        // No tick has 2^31 callbacks.
        if self.stamp >= 1 << 31 {
            self.marks.clear();
            self.stamp = 0;
        }
        self.restart(true);
        self.cover(length);
    }

    fn restart(&mut self, has_baseline: bool) {
        self.stamp += 1;
        (self.tick_stamp, self.is_saving, self.has_baseline) = (self.stamp, false, has_baseline);
        self.changed.clear();
    }

    fn cover(&mut self, length: usize) {
        let count = length.div_ceil(MARK_BYTES);
        if self.marks.len() < count {
            self.marks.resize(count, Mark::default());
        }
    }

    /// The records that have been written since the tick began or they last moved, new ones apart.
    pub(super) fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// Records have moved, so the baseline is no help until the next tick.
    pub(super) fn forget_baseline(&mut self) {
        if self.tick_stamp != 0 {
            self.restart(false);
        }
    }

    /// Records have been replaced. Nothing is listed until the next tick.
    pub(super) fn stop(&mut self) {
        (self.tick_stamp, self.is_saving) = (0, false);
        self.changed.clear();
    }

    /// Writes from now on can be undone.
    #[inline(always)]
    pub(crate) fn begin_call(&mut self) {
        self.stamp += 1;
        (self.changed_before, self.is_saving) = (self.changed.len(), true);
        self.saved.clear();
        self.bytes.clear();
    }

    /// Writes from now on are only listed.
    #[inline(always)]
    pub(crate) fn end_call(&mut self) {
        self.is_saving = false;
    }

    /// A new record has nothing to go back to. The store now takes `length` bytes.
    pub(super) fn note_creation(&mut self, record: u32, length: usize) {
        if self.stamp != 0 {
            self.cover(length);
            self.marks[record as usize / MARK_BYTES] = Mark { stamp: self.stamp, link: COVERED };
        }
    }

    /// Must come before `range` of the store, which lies in `record`, is written.
    #[inline(always)]
    pub(super) fn note_write(&mut self, record: u32, range: Range<usize>, records: &[u8]) {
        let covered = Mark { stamp: self.stamp, link: COVERED };
        let Some(mark) = self.marks.get_mut(record as usize / MARK_BYTES) else { return };
        if mark.stamp < self.tick_stamp {
            self.changed.push(record);
            if self.has_baseline {
                *mark = covered;
                return;
            }
            *mark = Mark { stamp: self.stamp, link: 0 };
        }
        if self.is_saving && *mark != covered {
            self.save(record, range, records);
        }
    }

    #[inline(never)]
    fn save(&mut self, record: u32, range: Range<usize>, records: &[u8]) {
        let mark = &mut self.marks[record as usize / MARK_BYTES];
        let newest = if mark.stamp == self.stamp { mark.link } else { 0 };
        // The list is no longer than the record has parts.
        let mut link = newest;
        while let Some(saved) = link.checked_sub(1).map(|index| &self.saved[index as usize]) {
            if saved.range.start <= range.start && range.end <= saved.range.end {
                return;
            }
            link = saved.link;
        }
        self.bytes.extend_from_slice(&records[range.clone()]);
        self.saved.push(Saved { record, range, link: newest });
        *mark = Mark { stamp: self.stamp, link: self.saved.len() as u32 };
    }

    /// Takes back the last callback's writes. `extent_of` gives where a record lies.
    pub(crate) fn undo(
        &self,
        records: &mut [u8],
        baseline: &[u8],
        extent_of: impl Fn(u32) -> Range<usize>,
    ) {
        let mut end = self.bytes.len();
        // Backwards, since two may overlap.
        for Saved { range, .. } in self.saved.iter().rev() {
            records[range.clone()].copy_from_slice(&self.bytes[end - range.len()..end]);
            end -= range.len();
        }
        for &record in self.first_writes() {
            let range = extent_of(record);
            records[range.clone()].copy_from_slice(&baseline[range]);
        }
    }

    /// The older records that the last callback wrote to, each once.
    pub(crate) fn written(&self) -> impl Iterator<Item = u32> {
        let again = self.saved.iter().filter(|saved| saved.link == 0).map(|saved| saved.record);
        self.first_writes().iter().copied().chain(again)
    }

    /// Those of them that only the baseline can restore.
    fn first_writes(&self) -> &[u32] {
        if self.has_baseline { &self.changed[self.changed_before..] } else { &[] }
    }
}
