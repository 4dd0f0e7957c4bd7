//! The contacts of a state, with those of sleeping bodies set aside so that a tick need not copy or
//! visit them.
//!
//! Which are set aside depends on a world's history, so only the physics step may tell them apart.
//! It first calls [`ContactStore::activate`] for every awake body.

use alloc::vec::Vec;

use super::contacts::{ContactKey, PersistentContact};
use crate::schema::ObjectId;
use crate::sorted::{insert_sorted, merged, remove_sorted};
use crate::stamps::Stamped;

#[derive(Debug, Default)]
pub(crate) struct ContactStore {
    /// In order, and so are the others. All of one key are in the same list.
    pub(crate) active: Vec<PersistentContact>,
    pub(super) sleeping: Stamped<Vec<PersistentContact>>,
    /// The `other` and the `body` of each sleeping contact between two objects.
    by_other: Stamped<Vec<[ObjectId; 2]>>,
    /// The objects whose contacts the next step must look at, asleep or not.
    disturbed: Vec<ObjectId>,
}

/// Memory for moving contacts between the lists.
#[derive(Default)]
pub(crate) struct ContactBatch {
    pub(crate) contacts: Vec<PersistentContact>,
    pairs: Vec<[ObjectId; 2]>,
}

impl ContactBatch {
    /// Lists the contacts' entries of `ContactStore::by_other`.
    fn sort(&mut self) {
        self.contacts.sort_unstable();
        self.contacts.dedup();
        let keys = self.contacts.iter().map(|it| it.key);
        let between_two = keys.filter(|key| !key.other.is_none() && key.other != key.body);
        self.pairs.clear();
        self.pairs.extend(between_two.map(|key| [key.other, key.body]));
        self.pairs.sort_unstable();
    }
}

impl From<Vec<PersistentContact>> for ContactStore {
    /// They must be in order.
    fn from(active: Vec<PersistentContact>) -> Self {
        Self { active, ..Self::default() }
    }
}

impl ContactStore {
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.active.clone_from(&source.active);
        self.sleeping.copy_from(&source.sleeping);
        self.by_other.copy_from(&source.by_other);
        self.disturbed.clone_from(&source.disturbed);
    }

    pub(crate) fn len(&self) -> usize {
        self.active.len() + self.sleeping.len()
    }

    /// All, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &PersistentContact> {
        merged(self.active.iter(), self.sleeping.iter())
    }

    /// Those that have the object on either side, in order.
    pub(crate) fn of(&self, id: ObjectId) -> impl Iterator<Item = &PersistentContact> {
        let active = self.active.iter().filter(move |it| it.partner_of(id).is_some());
        merged(active, self.sleeping_of(id))
    }

    pub(crate) fn with_key(&self, key: ContactKey) -> &[PersistentContact] {
        let active = &self.active[key.find(&self.active)];
        if active.is_empty() { &self.sleeping[key.find(&self.sleeping)] } else { active }
    }

    fn sleeping_of(&self, id: ObjectId) -> impl Iterator<Item = &PersistentContact> {
        let pairs = run_of(&self.by_other, id, |pair| pair[0]);
        let partners = pairs.chunk_by(|a, b| a == b).map(|same| same[0][1]);
        let lists = merged(partners, [id].into_iter())
            .flat_map(|body| run_of(&self.sleeping, body, |contact| contact.key.body));
        lists.filter(move |contact| contact.partner_of(id).is_some())
    }

    /// For a body that may stop sleeping without waking, as when it is deleted or switched off.
    pub(crate) fn disturb(&mut self, id: ObjectId) {
        if self.disturbed.last() != Some(&id) && self.sleeping_of(id).next().is_some() {
            self.disturbed.push(id);
        }
    }

    /// Makes the contacts of these bodies active, and those of whatever has been disturbed.
    pub(crate) fn activate(
        &mut self,
        bodies: impl Iterator<Item = ObjectId>,
        batch: &mut ContactBatch,
    ) {
        batch.contacts.clear();
        if !self.sleeping.is_empty() {
            let ids = bodies.chain(self.disturbed.iter().copied());
            batch.contacts.extend(ids.flat_map(|id| self.sleeping_of(id)));
        }
        self.disturbed.clear();
        if !batch.contacts.is_empty() {
            batch.sort();
            remove_sorted(&mut self.sleeping, &batch.contacts);
            remove_sorted(&mut self.by_other, &batch.pairs);
            insert_sorted(&mut self.active, &batch.contacts);
        }
    }

    /// Takes contacts that have just left `active`, and stay as they are until one side wakes.
    pub(crate) fn set_aside(&mut self, batch: &mut ContactBatch) {
        if !batch.contacts.is_empty() {
            batch.sort();
            insert_sorted(&mut self.sleeping, &batch.contacts);
            insert_sorted(&mut self.by_other, &batch.pairs);
        }
    }
}

/// The part of a sorted list that has this id.
fn run_of<T>(list: &[T], id: ObjectId, id_of: impl Fn(&T) -> ObjectId) -> &[T] {
    let rest = &list[list.partition_point(|it| id_of(it) < id)..];
    &rest[..rest.iter().take_while(|it| id_of(it) == id).count()]
}
