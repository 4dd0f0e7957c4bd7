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

    fn retain(self, records: &mut RecordPool) {
        records.retain(self.parts);
        records.retain(self.states);
    }

    fn release(self, records: &mut RecordPool) {
        records.release(self.parts);
        records.release(self.states);
    }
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
    /// The filter's then.
    serial: u64,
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
    /// The new tick shares whatever is unchanged with `similar`. If `previous` is of the snapshot
    /// before, and little has changed since, as in a culled prediction, it starts from a copy of that.
    /// The filter must have seen `snapshot` last.
    pub(super) fn record(
        &mut self,
        snapshot: &Snapshot,
        is_final: bool,
        [similar, previous]: [Option<&RecordedTick>; 2],
    ) -> RecordedTick {
        let mut objects = self.spare.pop().unwrap_or_default().objects;
        // Room for the still objects too, so that waking them allocates nothing.
        objects.reserve(snapshot.object_count());
        let row_of = |records: &mut RecordPool, index: usize, place: usize| {
            let object = snapshot.drawn_record(index);
            let old = similar.and_then(|tick| tick.objects.get_near(object.sample.id, place));
            let (old, slab) = (old.map(|row| row.record), u32::from(object.kind) * 2);
            let record = Record {
                parts: records.share(slab, object.parts, old.map(|it| it.parts)),
                states: records.share(slab + 1, object.states, old.map(|it| it.states)),
            };
            Row { sample: object.sample, kind: object.kind, scale: object.scale, record }
        };
        let Self { records, filter, frame, .. } = self;
        let previous =
            previous.filter(|tick| tick.serial + 1 == filter.serial).map(|tick| &tick.objects);
        match previous.zip(filter.changes()) {
            Some((previous, changes)) if 2 * changes.len() < previous.rows.len() => {
                objects.copy_from(previous);
                objects.rows.iter().for_each(|row| row.record.retain(records));
                for (index, place) in changes {
                    let row = row_of(records, index, place);
                    core::mem::replace(&mut objects.rows[place], row).record.release(records);
                }
            }
            _ => {
                let lively = filter.lively().enumerate();
                objects.rows.extend(lively.map(|(place, index)| row_of(records, index, place)));
                objects.index(|row| row.sample.id);
            }
        }
        let (frame, serial) = (*frame, filter.serial);
        RecordedTick { tick: snapshot.tick(), is_final, frame, serial, objects }
    }

    pub(super) fn give_back(&mut self, tick: RecordedTick) {
        if tick.frame < self.frame { self.retired.push(tick) } else { self.recycle(tick) }
    }

    pub(super) fn retain(&mut self, record: Record) {
        record.retain(&mut self.records);
    }

    pub(super) fn release(&mut self, record: Record) {
        record.release(&mut self.records);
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
