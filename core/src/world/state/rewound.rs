//! Lag compensation: queries against the world as a player saw it.
//!
//! Nothing is moved. A query passes over the space's own copy of whatever rewinds, and meets that at
//! a pose from the history instead.

use alloc::vec::Vec;
use core::fmt;

use super::history::{Bracket, History};
use super::object_index::Group;
use super::objects::Entry;
use super::snapshot::Snapshot;
use super::tick_time::TickTime;
use crate::collision::{CachedPose, ColliderId, Filter, Hit, Overlay, Probe, QueryShape, Space};
use crate::math::{Fx, Pose, Vec3};
use crate::schema::{ObjectId, PlayerId};
use crate::world::game::{Hitbox, PastPose, RewindMode, SUBTICKS, ViewLag};

/// One step of a [`ViewLag`], as a fraction of a tick.
const SUBTICK: Fx = Fx::from_ratio(1, SUBTICKS as i32);

impl ViewLag {
    /// From the end of `tick` back to the times of the predicted and the verified timeline. Each
    /// is rounded up, which keeps it within its tick.
    pub(crate) fn new(times: [TickTime; 2], tick: u64, partners: u64) -> Self {
        let [predicted, verified] = times.map(|time| TickTime::end_of(tick).ticks_since(time));
        Self { partners, ..Self::from_ticks(predicted, verified) }
    }
}

/// What one player's view drew: at which times, and which objects at which of them.
#[derive(Clone, Copy)]
pub(crate) struct PlayerView<'a> {
    history: History<'a>,
    player: PlayerId,
    /// The seats of all who share the view.
    seats: u64,
    /// Of the predicted and the verified timeline.
    times: [TickTime; 2],
    /// What the player rides, and what anyone who shares the view does. Both are sorted.
    ridden: [&'a [ObjectId]; 2],
}

impl<'a> PlayerView<'a> {
    /// `lag` counts back from the end of `tick`, and may be false. `last` is the last finished
    /// tick, and `ridden` is memory to work in.
    pub(crate) fn new(
        [present, last]: [&'a Snapshot; 2],
        player: PlayerId,
        (lag, tick): (ViewLag, u64),
        ridden: &'a mut Vec<ObjectId>,
    ) -> Self {
        let seats = player.bit() | lag.partners;
        let times = lag.both().map(|subticks| {
            let subticks = subticks.min(present.game.max_rewind_subticks());
            TickTime::end_of(tick).plus(-SUBTICK * subticks as i32).max(TickTime::end_of(0))
        });
        ridden.clear();
        ridden.extend(present.ridden_objects(player.bit()));
        let count = ridden.len();
        if seats != player.bit() {
            ridden.extend(present.ridden_objects(seats));
        }
        let (own, shared) = ridden.split_at_mut(count);
        own.sort_unstable();
        shared.sort_unstable();
        Self { history: History { present, last }, player, seats, times, ridden: [own, shared] }
    }

    fn present_time(&self) -> TickTime {
        TickTime::end_of(self.history.present.tick())
    }

    /// Whether the player owns or rides the object.
    fn is_own(&self, entry: Entry) -> bool {
        let owner = self.history.present.objects.header(entry).owner;
        owner.bit() & self.player.bit() != 0 || self.ridden[0].binary_search(&entry.id).is_ok()
    }

    fn drawn_time(&self, entry: Entry) -> TickTime {
        let present = self.history.present;
        let is_shared = || {
            present.objects.header(entry).owner.bit() & self.seats != 0
                || self.ridden.iter().any(|ids| ids.binary_search(&entry.id).is_ok())
        };
        match present.prefab_type(entry).parts.rewind {
            RewindMode::Off => self.present_time(),
            RewindMode::Verified if !is_shared() => self.times[1],
            RewindMode::Verified | RewindMode::Predicted => self.times[0],
        }
    }

    /// The time at which queries meet the object.
    fn query_time(&self, entry: Entry) -> TickTime {
        if self.is_own(entry) { self.present_time() } else { self.drawn_time(entry) }
    }

    fn drawn(&self, entry: Entry) -> Option<Bracket> {
        let object = self.history.at(entry, 0, self.drawn_time(entry));
        (!object.to.has_any(PastPose::ABSENT)).then_some(object)
    }

    /// Every object's hitboxes that queries can find.
    pub(crate) fn all_hitboxes(self) -> impl Iterator<Item = (ObjectId, Hitbox)> + use<'a> {
        let ids = self.history.present.objects();
        ids.flat_map(move |id| self.hitboxes(id).map(move |hitbox| (id, hitbox)))
    }

