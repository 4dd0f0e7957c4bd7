//! Goes through a replay's keyframes and ticks in order, without a game.

use alloc::vec::Vec;

use super::Replay;
use super::open::Part;
use super::ticks::Sealed;
use crate::FileError;
use crate::file::Content;

/// A full section of ticks, and then the largest tick that a session seals, fit several times over.
const MAX_SECTION_BYTES: usize = 8 << 20;

/// What a cursor stands at.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) tick: u64,
    pub(super) hash: u64,
    /// Otherwise it is a sealed tick.
    pub(super) is_keyframe: bool,
}

pub(super) struct Cursor {
    pub(super) replay: Replay,
    /// The index of the part that it stands in.
    pub(super) place: usize,
    /// How many of that part's ticks it has passed.
    passed: usize,
    /// That part's ticks, unpacked, and how many of their bytes have been read.
    ticks: Vec<u8>,
    read_bytes: usize,
    is_decoded: bool,
    sealed: Sealed,
}

impl Cursor {
    pub(super) fn new(replay: &Replay) -> Self {
        Self {
            replay: replay.clone(),
            place: 0,
            passed: 0,
            ticks: Vec::new(),
            read_bytes: 0,
            is_decoded: false,
            sealed: Sealed::new(replay.0.game.input.size()),
        }
    }

    /// `None` at the end.
    pub(super) fn entry(&self) -> Option<Entry> {
        Some(match self.replay.0.parts.get(self.place)? {
            Part::Keyframe(it) => Entry { tick: it.tick, hash: it.hash, is_keyframe: true },
            Part::Ticks { first, hashes, .. } => {
                let hash = &self.replay.0.file[hashes.start + self.passed * 8..][..8];
                let hash = bytemuck::pod_read_unaligned(hash);
                Entry { tick: first + self.passed as u64, hash, is_keyframe: false }
            }
        })
    }

    /// The sealed tick that it stands at, if it stands at one.
    pub(super) fn sealed(&mut self) -> Result<Option<&Sealed>, FileError> {
        let Some(Part::Ticks { block, .. }) = self.replay.0.parts.get(self.place) else {
            return Ok(None);
        };
        if !self.is_decoded {
            if self.passed == 0 {
                block.unpack(&self.replay.0.file, MAX_SECTION_BYTES, &mut self.ticks)?;
                self.sealed.begin_section();
            }
            let mut content = Content::new(&self.ticks[self.read_bytes..]);
            // An offset into unpacked bytes would tell nobody anything.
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
        match self.replay.0.parts.get(self.place) {
            Some(Part::Ticks { hashes, .. }) if self.passed * 8 < hashes.len() => {}
            _ => self.go_to(self.place + 1),
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, place: usize) {
        (self.place, self.passed, self.read_bytes, self.is_decoded) = (place, 0, 0, false);
    }
}
