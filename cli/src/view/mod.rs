//! `lockstride view`: plays, steps and scrubs through a replay or a scene.

mod fields;
mod footage;
mod inspector;
mod panels;
#[cfg(test)]
mod tests;
mod timeline;
mod viewer;

use std::path::PathBuf;

use self::footage::Footage;
use self::viewer::Viewer;
use crate::error::{Error, Result};
use crate::window::{self, WindowArguments};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// A recording of the sample game, or a scene
    file: PathBuf,
    /// Start paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// When the window closes, print where it stood as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: WindowArguments,
}

pub(crate) fn run(Arguments { file, tick, json, window }: Arguments) -> Result<()> {
    let footage = Footage::open(&file)?;
    if let Some(tick) = tick.filter(|tick| !footage.ticks().contains(tick)) {
        let (first, last) = footage.ticks().into_inner();
        let cause = format!("--tick is {tick}, but it runs from tick {first} to {last}");
        return Err(Error::in_file(&file, cause));
    }
    let (title, inputs) = (format!("Lockstride: {}", footage.name()), footage.files.clone());
    window::open(&title, window, &inputs, move || Viewer::new(footage, tick, json))
}
