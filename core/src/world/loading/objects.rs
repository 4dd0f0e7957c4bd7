//! Converts a stored state, record by record, into a snapshot of the game.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{boxed::Box, format, vec::Vec};

use super::amendments::Amendments;
use super::built_in::place_parts;
use super::families::mend_lists;
use super::level_map::LevelMap;
use super::plan::{LoadPlan, Target};
use super::report::{LoadChange, LoadChangeKind};
use crate::FileError;
use crate::file::Content;
use crate::schema::{ObjectId, PlainState, PrefabId, Scalar};
use crate::world::game::{
    Game, Globals, LISTS, LevelManifest, ObjectHeader, SimError, TickError, pose_hash,
};
use crate::world::state::{Decoder, PackedState, Snapshot, SnapshotError};

/// A stored state on its way into `game`.
pub(super) struct Converter<'a> {
    pub(super) game: &'a Game,
    pub(super) plan: &'a LoadPlan,
    pub(super) stored: &'a PackedState<'a>,
    pub(super) levels: LevelMap,
    pub(super) changes: Vec<LoadChange>,
    pub(super) amendments: Amendments,
    globals: Globals,
    /// The removed prefabs whose ids have been met in STATE.
    dangling: BTreeSet<PrefabId>,
    /// By stored prefab, the indices of the settings that have followed it.
    followed: BTreeMap<PrefabId, BTreeSet<usize>>,
}

fn malformed(cause: &'static str) -> FileError {
    FileError::Malformed { offset: 0, cause }
}

impl<'a> Converter<'a> {
    /// `describe_levels` is given the index of the stored active level.
    pub(super) fn new(
        game: &'a Game,
        plan: &'a LoadPlan,
        stored: &'a PackedState<'a>,
        describe_levels: impl FnOnce(usize) -> Option<LevelManifest>,
    ) -> Result<Self, SnapshotError> {
        let used = stored.objects.values().map(|(prefab, _)| prefab.id).collect();
        plan.check(&used)?;
        let (blank, mut packed) = (Globals::blank(), Vec::new());
        plan.globals.apply(
            stored.globals.1,
            Some(bytemuck::bytes_of(&blank)),
            &mut |_, id| id,
            &mut packed,
        );
        let globals: Globals = bytemuck::pod_read_unaligned(&packed);
        let described = describe_levels(globals.level as usize);
        let described = described.ok_or(malformed("the game has no such level"))?;
        let levels = LevelMap::new(&described, globals.level, game, plan)?;
        let changes = used.iter().flat_map(|id| &plan.prefabs[id].changes).cloned();
        Ok(Self {
            changes: changes.chain(levels.changes(globals.level)).collect(),
            // A level is only ever asked for in the middle of a tick.
            globals: Globals { level: levels.level, next_level: 0, ..globals },
            amendments: Amendments {
                is_disturbed: levels.is_edited || !levels.ids.is_empty(),
                added: levels.added.clone(),
                adrift: described.adrift.iter().map(|&id| levels.id(id)).collect(),
                ..Amendments::default()
            },
            levels,
            game,
            plan,
            stored,
            dangling: BTreeSet::new(),
            followed: BTreeMap::new(),
        })
    }

    pub(super) fn map_id(&self, kind: Scalar, id: u64) -> u64 {
        match kind {
            Scalar::Object => self.levels.id(ObjectId::from_raw(id)).raw(),
            _ => self.plan.map_prefab(kind, id),
        }
    }

    /// What the stored objects lack comes from their twins in `base`, or else from their prefabs.
    pub(super) fn convert(&mut self, base: Option<&Snapshot>) -> Result<Snapshot, SnapshotError> {
        let mut decoder =
            Decoder::new(self.game, &mut Content::new(bytemuck::bytes_of(&self.globals)))?;
        let (plan, stored) = (self.plan, self.stored);
        let parents = self.follow_children();
        for &id in &stored.order {
            let (prefab, record) = &stored.objects[&id];
            let prefab_plan = &plan.prefabs[&prefab.id];
            if parents.get(&id).is_some_and(|&parent| !decoder.state.exists(self.levels.id(parent)))
            {
                let change = LoadChangeKind::ObjectRemoved;
                let change = LoadChange::new(change, &prefab.name, "is gone with its parent");
                self.changes.push(change.in_object(self.levels.id(id)));
                self.amendments.is_disturbed = true;
            } else if let Some(target) = &prefab_plan.target {
                // A callback expects the prefab's starting values.
                let base = base.filter(|_| prefab_plan.callbacks.is_empty());
                self.convert_object(&mut decoder, (id, prefab.id, record), target, base)?;
            } else {
                self.amendments.is_disturbed = true;
            }
            self.amendments
                .calls
                .extend(prefab_plan.callbacks.iter().map(|&callback| (callback, id)));
        }
        plan.refuse(self.dangling.iter().map(|id| {
            format!(
                "it refers to prefab `{}`, which is gone, and the game has no migration for it",
                plan.missing[id]
            )
        }))?;
        self.report_settings();
        self.convert_lists(&mut decoder)?;
        let mut state = decoder.state;
        state.build_scaled_bodies();
        self.amendments.is_disturbed |= mend_lists(&mut state);
        state.check_lists()?;
        self.convert_sets(&mut state);
        Ok(state)
    }

