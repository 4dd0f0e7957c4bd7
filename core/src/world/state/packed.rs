//! A state as packed structs under a manifest: the one form in which states are compared.
//!
//! A live snapshot and a stored one both give it, and a stored one needs none of the game's code.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::contacts::PersistentContact;
use super::decoding::{SnapshotError, read_set};
use super::encoding::{
    COLLIDERS_OFF, CONTACTS, FORMAT, GLOBALS, MAX_COLLIDERS_OFF, MAX_CONTACTS, MAX_TRIGGER_PAIRS,
    OBJECTS, TRIGGER_PAIRS,
};
use super::snapshot::Snapshot;
use crate::file::Reader;
use crate::schema::{ObjectId, StoredSchema};
use crate::world::game::{GameManifest, PrefabManifest};

pub(crate) struct PackedState<'a> {
    pub(crate) globals: (&'a StoredSchema, &'a [u8]),
    /// In creation order.
    pub(crate) order: Vec<ObjectId>,
    pub(crate) objects: BTreeMap<ObjectId, (&'a PrefabManifest, Cow<'a, [u8]>)>,
    pub(crate) colliders_off: Vec<u32>,
    pub(crate) trigger_pairs: Vec<[ObjectId; 2]>,
    pub(crate) contacts: Vec<PersistentContact>,
}

impl<'a> PackedState<'a> {
    /// Of a live snapshot with no deleted objects. `game` is the manifest of its own game.
    pub(crate) fn of(game: &'a GameManifest, state: &'a Snapshot) -> Self {
        let objects = state.objects.entries.iter().map(|&entry| {
            let mut record = Vec::new();
            state.prefab_type(entry).schema.pack(state.objects.record(entry), &mut record);
            (entry.id, (&game.prefabs[usize::from(entry.prefab)], record.into()))
        });
        Self {
            globals: (&game.globals, bytemuck::bytes_of(&state.globals)),
            order: state.objects().collect(),
            objects: objects.collect(),
            colliders_off: state.colliders_off.clone(),
            trigger_pairs: state.trigger_pairs.clone(),
            contacts: state.contacts.clone(),
        }
    }

    /// Of a stored snapshot.
    pub(crate) fn new(game: &'a GameManifest, bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let mut reader = Reader::new(&FORMAT, bytes)?;
        let (mut order, mut objects) = (Vec::new(), BTreeMap::new());
        let (mut globals, mut colliders_off, mut trigger_pairs) = (None, Vec::new(), Vec::new());
        let mut contacts = Vec::new();
        while let Some((tag, mut content)) = reader.section()? {
            match tag {
                GLOBALS => globals = Some(game.globals.take(&mut content)?),
                OBJECTS => {
                    for _ in 0..content.take::<u32>()? {
                        let (id, prefab) = (content.take()?, game.prefab(content.take()?));
                        let prefab = prefab.ok_or(content.malformed("a prefab is unknown"))?;
                        let record = prefab.record.schema.take(&mut content)?;
                        if objects.insert(id, (prefab, record.into())).is_some() {
                            return Err(content.malformed("an object id is used twice").into());
                        }
                        order.push(id);
                    }
                }
                COLLIDERS_OFF => colliders_off = read_set(&mut content, MAX_COLLIDERS_OFF)?,
                TRIGGER_PAIRS => trigger_pairs = read_set(&mut content, MAX_TRIGGER_PAIRS)?,
                CONTACTS => contacts = read_set(&mut content, MAX_CONTACTS)?,
                _ => {}
            }
        }
        let globals = (&game.globals, globals.ok_or(SnapshotError::MissingSection)?);
        Ok(Self { globals, order, objects, colliders_off, trigger_pairs, contacts })
    }
}
