//! Creating and deleting objects, and changing their STATE and owners.

use core::any::type_name;

use super::change::Change;
use super::context::Sim;
use crate::math::{Pose, Rng, Vec3};
use crate::schema::{Data, ObjectId, PlayerId, PrefabId, mix};
use crate::world::game::{Behaviour, Outcome, SimError};
use crate::world::state::{Entry, Group, remove_from_space};

impl Sim<'_> {
    /// Creates an unowned object, with its prefab's children and joints. It can be used at once, and
    /// gets `on_create` and its first `simulate` in the next tick.
    pub fn create(&mut self, prefab: PrefabId, pose: Pose) -> Result<ObjectId, SimError> {
        let index = self.game.prefab_index(prefab).ok_or(SimError::NoPrefab(prefab))?;
        let id = mix(self.next_spawn(), prefab.raw());
        Ok(self.insert(id, index, pose, &[])?.id)
    }

    /// A hash of the creator and its spawn count, which it raises.
    pub(super) fn next_spawn(&mut self) -> u64 {
        let state = &mut *self.state;
        let (creator, spawns) = match (state.running, self.call.player.seat()) {
            (Some(entry), _) => (entry.id.raw(), &mut state.objects.header_mut(entry).spawns),
            (None, Some(seat)) => (seat as u64 + 1, &mut state.globals.player_spawns[seat]),
            (None, None) => {
                state.globals.spawns = state.globals.spawns.wrapping_add(1);
                return mix(mix(0, 0), state.globals.spawns);
            }
        };
        *spawns = spawns.wrapping_add(1);
        mix(mix(0, creator), u64::from(*spawns))
    }

    /// Creates the object of the placement that has this index among the game's.
    pub(crate) fn insert_placement(&mut self, index: usize) -> Result<Entry, SimError> {
        let (placed, tick) = (&self.game.placements[index], self.tick());
        let first = self.objects.entries.len();
        let entry = self.insert(placed.id.raw(), placed.prefab, placed.pose, &placed.factors)?;
        let objects = &mut self.state.objects;
        objects.header_mut(entry).placement = index as u32 + 1;
        // A reloaded level's objects have their old ids, so a view would glide them back to the
        // start. A new teleport count makes it snap.
        for index in first..objects.entries.len() {
            objects.header_mut(objects.entries[index]).teleports = tick as u8;
        }
        for (index, &factors) in (first..).zip(&placed.factors) {
            let id = self.objects.entries[index].id;
            if let Some(body) = self.body(id) {
                self.set_body_scale(id, body.settings().scale.scale(factors))?;
            }
        }
        Ok(entry)
    }

    fn insert(
        &mut self,
        id: u64,
        prefab: u16,
        pose: Pose,
        factors: &[Vec3],
    ) -> Result<Entry, SimError> {
        let kind = &self.game.prefabs[usize::from(prefab)];
        self.check_room(self.family_bytes(kind)?)?;
        let entry = self.insert_alone(id, prefab, pose);
        self.insert_family(kind, factors);
        Ok(entry)
    }

    pub(super) fn check_room(&self, bytes: usize) -> Outcome {
        if self.stored_bytes().saturating_add(bytes) > self.game.max_state_bytes {
            return Err(SimError::Full("its objects would hold more than max_state_bytes"));
        }
        Ok(())
    }

    pub(super) fn insert_alone(&mut self, id: u64, prefab: u16, pose: Pose) -> Entry {
        let objects = &mut self.state.objects;
        // A placed object that returns with its level counts its spawns from the start again, so
        // an id can be taken.
        let mut id = ObjectId::from_raw(id);
        while id.is_none() || objects.index_of(id).is_some() {
            id = ObjectId::from_raw(mix(id.raw(), self.state.globals.tick));
        }
        self.scratch.changes.push(Change::Created);
        let (entry, _) = objects.push(id, prefab, self.game);
        let header = objects.header_mut(entry);
        header.random = Rng::from_stream(self.state.globals.seed, id.raw());
        header.is_new = 1;
        self.warp(entry, pose);
        entry
    }

    /// Deletes an object with its children and joints, and returns whether there was one. From now on
    /// its id reads as none, except in its own callbacks; `on_delete` runs at the end of the tick.
    pub fn delete(&mut self, id: ObjectId) -> bool {
        let objects = &self.state.objects;
        let live = objects.index_of(id).filter(|&index| !objects.entries[index].is_deleted);
        let Some(index) = live else { return false };
        for index in index..self.descendants(index).end {
            if !self.objects.entries[index].is_deleted {
                self.delete_alone(index);
            }
        }
        true
    }

    fn delete_alone(&mut self, index: usize) {
        self.remove_joints_of(self.objects.entries[index].id);
        let entry = self.state.objects.set_deleted(index, true);
        self.scratch.deleted.push(index as u32);
        self.scratch.changes.push(Change::Deleted);
        self.disturb_around(entry);
        remove_from_space(self.state, entry, self.space);
    }

    /// Replaces the STATE of an object's behaviour `B`.
    pub fn set<B: Behaviour>(&mut self, id: ObjectId, state: &B::State) -> Outcome {
        state.write(self.state_mut::<B>(id)?);
        Ok(())
    }

    /// Changes the STATE of an object's behaviour `B`.
    pub fn update<B: Behaviour>(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(&mut B::State),
    ) -> Outcome {
        let bytes = self.state_mut::<B>(id)?;
        let mut state = B::State::read(bytes);
        change(&mut state);
        state.write(bytes);
        Ok(())
    }

    /// [`update`](Self::update) with a change that can fail, as adding to a collection can. After a
    /// failure the STATE is as it was.
    pub fn try_update<B: Behaviour, T>(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(&mut B::State) -> Result<T, SimError>,
    ) -> Result<T, SimError> {
        let bytes = self.state_mut::<B>(id)?;
        let mut state = B::State::read(bytes);
        state.name_field(type_name::<B>());
        change(&mut state).inspect(|_| state.write(bytes))
    }

    fn state_mut<B: Behaviour>(&mut self, id: ObjectId) -> Result<&mut [u8], SimError> {
        let entry = self.entry(id)?;
        let slot = self.game.prefabs[usize::from(entry.prefab)].slot_of::<B>();
        let range = &slot.ok_or(SimError::Lacks(id, type_name::<B>()))?.state;
        // A Rust callback works on a copy of its STATE, which would overwrite a change made by id.
        let has_copy = self.call.slot.is_some_and(|slot| slot.rust_type.is_some());
        if has_copy
            && !range.is_empty()
            && (id, Some(range)) == (self.id(), self.own_state().map(|own| own.1))
        {
            return Err(SimError::OwnState);
        }
        Ok(self.state.objects.bytes_mut(entry, range))
    }

    /// Visits each object that has the behaviour `B`, in creation order, with `sim` free to be
    /// changed. Objects created meanwhile are left out.
    pub fn for_each<B: Behaviour>(
        &mut self,
        mut visit: impl FnMut(ObjectId, &mut Self) -> Outcome,
    ) -> Outcome {
        let Some(behaviour) = self.game().behaviour_id::<B>() else { return Ok(()) };
        let group = Group::With(behaviour);
        for place in 0..self.objects.group(group).len() {
            let entry = self.objects.entries[self.objects.group(group)[place] as usize];
            if !entry.is_deleted {
                visit(entry.id, self)?;
            }
        }
        Ok(())
    }

    /// Gives an object and its children to a player, or to nobody.
    pub fn set_owner(&mut self, id: ObjectId, owner: PlayerId) -> Outcome {
        if !owner.is_none() && !self.has_player(owner) {
            return Err(SimError::NoPlayer(owner));
        }
        let entry = self.entry(id)?;
        let Some(index) = self.objects.index_of(entry.id) else { return Ok(()) };
        for index in index..self.descendants(index).end {
            self.state.objects.header_mut(self.state.objects.entries[index]).owner = owner;
        }
        Ok(())
    }
}
