//! A sphere or a capsule against anything: closest points, with conservative advancement.

use arrayvec::ArrayVec;

use super::RelativeSweep;
use super::advancement::{ARRIVED, advance_to_impact};
use super::clipping::{TriangleFace, on_box};
use super::manifold::{ContactManifold, ContactPoint};
use crate::body::shape::PlacedShape;
use crate::math::units::{ONE, Point, Unit, div_ratio, times};

/// Two directions whose cosine is over this count as parallel: 4 degrees.
pub(super) const PARALLEL: i64 = ONE - ONE / 400;

/// A line segment, which may have no length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) middle: Point,
    pub(super) direction: Unit,
    pub(super) half: i64,
}

impl Segment {
    pub(super) fn core_of(round: &PlacedShape) -> Self {
        Self { middle: Point::ZERO, direction: round.axes[1], half: round.shape.half.y }
    }

    pub(super) fn moved(&self, by: Point) -> Self {
        Self { middle: self.middle + by, ..*self }
    }

    pub(super) fn at(&self, along: i64) -> Point {
        self.middle + self.direction.times(along.clamp(-self.half, self.half))
    }

    pub(super) fn nearest_to(&self, point: Point) -> Point {
        if self.half == 0 {
            self.middle
        } else {
            self.at((point - self.middle).along(self.direction))
        }
    }

    /// The point of this line and the point of the other that are nearest each other.
    pub(super) fn nearest_pair(&self, other: &Self) -> (Point, Point) {
        if self.half == 0 {
            return (self.middle, other.nearest_to(self.middle));
        }
        let (offset, cosine) = (other.middle - self.middle, self.direction.dot(other.direction));
        let (ours, theirs) = (offset.along(self.direction), offset.along(other.direction));
        let sine_squared = ONE - times(cosine, cosine);
        let is_skew = sine_squared > 1 << 10;
        let along =
            if is_skew { div_ratio(ours - times(theirs, cosine), sine_squared) } else { ours };
        let on_other = other.nearest_to(self.at(along));
        (self.nearest_to(on_other), on_other)
    }
}

impl TriangleFace<'_> {
    pub(super) fn edge(&self, index: usize) -> Segment {
        let edge = &self.triangle.edges[index];
        let (direction, half) = (edge.direction, edge.length / 2);
        Segment { middle: self.corners[index] + direction.times(half), direction, half }
    }
}

/// How near a round body is to something.
pub(super) struct ClosestFeature<T> {
    pub(super) normal: Unit,
    pub(super) separation: i64,
    /// On the body's core.
    pub(super) from: Point,
    /// What of the other shape is nearest.
    pub(super) part: T,
}

impl<T> ClosestFeature<T> {
    pub(super) fn between(
        (from, to): (Point, Point),
        radii: i64,
        normal_if_touching: Unit,
        part: T,
    ) -> Self {
        let (normal, distance) =
            (from - to).direction_and_length().unwrap_or((normal_if_touching, 0));
        Self { normal, separation: distance - radii, from, part }
    }

    /// Whether a face's manifold holds this nearest point. If not, the face's plane would block a
    /// body that passes beside the face.
    pub(super) fn is_in(&self, manifold: &ContactManifold, sweep: &RelativeSweep) -> bool {
        let gap = manifold.min_separation() + manifold.shift.along(manifold.normal);
        let is_blocking = manifold.min_separation() < sweep.closing(manifold.normal) - sweep.slop;
        gap <= self.separation + sweep.slop && (self.separation <= sweep.slop || !is_blocking)
    }

    /// With two more points if the body lies along `edge`, which has a radius.
    pub(super) fn manifold(
        &self,
        (body, shift): (&PlacedShape, Point),
        edge: Option<(Segment, i64)>,
        sweep: &RelativeSweep,
    ) -> Option<ContactManifold> {
        let (core, down) = (Segment::core_of(body), self.normal.times(body.shape.radius));
        let mut points: ArrayVec<ContactPoint, 3> = ArrayVec::new();
        points.push(ContactPoint { arm: self.from - down, separation: self.separation });
        let lies_along = |(edge, _): &(Segment, i64)| {
            core.half.min(edge.half) > 0
                && core.direction.dot(edge.direction).abs() > PARALLEL
                && core.direction.dot(self.normal).abs() < ONE / 8
        };
        if let Some((edge, radius)) = edge.filter(lies_along) {
            for end in [edge.at(-edge.half), edge.at(edge.half)] {
                let from = core.nearest_to(end);
                let separation =
                    (from - edge.nearest_to(from)).length() - radius - body.shape.radius;
                if !(from - self.from).is_within(sweep.slop) {
                    points.push(ContactPoint { arm: from - down, separation });
                }
            }
        }
        ContactManifold::of((self.normal, shift), points, sweep)
    }
}

pub(super) fn with_capsule(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (core, radii) = (Segment::core_of(body), body.shape.radius + other.shape.radius);
    let (nearest, shift) = advance_to_impact(sweep, |shift| {
        let line = Segment::core_of(other).moved(offset - shift);
        // Two that lie in each other's core must part across it, and not along it.
        let aside = if core.direction.x().abs() < ONE / 2 { Unit::X } else { Unit::Z };
        ClosestFeature::between(core.nearest_pair(&line), radii, aside, line)
    })?;
    nearest.manifold((body, shift), Some((nearest.part, other.shape.radius)), sweep)
}

