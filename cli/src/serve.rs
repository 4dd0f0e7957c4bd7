//! `lockstride serve`: a dedicated server of the sample game, or a player's host, over UDP.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;
use lockstride::net::{Cause, Notice, Peer, Phase};
use lockstride::session::Session;
use lockstride::world::MAX_PLAYERS;
use lockstride_udp::{DEFAULT_ADDRESS, resolve};

use crate::error::{Error, Result};
use crate::game::TICK_RATE;
use crate::join::{check_ending, is_finished};
use crate::record::{RecordArguments, Recording};
use crate::setup::{LevelArgument, MAX_SECONDS, counted, skipped};
use crate::udp::{
    Dialled, RelayArgument, SaveArguments, SaveFile, Station, VacantArgument, add_bots, entropy,
    migration_news, read_or_make_key,
};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// Where to listen: HOST:PORT, or either alone. 0.0.0.0 lets other machines in, and [::] does
    /// so by IPv6 too; port 0 takes any free one
    #[arg(default_value_t = DEFAULT_ADDRESS, value_parser = resolve, conflicts_with = "relay")]
    address: SocketAddr,
    #[command(flatten)]
    relay: RelayArgument,
    #[command(flatten)]
    level: LevelArgument,
    /// Be a player's host, with a bot in the player's seat: a client takes over when this machine
    /// leaves or dies
    #[arg(long)]
    host: bool,
    /// How many bots play on the server itself
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(0..=MAX_PLAYERS as i64))]
    bots: u32,
    /// End the match after this long, instead of at Ctrl-C
    #[arg(long, value_name = "S", value_parser = value_parser!(u32).range(1..=MAX_SECONDS))]
    seconds: Option<u32>,
    /// Refuse clients that do not give this. Other users of this machine can see a flag, but not
    /// the variable
    #[arg(long, value_name = "TEXT", env = "LOCKSTRIDE_PASSWORD", hide_env_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    password: Option<String>,
    /// Keep the server's private key in this file, so that clients can pin it. A new file gets a
    /// new key
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    #[command(flatten)]
    save: SaveArguments,
    #[command(flatten)]
    vacant: VacantArgument,
    #[command(flatten)]
    record: RecordArguments,
    /// Print the result as one JSON object, and the log on standard error
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { address, bots, seconds, json, .. } = arguments;
    let game = arguments.level.game()?;
    let (udp, listening) = arguments.relay.listen(address)?;

    let world = arguments.save.load_or_new(&game, u64::from_le_bytes(entropy()?))?;
    let mut settings = arguments.save.session_settings();
    settings.private_key = arguments.key.as_deref().map(read_or_make_key).transpose()?;
    let session = match arguments.host {
        true => Session::host(world, &settings, entropy()?, &[]),
        false => Session::server(world, &settings, entropy()?),
    };
    let mut session = session.map_err(Error::check_failed)?;
    add_bots(&mut session, bots)?;
    arguments.vacant.apply(&mut session)?;

    let inputs = || arguments.level.path().into_iter().chain(arguments.key.as_deref());
    let save = arguments.save.create(&session, inputs())?;
    let mut recording = arguments.record.create(inputs().chain(arguments.save.path()))?;
    recording.iter_mut().for_each(|recording| recording.follow(&mut session));

    let mut station = Station::new(session, udp, json)?;
    station.set_password(arguments.password.clone());
    let mut server = Server { station, recording, save, desync: None };
    server.station.log.tell(listening)?;
    if let Some(key) = server.station.session.server_key() {
        server.station.log.tell(format_args!("Public key: {key}"))?;
    }
    if let tick @ 1.. = server.station.session.verified().tick() {
        let seats = counted(server.station.session.waiting_players().count() as u64, "seat");
        server.station.log.tell(format_args!("Going on from tick {tick}, with {seats} waiting"))?;
    }
    let outcome = server.play(seconds);
    let recorded = server.recording.map_or(Ok(()), |it| it.finish(&mut server.station.session));
    let saved = server.save.map_or(Ok(()), |mut save| save.write(&server.station.session));
    outcome.and(server.station.close()).and(recorded).and(saved)?;
    check_ending(&server.station.session, Dialled::Successor)?;
    server.station.log.report(&server.station.session)?;
    server.desync.map_or(Ok(()), Err)
}

