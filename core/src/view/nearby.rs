//! The objects that a client predicts while it culls the rest. Any other is drawn from verified ticks,
//! whatever its settings, since the predicted ticks have it standing still.

use alloc::vec::Vec;

use super::View;
use super::id_table::IdTable;
use super::timelines::Clock;
use crate::world::{ObjectId, Snapshot, TickTime};

#[derive(Debug, Default)]
pub(super) struct Nearby {
    ids: IdTable<ObjectId>,
    /// Those that were nearby when they ended, each with the tick by which it had, in order. One that
    /// came and went between two frames has had its events, and must not be drawn late as a far one.
    ended: Vec<(ObjectId, u64)>,
}

impl View {
    /// Says which objects may be drawn predicted, beside the verified and the predicted world. `None`
    /// allows all.
    pub(crate) fn set_nearby(
        &mut self,
        nearby: Option<(impl Iterator<Item = ObjectId> + Clone, [&Snapshot; 2])>,
    ) {
        let Some((ids, worlds @ [verified, _])) = nearby else { return self.nearby = None };
        if self.verified.ticks.is_empty() {
            self.wake_changed(verified);
            self.verified.push(verified, &mut self.store);
        }
        let Nearby { ids: table, ended } = self.nearby.get_or_insert_default();
        let is_gone = |id: ObjectId| !worlds.iter().any(|world| world.exists(id));
        let passed = self.verified_time.map_or(0, |time| time.tick);
        ended.retain(|&(id, tick)| (passed..=verified.tick()).contains(&tick) && is_gone(id));
        if !ids.clone().eq(table.rows.iter().copied()) {
            ended.extend(
                table.rows.drain(..).filter(|&id| is_gone(id)).map(|id| (id, verified.tick())),
            );
            ended.sort_unstable();
            table.rows.extend(ids);
            table.index(|&id| id);
        }
    }

    pub(super) fn is_far(&self, id: ObjectId) -> bool {
        self.nearby.as_ref().is_some_and(|Nearby { ids, ended }| {
            ids.get(id).is_none() && ended.binary_search_by_key(&id, |&(id, _)| id).is_err()
        })
    }

    /// Whether the last frame showed the object at a later time than `tick`, or showed it gone.
    pub(crate) fn is_drawn_after(&self, id: ObjectId, tick: u64) -> bool {
        let moving = self.tracks.get(id).map(|track| (track.clock, track.moment.time));
        match moving.or_else(|| Some(self.clock_of_still(self.stills.get(id)?))) {
            Some((clock, time)) => clock != Clock::Verified && time.tick > tick,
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
