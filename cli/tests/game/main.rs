//! The sample game by its outcomes, and `demo`, `serve` and `join` as a user runs them.

mod any_game;
mod bots;
mod combat;
mod demo;
mod files;
mod movement;
mod processes;
mod props;
mod range;
mod released;
mod replay;
mod rifle;
mod spawns;
mod stage;
mod toys;
#[cfg(feature = "window")]
mod window;

use std::process::{Command, Output};

fn lockstride(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lockstride"));
    command.args(arguments);
    command
}

fn run(arguments: &[&str]) -> Output {
    lockstride(arguments).output().unwrap()
}

/// The command exits with status 2, prints no result, and says `words`.
#[track_caller]
fn assert_refused(arguments: &[&str], words: &str) {
    let output = run(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{arguments:?}: {message}");
    assert!(message.contains(words), "{arguments:?}: wanted {words:?}, got {message:?}");
    assert!(output.stdout.is_empty(), "{arguments:?}");
}

/// A floor 20 m square, as an OBJ file.
const FLOOR_OBJ: &str = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n";
