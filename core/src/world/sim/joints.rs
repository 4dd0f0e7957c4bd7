//! Creating, changing and deleting joints.

use super::change::Change;
use super::context::Sim;
use crate::schema::{ObjectId, PlainState, mix};
use crate::world::game::{Joint, JointId, JointRecord, JointState, Outcome, SimError};
use crate::world::state::sync_ignored_pair;

impl Sim<'_> {
    /// Creates a joint, which lasts until it breaks or is deleted, or the object at an end is.
    pub fn create_joint(&mut self, joint: Joint) -> Result<JointId, SimError> {
        self.check_new_joint(&joint)?;
        let seed = if joint.key == 0 { self.next_spawn() } else { 0 };
        Ok(self.insert_joint(&joint, seed, false))
    }

    /// Changes anything of a joint but its kind, its objects and its key. A refusal changes nothing.
    #[doc(alias("set_joint", "set_motor", "steer"))]
    pub fn update_joint(&mut self, id: JointId, change: impl FnOnce(&mut Joint)) -> Outcome {
        let slot = self.lists.joints.slot_of(id).ok_or(SimError::NoJoint(id))?;
        let mut joint = self.lists.joints.all()[slot].record.joint();
        change(&mut joint);
        self.replace_joint(slot, &joint)
    }

    /// Deletes a joint, with no callback, and returns whether there was one.
    pub fn delete_joint(&mut self, id: JointId) -> bool {
        self.lists.joints.slot_of(id).map(|slot| self.remove_joint(slot)).is_some()
    }

    /// Stops two objects from colliding with each other, or lets them again. It holds for bodies,
    /// characters and kinematic colliders, and not for queries or triggers. It makes or deletes a
    /// [filter joint](Joint::filter), so the pair's other joints still have their say.
    pub fn ignore_collision(&mut self, a: ObjectId, b: ObjectId, is_ignored: bool) -> Outcome {
        let (object, connected) = (a.max(b), a.min(b));
        let filter = Joint::filter(object, connected).with_key(connected.raw());
        let id = JointId::of(object, filter.key);
        if !is_ignored {
            self.delete_joint(id);
        } else if self.lists.joints.slot_of(id).is_none() {
            self.entry(connected)?;
            self.create_joint(filter)?;
        }
        Ok(())
    }

    /// Creates the active level's joint with this index.
    pub(crate) fn insert_level_joint(&mut self, index: usize) -> Outcome {
        let joint = &self.game.levels[self.level() as usize].joints[index];
        self.check_new_joint(joint)?;
        self.insert_joint(joint, mix(u64::MAX, index as u64), false);
        Ok(())
    }

    fn check_new_joint(&self, joint: &Joint) -> Outcome {
        joint.check()?;
        let connected = Some(joint.connected).filter(|id| !id.is_none());
        for id in [joint.object].into_iter().chain(connected) {
            self.find_live(id).ok_or(SimError::NoObject(id))?;
        }
        let is_taken = |key| self.lists.joints.slot_of(JointId::of(joint.object, key)).is_some();
        if joint.object == joint.connected {
            return Err(SimError::BadJoint("a joint cannot tie an object to itself"));
        } else if joint.key != 0 && is_taken(joint.key) {
            return Err(SimError::BadJoint("the object already has a joint with that `key`"));
        }
        self.check_room(size_of::<JointState>())
    }

    /// `joint` has been checked. If it has no key, its id comes from `seed`.
    pub(super) fn insert_joint(
        &mut self,
        joint: &Joint,
        seed: u64,
        is_from_prefab: bool,
    ) -> JointId {
        let mut id = JointId::of(joint.object, if joint.key == 0 { seed } else { joint.key });
        // A placed object that returns with its level counts its spawns from the start again.
        while self.lists.joints.slot_of(id).is_some() {
            id = JointId::of(joint.object, mix(id.raw(), self.tick()));
        }
        let record = JointRecord::of(&joint.fitted(self.poses_of(joint.ends())));
        let mut state = JointState { record, ..JointState::blank() };
        (state.progress.id, state.progress.is_from_prefab) = (id, is_from_prefab.into());
        state.progress = self.with_poses_marked(&state);
        self.write_joint(joint.ends(), |sim| {
            sim.state.lists.joints.push(state);
            Change::CreatedJoint
        });
        id
    }

    pub(super) fn replace_joint(&mut self, slot: usize, joint: &Joint) -> Outcome {
        let before = self.lists.joints.all()[slot];
        let old = &before.record;
        if (joint.kind, joint.ends(), joint.key) != (old.kind(), old.ends(), old.key) {
            let cause = "a joint keeps its `kind`, `object`, `connected` and `key`";
            return Err(SimError::BadJoint(cause));
        }
        joint.check()?;
        let record = JointRecord::of(&joint.fitted(self.poses_of(joint.ends())));
        if record != *old {
            self.overwrite_joint(slot, JointState { record, ..before });
        }
        Ok(())
    }

    pub(super) fn remove_joint(&mut self, slot: usize) {
        let mut joint = self.lists.joints.all()[slot];
        joint.progress.is_removed = 1;
        self.overwrite_joint(slot, joint);
    }

    pub(super) fn remove_joints_of(&mut self, id: ObjectId) {
        let mut next = self.lists.joints.attached(id, 0).next();
        while let Some(slot) = next {
            self.remove_joint(slot);
            next = self.lists.joints.attached(id, slot + 1).next();
        }
    }

    fn overwrite_joint(&mut self, slot: usize, joint: JointState) {
        self.write_joint(joint.record.ends(), |sim| {
            sim.scratch.old_joints.push(sim.state.lists.joints.all()[slot]);
            sim.state.lists.joints.set(slot, joint);
            Change::ChangedJoint(slot as u32)
        });
    }

    /// Makes a change to a joint between `ends`, wakes them, and tells the space if they collide.
    fn write_joint(
        &mut self,
        ends @ [a, b]: [ObjectId; 2],
        write: impl FnOnce(&mut Self) -> Change,
    ) {
        let was_ignored = self.lists.joints.ignores(a, b);
        let change = write(self);
        self.scratch.changes.push(change);
        ends.into_iter().for_each(|id| self.state.wake(id));
        if self.lists.joints.ignores(a, b) != was_ignored {
            sync_ignored_pair(self.state, ends, self.space);
            // A character may be inside the other, or may have been standing on it.
            for entry in ends.map(|id| self.find_live(id)).into_iter().flatten() {
                self.mark_for_depenetration(entry);
            }
        }
    }

    /// Takes back the change to the joint in `slot`, or else the creation of the last joint.
    pub(super) fn take_back_joint(&mut self, slot: Option<u32>) {
        let joints = &mut self.state.lists.joints;
        let joint = match slot {
            Some(slot) => {
                self.scratch.old_joints.pop().inspect(|&it| joints.set(slot as usize, it))
            }
            None => joints.pop(),
        };
        if let Some(joint) = joint {
            sync_ignored_pair(self.state, joint.record.ends(), self.space);
        }
    }
}
