//! The undo log of a callback, for what is not in an object's record or in the space.
//!
//! Records and colliders note their own changes, and motion paths only grow. Whatever else a call on
//! [`Sim`] can change must be noted as a [`Change`], or a failed callback would leave it behind.

use super::context::Sim;

/// One thing that the running callback has done.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// It created the last object.
    Created,
    /// It deleted the last of `Scratch::deleted`.
    Deleted,
    /// It created the last joint.
    CreatedJoint,
    /// It changed or removed the joint in this slot, which was the last of `Scratch::old_joints`.
    ChangedJoint(u32),
    /// It switched the level's collider with this index.
    Switched(u32),
    /// It raised the last event.
    Raised,
    /// It queued signals, from these lengths of the queue.
    Signalled([u32; 2]),
    /// It noted the last character intent.
    NotedIntent,
    /// It replaced this `Globals::next_level`.
    ChoseLevel(u32),
    /// It set `Scratch::needs_depenetration`.
    MarkedForDepenetration,
}

impl Sim<'_> {
    /// Takes back the log, newest first.
    pub(crate) fn undo_changes(&mut self) {
        while let Some(change) = self.scratch.changes.pop() {
            self.take_back(change);
        }
    }

    fn take_back(&mut self, change: Change) {
        let objects = &mut self.state.objects;
        match change {
            Change::Created => {
                if let Some(entry) = objects.pop(self.game) {
                    self.space.remove_character(entry.id.raw());
                    self.state.unlink_child(entry.id);
                }
            }
            Change::Deleted => {
                if let Some(index) = self.scratch.deleted.pop() {
                    let entry = objects.set_deleted(index as usize, false);
                    self.state.character_of(entry).inspect(|it| it.sync(self.space));
                }
            }
            Change::CreatedJoint => self.take_back_joint(None),
            Change::ChangedJoint(slot) => self.take_back_joint(Some(slot)),
            Change::Switched(index) => self.switch_level_collider(index),
            Change::Raised => self.scratch.events.pop(),
            Change::Signalled(before) => self.scratch.signals.truncate(before),
            Change::NotedIntent => _ = self.scratch.intents.pop(),
            Change::ChoseLevel(before) => self.state.globals.next_level = before,
            Change::MarkedForDepenetration => self.scratch.needs_depenetration = false,
        }
    }
}
