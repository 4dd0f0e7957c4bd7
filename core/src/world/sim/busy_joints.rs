//! The joints that a physics step must look at. A joint that has not changed, between two objects
//! that have not changed and are neither awake bodies nor characters, has nothing to do.

use alloc::vec::Vec;

use crate::schema::ObjectId;
use crate::stamps::RowStamps;
use crate::world::state::{Group, Snapshot};

#[derive(Default)]
pub(crate) struct BusyJoints {
    seen_objects: RowStamps,
    seen_joints: RowStamps,
    /// Indices of objects.
    changed: Vec<u32>,
    /// In order.
    slots: Vec<u32>,
}

impl BusyJoints {
    pub(crate) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Adds the joints that have changed, or have an end that has or that is a character.
    pub(crate) fn add_changed(&mut self, state: &mut Snapshot) {
        state.objects.stamp_changes();
        let (objects, joints, slots) = (&state.objects, &state.lists.joints, &mut self.slots);
        self.seen_joints.catch_up(joints.stamps(), |slot| slots.push(slot as u32));
        if !joints.is_empty() {
            let mut changed = core::mem::take(&mut self.changed);
            objects.visit_changes(&mut self.seen_objects, |index| changed.push(index as u32));
            changed.extend(objects.group(Group::Characters));
            self.add_attached(state, changed.drain(..).map(|it| objects.entries[it as usize].id));
            self.changed = changed;
        }
    }

    pub(crate) fn add_attached(
        &mut self,
        state: &Snapshot,
        ids: impl ExactSizeIterator<Item = ObjectId>,
    ) {
        let joints = &state.lists.joints;
        // To look at a joint that has nothing to do is harmless, and as quick as a search for one.
        if ids.len() >= joints.all().len() {
            self.slots.clear();
            self.slots.extend(0..joints.all().len() as u32);
        } else {
            self.slots.extend(ids.flat_map(|id| joints.attached(id, 0)).map(|slot| slot as u32));
            self.slots.sort_unstable();
            self.slots.dedup();
        }
    }

    /// Ends a step. A joint that the step changed is looked at again, even after a rollback.
    pub(crate) fn finish(&mut self, state: &Snapshot) {
        for slot in self.slots.drain(..).map(|slot| slot as usize) {
            if !self.seen_joints.matches(slot, state.lists.joints.stamps()) {
                self.seen_joints.forget(slot);
            }
        }
    }
}
