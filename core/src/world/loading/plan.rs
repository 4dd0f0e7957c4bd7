//! Matches a file's manifest with the game: what becomes of each prefab, and what would be lost.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

use super::built_in::{ChangedSettings, is_retired};
use super::report::{LoadChange, LoadChangeKind};
use crate::schema::{
    Action, Conversion, Finding, FindingKind, Form, IdMap, Planner, PrefabId, Scalar, Scope,
    StoredSchema,
};
use crate::world::game::{Game, GameManifest, PrefabManifest};
use crate::world::state::SnapshotError;

/// How many losses an error lists.
const MAX_LOSSES: usize = 32;

pub(super) struct LoadPlan {
    /// By stored id, for each prefab that the manifest describes.
    pub(super) prefabs: BTreeMap<PrefabId, PrefabPlan>,
    /// The stored id of each renamed prefab, beside its present one. That is none for a tied
    /// prefab that is gone, whose name another may have taken.
    pub(super) renamed: BTreeMap<PrefabId, PrefabId>,
    /// The prefabs that the game lacks, and has no migration for.
    pub(super) missing: BTreeMap<PrefabId, String>,
    /// The paths of the game's migrations that match nothing in the file, as a misspelt one would not.
    idle_migrations: Vec<String>,
    pub(super) globals: Conversion,
    /// For each of the manifest's lists that the game has.
    pub(super) lists: Vec<Option<Conversion>>,
}

/// What becomes of the objects of one stored prefab.
#[derive(Default)]
pub(super) struct PrefabPlan {
    /// `None` if they are left out.
    pub(super) target: Option<Target>,
    /// The indices of the migrations' callbacks that run for each.
    pub(super) callbacks: BTreeSet<usize>,
    pub(super) changes: Vec<LoadChange>,
    /// What no migration allows for, in words.
    pub(super) losses: Vec<String>,
    /// The stored names of the fields that a migration has renamed or allowed for.
    migrated_names: Vec<String>,
}

pub(super) struct Target {
    pub(super) prefab: PrefabManifest,
    /// The built-in parts and the behaviours are converted apart, since they may share names. These
    /// are the old and the new type of the built-in parts.
    built_in: [StoredSchema; 2],
    conversions: [Conversion; 2],
    /// The labels of the built-in parts that the stored prefab lacks.
    pub(super) added_parts: Vec<String>,
    pub(super) settings: ChangedSettings,
    pub(super) has_other_geometry: bool,
}

impl Target {
    /// Appends the packed record that a stored one becomes. What that lacks comes from `start`.
    pub(super) fn convert(
        &self,
        mut record: &[u8],
        mut start: &[u8],
        ids: &mut IdMap,
        out: &mut Vec<u8>,
    ) {
        let (parts, parts_start) =
            (self.built_in[0].split(&mut record), self.built_in[1].split(&mut start));
        self.conversions[0].apply(parts, Some(parts_start), ids, out);
        self.conversions[1].apply(record, Some(start), ids, out);
    }
}

