//! Stacks, seams and sleep.

use lockstride::body::ForceMode;
use lockstride::collision::Shape;
use lockstride::math::{Fx, Pose, Rng, Vec3};

use crate::stage::*;

#[test]
fn a_tall_stack_stands_without_sleep_at_any_usual_tick_rate() {
    for rate in [30, 60, 144] {
        let mut stage = Stage::floored();
        stage.game.tick_rate(rate);
        for level in 0..12 {
            let (aside, height) = (0.03 * f64::from(level % 2), 0.5 + 1.01 * f64::from(level));
            let pose = turned(at(aside, height, 0.0), 0.0, 7.0 * f64::from(level), 0.0);
            stage.body(with(cube(), |it| it.can_sleep = false), pose);
        }
        let mut play = stage.start();
        play.run(10 * rate);
        near(play.place(11).y, 11.5, 0.03);
        near(play.place(11).x, 0.03, 0.05);
        near(play.body(11).velocity().length(), 0.0, 0.01);
    }
}

#[test]
fn a_pyramid_sleeps_as_one_and_wakes_as_one() {
    let mut stage = Stage::floored();
    for row in 0..6 {
        for place in 0..6 - row {
            let x = 1.05 * (f64::from(place) + f64::from(row) / 2.0);
            stage.body(cube(), at(x, 0.5 + f64::from(row), 0.0));
        }
    }
    stage.body(cube(), at(20.0, 0.5, 0.0));
    let mut play = stage.start();
    assert_eq!(play.run(120).sleepers(), 22);
    near(play.place(20).y, 5.5, 0.01);
    let before = play.pose(20);
    assert_eq!(play.run(60).pose(20), before);
    assert_eq!(
        play.act(1, |sim, ids| sim.add_force(ids[0], Vec3::ZERO, ForceMode::Force)).sleepers(),
        22
    );
    assert_eq!(play.act(1, |sim, ids| sim.wake_body(ids[0])).sleepers(), 1);
    assert_eq!(play.run(40).sleepers(), 22);
    near(play.place(20).distance(before.position), 0.0, 0.001);
}

#[test]
fn a_sleeper_falls_when_what_holds_it_up_goes() {
    for way in 0..5 {
        let mut stage = Stage::default();
        stage.solid(v(9.0, 1.0, 9.0), at(0.0, -0.5, 0.0));
        stage.body(cube(), at(0.0, 0.5, 0.0)).body(cube(), at(0.0, 1.5, 0.0));
        let mut play = stage.start();
        assert_eq!(play.run(60).sleepers(), 2);
        play.act(1, move |sim, ids| match way {
            0 => sim.set_level_collider_enabled(0, false),
            1 => sim.teleport(ids[0], at(3.0, 0.5, 0.0)),
            2 => sim.set_position(ids[0], v(3.0, 0.5, 0.0)),
            3 => sim.set_collider_enabled(ids[0], false),
            _ => {
                sim.delete(ids[0]);
                Ok(())
            }
        });
        assert!(play.run(40).place(1).y < fx(0.51), "{way}: {}", play.place(1));
    }
}

#[test]
fn a_thrown_ball_wakes_what_it_hits() {
    let mut stage = Stage::floored();
    stage.body(cube(), at(0.0, 0.5, 0.0)).body(ball(0.5), at(-30.0, 0.5, 0.0));
    let mut play = stage.start();
    assert_eq!(play.run(60).sleepers(), 2);
    play.act(1, |sim, ids| sim.set_body_velocity(ids[1], v(100.0, 0.0, 0.0))).run(30);
    assert!(play.place(0).x > fx(5.0) && play.place(1).x < play.place(0).x);
}

#[test]
fn every_shape_comes_to_rest_on_a_side_however_it_falls() {
    let mut dice = Rng::new(1);
    let mut stage = Stage::floored();
    for index in 0..30 {
        let body = with(any_shape(&mut dice), |it| it.angular_drag = fx(2.0));
        let place = v(f64::from(index % 6) * 6.0, 3.0, f64::from(index / 6) * 6.0);
        stage.body(body, Pose::new(place, any_turn(&mut dice)));
    }
    let mut play = stage.start();
    assert_eq!(play.run(600).sleepers(), 30);
    for index in 0..30 {
        let halves = play.body(index).settings().shape.size().to_array().map(|side| side / 2);
        let error = halves.map(|half| (play.place(index).y - half).abs());
        near(error.into_iter().min().unwrap(), 0.0, 0.002);
    }
}

