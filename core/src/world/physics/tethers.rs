//! Turns the tethers in the state into the solver's, and stores what it finds.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::character_impulses::CharacterImpulses;
use super::context::StepContext;
use super::joint_ends::{can_move, character_body, is_steep, keep_awake};
use super::roles::Role;
use crate::body::{DistanceJointState, JointDef, JointEnd, Rotation, SolverBody};
use crate::math::Vec3;
use crate::math::units::Point;
use crate::schema::PlainState;
use crate::world::state::{Entry, Group, Snapshot};

#[derive(Default)]
pub(super) struct Tethers {
    /// The objects that began the step with a connected joint.
    owners: Vec<Entry>,
    /// Those joints that the solver has, in the same order, with their indices there.
    solved: Vec<(Entry, u32)>,
}

impl Tethers {
    pub(super) fn begin(&mut self, state: &Snapshot) {
        let is_connected = |&entry: &Entry| {
            state.joint_of(entry).is_some()
                && !entry.is_deleted
                && state.objects.header(entry).is_new == 0
        };
        self.owners.clear();
        self.owners.extend(state.objects.entries_of(Group::Tethers).filter(is_connected));
    }

    /// Disconnects the joints that have lost the object at an end, and wakes what they held.
    pub(super) fn disconnect_orphans(&self, step: &mut StepContext<'_>, active: &mut ActiveSet) {
        for &entry in &self.owners {
            if let Some(&joint) = step.state.joint_of(entry)
                && (0..2).any(|end| step.state.locate_end(&joint, end).is_none())
            {
                joint.objects.into_iter().for_each(|id| active.wake(step.state, id));
                set_tether(step.state, entry, DistanceJointState::blank());
            }
        }
    }

    /// Queues each sleeping body whose joint's other end is awake or has moved.
    pub(super) fn wake_connected(&self, step: &StepContext<'_>, active: &mut ActiveSet) {
        for joint in self.owners.iter().filter_map(|&entry| step.state.joint_of(entry)) {
            let roles = joint.objects.map(|id| active.role_of(step.state, id));
            let is_awake = roles.iter().any(|role| matches!(role, Role::Awake(_)));
            if roles.contains(&Role::Sleeping) && (is_awake || is_driven(joint, step.state, active))
            {
                joint.objects.into_iter().for_each(|id| active.wake(step.state, id));
            }
        }
    }

    pub(super) fn add_constraints(
        &mut self,
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        impulses: &mut CharacterImpulses,
    ) {
        self.solved.clear();
        for &entry in &self.owners {
            let Some(&stored) = step.state.joint_of(entry) else { continue };
            let ends = [0, 1].map(|end| joint_end(step, active, impulses, &stored, end));
            if !can_move(step, &ends) {
                continue;
            }
            let def =
                JointDef { settings: &stored.settings(), ends, warm_start: &stored.warm_start() };
            self.solved.push((entry, step.solver.add_joint(&def)));
            if is_driven(&stored, step.state, active) {
                keep_awake(active, &ends);
            }
        }
    }

    pub(super) fn store(&self, step: &mut StepContext<'_>) {
        let mut solved = self.solved.iter().peekable();
        for &entry in &self.owners {
            let Some(mut stored) = step.state.joint_of(entry).copied() else { continue };
            if let Some(&(_, joint)) = solved.next_if(|(owner, _)| owner.id == entry.id) {
                stored.store(&step.solver.joint_result(joint));
            }
            step.state.mark_ends(&mut stored);
            set_tether(step.state, entry, stored);
        }
    }
}

fn set_tether(state: &mut Snapshot, entry: Entry, joint: DistanceJointState) {
    if let Some(offset) = state.prefab_type(entry).parts.tether
        && *state.objects.part::<DistanceJointState>(entry, offset) != joint
    {
        *state.objects.part_mut(entry, offset) = joint;
    }
}

/// Whether an end that is not a body has moved since the last step.
fn is_driven(joint: &DistanceJointState, state: &Snapshot, active: &ActiveSet) -> bool {
    (0..2).any(|end| {
        !matches!(active.role_of(state, joint.objects[end]), Role::Awake(_) | Role::Sleeping)
            && state.locate_end(joint, end).is_some_and(|it| it.0 != joint.last_points[end])
    })
}

fn joint_end(
    step: &mut StepContext<'_>,
    active: &ActiveSet,
    impulses: &mut CharacterImpulses,
    joint: &DistanceJointState,
    end: usize,
) -> JointEnd {
    let locate = |end: usize| step.state.locate_end(joint, end).unwrap_or_default();
    let in_world = |point: Vec3| Point::of(point).clamped_to_world();
    let ((point, teleports), other) = (locate(end), in_world(locate(1 - end).0));
    let point = in_world(point);
    if let Role::Awake(index) = active.role_of(step.state, joint.objects[end]) {
        let centre = active.bodies[index as usize].placed.centre;
        return JointEnd { body: Some(index), centre, anchor: point, rotation: Rotation::IDENTITY };
    }
    // Anything else has made its move already, so the end starts from where it was.
    let has_jumped = teleports != joint.teleports[end];
    let moved = if has_jumped { Point::ZERO } else { point - in_world(joint.last_points[end]) };
    let mut velocity = step.timing.velocity(moved);
    let motion = (&mut velocity, Point::ZERO);
    let body = character_body(step, impulses, joint.objects[end], motion, is_steep(other - point));
    let is_moving = velocity != Point::ZERO;
    let body = body.or_else(|| {
        is_moving.then(|| step.solver.add_body(SolverBody::kinematic(velocity, &step.timing)))
    });
    let anchor = point - step.timing.travel(velocity);
    JointEnd { body, centre: anchor, anchor, rotation: Rotation::IDENTITY }
}
