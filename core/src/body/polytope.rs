//! Convex polytopes as the separating axis test reads them: vertices, faces, and edges that know
//! their two faces, which makes each edge an arc of the Gauss map.

use super::planes::{Planes, faces_under};
use crate::math::units::{ONE, Point, Unit, round_off};

/// An offset from a polytope's centre, in steps of 2^-24 m. Its products are of 32 bits by 32.
pub(super) type Vertex = [i32; 3];

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub(super) normal: Unit,
    /// The vertex that lies furthest along the normal, and so in the face's plane.
    pub(super) vertex: u8,
    pub(super) corner_count: u8,
    pub(super) first_corner: u16,
}

/// A corner of a face, with the side that leads to the next corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) vertex: u8,
    /// The normal of the side plane.
    pub(super) outward: Unit,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) ends: [u8; 2],
    pub(super) faces: [u16; 2],
    /// From the first end to the second.
    pub(super) direction: Unit,
}

/// Room for what a box has of its own.
#[derive(Default)]
pub(super) struct BoxBuffer(Option<([Vertex; 8], [Planes; 1])>);

/// A hull or a box, in its own coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Polytope<'a> {
    pub(super) vertices: &'a [Vertex],
    pub(super) faces: &'a [Face],
    /// Of the faces.
    pub(super) planes: &'a [Planes],
    pub(super) corners: &'a [Corner],
    pub(super) edges: &'a [Edge],
    /// How far behind a face's plane its corners may lie.
    pub(super) tolerance: i64,
}

impl<'a> Polytope<'a> {
    /// The box with these half extents, whose numbers are put in `buffer`.
    #[inline]
    pub(super) fn cuboid(half: Point, buffer: &'a mut BoxBuffer) -> Self {
        let ((faces, planes, corners, edges), half) = (&BOX, half.to_array());
        let (vertices, planes) = buffer.0.insert(([[0; 3]; 8], [*planes]));
        for (index, vertex) in vertices.iter_mut().enumerate() {
            let part = |axis: usize| half[axis] as i32 * (2 * (index >> axis & 1) as i32 - 1);
            *vertex = [part(0), part(1), part(2)];
        }
        (0..faces.len()).for_each(|face| planes[0].set_level(face, half[face / 2]));
        Self { vertices, faces, planes, corners, edges, tolerance: 0 }
    }

    #[inline(always)]
    pub(super) fn vertex(&self, index: u8) -> Point {
        widen(self.vertices[usize::from(index)])
    }

    #[inline]
    pub(super) fn corners_of(&self, face: &Face) -> &'a [Corner] {
        &self.corners[usize::from(face.first_corner)..][..usize::from(face.corner_count)]
    }

    #[inline(always)]
    pub(super) fn normals_of(&self, edge: &Edge) -> [Unit; 2] {
        let [first, second] = edge.faces;
        [self.faces[usize::from(first)].normal, self.faces[usize::from(second)].normal]
    }

    /// How far in front of a face's plane a point is. Budget: the point is within 400 m.
    #[inline(always)]
    pub(super) fn height(&self, face: &Face, point: Point) -> i64 {
        (point - self.vertex(face.vertex)).along_exact(face.normal) >> 30
    }

    /// Whether a point is over or under a face.
    pub(super) fn covers(&self, face: &Face, point: Point) -> bool {
        let is_inside = |it: &Corner| (point - self.vertex(it.vertex)).along_exact(it.outward) <= 0;
        self.corners_of(face).iter().all(is_inside)
    }

    /// The support function: the vertex that lies furthest in a direction, and how far that is.
    #[inline]
    pub(super) fn support(&self, direction: Unit) -> (Point, i64) {
        let (index, reach) = support_index(self.vertices, direction);
        (self.vertex(index), reach)
    }

    /// Of the faces at the vertex that lies furthest in a direction, the one that looks most nearly
    /// that way. The best of all faces could lack that vertex, and so miss the deepest contact.
    pub(super) fn incident_face(&self, direction: Unit) -> &'a Face {
        let (deepest, _) = self.support(direction);
        let mut best = (i64::MIN, &self.faces[0]);
        let around = faces_under(self.planes, (deepest, -self.tolerance - 8));
        around.try_each(self.faces.len(), |index| {
            let face = &self.faces[index];
            let cosine = face.normal.as_point().along_exact(direction);
            best = core::hint::select_unpredictable(cosine > best.0, (cosine, face), best);
            Some(())
        });
        best.1
    }
}

#[inline(always)]
pub(super) fn widen([x, y, z]: Vertex) -> Point {
    Point::new(x.into(), y.into(), z.into())
}

/// The index of the vertex that lies furthest in a direction, and how far that is.
#[inline]
pub(super) fn support_index(vertices: &[Vertex], direction: Unit) -> (u8, i64) {
    // The index rides in the low byte, so that the search is one maximum, with no branch.
    let mut best = i64::MIN;
    for (index, &vertex) in vertices.iter().enumerate() {
        best = best.max(widen(vertex).along_exact(direction) & !255 | index as i64);
    }
    (best as u8, round_off(best, 30))
}

/// Any box. Vertex `i` is on the positive side of x, y and z by its bits 0, 1 and 2. Face
/// `2 * axis` looks against that axis, and the next face along it.
static BOX: ([Face; 6], Planes, [Corner; 24], [Edge; 12]) = {
    const fn along(axis: usize, is_positive: bool) -> Unit {
        let mut parts = [0; 3];
        parts[axis] = if is_positive { ONE } else { -ONE };
        Unit::from_array(parts)
    }
    let mut faces = [Face { normal: Unit::X, vertex: 0, corner_count: 4, first_corner: 0 }; 6];
    let mut corners = [Corner { vertex: 0, outward: Unit::X }; 24];
    let (mut planes, half_arc_cosine) = (Planes::NONE, (ONE * ONE / 2).isqrt() as i32);
    let mut edges = [Edge { ends: [0; 2], faces: [0; 2], direction: Unit::X }; 12];
    let mut index = 0;
    while index < corners.len() {
        let (face, step) = (index / 4, index % 4);
        let (axis, side) = (face / 2, face % 2);
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (on_u, on_v) = [(0, 0), (1, 0), (1, 1), (0, 1)][step];
        let vertex = (side << axis | on_u << u | on_v << v) as u8;
        let outward = if step % 2 == 0 { along(v, on_v == 1) } else { along(u, on_u == 1) };
        corners[index] = Corner { vertex, outward };
        (faces[face].normal, faces[face].vertex) = (along(axis, side == 1), vertex);
        faces[face].first_corner = 4 * face as u16;
        planes.set(face, (faces[face].normal, 0), half_arc_cosine);
        let edge = &mut edges[4 * axis + step];
        (edge.ends[side], edge.direction) = (vertex, along(axis, true));
        edge.faces = [(2 * u + on_u) as u16, (2 * v + on_v) as u16];
        index += 1;
    }
    (faces, planes, corners, edges)
};
