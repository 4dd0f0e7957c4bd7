//! What `demo`, `serve` and `join` share: choosing the sample game's level, and reading its scores.

use std::path::{Path, PathBuf};

use lockstride::collision::{Level, LevelBuilder};
use lockstride::net::SessionSettings;
use lockstride::world::{Game, PlayerId, Snapshot, TickError};

use crate::error::{Error, Result};
use crate::game::{self, Score, ScoreState, SetupError};
use crate::model::{self, Conversion};

/// The longest match that a flag can ask for: a day.
pub(crate) const MAX_SECONDS: i64 = 86_400;

/// The sample game's. Two friends are a match, so one of them may go on alone.
pub(crate) fn session_settings() -> SessionSettings {
    let mut settings = SessionSettings::default();
    settings.allow_lone_survivor = true;
    settings
}

#[derive(clap::Args)]
pub(crate) struct LevelArgument {
    /// A model or a level file to play in, instead of the built-in arena
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
}

impl LevelArgument {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.level.as_deref()
    }

    /// The sample game in this level.
    pub(crate) fn game(&self) -> Result<Game> {
        let Some(path) = &self.level else {
            return game::arena().map_err(Into::into).and_then(build).map_err(Error::check_failed);
        };
        let level = model::load_level(path, &Conversion::default())?;
        without_placements(level).and_then(build).map_err(|cause| Error::in_file(path, cause))
    }
}

pub(crate) fn build(level: Level) -> Result<Game, SetupError> {
    Ok(game::builder(level)?.build()?)
}

/// A level's placements name the prefabs of the game that it was made for.
fn without_placements(level: Level) -> Result<Level, SetupError> {
    if level.placements().is_empty() {
        return Ok(level);
    }
    let mut bare = LevelBuilder::new();
    for (shape, pose, surface) in level.colliders() {
        let index = bare.add(shape, pose, surface)?;
        bare.set_material(index, level.material(index))?;
    }
    Ok(bare.build())
}

/// Zero for a player who is not in the world.
pub(crate) fn score_of(world: &Snapshot, player: PlayerId) -> ScoreState {
    game::avatar_of(world, player).and_then(|avatar| world.get::<Score>(avatar)).unwrap_or_default()
}

/// "1 player", or "2 players".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The news that `count` callbacks have failed, `first` among them.
pub(crate) fn skipped(first: &TickError, count: u64) -> String {
    format!("Skipped {}: {first}", counted(count, "failed callback"))
}
