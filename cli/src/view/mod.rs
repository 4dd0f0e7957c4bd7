//! `lockstride view`: plays, steps and scrubs through a replay, a save or a scene.

mod fields;
mod inspector;
mod markers;
mod panels;
mod playback;
mod stored;
#[cfg(test)]
mod tests;
mod timeline;
mod viewer;

use std::path::PathBuf;

use self::playback::Playback;
use self::viewer::Viewer;
use crate::error::{Error, Result};
use crate::window::{self, WindowArguments};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// A recording or a save of any game, or a scene
    file: PathBuf,
    /// The level to draw a save in: a level file or a model
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Start paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// When the window closes, print where it stood as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: WindowArguments,
}

pub(crate) fn run(Arguments { file, level, tick, json, window }: Arguments) -> Result<()> {
    let playback = Playback::open(&file, level.as_deref())?;
    if let Some(tick) = tick.filter(|tick| !playback.ticks().contains(tick)) {
        let (first, last) = playback.ticks().into_inner();
        let cause = format!("--tick is {tick}, but it runs from tick {first} to {last}");
        return Err(Error::in_file(&file, cause));
    }
    let (title, inputs) = (format!("Lockstride: {}", playback.name()), playback.files.clone());
    window::open(&title, window, &inputs, move || Viewer::new(playback, tick, json))
}
