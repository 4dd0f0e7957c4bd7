//! The parts of an object's record that a view keeps, and how to read them apart from a snapshot.

use core::ops::Range;

use super::snapshot::{Sample, Snapshot};
use crate::character::{Character, Motor};
use crate::math::Vec3;
use crate::schema::{BehaviourId, ObjectId, PrefabId};
use crate::stamps::RowStamps;
use crate::world::game::{Game, ObjectHeader, PrefabType};

const HEADER_BYTES: usize = size_of::<ObjectHeader>();

/// One object, as a view records it. Its record comes in two pieces, so that a move does not make
/// the view copy STATE that has not changed.
#[derive(PartialEq, Eq)]
pub(crate) struct DrawnRecord<'a> {
    pub(crate) sample: Sample,
    /// The index of its prefab.
    pub(crate) kind: u16,
    /// That of its body, or else 1.
    pub(crate) scale: Vec3,
    /// The built-in parts that follow the header, or nothing if none of them is drawn.
    pub(crate) parts: &'a [u8],
    /// The rest of the record.
    pub(crate) states: &'a [u8],
}

impl PrefabType {
    fn states_start(&self) -> usize {
        self.slots.first().map_or(self.record.len(), |slot| slot.state.start)
    }

    fn has_drawn_parts(&self) -> bool {
        self.parts.character.is_some() || self.parts.hitboxes.is_some()
    }
}

impl Snapshot {
    /// With any that have been deleted in this tick.
    pub(crate) fn object_count(&self) -> usize {
        self.objects.entries.len()
    }

    pub(crate) fn id_at(&self, index: usize) -> ObjectId {
        self.objects.entries[index].id
    }

    /// Visits the index of each object that may have changed since `seen` last came here.
    pub(crate) fn visit_changes(&self, seen: &mut RowStamps, visit: impl FnMut(usize)) {
        self.objects.visit_changes(seen, visit);
    }

    pub(crate) fn drawn_record(&self, index: usize) -> DrawnRecord<'_> {
        let entry = self.objects.entries[index];
        let prefab = self.prefab_type(entry);
        let record = &self.objects.record(entry)[..prefab.record.len()];
        let (parts, states) = record.split_at(prefab.states_start());
        let parts = if prefab.has_drawn_parts() { &parts[HEADER_BYTES..] } else { &[] };
        let scale = self.body_of(entry).map_or(Vec3::ONE, |(body, _)| body.scale());
        DrawnRecord { sample: self.sample_of(entry), kind: entry.prefab, scale, parts, states }
    }
}

impl Game {
    /// Whether the two games' records can be read alike.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        self.0.layout_hash == other.0.layout_hash
    }

    /// In order.
    pub(crate) fn prefab_ids(&self) -> impl Iterator<Item = PrefabId> {
        self.0.prefabs.iter().map(|prefab| prefab.id)
    }

    pub(crate) fn takes_input(&self, kind: u16) -> bool {
        self.0.prefabs[usize::from(kind)].slots.iter().any(|slot| !slot.input.is_empty())
    }

    pub(crate) fn behaviour_count(&self) -> usize {
        self.0.behaviours.len()
    }

    /// Each behaviour of a prefab, with the place of its STATE in [`DrawnRecord::states`].
    pub(crate) fn drawn_states(
        &self,
        kind: u16,
    ) -> impl Iterator<Item = (BehaviourId, Range<usize>)> {
        let prefab = self.0.prefabs.get(usize::from(kind));
        let start = prefab.map_or(0, PrefabType::states_start);
        let slots = prefab.into_iter().flat_map(|prefab| &prefab.slots);
        slots.map(move |slot| (slot.behaviour, slot.state.start - start..slot.state.end - start))
    }

    pub(crate) fn drawn_character(&self, kind: u16, parts: &[u8]) -> Option<Character> {
        read(parts, self.0.prefabs.get(usize::from(kind))?.parts.character?)
    }

    pub(crate) fn drawn_motor(&self, kind: u16, parts: &[u8]) -> Option<Motor> {
        read(parts, self.0.prefabs.get(usize::from(kind))?.parts.motor?)
    }
}

fn read<T: bytemuck::Pod>(parts: &[u8], offset: usize) -> Option<T> {
    parts.get(offset - HEADER_BYTES..)?.get(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
