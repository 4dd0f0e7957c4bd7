//! A hull or a box in the coordinates of one contact: its support function, faces and edges.

use super::RelativeSweep;
use super::capsules::Segment;
use super::clipping::{on_plane, under_plane};
use super::manifold::{ContactManifold, Polygon, clip};
use crate::body::polytope::{BoxBuffer, Edge, Face, Polytope};
use crate::body::shape::PlacedShape;
use crate::math::Transform;
use crate::math::units::{Point, Unit};

#[derive(Clone, Copy)]
pub(super) struct PlacedPolytope<'a> {
    pub(super) local: Polytope<'a>,
    pub(super) transform: Transform,
}

impl<'a> PlacedPolytope<'a> {
    /// The shape, turned as it is, at the origin. A box's numbers are put in `buffer`.
    #[inline]
    pub(super) fn of(shape: &PlacedShape<'a>, buffer: &'a mut BoxBuffer) -> Self {
        Self { local: shape.polytope(buffer), transform: shape.turn() }
    }

    /// The vertex that lies furthest in a direction.
    #[inline]
    pub(super) fn support(&self, direction: Unit) -> Point {
        self.transform.near_point_out(self.local.support(self.transform.unit_in(direction)).0)
    }

    #[inline]
    pub(super) fn normal(&self, face: &Face) -> Unit {
        self.transform.unit_out(face.normal)
    }

    #[inline]
    pub(super) fn vertex(&self, index: u8) -> Point {
        self.transform.near_point_out(self.local.vertex(index))
    }

    pub(super) fn segment(&self, edge: &Edge) -> Segment {
        let local = Segment::of_edge(&self.local, edge);
        let direction = self.transform.unit_out(local.direction);
        Segment { middle: self.transform.near_point_out(local.middle), direction, ..local }
    }

    /// Of an edge's two faces, the one that looks most nearly in a direction, with the cosine.
    pub(super) fn facing(&self, edge: &Edge, direction: Unit) -> (&'a Face, i64) {
        let direction = self.transform.unit_in(direction);
        let [a, b] = edge.faces.map(|index| &self.local.faces[usize::from(index)]);
        let (first, second) = ((a, a.normal.dot(direction)), (b, b.normal.dot(direction)));
        if first.1 >= second.1 { first } else { second }
    }

    /// Fills an empty polygon with the incident face: the one at the bottom, if `up` is up.
    pub(super) fn incident_face(&self, up: Unit, polygon: &mut Polygon) {
        let face = self.local.incident_face(self.transform.unit_in(-up));
        for corner in self.local.corners_of(face) {
            polygon.push(self.vertex(corner.vertex));
        }
    }

    /// Cuts away what is not over or under a face, once the polytope has moved by `shift`.
    fn clip_to(&self, face: &Face, shift: Point, polygon: &mut Polygon) {
        let origin = self.transform.origin + shift;
        for corner in self.local.corners_of(face) {
            let outward = self.transform.unit_out(corner.outward);
            let limit = self.local.vertex(corner.vertex).along(corner.outward);
            clip(polygon, outward, limit + origin.along(outward));
        }
    }

    /// The manifold of the first shape on a face of this one, the second. `polygon` and `radius` are
    /// the first shape's incident feature and radius.
    pub(super) fn bear(
        &self,
        face: &Face,
        (polygon, radius): (&mut Polygon, i64),
        shift: Point,
        sweep: &RelativeSweep,
    ) -> Option<ContactManifold> {
        self.clip_to(face, -shift, polygon);
        let normal = self.normal(face);
        let level = (self.vertex(face.vertex) - shift).along(normal);
        on_plane((polygon, radius), level, (normal, shift), sweep)
    }

    /// The manifold of a face of this shape, the first, on the second shape's incident feature.
    pub(super) fn rest_on(
        &self,
        face: &Face,
        polygon: &mut Polygon,
        shift: Point,
        sweep: &RelativeSweep,
    ) -> Option<ContactManifold> {
        polygon.iter_mut().for_each(|point| *point = *point - shift);
        self.clip_to(face, Point::ZERO, polygon);
        let normal = -self.normal(face);
        under_plane(polygon, self.vertex(face.vertex).along(normal), (normal, shift), sweep)
    }
}

impl Segment {
    /// In the polytope's own coordinates.
    #[inline]
    pub(super) fn of_edge(polytope: &Polytope<'_>, edge: &Edge) -> Self {
        let [start, end] = edge.ends.map(|vertex| polytope.vertex(vertex));
        let half = (end - start).along(edge.direction) / 2;
        Self { middle: (start + end).map(|sum| sum >> 1), direction: edge.direction, half }
    }
}
