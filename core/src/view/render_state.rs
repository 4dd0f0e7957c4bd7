//! The render state: which objects to draw on this frame and where, after interpolation and error
//! smoothing.

use alloc::vec::Vec;
use core::mem::take;

use super::automatic::AutomaticTimeline;
use super::bracket::Bracket;
use super::drawn_state::StateSmoothing;
use super::id_table::IdTable;
use super::interpolation_buffer::InterpolationBuffer;
use super::nearby::Nearby;
use super::predicted_ticks::PredictedTicks;
use super::recorded_tick::{Record, RecordedTick, TickStore};
use super::settings_table::{Presence, SettingsTable};
use super::still_objects::StillObjects;
use super::timelines::{Clock, FrameBuilder, Track};
use super::{Shown, ViewObject, ViewSettings};
use crate::math::{Fx, Pose, Vec3};
use crate::world::{Game, ObjectId, PlayerId, PrefabId, Snapshot, TickTime};

/// Gives each object a time for every frame, with its pose and STATE at that time, and reports the
/// objects that appear and disappear.
///
/// Feed it with [`record_predicted`](Self::record_predicted) and
/// [`record_verified`](Self::record_verified), and call [`update`](Self::update) once a frame.
#[derive(Debug)]
#[doc(alias("interpolation", "error smoothing"))]
pub struct View {
    pub(super) game: Game,
    pub(super) settings: SettingsTable,
    pub(super) automatic: AutomaticTimeline,
    pub(super) local_players: u64,
    pub(super) followed: Option<FollowedView>,
    /// `None` unless a client culls its prediction.
    pub(super) nearby: Option<Nearby>,
    pub(super) store: TickStore,
    pub(super) predicted: PredictedTicks,
    pub(super) verified: InterpolationBuffer,
    /// The two timelines' clocks on the last frame. The second runs only while it is in use.
    predicted_time: Option<TickTime>,
    pub(super) verified_time: Option<TickTime>,
    rewind_time: Option<TickTime>,
    /// Whether the last frame drew anything earlier than the predicted time.
    has_late_objects: bool,
    pub(super) was_reset: bool,
    pub(super) tracks: IdTable<Track>,
    spare_tracks: IdTable<Track>,
    pub(super) stills: StillObjects,
    pub(super) woken: Vec<ObjectId>,
    /// Objects that have disappeared ahead of the verified clock, which must not show them again,
    /// each with the tick by which it was gone. In order of id.
    pub(super) departed: Vec<(ObjectId, u64)>,
    pub(super) state_smoothing: StateSmoothing,
    appeared: Vec<Shown>,
    disappeared: Vec<Shown>,
}

/// How a player's own view drew the frame that a playback is showing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FollowedView {
    /// How far its verified timeline was behind its predicted one.
    pub(crate) delay_ticks: Fx,
    /// A bit for the seat of each other player who shared the view.
    pub(crate) partners: u64,
}

