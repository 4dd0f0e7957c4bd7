//! The joint store: joints in creation order, and a sorted index by id, by end and by pair of ends.
//!
//! A removed joint keeps its slot until the end of the tick, so that a callback can be undone.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use super::joint::JointId;
use super::joint_record::JointRecord;
use super::lists::RecordList;
use crate::body::JointImpulses;
use crate::math::{Fx, Pose, Vec3};
use crate::schema::{ObjectId, PlainState, RecordLayout, Schema, mix, plain_state};
use crate::stamps::{RowStamps, Stamped};

plain_state! {
    /// What the world knows of a joint besides its description.
    pub(crate) struct JointProgress {
        pub(crate) id: JointId,
        /// Of the ends' objects after the last step. They tell the velocity of what is not a body.
        pub(crate) last_poses: [Pose; 2],
        /// As in [`JointStatus`](crate::world::JointStatus), and so are the next three.
        pub(crate) force: Vec3,
        pub(crate) torque: Vec3,
        pub(crate) position: Fx,
        pub(crate) speed: Fx,
        /// The teleport counts of the ends' objects after the last step.
        pub(crate) teleports: [u8; 2],
        pub(crate) is_from_prefab: u16,
        /// Only ever set in the middle of a tick.
        pub(crate) is_removed: u32,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointState {
    pub(crate) record: JointRecord,
    pub(crate) progress: JointProgress,
    pub(crate) warm_start: JointImpulses,
}

impl PlainState for JointState {
    fn schema() -> Schema {
        let mut layout = RecordLayout::default();
        layout.push("Joint", &JointRecord::schema());
        layout.push("Status", &JointProgress::schema());
        layout.push("WarmStart", &JointImpulses::schema());
        layout.finish("JointState")
    }

    fn blank() -> Self {
        Self {
            record: JointRecord::blank(),
            progress: JointProgress::blank(),
            warm_start: JointImpulses::blank(),
        }
    }
}

impl JointState {
    /// What the index finds it by. All are hashes, so one list holds them all.
    fn keys(&self) -> impl Iterator<Item = u64> + use<> {
        let ends @ [connected, object] = self.record.ends();
        let between =
            [connected.raw(), pair_key(ends)].map(|key| (!connected.is_none()).then_some(key));
        [self.progress.id.raw(), object.raw()].into_iter().chain(between.into_iter().flatten())
    }
}

fn pair_key([a, b]: [ObjectId; 2]) -> u64 {
    mix(a.min(b).raw(), a.max(b).raw())
}

#[derive(Debug, Default)]
pub(crate) struct JointStore {
    list: Vec<JointState>,
    stamps: RowStamps,
    /// Each key beside a slot that has it, in order.
    index: Stamped<Vec<(u64, u32)>>,
    has_removed: bool,
}

impl JointStore {
    pub(crate) fn replace(&mut self, list: Vec<JointState>) {
        self.list = list;
        self.stamp_from(0);
        self.reindex();
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.list.resize(source.list.len(), JointState::zeroed());
        self.stamps.catch_up(&source.stamps, |slot| self.list[slot] = source.list[slot]);
        self.index.copy_from(&source.index);
        self.has_removed = source.has_removed;
    }

    /// By slot, with those that have been removed in this tick.
    pub(crate) fn all(&self) -> &[JointState] {
        &self.list
    }

    pub(crate) const fn stamps(&self) -> &RowStamps {
        &self.stamps
    }

    fn stamp_from(&mut self, first: usize) {
        let stamp = self.stamps.next();
        self.stamps.set_tail(first, self.list.len(), stamp);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// `None` if that joint has been removed.
    pub(crate) fn get(&self, slot: usize) -> Option<&JointState> {
        Some(&self.list[slot]).filter(|joint| joint.progress.is_removed == 0)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &JointState> {
        self.list.iter().filter(|joint| joint.progress.is_removed == 0)
    }

    /// For the physics step, which changes neither a joint's id nor its ends, and removes none.
    pub(crate) fn get_mut(&mut self, slot: usize) -> &mut JointState {
        let stamp = self.stamps.next();
        self.stamps.set(slot, stamp);
        &mut self.list[slot]
    }

    /// The joint's id and ends must stay as they are.
    pub(crate) fn set(&mut self, slot: usize, joint: JointState) {
        self.has_removed |= joint.progress.is_removed != 0;
        *self.get_mut(slot) = joint;
    }

    /// The joints with this key from the slot `first` on, in creation order.
    fn under(&self, key: u64, first: usize) -> impl Iterator<Item = (usize, &JointState)> {
        let start = match first {
            0 => self.index.partition_point(|entry| entry.0 < key),
            _ => self.index.partition_point(|&entry| entry < (key, first as u32)),
        };
        let entries = self.index[start..].iter().take_while(move |entry| entry.0 == key);
        entries.filter_map(|&(_, slot)| Some((slot as usize, self.get(slot as usize)?)))
    }

    pub(crate) fn slot_of(&self, id: JointId) -> Option<usize> {
        Some(self.under(id.raw(), 0).find(|(_, joint)| joint.progress.id == id)?.0)
    }

    /// The slots of the joints with an end on the object, from `first` on.
    pub(crate) fn attached(&self, id: ObjectId, first: usize) -> impl Iterator<Item = usize> {
        let found = self.under(id.raw(), first);
        found.filter(move |(_, joint)| joint.record.ends().contains(&id)).map(|(slot, _)| slot)
    }

    /// Whether a joint keeps these two from colliding.
    #[inline]
    pub(crate) fn ignores(&self, a: ObjectId, b: ObjectId) -> bool {
        !self.is_empty()
            && self.under(pair_key([a, b]), 0).any(|(_, JointState { record, .. })| {
                record.collide_connected == 0 && [[a, b], [b, a]].contains(&record.ends())
            })
    }

    pub(crate) fn push(&mut self, joint: JointState) {
        for entry in joint.keys().map(|key| (key, self.list.len() as u32)) {
            let place = self.index.partition_point(|&other| other < entry);
            self.index.insert(place, entry);
        }
        self.list.push(joint);
        self.stamp_from(self.list.len() - 1);
    }

    /// Takes back the last [`push`](Self::push).
    pub(crate) fn pop(&mut self) -> Option<JointState> {
        let joint = self.list.pop()?;
        for entry in joint.keys().map(|key| (key, self.list.len() as u32)) {
            let place = self.index.partition_point(|&other| other < entry);
            self.index.remove(place);
        }
        self.stamp_from(self.list.len());
        Some(joint)
    }

    pub(crate) const fn has_removed(&self) -> bool {
        self.has_removed
    }

    /// Closes the gaps, keeping the order.
    pub(crate) fn compact(&mut self) {
        if core::mem::take(&mut self.has_removed) {
            let first = self.list.iter().take_while(|it| it.progress.is_removed == 0).count();
            self.list.retain(|joint| joint.progress.is_removed == 0);
            self.stamp_from(first);
            self.reindex();
        }
    }

    fn reindex(&mut self) {
        self.index.clear();
        let joints = self.list.iter().zip(0..);
        self.index
            .extend(joints.flat_map(|(joint, slot)| joint.keys().map(move |key| (key, slot))));
        self.index.sort_unstable();
    }
}

impl RecordList for JointStore {
    fn schema(&self) -> Schema {
        self.list.schema()
    }

    fn record_bytes(&self) -> usize {
        self.list.record_bytes()
    }

    fn bytes(&self) -> &[u8] {
        self.list.bytes()
    }

    fn set_bytes(&mut self, bytes: &[u8]) {
        self.list.set_bytes(bytes);
        self.stamp_from(0);
        self.reindex();
    }
}
