//! Character controllers side by side.

use std::path::Path;

use anyhow::Result;
use lockstride_cli::output::print_line;
use lockstride_cli::scene::Scene;

use crate::course::Course;
use crate::measure::{Controller, LOCKSTRIDE, Measured, geometric_mean, interleaved};
use crate::{Bench, rapier, scenes};

/// Those that are set up for platforms and for characters that block each other.
const FULL_PEERS: &[Controller] = &[
    #[cfg(feature = "jolt")]
    Controller::peer::<crate::jolt::Jolt>("Jolt"),
];

pub(crate) const NAME_WIDTH: usize = 20;

pub(crate) fn on_levels(bench: &Bench) -> Result<()> {
    let peers = [FULL_PEERS, &[Controller::peer::<rapier::Rapier>("Rapier")]].concat();
    print_heading("x Lockstride")?;
    let mut ratios = Vec::new();
    for course in &bench.courses {
        ratios.push(compare(course, &peers, bench.rounds)?);
    }
    for (index, peer) in peers.iter().enumerate() {
        let ratios: Vec<_> = ratios.iter().map(|course| course[index]).collect();
        print_summary(peer.name, &ratios)?;
    }
    Ok(())
}

pub(crate) fn among_platforms(bench: &Bench) -> Result<()> {
    let (text, platforms) = scenes::fairground();
    let scene = Scene::parse(Path::new("fairground"), &text)?;
    let course = Course::with_platforms("fairground".into(), scene, platforms)?;
    print_heading("x Lockstride")?;
    compare(&course, FULL_PEERS, bench.rounds).map(drop)
}

/// Prints a row for each controller, and returns each peer's time over ours.
fn compare(course: &Course, peers: &[Controller], rounds: usize) -> Result<Vec<f64>> {
    let controllers = [LOCKSTRIDE].into_iter().chain(peers.iter().copied());
    let results = interleaved(controllers.map(|each| (each, course)), rounds)?;
    let ours = &results[0];
    print_row(&course.name, LOCKSTRIDE.name, ours, ours)?;
    for (peer, theirs) in peers.iter().zip(&results[1..]) {
        print_row("", peer.name, theirs, ours)?;
    }
    Ok(results[1..].iter().map(|theirs| theirs.times.ratio_to(&ours.times)).collect())
}

pub(crate) fn print_summary(peer: &str, ratios: &[f64]) -> Result<()> {
    let (mean, least) = (geometric_mean(ratios), ratios.iter().copied().fold(f64::MAX, f64::min));
    Ok(print_line(format!(
        "{peer} takes {mean:.2} times as long in the geometric mean; least {least:.2}"
    ))?)
}

pub(crate) fn print_heading(ratio: &str) -> Result<()> {
    Ok(print_line(format!(
        "{:NAME_WIDTH$}  controller  ns/character-tick  spread  {ratio:>12}  walked  grounded",
        "scene"
    ))?)
}

pub(crate) fn print_row(
    scene: &str,
    controller: &str,
    result: &Measured,
    base: &Measured,
) -> Result<()> {
    Ok(print_line(format!(
        "{scene:NAME_WIDTH$}  {controller:10}  {:17.0}  {:5.0}%  {:12.2}  {:4.1} m  {:7.1}%",
        result.times.median(),
        result.times.spread() * 100.0,
        result.times.ratio_to(&base.times),
        result.work.metres_per_character(),
        result.work.grounded_share() * 100.0,
    ))?)
}
