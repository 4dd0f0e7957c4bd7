//! The points of a contact, and their shares of its impulse.

use lockstride::math::{Fx, Vec3};
use lockstride::world::ContactPoint;

use crate::stage::*;

/// The points that the callback with this place in `HEARD` was given.
fn told(callback: usize) -> Vec<ContactPoint> {
    POINTS.with_borrow(|all| all.iter().filter(|it| it.0 == callback).map(|it| it.1).collect())
}

fn total(points: &[ContactPoint]) -> Fx {
    points.iter().map(|point| point.impulse).sum()
}

#[test]
fn a_loaded_plank_rests_on_four_corners_whose_impulses_balance_the_load() {
    let mut stage = Stage::floored();
    stage.body(weighing(10.0, block(4.0, 0.2, 1.0)), at(0.0, 0.1, 0.0));
    let mut play = stage.body(weighing(30.0, ball(0.2)), at(1.0, 0.4, 0.0)).start();
    let [plank, load] = [play.run(90).ids[0], play.ids[1]];
    let (on_floor, on_ball): (Vec<_>, Vec<_>) =
        play.world.contact_points_of(plank).partition(|point| point.other.is_none());
    assert_eq!((on_floor.len(), on_ball.len()), (4, 1));
    for corner in &on_floor {
        near(corner.point.abs().distance(v(2.0, 0.0, 0.5)), 0.0, 0.01);
        assert_eq!(corner.normal, Vec3::UP);
    }
    // Statics: 400 N, with a moment of 300 N m about the middle.
    near(total(&on_floor) * 60, 400.0, 4.0);
    near(on_floor.iter().map(|it| it.impulse * it.point.x).sum::<Fx>() * 60, 300.0, 10.0);

    let [seen] = play.world.contact_points_of(load).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (seen.other, seen.point, -seen.normal),
        (plank, on_ball[0].point, on_ball[0].normal)
    );
    near(seen.impulse * 60, 300.0, 3.0);
}

#[test]
fn a_callback_gets_the_points_on_every_side_and_an_exit_gets_none() {
    let corners = [-1.0, 0.0, 1.0].map(|x: f64| [-2.0, 2.0].map(|z| v(2.0 * x, 2.0 * x.abs(), z)));
    let triangles = [[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]];
    let groove = lockstride::collision::Shape::mesh(corners.as_flattened(), &triangles).unwrap();
    let mut stage = Stage::default();
    let mut play = stage.shape(&groove, at(0, 0, 0)).body(ball(0.5), at(0, 2, 0)).start();
    play.run(60).act(1, |sim, ids| sim.set_body_velocity(ids[0], v(0.0, 9.0, 0.0))).run(5);
    let ([entered, left], heard) = ([0, 1].map(told), HEARD.take());
    assert_eq!((heard.len(), entered.len(), left.len()), (2, 2, 0));
    near(entered[0].normal.dot(entered[1].normal), 0.0, 1e-3);
    near(entered[0].point.distance(entered[1].point), 0.5_f64.sqrt(), 0.01);
    near(total(&entered), float(heard[0].3.impulse), 1e-6);
}

#[test]
fn both_bodies_are_told_the_points_of_a_bounce() {
    let bouncy = with(cube(), |it| it.restitution = Fx::ONE);
    let mut stage = Stage::weightless();
    stage.body(bouncy, at(-3, 0, 0)).moving(v(9.0, 0.0, 0.0), Vec3::ZERO);
    let mut play = stage.body(bouncy, at(0, 0, 0)).start();
    let ids = play.run(30).ids.clone();
    for (side, points) in [0, 1].map(told).iter().enumerate() {
        assert_eq!(points.len(), 4);
        assert!(points.iter().all(|it| it.other == ids[1 - side]));
        near(points[0].normal.x, [-1.0, 1.0][side], 1e-3);
        near(total(points), 9.0, 0.3);
    }
}
