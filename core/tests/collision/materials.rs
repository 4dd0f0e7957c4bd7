//! Materials in a level and its file, and casts against one-sided colliders.

use lockstride::collision::{
    Collider, CombineMode, Filter, Level, LevelBuilder, LevelError, Material, QueryShape, Shape,
    Space, Surface,
};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use support::shorthand::{fx, near, v};

const ONE_SIDED: Material = Material::DEFAULT.one_sided();

fn builder_of(shape: &Shape) -> LevelBuilder {
    let mut builder = LevelBuilder::new();
    builder.add(shape, Pose::IDENTITY, Surface::default()).unwrap();
    builder
}

fn slab() -> Shape {
    Shape::cuboid(v(8.0, 2.0, 8.0)).unwrap()
}

#[test]
fn every_setting_is_stored_and_hashed_and_the_default_adds_nothing() {
    let (mut averaged, mut multiplied) = (Material::DEFAULT, Material::DEFAULT);
    averaged.friction_combine = CombineMode::Average;
    multiplied.restitution_combine = CombineMode::Multiply;
    let mut builder = builder_of(&slab());
    let (plain, mut hashes) = (builder.clone().build(), Vec::new());
    for material in [
        Material::DEFAULT.with_friction(Fx::ZERO),
        Material::DEFAULT.with_restitution(Fx::ZERO),
        Material::DEFAULT.with_restitution(Fx::ONE),
        Material::DEFAULT.with_surface_velocity(v(1.0, -2.0, 100.0)),
        averaged,
        multiplied,
        ONE_SIDED,
        Material::DEFAULT,
    ] {
        builder.set_material(0, material).unwrap();
        let level = builder.clone().build();
        let loaded = Level::from_bytes(&level.to_bytes()).unwrap();
        assert_eq!((loaded.material(0), loaded.hash()), (material, level.hash()));
        assert!(!hashes.contains(&level.hash()), "{material:?}");
        hashes.push(level.hash());
    }
    assert_eq!((hashes[7], builder.build().to_bytes()), (plain.hash(), plain.to_bytes()));
}

#[test]
fn a_bad_material_is_refused_by_name_and_changes_nothing() {
    let wall = Shape::cuboid(v(1.0, 1.0, 0.0)).unwrap();
    for (shape, index, material, wanted) in [
        (slab(), 1, ONE_SIDED, "collider"),
        (slab(), 0, ONE_SIDED.with_friction(fx(-0.1)), "friction"),
        (slab(), 0, ONE_SIDED.with_restitution(fx(1.1)), "restitution"),
        (slab(), 0, ONE_SIDED.with_surface_velocity(Vec3::UP * Fx::MIN), "surface_velocity"),
        (Shape::sphere(Fx::ONE).unwrap(), 0, ONE_SIDED, "one_sided"),
        (wall, 0, ONE_SIDED, "one_sided"),
    ] {
        let mut builder = builder_of(&shape);
        let refusal = builder.set_material(index, material);
        assert!(
            matches!(refusal, Err(LevelError::OutOfRange { name, .. }) if name == wanted),
            "{refusal:?}"
        );
        assert_eq!(builder.build().material(0), Material::DEFAULT);
    }
}

#[test]
fn each_mode_combines_as_it_says_and_an_unset_value_leaves_the_bodys() {
    use CombineMode::*;
    for (mode, wanted) in
        [(GeometricMean, 0.4), (Average, 0.5), (Minimum, 0.2), (Multiply, 0.16), (Maximum, 0.8)]
    {
        let mut material = Material::DEFAULT;
        (material.friction_combine, material.restitution_combine) = (mode, mode);
        assert_eq!(material.combined_friction(fx(0.8)), fx(0.8));
        assert_eq!(material.combined_restitution(fx(0.8)), fx(0.8));
        near(material.with_friction(fx(0.2)).combined_friction(fx(0.8)), wanted, 1e-8);
        near(material.with_restitution(fx(0.2)).combined_restitution(fx(0.8)), wanted, 1e-8);
    }
}

/// Each has its front at y = 1, facing up, around x = z = 2.
fn one_sided_floors() -> Vec<Shape> {
    let corners = [v(0.0, 1.0, 0.0), v(0.0, 1.0, 9.0), v(9.0, 1.0, 0.0), v(1.0, -1.0, 1.0)];
    let field = |side: usize, spacing| {
        Shape::heightfield(&vec![Fx::ONE; side * side], side as u32, [fx(spacing); 2], &[])
    };
    let shapes = [
        Shape::mesh(&corners, &[[0, 1, 2]]),
        Shape::convex_hull(&corners),
        field(3, 2.0),
        field(513, 0.5),
    ];
    shapes.into_iter().map(Result::unwrap).chain([slab()]).collect()
}

#[test]
fn every_cast_hits_a_front_and_passes_a_back() {
    for shape in one_sided_floors() {
        let collider =
            Collider::new(&shape, Surface::default()).unwrap().with_material(ONE_SIDED).unwrap();
        for degrees in [0.0, 70.0, 180.0] {
            let pose = Pose::new(v(3.0, 4.0, 5.0), Quat::from_euler_degrees(v(degrees, 20.0, 0.0)));
            let mut space = Space::new(Level::empty());
            space.set_collider(1, &collider, pose);
            let up = pose.rotation * Vec3::UP;
            // How far each shape goes from a height, if it hits. Each starts 0.5 m under that.
            let casts = |height: f64, direction: Vec3| {
                let centre = pose.transform_point(v(2.0, height, 2.0));
                [
                    QueryShape::point(centre - up / 2),
                    QueryShape::sphere(centre, Fx::HALF),
                    QueryShape::capsule([centre - up / 4, centre + up], fx(0.25)),
                    QueryShape::cuboid(Pose::new(centre, pose.rotation), Vec3::ONE),
                ]
                .map(|shape| {
                    space.cast(&shape, direction, fx(20.0), Filter::ALL).map(|it| it.distance)
                })
            };
            casts(4.0, -up).into_iter().for_each(|distance| near(distance.unwrap(), 2.5, 1e-4));
            let slant = pose.rotation * v(0.3, 1.0, 0.1);
            for (height, direction) in [(-4.0, up), (-2.0, slant), (1.2, up), (0.9, -up)] {
                assert_eq!(casts(height, direction), [None; 4], "from {height} at {degrees}");
            }
            let mut hits = Vec::new();
            space.overlap_sphere(
                pose.transform_point(v(2.0, 0.8, 2.0)),
                Fx::HALF,
                Filter::ALL,
                &mut hits,
            );
            assert_eq!(hits.len(), 1, "an overlap finds the back too");
        }
    }
}

#[test]
fn the_winding_of_a_mesh_says_where_its_front_is() {
    let corners = [v(-9.0, 0.0, -9.0), v(-9.0, 0.0, 900.0), v(900.0, 0.0, -9.0)];
    for (triangle, front) in [([0, 1, 2], 1.0), ([0, 2, 1], -1.0)] {
        let mut builder = builder_of(&Shape::mesh(&corners, &[triangle]).unwrap());
        builder.set_material(0, ONE_SIDED).unwrap();
        let space = Space::new(builder.build());
        let is_hit_from = |y: f64| {
            space.cast_ray(v(0.0, y, 0.0), v(0.0, -y, 0.0), Fx::MAX, Filter::ALL).is_some()
        };
        assert!(is_hit_from(front) && !is_hit_from(-front));
    }
}
