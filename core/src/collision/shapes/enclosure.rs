//! Whether a point is buried in a level, by the crossing number of rays along the axes.
//!
//! A mesh has no inside for other queries, so one that an edit has put around an object would cage it.

use alloc::vec::Vec;

use super::level::Level;
use crate::collision::broad_phase::QuantizedAabb;
use crate::math::Vec3;
use crate::math::units::{METRE, Point, WORLD_EDGE};

/// How far a sideways ray goes. A longer one would generate much of a large terrain.
const SIDEWAYS_REACH: i64 = 250 * METRE;

/// How a point lies in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    /// In the open, with a surface somewhere below it.
    Clear,
    /// In a closed mesh or a solid, under a heightfield, or under a surface with none below.
    Buried,
    /// With no surface above or below it.
    OverVoid,
}

impl Level {
    /// Only colliders that are in `mask`, and not among the sorted `off`, count.
    pub(crate) fn footing(&self, point: Vec3, mask: u32, off: &[u32]) -> Footing {
        let point = Point::of(point).clamped_to_world();
        let crossed = |axis, reach| {
            let mut colliders = self.crossings(point, axis, reach);
            colliders.retain(|it| {
                self.0.surfaces[*it as usize].is_in(mask) && off.binary_search(it).is_err()
            });
            colliders
        };
        let (above, below) = (crossed(1, 2 * WORLD_EDGE), crossed(1, -2 * WORLD_EDGE));
        if below.is_empty() {
            return if above.is_empty() { Footing::OverVoid } else { Footing::Buried };
        }
        let mut around: Vec<u32> = odd(&above).collect();
        if around.iter().any(|&it| self.is_heightfield(it)) {
            return Footing::Buried;
        }
        // The ray down does not count: a rock that is sunk into the ground often has no bottom.
        for (axis, sign) in [(0, 1), (0, -1), (2, 1), (2, -1)] {
            if !around.is_empty() {
                let beside: Vec<u32> = odd(&crossed(axis, sign * SIDEWAYS_REACH)).collect();
                around.retain(|collider| beside.binary_search(collider).is_ok());
            }
        }
        if around.is_empty() { Footing::Clear } else { Footing::Buried }
    }

    fn is_heightfield(&self, collider: u32) -> bool {
        let source = &self.0.source;
        source.shapes[source.instances[collider as usize].shape as usize].as_heightfield().is_some()
    }

    /// The collider of each triangle that a ray crosses, in order of index. The ray goes `reach`
    /// along an axis, which may be negative.
    fn crossings(&self, start: Point, axis: usize, reach: i64) -> Vec<u32> {
        let (geometry, mut colliders) = (&self.0.geometry, Vec::new());
        let mut end = start.to_array();
        end[axis] += reach;
        let end = Point::new(end[0], end[1], end[2]).clamped_to_world();
        geometry.overlapping(&QuantizedAabb::of_line(start, end, 0), |item| {
            if let Some(triangle) = geometry.triangle(item, &mut None)
                && side_of_crossing(triangle.corners().map(|it| it - start), axis)
                    == Some(reach > 0)
            {
                colliders.push(triangle.collider);
            }
        });
        colliders.sort_unstable();
        colliders
    }
}

/// The colliders that come an odd number of times in a sorted list.
fn odd(colliders: &[u32]) -> impl Iterator<Item = u32> {
    colliders.chunk_by(u32::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0])
}

/// If a triangle crosses an axis of its coordinates, whether it does so on the positive side.
fn side_of_crossing(corners: [Point; 3], axis: usize) -> Option<bool> {
    let [a, b, c] =
        corners.map(|it| [0, 1, 2].map(|turn| i128::from(it.to_array()[(axis + turn) % 3])));
    // 41 + 41 bits. The last two terms shift the axis a little, so that it meets exactly one of the
    // triangles around an edge or a corner.
    let areas = [(b, c), (c, a), (a, b)]
        .map(|(p, q)| [p[1] * q[2] - p[2] * q[1], p[2] - q[2], q[1] - p[1]]);
    let signs = areas.map(|area| area.cmp(&[0; 3]));
    // 82 + 41 bits, and 2 for the sum.
    let along = areas[0][0].abs() * a[0] + areas[1][0].abs() * b[0] + areas[2][0].abs() * c[0];
    (signs[0].is_ne() && signs == [signs[0]; 3]).then_some(along > 0)
}
