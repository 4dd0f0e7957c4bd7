//! The replay buffer: a ring of a match's last seconds, from which clips are cut.
//!
//! It holds a keyframe for each half second and the sealed ticks between, as a replay stores them.
//! So cutting a clip copies bytes, and simulates nothing that has been verified.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::digest::put_last_hash;
use super::format::{FORMAT, GAME, JUMP, KEYFRAME, LEVEL, TICKS, put_block};
use super::stored_tick::StoredTick;
use super::{Replay, ReplayError};
use crate::file::{Writer, put, put_list};
use crate::world::{Checksum, Game, GameManifest, Snapshot, TickInput};

/// More cost memory, and fewer make a clip slower to start.
const KEYFRAMES_PER_SECOND: u32 = 2;
/// A segment ends early once its ticks take this much.
const MAX_TICK_BYTES: usize = 256 << 10;

/// What coding a tick keeps from the last.
type Coder = (StoredTick, Checksum);

fn coder(game: &Game) -> Coder {
    (StoredTick::new(game.input_schema().packed_size()), Checksum::default())
}

/// Sealed ticks in a row.
struct TickRun {
    /// The tick before the first.
    start: u64,
    checksums: Vec<u64>,
    bytes: Vec<u8>,
    /// Where each tick ends in `bytes`.
    ends: Vec<u32>,
}

impl TickRun {
    fn after(start: u64) -> Self {
        Self { start, checksums: Vec::new(), bytes: Vec::new(), ends: Vec::new() }
    }

    fn last_tick(&self) -> u64 {
        self.start + self.checksums.len() as u64
    }

