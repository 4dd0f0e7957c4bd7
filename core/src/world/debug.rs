//! What the `lockstride` command's window needs in order to show any world. None of it is promised.

use alloc::{string::String, vec::Vec};

use super::{ObjectId, Snapshot};
use crate::collision::Collider;

#[doc(hidden)]
impl Snapshot {
    /// The name and value of each of the object's fields, as a [`Difference`](super::Difference)
    /// would give them.
    pub fn debug_fields(&self, id: ObjectId) -> Vec<(String, String)> {
        let Some(entry) = self.find_live(id) else { return Vec::new() };
        let (schema, record) = (&self.kind(entry).schema, self.objects.record(entry));
        let leaves = schema.leaves().iter().enumerate();
        leaves
            .map(|(index, leaf)| (schema.leaf_name(index), leaf.kind.describe(leaf.read(record))))
            .collect()
    }

    /// The object's collider, if it is switched on.
    pub fn debug_collider(&self, id: ObjectId) -> Option<&Collider> {
        self.kind(self.find_live(id)?)
            .parts
            .collider
            .as_ref()
            .filter(|_| self.is_collider_enabled(id))
    }

    /// The object's trigger, if it is switched on.
    pub fn debug_trigger(&self, id: ObjectId) -> Option<&Collider> {
        self.kind(self.find_live(id)?)
            .parts
            .trigger
            .as_ref()
            .filter(|_| self.is_trigger_enabled(id))
    }
}
