//! `lockstride replay verify`.

use lockstride::replay::{Replay, Verdict};
use serde::Serialize;

use super::{Field, OneFile, check_undamaged, game_of, open};
use crate::error::{Error, Result};
use crate::game::SetupError;
use crate::output::{hex, print_json, print_line, print_note};
use crate::progress;
use crate::setup::skipped;

#[derive(Serialize)]
struct Report<'a> {
    ticks: u64,
    first_tick: u64,
    hash: String,
    first_mismatch: Option<u64>,
    /// Its values are the simulated one and the recorded one.
    difference: Option<Field<'a>>,
    failed_callbacks: u64,
    revision: u32,
    fault: Option<String>,
}

pub(super) fn run(&OneFile { ref file, json }: &OneFile) -> Result<()> {
    let replay = open(file)?;
    let verdict = simulate(&replay).map_err(|cause| Error::in_file(file, cause))?;
    let (info, mismatch) = (replay.info(), verdict.first_mismatch.as_ref());
    let difference = mismatch.and_then(|mismatch| mismatch.difference.as_ref());
    let report = Report {
        ticks: verdict.last_tick,
        first_tick: info.first_tick,
        hash: hex(verdict.hash),
        first_mismatch: mismatch.map(|mismatch| mismatch.tick),
        difference: difference.map(|(tick, difference)| Field::of(*tick, difference)),
        failed_callbacks: verdict.failures.as_ref().map_or(0, |failures| failures.count),
        revision: info.revision,
        fault: info.fault.as_ref().map(ToString::to_string),
    };
    if let Some(failures) = &verdict.failures {
        print_note(skipped(&failures.error, failures.count));
    }
    if json {
        print_json(&report)?;
    } else {
        let Report { first_tick, ticks, hash, .. } = &report;
        let outcome = if mismatch.is_none() { "every hash matches" } else { "hashes differ" };
        print_line(format_args!(
            "Played ticks {first_tick} to {ticks}, to hash {hash}: {outcome}"
        ))?;
    }
    match mismatch {
        Some(_) => Err(Error::check_failed(format_args!("{}: {verdict}", file.display()))),
        None => check_undamaged(file, &replay),
    }
}

fn simulate(replay: &Replay) -> Result<Verdict, SetupError> {
    let _progress = progress::spinner("Simulating");
    Ok(replay.verify(&game_of(replay, "call `Replay::verify` or `lks_replay_verify`")?)?)
}