    fn push(&mut self, (codec, checksum): &mut Coder, input: &TickInput, world: &Snapshot) {
        if self.checksums.is_empty() {
            codec.begin_section();
        }
        self.checksums.push(checksum.of(world));
        codec.write(input, world, &mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    /// `latest` gives the hash of the last tick written, if it is of that tick.
    fn write_until(&self, last_tick: u64, latest: Option<&Snapshot>, writer: &mut Writer) {
        let count = last_tick.min(self.last_tick()).saturating_sub(self.start) as usize;
        if let Some(&end) = self.ends[..count].last() {
            writer.section(TICKS, |bytes| {
                put(bytes, self.start + 1);
                put_list(bytes, &self.checksums[..count]);
                let latest = latest.filter(|world| world.tick() == self.start + count as u64);
                put_last_hash(bytes, latest.map(Snapshot::hash));
                put_block(bytes, &self.bytes[..end as usize]);
            });
        }
    }
}

/// A keyframe and the ticks after it.
struct Segment {
    /// The content of its section.
    keyframe: Vec<u8>,
    /// Whether the keyframe does not follow from the segment before.
    is_jump: bool,
    ticks: TickRun,
}

impl Segment {
    fn new(world: &Snapshot, checksum: u64, is_jump: bool) -> Self {
        let mut keyframe = Vec::new();
        put(&mut keyframe, [world.tick(), world.hash(), checksum]);
        put_block(&mut keyframe, &world.to_bare_bytes());
        keyframe.shrink_to_fit();
        Self { keyframe, is_jump, ticks: TickRun::after(world.tick()) }
    }

    fn memory_bytes(&self) -> u64 {
        let TickRun { checksums, bytes, ends, .. } = &self.ticks;
        let heap =
            self.keyframe.len() + bytes.capacity() + 8 * checksums.capacity() + 4 * ends.capacity();
        (size_of::<Self>() + heap) as u64
    }
}

pub(crate) struct ReplayBuffer {
    duration_ticks: u64,
    max_bytes: u64,
    /// Oldest first.
    segments: VecDeque<Segment>,
    /// The memory of all but the newest.
    closed_bytes: u64,
    coder: Coder,
}

impl ReplayBuffer {
    pub(crate) fn new(game: &Game) -> Self {
        let (segments, coder) = (VecDeque::new(), coder(game));
        Self { duration_ticks: 0, max_bytes: 0, segments, closed_bytes: 0, coder }
    }

    /// The least memory in which a clip of `world` can be kept.
    pub(crate) fn least_bytes(world: &Snapshot) -> u64 {
        2 * Segment::new(world, 0, true).memory_bytes()
    }

    pub(crate) fn set_limits(&mut self, game: &Game, duration_ticks: u64, max_bytes: u64) {
        (self.duration_ticks, self.max_bytes) =
            (duration_ticks + game.max_rewind_ticks(), max_bytes);
        self.trim();
    }

    /// `world` has stepped `input`.
    pub(crate) fn handle_tick(&mut self, input: &TickInput, world: &Snapshot) {
        let newest = self.segments.back_mut().filter(|it| it.ticks.last_tick() + 1 == world.tick());
        let Some(Segment { ticks, .. }) = newest else { return self.handle_jump(world) };
        ticks.push(&mut self.coder, input, world);
        let interval = world.game().tick_rate().div_ceil(KEYFRAMES_PER_SECOND);
        if world.tick().is_multiple_of(interval.into()) || ticks.bytes.len() >= MAX_TICK_BYTES {
            self.begin_segment(world, false);
        }
        self.trim();
    }

    /// `world` has been loaded or repaired. If time has gone back, what was kept never happened.
    pub(crate) fn handle_jump(&mut self, world: &Snapshot) {
        if self.segments.back().is_some_and(|newest| world.tick() < newest.ticks.last_tick()) {
            (self.segments, self.closed_bytes) = (VecDeque::new(), 0);
        }
        self.begin_segment(world, true);
        self.trim();
    }

    fn begin_segment(&mut self, world: &Snapshot, is_jump: bool) {
        if let Some(closed) = self.segments.back_mut() {
            closed.ticks.bytes.shrink_to_fit();
            self.closed_bytes += closed.memory_bytes();
        }
        self.segments.push_back(Segment::new(world, self.coder.1.of(world), is_jump));
    }

    /// Two segments stay whatever their size, since the newest may have no tick yet.
    fn trim(&mut self) {
        let Some(newest) = self.segments.back() else { return };
        let wanted = newest.ticks.last_tick().saturating_sub(self.duration_ticks);
        let room = self.max_bytes.saturating_sub(newest.memory_bytes());
        while self.segments.len() > 2
            && (self.segments[1].ticks.start <= wanted || self.closed_bytes > room)
            && let Some(oldest) = self.segments.pop_front()
        {
            self.closed_bytes -= oldest.memory_bytes();
        }
    }

    pub(crate) fn first_tick(&self) -> Option<u64> {
        Some(self.segments.front()?.ticks.start)
    }

    /// Starts a clip from `from_tick` to `to_tick`, of which at least one tick is kept.
    pub(crate) fn cut(&self, verified: &Snapshot, from_tick: u64, to_tick: u64) -> ClipWriter {
        let game = verified.game();
        let mut file = Vec::new();
        let mut writer = Writer::new(&FORMAT, &mut file);
        writer.section(GAME, |bytes| GameManifest::of(game).write(bytes));
        // The clip shares the game's levels, so each section holds a hash and no more.
        for level in (0..).map_while(|index| game.level(index)) {
            writer.section(LEVEL, |bytes| {
                put(bytes, level.hash());
                put_block(bytes, &[]);
            });
        }
        let header_bytes = file.len();
        let mut writer = Writer::resume(&mut file);
        // Playback starts with the tick before, so that `from_tick` raises its events.
        let start_tick = from_tick.saturating_sub(1);
        // A followed player saw the others in the past.
        let lead_in = start_tick.saturating_sub(game.max_rewind_ticks());
        let first = self.segments.partition_point(|it| it.ticks.start <= lead_in).saturating_sub(1);
        let segments = self.segments.range(first..).take_while(|it| it.ticks.start <= to_tick);
        for (index, Segment { keyframe, is_jump, ticks }) in segments.enumerate() {
            let tag = if index == 0 || *is_jump { JUMP } else { KEYFRAME };
            writer.section(tag, |bytes| bytes.extend_from_slice(keyframe));
            // Before a repair, the tick's state was not the one that is verified now.
            let is_newest = first + index + 1 == self.segments.len();
            ticks.write_until(to_tick, is_newest.then_some(verified), &mut writer);
        }
        ClipWriter { file, header_bytes, start_tick, predicted: None, coder: coder(game) }
    }
}

/// A clip that can still be given the ticks that a client has only predicted.
pub(crate) struct ClipWriter {
    file: Vec<u8>,
    header_bytes: usize,
    start_tick: u64,
    predicted: Option<TickRun>,
    coder: Coder,
}

impl ClipWriter {
    /// `world` has stepped `input`.
    pub(crate) fn push(&mut self, input: &TickInput, world: &Snapshot) {
        let run = self.predicted.get_or_insert_with(|| TickRun::after(world.tick() - 1));
        run.push(&mut self.coder, input, world);
    }

    /// `latest` has stepped the last tick that was pushed, if any was.
    pub(crate) fn finish(mut self, latest: &Snapshot) -> Result<Replay, ReplayError> {
        let game = latest.game();
        let mut writer = Writer::resume(&mut self.file);
        self.predicted.iter().for_each(|run| run.write_until(u64::MAX, Some(latest), &mut writer));
        writer.finish();
        let Self { file, header_bytes, start_tick, .. } = self;
        Replay::open(file, Some(ClipSource { game: game.clone(), header_bytes, start_tick }))
    }
}

/// What a clip has that a replay from a file has not.
pub(super) struct ClipSource {
    /// Holds the levels, which the clip's bytes lack.
    pub(super) game: Game,
    /// Where the first keyframe starts.
    pub(super) header_bytes: usize,
    /// Where playback starts.
    pub(super) start_tick: u64,
}
