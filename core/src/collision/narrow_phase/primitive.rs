//! Triangles and capsules, the two primitives that every shape is made of, with what queries need
//! precomputed.

use crate::collision::broad_phase::QuantizedAabb;
use crate::math::Transform;
use crate::math::units::{METRE, ONE, Point, Unit, round_off};

/// Longer triangles are cut up. That keeps offsets from a triangle to a nearby character under 512
/// m, so that their products with a direction fit 64 bits.
pub(crate) const LONGEST_EDGE: i64 = 200 * METRE;

/// A line segment, which may have no length: a triangle's edge, or a capsule's axis.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(PartialEq))]
pub(crate) struct Segment {
    pub(crate) start: Point,
    /// In 2^-24 m.
    pub(crate) length: i64,
    pub(crate) direction: Unit,
    /// The x and z of the horizontal direction, normalized, in 2^-30.
    heading: [i32; 2],
    /// The cosine of the angle to the horizontal, in 2^-30: 0 for a vertical segment.
    run: i32,
}

impl Segment {
    pub(crate) fn between(start: Point, end: Point) -> Self {
        let (direction, length) = (end - start).direction_and_length().unwrap_or((Unit::UP, 0));
        Self::new(start, direction, length)
    }

    pub(crate) fn new(start: Point, direction: Unit, length: i64) -> Self {
        let (heading, run) = direction.horizontal().unwrap_or((Unit::X, 0));
        let heading = [heading.x() as i32, heading.z() as i32];
        Self { start, length, direction, heading, run: run as i32 }
    }

    /// [`between`](Self::between), for a caller that may know the square roots already: number 0 for
    /// the length, and number 1 for the heading.
    #[inline(always)]
    pub(super) fn between_by(
        start: Point,
        end: Point,
        mut root: impl FnMut(usize, u64) -> i64,
    ) -> Self {
        let along = (end - start).direction_and_length_by(|square| root(0, square));
        let (direction, length) = along.unwrap_or((Unit::UP, 0));
        let (heading, run) = if direction.y() == 0 {
            (direction, ONE)
        } else {
            let level = direction.as_point().with_y(0);
            level.direction_and_length_by(|square| root(1, square)).unwrap_or((Unit::X, 0))
        };
        let heading = [heading.x() as i32, heading.z() as i32];
        Self { start, length, direction, heading, run: run as i32 }
    }

    pub(crate) fn end(&self) -> Point {
        self.start + self.direction.times_far(self.length)
    }

    pub(crate) fn run(&self) -> i64 {
        self.run.into()
    }

    /// The horizontal perpendicular. For a triangle's edge, it leads out of the triangle.
    pub(crate) fn across(&self) -> Unit {
        let [x, z] = self.heading.map(i64::from);
        Unit::from_array([-z, 0, x])
    }

    /// In the xz plane, how far `point` is along the segment and how far [across](Self::across).
    /// Budget: `point` is within 512 m of the start.
    #[inline(always)]
    pub(crate) fn offset_xz(&self, point: Point) -> (i64, i64) {
        let (x, z) = (i64::from(self.heading[0]), i64::from(self.heading[1]));
        let offset = point - self.start;
        (round_off(offset.x * x + offset.z * z, 30), round_off(offset.z * x - offset.x * z, 30))
    }

    /// This segment, taken from the local coordinates of `transform` to its parent's.
    pub(crate) fn placed(&self, transform: &Transform) -> Self {
        self.moved(transform.point_out(self.start), transform.unit_out(self.direction))
    }

    /// This segment, taken into the local coordinates of `transform`.
    pub(crate) fn seen_from(&self, transform: &Transform) -> Self {
        self.moved(transform.point_in(self.start), transform.unit_in(self.direction))
    }

    fn moved(&self, start: Point, direction: Unit) -> Self {
        if direction == self.direction {
            Self { start, ..*self }
        } else {
            Self::new(start, direction, self.length)
        }
    }
}

/// A triangle, which blocks from both sides unless it is one-sided.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(PartialEq))]
#[repr(C, align(64))] // Most tests end by the first corner, which is within two cache lines.
pub(crate) struct Triangle {
    /// The face normal, flipped so that it never points down. The edges wind around it.
    pub(crate) normal: Unit,
    /// The index of its collider in the level.
    pub(crate) collider: u32,
    /// The lowest corner's y, in 2^-24 m.
    pub(crate) bottom: i64,
    /// The highest corner's y.
    pub(crate) top: i64,
    /// From the first corner to the edge that faces it, in steps of 2^-54 m.
    pub(crate) altitude: i64,
    /// For each edge, the direction in the plane that leads out of the triangle.
    pub(crate) outward: [Unit; 3],
    /// Whether the corners were given winding around the opposite of `normal`.
    pub(super) is_flipped: bool,
    /// Whether only its [front](Self::front) blocks.
    pub(crate) is_one_sided: bool,
    pub(crate) edges: [Segment; 3],
}

/// The unit normal that the corners wind around. `None` if they enclose no area.
pub(crate) fn normal_of([a, b, c]: [Point; 3]) -> Option<Unit> {
    Unit::of_wide((b - a).cross(c - a))
}

impl Triangle {
    pub(crate) fn new(corners: [Point; 3], collider: u32) -> Option<Self> {
        Some(Self::with_normal(corners, normal_of(corners)?, collider))
    }