struct Server {
    station: Station,
    recording: Option<Recording>,
    save: Option<SaveFile>,
    /// Set if a client was lost to desyncs that repair did not cure.
    desync: Option<Error>,
}

impl Server {
    fn play(&mut self, seconds: Option<u32>) -> Result<()> {
        let first = self.station.session.verified().tick();
        let ticks = seconds.map_or(u64::MAX, |seconds| first + u64::from(seconds * TICK_RATE));
        // A host that was given up for dead plays on as a client.
        while !is_finished(&self.station.session) {
            let (session, is_interrupted) = (&self.station.session, self.station.poll_interrupt());
            let is_due = session.verified().tick() >= ticks;
            let can_hand_over =
                session.has_host_migration() && session.peers().any(|it| !it.players.is_empty());
            if is_interrupted && can_hand_over {
                break;
            }
            if is_interrupted || is_due {
                return if session.is_authority() { self.end_match() } else { Ok(()) };
            }
            self.run_frame()?;
        }
        Ok(())
    }

    /// Lets the connected clients verify the final tick. It does not wait for a held seat.
    fn end_match(&mut self) -> Result<()> {
        let Station { session, log, .. } = &mut self.station;
        session.end_match().map_err(Error::check_failed)?;
        if let waiting @ 1.. = session.peers().count() as u64 {
            let clients = counted(waiting, "client");
            log.tell(format_args!("Ending: waiting for {clients} to finish; Ctrl-C stops now"))?;
        }
        while self.station.session.phase() == Phase::Ending
            && self.station.session.peers().next().is_some()
            && !self.station.poll_interrupt()
        {
            self.run_frame()?;
        }
        Ok(())
    }

    fn run_frame(&mut self) -> Result<()> {
        self.station.run_frame()?;
        self.recording.iter_mut().for_each(|recording| recording.follow(&mut self.station.session));
        self.save.iter_mut().for_each(|save| save.follow(&self.station.session));
        while let Some(notice) = self.station.session.poll_notice() {
            if let Some(line) = migration_news(&notice, &self.station.session) {
                self.station.log.tell(line)?;
            }
            let (peer, news) = match &notice {
                Notice::Connected { .. } if !self.station.session.is_authority() => continue,
                &Notice::Connected { peer, resumed } => {
                    let verb = if resumed { "came back" } else { "connected" };
                    (peer, format!("{verb} as {}", self.role_of(peer)))
                }
                &Notice::Silent { peer } => (peer, "has gone silent".into()),
                &Notice::LinkTooSlow { peer } => (peer, "has too slow a link".into()),
                &Notice::LinkRecovered { peer } => (peer, "has caught up".into()),
                &Notice::Heard { peer } => (peer, "is heard again".into()),
                Notice::Disconnected { peer, reason } => (*peer, format!("is gone: {reason}")),
                &Notice::RepairRequested { peer, tick } => {
                    (peer, format!("found a desync at tick {tick}"))
                }
                Notice::CallbackFailed { error, count } => {
                    self.station.log.tell(skipped(error, *count))?;
                    continue;
                }
                _ => continue,
            };
            let address = self.station.udp.address_of(peer);
            let line = format!("{} {news}", address.map_or("A client".into(), |it| it.to_string()));
            self.station.log.tell(&line)?;
            if let Notice::Disconnected { reason, .. } = notice
                && reason.cause == Cause::Desynced
            {
                self.desync = Some(Error::check_failed(line));
            }
        }
        Ok(())
    }

    fn role_of(&self, peer: Peer) -> String {
        let client = self.station.session.peers().find(|client| client.peer == peer);
        let player = client.and_then(|client| client.players.first());
        player.map_or("a spectator".into(), ToString::to_string)
    }
}
