//! The broad phase: which triggers and visitors came near each other in this tick.
//!
//! A trigger and a collider that were found apart, both at rest, are not tested again until one of
//! them changes.

use alloc::vec::Vec;

use super::participants::{active_trigger, active_visitor, is_detected_by_its_trigger};
use super::sweep::{Path, Sweeper, TickTime, TriggerPair, Visit};
use crate::collision::{Aabb, LevelData, QuantizedAabb, Space, TOUCH_MARGIN};
use crate::math::units::Point;
use crate::schema::ObjectId;
use crate::stamps::RowStamps;
use crate::world::sim::{MotionPaths, MoveKind, Waypoint, path_pose};
use crate::world::state::{Entry, Group, MAX_TRIGGER_PAIRS, Snapshot};

/// Its memory is reused.
#[derive(Debug, Default)]
pub(crate) struct TriggerBroadPhase {
    sweeper: Sweeper,
    /// The colliders whose AABBs cover their paths for now, with their own AABBs.
    widened: Vec<(u64, QuantizedAabb)>,
    seen: RowStamps,
    /// The indices of the objects that have changed since, in order.
    changed: Vec<u32>,
}

/// The tick's moves, and the state that they led to.
struct Moves<'a> {
    state: &'a Snapshot,
    paths: &'a MotionPaths,
}

impl<'a> Moves<'a> {
    fn path_of(&self, entry: Entry) -> Path<'a> {
        let end = path_pose(&self.state.objects.header(entry).pose);
        Path { id: entry.id, waypoints: self.paths.of(entry.id), end }
    }

    fn candidate(&self, [trigger, visitor]: [Entry; 2]) -> Option<TriggerPair<'a>> {
        let (shape, mask) = active_visitor(self.state, visitor)?;
        let parts = active_trigger(self.state, trigger).filter(|it| it.layers & mask != 0)?;
        // Two triggers that detect each other are one pair.
        let is_twin = trigger.id > visitor.id
            && [trigger, visitor].iter().all(|&it| is_detected_by_its_trigger(self.state, it));
        (trigger.id != visitor.id && !is_twin && parts.geometry.aabb != QuantizedAabb::EMPTY).then(
            || {
                let paths = [trigger, visitor].map(|entry| self.path_of(entry));
                TriggerPair { trigger: parts, visitor: shape, mask, paths }
            },
        )
    }
}

impl TriggerBroadPhase {
    /// Adds every visit of this tick, in no particular order. Once the triggers are full, it looks
    /// for no more that begin, and returns false.
    pub(crate) fn run(
        &mut self,
        (state, space): (&Snapshot, &mut Space),
        paths: &MotionPaths,
        visits: &mut Vec<Visit>,
    ) -> bool {
        let moves = Moves { state, paths };
        for &pair in &state.trigger_pairs {
            let entries = state.find_live(pair[0]).zip(state.find_live(pair[1]));
            match entries.and_then(|entries| moves.candidate(entries.into())) {
                Some(candidate) => self.sweeper.sweep(&candidate, true, visits),
                None => visits.push(Visit { enter: None, pair, exit: TickTime::START }),
            }
        }
        let has_ended = |visit: &&Visit| visit.exit != TickTime::NEVER;
        let limit = MAX_TRIGGER_PAIRS + visits.iter().filter(has_ended).count();
        self.widen(&moves, space);
        let known = visits.len();
        if !self.find_near_changes(&moves, space, visits, limit) {
            // All of one object's pairs or none, since a broad phase finds them in any order.
            visits.truncate(known);
            for &entry in &state.objects.entries {
                if visits.len() >= limit {
                    break;
                }
                self.find_for_character(&moves, space, entry, visits);
                self.find_for_trigger(&moves, space, entry, visits);
            }
            self.seen.forget_all();
        }
        for (id, aabb) in self.widened.drain(..) {
            space.set_collider_aabb(id, aabb);
        }
        visits.len() < limit
    }

    /// False if the visits have reached the limit.
    fn find_near_changes(
        &mut self,
        moves: &Moves<'_>,
        space: &Space,
        visits: &mut Vec<Visit>,
        limit: usize,
    ) -> bool {
        let objects = &moves.state.objects;
        for entry in objects.entries_of(Group::Characters) {
            if visits.len() < limit {
                self.find_for_character(moves, space, entry, visits);
            }
        }
        if !moves.state.game.0.has_visiting_colliders {
            return visits.len() < limit;
        }
        let mut changed = core::mem::take(&mut self.changed);
        changed.clear();
        objects.visit_changes(&mut self.seen, |index| changed.push(index as u32));
        // Either list finds every pair, so the shorter one asks.
        let triggers = objects.group(Group::Triggers);
        let is_by_triggers = triggers.len() <= changed.len();
        for &index in if is_by_triggers { triggers } else { &changed } {
            let entry = objects.entries[index as usize];
            if visits.len() < limit {
                self.find_for_trigger(moves, space, entry, visits);
            }
            if visits.len() < limit && !is_by_triggers {
                self.find_for_collider((moves, space), entry, &changed, visits);
            }
        }
        self.changed = changed;
        let moved = moves.paths.waypoints.chunk_by(|a, b| a.id == b.id).map(|path| path[0].id);
        let unsettled = moved.chain(visits.iter().flat_map(|visit| visit.pair));
        unsettled.filter_map(|id| objects.index_of(id)).for_each(|index| self.seen.forget(index));
        visits.len() < limit
    }

