//! Face contacts: the incident feature, clipped to the side planes of the reference face.

use super::RelativeSweep;
use super::manifold::{ContactManifold, ContactPoint, Polygon, clip, clip_to_slab};
use super::placed_polytope::PlacedPolytope;
use crate::body::shape::{PlacedShape, ShapeKind};
use crate::collision::Triangle;
use crate::math::units::{Point, Unit};

/// A triangle as a body at the origin sees it.
pub(super) struct TriangleFace<'a> {
    pub(super) triangle: &'a Triangle,
    pub(super) corners: [Point; 3],
    /// On the side of the body's centre.
    pub(super) normal: Unit,
}

impl<'a> TriangleFace<'a> {
    #[inline]
    pub(super) fn new(triangle: &'a Triangle, centre: Point) -> Self {
        let corners = triangle.corners().map(|corner| corner - centre);
        let is_behind = corners[0].along_exact(triangle.normal) > 0;
        Self {
            triangle,
            corners,
            normal: if is_behind { -triangle.normal } else { triangle.normal },
        }
    }

    /// How far it reaches in a direction.
    #[inline]
    pub(super) fn support(&self, direction: Unit) -> i64 {
        let [a, b, c] = self.corners.map(|corner| corner.along(direction));
        a.max(b).max(c)
    }

    pub(super) fn furthest_corner(&self, direction: Unit) -> Point {
        let [a, b, c] = self.corners;
        let further = |a: Point, b: Point| if (a - b).along_exact(direction) > 0 { a } else { b };
        further(further(a, b), c)
    }

    /// The point of it that is nearest the body's centre.
    pub(super) fn nearest_to_origin(&self) -> Point {
        if self.covers(Point::ZERO) {
            return self.normal.times(self.corners[0].along(self.normal));
        }
        let [a, b, c] = [0, 1, 2].map(|index| self.edge(index).nearest_to(Point::ZERO));
        let nearer = |a: Point, b: Point| if a.dot(a) < b.dot(b) { a } else { b };
        nearer(nearer(a, b), c)
    }

    /// Between the body and the triangle's plane.
    #[inline]
    pub(super) fn plane_separation(&self, body: &PlacedShape) -> i64 {
        -self.corners[0].along(self.normal) - body.extent(-self.normal)
    }

    /// Whether a point is over or under the face.
    pub(super) fn covers(&self, point: Point) -> bool {
        self.triangle.outside(point - self.corners[0]).iter().all(|&distance| distance <= 0)
    }

    /// Whether the body stays well beyond one of the edges.
    #[inline]
    pub(super) fn is_out_of_reach(&self, body: &PlacedShape, sweep: &RelativeSweep) -> bool {
        let Point { x, y, z } = sweep.travel.map(i64::abs);
        let outer_radius = body.shape.outer_radius + sweep.margin + x + y + z;
        self.triangle
            .outside(-self.corners[0])
            .iter()
            .any(|&distance| distance >> 30 > outer_radius)
    }

    /// The body on the side of the face that `normal` leaves.
    pub(super) fn manifold(
        &self,
        body: &PlacedShape,
        (normal, shift): (Unit, Point),
        sweep: &RelativeSweep,
    ) -> Option<ContactManifold> {
        let mut polygon = Polygon::new();
        body.incident_feature(normal, &mut polygon);
        for (&corner, &outward) in self.corners.iter().zip(&self.triangle.outward) {
            clip(&mut polygon, outward, (corner - shift).along(outward));
        }
        let level = (self.corners[0] - shift).along(normal);
        on_plane((&polygon, body.shape.radius), level, (normal, shift), sweep)
    }
}

/// The points of `polygon`, which is cut from the underside of the body's core, over a plane at
/// `level`. `radius` is the body's.
#[inline]
pub(super) fn on_plane(
    (polygon, radius): (&Polygon, i64),
    level: i64,
    (normal, shift): (Unit, Point),
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    if polygon.is_empty() {
        return None;
    }
    let down = normal.times(radius);
    let point = |&point: &Point| ContactPoint {
        arm: point - down,
        separation: point.along(normal) - level - radius,
    };
    ContactManifold::of((normal, shift), polygon.iter().map(point), sweep)
}

