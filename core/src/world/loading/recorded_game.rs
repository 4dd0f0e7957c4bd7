//! A game's code with the numbers and levels that a replay recorded, converted by name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::objects::Converter;
use super::plan::LoadPlan;
use super::report::LoadChange;
use super::snapshot::is_of_game;
use crate::collision::{Level, Placement};
use crate::file::Content;
use crate::schema::{Conversion, Form, Planner, PrefabId, Scope, StoredSchema};
use crate::world::game::{
    CommandTag, Game, GameManifest, LevelManifest, ObjectHeader, PrefabManifest, PrefabType,
};
use crate::world::state::{PackedState, Sections, Snapshot, SnapshotError};

/// Placements of a removed prefab get an empty one of this name, so that the others keep their indices.
const STAND_IN: &str = "(removed)";

pub(crate) struct RecordedGame {
    pub(crate) game: Game,
    /// Whether keyframes must be converted. The recorded hashes are then of another layout.
    pub(crate) is_converted: bool,
    /// From a recorded input record to the game's.
    pub(crate) input: Conversion,
    /// The recorded schema of each command type that the game has changed, and its conversion.
    commands: BTreeMap<CommandTag, (StoredSchema, Conversion)>,
    /// What differs in STATE, CONFIG, INPUT and commands, in words.
    pub(crate) changes: Vec<String>,
    plan: LoadPlan,
    /// As they were recorded.
    levels: Vec<Level>,
}

/// From a recorded CONFIG to the one that the game's prefab has.
struct ConfigPlan<'a> {
    old: &'a PrefabManifest,
    new_name: &'a str,
    conversion: Conversion,
    /// The recorded prefab's, converted.
    start: Vec<u8>,
}

impl RecordedGame {
    /// There is at least one level. The error says what is wrong with the recording.
    ///
    /// CONFIG and INPUT are no part of the state, so what the game has dropped of them is no loss.
    pub(crate) fn new(
        manifest: &GameManifest,
        code: &Game,
        levels: Vec<Level>,
    ) -> Result<Self, String> {
        let plan = LoadPlan::new(manifest, code, false);
        let rules = Scope::new(&code.0.migrations.fields);
        let (mut prefabs, mut configs) = (code.0.prefabs.clone(), BTreeMap::new());
        let (mut planner, mut changes) = (Planner::default(), Vec::new());
        let mut report = |planner: &mut Planner, what: &str, prefab: &str| {
            let found = planner.findings.drain(..).map(|it| LoadChange::of_finding(prefab, &it));
            changes.extend(found.map(|change| format!("{what} {change}")));
        };
        let input =
            planner.plan(&manifest.input, &StoredSchema::of(code.input_schema()), rules.clone());
        report(&mut planner, "INPUT", "");
        let mut commands = BTreeMap::new();
        for (name, old) in &manifest.commands {
            let tag = CommandTag::named(name);
            let Some(index) = code.command_index(tag) else { continue };
            let new = StoredSchema::of(&code.command_types()[index].schema);
            if *old != new {
                // Under its name, which is how a migration spells its fields.
                let named = |it| StoredSchema::new(Form::Struct([(name.clone(), it)].into()));
                let conversion = planner.plan(&named(old.clone()), &named(new), rules.clone());
                commands.insert(tag, (old.clone(), conversion));
                report(&mut planner, "command", "");
            }
        }
        for old in &manifest.prefabs {
            let Some(target) = &plan.prefabs[&old.id].target else { continue };
            let (new, ids) = (&target.prefab, &mut |kind, id| plan.map_prefab(kind, id));
            let conversion = planner.plan(&old.config.schema, &new.config.schema, rules.clone());
            report(&mut planner, "CONFIG", &new.name);
            let (mut record, mut start) = (Vec::new(), Vec::new());
            target.convert(&old.record.bytes, &new.record.bytes, ids, &mut record);
            conversion.apply(&old.config.bytes, Some(&new.config.bytes), ids, &mut start);
            if let Some(index) = code.0.prefab_index(new.id) {
                set_starts(&mut prefabs[usize::from(index)], &record, &start);
            }
            configs.insert(old.id, ConfigPlan { old, new_name: &new.name, conversion, start });
        }
        changes.extend(plan.prefabs.values().flat_map(|it| &it.changes).map(ToString::to_string));

        let mut converted = Vec::new();
        for level in &levels {
            let placements =
                level.placements().iter().map(|it| convert_placement(it, &configs, &plan));
            converted.push(level.with_placements(placements.collect::<Result<_, _>>()?));
        }
        let has_stand_in =
            converted.iter().flat_map(Level::placements).any(|it| it.prefab == STAND_IN);
        if has_stand_in
            && let Err(index) = prefabs.binary_search_by_key(&PrefabId::named(STAND_IN), |it| it.id)
        {
            prefabs.insert(index, PrefabType::empty(STAND_IN));
        }
        let game = code
            .with_contents(manifest.tick_rate, prefabs, &converted)
            .map_err(|it| it.to_string())?;
        let is_converted = !plan.renamed.is_empty()
            || levels.iter().zip(&converted).any(|(old, new)| old.hash() != new.hash())
            || !is_of_game(manifest, &game, |old, new| old.record.schema == new.record.schema);
        Ok(Self { game, is_converted, input, commands, changes, plan, levels })
    }

