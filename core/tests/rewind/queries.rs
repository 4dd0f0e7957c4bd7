//! What a rewound query meets, and when.

use lockstride::character::CharacterSettings;
use lockstride::collision::{Collider, ColliderId, Filter, LevelBuilder, Shape, Surface};
use lockstride::math::{Rng, Vec3};
use lockstride::world::*;

use crate::stage::*;

fn seen_x(stage: &mut Stage, id: ObjectId, lag_ticks: f64) -> f64 {
    float(stage.look(lag_ticks, move |seen| seen.pose(id).unwrap().position.x))
}

#[test]
fn a_target_is_hit_where_it_was_to_a_fraction_of_a_tick() {
    let mut stage = Stage::new();
    stage.runner();
    for lag in [1.0, 1.25, 7.5, 29.75, 30.0] {
        let x = 41.0 - lag;
        assert_eq!(
            [-0.16, -0.14, 0.14, 0.16].map(|by| stage.tag_hit(lag, x + by, 1.85)),
            [None, Some(HEAD), Some(HEAD), None],
            "{lag}"
        );
    }
}

#[test]
fn stops_and_starts_are_rewound_as_a_full_record_would_have_them() {
    let (mut stage, mut random) = (Stage::new(), Rng::new(5));
    let ids = [0, 10, 20].map(|z| stage.create(DOOR, at(0, 0, z), PlayerId::NONE));
    let mut past = vec![[0.0; 3]];
    for _ in 0..200 {
        let places =
            past[past.len() - 1].map(|x| x + [0.0, 0.0, 0.0, 1.0, -2.0][random.below(5) as usize]);
        stage.run(move |sim| {
            (0..3)
                .try_for_each(|it| sim.set_position(ids[it], v(places[it], 0.0, 10.0 * it as f64)))
        });
        past.push(places);
        let lag = (4 + random.below(4 * past.len().min(30) as u64 - 4)) as f64 / 4.0;
        let time = past.len() as f64 - lag;
        let [from, to] = [time.floor(), time.ceil()].map(|tick| past[tick as usize]);
        for (index, &id) in ids.iter().enumerate() {
            let wanted = from[index] + (to[index] - from[index]) * time.fract();
            assert_near(seen_x(&mut stage, id, lag), wanted, 1e-9);
        }
    }
}

#[test]
fn a_false_time_is_clamped_to_the_games_bound() {
    for (bound_us, ticks) in [(500_000, 30.0), (125_000, 7.5)] {
        let mut stage = Stage::with(|game| game.prefab(soldier()).max_rewind_us(bound_us));
        let id = stage.runner();
        for lags in [[0.0, ticks + 0.01], [0.0, 39.0], [35.0, 35.0], [1e9, 2e9]] {
            stage.lags = lags;
            assert_eq!(seen_x(&mut stage, id, lags[1]), 41.0 - ticks, "{lags:?}");
        }
        stage.lags[0] = -5.0;
        assert_eq!(seen_x(&mut stage, id, -9.0), 40.0, "there is no future to see");
    }
}

#[test]
fn a_door_blocks_where_it_was_seen_and_only_there() {
    let mut stage = Stage::new();
    let door = stage.create(DOOR, at(0, 0, 5), PlayerId::NONE);
    let is_blocked = |stage: &mut Stage, lag, x| stage.shoot(lag, x, 1.0).is_some();
    stage.idle(9);
    stage.slide(door, v(2.0, 0.0, 0.0), 2);
    assert_eq!(stage.shoot(5.0, 0.0, 1.0).unwrap().collider, ColliderId::Moving(door.raw()));
    assert_eq!(
        [0.0, 2.0, 3.0, 4.0].map(|x| is_blocked(&mut stage, 1.5, x)),
        [false, false, true, false]
    );
    assert!(!is_blocked(&mut stage, 5.0, 4.0));

    stage.run(move |sim| sim.set_collider_enabled(door, false));
    assert_eq!([1.0, 2.0].map(|lag| is_blocked(&mut stage, lag, 4.0)), [false, true]);
    stage.create(DOOR, at(9, 0, 5), PlayerId::NONE);
    assert_eq!([1.0, 2.0].map(|lag| is_blocked(&mut stage, lag, 9.0)), [true, false]);
}

#[test]
fn a_target_that_died_teleported_or_respawned_is_hit_nowhere() {
    type Fate = fn(&mut Sim, ObjectId) -> Outcome;
    let nothing: Fate = |_, _| Ok(());
    let fates: [[Fate; 2]; 5] = [
        [|sim, id| sim.teleport(id, at(50, 0, 15)), nothing],
        [|sim, id| sim.set_hitboxes_enabled(id, false), nothing],
        [
            |sim, id| sim.set_hitboxes_enabled(id, false),
            |sim, id| sim.set_hitboxes_enabled(id, true),
        ],
        [
            |sim, id| sim.delete(id).then_some(()).ok_or(SimError::NoObject(id)),
            |sim, _| sim.create(SOLDIER, at(50, 0, 15)).map(drop),
        ],
        [nothing, nothing],
    ];
    let hits = fates.map(|fate| {
        let mut stage = Stage::new();
        let id = stage.runner();
        fate.into_iter().for_each(|step| stage.run(move |sim| step(sim, id)));
        [35.0, 40.0, 50.0].map(|x| stage.shoot(8.0, x, 1.0).is_some())
    });
    assert_eq!(hits[..4], [[false; 3]; 4]);
    assert_eq!(hits[4], [true, false, false]);
}

#[test]
fn a_teleport_is_not_blended_and_counts_once_it_has_been_seen() {
    let mut stage = Stage::new();
    let id = stage.runner();
    stage.run(move |sim| sim.teleport(id, at(50, 0, 15)));
    assert_eq!([45.0, 50.0].map(|x| stage.tag_hit(1.5, x, 1.0)), [None, Some(BODY)]);
}

