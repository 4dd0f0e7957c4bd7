//! `lockstride run`: plays a scene through the same world, motor and controller as a game uses.

mod behaviours;
mod game;
mod rollback;
mod trace;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

pub use self::game::Run;
use self::rollback::Rollback;
use self::trace::{BodyTrace, Trace};
use crate::error::{Error, Result};
use crate::output::{hex, print_json, print_line, real_path};
use crate::progress;
use crate::scene::Scene;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scene file
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// Write each character's state after each tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write each body's pose after each tick
    #[arg(long, value_name = "FILE.csv")]
    bodies: Option<PathBuf>,
    /// On every tick, go back N ticks and simulate forward again; fail if anything changes
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    rollback: u32,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// What came of a run.
#[derive(Serialize)]
pub struct Report {
    /// How many ticks the scene has.
    pub ticks: u32,
    /// How many characters it has.
    pub characters: usize,
    /// How many bodies it has.
    pub bodies: usize,
    /// The hash of the final world, in hexadecimal.
    pub hash: String,
    /// The time of the tick loop alone, rollbacks included. 0 without ticks or characters.
    pub ns_per_character_tick: f64,
    /// The same time for each tick as a whole. 0 without ticks.
    pub ns_per_tick: f64,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let scene = Scene::load(&arguments.scene)?;
    if let (Some(trace), Some(bodies)) = (&arguments.trace, &arguments.bodies)
        && real_path(trace) == real_path(bodies)
    {
        return Err(Error::in_file(trace, "--trace and --bodies need a file each"));
    }
    let inputs: Vec<&Path> = scene.files.iter().map(PathBuf::as_path).collect();
    let mut trace = arguments.trace.as_ref().map(|path| Trace::new(path, &inputs)).transpose()?;
    let mut bodies = arguments.bodies.as_ref().map(|it| BodyTrace::new(it, &inputs)).transpose()?;
    let progress = progress::bar("Running", scene.ticks.into());
    let report = play(&scene, arguments.rollback, |run| {
        progress.set_position(run.tick());
        trace.as_mut().map_or(Ok(()), |trace| trace.write_rows(run))?;
        bodies.as_mut().map_or(Ok(()), |bodies| bodies.write_rows(run))
    })?;
    drop(progress);
    bodies.map_or(Ok(()), BodyTrace::finish)?;
    trace.map_or(Ok(()), Trace::finish)?;
    if arguments.json {
        return print_json(&report);
    }
    let Report { ticks, characters, bodies, hash, ns_per_character_tick, ns_per_tick } = report;
    let (bodies, time) = match bodies {
        0 => (String::new(), format!("{ns_per_character_tick:.0} ns per character-tick")),
        _ => (format!("bodies      {bodies}\n"), format!("{ns_per_tick:.0} ns per tick")),
    };
    print_line(format_args!(
        "ticks       {ticks}\ncharacters  {characters}\n{bodies}hash        {hash}\n\
         time        {time}"
    ))
}

/// Plays a scene to its end. `watch` sees the spawn and then each tick, and is not timed.
pub fn play(
    scene: &Scene,
    rollback_ticks: u32,
    mut watch: impl FnMut(&Run) -> Result<()>,
) -> Result<Report> {
    let mut run = Run::new(scene)?;
    let mut rollback = (rollback_ticks > 0).then(|| Rollback::new(&run, rollback_ticks));
    let mut elapsed = Duration::ZERO;
    watch(&run)?;
    for _ in 0..scene.ticks {
        let start = Instant::now();
        run.step()?;
        if let Some(rollback) = &mut rollback {
            rollback.replay(&mut run)?;
        }
        elapsed += start.elapsed();
        watch(&run)?;
    }
    let characters = scene.characters.len();
    let character_ticks = f64::from(scene.ticks) * characters as f64;
    let mean =
        if character_ticks > 0.0 { elapsed.as_nanos() as f64 / character_ticks } else { 0.0 };
    Ok(Report {
        ticks: scene.ticks,
        characters,
        bodies: scene.bodies.len(),
        hash: hex(run.world.hash()),
        ns_per_character_tick: (mean * 10.0).round() / 10.0,
        ns_per_tick: (elapsed.as_nanos() as f64 / f64::from(scene.ticks.max(1))).round(),
    })
}
