//! Moving and turning objects, with their built-in parts.

use super::objects::Entry;
use super::{ObjectId, Outcome, Sim};
use crate::collision::WORLD_EXTENT;
use crate::math::{Pose, Quat, Vec3};

impl Sim<'_> {
    /// Moves an object, and the view blends from where it was. A collider sweeps there, carrying
    /// and pushing characters; a character is simply put there.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        let entry = self.entry(id)?;
        let pose = self.write_pose(entry, pose);
        let parts = &self.game.prefabs[usize::from(entry.prefab)].parts;
        if parts.collider.is_some() {
            self.space.move_collider(id.raw(), pose);
        }
        if parts.trigger.is_some() && self.exists(id) {
            self.state.mirror_trigger(entry, self.space);
        }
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

    /// Puts an object somewhere without passing through what lies between. The view snaps, and a
    /// collider leaves its riders behind.
    pub fn teleport(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        let entry = self.entry(id)?;
        let head = self.state.objects.head_mut(entry);
        head.teleports = head.teleports.wrapping_add(1);
        self.put(entry, pose);
        Ok(())
    }

    pub(super) fn put(&mut self, entry: Entry, pose: Pose) {
        self.write_pose(entry, pose);
        self.mirror_if_alive(entry);
    }

    /// A deleted object may still act in its own callback, but must not come back into the space.
    pub(super) fn mirror_if_alive(&mut self, entry: Entry) {
        if self.exists(entry.id) {
            self.state.mirror_object(entry, self.space);
        }
    }

    #[inline]
    fn write_pose(&mut self, entry: Entry, pose: Pose) -> Pose {
        let position = pose.position.map(|value| value.clamp(-WORLD_EXTENT, WORLD_EXTENT));
        let head = self.state.objects.head_mut(entry);
        head.pose = Pose::new(position, pose.rotation);
        head.is_at_edge = u8::from(position != pose.position);
        head.pose
    }
}
