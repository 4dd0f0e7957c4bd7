//! The objects that a client predicts while it culls the rest. Any other is drawn from verified ticks,
//! whatever its settings, since the predicted ticks have it standing still.

use super::View;
use super::id_table::IdTable;
use super::timelines::Clock;
use crate::world::{ObjectId, Snapshot, TickTime};

impl View {
    /// Says which objects may be drawn predicted, beside the verified world. `None` allows all.
    pub(crate) fn set_nearby(
        &mut self,
        nearby: Option<(impl Iterator<Item = ObjectId> + Clone, &Snapshot)>,
    ) {
        let Some((ids, verified)) = nearby else { return self.nearby = None };
        if self.verified.ticks.is_empty() {
            self.wake_changed(verified);
            self.verified.push(verified, &mut self.store);
        }
        let mut table = self.nearby.take().unwrap_or_default();
        if !ids.clone().eq(table.rows.iter().copied()) {
            // A nearby object that came and went unseen has had its events, and must not now be
            // drawn late as a far one.
            let is_unseen = |&id: &ObjectId| !verified.exists(id) && self.track(id).is_none();
            let mut unseen = core::mem::take(&mut table.rows);
            unseen.retain(is_unseen);
            self.departed.extend(unseen.drain(..).map(|id| (id, verified.tick())));
            self.departed.sort_unstable();
            table.rows = unseen;
            table.rows.extend(ids);
            table.index(|&id| id);
        }
        self.nearby = Some(table);
    }

    pub(super) fn is_far(&self, id: ObjectId) -> bool {
        self.nearby.as_ref().is_some_and(|nearby: &IdTable<_>| nearby.get(id).is_none())
    }

    /// Whether the last frame showed the object at a later time than `tick`, or showed it gone.
    pub(crate) fn is_drawn_after(&self, id: ObjectId, tick: u64) -> bool {
        match self.tracks.get(id) {
            Some(track) => track.clock != Clock::Verified && track.moment.time.tick > tick,
            None => self.has_departed(id),
        }
    }

    /// Holds the own clock of a far object, last at `before`, within the verified ticks once it has
    /// got there. From then on the object may be culled.
    pub(super) fn limit_far_time(
        &self,
        id: ObjectId,
        before: TickTime,
        time: TickTime,
    ) -> TickTime {
        match self.verified.ticks.back() {
            Some(newest) if before.tick <= newest.tick && self.is_far(id) => {
                time.min(TickTime::end_of(newest.tick))
            }
            _ => time,
        }
    }
}
