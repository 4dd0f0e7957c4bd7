//! FROZEN: what version 1 of the level, snapshot and replay formats is.
//!
//! A snapshot or a keyframe opens only if the game gives the two hashes that it holds, so the ways
//! to compute them are here, apart from the handshake's, which may change. `pinned.txt` lists every
//! built-in field with its place, and the hashes of samples. The test holds the code to that list,
//! and `tests/golden` holds it to released files.
//!
//! Nothing in this folder changes. Later versions describe themselves, and `world/loading` converts
//! them all by name.

mod structs;
#[cfg(test)]
mod tests;

pub(crate) use structs::{globals, parts};

use alloc::format;

use xxhash_rust::xxh3::xxh3_64;

use crate::schema::{PrefabId, Schema, mix};

/// Of what a stored state depends on: the prefabs' records in order of id, and the levels.
pub(crate) fn game_hashes<'a>(
    prefabs: impl Iterator<Item = (PrefabId, &'a Schema)>,
    level_hashes: impl Iterator<Item = u64>,
) -> [u64; 2] {
    let prefabs = prefabs.fold(0, |hash, (id, schema)| mix(mix(hash, id.raw()), schema.hash()));
    let levels = (level_hashes.enumerate())
        .map(|(index, hash)| mix(xxh3_64(format!("level {index}").as_bytes()), hash));
    [prefabs, levels.fold(0, u64::wrapping_add)]
}
