//! Colliders with a surface velocity.

use lockstride::character::{CollisionFlags, advance_conveyors};
use lockstride::collision::{Collider, LevelBuilder, Material};
use lockstride::math::{Fx, Pose};
use support::oracle::Obstacle;
use support::shorthand::{V, fx, near, vec3};
use support::stage::*;

const STILL: V = [0.0; 3];

/// Its top is at y = 0.
fn belt(length: f64, velocity: V) -> Obstacle {
    Obstacle::block([-length / 2.0, -0.2, -2.0], [length / 2.0, 0.0, 2.0])
        .made_of(Material::DEFAULT.with_surface_velocity(vec3(velocity)))
}

#[test]
fn a_belt_adds_its_velocity_to_a_walk_at_any_rate() {
    for rate in [20, 60, 240] {
        let mut stage =
            Stage::new(&[belt(60.0, [3.0, 0.0, 0.0])]).at_rate(rate).walker(ON_FLOOR).settled();
        for own in [0.0, 2.0, -3.0] {
            let start = stage.position(0)[0];
            let samples = stage.run(rate, walk(own, 0.0));
            assert_grounded(&samples);
            assert_near(stage.position(0)[0] - start, 3.0 + own, 1e-3);
        }
    }
}

#[test]
fn the_velocity_is_in_the_colliders_axes_and_along_its_face() {
    let ramp = belt(60.0, [2.0, 7.0, 0.0]).turned([0.0, 90.0, 30.0]);
    let along = ramp.pose.rotation * vec3([2.0, 0.0, 0.0]);
    let mut stage = Stage::new(&[ramp]).walker([0.0, 0.2, 0.0]).settled();
    let start = stage.characters[0].position();
    assert_grounded(&stage.run(60, walk(0.0, 0.0)));
    near((stage.characters[0].position() - start - along).length(), 0.0, 2e-3);
}

#[test]
fn a_character_that_never_moves_is_carried_with_whoever_is_on_its_head() {
    let stage = Stage::new(&[belt(60.0, [2.0, 0.0, 0.0])]);
    let mut stage = stage
        .walker([0.0, 2.1, 0.0])
        .walker(ON_FLOOR)
        .custom([0.0, SKIN, 1.5], |it, _| it.rides_platforms = false);
    stage
        .characters
        .iter_mut()
        .rev()
        .for_each(|it| _ = it.move_by(&mut stage.space, vec3([0.0, -0.5, 0.0])));
    for _ in 0..120 {
        advance_conveyors(&mut stage.space, &mut stage.characters[..], Fx::from_ratio(1, 60));
        stage.check();
    }
    for (character, x) in [(0, 4.0), (1, 4.0), (2, 0.0)] {
        assert_near(stage.position(character)[0], x, 1e-3);
    }
    near(stage.characters[1].carried().x, 2.0 / 60.0, 1e-6);
}

#[test]
fn a_wall_stops_a_rider_and_does_not_crush_it() {
    let wall = Obstacle::block([2.0, 0.0, -2.0], [2.1, 3.0, 2.0]);
    let mut stage = Stage::new(&[belt(60.0, [50.0, 0.0, 0.0]), wall]).walker(ON_FLOOR).settled();
    let samples = stage.run(30, walk(0.0, 0.0));
    assert_still(&samples);
    assert_near(samples[0].x, 1.5 - SKIN, EXACT);
    assert!(!samples[0].has(CollisionFlags::CRUSHED));
}

#[test]
fn a_motor_that_inherits_keeps_the_velocity_of_a_belt_and_of_its_platform() {
    for (inherits, is_jump) in [(true, true), (true, false), (false, true)] {
        let mut stage = Stage::new(&[])
            .platform(belt(8.0, [3.0, 0.0, 0.0]), STILL, STILL)
            .custom(ON_FLOOR, |_, motor| motor.inherits_platform_velocity = inherits)
            .settled();
        stage.platforms[0].velocity = [1.0, 0.0, 0.0];
        assert_strides(&stage.run(5, walk(0.0, 0.0)), 4.0 / 60.0);
        if is_jump {
            stage.step(jump(0.0, 0.0));
        } else {
            assert!((0..120).any(|_| !stage.step(walk(0.0, 0.0)).is_grounded()));
        }
        assert_strides(&stage.run(10, walk(0.0, 0.0)), if inherits { 4.0 / 60.0 } else { 0.0 });
    }
}

#[test]
fn each_part_of_a_compound_has_its_own_belt_and_a_scale_stops_or_reverses_them() {
    let mut parts = LevelBuilder::new();
    for (z, speed) in [(0.0, 2.0), (4.0, -1.0), (8.0, 0.0)] {
        let part = belt(60.0, [speed, 0.0, 0.0]).at([0.0, -0.1, z]);
        let index = parts.add(&part.shape, part.pose, part.surface).unwrap();
        parts.set_material(index, part.material).unwrap();
    }
    let mut stage = Stage::new(&[]);
    stage.space.set_collider(9, &Collider::from_level(parts.build()), Pose::IDENTITY);
    let mut stage =
        [0.0, 4.0, 8.0].iter().fold(stage, |it, &z| it.walker([0.0, SKIN, z])).settled();
    for scale in [1.0, 0.0, -2.0] {
        assert!(stage.space.set_surface_velocity_scale(9, fx(scale)));
        let starts = [0, 1, 2].map(|index| stage.position(index)[0]);
        stage.run(60, walk(0.0, 0.0));
        for (index, speed) in [2.0, -1.0, 0.0].into_iter().enumerate() {
            assert_near(stage.position(index)[0] - starts[index], speed * scale, 1e-3);
        }
    }
}
