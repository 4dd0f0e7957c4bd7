//! `lockstride demo`.

use std::fs;

use lockstride::collision::{LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Pose, Vec3};
use serde_json::Value;

use crate::{FLOOR_OBJ, assert_refused, run};

/// Plays a short match, in which all machines must agree.
#[track_caller]
fn demo(arguments: &[&str]) -> Value {
    let output = run(&[&["demo", "--seconds", "6", "--json"], arguments].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.stderr.is_empty(), "progress was shown without a terminal");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(players(&report).iter().all(|player| player["hash"] == report["hash"]), "{report}");
    assert!(report["agreed"] == true && number(&report["ticks"]) >= 360, "{report}");
    report
}

fn players(report: &Value) -> &[Value] {
    report["players"].as_array().unwrap()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn with_no_flags_it_prints_a_short_table_that_ends_in_agreement() {
    let output = run(&["demo"]);
    let text = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<_> = text.lines().collect();
    assert!(output.status.success() && lines.len() < 20, "{text}");
    assert!(lines.iter().all(|line| line.len() <= 80), "{text}");
    assert!(lines.last().unwrap().starts_with("All 5 machines agreed"), "{text}");
    let hash = lines.iter().find_map(|line| line.strip_prefix("server")).unwrap().trim();
    assert_eq!((hash.len(), text.matches(hash).count()), (16, 5), "{text}");
}

#[test]
fn a_bad_link_costs_rollbacks_but_no_stall_and_no_press() {
    let report = demo(&["--players", "3", "--rtt", "200", "--loss", "12.5"]);
    assert!(report["desyncs"] == 0 && number(&report["largest_packet"]) <= 1200, "{report}");
    assert_eq!(players(&report).len(), 3);
    for player in players(&report) {
        assert!(number(&player["rollbacks"]) > 0 && player["stalled_ticks"] == 0, "{player}");
        assert_eq!(player["presses_applied"], player["presses_made"]);
    }
    assert!(players(&report).iter().any(|player| number(&player["presses_made"]) > 0));
}

#[test]
fn the_flags_decide_the_match() {
    let [first, again, other] = ["1", "1", "2"].map(|seed| demo(&["--players=2", "--seed", seed]));
    assert_eq!(first, again);
    assert_ne!(first["hash"], other["hash"]);
}

#[test]
fn a_late_player_gets_in_even_when_play_ends_first() {
    let report = demo(&["--players", "2", "--late-join"]);
    let [first, last] = [0, 1].map(|index| number(&players(&report)[index]["bytes_up"]));
    assert!(first * 4 / 10 < last && last < first * 7 / 10, "{report}");
    assert!(number(&demo(&["--players", "1", "--late-join", "--rtt", "2000"])["ticks"]) > 400);
}

#[test]
fn a_flipped_bit_is_named_and_repaired_once_whenever_it_comes() {
    for tick in ["0", "200", "360"] {
        let report = demo(&["--players", "2", "--corrupt-at", tick]);
        assert!(report["desyncs"] == 1 && report["repairs"] == 1, "{report}");
        assert!(report["desync_reports"][0].as_str().unwrap().contains("`Score.hits`"), "{report}");
    }
}

#[test]
fn a_dead_link_is_reported_as_a_failure() {
    let output = run(&["demo", "--players", "2", "--seconds", "1", "--loss", "100"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("2 of 3 machines did NOT agree"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there was no answer"));
}

#[test]
fn it_plays_in_a_model_and_in_another_games_level() {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(10, 1, 10)).unwrap();
    level.add(&floor, Pose::IDENTITY, Surface::default()).unwrap();
    let door = Placement::new("door", Pose::IDENTITY);
    level.add_placement(door).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    let [model, baked] = [FLOOR_OBJ.into(), level.build().to_bytes()].map(|bytes| {
        fs::write(&file, bytes).unwrap();
        demo(&["--players", "2", "--level", file.path().to_str().unwrap()])
    });
    assert_ne!(model["hash"], baked["hash"]);
}

#[test]
fn bad_values_are_refused_by_name() {
    for (flag, values) in [
        ("--players", &["0", "65", "-1", "many"][..]),
        ("--seconds", &["0", "1e9", "86401"]),
        ("--rtt", &["-5", "10001"]),
        ("--jitter", &["-5", "10001"]),
        ("--loss", &["-1", "100.5", "NaN"]),
        ("--seed", &["-1", ""]),
        ("--corrupt-at", &["-1", "99999"]),
    ] {
        values.iter().for_each(|value| assert_refused(&["demo", flag, value], flag));
    }
    assert_refused(&["demo", "--level", "missing.obj"], "missing.obj: cannot be read");

    let wall = tempfile::NamedTempFile::new().unwrap();
    fs::write(&wall, "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n").unwrap();
    assert_refused(&["demo", "--level", wall.path().to_str().unwrap()], "a player can stand");
}

#[test]
fn a_narrow_downlink_gets_fewer_copies_and_one_too_narrow_fails_the_match() {
    let bytes_down = |arguments: &[&str]| {
        let report = demo(&[&["--players", "6", "--loss", "10"], arguments].concat());
        number(&players(&report)[0]["bytes_down"]) * 60 / number(&report["ticks"])
    };
    let (free, narrow) = (bytes_down(&[]), bytes_down(&["--kbit", "56", "--queue-kb", "16"]));
    assert!(narrow < 56_000 / 8 && narrow < free * 4 / 5, "{narrow} against {free}");

    let output =
        run(&["demo", "--players", "2", "--seconds", "30", "--kbit", "1", "--queue-kb", "1"]);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains("player 1"), "{message}");
}

#[test]
fn the_survivors_of_a_dead_host_keep_their_seats_and_one_of_them_records_it_all() {
    let folder = tempfile::tempdir().unwrap();
    for (count, tick, more) in
        [("2", "0", "--seed=2"), ("4", "181", "--late-join"), ("3", "360", "--rtt=300")]
    {
        let file = folder.path().join(format!("{count}.replay"));
        let file = file.to_str().unwrap();
        let report = demo(&["--players", count, "--host-dies-at", tick, more, "--record", file]);
        let survivors = count.parse::<usize>().unwrap() - 1;
        assert!(
            players(&report).len() == survivors && report["seats_kept"] == survivors,
            "{report}"
        );
        assert!(report["migrations"] == 1 && report["desyncs"] == 0, "{report}");
        assert!((900..3000).contains(&number(&report["longest_pause_ms"])), "{report}");
        let verified = run(&["replay", "verify", file, "--json"]).stdout;
        assert_eq!(serde_json::from_slice::<Value>(&verified).unwrap()["hash"], report["hash"]);
    }
    let alone = run(&["demo", "--players", "1", "--host-dies-at", "5"]);
    assert!(String::from_utf8_lossy(&alone.stderr).contains("needs a second player"));
}
