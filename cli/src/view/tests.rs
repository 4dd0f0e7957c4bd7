//! The viewer, driven as a window would drive it.

use std::path::Path;
use std::time::Instant;

use lockstride::math::Rng;
use lockstride::net::SessionSettings;
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::world::{GameBuilder, Prefab, World};
use macroquad::math::{DVec3, Vec2, dvec3, vec2};

use super::fields::{arrange, sections};
use super::playback::Playback;
use super::viewer::Viewer;
use crate::game::{self, Bot};
use crate::run::Run;
use crate::scene::Scene;
use crate::window::draw_list::{DrawList, Shading};
use crate::window::input::{Button, Input, Key};
use crate::window::overlay::find_text;
use crate::window::palette::TEAL;
use crate::window::{App, STEADY_FRAME_US};

/// One character walks along x at 1 m/s; another stands, as does a door until tick 100.
const SCENE: &str = r#"
    ticks = 1200
    [[collider]]
    shape = "box"
    size = [60, 1, 60]
    position = [0, -0.5, 0]
    [[collider]]
    shape = "box"
    size = [1, 2, 1]
    position = [-9, 1, 9]
    inputs = [{ tick = 100, enabled = false }]
    [[character]]
    position = [0, 0.02, 0]
    inputs = [{ tick = 0, move = [1, 0] }]
    [[character]]
    position = [-2, 0.02, 3]
"#;

fn scene() -> Scene {
    Scene::parse(Path::new("walk.toml"), SCENE).unwrap()
}

struct Harness {
    viewer: Viewer,
    input: Input,
}

impl Harness {
    fn new(playback: Playback, tick: Option<u64>) -> Self {
        let mut input = Input::default();
        input.size = vec2(1280.0, 720.0);
        Self { viewer: Viewer::new(playback, tick, false).unwrap(), input }
    }

    fn of_scene(tick: Option<u64>) -> Self {
        Self::new(Playback::of_scene(&scene()).unwrap(), tick)
    }

    /// Runs a frame, and as many more as the playback needs to catch up.
    fn frame(&mut self) -> DrawList {
        loop {
            let draw_list = self.viewer.frame(&self.input, STEADY_FRAME_US).unwrap();
            self.input.end_frame();
            if !self.viewer.playback.is_short_of(self.viewer.timeline.tick()) {
                return draw_list;
            }
        }
    }

    fn tap(&mut self, keys: &[Key]) -> DrawList {
        for &key in keys {
            self.input.key_down(key);
            self.input.key_up(key);
        }
        self.frame()
    }

    fn click(&mut self, at: Vec2) -> DrawList {
        self.input.move_pointer(at);
        self.input.button_down(Button::Left, at);
        self.input.button_up(Button::Left, at);
        self.frame();
        self.frame()
    }

    fn tick(&self) -> u64 {
        self.viewer.playback.world().tick()
    }
}

#[test]
fn it_plays_pauses_steps_and_scrubs() {
    let mut harness = Harness::of_scene(None);
    (0..30).for_each(|_| drop(harness.frame()));
    assert_eq!(harness.tick(), 31);
    harness.tap(&[Key::Space]);
    let paused = harness.tick();
    harness.frame();
    assert_eq!(harness.tick(), paused);
    harness.tap(&[Key::Right, Key::Right, Key::Right, Key::Left]);
    assert_eq!(harness.tick(), paused + 2);
    let marks = harness.tap(&[Key::LeftShift, Key::Right]).marks;
    assert_eq!(harness.tick(), paused + 62);

    let above_the_buttons = find_text(&marks, "Play").unwrap().0.y - 12.0;
    harness.click(vec2(640.0, above_the_buttons));
    assert_eq!(harness.tick(), 600);
    harness.tap(&[Key::Home]);
    assert_eq!(harness.tick(), 0);
}

