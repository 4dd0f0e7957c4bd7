//! An oriented bounding box (OBB) as the shape of a query, against one primitive.
//!
//! Triangles take the separating axis test (SAT), swept for a cast. Capsules take the closest points
//! of a segment and a box, and conservative advancement. Every product is 128 bits wide, so a box
//! may have any size and be at any distance.

use arrayvec::ArrayVec;

use super::primitive::{Capsule, ClosestPoints, Contact, Primitive, Segment, Triangle};
use super::shape_cast::{TOUCHING, conservative_advancement};
use crate::collision::broad_phase::Aabb;
use crate::math::Transform;
use crate::math::units::{Point, Unit, div_ratio, times_far};

/// A cosine up to this, in 2^-30, is rounding. Without it, a box that slides along a tilted floor
/// would hit the floor at once.
const PARALLEL: i64 = 4;

/// Lengths are in 2^-24 m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub(crate) centre: Point,
    pub(crate) axes: [Unit; 3],
    half: Point,
}

/// How far the box is from another shape along one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Out of the other shape, toward the box.
    pub(crate) normal: Unit,
    /// Negative where the two overlap.
    pub(crate) gap: i64,
}

impl Separation {
    /// The one with the wider gap. A tie within rounding keeps `self`, so faces are tried first.
    pub(crate) fn or_wider(self, other: Self) -> Self {
        if other.gap > self.gap + TOUCHING / 4 { other } else { self }
    }
}

impl OrientedBox {
    pub(crate) fn new(transform: &Transform, half: Point) -> Self {
        Self {
            centre: transform.origin,
            axes: [Unit::X, Unit::UP, Unit::Z].map(|axis| transform.unit_out(axis)),
            // A box with no thickness could slip between two triangles.
            half: half.map(|each| each.max(2 * TOUCHING)),
        }
    }

    /// This box, taken into the local coordinates of `transform`.
    pub(crate) fn seen_from(&self, transform: &Transform) -> Self {
        let axes = self.axes.map(|axis| transform.unit_in(axis));
        Self { centre: transform.point_in(self.centre), axes, ..*self }
    }

    pub(crate) fn moved(&self, direction: Unit, distance: i64) -> Self {
        Self { centre: self.centre + direction.times_far(distance), ..*self }
    }

    /// The support function: how far the box reaches from its centre in a direction.
    pub(crate) fn extent(&self, direction: Unit) -> i64 {
        let shares = self.axes.map(|axis| axis.dot(direction).abs());
        self.half.along_far(Unit::from_array(shares))
    }

    /// The half extents of the box's AABB, with a margin for rounding.
    pub(crate) fn aabb_half(&self) -> Point {
        let [x, y, z] = [Unit::X, Unit::UP, Unit::Z].map(|axis| self.extent(axis));
        Point::new(x, y, z) + Point::splat(self.rounding())
    }

    /// More than the error in an [`extent`](Self::extent).
    pub(crate) fn rounding(&self) -> i64 {
        TOUCHING + (self.half.max_abs() >> 26)
    }

    pub(crate) fn aabb(&self) -> Aabb {
        Aabb { min: self.centre, max: self.centre }.grown(self.aabb_half())
    }

    /// The directions that are at right angles to an edge and to one of the box's own.
    pub(crate) fn edge_axes(&self, edge: Unit) -> impl Iterator<Item = Unit> {
        let across = move |&axis| Some(edge.cross(axis).as_point().direction_and_length()?.0);
        self.axes.iter().filter_map(across)
    }

    /// The separations from the convex hull of `corners`, both ways along an axis.
    fn separations(&self, corners: &[Point], axis: Unit) -> [Separation; 2] {
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        for &corner in corners {
            let height = (corner - self.centre).along_far(axis);
            (low, high) = (low.min(height), high.max(height));
        }
        let extent = self.extent(axis);
        [
            Separation { normal: axis, gap: -high - extent },
            Separation { normal: -axis, gap: low - extent },
        ]
    }

    /// Along each of the 13 axes that can separate a triangle from a box, the triangle's normal first.
    fn separations_from(&self, triangle: &Triangle) -> impl Iterator<Item = Separation> {
        let (corners, edges) = (triangle.corners(), triangle.edges.iter());
        let faces = [triangle.normal].into_iter().chain(self.axes);
        let axes = faces.chain(edges.flat_map(|edge| self.edge_axes(edge.direction)));
        axes.flat_map(move |axis| self.separations(&corners, axis))
    }

