//! FROZEN: what version 1 of the level, snapshot and replay formats is.
//!
//! A snapshot or a keyframe opens only if the game gives the two hashes that it holds, so the ways
//! to compute them are here, apart from the handshake's, which may change. `pinned.txt` lists every
//! built-in field with its place, and the hashes of samples. The test holds the code to that list,
//! and `tests/golden` holds it to released files.
//!
//! Nothing in this folder changes. A new version gets a folder of its own, and the reader converts.

#[cfg(test)]
mod tests;

use alloc::format;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::game::Definition;
use super::ids::mix;
use super::{Field, FieldType};

/// Of what a stored state depends on: the prefabs' records, and the levels.
pub(super) fn game_hashes(game: &Definition) -> [u64; 2] {
    let prefabs = game.prefabs.iter();
    let prefabs = prefabs.fold(0, |hash, it| mix(mix(hash, it.id.raw()), it.schema.hash()));
    let levels = game.levels.iter().enumerate();
    let levels = levels
        .map(|(index, it)| mix(xxh3_64(format!("level {index}").as_bytes()), it.level.hash()));
    [prefabs, levels.fold(0, u64::wrapping_add)]
}

/// What [`Schema::hash`](super::Schema::hash) gives for a struct with these fields.
pub(super) fn schema_hash(fields: &[Field]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for field in fields {
        hasher.update(&(field.name.len() as u64).to_le_bytes());
        hasher.update(field.name.as_bytes());
        hasher.update(&[u8::from(field.keep)]);
        hash_type(&field.kind, &mut hasher);
    }
    hasher.digest()
}

fn hash_type(kind: &FieldType, hasher: &mut Xxh3Default) {
    match kind {
        FieldType::Scalar(scalar) => hasher.update(&[b's', *scalar as u8]),
        FieldType::Struct(schema) => {
            hasher.update(b"{");
            hasher.update(&schema.hash().to_le_bytes());
        }
        FieldType::Array(element, count) => {
            hasher.update(b"[");
            hasher.update(&(*count as u64).to_le_bytes());
            hash_type(element, hasher);
        }
        FieldType::Float | FieldType::Pointer => {}
    }
}
