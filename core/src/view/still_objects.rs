//! The objects that have stopped changing, which cost a tick and a frame nothing.
//!
//! A still object is the same in every tick that the view holds, so it is left out of all of them and
//! has no clock. When a new tick differs, it is put back into them before that tick is recorded.

use alloc::vec::Vec;

use super::bracket::Moment;
use super::recorded_tick::Row;
use super::timelines::Track;
use crate::sorted::{insert_sorted, remove_sorted};
use crate::world::ObjectId;

/// Their tracks hold a reference to their records.
#[derive(Debug, Default)]
pub(super) struct StillObjects {
    /// In no order.
    tracks: Vec<Track>,
    /// Each id beside its index, in order.
    by_id: Vec<(ObjectId, u32)>,
    batch: Vec<(ObjectId, u32)>,
}

impl StillObjects {
    pub(super) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    fn place_of(&self, id: ObjectId) -> Option<usize> {
        self.by_id.binary_search_by_key(&id, |&(id, _)| id).ok()
    }

    pub(super) fn get(&self, id: ObjectId) -> Option<&Track> {
        Some(&self.tracks[self.by_id[self.place_of(id)?].1 as usize])
    }

    /// Moves the tracks that `is_still` picks here, and returns how many.
    pub(super) fn take_from(
        &mut self,
        tracks: &mut Vec<Track>,
        is_still: impl FnMut(&mut Track) -> bool,
    ) -> usize {
        let known = self.tracks.len();
        self.tracks.extend(tracks.extract_if(.., is_still));
        self.batch.clear();
        self.batch.extend(self.tracks[known..].iter().map(|it| it.shown.id).zip(known as u32..));
        self.batch.sort_unstable();
        insert_sorted(&mut self.by_id, &self.batch);
        self.batch.len()
    }

    /// Moves those with these ids, which are sorted and differ, to the end of `tracks`.
    pub(super) fn give_to(&mut self, tracks: &mut Vec<Track>, ids: &[ObjectId]) {
        self.batch.clear();
        for &id in ids {
            let Some(place) = self.place_of(id) else { continue };
            let index = self.by_id[place].1;
            self.batch.push((id, index));
            tracks.push(self.tracks.swap_remove(index as usize));
            let moved = self.tracks.get(index as usize).and_then(|it| self.place_of(it.shown.id));
            if let Some(place) = moved {
                self.by_id[place].1 = index;
            }
        }
        remove_sorted(&mut self.by_id, &self.batch);
    }
}

impl Track {
    /// For an object that is the same at both ends of its bracket.
    pub(super) const fn row(&self) -> Row {
        let Moment { sample, kind, scale, record, .. } = self.moment;
        Row { sample, kind, scale, record }
    }
}