    /// The part of a triangle that is within `margin` of being in the box, by Sutherland-Hodgman
    /// clipping.
    pub(crate) fn clip(&self, corners: [Point; 3], margin: i64) -> ArrayVec<Point, 12> {
        let mut polygon: ArrayVec<Point, 12> = corners.into_iter().collect();
        for (axis, half) in self.axes.into_iter().zip(self.half.to_array()) {
            for outward in [axis, -axis] {
                let height =
                    |point: Point| (point - self.centre).along_far(outward) - half - margin;
                let whole = polygon.take();
                for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
                    let (first, last) = (height(from), height(to));
                    let crossing = ((first <= 0) != (last <= 0))
                        .then(|| from + (to - from).share(first.abs(), (first - last).abs()));
                    // Only rounding can give more than nine corners, and the extra ones add nothing.
                    let room = polygon.remaining_capacity();
                    polygon.extend(
                        (first <= 0).then_some(from).into_iter().chain(crossing).take(room),
                    );
                }
            }
        }
        polygon
    }

    /// The middle of where the box touches a surface. `clip` visits the corners of the parts of the
    /// surface that are within a margin of the box.
    pub(crate) fn middle_of_patch(&self, clip: impl Fn(i64, &mut dyn FnMut(Point))) -> Point {
        // After a long cast, rounding can leave the box micrometres short, so the margin grows.
        let patch = |round: u32| {
            let (mut sum, mut count) = (Point::ZERO, 0);
            clip(TOUCHING << (2 * round), &mut |corner| (sum, count) = (sum + corner, count + 1));
            (count > 0).then(|| sum.map(|each| each / count))
        };
        (0..16).find_map(patch).unwrap_or(self.centre)
    }

    /// For a box that just touches the triangle.
    fn contact_on(&self, triangle: &Triangle, normal: Unit) -> Contact {
        let point = self.middle_of_patch(|margin, visit| {
            self.clip(triangle.corners(), margin).into_iter().for_each(visit);
        });
        Contact { point, normal, on_face: normal == triangle.normal || normal == -triangle.normal }
    }

    /// The box's point that is closest to a segment.
    fn closest_to(&self, segment: &Segment) -> Point {
        let [x, y, z] = self.axes.map(|axis| (segment.start - self.centre).along_far(axis));
        let start = Point::new(x, y, z);
        let direction = Unit::from_array(self.axes.map(|axis| segment.direction.dot(axis)));
        let at = |along: i64| start + direction.times_far(along);
        let clamped = |point: Point| point.zip(self.half, |each, half| each.clamp(-half, half));
        // The slope of the squared distance rises along the segment, in straight pieces that meet
        // where the segment crosses a face's plane. Budget: 2^78, times a length of 2^41.
        let with_slope =
            |along: i64| (along, (at(along) - clamped(at(along))).dot(direction.as_point()) >> 10);
        let (mut low, mut high) = (with_slope(0), with_slope(segment.length));
        let along = if low.1 >= 0 {
            low.0
        } else if high.1 <= 0 {
            high.0
        } else {
            let [start, half, speed] =
                [start, self.half, direction.as_point()].map(Point::to_array);
            for axis in (0..3).filter(|&axis| speed[axis] != 0) {
                for plane in [-half[axis], half[axis]] {
                    let ahead = (plane - start[axis]) * speed[axis].signum();
                    let along = div_ratio(ahead, speed[axis].abs());
                    if low.0 < along && along < high.0 {
                        let crossing = with_slope(along);
                        *if crossing.1 < 0 { &mut low } else { &mut high } = crossing;
                    }
                }
            }
            low.0 + (i128::from(high.0 - low.0) * low.1 / (low.1 - high.1)) as i64
        };
        let parts = self.axes.into_iter().zip(clamped(at(along)).to_array());
        parts.fold(self.centre, |point, (axis, length)| point + axis.times_far(length))
    }

    fn closest_to_axis_of(&self, capsule: &Capsule) -> Point {
        // Only the part of the axis beside the box matters, and the rest would cost precision.
        self.closest_to(&capsule.axis_near(self.centre, self.extent(capsule.axis.direction) + 1))
    }

    fn closest_points(&self, capsule: &Capsule) -> ClosestPoints {
        let nearest = self.closest_to_axis_of(capsule);
        let (normal, distance) = capsule.surface_toward(nearest);
        if distance + capsule.radius > 4 * TOUCHING {
            let point = nearest - normal.times_far(distance);
            return ClosestPoints { distance, contact: Contact { point, normal, on_face: false } };
        }
        // The axis is in the box, so there are no closest points, and SAT gives the way out.
        let ends = [capsule.axis.start, capsule.axis.end()];
        let axes = self.axes.into_iter().chain(self.edge_axes(capsule.axis.direction));
        let separations = axes.flat_map(|axis| self.separations(&ends, axis));
        let Separation { normal, gap } =
            separations.fold(Separation { normal, gap: i64::MIN }, Separation::or_wider);
        let distance = gap - capsule.radius;
        let nearest = self.moved(normal, -distance).closest_to_axis_of(capsule);
        let point = capsule.axis_point(nearest) + normal.times_far(capsule.radius);
        ClosestPoints { distance, contact: Contact { point, normal, on_face: false } }
    }

    /// The minimum translation that frees the box from a primitive, if the two overlap or touch.
    pub(crate) fn penetration(&self, primitive: Primitive<'_>) -> Option<ClosestPoints> {
        let triangle = match primitive {
            Primitive::Triangle(triangle) => triangle,
            Primitive::Capsule(capsule) => {
                return Some(self.closest_points(capsule)).filter(|it| it.distance <= 0);
            }
        };
        let none = Separation { normal: triangle.normal, gap: i64::MIN };
        let Separation { normal, gap } = self
            .separations_from(triangle)
            .try_fold(none, |widest, each| (each.gap <= 0).then(|| widest.or_wider(each)))?;
        let contact = self.moved(normal, -gap).contact_on(triangle, normal);
        Some(ClosestPoints { distance: gap, contact })
    }

    /// The shape cast, under the rules of [`Primitive::sweep`].
    pub(crate) fn sweep(
        &self,
        primitive: Primitive<'_>,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        match primitive {
            Primitive::Triangle(triangle) if !triangle.opposes(direction) => None,
            Primitive::Triangle(triangle) => {
                self.sweep_triangle(triangle, direction, limit).filter(|(moved, contact)| {
                    triangle.is_touched_in_front(contact.normal)
                        && (*moved > 0 || !triangle.has_behind(self.centre))
                })
            }
            Primitive::Capsule(capsule) => conservative_advancement(direction, limit, |moved| {
                self.moved(direction, moved).closest_points(capsule)
            }),
        }
    }

    /// The two meet when the last gap closes, unless another has opened by then.
    fn sweep_triangle(
        &self,
        triangle: &Triangle,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        // A box that slides on its edge would catch on the seams of a floor. So a hit needs a span
        // of the way in which every overlap is deeper than `TOUCHING`.
        let (mut sinks, mut leaves, mut enters) = (0, i64::MAX, 0);
        // The gap that closes last, and how far the box has gone then.
        let mut last: Option<(Unit, i64)> = None;
        for Separation { normal, gap } in self.separations_from(triangle) {
            let closing = -normal.dot(direction);
            if gap < -TOUCHING {
                if closing < 0 {
                    leaves = leaves.min(div_ratio(-gap - TOUCHING, -closing));
                }
            } else if closing <= PARALLEL {
                return None;
            } else {
                let closes = div_ratio(gap.max(0), closing);
                if last.is_none_or(|(_, moved)| gap - times_far(moved, closing) > TOUCHING) {
                    last = Some((normal, closes));
                }
                (enters, sinks) =
                    (enters.max(closes), sinks.max(div_ratio(gap + TOUCHING, closing)));
            }
            if enters > limit || sinks > leaves {
                return None;
            }
        }
        let Some((normal, _)) = last else {
            return Some((0, self.penetration(Primitive::Triangle(triangle))?.contact));
        };
        Some((enters, self.moved(direction, enters).contact_on(triangle, normal)))
    }
}
