//! What the solver needs to know of a body's shape.

use crate::body::shape::ConvexShape;
use crate::math::units::{METRE, Point, round_off};

/// A body's radii about its centre of mass, in steps of 2^-24 m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// To the farthest point.
    pub(crate) outer_radius: i64,
    /// Half the shape's thickness.
    pub(crate) inner_radius: i64,
    /// How far a turn of one radian can move the surface. Zero for a sphere.
    pub(crate) corner_radius: i64,
    /// 1 / `outer_radius`, in steps of 2^-30 per metre.
    pub(in crate::body) inverse_radius: i64,
}

impl Extent {
    /// For what has no shape.
    pub(in crate::body) const UNIT: Self = Self::new(METRE, METRE, 0);

    pub(crate) const fn new(outer_radius: i64, inner_radius: i64, corner_radius: i64) -> Self {
        Self { outer_radius, inner_radius, corner_radius, inverse_radius: (1 << 54) / outer_radius }
    }

    pub(crate) const fn of(shape: &ConvexShape) -> Self {
        Self::new(shape.outer_radius, shape.inner_radius, shape.outer_radius - shape.radius)
    }

    /// A length as a share of the outer radius, in steps of 2^-29, which is held to 2.
    #[inline]
    pub(in crate::body) fn share(&self, length: i64) -> i32 {
        let limit = 2 * self.outer_radius;
        round_off(length.clamp(-limit, limit) * self.inverse_radius, 25) as i32
    }

    /// The same for an offset from the centre.
    #[inline]
    pub(in crate::body) fn lever(&self, arm: Point) -> [i32; 3] {
        let limit = 2 * self.outer_radius;
        let arm = if arm.is_within(limit) { arm } else { arm.map(|it| it.clamp(-limit, limit)) };
        let share = |length: i64| ((length * self.inverse_radius + (1 << 24)) >> 25) as i32;
        [share(arm.x), share(arm.y), share(arm.z)]
    }
}
