//! Box casts and box overlaps, held to brute force.

use lockstride::collision::{Filter, LevelBuilder, Material, QueryShape, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use support::oracle::{Obstacle, add_scaled, dot, length, sub};
use support::random_scene::SceneRng;
use support::shorthand::{V, at, float, floats, fx, near, v, vec3};
use support::stage::*;

use crate::queries::{CLOSE, assert_on_surface, with_scenes};

/// No box reaches further from its centre.
const REACH: f64 = 2.2;

/// One box, for the library and for the oracle.
fn random_box(random: &mut SceneRng, centre: V) -> (QueryShape, Obstacle) {
    let size = [(); 3].map(|()| random.between(0.1, 2.5) * random.pick(&[1.0, 1.0, 0.05]));
    let turn = random.point(180.0).map(|each| each * random.pick(&[0.0, 1.0]));
    let block = Obstacle::block([0.0; 3], size).at(centre).turned(turn);
    (QueryShape::cuboid(block.pose, vec3(size)), block)
}

fn moved(block: &Obstacle, direction: V, distance: f64) -> Obstacle {
    block.clone().at(add_scaled(floats(block.pose.position), direction, distance))
}

/// Whether the box is clear of an obstacle by so much that its centre alone shows it.
fn is_far(block: &Obstacle, obstacle: &Obstacle) -> bool {
    obstacle.distance([floats(block.pose.position); 2], 9.0) > REACH
}

fn unit(vector: V) -> V {
    vector.map(|each| each / length(vector))
}

#[test]
fn a_cast_stops_at_the_first_touch_of_each_collider() {
    with_scenes(|random, stage, filter, obstacles| {
        let (start, limit) = (random.point(8.0), random.between(0.0, 16.0));
        let (shape, block) = random_box(random, start);
        let (direction, mut hits) = (unit(sub(random.point(3.0), start)), Vec::new());
        stage.space.cast_all(&shape, vec3(direction), fx(limit), filter, &mut hits);
        for (id, obstacle) in obstacles {
            let hit = hits.iter().find(|hit| hit.collider == *id);
            let travel = hit.map_or(limit, |hit| float(hit.distance));
            let way = [start, add_scaled(start, direction, travel)];
            if hit.is_none() && obstacle.distance(way, 9.0) > REACH {
                continue;
            }
            // The way was free if nothing is in the volume that the box swept.
            if travel > 0.01 {
                let ends =
                    [0.0, travel - 0.01].map(|gone| moved(&block, direction, gone).corners());
                let gap = Obstacle::hull(&ends.concat()).gap_to(obstacle);
                assert!(gap > 1e-6, "a touch before {hit:?}");
            }
            let Some(hit) = hit else { continue };
            let stopped = moved(&block, direction, travel);
            assert!(travel <= limit + CLOSE && stopped.gap_to(obstacle) < CLOSE);
            assert_on_surface(hit, obstacles);
            if travel > 0.0 {
                assert!(dot(floats(hit.normal), direction) < 0.0);
                assert_near(stopped.distance([floats(hit.point); 2], 1.0), 0.0, CLOSE);
                // Only along the true normal does the gap grow as fast as the box backs away.
                assert_near(
                    moved(&stopped, floats(hit.normal), 1e-3).gap_to(obstacle),
                    1e-3,
                    CLOSE,
                );
            }
        }
        !hits.is_empty()
    });
}

#[test]
fn an_overlap_lists_each_collider_with_the_shortest_way_out() {
    with_scenes(|random, stage, filter, obstacles| {
        let ([x, y, z], mut hits) = (random.point(7.0), Vec::new());
        let (shape, block) = random_box(random, [x, y / 3.0, z]);
        stage.space.overlap(&shape, filter, &mut hits);
        let wanted: Vec<_> = obstacles
            .iter()
            .filter(|it| !is_far(&block, &it.1) && block.gap_to(&it.1) < 1e-6)
            .collect();
        assert!(hits.iter().map(|hit| hit.collider).eq(wanted.iter().map(|it| it.0)));
        for (hit, (_, obstacle)) in hits.iter().zip(wanted) {
            assert_on_surface(hit, obstacles);
            let (normal, depth) = (floats(hit.normal), -float(hit.distance));
            let freed = moved(&block, normal, depth);
            assert_near(freed.distance([floats(hit.point); 2], 1.0), 0.0, CLOSE);
            if obstacle.is_convex() {
                assert_near(moved(&freed, normal, 0.01).gap_to(obstacle), 0.01, CLOSE);
                for _ in 0..4 {
                    let other =
                        unit(add_scaled(normal, random.point(1.0), random.pick(&[0.2, 9.0])));
                    assert!(moved(&block, other, depth - CLOSE).gap_to(obstacle) < 1e-6);
                }
            }
        }
        !hits.is_empty()
    });
}

#[test]
fn a_box_that_rests_on_a_floor_slides_over_its_seams_to_the_wall() {
    let mut rng = Rng::new(1);
    for round in 0..200 {
        // The whole scene is tilted, so that nothing is exact.
        let tilt = Pose::new(rng.direction() * 50, Quat::from_euler(rng.direction() * (round % 2)));
        let tile = |x: i32| Obstacle::block([x.into(), -1.0, -9.0], [f64::from(x) + 1.0, 0.0, 9.0]);
        let mut parts: Vec<_> = (-2..8).map(tile).collect();
        parts.push(Obstacle::block([7.0, 0.0, -9.0], [8.0, 3.0, 9.0]));
        parts.iter_mut().for_each(|part| part.pose = tilt * part.pose);
        let space = Stage::new(&parts).space;
        // On a face, or on an edge that is parallel to the seams.
        let (reach, roll) = if round % 4 < 2 { (0.5, 0.0) } else { (0.5_f64.sqrt(), 45.0) };
        let pose = Pose::new(v(0.0, reach, 0.0), Quat::from_euler_degrees(v(0.0, 0.0, roll)));
        let shape = QueryShape::cuboid(tilt * pose, Vec3::ONE);
        let cast = |toward: Vec3| space.cast(&shape, tilt.rotation * toward, fx(20.0), Filter::ALL);
        near(cast(Vec3::RIGHT).unwrap().distance, 7.0 - reach, CLOSE);
        assert_eq!(cast(Vec3::UP), None);
        let down = cast(Vec3::DOWN).unwrap();
        near(down.distance, 0.0, CLOSE);
        near(down.point.distance(tilt.position), 0.0, 0.71);
    }
}

#[test]
fn a_box_with_no_size_does_not_slip_between_triangles() {
    let square = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]];
    let space = Stage::new(&[Obstacle::mesh(&[square])]).space;
    for (step, size) in (-8..9).flat_map(|step| [(step, Vec3::ZERO), (step, -Vec3::ONE)]) {
        let shape = QueryShape::cuboid(at(step, 5, step), size);
        let hit = space.cast(&shape, Vec3::DOWN, Fx::MAX, Filter::ALL).unwrap();
        near(hit.distance, 5.0, CLOSE);
        assert_eq!(hit.normal, Vec3::UP);
    }
}

