//! The active set: which bodies are awake in this step. It wakes whatever they are about to touch.

use alloc::vec::Vec;

use super::awake_body::{AwakeBody, Leg};
use super::context::StepContext;
use super::kinematic::MovingKinematic;
use super::manifold_cache::SnappedBodies;
use super::roles::{Role, Roles};
use crate::body::{PlacedBody, RelativeSweep, SPECULATIVE_DISTANCE, StaticContactFinder};
use crate::collision::{Collider, QuantizedAabb, Surface};
use crate::math::Pose;
use crate::math::units::{ONE, Point};
use crate::schema::ObjectId;
use crate::world::game::COLLIDER_OFF;
use crate::world::state::Snapshot;

#[derive(Default)]
pub(super) struct ActiveSet {
    /// Each has the solver body with its own index.
    pub(super) bodies: Vec<AwakeBody>,
    pub(super) kinematics: Vec<MovingKinematic>,
    /// An awake body's index beside the id of each idle kinematic collider near it.
    pub(super) idle_neighbours: Vec<(u32, ObjectId)>,
    pub(super) grid: SnappedBodies,
    roles: Roles,
    /// Indices of objects, as in the wake queue.
    changed: Vec<u32>,
    wake_queue: Vec<u32>,
    islands_to_wake: Vec<u64>,
    static_contacts: StaticContactFinder,
}

impl ActiveSet {
    /// Gives each object its role. A body that is awake joins the wake queue.
    pub(super) fn begin(&mut self, step: &mut StepContext<'_>) {
        self.bodies.clear();
        self.kinematics.clear();
        self.idle_neighbours.clear();
        self.wake_queue.clear();
        self.roles.list_changed(step.state, &mut self.changed);
        for place in 0..self.changed.len() {
            let index = self.changed[place] as usize;
            let (role, island) = self.classify(step, index);
            self.roles.set(index, role, island);
        }
    }

    /// An object's role, and the island that it sleeps in.
    fn classify(&mut self, step: &mut StepContext<'_>, index: usize) -> (Role, u64) {
        let entry = step.state.objects.entries[index];
        let parts = &step.game.prefabs[usize::from(entry.prefab)].parts;
        let Some(collider) = parts.collider.as_ref().filter(|_| !entry.is_deleted) else {
            return (Role::None, 0);
        };
        let header = step.state.objects.header(entry);
        let (is_new, is_on) = (header.is_new != 0, header.part_flags & COLLIDER_OFF == 0);
        if step.state.objects.culled.contains(index) {
            return (if is_on { Role::IdleKinematic } else { Role::None }, 0);
        }
        let role = match (step.state.body_of(entry), parts.previous_pose) {
            (Some(_), _) if is_new || !is_on => Role::None,
            (Some((body, _)), _) if body.is_sleeping() => return (Role::Sleeping, body.island()),
            (Some(_), _) => {
                self.wake_queue.push(index as u32);
                self.roles.unsettle(index);
                Role::None
            }
            (None, Some(offset)) => {
                let poses = [*step.state.objects.part(entry, offset), header.pose];
                if poses[0] != poses[1] {
                    *step.state.objects.part_mut(entry, offset) = poses[1];
                    self.roles.unsettle(index);
                }
                if is_on { self.add_kinematic(entry.id, collider, poses) } else { Role::None }
            }
            (None, None) => Role::None,
        };
        (role, 0)
    }

    fn add_kinematic(&mut self, id: ObjectId, collider: &Collider, poses: [Pose; 2]) -> Role {
        let Some(kinematic) = MovingKinematic::new(id, collider, poses) else {
            return Role::IdleKinematic;
        };
        self.kinematics.push(kinematic);
        Role::MovingKinematic(self.kinematics.len() as u32 - 1)
    }

    pub(super) fn role_of(&self, state: &Snapshot, id: ObjectId) -> Role {
        state.objects.index_of(id).map_or(Role::None, |index| self.roles.get(index))
    }

    /// Two awake bodies with the older first, if they collide.
    pub(super) fn pair_of(&self, state: &Snapshot, first: u32, second: u32) -> Option<[u32; 2]> {
        let [a, b] = [first, second].map(|index| &self.bodies[index as usize]);
        let pair = if a.index < b.index { [first, second] } else { [second, first] };
        (a.collides_with(b.surface, b.mask) && !a.ignores(state, b.entry.id)).then_some(pair)
    }

    pub(super) fn has_sleepers(&self) -> bool {
        self.roles.has_sleepers()
    }

    pub(super) fn has_queued(&self) -> bool {
        !self.wake_queue.is_empty()
    }

    pub(super) const fn has_idle_kinematics(&self) -> bool {
        self.roles.has_idle_kinematics()
    }

