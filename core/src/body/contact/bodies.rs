//! The manifolds of whole bodies: one for each pair of convex parts that touch, with its arms from
//! the first body's centre of mass.

use super::manifold::ContactManifold;
use super::static_contacts::{StaticContactFinder, StaticGeometry};
use super::{RelativeSweep, collide};
use crate::body::placed_body::PlacedBody;
use crate::body::shape::PlacedShape;
use crate::math::units::Point;

impl RelativeSweep {
    /// Whether two spheres that are `offset` apart could meet, given the sum of their radii.
    #[inline]
    fn can_reach(&self, offset: Point, radii: i64) -> bool {
        let (half, radii) = (self.travel.map(|each| each / 2), radii + self.margin);
        let (gap, Point { x, y, z }) = (offset - half, half.map(i64::abs));
        gap.dot(gap) <= i128::from(radii + x + y + z).pow(2)
    }
}

impl ContactManifold {
    /// Measures the arms from another centre, which is `offset` from the present one.
    #[inline]
    fn recentred(&mut self, offset: Point) -> &Self {
        self.points.iter_mut().for_each(|point| point.arm = point.arm - offset);
        self
    }
}

/// Visits each manifold of two bodies with the indices of its parts, in the order of those.
#[inline]
pub(crate) fn collide_bodies(
    first: &PlacedBody,
    second: &PlacedBody,
    sweep: &RelativeSweep,
    mut visit: impl FnMut([u32; 2], &ContactManifold),
) {
    if let (Some(first), Some(second)) = (first.as_plain(), second.as_plain()) {
        collide(&first, &second, sweep).iter().for_each(|manifold| visit([0; 2], manifold));
        return;
    }
    let reaches_second = |centre: Point, radius: i64| {
        sweep.can_reach(second.centre - centre, radius + second.shape.outer_radius)
    };
    first.each_part_where(reaches_second, |own, part| {
        let is_near = |centre: Point, radius: i64| {
            sweep.can_reach(centre - part.centre, radius + part.shape.outer_radius)
        };
        second.each_part_where(is_near, |other, other_part| {
            if let Some(manifold) = &mut collide(part, other_part, sweep) {
                visit([own, other], manifold.recentred(first.centre - part.centre));
            }
        });
    });
}

impl PlacedBody {
    /// Visits each manifold with one shape, such as a character's, with the index of its part.
    pub(crate) fn collide_shape(
        &self,
        other: &PlacedShape<'_>,
        sweep: &RelativeSweep,
        mut visit: impl FnMut(u32, &ContactManifold),
    ) {
        let is_near = |centre: Point, radius: i64| {
            sweep.can_reach(other.centre - centre, radius + other.shape.outer_radius)
        };
        self.each_part_where(is_near, |index, part| {
            if let Some(manifold) = &mut collide(part, other, sweep) {
                visit(index, manifold.recentred(self.centre - part.centre));
            }
        });
    }

    /// Whether any part has a manifold with a shape.
    pub(crate) fn touches_shape(&self, other: &PlacedShape<'_>, sweep: &RelativeSweep) -> bool {
        let mut is_touching = false;
        self.collide_shape(other, sweep, |_, _| is_touching = true);
        is_touching
    }

    /// Whether any part has a manifold with another body.
    pub(crate) fn touches(&self, other: &Self, sweep: &RelativeSweep) -> bool {
        let mut is_touching = false;
        collide_bodies(self, other, sweep, |_, _| is_touching = true);
        is_touching
    }
}

impl StaticContactFinder {
    /// Visits each manifold of a body with the indices of its part and of its collider.
    #[inline]
    pub(crate) fn visit_body(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedBody,
        sweep: &RelativeSweep,
        mut visit: impl FnMut([u32; 2], &ContactManifold),
    ) {
        body.each_part(|index, part| {
            self.visit(statics, part, sweep, |collider, manifold| {
                visit([index, collider], manifold.recentred(body.centre - part.centre));
            });
        });
    }
}
