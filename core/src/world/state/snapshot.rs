//! The whole state of a world at one tick, and every way to read it.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::contact_store::ContactStore;
use super::object_index::Group;
use super::objects::{Entry, Objects};
use super::roster::Roster;
use super::scaled_bodies::ScaledBodies;
use crate::math::{Pose, Rng};
use crate::schema::{BehaviourId, Data, ObjectId, PlainState, PlayerId, PrefabId};
use crate::world::game::{
    Behaviour, BehaviourSlot, Game, Globals, ObjectHeader, PrefabType, WorldLists,
};

/// What the view needs of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) id: ObjectId,
    pub(crate) prefab: PrefabId,
    pub(crate) pose: Pose,
    pub(crate) owner: PlayerId,
    /// Changes with each teleport.
    pub(crate) teleports: u8,
}

/// The whole state of a world at one tick. Reads are copies, and a dead id reads as none.
///
/// [`World`](crate::world::World) and [`Sim`](crate::world::Sim) both dereference to it. `clone_from` reuses
/// memory, and copies only what differs from an earlier state of the same match. The copy, the hash
/// and the bytes of a `Sim` leave out the objects that have been deleted.
#[derive(Debug)]
pub struct Snapshot {
    pub(in crate::world) game: Game,
    pub(in crate::world) globals: Globals,
    pub(in crate::world) objects: Objects,
    /// The indices of the level's colliders that are switched off, in order.
    pub(in crate::world) colliders_off: Vec<u32>,
    /// Each trigger beside a visitor that it touches, in order.
    pub(in crate::world) trigger_pairs: Vec<[ObjectId; 2]>,
    pub(in crate::world) contacts: ContactStore,
    pub(in crate::world) lists: WorldLists,
    pub(in crate::world) scaled_bodies: ScaledBodies,
    /// The object whose callback is running. It can still read itself after it has been deleted.
    pub(in crate::world) running: Option<Entry>,
    /// The player who has left, and still owns objects while the rules are told.
    pub(in crate::world) leaver: PlayerId,
    pub(crate) roster: Roster,
}

impl Snapshot {
    pub(crate) fn empty(game: &Game, seed: u64) -> Self {
        Self {
            game: game.clone(),
            globals: Globals { seed, random: Rng::from_stream(seed, 0), ..Globals::blank() },
            objects: Objects::default(),
            colliders_off: Vec::new(),
            trigger_pairs: Vec::new(),
            contacts: ContactStore::default(),
            lists: WorldLists::default(),
            scaled_bodies: ScaledBodies::default(),
            running: None,
            leaver: PlayerId::NONE,
            roster: Roster::default(),
        }
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    #[inline]
    pub(crate) fn find(&self, id: ObjectId) -> Option<Entry> {
        match self.running {
            Some(entry) if entry.id == id => Some(entry),
            _ => self.find_live(id),
        }
    }

    #[inline]
    pub(crate) fn find_live(&self, id: ObjectId) -> Option<Entry> {
        Some(self.objects.entries[self.objects.index_of(id)?]).filter(|entry| !entry.is_deleted)
    }

    #[inline]
    pub(crate) fn prefab_type(&self, entry: Entry) -> &PrefabType {
        &self.game.0.prefabs[usize::from(entry.prefab)]
    }

    /// The game that it is a state of.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many ticks have been simulated. In a callback, the current one counts.
    pub fn tick(&self) -> u64 {
        self.globals.tick
    }

    /// The index of the active level.
    pub fn level(&self) -> u32 {
        self.globals.level
    }

    /// The players, in order of seat. The iterator does not borrow the snapshot.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        let mut seats = self.globals.players;
        core::iter::from_fn(move || {
            let player = PlayerId::from_seat(seats.trailing_zeros() as usize);
            seats &= !player.bit();
            (!player.is_none()).then_some(player)
        })
    }

    /// Whether the player is in the world.
    pub fn has_player(&self, player: PlayerId) -> bool {
        self.globals.players & player.bit() != 0
    }

    /// Whether the authority supplies the player's input.
    pub fn is_bot(&self, player: PlayerId) -> bool {
        self.globals.bots & player.bit() != 0
    }

