//! Writes a replay as the ticks come, in sections that each stand on their own.

use alloc::vec::Vec;

use super::MAX_REPLAY_BYTES;
use super::delta::Base;
use super::digest::put_last_hash;
use super::format::{
    DELTA, FORMAT, GAME, JUMP, KEYFRAME, LEVEL, POSES, SHAPES, SPARE_GAME, TICKS, put_block,
};
use super::poses::PoseWriter;
use super::stored_tick::StoredTick;
use crate::file::{EMPTY_SECTION_BYTES, Tag, Writer, put, put_list};
use crate::world::{Checksum, Game, GameManifest, Snapshot, TickInput};

/// A section of ticks ends after a second, or once it holds this much.
const SECTION_BYTES: usize = 256 << 10;
/// The longest that keyframes go on from one whole keyframe, and so are lost with it.
const MAX_DELTA_SECONDS: u64 = 60;

/// How a session records. Two recordings of a match compare best with equal settings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordSettings {
    /// Ticks between keyframes; at least 1, and 120 by default. Fewer make a larger
    /// file; more make seeking slower, and a desync's field is named further from its cause.
    pub keyframe_interval_ticks: u32,
    /// The recording ends itself, whole, rather than grow past this. The default is also the most:
    /// [`MAX_REPLAY_BYTES`].
    pub max_bytes: u64,
    /// Ticks between stored poses of the objects that move, with which `lockstride view` shows smooth
    /// motion without the game's code. The default of 0 stores none, and 3 suits 60 Hz.
    pub pose_interval_ticks: u32,
}

impl Default for RecordSettings {
    fn default() -> Self {
        Self { keyframe_interval_ticks: 120, max_bytes: MAX_REPLAY_BYTES, pose_interval_ticks: 0 }
    }
}

pub(crate) struct Recorder {
    settings: RecordSettings,
    /// Whole sections, of which the first `polled` bytes have been handed out.
    output: Vec<u8>,
    polled: usize,
    file_bytes: u64,
    is_finished: bool,
    /// Set when the size limit ends the recording, until the game has been told.
    pub(crate) has_filled: bool,
    /// The last tick recorded, once there is one.
    tick: Option<u64>,
    /// Whether the last section is a keyframe, with no tick since.
    is_at_keyframe: bool,
    checksum: Checksum,
    /// The section of ticks that is being filled.
    checksums: Vec<u64>,
    ticks: Vec<u8>,
    sealed: StoredTick,
    whole: Option<WholeKeyframe>,
    poses: Option<PoseWriter>,
}

/// The keyframe that later ones are coded against.
struct WholeKeyframe {
    tick: u64,
    hash: u64,
    base: Base,
    /// Its size in the file, less that of the deltas since. Deltas grow as the world moves on, and
    /// once they have cost as much as a whole keyframe, the next one is whole.
    budget: usize,
}

impl Recorder {
    pub(crate) fn new(game: &Game, settings: &RecordSettings) -> Self {
        let output = header(game);
        Self {
            settings: settings.clone(),
            file_bytes: output.len() as u64,
            output,
            polled: 0,
            is_finished: false,
            has_filled: false,
            tick: None,
            is_at_keyframe: false,
            checksum: Checksum::default(),
            checksums: Vec::new(),
            ticks: Vec::new(),
            sealed: StoredTick::new(game.input_schema().packed_size()),
            whole: None,
            poses: (settings.pose_interval_ticks > 0).then(PoseWriter::default),
        }
    }

