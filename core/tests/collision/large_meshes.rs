//! Large meshes, whose triangles are stored packed, against small ones, whose triangles are not.

use lockstride::character::{Character, Motor, MotorInput};
use lockstride::collision::{Filter, Hit, Level, LevelBuilder, QueryShape, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use support::shorthand::at;

/// Rough ground, with two triangles for each square metre.
fn ground(side: u32) -> Shape {
    let mut rng = Rng::new(1);
    let vertex = |index: u32| {
        let [x, z] = [index % (side + 1), index / (side + 1)].map(|each| Fx::from(each as i32));
        Vec3::new(x, (rng.next_fx() - Fx::HALF).max(Fx::ZERO), z)
    };
    let vertices: Vec<_> = (0..(side + 1) * (side + 1)).map(vertex).collect();
    let halves = |square: u32| {
        let (near, far) = (square + square / side, square + square / side + side + 1);
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    Shape::mesh(&vertices, &(0..side * side).flat_map(halves).collect::<Vec<_>>()).unwrap()
}

fn level_of(shapes: &[(Shape, Pose)]) -> Level {
    let mut level = LevelBuilder::new();
    for (shape, pose) in shapes {
        level.add(shape, *pose, Surface::default()).unwrap();
    }
    level.build()
}

#[test]
fn a_large_open_level_takes_under_158_bytes_a_triangle() {
    let (file, mut level) = (level_of(&[(ground(200), Pose::IDENTITY)]).to_bytes(), None);
    let memory = allocation_counter::measure(|| level = Level::from_bytes(&file).ok());
    assert_eq!(level.unwrap().summary().triangles, 80_000);
    assert!(memory.bytes_current < 158 * 80_000, "{}", memory.bytes_current / 80_000);
}

/// The hits of every kind of query over the first 24 m, and the states of a character there.
fn history(level: Level) -> (Vec<Hit>, Vec<Vec3>) {
    let (mut space, mut rng) = (Space::new(level), Rng::new(2));
    let (mut hits, mut overlaps, reach) = (Vec::new(), Vec::new(), Fx::from(30));
    for _ in 0..600 {
        let from = Vec3::new(rng.next_fx() * 24, rng.next_fx() * 2, rng.next_fx() * 24);
        let (toward, radius) = (rng.direction(), rng.next_fx());
        hits.extend(space.cast_ray(from.map(Fx::round) + Vec3::UP, Vec3::DOWN, reach, Filter::ALL));
        hits.extend(space.closest_point(from, radius, Filter::ALL));
        for shape in [
            QueryShape::point(from),
            QueryShape::sphere(from, radius),
            QueryShape::capsule([from, from + rng.direction()], radius),
            QueryShape::cuboid(Pose::new(from, Quat::from_euler(toward)), Vec3::ONE * radius),
        ] {
            hits.extend(space.cast(&shape, toward, reach, Filter::ALL));
            space.overlap(&shape, Filter::ALL, &mut overlaps);
            hits.append(&mut overlaps);
        }
    }
    let middle = Vec3::from_ints(12, 1, 12);
    let mut character = Character::new(1, &Default::default(), middle).unwrap();
    let (mut motor, mut walk) = (Motor::new(&Default::default()).unwrap(), Vec3::ZERO);
    let step = |tick: u32| {
        if tick.is_multiple_of(40) {
            walk = (middle - character.position()) / 8 + rng.direction();
        }
        let input = MotorInput::new(walk, tick.is_multiple_of(150));
        hits.extend(motor.step(&mut character, &mut space, &input, Fx::from_ratio(1, 60)).hits);
        character.position()
    };
    let positions = (0..2000).map(step).collect();
    (hits, positions)
}

#[test]
fn distant_triangles_that_make_a_level_large_change_no_result() {
    let near = (ground(24), Pose::IDENTITY);
    let large = history(level_of(&[near.clone(), (ground(190), at(1000, 0, 0))]));
    let small = history(level_of(&[near]));
    assert!(small.0.len() > 2000 && small.1.iter().all(|position| position.y > -Fx::ONE));
    assert!(small == large);
}
