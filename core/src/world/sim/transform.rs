//! Moving, turning and teleporting objects, with their built-in parts.

use super::context::Sim;
use super::paths::MoveKind;
use crate::collision::WORLD_EXTENT;
use crate::math::{Pose, Quat, Vec3};
use crate::schema::ObjectId;
use crate::world::game::Outcome;
use crate::world::state::{Entry, sync_object, sync_trigger};

impl Sim<'_> {
    /// Moves an object, and the view blends from where it was. A collider sweeps there, carrying
    /// and pushing characters; a character is put there, and pushed clear of what it lands in; so
    /// is a body, which keeps its velocity and brings its children. Triggers notice what lies on
    /// the way, but not for a character or a body.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        self.change_pose(id, |_| pose)
    }

    /// [`set_pose`](Self::set_pose), keeping the rotation.
    pub fn set_position(&mut self, id: ObjectId, position: Vec3) -> Outcome {
        self.change_pose(id, |pose| Pose { position, ..pose })
    }

    /// [`set_pose`](Self::set_pose), keeping the position. A character's rotation is only its
    /// facing, which a turning platform turns too.
    pub fn set_rotation(&mut self, id: ObjectId, rotation: Quat) -> Outcome {
        self.change_pose(id, |pose| Pose { rotation, ..pose })
    }

    #[inline]
    fn change_pose(&mut self, id: ObjectId, change: impl FnOnce(Pose) -> Pose) -> Outcome {
        self.move_to(self.entry(id)?, change, true);
        Ok(())
    }

    #[inline]
    fn move_to(&mut self, entry: Entry, change: impl FnOnce(Pose) -> Pose, with_children: bool) {
        let (id, parts) = (entry.id, &self.game.prefabs[usize::from(entry.prefab)].parts);
        if parts.character.is_some() {
            self.flush_collider_moves();
        }
        let before = self.objects.header(entry).pose;
        let pose = change(before);
        if parts.body.is_some() {
            if pose != before {
                self.warp(entry, pose);
                if with_children {
                    self.bring_children(entry, before, Self::put_alone);
                }
            }
        } else if parts.character.is_none() {
            let pose = self.write_pose(entry, pose);
            if parts.collider.is_some() {
                self.space.move_collider(id.raw(), pose);
            }
        } else if pose.position == before.position {
            self.state.objects.header_mut(entry).pose = pose;
        } else {
            self.warp(entry, pose);
        }
        sync_trigger(self.state, entry, self.space);
        if self.game.has_triggers {
            let is_put = parts.character.is_some() || parts.body.is_some();
            let is_put = is_put && pose.position != before.position;
            self.track(
                entry,
                if is_put { MoveKind::Teleported } else { MoveKind::Driven },
                &before,
            );
        }
    }

    fn put_alone(&mut self, entry: Entry, pose: Pose) {
        self.move_to(entry, |_| pose, false);
    }

    /// Puts an object somewhere without passing through what lies between. The view snaps, a
    /// collider leaves its riders behind, and a motor or a body keeps its velocity. Its children go
    /// with it.
    pub fn teleport(&mut self, id: ObjectId, pose: Pose) -> Outcome {
        let entry = self.entry(id)?;
        self.flush_collider_moves();
        let before = self.objects.header(entry).pose;
        self.teleport_alone(entry, pose);
        self.bring_children(entry, before, Self::teleport_alone);
        Ok(())
    }

    pub(super) fn teleport_alone(&mut self, entry: Entry, pose: Pose) {
        let header = self.state.objects.header_mut(entry);
        header.teleports = header.teleports.wrapping_add(1);
        let before = header.pose;
        self.warp(entry, pose);
        self.track(entry, MoveKind::Teleported, &before);
    }

    /// Sets the pose with no sweep.
    pub(super) fn warp(&mut self, entry: Entry, pose: Pose) {
        self.write_pose(entry, pose);
        if let Some(character) = self.state.character_mut(entry) {
            *character = character.with_id(entry.id.raw());
            character.teleport(pose.position);
            self.space.drop_lead(entry.id.raw());
            self.mark_for_depenetration(entry);
        }
        self.replace_parts(entry);
    }

    /// Puts the object's parts into the space anew, and marks the characters at both ends for
    /// depenetration.
    pub(super) fn replace_parts(&mut self, entry: Entry) {
        self.disturb_around(entry);
        sync_object(self.state, entry, self.space);
        self.disturb_around(entry);
    }

    #[inline]
    fn write_pose(&mut self, entry: Entry, pose: Pose) -> Pose {
        let position = pose.position.map(|value| value.clamp(-WORLD_EXTENT, WORLD_EXTENT));
        let header = self.state.objects.header_mut(entry);
        header.pose = Pose::new(position, pose.rotation);
        header.is_at_edge = u8::from(position != pose.position);
        header.pose
    }
}
