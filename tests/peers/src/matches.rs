//! Whole matches of the sample game: what a server's tick costs, and how threads share a level.

use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use lockstride::math::Rng;
use lockstride::net::{JoinRequest, LinkSettings, SessionSettings};
use lockstride::session::VirtualMatch;
use lockstride::world::{Game, World};
use lockstride_cli::game::{self, Bot, TICK_RATE};
use lockstride_cli::output::print_line;

use crate::Bench;
use crate::measure::in_rotation;

/// The first argument of a process that plays one short match and prints its seconds.
pub(crate) const AS_CHILD: &str = "one-match";

const SERVER: usize = 0;
const ROUND_TRIP_MS: u32 = 100;
const WARM_UP_US: u64 = 3_000_000;

pub(crate) fn table(bench: &Bench) -> Result<()> {
    let game = sample_game()?;
    time_server(&game)?;
    compare_threads(&game, bench.rounds)
}

fn sample_game() -> Result<Game> {
    Ok(game::builder(game::arena()?).map_err(|cause| anyhow!("{cause}"))?.build()?)
}

fn start(game: &Game, players: u64) -> Result<VirtualMatch<Bot>> {
    let bot = |machine| Bot::new(Rng::from_stream(1, machine));
    let mut table =
        VirtualMatch::new(World::new(game, 1)?, &SessionSettings::default(), 1, bot(0))?;
    for player in 1..=players {
        let link = LinkSettings::new(ROUND_TRIP_MS, 0, 0);
        table.add_client(JoinRequest::player(&[]), link, bot(player))?;
    }
    table.run_for(WARM_UP_US)?;
    Ok(table)
}

/// Times only the server's frames, each of which is one tick with its packets.
fn time_server(game: &Game) -> Result<()> {
    let (mut table, mut frames) = (start(game, 16)?, Vec::new());
    loop {
        let began = Instant::now();
        match table.step_until(WARM_UP_US + 60_000_000)? {
            Some(SERVER) => frames.push(began.elapsed().as_secs_f64() * 1e6),
            Some(_) => {}
            None => break,
        }
    }
    frames.sort_by(f64::total_cmp);
    let mean = frames.iter().sum::<f64>() / frames.len() as f64;
    Ok(print_line(format!(
        "a 16-player server's tick: {mean:.0} us on average, {:.0} us for the slowest in a \
         thousand; {:.0} matches a core, without sockets",
        frames[frames.len() * 999 / 1000],
        1e6 / f64::from(TICK_RATE) / mean
    ))?)
}

/// Seconds for a server and four clients to play for half a minute.
fn play(game: &Game) -> Result<f64> {
    let mut table = start(game, 4)?;
    let began = Instant::now();
    table.run_for(Duration::from_secs(30).as_micros() as u64)?;
    Ok(began.elapsed().as_secs_f64())
}

pub(crate) fn play_as_child() -> Result<()> {
    Ok(print_line(play(&sample_game()?)?)?)
}

fn play_in_child() -> Result<f64> {
    let mut child = Command::new(std::env::current_exe()?);
    let output = child.arg(AS_CHILD).stderr(Stdio::inherit()).output()?;
    String::from_utf8(output.stdout)?.trim().parse().context("the second process failed")
}

/// The longer of two that run at once.
fn twice_at_once(work: impl Fn() -> Result<f64> + Sync) -> Result<f64> {
    thread::scope(|scope| {
        let other = scope.spawn(&work);
        Ok(work()?.max(other.join().map_err(|_| anyhow!("the second thread panicked"))??))
    })
}

fn compare_threads(game: &Game, rounds: usize) -> Result<()> {
    let times = in_rotation(3, rounds, |way| match way {
        0 => play(game),
        1 => twice_at_once(|| play(game)),
        _ => twice_at_once(play_in_child),
    })?;
    let [threads, processes] = [1, 2].map(|way| 2.0 / times[way].ratio_to(&times[0]));
    Ok(print_line(format!(
        "two matches at once: {threads:.2} times the throughput of one on threads that share a \
         level, {processes:.2} in separate processes"
    ))?)
}
