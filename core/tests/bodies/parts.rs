//! Builds hulls and compounds for a [`Stage`].

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Pose, Rng, Vec3};

use crate::stage::*;

/// Each part's tag is one more than its index.
pub(crate) fn compound(parts: &[(Shape, Pose)]) -> Collider {
    let mut builder = LevelBuilder::new();
    for ((shape, pose), tag) in parts.iter().zip(1..) {
        builder.add(shape, *pose, Surface::new(0, tag)).unwrap();
    }
    Collider::from_level(builder.build())
}

pub(crate) fn cuboid(x: f64, y: f64, z: f64) -> Shape {
    Shape::cuboid(v(x, y, z)).unwrap()
}

pub(crate) fn corners(size: Vec3) -> Vec<Vec3> {
    let sign = |corner: i32, bit: i32| if corner & bit == 0 { -1 } else { 1 };
    let corner = |it| Vec3::from_ints(sign(it, 1), sign(it, 2), sign(it, 4)).scale(size) / 2;
    (0..8).map(corner).collect()
}

pub(crate) fn hull(points: &[Vec3]) -> Collider {
    compound(&[(Shape::convex_hull(points).unwrap(), Pose::IDENTITY)])
}

/// The points of a rock that is about a metre across.
pub(crate) fn any_rock(dice: &mut Rng) -> Vec<Vec3> {
    (0..14).map(|_| dice.direction() * dice.range_fx(fx(0.3), fx(0.6))).collect()
}

/// A metre wide, with its origin between its feet and its top from 0.7 to 0.8 m. The top is part 0.
pub(crate) fn table() -> Collider {
    let mut parts = vec![(cuboid(1.0, 0.1, 1.0), at(0.0, 0.75, 0.0))];
    for (x, z) in [(-0.45, -0.45), (-0.45, 0.45), (0.45, -0.45), (0.45, 0.45)] {
        parts.push((cuboid(0.1, 0.7, 0.1), at(x, 0.35, z)));
    }
    compound(&parts)
}

/// The default settings of a body whose shape is its collider.
pub(crate) fn shaped() -> BodySettings {
    BodySettings::new(BodyShape::Collider)
}

impl Stage {
    /// Like [`body`](Stage::body), for a hull or a compound.
    pub(crate) fn shaped(
        &mut self,
        settings: BodySettings,
        shape: &Collider,
        pose: Pose,
    ) -> &mut Self {
        self.object(pose, |prefab| prefab.body(settings).collider(shape.clone()).tether())
    }
}