#[test]
fn a_scene_has_the_hashes_of_run_in_any_order_of_seeking() {
    let mut hashes = Vec::new();
    let keep = |run: &Run| {
        hashes.push(run.hash());
        Ok(())
    };
    crate::run::play(&scene(), 0, keep).unwrap();

    let (mut playback, mut rng) = (Playback::of_scene(&scene()).unwrap(), Rng::new(1));
    for tick in [20, 3, 1200, 0, 1024].into_iter().chain((0..40).map(|_| rng.below(1201))) {
        // With no time to spare, it must still get there.
        playback.seek(tick, Instant::now()).unwrap();
        while playback.is_short_of(tick) {
            playback.seek(tick, Instant::now()).unwrap();
        }
        assert_eq!(
            (playback.world().tick(), playback.world().hash()),
            (tick, hashes[tick as usize])
        );
    }
}

#[test]
fn the_fields_are_those_of_the_tick_and_the_changed_ones_are_marked() {
    let mut harness = Harness::of_scene(Some(90));
    assert!(find_text(&harness.frame().marks, "1.500   0.020   0").is_some());
    harness.tap(&[Key::Left]);

    let Viewer { playback, earlier, selected, .. } = &harness.viewer;
    let sections = sections(playback.world(), earlier.as_ref(), selected.unwrap());
    let names: Vec<_> = sections.iter().map(|section| section.name.as_str()).collect();
    assert_eq!(names, ["Object", "Script", "Motor", "Character"]);
    let [position, rotation, ..] = &sections[0].rows[..] else { panic!("too few rows") };
    assert_eq!((position.brief(), position.has_changed), ("1.483   0.020   0".into(), true));
    assert_eq!((rotation.values.len(), rotation.has_changed), (4, false));
}

#[test]
fn a_click_selects_what_is_under_it_and_tab_goes_round() {
    let mut harness = Harness::of_scene(Some(0));
    let viewpoint = harness.frame().viewpoint;
    let objects: Vec<_> = harness.viewer.playback.world().objects().collect();
    let [switchboard, walker, stander] = objects[..] else { panic!("{objects:?}") };
    assert_eq!(harness.viewer.selected, Some(walker));

    harness.click(viewpoint.project(dvec3(-2.0, 1.0, 3.0), harness.input.size).unwrap());
    assert_eq!(harness.viewer.selected, Some(stander));
    harness.tap(&[Key::Tab]);
    assert_eq!(harness.viewer.selected, Some(switchboard));
    harness.click(vec2(100.0, 500.0));
    assert_eq!(harness.viewer.selected, None);
}

#[test]
fn a_drag_orbits_and_keeps_the_selection() {
    let mut harness = Harness::of_scene(Some(0));
    let (ahead, selected) = (harness.frame().viewpoint.ahead, harness.viewer.selected);
    let (from, to) = (vec2(100.0, 300.0), vec2(550.0, 300.0));
    harness.input.move_pointer(from);
    harness.input.button_down(Button::Left, from);
    harness.frame();
    harness.input.move_pointer(to);
    harness.frame();
    harness.input.button_up(Button::Left, to);
    harness.input.move_pointer(Vec2::ZERO);
    harness.frame();
    let turned = harness.frame().viewpoint.ahead;
    assert!(turned.distance(dvec3(ahead.z, ahead.y, -ahead.x)) < 1e-6, "{ahead} to {turned}");
    assert_eq!(harness.viewer.selected, selected);
}

#[test]
fn a_collider_that_is_switched_off_is_not_drawn() {
    let mut harness = Harness::of_scene(Some(100));
    let mut boxes = |key: Key| {
        let solids = harness.tap(&[key]).solids;
        solids.iter().find(|it| it.shading == Shading::Terrain).unwrap().mesh.triangles.len() / 36
    };
    assert_eq!([boxes(Key::Right), boxes(Key::Left)], [1, 2]);
}

