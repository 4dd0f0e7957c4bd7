//! What came of a demo match, as JSON or as a table.

use std::fmt::{self, Display};

use lockstride::net::Phase;
use lockstride::session::Session;
use serde::Serialize;

use super::Arguments;
use super::host_death::HostDeathReport;
use super::play::Demo;
use super::range::Tally;
use crate::game::TICK_RATE;
use crate::output::hex;
use crate::setup::{counted, score_of};

#[derive(Serialize)]
pub(super) struct Report {
    ticks: u64,
    hash: String,
    agreed: bool,
    desyncs: u64,
    repairs: u64,
    desync_reports: Vec<String>,
    largest_packet: u64,
    #[serde(flatten)]
    host_death: Option<HostDeathReport>,
    players: Vec<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Tally>,
}

#[derive(Serialize)]
struct Player {
    hash: String,
    /// Why this machine did not verify the server's final tick, if it did not.
    failure: Option<String>,
    hits: u32,
    falls: u32,
    rollbacks: u64,
    resimulated_ticks: u64,
    stalled_ticks: u64,
    bytes_up: u64,
    bytes_down: u64,
    presses_made: u64,
    presses_applied: u64,
}

impl Player {
    fn of(client: &Session, final_hash: u64) -> Self {
        let (world, stats) = (client.verified(), client.stats());
        let score = client.local_players().next().map(|it| score_of(world, it)).unwrap_or_default();
        let failure = match client.close_reason() {
            Some(reason) => Some(format!("is out of the match ({reason})")),
            None if !matches!(client.phase(), Phase::Ending | Phase::Ended) => {
                Some("did not reach the end".into())
            }
            None => (world.hash() != final_hash).then(|| "ended with another hash".into()),
        };
        Self {
            hash: hex(world.hash()),
            failure,
            hits: score.hits,
            falls: score.falls,
            rollbacks: stats.rollbacks,
            resimulated_ticks: stats.resimulated_ticks,
            stalled_ticks: stats.stalled_ticks,
            bytes_up: stats.bytes_sent,
            bytes_down: stats.bytes_received,
            presses_made: stats.presses_made,
            presses_applied: stats.presses_applied,
        }
    }
}

impl Report {
    pub(super) fn of(demo: &Demo) -> Self {
        let world = demo.server().verified();
        let hash = world.hash();
        let players: Vec<_> = demo.clients().map(|client| Player::of(client, hash)).collect();
        let stats = || demo.sessions().map(Session::stats);
        let host = usize::from(demo.host_death().is_some());
        let found =
            |(index, desync): &(usize, _)| format!("Player {} found a {desync}", index + host);
        Self {
            ticks: world.tick(),
            hash: hex(hash),
            agreed: players.iter().all(|player| player.failure.is_none()),
            desyncs: stats().map(|stats| stats.desyncs).sum(),
            repairs: stats().map(|stats| stats.repairs).sum(),
            desync_reports: demo.desyncs.iter().map(found).collect(),
            largest_packet: stats().map(|stats| stats.largest_packet).max().unwrap_or(0),
            host_death: demo.host_death(),
            players,
            range: demo.tally,
        }
    }

    /// The players with their numbers. A host that has died was the first.
    fn numbered(&self) -> impl Iterator<Item = (usize, &Player)> {
        (1 + usize::from(self.host_death.is_some())..).zip(&self.players)
    }

    /// The first player who does not agree with the server, and why.
    pub(super) fn disagreement(&self) -> Option<String> {
        self.numbered().find_map(|(number, player)| {
            player.failure.as_ref().map(|failure| format!("player {number} {failure}"))
        })
    }

    pub(super) fn table<'a>(&'a self, arguments: &'a Arguments) -> impl Display {
        fmt::from_fn(|f| {
            write_heading(f, arguments)?;
            self.write_rows(f)?;
            self.range.iter().try_for_each(|tally| writeln!(f, "{tally}"))?;
            self.write_verdict(f)
        })
    }

    fn write_rows(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.ticks as f64 / f64::from(TICK_RATE);
        writeln!(f, "machine    hits  falls  rollbacks  depth  stalls  KiB/s  final hash")?;
        if self.host_death.is_none() {
            writeln!(f, "{:57}{}", "server", self.hash)?;
        }
        for (number, player) in self.numbered() {
            let Player { hits, falls, rollbacks, stalled_ticks, hash, .. } = player;
            let depth = player.resimulated_ticks as f64 / player.rollbacks.max(1) as f64;
            let traffic = (player.bytes_up + player.bytes_down) as f64 / 1024.0 / seconds;
            writeln!(
                f,
                "player {number:<2} {hits:5} {falls:6} {rollbacks:10} {depth:6.1} \
                 {stalled_ticks:7} {traffic:6.1}  {hash}"
            )?;
        }
        f.write_str(LEGEND)
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, desyncs, repairs, .. } = self;
        if *desyncs > 0 {
            self.desync_reports.iter().try_for_each(|report| writeln!(f, "{report}."))?;
            writeln!(f, "Repaired {repairs} of {}.\n", counted(*desyncs, "desync"))?;
        }
        if let Some(death @ HostDeathReport { host_died_at: Some(tick), .. }) = &self.host_death {
            let takeovers = counted(death.migrations.into(), "takeover");
            let seats = counted(death.seats_kept as u64, "seat");
            writeln!(f, "The host, player 1, died at tick {tick}: {takeovers}, {seats} kept,")?;
            writeln!(f, "and a pause of at most {} ms.\n", death.longest_pause_ms)?;
        }
        let machines = self.players.len() + usize::from(self.host_death.is_none());
        match self.players.iter().filter(|player| player.failure.is_some()).count() {
            0 => write!(f, "All {machines} machines agreed, bit for bit, after {ticks} ticks."),
            failed => write!(f, "{failed} of {machines} machines did NOT agree with the server."),
        }
    }
}

const LEGEND: &str = "
rollbacks  times that a guess at the others' input was wrong and was put right
depth      ticks simulated again in each rollback, on average
stalls     ticks that the game stood still, waiting for the network
KiB/s      traffic, up and down together

";

fn write_heading(f: &mut fmt::Formatter<'_>, arguments: &Arguments) -> fmt::Result {
    let Arguments { level, players, seconds, rtt, jitter, loss, kbit, queue_kb, .. } = arguments;
    let bots = counted((*players).into(), "bot");
    let built_in = if arguments.shooting_range { "the shooting range" } else { "the arena" };
    let place = level.path().map_or(built_in.into(), |path| path.display().to_string());
    writeln!(f, "{bots} played for {seconds} s in {place}, over a simulated network:")?;
    writeln!(f, "{rtt} ms round trip, {jitter} ms of jitter, {loss}% of packets lost.")?;
    if let Some(kbit) = kbit {
        writeln!(f, "Each downlink carries {kbit} kbit/s, behind a queue of {queue_kb} kB.")?;
    }
    writeln!(f)
}
