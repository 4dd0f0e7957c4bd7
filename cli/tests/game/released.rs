//! What the first release's `lockstride demo --players 3 --seconds 5 --late-join --seed 2` recorded.

use lockstride::math::Fx;
use lockstride::net::SessionSettings;
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::{SIMULATION_REVISION, Snapshot};
use lockstride_cli::game::{self, Score};
use serde_json::{Value, json};

use crate::run;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/kept/demo-1.bin");
const ADVICE: &str = "users' recordings of the sample game would fare the same. Give the game a \
                      migration for each prefab or field of STATE that was renamed or removed";

#[test]
fn info_describes_it() {
    let output = run(&["replay", "info", FILE, "--json"]);
    assert!(output.status.success(), "{output:?}");
    let info: Value = serde_json::from_slice(&output.stdout).unwrap();
    let wanted = json!({
        "build_id": "sample game 0.1.0", "revision": 1, "tick_rate": 60, "first_tick": 0,
        "ticks": 307, "hash": "882a9fc736c429c0", "keyframes": 4, "jumps": 0, "fault": null,
        "levels": ["12e025e6593661f8"],
        "prefabs": {
            "ball": ["Body", "Prop"], "bolt": ["Bolt"], "crate": ["Body", "Prop"],
            "ladder": ["Ladder"], "lift": ["Trail", "Lift"],
            "player": ["Character", "Motor", "Runner", "Gun", "Score"],
        },
    });
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(info.get(key), Some(value), "{key}");
    }
    assert!(run(&["replay", "diff", FILE, FILE]).status.success());
}

/// Another revision may part from it between keyframes, and must then say why.
#[test]
fn verify_plays_it_to_its_end() {
    let output = run(&["replay", "verify", FILE, "--json"]);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{message}{ADVICE}");
    let verdict: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(verdict["ticks"] == 307 && verdict["fault"].is_null(), "{verdict}");
    match SIMULATION_REVISION {
        1 => assert!(output.status.success() && message.is_empty(), "{message}"),
        _ => assert!(message.contains("recorded by simulation revision 1"), "{message}"),
    }
}

/// Each player's hits, and place in centimetres.
fn players(world: &Snapshot) -> Vec<(u32, [i64; 3])> {
    let centimetres = |metres: Fx| i64::from((metres * 100).round_to_int());
    let player = |id| {
        let position = world.pose(id).unwrap().position;
        (world.get::<Score>(id).unwrap().hits, position.to_array().map(centimetres))
    };
    world.all::<Score>().map(player).collect()
}

#[test]
fn its_keyframes_hold_the_match_as_it_was_played() {
    let replay = Replay::from_bytes(std::fs::read(FILE).unwrap()).unwrap();
    let game = game::builder(replay.level(0).unwrap()).unwrap().build().unwrap();
    let mut session = Session::playback(&game, &SessionSettings::default(), &replay).expect(ADVICE);
    let found = [0, 120, 240, 307].map(|tick| {
        session.seek(tick).expect(ADVICE);
        (session.verified().objects().count(), players(session.verified()))
    });
    let wanted = [
        (9, vec![]),
        (12, vec![(0, [-232, 2, -346]), (0, [-767, 14, 597])]),
        (12, vec![(2, [-440, 2, 55]), (1, [-525, 51, 159]), (0, [1254, 2, 1442])]),
        (12, vec![(3, [-556, 2, 172]), (1, [-623, 31, 284]), (0, [734, 2, 1442])]),
    ];
    assert_eq!(found, wanted);
}
