//! The sections of a replay. `docs/replays.md` describes their contents.

use alloc::vec::Vec;
use core::ops::Range;

use crate::FileError;
use crate::file::{Content, Format, Tag, put};

pub(super) const FORMAT: Format = Format { name: "replay", magic: *b"LKSPLAY\n", version: 2 };

pub(super) const GAME: Tag = *b"GAME";
pub(super) const LEVEL: Tag = *b"LEVL";
/// A copy of [`GAME`], without which nothing could be read. It also ends the levels.
pub(super) const SPARE_GAME: Tag = *b"SPAR";
pub(super) const SHAPES: Tag = *b"SHAP";
/// The state that the ticks before it have led to.
pub(super) const KEYFRAME: Tag = *b"KEYF";
/// The same, as its difference from the last [`KEYFRAME`] or [`JUMP`].
pub(super) const DELTA: Tag = *b"DELT";
/// A state that no tick led to: the start, a repair, or the world after a reconnect.
pub(super) const JUMP: Tag = *b"JUMP";
pub(super) const TICKS: Tag = *b"TICK";
pub(super) const POSES: Tag = *b"POSE";

/// The longest replay: 1 GiB.
pub const MAX_REPLAY_BYTES: u64 = 1 << 30;
/// As for snapshots, so that adding to a tick cannot overflow.
pub(super) const TICK_LIMIT: u64 = 1 << 62;
/// No LZ4 block unpacks to more than this many times its size.
const MAX_RATIO: u64 = 255;

/// Ends a section with `content`, compressed.
pub(super) fn put_block(bytes: &mut Vec<u8>, content: &[u8]) {
    put(bytes, content.len() as u32);
    bytes.extend(lz4_flex::block::compress(content));
}

/// Where the compressed end of a section lies in the file.
pub(super) struct Block {
    packed: Range<usize>,
    length: usize,
}

impl Block {
    pub(super) fn read(mut content: Content) -> Result<Self, FileError> {
        let length: u32 = content.take()?;
        let start = content.offset() as usize;
        let packed = start..start + content.remaining();
        if u64::from(length) > packed.len() as u64 * MAX_RATIO {
            return Err(content.malformed("compressed data is shorter than it says"));
        }
        Ok(Self { packed, length: length as usize })
    }

    pub(super) fn malformed(&self, cause: &'static str) -> FileError {
        FileError::Malformed { offset: self.packed.start as u64, cause }
    }

    /// Replaces `content` with the block's, unless that is longer than `limit`.
    pub(super) fn unpack(
        &self,
        file: &[u8],
        limit: usize,
        content: &mut Vec<u8>,
    ) -> Result<(), FileError> {
        content.clear();
        if self.length > limit || content.try_reserve(self.length).is_err() {
            return Err(self.malformed("compressed data is too large"));
        }
        content.resize(self.length, 0);
        match lz4_flex::block::decompress_into(&file[self.packed.clone()], content) {
            Ok(length) if length == self.length => Ok(()),
            _ => Err(self.malformed("compressed data does not unpack")),
        }
    }
}
