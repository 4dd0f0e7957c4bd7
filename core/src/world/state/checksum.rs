//! An incremental checksum of a state, for finding desyncs. Unlike [`Snapshot::hash`], it is a sum
//! over objects, joints and contacts, so only those that have changed are hashed again.
//!
//! Replays store it, so a change to its value must raise `SIMULATION_REVISION`.

use alloc::vec::Vec;

use bytemuck::{Pod, bytes_of, cast_slice};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::snapshot::Snapshot;
use crate::stamps::{RowStamps, Stamped};
use crate::world::game::WorldLists;

/// What it keeps from call to call only saves time.
#[derive(Debug, Default)]
pub(crate) struct Checksum {
    objects: RowSum,
    joints: RowSum,
    children: Stamped<u64>,
    sleeping_contacts: Stamped<u64>,
    packed: Vec<u8>,
}

#[derive(Debug, Default)]
struct RowSum {
    seen: RowStamps,
    hashes: Vec<u64>,
    total: u64,
}

impl RowSum {
    /// Returns the stamps, and a function that takes a changed row's bytes.
    fn edit(&mut self, count: usize) -> (&mut RowStamps, impl FnMut(usize, &[u8])) {
        let Self { seen, hashes, total } = self;
        *total = hashes.iter().skip(count).fold(*total, |sum, it| sum.wrapping_sub(*it));
        hashes.resize(count, 0);
        (seen, |row, bytes| {
            let hash = xxh3_64_with_seed(bytes, row as u64);
            *total = total.wrapping_add(hash).wrapping_sub(hashes[row]);
            hashes[row] = hash;
        })
    }
}

impl Checksum {
    /// The same on every machine. `state` is of a finished tick.
    pub(crate) fn of(&mut self, state: &Snapshot) -> u64 {
        let WorldLists { joints, children, history } = &state.lists;
        self.update_objects(state);
        {
            let (seen, mut set) = self.joints.edit(joints.all().len());
            seen.catch_up(joints.stamps(), |slot| set(slot, bytes_of(&joints.all()[slot])));
        }
        self.children.update_from(children, |hash, links| *hash = xxh3_64(cast_slice(links)));
        self.sleeping_contacts.update_from(&state.contacts.sleeping, |sum, it| *sum = sum_of(it));
        xxh3_64(cast_slice(&[
            xxh3_64(bytes_of(&state.globals)),
            self.objects.total,
            xxh3_64(cast_slice(&state.colliders_off)),
            xxh3_64(cast_slice(&state.trigger_pairs)),
            sum_of(&state.contacts.active).wrapping_add(*self.sleeping_contacts),
            self.joints.total,
            *self.children,
            xxh3_64(cast_slice(history)),
        ]))
    }

    fn update_objects(&mut self, state: &Snapshot) {
        let (objects, packed) = (&state.objects, &mut self.packed);
        let (seen, mut set) = self.objects.edit(objects.entries.len());
        objects.visit_changes(seen, |index| {
            let entry = objects.entries[index];
            let kind = state.prefab_type(entry);
            packed.clear();
            packed.extend_from_slice(bytes_of(&[entry.id.raw(), kind.id.raw()]));
            kind.schema.pack(objects.record(entry), packed);
            set(index, packed);
        });
    }
}

fn sum_of<T: Pod>(items: &[T]) -> u64 {
    items.iter().fold(0, |sum, item| sum.wrapping_add(xxh3_64(bytes_of(item))))
}
