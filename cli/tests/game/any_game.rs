//! `dump`, `replay diff` and `replay verify` on the files of games whose code the command lacks.

use std::fs;

use lockstride::math::{Fx, Pose};
use lockstride::world::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::replay::{path, report};
use crate::{assert_refused, run};

const KEPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/kept");
const NAME: &str = "Zoë \"1.23456\"\n\u{1b}[2J 名";

lockstride::schema! {
    struct Hero;
    struct Sheet {
        name: Text<40>,
        gold: Fx,
        bag: List<u16, 4>,
        scores: Map<Text<8>, i32, 4>,
        doors: Map<u8, bool, 4>,
        pet: Option<PrefabId>,
        mount: Option<u8>,
    }
    struct Title;
}

impl Behaviour for Hero {
    type State = Sheet;
    type Input = ();
}

impl Behaviour for Title {
    type State = u8;
    type Input = ();
}

struct Start;

impl Rules for Start {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("hero"), Pose::IDENTITY).map(drop)
    }
}

fn save(score: i32, is_patched: bool) -> Vec<u8> {
    let mut sheet = Sheet {
        name: NAME.try_into().unwrap(),
        gold: Fx::from_int(2_000_000_000) + Fx::EPSILON,
        bag: List::new(),
        scores: Map::new(),
        doors: Map::new(),
        pet: Some(PrefabId::named("cat")),
        mount: None,
    };
    sheet.bag.push(7).unwrap();
    sheet.scores.insert("Ann".try_into().unwrap(), score).unwrap();
    sheet.doors.insert(3, true).unwrap();
    let hero = Prefab::new("hero").with(Hero, sheet);
    let mut builder = GameBuilder::new();
    builder.prefab(if is_patched { hero.with(Title, 2) } else { hero });
    let game = builder.prefab(Prefab::new("cat")).rules(Start).build().unwrap();
    World::new(&game, 1).unwrap().to_bytes()
}

#[test]
fn a_save_is_printed_with_its_collections_and_its_text_as_it_was() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "hero.save");
    fs::write(&file, save(-5, false)).unwrap();
    let text = String::from_utf8(run(&["dump", &file]).stdout).unwrap();
    assert!(text.contains("2000000000.0000000002") && !text.contains('\u{1b}'), "{text}");
    let dump: Value = serde_json::from_str(&text).unwrap();
    let hero = &dump["objects"][0];
    assert!(hero["prefab"] == "hero" && hero["parts"]["Object"]["owner"].is_null(), "{dump}");
    let sheet = json!({
        "name": NAME, "gold": 2e9, "bag": [7], "scores": { "Ann": -5 },
        "doors": [{ "key": 3, "value": true }], "pet": "cat", "mount": null,
    });
    assert_eq!((&hero["behaviours"]["Hero"], &dump["world"]["seed"]), (&sheet, &json!(1)));
    assert_refused(&["dump", &file, "--tick", "4"], "is a save of tick 0");
    assert_refused(&["replay", "info", &file], "`lockstride dump` prints it");
}

#[test]
fn saves_are_compared_by_name_even_across_a_patch() {
    let folder = TempDir::new().unwrap();
    let [old, new] = ["old", "new"].map(|name| path(&folder, name));
    fs::write(&old, save(1, false)).unwrap();
    fs::write(&new, save(2, true)).unwrap();
    assert_eq!(report(&["replay", "diff", &old, &old], 0).0["fields"], json!([]));
    let (diff, _) = report(&["replay", "diff", &old, &new], 1);
    let fields =
        diff["fields"].as_array().unwrap().iter().map(|it| json!([it["field"], it["values"]]));
    let expected = json!([["Hero.scores[\"Ann\"]", ["1", "2"]], ["Title.value", ["absent", "2"]]]);
    assert_eq!(fields.collect::<Value>(), expected);
    let (cut, note) = report(&["replay", "diff", &old, &new, "--limit=1"], 1);
    assert!(diff["has_more"] == false && cut["has_more"] == true && cut["fields"][1].is_null());
    assert!(note.contains("raise --limit"), "{note}");
}

#[test]
fn released_replays_are_checked_and_printed_and_released_saves_are_explained() {
    for name in ["replay-1", "harbour-replay-1", "quay-replay-1"] {
        let file = format!("{KEPT}/{name}.bin");
        let (verified, note) = report(&["replay", "verify", &file], 0);
        assert!(verified["simulated"] == false && note.contains("`lks_replay_verify`"), "{note}");
        let (dump, _) = report(&["dump", &file], 0);
        assert!(dump["hash"] == verified["hash"] && dump["objects"][0].is_object(), "{name}");
        let first = verified["first_tick"].as_u64().unwrap();
        assert_eq!(report(&["dump", &file, "--tick", &first.to_string()], 0).0["tick"], first);
        assert_refused(&["dump", &file, "--tick", &(first + 1).to_string()], "the nearest are of");
    }
    let save = format!("{KEPT}/harbour-snapshot-1.bin");
    assert_refused(&["dump", &save], "is a save of format 1");
    assert_refused(&["replay", "diff", &save, &save], "store it again to convert it");
}
