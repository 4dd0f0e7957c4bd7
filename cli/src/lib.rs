//! The inside of the `lockstride` command.
//!
//! **This is not a public API.** It is a library only so that the project's own benchmarks can load
//! and run scenes, and any release may change it. Games depend on the `lockstride` crate.

#![doc(hidden)]
#![deny(unsafe_code)]

mod bake;
mod demo;
mod dump;
pub mod error;
pub mod game;
pub mod input;
mod join;
pub mod model;
pub mod output;
#[cfg(feature = "window")]
mod play;
mod progress;
mod record;
mod replay;
pub mod run;
pub mod scene;
mod serve;
mod setup;
#[cfg(all(test, feature = "window"))]
mod surface_tests;
mod udp;
#[cfg(feature = "window")]
mod view;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Deterministic fixed-point character movement, prediction and rollback.
#[derive(Parser)]
#[command(name = "lockstride", version, after_help = EXIT_STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str = "Exit status: 0 done, 1 a check failed, 2 unusable input.";

#[derive(Subcommand)]
enum Command {
    /// Play the sample game in a window, over a link as bad as you like
    #[cfg(feature = "window")]
    Play(play::Arguments),
    /// Look through any game's replay or save, or a scene, in a window
    #[cfg(feature = "window")]
    View(view::Arguments),
    /// Play a match of the sample game between bots, over a simulated network
    Demo(demo::Arguments),
    /// Run a server of the sample game, over UDP
    Serve(serve::Arguments),
    /// Join or watch a match on a server
    Join(join::Arguments),
    /// Verify, describe or compare recorded matches, or compare saves
    #[command(subcommand)]
    Replay(replay::Command),
    /// Print any game's save, or a keyframe of its replay, as JSON
    Dump(dump::Arguments),
    /// Run scripted characters in a scene
    Run(run::Arguments),
    /// Turn an OBJ, glTF or GLB model into a level file
    Bake(bake::Arguments),
}

impl Command {
    fn run(self) -> error::Result<()> {
        match self {
            #[cfg(feature = "window")]
            Self::Play(arguments) => play::run(arguments),
            #[cfg(feature = "window")]
            Self::View(arguments) => view::run(arguments),
            Self::Demo(arguments) => demo::run(&arguments),
            Self::Serve(arguments) => serve::run(&arguments),
            Self::Join(arguments) => join::run(&arguments),
            Self::Replay(command) => command.run(),
            Self::Dump(arguments) => dump::run(&arguments),
            Self::Run(arguments) => run::run(&arguments),
            Self::Bake(arguments) => bake::run(&arguments),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::print_note(format_args!("error: {error}"));
            error.exit_code()
        }
    }
}
