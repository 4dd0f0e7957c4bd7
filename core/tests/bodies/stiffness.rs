//! Heavy loads and tall stacks, which take more substeps.

use lockstride::body::Locks;
use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::stage::*;

fn column(side: f64, count: u32, height: f64) -> Stage {
    let mut stage = Stage::floored();
    for index in 0..count {
        let place = v(0.0, height + side * (f64::from(index) + 0.5), 0.0);
        stage.body(block(side, side, side), Pose::new(place, Quat::from_yaw(fx(0.4))));
    }
    stage
}

#[test]
fn a_slender_column_stands_and_sleeps() {
    for (side, count, rate) in [(0.06, 14, 60), (0.4, 28, 30), (0.2, 16, 128)] {
        let mut stage = column(side, count, 0.0);
        stage.game.tick_rate(rate);
        let (mut play, top) = (stage.start(), count as usize - 1);
        let start = play.place(top);
        assert_eq!(play.run(8 * rate).sleepers(), count as usize, "{count} of {side} m");
        near(play.place(top).distance(start), 0.0, side / 8.0);
    }
}

#[test]
fn a_heavy_crate_rests_on_one_that_is_thousands_of_times_lighter() {
    for (ratio, drop) in [(40.0, 0.0), (700.0, 0.0), (5000.0, 0.0), (200.0, 0.5)] {
        let mut stage = column(0.4, 1, 0.0);
        let mut play = stage.body(weighing(ratio, cube()), at(0.0, 0.9 + drop, 0.0)).start();
        for _ in 0..240 {
            assert!(play.run(1).place(1).y > fx(0.86), "{ratio}: {}", play.place(1));
        }
        near(play.place(1).distance(v(0.0, 0.9, 0.0)), 0.0, 0.015);
        assert_eq!(play.sleepers(), 2, "{ratio}");
        // The floor bears both.
        let floor = play.world.contacts(play.ids[0]).find(|it| it.other.is_none()).unwrap();
        near(floor.impulse * 60, 10.0 * (ratio + 1.0), ratio / 2.0);
    }
}

#[test]
fn a_falling_stack_lands_without_springing_back() {
    let mut play = column(0.5, 4, 4.0).start();
    let mut lowest = Fx::MAX;
    for _ in 0..90 {
        lowest = lowest.min(play.run(1).place(3).y);
        assert!(play.place(3).y < lowest + fx(0.01));
    }
    near(play.place(3).distance(v(0.0, 1.75, 0.0)), 0.0, 0.01);
}

#[test]
fn a_light_body_that_is_locked_in_place_stops_a_heavy_one() {
    for locks in [Locks::MOVE | Locks::TURN, Locks::MOVE] {
        let mut stage = Stage::default();
        stage.body(with(cube(), |it| it.locks = locks), Pose::IDENTITY);
        let mut play = stage.body(weighing(500.0, cube()), at(0.0, 1.3, 0.0)).start();
        near(play.run(60).place(1).y, 1.0, 0.02);
        assert_eq!(play.place(0), Vec3::ZERO);
    }
}

#[test]
fn a_ball_that_turns_back_on_a_gentle_slope_does_not_fall_asleep() {
    let mut stage = Stage::floored();
    // A slope of one degree.
    stage.game.gravity(v(-0.175, -10.0, 0.0));
    stage.body(ball(0.2), at(0.0, 0.2, 0.0)).moving(v(0.25, 0.0, 0.0), v(0.0, 0.0, -1.25));
    // It slows at 5/7 of that, and so is back after 4 s.
    near(stage.start().run(240).place(0).x, 0.0, 0.01);
}
