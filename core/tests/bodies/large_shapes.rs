//! Bodies on terrain, and on spheres and capsules of over 200 m.

use lockstride::collision::Shape;
use lockstride::math::{Pose, Rng, Vec3};
use support::terrain_twins::{Twins, point_over};

use crate::stage::*;

#[test]
fn bodies_on_terrain_give_the_bits_of_the_mesh() {
    for seed in 0..2 {
        let [terrain, mesh] = Twins::new(seed).levels().map(|level| {
            let (mut stage, mut rng) = (Stage::default(), Rng::new(seed));
            stage.level = level;
            for index in 0..24 {
                let pose = Pose::new(point_over(&mut rng, 2.0, 4.0), any_turn(&mut rng));
                let velocity = (rng.direction() - Vec3::UP) * if index % 6 == 0 { 60 } else { 2 };
                stage.body(any_shape(&mut rng), pose).moving(velocity, rng.direction());
            }
            let mut play = stage.start();
            let mut states = Vec::new();
            for _ in 0..200 {
                play.run(1);
                states.extend((0..24).map(|index| {
                    (play.pose(index), play.body(index).velocity(), play.tally(index).contacts)
                }));
            }
            states
        });
        assert!(terrain.iter().filter(|&&(.., contacts)| contacts > 0).count() > 2000);
        assert!(terrain == mesh, "seed {seed}");
    }
}

#[test]
fn every_body_comes_to_rest_on_top_of_a_large_sphere_or_capsule() {
    let grounds =
        [(101.0, 0.0), (1000.0, 0.0), (15_000.0, 0.0), (60.0, 20_000.0), (3000.0, 9000.0)];
    for (radius, length) in grounds {
        let ground = Shape::capsule(fx(radius), fx(2.0 * radius + length)).unwrap();
        let bodies = [
            (ball(0.5), 0.5),
            (capsule(0.3, 2.0), 0.3),
            (cube(), 0.5),
            (block(0.2, 6.0, 3.0), 0.1),
        ];
        for ((body, height), speed) in bodies.into_iter().flat_map(|it| [(it, 0.0), (it, 200.0)]) {
            let mut stage = Stage::default();
            stage.shape(&ground, turned(at(0.0, -radius, 0.0), 0.0, 0.0, 90.0));
            stage.body(body, turned(at(length / 3.0, 4.0, 0.0), 0.0, 0.0, 90.0));
            let mut play = stage.moving(v(0.0, -speed, 0.0), Vec3::ZERO).start();
            play.run(240);
            let case = format!("{:?} at {speed} m/s on {radius} m", body.shape);
            assert!((float(play.place(0).y) - height).abs() < 0.005, "{case}: {}", play.place(0));
            assert_eq!(play.sleepers(), 1, "{case}");
        }
    }
}

#[test]
fn a_ball_rolls_down_a_large_sphere_and_a_buried_one_comes_out() {
    let mut stage = Stage::default();
    stage.shape(&Shape::sphere(fx(500.0)).unwrap(), Pose::IDENTITY);
    stage
        .body(ball(0.5), at(140.14, 480.48, 0.0))
        .body(cube(), at(0.0, 499.0, 0.0))
        .body(cube(), at(0, 1, 0));
    let mut play = stage.start();
    for _ in 0..300 {
        near(play.run(1).place(0).length(), 500.5, 0.01);
    }
    // A solid ball on a slope of 0.28: 5/7 of 2.8 m/s^2 for 5 s, and a little more as it steepens.
    near(play.body(0).velocity().length(), 10.3, 1.0);
    near(play.place(1).y, 500.5, 0.01);
    assert!(play.place(2).length() > fx(10.0), "{}", play.place(2));
}
