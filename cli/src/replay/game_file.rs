//! A replay or a save, whichever a file is.

use std::path::Path;

use lockstride::__private::{StoredState, keyframe_at, keyframe_ticks};
use lockstride::FileError;
use lockstride::replay::{MAX_REPLAY_BYTES, Replay, ReplayError};
use lockstride::world::SIMULATION_REVISION;

use crate::error::{Error, Result};
use crate::input::read_bytes;
use crate::output::print_note;

const SAVE_MAGIC: &[u8] = b"LKSSNAP\n";
const FORMAT_1: &str = "is a save of format 1, which holds no names, so only the game that wrote it \
    can read it; load it there, with this release of Lockstride, and store it again to convert it";

pub(crate) enum GameFile {
    Replay(Replay),
    Save(Box<StoredState>),
}

impl GameFile {
    /// `None` if the file is neither.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = read_bytes(path, MAX_REPLAY_BYTES)?;
        if bytes.starts_with(SAVE_MAGIC) {
            let save = StoredState::of_save(bytes).map_err(|cause| Error::in_file(path, cause))?;
            return Ok(Some(Self::Save(
                save.ok_or_else(|| Error::in_file(path, FORMAT_1))?.into(),
            )));
        }
        match Replay::from_bytes(bytes) {
            Ok(replay) => Ok(Some(Self::Replay(replay))),
            Err(ReplayError::File(FileError::WrongKind { .. })) => Ok(None),
            Err(cause) => Err(Error::in_file(path, cause)),
        }
    }

    /// Also tells of what limits a replay without being an error.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let neither = || Error::in_file(path, "not a Lockstride replay or save");
        let file = Self::read(path)?.ok_or_else(neither)?;
        let Self::Replay(replay) = &file else { return Ok(file) };
        let (name, info) = (path.display(), replay.info());
        if let Some(FileError::CutShort { .. }) = info.fault {
            print_note(format_args!(
                "note: {name} is cut short, and ends at tick {}",
                info.last_tick
            ));
        }
        if info.is_of_other_revision() {
            print_note(format_args!(
                "note: {name} was recorded by simulation revision {}, and this is {SIMULATION_REVISION}; \
                 it plays from keyframe to keyframe",
                info.revision
            ));
        }
        Ok(file)
    }

    /// The state of exactly that tick, or else the last.
    pub(crate) fn state(&self, path: &Path, tick: Option<u64>) -> Result<StoredState> {
        let state = match self {
            Self::Save(save) => (**save).clone(),
            Self::Replay(replay) => keyframe_at(replay, tick.unwrap_or(u64::MAX))
                .map_err(|cause| Error::in_file(path, cause))?,
        };
        let Some(tick) = tick.filter(|&tick| tick != state.tick()) else { return Ok(state) };
        let Self::Replay(replay) = self else {
            return Err(Error::in_file(
                path,
                format!("is a save of tick {}, not {tick}", state.tick()),
            ));
        };
        let next = keyframe_ticks(replay).into_iter().find(|&it| it > state.tick());
        let nearest = match next.filter(|_| state.tick() < tick) {
            Some(next) => format!("are of ticks {} and {next}", state.tick()),
            None => format!("is of tick {}", state.tick()),
        };
        Err(Error::in_file(path, format!("has no keyframe of tick {tick}; the nearest {nearest}")))
    }
}
