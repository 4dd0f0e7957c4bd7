//! The objects that a client predicts while it culls the rest. Any other is drawn from verified ticks,
//! whatever its settings, since the predicted ticks have it standing still.

use alloc::vec::Vec;

use super::View;
use super::id_table::IdTable;
use super::timelines::Clock;
use crate::world::{ObjectId, Snapshot, TickTime};

/// An object is culled once its own clock is this far behind the newest verified tick. Any sooner, it
/// would catch up before the next, and pause.
const LEAD_TICKS: u64 = 2;

#[derive(Debug, Default)]
pub(super) struct Nearby {
    ids: IdTable<ObjectId>,
    /// Those that were nearby when they ended, each with the tick by which it had, in order. One that
    /// came and went between two frames has had its events, and must not be drawn late as a far one.
    ended: Vec<(ObjectId, u64)>,
    /// Those that are on their own clocks and still simulated, in order.
    leaving: Vec<ObjectId>,
}

impl View {
    /// Says which objects may be drawn predicted, beside the verified and the predicted world. `None`
    /// allows all.
    pub(crate) fn set_nearby(
        &mut self,
        nearby: Option<(impl Iterator<Item = ObjectId> + Clone, [&Snapshot; 2])>,
    ) {
        let Some((ids, worlds @ [verified, predicted])) = nearby else { return self.nearby = None };
        if self.verified.ticks.is_empty() {
            self.wake_changed(verified);
            self.verified.push(verified, &mut self.store);
        }
        let Nearby { ids: table, ended, leaving } = self.nearby.get_or_insert_default();
        let changing = self.tracks.rows.iter().filter(|track| track.clock == Clock::Own);
        leaving.clear();
        leaving.extend(changing.map(|track| track.shown.id).filter(|&id| !predicted.is_culled(id)));
        leaving.sort_unstable();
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
        self.nearby.as_ref().is_some_and(|Nearby { ids, ended, .. }| {
            ids.get(id).is_none() && ended.binary_search_by_key(&id, |&(id, _)| id).is_err()
        })
    }

    fn is_leaving(&self, id: ObjectId) -> bool {
        self.nearby.as_ref().is_some_and(|nearby| nearby.leaving.binary_search(&id).is_ok())
    }

    /// Whether the last frame showed the object gone, or at a time that could pass `tick` before the
    /// next is verified.
    pub(crate) fn is_drawn_after(&self, id: ObjectId, tick: u64) -> bool {
        let moving = self.tracks.get(id).map(|track| (track.clock, track.moment.time));
        match moving.or_else(|| Some(self.clock_of_still(self.stills.get(id)?))) {
            Some((clock, time)) => clock != Clock::Verified && time.tick + LEAD_TICKS > tick,
            None => self.has_departed(id),
        }
    }

    /// Holds the own clock of a far object, last at `before`, within the verified ticks once the
    /// object is culled.
    pub(super) fn limit_far_time(
        &self,
        id: ObjectId,
        before: TickTime,
        time: TickTime,
    ) -> TickTime {
        match self.verified.ticks.back() {
            Some(newest)
                if before.tick <= newest.tick && self.is_far(id) && !self.is_leaving(id) =>
            {
                time.min(TickTime::end_of(newest.tick))
            }
            _ => time,
        }
    }
}
