//! A state as packed structs under a manifest: the one form in which states are compared.
//!
//! A live snapshot and a stored one both give it, and a stored one needs none of the game's code.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::contacts::PersistentContact;
use super::decoding::{SnapshotError, read_set};
use super::encoding::{MAX_COLLIDERS_OFF, MAX_CONTACTS, MAX_TRIGGER_PAIRS};
use super::sections::Sections;
use super::snapshot::Snapshot;
use crate::file::Content;
use crate::schema::{ObjectId, StoredSchema};
use crate::world::game::{GameManifest, LISTS, ListManifest, PrefabManifest};

pub(crate) struct PackedState<'a> {
    pub(crate) globals: (&'a StoredSchema, &'a [u8]),
    /// In creation order.
    pub(crate) order: Vec<ObjectId>,
    pub(crate) objects: BTreeMap<ObjectId, (&'a PrefabManifest, Cow<'a, [u8]>)>,
    pub(crate) colliders_off: Vec<u32>,
    pub(crate) trigger_pairs: Vec<[ObjectId; 2]>,
    pub(crate) contacts: Vec<PersistentContact>,
    /// The records of each of the manifest's lists.
    pub(crate) lists: Vec<(&'a ListManifest, Vec<&'a [u8]>)>,
}

impl<'a> PackedState<'a> {
    /// Of a live snapshot with no deleted objects. `game` is the manifest of its own game.
    pub(crate) fn of(game: &'a GameManifest, state: &'a Snapshot) -> Self {
        let objects = state.objects.entries.iter().map(|&entry| {
            let mut record = Vec::new();
            state.prefab_type(entry).schema.pack(state.objects.record(entry), &mut record);
            (entry.id, (&game.prefabs[usize::from(entry.prefab)], record.into()))
        });
        let lists = LISTS.iter().map(|list| {
            (list.get)(&state.lists).bytes().chunks_exact(list.record_bytes()).collect()
        });
        Self {
            lists: game.lists.iter().zip(lists).collect(),
            globals: (&game.globals, bytemuck::bytes_of(&state.globals)),
            order: state.objects().collect(),
            objects: objects.collect(),
            colliders_off: state.colliders_off.clone(),
            trigger_pairs: state.trigger_pairs.clone(),
            contacts: state.contacts.iter().copied().collect(),
        }
    }

    /// Of a stored snapshot.
    pub(crate) fn new(game: &'a GameManifest, bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        Self::of_sections(game, &Sections::read(bytes)?)
    }

    pub(crate) fn of_sections(
        game: &'a GameManifest,
        sections: &Sections<'a>,
    ) -> Result<Self, SnapshotError> {
        let mut contents = sections.state.clone();
        let [globals, records, colliders_off, trigger_pairs, contacts] = &mut contents;
        let (mut order, mut objects) = (Vec::new(), BTreeMap::new());
        for _ in 0..records.take::<u32>()? {
            let (id, prefab) = (records.take()?, game.prefab(records.take()?));
            let prefab = prefab.ok_or(records.malformed("a prefab is unknown"))?;
            if objects.insert(id, (prefab, prefab.record.schema.take(records)?.into())).is_some() {
                return Err(records.malformed("an object id is used twice").into());
            }
            order.push(id);
        }
        let mut lists = Vec::new();
        for list in &game.lists {
            let mut content = sections.optional(list.tag).unwrap_or(Content::new(&[]));
            let known = LISTS.iter().find(|known| known.tag == list.tag);
            let mut records = Vec::new();
            while content.remaining() > 0 && records.len() < known.map_or(0, |it| it.max_count) {
                records.push(list.record.take(&mut content)?);
            }
            content.finish()?;
            lists.push((list, records));
        }
        let state = Self {
            globals: (&game.globals, game.globals.take(globals)?),
            order,
            objects,
            colliders_off: read_set(colliders_off, MAX_COLLIDERS_OFF)?,
            trigger_pairs: read_set(trigger_pairs, MAX_TRIGGER_PAIRS)?,
            contacts: read_set(contacts, MAX_CONTACTS)?,
            lists,
        };
        contents.iter().try_for_each(Content::finish)?;
        Ok(state)
    }
}
