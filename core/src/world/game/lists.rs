//! The lists of built-in records that belong to a world and to no object.
//!
//! Each row of [`LISTS`] is hashed, stored, compared and converted by name. An empty list is
//! neither hashed nor stored.

use alloc::vec::Vec;

use super::assemble::MAX_STATE_BYTES;
use super::family::ChildLink;
use super::joint_store::{JointState, JointStore};
use super::rewind::{MAX_PAST_POSES, PastPose};
use crate::file::Tag;
use crate::schema::{PlainState, Schema};
use crate::stamps::Stamped;

/// `plain_state!` records for each row of [`LISTS`]. All but the history count against
/// `max_state_bytes`, and `Snapshot::check_lists` checks those that are loaded.
#[derive(Debug, Default)]
pub(crate) struct WorldLists {
    pub(crate) joints: JointStore,
    /// In order of child.
    pub(crate) children: Stamped<Vec<ChildLink>>,
    /// In order of object and part, and then oldest first.
    pub(crate) history: Vec<PastPose>,
}

pub(crate) const LISTS: &[ListType] = &[
    ListType {
        tag: *b"JOIN",
        name: "joints",
        max_count: MAX_STATE_BYTES as usize / size_of::<JointState>(),
        get: |lists| &lists.joints,
        get_mut: |lists| &mut lists.joints,
    },
    ListType {
        tag: CHILDREN,
        name: "children",
        max_count: MAX_STATE_BYTES as usize / size_of::<ChildLink>(),
        get: |lists| &*lists.children,
        get_mut: |lists| &mut *lists.children,
    },
    // It comes last, since the manifest of a game that does not rewind leaves it out.
    ListType {
        tag: HISTORY,
        name: "history",
        max_count: MAX_PAST_POSES,
        get: |lists| &lists.history,
        get_mut: |lists| &mut lists.history,
    },
];

pub(crate) const CHILDREN: Tag = *b"KIDS";
pub(super) const HISTORY: Tag = *b"PAST";

pub(crate) struct ListType {
    /// That of its section in a snapshot.
    pub(crate) tag: Tag,
    /// For differences and messages.
    pub(crate) name: &'static str,
    pub(crate) max_count: usize,
    pub(crate) get: fn(&WorldLists) -> &dyn RecordList,
    pub(crate) get_mut: fn(&mut WorldLists) -> &mut dyn RecordList,
}

impl ListType {
    /// That of one record.
    pub(crate) fn schema(&self) -> Schema {
        (self.get)(&WorldLists::default()).schema()
    }

    pub(crate) fn record_bytes(&self) -> usize {
        (self.get)(&WorldLists::default()).record_bytes()
    }
}

/// A list of records, seen as bytes.
pub(crate) trait RecordList {
    fn schema(&self) -> Schema;
    fn record_bytes(&self) -> usize;
    fn bytes(&self) -> &[u8];
    /// `bytes` holds whole records, and need not be aligned.
    fn set_bytes(&mut self, bytes: &[u8]);
}

impl<T: PlainState> RecordList for Vec<T> {
    fn schema(&self) -> Schema {
        T::schema()
    }

    fn record_bytes(&self) -> usize {
        size_of::<T>()
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn set_bytes(&mut self, bytes: &[u8]) {
        self.clear();
        self.extend(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>));
    }
}

impl WorldLists {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { joints, children, history } = source;
        self.joints.copy_from(joints);
        self.children.copy_from(children);
        self.history.clone_from(history);
    }
}
