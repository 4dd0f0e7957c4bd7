//! Contacts that must not be missed, and contacts that must not be invented.

use lockstride::collision::Shape;
use lockstride::math::{Fx, Pose, Rng, Vec3};

use crate::parts::*;
use crate::stage::*;

fn lowest_and_highest(pose: Pose, size: Vec3) -> (Fx, Fx) {
    let heights = || corners(size).into_iter().map(|corner| pose.transform_point(corner).y);
    (heights().min().unwrap(), heights().max().unwrap())
}

/// A thick floor, two triangles, and a fine grid.
fn floors() -> [(Shape, Pose); 3] {
    let grid = Shape::heightfield(&[Fx::ZERO; 51 * 51], 51, [fx(0.7); 2], &[]).unwrap();
    [
        (cuboid(60.0, 1.0, 60.0), at(0.0, -0.5, 0.0)),
        (cuboid(60.0, 0.0, 60.0), Pose::IDENTITY),
        (grid, at(-17.5, 0.0, -17.5)),
    ]
}

#[test]
fn a_thin_slab_that_lands_on_a_corner_keeps_the_others_out_of_the_floor() {
    let (mut dice, size) = (Rng::new(1), v(2.0, 0.03, 2.0));
    for (floor, place) in floors() {
        for round in 0..6 {
            let mut stage = Stage::default();
            let tilt = dice.direction() * 12;
            let pose = turned(
                at(0.0, 2.0 + f64::from(round), 0.0),
                float(tilt.x),
                15.0 * float(tilt.y),
                float(tilt.z),
            );
            if round % 2 == 0 {
                stage.body(block(2.0, 0.03, 2.0), pose);
            } else {
                stage.shaped(shaped(), &hull(&corners(size)), pose);
            }
            let mut play = stage.shape(&floor, place).start();
            let deepest = (0..150).map(|_| lowest_and_highest(play.run(1).pose(0), size).0).min();
            assert!(deepest.unwrap() > fx(-0.04), "{deepest:?} in round {round}");
            near(play.place(0).y, 0.015, 0.003);
        }
    }
}

#[test]
fn a_body_that_is_deep_in_a_floor_comes_out_on_the_side_of_its_centre() {
    let (mut dice, size) = (Rng::new(2), v(2.0, 0.04, 1.5));
    for (index, (floor, place)) in floors().into_iter().enumerate() {
        for round in 0..18 {
            let (mut stage, height) = (Stage::default(), if round % 2 == 0 { 0.1 } else { -0.1 });
            let pose = Pose::new(v(0.0, height, 0.0), any_turn(&mut dice));
            match round % 3 {
                0 => stage.body(block(2.0, 0.04, 1.5), pose),
                1 => stage.shaped(shaped(), &hull(&corners(size)), pose),
                _ => stage.body(capsule(0.05, 2.0), pose),
            };
            let mut play = stage.shape(&floor, place).start();
            let size = if round % 3 == 2 { v(0.0, 1.9, 0.0) } else { size };
            let (lowest, highest) = lowest_and_highest(play.run(120).pose(0), size);
            let is_out =
                if height > 0.0 || index == 0 { lowest > fx(-0.005) } else { highest < fx(-1.0) };
            assert!(is_out, "floor {index}, round {round}: from {lowest} to {highest}");
        }
    }
}

#[test]
fn what_falls_past_a_ledge_does_not_swerve() {
    for rate in [20, 60, 240] {
        let mut stage = Stage::default();
        stage.solid(v(2.0, 1.0, 200.0), at(-1.0, -0.5, 0.0)).game.tick_rate(rate);
        for step in 0..45 {
            let pose = at(0.205, 1.0 + f64::from(step) * 0.13, f64::from(step) * 2.0 - 45.0);
            match step % 3 {
                0 => stage.body(ball(0.2), pose),
                1 => stage.body(capsule(0.2, 1.0), turned(pose, 50.0, 0.0, 0.0)),
                _ => stage.shaped(shaped(), &hull(&corners(Vec3::splat(fx(0.4)))), pose),
            };
        }
        let mut play = stage.start();
        play.run(rate * 3 / 2);
        (0..45).for_each(|index| near(play.body(index).velocity().x, 0.0, 1e-4));
    }
}

#[test]
fn a_fast_ball_that_is_deflected_does_not_cut_the_next_corner() {
    let mut dice = Rng::new(3);
    for _ in 0..40 {
        let mut stage = Stage::weightless();
        stage
            .solid(v(60.0, 0.0, 60.0), Pose::IDENTITY)
            .solid(v(0.0, 60.0, 60.0), at(3.0, 30.0, 0.0));
        let velocity = v(3.0, -float(dice.range_fx(fx(0.5), fx(2.0))), 0.3).with_length(fx(400.0));
        stage.body(with(ball(0.25), |it| it.friction = Fx::ZERO), at(-1.0, 0.7, 0.0));
        let mut play = stage.moving(velocity, Vec3::ZERO).start();
        for _ in 0..3 {
            let place = play.run(1).place(0);
            assert!(place.x < fx(2.76) && place.y > fx(0.24), "{place} at {velocity}");
        }
    }
}
