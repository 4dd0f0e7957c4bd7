//! A snapshot of format 1 holds no names. This describes one from the game that wrote it.

use alloc::vec::Vec;

use crate::schema::{RecordLayout, Schema, StoredSchema};
use crate::world::format_1::{game_hashes, globals, parts};
use crate::world::game::{Game, GameManifest, PrefabType};
use crate::world::state::SnapshotError;

/// The manifest of `game` as format 1 stored it, if it has the hashes that the file holds. Its
/// starting values are not in that layout, and must not be used.
pub(super) fn describe(game: &Game, hashes: [u64; 2]) -> Result<GameManifest, SnapshotError> {
    let records = records(game);
    let [prefabs, levels] = hashes_of(game, &records);
    if prefabs != hashes[0] {
        return Err(SnapshotError::Format1("prefabs or STATE schemas"));
    } else if levels != hashes[1] {
        return Err(SnapshotError::Format1("levels"));
    }
    let mut manifest = GameManifest::of(game);
    (manifest.globals, manifest.lists) = (StoredSchema::of(&globals()), Vec::new());
    manifest.ties.clear();
    for ((prefab, kind), record) in manifest.prefabs.iter_mut().zip(&game.0.prefabs).zip(&records) {
        prefab.record.schema = StoredSchema::of(record);
        prefab.built_in = record.fields().len() - kind.slots.len();
    }
    Ok(manifest)
}

/// Levels count without their keys and materials, which a baker may have added since.
pub(in crate::world) fn hashes_of(game: &Game, records: &[Schema]) -> [u64; 2] {
    let ids = game.0.prefabs.iter().map(|prefab| prefab.id);
    game_hashes(ids.zip(records), game.0.levels.iter().map(|it| it.level.0.format_1_hash))
}

/// The record that format 1 gave each of the game's prefabs.
pub(in crate::world) fn records(game: &Game) -> Vec<Schema> {
    let (prefabs, frozen) = (&game.0.prefabs, parts());
    let has_physics = prefabs.iter().any(|it| it.parts.body.is_some() || it.parts.tether.is_some());
    let record = |prefab: &PrefabType| {
        let (parts, mut layout) = (&prefab.parts, RecordLayout::default());
        let is_there = [
            true,
            parts.body.is_some(),
            parts.character.is_some(),
            parts.motor.is_some(),
            parts.tether.is_some(),
            has_physics && parts.collider.is_some() && parts.body.is_none(),
        ];
        for (part, _) in frozen.iter().zip(is_there).filter(|&(_, is_there)| is_there) {
            layout.push(part.name(), part);
        }
        for behaviour in prefab.slots.iter().map(|it| &game.0.behaviours[it.behaviour.index()]) {
            layout.push(&behaviour.name, &behaviour.state);
        }
        layout.finish(prefab.name())
    };
    prefabs.iter().map(record).collect()
}
