//! A triangle as a large level stores it, in a third of the memory of a [`Triangle`].
//!
//! It keeps the square roots that preparing its edges takes, so unpacking is quick and gives the same
//! bits. Rays, and tests against its plane, need no unpacking.

use super::primitive::{Contact, Segment, Triangle, normal_of};
use super::shape_cast::{TOUCHING, is_in_aabb, ray_on_plane};
use crate::collision::broad_phase::GRID_BITS;
use crate::math::units::{Point, Unit, root};

// The bits of `PackedTriangle::collider_and_flags` above the collider's index.
const FLIPPED: u32 = 1 << 31;
const ONE_SIDED: u32 = 1 << 30;

#[derive(Clone, Copy, Debug)]
#[repr(C)] // A ray reads the first 64 bytes only.
pub(crate) struct PackedTriangle {
    /// As in [`Triangle`].
    normal: Unit,
    collider_and_flags: u32,
    /// The min corner of the AABB, rounded down to 2^-16 m.
    origin: [i32; 3],
    /// From `origin`, in 2^-24 m. That reaches 256 m, which is over the longest edge.
    corners: [[u32; 3]; 3],
    /// For each edge, the two of [`Segment::between_by`].
    roots: [[u32; 2]; 3],
}

impl PackedTriangle {
    /// For corners in the world that are no further apart than the longest edge. `None` if they
    /// enclose no area.
    pub(crate) fn new([a, b, c]: [Point; 3], collider: u32, is_one_sided: bool) -> Option<Self> {
        let normal = normal_of([a, b, c])?;
        let (normal, corners, flipped) =
            if normal.y() < 0 { (-normal, [a, c, b], FLIPPED) } else { (normal, [a, b, c], 0) };
        let mut roots = [[0; 2]; 3];
        for (edge, roots) in roots.iter_mut().enumerate() {
            Segment::between_by(corners[edge], corners[(edge + 1) % 3], |which, square| {
                roots[which] = root(square) as u32;
                roots[which].into()
            });
        }
        let origin = a.zip(b, i64::min).zip(c, i64::min).map(|each| each >> GRID_BITS);
        let offset = |corner: Point| corner - origin.map(|each| each << GRID_BITS);
        Some(Self {
            normal,
            collider_and_flags: collider | flipped | if is_one_sided { ONE_SIDED } else { 0 },
            origin: origin.to_array().map(|each| each as i32),
            corners: corners.map(|corner| offset(corner).to_array().map(|each| each as u32)),
            roots,
        })
    }

    #[inline(always)]
    pub(crate) const fn collider(&self) -> u32 {
        self.collider_and_flags & !(FLIPPED | ONE_SIDED)
    }

    #[inline(always)]
    fn corner(&self, index: usize) -> Point {
        let part = |axis: usize| {
            (i64::from(self.origin[axis]) << GRID_BITS) + i64::from(self.corners[index][axis])
        };
        Point::new(part(0), part(1), part(2))
    }

    #[inline(never)]
    pub(crate) fn unpack(&self) -> Triangle {
        let [a, b, c] = [self.corner(0), self.corner(1), self.corner(2)];
        let roots = |edge: usize| move |which: usize, _| i64::from(self.roots[edge][which]);
        let edges = [
            Segment::between_by(a, b, roots(0)),
            Segment::between_by(b, c, roots(1)),
            Segment::between_by(c, a, roots(2)),
        ];
        Triangle {
            is_flipped: self.collider_and_flags & FLIPPED != 0,
            is_one_sided: self.collider_and_flags & ONE_SIDED != 0,
            ..Triangle::from_edges(self.normal, edges, self.collider())
        }
    }

    /// Whether both `ends` are further than `reach` from the plane, on the same side. `reach` is
    /// given the normal.
    #[inline(always)]
    pub(crate) fn is_beyond(&self, ends: [Point; 2], reach: impl FnOnce(Unit) -> i64) -> bool {
        let height = |point: Point| (point - self.corner(0)).along_far(self.normal);
        let (start, end, reach) = (height(ends[0]), height(ends[1]), reach(self.normal));
        start.min(end) > reach || start.max(end) < -reach
    }

    /// What a sweep with no length and no radius gives for the unpacked triangle.
    #[inline(always)]
    pub(crate) fn cast_ray(
        &self,
        origin: Point,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        if self.collider_and_flags & ONE_SIDED != 0 {
            let is_flipped = self.collider_and_flags & FLIPPED != 0;
            if direction.dot(if is_flipped { -self.normal } else { self.normal }) >= 0 {
                return None;
            }
        }
        let (distance, contact) =
            ray_on_plane((self.corner(0), self.normal), (origin, direction), limit)?;
        let corners = [self.corner(0), self.corner(1), self.corner(2)];
        let point = contact.point;
        let is_hit = is_in_aabb(corners, point, distance)
            && (self.surely_covers(point, distance))
                .unwrap_or_else(|| self.unpack().is_hit_at(point));
        is_hit.then_some((distance, contact))
    }

