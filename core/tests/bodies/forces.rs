//! Forces, drag, locks and friction, against the textbook.

use lockstride::body::{ForceMode, Locks};
use lockstride::collision::Surface;
use lockstride::math::{Fx, Pose, Vec3};

use crate::stage::*;

#[test]
fn each_mode_means_what_it_says() {
    use ForceMode::*;
    // A cube of 4 kg has an inertia of 2/3.
    for (mode, speed, spin) in [
        (Force, 0.5, 3.0),
        (Acceleration, 2.0, 2.0),
        (Impulse, 30.0, 180.0),
        (VelocityChange, 120.0, 120.0),
    ] {
        let mut play = Stage::weightless().body(weighing(4.0, cube()), Pose::IDENTITY).start();
        play.act(1, move |sim, ids| {
            sim.add_force(ids[0], v(12.0, 0.0, 0.0), mode)?;
            sim.add_torque(ids[0], v(0.0, 12.0, 0.0), mode)
        });
        near(play.run(5).body(0).velocity().x, speed / 10.0, 1e-5);
        near(play.body(0).angular_velocity().y, spin / 10.0, 1e-5);
    }
}

#[test]
fn a_push_off_centre_turns_a_body_by_its_inertia_about_the_worlds_axes() {
    // Stood on end, so its own x is the world's y.
    for (inertia, wanted) in [(None, 12.0 / 5.0), (Some(v(4.0, 9.0, 9.0)), 0.25)] {
        let body = with(block(3.0, 1.0, 2.0), |it| it.inertia = inertia);
        let mut play =
            Stage::weightless().body(body, turned(at(5.0, 0.0, 0.0), 0.0, 0.0, 90.0)).start();
        play.act(1, |sim, ids| {
            sim.add_force_at(ids[0], Vec3::RIGHT, v(5.0, 0.0, 1.0), ForceMode::Impulse)
        });
        near(play.body(0).velocity().x, 1.0, 1e-6);
        near((play.body(0).angular_velocity() - v(0.0, wanted, 0.0)).length(), 0.0, 1e-5);
    }
}

#[test]
fn drag_and_gravity_scale_set_the_speed_of_a_fall() {
    let body = with(ball(0.5), |it| {
        (it.drag, it.angular_drag, it.gravity_scale) = (fx(2.0), Fx::ONE, fx(-3.0))
    });
    let mut play =
        Stage::default().body(body, Pose::IDENTITY).moving(Vec3::ZERO, v(9.0, 0.0, 0.0)).start();
    near(play.run(60).body(0).angular_velocity().x, 9.0 / 1_f64.exp(), 0.01);
    near(play.run(300).body(0).velocity().y, 15.0, 0.01);
}

#[test]
fn a_locked_axis_never_moves() {
    let moves = [Locks::MOVE_X, Locks::MOVE_Y, Locks::MOVE_Z];
    let turns = [Locks::TURN_X, Locks::TURN_Y, Locks::TURN_Z];
    for axis in 0..3 {
        let mut stage = Stage::floored();
        let start = turned(at(0.0, 1.0, 0.0), 10.0, 20.0, 30.0);
        stage.body(with(block(1.0, 0.6, 0.8), |it| it.locks = moves[axis] | turns[axis]), start);
        stage.moving(v(0.1, 0.1, 0.1), Vec3::ONE).body(ball(0.5), at(-3.0, 3.0, -2.8));
        let mut play = stage.moving(v(15.0, -9.0, 15.0), Vec3::ZERO).start();
        for _ in 0..90 {
            assert_eq!(play.run(1).place(0).to_array()[axis], start.position.to_array()[axis]);
            assert_eq!(play.body(0).angular_velocity().to_array()[axis], Fx::ZERO);
        }
        assert!(play.place(0).distance(start.position) > Fx::ONE);
    }
}

#[test]
fn a_body_that_is_locked_all_round_is_a_wall() {
    let mut stage = Stage::default();
    stage.body(with(cube(), |it| it.locks = Locks::MOVE | Locks::TURN), Pose::IDENTITY);
    let mut play = stage.body(weighing(5.0, cube()), at(0.2, 2.0, 0.0)).start();
    near(play.run(120).place(1).y, 1.0, 0.002);
    assert_eq!(play.pose(0), Pose::IDENTITY);
}

#[test]
fn friction_stops_a_slide_in_the_same_distance_in_every_direction() {
    for degrees in [0.0_f64, 30.0, 45.0, 200.0] {
        let direction = v(degrees.to_radians().cos(), 0.0, degrees.to_radians().sin());
        let mut stage = Stage::floored();
        let mut play = stage
            .body(block(1.0, 0.4, 2.0), at(0.0, 0.2, 0.0))
            .moving(direction * 10, Vec3::ZERO)
            .start();
        near((play.run(180).place(0) - direction * 10 - v(0.0, 0.2, 0.0)).length(), 0.0, 0.05);
    }
}

#[test]
fn friction_stops_a_spin_and_turns_a_slide_into_a_roll() {
    let mut stage = Stage::floored();
    stage.body(cube(), at(0.0, 0.5, 9.0)).moving(Vec3::ZERO, v(0.0, 10.0, 0.0));
    let mut play =
        stage.body(ball(0.5), at(0.0, 0.5, 0.0)).moving(v(7.0, 0.0, 0.0), Vec3::ZERO).start();
    assert!(play.run(120).body(0).is_sleeping());
    near(play.body(1).velocity().x, 5.0, 0.01);
    near(play.body(1).angular_velocity().z, -10.0, 0.02);
}

#[test]
fn masks_choose_what_meets() {
    let on = |layer: u8, mask: u32| {
        with(cube(), |it| (it.surface, it.mask) = (Surface::new(layer, 0), mask))
    };
    let mut stage = Stage::floored();
    stage.body(on(1, !0), at(0.0, 0.5, 0.0)).body(on(2, !2), at(0.0, 2.0, 0.0));
    let mut play = stage.body(on(1, !1), at(5.0, 0.5, 0.0)).start();
    near(play.run(60).place(1).y, 0.5, 0.002);
    assert!(play.place(2).y < fx(-4.0));
}