#[test]
fn bodies_and_tethers_are_drawn_where_they_are_and_can_be_picked() {
    let text = r#"
        ticks = 60
        [[body]]
        shape = "sphere"
        radius = 0.5
        position = [2, 0, 0]
        [[body]]
        shape = "box"
        size = [1, 1, 1]
        position = [-2, 2, 0]
        [[tether]]
        from = { point = [0, 0, 0] }
        to = { body = 0 }
        length = 2
    "#;
    let scene = Scene::parse(Path::new("swing.toml"), text).unwrap();
    let mut harness = Harness::new(Playback::of_scene(&scene).unwrap(), Some(30));
    let draw_list = harness.frame();
    let places = |shading: Shading| -> Vec<_> {
        let solids = draw_list.solids.iter().filter(|solid| solid.shading == shading);
        solids.map(|solid| solid.place.translation).collect()
    };
    let (ball, block, rope) =
        (places(Shading::Patched)[0], places(Shading::Block)[0], places(Shading::Glossy));
    assert!(ball.y < -0.5 && (ball.length() - 2.0).abs() < 0.05, "{ball}");
    assert!(block.distance(dvec3(-2.0, 0.75, 0.0)) < 0.1, "{block}");
    assert!((rope.iter().sum::<DVec3>() / 8.0).distance(ball / 2.0) < 0.1, "{rope:?}");

    let marks =
        harness.click(draw_list.viewpoint.project(block, harness.input.size).unwrap()).marks;
    assert!(find_text(&marks, "▾ Body").is_some());
    assert!(harness.frame().viewpoint.pivot.distance(block) < 0.5);
}

#[test]
fn a_replay_shows_the_recorded_ticks_even_if_it_was_cut_short() {
    let game = game::builder(game::arena().unwrap()).unwrap().build().unwrap();
    let world = World::new(&game, 1).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
    session.start_recording(&RecordSettings::default()).unwrap();
    let (mut bot, mut bytes, mut hashes) = (Bot::new(Rng::new(1)), Vec::new(), Vec::new());
    for frame in 0..400 {
        session.update(frame * STEADY_FRAME_US, &mut bot).unwrap();
        hashes.push((session.verified().tick(), session.verified().hash()));
        bytes.extend_from_slice(session.poll_recording(usize::MAX).unwrap_or_default());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes[..bytes.len() - 1]).unwrap();

    let mut harness = Harness::new(Playback::open(file.path(), None).unwrap(), None);
    for (tick, hash) in [200, 7, 201, 200].map(|frame| hashes[frame]) {
        harness.viewer.timeline.go_to(tick);
        assert!(find_text(&harness.frame().marks, "The recording was cut short").is_some());
        assert_eq!((harness.tick(), harness.viewer.playback.world().hash()), (tick, hash));
    }
    assert!(
        find_text(&harness.frame().marks, "hits").is_some(),
        "the player's score is not listed"
    );
}

#[test]
fn a_recording_from_the_first_release_is_shown_to_its_end() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/kept/demo-1.bin");
    let mut harness = Harness::new(Playback::open(Path::new(file), None).unwrap(), None);
    for tick in [307, 200, 307] {
        harness.viewer.timeline.go_to(tick);
        assert!(find_text(&harness.frame().marks, "hits").is_some());
        assert_eq!(harness.tick(), tick);
    }
    let world = harness.viewer.playback.world();
    let hits = world.all::<game::Score>().map(|id| world.get::<game::Score>(id).unwrap().hits);
    assert_eq!(hits.sum::<u32>(), 4);
}

