//! Goes through a replay's keyframes and ticks in order, without a game.

use alloc::vec::Vec;

use super::Replay;
use super::digest::{Digest, has_checksums};
use super::reader::Part;
use super::stored_tick::StoredTick;
use crate::FileError;
use crate::file::Content;

/// A full section of ticks, and then the largest tick that a session seals, fit several times over.
const MAX_SECTION_BYTES: usize = 8 << 20;

/// What a cursor stands at.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) tick: u64,
    pub(super) digest: Digest,
    /// Whether the entry is a keyframe. Otherwise it is a sealed tick.
    pub(super) is_keyframe: bool,
}

pub(super) struct Cursor {
    pub(super) replay: Replay,
    /// The index of the current part.
    pub(super) part_index: usize,
    /// How many of that part's ticks the cursor has passed.
    passed: usize,
    /// That part's ticks, unpacked, and how many of their bytes have been read.
    ticks: Vec<u8>,
    read_bytes: usize,
    is_decoded: bool,
    sealed: StoredTick,
}

impl Cursor {
    pub(super) fn new(replay: &Replay) -> Self {
        Self {
            replay: replay.clone(),
            part_index: 0,
            passed: 0,
            ticks: Vec::new(),
            read_bytes: 0,
            is_decoded: false,
            sealed: StoredTick::new(replay.0.game.input.size()),
        }
    }

    /// The current keyframe or tick; `None` at the end.
    pub(super) fn entry(&self) -> Option<Entry> {
        Some(match self.replay.0.parts.get(self.part_index)? {
            Part::Keyframe(it) => Entry { tick: it.tick, digest: it.digest(), is_keyframe: true },
            Part::Ticks { first, digests, last_hash, .. } => {
                let (stored, later) =
                    self.replay.0.file[digests.clone()][self.passed * 8..].split_at(8);
                let stored = Some(bytemuck::pod_read_unaligned(stored));
                let digest = match has_checksums(self.replay.info().format_version) {
                    true => {
                        Digest { hash: last_hash.filter(|_| later.is_empty()), checksum: stored }
                    }
                    false => Digest { hash: stored, checksum: None },
                };
                Entry { tick: first + self.passed as u64, digest, is_keyframe: false }
            }
        })
    }

    /// The current sealed tick; `None` at a keyframe or at the end.
    pub(super) fn sealed(&mut self) -> Result<Option<&StoredTick>, FileError> {
        let Some(Part::Ticks { block, .. }) = self.replay.0.parts.get(self.part_index) else {
            return Ok(None);
        };
        if !self.is_decoded {
            if self.passed == 0 {
                block.unpack(&self.replay.0.file, MAX_SECTION_BYTES, &mut self.ticks)?;
                self.sealed.begin_section();
            }
            let mut content = Content::new(&self.ticks[self.read_bytes..]);
            // An offset into unpacked bytes cannot be found in the file, so the error gives the
            // block's.
            self.sealed.read(&mut content).map_err(|error| match error {
                FileError::Malformed { cause, .. } => block.malformed(cause),
                error => error,
            })?;
            self.read_bytes += content.offset() as usize;
            self.is_decoded = true;
        }
        Ok(Some(&self.sealed))
    }

    pub(super) fn advance(&mut self) -> Result<(), FileError> {
        // Each tick is coded against the last, so none can be skipped.
        self.sealed()?;
        (self.passed, self.is_decoded) = (self.passed + 1, false);
        match self.replay.0.parts.get(self.part_index) {
            Some(Part::Ticks { digests, .. }) if self.passed * 8 < digests.len() => {}
            _ => self.go_to(self.part_index + 1),
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, part_index: usize) {
        (self.part_index, self.passed, self.read_bytes, self.is_decoded) =
            (part_index, 0, 0, false);
    }
}