impl LoadPlan {
    /// `knows_starts` is whether the manifest's starting values are real ones.
    pub(super) fn new(stored: &GameManifest, game: &Game, knows_starts: bool) -> Self {
        let present = GameManifest::of_prefabs(game, |_| false);
        let plan = |old, new| Planner::default().plan(old, new, Scope::default());
        let lists = stored.lists.iter().map(|old| {
            Some(plan(&old.record, &present.lists.iter().find(|new| new.tag == old.tag)?.record))
        });
        let mut plan = Self {
            prefabs: BTreeMap::new(),
            renamed: BTreeMap::new(),
            missing: BTreeMap::new(),
            idle_migrations: Vec::new(),
            globals: plan(&stored.globals, &present.globals),
            lists: lists.collect(),
        };
        let rules = Scope::new(&game.0.migrations.prefabs);
        let names = || stored.prefabs.iter().map(|it| &it.name).chain(&stored.other_prefabs);
        let stored_ids: BTreeSet<PrefabId> = names().map(|name| PrefabId::named(name)).collect();
        let has = |id: &PrefabId| game.0.prefab_index(*id).is_some();
        let tied = follow_ties(&stored.ties, &present.ties, has);
        for name in names() {
            let id = PrefabId::named(name);
            if let Some(&new) = tied.get(&id) {
                plan.renamed.extend((new != id).then_some((id, new)));
                continue;
            }
            // While the game has the old name too, a file that knows the new one is not older than
            // the rename.
            let later = rules.later_names(name).into_iter().map(PrefabId::named);
            match later.take_while(|new| !(has(&id) && stored_ids.contains(new))).find(has) {
                Some(new) => _ = plan.renamed.insert(id, new),
                None if has(&id) || !rules.remedies(name).is_empty() => {}
                None => _ = plan.missing.insert(id, name.clone()),
            }
        }
        for old in &stored.prefabs {
            let prefab = match game.0.prefab_index(plan.prefab_id(old.id)) {
                Some(index) => PrefabPlan::kept(old, game, index, knows_starts),
                None if tied.contains_key(&old.id) => PrefabPlan::removed(old, &[Action::Discard]),
                None => PrefabPlan::removed(old, &rules.remedies(&old.name)),
            };
            plan.prefabs.insert(old.id, prefab);
        }
        let migrations = &game.0.migrations;
        let met: BTreeSet<&str> =
            plan.prefabs.values().flat_map(|it| &it.migrated_names).map(String::as_str).collect();
        let fields = migrations.fields.iter().filter(|rule| !met.contains(last_name(&rule.path)));
        let prefabs = migrations.prefabs.iter().filter(|rule| {
            let id = PrefabId::named(&rule.path);
            !stored_ids.contains(&id) || plan.missing.contains_key(&id)
        });
        plan.idle_migrations =
            fields.chain(prefabs).map(|rule| format!("`{}`", rule.path)).collect();
        plan
    }

    pub(super) fn prefab_id(&self, stored: PrefabId) -> PrefabId {
        self.renamed.get(&stored).copied().unwrap_or(stored)
    }

    /// For an [`IdMap`] that leaves objects' ids alone.
    pub(super) fn map_prefab(&self, kind: Scalar, id: u64) -> u64 {
        if kind == Scalar::Prefab { self.prefab_id(PrefabId::from_raw(id)).raw() } else { id }
    }

    /// Refuses what would lose data in objects of these stored prefabs.
    pub(super) fn check(&self, used: &BTreeSet<PrefabId>) -> Result<(), SnapshotError> {
        let plans = used.iter().filter_map(|id| self.prefabs.get(id));
        self.refuse(plans.flat_map(|plan| &plan.losses).cloned())
    }

    /// An error that lists the first of `losses`, if there are any, and then the cure.
    pub(super) fn refuse(
        &self,
        mut losses: impl Iterator<Item = String>,
    ) -> Result<(), SnapshotError> {
        let mut listed: Vec<String> = losses.by_ref().take(MAX_LOSSES).collect();
        match losses.count() {
            0 if listed.is_empty() => return Ok(()),
            0 => {}
            more => listed.push(format!("and {more} more")),
        }
        listed.push(
            "add a `rename` (the stored name first), `discard` or `convert` migration".into(),
        );
        if !self.idle_migrations.is_empty() {
            let idle = &self.idle_migrations[..self.idle_migrations.len().min(MAX_LOSSES)];
            listed.push(format!("these migrations match nothing in the file: {}", idle.join(", ")));
        }
        Err(SnapshotError::DataLoss(listed))
    }
}

