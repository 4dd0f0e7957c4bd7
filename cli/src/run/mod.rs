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
use self::trace::Trace;
use crate::error::Result;
use crate::output::{hex, print_json, print_line};
use crate::scene::Scene;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scene file
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// Write each character's state after each tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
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
    /// The hash of the final world, in hexadecimal.
    pub hash: String,
    /// The time of the tick loop alone, rollbacks included. 0 without ticks or characters.
    pub ns_per_character_tick: f64,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let scene = Scene::load(&arguments.scene)?;
    let inputs: Vec<&Path> = scene.files.iter().map(PathBuf::as_path).collect();
    let mut trace = arguments.trace.as_ref().map(|path| Trace::new(path, &inputs)).transpose()?;
    let report = play(&scene, arguments.rollback, |run| match &mut trace {
        Some(trace) => trace.write_rows(run),
        None => Ok(()),
    })?;
    trace.map_or(Ok(()), Trace::finish)?;
    if arguments.json {
        return print_json(&report);
    }
    let Report { ticks, characters, hash, ns_per_character_tick } = report;
    print_line(format_args!(
        "ticks       {ticks}\ncharacters  {characters}\nhash        {hash}\n\
         time        {ns_per_character_tick:.0} ns per character-tick"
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
        hash: hex(run.world.hash()),
        ns_per_character_tick: (mean * 10.0).round() / 10.0,
    })
}
