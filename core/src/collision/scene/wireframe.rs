//! Colliders as lines, for debug drawing.

use super::collider_set::ColliderSet;
use crate::collision::broad_phase::{
    Aabb8, BestFirstSearch, QuantizedAabb, RankedChildren, SplatAabb, children, ranked,
};
use crate::collision::narrow_phase::{Capsule, Primitive};
use crate::collision::shapes::Geometry;
use crate::math::units::{METRE, Point, Unit};
use crate::math::{Fx, Transform};

/// The lines in half a circle.
const HALF_CIRCLE: i32 = 12;
/// The cells on each side of the middle, in the grid that shows a vast curved surface.
const HALF_GRID: i64 = 4;
/// The most lines in a capsule's wireframe, its grid aside.
const CAPSULE_LINES: u64 = 8 * HALF_CIRCLE as u64 + 4;

impl Capsule {
    /// Visits the lines of a ring at each cap, and of two loops from pole to pole.
    pub(crate) fn wireframe(&self, mut visit: impl FnMut(Point, Point)) {
        let (up, [low, high]) = (self.axis.direction, [self.axis.start, self.axis.end()]);
        let frame = Transform::with_up(Point::ZERO, up);
        let [x, z] = [Unit::X, Unit::Z].map(|axis| frame.unit_out(axis));
        let mut half_circle = |centre: Point, from: Unit, toward: Unit| {
            let at = |step: i32| {
                let (sine, cosine) = Fx::from_int(180 * step / HALF_CIRCLE).sin_cos_degrees();
                let outward = from.vector() * cosine + toward.vector() * sine;
                centre + Unit::of(outward).unwrap_or(from).times_far(self.radius)
            };
            (0..HALF_CIRCLE).for_each(|step| visit(at(step), at(step + 1)));
        };
        for side in [x, z] {
            half_circle(high, side, up);
            half_circle(low, side, -up);
        }
        for &centre in &[low, high][usize::from(low == high)..] {
            half_circle(centre, x, z);
            half_circle(centre, x, -z);
        }
        for side in [x, -x, z, -z].into_iter().filter(|_| low != high) {
            visit(low + side.times_far(self.radius), high + side.times_far(self.radius));
        }
    }

    /// Visits a grid on the surface near a point. On a planet, the wireframe is seldom in sight.
    fn grid_near(&self, point: Point, reach: i64, mut visit: impl FnMut(Point, Point)) {
        let onto_surface = |point: Point| {
            let (normal, distance) = self.surface_toward(point);
            point - normal.times_far(distance)
        };
        let frame = Transform::with_up(onto_surface(point), self.surface_toward(point).0);
        let at = |x: i64, z: i64| {
            onto_surface(frame.point_out(Point::new(x, 0, z).map(|each| each * reach / HALF_GRID)))
        };
        for line in -HALF_GRID..=HALF_GRID {
            for step in -HALF_GRID..HALF_GRID {
                visit(at(line, step), at(line, step + 1));
                visit(at(step, line), at(step + 1, line));
            }
        }
    }
}

impl ColliderSet<'_> {
    /// Visits the lines of the colliders near `region`, all in world coordinates. An edge that two
    /// triangles share comes twice. If there would be more than `room` lines, the region shrinks
    /// about its centre.
    pub(crate) fn wireframe(
        &self,
        region: &QuantizedAabb,
        room: u32,
        mut visit: impl FnMut(Point, Point),
    ) {
        let geometry = &self.parts.geometry;
        let (centre, half) = region.centre_and_half();
        let (centre, half) = (self.transform.point_in(centre), self.transform.extents_in(half));
        let half = shrunk(geometry, centre, half, room.into());
        let region = QuantizedAabb::around(centre, half);
        let mut line =
            |from, to| visit(self.transform.point_out(from), self.transform.point_out(to));
        geometry.solid_bvh.overlapping(&region, |item| {
            let collider = geometry.solids[item as usize].collider;
            if self.has(collider, u32::MAX) {
                self.parts.solid_edges(collider, &mut line);
            }
        });
        geometry.overlapping(&region, |item| {
            let collider = geometry.collider_of(item);
            if !self.has(collider, u32::MAX) || self.parts.is_solid(collider) {
                return;
            }
            match geometry.primitive(item, &mut None) {
                Primitive::Triangle(triangle) => {
                    let [a, b, c] = triangle.corners();
                    [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
                }
                Primitive::Capsule(capsule) => {
                    capsule.wireframe(&mut line);
                    if capsule.radius > half.max_abs() {
                        capsule.grid_near(centre, half.max_abs(), &mut line);
                    }
                }
            }
        });
    }
}

/// The half extents of about the largest part of a region whose lines fit in `room`, by bisection.
fn shrunk(geometry: &Geometry, centre: Point, half: Point, room: u64) -> Point {
    let capped = |reach: i64| half.map(|each| each.min(reach));
    let fits = |reach: i64| {
        let region = SplatAabb::of(&QuantizedAabb::around(centre, capped(reach)));
        let mut count = LineCount { region, first_capsule: geometry.first_capsule, lines: 0, room };
        geometry.search(&mut count);
        count.lines <= room
    };
    let (mut low, mut high) = (0, half.max_abs());
    if fits(high) {
        return half;
    }
    while high - low > (low / 16).max(METRE / 64) {
        let middle = low.midpoint(high);
        *if fits(middle) { &mut low } else { &mut high } = middle;
    }
    capped(low)
}

/// Counts the lines in a region, and stops once they are too many: a terrain may have a billion.
struct LineCount {
    region: SplatAabb,
    first_capsule: u32,
    lines: u64,
    room: u64,
}

impl BestFirstSearch for LineCount {
    type Ranking = RankedChildren;

    fn rank(&self, boxes: &Aabb8) -> RankedChildren {
        ranked(children(self.region.overlapping(boxes)).map(|child| (child, 0)))
    }

    fn best_score(&self) -> i64 {
        if self.lines > self.room { -1 } else { 0 }
    }

    fn visit(&mut self, item: u32) {
        self.lines += if item < self.first_capsule { 3 } else { CAPSULE_LINES };
    }
}
