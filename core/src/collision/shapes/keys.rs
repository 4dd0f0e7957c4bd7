//! Stable keys, by which a save finds its level, placements and colliders again after an edit.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::error::{LevelError, require};
use super::level::{Level, LevelBuilder, Placement};
use super::level_file::OptionalSection;
use crate::file::{Content, put, put_list};
use crate::schema::{PrefabId, mix};

/// Names a level, or a placement or a collider within its level, for as long as the game ships.
///
/// Without a key, a thing is known by its index, which changes when another is put before it.
/// Things that share a key are told apart by their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[doc(alias("GUID", "stable id"))]
pub struct StableKey(u64);

impl StableKey {
    /// No key.
    pub const NONE: Self = Self(0);

    /// The key for any text, such as a name or a GUID.
    pub const fn named(name: &str) -> Self {
        Self(PrefabId::named(name).raw())
    }

    /// The key with these bits.
    pub const fn from_raw(raw: u64) -> Self {
        Self(raw)
    }

    /// The key's bits.
    pub const fn raw(self) -> u64 {
        self.0
    }

    /// Whether this is [`StableKey::NONE`].
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl From<&str> for StableKey {
    fn from(name: &str) -> Self {
        Self::named(name)
    }
}

/// The keys of a level and of its colliders. A placement holds its own.
#[derive(Clone, Debug)]
pub(super) struct Keys {
    level: StableKey,
    /// By index. It may be shorter than the list of colliders.
    colliders: Vec<StableKey>,
}

impl Keys {
    pub(super) const NONE: Self = Self { level: StableKey::NONE, colliders: Vec::new() };

    fn of_collider(&self, index: usize) -> StableKey {
        self.colliders.get(index).copied().unwrap_or_default()
    }
}

/// `level:u64  count:u32 collider:u64...  count:u32 placement:u64...`
pub(super) const KEYS: OptionalSection =
    OptionalSection { tag: *b"KEYS", is_used: has_keys, write, read };

fn has_keys(level: &LevelBuilder) -> bool {
    let placements = level.placements.iter().map(|placement| &placement.key);
    let mut keys = [&level.keys.level].into_iter().chain(&level.keys.colliders).chain(placements);
    keys.any(|key| !key.is_none())
}

fn write(level: &LevelBuilder, bytes: &mut Vec<u8>) {
    let colliders = (0..level.instances.len()).map(|index| level.keys.of_collider(index));
    put(bytes, level.keys.level);
    put_list(bytes, &colliders.collect::<Vec<_>>());
    put_list(bytes, &level.placements.iter().map(|each| each.key).collect::<Vec<_>>());
}

/// Appends the keys that objects' ids derive from. The others change no result, so a level's hash
/// leaves them out.
pub(super) fn put_simulated_keys(level: &LevelBuilder, bytes: &mut Vec<u8>) {
    let keys = || level.placements.iter().map(|it| it.key).chain([level.keys.level]);
    if !level.placements.is_empty() && keys().any(|key| !key.is_none()) {
        keys().for_each(|key| put(bytes, key));
    }
}

fn read(level: &mut LevelBuilder, content: &mut Content<'_>) -> Result<(), LevelError> {
    level.keys = Keys { level: content.take()?, colliders: content.list()? };
    let keys: Vec<StableKey> = content.list()?;
    if (level.keys.colliders.len(), keys.len()) != (level.instances.len(), level.placements.len()) {
        return Err(content.malformed("the keys do not match the colliders and placements").into());
    }
    level.placements.iter_mut().zip(keys).for_each(|(placement, key)| placement.key = key);
    Ok(())
}

impl Placement {
    /// Gives it a [`key`](Self::key).
    #[must_use]
    pub fn with_key(self, key: impl Into<StableKey>) -> Self {
        Self { key: key.into(), ..self }
    }
}

impl LevelBuilder {
    /// Gives the level a key, so that saves find it when other levels are put before it.
    pub fn set_key(&mut self, key: impl Into<StableKey>) {
        self.keys.level = key.into();
    }

    /// Gives a [key](Placement::key) to the placement at `index`.
    pub fn set_placement_key(
        &mut self,
        index: u32,
        key: impl Into<StableKey>,
    ) -> Result<(), LevelError> {
        require((index as usize) < self.placements.len(), "index", "that of a placement")?;
        self.placements[index as usize].key = key.into();
        Ok(())
    }

    /// Gives a key to the collider at `index`, so that a save in which it is switched off finds it
    /// after an edit.
    pub fn set_collider_key(
        &mut self,
        index: u32,
        key: impl Into<StableKey>,
    ) -> Result<(), LevelError> {
        let (index, keys) = (index as usize, &mut self.keys.colliders);
        require(index < self.instances.len(), "index", "that of a collider")?;
        keys.resize(keys.len().max(index + 1), StableKey::NONE);
        keys[index] = key.into();
        Ok(())
    }
}

impl Level {
    /// The level's key, or none.
    pub fn key(&self) -> StableKey {
        self.0.source.keys.level
    }

    /// The key of the collider at `index`, or none.
    pub fn collider_key(&self, index: u32) -> StableKey {
        self.0.source.keys.of_collider(index as usize)
    }

    /// The index of the first collider with this key. It searches them all, so keep the answer.
    pub fn find_collider(&self, key: impl Into<StableKey>) -> Option<u32> {
        find(self.0.source.keys.colliders.iter().copied(), key.into())
    }

    /// The index of the first placement with this key. It searches them all, so keep the answer.
    pub fn find_placement(&self, key: impl Into<StableKey>) -> Option<u32> {
        find(self.placements().iter().map(|placement| placement.key), key.into())
    }

    /// Of the shape and the pose of the collider at `index`, if there is one.
    pub(crate) fn collider_hash(&self, index: u32) -> Option<u64> {
        let instance = self.0.source.instances.get(index as usize)?;
        let shape = self.0.source.shapes[instance.shape as usize].hash as u64;
        Some(mix(shape, xxh3_64(bytemuck::bytes_of(&instance.pose))))
    }

    /// The same level with as many other placements.
    pub(crate) fn with_placements(&self, placements: Vec<Placement>) -> Self {
        if placements == self.placements() {
            return self.clone();
        }
        let mut source = self.0.source.clone();
        source.placements = placements;
        source.build()
    }
}

fn find(mut keys: impl Iterator<Item = StableKey>, wanted: StableKey) -> Option<u32> {
    keys.position(|key| key == wanted && !key.is_none()).map(|index| index as u32)
}