    /// Whether a point in the AABB and the plane is inside the edges, as seen along the axis that is
    /// nearest to the normal. `None` if it is too near an edge to tell.
    #[inline(always)]
    fn surely_covers(&self, point: Point, distance: i64) -> Option<bool> {
        let normal = self.normal.to_array();
        let [x, y, z] = [normal[0].abs(), normal[1].abs(), normal[2].abs()];
        let axis = if x > y.max(z) { 0 } else { 1 + usize::from(z > y) };
        let (u, v, point) = ((axis + 1) % 3, (axis + 2) % 3, point.to_array());
        // In 2^-22 m, so that a difference of two products fits.
        let from_point = |corner: usize| {
            let part = |axis: usize| {
                let local = point[axis] - (i64::from(self.origin[axis]) << GRID_BITS);
                (i64::from(self.corners[corner][axis]) - local) >> 2
            };
            [part(u), part(v)]
        };
        let (a, b, c) = (from_point(0), from_point(1), from_point(2));
        let area = |p: [i64; 2], q: [i64; 2]| (p[0] * q[1] - p[1] * q[0]) * normal[axis].signum();
        let least = area(a, b).min(area(b, c)).min(area(c, a));
        // An area is an edge's length times the point's distance from it. The margin is far more
        // than the tolerance, and the rounding of the point, the normal and the exact test together.
        let size = |p: [i64; 2]| p[0].abs() + p[1].abs() + 2;
        let margin = (size(a) + size(b) + size(c)) * (8 * TOUCHING + (distance >> 26));
        (least.abs() > margin).then_some(least > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::narrow_phase::{LONGEST_EDGE, Primitive};
    use crate::math::Rng;
    use crate::math::units::{METRE, WORLD_EDGE};

    /// Each coordinate is of any magnitude up to `limit`, and often zero.
    fn any_offset(rng: &mut Rng, limit: i64) -> Point {
        let mut part = || {
            let whole = rng.below(2 * limit as u64) as i64 - limit;
            [0, whole, whole, whole >> rng.below(32)][rng.below(4) as usize]
        };
        Point::new(part(), part(), part())
    }

    fn any_triangles(rng: &mut Rng) -> Option<(PackedTriangle, Triangle)> {
        let (first, size) =
            (any_offset(rng, WORLD_EDGE - LONGEST_EDGE), LONGEST_EDGE >> rng.below(12));
        let corners = [first, first + any_offset(rng, size), first + any_offset(rng, size)];
        if (0..3).any(|edge| (corners[edge] - corners[(edge + 1) % 3]).length() > LONGEST_EDGE) {
            return None;
        }
        let (collider, is_one_sided) = (rng.below(1 << 20) as u32, rng.below(4) == 0);
        let packed = PackedTriangle::new(corners, collider, is_one_sided);
        let direct = Triangle::new(corners, collider).map(|it| it.with_one_side(is_one_sided));
        assert_eq!(packed.map(|it| it.unpack()), direct);
        packed.zip(direct)
    }

    #[test]
    fn a_packed_triangle_unpacks_and_stops_rays_as_a_prepared_one() {
        let (mut rng, mut counts) = (Rng::new(1), [0; 2]);
        for _ in 0..100_000 {
            let Some((packed, triangle)) = any_triangles(&mut rng) else { continue };
            // Most rays graze an edge.
            let ([a, b, c], shares) = (triangle.corners(), [rng.below(5), rng.below(3) / 2]);
            let on_edge = a + (b - a).share(shares[0] as i64, 4);
            let target = on_edge + (c - on_edge).share(shares[1] as i64, 2);
            let spread = METRE >> rng.below(24);
            let (target, away) =
                (target + any_offset(&mut rng, spread), any_offset(&mut rng, 1 << 39));
            let Some((direction, _)) = (-away).direction_and_length() else { continue };
            let ray = Segment::new(target + away, Unit::UP, 0);
            let hits = [
                packed.cast_ray(ray.start, direction, 1 << 41),
                Primitive::Triangle(&triangle).sweep(&ray, 0, direction, 1 << 41),
            ];
            let [ours, theirs] = hits.map(|hit| hit.map(|(far, it)| (far, it.point, it.normal)));
            assert_eq!(ours, theirs, "{triangle:?} {ray:?} {direction:?}");
            counts[usize::from(ours.is_some())] += 1;
        }
        assert!(counts[0].min(counts[1]) > 5000, "{counts:?}");
    }
}
