//! `hashes.txt`: the revision, and a line for each case.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use lockstride::world::SIMULATION_REVISION;

use crate::case::Case;
use crate::released::{ROOT, Released};
use crate::{
    Result, bodies, joints, large_shapes, market, matches, math, queries, rewind, scenes, surfaces,
    triggers,
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hashes.txt");

pub(crate) fn table() -> Result<String> {
    let mut table = format!("SIMULATION_REVISION {SIMULATION_REVISION}\n");
    for (name, run) in [
        math::CASES,
        queries::CASES,
        scenes::CASES,
        bodies::CASES,
        joints::CASES,
        surfaces::CASES,
        triggers::CASES,
        rewind::CASES,
        market::CASES,
        matches::CASES,
        large_shapes::CASES,
        crate::shapes::CASES,
    ]
    .concat()
    {
        let Case { hash, outcome } = run().map_err(|error| format!("{name}: {error}"))?;
        writeln!(table, "{name:<20}{hash:016x}  {outcome}")?;
    }
    Ok(table)
}

/// Refuses a table that gives a case another hash under the same revision.
fn check_revision(old: &str, new: &str) -> Result {
    let pairs = |table: &str| -> Vec<Vec<String>> {
        table
            .lines()
            .map(|line| line.split_whitespace().take(2).map(Into::into).collect())
            .collect()
    };
    let (old, new) = (pairs(old), pairs(new));
    let has_changed =
        |new: &&Vec<_>| old.iter().any(|old| old.first() == new.first() && old != *new);
    match new.iter().find(has_changed) {
        Some(case) if old.first() == new.first() => Err(format!(
            "the hash of `{}` has changed. If that is meant, raise SIMULATION_REVISION; or pass \
             --unreleased if no release has had this one",
            case[0]
        )
        .into()),
        _ => Ok(()),
    }
}

pub(crate) fn rewrite(is_unreleased: bool) -> Result<String> {
    let (old, new) = (fs::read_to_string(PATH)?, table()?);
    if !is_unreleased || SIMULATION_REVISION <= Released::read(Path::new(ROOT))?.revision {
        check_revision(&old, &new)?;
    }
    fs::write(PATH, &new)?;
    Ok(changes(&old, &new))
}

/// The lines that only one of two tables has.
fn changes(old: &str, new: &str) -> String {
    let only = |sign: char, table: &str, other: &str| -> String {
        let lines = table.lines().filter(|&line| !other.lines().any(|other| other == line));
        lines.map(|line| format!("{sign} {line}\n")).collect()
    };
    only('-', old, new) + &only('+', new, old)
}

#[test]
fn every_case_gives_its_golden_hash() {
    let (kept, found) = (include_str!("../hashes.txt"), table().unwrap());
    assert!(
        kept == found,
        "the simulation has changed:\n{}If that is meant, run `cargo run -p lockstride-golden -- rewrite`",
        changes(kept, &found)
    );
}

#[test]
fn a_hash_may_change_only_with_the_revision() {
    let old = "SIMULATION_REVISION 1\nstairs 01 up\n";
    let error = check_revision(old, "SIMULATION_REVISION 1\nstairs 02 up\n").unwrap_err();
    assert!(error.to_string().contains("`stairs`"));
    check_revision(old, "SIMULATION_REVISION 2\nstairs 02 up\n").unwrap();
    check_revision(old, "SIMULATION_REVISION 1\nramp 03 down\nstairs 01 at the top\n").unwrap();
}