    fn hitboxes(self, id: ObjectId) -> impl Iterator<Item = Hitbox> + use<'a> {
        self.history.present.find_live(id).into_iter().flat_map(move |entry| {
            let (history, time) = (self.history, self.query_time(entry));
            history.hitboxes(entry, history.at(entry, 0, time), time).map(|(hitbox, _)| hitbox)
        })
    }

    fn search_object(&self, entry: Entry, probe: &mut impl Probe) {
        let (history, state) = (self.history, self.history.present);
        let (parts, id) = (&state.prefab_type(entry).parts, entry.id.raw());
        let time = self.query_time(entry);
        let object = history.at(entry, 0, time);
        let position = object.from.pose.position.lerp(object.to.pose.position, object.fraction);
        if let Some(part) = &parts.hitboxes {
            let reach = part.reach(state.objects.part(entry, part.offset), object.to.height);
            if probe.is_near(position, reach) {
                for (hitbox, stance) in history.hitboxes(entry, object, time) {
                    let transform = CachedPose::of(hitbox.pose).transform;
                    probe.add_colliders(
                        &stance.collider.placed_as(ColliderId::Hitbox(id), transform),
                    );
                }
            }
        } else if let Some(character) = state.character_of(entry)
            && probe.is_near(position, object.to.height.max(character.settings().radius * 2))
            && history.is_hittable(entry, &object.to, time.tick)
        {
            probe.add_character(id, &character.proxy_at(position, object.to.height));
        }
        if parts.rewind != RewindMode::Off
            && !object.to.has_any(PastPose::ABSENT | PastPose::COLLIDER_OFF)
            && let Some(collider) = state.collider_of(entry)
            // A body's collider has a scale of its own.
            && probe.is_near(position, parts.body.as_ref().map_or(parts.collider_reach, |_| collider.reach()))
        {
            let placed = |it: &Bracket| collider.placed(id, CachedPose::of(it.pose()).transform);
            // A fast lift is some way from where its rider saw it, and its walls would stop a shot
            // through its window. So it must be in the way at both poses.
            let drawn = self.is_own(entry).then(|| self.drawn(entry)).flatten();
            if drawn.is_none_or(|drawn| probe.is_stopped_by(&placed(&drawn))) {
                probe.add_colliders(&placed(&object));
            }
        }
    }
}

/// The objects that a query finds in the history, and not in the space.
struct PastObjects<'a> {
    view: &'a PlayerView<'a>,
    filter: Filter,
}

impl Overlay for PastObjects<'_> {
    fn is_empty(&self) -> bool {
        false
    }

    fn hides(&self, id: u64) -> bool {
        let state = self.view.history.present;
        state.find(ObjectId::from_raw(id)).is_some_and(|entry| {
            let parts = &state.prefab_type(entry).parts;
            parts.rewind != RewindMode::Off || parts.hitboxes.is_some() && parts.character.is_some()
        })
    }

    fn search(&self, probe: &mut impl Probe) {
        let state = self.view.history.present;
        for entry in state.objects.entries_of(Group::Rewinding) {
            if !entry.is_deleted && !self.filter.ignores(entry.id.raw()) {
                self.view.search_object(entry, probe);
            }
        }
    }
}

/// The world as a player saw it when they made this tick's input, from
/// [`Sim::rewind`](crate::world::Sim::rewind).
///
/// Its queries are those of a [`Space`], and also find hitboxes, which stand in for their object's
/// character. What the player owns or rides is met in the present. A target that has been deleted,
/// teleported or switched off since the player saw it is not hit.
#[derive(Clone, Copy)]
#[doc(alias("lag compensation", "hitscan", "collider rollback"))]
pub struct Rewound<'a> {
    pub(in crate::world) space: &'a Space,
    pub(crate) view: PlayerView<'a>,
}

impl fmt::Debug for Rewound<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rewound({}, {:?})", self.view.player, self.time())
    }
}

impl<'a> Rewound<'a> {
    fn overlay(&self, filter: Filter) -> PastObjects<'_> {
        PastObjects { view: &self.view, filter }
    }

    /// The time at which the player saw what is drawn from verified ticks, within the game's bound.
    pub fn time(&self) -> TickTime {
        self.view.times[1]
    }

    /// Where the player saw an object, their own included. Shoot from here: a moving shooter is
    /// drawn a tick or two behind the simulation. `None` if it is gone, or was not yet there.
    pub fn pose(&self, id: ObjectId) -> Option<Pose> {
        Some(self.view.drawn(self.view.history.present.find(id)?)?.pose())
    }

    /// The height that the player saw the object's character have.
    pub fn height(&self, id: ObjectId) -> Option<Fx> {
        let present = self.view.history.present;
        let entry = present.find(id).filter(|&it| present.character_of(it).is_some())?;
        Some(self.view.drawn(entry)?.to.height)
    }

    /// The object's hitboxes that queries can find, in the world's coordinates.
    pub fn hitboxes(&self, id: ObjectId) -> impl Iterator<Item = Hitbox> + use<'a> {
        self.view.hitboxes(id)
    }

    /// See [`Space::cast_ray`].
    #[doc(alias = "raycast")]
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.cast(&QueryShape::point(origin), direction, max_distance, filter)
    }

    /// See [`Space::cast`].
    pub fn cast(
        &self,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.space.cast_with(&self.overlay(filter), shape, direction, max_distance, filter)
    }

    /// See [`Space::cast_all`]. All of an object's hitboxes give one hit, which is the first.
    pub fn cast_all(
        &self,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
        hits: &mut Vec<Hit>,
    ) {
        self.space.cast_all_with(
            &self.overlay(filter),
            shape,
            direction,
            max_distance,
            filter,
            hits,
        );
    }

    /// See [`Space::overlap`]. All of an object's hitboxes give one hit, which is the deepest.
    pub fn overlap(&self, shape: &QueryShape, filter: Filter, hits: &mut Vec<Hit>) {
        self.space.overlap_with(&self.overlay(filter), shape, filter, hits);
    }
}
