//! `lockstride replay verify`.

use lockstride::__private::check_contents;
use lockstride::replay::{Replay, Verdict};
use serde::Serialize;

use super::{
    Field, OneFile, check_undamaged, describe_gaps, game_of, gap_ticks, open, stored_hash,
};
use crate::error::{Error, Result};
use crate::game::SetupError;
use crate::output::{hex, print_json, print_line, print_note};
use crate::progress;
use crate::setup::skipped;

const NOT_SIMULATED: &str = "note: the ticks were not simulated, which needs the game's code. To check \
    that its inputs give its hashes, open it in the game and call `Replay::verify` in Rust, \
    `lks_replay_verify` in C, `Replay::verify_with` in C++ or `Replay.Verify` in C#";

#[derive(Serialize)]
struct Report<'a> {
    simulated: bool,
    ticks: u64,
    first_tick: u64,
    hash: Option<String>,
    first_mismatch: Option<u64>,
    /// Its values are the simulated one and the recorded one.
    difference: Option<Field<'a>>,
    failed_callbacks: u64,
    revision: u32,
    fault: Option<String>,
    gaps: Vec<[u64; 2]>,
}

pub(super) fn run(&OneFile { ref file, json }: &OneFile) -> Result<()> {
    let replay = open(file)?;
    let verdict = verify(&replay).map_err(|cause| Error::in_file(file, cause))?;
    let (info, verdict) = (replay.info(), verdict.as_ref());
    let mismatch = verdict.and_then(|verdict| verdict.first_mismatch.as_ref());
    let difference = mismatch.and_then(|mismatch| mismatch.difference.as_ref());
    let failures = verdict.and_then(|verdict| verdict.failures.as_ref());
    let report = Report {
        simulated: verdict.is_some(),
        ticks: info.last_tick,
        first_tick: info.first_tick,
        hash: verdict.map(|verdict| verdict.hash).or(stored_hash(info)).map(hex),
        first_mismatch: mismatch.map(|mismatch| mismatch.tick),
        difference: difference.map(|(tick, difference)| Field::of(*tick, difference)),
        failed_callbacks: failures.map_or(0, |failures| failures.count),
        revision: info.revision,
        fault: info.fault.as_ref().map(ToString::to_string),
        gaps: gap_ticks(&info.gaps),
    };
    if let Some(failures) = failures {
        print_note(skipped(&failures.error, failures.count));
    }
    if json {
        print_json(&report)?;
    } else {
        let (Report { first_tick, ticks, hash, .. }, gaps) = (&report, describe_gaps(&info.gaps));
        let hash = hash.as_ref().map_or(String::new(), |hash| format!(", to hash {hash}"));
        let (verb, outcome) = match (verdict, mismatch) {
            (None, _) => ("Read", "every input can be read, and every keyframe has its hash"),
            (_, None) => ("Played", "every hash matches"),
            (_, Some(_)) => ("Played", "hashes differ"),
        };
        print_line(format_args!("{verb} ticks {first_tick} to {ticks}{gaps}{hash}: {outcome}"))?;
    }
    match verdict {
        Some(verdict) if mismatch.is_some() => {
            return Err(Error::check_failed(format_args!("{}: {verdict}", file.display())));
        }
        Some(_) => {}
        None => print_note(NOT_SIMULATED),
    }
    check_undamaged(file, &replay)
}

/// `None` if there is no code to simulate it with.
fn verify(replay: &Replay) -> Result<Option<Verdict>, SetupError> {
    let _progress = progress::spinner("Verifying");
    let verdict = game_of(replay)?.map(|game| replay.verify(&game)).transpose()?;
    if verdict.is_none() {
        check_contents(replay)?;
    }
    Ok(verdict)
}
