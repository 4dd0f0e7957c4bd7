//! Loads a save: as it is if the game is the one that wrote it, and otherwise by name.

use alloc::string::String;

use super::format_1;
use super::objects::Converter;
use super::plan::LoadPlan;
use super::report::LoadReport;
use crate::world::game::{Game, GameManifest, LevelManifest, PrefabManifest};
use crate::world::state::{PackedState, Roster, Sections, Snapshot, SnapshotError, check_game};

impl Snapshot {
    /// Loads what [`to_bytes`](Self::to_bytes) gave, in this version of the game or an earlier one.
    ///
    /// Fields are matched by name, and what would lose data is refused unless the game has a
    /// [`Migration`](crate::world::Migration) for it. Any bytes are safe, to load and then to simulate.
    pub fn from_bytes(game: &Game, bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::load(game, bytes).map(|(snapshot, _)| snapshot)
    }

    /// [`from_bytes`](Self::from_bytes), with a report of what it changed.
    pub fn load(game: &Game, bytes: &[u8]) -> Result<(Self, LoadReport), SnapshotError> {
        let sections = Sections::read(bytes)?;
        let (manifest, levels) = match sections.description()? {
            Some((manifest, levels)) => (manifest, Some(levels)),
            None if sections.version == 1 => {
                (format_1::describe(game, sections.game_hashes)?, None)
            }
            None => return Err(SnapshotError::MissingSection),
        };
        let roster = Roster::of_save(&sections)?;
        let is_described = levels.is_some();
        let mut report = LoadReport {
            format_version: sections.version,
            build_id: if is_described { manifest.build_id.clone() } else { String::new() },
            ..LoadReport::default()
        };
        let is_same = |old: &PrefabManifest, new: &PrefabManifest| {
            old.record == new.record && old.geometry == new.geometry
        };
        if check_game(game, sections.game_hashes).is_ok() && is_of_game(&manifest, game, is_same) {
            return Ok((Self { roster, ..Self::decode(game, &sections)? }, report));
        }
        let stored = PackedState::of_sections(&manifest, &sections)?;
        let plan = LoadPlan::new(&manifest, game, is_described);
        let mut converter = Converter::new(game, &plan, &stored, |active| {
            let all = game.0.all_levels();
            let unkeyed = || LevelManifest::of(&all, active, [].into_iter(), false);
            levels.or_else(|| (active < all.len()).then(unkeyed))
        })?;
        let converted = converter.convert(None)?;
        let snapshot = converter.amend(converted)?;
        report.changes = converter.changes;
        Ok((Self { roster, ..snapshot }, report))
    }
}

/// Whether the game has the manifest's built-in structs, and a prefab like each of its own.
pub(super) fn is_of_game(
    manifest: &GameManifest,
    game: &Game,
    is_like: impl Fn(&PrefabManifest, &PrefabManifest) -> bool,
) -> bool {
    let present =
        GameManifest::of_prefabs(game, |index| manifest.prefab(game.0.prefabs[index].id).is_some());
    manifest.globals == present.globals
        && manifest.lists.iter().all(|list| present.lists.contains(list))
        && manifest.prefabs.iter().all(|old| {
            present
                .prefab(old.id)
                .is_some_and(|new| old.built_in == new.built_in && is_like(old, new))
        })
}