    fn widen(&mut self, moves: &Moves<'_>, space: &mut Space) {
        let state = moves.state;
        for waypoints in moves.paths.waypoints.chunk_by(|a, b| a.id == b.id) {
            let Some(entry) = state.find_live(waypoints[0].id) else { continue };
            let (parts, pose) =
                (&state.prefab_type(entry).parts, &state.objects.header(entry).pose);
            let end = path_pose(pose);
            let path = Path { id: entry.id, waypoints, end };
            let collider = state.collider_of(entry).map(|it| (entry.id.raw(), it));
            let trigger = parts.trigger.as_ref().map(|it| (state.trigger_id(entry), it));
            for (id, part) in [collider, trigger].into_iter().flatten() {
                let now = space.broad_phase().collider_aabb(id);
                let Some(now) = now.filter(|&it| it != QuantizedAabb::EMPTY) else { continue };
                let turns = waypoints.iter().any(|it| it.rotation != pose.rotation);
                let aabb = if turns { aabb_of_any_rotation(&part.parts().0, end.0) } else { now };
                self.widened.push((id, now));
                space.set_collider_aabb(id, swept(&aabb, &path));
            }
        }
    }

    fn sweep_new(&mut self, moves: &Moves<'_>, pair: [Entry; 2], visits: &mut Vec<Visit>) {
        if moves.state.trigger_pairs.binary_search(&pair.map(|it| it.id)).is_err()
            && let Some(candidate) = moves.candidate(pair)
        {
            self.sweeper.sweep(&candidate, false, visits);
        }
    }

    /// A character looks for triggers.
    #[inline]
    fn find_for_character(
        &mut self,
        moves: &Moves<'_>,
        space: &Space,
        own: Entry,
        visits: &mut Vec<Visit>,
    ) {
        let Some(character) = moves.state.character_of(own) else { return };
        let bounds = swept(&character.aabb(), &moves.path_of(own)).grown(TOUCH_MARGIN);
        space.broad_phase().triggers_in(&bounds, |id| {
            if let Some(trigger) = moves.state.owner_of_part(id) {
                self.sweep_new(moves, [trigger, own], visits);
            }
        });
    }

    /// A trigger looks for the visitors that are not characters.
    fn find_for_trigger(
        &mut self,
        moves: &Moves<'_>,
        space: &Space,
        own: Entry,
        visits: &mut Vec<Visit>,
    ) {
        let (state, broad_phase) = (moves.state, space.broad_phase());
        if state.game.0.has_visiting_colliders
            && active_trigger(state, own).is_some()
            && let own_id = state.trigger_id(own)
            && let Some(aabb) = broad_phase.collider_aabb(own_id)
        {
            broad_phase.colliders_in(&aabb.grown(TOUCH_MARGIN), |id| {
                // What is detected of an object goes under its own id.
                if id != own_id
                    && let Some(other) = state.find_live(ObjectId::from_raw(id))
                    && state.character_of(other).is_none()
                {
                    self.sweep_new(moves, [own, other], visits);
                }
            });
        }
    }

    /// Such a visitor looks for the triggers that would find it, but for those among `asking`.
    fn find_for_collider(
        &mut self,
        (moves, space): (&Moves<'_>, &Space),
        own: Entry,
        asking: &[u32],
        visits: &mut Vec<Visit>,
    ) {
        let (state, broad_phase) = (moves.state, space.broad_phase());
        if state.character_of(own).is_none()
            && active_visitor(state, own).is_some()
            && let Some(aabb) = broad_phase.collider_aabb(own.id.raw())
        {
            broad_phase.triggers_in(&aabb.grown(TOUCH_MARGIN), |id| {
                if let Some(trigger) = state.owner_of_part(id)
                    && state.trigger_id(trigger) == id
                    && let Some(index) = state.objects.index_of(trigger.id)
                    && asking.binary_search(&(index as u32)).is_err()
                {
                    self.sweep_new(moves, [trigger, own], visits);
                }
            });
        }
    }
}

/// Around a shape whose origin is at `origin`, however it is turned.
fn aabb_of_any_rotation(shape: &LevelData, origin: Point) -> QuantizedAabb {
    let (min, max) = shape.geometry.aabb.corners();
    let reach = min.zip(max, |low, high| low.abs().max(high.abs())).length();
    QuantizedAabb::around(origin, Point::splat(reach + 1))
}

/// The swept AABB of one that is at the end of a path.
fn swept(bounds: &QuantizedAabb, path: &Path<'_>) -> QuantizedAabb {
    // Own moves and carrying add up, so together they can reach a point that no waypoint is at.
    let zero = Aabb { min: Point::ZERO, max: Point::ZERO };
    let (mut ranges, mut sums, mut end) = ([zero; 2], [Point::ZERO; 2], path.end.0);
    for &Waypoint { kind, position, .. } in path.waypoints.iter().rev() {
        let track = usize::from(kind == MoveKind::Carried);
        (sums[track], end) = (sums[track] + position - end, position);
        ranges[track] = ranges[track].union(&Aabb { min: sums[track], max: sums[track] });
    }
    let ((min, max), [own, carried]) = (bounds.corners(), ranges);
    QuantizedAabb::between(min + own.min + carried.min, max + own.max + carried.max)
}
