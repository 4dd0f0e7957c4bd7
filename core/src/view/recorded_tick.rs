//! What the view keeps of one tick.

use alloc::vec::Vec;

use super::id_table::IdTable;
use super::record_pool::{Block, RecordPool};
use crate::world::{Sample, Snapshot};

/// The two pieces of an object's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub(super) parts: Block,
    pub(super) states: Block,
}

impl Record {
    pub(super) const EMPTY: Self = Self { parts: Block::EMPTY, states: Block::EMPTY };
}

/// One object at one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) sample: Sample,
    /// The index of its prefab.
    pub(super) kind: u16,
    pub(super) record: Record,
}

/// Every object at one tick.
#[derive(Debug, Default)]
pub(super) struct RecordedTick {
    pub(super) tick: u64,
    /// Whether the tick is verified, so that no correction can change it.
    pub(super) is_final: bool,
    /// How many frames had been drawn when it was recorded.
    frame: u64,
    pub(super) objects: IdTable<Row>,
}

/// Records ticks, and reuses the memory of those that are given back.
#[derive(Debug, Default)]
pub(super) struct TickStore {
    pub(super) records: RecordPool,
    frame: u64,
    /// Given back, while the last frame may still be read from their records.
    retired: Vec<RecordedTick>,
    spare: Vec<RecordedTick>,
}

impl TickStore {
    /// The new tick shares whatever is unchanged with `similar`.
    pub(super) fn record(
        &mut self,
        snapshot: &Snapshot,
        is_final: bool,
        similar: Option<&RecordedTick>,
    ) -> RecordedTick {
        let mut objects = self.spare.pop().unwrap_or_default().objects;
        objects.rows.extend(snapshot.drawn_records().enumerate().map(|(index, object)| {
            let old = similar.and_then(|tick| tick.objects.get_near(object.sample.id, index));
            let (old, slab) = (old.map(|row| row.record), u32::from(object.kind) * 2);
            let record = Record {
                parts: self.records.share(slab, object.parts, old.map(|it| it.parts)),
                states: self.records.share(slab + 1, object.states, old.map(|it| it.states)),
            };
            Row { sample: object.sample, kind: object.kind, record }
        }));
        objects.index(|row| row.sample.id);
        RecordedTick { tick: snapshot.tick(), is_final, frame: self.frame, objects }
    }

    pub(super) fn give_back(&mut self, tick: RecordedTick) {
        if tick.frame < self.frame { self.retired.push(tick) } else { self.recycle(tick) }
    }

    /// A new frame has been worked out, so nothing reads the last.
    pub(super) fn end_frame(&mut self) {
        self.frame += 1;
        while let Some(tick) = self.retired.pop() {
            self.recycle(tick);
        }
    }

    fn recycle(&mut self, mut tick: RecordedTick) {
        for row in tick.objects.rows.drain(..) {
            self.records.release(row.record.parts);
            self.records.release(row.record.states);
        }
        self.spare.push(tick);
    }
}