    /// How long the file would be if it ended with the last whole section.
    pub(crate) fn least_bytes(&self) -> u64 {
        self.file_bytes + EMPTY_SECTION_BYTES
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(crate) fn is_drained(&self) -> bool {
        self.polled == self.output.len()
    }

    pub(crate) fn poll(&mut self, max_bytes: usize) -> Option<&[u8]> {
        let start = self.polled;
        self.polled += max_bytes.min(self.output.len() - start);
        Some(&self.output[start..self.polled]).filter(|bytes| !bytes.is_empty())
    }

    /// Records a tick. `world` has stepped `input`.
    pub(crate) fn handle_tick(&mut self, input: &TickInput, world: &Snapshot) {
        if self.is_finished || self.tick.is_none_or(|tick| tick + 1 != world.tick()) {
            return self.handle_jump(world);
        }
        (self.tick, self.is_at_keyframe) = (Some(world.tick()), false);
        self.checksums.push(self.checksum.of(world));
        self.sealed.write(input, world, &mut self.ticks);
        if let Some(poses) = &mut self.poses
            && world.tick().is_multiple_of(self.settings.pose_interval_ticks.into())
        {
            poses.add_frame(world);
        }
        // On multiples, so that all recordings of a match have keyframes of the same ticks.
        if world.tick().is_multiple_of(self.settings.keyframe_interval_ticks.into()) {
            self.write_keyframe(KEYFRAME, world);
        } else if self.checksums.len() >= world.game().tick_rate() as usize
            || self.ticks.len() >= SECTION_BYTES
            || self.poses.as_ref().is_some_and(|poses| poses.frames.len() >= SECTION_BYTES)
        {
            self.write_ticks(Some(world.hash()));
        }
    }

    /// Records that `world` has been loaded. Time cannot go back in a replay, so an earlier tick
    /// ends the recording.
    pub(crate) fn handle_jump(&mut self, world: &Snapshot) {
        if self.tick.is_some_and(|tick| world.tick() < tick) {
            self.write_ticks(None);
            return self.write_end();
        }
        self.write_keyframe(JUMP, world);
    }

    /// Records a desync's repair. Both states are kept, so that the field can be named afterwards.
    pub(crate) fn handle_repair(&mut self, wrong: &Snapshot, right: &Snapshot) {
        self.write_present(wrong);
        self.handle_jump(right);
    }

    pub(crate) fn finish(&mut self, world: &Snapshot) {
        self.write_present(world);
        self.write_ticks(None);
        self.write_end();
    }

    fn write_present(&mut self, world: &Snapshot) {
        if self.tick == Some(world.tick()) && !self.is_at_keyframe {
            self.write_keyframe(KEYFRAME, world);
        }
    }

    fn write_keyframe(&mut self, tag: Tag, world: &Snapshot) {
        if self.is_finished {
            return;
        }
        if let Some(poses) = self.poses.as_mut().filter(|_| tag == KEYFRAME) {
            poses.add_frame(world);
        }
        let (tick, hash) = (world.tick(), world.hash());
        self.write_ticks((tag == KEYFRAME).then_some(hash));
        if self.is_finished {
            return;
        }
        (self.tick, self.is_at_keyframe) = (Some(world.tick()), true);
        self.poses.iter_mut().for_each(|poses| poses.restart(world));
        let state = world.to_bare_bytes();
        let oldest = tick.saturating_sub(MAX_DELTA_SECONDS * u64::from(world.game().tick_rate()));
        let whole = self.whole.as_mut().filter(|it| tag == KEYFRAME && it.tick >= oldest);
        let mut content = Vec::new();
        put(&mut content, [tick, hash, self.checksum.of(world)]);
        if let Some(delta) = whole.and_then(|whole| whole.code(&state)) {
            content.extend(delta);
            return self.write_section(DELTA, &content);
        }
        put_block(&mut content, &state);
        // No simulation can make up for a damaged jump, so the next keyframe does not depend on it.
        self.whole = (tag == KEYFRAME).then(|| WholeKeyframe {
            tick,
            hash,
            base: Base::new(state),
            budget: content.len(),
        });
        self.write_section(tag, &content);
    }

    fn write_ticks(&mut self, last_hash: Option<u64>) {
        if let Some(last) = self.tick.filter(|_| !self.checksums.is_empty()) {
            let mut content = Vec::new();
            put(&mut content, last + 1 - self.checksums.len() as u64);
            put_list(&mut content, &self.checksums);
            put_last_hash(&mut content, last_hash);
            put_block(&mut content, &self.ticks);
            self.checksums.clear();
            self.ticks.clear();
            self.sealed.begin_section();
            self.write_section(TICKS, &content);
        }
        if let Some(poses) = self.poses.as_mut().filter(|poses| !poses.frames.is_empty()) {
            let mut content = Vec::new();
            put(&mut content, poses.ticks);
            put_block(&mut content, &poses.frames);
            poses.begin_section();
            self.write_section(POSES, &content);
        }
    }

    fn write_section(&mut self, tag: Tag, content: &[u8]) {
        if self.is_finished {
            return;
        }
        if self.polled >= self.output.len() / 2 {
            self.output.drain(..core::mem::take(&mut self.polled));
        }
        let start = self.output.len();
        Writer::resume(&mut self.output).section(tag, |bytes| bytes.extend_from_slice(content));
        self.file_bytes += (self.output.len() - start) as u64;
        if self.least_bytes() > self.settings.max_bytes {
            self.output.truncate(start);
            self.has_filled = true;
            self.write_end();
        }
    }

    fn write_end(&mut self) {
        if !core::mem::replace(&mut self.is_finished, true) {
            Writer::resume(&mut self.output).finish();
        }
    }
}

/// All that comes before a replay's first keyframe.
pub(super) fn header(game: &Game) -> Vec<u8> {
    let mut output = Vec::new();
    let mut writer = Writer::new(&FORMAT, &mut output);
    let mut manifest = Vec::new();
    GameManifest::of(game).write(&mut manifest);
    writer.section(GAME, |bytes| bytes.extend_from_slice(&manifest));
    for level in (0..).map_while(|index| game.level(index)) {
        writer.section(LEVEL, |bytes| {
            put(bytes, level.hash());
            put_block(bytes, &level.to_bytes());
        });
    }
    writer.section(SPARE_GAME, |bytes| put_block(bytes, &manifest));
    writer.section(SHAPES, |bytes| game.write_shapes(|_| true, bytes));
    output
}

impl WholeKeyframe {
    /// What a delta section holds after its own tick and digests, unless that is over the budget.
    fn code(&mut self, state: &[u8]) -> Option<Vec<u8>> {
        let mut content = Vec::new();
        put(&mut content, [self.tick, self.hash]);
        put_block(&mut content, &self.base.encode(state)?);
        self.budget = self.budget.checked_sub(content.len())?;
        Some(content)
    }
}
