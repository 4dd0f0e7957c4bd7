//! `--record` and `lockstride replay`.

use std::fs;

use lockstride::net::SessionSettings;
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::world::{GameBuilder, Prefab, World};
use serde_json::Value;
use tempfile::TempDir;

use crate::{FLOOR_OBJ, assert_refused, run};

pub(crate) fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

/// The JSON that a command prints, and what it says on standard error.
#[track_caller]
pub(crate) fn report(arguments: &[&str], status: i32) -> (Value, String) {
    let output = run(&[arguments, &["--json"]].concat());
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{arguments:?}: {message}");
    (serde_json::from_slice(&output.stdout).unwrap(), message)
}

#[track_caller]
fn record(file: &str, more: &[&str]) -> Value {
    report(&[&["demo", "--seconds=5", "--players=2", "--record", file], more].concat(), 0).0
}

#[test]
fn a_recording_needs_no_other_file_to_give_the_same_match() {
    let folder = TempDir::new().unwrap();
    let [file, level] = ["match.replay", "floor.obj"].map(|name| path(&folder, name));
    fs::write(&level, FLOOR_OBJ).unwrap();
    assert_refused(&["demo", "--level", &level, "--record", &level], "is also an input");
    let played = record(&file, &["--level", &level, "--late-join"]);
    fs::remove_file(level).unwrap();

    let (verified, notes) = report(&["replay", "verify", &file], 0);
    let (info, _) = report(&["replay", "info", &file], 0);
    for key in ["ticks", "hash"] {
        assert!(verified[key] == played[key] && info[key] == played[key], "{verified} {info}");
    }
    assert!(verified["first_mismatch"].is_null() && notes.is_empty(), "{notes}");
    assert!(info["first_tick"] == 0 && info["fault"].is_null(), "{info}");
    assert!(info["prefabs"]["player"].as_array().unwrap().contains(&"Score".into()), "{info}");
    assert!(report(&["replay", "diff", &file, &file], 0).0["first_difference"].is_null());
}

#[test]
fn a_flipped_bit_is_traced_to_its_tick_object_and_field() {
    let folder = TempDir::new().unwrap();
    let [good, bad] = ["good", "bad"].map(|name| path(&folder, name));
    record(&good, &["--keyframe-ticks=1"]);
    record(&bad, &["--keyframe-ticks=1", "--corrupt-at=100"]);

    let (verified, message) = report(&["replay", "verify", &bad], 1);
    let tick = verified["first_mismatch"].as_u64().unwrap();
    assert!((101..=105).contains(&tick) && message.contains("`Score.hits`"), "{message}");
    let (diff, _) = report(&["replay", "diff", &good, &bad], 1);
    assert_eq!(diff["first_difference"], tick);
    assert_eq!(diff["fields"], Value::from(vec![verified["difference"].clone()]));
    let field = &diff["fields"][0];
    assert!(field["tick"] == tick && field["prefab"] == "player", "{diff}");
    assert_ne!(field["values"][0], field["values"][1]);
}

#[test]
fn a_cut_is_a_note_and_damage_is_an_error_after_playing_around_it() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "match.replay");
    let ticks = record(&file, &[])["ticks"].as_u64().unwrap();
    let mut bytes = fs::read(&file).unwrap();
    let place = bytes.len() * 3 / 4;

    fs::write(&file, &bytes[..place]).unwrap();
    let (cut, note) = report(&["replay", "verify", &file], 0);
    assert!((60..ticks).contains(&cut["ticks"].as_u64().unwrap()) && note.contains("cut short"));

    let second_ticks = bytes.windows(4).enumerate().filter(|it| it.1 == b"TICK").nth(1).unwrap().0;
    bytes[second_ticks + 40] ^= 4;
    fs::write(&file, &bytes).unwrap();
    let (damaged, message) = report(&["replay", "verify", &file], 2);
    assert!(damaged["ticks"] == ticks && damaged["first_mismatch"].is_null(), "{damaged}");
    assert_eq!(damaged["gaps"], serde_json::json!([[60, 120]]));
    assert!(message.contains("damaged") && message.contains("from 60 to 120"), "{message}");

    for (bytes, words) in [(&bytes[..40], "cut short"), (b"", "not a Lockstride replay")] {
        fs::write(&file, bytes).unwrap();
        assert_refused(&["replay", "info", &file], words);
    }
    fs::File::create(&file).unwrap().set_len(2 << 30).unwrap();
    assert_refused(&["replay", "verify", &file], "over the limit");
    assert_refused(&["demo", "--record", &path(&folder, "no/file")], "folder is missing");
}

#[test]
fn another_games_recording_is_described_and_compared_but_not_simulated() {
    let folder = TempDir::new().unwrap();
    let [here, there] = [1, 2].map(|seed| {
        let mut game = GameBuilder::new();
        let game = game.build_id("chess\u{1b}[2J").prefab(Prefab::new("pawn")).build().unwrap();
        let world = World::new(&game, seed).unwrap();
        let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
        session.start_recording(&RecordSettings::default()).unwrap();
        session.stop_recording();
        let file = path(&folder, &seed.to_string());
        fs::write(&file, session.poll_recording(usize::MAX).unwrap()).unwrap();
        file
    });
    let text = |arguments: &[&str]| String::from_utf8(run(arguments).stdout).unwrap();
    let info = text(&["replay", "info", &here]);
    assert!(info.contains(r"chess\u{1b}[2J") && info.contains("pawn"), "{info}");
    let diff = text(&["replay", "diff", &here, &there]);
    assert!(diff.contains("the world's `seed` is 1 here and 2 there"), "{diff}");
    let (verified, note) = report(&["replay", "verify", &here], 0);
    assert!(verified["simulated"] == false && note.contains("needs the game's code"), "{note}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    assert_refused(&["demo", "--seconds=1", "--record", "/dev/full"], "cannot be written");
}

#[test]
fn the_sample_game_passes_the_sync_test() {
    assert_eq!(report(&["demo", "--seconds=5", "--sync-test=4"], 0).0["agreed"], true);
}
