//! `lockstride demo --shooting-range`.

use serde_json::Value;

use crate::{assert_refused, run};

/// Gives the shots at the head, the head hits, the shots that were aimed past, and their hits.
#[track_caller]
fn shoot(arguments: &[&str]) -> [u64; 4] {
    let flags = ["demo", "--shooting-range", "--seconds", "12", "--rtt", "200", "--json"];
    let output = run(&[&flags, arguments].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    ["aimed_at_head", "head_hits", "aimed_past", "stray_hits"]
        .map(|key| report["range"][key].as_u64().unwrap())
}

#[test]
fn at_200_ms_every_shot_lands_where_it_was_aimed_and_the_recording_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("range.replay");
    let file = file.to_str().unwrap();
    let [at_head, head_hits, past, strays] = shoot(&["--players", "3", "--record", file]);
    assert!(at_head >= 25 && past >= 25, "{at_head} and {past}");
    assert_eq!((head_hits, strays), (at_head, 0));
    let verdict: Value =
        serde_json::from_slice(&run(&["replay", "verify", file, "--json"]).stdout).unwrap();
    assert!(verdict["simulated"] == true && verdict["first_mismatch"].is_null(), "{verdict}");
}

#[test]
fn a_predicted_target_is_often_missed() {
    let [at_head, head_hits, _, strays] =
        shoot(&["--players", "2", "--target-timeline", "predicted"]);
    assert!(head_hits < at_head * 3 / 4 && strays > 0, "{head_hits} of {at_head}, and {strays}");
}

#[test]
fn flags_that_cannot_take_effect_are_refused() {
    assert_refused(&["demo", "--shooting-range", "--players", "1"], "needs a target");
    assert_refused(&["demo", "--shooting-range", "--level", "a.obj"], "--level");
    assert_refused(&["demo", "--target-timeline", "predicted"], "--shooting-range");
}