    fn convert_object(
        &mut self,
        decoder: &mut Decoder,
        (stored_id, stored_prefab, record): (ObjectId, PrefabId, &[u8]),
        target: &Target,
        base: Option<&Snapshot>,
    ) -> Result<(), SnapshotError> {
        let (game, id) = (self.game, self.levels.id(stored_id));
        let index =
            game.0.prefab_index(target.prefab.id).ok_or(malformed("a prefab is unknown"))?;
        let kind = &game.0.prefabs[usize::from(index)];
        let (mut start, mut packed, mut dangling) = (Vec::new(), Vec::new(), Vec::new());
        match base.and_then(|base| Some((base, base.find(id).filter(|it| it.prefab == index)?))) {
            Some((base, twin)) => kind.schema.pack(base.objects.record(twin), &mut start),
            None => start.clone_from(&target.prefab.record.bytes),
        }
        let mut ids = |kind, id| {
            if kind == Scalar::Prefab && self.plan.missing.contains_key(&PrefabId::from_raw(id)) {
                dangling.push(PrefabId::from_raw(id));
            }
            self.map_id(kind, id)
        };
        target.convert(record, &start, &mut ids, &mut packed);
        self.dangling.extend(dangling);

        let mut header: ObjectHeader =
            bytemuck::pod_read_unaligned(&packed[..size_of::<ObjectHeader>()]);
        let change =
            |kind, detail: &str| LoadChange::new(kind, &target.prefab.name, detail).in_object(id);
        if let Some(placement) = header.placement.checked_sub(1) {
            let placement = self.levels.placement(placement);
            let &(old, place) =
                placement.ok_or(malformed("an object does not match its placement"))?;
            let Some(place) = place else {
                self.changes
                    .push(change(LoadChangeKind::ObjectRemoved, "is gone with its placement"));
                return Ok(());
            };
            header.placement = place as u32 + 1;
            let pose = game.0.placements[place].pose;
            if pose_hash(&header.pose) == old.pose && header.pose != pose {
                self.amendments.moved.push((id, pose));
                self.changes
                    .push(change(LoadChangeKind::ObjectMoved, "has followed its placement"));
            }
        }
        if id != stored_id {
            self.changes
                .push(change(LoadChangeKind::IdChanged, &format!("had the id {stored_id}")));
        }
        if decoder.state.objects.stored_bytes + kind.stored_bytes() > game.0.max_state_bytes {
            let (tick, place) = (self.globals.tick, format!("prefab `{}`", kind.name()));
            let cause = SimError::Full("its objects would hold more than max_state_bytes");
            return Err(SnapshotError::Conversion(Box::new(TickError {
                tick,
                object: id,
                place,
                cause,
            })));
        }
        let entry = decoder.push(id, kind.id, &mut Content::new(&packed))?;
        *decoder.state.objects.header_mut(entry) = header;
        place_parts(&mut decoder.state, entry, &target.added_parts);
        let followed = self.followed.entry(stored_prefab).or_default();
        target.settings.apply(&mut decoder.state, (entry, kind), followed);
        self.amendments.is_disturbed |=
            target.has_other_geometry || !target.added_parts.is_empty() || !followed.is_empty();
        Ok(decoder.check(entry).map_err(malformed)?)
    }

    fn report_settings(&mut self) {
        for (prefab, indices) in &self.followed {
            let Some(target) = &self.plan.prefabs[prefab].target else { continue };
            self.changes.extend(indices.iter().map(|&index| {
                let detail = "follows the prefab, where play had not changed it";
                let change =
                    LoadChange::new(LoadChangeKind::SettingFollowed, &target.prefab.name, detail);
                change.in_field(&target.settings.fields[index].0)
            }));
        }
    }

    fn convert_lists(&self, decoder: &mut Decoder) -> Result<(), FileError> {
        for ((stored, records), conversion) in self.stored.lists.iter().zip(&self.plan.lists) {
            let list = LISTS.iter().find(|list| list.tag == stored.tag);
            let (Some(list), Some(conversion)) = (list, conversion) else { continue };
            let mut packed = Vec::new();
            for record in records {
                conversion.apply(record, None, &mut |kind, id| self.map_id(kind, id), &mut packed);
            }
            decoder.set_list(list, &mut Content::new(&packed))?;
        }
        Ok(())
    }

    /// Pairs and contacts with an object that is gone stay, so that the next tick reports their end.
    fn convert_sets(&mut self, state: &mut Snapshot) {
        let (stored, levels) = (self.stored, &self.levels);
        for &index in &stored.colliders_off {
            match levels.collider(index) {
                Some(index) => state.colliders_off.push(index),
                None => {
                    let detail = format!("level collider {index}, which was switched off, is gone");
                    self.changes.push(LoadChange::new(LoadChangeKind::LevelChanged, "", detail));
                }
            }
        }
        state
            .trigger_pairs
            .extend(stored.trigger_pairs.iter().map(|it| it.map(|id| levels.id(id))));
        let contacts = stored.contacts.iter().filter(|_| self.game.0.has_physics);
        let contacts = contacts.map(|&(mut contact)| {
            let key = &mut contact.key;
            (key.body, key.other) = (levels.id(key.body), levels.id(key.other));
            if key.other.is_none() {
                // No level has a collider with the greatest index.
                let index = levels.collider(key.part as u32).unwrap_or(u32::MAX - 1);
                key.part = key.part >> 32 << 32 | u64::from(index);
            }
            contact
        });
        let mut contacts: Vec<_> = contacts.collect();
        sort_set(&mut state.colliders_off);
        sort_set(&mut state.trigger_pairs);
        sort_set(&mut contacts);
        state.contacts = contacts.into();
    }
}

fn sort_set<T: Ord>(set: &mut Vec<T>) {
    set.sort_unstable();
    set.dedup();
}
