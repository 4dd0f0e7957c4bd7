//! Jump-through platforms, and meshes that block only from their fronts.

use lockstride::character::{CharacterShape, CollisionFlags};
use lockstride::collision::{Material, Shape};
use lockstride::math::{Fx, Rng, Vec3};
use support::oracle::Obstacle;
use support::random_scene::{SceneRng, seeds};
use support::shorthand::{V, fx, vec3};
use support::stage::*;

const STILL: V = [0.0; 3];
const ONE_SIDED: Material = Material::DEFAULT.one_sided();

fn shelf(top: f64) -> Obstacle {
    Obstacle::block([-4.0, top - 0.3, -4.0], [4.0, top, 4.0]).made_of(ONE_SIDED)
}

/// A floor and a shelf, in the level or as a kinematic collider.
fn stages(top: f64) -> [Stage; 2] {
    [
        Stage::new(&[Obstacle::floor(), shelf(top)]),
        Stage::new(&[Obstacle::floor()]).platform(shelf(top), STILL, STILL),
    ]
}

fn jumper(stage: Stage, height: f64) -> Stage {
    stage.custom([-2.0, SKIN, 0.3], |_, motor| motor.jump_height = fx(height)).settled()
}

#[test]
fn a_jump_is_free_until_it_comes_down_on_top() {
    for (rate, height) in [20, 60, 240]
        .into_iter()
        .flat_map(|rate| [1.0, 2.1, 2.45, 2.499, 2.6, 4.0].map(|it| (rate, it)))
    {
        let leap = |stage: Stage| {
            let mut stage = jumper(stage.at_rate(rate), height);
            [vec![stage.step(jump(2.0, 0.0))], stage.run(2 * rate, walk(2.0, 0.0))].concat()
        };
        let free = leap(Stage::new(&[Obstacle::floor()]));
        for samples in stages(2.5).map(leap) {
            let rest = if height > 2.5 { 2.5 + SKIN } else { SKIN };
            let peak = free.iter().position(|it| it.y == highest(&free)).unwrap();
            for (tick, (sample, free)) in samples.iter().zip(&free).enumerate() {
                assert_near(sample.y, if tick > peak { free.y.max(rest) } else { free.y }, EXACT);
                assert_near(sample.x, free.x, EXACT);
            }
            assert!(samples.last().unwrap().is_grounded());
        }
    }
}

#[test]
fn one_long_move_goes_up_through_and_the_next_lands() {
    for stage in stages(2.5) {
        let mut stage = jumper(stage, 1.0);
        for (rise, wanted) in [(30.0, 30.0), (-100.0, 2.5)] {
            stage.characters[0].move_by(&mut stage.space, vec3([0.0, rise, 0.0]));
            assert_near(stage.position(0)[1], wanted + SKIN, EXACT);
        }
    }
}

#[test]
fn a_walker_passes_a_shelf_over_its_knees_and_steps_on_a_low_one() {
    for (top, middle) in [(0.25, 0.25), (0.6, 0.0), (1.2, 0.0), (1.9, 0.0)] {
        for stage in stages(top) {
            let samples = stage.walker([-6.0, SKIN, 0.3]).settled().run(180, walk(4.0, 0.0));
            assert_grounded(&samples);
            assert_strides(&samples, 4.0 / 60.0);
            assert_near(samples[90].y, middle + SKIN, EXACT);
        }
    }
}

#[test]
fn a_drop_passes_one_shelf_and_lands_on_the_next() {
    for (rate, gap) in [(20, 3.0), (60, 1.2), (240, 0.8), (60, 0.6), (1000, 3.0)] {
        let shelves = [Obstacle::floor(), shelf(gap), shelf(2.0 * gap)];
        let mut stage =
            Stage::new(&shelves).at_rate(rate).walker([0.0, 2.0 * gap + 0.1, 0.0]).settled();
        for storey in [1.0, 0.0, 0.0] {
            stage.characters[0].drop_through();
            let end = stage.end(rate, walk(0.5, 0.0));
            assert!(end.is_grounded());
            assert_near(end.y, storey * gap + SKIN, EXACT);
        }
        stage.characters[0].drop_through();
        assert_grounded(&stage.run(3, walk(0.0, 0.0)));
    }
}

#[test]
fn a_moving_shelf_carries_its_rider_until_it_drops() {
    for velocity in [[1.0, 40.0, 0.0], [0.0, -3.0, 2.0], [0.0, 0.3, 0.0]] {
        let mut stage =
            Stage::new(&[]).platform(shelf(0.0), STILL, STILL).walker([1.0, SKIN, 0.0]).settled();
        (stage.platforms[0].velocity, stage.platforms[0].spin) = (velocity, [0.0, 30.0, 0.0]);
        assert_grounded(&stage.run(120, walk(0.0, 0.0)));
        assert_near(stage.position(0)[1], 2.0 * velocity[1] + SKIN, 1e-3);
        stage.characters[0].drop_through();
        let end = stage.end(90, walk(0.0, 0.0));
        assert!(!end.is_grounded() && end.y < 3.5 * velocity[1] - 3.0, "{velocity:?}: {end:?}");
    }
}

