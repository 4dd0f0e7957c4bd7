//! Keeps a match in a file, so that it can go on after a crash or on another evening.

use std::path::{Path, PathBuf};

use lockstride::net::SessionSettings;
use lockstride::session::Session;
use lockstride::world::{Game, PlayerId, Snapshot, World};

use crate::error::{Error, Result};
use crate::game::TICK_RATE;
use crate::input::{MIB, read_bytes};
use crate::output::{Kind, OutputFile, print_note, real_path, set_aside};
use crate::setup::session_settings;

const SAVE: Kind = Kind::binary("a save", b"LKSSNAP\n");
const MAX_SAVE_BYTES: u64 = 1024 * MIB;

#[derive(clap::Args)]
pub(crate) struct SaveArguments {
    /// Keep the match in this file. A server or a host goes on from it, and each seat waits for its
    /// player's --ticket
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Seconds between saves, besides those as a player joins or leaves, and at the end
    #[arg(long, value_name = "S", requires = "save", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    save_seconds: u32,
}

impl SaveArguments {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.save.as_deref()
    }

    /// A player who leaves a match that is being saved may be back another evening.
    pub(crate) fn session_settings(&self) -> SessionSettings {
        let mut settings = session_settings();
        settings.keep_seats = self.save.is_some();
        settings
    }

    /// The saved world, unless the file is missing or empty.
    fn load(&self, game: &Game) -> Result<Option<World>> {
        let Some(path) = self.path().filter(|path| path.is_file()) else { return Ok(None) };
        SAVE.check(path)?;
        let bytes = read_bytes(path, MAX_SAVE_BYTES)?;
        let saved = (!bytes.is_empty()).then(|| Snapshot::from_bytes(game, &bytes)).transpose();
        Ok(saved.map_err(|cause| Error::in_file(path, cause))?.as_ref().map(World::from_snapshot))
    }

    /// For a server or a host: goes on from the save, or starts a new world.
    pub(crate) fn load_or_new(&self, game: &Game, seed: u64) -> Result<World> {
        self.load(game)?.map_or_else(|| World::new(game, seed).map_err(Error::check_failed), Ok)
    }

    /// Checks that the file can be written, if one was asked for. It must be none of `inputs`.
    pub(crate) fn create<'a>(
        &self,
        session: &Session,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Option<SaveFile>> {
        let Some(path) = self.save.clone() else { return Ok(None) };
        OutputFile::create(&path, SAVE, &Vec::from_iter(inputs))?;
        let interval_ticks = u64::from(self.save_seconds) * u64::from(TICK_RATE);
        let is_another = !session.is_authority() && path.metadata().is_ok_and(|it| it.len() > 0);
        Ok(Some(SaveFile { path, is_another, interval_ticks, saved: None, has_failed: false }))
    }
}

#[derive(clap::Args)]
pub(crate) struct VacantArgument {
    /// What becomes of the seats of the save
    #[arg(long, value_name = "WHAT", value_enum, requires = "save", default_value = "wait")]
    vacant: Vacant,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Vacant {
    /// Each waits for its owner
    Wait,
    /// A bot plays each until its owner is back
    Bot,
    /// Each goes to whoever comes first
    Open,
    /// Their players leave
    Free,
}

impl VacantArgument {
    pub(crate) fn apply(&self, session: &mut Session) -> Result<()> {
        let waiting: Vec<_> = session.waiting_players().collect();
        let outcome = waiting.into_iter().try_for_each(|player| match self.vacant {
            Vacant::Wait => Ok(()),
            Vacant::Bot => session.give_to_bot(player, &[]),
            Vacant::Open => session.open_seat(player),
            Vacant::Free => session.remove_player(player),
        });
        outcome.map_err(Error::check_failed)
    }
}

pub(crate) struct SaveFile {
    path: PathBuf,
    /// Whether the file holds a save that this match did not start from, and which must not be lost.
    is_another: bool,
    interval_ticks: u64,
    /// The tick of the last save, and its players.
    saved: Option<(u64, Vec<PlayerId>)>,
    has_failed: bool,
}

impl SaveFile {
    /// Call it after each frame. A failure does not stop the match, and the next save tries again.
    ///
    /// A restart would forget who had joined or left since the save, so each of those saves at once.
    pub(crate) fn follow(&mut self, session: &Session) {
        let world = session.verified();
        if let Some((tick, players)) = &self.saved
            && world.tick().abs_diff(*tick) < self.interval_ticks
            && world.players().eq(players.iter().copied())
        {
            return;
        }
        let outcome = self.write(session);
        if let Err(error) = &outcome
            && !self.has_failed
        {
            print_note(format_args!("warning: the match goes on unsaved: {error}"));
        }
        self.has_failed = outcome.is_err();
    }

    pub(crate) fn write(&mut self, session: &Session) -> Result<()> {
        let world = session.verified();
        // Until a client has joined, its world is a new one, which would replace a real save.
        if world.tick() == 0 && !session.is_authority() {
            return Ok(());
        }
        self.saved = Some((world.tick(), world.players().collect()));
        let mut file = OutputFile::create(&self.path, SAVE, &[])?;
        file.write_all(&world.to_bytes())?;
        if self.is_another && self.path.is_file() {
            let aside = set_aside(&real_path(&self.path)).map_err(|cause| {
                Error::in_file(&self.path, format_args!("cannot be set aside: {cause}"))
            })?;
            print_note(format_args!("note: the earlier save is now {}", aside.display()));
        }
        self.is_another = false;
        file.finish()
    }
}
