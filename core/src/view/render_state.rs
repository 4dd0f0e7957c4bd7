//! The render state: which objects to draw on this frame and where, after interpolation and error
//! smoothing.

use alloc::vec::Vec;
use core::mem::swap;

use super::error_smoothing::ErrorOffset;
use super::interpolation_buffer::InterpolationBuffer;
use super::settings::{SettingsTable, set};
use super::tick_poses::{IdTable, TickPoses, interpolate};
use super::{Shown, Timeline, ViewObject, ViewSettings};
use crate::math::{Fx, Pose};
use crate::world::{Game, ObjectId, PlayerId, PrefabId, Sample, Snapshot, TickTime};

#[derive(Clone, Copy, Debug)]
struct Track {
    shown: Shown,
    /// The pose before the offset was added.
    true_pose: Pose,
    offset: ErrorOffset,
    teleports: u8,
    is_verified: bool,
}

/// Gives each object a pose for every frame, and reports those that appear and disappear.
///
/// Feed it with [`record_predicted`](Self::record_predicted) and
/// [`record_verified`](Self::record_verified), and call [`update`](Self::update) once a frame.
#[derive(Debug)]
#[doc(alias("interpolation", "error smoothing"))]
pub struct View {
    settings: SettingsTable,
    local_players: u64,
    /// The last two predicted ticks.
    previous: TickPoses,
    latest: TickPoses,
    spare: TickPoses,
    /// How far between them the last frame was drawn; zero if it was drawn before them.
    fraction: Fx,
    interpolation: InterpolationBuffer,
    was_extrapolating: bool,
    was_reset: bool,
    tracks: IdTable<Track>,
    old_tracks: IdTable<Track>,
    appeared: Vec<Shown>,
    disappeared: Vec<Shown>,
}

impl View {
    /// A view of nothing, with default settings.
    pub fn new(game: &Game) -> Self {
        Self {
            settings: SettingsTable::default(),
            local_players: 0,
            previous: TickPoses::default(),
            latest: TickPoses::default(),
            spare: TickPoses::default(),
            fraction: Fx::ZERO,
            interpolation: InterpolationBuffer::new(game.tick_rate()),
            was_extrapolating: false,
            was_reset: false,
            tracks: IdTable::default(),
            old_tracks: IdTable::default(),
            appeared: Vec::new(),
            disappeared: Vec::new(),
        }
    }

    /// The objects that are drawn on this frame and were not on the last.
    pub fn appeared(&self) -> &[Shown] {
        &self.appeared
    }

    /// The objects that were drawn on the last frame, as they were then, and are not on this one.
    pub fn disappeared(&self) -> &[Shown] {
        &self.disappeared
    }

    /// The time at which the last frame drew the predicted objects.
    pub fn predicted_time(&self) -> Option<TickTime> {
        Some(TickTime { tick: self.latest.tick?, fraction: self.fraction })
    }

    /// The time at which the last frame drew the objects that rewind.
    pub fn rewind_time(&self) -> Option<TickTime> {
        self.interpolation.time().or(self.predicted_time())
    }

    /// Everything to draw.
    pub fn shown(&self) -> impl ExactSizeIterator<Item = &Shown> {
        self.tracks.rows.iter().map(|track| &track.shown)
    }

    /// One object, if it is drawn.
    pub fn get(&self, id: ObjectId) -> Option<&Shown> {
        Some(&self.tracks.get(id)?.shown)
    }

    /// Where to draw an object, if it is drawn.
    pub fn pose(&self, id: ObjectId) -> Option<Pose> {
        Some(self.get(id)?.pose)
    }

