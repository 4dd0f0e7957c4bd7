//! The default timeline, which draws each object where a rewound query will look for it.

use alloc::vec::Vec;

use super::Timeline;
use crate::world::{Game, ObjectId, PrefabId, RewindMode, Snapshot};

#[derive(Debug)]
pub(super) struct AutomaticTimeline {
    /// Those of [`RewindMode::Verified`], in order.
    pub(super) prefabs: Vec<PrefabId>,
    /// What the local players ride in the latest tick, in order.
    ridden: Vec<ObjectId>,
    /// False on an authority, whose latest ticks are never wrong, and in a playback that follows nobody.
    pub(super) is_client: bool,
}

impl AutomaticTimeline {
    pub(super) fn new(game: &Game) -> Self {
        let is_verified = |&prefab: &PrefabId| game.rewind_mode(prefab) == RewindMode::Verified;
        let prefabs = game.prefab_ids().filter(is_verified).collect();
        Self { prefabs, ridden: Vec::new(), is_client: true }
    }

    fn is_in_use(&self) -> bool {
        self.is_client && !self.prefabs.is_empty()
    }

    /// Whether the setting draws any object from verified ticks.
    pub(super) fn may_verify(&self, timeline: Timeline) -> bool {
        match timeline {
            Timeline::Automatic => self.is_in_use(),
            Timeline::Predicted => false,
            Timeline::Verified | Timeline::PredictedIfOwned => true,
        }
    }

    pub(super) fn follow_riders(&mut self, latest: &Snapshot, local_players: u64) {
        self.ridden.clear();
        if self.is_in_use() {
            self.ridden.extend(latest.ridden_objects(local_players));
            self.ridden.sort_unstable();
        }
    }

    /// For an object that no local player owns.
    pub(super) fn is_verified(&self, id: ObjectId, prefab: PrefabId) -> bool {
        self.is_client
            && self.prefabs.binary_search(&prefab).is_ok()
            && self.ridden.binary_search(&id).is_err()
    }
}
