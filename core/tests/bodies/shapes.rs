//! Hulls, compounds, mass properties and scale.

use lockstride::body::ForceMode;
use lockstride::collision::{Collider, Filter, Level, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::{Anchor, GameBuilder, Prefab, Snapshot, Tether, World};

use crate::parts::*;
use crate::stage::*;

/// The angular velocity that an angular impulse gives the stage's first body.
fn response(stage: &Stage, impulse: Vec3) -> Vec3 {
    let mut play = stage.start();
    let spin = std::rc::Rc::new(std::cell::Cell::new(Vec3::ZERO));
    let seen = spin.clone();
    play.act(1, move |sim, ids| {
        sim.add_torque(ids[0], impulse, ForceMode::Impulse)?;
        seen.set(sim.body(ids[0]).unwrap().angular_velocity());
        Ok(())
    });
    spin.get()
}

fn top_at(play: &mut Play, x: f64, z: f64) -> Option<(f64, u64)> {
    let hit = play.world.space().cast_ray(v(x, 20.0, z), Vec3::DOWN, fx(19.9), Filter::ALL)?;
    Some((float(hit.point.y), hit.tag))
}

#[test]
fn a_box_has_one_centre_and_inertia_however_it_is_made() {
    let mut dice = Rng::new(1);
    for _ in 0..8 {
        let place = Pose::new(dice.direction() * 2, any_turn(&mut dice));
        let points: Vec<_> =
            corners(v(0.4, 1.0, 2.0)).iter().map(|&it| place.transform_point(it)).collect();
        let piece = |length, z| {
            (
                cuboid(0.4, 1.0, length),
                Pose { position: place.transform_point(v(0.0, 0.0, z)), ..place },
            )
        };
        let impulse = dice.direction();
        let own = place.rotation.inverse() * impulse;
        let wanted = place.rotation * own.scale(v(12.0 / 5.0, 12.0 / 4.16, 12.0 / 1.16));
        for shape in [hull(&points), compound(&[piece(0.5, -0.75), piece(1.5, 0.25)])] {
            let mut stage = Stage::weightless();
            let play = stage.shaped(shaped(), &shape, Pose::IDENTITY).start();
            near(
                play.world.centre_of_mass(play.ids[0]).unwrap().distance(place.position),
                0.0,
                1e-4,
            );
            near(response(&stage, impulse).distance(wanted), 0.0, 0.005);
        }
    }
}

#[test]
fn round_parts_weigh_by_their_volumes() {
    let pi = std::f64::consts::PI;
    let (ball, rod) = (pi / 6.0, pi * 0.04 * (1.6 + 0.8 / 3.0));
    let parts = [
        (Shape::sphere(fx(0.5)).unwrap(), at(2.0, 0.0, 0.0)),
        (Shape::capsule(fx(0.2), fx(2.0)).unwrap(), turned(Pose::IDENTITY, 0.0, 0.0, 90.0)),
    ];
    let mut stage = Stage::weightless();
    let play = stage.shaped(shaped(), &compound(&parts), Pose::IDENTITY).start();
    near(play.world.centre_of_mass(play.ids[0]).unwrap().x, 2.0 * ball / (ball + rod), 1e-5);
    let about_rod = pi * 0.04 * (1.6 * 0.02 + 0.8 / 3.0 * 0.016);
    let moment = (ball * 0.1 + about_rod) / (ball + rod);
    near(response(&stage, Vec3::RIGHT).x, 1.0 / moment, 0.005);
}

#[test]
fn a_given_inertia_may_be_turned() {
    let settings = with(cube(), |it| {
        it.inertia = Some(v(1.0, 2.0, 4.0));
        it.inertia_rotation = Quat::from_yaw_degrees(fx(90.0));
    });
    let spin = response(Stage::weightless().body(settings, Pose::IDENTITY), Vec3::ONE);
    near(spin.distance(v(0.25, 0.5, 1.0)), 0.0, 1e-4);
}

#[test]
fn a_force_at_the_centre_of_mass_turns_nothing_and_a_spin_moves_only_the_origin() {
    let settings = with(cube(), |it| it.centre_of_mass = Some(v(0.3, 0.0, 0.0)));
    let mut play =
        Stage::weightless().body(settings, turned(at(5.0, 0.0, 0.0), 0.0, 0.0, 90.0)).start();
    play.act(1, |sim, ids| {
        sim.add_force_at(ids[0], Vec3::RIGHT, v(5.0, 0.3, 0.0), ForceMode::Impulse)
    });
    near(play.body(0).angular_velocity().length(), 0.0, 1e-5);
    play.act(1, |sim, ids| {
        sim.set_body_angular_velocity(ids[0], v(0.0, 0.0, std::f64::consts::PI))
    });
    play.run(59);
    let centre = play.world.centre_of_mass(play.ids[0]).unwrap();
    near(centre.distance(v(5.0 + 61.0 / 60.0, 0.3, 0.0)), 0.0, 1e-3);
    near(play.place(0).y, 0.6, 1e-3);
    assert_eq!(play.body(0).settings(), settings);
}

#[test]
fn a_ball_with_a_low_centre_of_mass_rights_itself() {
    let toy = with(ball(0.5), |it| {
        (it.centre_of_mass, it.angular_drag) = (Some(v(0.0, -0.25, 0.0)), fx(4.0))
    });
    let mut play = Stage::floored().body(toy, turned(at(0.0, 0.5, 0.0), 0.0, 0.0, 120.0)).start();
    near((play.run(600).pose(0).rotation * Vec3::UP).y, 1.0, 0.01);
    near(play.place(0).y, 0.5, 0.005);
}

#[test]
fn a_tethered_compound_hangs_with_its_centre_of_mass_under_the_hook() {
    let settings = with(shaped(), |it| (it.drag, it.angular_drag) = (fx(2.0), fx(2.0)));
    let mut play = Stage::default().shaped(settings, &table(), Pose::IDENTITY).start();
    play.act(1, |sim, ids| {
        let ends = [Anchor::fixed(v(0.5, 2.0, 0.5)), Anchor::on(ids[0], v(0.5, 0.8, 0.5))];
        sim.set_tether(ids[0], Some(Tether::rope(ends, fx(1.2))))
    });
    play.run(600);
    let centre = play.world.centre_of_mass(play.ids[0]).unwrap();
    near(centre.x, 0.5, 0.02);
    near(centre.z, 0.5, 0.02);
}

#[test]
fn a_table_stands_on_its_feet_and_contacts_name_its_parts() {
    let mut stage = Stage::floored();
    stage.shaped(weighing(20.0, shaped()), &table(), turned(at(0.0, 0.2, 0.0), 3.0, 0.0, 2.0));
    let mut play = stage.body(block(0.2, 0.2, 0.2), at(0.0, 1.5, 0.0)).start();
    assert_eq!(play.run(240).sleepers(), 2);
    near(play.place(0).y, 0.0, 0.005);
    let contacts: Vec<_> = play.world.contacts(play.ids[0]).collect();
    let mut tags: Vec<_> = contacts.iter().map(|it| (it.own_tag, it.tag)).collect();
    tags.sort_unstable();
    assert_eq!(tags, [(1, 0), (2, 100), (3, 100), (4, 100), (5, 100)]);
    for foot in contacts.iter().filter(|it| it.other.is_none()) {
        let local = play.pose(0).inverse_transform_point(foot.point).abs();
        near(local.distance(v(0.45, 0.0, 0.45)), 0.0, 0.08);
    }
    let [load] = play.world.contacts(play.ids[1]).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((load.own_tag, load.tag), (0, 1));
    assert_eq!(top_at(&mut play, 0.3, 0.3).map(|it| it.1), Some(1));
}

#[test]
fn a_ring_drops_over_a_post() {
    let side = |turn: f64| {
        let rotation = Quat::from_yaw_degrees(fx(turn));
        (cuboid(1.0, 0.2, 0.2), Pose::new(rotation * v(0.0, 0.0, 0.4), rotation))
    };
    let mut stage = Stage::floored();
    stage.solid(v(0.2, 2.0, 0.2), at(0.0, 1.0, 0.0));
    stage.shaped(shaped(), &compound(&[0.0, 90.0, 180.0, 270.0].map(side)), at(0.0, 9.0, 0.0));
    near(stage.start().run(150).place(0).distance(v(0.0, 0.1, 0.0)), 0.0, 0.02);
}

#[test]
fn rocks_come_to_rest_on_a_face_on_any_ground() {
    let field = Shape::heightfield(&[Fx::ZERO; 41 * 41], 41, [fx(0.5); 2], &[]).unwrap();
    let planet = Shape::sphere(fx(10_000.0)).unwrap();
    for (ground, pose) in [(field, at(-10.0, 0.0, -10.0)), (planet, at(0.0, -10_000.0, 0.0))] {
        let (mut dice, mut stage) = (Rng::new(2), Stage::default());
        let rocks: Vec<_> = (0..4).map(|_| any_rock(&mut dice)).collect();
        for (rock, x) in rocks.iter().zip([-6.0, -2.0, 2.0, 6.0]) {
            stage.shaped(shaped(), &hull(rock), at(x, 2.0, 0.0));
        }
        let mut play = stage.shape(&ground, pose).start();
        assert_eq!(play.run(400).sleepers(), 4);
        for (index, rock) in rocks.iter().enumerate() {
            let mut heights: Vec<_> =
                rock.iter().map(|&it| play.pose(index).transform_point(it).y).collect();
            heights.sort_unstable();
            near(heights[0], 0.0, 0.005);
            near(heights[2], 0.0, 0.006);
        }
    }
}

#[test]
fn a_hull_slides_over_seams_as_a_box_does() {
    let field = Shape::heightfield(&[Fx::ZERO; 61 * 9], 61, [fx(0.3); 2], &[]).unwrap();
    let (mut stage, ice) = (Stage::default(), with(shaped(), |it| it.friction = Fx::ZERO));
    stage.shape(&field, at(-2.0, 0.0, -1.2));
    stage.shaped(ice, &hull(&corners(Vec3::ONE)), turned(at(0.0, 0.5, 0.0), 0.0, 25.0, 0.0));
    let mut play = stage.moving(v(6.0, 0.0, 0.0), Vec3::ZERO).start();
    near(play.run(120).place(0).distance(v(12.0, 0.5, 0.0)), 0.0, 0.01);
}

#[test]
fn characters_and_triggers_meet_the_parts_and_not_the_origin() {
    let far = compound(&[(cuboid(1.0, 1.0, 1.0), at(6.0, 0.0, 0.0))]);
    let zone = Collider::new(&cuboid(1.0, 1.0, 1.0), Surface::default()).unwrap();
    let mut stage = Stage::floored();
    stage.shaped(shaped(), &far, at(0.0, 0.5, 0.0)).walker(at(-2.0, 0.0, 0.0), v(5.0, 0.0, 0.0));
    stage.object(at(8.0, 0.5, 0.0), |prefab| prefab.trigger(zone.clone()));
    let mut play = stage.start();
    near(play.run(70).place(0).x, 0.0, 0.001);
    let has_entered = (0..40).any(|_| play.run(1).tally(0).triggers == 1);
    assert!(has_entered);
    near(play.place(0).x, 1.0, 0.2);
    near(play.place(1).x - play.place(0).x, 5.0, 0.15);
}

#[test]
fn a_scale_resizes_one_object_for_bodies_and_queries_and_rolls_back() {
    let mut play = Stage::floored().shaped(shaped(), &table(), Pose::IDENTITY).start();
    let before = play.run(60).world.snapshot().clone();
    play.act(1, |sim, ids| {
        let twin = sim.create(sim.prefab(ids[0]).unwrap(), at(10.0, 0.0, 0.0))?;
        sim.set_body_scale(twin, v(3.0, 2.0, 1.0))
    });
    play.run(60);
    let bytes = play.world.to_bytes();
    let check = |play: &mut Play| {
        near(fx(top_at(play, 11.4, 0.4).unwrap().0), 1.6, 0.005);
        near(fx(top_at(play, 0.4, 0.4).unwrap().0), 0.8, 0.005);
        assert_eq!([top_at(play, 1.4, 0.4), top_at(play, 10.0, 0.6)], [None; 2]);
    };
    check(&mut play);
    play.world.restore(&before).unwrap();
    assert_eq!(top_at(&mut play, 11.4, 0.4), None);
    play.world = World::from_snapshot(&Snapshot::from_bytes(play.world.game(), &bytes).unwrap());
    check(play.run(1));
}

#[test]
fn a_ball_that_grows_on_every_tick_rises_and_lifts_its_load() {
    let mut stage = Stage::floored();
    let mut play = stage.body(ball(0.5), at(0.0, 0.5, 0.0)).body(cube(), at(0.0, 1.5, 0.0)).start();
    play.act(120, |sim, ids| {
        sim.set_body_scale(ids[0], Vec3::ONE + Vec3::ONE * sim.tick() as i32 / 120)
    });
    near(play.run(20).place(0).y, 1.0, 0.01);
    near(play.place(1).y, 2.5, 0.02);
}

#[test]
fn a_rollback_over_a_new_scale_allocates_nothing() {
    let mut play = Stage::floored().shaped(shaped(), &table(), Pose::IDENTITY).start();
    let before = play.run(2).world.snapshot().clone();
    let mut count = |scale: Vec3| {
        let replay = || {
            play.world.restore(&before).unwrap();
            play.act(1, move |sim, ids| sim.set_body_scale(ids[0], scale)).run(3);
        };
        allocation_counter::measure(replay).count_total
    };
    // The stage itself allocates, to pass the closure.
    let [_, plain, first, _, again] = [1, 1, 2, 2, 2].map(|scale| count(Vec3::ONE * scale));
    assert!(first > plain && again == plain, "{plain}, {first}, {again}");
}

#[test]
fn bad_shapes_and_scales_are_refused_by_name() {
    let refusal = |settings, shape: &Collider| {
        Stage::default().shaped(settings, shape, Pose::IDENTITY).build().unwrap_err().to_string()
    };
    let sheet = Shape::convex_hull(&[Vec3::ZERO, Vec3::UP, Vec3::RIGHT]).unwrap();
    let beside =
        |shape, x| compound(&[(cuboid(1.0, 1.0, 1.0), Pose::IDENTITY), (shape, at(x, 0.0, 0.0))]);
    assert!(refusal(shaped(), &beside(sheet, 0.0)).contains("part 1 of the body is a mesh"));
    assert!(
        refusal(shaped(), &beside(cuboid(1.0, 0.0, 1.0), 0.0))
            .contains("part 1 of the body is under")
    );
    assert!(refusal(shaped(), &beside(cuboid(1.0, 1.0, 1.0), 39.5)).contains("to 40 m across"));
    assert!(refusal(shaped(), &compound(&[])).contains("1 to 1024 shapes"));
    assert!(refusal(cube(), &table()).contains("unless that is the body's shape"));
    let adrift = with(shaped(), |it| it.centre_of_mass = Some(v(30.0, 0.0, 0.0)));
    assert!(refusal(adrift, &table()).contains("`centre_of_mass`"));

    let mut play = Stage::default().shaped(shaped(), &table(), Pose::IDENTITY).start();
    for scale in [v(0.0, 1.0, 1.0), v(50.0, 1.0, 1.0), v(1.0, 0.01, 1.0)] {
        let error = play.try_act(move |sim, ids| sim.set_body_scale(ids[0], scale)).unwrap_err();
        assert!(error.to_string().contains("`scale`"), "{error}");
    }
}

#[test]
fn rolling_resistance_stops_a_ball_in_the_textbook_distance() {
    let mut stage = Stage::floored();
    stage.body(with(ball(0.25), |it| it.rolling_resistance = fx(0.07)), at(0.0, 0.25, 0.0));
    let mut play = stage.moving(v(2.0, 0.0, 0.0), v(0.0, 0.0, -8.0)).start();
    // It slows by 0.07 g / 1.4.
    near(play.run(400).place(0).x, 4.0, 0.1);
    assert!(play.body(0).is_sleeping());
}

#[test]
fn the_bouncier_body_decides_the_least_speed_that_bounces() {
    let material = |restitution, threshold| {
        with(ball(0.5), |it| {
            (it.restitution, it.bounce_threshold) = (fx(restitution), fx(threshold))
        })
    };
    for (speed, threshold, other, wanted) in [(0.4, 0.1, 9.0, 0.4), (3.0, 5.0, 0.1, 1.5)] {
        let mut stage = Stage::weightless();
        stage.body(material(0.2, other), at(-1.2, 0.0, 0.0)).moving(v(speed, 0.0, 0.0), Vec3::ZERO);
        let mut play = stage.body(material(1.0, threshold), Pose::IDENTITY).start();
        near(play.run(60).body(1).velocity().x, wanted, 0.02);
    }
}

#[test]
fn a_placement_scales_its_body_and_survives_the_level_file() {
    let mut level = Stage::floored().level;
    level
        .add_placement(Placement::new("table", Pose::IDENTITY).with_scale(v(1.0, 3.0, 1.0)))
        .unwrap();
    let level = Level::from_bytes(&level.build().to_bytes()).unwrap();
    let build = |prefab: Prefab| GameBuilder::new().level(level.clone()).prefab(prefab).build();
    let wide = with(shaped(), |it| it.scale = v(2.0, 2.0, 1.0));
    let game = build(Prefab::new("table").body(wide).collider(table())).unwrap();
    let mut world = World::new(&game, 0).unwrap();
    let hit = world.space().cast_ray(v(0.9, 9.0, 0.0), Vec3::DOWN, fx(20.0), Filter::ALL);
    near(hit.unwrap().point.y, 4.8, 1e-3);
    assert!(build(Prefab::new("table")).unwrap_err().to_string().contains("has no body"));
}

#[test]
fn a_snapshot_of_a_game_with_other_shapes_is_scaled_from_the_new_ones() {
    let [mut old, mut new] = [1.0, 3.0].map(|height| {
        let shape = compound(&[(cuboid(1.0, height, 1.0), Pose::IDENTITY)]);
        Stage::weightless().shaped(shaped(), &shape, Pose::IDENTITY).start()
    });
    old.act(1, |sim, ids| sim.set_body_scale(ids[0], Vec3::ONE * 2));
    new.world.restore(&old.world).unwrap();
    near(fx(top_at(&mut new, 0.0, 0.0).unwrap().0), 3.0, 1e-3);
}
