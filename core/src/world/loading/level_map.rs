//! Where a save's level, placements and level colliders are in the game, and which ids change.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, vec::Vec};

use super::matching::{Evidence, Identity, match_up};
use super::plan::LoadPlan;
use super::report::{LoadChange, LoadChangeKind};
use crate::collision::{Level, StableKey};
use crate::schema::{ObjectId, PrefabId, mix};
use crate::world::game::{Game, LevelEntry, LevelManifest, PlacementEntry, placement_ids};
use crate::world::state::SnapshotError;

pub(super) struct LevelMap {
    /// The index of the active level.
    pub(super) level: u32,
    pub(super) is_edited: bool,
    /// The index that the active level's first placement had among those of all levels.
    first_placement: u64,
    /// Each stored placement, beside its index among the game's.
    placements: Vec<(PlacementEntry, Option<usize>)>,
    /// The indices among the game's placements of those that are new in the active level.
    pub(super) added: Vec<usize>,
    /// Stored indices beside present ones. It is complete only if the level has been edited.
    colliders: BTreeMap<u64, u32>,
    /// The ids that change.
    pub(super) ids: BTreeMap<ObjectId, ObjectId>,
}

impl LevelMap {
    /// `active` is the index that the active level had.
    pub(super) fn new(
        old: &LevelManifest,
        active: u32,
        game: &Game,
        plan: &LoadPlan,
    ) -> Result<Self, SnapshotError> {
        let levels = game.0.all_levels();
        let present = LevelManifest::of(&levels, 0, [].into_iter(), true).levels;
        let identities = |levels: &[LevelEntry]| -> Vec<Identity> {
            let identity = |(index, it): (u64, &LevelEntry)| Identity {
                kind: 0,
                key: it.key,
                content: it.hash,
                index,
            };
            (0..).zip(levels).map(identity).collect()
        };
        let places = match_up(&identities(&old.levels), &identities(&present), &Evidence::ALL[..5]);
        let Some(&Some(level)) = places.get(active as usize) else {
            return Err(SnapshotError::DataLoss(
                [format!("level {active}, which it is in, is gone")].into(),
            ));
        };
        let is_edited = old.levels[active as usize].hash != present[level as usize].hash;
        let mut map = Self {
            level,
            is_edited,
            first_placement: old.levels[..active as usize]
                .iter()
                .map(|it| u64::from(it.placements))
                .sum(),
            placements: Vec::new(),
            added: Vec::new(),
            colliders: BTreeMap::new(),
            ids: BTreeMap::new(),
        };
        let old_names = plan.renamed.iter().map(|(&old, &new)| (new, old)).collect();
        for (stored, place) in old.levels.iter().zip(places) {
            if let Some(place) = place.filter(|&place| place != level) {
                map.follow_inactive_level(stored, game, place as usize, &old_names);
            }
        }
        let new = LevelManifest::of(&levels, level as usize, [].into_iter(), true).placements;
        let first = game.0.levels[level as usize].placements.start;
        map.match_placements([&old.placements, &new], first, plan);
        if is_edited && !old.colliders.is_empty() {
            map.match_colliders(old, &levels[level as usize]);
        }
        map.ids.retain(|old, new| old != new && !old.is_none());
        Ok(map)
    }

    /// STATE may hold the ids of another level's placements, such as the chests that have been
    /// opened. A save does not list those, so this works out the ids that they had.
    fn follow_inactive_level(
        &mut self,
        stored: &LevelEntry,
        game: &Game,
        index: usize,
        old_names: &BTreeMap<PrefabId, PrefabId>,
    ) {
        let level = &game.0.levels[index];
        let named = level.level.placements().iter().map(|it| {
            let prefab = PrefabId::named(&it.prefab);
            let key = if stored.has_keys != 0 { it.key } else { StableKey::NONE };
            (key, old_names.get(&prefab).copied().unwrap_or(prefab))
        });
        let new = game.0.placements[level.placements.clone()].iter().map(|placed| placed.id);
        self.ids.extend(placement_ids(stored.seed, named).into_iter().zip(new));
    }

    fn match_placements(
        &mut self,
        [old, new]: [&[PlacementEntry]; 2],
        first: usize,
        plan: &LoadPlan,
    ) {
        let identities =
            |placements: &[PlacementEntry], kind: &dyn Fn(PrefabId) -> PrefabId| -> Vec<Identity> {
                let identity = |(index, it): (u64, &PlacementEntry)| Identity {
                    kind: kind(it.prefab).raw(),
                    key: it.key,
                    content: it.pose,
                    index,
                };
                (0..).zip(placements).map(identity).collect()
            };
        let stored = identities(old, &|prefab| plan.prefab_id(prefab));
        let places = match_up(&stored, &identities(new, &|prefab| prefab), &Evidence::ALL);
        let new_ids: BTreeSet<ObjectId> = new.iter().map(|it| it.id).collect();
        let mut added: BTreeSet<usize> = (first..first + new.len()).collect();
        for (&stored, place) in old.iter().zip(places) {
            let id = match place {
                Some(place) => new[place as usize].id,
                // Or references to the removed object would lead to the one that has its id now.
                None if new_ids.contains(&stored.id) => ObjectId::from_raw(mix(stored.id.raw(), 0)),
                None => stored.id,
            };
            let place = place.map(|place| first + place as usize);
            place.inspect(|place| _ = added.remove(place));
            self.ids.insert(stored.id, id);
            self.placements.push((stored, place));
        }
        self.added = added.into_iter().collect();
    }

    fn match_colliders(&mut self, old: &LevelManifest, level: &Level) {
        let stored = old.colliders.iter();
        let stored: Vec<_> = stored
            .map(|it| Identity { kind: 0, key: it.key, content: it.hash, index: it.index })
            .collect();
        let present = (0..).map_while(|index| {
            let (key, content) = (level.collider_key(index), level.collider_hash(index)?);
            Some(Identity { kind: 0, key, content, index: index.into() })
        });
        let places = match_up(&stored, &present.collect::<Vec<_>>(), &Evidence::ALL[..5]);
        self.colliders =
            stored.iter().zip(places).filter_map(|(it, place)| Some((it.index, place?))).collect();
    }

    pub(super) fn id(&self, stored: ObjectId) -> ObjectId {
        self.ids.get(&stored).copied().unwrap_or(stored)
    }

    /// `None` if the collider is gone.
    pub(super) fn collider(&self, stored: u32) -> Option<u32> {
        if self.is_edited { self.colliders.get(&stored.into()).copied() } else { Some(stored) }
    }

    /// The placement that had this index among those of all levels, and its index now unless it is
    /// gone. `None` if it is not one of the active level's.
    pub(super) fn placement(&self, stored: u32) -> Option<&(PlacementEntry, Option<usize>)> {
        let index = u64::from(stored).checked_sub(self.first_placement)?;
        self.placements.get(usize::try_from(index).ok()?)
    }

    pub(super) fn changes(&self, stored_level: u32) -> impl Iterator<Item = LoadChange> {
        let level = self.level;
        let moved =
            (level != stored_level).then(|| format!("level {stored_level} is now level {level}"));
        let edited = self.is_edited.then(|| format!("level {level} has been edited"));
        moved
            .into_iter()
            .chain(edited)
            .map(|it| LoadChange::new(LoadChangeKind::LevelChanged, "", it))
    }
}
