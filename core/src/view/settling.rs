//! Moves objects between the recorded ticks and the [still objects](super::still_objects).

use super::View;
use super::recorded_tick::Row;
use super::timelines::{Clock, Track};
use crate::world::Snapshot;

/// How long an object must be drawn the same before it is tested. It spares the cost of settling
/// one that pauses often.
const CALM_US: u32 = 500_000;

impl View {
    /// Must come before `snapshot` is recorded.
    pub(super) fn wake_changed(&mut self, snapshot: &Snapshot) {
        let known = (&self.stills, &self.store.records);
        self.store.filter.catch_up(snapshot, known, &mut self.woken);
        self.wake();
    }

    pub(super) fn wake_all(&mut self) {
        self.woken.clear();
        self.woken.extend(self.stills.tracks().iter().map(|track| track.shown.id));
        self.woken.sort_unstable();
        self.wake();
        self.store.filter.forget();
    }

    /// Leaves each of `woken` as if it had been recorded and drawn all along.
    fn wake(&mut self) {
        if self.woken.is_empty() {
            return;
        }
        let first = self.tracks.rows.len();
        self.stills.give_to(&mut self.tracks.rows, &self.woken);
        for index in first..self.tracks.rows.len() {
            let (clock, time) = self.clock_of_still(&self.tracks.rows[index]);
            let track = &mut self.tracks.rows[index];
            (track.clock, track.moment.time, track.calm_us) = (clock, time, 0);
            self.store.retire(track.moment.record);
        }
        self.tracks.index(|track| track.shown.id);
        for tick in self.predicted.ticks.iter_mut().chain(&mut self.verified.ticks) {
            for track in &self.tracks.rows[first..] {
                self.store.retain(track.moment.record);
                tick.objects.rows.push(track.row());
            }
            tick.objects.index(|row| row.sample.id);
        }
    }

    /// Ends a frame.
    pub(super) fn settle(&mut self) {
        let (predicted, verified) = (&mut self.predicted.ticks, &mut self.verified.ticks);
        let (game, store) = (&self.game, &mut self.store);
        let is_still = |track: &mut Track| {
            if track.calm_us < CALM_US {
                return false;
            }
            track.calm_us = 0;
            let row = track.row();
            // Those that take a player's input stay in creation order, by which they are asked for it.
            (row.sample.owner.is_none() || !game.takes_input(row.kind))
                && track.clock != Clock::Own
                && predicted.iter().chain(&*verified).all(|tick| {
                    let other = tick.objects.get(row.sample.id);
                    other.is_some_and(|other| {
                        row.equals(&other.drawn(&store.records), &store.records)
                    })
                })
        };
        let count = self.stills.take_from(&mut self.tracks.rows, is_still);
        if count == 0 {
            return;
        }
        self.tracks.index(|track| track.shown.id);
        let settled = self.stills.tracks().iter().rev().take(count);
        settled.for_each(|track| store.retain(track.moment.record));
        for tick in predicted.iter_mut().chain(verified) {
            let is_settled = |row: &mut Row| self.stills.get(row.sample.id).is_some();
            tick.objects.rows.extract_if(.., is_settled).for_each(|row| store.release(row.record));
            tick.objects.index(|row| row.sample.id);
        }
        store.filter.note_new_stills();
    }
}
