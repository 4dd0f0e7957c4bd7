//! Bounces, blows that pass from body to body, and what a turning collider does.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::stage::*;

fn elastic(settings: BodySettings) -> BodySettings {
    with(settings, |it| (it.restitution, it.friction) = (Fx::ONE, Fx::ZERO))
}

#[test]
fn a_perfect_bounce_keeps_its_height_at_any_tick_rate() {
    for rate in [20, 50, 60, 240] {
        let mut stage = Stage::floored();
        stage.body(elastic(ball(0.3)), at(0.0, 1.55, 0.0)).game.tick_rate(rate);
        stage.body(elastic(cube()), at(3.0, 1.75, 0.0));
        // Each bounce takes a second.
        let mut play = stage.start();
        play.run(6 * rate);
        near(play.place(0).y, 1.55, 0.005);
        near(play.place(1).y, 1.75, 0.005);
    }
}

#[test]
fn a_row_of_balls_passes_a_blow_to_the_last_even_in_its_sleep() {
    for (gap, speed, start) in [(0.0, 3.0, -0.6), (0.05, 40.0, -1.0), (0.05, 40.0, -40.0)] {
        let mut stage = Stage::weightless();
        stage.body(elastic(ball(0.1)), at(start, 0.0, 0.0)).moving(v(speed, 0.0, 0.0), Vec3::ZERO);
        for index in 0..5 {
            stage.body(elastic(ball(0.1)), at(f64::from(index) * (0.2 + gap), 0.0, 0.0));
        }
        let mut play = stage.start();
        play.run(70);
        (0..5).for_each(|index| near(play.body(index).velocity().x, 0.0, 0.01));
        near(play.body(5).velocity().x, speed, 0.01);
    }
}

#[test]
fn a_struck_ball_stays_between_what_struck_it_and_a_thin_plate() {
    for start in 0..8 {
        let mut stage = Stage::weightless();
        let cue = weighing(8.0, with(ball(0.08), |it| it.restitution = fx(0.7)));
        stage
            .body(cue, at(-2.0 - 0.15 * f64::from(start), 0.0, 0.0))
            .moving(v(70.0, 0.0, 0.0), Vec3::ZERO);
        stage.body(with(cue, |it| it.mass = Fx::ONE), Pose::IDENTITY);
        let mut play =
            stage.body(weighing(500.0, block(0.04, 2.0, 2.0)), at(0.4, 0.0, 0.0)).start();
        for _ in 0..10 {
            play.run(1);
            assert!(
                play.place(0).x < play.place(1).x && play.place(1).x < play.place(2).x,
                "{start}"
            );
        }
    }
}

#[test]
fn a_fast_bat_sends_a_ball_off_at_twice_its_own_speed() {
    let mut stage = Stage::weightless();
    stage.platform(v(3.0, 0.4, 0.04), Pose::IDENTITY);
    let (sin, cos) = 0.9_f64.sin_cos();
    let mut play = stage.body(elastic(ball(0.04)), at(1.2 * cos, 0.0, -1.2 * sin)).start();
    // 24 rad/s.
    play.act(4, |sim, ids| sim.set_rotation(ids[0], Quat::from_yaw(fx(0.4) * sim.tick() as i32)));
    near(play.body(1).velocity().length(), 2.0 * 24.0 * 1.2, 1.0);
}

#[test]
fn a_crate_keeps_its_place_on_a_turntable_at_a_low_tick_rate() {
    let mut stage = Stage::default();
    stage.platform(v(12.0, 1.0, 12.0), at(0.0, -0.5, 0.0)).game.tick_rate(20);
    let mut play =
        stage.body(cube(), at(3.0, 0.5, 0.0)).moving(v(0.0, 0.0, -3.0), Vec3::UP).start();
    play.act(600, |sim, ids| {
        sim.set_rotation(ids[0], Quat::from_yaw(Fx::from(sim.tick() as i32) / 20))
    });
    near(play.pose(0).inverse_transform_point(play.place(1)).distance(v(3.0, 1.0, 0.0)), 0.0, 0.01);
}

#[test]
fn a_brick_that_spins_about_its_middle_axis_turns_over_and_keeps_its_momentum() {
    let mut stage = Stage::weightless();
    let mut play = stage
        .body(block(0.3, 0.8, 1.4), Pose::IDENTITY)
        .moving(Vec3::ZERO, v(0.1, 4.0, 0.1))
        .start();
    let momentum = |play: &Play| {
        let turn = play.pose(0).rotation;
        turn * (turn.inverse() * play.body(0).angular_velocity()).scale(v(2.6, 2.05, 0.73))
    };
    let (start, mut least) = (momentum(&play), Fx::ONE);
    for _ in 0..400 {
        least = least.min((play.run(1).pose(0).rotation * Vec3::UP).y);
        assert!(momentum(&play).distance(start) < start.length() / 25);
    }
    assert!(least < fx(-0.95), "{least}");
}

#[test]
fn a_table_that_is_dropped_flat_lands_where_it_fell() {
    let mut parts = LevelBuilder::new();
    let mut add =
        |size, pose| parts.add(&Shape::cuboid(size).unwrap(), pose, Surface::default()).unwrap();
    add(v(2.0, 0.1, 1.0), at(0.0, 0.75, 0.0));
    for (x, z) in [(-0.9, -0.4), (-0.9, 0.4), (0.9, -0.4), (0.9, 0.4)] {
        add(v(0.1, 0.7, 0.1), at(x, 0.35, z));
    }
    let table = Collider::from_level(parts.build());
    for height in [0.5, 1.0, 3.0] {
        let mut stage = Stage::floored();
        stage.object(at(0.0, height, 0.0), |it| {
            it.body(BodySettings::new(BodyShape::Collider)).collider(table.clone())
        });
        near(stage.start().run(120).place(0).length(), 0.0, 0.005);
    }
}
