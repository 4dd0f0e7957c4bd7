//! Whole matches of the sample game: what a server's tick costs, and how threads share a level.

use std::io::{BufRead, BufReader, Read, stdin};
use std::process::{Command, Stdio};
use std::sync::Barrier;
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

/// The first argument of a process that prints a line once a match is ready, plays it when its
/// input ends, and prints the seconds.
pub(crate) const AS_CHILD: &str = "one-match";

const SERVER: usize = 0;
const ROUND_TRIP_MS: u32 = 100;
const CLIENTS: u64 = 4;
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

/// Seconds to play for half a minute.
fn play(mut table: VirtualMatch<Bot>) -> Result<f64> {
    let began = Instant::now();
    table.run_for(Duration::from_secs(30).as_micros() as u64)?;
    Ok(began.elapsed().as_secs_f64())
}

/// The longest of matches that start together on new threads. A match on the thread that built the
/// game would fill the gaps between the game's allocations, and so write to its cache lines.
fn on_threads(game: &Game, count: usize) -> Result<f64> {
    let all_ready = Barrier::new(count);
    let work = || {
        let table = start(game, CLIENTS);
        all_ready.wait();
        play(table?)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_fold(0.0, |longest: f64, thread| {
            Ok(longest.max(thread.join().map_err(|_| anyhow!("a match panicked"))??))
        })
    })
}

pub(crate) fn play_as_child() -> Result<()> {
    let table = start(&sample_game()?, CLIENTS)?;
    print_line("ready")?;
    stdin().read_to_end(&mut Vec::new())?;
    Ok(print_line(play(table)?)?)
}

/// The longest of matches that start together in new processes.
fn in_processes(count: usize) -> Result<f64> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(AS_CHILD).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut children = Vec::new();
    for _ in 0..count {
        let mut child = command.spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        lines.next().context("a match's process did not get ready")??;
        children.push((child, lines));
    }
    children.iter_mut().for_each(|(child, _)| drop(child.stdin.take()));
    children.into_iter().try_fold(0.0, |longest: f64, (mut child, mut lines)| {
        child.wait()?;
        Ok(longest.max(lines.next().context("a match's process failed")??.parse()?))
    })
}

/// Two are compared with one that is run in the same way.
fn compare_threads(game: &Game, rounds: usize) -> Result<()> {
    let times = in_rotation(4, rounds, |way| match way {
        0 => on_threads(game, 1),
        1 => on_threads(game, 2),
        2 => in_processes(1),
        _ => in_processes(2),
    })?;
    let [threads, processes] = [0, 2].map(|one| 2.0 / times[one + 1].ratio_to(&times[one]));
    Ok(print_line(format!(
        "two matches at once: {threads:.2} times the throughput of one on threads that share a \
         level, {processes:.2} in separate processes"
    ))?)
}
