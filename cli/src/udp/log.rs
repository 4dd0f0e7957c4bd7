//! What `serve` and `join` print: a running account of the match, and its result.

use std::fmt::Display;

use lockstride::net::Phase;
use lockstride::session::Session;
use serde::Serialize;

use crate::error::Result;
use crate::game::{Fell, Inventory, Struck, TICK_RATE, avatar_of, name_of};
use crate::output::{hex, print_json, print_line, print_note};
use crate::setup::{counted, score_of};

/// How often a machine shows that the match goes on.
const HEARTBEAT_TICKS: u64 = 5 * TICK_RATE as u64;

pub(crate) struct Log {
    json: bool,
    heartbeats: u64,
    /// Set if this machine left a match that others can carry on.
    pub(super) has_left_early: bool,
}

#[derive(Serialize)]
struct Report {
    ticks: u64,
    hash: String,
    /// Whether `ticks` is the final tick of the match.
    ended: bool,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Player {
    player: u32,
    name: Option<String>,
    /// In words.
    items: String,
    hits: u32,
    falls: u32,
}

impl Log {
    pub(super) fn new(json: bool) -> Self {
        Self { json, heartbeats: 0, has_left_early: false }
    }

    /// Prints a line: on standard error if standard output is kept for JSON.
    pub(crate) fn tell(&self, line: impl Display) -> Result<()> {
        // A line may quote another machine, which must not get to steer the terminal.
        let line = line.to_string().replace(char::is_control, " ");
        if self.json {
            print_note(line);
            return Ok(());
        }
        print_line(line)
    }

    /// Call it after each update. A printed line cannot be taken back, so it leaves out predictions.
    pub(super) fn tell_of_play(&mut self, session: &Session) -> Result<()> {
        for event in session.events().verified().map(|delivery| delivery.event) {
            if let Some(Struck { shooter, target }) = event.get() {
                self.tell(format_args!("Tick {}: {shooter} hit {target}", event.tick))?;
            } else if let Some(Fell { player }) = event.get() {
                self.tell(format_args!("Tick {}: {player} fell off", event.tick))?;
            }
        }
        let world = session.verified();
        let heartbeats = world.tick() / HEARTBEAT_TICKS;
        if std::mem::replace(&mut self.heartbeats, heartbeats) < heartbeats
            && session.phase() == Phase::Running
        {
            let players = counted(world.players().count() as u64, "player");
            self.tell(format_args!("Tick {}: {players} in the match", world.tick()))?;
        }
        Ok(())
    }

    /// Prints the scores and the hash of the last verified tick.
    pub(crate) fn report(&self, session: &Session) -> Result<()> {
        let world = session.verified();
        let players = world.players().map(|player| {
            let score = score_of(world, player);
            let items = avatar_of(world, player).and_then(|it| world.get::<Inventory>(it));
            let (name, items) = (name_of(world, player), items.unwrap_or_default().to_string());
            Player { player: player.raw(), name, items, hits: score.hits, falls: score.falls }
        });
        let report = Report {
            ticks: world.tick(),
            hash: hex(world.hash()),
            ended: session.is_authority() && !self.has_left_early
                || session.phase() == Phase::Ended,
            players: players.collect(),
        };
        if self.json {
            return print_json(&report);
        }
        let Report { ticks, hash, ended, players } = report;
        for Player { player, name, items, hits, falls } in players {
            let (hits, falls) = (counted(hits.into(), "hit"), counted(falls.into(), "fall"));
            let name = name.map_or(String::new(), |name| format!(" ({name})"));
            let items = if items.is_empty() { items } else { format!("; carries {items}") };
            self.tell(format_args!("  player {player}{name}: {hits}, {falls}{items}"))?;
        }
        let what = if ended { "The match ended" } else { "Stopped" };
        print_line(format_args!("{what} at tick {ticks} with hash {hash}"))
    }
}
