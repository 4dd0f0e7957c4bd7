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

impl Arguments {
    fn start(&self, footage: Footage) -> Result<Viewer> {
        let ticks = footage.ticks();
        if let Some(tick) = self.tick.filter(|tick| !ticks.contains(tick)) {
            let (first, last) = ticks.into_inner();
            let cause = format!("--tick is {tick}, but it runs from tick {first} to {last}");
            return Err(Error::in_file(&self.file, cause));
        }
        Viewer::new(footage, self.tick, self.json)
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // Before the display is looked for, so that a bad file is reported on any machine.
    let footage = Footage::open(&arguments.file)?;
    let files = footage.files.clone();
    let inputs: Vec<_> = files.iter().map(PathBuf::as_path).collect();
    let title = format!("Lockstride: {}", footage.name());
    window::open(&title, &arguments.window, &inputs, || arguments.start(footage))
}
