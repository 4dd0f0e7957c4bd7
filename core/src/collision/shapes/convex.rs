//! The convex shapes as a body reads them, and their scaling.

use alloc::vec::Vec;

use super::error::LevelError;
use super::shape::{Shape, ShapeKind, widen};
use crate::math::units::{Point, length_of};
use crate::math::{Fx, Pose, Vec3};

/// A solid shape's dimensions, in its own coordinates.
pub(crate) enum Convex<'a> {
    Cuboid {
        size: Vec3,
    },
    /// A sphere is a capsule whose height is twice its radius.
    Capsule {
        radius: Fx,
        height: Fx,
    },
    /// The triangles are wound outward.
    Hull {
        points: Vec<Point>,
        triangles: &'a [[u32; 3]],
    },
}

impl Shape {
    /// `None` for a mesh or a heightfield.
    pub(crate) fn as_convex(&self) -> Option<Convex<'_>> {
        match &*self.kind {
            &ShapeKind::Cuboid { size } => Some(Convex::Cuboid { size }),
            &ShapeKind::Capsule { radius, height } => Some(Convex::Capsule { radius, height }),
            ShapeKind::Hull { points, triangles } => {
                let points = points.iter().copied().map(widen).collect();
                Some(Convex::Hull { points, triangles })
            }
            ShapeKind::Mesh { .. } | ShapeKind::Heightfield(_) => None,
        }
    }
}

impl Convex<'_> {
    /// The shape at `pose`, and that pose, once their parent is scaled along its own axes. As in Unity,
    /// a box is not sheared, and a radius grows by the greatest of the scales across it.
    pub(crate) fn scaled(&self, pose: Pose, scale: Vec3) -> Result<(Shape, Pose), LevelError> {
        let own = Vec3::from_array(pose.rotation.axes().map(|axis| axis.scale(scale).length()));
        let shape = match self {
            Self::Cuboid { size } => Shape::cuboid(size.scale(own)),
            &Self::Capsule { radius, height } if length_of(height - radius * 2) <= 0 => {
                Shape::sphere(radius * own.x.max(own.y).max(own.z))
            }
            &Self::Capsule { radius, height } => {
                let radius = radius * own.x.max(own.z);
                Shape::capsule(radius, (height * own.y).max(radius * 2))
            }
            Self::Hull { points, .. } => {
                let (out, back) = (pose.rotation, pose.rotation.inverse());
                let scaled = |point: &Point| back * (out * point.metres()).scale(scale);
                Shape::convex_hull(&points.iter().map(scaled).collect::<Vec<_>>())
            }
        };
        Ok((shape?, Pose { position: pose.position.scale(scale), ..pose }))
    }
}
