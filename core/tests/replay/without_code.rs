//! What a file gives with none of its game's code, and what idle objects add to it.

use lockstride::__private::{
    CodelessGame, KeyframePlayer, StoredState, check_contents, collider_of, keyframe_at,
    keyframe_ticks, trigger_of,
};
use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::world::*;
use support::game;

use crate::replay_fixture::{SessionDriver, edited, keyframes_every, record};

lockstride::schema! {
    struct Cart;
    struct Spark;
}

/// Goes along x at an eighth of a metre a tick, drops a spark every tenth, and jumps 50 m at tick 70.
impl Behaviour for Cart {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let tick = sim.tick() as i32;
        let height = Fx::from_int(if tick < 70 { 10 } else { 60 });
        let pose = Pose::at(Vec3::new(Fx::from_ratio(tick, 8), height, Fx::ZERO));
        if tick % 10 == 0 {
            sim.create(PrefabId::named("spark"), pose)?;
        }
        if tick == 70 { sim.teleport(sim.id(), pose) } else { sim.set_pose(sim.id(), pose) }
    }
}

impl Behaviour for Spark {
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), age: &mut u32, sim: &mut Sim) -> Outcome {
        *age += 1;
        if *age == 25 {
            sim.delete(sim.id());
        }
        Ok(())
    }
}

struct Yard {
    props: i32,
}

impl Rules for Yard {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        for (name, x) in [("spark", 0), ("cart", 0), ("rock", 9)] {
            sim.create(PrefabId::named(name), Pose::at(Vec3::RIGHT * x + Vec3::UP * 10))?;
        }
        let prop = PrefabId::named("prop");
        (0..self.props).try_for_each(|x| sim.create(prop, Pose::at(Vec3::RIGHT * x)).map(drop))
    }
}

fn yard(props: i32) -> Game {
    let cube = |size| Collider::new(&Shape::cuboid(Vec3::ONE * size).unwrap(), Surface::default());
    let [small, large] = [1, 3].map(|size: i32| cube(size).unwrap());
    let mut rock = BodySettings::new(BodyShape::Collider);
    rock.scale = Vec3::ONE * 2;
    let mut builder = game::builder(1);
    builder.prefab(Prefab::new("cart").with(Cart, ()).collider(small.clone()).trigger(large));
    builder.prefab(Prefab::new("rock").body(rock).collider(small));
    builder.prefab(Prefab::new("spark").with(Spark, 0)).prefab(Prefab::new("prop"));
    builder.rules(Yard { props }).build().unwrap()
}

fn sections(file: &[u8], tag: &[u8; 4]) -> Vec<usize> {
    let mut sizes = Vec::new();
    edited(file, |all| sizes.extend(all.iter().filter(|it| it.0 == *tag).map(|it| it.1.len())));
    sizes
}

#[test]
fn idle_objects_add_almost_nothing_to_a_keyframe_and_every_keyframe_comes_back() {
    let [few, many] = [50, 5000].map(|props| {
        let game = yard(props);
        let (file, hashes) = record(&game, 360, &RecordSettings::default());
        let replay = Replay::from_bytes(&file[..]).unwrap();
        let mut driver = SessionDriver::playback(&game, &replay);
        for tick in [360, 240, 120, 0] {
            driver.session.seek(tick).unwrap();
            assert_eq!(driver.hash(), hashes[tick as usize]);
        }
        let [whole, deltas, ticks] = [b"KEYF", b"DELT", b"TICK"].map(|tag| sections(&file, tag));
        println!("{props} idle objects: whole {whole:?}, deltas {deltas:?}, ticks {ticks:?} bytes");
        deltas
    });
    assert_eq!(many.len(), 2);
    assert!(many[0] < few[0] * 5 / 4, "{many:?} beside {few:?}");
}

#[test]
fn a_whole_keyframe_follows_a_jump_and_comes_at_least_once_a_minute() {
    let mut builder = GameBuilder::new();
    for name in ["spark", "cart", "rock", "prop"] {
        builder.prefab(Prefab::new(name));
    }
    let game = builder.tick_rate(1).rules(Yard { props: 500 }).build().unwrap();
    let mut driver = SessionDriver::offline(&game);
    driver.session.start_recording(&keyframes_every(20)).unwrap();
    driver.run(60 * 190);
    let file = crate::replay_fixture::drain(&mut driver.session);
    // Those of ticks 20, 100 and 180 are whole.
    assert_eq!([b"JUMP", b"KEYF", b"DELT"].map(|tag| sections(&file, tag).len()), [1, 3, 6]);
}

