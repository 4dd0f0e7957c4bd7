//! What a save records of a game's levels: enough to find each thing again after an edit.
//!
//! ```text
//! count:u32 level...  count:u32 placement...  count:u32 collider...  count:u32 adrift:u64...
//! ```
//!
//! The placements are the active level's. The colliders are those of it that the state refers to.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::placements::{level_seeds, placement_ids};
use crate::FileError;
use crate::collision::{Level, StableKey};
use crate::file::{Content, put_list};
use crate::math::Pose;
use crate::schema::{ObjectId, PrefabId};

pub(crate) struct LevelManifest {
    pub(crate) levels: Vec<LevelEntry>,
    pub(crate) placements: Vec<PlacementEntry>,
    pub(crate) colliders: Vec<ColliderEntry>,
    /// The characters and bodies that were in a mesh, under the ground or over nothing.
    pub(crate) adrift: Vec<ObjectId>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LevelEntry {
    pub(crate) key: StableKey,
    /// Without its keys.
    pub(crate) hash: u64,
    /// What the ids of its placements derive from.
    pub(crate) seed: u64,
    pub(crate) placements: u32,
    /// Whether any placement has a key.
    pub(crate) has_keys: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PlacementEntry {
    pub(crate) key: StableKey,
    pub(crate) id: ObjectId,
    pub(crate) prefab: PrefabId,
    /// See [`pose_hash`].
    pub(crate) pose: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ColliderEntry {
    pub(crate) key: StableKey,
    /// Of its shape and pose.
    pub(crate) hash: u64,
    pub(crate) index: u64,
}

pub(crate) fn pose_hash(pose: &Pose) -> u64 {
    xxh3_64(bytemuck::bytes_of(pose))
}

impl LevelManifest {
    /// Of `levels` with `active` loaded. Without `uses_keys` it is as if they had none.
    pub(crate) fn of(
        levels: &[Level],
        active: usize,
        colliders: impl Iterator<Item = u32>,
        uses_keys: bool,
    ) -> Self {
        let key = |key| if uses_keys { key } else { StableKey::NONE };
        let seeds = level_seeds(levels.iter().map(|level| key(level.key())));
        let entries = levels.iter().zip(&seeds).map(|(level, &seed)| LevelEntry {
            key: key(level.key()),
            hash: level.0.unkeyed_hash,
            seed,
            placements: level.placements().len() as u32,
            has_keys: level.placements().iter().any(|it| !key(it.key).is_none()).into(),
        });
        let level = &levels[active];
        let named =
            || level.placements().iter().map(|it| (key(it.key), PrefabId::named(&it.prefab)));
        let placements = (named().zip(placement_ids(seeds[active], named())))
            .zip(level.placements())
            .map(|(((key, prefab), id), it)| PlacementEntry {
                key,
                id,
                prefab,
                pose: pose_hash(&it.pose),
            });
        let colliders = colliders.filter_map(|index| {
            let (key, hash) = (key(level.collider_key(index)), level.collider_hash(index)?);
            Some(ColliderEntry { key, hash, index: index.into() })
        });
        Self {
            levels: entries.collect(),
            placements: placements.collect(),
            colliders: colliders.collect(),
            adrift: Vec::new(),
        }
    }

    /// The most that [`write`](Self::write) gives, with up to `colliders` of those and nothing adrift.
    pub(crate) fn max_bytes(levels: &[Level], colliders: usize) -> usize {
        let placements = levels.iter().map(|level| level.placements().len()).max().unwrap_or(0);
        16 + levels.len() * size_of::<LevelEntry>()
            + placements * size_of::<PlacementEntry>()
            + colliders * size_of::<ColliderEntry>()
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        put_list(bytes, &self.levels);
        put_list(bytes, &self.placements);
        put_list(bytes, &self.colliders);
        put_list(bytes, &self.adrift);
    }

    pub(crate) fn read(content: &mut Content) -> Result<Self, FileError> {
        Ok(Self {
            levels: content.list()?,
            placements: content.list()?,
            colliders: content.list()?,
            adrift: content.list()?,
        })
    }
}