pub(super) fn with_box(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (nearest, shift) =
        advance_to_impact(sweep, |shift| nearest_to_box(body, other, offset - shift))?;
    if body.shape.is_isotropic() {
        return nearest.manifold((body, shift), None, sweep);
    }
    let (axis, cosine) = other.facing(nearest.normal);
    let on_face = (cosine.abs() > PARALLEL).then(|| {
        let normal = other.axis_toward(axis, nearest.normal);
        on_box(body, (other, offset, axis), (normal, shift), sweep)
    });
    on_face.flatten().filter(|it| nearest.is_in(it, sweep)).or_else(|| {
        let along = other.facing(body.axes[1]).0;
        let edge = other.edge_toward(along, nearest.normal).moved(offset - shift);
        nearest.manifold((body, shift), Some((edge, 0)), sweep)
    })
}

fn nearest_to_box(body: &PlacedShape, other: &PlacedShape, offset: Point) -> ClosestFeature<()> {
    let in_box = |offset: Point| {
        let [x, y, z] = other.axes.map(|axis| offset.along(axis));
        Point::new(x, y, z)
    };
    let (core, half, middle) = (Segment::core_of(body), other.shape.half, in_box(-offset));
    let excess = |point: Point| point.zip(half, |each, half| each - each.clamp(-half, half));
    let (mut along, mut beyond) = (0, excess(middle));
    if core.half > 0 {
        let direction = Unit::from_array(in_box(core.direction.as_point()).to_array());
        let beyond_at = |along: i64| excess(middle + direction.times(along));
        along = zero_of(|along| beyond_at(along).along(direction), core.half);
        beyond = beyond_at(along);
    }
    let from = core.at(along);
    if let Some((local, distance)) =
        beyond.direction_and_length().filter(|&(_, distance)| distance > ARRIVED)
    {
        let [x, y, z] = [0, 1, 2].map(|axis| other.axes[axis].times(local.to_array()[axis]));
        let normal = Unit::from_array((x + y + z).to_array());
        return ClosestFeature { normal, separation: distance - body.shape.radius, from, part: () };
    }
    // The core is inside, and leaves by the nearest face.
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (side, unit) = (middle.to_array()[axis], other.axes[axis]);
        let separation = side.abs() - half.to_array()[axis] - body.extent(unit);
        (separation, if side < 0 { -unit } else { unit })
    });
    let (separation, normal) =
        [x, z].into_iter().fold(y, |best, it| if it.0 > best.0 { it } else { best });
    ClosestFeature { normal, separation, from, part: () }
}

/// Where, within `limit` of zero, a rising function that is made of straight pieces is nearest zero.
fn zero_of(function: impl Fn(i64) -> i64, limit: i64) -> i64 {
    let (mut low, mut high) = ((-limit, function(-limit)), (limit, function(limit)));
    if low.1 >= 0 || high.1 <= 0 {
        return if low.1 >= 0 { -limit } else { limit };
    }
    for _ in 0..8 {
        let middle = (low.0 + high.0) / 2;
        match (middle, function(middle)) {
            (_, 0) => return middle,
            below @ (_, ..0) => low = below,
            above => high = above,
        }
    }
    low.0 + (high.0 - low.0) * -low.1 / (high.1 - low.1)
}

/// For a body that stays on its side of a plane with this normal, behind which the triangle lies.
/// An edge's own normal would lean back, and trip a body that rolls toward it.
pub(super) fn over_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    normal: Unit,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let nearest = ClosestFeature { normal, ..nearest_to_triangle(body, face, Point::ZERO) };
    nearest
        .manifold((body, Point::ZERO), None, sweep)
        .filter(|_| nearest.separation <= sweep.margin)
}

pub(super) fn with_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (nearest, shift) =
        advance_to_impact(sweep, |shift| nearest_to_triangle(body, face, shift))?;
    let on_face =
        nearest.part.is_none().then(|| face.manifold(body, (nearest.normal, shift), sweep));
    let edge = nearest.part.map(|edge| (edge, 0));
    on_face.flatten().or_else(|| nearest.manifold((body, shift), edge, sweep))
}

/// The part is an edge, or `None` for the face.
fn nearest_to_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    shift: Point,
) -> ClosestFeature<Option<Segment>> {
    let (core, radius) = (Segment::core_of(body), body.shape.radius);
    let height = |point: Point| (point + shift - face.corners[0]).along(face.normal);
    let on_face = |from: Point, normal: Unit, height: i64| ClosestFeature {
        normal,
        separation: height - radius,
        from,
        part: None,
    };
    let [a, b] = [-core.half, core.half].map(|along| core.at(along)).map(|end| (end, height(end)));
    let (low, high) = if a.1 <= b.1 { (a, b) } else { (b, a) };
    if low.1 >= 0 && face.covers(low.0 + shift) {
        return on_face(low.0, face.normal, low.1);
    } else if low.1 < 0 && high.1 >= 0 {
        let crossing = low.0 + (high.0 - low.0).share(-low.1, high.1 - low.1);
        if face.covers(crossing + shift) {
            return on_face(low.0, face.normal, low.1);
        }
    }
    let [first, second, third] = [0, 1, 2].map(|index| {
        let edge = face.edge(index).moved(-shift);
        let (from, to) = core.nearest_pair(&edge);
        ((from - to).dot(from - to), (from, to), edge)
    });
    let (_, pair, edge) =
        [second, third].into_iter().fold(first, |best, it| if it.0 < best.0 { it } else { best });
    let mut nearest = ClosestFeature::between(pair, radius, face.normal, Some(edge));
    for (end, height) in [low, high] {
        if height.abs() - radius < nearest.separation && face.covers(end + shift) {
            let normal = if height < 0 { -face.normal } else { face.normal };
            nearest = on_face(end, normal, height.abs());
        }
    }
    nearest
}
