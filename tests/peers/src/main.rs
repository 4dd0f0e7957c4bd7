//! Times Lockstride's characters beside Jolt's and Rapier's. docs/performance.md has the method.

mod course;
#[cfg(feature = "jolt")]
mod jolt;
mod measure;
mod rapier;
mod scenes;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lockstride_cli::output::print_line;
use lockstride_cli::scene::Scene;

use crate::course::Course;
use crate::measure::{Controller, LOCKSTRIDE, Measured, geometric_mean, interleaved};

const PEERS: &[Controller] = &[
    #[cfg(feature = "jolt")]
    Controller::peer::<jolt::Jolt>("Jolt"),
    Controller::peer::<rapier::Rapier>("Rapier"),
];

const CROWD_SIZES: [i32; 2] = [64, 1000];

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let rounds = arguments.next().and_then(|rounds| rounds.to_str()?.parse().ok());
    let rounds = rounds.filter(|&rounds| rounds > 0).context("run this as `cargo xtask bench`")?;
    let paths: Vec<PathBuf> = arguments.map(PathBuf::from).collect();

    // Everything is loaded first, so that a bad last scene does not waste the wait.
    let mut courses = Vec::new();
    for path in &paths {
        let course = Course::new(name_of(path), Scene::load(path)?);
        courses.push(course.with_context(|| path.display().to_string())?);
    }
    if paths.is_empty() {
        let scene = Scene::parse(Path::new("courtyard"), &scenes::courtyard())?;
        courses.push(Course::new("courtyard".into(), scene)?);
    }
    compare_with_peers(&courses, rounds)?;
    compare_crowds(rounds)
}

fn compare_with_peers(courses: &[Course], rounds: usize) -> Result<()> {
    let width = courses.iter().map(|course| course.name.chars().count()).fold(14, usize::max);
    print_heading("scene", width, "x Lockstride")?;
    let mut ratios = vec![Vec::new(); PEERS.len()];
    for course in courses {
        let controllers = [LOCKSTRIDE].into_iter().chain(PEERS.iter().copied());
        let results = interleaved(controllers.map(|each| (each, course)), rounds)?;
        let ours = &results[0];
        print_row(&course.name, width, LOCKSTRIDE.name, ours, ours)?;
        for ((peer, theirs), ratios) in PEERS.iter().zip(&results[1..]).zip(&mut ratios) {
            print_row("", width, peer.name, theirs, ours)?;
            ratios.push(theirs.ratio_to(ours));
        }
    }
    print_line("")?;
    for (peer, ratios) in PEERS.iter().zip(&ratios) {
        let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
        let mean = geometric_mean(ratios);
        print_line(format!(
            "{} takes {mean:.1} times as long in the geometric mean; least {least:.1}",
            peer.name
        ))?;
    }
    Ok(())
}

fn compare_crowds(rounds: usize) -> Result<()> {
    let mut crowds = Vec::new();
    for count in CROWD_SIZES {
        let scene = Scene::parse(Path::new("crowd"), &scenes::crowd(count))?;
        crowds.push(Course::without_peers(count.to_string(), scene));
    }
    let results = interleaved(crowds.iter().map(|crowd| (LOCKSTRIDE, crowd)), rounds)?;
    print_line("")?;
    print_heading("blocking crowd", 14, "x smallest")?;
    for (crowd, result) in crowds.iter().zip(&results) {
        print_row(&crowd.name, 14, LOCKSTRIDE.name, result, &results[0])?;
    }
    Ok(())
}

fn print_heading(first: &str, width: usize, ratio: &str) -> Result<()> {
    print_line(format!(
        "{first:width$}  controller  ns/character-tick  spread  {ratio:>12}  walked  grounded"
    ))?;
    Ok(())
}

fn print_row(
    scene: &str,
    width: usize,
    controller: &str,
    result: &Measured,
    base: &Measured,
) -> Result<()> {
    print_line(format!(
        "{scene:width$}  {controller:10}  {:17.0}  {:5.0}%  {:12.2}  {:4.1} m  {:7.1}%",
        result.median_ns(),
        result.spread() * 100.0,
        result.ratio_to(base),
        result.work.metres_per_character(),
        result.work.grounded_share() * 100.0,
    ))?;
    Ok(())
}

/// A scene's file name, or its folder's if the file is only called `scene`.
fn name_of(path: &Path) -> String {
    let folder = path.parent().and_then(Path::file_name);
    let name = path.file_stem().filter(|&stem| stem != "scene").or(folder);
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
