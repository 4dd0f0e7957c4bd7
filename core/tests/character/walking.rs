//! Floors, walls, corners, slopes and speed.

use lockstride::character::{CollisionFlags, Ground};
use lockstride::collision::{ColliderId, Shape};
use lockstride::math::Vec3;
use support::oracle::Obstacle;
use support::shorthand::{float, floats, fx, vec3};
use support::stage::*;

/// Level up to x = 1, then rising.
pub(crate) fn hill(degrees: f64) -> Obstacle {
    let (rise, run) = degrees.to_radians().sin_cos();
    Obstacle::profile(&[[-30.0, 0.0], [1.0, 0.0], [1.0 + 30.0 * run, 30.0 * rise]])
}

#[test]
fn seams_between_tiles_and_colliders_cannot_be_felt() {
    let tile = |x: f64, z: f64, side: f64| {
        [[x, 0.0, z], [x + side, 0.0, z], [x + side, 0.0, z + side], [x, 0.0, z + side]]
    };
    let mut obstacles = vec![Obstacle::mesh(&[tile(-9.0, -3.0, 10.0)])];
    obstacles.extend((0..400).map(|i| {
        Obstacle::mesh(&[tile(1.0 + f64::from(i % 20) * 0.3, f64::from(i / 20) * 0.3 - 1.0, 0.3)])
    }));
    obstacles.push(Obstacle::block([7.0, -1.0, -9.0], [30.0, 0.0, 9.0]));
    let samples = Stage::new(&obstacles).walker(ON_FLOOR).settled().run(150, walk(4.0, 1.0));
    assert_grounded(&samples);
    assert_strides(&samples, 17.0_f64.sqrt() / 60.0);
    assert!(samples.iter().all(|sample| sample.y == samples[0].y));
}

#[test]
fn a_wall_of_bricks_at_any_angle_keeps_the_speed_along_it() {
    for degrees in [0.0, 17.0, 45.0, 200.0_f64] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let turned =
            |along: f64, aside: f64| (along * cosine + aside * sine, aside * cosine - along * sine);
        let mut obstacles = vec![Obstacle::floor()];
        for brick in -3..30 {
            let (x, z) = turned(f64::from(brick) * 0.7, 0.8);
            obstacles.push(
                Obstacle::block([0.0; 3], [0.7, 3.0, 0.5])
                    .at([x, 1.5, z])
                    .turned([0.0, degrees, 0.0]),
            );
        }
        for along in [0.05, 0.5, 6.0] {
            let (x, z) = turned(along, 3.0);
            let samples = Stage::new(&obstacles).walker(ON_FLOOR).settled().run(120, walk(x, z));
            assert_strides(&samples[2..], along / 60.0);
        }
    }
}

#[test]
fn slow_moves_add_up_and_slide() {
    let wall = Obstacle::block([-9.0, 0.0, 0.52], [9.0, 3.0, 1.0]);
    let end = Stage::new(&[Obstacle::floor(), wall])
        .at_rate(240)
        .walker(ON_FLOOR)
        .settled()
        .end(960, walk(0.005, 0.005));
    assert_near(end.x, 0.02, EXACT);
}

#[test]
fn corners_hold_still_and_let_go() {
    for degrees in [8.0, 40.0, 75.0, 120.0, 170.0_f64] {
        let (aside, back) = (degrees / 2.0).to_radians().sin_cos();
        let arm = |side: f64| [12.0 - 25.0 * back, 25.0 * aside * side];
        let mut stage = Stage::new(&[
            Obstacle::floor(),
            Obstacle::fence(&[arm(1.0), [12.0, 0.0], arm(-1.0)], 5.0),
        ])
        .walker(ON_FLOOR);
        let end = stage.end(200, walk(7.0, 0.1));
        assert_near((12.0 - end.x) * aside, 0.5 + SKIN, EXACT);
        assert_still(&stage.run(30, walk(7.0, 0.1)));
        assert_strides(&stage.run(10, walk(-3.0, 0.0)), 0.05);
    }
}

