//! Reads of joints.

use super::snapshot::Snapshot;
use crate::math::{Fx, Pose, Vec3};
use crate::schema::ObjectId;
use crate::world::game::{Joint, JointId, JointProgress, JointState};

/// Where a joint is, and what it did in the last step that solved it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointStatus {
    /// Its angle in radians, or its travel or length in metres: what its limits measure.
    pub position: Fx,
    /// How fast that changes.
    pub speed: Fx,
    /// On its `object`, along the world's axes, in newtons.
    pub force: Vec3,
    /// Likewise, in newton metres.
    pub torque: Vec3,
    /// Its anchor on its `object`, in the world. The axis is the frame's +x.
    pub frame: Pose,
    /// The same on `connected`. A wheel's suspension is along this frame's +y.
    pub connected_frame: Pose,
}

impl Snapshot {
    /// A copy of the joint, with its connected anchor and rest rotation filled in.
    pub fn joint(&self, id: JointId) -> Option<Joint> {
        Some(self.joint_state(id)?.record.joint())
    }

    /// The joint's position, speed, force and torque, and where its ends are.
    pub fn joint_status(&self, id: JointId) -> Option<JointStatus> {
        let JointState { record, progress, .. } = self.joint_state(id)?;
        let [connected_frame, frame] = record.joint().frames(self.poses_of(record.ends()));
        let (position, speed) = (progress.position, progress.speed);
        let (force, torque) = (progress.force, progress.torque);
        Some(JointStatus { position, speed, force, torque, frame, connected_frame })
    }

    /// The joints that have an end on the object, in creation order.
    pub fn joints(&self, id: ObjectId) -> impl Iterator<Item = JointId> {
        self.lists.joints.attached(id, 0).map(|slot| self.lists.joints.all()[slot].progress.id)
    }

    /// Every joint, in creation order.
    pub fn all_joints(&self) -> impl Iterator<Item = JointId> {
        self.lists.joints.iter().map(|joint| joint.progress.id)
    }

    /// Whether a joint, or [`ignore_collision`](crate::world::Sim::ignore_collision), keeps the two
    /// objects from colliding.
    #[inline]
    pub fn is_collision_ignored(&self, a: ObjectId, b: ObjectId) -> bool {
        self.lists.joints.ignores(a, b)
    }

    fn joint_state(&self, id: JointId) -> Option<&JointState> {
        self.lists.joints.get(self.lists.joints.slot_of(id)?)
    }

    pub(crate) fn has_ends(&self, [connected, object]: [ObjectId; 2]) -> bool {
        self.exists(object) && (connected.is_none() || self.exists(connected))
    }

    /// The pose and the teleport count of the object at a joint's end, or of the world.
    pub(crate) fn end_of(&self, id: ObjectId) -> (Pose, u8) {
        let header = self.find_live(id).map(|entry| self.objects.header(entry));
        header.map_or((Pose::IDENTITY, 0), |header| (header.pose, header.teleports))
    }

    pub(crate) fn poses_of(&self, ends: [ObjectId; 2]) -> [Pose; 2] {
        ends.map(|id| self.end_of(id).0)
    }

    /// A joint's progress, with the objects at its ends where they are now.
    pub(crate) fn with_poses_marked(&self, joint: &JointState) -> JointProgress {
        let ends = joint.record.ends().map(|id| self.end_of(id));
        let (last_poses, teleports) = (ends.map(|end| end.0), ends.map(|end| end.1));
        JointProgress { last_poses, teleports, ..joint.progress }
    }
}
