//! Moving and turning objects.

use super::objects::Entry;
use super::{ObjectId, Outcome, Sim};
use crate::math::{Fx, Pose, Quat, Vec3};

/// The world is the cube within this of the origin.
const EDGE: Fx = Fx::from_int(32_000);

impl Sim<'_> {
    /// Moves an object. The view blends from where it was.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        self.place(self.entry(id)?, pose);
        Ok(())
    }

    /// [`set_pose`](Self::set_pose), keeping the rotation.
    pub fn set_position(&mut self, id: ObjectId, position: Vec3) -> Outcome {
        let rotation = self.objects.head(self.entry(id)?).pose.rotation;
        self.set_pose(id, Pose { position, rotation })
    }

    /// [`set_pose`](Self::set_pose), keeping the position.
    pub fn set_rotation(&mut self, id: ObjectId, rotation: Quat) -> Outcome {
        let position = self.objects.head(self.entry(id)?).pose.position;
        self.set_pose(id, Pose { position, rotation })
    }

    /// Puts an object somewhere without passing through what lies between. The view snaps.
    pub fn teleport(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        let entry = self.entry(id)?;
        let head = self.state.objects.head_mut(entry);
        head.teleports = head.teleports.wrapping_add(1);
        self.place(entry, pose);
        Ok(())
    }

    pub(super) fn place(&mut self, entry: Entry, pose: Pose) {
        let head = self.state.objects.head_mut(entry);
        head.pose = Pose::new(pose.position.map(|value| value.clamp(-EDGE, EDGE)), pose.rotation);
        head.is_at_edge = u8::from(head.pose.position != pose.position);
    }
}