impl View {
    /// A view of nothing, with default settings.
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            settings: SettingsTable::default(),
            automatic: AutomaticTimeline::new(game),
            local_players: 0,
            followed: None,
            nearby: None,
            store: TickStore::default(),
            predicted: PredictedTicks::default(),
            verified: InterpolationBuffer::new(game.tick_rate()),
            predicted_time: None,
            verified_time: None,
            rewind_time: None,
            has_late_objects: false,
            was_reset: false,
            tracks: IdTable::default(),
            spare_tracks: IdTable::default(),
            stills: StillObjects::default(),
            woken: Vec::new(),
            departed: Vec::new(),
            state_smoothing: StateSmoothing::new(game),
            appeared: Vec::new(),
            disappeared: Vec::new(),
        }
    }

    /// The time at which the last frame drew the predicted objects. `None` until a frame has been
    /// drawn.
    pub fn predicted_time(&self) -> Option<TickTime> {
        self.predicted_time
    }

    /// The time at which the last frame drew the objects that rewind, and to which a rewound query
    /// goes back for input that is made now. `None` until a frame has been drawn.
    pub fn rewind_time(&self) -> Option<TickTime> {
        self.rewind_time
    }

    /// The objects that are drawn on this frame and were not on the last.
    pub fn appeared(&self) -> &[Shown] {
        &self.appeared
    }

    /// The objects that were drawn on the last frame, as they were then, and are not on this one.
    pub fn disappeared(&self) -> &[Shown] {
        &self.disappeared
    }

    /// Everything to draw.
    pub fn shown(&self) -> impl ExactSizeIterator<Item = &Shown> {
        let (moving, still) = (&self.tracks.rows, self.stills.tracks());
        let track =
            move |index: usize| moving.get(index).unwrap_or_else(|| &still[index - moving.len()]);
        (0..moving.len() + still.len()).map(move |index| &track(index).shown)
    }

    /// Those of [`shown`](Self::shown) that have appeared, or whose pose, scale, owner or STATE may not
    /// be as on the last frame. It leaves out what has been at rest for half a second, so an engine that
    /// places only these pays nothing for idle objects.
    #[doc(alias("dirty", "moved", "active transforms"))]
    pub fn changed(&self) -> impl ExactSizeIterator<Item = &Shown> {
        self.tracks.rows.iter().map(|track| &track.shown)
    }

    pub(super) fn track(&self, id: ObjectId) -> Option<&Track> {
        self.tracks.get(id).or_else(|| self.stills.get(id))
    }

    /// The time at which an object is drawn, which its pose, STATE and events all follow.
    pub fn time(&self, id: ObjectId) -> Option<TickTime> {
        let moving = self.tracks.get(id).map(|track| track.moment.time);
        moving.or_else(|| Some(self.clock_of_still(self.stills.get(id)?).1))
    }

    /// One object, if it is drawn.
    pub fn get(&self, id: ObjectId) -> Option<&Shown> {
        Some(&self.track(id)?.shown)
    }

    /// Where to draw an object, if it is drawn.
    pub fn pose(&self, id: ObjectId) -> Option<Pose> {
        Some(self.get(id)?.pose)
    }

    /// The scale of an object's body in the tick that is drawn, or 1 if it has no body. `None` if the
    /// object is not drawn.
    pub fn scale(&self, id: ObjectId) -> Option<Vec3> {
        Some(self.track(id)?.moment.scale)
    }

    /// `UpdateView`: everything to draw, with its state as drawn, as predicted and as last verified.
    pub fn objects<'a>(
        &'a self,
        predicted: &'a Snapshot,
        verified: &'a Snapshot,
    ) -> impl ExactSizeIterator<Item = ViewObject<'a>> {
        self.shown().map(move |shown| ViewObject { view: self, shown, predicted, verified })
    }

    /// Sets how objects are shown unless their prefab or they themselves have settings.
    pub fn set_settings(&mut self, settings: ViewSettings) {
        self.settings.default = settings;
    }

    /// Sets how the objects of one prefab are shown.
    pub fn set_prefab_settings(&mut self, prefab: PrefabId, settings: ViewSettings) {
        self.settings.set_prefab(prefab, settings);
    }

    /// Sets how one object is shown, for as long as it exists.
    pub fn set_object_settings(&mut self, id: ObjectId, settings: ViewSettings) {
        self.settings.set_object(id, settings);
    }

    /// How far the verified timeline runs behind the newest verified tick: 100,000 by default, and
    /// at most 2,000,000. Too little, and objects pause whenever a packet is late.
    #[doc(alias = "interpolation delay")]
    pub fn set_verified_delay(&mut self, delay_us: u32) {
        self.verified.set_delay_us(delay_us);
    }

    /// Says which players are on this machine.
    pub fn set_local_players(&mut self, players: impl IntoIterator<Item = PlayerId>) {
        let seats = players.into_iter().fold(0, |seats, player| seats | player.bit());
        if seats != self.local_players {
            self.wake_all();
            self.local_players = seats;
        }
    }

    /// Says whether the latest ticks are predictions.
    pub(crate) fn set_is_client(&mut self, is_client: bool) {
        self.automatic.is_client = is_client;
    }

    /// Draws a playback as a player's view drew the match, or as usual with `None`.
    pub(crate) fn set_followed(&mut self, followed: Option<FollowedView>) {
        (self.followed, self.verified.is_driven) = (followed, followed.is_some());
    }

    /// The seats whose objects are drawn predicted because their players share this view.
    pub(super) fn viewers(&self) -> u64 {
        self.local_players | self.followed.map_or(0, |followed| followed.partners)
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
        if self.has_late_objects || self.verified_reach_us().is_some() {
            self.wake_changed(snapshot);
            self.verified.push(snapshot, &mut self.store);
        } else {
            self.verified.clear(&mut self.store);
        }
    }

    fn verified_reach_us(&self) -> Option<u32> {
        self.settings.verified_reach_us(|it| self.nearby.is_some() || self.automatic.may_verify(it))
    }

    /// Forgets all ticks, for a snapshot that does not follow from them. Every object snaps, and
    /// those that still exist keep their views.
    pub fn reset(&mut self) {
        self.wake_all();
        self.predicted.clear(&mut self.store);
        self.verified.clear(&mut self.store);
        self.departed.clear();
        self.was_reset = true;
    }

    fn record(&mut self, snapshot: &Snapshot, is_final: bool) {
        self.adopt_game(snapshot.game());
        if let Some(place) = self.predicted.place_for(snapshot.tick(), is_final) {
            self.wake_changed(snapshot);
            self.predicted.record((snapshot, is_final), place, &mut self.store);
        }
        if self.predicted.latest().is_some_and(|latest| latest.tick == snapshot.tick()) {
            self.automatic.follow_riders(snapshot, self.viewers());
        }
    }

    /// Starts afresh if the snapshots are now of a game with other records, as a replay's may be.
    fn adopt_game(&mut self, game: &Game) {
        if self.game.has_layout_of(game) {
            return;
        }
        self.reset();
        (self.game, self.store) = (game.clone(), TickStore::default());
        self.state_smoothing = StateSmoothing::new(game);
        self.automatic.prefabs = AutomaticTimeline::new(game).prefabs;
        for Track { moment, .. } in &mut self.tracks.rows {
            (moment.record, moment.ends) = (Record::EMPTY, [Record::EMPTY; 2]);
        }
    }

    /// Works out this frame. `elapsed_us` is the time since the last one, and `fraction`, from 0 to
    /// 1, is how much of a tick has passed since the latest predicted one.
    pub fn update(&mut self, elapsed_us: u64, fraction: Fx) {
        let elapsed_us = u32::try_from(elapsed_us).unwrap_or(u32::MAX);
        let mut old_tracks = take(&mut self.tracks);
        if self.was_reset {
            self.state_smoothing.errors.clear();
        } else {
            self.absorb_corrections(&mut old_tracks.rows);
        }
        self.state_smoothing.errors.fade(elapsed_us);
        let fraction = fraction.clamp(Fx::ZERO, Fx::ONE);
        let now = self.predicted.latest().map(|latest| TickTime { tick: latest.tick, fraction });
        if let Some((now, followed)) = now.zip(self.followed) {
            self.verified.set_time(now.plus(-followed.delay_ticks));
        } else {
            let reach_us = self.verified_reach_us().unwrap_or(0);
            self.verified.advance(elapsed_us, reach_us);
        }
        self.verified_time = self.verified.bracket().map(|bracket| bracket.time);

        let mut tracks = take(&mut self.spare_tracks);
        tracks.rows.clear();
        let predicted = now.and_then(|now| Bracket::find(&[&self.predicted.ticks], now));
        self.predicted_time = predicted.map(|bracket| bracket.time);
        if let Some(predicted) = predicted {
            let (old_tracks, verified) = (&old_tracks, self.verified.bracket());
            FrameBuilder { view: self, old_tracks, elapsed_us, predicted, verified }
                .build(&mut tracks.rows);
        }
        tracks.index(|track| track.shown.id);
        (self.tracks, self.spare_tracks) = (tracks, old_tracks);
        self.list_changes();
        self.end_frame();
        self.settle();
    }

    /// Keeps each object where it was drawn, when the ticks that it was drawn from have changed, or
    /// real ticks have come for one that was extrapolated.
    fn absorb_corrections(&mut self, tracks: &mut [Track]) {
        let was_extrapolating = self.verified_time.is_some_and(|time| time.fraction > Fx::ONE);
        if !self.predicted.is_corrected && !was_extrapolating && !self.has_late_objects {
            return;
        }
        let (predicted, verified) = (&self.predicted.ticks, &self.verified.ticks);
        let predicted_bracket = (self.predicted_time.filter(|_| self.predicted.is_corrected))
            .and_then(|time| Bracket::find(&[predicted], time));
        let verified_bracket = self.verified.bracket().filter(|_| was_extrapolating);
        for (index, track) in tracks.iter_mut().enumerate() {
            let (Shown { id, prefab, .. }, time) = (track.shown, track.moment.time);
            let bracket = match track.clock {
                Clock::Predicted => predicted_bracket,
                Clock::Verified => {
                    verified_bracket.map(|it| it.within(self.reach_ticks(id, prefab)))
                }
                Clock::Own => Bracket::find(&[verified, predicted], time),
            };
            if let Some(bracket) = bracket
                && let Some(row) = bracket.present().objects.get_near(id, index)
            {
                let (old, new) = (&track.moment, &bracket.object(row, index));
                track.offset.absorb(old.sample.pose, new.sample.pose);
                // Across a teleport, the blended STATE snaps along with the pose.
                if old.sample.teleports == new.sample.teleports {
                    let (records, settings) = (&self.store.records, self.settings.of(id, prefab));
                    self.state_smoothing.absorb(&self.game, records, [old, new], settings);
                }
            }
        }
    }

    fn list_changes(&mut self) {
        let (tracks, old_tracks) = (&self.tracks, &self.spare_tracks);
        self.appeared.clear();
        self.appeared.extend(missing(tracks, old_tracks).map(|track| track.shown));
        self.disappeared.clear();
        self.disappeared.extend(missing(old_tracks, tracks).map(|track| track.shown));

        let Some(latest) = self.predicted.latest().filter(|_| !self.was_reset) else { return };
        // A verified clock that is not running may yet start, from the newest verified tick.
        let unverified = || latest.tick.saturating_sub(self.game.tick_rate().into());
        let passed = self.verified_time.map_or_else(unverified, |time| time.tick);
        self.departed.retain(|&(id, tick)| passed < tick && latest.objects.get(id).is_none());
        if !self.disappeared.is_empty() {
            let early = missing(old_tracks, tracks).filter(|track| track.clock != Clock::Verified);
            self.departed.extend(early.map(|track| (track.shown.id, latest.tick)));
            self.departed.sort_unstable();
        }
    }

    /// It follows the prefabs' settings, since a target that has yet to appear must be rewound too.
    fn find_rewind_time(&self) -> Option<TickTime> {
        let is_late = |&prefab: &PrefabId| {
            self.automatic.may_verify(self.settings.of_prefab(prefab).timeline)
        };
        let verified = self.verified_time.filter(|_| match &self.automatic.prefabs[..] {
            [] => self.has_late_objects,
            prefabs => prefabs.iter().any(is_late),
        });
        verified.map(|time| time.plus(Fx::ZERO)).or(self.predicted_time)
    }

    fn end_frame(&mut self) {
        let tracks = &self.tracks;
        self.has_late_objects = tracks.rows.iter().any(|track| track.clock != Clock::Predicted);
        self.rewind_time = self.find_rewind_time();
        let changing = tracks.rows.iter().filter(|track| track.clock == Clock::Own);
        self.predicted.end_frame(changing.map(|it| it.moment.time.tick).min(), &mut self.store);
        self.store.end_frame();
        self.was_reset = false;

        let to_come =
            || self.predicted.latest().into_iter().chain(self.verified.ticks.iter().rev());
        self.settings.drop_departed(self.disappeared.iter().map(|shown| shown.id), |id| {
            let has_it = |tick: &RecordedTick| tick.objects.get(id).is_some();
            match tracks.get(id).or_else(|| self.stills.get(id)) {
                Some(_) => Presence::Drawn,
                None if to_come().any(has_it) => Presence::ToCome,
                None => Presence::Gone,
            }
        });
    }
}

