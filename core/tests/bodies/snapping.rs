//! A slow body is collided on a grid, and its manifolds are cached. Neither may show.

use lockstride::body::BodySettings;
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::{ObjectId, Outcome, Sim, World};

use crate::stage::*;

fn restless(settings: BodySettings) -> BodySettings {
    with(settings, |it| it.can_sleep = false)
}

/// Lies flat, on a side that puts its quaternion off the grid in every part.
fn on_its_side(dice: &mut Rng) -> Quat {
    let yaw = Quat::from_axis_angle(Vec3::UP, dice.next_fx() * 6);
    yaw * Quat::from_axis_angle(Vec3::RIGHT, Fx::PI / 2)
}

#[test]
fn a_body_rests_at_one_height_wherever_the_grid_lies() {
    let mut dice = Rng::new(1);
    let turns = [(); 2].map(|()| on_its_side(&mut dice));
    let heights: Vec<Fx> = (0..12)
        .map(|_| {
            let (mut stage, floor) = (Stage::default(), dice.direction() / 100);
            stage.solid(v(9.0, 1.0, 9.0), Pose::at(floor));
            for (height, turn) in [1.0, 2.0].into_iter().zip(turns) {
                let pose = Pose::new(floor + v(0.0, height, 0.0), turn);
                stage.body(restless(cube()), pose);
            }
            let mut play = stage.start();
            let up = play.run(120).pose(1).rotation * Vec3::FORWARD;
            near(up.x.abs() + up.z.abs(), 0.0, 0.000_1);
            play.place(1).y - floor.y
        })
        .collect();
    heights.iter().for_each(|&height| near(height - heights[0], 0.0, 0.000_05));
}

#[test]
fn ice_on_a_resting_body_does_not_drift() {
    let mut dice = Rng::new(2);
    for is_ice_older in [false, true, false, true] {
        let slab = weighing(100.0, restless(block(4.0, 4.0, 1.0)));
        let ice = with(restless(cube()), |it| it.friction = Fx::ZERO);
        let mut bodies = [(slab, 0.5), (ice, 1.5)];
        bodies.rotate_left(is_ice_older.into());
        let mut stage = Stage::floored();
        for (body, height) in bodies {
            stage.body(body, Pose::new(v(0.0, height, 0.0), on_its_side(&mut dice)));
        }
        let end = stage.start().run(300).place(usize::from(!is_ice_older));
        // A slope of one step of the grid would take it 12 cm.
        near(end.x.abs() + end.z.abs(), 0.0, 0.01);
    }
}

/// Changes what a resting body's manifolds depend on, and leaves the body in its cell.
fn meddle(sim: &mut Sim, ids: &[ObjectId]) -> Outcome {
    let change = |sim: &mut Sim, index: usize, change: fn(&mut BodySettings)| {
        let mut settings = sim.body(ids[index]).unwrap().settings();
        change(&mut settings);
        sim.set_body_settings(ids[index], &settings)
    };
    match sim.tick() {
        40 => sim.set_body_scale(ids[1], Vec3::splat(fx(0.9))),
        45 => change(sim, 2, |it| it.mask = 0),
        50 => change(sim, 4, |it| it.centre_of_mass = Some(v(0.1, 0.0, 0.0))),
        55 => change(sim, 6, |it| it.scale = Vec3::splat(fx(1.1))),
        // The next object takes its index, and the one after that its place.
        60 => sim.teleport(ids[9], sim.pose(ids[8]).unwrap()).map(|()| _ = sim.delete(ids[8])),
        70 => sim.set_level_collider_enabled(0, false),
        _ => Ok(()),
    }
}

#[test]
fn the_cache_gives_what_would_be_found_again() {
    let mut stage = Stage::floored();
    for (x, y) in (0..5).flat_map(|x| [0.5, 1.5].map(|y| (3.0 * f64::from(x), y))) {
        stage.body(restless(cube()), at(x, y, 0.0));
    }
    let (mut warm, mut cold) = (stage.start(), stage.start());
    for tick in 1..=90 {
        cold.world = World::from_snapshot(cold.world.snapshot());
        assert_eq!(warm.act(1, meddle).world.hash(), cold.act(1, meddle).world.hash(), "{tick}");
    }
    assert!(warm.place(0).y < Fx::ZERO, "the floor has stayed");
}
