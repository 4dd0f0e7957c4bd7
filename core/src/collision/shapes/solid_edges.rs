//! The edges of cuboids and convex hulls, without the diagonals of their flat faces.

use core::convert::Infallible;

use arrayvec::ArrayVec;

use super::level::LevelData;
use super::shape::Shape;
use crate::collision::narrow_phase::normal_of;
use crate::math::Transform;
use crate::math::units::{ONE, Point, Unit};

/// Triangles whose normals are within a quarter of a degree are of one face. Vertices are snapped,
/// so a slanted face is never exactly flat.
const SAME_FACE: i64 = ONE - ONE / 100_000;
/// A closed hull of n vertices has under 2n triangles.
const MAX_TRIANGLES: usize = 2 * Shape::MAX_HULL_POINTS as usize;

impl LevelData {
    /// Visits each edge of a solid collider once, in the level's coordinates.
    pub(crate) fn solid_edges(&self, collider: u32, mut visit: impl FnMut(Point, Point)) {
        let instance = &self.source.instances[collider as usize];
        let mut faces = ArrayVec::<([Point; 3], Unit), MAX_TRIANGLES>::new();
        let shape = &self.source.shapes[instance.shape as usize];
        let Ok(()) = shape.try_each_triangle::<Infallible>(1, |corners| {
            faces.extend(normal_of(corners).map(|normal| (corners, normal)));
            Ok(())
        });
        // Each side is a triangle's index times three, plus a corner's. Sorting pairs them up.
        let ends = |&side: &u16| {
            let (corners, first) = (&faces[usize::from(side / 3)].0, usize::from(side % 3));
            [corners[first], corners[(first + 1) % 3]]
        };
        let key = |side: &u16| {
            let [a, b] = ends(side).map(Point::to_array);
            (a.min(b), a.max(b))
        };
        let mut sides: ArrayVec<u16, { 3 * MAX_TRIANGLES }> = (0..3 * faces.len() as u16).collect();
        sides.sort_unstable_by_key(key);
        let (transform, normal) =
            (Transform::of(&instance.pose), |side: u16| faces[usize::from(side / 3)].1);
        for pair in sides.chunk_by(|a, b| key(a) == key(b)) {
            if !matches!(*pair, [a, b] if normal(a).dot(normal(b)) > SAME_FACE) {
                let [from, to] = ends(&pair[0]).map(|end| transform.point_out(end));
                visit(from, to);
            }
        }
    }
}
