//! The prefabs' colliders and triggers, as a file holds them for a viewer. A game never reads them.
//!
//! ```text
//! count:u32  level file...  count:u32  (prefab:u64  collider:u32  trigger:u32)...
//! ```
//!
//! A collider or a trigger is one more than the index of its level file, or zero. A body that is a
//! sphere, a capsule or a box has none, since its record has its size.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::FileError;
use crate::collision::{Collider, Level};
use crate::file::{Content, put, put_list};
use crate::schema::PrefabId;
use crate::world::game::Game;

/// Each prefab's collider and trigger.
pub(crate) type StoredShapes = BTreeMap<PrefabId, [Option<Collider>; 2]>;

impl Game {
    /// Appends those of the prefabs whose indices are wanted.
    pub(crate) fn write_shapes(&self, is_wanted: impl Fn(usize) -> bool, bytes: &mut Vec<u8>) {
        let (mut numbers, mut levels, mut prefabs) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (_, prefab) in self.0.prefabs.iter().enumerate().filter(|&(index, _)| is_wanted(index))
        {
            let parts = &prefab.parts;
            let collider = parts.body.as_ref().map_or(&parts.collider, |body| &body.source);
            let pair = [collider, &parts.trigger].map(|part| {
                let Some(level) = part.as_ref().map(Collider::parts) else { return 0 };
                *numbers.entry(level.hash()).or_insert_with(|| {
                    levels.push(level);
                    levels.len() as u32
                })
            });
            prefabs.extend((pair != [0; 2]).then_some((prefab.id, pair)));
        }
        put(bytes, levels.len() as u32);
        levels.iter().for_each(|level| put_list(bytes, &level.to_bytes()));
        put(bytes, prefabs.len() as u32);
        for (prefab, pair) in prefabs {
            put(bytes, prefab);
            put(bytes, pair);
        }
    }
}

pub(crate) fn read_shapes(mut content: Content) -> Result<StoredShapes, FileError> {
    let (mut colliders, mut shapes) = (Vec::new(), StoredShapes::new());
    for _ in 0..content.take::<u32>()? {
        let level = Level::from_bytes(&content.list()?);
        let level = level.map_err(|_| content.malformed("a prefab's shape is unusable"))?;
        colliders.push(Collider::from_level(level));
    }
    for _ in 0..content.take::<u32>()? {
        let (prefab, pair): (PrefabId, [u32; 2]) = (content.take()?, content.take()?);
        if pair.iter().any(|&number| number as usize > colliders.len()) {
            return Err(content.malformed("a prefab's shape is missing"));
        }
        shapes.insert(prefab, pair.map(|it| Some(colliders[it.checked_sub(1)? as usize].clone())));
    }
    content.finish().map(|()| shapes)
}
