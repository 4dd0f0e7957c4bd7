//! Casts and overlaps against every kind of shape.

use lockstride::collision::{Filter, Hit, QueryShape, Space};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};

use crate::case::{Case, Digest, Named, cm};
use crate::{Result, terrain};

pub(crate) const CASES: &[Named] = &[("level/queries", queries), ("level/box-queries", boxes)];

fn queries() -> Result<Case> {
    let space = Space::new(terrain::bowl()?.build());
    let (mut digest, mut rng, mut overlaps) = (Digest::default(), Rng::new(5), Vec::new());
    let (reach, mut count) = (Fx::from_int(20), 0);
    digest.words(&[space.level().hash()]);
    for _ in 0..300 {
        let from = cm(rng.range(-900, 900), rng.range(0, 300), rng.range(-900, 900));
        let (ends, toward, radius) =
            ([from, from + rng.direction()], rng.direction(), rng.next_fx());
        space.overlap_capsule(ends, radius, Filter::ALL, &mut overlaps);
        let nearest = [
            space.cast_ray(from, toward, reach, Filter::ALL),
            space.cast_sphere(from, radius, toward, reach, Filter::ALL),
            space.cast_capsule(ends, radius, toward, reach, Filter::ALL),
            space.closest_point(from, Fx::ONE, Filter::ALL),
        ];
        for &Hit { point, normal, distance, .. } in nearest.iter().flatten().chain(&overlaps) {
            digest.vectors(&[point, normal]);
            digest.numbers(&[distance]);
            count += 1;
        }
    }
    let down = space.cast_ray(cm(0, 900, 0), -Vec3::UP, reach, Filter::ALL).ok_or("no ground")?;
    let height = down.point.y;
    digest.finish(format!("1500 queries give {count} hits; the middle is {height:.3} m high"))
}

/// Box overlaps, and casts that list every hit.
fn boxes() -> Result<Case> {
    let space = Space::new(terrain::bowl()?.build());
    let (mut digest, mut rng, mut lists) =
        (Digest::default(), Rng::new(6), [const { Vec::new() }; 3]);
    let (reach, mut counts) = (Fx::from_int(20), [0; 3]);
    for _ in 0..300 {
        let from = cm(rng.range(-900, 900), rng.range(0, 300), rng.range(-900, 900));
        let (toward, turn) = (rng.direction(), Quat::from_euler(rng.direction() * 3));
        let cuboid = QueryShape::cuboid(Pose::new(from, turn), rng.direction().abs() * 3);
        let [overlaps, by_box, by_sphere] = &mut lists;
        space.overlap(&cuboid, Filter::ALL, overlaps);
        space.cast_all(&cuboid, toward, reach, Filter::ALL, by_box);
        space.cast_all(&QueryShape::sphere(from, Fx::HALF), toward, reach, Filter::ALL, by_sphere);
        for (count, hits) in counts.iter_mut().zip(&lists) {
            *count += hits.len();
            for &Hit { point, normal, distance, .. } in hits {
                digest.vectors(&[point, normal]);
                digest.numbers(&[distance]);
            }
        }
    }
    let [overlaps, by_box, by_sphere] = counts;
    digest.finish(format!("300 boxes overlap {overlaps} and hit {by_box}; spheres hit {by_sphere}"))
}