#[test]
fn stored_poses_give_every_tick_without_the_game() {
    let (game, mut settings) = (yard(3), keyframes_every(80));
    settings.pose_interval_ticks = 5;
    let replay = Replay::from_bytes(record(&game, 103, &settings).0).unwrap();
    check_contents(&replay).unwrap();
    let mut player = KeyframePlayer::new(&replay).unwrap();
    let mut driver = SessionDriver::playback(&game, &replay);
    let cart = driver.session.verified().single::<Cart>().unwrap();
    for tick in (0..=103).chain([12, 85, 0]) {
        player.seek(tick).unwrap();
        // Nothing is blended across the teleport.
        driver.session.seek(if (66..70).contains(&tick) { 65 } else { tick }).unwrap();
        let (shown, real) = (player.world(), driver.session.verified());
        assert_eq!(shown.tick(), tick);
        let mut compared = vec![cart];
        if tick % 5 == 0 {
            compared = real.objects().collect();
            assert_eq!(shown.objects().count(), compared.len(), "tick {tick}");
        }
        for id in compared {
            let [ours, theirs] = [shown, real].map(|world| world.pose(id).unwrap().position);
            assert!(ours.distance(theirs) < Fx::from_ratio(1, 1000), "tick {tick}: {ours:?}");
            assert_eq!(shown.prefab(id), real.prefab(id));
        }
    }
}

#[test]
fn without_poses_it_moves_through_the_keyframes() {
    let (file, hashes) = record(&yard(3), 50, &keyframes_every(20));
    let replay = Replay::from_bytes(file).unwrap();
    assert_eq!((keyframe_ticks(&replay), replay.info().has_poses), (vec![0, 20, 40, 50], false));
    let mut player = KeyframePlayer::new(&replay).unwrap();
    for (wanted, reached) in [(39, 20), (40, 40), (3, 0), (999, 50)] {
        player.seek(wanted).unwrap();
        assert_eq!(
            (player.world().tick(), player.keyframe().hash()),
            (reached, hashes[reached as usize])
        );
    }
}

#[test]
fn saves_and_replays_hold_the_shapes_of_their_objects() {
    let game = yard(1);
    let real = game::world(&game);
    let save = StoredState::of_save(real.to_bytes()).unwrap().unwrap();
    assert!(save.hash() == real.hash() && save.is_in(game.level(0).unwrap()));
    let replay = Replay::from_bytes(record(&game, 1, &keyframes_every(20)).0).unwrap();
    assert_eq!(save.differences(&keyframe_at(&replay, 0).unwrap(), 9).unwrap(), []);
    let of_save = CodelessGame::of_save(&save).unwrap().load(&save).unwrap();
    let shapes = |world: &Snapshot| -> Vec<_> {
        let parts = world.objects().flat_map(|id| [collider_of(world, id), trigger_of(world, id)]);
        parts.map(|part| part.map(Collider::hash)).collect()
    };
    assert_eq!(shapes(&real).iter().flatten().count(), 3);
    assert_eq!(shapes(&of_save), shapes(&real));
    assert_eq!(shapes(KeyframePlayer::new(&replay).unwrap().world()), shapes(&real));
}

#[test]
fn a_keyframe_or_a_level_that_lacks_its_hash_is_found_without_the_game() {
    let (file, _) = record(&yard(3), 40, &keyframes_every(20));
    for (tag, place, words) in [
        (b"JUMP", 8, "tick's hash"),
        (b"TICK", 12 + 8 * 19, "tick's hash"),
        (b"TICK", 12 + 8 * 20, "tick's hash"),
        (b"KEYF", 16, "tick's hash"),
        (b"LEVL", 0, "level 0"),
    ] {
        let file =
            edited(&file, |all| all.iter_mut().find(|it| it.0 == *tag).unwrap().1[place] ^= 1);
        let error = check_contents(&Replay::from_bytes(file).unwrap()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