#[test]
fn a_gap_between_posts_holds_still_or_lets_through() {
    for (gap, passes) in [(0.9, false), (1.03, false), (1.06, true)] {
        let post = |side: f64| Obstacle::capsule(0.2, 6.0).at([2.0, 1.0, side * (gap / 2.0 + 0.2)]);
        let mut stage =
            Stage::new(&[Obstacle::floor(), post(1.0), post(-1.0)]).walker([0.0, SKIN, 0.15]);
        assert_eq!(stage.end(120, walk(6.0, 0.0)).x > 3.0, passes, "a gap of {gap}");
        if !passes {
            assert_still(&stage.run(30, walk(6.0, 0.0)));
        }
    }
}

#[test]
fn a_lintel_only_just_too_low_is_slid_along() {
    for room in [1.7, 2.0, 2.035] {
        let lintel = Obstacle::block([1.0, room, -40.0], [9.0, 4.0, 40.0]);
        let samples = Stage::new(&[Obstacle::floor(), lintel])
            .walker(ON_FLOOR)
            .settled()
            .run(60, walk(7.0, 2.0));
        assert_strides(&samples[20..], 2.0 / 60.0);
    }
}

#[test]
fn the_slope_limit_is_inclusive() {
    for limit in [25.0, 45.0, 70.0] {
        for (degrees, climbs) in [(limit, true), (limit + 0.5, false)] {
            let mut stage = Stage::new(&[hill(degrees)])
                .custom(ON_FLOOR, |it, _| it.slope_limit = fx(limit))
                .settled();
            let samples = stage.run(60, walk(4.0, 0.0));
            assert_grounded(&samples);
            if climbs {
                assert_strides(&samples, 4.0 / 60.0);
            } else {
                assert_near(highest(&samples), SKIN, EXACT);
                assert_still(&samples[30..]);
            }
        }
    }
}

#[test]
fn a_slope_holds_a_character_that_lands_or_stops_on_it() {
    let mut stage = Stage::new(&[hill(38.0)]).walker([6.0, 7.0, 0.0]);
    let end = stage.end(90, walk(0.0, 0.0));
    assert_eq!((end.x, end.z, end.is_grounded()), (6.0, 0.0, true));
    assert_near(float(end.character.ground_normal().y), 38.0_f64.to_radians().cos(), 1e-5);
    let down = stage.run(40, walk(-12.0, 5.0));
    assert_grounded(&down);
    assert_strides(&down, 13.0 / 60.0);
}

#[test]
fn a_steep_slope_is_slid_down_and_never_climbed() {
    let mut stage = Stage::new(&[hill(55.0)]).walker([5.0, 7.0, 0.0]);
    let samples = stage.run(150, walk(3.0, 0.0));
    assert!(samples.iter().any(|sample| sample.character.ground() == Ground::Steep));
    assert!(samples.windows(2).all(|pair| pair[1].y <= pair[0].y + EXACT));
    assert_near(samples[149].y, SKIN, EXACT);
    assert_near(highest(&stage.run(400, jump(8.0, 0.0))), 1.0 + SKIN, 0.01);
    stage.run(90, walk(3.0, 0.0));
    assert_strides(&stage.run(30, walk(3.0, 2.0)), 2.0 / 60.0);
}

#[test]
fn a_crease_between_steep_faces_is_ground_to_stand_walk_and_jump_on() {
    for tilt in [0.0, 20.0, -20.0] {
        let crease =
            Obstacle::profile(&[[-3.0, 6.0], [0.0, 0.0], [2.0, 6.0]]).turned([tilt, 0.0, 0.0]);
        let mut stage = Stage::new(&[crease]).walker([-0.4, 3.0, 0.0]);
        stage.run(90, walk(0.0, 0.0));
        assert_still(&stage.run(20, walk(0.0, 0.0)));
        let start = stage.position(0);
        let along = stage.run(60, walk(0.0, 3.0));
        assert_grounded(&along);
        assert_near(along[59].z - start[2], 3.0, 0.3);
        stage.run(60, walk(3.0, 0.0));
        let across = stage.run(30, walk(3.0, 0.0));
        assert_grounded(&across);
        let end = stage.step(jump(0.0, 0.0));
        assert_near(highest(&stage.run(60, walk(0.0, 0.0))) - end.y, 0.93, 0.02);
    }
}

