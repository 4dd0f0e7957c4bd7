//! A snapshot as the bulk stream carries it, so that bytes get past its compression and its hash.

use support::raw_peer::{take_varint, varint};
use xxhash_rust::xxh3::xxh3_64;

/// The body of an item of the snapshot stream.
pub(super) fn encode([baseline, roster]: [&[u8]; 2], state: &[u8]) -> Vec<u8> {
    let length = |bytes: &[u8]| varint(bytes.len() as u64);
    let (hash, packed) = (xxh3_64(state).to_le_bytes(), lz4_flex::block::compress(state));
    [&length(baseline), baseline, &length(roster), roster, &length(state), &hash, &packed].concat()
}

/// The baseline, the roster and the state.
pub(super) fn decode(mut body: &[u8]) -> ([&[u8]; 2], Vec<u8>) {
    let parts = [(); 2].map(|()| {
        let length = take_varint(&mut body) as usize;
        body.split_off(..length).unwrap()
    });
    let length = take_varint(&mut body) as usize;
    (parts, lz4_flex::block::decompress(&body[8..], length).unwrap())
}