#[test]
fn a_falling_shelf_crushes_nobody_and_a_rising_one_lifts_who_is_over_it() {
    for speed in [0.5, 30.0] {
        let stage = Stage::new(&[Obstacle::floor()]).platform(shelf(3.0), STILL, STILL);
        let mut stage = stage.walker(ON_FLOOR).settled();
        let ticks = (4.0 * 60.0 / speed) as i32;
        stage.platforms[0].velocity = [0.0, -speed, 0.0];
        assert_still(&stage.run(ticks, walk(0.0, 0.0)));
        stage.platforms[0].velocity = [0.0, speed, 0.0];
        let end = stage.end(ticks, walk(0.0, 0.0));
        assert!(end.is_grounded() && !end.has(CollisionFlags::CRUSHED));
        assert_near(end.y, 3.0 + SKIN, 1e-3);
    }
}

#[test]
fn a_character_that_is_put_ankle_deep_stands_and_one_put_waist_deep_falls() {
    for (feet, rest) in [(2.5, 2.5), (2.2, 2.5), (1.5, 0.0)] {
        for stage in stages(2.5) {
            assert_near(
                stage.walker([1.0, feet, 1.0]).end(60, walk(0.0, 0.0)).y,
                rest + SKIN,
                EXACT,
            );
        }
    }
}

#[test]
fn a_wall_blocks_from_its_front_only() {
    // The front faces +x.
    let wall =
        Obstacle::mesh(&[[[0.0, 0.0, -9.0], [0.0, 4.0, -9.0], [0.0, 4.0, 9.0], [0.0, 0.0, 9.0]]]);
    let mut stage = Stage::new(&[Obstacle::floor(), wall.made_of(ONE_SIDED)])
        .walker([-2.0, SKIN, 0.0])
        .settled();
    assert_strides(&stage.run(60, walk(4.0, 0.0)), 4.0 / 60.0);
    assert_near(stage.end(60, walk(-4.0, 0.0)).x, 0.5 + SKIN, EXACT);
}

#[test]
fn an_upside_down_sphere_stands_on_an_upside_down_shelf() {
    let mut stage = Stage::new(&[shelf(0.0).turned([180.0, 0.0, 0.0])])
        .custom([0.0, 3.0, 0.0], |it, _| it.shape = CharacterShape::Sphere);
    assert!(stage.end(75, walk(0.0, 0.0)).y < -3.0);
    stage.characters[0].set_up(Vec3::DOWN).unwrap();
    stage.motors[0].set_velocity(Vec3::ZERO);
    let end = stage.end(120, walk(0.0, 0.0));
    assert!(end.is_grounded());
    assert_near(end.y, -0.3 - 0.5 - SKIN, EXACT);
}

#[test]
fn a_step_higher_than_the_radius_is_climbed() {
    let step = Obstacle::block([1.0, -1.0, -4.0], [9.0, 0.4, 4.0]).as_mesh().made_of(ONE_SIDED);
    let stage = Stage::new(&[Obstacle::floor(), step]).custom(ON_FLOOR, |it, _| {
        (it.radius, it.step_height) = (fx(0.2), fx(0.45));
    });
    let samples = stage.settled().run(60, walk(3.0, 0.0));
    assert_grounded(&samples);
    assert_near(samples[59].y, 0.4 + SKIN, EXACT);
}

/// The stage checks the same meshes as if both their sides blocked.
#[test]
fn closed_meshes_and_hills_let_nobody_in() {
    for seed in seeds(24) {
        let mut dice = SceneRng(Rng::new(seed));
        let heights: Vec<Fx> = (0..81).map(|_| fx(dice.between(-1.0, 0.0))).collect();
        let hills = Shape::heightfield(&heights, 9, [fx(2.0); 2], &[]).unwrap();
        let mut meshes = vec![Obstacle::shell(hills).at([-8.0, 0.0, -8.0])];
        for _ in 0..8 {
            let size = [(); 3].map(|()| dice.between(0.3, 2.5));
            let place = [dice.between(-4.0, 4.0), dice.between(-0.8, 1.0), dice.between(-4.0, 4.0)];
            meshes.push(Obstacle::block(STILL, size).at(place).turned(dice.point(90.0)).as_mesh());
        }
        let one_sided: Vec<_> = meshes.iter().map(|it| it.clone().made_of(ONE_SIDED)).collect();
        let (rate, radius) = (dice.pick(&[20, 60]), dice.between(0.15, 0.6));
        let mut stage = Stage::new(&one_sided)
            .at_rate(rate)
            .custom([0.0, 5.0, 0.0], |it, _| it.radius = fx(radius));
        stage.fixed = meshes;
        for _ in 0..16 {
            let ([x, _, z], [to_x, _, to_z]) = (stage.position(0), dice.point(4.0));
            stage.step(if dice.pick(&[true, false]) { jump(0.0, 0.0) } else { walk(0.0, 0.0) });
            assert!(
                stage.end(rate / 2, walk(2.0 * (to_x - x), 2.0 * (to_z - z))).y > -1.1,
                "seed {seed}"
            );
        }
    }
}
