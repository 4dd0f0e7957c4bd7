//! What `play` and `view` say when they cannot start. `cargo xtask test window` runs them for real.

use std::fs;

use crate::{FLOOR_OBJ, assert_refused};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/stairs.toml");

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_they_point_to_demo_and_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("match"), "an earlier recording").unwrap();
    // The second is no display's name, so nothing is dialled.
    for (display, cause) in [("", "there is no display"), ("none", "`none` does not answer")] {
        for arguments in [&["play", "--record", "match"][..], &["view", SCENE]] {
            let mut command = crate::lockstride(arguments);
            command.args(["--screenshot", "shot.png"]).current_dir(&folder);
            let output = command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").output();
            let output = output.unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(2), "{message}");
            assert!(message.starts_with("error: cannot open a window"), "{message}");
            assert!(message.contains(cause) && message.contains("`lockstride demo`"), "{message}");
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("match")).unwrap(), "an earlier recording");
}

#[test]
fn bad_input_is_refused_before_a_window_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, content: &str| {
        fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let model = file("floor.obj", FLOOR_OBJ);
    assert_refused(&["view", &model], "`lockstride play --level`");
    assert_refused(&["view", &file("typo.toml", "ticks = 1\ngravty = 3\n")], "gravty");
    assert_refused(&["view", &file("cut.replay", "LKSPLAY\n")], "cut short");
    assert_refused(&["view", SCENE, "--tick", "99999"], "runs from tick 0 to");
    assert_refused(&["play", "--level", &file("empty.obj", "")], "empty.obj");
    assert_refused(&["play", "--level", &model, "--screenshot", &model], "is also an input");
    assert_refused(&["play", "--size", "1280"], "like 1280x720");
    assert_refused(&["play", "--frames", "0"], "--frames");
    assert_refused(&["play", "--loss", "51"], "0..=50");
    assert_refused(&["play", "--connect", "127.0.0.1:9", "--bots", "2"], "cannot be used with");
}
