//! Tells a mesh's internal edges from its rim, for a body that has sunk into the mesh.
//!
//! The shortest way off one triangle is then often sideways or down, over an edge. Where the surface
//! goes on beyond that edge, the next triangle pushes back, and the two would hold the body for good.

use super::clipping::TriangleFace;
use super::manifold::ContactManifold;
use super::static_contacts::StaticGeometry;
use crate::collision::{QuantizedAabb, Triangle};
use crate::math::units::{METRE, ONE, Point, div_ratio};

/// A normal whose cosine with the face's is under this pushes a body over an edge: 45 degrees.
const OVER_AN_EDGE: i64 = ONE / 10 * 7;

/// A point of the world in a triangle's plane, just past the edge that a contact pushes a body over.
pub(super) struct Probe {
    point: Point,
    /// How far past the edge.
    reach: i64,
}

impl Probe {
    /// `None` if the manifold pushes the body off the face. `centre` is the body's.
    pub(super) fn new(
        face: &TriangleFace<'_>,
        manifold: &ContactManifold,
        centre: Point,
        reach: i64,
    ) -> Option<Self> {
        if manifold.normal.dot(face.normal) >= OVER_AN_EDGE {
            return None;
        }
        let in_plane = |offset: Point| offset - face.normal.times(offset.along(face.normal));
        let deepest = manifold.points.iter().min_by_key(|point| point.separation)?;
        let start = face.corners[0] + in_plane(manifold.other_arm(deepest, face.corners[0]));
        // What is pushed straight down is under the face, and came through on the way to its centre.
        let push = Some(in_plane(manifold.normal.as_point())).filter(|it| !it.is_within(ONE / 64));
        let (direction, _) = push.unwrap_or(in_plane(-start)).direction_and_length()?;
        let exits =
            face.corners.iter().zip(face.triangle.outward).filter_map(|(&corner, outward)| {
                let rate = direction.dot(outward);
                (rate > ONE / 1024).then(|| div_ratio((corner - start).along(outward), rate))
            });
        let distance = exits.min()?.clamp(0, 200 * METRE) + reach;
        Some(Self { point: centre + start + direction.times(distance), reach })
    }

    /// Whether a triangle other than `own` carries the surface on, with a bend of under 27 degrees.
    pub(super) fn lands_on_another(&self, statics: &StaticGeometry<'_>, own: u32) -> bool {
        let (geometry, mut has_landed) = (&statics.colliders.parts.geometry, false);
        geometry.overlapping(&QuantizedAabb::of_line(self.point, self.point, self.reach), |item| {
            let mut buffer = None;
            has_landed |= geometry.triangle(item, &mut buffer).is_some_and(|triangle| {
                item != own
                    && statics.colliders.has(triangle.collider, statics.mask)
                    && self.lands_on(triangle)
            });
        });
        has_landed
    }

    fn lands_on(&self, triangle: &Triangle) -> bool {
        let offset = self.point - triangle.edges[0].start;
        offset.is_within(200 * METRE)
            && offset.along(triangle.normal).abs() <= self.reach / 2
            && triangle.outside(offset).iter().all(|&distance| distance >> 30 <= self.reach / 64)
    }
}
