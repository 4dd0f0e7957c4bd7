//! The clock of each object: which timeline it is on, and how it passes from one to the other.
//!
//! The timelines are a few tenths of a second apart, so a switch would make an object, its STATE and
//! its events jump. So the object gets a clock of its own, which runs fast or slow through the ticks
//! in between until it meets the other timeline's.

use alloc::vec::Vec;

use super::bracket::{Bracket, Moment};
use super::error_smoothing::ErrorOffset;
use super::id_table::IdTable;
use super::recorded_tick::RecordedTick;
use super::{Shown, Timeline, View};
use crate::math::Fx;
use crate::world::{Event, ObjectId, PlayerId, PrefabId, Sample, TickTime};

/// The speeds of an object's own clock.
const CATCHING_UP: Fx = Fx::from_int(2);
const FALLING_BACK: Fx = Fx::HALF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clock {
    Predicted,
    Verified,
    /// Between the two.
    Own,
}

/// One drawn object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub(super) shown: Shown,
    /// Its pose is the one before the offset was added.
    pub(super) moment: Moment,
    pub(super) offset: ErrorOffset,
    pub(super) clock: Clock,
    /// Its owner in the last predicted tick that had it.
    latest_owner: PlayerId,
    /// How long it has been drawn the same.
    pub(super) calm_us: u32,
}

/// Works out the tracks of one frame from those of the last.
pub(super) struct FrameBuilder<'a> {
    pub(super) view: &'a View,
    pub(super) old_tracks: &'a IdTable<Track>,
    pub(super) elapsed_us: u32,
    pub(super) predicted: Bracket<'a>,
    pub(super) verified: Option<Bracket<'a>>,
}

impl FrameBuilder<'_> {
    pub(super) fn build(&self, tracks: &mut Vec<Track>) {
        let latest = self.predicted.present();
        for (index, row) in latest.objects.rows.iter().enumerate() {
            let Sample { id, prefab, owner, .. } = row.sample;
            let (old, wanted) = (self.old_track(id, index), self.view.clock_for(id, prefab, owner));
            match old {
                Some(old) if old.clock != wanted => tracks.extend(self.change(old, wanted, owner)),
                _ if wanted == Clock::Verified => {}
                _ => {
                    tracks.push(self.follow(self.predicted.object(row, index), wanted, owner, old))
                }
            }
        }
        // Objects that the latest tick no longer has, and that an earlier clock may still show.
        for (index, old) in self.old_tracks.rows.iter().enumerate() {
            let Shown { id, prefab, .. } = old.shown;
            if !self.view.was_reset && latest.objects.get_near(id, index).is_none() {
                let wanted = self.view.clock_for(id, prefab, old.latest_owner);
                if old.clock != wanted {
                    tracks.extend(self.change(old, wanted, old.latest_owner));
                }
            }
        }
        self.follow_verified(latest, tracks);
    }

    fn follow_verified(&self, latest: &RecordedTick, tracks: &mut Vec<Track>) {
        let Some(verified) = self.verified else { return };
        for (index, row) in verified.present().objects.rows.iter().enumerate() {
            let Sample { id, prefab, owner, .. } = row.sample;
            let old = self.old_track(id, tracks.len());
            // The latest owner decides, so that an object which changes hands is drawn once.
            let owner = match latest.objects.get_near(id, index) {
                Some(row) => row.sample.owner,
                None if self.view.has_departed(id) => continue,
                None => old.map_or(owner, |old| old.latest_owner),
            };
            if self.view.clock_for(id, prefab, owner) == Clock::Verified
                && old.is_none_or(|old| old.clock == Clock::Verified)
            {
                let moment = verified.within(self.view.reach_ticks(id, prefab)).object(row, index);
                tracks.push(self.follow(moment, Clock::Verified, owner, old));
            }
        }
    }

    fn old_track(&self, id: ObjectId, likely_index: usize) -> Option<&Track> {
        self.old_tracks.get_near(id, likely_index).filter(|_| !self.view.was_reset)
    }

    /// Runs the object's own clock toward `wanted`. `None` if the object is gone by then.
    fn change(&self, old: &Track, wanted: Clock, owner: PlayerId) -> Option<Track> {
        let (Shown { id, prefab, .. }, time) = (old.shown, old.moment.time);
        let speed = match wanted {
            // The ticks ahead were not kept. Verified ticks or a rollback soon fill them in.
            Clock::Predicted if self.view.has_gap_after(time) => Fx::ONE,
            Clock::Predicted => CATCHING_UP,
            _ => FALLING_BACK,
        };
        let time = time.plus(self.view.verified.ticks_in(self.elapsed_us) * speed).max(time);
        let time = self.view.limit_far_time(id, old.moment.time, time);
        let (bracket, clock) = match self.verified {
            Some(verified) if wanted == Clock::Verified && time <= verified.time => {
                (verified.within(self.view.reach_ticks(id, prefab)), wanted)
            }
            _ if wanted == Clock::Predicted && time >= self.predicted.time => {
                (self.predicted, wanted)
            }
            _ => (self.view.own_bracket(time.min(self.predicted.time))?, Clock::Own),
        };
        Some(self.follow(bracket.find_object(id)?, clock, owner, Some(old)))
    }

    fn follow(
        &self,
        moment: Moment,
        clock: Clock,
        latest_owner: PlayerId,
        old: Option<&Track>,
    ) -> Track {
        let Sample { id, prefab, pose, owner, teleports } = moment.sample;
        let mut offset = ErrorOffset::NONE;
        if let Some(old) = old.filter(|old| old.moment.sample.teleports == teleports) {
            offset = old.offset;
            offset.fade(self.elapsed_us, self.view.settings.of(id, prefab));
        }
        let (pose, is_owner) = (offset.apply(pose), self.view.is_local(owner));
        let shown = Shown { id, prefab, pose, owner, is_owner };
        let is_calm = |old: &&Track| {
            old.shown == shown
                && old.moment.scale == moment.scale
                && offset.is_none()
                && moment.ends == [old.moment.record; 2]
        };
        let calm_us =
            old.filter(is_calm).map_or(0, |old| old.calm_us.saturating_add(self.elapsed_us));
        Track { shown, moment, offset, clock, latest_owner, calm_us }
    }
}