#[test]
fn another_games_released_replay_moves_through_its_keyframes_with_markers_and_fields() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/kept/harbour-replay-1.bin");
    let playback = Playback::open(Path::new(file), None).unwrap();
    let keyframes = playback.stops.keyframes.clone();
    let mut harness = Harness::new(playback, Some(keyframes[1] + 1));
    let DrawList { solids, marks, .. } = harness.frame();
    let badge = format!("Showing the keyframe of tick {}", keyframes[1]);
    assert!(find_text(&marks, &badge).is_some() && find_text(&marks, "▾ Object").is_some());
    let count = |shading| solids.iter().filter(|solid| solid.shading == shading).count();
    assert!(count(Shading::Marker) > 2 && count(Shading::Glossy) > 0);
    assert!(!solids[0].mesh.triangles.is_empty(), "the level is not drawn");
    for (key, index) in
        [(Key::Right, 2), (Key::Left, 1), (Key::PageUp, 0), (Key::End, keyframes.len() - 1)]
    {
        harness.tap(&[key]);
        assert_eq!(harness.tick(), keyframes[index]);
    }
    harness.viewer.selected = None;
    assert!(!harness.viewer.playback.sections(None, None).is_empty());
}

#[test]
fn a_save_is_drawn_with_its_shapes_in_the_level_that_is_given() {
    let level = game::arena().unwrap();
    let world = World::new(&game::builder(level.clone()).unwrap().build().unwrap(), 1).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let [save, level_file] = ["save", "level"].map(|name| folder.path().join(name));
    std::fs::write(&save, world.to_bytes()).unwrap();
    std::fs::write(&level_file, level.to_bytes()).unwrap();
    for level in [None, Some(level_file.as_path())] {
        let mut harness = Harness::new(Playback::open(&save, level).unwrap(), None);
        let solids = harness.frame().solids;
        let playback = &harness.viewer.playback;
        assert_eq!((playback.hash(), playback.warning.is_some()), (world.hash(), level.is_none()));
        assert_eq!(solids[0].mesh.triangles.is_empty(), level.is_none());
        assert!(
            solids.iter().any(|it| it.shading == Shading::Block && it.colour == TEAL),
            "no lift"
        );
    }
    assert!(Playback::open(&level_file, Some(&level_file)).is_err());
}

#[test]
fn stored_poses_give_every_tick_and_damage_is_stepped_over() {
    let game = GameBuilder::new().prefab(Prefab::new("pawn")).build().unwrap();
    let world = World::new(&game, 1).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
    let mut settings = RecordSettings::default();
    settings.pose_interval_ticks = 3;
    session.start_recording(&settings).unwrap();
    (0..200).for_each(|frame| session.update(frame * STEADY_FRAME_US, &mut ()).unwrap());
    session.stop_recording();
    let mut bytes = session.poll_recording(usize::MAX).unwrap().to_vec();
    let second_ticks = bytes.windows(4).enumerate().filter(|it| it.1 == b"TICK").nth(1).unwrap().0;
    bytes[second_ticks + 40] ^= 1;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();

    let mut harness = Harness::new(Playback::open(file.path(), None).unwrap(), Some(58));
    for (key, tick) in [(Key::Right, 59), (Key::Right, 60), (Key::Right, 120), (Key::Left, 60)] {
        assert!(find_text(&harness.tap(&[key]).marks, "The recording is damaged").is_some());
        assert_eq!(harness.tick(), tick);
    }
}

#[test]
fn collections_are_listed_under_their_behaviour_and_text_is_never_rounded() {
    let rows = |rows: &[(&str, &str)]| rows.iter().map(|&(a, b)| (a.into(), b.into())).collect();
    let (ann, bob) = ((r#"Notes["a.x"]"#, r#""pi is 3.14159 ""#), (r#"Notes["b"]"#, r#""""#));
    let sections =
        arrange(rows(&[("Notes", "2 of 4"), ann, bob]), rows(&[("Notes", "1 of 4"), bob]));
    let [notes] = &sections[..] else { panic!("{} sections", sections.len()) };
    let listed: Vec<_> = notes.rows.iter().map(|it| (it.name.as_str(), it.has_changed)).collect();
    assert_eq!(listed, [("value", true), (r#"["a.x"]"#, true), (r#"["b"]"#, false)]);
    assert_eq!(notes.rows[1].brief(), ann.1);
}
