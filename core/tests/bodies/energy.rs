//! What a closed scene conserves, and what it may only lose.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::math::{Fx, Pose, Rng, Vec3};

use crate::stage::*;

/// Per kilogram, about the shape's own axes, from the textbook.
fn inertia(shape: BodyShape) -> [f64; 3] {
    let [x, y, z] = shape.size().to_array().map(float);
    let (r, tube) = (x / 2.0, y - x);
    let BodyShape::Cuboid { .. } = shape else {
        let share = tube / (tube + 4.0 * r / 3.0);
        let along = share * r * r / 2.0 + (1.0 - share) * 0.4 * r * r;
        let across = share * (r * r / 4.0 + tube * tube / 12.0)
            + (1.0 - share) * (0.4 * r * r + tube * tube / 4.0 + 3.0 * tube * r / 8.0);
        return [across, along, across];
    };
    [y * y + z * z, x * x + z * z, x * x + y * y].map(|sum| sum / 12.0)
}

fn energy(play: &Play, gravity: f64) -> f64 {
    let of = |index: usize| {
        let (body, pose) = (play.body(index), play.pose(index));
        let spin = (pose.rotation.inverse() * body.angular_velocity()).to_array().map(float);
        let moments = inertia(body.settings().shape);
        let turning: f64 = (0..3).map(|axis| moments[axis] * spin[axis] * spin[axis]).sum();
        let moving = float(body.velocity().length_squared());
        // A stored velocity is that of the last substep's middle, so the height is taken there too.
        let height = float(pose.position.y) - float(body.velocity().y) / 480.0;
        float(body.settings().mass) * ((turning + moving) / 2.0 + gravity * height)
    };
    (0..play.ids.len()).map(of).sum()
}

fn closed_room(seed: u64, gravity: f64, material: impl Fn(&mut BodySettings)) -> Play {
    let (mut dice, mut stage) = (Rng::new(seed), Stage::default());
    stage.room(6.0).game.gravity(v(0.0, -gravity, 0.0));
    for index in 0..18 {
        let cell = [index % 3, index / 9, index / 3 % 3].map(|each| f64::from(each) * 1.9);
        let body = weighing(float(dice.range_fx(Fx::ONE, fx(5.0))), any_shape(&mut dice));
        let pose = Pose::new(v(cell[0] - 1.9, cell[1] + 2.0, cell[2] - 1.9), any_turn(&mut dice));
        stage.body(with(body, &material), pose).moving(dice.direction() * 5, dice.direction() * 5);
    }
    stage.start()
}

#[test]
fn a_closed_scene_never_gains_energy() {
    for (seed, (friction, restitution)) in
        (0..).zip([(0.5, 0.0), (0.0, 1.0), (1.0, 1.0), (0.3, 0.6)])
    {
        for gravity in [0.0, 10.0] {
            let mut play = closed_room(seed, gravity, |it| {
                (it.friction, it.restitution, it.can_sleep) =
                    (fx(friction), fx(restitution), false);
            });
            let start = energy(&play, gravity);
            let mut least = start;
            for tick in 1..=900 {
                let now = energy(play.run(1), gravity);
                let case = format!("tick {tick}, {friction}, {restitution}, {gravity}");
                assert!(now <= start * (1.0 + 1e-6), "{case}: {start} became {now}");
                // Pushing an overlap apart gives back the height that was lost in sinking.
                assert!(now <= least + start * 0.005, "{case}: {least} became {now} of {start}");
                least = least.min(now);
            }
        }
    }
}

#[test]
fn a_free_body_keeps_its_speed_and_spin() {
    let mut stage = Stage::weightless();
    let mut play = stage
        .body(block(0.3, 1.0, 2.0), at(0.0, 0.0, 0.0))
        .moving(v(0.01, 0.0, 0.0), v(3.0, 4.0, 5.0))
        .start();
    let start = energy(&play, 0.0);
    assert!((energy(play.run(6000), 0.0) / start - 1.0).abs() < 1e-4);
    near(play.place(0).x, 1.0, 0.001);
}

#[test]
fn collisions_keep_momentum_at_any_ratio_of_masses() {
    let mut dice = Rng::new(5);
    for ratio in [1.0, 3.0, 100.0, 10_000.0] {
        for _ in 0..10 {
            let mut stage = Stage::weightless();
            stage.body(any_shape(&mut dice), Pose::new(v(-2.0, 0.1, 0.1), any_turn(&mut dice)));
            stage.moving(v(6.0, 0.0, 0.0), dice.direction());
            stage.body(
                weighing(ratio, any_shape(&mut dice)),
                Pose::new(Vec3::ZERO, any_turn(&mut dice)),
            );
            let mut play = stage.start();
            play.run(60);
            let [a, b] = [0, 1].map(|index| play.body(index).velocity());
            assert!(b.x > Fx::ZERO && a.x < fx(5.9));
            near((a + b * fx(ratio) - v(6.0, 0.0, 0.0)).length(), 0.0, 2e-4 + ratio * 2e-5);
        }
    }
}
