//! How a replay knows a state without holding it.
//!
//! Format 1 has the hash of every tick, which reads the whole state. Format 2 has the incremental
//! checksum of every tick, and the hash only of keyframes and of the last tick of a section.

use alloc::vec::Vec;

use crate::FileError;
use crate::file::{Content, put};
use crate::world::{Checksum, Snapshot};

/// Whichever of the two the file has.
#[derive(Clone, Copy)]
pub(super) struct Digest {
    pub(super) hash: Option<u64>,
    pub(super) checksum: Option<u64>,
}

impl Digest {
    /// Whether two states of one tick differ. `None` if they have no digest in common, as a tick of
    /// format 1 and most of format 2 do not.
    pub(super) fn differs_from(self, other: Self) -> Option<bool> {
        let pairs = [self.hash.zip(other.hash), self.checksum.zip(other.checksum)];
        pairs.into_iter().flatten().map(|(ours, theirs)| ours != theirs).max()
    }

    pub(super) fn is_of(self, world: &Snapshot, checksum: &mut Checksum) -> bool {
        self.checksum.is_none_or(|stored| stored == checksum.of(world))
            && self.hash.is_none_or(|stored| stored == world.hash())
    }
}

pub(super) fn has_checksums(format_version: u32) -> bool {
    format_version >= 2
}

/// Writes the hash that ends a section's checksums. The writer may no longer have had that state.
pub(super) fn put_last_hash(bytes: &mut Vec<u8>, hash: Option<u64>) {
    put(bytes, hash.unwrap_or(0));
}

pub(super) fn take_last_hash(content: &mut Content) -> Result<Option<u64>, FileError> {
    Ok(Some(content.take()?).filter(|&hash| hash != 0))
}
