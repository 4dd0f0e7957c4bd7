//! `lockstride replay`: verifies, describes and compares recordings.

mod diff;
mod info;
mod verify;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use lockstride::FileError;
use lockstride::replay::{MAX_REPLAY_BYTES, Replay};
use lockstride::world::{Difference, Game, SIMULATION_REVISION};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::game::{self, SetupError};
use crate::input::read_bytes;
use crate::output::{hex, print_line, print_note};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Simulate a recording of the sample game again, and compare every hash
    Verify(OneFile),
    /// Describe a recording of any game
    Info(OneFile),
    /// Find where two recordings of any game part, and name the field
    Diff(diff::Arguments),
}

#[derive(clap::Args)]
pub(crate) struct OneFile {
    /// The recording
    file: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Command {
    pub(crate) fn run(&self) -> Result<()> {
        match self {
            Self::Verify(arguments) => verify::run(arguments),
            Self::Info(arguments) => info::run(arguments),
            Self::Diff(arguments) => diff::run(arguments),
        }
    }
}

/// Opens a replay, and tells of what limits it without being an error.
fn open(path: &Path) -> Result<Replay> {
    let bytes = read_bytes(path, MAX_REPLAY_BYTES)?;
    let replay = Replay::from_bytes(bytes).map_err(|cause| Error::in_file(path, cause))?;
    let (name, info) = (path.display(), replay.info());
    if let Some(FileError::CutShort { .. }) = info.fault {
        print_note(format_args!("note: {name} is cut short, and ends at tick {}", info.last_tick));
    }
    if info.is_of_other_revision() {
        print_note(format_args!(
            "note: {name} was recorded by simulation revision {}, and this is {SIMULATION_REVISION}; \
             it plays from keyframe to keyframe",
            info.revision
        ));
    }
    Ok(replay)
}

/// The sample game, in the replay's level. `advice` is what to do in any other game.
pub(crate) fn game_of(replay: &Replay, advice: &str) -> Result<Game, SetupError> {
    if !replay.info().build_id.starts_with(game::NAME) {
        return Err(format!(
            "is not of the sample game, the only one whose code this command has; {advice} in the \
             game that recorded it"
        )
        .into());
    }
    Ok(game::builder(replay.level(0)?)?.build()?)
}

/// A cut is what a crash leaves. Any other fault is an error, once the sound part has been used.
fn check_undamaged(path: &Path, replay: &Replay) -> Result<()> {
    let info = replay.info();
    match &info.fault {
        None | Some(FileError::CutShort { .. }) => Ok(()),
        Some(fault) => {
            Err(Error::in_file(path, format!("{fault}; it was read up to tick {}", info.last_tick)))
        }
    }
}

/// For text that quotes a file, whose control characters must not reach a terminal.
fn print_escaped(text: impl Display) -> Result<()> {
    print_line(Error::unusable(text))
}

/// A [`Difference`] as JSON.
#[derive(Serialize)]
struct Field<'a> {
    tick: u64,
    /// Null for the state of the world itself.
    object: Option<String>,
    prefab: &'a str,
    field: &'a str,
    values: [&'a str; 2],
}

impl<'a> Field<'a> {
    fn of(tick: u64, difference: &'a Difference) -> Self {
        let Difference { object, prefab, field, ours, theirs, .. } = difference;
        let object = (!object.is_none()).then(|| hex(object.raw()));
        Self { tick, object, prefab, field, values: [ours, theirs] }
    }
}
