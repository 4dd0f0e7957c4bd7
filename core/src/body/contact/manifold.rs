//! Contact manifolds, their reduction to four points, and Sutherland-Hodgman polygon clipping.

use arrayvec::ArrayVec;

use super::RelativeSweep;
use crate::body::hull::MAX_FACE_CORNERS;
use crate::math::Transform;
use crate::math::units::{METRE, Point, Unit, round_off, times};

/// Enough to hold a flat thing still, and all that the solver takes.
pub(crate) const MAX_POINTS: usize = 4;

/// A [whip](RelativeSweep::whip) over this is more than gravity gives a resting body at 20 Hz.
const HARD_LANDING: i64 = METRE / 16;
/// Clipping adds corners to a face. Any beyond these are left out, which only shrinks the polygon.
const MAX_CORNERS: usize = MAX_FACE_CORNERS + 16;

/// One point of contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint {
    /// From the first shape's centre to its surface.
    pub(crate) arm: Point,
    /// Along the normal, at the start of the tick. Negative in an overlap.
    pub(crate) separation: i64,
}

/// Points of contact that share a normal.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactManifold {
    pub(crate) normal: Unit,
    /// How far the first shape travels before the two meet like this.
    pub(crate) shift: Point,
    /// Whether the normal is that of a face of the first shape, and so turns with it.
    pub(crate) is_own_face: bool,
    pub(crate) points: ArrayVec<ContactPoint, MAX_POINTS>,
}

impl ContactManifold {
    pub(crate) fn single(normal: Unit, point: ContactPoint) -> Self {
        Self {
            normal,
            shift: Point::ZERO,
            is_own_face: false,
            points: [point].into_iter().collect(),
        }
    }

    /// `None` unless a point could touch within the tick. The points come with their separations
    /// after `shift`, and are reduced to [`MAX_POINTS`].
    #[inline]
    pub(super) fn of(
        (normal, shift): (Unit, Point),
        points: impl IntoIterator<Item = ContactPoint>,
        sweep: &RelativeSweep,
    ) -> Option<Self> {
        let (closed, limit) = (-shift.along(normal), sweep.closing(normal) + sweep.margin);
        let reach = limit + sweep.whip(normal);
        let (mut near, mut can_touch) = (ArrayVec::<_, MAX_CORNERS>::new(), false);
        for ContactPoint { arm, separation } in points {
            let separation = separation + closed;
            can_touch |= separation <= limit;
            if separation <= reach {
                near.push(ContactPoint { arm, separation });
            }
        }
        let points = match near.len() {
            _ if !can_touch => return None,
            ..=MAX_POINTS => near.iter().copied().collect(),
            _ => reduce_points(&near, normal, sweep),
        };
        Some(Self { normal, shift, is_own_face: false, points })
    }

    pub(crate) fn min_separation(&self) -> i64 {
        self.points.iter().map(|point| point.separation).min().unwrap_or(0)
    }

    /// The point's arm from the second shape's centre, which is `offset` from the first's.
    #[inline]
    pub(crate) fn other_arm(&self, point: &ContactPoint, offset: Point) -> Point {
        let separation = point.separation + self.shift.along(self.normal);
        point.arm + self.shift - self.normal.times(separation) - offset
    }

    /// Takes it from the inner axes of `transform` to the outer.
    #[inline]
    pub(super) fn turn(&mut self, transform: &Transform) {
        if !transform.is_turned() {
            return;
        }
        self.normal = transform.unit_out(self.normal);
        self.shift = transform.offset_out(self.shift);
        self.points.iter_mut().for_each(|point| point.arm = transform.offset_out(point.arm));
    }

    /// The same points under the normal of what hides them.
    pub(super) fn with_normal(self, normal: Unit) -> Self {
        Self { normal, is_own_face: false, ..self }
    }

    /// The same contact with the shapes in the other order.
    pub(super) fn reversed(&self, offset: Point) -> Self {
        let across = |point: &ContactPoint| ContactPoint {
            arm: self.other_arm(point, offset),
            separation: point.separation,
        };
        let points = self.points.iter().map(across).collect();
        Self { normal: -self.normal, shift: -self.shift, is_own_face: false, points }
    }
}

