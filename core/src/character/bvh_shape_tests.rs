//! A level loaded under a differently shaped BVH gives the same bits. Choosing the BVH is private
//! to the crate, so this cannot be with the other tests of movement.

use alloc::vec::Vec;

use super::{Character, CharacterSettings, CharacterShape, Motor, MotorInput, MotorSettings};
use crate::collision::{Filter, Hit, LevelBuilder, QueryShape, Shape, Space, Split, Surface};
use crate::math::{Fx, Pose, Quat, Rng, Vec3};

/// Terraces and boxes on a coarse grid, many of them doubled, so that exact ties are everywhere.
pub(super) fn level_file() -> Vec<u8> {
    let mut rng = Rng::new(1);
    let mut level = LevelBuilder::new();
    let heights: Vec<Fx> = (0..33 * 33).map(|_| Fx::from_ratio(rng.range(0, 5) / 3, 4)).collect();
    let terrain = Shape::heightfield(&heights, 33, [Fx::ONE; 2], &[]).unwrap();
    for tag in 0..300 {
        let mut quarters = |low, high| Fx::from_ratio(rng.range(low, high), 4);
        let size = Vec3::new(quarters(1, 9), quarters(1, 6), quarters(1, 9));
        let position = Vec3::new(quarters(0, 128), Fx::ZERO, quarters(0, 128));
        let rotation =
            Quat::from_euler_degrees(Vec3::from_ints(rng.range(0, 2) * 30, tag % 3 * 45, 0));
        let (shape, pose) = match tag {
            0 | 1 => (terrain.clone(), Pose::IDENTITY),
            _ if tag % 9 == 0 => (Shape::sphere(size.y).unwrap(), Pose::at(position)),
            _ => (Shape::cuboid(size).unwrap(), Pose::new(position, rotation)),
        };
        for copy in 0..1 + tag % 2 {
            level.add(&shape, pose, Surface { layer: 0, tag: (2 * tag + copy) as u64 }).unwrap();
        }
    }
    level.build().to_bytes()
}

/// Every state of a few characters, and every hit of their moves and queries.
fn history(mut space: Space) -> (Vec<Character>, Vec<Hit>) {
    let mut rng = Rng::new(2);
    let (mut states, mut hits, mut overlaps) = (Vec::new(), Vec::new(), Vec::new());
    for id in 0..24 {
        let shape = if id % 4 == 0 { CharacterShape::Sphere } else { CharacterShape::Capsule };
        let start = Vec3::from_ints(rng.range(8, 24), 0, rng.range(8, 24));
        let mut character =
            Character::new(0, &CharacterSettings { shape, ..Default::default() }, start).unwrap();
        let mut motor = Motor::new(&MotorSettings::default()).unwrap();
        for _ in 0..12 {
            let walk = Vec3::from_ints(rng.range(-1, 2), 0, rng.range(-1, 2));
            for tick in 0..25 {
                let input = MotorInput::new(walk, tick == 0 && rng.below(4) == 0);
                hits.extend(
                    motor.step(&mut character, &mut space, &input, Fx::from_ratio(1, 60)).hits,
                );
                states.push(character);
            }
            let (eye, ahead) = (character.position() + Vec3::UP, walk - Vec3::UP);
            hits.extend(space.cast_ray(eye, ahead, Fx::MAX, Filter::ALL.ignoring(0)));
            hits.extend(space.cast_sphere(
                eye,
                Fx::from_ratio(1, 4),
                ahead,
                Fx::MAX,
                Filter::ALL.ignoring(0),
            ));
            hits.extend(space.closest_point(eye, Fx::MAX, Filter::ALL.ignoring(0)));
            space.overlap_sphere(eye, Fx::from_int(2), Filter::ALL, &mut overlaps);
            hits.append(&mut overlaps);
            let cuboid = QueryShape::cuboid(Pose::at(eye.map(Fx::round)), Vec3::ONE);
            hits.extend(space.cast(&cuboid, ahead, Fx::MAX, Filter::ALL.ignoring(0)));
            space.cast_all(&cuboid, ahead, Fx::MAX, Filter::ALL, &mut overlaps);
            hits.append(&mut overlaps);
            space.overlap(&cuboid, Filter::ALL, &mut overlaps);
            hits.append(&mut overlaps);
        }
    }
    (states, hits)
}

#[test]
fn the_shape_of_the_bvh_never_shows() {
    let file = level_file();
    let [tuned, scattered] = [Split::Sah, Split::Scattered].map(|split| {
        history(Space::new(LevelBuilder::from_bytes(&file).unwrap().build_with(split)))
    });
    assert!(
        tuned.0.iter().filter(|state| state.is_grounded()).count() > 2000 && tuned.1.len() > 2000
    );
    assert!(tuned == scattered);
}