/// Floors whose tops are at y = 0 from x = -2 to 40, in pieces.
fn patchworks() -> [Stage; 3] {
    let [mut tiles, mut grid, mut strips] = [(); 3].map(|()| Stage::default());
    for x in -2..40 {
        let x = f64::from(x);
        for z in [-2.1, 1.9] {
            tiles.solid(v(1.0, 1.0, 4.0), at(x + 0.5, -0.5, z));
        }
        // Each is shifted along the last, which makes T-junctions.
        strips.solid(v(1.0, 0.0, 9.0), at(x + 0.5, 0.0, (x * 0.7).sin()));
    }
    let field = Shape::heightfield(&[Fx::ZERO; 61 * 9], 61, [fx(0.7); 2], &[]).unwrap();
    grid.shape(&field, at(-2.0, 0.0, -2.9));
    [tiles, grid, strips]
}

#[test]
fn nothing_trips_on_a_seam() {
    let lying = turned(at(0.0, 0.3, 0.0), 90.0, 20.0, 0.0);
    let bodies = [
        (ball(0.5), at(0.0, 0.5, 0.0)),
        (ball(0.05), at(0.0, 0.05, 0.0)),
        (cube(), at(0.0, 0.5, 0.0)),
        (block(2.0, 0.2, 1.0), turned(at(0.0, 0.1, 0.0), 0.0, 30.0, 0.0)),
        (capsule(0.3, 1.5), lying),
    ];
    for (body, pose) in bodies {
        for speed in [0.5, 7.0, 60.0] {
            for (floor, mut stage) in patchworks().into_iter().enumerate() {
                let body = with(body, |it| it.friction = Fx::ZERO);
                let mut play =
                    stage.body(body, pose).moving(v(speed, 0.0, 0.0), Vec3::ZERO).start();
                for _ in 0..(2000.0 / speed).min(200.0) as u32 {
                    let (place, velocity) = (play.run(1).place(0), play.body(0).velocity());
                    let (lift, loss) = (place.y - pose.position.y, velocity.x - fx(speed));
                    assert!(
                        lift.abs() < fx(0.001) && loss.abs() < fx(0.001),
                        "{:?} at {speed} on floor {floor}: {place}, {velocity}",
                        body.shape
                    );
                }
            }
        }
    }
}

#[test]
fn a_slope_of_snapped_vertices_is_as_smooth_as_a_plane() {
    for body in [ball(0.4), block(0.8, 0.8, 0.8)] {
        let heights: Vec<Fx> =
            (0..100 * 9).map(|index| fx(-0.1234 * f64::from(index % 100))).collect();
        let mut stage = Stage::default();
        stage.shape(
            &Shape::heightfield(&heights, 100, [fx(0.5); 2], &[]).unwrap(),
            at(-2.0, 0.4936, -2.1),
        );
        let angle = 0.2468_f64.atan();
        let normal = v(angle.sin(), angle.cos(), 0.0);
        let pose = turned(Pose::at(normal * fx(0.4)), 0.0, 0.0, -angle.to_degrees());
        let mut play = stage.body(with(body, |it| it.friction = Fx::ZERO), pose).start();
        for _ in 0..300 {
            near(play.run(1).place(0).dot(normal), 0.4, 0.002);
        }
        near(play.body(0).velocity().length(), 50.0 * angle.sin(), 0.02);
    }
}

#[test]
fn a_low_kerb_and_the_end_of_a_thin_wall_still_stop_a_crate() {
    for (size, height) in [(v(1.0, 0.04, 9.0), 0.02), (v(1.0, 3.0, 0.0), 1.5)] {
        let mut stage = Stage::floored();
        stage.solid(size, at(3.5, height, 0.0));
        stage.body(with(cube(), |it| it.friction = Fx::ZERO), at(0.0, 0.5, 0.0));
        let mut play = stage.moving(v(1.0, 0.0, 0.0), Vec3::ZERO).start();
        assert!(play.run(300).place(0).x < fx(2.51), "{}", play.place(0));
    }
}

