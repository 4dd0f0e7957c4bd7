//! Saved matches, and the seats that wait in them.

use std::cell::Cell;
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use godot::global::Error;
use godot::prelude::*;
use lockstride::net::Ticket;
use lockstride::session::Session;
use lockstride::world::{Game, Snapshot};
use lockstride_udp::entropy;

use super::lifecycle::Fallible;
use super::methods::players;
use super::node::LockstrideMatch;
use crate::files::{replace, system_path};
use crate::sim::player_from_int;

/// The file that an authority goes on from, and keeps its match in.
pub(super) struct SaveFile {
    path: PathBuf,
    /// Zero saves only as the match stops.
    interval_ticks: u64,
    saved_tick: Cell<u64>,
}

impl SaveFile {
    pub(super) fn new(path: &GString, interval_ticks: u64) -> Self {
        Self { path: system_path(path), interval_ticks, saved_tick: Cell::new(0) }
    }

    /// `None` if there is no such file yet.
    pub(super) fn load(&self, game: &Game) -> Fallible<Option<Snapshot>> {
        let Some(bytes) = read(&self.path)? else { return Ok(None) };
        let save = Snapshot::from_bytes(game, &bytes);
        let save = save.map_err(|error| format!("{}: {error}", self.path.display()))?;
        self.saved_tick.set(save.tick());
        Ok(Some(save))
    }

    pub(super) fn is_due(&self, session: &Session) -> bool {
        let ticks = session.verified().tick().abs_diff(self.saved_tick.get());
        self.interval_ticks > 0 && ticks >= self.interval_ticks
    }

    pub(super) fn write(&self, session: &Session) -> Result<(), String> {
        self.saved_tick.set(session.verified().tick());
        replace(&self.path, &session.verified().to_bytes())
    }
}

/// The file is just the ticket's bytes. One that holds anything else is left alone.
pub(super) fn read_or_make_ticket(path: &GString) -> Fallible<Ticket> {
    let path = system_path(path);
    if let Some(bytes) = read(&path)? {
        let refusal = |_| format!("{} is not a ticket file; name a new file", path.display());
        return Ok(Ticket(bytes.try_into().map_err(refusal)?));
    }
    let (ticket, mut options) = (Ticket(entropy()?), OpenOptions::new());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(&path);
    file.and_then(|mut file| file.write_all(&ticket.0).and_then(|()| file.sync_all()))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(ticket)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => {
            bytes.map(Some).map_err(|error| format!("cannot read {}: {error}", path.display()))
        }
    }
}

#[godot_api(secondary)]
impl LockstrideMatch {
    /// Writes the match to a file now. Any machine can, and can host it later as its `save_file`.
    #[func(gd_self)]
    fn save(this: Gd<Self>, path: GString) -> Error {
        Self::change(&this, |running, session| {
            // Until a client has joined, its world is a new one, which would replace a real save.
            if !running.has_started() {
                return Err("the match cannot be saved before it has started".into());
            }
            Ok(SaveFile::new(&path, 0).write(session)?)
        })
    }

    /// On the server, the players who are in the world while their owners are away: those of a save, and
    /// those whose connection has dropped.
    #[func(gd_self)]
    fn get_waiting_players(this: Gd<Self>) -> Array<i64> {
        Self::read(&this, |it| players(it.session.waiting_players()))
    }

    /// On the server, lets whoever joins next take over a waiting player or a bot.
    #[func(gd_self)]
    fn open_seat(this: Gd<Self>, player: i64) -> Error {
        Self::change(&this, |_, session| Ok(session.open_seat(player_from_int(player))?))
    }

    /// On the server, has a bot play a waiting player until the owner comes back.
    #[func(gd_self)]
    fn give_to_bot(this: Gd<Self>, player: i64) -> Error {
        Self::change(&this, |_, session| Ok(session.give_to_bot(player_from_int(player), &[])?))
    }
}
