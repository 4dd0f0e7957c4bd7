//! `lockstride replay`: verifies, describes and compares recordings.

mod diff;
mod game_file;
mod info;
mod verify;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use lockstride::FileError;
use lockstride::replay::{Gap, Replay, ReplayInfo};
use lockstride::world::{Difference, Game};
use serde::Serialize;

pub(crate) use self::game_file::GameFile;
use crate::error::{Error, Result};
use crate::game::{self, SetupError};
use crate::output::{hex, print_line};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check a recording of any game, and simulate it again if it is of the sample game
    Verify(OneFile),
    /// Describe a recording of any game
    Info(OneFile),
    /// Find where two recordings or saves of any game part, and name the field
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

fn open(path: &Path) -> Result<Replay> {
    match GameFile::open(path)? {
        GameFile::Replay(replay) => Ok(replay),
        GameFile::Save(_) => {
            Err(Error::in_file(path, "is a save and not a recording; `lockstride dump` prints it"))
        }
    }
}

/// The sample game in the replay's level, if it is that game's. The command has no other's code.
pub(crate) fn game_of(replay: &Replay) -> Result<Option<Game>, SetupError> {
    if !replay.info().build_id.starts_with(game::NAME) {
        return Ok(None);
    }
    // If the recorded level is damaged, the built-in one may have its hash.
    let level = replay.level(0).or_else(|_| game::arena())?;
    Ok(Some(game::builder(level)?.build()?))
}

/// A cut is what a crash leaves. Any other fault is an error, once the sound parts have been used.
pub(crate) fn check_undamaged(path: &Path, replay: &Replay) -> Result<()> {
    let info = replay.info();
    match &info.fault {
        None | Some(FileError::CutShort { .. }) => Ok(()),
        Some(fault) => {
            let (first, last, gaps) = (info.first_tick, info.last_tick, describe_gaps(&info.gaps));
            Err(Error::in_file(path, format!("{fault}; ticks {first} to {last} were read{gaps}")))
        }
    }
}

/// The end of a sentence about a run of ticks.
fn describe_gaps(gaps: &[Gap]) -> String {
    const LISTED: usize = 8;
    let listed =
        gaps.iter().take(LISTED).map(|gap| format!("from {} to {}", gap.from_tick, gap.to_tick));
    let listed = listed.collect::<Vec<_>>().join(", ");
    match gaps.len() {
        0 => String::new(),
        1..=LISTED => format!(", skipping {listed}"),
        count => format!(", skipping {listed}, and in {} more places", count - LISTED),
    }
}

/// For JSON: the ticks on either side of each.
/// A clip may have only the checksum of its last tick.
fn stored_hash(info: &ReplayInfo) -> Option<u64> {
    Some(info.last_hash).filter(|&hash| hash != 0)
}

fn gap_ticks(gaps: &[Gap]) -> Vec<[u64; 2]> {
    gaps.iter().map(|gap| [gap.from_tick, gap.to_tick]).collect()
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