    /// `UpdateView`: everything to draw, with its predicted and its last verified state.
    pub fn objects<'a>(
        &'a self,
        predicted: &'a Snapshot,
        verified: &'a Snapshot,
    ) -> impl ExactSizeIterator<Item = ViewObject<'a>> {
        self.shown().map(move |shown| ViewObject { shown, predicted, verified })
    }

    /// Sets how objects are shown unless their prefab or they themselves have settings.
    pub fn set_settings(&mut self, settings: ViewSettings) {
        self.settings.default = settings;
    }

    /// Sets how the objects of one prefab are shown.
    pub fn set_prefab_settings(&mut self, prefab: PrefabId, settings: ViewSettings) {
        set(&mut self.settings.prefabs, prefab, settings);
    }

    /// Sets how one object is shown, for as long as it exists.
    pub fn set_object_settings(&mut self, id: ObjectId, settings: ViewSettings) {
        set(&mut self.settings.objects, id, settings);
    }

    /// How far the verified timeline runs behind the newest verified tick: 100,000 by default, and
    /// at most 2,000,000. Too little, and objects pause whenever a packet is late.
    #[doc(alias = "interpolation delay")]
    pub fn set_verified_delay(&mut self, delay_us: u32) {
        self.interpolation.set_delay_us(delay_us);
    }

    /// Says which players are on this machine.
    pub fn set_local_players(&mut self, players: impl IntoIterator<Item = PlayerId>) {
        self.local_players = players.into_iter().fold(0, |seats, player| seats | player.bit());
    }

    /// Takes the predicted world after each step and each restore. A tick that it has seen before
    /// is a correction; one that is too old to be drawn costs nothing.
    pub fn record_predicted(&mut self, snapshot: &Snapshot) {
        self.record(snapshot, false);
    }

    /// Takes each newly verified tick. Some may be left out.
    pub fn record_verified(&mut self, snapshot: &Snapshot) {
        // A verified tick also corrects the predicted timeline, whose resimulation may start after
        // it.
        self.record(snapshot, true);
        match self.settings.verified_reach_us() {
            Some(_) => self.interpolation.push(snapshot),
            None => self.interpolation.clear(),
        }
    }

    /// Forgets all ticks, for a snapshot that does not follow from them. Every object snaps, and
    /// those that still exist keep their views.
    pub fn reset(&mut self) {
        self.previous.clear();
        self.latest.clear();
        self.interpolation.clear();
        self.was_reset = true;
    }

    fn record(&mut self, snapshot: &Snapshot, is_final: bool) {
        let tick = Some(snapshot.tick());
        if tick > self.latest.tick {
            swap(&mut self.previous, &mut self.latest);
            self.latest.fill(snapshot, is_final);
            self.fraction = Fx::ZERO;
        } else if tick == self.latest.tick && !self.latest.is_final {
            self.spare.fill(snapshot, is_final);
            let (old, new) = ([&self.previous, &self.latest], [&self.previous, &self.spare]);
            absorb_correction(&mut self.tracks.rows, old, new, self.fraction);
            swap(&mut self.latest, &mut self.spare);
        } else if tick == self.previous.tick && !self.previous.is_final {
            self.spare.fill(snapshot, is_final);
            let (old, new) = ([&self.previous, &self.latest], [&self.spare, &self.latest]);
            absorb_correction(&mut self.tracks.rows, old, new, self.fraction);
            swap(&mut self.previous, &mut self.spare);
        }
    }

    /// Works out this frame. `elapsed_us` is the time since the last one, and `fraction`, from 0 to
    /// 1, is how much of a tick has passed since the latest predicted one.
    pub fn update(&mut self, elapsed_us: u64, fraction: Fx) {
        let elapsed_us = u32::try_from(elapsed_us).unwrap_or(u32::MAX);
        self.fraction = fraction.clamp(Fx::ZERO, Fx::ONE);
        if self.was_extrapolating {
            self.absorb_extrapolation_error();
        }
        self.interpolation.advance(elapsed_us, self.settings.verified_reach_us().unwrap_or(0));
        self.was_extrapolating = self.interpolation.is_extrapolating();

        swap(&mut self.tracks, &mut self.old_tracks);
        let mut tracks = core::mem::take(&mut self.tracks);
        tracks.rows.clear();
        self.follow_timelines(elapsed_us, &mut tracks.rows);
        tracks.index(|track| track.shown.id);
        self.tracks = tracks;
        self.was_reset = false;

        list_missing(&self.tracks, &self.old_tracks, &mut self.appeared);
        list_missing(&self.old_tracks, &self.tracks, &mut self.disappeared);
        let (tracks, latest) = (&self.tracks, &self.latest.samples);
        self.settings
            .objects
            .retain(|&(id, _)| tracks.get(id).is_some() || latest.get(id).is_some());
    }

    fn follow_timelines(&self, elapsed_us: u32, tracks: &mut Vec<Track>) {
        let bracket = self.interpolation.bracket();
        for sample in &self.latest.samples.rows {
            if bracket.is_none() || !self.is_shown_verified(sample) {
                let pose = interpolate(self.previous.samples.get(sample.id), sample, self.fraction);
                tracks.push(self.follow(sample, pose, false, elapsed_us));
            }
        }
        let Some(bracket) = bracket else { return };
        for sample in &bracket.poses().samples.rows {
            // The latest owner decides, so that an object which changes hands is drawn once.
            if self.is_shown_verified(self.latest.samples.get(sample.id).unwrap_or(sample)) {
                let pose = bracket.pose(sample, self.reach_ticks(sample));
                tracks.push(self.follow(sample, pose, true, elapsed_us));
            }
        }
    }

    fn is_shown_verified(&self, sample: &Sample) -> bool {
        match self.settings.of(sample.id, sample.prefab).timeline {
            Timeline::Predicted => false,
            Timeline::Verified => true,
            Timeline::PredictedIfOwned => self.local_players & sample.owner.bit() == 0,
        }
    }

    fn reach_ticks(&self, sample: &Sample) -> Fx {
        self.interpolation.ticks_in(self.settings.of(sample.id, sample.prefab).max_extrapolation_us)
    }

    fn follow(
        &self,
        sample: &Sample,
        true_pose: Pose,
        is_verified: bool,
        elapsed_us: u32,
    ) -> Track {
        let &Sample { id, prefab, owner, teleports, .. } = sample;
        let mut offset = ErrorOffset::NONE;
        if let Some(old) = self.old_tracks.get(id)
            && old.teleports == teleports
            && !self.was_reset
        {
            offset = old.offset;
            if old.is_verified != is_verified {
                offset.absorb(old.true_pose, true_pose);
            }
            offset.fade(elapsed_us, self.settings.of(id, prefab));
        }
        let is_owner = self.local_players & owner.bit() != 0;
        let shown = Shown { id, prefab, pose: offset.apply(true_pose), owner, is_owner };
        Track { shown, true_pose, offset, teleports, is_verified }
    }

    /// Hides the error of the last frame's extrapolation, now that real ticks may have come.
    fn absorb_extrapolation_error(&mut self) {
        let Some(bracket) = self.interpolation.bracket() else { return };
        for index in 0..self.tracks.rows.len() {
            let track = self.tracks.rows[index];
            if track.is_verified
                && let Some(sample) = bracket.poses().samples.get(track.shown.id)
            {
                let pose = bracket.pose(sample, self.reach_ticks(sample));
                self.tracks.rows[index].offset.absorb(track.true_pose, pose);
            }
        }
    }
}

/// Keeps each predicted object where it was drawn, when the ticks that it was blended from change.
fn absorb_correction(
    tracks: &mut [Track],
    old: [&TickPoses; 2],
    new: [&TickPoses; 2],
    fraction: Fx,
) {
    for track in tracks.iter_mut().filter(|track| !track.is_verified) {
        let [old, new] = [old, new].map(|pair| pair.map(|poses| poses.samples.get(track.shown.id)));
        if old != new
            && let ([old_from, Some(old_to)], [new_from, Some(new_to)]) = (old, new)
        {
            let (old, new) =
                (interpolate(old_from, old_to, fraction), interpolate(new_from, new_to, fraction));
            track.offset.absorb(old, new);
        }
    }
}

fn list_missing(these: &IdTable<Track>, from: &IdTable<Track>, list: &mut Vec<Shown>) {
    list.clear();
    let shown = these.rows.iter().map(|track| track.shown);
    list.extend(shown.filter(|shown| from.get(shown.id).is_none()));
}
