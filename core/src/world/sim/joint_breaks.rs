//! What breaks a joint: too much force, or a teleport that tears it apart.

use super::context::Sim;
use crate::body::JointKind;
use crate::math::{Fx, Pose, Vec3};
use crate::world::game::{Joint, JointState};

/// A jump that opens a joint by less than this many metres is left to the solver.
const TEAR: Fx = Fx::HALF;

impl Sim<'_> {
    /// After the physics step.
    pub(crate) fn break_overloaded_joints(&mut self) {
        for place in 0..self.scratch.busy_joints.slots().len() {
            let slot = self.scratch.busy_joints.slots()[place] as usize;
            let exceeds = |load: Vec3, most: Fx| most > Fx::ZERO && load.length() > most;
            if let Some(JointState { record, progress, .. }) = self.lists.joints.get(slot)
                && (exceeds(progress.force, record.break_force)
                    || exceeds(progress.torque, record.break_torque))
            {
                self.break_joint(slot);
            }
        }
        self.scratch.busy_joints.finish(self.state);
    }

    fn break_joint(&mut self, slot: usize) {
        self.scratch.broken_joints.push(self.state.lists.joints.all()[slot]);
        self.remove_joint(slot);
    }

    /// Before the physics step, since the game may have moved both ends by then. The solver would
    /// drag a torn joint's ends together across the level.
    pub(crate) fn mend_torn_joints(&mut self) {
        let mut pending = core::mem::take(&mut self.scratch.joint_slots);
        self.scratch.busy_joints.add_changed(self.state);
        for place in 0..self.scratch.busy_joints.slots().len() {
            pending.push(self.scratch.busy_joints.slots()[place] as usize);
            // Each body is brought along at most once, since it has jumped from then on.
            while let Some(slot) = pending.pop() {
                let Some(joint) = self.lists.joints.get(slot) else { continue };
                let jumps = [0, 1].map(|end| self.has_jumped(joint, end));
                if jumps.contains(&true) && self.is_torn(joint) {
                    self.mend(slot, jumps, &mut pending);
                }
            }
        }
        self.scratch.joint_slots = pending;
        self.scratch.busy_joints.add_changed(self.state);
    }

    fn has_jumped(&self, joint: &JointState, end: usize) -> bool {
        let Some(entry) = self.find_live(joint.record.ends()[end]) else { return false };
        let header = self.objects.header(entry);
        // Between steps, a body moves only by being put somewhere.
        header.teleports != joint.progress.teleports[end]
            || self.body_of(entry).is_some() && header.pose != joint.progress.last_poses[end]
    }

    fn is_torn(&self, state: &JointState) -> bool {
        let joint = state.record.joint();
        gap(&joint, self.poses_of(joint.ends())) > gap(&joint, state.progress.last_poses) + TEAR
    }

    /// Brings the other end along if it is a body that has not jumped, and adds its joints to
    /// `pending`. Otherwise the joint breaks, unless it is a prefab's own to the world.
    fn mend(&mut self, slot: usize, jumps: [bool; 2], pending: &mut alloc::vec::Vec<usize>) {
        let state = self.lists.joints.all()[slot];
        let (joint, leader) = (state.record.joint(), usize::from(jumps[1]));
        let (ends, from) = (joint.ends(), state.progress.last_poses[leader]);
        let (to, other) = (self.end_of(ends[leader]).0, ends[1 - leader]);
        let body = self.find_live(other).filter(|&entry| self.body_of(entry).is_some());
        if let Some(entry) = body.filter(|_| !jumps[1 - leader]) {
            let pose = self.objects.header(entry).pose;
            self.teleport_alone(entry, moved_along(pose, from, to));
            pending.extend(self.lists.joints.attached(other, 0));
            return;
        }
        let is_kept = other.is_none() && state.progress.is_from_prefab != 0;
        let shifted = joint.shifted(moved_along(Pose::IDENTITY, from, to));
        if !is_kept || self.replace_joint(slot, &shifted).is_err() {
            self.break_joint(slot);
        }
    }
}

/// Where `pose` goes if it is fixed to something that moves from one pose to another.
pub(crate) fn moved_along(pose: Pose, from: Pose, to: Pose) -> Pose {
    if from.rotation == to.rotation {
        return Pose::new(pose.position - from.position + to.position, pose.rotation);
    }
    let turn = (to.rotation * from.rotation.inverse()).normalize();
    let position = to.position + turn * (pose.position - from.position);
    Pose::new(position, (turn * pose.rotation).normalize())
}

/// How far a joint's anchors are from where it allows them, with its objects at these poses.
fn gap(joint: &Joint, poses: [Pose; 2]) -> Fx {
    let [first, second] = joint.frames(poses);
    let offset = first.inverse_transform_point(second.position);
    let excess = |it: Fx| joint.limits.map_or(Fx::ZERO, |[min, max]| it - it.clamp(min, max));
    match joint.kind {
        JointKind::Fixed | JointKind::Hinge | JointKind::Ball => offset.length(),
        JointKind::Slider => Vec3 { x: excess(offset.x), ..offset }.length(),
        JointKind::Wheel => Vec3 { y: excess(offset.y), ..offset }.length(),
        JointKind::Distance => excess(offset.length()).abs(),
        JointKind::Filter => Fx::ZERO,
    }
}
