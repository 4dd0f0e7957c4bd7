//! Bodies and kinematic colliders.

use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{ObjectId, Outcome, Sim};

use crate::stage::*;

fn glide(velocity: Vec3) -> impl Fn(&mut Sim, &[ObjectId]) -> Outcome + Clone {
    move |sim, ids| sim.set_position(ids[0], sim.pose(ids[0]).unwrap().position + velocity / 60)
}

#[test]
fn a_platform_wakes_a_crate_and_carries_it() {
    for velocity in [v(0.0, 2.0, 0.0), v(0.0, -1.0, 0.0), v(1.0, 0.0, 0.0)] {
        let mut stage = Stage::default();
        stage.platform(v(6.0, 1.0, 6.0), at(0.0, -0.5, 0.0)).body(cube(), at(0.0, 0.5, 0.0));
        let mut play = stage.start();
        assert!(play.run(60).body(1).is_sleeping());
        play.act(120, glide(velocity));
        near((play.body(1).velocity() - velocity).length(), 0.0, 0.001);
        near(play.place(1).y - play.place(0).y, 1.0, 0.002);
        near(play.place(1).x - play.place(0).x, 0.0, 0.11);
        assert!(play.run(120).body(1).is_sleeping());
    }
}

#[test]
fn a_crate_keeps_its_place_on_a_turntable() {
    let mut stage = Stage::default();
    stage.platform(v(9.0, 1.0, 9.0), at(0.0, -0.5, 0.0)).body(cube(), at(3.0, 0.5, 0.0));
    let turn = |sim: &mut Sim, ids: &[ObjectId]| {
        sim.set_rotation(ids[0], Quat::from_yaw_degrees(Fx::from(sim.tick() as i32) / 2))
    };
    let mut play = stage.start();
    let seat = |play: &Play| play.pose(0).inverse() * play.pose(1);
    let before = seat(play.act(60, turn));
    let after = seat(play.act(720, turn));
    near(after.position.distance(before.position), 0.0, 0.02);
    near(after.rotation.angle_to_degrees(before.rotation), 0.0, 0.5);
}

#[test]
fn a_fast_thin_bat_strikes_a_sleeping_ball() {
    let mut stage = Stage::weightless();
    stage.platform(v(0.0, 4.0, 4.0), at(-10.3, 0.0, 0.0)).body(ball(0.1), Pose::IDENTITY);
    let mut play = stage.start();
    assert!(play.run(60).body(1).is_sleeping());
    play.act(20, glide(v(100.0, 0.0, 0.0)));
    near(play.body(1).velocity().x, 100.0, 0.5);
    assert!(play.place(1).x > play.place(0).x);
}

#[test]
fn a_press_does_not_force_a_body_through_the_level() {
    let mut stage = Stage::default();
    stage.solid(v(20.0, 0.0, 20.0), Pose::IDENTITY);
    stage.platform(v(9.0, 1.0, 9.0), at(0.0, 2.0, 0.0)).body(cube(), at(0.0, 0.5, 0.0));
    let mut play = stage.start();
    for _ in 0..180 {
        assert!(play.act(1, glide(v(0.0, -2.0, 0.0))).place(1).y > Fx::ZERO);
    }
}

#[test]
fn a_teleported_platform_throws_nothing() {
    let mut stage = Stage::floored();
    stage.platform(v(4.0, 1.0, 4.0), at(0.0, 0.5, 0.0)).body(cube(), at(0.0, 1.5, 0.0));
    let mut play = stage.start();
    play.run(60).act(1, |sim, ids| sim.teleport(ids[0], at(9.0, 5.0, 0.0))).run(60);
    near(play.place(1).distance(v(0.0, 0.5, 0.0)), 0.0, 0.01);
}
