//! The mid phase of a character's query: which of eight AABBs are within a distance of its axis.
//!
//! The test is in 16-bit SIMD, from an origin that the caller chooses. The result does not depend
//! on that choice, rounding included.

use wide::{i16x8, i32x8};

use crate::collision::broad_phase::{Aabb, Aabb8, GRID_BITS, QuantizedAabb};
use crate::collision::narrow_phase::VerticalSegment;
use crate::math::units::Point;

/// Lengths here are in steps of 2^-13 m, this many bits coarser than a [`Point`]. So 16 bits span 8
/// m.
pub(super) const STEP_BITS: u32 = 11;
/// Squaring drops the low 16 bits, so an AABB this many steps too far away can still be selected.
const SQUARING_ERROR: i64 = (1 << 8) + 1;

/// The lower and the upper corners of eight boxes, per axis, in steps from some [`origin`].
pub(super) type PackedAabb8 = [[i16x8; 3]; 2];

/// Everything within `radius` of an AABB, both in steps. The AABB is rounded down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueryVolume {
    inner: Aabb,
    radius: i64,
}

impl QueryVolume {
    /// Budget: `radius` under 128 m.
    #[inline(always)]
    pub(crate) fn new(min: Point, max: Point, radius: i64) -> Self {
        let steps = |length: i64| length >> STEP_BITS;
        // One step rounds up. The second is far more than the rounding in any distance.
        Self { inner: Aabb { min: min.map(steps), max: max.map(steps) }, radius: steps(radius) + 2 }
    }

    /// Everything within `reach` of a vertical segment.
    #[inline(always)]
    pub(crate) fn around(axis: &VerticalSegment, reach: i64) -> Self {
        Self::new(axis.bottom, axis.bottom.raised(axis.length), reach)
    }

    /// Every AABB that this volume can select overlaps the extent.
    #[inline(always)]
    pub(super) fn extent(&self) -> Aabb {
        self.inner.grown(Point::splat(self.radius + SQUARING_ERROR))
    }

    /// The test for AABBs that were packed for `region`, which must hold the extent. It gives a bit
    /// for each.
    #[inline(always)]
    pub(super) fn overlap_test(&self, region: &Aabb) -> impl Fn(&PackedAabb8) -> u32 + use<> {
        let splat = |Point { x, y, z }| {
            [i16x8::splat(x as i16), i16x8::splat(y as i16), i16x8::splat(z as i16)]
        };
        let (low, high) =
            (splat(self.inner.min - origin(region)), splat(self.inner.max - origin(region)));
        let limit = i16x8::splat(((self.radius * self.radius) >> 16) as i16 + 1);
        move |[min, max]| {
            let square = |axis: usize| {
                let (ahead, behind) =
                    (min[axis].saturating_sub(high[axis]), low[axis].saturating_sub(max[axis]));
                let gap = ahead.max(behind).max(i16x8::ZERO);
                i16x8::mul_keep_high(gap, gap)
            };
            let squared = square(0).saturating_add(square(1)).saturating_add(square(2));
            limit.simd_gt(squared).to_bitmask() & 0xff
        }
    }
}

/// The point that boxes in a region are measured from, in steps.
#[inline(always)]
fn origin(region: &Aabb) -> Point {
    region.min - Point::splat(i16::MIN.into())
}

pub(super) fn can_pack(region: &Aabb) -> bool {
    (region.max - region.min).max_abs() <= i64::from(u16::MAX)
}

/// Packs a BVH node's AABBs for a region. A side that saturates lies outside the region, so no
/// distance from inside changes.
#[inline(always)]
pub(super) fn packer(region: &Aabb) -> impl Fn(&Aabb8) -> PackedAabb8 + use<> {
    let Point { x, y, z } = origin(region);
    let from = |step: i64| {
        [
            i32x8::splat((x + step) as i32),
            i32x8::splat((y + step) as i32),
            i32x8::splat((z + step) as i32),
        ]
    };
    // A step outward makes up for the rounding of both the AABB and the volume.
    let from = [from(1), from(-1)];
    move |boxes| {
        let side = |corner: usize, axis: usize| {
            let steps = i32x8::from_array(boxes[corner][axis]) >> (STEP_BITS - GRID_BITS);
            i16x8::from_i32x8_saturate(steps - from[corner][axis])
        };
        [[side(0, 0), side(0, 1), side(0, 2)], [side(1, 0), side(1, 1), side(1, 2)]]
    }
}

pub(super) fn aabb_of_steps(region: &Aabb) -> QuantizedAabb {
    QuantizedAabb::between(
        region.min.map(|each| each << STEP_BITS),
        region.max.map(|each| (each + 1) << STEP_BITS),
    )
}