#[test]
fn of_two_shots_in_one_tick_the_second_finds_the_target_dead() {
    let mut stage = Stage::new();
    let id = stage.runner();
    stage.lags = [0.0, 6.0];
    let hits = stage.run(move |sim| {
        let shoot = |sim: &mut Sim| {
            sim.rewind(ANN)
                .cast_ray(v(35.0, 1.0, 0.0), Vec3::FORWARD, fx(99.0), Filter::ALL)
                .is_some()
        };
        let first = shoot(sim);
        sim.set_hitboxes_enabled(id, false)?;
        Ok([first, shoot(sim)])
    });
    assert_eq!(hits, [true, false]);
}

#[test]
fn what_the_shooter_owns_stays_in_the_present_and_is_drawn_predicted() {
    let mut stage = Stage::new();
    let id = stage.runner();
    stage.run(move |sim| sim.set_owner(id, ANN));
    stage.lags[0] = 3.5;
    assert_eq!([32.0, 38.5, 40.0].map(|x| stage.tag_hit(10.0, x, 1.0)), [None, None, Some(BODY)]);
    assert_eq!(seen_x(&mut stage, id, 10.0), 38.5);
}

#[test]
fn a_lift_rewinds_except_for_its_rider_even_during_a_jump() {
    let floor_for = |owner, jump| {
        let mut stage = Stage::new();
        let lift = stage.create(LIFT, at(0.0, -0.1, 0.0), PlayerId::NONE);
        let rider = stage.create(SOLDIER, at(0.0, 0.1, 0.0), owner);
        stage.run(move |sim| sim.move_character(rider, -Vec3::UP).map(drop));
        stage.slide(lift, v(0.0, -0.25, 0.0), 20);
        stage.run(move |sim| sim.move_character(rider, v(0.0, jump, 0.0)).map(drop));
        assert_eq!(stage.world.character(rider).unwrap().is_grounded(), jump == 0.0);
        stage.lags[0] = 3.0;
        let cast = |it: Rewound| it.cast_ray(v(1.5, 9.0, 0.0), -Vec3::UP, fx(99.0), Filter::ALL);
        (float(stage.look(10.0, cast).unwrap().point.y) * 100.0).round() / 100.0
    };
    assert_eq!([floor_for(ANN, 0.0), floor_for(ANN, 1.0), floor_for(BOB, 0.0)], [-5.0, -5.0, -3.0]);
}

#[test]
fn a_fast_trains_wall_does_not_stop_a_shot_that_its_rider_saw_clear() {
    let mut parts = LevelBuilder::new();
    for (size, pose) in
        [(v(20.0, 0.2, 4.0), at(0.0, -0.1, 0.0)), (v(1.0, 4.0, 0.2), at(-1.0, 2.0, 1.5))]
    {
        parts.add(&Shape::cuboid(size).unwrap(), pose, Surface::default()).unwrap();
    }
    let train = Prefab::new("train").collider(Collider::from_level(parts.build()));
    let mut stage = Stage::with(|game| game.prefab(soldier()).prefab(train));
    let train = stage.create(PrefabId::named("train"), at(0, 0, 0), PlayerId::NONE);
    let rider = stage.create(SOLDIER, at(0.0, 0.1, -1.0), ANN);
    stage.run(move |sim| sim.move_character(rider, -Vec3::UP).map(drop));
    stage.slide(train, v(0.4, 0.0, 0.0), 25);
    // The wall was drawn from 7.7 to 8.7, and is now from 8.5 to 9.5.
    stage.lags[0] = 3.0;
    assert_near(seen_x(&mut stage, rider, 10.0), 9.2, 1e-3);
    assert_eq!([8.0, 8.6, 9.2].map(|x| stage.shoot(10.0, x, 1.0).is_some()), [false, true, false]);
}

#[test]
fn each_mode_meets_its_objects_at_its_own_time() {
    let bare = || Prefab::new("soldier").character(CharacterSettings::default());
    for (prefab, x) in [
        (soldier(), 31.0),
        (soldier().rewind(RewindMode::Predicted), 38.0),
        (soldier().rewind(RewindMode::Off), 40.0),
        (bare().rewind(RewindMode::Verified), 31.0),
        (bare(), 38.0),
    ] {
        let mut stage = Stage::with(|game| {
            game.prefab(prefab).prefab(Prefab::new("ghost").rewind(RewindMode::Verified))
        });
        let id = stage.runner();
        stage.lags[0] = 3.0;
        for place in [31.0, 38.0, 40.0] {
            let hit =
                stage.shoot(10.0, place, 1.0).and_then(|it| stage.world.object_of(it.collider));
            assert_eq!(hit, (place == x).then_some(id), "{x} {place}");
        }
    }
}

#[test]
fn a_family_shares_one_mode() {
    let [car, wheel] = ["car", "wheel"].map(PrefabId::named);
    let modes = |root: Prefab| {
        let root = root.child("driver", SOLDIER, at(0, 1, 0)).child("wheel", wheel, at(1, 0, 0));
        let mut game = GameBuilder::new();
        game.prefab(root)
            .prefab(soldier())
            .prefab(Prefab::new("wheel"))
            .prefab(Prefab::new("rock"));
        let game = game.build().unwrap();
        assert_eq!(game.rewind_mode(PrefabId::named("rock")), RewindMode::Off);
        [car, SOLDIER, wheel].map(|it| game.rewind_mode(it))
    };
    assert_eq!(modes(Prefab::new("car")), [RewindMode::Verified; 3]);
    assert_eq!(modes(Prefab::new("car").rewind(RewindMode::Predicted)), [RewindMode::Predicted; 3]);
}
