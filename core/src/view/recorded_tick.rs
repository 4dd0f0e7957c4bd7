//! What the view keeps of one tick.

use alloc::vec::Vec;

use super::change_filter::ChangeFilter;
use super::id_table::IdTable;
use super::record_pool::{Block, RecordPool};
use crate::math::Vec3;
use crate::world::{DrawnRecord, Sample, Snapshot};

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
    pub(super) scale: Vec3,
    pub(super) record: Record,
}

impl Row {
    pub(super) fn drawn<'a>(&self, records: &'a RecordPool) -> DrawnRecord<'a> {
        let (parts, states) = (records.get(self.record.parts), records.get(self.record.states));
        DrawnRecord { sample: self.sample, kind: self.kind, scale: self.scale, parts, states }
    }

    pub(super) fn equals(&self, object: &DrawnRecord<'_>, records: &RecordPool) -> bool {
        self.drawn(records) == *object
    }
}

/// Every object at one tick, but for those that are still.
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
    pub(super) filter: ChangeFilter,
    frame: u64,
    /// Given back, while the last frame may still be read from their records.
    retired: Vec<RecordedTick>,
    retired_records: Vec<Record>,
    spare: Vec<RecordedTick>,
}

impl TickStore {
    /// The new tick shares whatever is unchanged with `similar`. The filter must have seen
    /// `snapshot` last.
    pub(super) fn record(
        &mut self,
        snapshot: &Snapshot,
        is_final: bool,
        similar: Option<&RecordedTick>,
    ) -> RecordedTick {
        let mut objects = self.spare.pop().unwrap_or_default().objects;
        // Room for the still objects too, so that waking them allocates nothing.
        objects.reserve(snapshot.object_count());
        let lively = self.filter.lively().map(|index| snapshot.drawn_record(index));
        objects.rows.extend(lively.enumerate().map(|(index, object)| {
            let old = similar.and_then(|tick| tick.objects.get_near(object.sample.id, index));
            let (old, slab) = (old.map(|row| row.record), u32::from(object.kind) * 2);
            let record = Record {
                parts: self.records.share(slab, object.parts, old.map(|it| it.parts)),
                states: self.records.share(slab + 1, object.states, old.map(|it| it.states)),
            };
            Row { sample: object.sample, kind: object.kind, scale: object.scale, record }
        }));
        objects.index(|row| row.sample.id);
        RecordedTick { tick: snapshot.tick(), is_final, frame: self.frame, objects }
    }

    pub(super) fn give_back(&mut self, tick: RecordedTick) {
        if tick.frame < self.frame { self.retired.push(tick) } else { self.recycle(tick) }
    }

    pub(super) fn retain(&mut self, record: Record) {
        self.records.retain(record.parts);
        self.records.retain(record.states);
    }

    pub(super) fn release(&mut self, record: Record) {
        self.records.release(record.parts);
        self.records.release(record.states);
    }

    /// Releases the record once the last frame is no longer read.
    pub(super) fn retire(&mut self, record: Record) {
        self.retired_records.push(record);
    }

    /// A new frame has been worked out, so nothing reads the last.
    pub(super) fn end_frame(&mut self) {
        self.frame += 1;
        while let Some(tick) = self.retired.pop() {
            self.recycle(tick);
        }
        while let Some(record) = self.retired_records.pop() {
            self.release(record);
        }
    }

    fn recycle(&mut self, mut tick: RecordedTick) {
        tick.objects.rows.drain(..).for_each(|row| self.release(row.record));
        self.spare.push(tick);
    }
}
