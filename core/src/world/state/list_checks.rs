//! Refuses loaded joints, child links and past poses that a tick could not have left.

use super::snapshot::Snapshot;
use crate::FileError;
use crate::world::game::{ChildLink, JointState};

impl Snapshot {
    pub(crate) fn check_lists(&self) -> Result<(), FileError> {
        let (joints, links) = (self.lists.joints.all(), &self.lists.children);
        let is_whole = |link: &ChildLink| {
            let [parent, child] = [link.parent, link.child].map(|id| self.objects.index_of(id));
            parent.is_some() && parent < child
        };
        let cause = if self.stored_bytes() > self.game.0.max_state_bytes {
            "the objects and joints hold more than max_state_bytes"
        } else if !links.is_sorted_by(|a, b| a.child < b.child) || !links.iter().all(is_whole) {
            "a child or its parent is missing, or is out of order"
        } else if !joints.iter().enumerate().all(|(slot, joint)| self.is_sound(slot, joint)) {
            "a joint's id, objects or settings cannot be used"
        } else if !self.is_history_sound() {
            "the history is out of order, or is of a game that does not rewind"
        } else {
            return Ok(());
        };
        Err(FileError::Malformed { offset: 0, cause })
    }

    fn is_sound(&self, slot: usize, JointState { record, progress, .. }: &JointState) -> bool {
        let joint = record.joint();
        self.lists.joints.slot_of(progress.id) == Some(slot)
            && !progress.id.is_none()
            && self.has_ends(record.ends())
            && joint.object != joint.connected
            && record.is_canonical()
            && joint.check_settings().is_ok()
    }
}