#[test]
fn a_ceiling_ends_a_jump_and_a_sloping_one_does_not_stop_the_run() {
    let roof = Obstacle::profile(&[[-2.0, 2.6], [20.0, 2.1]]);
    let mut stage = Stage::new(&[Obstacle::floor(), roof]).walker(ON_FLOOR).settled();
    stage.step(jump(9.0, 0.0));
    let samples = stage.run(40, walk(9.0, 0.0));
    assert_strides(&samples, 9.0 / 60.0);
    assert!(samples.iter().any(|sample| sample.has(CollisionFlags::ABOVE)));
    assert!(samples[39].is_grounded());
}

#[test]
fn nothing_is_tunnelled_at_any_speed() {
    let mut stage = Stage::new(&[
        Obstacle::profile(&[[-90.0, 0.0], [90.0, 0.0]]),
        Obstacle::fence(&[[40.0, -9.0], [40.0, 9.0]], 5.0),
    ])
    .walker([0.0, 3000.0, 0.0]);
    for (displacement, wanted) in
        [([0.0, -1e9, 0.0], ON_FLOOR), ([5000.0, 0.0, 0.0], [39.5 - SKIN, SKIN, 0.0])]
    {
        stage.characters[0].move_by(&mut stage.space, vec3(displacement));
        for (found, wanted) in stage.position(0).into_iter().zip(wanted) {
            assert_near(found, wanted, EXACT);
        }
    }
}

#[test]
fn the_edge_of_the_world_stops_a_character_and_says_so() {
    let mut stage = Stage::new(&[]).walker([31_990.0, -31_990.0, 0.0]);
    let end = stage.end(180, walk(10.0, 1.0));
    assert_eq!((end.x, end.y), (32_000.0, -32_000.0));
    assert_near(end.z, 3.0, EXACT);
    assert!(end.has(CollisionFlags::WORLD_EDGE));
}

#[test]
fn a_path_is_the_same_anywhere_in_the_world() {
    let path = |shift: [f64; 3]| {
        let obstacles =
            [hill(30.0).turned([5.0, 20.0, 0.0]), Obstacle::fence(&[[-4.0, 1.0], [9.0, 3.0]], 9.0)]
                .map(|obstacle| obstacle.at(shift));
        let mut stage = Stage::new(&obstacles).walker([shift[0], shift[1] + 0.5, shift[2]]);
        let samples = [stage.run(90, walk(4.0, 2.0)), stage.run(90, jump(-2.0, 1.0))].concat();
        samples.iter().map(|sample| sample.character.position() - vec3(shift)).collect::<Vec<_>>()
    };
    assert_eq!(path([0.0; 3]), path([-31_000.0, 20_000.0, 12_345.0]));
}

#[test]
fn terrain_is_walked_and_its_holes_are_fallen_through() {
    let heights: Vec<_> = (0..21 * 5).map(|i| fx((f64::from(i % 21) * 0.8).sin() * 0.7)).collect();
    let terrain =
        Obstacle::shell(Shape::heightfield(&heights, 21, [fx(2.0), fx(3.0)], &[20 + 15]).unwrap());
    let mut stage = Stage::new(&[terrain]).walker([1.0, 0.5, 4.5]).settled();
    let samples = stage.run(300, walk(5.0, 0.0));
    assert_grounded(&samples);
    assert_strides(&samples, 5.0 / 60.0);
    stage.run(60, walk(5.0, 0.0));
    assert!(stage.end(90, walk(0.0, 0.0)).y < -5.0);
}

#[test]
fn a_move_reports_what_it_met() {
    let obstacles =
        [Obstacle::floor().on(0, 7), Obstacle::block([1.0, 0.0, -4.0], [2.0, 3.0, 4.0]).on(3, 99)];
    let mut stage = Stage::new(&obstacles).walker([0.0, 0.5, 0.0]);
    let moved = stage.characters[0].move_by(&mut stage.space, vec3([2.0, -1.0, 1.0]));
    assert_eq!(moved.flags, CollisionFlags::SIDES | CollisionFlags::BELOW);
    let hits: Vec<_> = moved.hits.iter().map(|hit| (hit.collider, hit.tag, hit.normal)).collect();
    assert_eq!(
        hits,
        [(ColliderId::Level(1), 99, -Vec3::RIGHT), (ColliderId::Level(0), 7, Vec3::UP)]
    );
    assert_eq!((float(moved.hits[0].point.x), float(moved.hits[1].point.y)), (1.0, 0.0));
    for (found, wanted) in floats(moved.displacement).into_iter().zip([0.48, -0.48, 1.0]) {
        assert_near(found, wanted, EXACT);
    }
    let character = stage.characters[0];
    assert_eq!(
        (character.ground_collider(), character.ground_tag()),
        (Some(ColliderId::Level(0)), 7)
    );
}

