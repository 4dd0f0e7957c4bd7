//! Delta compression by block matching: the base is indexed in blocks, and the new bytes become
//! literals and copies from it.
//!
//! ```text
//! delta  length  step...
//! step   count  literal bytes  shift  count of bytes to copy
//! ```
//!
//! Numbers are LEB128. A copy starts where the base would be if it had kept pace with the new bytes
//! since the last copy, plus `shift`, which wraps at 32 bits. So a field that changes costs no
//! offset, and neither does any object after one that was deleted.

use alloc::{vec, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

use crate::schema::{put_length, take_length};

/// The shortest copy that is searched for. Any 31 equal bytes hold a whole block.
const BLOCK: usize = 16;
/// The shortest copy that needs no shift. A shorter one would cost about what it saves.
const MIN_COPY: usize = 8;
/// How many times as long as its base the result may be, which bounds a reader's memory.
const MAX_GROWTH: usize = 2;

/// Bytes that later ones are coded against. They are under 4 GiB.
pub(super) struct Base {
    bytes: Vec<u8>,
    /// By a block's hash, the offset of a block with that hash.
    offsets: Vec<u32>,
}

impl Base {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        let mut offsets = vec![0; (bytes.len() / BLOCK * 2).next_power_of_two()];
        for (index, block) in bytes.chunks_exact(BLOCK).enumerate() {
            let slot = slot_of(block, &offsets);
            offsets[slot] = (index * BLOCK) as u32;
        }
        Self { bytes, offsets }
    }

    /// `None` if `new` is too long beside the base.
    pub(super) fn encode(&self, new: &[u8]) -> Option<Vec<u8>> {
        if new.len() > self.bytes.len().saturating_mul(MAX_GROWTH) {
            return None;
        }
        let mut delta = Vec::new();
        put_length(&mut delta, new.len() as u32);
        let (mut rest, mut source) = (new, 0);
        while !rest.is_empty() {
            let found =
                (0..rest.len()).find_map(|at| Some((at, self.find(&rest[at..], source + at)?)));
            let (literals, (start, count)) = found.unwrap_or((rest.len(), (0, 0)));
            put_length(&mut delta, literals as u32);
            delta.extend_from_slice(&rest[..literals]);
            put_length(&mut delta, (start as u32).wrapping_sub((source + literals) as u32));
            put_length(&mut delta, count as u32);
            (rest, source) = (&rest[literals + count..], start + count);
        }
        Some(delta)
    }

    /// The start and the length of a copy of the front of `new`.
    fn find(&self, new: &[u8], expected: usize) -> Option<(usize, usize)> {
        let copy = |start: usize, least: usize| {
            let old = self.bytes.get(start..)?;
            let count = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            (count >= least).then_some((start, count))
        };
        copy(expected, MIN_COPY).or_else(|| {
            copy(self.offsets[slot_of(new.get(..BLOCK)?, &self.offsets)] as usize, BLOCK)
        })
    }
}

fn slot_of(block: &[u8], offsets: &[u32]) -> usize {
    (xxh3_64(block) & (offsets.len() as u64 - 1)) as usize
}

/// `None` if `delta` is not one of this base, or gives more than `limit` bytes.
pub(super) fn decode(base: &[u8], mut delta: &[u8], limit: usize) -> Option<Vec<u8>> {
    let length = take_length(&mut delta)? as usize;
    if length > limit.min(base.len().saturating_mul(MAX_GROWTH)) {
        return None;
    }
    let (mut new, mut source) = (Vec::new(), 0u32);
    new.try_reserve_exact(length).ok()?;
    while !delta.is_empty() {
        let count = take_length(&mut delta)?;
        let literals = delta.split_off(..count as usize)?;
        let start = source.wrapping_add(count).wrapping_add(take_length(&mut delta)?);
        let count = take_length(&mut delta)?;
        let copied = base.get(start as usize..)?.get(..count as usize)?;
        if literals.len() + copied.len() > length - new.len() {
            return None;
        }
        new.extend_from_slice(literals);
        new.extend_from_slice(copied);
        source = start.wrapping_add(count);
    }
    (new.len() == length).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn any_edit_comes_back_and_costs_about_its_own_size() {
        let mut rng = Rng::new(3);
        for _ in 0..200 {
            let old: Vec<u8> = (0..500 + rng.below(2000)).map(|_| rng.below(256) as u8).collect();
            let (mut new, edits) = (old.clone(), rng.below(6) as usize);
            for _ in 0..edits {
                let start = rng.below(new.len() as u64 - 40) as usize;
                let added: Vec<u8> = (0..rng.below(20)).map(|_| rng.below(256) as u8).collect();
                new.splice(start..start + rng.below(40) as usize, added);
            }
            let delta = Base::new(old.clone()).encode(&new).unwrap();
            assert!(delta.len() <= 8 + edits * 100, "{} bytes for {edits} edits", delta.len());
            assert_eq!(decode(&old, &delta, new.len() - 1), None);
            assert_eq!(decode(&old, &delta[..delta.len() - 1], usize::MAX), None);
            assert_eq!(decode(&old, &delta, new.len()), Some(new));
        }
    }
}
