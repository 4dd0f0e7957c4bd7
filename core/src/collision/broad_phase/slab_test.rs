//! The slab test: where a ray or a swept AABB enters the eight AABBs of a BVH node, in 16-bit SIMD.
//! See Tavian Barnes, "Fast, Branchless Ray/Bounding Box Intersections" (2011).
//!
//! Every rounding errs toward entering, so culling never loses a hit. Distances are counted in
//! steps whose size suits the cast. Dividing by the direction is a shift (the exponent of its
//! reciprocal) and then a product (the mantissa).

use wide::{i16x8, i32x8};

use super::aabb::{GRID_BITS, QuantizedAabb};
use super::bvh::{Aabb8, SplatAabb};
use crate::math::units::{METRE, Point, Unit};

/// A cast is under 2^13 steps long, which is the least that a saturated crossing can give.
const LENGTH_BITS: u32 = 13;
/// A step is at least 4 mm. Finer would make more axes count as parallel.
const LEAST_STEP_BITS: u32 = 16;
/// Steps would be coarse for a longer cast, so it is first clipped to the BVH's own AABB.
const LONG: i64 = 128 * METRE;

/// Gives the number of steps from the cast's start to planes across one axis.
#[derive(Clone, Copy)]
struct PlaneDistance {
    shift: u32,
    /// The start's coordinate, shifted like the planes. Both are within 2^30.
    from: i32x8,
    /// The mantissa of 1 / direction, from 1/4 to 1/2, in 2^-16. Negative for a cast toward lower
    /// coordinates.
    inverse_speed: i16x8,
}

impl PlaneDistance {
    const AT_ONCE: Self = Self::new(1, 0, 0);
    const NEVER: Self = Self::new(31, -(1 << 20), i16::MAX);

    const fn new(shift: u32, from: i32, inverse_speed: i16) -> Self {
        Self { shift, from: i32x8::splat(from), inverse_speed: i16x8::splat(inverse_speed) }
    }

    #[inline(always)]
    fn at(&self, planes: [i32; 8]) -> i16x8 {
        let ahead = (i32x8::from_array(planes) >> self.shift) - self.from;
        i16x8::mul_keep_high(i16x8::from_i32x8_saturate(ahead), self.inverse_speed)
    }
}

/// A swept AABB, prepared for slab tests.
pub(crate) struct SlabTest {
    /// Per axis, 1 if the cast goes toward lower coordinates.
    backward: [usize; 3],
    entries: [PlaneDistance; 3],
    exits: [PlaneDistance; 3],
    /// The AABB of the whole cast. It stands in for the slabs of an axis that the cast is nearly
    /// parallel to.
    swept: Option<QuantizedAabb>,
    /// How far along the cast step 0 is, in 2^-24 m.
    start: i64,
    /// A step is 2^`step_bits` times 2^-24 m.
    step_bits: u32,
    /// The length of the cast, in steps.
    steps: i16x8,
}

impl SlabTest {
    /// For a box that goes `limit` along `direction`, toward boxes that are all within `world`.
    pub(crate) fn new(
        (centre, half): (Point, Point),
        direction: Unit,
        limit: i64,
        world: &QuantizedAabb,
    ) -> Self {
        let (mut start, mut end) = (0, limit);
        if limit > LONG {
            let (middle, reach) = world.centre_and_half();
            let spread = Unit::from_array(direction.to_array().map(i64::abs));
            let (ahead, reach) =
                ((middle - centre).along_far(direction), (reach + half).along_far(spread));
            // The metre covers rounding, and a direction that is not quite of length one.
            start = (ahead - reach - METRE).clamp(0, limit);
            end = (ahead + reach + METRE).clamp(start, limit);
        }
        let centre = if start == 0 { centre } else { centre + direction.times_far(start) };
        let step_bits =
            ((end - start).max(1).ilog2() + 1).max(LEAST_STEP_BITS + LENGTH_BITS) - LENGTH_BITS;
        let mut test = Self {
            backward: direction.to_array().map(|each| usize::from(each < 0)),
            entries: [PlaneDistance::AT_ONCE; 3],
            exits: [PlaneDistance::NEVER; 3],
            swept: None,
            start,
            step_bits,
            steps: i16x8::splat(((end - start) >> step_bits) as i16),
        };
        let mut is_parallel = false;
        let (lows, highs) = ((centre - half).to_array(), (centre + half).to_array());
        for (axis, speed) in direction.to_array().into_iter().enumerate() {
            is_parallel |= !test.set_axis(axis, [lows[axis], highs[axis]], speed);
        }
        if is_parallel {
            let end = centre + direction.times_far(end - start);
            let (min, max) = (centre.zip(end, i64::min), centre.zip(end, i64::max));
            test.swept = Some(QuantizedAabb::between(min - half, max + half));
        }
        test
    }