    /// For corners that are known to enclose an area, as a heightfield's do.
    pub(crate) fn with_area(corners: [Point; 3], collider: u32) -> Self {
        Self::with_normal(corners, normal_of(corners).unwrap_or(Unit::UP), collider)
    }

    #[inline]
    fn with_normal([a, b, c]: [Point; 3], normal: Unit, collider: u32) -> Self {
        let is_flipped = normal.y() < 0;
        let (normal, b, c) = if is_flipped { (-normal, c, b) } else { (normal, b, c) };
        let edges = [Segment::between(a, b), Segment::between(b, c), Segment::between(c, a)];
        Self { is_flipped, ..Self::from_edges(normal, edges, collider) }
    }

    #[inline(always)]
    pub(super) fn from_edges(normal: Unit, edges: [Segment; 3], collider: u32) -> Self {
        let [a, b, c] = edges.each_ref().map(|edge| edge.start.y);
        let outward = edges.each_ref().map(|edge| edge.direction.cross(normal));
        let altitude = (edges[1].start - edges[0].start).along_exact(outward[1]);
        let (bottom, top) = (a.min(b).min(c), a.max(b).max(c));
        let (is_flipped, is_one_sided) = (false, false);
        Self { normal, collider, bottom, top, altitude, outward, is_flipped, is_one_sided, edges }
    }

    #[inline(always)]
    pub(crate) const fn with_one_side(self, is_one_sided: bool) -> Self {
        Self { is_one_sided, ..self }
    }

    /// How far outside each edge a point is, given its offset from the first corner, in steps of
    /// 2^-54 m. Budget: the point is within 512 m of every corner.
    #[inline(always)]
    pub(crate) const fn outside(&self, offset: Point) -> [i64; 3] {
        let [first, second, third] = self.outward;
        [
            offset.along_exact(first),
            offset.along_exact(second) - self.altitude,
            offset.along_exact(third),
        ]
    }

    /// Whether a point is straight over or under this triangle, which must be horizontal.
    #[inline(always)]
    pub(crate) fn contains_xz(&self, point: Point) -> bool {
        let [first, second, third] = self.outside((point - self.edges[0].start).with_y(0));
        first.max(second).max(third) <= 0
    }

    pub(crate) fn corners(&self) -> [Point; 3] {
        self.edges.each_ref().map(|edge| edge.start)
    }

    /// This triangle, taken from the local coordinates of `transform` to its parent's.
    pub(crate) fn placed(&self, transform: &Transform) -> Self {
        if !transform.is_turned() {
            let mut shifted = *self;
            shifted.edges.iter_mut().for_each(|edge| edge.start = edge.start + transform.origin);
            (shifted.bottom, shifted.top) =
                (self.bottom + transform.origin.y, self.top + transform.origin.y);
            return shifted;
        }
        let normal = transform.unit_out(self.normal);
        let edges = self.edges.each_ref().map(|edge| edge.placed(transform));
        let Self { collider, is_flipped, is_one_sided, .. } = *self;
        if normal.y() >= 0 {
            return Self { is_flipped, is_one_sided, ..Self::from_edges(normal, edges, collider) };
        }
        let reversed = |edge: usize| Segment {
            start: edges[(edge + 1) % 3].start,
            direction: -edges[edge].direction,
            heading: edges[edge].heading.map(|each| -each),
            ..edges[edge]
        };
        let turned_over = Self::from_edges(-normal, [2, 1, 0].map(reversed), collider);
        Self { is_flipped: !is_flipped, is_one_sided, ..turned_over }
    }
}

/// Everything within `radius` of a segment: a capsule, a sphere or a character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub(crate) axis: Segment,
    /// In 2^-24 m.
    pub(crate) radius: i64,
    /// The index of its collider in the level.
    pub(crate) collider: u32,
}

impl Capsule {
    pub(crate) fn upright(start: Point, length: i64, radius: i64) -> Self {
        let axis = Segment {
            start,
            length,
            direction: Unit::UP,
            heading: [Unit::X.x() as i32, 0],
            run: 0,
        };
        Self { axis, radius, collider: 0 }
    }

    pub(crate) fn aabb(&self) -> QuantizedAabb {
        QuantizedAabb::of_line(self.axis.start, self.axis.end(), self.radius)
    }

    pub(crate) fn placed(&self, transform: &Transform) -> Self {
        Self { axis: self.axis.placed(transform), ..*self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Primitive<'a> {
    Triangle(&'a Triangle),
    Capsule(&'a Capsule),
}

impl Primitive<'_> {
    pub(crate) fn collider(self) -> u32 {
        match self {
            Self::Triangle(triangle) => triangle.collider,
            Self::Capsule(capsule) => capsule.collider,
        }
    }
}

/// A place on a primitive's surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub(crate) point: Point,
    /// Out of the surface, toward whatever touches it.
    pub(crate) normal: Unit,
    /// Whether the point is inside a triangle's face, where the normal holds for the points around
    /// too.
    pub(crate) on_face: bool,
}

/// The result of a closest points query between a segment and a primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClosestPoints {
    /// In 2^-24 m. Negative inside a capsule or through a triangle.
    pub(crate) distance: i64,
    pub(crate) contact: Contact,
}
