//! `lockstride demo`: a whole match of the sample game in one process, on a virtual clock.

mod host_death;
mod play;
mod range;
mod report;

use clap::value_parser;
use lockstride::math::Fx;
use lockstride::net::LinkSettings;
use lockstride::world::MAX_PLAYERS;

use self::play::Demo;
use self::range::TargetTimeline;
use self::report::Report;
use crate::error::{Error, Result};
use crate::game::TICK_RATE;
use crate::output::{print_json, print_line};
use crate::record::RecordArguments;
use crate::setup::{LevelArgument, MAX_SECONDS};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    #[command(flatten)]
    level: LevelArgument,
    /// How many bots play, each on a machine of its own; at most 64
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_PLAYERS as i64))]
    players: u32,
    /// How long they play, in the game's time
    #[arg(long, value_name = "S", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_SECONDS))]
    seconds: u32,
    /// The round trip to the server, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u32).range(0..=10_000))]
    rtt: u32,
    /// How much a round trip varies either way, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 20)]
    #[arg(value_parser = value_parser!(u32).range(0..=10_000))]
    jitter: u32,
    /// The share of packets lost in each direction
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = percentage)]
    loss: Fx,
    /// Limit each client's downlink to this many kilobits a second
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    kbit: Option<u32>,
    /// How many kilobytes can wait for that downlink before packets are dropped
    #[arg(long, value_name = "N", default_value_t = 64, requires = "kbit")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    queue_kb: u32,
    /// Decides the spawns, the bots' whims and the link's faults
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Have the last player join halfway
    #[arg(long)]
    late_join: bool,
    /// Flip a bit of the first player's score on their own machine, to see the desync repaired.
    /// --record then records that machine instead of the server
    #[arg(long, value_name = "TICK")]
    corrupt_at: Option<u64>,
    /// Make the first player the host, and silence it for good at this tick, or once all have joined.
    /// --record then records the second player's machine
    #[arg(long, value_name = "TICK", conflicts_with = "corrupt_at")]
    host_dies_at: Option<u64>,
    /// Have the first player shoot at the second, who dodges 15 m away, and count the hits. Any other
    /// players look on
    #[arg(long, conflicts_with_all = ["level", "host_dies_at"])]
    shooting_range: bool,
    /// Which ticks that shooter draws its target from
    #[arg(long, value_name = "TICKS", default_value = "verified", requires = "shooting_range")]
    target_timeline: TargetTimeline,
    /// Have the server run every tick again, in a fresh world and after a rewind by this many
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u32).range(1..=120))]
    sync_test: Option<u32>,
    #[command(flatten)]
    record: RecordArguments,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn percentage(text: &str) -> Result<Fx, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    let is_in_range = |number: &Fx| (Fx::ZERO..=Fx::from_int(100)).contains(number);
    number.filter(is_in_range).ok_or("it must be a number from 0 to 100")
}

impl Arguments {
    /// How many ticks the bots play.
    fn ticks(&self) -> u64 {
        u64::from(self.seconds * TICK_RATE)
    }

    fn uplink(&self) -> LinkSettings {
        let mut link = LinkSettings::new(self.rtt, self.jitter, 0);
        link.loss = self.loss / 100;
        link
    }

    fn downlink(&self) -> LinkSettings {
        let mut link = self.uplink();
        link.bits_per_second = u64::from(self.kbit.unwrap_or(0)) * 1000;
        link.queue_bytes = u64::from(self.queue_kb) * 1000;
        link
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let ticks = arguments.ticks();
    for (flag, tick) in
        [("--corrupt-at", arguments.corrupt_at), ("--host-dies-at", arguments.host_dies_at)]
    {
        if let Some(tick) = tick.filter(|&tick| tick > ticks) {
            return Err(Error::unusable(format_args!(
                "{flag} is {tick}, but play ends at tick {ticks}; lower it or raise --seconds"
            )));
        }
    }
    if arguments.host_dies_at.is_some() && arguments.players < 2 + u32::from(arguments.late_join) {
        return Err(Error::unusable(
            "--host-dies-at needs a second player from the start, to go on; raise --players",
        ));
    }
    if arguments.shooting_range && arguments.players < 2 {
        return Err(Error::unusable("--shooting-range needs a target; raise --players"));
    }
    let game = if arguments.shooting_range { range::game() } else { arguments.level.game() }?;
    let recording = arguments.record.create(arguments.level.path())?;
    let mut demo = Demo::play(&game, arguments, recording).map_err(Error::check_failed)?;
    demo.finish_recording()?;
    let report = Report::of(&demo);
    if arguments.json { print_json(&report) } else { print_line(report.table(arguments)) }?;
    report.disagreement().map_or(Ok(()), |cause| Err(Error::check_failed(cause)))
}