    /// False if the cast is nearly parallel to this axis's slabs, or reaches too far outside the
    /// world.
    #[inline(always)]
    fn set_axis(&mut self, axis: usize, [low, high]: [i64; 2], speed: i64) -> bool {
        let exponent = speed.abs().max(1).ilog2();
        // steps = offset * 2^(GRID_BITS + 30 - step_bits) / speed. `inverse_speed` takes one bit of
        // that shift.
        let shift = (self.step_bits + exponent).saturating_sub(GRID_BITS + 31);
        // A shifted plane is rounded down by up to one.
        let (low, high) = ((low >> (GRID_BITS + shift)) - 1, (high >> (GRID_BITS + shift)) + 1);
        if shift == 0 || low <= -(1 << 30) || high >= 1 << 30 {
            return false;
        }
        let inverse_speed =
            ((1 << (exponent + 15)) / speed.abs()).min(i64::from(i16::MAX) - 1) as i16;
        let (front, back, sign) = if speed < 0 { (low, high, -1) } else { (high, low, 1) };
        self.entries[axis] = PlaneDistance::new(shift, front as i32, sign * inverse_speed);
        // Two more units make up for an `inverse_speed` that was capped.
        let back = back as i32 - 2 * i32::from(sign);
        self.exits[axis] = PlaneDistance::new(shift, back, sign * (inverse_speed + 1));
        true
    }

    /// The children that the cast could touch.
    #[inline(always)]
    pub(crate) fn enter(&self, boxes: &Aabb8) -> Entries {
        let planes = |axis: usize, far: usize| boxes[(self.backward[axis] ^ far) & 1][axis];
        let enters = |axis: usize| self.entries[axis].at(planes(axis, 0));
        let leaves = |axis: usize| self.exits[axis].at(planes(axis, 1));
        let entry = enters(0).max(enters(1)).max(enters(2).max(i16x8::ZERO));
        let exit = leaves(0).min(leaves(1)).min(leaves(2).min(self.steps));
        let mut is_missed = entry.simd_gt(exit);
        if let Some(swept) = &self.swept {
            let bits = i16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
            let near = i16x8::splat(SplatAabb::of(swept).overlapping(boxes) as i16);
            is_missed |= (near & bits).simd_eq(i16x8::ZERO);
        }
        // The last step is left to stand for no entry.
        let steps = entry.min(i16x8::splat((1 << LENGTH_BITS) - 2)) - i16x8::splat(Entries::BIAS);
        let keys = steps << 3_u32 | i16x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = is_missed.select(i16x8::splat(Entries::NONE), keys);
        Entries { keys, start: self.start, step_bits: self.step_bits }
    }
}

/// The lanes that a cast enters, nearest first, each with a lower bound on the distance in 2^-24 m.
/// Choosing the next takes no branch.
pub(crate) struct Entries {
    /// Each lane's step less [`BIAS`](Self::BIAS), over the lane's number in three bits.
    keys: i16x8,
    start: i64,
    step_bits: u32,
}

impl Entries {
    const BIAS: i16 = 1 << (LENGTH_BITS - 1);
    const NONE: i16 = i16::MAX;
}

impl Iterator for Entries {
    type Item = (usize, i64);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, i64)> {
        let key = self.keys.reduce_min();
        if key == Self::NONE {
            return None;
        }
        self.keys =
            self.keys.simd_eq(i16x8::splat(key)).select(i16x8::splat(Self::NONE), self.keys);
        let step = i64::from(key >> 3) + i64::from(Self::BIAS);
        Some(((key & 7) as usize, self.start + (step << self.step_bits)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    /// Wherever the moving box is, a box that it touches there must be offered by then.
    #[test]
    fn no_touched_box_is_missed_and_most_others_are() {
        let (mut rng, mut passed_by) = (Rng::new(1), 0);
        for _ in 0..100_000 {
            let mut roll = |bits: u64| {
                let size = (rng.next_u64() >> (64 - bits) >> rng.below(bits)) as i64;
                if rng.below(2) == 0 { size } else { -size }
            };
            let mut point = |bits| Point::new(roll(bits), roll(bits), roll(bits));
            let (place, half, size) = (point(38), point(44).map(i64::abs), point(30).map(i64::abs));
            let Some((direction, _)) = point(16).direction_and_length() else { continue };
            let (distance, corner) = (roll(41).abs(), half.map(|each| each * (each % 3 - 1)));
            let centre = place - direction.times_far(distance) + corner;
            let side = size.map(|each| place.x.signum() * each * (each % 3 - 1));
            let touched = QuantizedAabb::of_line(place, place + side, 0);
            let boxes = [touched.min, touched.max].map(|corner| corner.map(|each| [each; 8]));
            let entry = |centre: Point, limit: i64| {
                SlabTest::new((centre, half + Point::splat(2)), direction, limit, &touched)
                    .enter(&boxes)
                    .last()
                    .map(|(_, least)| least)
            };
            for limit in [distance, distance + METRE, 2 * distance + 1000 * METRE] {
                assert!(entry(centre, limit).is_some_and(|entry| entry <= distance));
            }
            passed_by += u32::from(entry(centre + Point::splat(100 * METRE), distance).is_none());
        }
        assert!(passed_by > 50_000, "{passed_by}");
    }
}
