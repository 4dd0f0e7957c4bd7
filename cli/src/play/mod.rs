//! `lockstride play`: the sample game in a window, over a link as bad as you like.

mod connection;
mod costs;
mod effects;
mod kill_cam;
mod metrics;
mod panels;
mod player_input;
mod playground;
mod report;
mod rifle;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::value_parser;
use lockstride::net::JoinRequest;
use lockstride::session::Session;
use lockstride::world::{Game, MAX_PLAYERS};
use lockstride_udp::DEFAULT_ADDRESS;

use self::connection::{Connection, Faults};
use self::kill_cam::Highlight;
use self::playground::Playground;
use crate::error::{Error, Result};
use crate::output::print_note;
use crate::record::RecordArguments;
use crate::setup::LevelArgument;
use crate::udp::{
    RelayArgument, SaveArguments, SignInArguments, VacantArgument, add_bots, entropy,
    read_or_make_ticket,
};
use crate::window::{self, WindowArguments};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, mut_arg("relay", |relay| relay.requires("network")))]
#[command(mut_arg("save", |save| save.requires("network")))]
#[command(mut_arg("vacant", |vacant| vacant.conflicts_with("connect")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    level: LevelArgument,
    /// Join `lockstride serve` at HOST:PORT, or either alone, instead of a server in this process.
    /// With --relay, this is the host's invitation
    #[arg(long, value_name = "ADDRESS", group = "network")]
    #[arg(num_args = 0.., default_missing_value = "127.0.0.1:7777")]
    connect: Option<Vec<String>>,
    /// Host a match that friends can join, at HOST:PORT or either alone. With --relay, it takes no
    /// address, and prints an invitation
    #[arg(long, value_name = "ADDRESS", value_parser = lockstride_udp::resolve, group = "network")]
    #[arg(num_args = 0..=1, conflicts_with = "server_key")]
    host: Option<Option<SocketAddr>>,
    #[command(flatten)]
    relay: RelayArgument,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "connect")]
    #[arg(value_parser = value_parser!(u32).range(0..MAX_PLAYERS as i64))]
    bots: u32,
    /// Decides the spawns, the bots' whims and the link's faults
    #[arg(long, value_name = "N", default_value_t = 5, conflicts_with = "connect")]
    seed: u64,
    /// The round trip to start with, in milliseconds [default: 100, or 0 with --connect or --host]
    #[arg(long, value_name = "MS")]
    #[arg(value_parser = value_parser!(u32).range(0..=Faults::WORST.rtt.into()))]
    rtt: Option<u32>,
    /// How much a round trip varies either way, in milliseconds [default: 20, or 0 likewise]
    #[arg(long, value_name = "MS")]
    #[arg(value_parser = value_parser!(u32).range(0..=Faults::WORST.jitter.into()))]
    jitter: Option<u32>,
    /// The share of packets lost in each direction [default: 2, or 0 likewise]
    #[arg(long, value_name = "PERCENT")]
    #[arg(value_parser = value_parser!(u32).range(0..=Faults::WORST.loss.into()))]
    loss: Option<u32>,
    /// The bandwidth each way, in kilobits a second; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(0..=Faults::WORST.kbit.into()))]
    kbit: u32,
    /// How many kilobytes can wait for that bandwidth before packets are dropped
    #[arg(long, value_name = "N", default_value_t = Faults::NONE.queue_kb)]
    #[arg(value_parser = value_parser!(u32).range(1..=Faults::WORST.queue_kb.into()))]
    queue_kb: u32,
    /// Keep the claim on the seat in this file, to get it back after a crash or from a save
    #[arg(long, value_name = "FILE", requires = "network")]
    ticket: Option<PathBuf>,
    #[command(flatten)]
    save: SaveArguments,
    #[command(flatten)]
    vacant: VacantArgument,
    #[command(flatten)]
    sign_in: SignInArguments,
    #[command(flatten)]
    record: RecordArguments,
    /// When the window closes, print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: WindowArguments,
}

impl Arguments {
    fn start(&self, game: &Game) -> Result<Playground> {
        let is_networked = self.connect.is_some() || self.host.is_some();
        let usual = if is_networked { Faults::NONE } else { Faults::USUAL };
        let faults = Faults {
            rtt: self.rtt.unwrap_or(usual.rtt),
            jitter: self.jitter.unwrap_or(usual.jitter),
            loss: self.loss.unwrap_or(usual.loss),
            kbit: self.kbit,
            queue_kb: self.queue_kb,
        };
        let Self { relay, sign_in, bots, seed, .. } = self;
        let mut request = JoinRequest::player(&[]);
        request.ticket = self.ticket.as_deref().map(read_or_make_ticket).transpose()?;
        sign_in.apply(&mut request);
        let connection = match (&self.connect, self.host) {
            (Some(words), _) => Connection::remote(game, relay.connect(words)?, request, faults)?,
            (_, Some(Some(_))) if relay.is_given() => {
                return Err(Error::unusable("with --relay, --host takes no address"));
            }
            (_, Some(address)) => {
                let (udp, listening) = relay.listen(address.unwrap_or(DEFAULT_ADDRESS))?;
                print_note(listening);
                let mut settings = self.save.session_settings();
                settings.ticket = request.ticket;
                let world = self.save.load_or_new(game, *seed)?;
                let session = Session::host(world, &settings, entropy()?, &request.payload);
                let mut session = session.map_err(Error::unusable)?;
                add_bots(&mut session, *bots)?;
                self.vacant.apply(&mut session)?;
                Connection::host(session, udp, *seed, faults)
            }
            (None, None) => Connection::local(game, *bots, *seed, faults)?,
        };
        let inputs = || self.level.path().into_iter().chain(self.ticket.as_deref());
        let save = self.save.create(&connection.client, inputs())?;
        let recording = self.record.create(inputs().chain(self.save.path()))?;
        let mut playground = Playground::new(connection, recording, self.json);
        Highlight::prepare(&mut playground.connection.client).map_err(Error::check_failed)?;
        playground.hosting.password.clone_from(&sign_in.password);
        playground.save = save;
        playground.settle()?;
        Ok(playground)
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let (game, level) = (arguments.level.game()?, arguments.level.path().map(Path::to_owned));
    let window = arguments.window.clone();
    window::open("Lockstride", window, level.as_slice(), move || arguments.start(&game))
}