#[test]
fn a_box_deep_in_a_vast_solid_is_shown_the_way_out() {
    let space = Stage::new(&[Obstacle::block([-900.0; 3], [900.0, 0.0, 900.0])]).space;
    let (shape, mut hits) = (QueryShape::cuboid(at(5, -30, 5), v(0.1, 4.0, 0.1)), Vec::new());
    space.overlap(&shape, Filter::ALL, &mut hits);
    assert_eq!((hits.len(), hits[0].normal, hits[0].distance), (1, Vec3::UP, fx(-32.0)));
    near(hits[0].point.distance(v(5.0, 0.0, 5.0)), 0.0, 0.1);
    let hit = space.cast(&shape, Vec3::RIGHT, Fx::ONE, Filter::ALL).unwrap();
    assert_eq!((hit.distance, hit.normal), (Fx::ZERO, Vec3::UP));
}

#[test]
fn a_jump_through_platform_stops_a_box_only_from_above_and_overlaps_with_its_top() {
    let (mut level, mut material, mut hits) = (LevelBuilder::new(), Material::DEFAULT, Vec::new());
    material.is_one_sided = true;
    level.add(&Shape::cuboid(v(4.0, 1.0, 4.0)).unwrap(), at(0, 0, 0), Surface::default()).unwrap();
    level.set_material(0, material).unwrap();
    let space = Space::new(level.build());
    let cube = |height: f64| QueryShape::cuboid(at(0.0, height, 0.0), Vec3::ONE);
    near(space.cast(&cube(3.0), Vec3::DOWN, Fx::MAX, Filter::ALL).unwrap().distance, 2.0, CLOSE);
    assert_eq!(space.cast(&cube(-3.0), Vec3::UP, Fx::MAX, Filter::ALL), None);
    space.overlap(&cube(0.75), Filter::ALL, &mut hits);
    near(hits[0].distance, -0.25, CLOSE);
}
