//! Reads of who is in which trigger.

use super::snapshot::Snapshot;
use crate::schema::ObjectId;

impl Snapshot {
    /// The objects that are in an object's trigger, in order of id: those that have entered and not
    /// left. Triggers are tested at the end of each tick, so a move or a switch shows then, and a
    /// deletion at once.
    #[doc(alias("OnTriggerStay", "sensor overlaps", "get_overlapping_bodies"))]
    pub fn objects_in_trigger(&self, trigger: ObjectId) -> impl Iterator<Item = ObjectId> {
        let is_known = self.find(trigger).is_some();
        let start = self.trigger_pairs.partition_point(|pair| pair[0] < trigger);
        let pairs = self.trigger_pairs[start..].iter();
        let pairs = pairs.take_while(move |pair| is_known && pair[0] == trigger);
        pairs.map(|pair| pair[1]).filter(|&visitor| self.exists(visitor))
    }

    /// The objects whose triggers an object is in, in order of id: the reverse of
    /// [`objects_in_trigger`](Self::objects_in_trigger).
    ///
    /// The time that it takes grows with the number of objects in all triggers.
    pub fn triggers_containing(&self, visitor: ObjectId) -> impl Iterator<Item = ObjectId> {
        let is_known = self.find(visitor).is_some();
        let pairs = self.trigger_pairs.iter().filter(move |pair| is_known && pair[1] == visitor);
        pairs.map(|pair| pair[0]).filter(|&trigger| self.exists(trigger))
    }
}
