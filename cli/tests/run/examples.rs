//! The example scenes end as their first lines say.

use crate::{Played, assert_at, fx, play, real, repository_file};

fn example(name: &str) -> Played {
    play(&repository_file(&format!("scenes/{name}.toml")))
}

#[test]
fn stairs() {
    let played = example("stairs");
    for (character, z) in [-4.0, 0.0, 4.0].into_iter().enumerate() {
        played.assert_ends_at(character, [9.48, 0.82, z]);
    }
    assert_at(&played.track(2)[80], [4.48, 0.02, 4.0]);
    assert_eq!(played.track(0)[180].flags, "sides|below");
}

#[test]
fn platforms() {
    let played = example("platforms");
    assert_at(&played.track(0)[120], [-10.0, 2.22, 0.0]);
    played.assert_ends_at(0, [-10.0, 1.22, 0.0]);
    // It finds the ground in the first tick, and so misses that tick's half a degree.
    played.assert_ends_at(1, [0.017, 0.22, -2.0]);
    played.assert_ends_at(2, [12.5, 0.02, 0.0]);
    played.assert_ends_at(3, [20.0, 0.02, 0.0]);
    let dropped = played.track(3);
    assert_eq!([&dropped[60].ground, &dropped[61].ground], ["ground", "air"]);
}

#[test]
fn tunnel() {
    let played = example("tunnel");
    played.assert_ends_at(0, [1.48, 0.02, -2.0]);
    played.assert_ends_at(1, [9.0, 0.02, 2.0]);
    let heights = [0, 1, 100, 180].map(|tick| played.track(1)[tick].height);
    assert_eq!(heights, ["2", "1.2", "1.2", "2"].map(fx));
}

#[test]
fn planet() {
    let track = example("planet").track(0);
    assert!(track[1..].iter().all(|row| row.ground == "ground"));
    assert!(track.iter().all(|row| (real(row.position.length()) - 10.52).abs() < 0.001));
    assert!(track[396].position.y < fx("-10.5"));
    assert!(track[793].position.distance(track[0].position) < fx("0.1"));
}

#[test]
fn terrain() {
    let played = example("terrain");
    assert!(played.track(0)[105].position.y > fx("2"));
    played.assert_ends_at(0, [15.0, 0.02, 4.0]);
    played.assert_ends_at(1, [6.0, -3.98, 10.0]);
}

#[test]
fn the_scene_in_the_manual() {
    let manual = repository_file("docs/scenes.md");
    let scene = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    play(scene).assert_ends_at(0, [4.48, 0.02, 0.0]);
}