/// Manifold reduction. Of one or more points it keeps up to [`MAX_POINTS`]: one of the deepest, and
/// those that span the most with it. Points within the slop of each other count as one.
pub(super) fn reduce_points(
    points: &[ContactPoint],
    normal: Unit,
    sweep: &RelativeSweep,
) -> ArrayVec<ContactPoint, MAX_POINTS> {
    let (mut kept, slop) = (ArrayVec::new(), sweep.slop);
    let deepest = points.iter().map(|point| point.separation).min().unwrap_or(0);
    // Among equals, the last in a direction that no level is likely to line up with: it is then a
    // corner, and the same one from tick to tick.
    let askew = |point: &&ContactPoint| 37 * point.arm.x + 59 * point.arm.y + 101 * point.arm.z;
    let deep = points.iter().filter(|point| point.separation <= deepest.max(0) + slop / 16);
    let Some(&first) = deep.max_by_key(askew) else { return kept };
    kept.push(first);
    // A separation counts heavily against a point, or those that bear the body would give way to wider
    // ones that do not touch. In a hard landing the wide ones are about to.
    let is_landing = sweep.whip(normal) > HARD_LANDING;
    let weight = if is_landing { 0 } else { 4 * first.arm.max_abs() / slop.max(1) };
    let consider = |best: &mut (i64, Option<ContactPoint>), point: &ContactPoint, distance: i64| {
        let worth = distance - weight * (point.separation - deepest.max(0)).clamp(0, slop);
        if distance > slop && worth >= best.0 {
            *best = (worth, Some(*point));
        }
    };
    let [mut farthest, mut left, mut right] = [(i64::MIN, None); 3];
    points
        .iter()
        .for_each(|point| consider(&mut farthest, point, (point.arm - first.arm).length()));
    let Some(second) = farthest.1 else { return kept };
    kept.push(second);
    let Some((along, _)) = (second.arm - first.arm).direction_and_length() else { return kept };
    let across = along.cross(normal);
    for point in points {
        let distance = (point.arm - first.arm).along(across);
        consider(if distance > 0 { &mut left } else { &mut right }, point, distance.abs());
    }
    kept.extend(left.1.into_iter().chain(right.1));
    kept
}

/// A convex polygon, a line or a point.
pub(super) type Polygon = ArrayVec<Point, MAX_CORNERS>;

/// Cuts away what lies further along `outward` than `limit`.
#[inline]
pub(super) fn clip(polygon: &mut Polygon, outward: Unit, limit: i64) {
    let (mut least, mut most) = (i64::MAX, i64::MIN);
    for distance in polygon.iter().map(|point| point.along_exact(outward)) {
        (least, most) = (least.min(distance), most.max(distance));
    }
    if polygon.is_empty() || round_off(least, 30) > limit {
        polygon.clear();
    } else if round_off(most, 30) > limit {
        cut(polygon, |point| point.along(outward) - limit);
    }
}

/// The same for what is further than `half` from `middle`, on either side. A polygon that sticks out
/// by no more than `tolerance` stays whole, as when two equal boxes are stacked.
#[inline]
pub(super) fn clip_to_slab(
    polygon: &mut Polygon,
    (axis, middle): (Unit, i64),
    half: i64,
    tolerance: i64,
) {
    if polygon.is_empty() {
        return;
    }
    let (mut least, mut most) = (i64::MAX, i64::MIN);
    for distance in polygon.iter().map(|point| point.along_exact(axis)) {
        (least, most) = (least.min(distance), most.max(distance));
    }
    let (least, most) = (round_off(least, 30) - middle, round_off(most, 30) - middle);
    if least > half || most < -half {
        return polygon.clear();
    }
    if most > half + tolerance {
        cut(polygon, |point| point.along(axis) - middle - half);
    }
    if least < -half - tolerance {
        cut(polygon, |point| middle - half - point.along(axis));
    }
}

/// Cuts away what has a positive `excess`.
#[inline]
fn cut(polygon: &mut Polygon, excess: impl Fn(Point) -> i64) {
    let measured = |point: Point| (point, excess(point));
    let crossing = |(from, start): (Point, i64), (to, end): (Point, i64)| {
        let share = (start << 30) / (start - end);
        from + (to - from).map(|each| times(each, share))
    };
    let Some(mut before) = polygon.last().copied().map(measured) else { return };
    if let [first, _] = polygon[..] {
        let first = measured(first);
        match (first.1 > 0, before.1 > 0) {
            (true, true) => polygon.clear(),
            (false, false) => {}
            (_, is_last) => polygon[usize::from(is_last)] = crossing(first, before),
        }
        return;
    }
    let mut kept = Polygon::new();
    for point in polygon.iter().copied().map(measured) {
        if (before.1 > 0) != (point.1 > 0) {
            let _ = kept.try_push(crossing(before, point));
        }
        if point.1 <= 0 {
            let _ = kept.try_push(point.0);
        }
        before = point;
    }
    polygon.clear();
    polygon.extend(kept.iter().copied());
}
