//! Finds the store's objects by id, and lists those that have a behaviour or a built-in part.

use alloc::vec::Vec;

use super::objects::Entry;
use crate::schema::{BehaviourId, ObjectId};
use crate::world::game::{GameDefinition, PrefabType, RewindMode};

/// The objects that have something.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Group {
    Characters,
    Triggers,
    Tethers,
    Conveyors,
    /// What a rewound query may meet elsewhere than in the space.
    Rewinding,
    With(BehaviourId),
}

impl Group {
    const PARTS: usize = 5;

    fn list(self) -> usize {
        match self {
            Self::Characters => 0,
            Self::Triggers => 1,
            Self::Tethers => 2,
            Self::Conveyors => 3,
            Self::Rewinding => 4,
            Self::With(behaviour) => Self::PARTS + behaviour.index(),
        }
    }

    fn all_of(PrefabType { parts, slots, .. }: &PrefabType) -> impl Iterator<Item = Self> {
        let by_part = [
            parts.character.is_some().then_some(Self::Characters),
            parts.trigger.is_some().then_some(Self::Triggers),
            parts.tether.is_some().then_some(Self::Tethers),
            parts.conveyor.is_some().then_some(Self::Conveyors),
            (parts.rewind != RewindMode::Off || parts.hitboxes.is_some())
                .then_some(Self::Rewinding),
        ];
        by_part.into_iter().flatten().chain(slots.iter().map(|slot| Self::With(slot.behaviour)))
    }
}

/// It covers the first entries of a store, and grows and shrinks only at their end.
#[derive(Debug, Default)]
pub(super) struct ObjectIndex {
    count: usize,
    /// Open addressing on the id, at most half full: one more than an index, or zero.
    table: Vec<u32>,
    /// By [`Group::list`]: indices, in order.
    lists: Vec<Vec<u32>>,
}

impl ObjectIndex {
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.count = source.count;
        self.table.clone_from(&source.table);
        self.lists.clone_from(&source.lists);
    }

    #[inline]
    pub(super) fn find(&self, entries: &[Entry], id: ObjectId) -> Option<usize> {
        let mask = self.table.len().checked_sub(1)?;
        let mut place = id.raw() as usize & mask;
        loop {
            let index = self.table[place].checked_sub(1)? as usize;
            if entries[index].id == id {
                return Some(index);
            }
            place = (place + 1) & mask;
        }
    }

    #[inline]
    pub(super) fn group(&self, group: Group) -> &[u32] {
        self.lists.get(group.list()).map_or(&[], Vec::as_slice)
    }

    /// Covers all of `entries`. Returns how many places in the table were found taken.
    pub(super) fn extend(&mut self, entries: &[Entry], game: &GameDefinition) -> u64 {
        if entries.len() * 2 > self.table.len() {
            self.clear();
            self.table.resize((entries.len() * 2).next_power_of_two().max(16), 0);
        }
        self.lists.resize_with(Group::PARTS + game.behaviours.len(), Vec::new);
        let (mask, mut probes) = (self.table.len().wrapping_sub(1), 0);
        for (index, entry) in (self.count as u32..).zip(&entries[self.count..]) {
            for group in Group::all_of(&game.prefabs[usize::from(entry.prefab)]) {
                self.lists[group.list()].push(index);
            }
            let mut place = entry.id.raw() as usize & mask;
            while self.table[place] != 0 {
                (place, probes) = ((place + 1) & mask, probes + 1);
            }
            self.table[place] = index + 1;
        }
        self.count = entries.len();
        probes
    }

    /// Covers only the first `count` of `entries`, which are still as they were indexed.
    pub(super) fn truncate(&mut self, entries: &[Entry], count: usize, game: &GameDefinition) {
        let mask = self.table.len().wrapping_sub(1);
        // Newest first, so that no search for another passes the place that is freed.
        for index in (count..self.count).rev() {
            let entry = entries[index];
            let mut place = entry.id.raw() as usize & mask;
            while self.table[place] as usize != index + 1 {
                place = (place + 1) & mask;
            }
            self.table[place] = 0;
            for group in Group::all_of(&game.prefabs[usize::from(entry.prefab)]) {
                self.lists[group.list()].pop();
            }
        }
        self.count = count;
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.table.clear();
        self.lists.iter_mut().for_each(Vec::clear);
    }
}
