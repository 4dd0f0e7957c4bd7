//! What `play` and `view` share.
//!
//! Each is an [`App`], which turns a frame's [`Input`] into a [`DrawList`]. Both are plain data, so
//! tests need no display: only `draw` touches one.

pub(crate) mod appearance;
pub(crate) mod bounding_capsule;
pub(crate) mod camera;
pub(crate) mod contacts;
pub(crate) mod debug_lines;
mod draw;
pub(crate) mod draw_list;
pub(crate) mod input;
mod mesh;
pub(crate) mod overlay;
pub(crate) mod palette;
pub(crate) mod render_world;
pub(crate) mod units;

use std::path::PathBuf;

use clap::value_parser;

pub(crate) use self::draw::open;
use self::draw_list::DrawList;
use self::input::Input;
use crate::error::Result;

/// How long each frame lasts under `--frames`.
pub(crate) const STEADY_FRAME_US: u64 = 16_667;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Window")]
pub(crate) struct WindowArguments {
    /// Draw this many frames, each a sixtieth of a second of the game's time, and exit
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Save the last frame; without --frames, that is the first
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The window's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: (u16, u16),
    /// Leave out shadows and antialiasing, for a machine with no graphics card
    #[arg(long)]
    plain: bool,
}

fn parse_size(text: &str) -> Result<(u16, u16), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (200..=8192).contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("it must be like 1280x720, with sides from 200 to 8192")
}

pub(crate) trait App: 'static {
    /// Moves on by `elapsed_us`, and says what to show.
    fn frame(&mut self, input: &Input, elapsed_us: u64) -> Result<DrawList>;

    /// Whether the mouse is hidden and held in the window.
    fn has_mouse(&self) -> bool {
        false
    }

    /// Whether it deals with another process, so that its time must be the real one.
    fn needs_real_time(&self) -> bool {
        false
    }

    fn is_over(&self) -> bool;

    /// Runs after the last frame, even one that failed.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }

    /// Prints the result, if nothing has failed.
    fn report(&self) -> Result<()>;
}
