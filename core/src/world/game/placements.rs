//! Resolves the levels' placements against the game's prefabs, once, when the game is built.
//!
//! A placement's CONFIG is the packed CONFIG of each of its prefab's behaviours, end to end, or
//! nothing for the prefab's own. An object id in it counts placements from 1.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;

use super::definition::{LevelType, PlacedObject, PrefabType, prefab_index};
use super::error::GameError;
use super::level_joints::resolve_joints;
use crate::collision::{Level, StableKey};
use crate::math::Vec3;
use crate::schema::{AlignedBytes, ObjectId, PrefabId, Scalar, mix};

pub(super) fn resolve(
    levels: &[Level],
    prefabs: &[PrefabType],
) -> Result<(Vec<LevelType>, Vec<PlacedObject>), GameError> {
    let (mut types, mut placed) = (Vec::new(), Vec::new());
    let seeds = level_seeds(levels.iter().map(Level::key));
    for (level_index, (level, seed)) in (0..).zip(levels.iter().zip(seeds)) {
        let placements = level.placements();
        let ids =
            placement_ids(seed, placements.iter().map(|it| (it.key, PrefabId::named(&it.prefab))));
        let start = placed.len();
        for (index, (placement, &id)) in (0..).zip(placements.iter().zip(&ids)) {
            let refuse = |cause| GameError::Placement { level: level_index, index, cause };
            let prefab = prefab_index(prefabs, PrefabId::named(&placement.prefab))
                .ok_or_else(|| refuse(format!("the game has no prefab `{}`", placement.prefab)))?;
            let config = read_config(&placement.config, &prefabs[usize::from(prefab)], &ids);
            placed.push(PlacedObject {
                id,
                prefab,
                pose: placement.pose,
                config: config.map_err(refuse)?,
                factors: factors(placement.scale, &prefabs[usize::from(prefab)], prefabs)
                    .map_err(refuse)?,
            });
        }
        let joints = resolve_joints((level_index, level), &placed[start..], prefabs)?;
        types.push(LevelType { level: level.clone(), placements: start..placed.len(), joints });
    }
    Ok((types, placed))
}

/// Tells things that share a key apart by their order.
#[derive(Default)]
struct KeyCounts(BTreeMap<StableKey, u64>);

impl KeyCounts {
    fn next(&mut self, key: StableKey) -> Option<u64> {
        let count = self.0.entry(Some(key).filter(|key| !key.is_none())?).or_default();
        *count += 1;
        Some(mix(key.raw(), *count))
    }
}

/// For each level, what the ids of its placements derive from: its key, or else its index.
pub(super) fn level_seeds(keys: impl Iterator<Item = StableKey>) -> Vec<u64> {
    let mut counts = KeyCounts::default();
    (0..).zip(keys).map(|(index, key)| mix(u64::MAX, counts.next(key).unwrap_or(index))).collect()
}

/// Each placement's id derives from its key, or else from its index and its prefab.
pub(crate) fn placement_ids(
    seed: u64,
    placements: impl Iterator<Item = (StableKey, PrefabId)>,
) -> Vec<ObjectId> {
    let mut counts = KeyCounts::default();
    let ids = (0..).zip(placements).map(|(index, (key, prefab))| match counts.next(key) {
        Some(key) => mix(seed, key),
        None => mix(mix(seed, index), prefab.raw()),
    });
    ids.map(ObjectId::from_raw).collect()
}

/// A placement's scale, along the axes of each member of its family.
fn factors(scale: Vec3, prefab: &PrefabType, all: &[PrefabType]) -> Result<Vec<Vec3>, String> {
    if scale == Vec3::ONE {
        return Ok(Vec::new());
    } else if prefab.parts.body.is_none() {
        return Err(format!("it has a scale, and `{}` has no body", prefab.name()));
    }
    let family = &prefab.parts.family;
    let children = family.descendants.iter().filter_map(|it| prefab_index(all, it.prefab));
    let members = iter::once(prefab).chain(children.map(|index| &all[usize::from(index)]));
    let factors = family.factors(scale);
    for (member, &factors) in members.zip(&factors) {
        if member.parts.hitboxes.is_some() {
            return Err(format!(
                "it has a scale, and the hitboxes of `{}` do not scale",
                member.name()
            ));
        }
        if let Some(body) = &member.parts.body {
            let geometry = body.geometry_at(body.settings.scale.scale(factors));
            geometry.map_err(|error| format!("{error}"))?;
        }
    }
    Ok(factors)
}

fn read_config(
    packed: &[u8],
    prefab: &PrefabType,
    ids: &[ObjectId],
) -> Result<Option<AlignedBytes>, String> {
    let schema = &prefab.config_schema;
    if packed.is_empty() {
        return Ok(None);
    }
    if !schema.has_collections() && packed.len() != schema.packed_size() {
        let (name, expected, found) = (prefab.name(), schema.packed_size(), packed.len());
        return Err(format!(
            "the CONFIG of `{name}` packs into {expected} bytes, and it has {found}"
        ));
    }
    let mut config = AlignedBytes::zeroed(schema.size());
    let unpacked = schema.try_unpack(prefab.name(), packed, &mut config);
    unpacked.map_err(|error| format!("the CONFIG of {error}"))?;
    for leaf in schema.live_leaves(&config) {
        if leaf.kind == Scalar::Object
            && let Some(target) = leaf.read(&config).checked_sub(1)
        {
            let id = usize::try_from(target).ok().and_then(|target| ids.get(target));
            let id = id.ok_or_else(|| {
                let field = schema.path_at("", &config, leaf.offset as usize);
                format!("`{field}` refers to placement {target}, which the level lacks")
            })?;
            leaf.write(&mut config, id.raw());
        }
    }
    // Ids that are keys now have another order.
    schema.canonicalize(&mut config);
    Ok(Some(config))
}