impl View {
    /// The timeline that an object belongs on. It is never `Own`.
    fn clock_for(&self, id: ObjectId, prefab: PrefabId, owner: PlayerId) -> Clock {
        let is_others = self.viewers() & owner.bit() == 0;
        let is_verified = match self.settings.of(id, prefab).timeline {
            Timeline::Automatic => is_others && self.automatic.is_verified(id, prefab),
            Timeline::Predicted => false,
            Timeline::Verified => true,
            Timeline::PredictedIfOwned => is_others,
        };
        if self.verified_time.is_some() && (is_verified || self.is_far(id)) {
            Clock::Verified
        } else {
            Clock::Predicted
        }
    }

    /// The clock that a still object would have been drawn by on the last frame, and its time.
    pub(super) fn clock_of_still(&self, track: &Track) -> (Clock, TickTime) {
        let clock = self.clock_for(track.shown.id, track.shown.prefab, track.shown.owner);
        let time =
            if clock == Clock::Verified { self.verified_time } else { self.predicted_time() };
        (clock, time.unwrap_or(track.moment.time))
    }

    fn is_local(&self, player: PlayerId) -> bool {
        self.local_players & player.bit() != 0
    }

    fn has_gap_after(&self, time: TickTime) -> bool {
        let known = self.verified.ticks.back().map_or(0, |newest| newest.tick).max(time.tick);
        let next = self.predicted.ticks.iter().find(|it| it.tick > known);
        next.is_some_and(|next| next.tick > known + 1)
    }

    pub(super) fn has_departed(&self, id: ObjectId) -> bool {
        self.departed.binary_search_by_key(&id, |&(id, _)| id).is_ok()
    }

    pub(super) fn reach_ticks(&self, id: ObjectId, prefab: PrefabId) -> Fx {
        self.verified.ticks_in(self.settings.of(id, prefab).max_extrapolation_us)
    }

    pub(super) fn own_bracket(&self, time: TickTime) -> Option<Bracket<'_>> {
        Bracket::find(&[&self.verified.ticks, &self.predicted.ticks], time)
    }

    /// Whether the clock of the event's object has reached the event's tick.
    pub(super) fn has_reached(&self, event: &Event) -> bool {
        let (id, Some((prefab, owner))) = (event.object, event.origin) else { return true };
        if let Some(track) = self.tracks.get(id) {
            return track.clock == Clock::Predicted || track.moment.time.tick >= event.tick;
        }
        self.has_departed(id)
            || self.clock_for(id, prefab, owner) == Clock::Predicted
            || self.verified_time.is_none_or(|time| time.tick >= event.tick)
    }
}
