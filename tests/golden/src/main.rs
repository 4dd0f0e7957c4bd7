//! The hashes that every platform must give, and the files that every release must open.
//!
//! `cargo test` checks them on this machine. `cargo xtask test platforms` builds this program for
//! each platform and asks it the questions in [`USAGE`]. `CONTRIBUTING.md` says when to rewrite.

mod bodies;
mod case;
mod console;
mod game;
mod hashes;
mod joints;
mod kept;
mod large_shapes;
mod market;
mod matches;
mod math;
mod queries;
mod released;
mod rewind;
mod scenes;
mod shapes;
mod surfaces;
mod terrain;
mod triggers;

use std::process::ExitCode;

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const USAGE: &str = "give one of these, as arguments or on standard input:
  hashes                what hashes.txt should hold
  vectors               which vector instructions this build uses
  record                a networked match's last tick, its hash, and its replay in hexadecimal
  verify HEX...         the last tick and hash that each of those replays gives here
  rewrite               add new cases and format versions, and take a new revision's hashes
  rewrite --unreleased  also replace the hashes and files that no release has had
  release               mark this revision and every kept file as released";

fn main() -> ExitCode {
    let outcome = console::request().and_then(|request| answer(&request));
    match &outcome {
        Ok(answer) => console::print(answer),
        Err(error) => console::print(&format!("error: {error}\n")),
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn answer(request: &str) -> Result<String> {
    match request.split_whitespace().collect::<Vec<_>>()[..] {
        ["hashes"] => hashes::table(),
        ["vectors"] => Ok(format!("{}\n", vectors())),
        ["record"] => matches::record(),
        ["verify", ref replays @ ..] => replays.iter().map(|hex| matches::verify(hex)).collect(),
        ["rewrite"] => Ok(hashes::rewrite(false)? + &kept::rewrite(false)?),
        ["rewrite", "--unreleased"] => Ok(hashes::rewrite(true)? + &kept::rewrite(true)?),
        ["release"] => released::release(),
        _ => Err(USAGE.into()),
    }
}

/// The choice that the box tree and the hash function make.
fn vectors() -> &'static str {
    let sets = [
        (cfg!(target_feature = "avx2"), "AVX2"),
        (cfg!(target_feature = "sse2"), "SSE2"),
        (cfg!(target_feature = "neon"), "NEON"),
        (cfg!(target_feature = "simd128"), "SIMD128"),
    ];
    sets.into_iter().find(|&(is_used, _)| is_used).map_or("scalar", |(_, name)| name)
}