    /// Queues the object if it is a sleeping body.
    pub(super) fn wake(&mut self, state: &Snapshot, id: ObjectId) {
        let index =
            state.objects.index_of(id).filter(|&index| self.roles.get(index) == Role::Sleeping);
        self.wake_queue.extend(index.map(|index| index as u32));
    }

    /// Queues the sleeping bodies in `aabb` of which `is_touched` holds, given their layer and mask.
    pub(super) fn wake_touched(
        &mut self,
        step: &StepContext<'_>,
        aabb: &QuantizedAabb,
        mut is_touched: impl FnMut(&PlacedBody, Surface, u32) -> bool,
    ) {
        let state = &*step.state;
        step.space.broad_phase().colliders_in(aabb, |id| {
            let index = state.objects.index_of(ObjectId::from_raw(id));
            let Some(index) = index.filter(|&index| self.roles.get(index) == Role::Sleeping) else {
                return;
            };
            let entry = state.objects.entries[index];
            if let Some((body, part)) = state.body_of(entry)
                && let Some((placed, _)) = state.placed_body(entry)
                && is_touched(&placed, part.surface, body.mask())
            {
                self.wake_queue.push(index as u32);
            }
        });
    }

    pub(super) fn wake_touched_by_kinematics(&mut self, step: &StepContext<'_>) {
        let kinematics = core::mem::take(&mut self.kinematics);
        let mut finder = core::mem::take(&mut self.static_contacts);
        for kinematic in &kinematics {
            self.wake_touched(step, &kinematic.aabb, |body, _, mask| {
                let (travel, margin, slop) = (Point::ZERO, SPECULATIVE_DISTANCE, body.shape.slop());
                let at_rest = RelativeSweep { travel, margin, slop };
                let (leg, slices, mut is_touched) =
                    (Leg::at_rest(body.clone()), kinematic.slices(), false);
                for slice in 0..slices {
                    let times = [slice, slice + 1].map(|end| ONE * end / slices);
                    let (geometry, sweep, _) =
                        kinematic.meet(&leg, (times, at_rest), mask, &step.timing);
                    finder.visit_body(&geometry, body, &sweep, |_, _| is_touched = true);
                }
                is_touched
            });
        }
        (self.kinematics, self.static_contacts) = (kinematics, finder);
    }

    /// Wakes the queued bodies and their islands, and queues the sleepers that those could touch.
    pub(super) fn wake_queued(&mut self, step: &mut StepContext<'_>) {
        self.queue_islands(step.state);
        // The queue was filled in an order that depends on the broad phase's history.
        self.wake_queue.sort_unstable();
        self.wake_queue.dedup();
        let first = self.bodies.len();
        for index in self.wake_queue.drain(..) {
            self.roles.unsettle(index as usize);
            if self.roles.get(index as usize) == Role::Sleeping {
                step.state.wake(step.state.objects.entries[index as usize].id);
            }
            if let Some(awake) = AwakeBody::new(step, &mut self.grid, index) {
                self.roles.set(index as usize, Role::Awake(self.bodies.len() as u32), 0);
                self.bodies.push(awake);
            }
        }
        if self.has_sleepers() || self.has_idle_kinematics() {
            (first..self.bodies.len()).for_each(|index| self.find_neighbours(step, index));
        }
    }

    /// Queues every body that fell asleep together with a queued one.
    fn queue_islands(&mut self, state: &Snapshot) {
        let island_of = |index: u32| {
            state.body_of(state.objects.entries[index as usize]).map_or(0, |it| it.0.island())
        };
        let islands = &mut self.islands_to_wake;
        islands.clear();
        islands.extend(self.wake_queue.iter().map(|&it| island_of(it)).filter(|&it| it != 0));
        if !islands.is_empty() {
            islands.sort_unstable();
            self.wake_queue.extend(self.roles.sleepers_in(islands));
        }
    }

    /// Queues the sleepers that an awake body could touch, and lists the idle kinematics near it.
    fn find_neighbours(&mut self, step: &StepContext<'_>, index: usize) {
        let (awake, state) = (&self.bodies[index], &*step.state);
        let leg = awake.predicted_leg([0, ONE]);
        let aabb = awake.aabb.grown(Point::splat(SPECULATIVE_DISTANCE / 2));
        step.space.broad_phase().colliders_in(&aabb, |id| {
            let id = ObjectId::from_raw(id);
            let Some(other) = state.objects.index_of(id) else { return };
            match self.roles.get(other) {
                Role::IdleKinematic if !awake.passes_through(state, id) => {
                    self.idle_neighbours.push((index as u32, id))
                }
                Role::Sleeping if awake.meets_sleeper(step, (&leg, id), &awake.sweep()) => {
                    self.wake_queue.push(other as u32);
                }
                _ => {}
            }
        });
    }
}
