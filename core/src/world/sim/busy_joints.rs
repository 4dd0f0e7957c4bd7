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
            objects.visit_changes(&mut self.seen_objects, |index| {
                slots.extend(joints.attached(objects.entries[index].id, 0).map(|it| it as u32));
            });
            self.add_attached(state, state.objects.entries_of(Group::Characters).map(|it| it.id));
        }
    }

    pub(crate) fn add_attached(&mut self, state: &Snapshot, ids: impl Iterator<Item = ObjectId>) {
        if !state.lists.joints.is_empty() {
            let attached = ids.flat_map(|id| state.lists.joints.attached(id, 0));
            self.slots.extend(attached.map(|slot| slot as u32));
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
