//! Notes where a replay's sections lie, and goes on past those that are damaged.
//!
//! A lost keyframe costs only itself and its deltas, since the ticks lead past it. Lost ticks, a lost
//! jump, or a loss of nobody knows what, cost everything up to the next keyframe that can be read.

use alloc::vec::Vec;
use core::ops::Range;

use super::digest::{has_checksums, take_last_hash};
use super::format::{
    Block, DELTA, FORMAT, GAME, JUMP, KEYFRAME, LEVEL, POSES, SHAPES, SPARE_GAME, TICK_LIMIT, TICKS,
};
use super::reader::{Gap, Keyframe, Part, ReplayInfo};
use crate::FileError;
use crate::file::{Content, Reader, Tag};
use crate::world::GameManifest;

/// A manifest takes many times its stored size in memory.
const MAX_SPARE_GAME_BYTES: usize = 16 << 20;

/// The sections that have been read so far and found valid.
#[derive(Default)]
pub(super) struct Index {
    pub(super) game: Option<GameManifest>,
    pub(super) levels: Vec<Result<Block, FileError>>,
    pub(super) shapes: Option<Range<usize>>,
    pub(super) parts: Vec<Part>,
    pub(super) info: ReplayInfo,
    has_all_levels: bool,
    /// Whether something has been lost that the next ticks would need.
    is_broken: bool,
    /// The places among the parts of the last keyframe, and of the last whole one.
    keyframe: usize,
    whole: usize,
    /// The tick of the last keyframe or frame of poses.
    pose_tick: u64,
}

impl Index {
    /// An error means that nothing can be played. A lesser fault goes into the info.
    pub(super) fn of(file: &[u8]) -> Result<Self, FileError> {
        let (mut index, mut reader) = (Self::default(), Reader::new(&FORMAT, file)?);
        index.info.format_version = reader.version();
        loop {
            let before = reader.clone();
            match reader.section() {
                Ok(None) => break,
                Ok(Some((tag, content))) => {
                    if let Err(fault) = index.read_section(tag, content, file) {
                        index.break_off(fault)?;
                    }
                }
                Err(fault @ FileError::Damaged { .. }) => {
                    reader = before;
                    index.skip_damage(&mut reader, fault)?;
                }
                Err(fault) => {
                    index.note(fault);
                    break;
                }
            }
        }
        Ok(index)
    }

    fn note(&mut self, fault: FileError) {
        self.info.fault.get_or_insert(fault);
    }

    /// Gives up the ticks until the next keyframe.
    fn break_off(&mut self, fault: FileError) -> Result<(), FileError> {
        // Without one of the levels, the later ones would have wrong indices.
        if !self.has_all_levels {
            return Err(fault);
        }
        self.note(fault);
        self.is_broken = true;
        Ok(())
    }

    fn skip_damage(&mut self, reader: &mut Reader, fault: FileError) -> Result<(), FileError> {
        match reader.unchecked_section() {
            // If the hash has been spared, the game may have that level.
            Some((LEVEL, mut content)) if !self.has_all_levels => {
                self.info.levels.push(content.take()?);
                self.levels.push(Err(fault.clone()));
            }
            Some((SPARE_GAME, _)) => self.has_all_levels = true,
            Some((JUMP, _)) => {
                self.has_all_levels = true;
                return self.break_off(fault);
            }
            Some((TICKS, _)) => return self.break_off(fault),
            Some(_) => {}
            None => {
                reader.resynchronize(&[JUMP, KEYFRAME, DELTA]);
                return self.break_off(fault);
            }
        }
        self.note(fault);
        Ok(())
    }

