//! What the history costs, and that it lasts as the rest of the snapshot does.

use lockstride::collision::{LevelBuilder, Placement, StableKey};
use lockstride::math::Vec3;
use lockstride::world::*;

use crate::stage::*;

/// The size of one record of the history.
const RECORD_BYTES: usize = 80;

#[test]
fn history_is_written_only_when_a_pose_changes_and_lasts_only_as_long_as_the_bound() {
    let mut stage = Stage::new();
    let ids = [0, 5, 10].map(|z| stage.create(SOLDIER, at(0, 0, z), BOB));
    stage.idle(31);
    let still = stage.world.to_bytes().len();
    let extra = |stage: &Stage| (stage.world.to_bytes().len() - still) / RECORD_BYTES;
    stage.slide(ids[0], Vec3::RIGHT, 7);
    assert_eq!(extra(&stage), 7);
    stage.slide(ids[0], Vec3::RIGHT, 100);
    assert_eq!(extra(&stage), 30);
    stage.idle(30);
    assert_eq!(stage.world.to_bytes().len(), still);
}

#[test]
fn a_game_without_hitboxes_keeps_no_history_and_its_input_has_no_time() {
    let mut stage = Stage::with(|game| game);
    let door = stage.create(DOOR, at(0, 0, 5), PlayerId::NONE);
    let still = stage.world.to_bytes().len();
    stage.slide(door, Vec3::RIGHT, 10);
    assert_eq!(stage.world.to_bytes().len(), still);
    let game = stage.world.game();
    assert_eq!((game.max_rewind_us(), game.rewind_mode(DOOR)), (0, RewindMode::Off));
    assert!(TickInput::new(game).input(ANN).is_empty());
    assert!(stage.shoot(5.0, 10.0, 1.0).is_some());
}

#[test]
fn what_rewinds_and_how_far_is_in_the_fingerprint() {
    let game = |prefab, bound_us| {
        GameBuilder::new().prefab(prefab).max_rewind_us(bound_us).build().unwrap()
    };
    let usual = GameBuilder::new().prefab(soldier()).build().unwrap();
    assert_eq!(usual.difference(&game(soldier(), 500_000)), None);
    assert_eq!(usual.difference(&game(soldier(), 400_000)).unwrap(), "max_rewind_us differs");
    let [left, right] =
        [-1, 1].map(|x| soldier().hitbox(Hitbox::sphere(3, Vec3::RIGHT * x, fx(0.1))));
    for (ours, theirs) in [(soldier(), soldier().rewind(RewindMode::Predicted)), (left, right)] {
        assert_eq!(game(ours, 1).difference(&game(theirs, 1)).unwrap(), "prefab `soldier` differs");
    }
}

#[test]
fn a_save_rewinds_in_its_own_game_and_in_a_patched_one() {
    let mut stage = Stage::new();
    let id = stage.runner();
    stage.run(move |sim| sim.set_hitbox_enabled(id, 1, false));
    let save = stage.world.to_bytes();
    let loaded = Snapshot::from_bytes(stage.world.game(), &save).unwrap();
    assert_eq!(loaded.hash(), stage.world.hash());

    let more = soldier().hitbox(Hitbox::sphere(3, v(0.0, 3.0, 0.0), fx(0.1)));
    let fewer = Prefab::new("soldier").character(Default::default());
    let fewer = fewer.hitbox(Hitbox::sphere(HEAD, v(0.0, 1.85, 0.0), fx(0.1)));
    for (prefab, top) in [(soldier(), None), (more, Some(3)), (fewer, None)] {
        let mut later = Stage::with(|game| game.prefab(prefab));
        later.world.restore(&Snapshot::from_bytes(later.world.game(), &save).unwrap()).unwrap();
        assert_eq!([1.0, 1.85, 3.0].map(|y| later.tag_hit(10.0, 32.0, y)), [None, Some(HEAD), top]);
    }
}

#[test]
fn a_save_loads_across_a_patch_that_adds_or_drops_all_hitboxes() {
    let bare = Prefab::new("soldier").character(Default::default());
    let mut stages = [Stage::with(|game| game.prefab(bare)), Stage::new()];
    let saves = stages.each_mut().map(|stage| (stage.runner(), stage.world.to_bytes()).1);
    for (stage, (save, tag)) in stages.iter_mut().zip(saves.iter().rev().zip([0, BODY])) {
        stage.world.restore(&Snapshot::from_bytes(stage.world.game(), save).unwrap()).unwrap();
        assert_eq!(stage.tag_hit(10.0, 40.0, 1.0), Some(tag));
    }
}

#[test]
fn history_follows_placed_objects_to_their_new_ids() {
    let level = |is_keyed: bool| {
        let mut level = LevelBuilder::new();
        for index in 1..=6 {
            let key =
                if is_keyed { StableKey::named(&format!("door {index}")) } else { StableKey::NONE };
            level
                .add_placement(Placement::new("door", at(0, 10 * index, 5)).with_key(key))
                .unwrap();
        }
        level.build()
    };
    let [mut old, mut new] =
        [false, true].map(|it| Stage::with(|game| game.prefab(soldier()).level(level(it))));
    let doors = Vec::from_iter(old.world.objects());
    doors.iter().for_each(|&door| old.slide(door, Vec3::RIGHT, 3));
    new.world
        .restore(&Snapshot::from_bytes(new.world.game(), &old.world.to_bytes()).unwrap())
        .unwrap();
    assert!(doors.iter().all(|&door| !new.world.exists(door)));
    assert!((1..=6).all(|index| new.shoot(19.0, 0.0, 10.0 * f64::from(index)).is_some()));
}