    /// A recorded command in the form that the game's type has, if that differs and `packed` is one.
    pub(crate) fn convert_command(&self, tag: CommandTag, packed: &[u8]) -> Option<Vec<u8>> {
        let ((old, conversion), mut converted) = (self.commands.get(&tag)?, Vec::new());
        let packed = old.take(&mut Content::new(packed)).ok()?;
        conversion.apply(packed, None, &mut |_, id| id, &mut converted);
        Some(converted)
    }

    /// Whether some of the recorded prefabs would lose data, if they have objects.
    pub(crate) fn may_lose_data(&self) -> bool {
        self.plan.prefabs.values().any(|plan| !plan.losses.is_empty())
    }

    /// Refuses a keyframe that would lose data, without converting it.
    pub(crate) fn check(
        &self,
        manifest: &GameManifest,
        keyframe: &[u8],
    ) -> Result<(), SnapshotError> {
        let stored = PackedState::new(manifest, keyframe)?;
        self.plan.check(&stored.objects.values().map(|it| it.0.id).collect::<BTreeSet<_>>())
    }

    /// Loads a keyframe. Fields that the recording lacks come from `simulated`, if it is given, so
    /// that they do not start again at each keyframe.
    pub(crate) fn load(
        &self,
        manifest: &GameManifest,
        keyframe: &[u8],
        simulated: Option<&Snapshot>,
    ) -> Result<Snapshot, SnapshotError> {
        let sections = Sections::read(keyframe)?;
        if !self.is_converted {
            return Ok(Snapshot::decode(&self.game, &sections)?);
        }
        let stored = PackedState::of_sections(manifest, &sections)?;
        let mut converter = Converter::new(&self.game, &self.plan, &stored, |active| {
            (active < self.levels.len())
                .then(|| LevelManifest::of(&self.levels, active, [].into_iter(), true))
        })?;
        // The geometry is the recorded one, whatever has become of the placements.
        converter.levels.is_edited = false;
        let mut state = converter.convert(simulated)?;
        converter.amendments.added.clear();
        converter.amendments.is_disturbed = false;
        let level = state.level() as usize;
        if let Some(simulated) = simulated
            && self.levels[level].hash() != self.game.0.levels[level].level.hash()
        {
            keep_level_stamps(&mut state, simulated);
        }
        converter.amend(state)
    }
}

/// A character notes the hash of the level that it has settled in, and converted placements change that.
fn keep_level_stamps(state: &mut Snapshot, simulated: &Snapshot) {
    for index in 0..state.objects.entries.len() {
        let entry = state.objects.entries[index];
        if let (Some(character), Some(twin)) =
            (state.character_mut(entry), simulated.character(entry.id))
            && character.position() == twin.position()
        {
            character.take_level_stamp(&twin);
        }
    }
}

fn set_starts(prefab: &mut PrefabType, record: &[u8], config: &[u8]) {
    // The header is the world's own, and has rules that a file could break.
    let header = prefab.record[..size_of::<ObjectHeader>()].to_vec();
    for (schema, packed, memory) in [
        (&prefab.schema, record, &mut prefab.record),
        (&prefab.config_schema, config, &mut prefab.config),
    ] {
        schema.unpack(packed, memory);
        schema.canonicalize(memory);
    }
    prefab.record[..header.len()].copy_from_slice(&header);
}

fn convert_placement(
    placement: &Placement,
    configs: &BTreeMap<PrefabId, ConfigPlan>,
    plan: &LoadPlan,
) -> Result<Placement, String> {
    let Some(config) = configs.get(&PrefabId::named(&placement.prefab)) else {
        return Ok(Placement::new(STAND_IN, placement.pose).with_key(placement.key));
    };
    let mut converted = placement.clone().with_config(Vec::new());
    converted.prefab = config.new_name.into();
    if !placement.config.is_empty() {
        let mut content = Content::new(&placement.config);
        let value =
            config.old.config.schema.take(&mut content).ok().filter(|_| content.remaining() == 0);
        let value =
            value.ok_or(format!("a placed `{}` has the CONFIG of another", placement.prefab))?;
        let ids = &mut |kind, id| plan.map_prefab(kind, id);
        config.conversion.apply(value, Some(&config.start), ids, &mut converted.config);
    }
    Ok(converted)
}