#[test]
fn a_plank_balances_on_a_ledge_until_its_centre_is_over_the_edge() {
    for (x, stays) in [(-0.1, true), (0.1, false)] {
        for body in [block(3.0, 0.2, 0.5), capsule(0.1, 3.0)] {
            let mut stage = Stage::default();
            stage.solid(v(8.0, 8.0, 8.0), at(-4.0, -4.0, 0.0));
            let roll = if body.shape.size().y > Fx::ONE { 90.0 } else { 0.0 };
            let mut play = stage.body(body, turned(at(x, 0.1, 0.0), 0.0, 0.0, roll)).start();
            assert_eq!(play.run(240).place(0).y > fx(0.095), stays, "{x}: {}", play.place(0));
            assert_eq!(play.place(0).y < fx(-3.0), !stays, "{x}: {}", play.place(0));
        }
    }
}

#[test]
fn bodies_that_start_inside_something_come_out_gently() {
    let mut stage = Stage::floored();
    stage.solid(v(6.0, 6.0, 6.0), at(20.0, 3.0, 0.0));
    stage.body(cube(), at(20.0, 4.0, 0.0));
    for body in [cube(), cube(), ball(0.5), ball(0.5), capsule(0.3, 1.0), capsule(0.3, 1.0)] {
        stage.body(with(body, |it| it.angular_drag = fx(3.0)), at(0.0, 0.3, 0.0));
    }
    let mut play = stage.start();
    for _ in 0..300 {
        play.run(1);
        assert!((0..7).all(|index| play.body(index).velocity().length() < fx(9.0)));
    }
    near(play.place(0).y, 6.5, 0.01);
    for a in 1..7 {
        assert!(play.place(a).y > fx(0.29));
        assert!((1..a).all(|b| play.place(a).distance(play.place(b)) > fx(0.59)));
    }
}

#[test]
fn a_crate_that_just_overhangs_a_gentle_ridge_lies_still() {
    for drop in [0.01, 0.03, 0.06, 0.1, 0.2] {
        for overhang in [0.01, 0.04, 0.2] {
            let heights = [0.0, 0.0, -2.0 * drop, 0.0, 0.0, -2.0 * drop].map(fx);
            let ridge = Shape::heightfield(&heights, 3, [fx(2.0), fx(4.0)], &[]).unwrap();
            let (mut stage, start) = (Stage::default(), at(overhang - 0.5, 0.5, 0.0));
            stage.shape(&ridge, at(-2.0, 0.0, -2.0));
            let mut play = stage.body(with(cube(), |it| it.can_sleep = false), start).start();
            for _ in 0..60 {
                near(play.run(1).place(0).distance(start.position), 0.0, 0.0005);
            }
        }
    }
}

#[test]
fn boxes_that_are_strewn_over_rough_ground_come_to_rest() {
    let (mut dice, mut stage) = (Rng::new(2), Stage::default());
    let heights: Vec<Fx> = (0..60 * 60).map(|_| dice.next_fx() * dice.next_fx() / 6).collect();
    let ground = Shape::heightfield(&heights, 60, [fx(0.6); 2], &[]).unwrap();
    stage.shape(&ground, at(-6.0, 0.0, -6.0));
    for index in 0..100 {
        let [x, y, z] = [(); 3].map(|()| float(dice.range_fx(fx(0.4), Fx::ONE)));
        let body = block(x, y, z);
        let place = v(f64::from(index % 10) * 2.5, 1.0, f64::from(index / 10) * 2.5);
        stage.body(body, Pose::new(place, any_turn(&mut dice)));
    }
    let mut play = stage.start();
    play.run(400);
    let awake = (0..100).map(|index| (play.body(index), play.place(index)));
    let awake = awake.filter(|it| !it.0.is_sleeping()).map(|(body, place)| {
        format!("{:?} at {place}: {}", body.settings().shape, body.velocity().length())
    });
    assert_eq!(awake.collect::<Vec<_>>(), [""; 0]);
}