    /// Every object, in creation order.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.entries.iter().filter(|entry| !entry.is_deleted).map(|entry| entry.id)
    }

    /// Whether the object has been created and not deleted.
    pub fn exists(&self, id: ObjectId) -> bool {
        self.find_live(id).is_some()
    }

    /// The object's prefab.
    pub fn prefab(&self, id: ObjectId) -> Option<PrefabId> {
        Some(self.prefab_type(self.find(id)?).id)
    }

    /// The player who controls the object, or nobody.
    pub fn owner(&self, id: ObjectId) -> PlayerId {
        self.find(id).map_or(PlayerId::NONE, |entry| self.objects.header(entry).owner)
    }

    /// Where the object is and how it is turned.
    pub fn pose(&self, id: ObjectId) -> Option<Pose> {
        Some(self.objects.header(self.find(id)?).pose)
    }

    /// Whether the object's last move was stopped by the edge of the world, 32,000 m out.
    pub fn is_at_edge(&self, id: ObjectId) -> bool {
        self.find(id).is_some_and(|entry| self.objects.header(entry).is_at_edge != 0)
    }

    /// The STATE of the object's behaviour `B`.
    ///
    /// A Rust behaviour that asks for its own gets it as it was when the callback began.
    pub fn get<B: Behaviour>(&self, id: ObjectId) -> Option<B::State> {
        let entry = self.find(id)?;
        Some(B::State::read(self.slot_state(entry, self.prefab_type(entry).slot_of::<B>()?)))
    }

    /// The CONFIG of the object's behaviour `B`.
    pub fn config<B: Behaviour>(&self, id: ObjectId) -> Option<B> {
        let entry = self.find(id)?;
        Some(B::read(self.slot_config(entry, self.prefab_type(entry).slot_of::<B>()?)))
    }

    /// The objects that have the behaviour `B`, in creation order.
    pub fn all<B: Behaviour>(&self) -> impl Iterator<Item = ObjectId> {
        let behaviour = self.game.behaviour_id::<B>();
        behaviour.into_iter().flat_map(|behaviour| self.all_with(behaviour))
    }

    /// The object that has the behaviour `B`, if there is exactly one.
    pub fn single<B: Behaviour>(&self) -> Option<ObjectId> {
        let mut all = self.all::<B>();
        all.next().filter(|_| all.next().is_none())
    }

    /// [`all`](Self::all), by the behaviour's id.
    pub fn all_with(&self, behaviour: BehaviourId) -> impl Iterator<Item = ObjectId> {
        let entries = self.objects.entries_of(Group::With(behaviour));
        entries.filter(|entry| !entry.is_deleted).map(|entry| entry.id)
    }

    /// [`get`](Self::get), by the behaviour's id.
    pub fn state_bytes(&self, id: ObjectId, behaviour: BehaviourId) -> Option<&[u8]> {
        let entry = self.find(id)?;
        Some(self.slot_state(entry, self.prefab_type(entry).slot(behaviour)?))
    }

    /// [`config`](Self::config), by the behaviour's id. The bytes last as long as the game.
    pub fn config_bytes(&self, id: ObjectId, behaviour: BehaviourId) -> Option<&[u8]> {
        let entry = self.find(id)?;
        Some(self.slot_config(entry, self.prefab_type(entry).slot(behaviour)?))
    }

    #[inline]
    fn slot_state(&self, entry: Entry, slot: &BehaviourSlot) -> &[u8] {
        self.objects.bytes(entry, &slot.state)
    }

    fn slot_config(&self, entry: Entry, slot: &BehaviourSlot) -> &[u8] {
        let placement = self.objects.header(entry).placement;
        &self.game.0.config(entry.prefab, placement)[slot.config.clone()]
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = Sample> {
        self.objects.entries.iter().map(|&entry| self.sample_of(entry))
    }

    pub(crate) fn sample_of(&self, entry: Entry) -> Sample {
        let &ObjectHeader { pose, owner, teleports, .. } = self.objects.header(entry);
        Sample { id: entry.id, prefab: self.prefab_type(entry).id, pose, owner, teleports }
    }

    /// The seat's next player would inherit the leaver's objects, so this makes them nobody's.
    pub(crate) fn disown_leaver(&mut self) {
        let (objects, player) = (&mut self.objects, core::mem::take(&mut self.leaver));
        for index in 0..objects.entries.len() {
            let entry = objects.entries[index];
            if objects.header(entry).owner == player {
                objects.header_mut(entry).owner = PlayerId::NONE;
            }
        }
    }

    /// The snapshot without what only the middle of a tick may hold.
    pub(super) fn cleaned(&self) -> Cow<'_, Self> {
        let is_clean = !self.objects.has_deleted()
            && !self.lists.joints.has_removed()
            && self.leaver.is_none();
        if is_clean { Cow::Borrowed(self) } else { Cow::Owned(self.clone()) }
    }

    /// Copies everything but the game, [`cleaned`](Self::cleaned).
    pub(crate) fn copy_state_from(&mut self, source: &Self) {
        self.objects.copy_from(&source.objects, &self.game.0);
        if !Arc::ptr_eq(&self.game.0, &source.game.0) {
            self.objects.reindex(&self.game.0);
        }
        self.copy_all_but_objects_from(source);
        if self.objects.has_deleted() {
            self.objects.remove_deleted(&self.game.0);
            self.drop_broken_links();
        }
        self.lists.joints.compact();
        if !self.leaver.is_none() {
            self.disown_leaver();
        }
    }

    fn copy_all_but_objects_from(&mut self, source: &Self) {
        (self.globals, self.leaver) = (source.globals, source.leaver);
        self.colliders_off.clone_from(&source.colliders_off);
        self.trigger_pairs.clone_from(&source.trigger_pairs);
        self.contacts.copy_from(&source.contacts);
        self.lists.copy_from(&source.lists);
        self.scaled_bodies.copy_from(&source.scaled_bodies);
        self.roster.copy_from(&source.roster);
        self.running = None;
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(&self.game, 0);
        copy.copy_state_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.game.0, &source.game.0) {
            self.objects.clear();
            self.game = source.game.clone();
        }
        self.copy_state_from(source);
    }
}