    fn read_section(
        &mut self,
        tag: Tag,
        mut content: Content,
        file: &[u8],
    ) -> Result<(), FileError> {
        match tag {
            GAME if self.game.is_none() => self.read_game(content)?,
            LEVEL if !self.has_all_levels => {
                self.info.levels.push(content.take()?);
                self.levels.push(Ok(Block::read(content)?));
            }
            SPARE_GAME if !self.has_all_levels => {
                self.has_all_levels = true;
                if self.game.is_none() {
                    self.note(content.malformed("the game's section is missing"));
                    let mut bytes = Vec::new();
                    Block::read(content)?.unpack(file, MAX_SPARE_GAME_BYTES, &mut bytes)?;
                    self.read_game(Content::new(&bytes))?;
                }
            }
            SHAPES if self.shapes.is_none() => {
                let start = content.offset() as usize;
                self.shapes = Some(start..start + content.remaining());
            }
            JUMP | KEYFRAME | DELTA if !self.levels.is_empty() => {
                self.has_all_levels = true;
                self.read_keyframe(tag, content)?;
            }
            TICKS | POSES if self.is_broken => {}
            TICKS if !self.parts.is_empty() => self.read_ticks(content)?,
            POSES if !self.parts.is_empty() => self.read_poses(content)?,
            GAME | LEVEL | SPARE_GAME | SHAPES | JUMP | KEYFRAME | DELTA | TICKS | POSES => {
                return Err(content.malformed("a section is out of order"));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_game(&mut self, mut content: Content) -> Result<(), FileError> {
        let game = GameManifest::read(&mut content, self.info.format_version)?;
        content.finish()?;
        self.game = Some(game);
        Ok(())
    }

    fn read_keyframe(&mut self, tag: Tag, mut content: Content) -> Result<(), FileError> {
        let [tick, hash]: [u64; 2] = content.take()?;
        let checksum =
            has_checksums(self.info.format_version).then(|| content.take()).transpose()?;
        let (last_tick, is_first) = (self.info.last_tick, self.parts.is_empty());
        let misplaced = content.malformed("a keyframe is not of the tick before it");
        if !(last_tick..TICK_LIMIT).contains(&tick) {
            return Err(misplaced);
        }
        if tag != JUMP && (is_first || tick > last_tick) {
            self.break_off(misplaced)?;
        }
        if tag == DELTA {
            let whole = self.parts.get(self.whole).and_then(Part::as_keyframe);
            if Some(content.take()?) != whole.map(|whole| [whole.tick, whole.hash]) {
                self.note(content.malformed("a delta's keyframe is missing"));
                return Ok(());
            }
        }
        let (block, base) = (Block::read(content)?, (tag == DELTA).then_some(self.whole));
        let (info, was_broken) = (&mut self.info, core::mem::take(&mut self.is_broken));
        if is_first {
            info.first_tick = tick;
        } else {
            info.jumps += u64::from(tag == JUMP);
            if was_broken && tick > last_tick {
                info.gaps.push(Gap { from_tick: last_tick, to_tick: tick });
            }
        }
        (info.last_tick, info.last_hash, info.keyframes) = (tick, hash, info.keyframes + 1);
        (self.keyframe, self.pose_tick) = (self.parts.len(), tick);
        self.whole = base.unwrap_or(self.keyframe);
        let (is_jump, poses) = (tag == JUMP || was_broken, Vec::new());
        self.parts.push(Part::Keyframe(Keyframe {
            tick,
            hash,
            checksum,
            is_jump,
            block,
            base,
            poses,
        }));
        Ok(())
    }

    fn read_ticks(&mut self, mut content: Content) -> Result<(), FileError> {
        let (first, count) = (content.take::<u64>()?, u64::from(content.take::<u32>()?));
        if first != self.info.last_tick + 1 || count == 0 || first + count > TICK_LIMIT {
            return Err(content.malformed("ticks do not follow those before them"));
        }
        // Digests are not compressed, so the file's length bounds the number of ticks.
        let start = content.offset() as usize;
        content.bytes((count - 1) * 8)?;
        let last_digest = content.take()?;
        let digests = start..content.offset() as usize;
        let last_hash = match has_checksums(self.info.format_version) {
            true => take_last_hash(&mut content)?,
            false => Some(last_digest),
        };
        self.parts.push(Part::Ticks { first, digests, last_hash, block: Block::read(content)? });
        (self.info.last_tick, self.info.last_hash) = (first + count - 1, last_hash.unwrap_or(0));
        Ok(())
    }

    fn read_poses(&mut self, mut content: Content) -> Result<(), FileError> {
        let [since, last]: [u64; 2] = content.take()?;
        if since != self.pose_tick {
            self.note(content.malformed("poses do not follow those before them"));
        } else if let Part::Keyframe(keyframe) = &mut self.parts[self.keyframe] {
            keyframe.poses.push(Block::read(content)?);
            (self.pose_tick, self.info.has_poses) = (last, true);
        }
        Ok(())
    }
}
