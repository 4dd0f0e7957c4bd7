//! Timing, and evidence of the work that was timed.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lockstride_cli::run;

use crate::course::{Course, Peer, Standing};

/// Something that can play a course from the start and give its nanoseconds per character-tick.
#[derive(Clone, Copy)]
pub(crate) struct Controller {
    pub(crate) name: &'static str,
    play: fn(&Course, Option<&mut Work>) -> Result<f64>,
}

pub(crate) const LOCKSTRIDE: Controller = Controller { name: "Lockstride", play: play_ours };

impl Controller {
    pub(crate) const fn peer<P: Peer>(name: &'static str) -> Self {
        Self { name, play: play_peer::<P> }
    }
}

fn play_ours(course: &Course, mut work: Option<&mut Work>) -> Result<f64> {
    let report = run::play(&course.scene, 0, |run| {
        if let Some(work) = &mut work {
            work.record(run.characters().map(|character| Standing::of(&character)).collect());
        }
        Ok(())
    })?;
    Ok(report.ns_per_character_tick)
}

/// The same loop as `run::play`: only the steps are timed.
fn play_peer<P: Peer>(course: &Course, mut work: Option<&mut Work>) -> Result<f64> {
    let mut peer = P::new(course)?;
    let mut watch = |peer: &P| match &mut work {
        Some(work) => peer.standings().map(|standings| work.record(standings)),
        None => Ok(()),
    };
    let mut elapsed = Duration::ZERO;
    watch(&peer)?;
    for tick in 0..course.scene.ticks {
        let start = Instant::now();
        peer.step(course, tick)?;
        elapsed += start.elapsed();
        watch(&peer)?;
    }
    Ok(elapsed.as_nanos() as f64 / f64::from(course.scene.ticks) / course.walkers.len() as f64)
}

/// How far the characters got and how much of the time they stood on something. A controller that
/// sticks, or falls through the floor, is fast for the wrong reason and shows it here.
#[derive(Default)]
pub(crate) struct Work {
    latest: Vec<Standing>,
    metres: f64,
    grounded_ticks: u64,
    character_ticks: u64,
}

impl Work {
    fn record(&mut self, standings: Vec<Standing>) {
        for (before, now) in self.latest.iter().zip(&standings) {
            self.metres += (now.x - before.x).hypot(now.z - before.z);
            self.grounded_ticks += u64::from(now.grounded);
            self.character_ticks += 1;
        }
        self.latest = standings;
    }

    pub(crate) fn metres_per_character(&self) -> f64 {
        self.metres / self.latest.len() as f64
    }

    pub(crate) fn grounded_share(&self) -> f64 {
        self.grounded_ticks as f64 / self.character_ticks as f64
    }
}

/// One controller's results on one course.
pub(crate) struct Measured {
    /// Nanoseconds per character-tick.
    pub(crate) times: Times,
    pub(crate) work: Work,
}

/// Plays each entry once untimed, to record its work and warm up, and then in rotation.
pub(crate) fn interleaved<'a>(
    entries: impl Iterator<Item = (Controller, &'a Course)>,
    rounds: usize,
) -> Result<Vec<Measured>> {
    let entries: Vec<_> = entries.collect();
    let mut works: Vec<Work> = entries.iter().map(|_| Work::default()).collect();
    for ((controller, course), work) in entries.iter().zip(&mut works) {
        (controller.play)(course, Some(work))
            .with_context(|| format!("{} cannot play {}", controller.name, course.name))?;
    }
    let play = |index: usize| (entries[index].0.play)(entries[index].1, None);
    let times = in_rotation(entries.len(), rounds, play)?;
    Ok(times.into_iter().zip(works).map(|(times, work)| Measured { times, work }).collect())
}

/// One entry's time in each round.
#[derive(Clone, Default)]
pub(crate) struct Times(Vec<f64>);

impl Times {
    pub(crate) fn median(&self) -> f64 {
        median(self.0.clone())
    }

    /// The slowest round less the fastest, as a share of the median.
    pub(crate) fn spread(&self) -> f64 {
        let times = || self.0.iter().copied();
        (times().fold(0.0, f64::max) - times().fold(f64::INFINITY, f64::min)) / self.median()
    }

    /// The median of the ratios within each round, which a machine's drifting speed affects least.
    pub(crate) fn ratio_to(&self, base: &Self) -> f64 {
        median(self.0.iter().zip(&base.0).map(|(time, base)| time / base).collect())
    }
}

/// Times each of `count` entries once in each round. Each round starts with a different entry.
pub(crate) fn in_rotation(
    count: usize,
    rounds: usize,
    mut time: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<Times>> {
    let mut times = vec![Times::default(); count];
    for round in 0..rounds {
        for index in (0..count).map(|turn| (round + turn) % count) {
            times[index].0.push(time(index)?);
        }
    }
    Ok(times)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
