//! Finds which objects of a snapshot the view must record: all that are not still.

use alloc::vec::Vec;

use super::record_pool::RecordPool;
use super::still_objects::StillObjects;
use crate::stamps::RowStamps;
use crate::world::{ObjectId, Snapshot};

/// It mirrors the snapshot that it last saw, by the indices of the objects there.
#[derive(Debug, Default)]
pub(super) struct ChangeFilter {
    seen: RowStamps,
    ids: Vec<ObjectId>,
    /// A bit for each object that may not be still.
    lively: Vec<u64>,
    /// Whether objects have become still since the bits were last checked.
    is_outdated: bool,
    /// The indices of those that the last snapshot may have changed, in order.
    changed: Vec<u32>,
    /// Whether that snapshot has the same lively objects as the one before, at the same indices.
    is_steady: bool,
    /// How many snapshots it has seen.
    pub(super) serial: u64,
}

impl ChangeFilter {
    pub(super) fn note_new_stills(&mut self) {
        self.is_outdated = true;
    }

    /// Every object counts as changed in the next snapshot. There must be no still objects.
    pub(super) fn forget(&mut self) {
        self.seen.forget_all();
    }

    /// Lists, in order, the still objects that `snapshot` has changed or lacks.
    pub(super) fn catch_up(
        &mut self,
        snapshot: &Snapshot,
        (stills, records): (&StillObjects, &RecordPool),
        woken: &mut Vec<ObjectId>,
    ) {
        let is_lost = |id: &ObjectId| stills.get(*id).is_some() && !snapshot.exists(*id);
        woken.clear();
        self.changed.clear();
        self.serial += 1;
        self.is_steady = !self.is_outdated && self.ids.len() == snapshot.object_count();
        if core::mem::take(&mut self.is_outdated)
            && self.find_new_stills(stills) < stills.tracks().len()
        {
            woken.extend(stills.tracks().iter().map(|track| track.shown.id).filter(is_lost));
        }
        let (Self { seen, ids, lively, changed, is_steady, .. }, count) =
            (self, snapshot.object_count());
        woken.extend(ids.drain(count.min(ids.len())..).filter(is_lost));
        ids.resize(count, ObjectId::NONE);
        lively.resize(count.div_ceil(64), 0);
        snapshot.visit_changes(seen, |index| {
            let (word, bit) = (&mut lively[index / 64], 1 << (index % 64));
            let (old, id) = (ids[index], snapshot.id_at(index));
            if old == id && *word & bit != 0 {
                return changed.push(index as u32);
            }
            (ids[index], *is_steady) = (id, *is_steady && old == id);
            woken.extend(Some(old).filter(|old| *old != id && is_lost(old)));
            let still = stills.get(id);
            let object = snapshot.drawn_record(index);
            if still.is_some_and(|it| it.row().equals(&object, records)) {
                *word &= !bit;
            } else {
                woken.extend(still.map(|_| id));
                (*word, *is_steady) = (*word | bit, false);
            }
        });
        woken.sort_unstable();
        woken.dedup();
    }

    /// Has each compared once, since the last snapshot may be of a tick that the view no longer holds.
    /// Returns how many still objects that snapshot has.
    fn find_new_stills(&mut self, stills: &StillObjects) -> usize {
        let mut count = 0;
        for (index, &id) in self.ids.iter().enumerate() {
            let (word, bit) = (&mut self.lively[index / 64], 1 << (index % 64));
            if *word & bit != 0 && stills.get(id).is_some() {
                *word ^= bit;
                self.seen.forget(index);
            }
            count += usize::from(*word & bit == 0);
        }
        count
    }

    /// The index of each lively object that the last snapshot may have changed, beside its place among
    /// the [`lively`](Self::lively). `None` if those are not the same as before.
    pub(super) fn changes(&self) -> Option<impl ExactSizeIterator<Item = (usize, usize)>> {
        let (mut word, mut before) = (0, 0);
        let places = self.changed.iter().map(move |&index| {
            let index = index as usize;
            for bits in &self.lively[core::mem::replace(&mut word, index / 64)..index / 64] {
                before += bits.count_ones();
            }
            let within = self.lively[word] & ((1 << (index % 64)) - 1);
            (index, (before + within.count_ones()) as usize)
        });
        self.is_steady.then_some(places)
    }

    /// The indices of the objects that are not still, in order.
    pub(super) fn lively(&self) -> impl Iterator<Item = usize> {
        let indices = self.lively.iter().enumerate().flat_map(|(word, &bits)| {
            let rest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
            let sets = core::iter::successors(Some(bits).filter(|&bits| bits != 0), rest);
            sets.map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        });
        indices.take_while(|&index| index < self.ids.len())
    }
}