/// What has become of each prefab that was tied to a placement: the one that is tied to it now, or
/// else its namesake if that is free, or else none.
fn follow_ties(
    stored: &[[u64; 2]],
    present: &[[u64; 2]],
    has: impl Fn(&PrefabId) -> bool,
) -> BTreeMap<PrefabId, PrefabId> {
    let by_object: BTreeMap<_, _> =
        present.iter().map(|&[prefab, object]| (object, prefab)).collect();
    let taken: BTreeSet<_> =
        stored.iter().filter_map(|[_, object]| by_object.get(object)).collect();
    let follow = |&[prefab, object]: &[u64; 2]| {
        let namesake =
            Some(&prefab).filter(|it| !taken.contains(it) && has(&PrefabId::from_raw(prefab)));
        let new = by_object.get(&object).or(namesake).copied().unwrap_or(0);
        (PrefabId::from_raw(prefab), PrefabId::from_raw(new))
    };
    stored.iter().map(follow).collect()
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

impl PrefabPlan {
    fn removed(old: &PrefabManifest, remedies: &[Action]) -> Self {
        let mut plan = Self::default();
        plan.note(LoadChange::new(LoadChangeKind::Discarded, &old.name, "is gone"), true, remedies);
        plan
    }

    fn kept(old: &PrefabManifest, game: &Game, index: u16, knows_starts: bool) -> Self {
        let kind = &game.0.prefabs[usize::from(index)];
        let (new, mut plan) = (PrefabManifest::of(kind), Self::default());
        if old.name != new.name {
            let detail = format!("was called `{}`", old.name);
            plan.changes.push(LoadChange::new(LoadChangeKind::Renamed, &new.name, detail));
        }
        let [[old_parts, old_states], [new_parts, new_states]] = [old, &new].map(|prefab| {
            let (parts, states) = prefab.record.schema.fields().split_at(prefab.built_in);
            [parts, states].map(|fields| StoredSchema::new(Form::Struct(fields.to_vec())))
        });
        let (rules, mut planner) = (Scope::new(&game.0.migrations.fields), Planner::default());
        let parts = planner.plan(&old_parts, &new_parts, Scope::default());
        let mut added_parts = Vec::new();
        for mut finding in core::mem::take(&mut planner.findings) {
            if finding.kind == FindingKind::Added && !finding.path.contains('.') {
                added_parts.push(finding.path.clone());
            }
            if !is_retired(&finding.path) {
                finding.remedies = rules.remedies(&finding.path);
                plan.note_finding(&new.name, &finding);
            }
        }
        let states = planner.plan(&old_states, &new_states, rules);
        planner.findings.iter().for_each(|finding| plan.note_finding(&new.name, finding));

        let mut target = Target {
            settings: ChangedSettings::new(old_parts != new_parts || old.geometry != new.geometry),
            built_in: [old_parts, new_parts],
            conversions: [parts, states],
            added_parts,
            has_other_geometry: old.geometry != new.geometry,
            prefab: new,
        };
        if knows_starts {
            let mut old_start = Vec::new();
            let new_start = &target.prefab.record.bytes;
            target.convert(&old.record.bytes, new_start, &mut |_, id| id, &mut old_start);
            target.settings.compare_starts(kind, &old_start);
        }
        Self { target: Some(target), ..plan }
    }

    fn note_finding(&mut self, prefab: &str, finding: &Finding) {
        let remedies =
            if finding.is_loss() || finding.is_misfit() { &finding.remedies[..] } else { &[] };
        match &finding.kind {
            FindingKind::Renamed(name) => self.migrated_names.push(last_name(name).into()),
            _ if !remedies.is_empty() => self.migrated_names.push(last_name(&finding.path).into()),
            _ => {}
        }
        self.note(LoadChange::of_finding(prefab, finding), finding.is_loss(), remedies);
    }

    fn note(&mut self, change: LoadChange, is_loss: bool, remedies: &[Action]) {
        let mut is_converted = false;
        for remedy in remedies {
            if let &Action::Convert(callback) = remedy {
                self.callbacks.insert(callback);
                is_converted = true;
            }
        }
        if is_loss && remedies.is_empty() {
            self.losses.push(format!("{change}, and the game has no migration for it"));
        }
        self.changes.push(if is_converted { change.converted() } else { change });
    }
}