/// The points of `polygon`, which is cut from the other shape, under the body's own face. That lies
/// at `level` along the normal.
#[inline]
pub(super) fn under_plane(
    polygon: &Polygon,
    level: i64,
    (normal, shift): (Unit, Point),
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let point = |&point: &Point| {
        let separation = level - point.along(normal);
        ContactPoint { arm: point + normal.times(separation), separation }
    };
    let mut manifold = ContactManifold::of((normal, shift), polygon.iter().map(point), sweep);
    manifold.iter_mut().for_each(|it| it.is_own_face = true);
    manifold
}

impl PlacedShape<'_> {
    /// Which of a box's axes is most in line with a direction, and the cosine between them.
    pub(super) fn facing(&self, direction: Unit) -> (usize, i64) {
        let [x, y, z] = self.axes.map(|axis| axis.dot(direction));
        let (axis, cosine) = if y.abs() >= x.abs() { (1, y) } else { (0, x) };
        if z.abs() > cosine.abs() { (2, z) } else { (axis, cosine) }
    }

    /// One of its axes, turned to lead along `direction`.
    pub(super) fn axis_toward(&self, axis: usize, direction: Unit) -> Unit {
        if self.axes[axis].dot(direction) < 0 { -self.axes[axis] } else { self.axes[axis] }
    }

    /// Fills an empty polygon with the incident feature, from the centre: the face that leads most
    /// against `up`, or the core of a sphere or a capsule.
    pub(super) fn incident_feature(&self, up: Unit, polygon: &mut Polygon) {
        let half = self.shape.half.to_array();
        match self.shape.kind {
            ShapeKind::Sphere => polygon.push(Point::ZERO),
            ShapeKind::Capsule => {
                let end = self.axes[1].times(half[1]);
                polygon.extend([end, -end]);
            }
            ShapeKind::Box => {
                let (axis, cosine) = self.facing(up);
                let middle =
                    self.axes[axis].times(if cosine < 0 { half[axis] } else { -half[axis] });
                let [u, v] =
                    [(axis + 1) % 3, (axis + 2) % 3].map(|it| self.axes[it].times(half[it]));
                polygon.extend([middle + u + v, middle + u - v, middle - u - v, middle - u + v]);
            }
            ShapeKind::Hull => {
                PlacedPolytope::of(self, &mut Default::default()).incident_face(up, polygon);
            }
        }
    }

    /// Cuts away what is not over or under a box's faces on one axis.
    fn clip_to_face(&self, (centre, axis): (Point, usize), polygon: &mut Polygon, slop: i64) {
        for side in [(axis + 1) % 3, (axis + 2) % 3] {
            let (outward, half) = (self.axes[side], self.shape.half.to_array()[side]);
            clip_to_slab(polygon, (outward, centre.along(outward)), half, slop / 8);
        }
    }
}

/// A body on the face of a box, which is `offset` away, that `normal` leaves along `axis`.
pub(super) fn on_box(
    body: &PlacedShape,
    (other, offset, axis): (&PlacedShape, Point, usize),
    (normal, shift): (Unit, Point),
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (mut polygon, centre) = (Polygon::new(), offset - shift);
    body.incident_feature(normal, &mut polygon);
    other.clip_to_face((centre, axis), &mut polygon, sweep.slop);
    let level = centre.along(normal) + other.shape.half.to_array()[axis];
    on_plane((&polygon, body.shape.radius), level, (normal, shift), sweep)
}

/// Another shape's incident feature under the box's own face on `axis`.
pub(super) fn under_box(
    (body, axis): (&PlacedShape, usize),
    corners: impl IntoIterator<Item = Point>,
    (normal, shift): (Unit, Point),
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let mut polygon = Polygon::new();
    polygon.extend(corners.into_iter().map(|point| point - shift));
    body.clip_to_face((Point::ZERO, axis), &mut polygon, sweep.slop);
    under_plane(&polygon, -body.shape.half.to_array()[axis], (normal, shift), sweep)
}