#[test]
fn masks_and_switches_decide_what_blocks() {
    let obstacles =
        [Obstacle::floor(), Obstacle::block([1.0, 0.0, -4.0], [2.0, 3.0, 4.0]).on(3, 0)];
    let mut ghost = Stage::new(&obstacles).custom(ON_FLOOR, |it, _| it.mask = !(1 << 3));
    assert_near(ghost.end(60, walk(5.0, 0.0)).x, 5.0, EXACT);

    let mut stage = Stage::new(&obstacles).walker(ON_FLOOR).settled();
    stage.fixed.clear();
    assert!(stage.space.set_level_collider_enabled(1, false));
    assert_near(stage.end(15, walk(5.0, 0.0)).x, 1.25, EXACT);
    assert!(stage.space.set_level_collider_enabled(1, true));
    assert_near(stage.step(walk(0.0, 0.0)).x, 0.48, EXACT);
    assert!(stage.space.set_level_collider_enabled(0, false));
    assert!(!stage.step(walk(0.0, 0.0)).is_grounded());
    assert!(!stage.space.set_level_collider_enabled(2, false));
}

/// A ramp of 44 degrees that falls toward +x, between two faces that are a little too steep. They
/// close in on it uphill.
fn pocket() -> Vec<Obstacle> {
    let ramp = |x: f64, z: f64| [x, -0.95 * x - 0.2 * z, z];
    let bank = |x: f64, z: f64| [x, -0.95 * x - 0.7 * z, z];
    let other = |x: f64, z: f64| [x, -1.4 * x + 0.4 * z - 0.45, z];
    vec![
        Obstacle::mesh(&[[ramp(-9.0, 0.0), ramp(40.0, 0.0), ramp(40.0, 9.0), ramp(-9.0, 9.0)]]),
        Obstacle::mesh(&[[bank(-9.0, -9.0), bank(40.0, -9.0), bank(40.0, 0.0), bank(-9.0, 0.0)]]),
        Obstacle::mesh(&[[other(-4.0, -9.0), other(2.0, -9.0), other(2.0, 3.0), other(-4.0, 3.0)]]),
    ]
}

#[test]
fn a_walker_leaves_a_pocket_on_a_ramp_only_where_that_gets_it_somewhere() {
    let run = |speed: f64| {
        let mut stage = Stage::new(&pocket()).walker([0.0, 0.3, 0.5]).settled();
        stage.run((900.0 / speed) as i32, walk(-speed / 10.0, -speed))
    };
    // At a run it crosses the steep face, and never stands still before it.
    let samples = run(5.0);
    assert!(samples.iter().all(|sample| sample.stride > 0.001));
    assert!(samples.iter().any(|sample| sample.z < -0.3));
    // At a stroll it would only slide back.
    let samples = run(1.0);
    assert_grounded(&samples);
    assert_still(&samples[800..]);
}

#[test]
fn a_character_that_clings_to_a_steep_face_reports_it_and_keeps_its_height() {
    for degrees in [47.0, 60.0, 80.0_f64] {
        let start = [1.0 + 9.0 / degrees.to_radians().tan() - 0.6, 9.0, 0.0];
        let mut stage =
            Stage::new(&[hill(degrees)]).custom(start, |_, motor| motor.slide_speed = fx(0.0));
        let landed = (0..120).map(|_| stage.step(walk(0.0, 0.0))).last().unwrap();
        for sample in
            [walk(2.0, 0.0), walk(0.0, 3.0), walk(1.0, -2.0)].map(|it| stage.run(30, it)).concat()
        {
            assert_eq!(sample.character.ground(), Ground::Steep, "{degrees}");
            assert_near(sample.y, landed.y, EXACT);
        }
    }
}
