//! Nothing passes through the level.

use lockstride::body::ForceMode;
use lockstride::math::{Fx, Pose, Rng, Vec3};

use crate::stage::*;

#[track_caller]
fn assert_inside(play: &Play, side: f64) {
    for index in 0..play.ids.len() {
        let offset = (play.place(index) - v(0.0, side / 2.0, 0.0)).abs().to_array();
        assert!(
            offset.iter().all(|&each| each < fx(side / 2.0)),
            "tick {}: {:?} is at {}",
            play.world.tick(),
            play.body(index).settings().shape,
            play.place(index)
        );
    }
}

#[test]
fn nothing_leaves_a_room_of_thin_walls_at_300_metres_a_second() {
    for (seed, rate) in [(1, 60), (2, 60), (3, 20), (4, 240)] {
        let (mut dice, mut stage) = (Rng::new(seed), Stage::default());
        stage.room(8.0).game.tick_rate(rate);
        let odd = [ball(0.01), block(0.02, 0.02, 0.02), block(2.0, 0.04, 1.0), capsule(0.03, 2.0)];
        let usual: Vec<_> = (0..20).map(|_| any_shape(&mut dice)).collect();
        for body in odd.into_iter().chain(usual) {
            let (mass, restitution) = (dice.range_fx(fx(0.1), fx(50.0)), dice.next_fx());
            let place = v(0.0, 4.0, 0.0) + dice.direction() * dice.range_fx(Fx::ONE, fx(2.5));
            let body = with(body, |it| (it.mass, it.restitution) = (mass, restitution));
            stage.body(body, Pose::new(place, any_turn(&mut dice)));
        }
        let mut play = stage.start();
        for _ in 0..200 {
            play.act(1, |sim, ids| {
                let (id, direction) =
                    (*sim.random().choose(ids).unwrap(), sim.random().direction());
                sim.set_body_velocity(id, direction * 300)
            });
            assert_inside(&play, 8.0);
        }
    }
}

#[test]
fn a_fast_body_stops_at_the_face_of_the_wall_and_not_before() {
    for body in [ball(0.5), cube(), capsule(0.5, 2.0)] {
        for speed in [10.0, 77.0, 300.0] {
            let mut stage = Stage::weightless();
            stage.solid(v(0.0, 20.0, 20.0), at(9.0, 0.3, 0.0));
            let mut play =
                stage.body(body, at(0.0, 0.0, 0.0)).moving(v(speed, 0.0, 0.0), Vec3::ZERO).start();
            let furthest = (0..60).map(|_| play.run(1).place(0).x).max().unwrap();
            near(furthest, 8.5, 0.01);
            near(play.body(0).velocity().length(), 0.0, 0.3);
        }
    }
}

#[test]
fn a_fast_body_that_just_misses_a_corner_is_not_turned_by_it() {
    for body in [ball(0.5), cube(), capsule(0.5, 2.0)] {
        for is_dynamic in [false, true] {
            let (mut stage, corner) = (Stage::weightless(), at(7.3, 0.0, 1.55));
            stage.body(body, at(0.0, 0.0, 0.0)).moving(v(300.0, 0.0, 0.0), Vec3::ZERO);
            match is_dynamic {
                true => stage.body(block(2.0, 4.0, 2.0), corner),
                false => stage.solid(v(2.0, 4.0, 2.0), corner),
            };
            assert_eq!(stage.start().run(5).body(0).velocity(), v(300.0, 0.0, 0.0));
        }
    }
}

#[test]
fn two_fast_bodies_do_not_pass_through_each_other() {
    for body in [ball(0.1), block(0.2, 0.2, 0.2)] {
        let mut stage = Stage::weightless();
        for side in [-1.0, 1.0] {
            stage
                .body(body, at(side * 7.7, 0.0, 0.0))
                .moving(v(side * -300.0, 0.0, 0.0), Vec3::ZERO);
        }
        let mut play = stage.start();
        near(play.run(3).place(0).x, -0.1, 0.05);
        near(play.place(1).x, 0.1, 0.05);
    }
}

#[test]
fn a_light_body_is_not_pressed_or_struck_through_a_thin_floor() {
    for body in [ball(0.1), block(0.3, 0.2, 0.3)] {
        for speed in [0.0, 200.0] {
            let mut stage = Stage::default();
            stage.room(8.0).body(weighing(0.1, body), at(0.0, 0.1, 0.0));
            stage.body(weighing(10_000.0, block(3.0, 1.0, 3.0)), at(0.0, 2.0, 0.0));
            let mut play = stage.moving(v(0.0, -speed, 0.0), Vec3::ZERO).start();
            for _ in 0..200 {
                play.act(1, |sim, ids| {
                    sim.add_force(ids[1], v(0.0, -50.0, 0.0), ForceMode::Acceleration)
                });
                assert_inside(&play, 8.0);
            }
        }
    }
}