fn missing<'a>(
    these: &'a IdTable<Track>,
    from: &'a IdTable<Track>,
) -> impl Iterator<Item = &'a Track> {
    let rows = these.rows.iter().enumerate();
    rows.filter(|(index, it)| from.get_near(it.shown.id, *index).is_none()).map(|(_, it)| it)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::Timeline;
    use crate::world::{
        Behaviour, Data, GameBuilder, Outcome, Prefab, Rules, Sim, TickInput, World,
    };

    crate::schema! {
        struct Chest { is_busy: bool }
        struct Contents { items: [u64; 127], ticks: u64 }
    }

    impl Behaviour for Chest {
        type State = Contents;
        type Input = ();

        fn simulate(&self, _: &(), state: &mut Contents, _: &mut Sim) -> Outcome {
            state.ticks += u64::from(self.is_busy);
            Ok(())
        }
    }

    struct Chests;

    impl Rules for Chests {
        fn on_start(&self, sim: &mut Sim) -> Outcome {
            sim.create(PrefabId::named("busy"), Pose::IDENTITY)?;
            (0..100).try_for_each(|_| sim.create(PrefabId::named("idle"), Pose::IDENTITY).map(drop))
        }
    }

    #[test]
    fn the_view_keeps_one_copy_of_a_state_until_it_changes() {
        let chest = |name, is_busy| Prefab::new(name).with(Chest { is_busy }, Contents::default());
        let mut builder = GameBuilder::new();
        builder.prefab(chest("busy", true)).prefab(chest("idle", false)).rules(Chests);
        let game = builder.build().unwrap();
        let (mut world, mut view) = (World::new(&game, 0).unwrap(), View::new(&game));
        view.set_settings(ViewSettings { timeline: Timeline::Verified, ..Default::default() });
        for _ in 0..100 {
            world.step(&TickInput::new(&game)).unwrap();
            view.record_verified(&world);
            view.update(16_667, Fx::HALF);
        }
        let copies = view.store.records.used_bytes() / Contents::SIZE;
        assert!((100..=112).contains(&copies), "{copies}");
    }
}
