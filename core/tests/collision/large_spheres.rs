//! Spheres and capsules up to the size of the world, against their formulas in floats.

use lockstride::character::{Character, CharacterSettings, CharacterShape, CollisionFlags};
use lockstride::collision::{Filter, LevelBuilder, QueryShape, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use support::shorthand::{assert_near, floats, fx, near, v};

/// A sphere or a capsule around the origin.
#[derive(Clone, Copy, Debug)]
struct Round {
    radius: f64,
    /// Of the axis, which lies nearly level, or exactly along x if `is_slanted` is false.
    half_length: f64,
    is_slanted: bool,
}

const ROUNDS: [Round; 7] = [
    Round { radius: 100.5, half_length: 0.0, is_slanted: false },
    Round { radius: 1000.0, half_length: 0.0, is_slanted: true },
    Round { radius: 31_900.0, half_length: 0.0, is_slanted: false },
    Round { radius: 100.0, half_length: 5.0, is_slanted: false },
    Round { radius: 40.0, half_length: 400.0, is_slanted: true },
    Round { radius: 30.0, half_length: 31_000.0, is_slanted: true },
    Round { radius: 9000.0, half_length: 20_000.0, is_slanted: true },
];

impl Round {
    fn rotation(self) -> Quat {
        Quat::from_euler_degrees(if self.is_slanted {
            v(0.0, 25.0, 87.0)
        } else {
            v(0.0, 0.0, 90.0)
        })
    }

    fn space(self) -> Space {
        let shape = Shape::capsule(fx(self.radius), fx(2.0 * (self.radius + self.half_length)));
        let mut level = LevelBuilder::new();
        level
            .add(&shape.unwrap(), Pose::new(Vec3::ZERO, self.rotation()), Surface::default())
            .unwrap();
        Space::new(level.build())
    }

    /// From the surface, negative inside.
    fn distance(self, point: Vec3) -> f64 {
        let [x, y, z] = floats(self.rotation().inverse() * point);
        x.hypot(z).hypot(y - y.clamp(-self.half_length, self.half_length)) - self.radius
    }

    /// A rotation is good to 30 bits, which moves the far end of a long axis.
    fn tolerance(self) -> f64 {
        1e-5 + (self.half_length + self.radius) * 4e-9
    }

    /// A point that is `height` over the surface, and the normal there.
    fn point(self, rng: &mut Rng, outward: Vec3, height: f64) -> (Vec3, Vec3) {
        let axis = self.rotation() * Vec3::UP;
        let along = rng.range_fx(-fx(self.half_length), fx(self.half_length)) * 9 / 10;
        let normal = if self.half_length > 0.0 { outward.project_on_plane(axis) } else { outward }
            .normalize();
        (axis * along + normal * fx(self.radius + height), normal)
    }
}

#[test]
fn casts_and_overlaps_find_the_surface() {
    let mut rng = Rng::new(1);
    for round in ROUNDS {
        let (space, tolerance, mut overlaps) = (round.space(), round.tolerance(), Vec::new());
        for _ in 0..100 {
            let (outward, radius) = (rng.direction(), rng.next_fx());
            let (from, normal) = round.point(&mut rng, outward, 5.0);
            let toward = (rng.direction() / 2 - normal).normalize();
            let ray = space.cast_ray(from, toward, Fx::MAX, Filter::ALL).unwrap();
            assert_near(round.distance(from + toward * ray.distance), 0.0, tolerance);
            assert_near(round.distance(ray.point + ray.normal), 1.0, tolerance);
            let sphere = space.cast_sphere(from, radius, toward, Fx::MAX, Filter::ALL).unwrap();
            near(radius, round.distance(from + toward * sphere.distance), tolerance);
            let ends = [from + normal, from - normal];
            let capsule = space.cast_capsule(ends, radius, -normal, Fx::MAX, Filter::ALL).unwrap();
            near(capsule.distance + radius, 4.0, 2.0 * tolerance);
            assert_eq!(space.cast_ray(from, -toward, Fx::MAX, Filter::ALL), None);
            for point in [from, from - normal * 25] {
                let closest = space.closest_point(point, Fx::MAX, Filter::ALL).unwrap();
                near(closest.distance, round.distance(point), tolerance);
                space.overlap_sphere(point, fx(4.9), Filter::ALL, &mut overlaps);
                assert_eq!(overlaps.len(), usize::from(point != from));
            }
        }
    }
}

#[test]
fn boxes_find_the_surface() {
    let mut rng = Rng::new(5);
    for round in ROUNDS {
        let (space, tolerance, mut hits) = (round.space(), 2.0 * round.tolerance(), Vec::new());
        for _ in 0..100 {
            let (outward, rotation) = (rng.direction(), Quat::from_euler(rng.direction() * 3));
            let (from, normal) = round.point(&mut rng, outward, 5.0);
            let cube = |centre| QueryShape::cuboid(Pose::new(centre, rotation), Vec3::ONE);
            let hit = space.cast(&cube(from), -normal, Fx::MAX, Filter::ALL).unwrap();
            let stop = Pose::new(from - normal * hit.distance, rotation);
            assert_near(round.distance(hit.point + hit.normal), 1.0, tolerance);
            // The point is the cube's farthest toward the surface.
            let reach = floats(rotation.inverse() * hit.normal).map(f64::abs).iter().sum::<f64>();
            near((stop.position - hit.point).dot(hit.normal), reach / 2.0, tolerance);
            let inner = floats(rotation.inverse() * (hit.point - stop.position));
            assert_near(inner.map(f64::abs).into_iter().fold(0.0, f64::max), 0.5, tolerance);
            space.overlap(&cube(stop.position - hit.normal * 3), Filter::ALL, &mut hits);
            near(hits[0].distance, -3.0, tolerance);
            space.overlap(&cube(stop.position + hit.normal / 100), Filter::ALL, &mut hits);
            assert_eq!(hits, []);
        }
    }
}

#[test]
fn a_character_lands_walks_and_stands_at_the_height_of_its_skin() {
    let mut rng = Rng::new(2);
    for round in ROUNDS.into_iter().cycle().take(28) {
        let (mut space, outward) = (round.space(), Vec3::UP + rng.direction() / 5);
        let mut character =
            Character::new(1, &Default::default(), round.point(&mut rng, outward, 1.0).0).unwrap();
        character.move_by(&mut space, Vec3::DOWN * 3);
        for tick in 0..100 {
            let walk = if tick < 90 { v(0.05, 0.0, 0.03) } else { Vec3::ZERO };
            let moved = character.move_by(&mut space, walk - Vec3::UP / 10).displacement;
            assert!(character.is_grounded(), "{round:?}");
            near(Vec3 { y: Fx::ZERO, ..moved }.distance(walk), 0.0, 1e-6);
            assert_near(
                round.distance(character.position() + Vec3::UP / 2),
                0.52,
                round.tolerance(),
            );
        }
    }
}

#[test]
fn a_character_slides_along_the_side_and_is_pushed_out_from_any_depth() {
    let mut rng = Rng::new(3);
    for round in ROUNDS {
        let mut space = round.space();
        let gap = |it: &Character| {
            let along_axis = (0..=200).map(|step| it.position() + Vec3::UP * (100 + step) / 200);
            along_axis.map(|point| round.distance(point)).fold(f64::MAX, f64::min) - 0.5
        };
        let (start, normal) = round.point(&mut rng, Vec3::FORWARD, 1.0);
        let mut character = Character::new(1, &Default::default(), start - Vec3::UP).unwrap();
        let along = normal.cross(Vec3::UP);
        (0..60).for_each(|_| _ = character.move_by(&mut space, (along / 2 - normal) / 20));
        assert!(character.flags().contains(CollisionFlags::SIDES), "{round:?}");
        near((character.position() - start).dot(along), 1.5, 0.05);
        assert_near(gap(&character), 0.02, 2e-4 + round.tolerance());

        for depth in [0.01, 0.5, 0.99] {
            let outward = rng.direction();
            character.teleport(round.point(&mut rng, outward, -depth * round.radius).0);
            character.settle(&mut space);
            assert!(!character.flags().contains(CollisionFlags::CRUSHED), "{round:?} at {depth}");
            assert_near(gap(&character), 0.02, 2e-3);
        }
    }
}

#[test]
fn a_sphere_character_walks_on_any_side_of_a_planet() {
    let mut rng = Rng::new(4);
    for round in ROUNDS[..3].iter().cycle().take(12) {
        let (mut space, outward) = (round.space(), rng.direction());
        let mut settings = CharacterSettings::default();
        settings.shape = CharacterShape::Sphere;
        let (start, normal) = round.point(&mut rng, outward, 0.6);
        let (mut character, ahead) = (
            Character::new(1, &settings, start).unwrap(),
            normal.cross(rng.direction()).normalize(),
        );
        for tick in 0..100 {
            character.set_up(character.position()).unwrap();
            let up = character.up();
            character.move_by(&mut space, (ahead.project_on_plane(up) - up) / 10);
            assert!(character.is_grounded(), "{round:?} at tick {tick}");
            assert_near(round.distance(character.position()), 0.52, round.tolerance());
        }
        near(character.position().distance(start), 10.0, 0.02);
    }
}
