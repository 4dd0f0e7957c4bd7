//! A contact's points, directions and coefficients, in the numbers of a batch. They lie in records of
//! eight, so that lanes can gather them.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use lockstride_simd::Record;

use super::contact::ContactConstraintDef;
use crate::body::arithmetic::{UNITY, wide_dot};
use crate::body::contact::SPECULATIVE_DISTANCE;
use crate::body::motion::Extent;
use crate::math::units::{Point, root};

/// All zero for a point that the contact lacks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PointGeometry {
    /// For each side.
    pub(super) levers: [[i32; 3]; 2],
    /// At the start of the tick, in the steps of a move.
    pub(super) separation: i32,
    /// A mask.
    pub(super) is_used: i32,
}

/// Friction is central: it acts once, in the middle of the points that bear weight. A twist or a roll is
/// counted as the speed at some radius, and its lever is that radius over the side's own.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct ContactGeometry {
    pub(super) points: [PointGeometry; 4],

    pub(super) normal: [i32; 3],
    pub(super) shares: [i32; 2],
    pub(super) sliding: i32,
    pub(super) twist: i32,
    pub(super) rolling: i32,

    pub(super) friction_levers: [[i32; 3]; 2],
    pub(super) twist_levers: [i32; 2],

    pub(super) tangents: [[i32; 3]; 2],
    pub(super) rolling_levers: [i32; 2],
}

impl ContactGeometry {
    pub(super) const RECORDS: u32 = (size_of::<Self>() / size_of::<Record>()) as u32;
    /// The places of the records that follow the points.
    pub(super) const NORMAL: usize = 4;
    pub(super) const FRICTION: usize = 5;
    pub(super) const TANGENTS: usize = 6;

    /// Once it has its points and shares. `least` is the least separation.
    #[inline]
    pub(super) fn add_friction(
        &mut self,
        def: &ContactConstraintDef<'_>,
        least: i64,
        extents: [&Extent; 2],
    ) {
        let levers_at = |radius: i64| [extents[0].share(radius), extents[1].share(radius)];
        let (points, mut spread) = (&def.manifold.points, None);
        (self.sliding, self.friction_levers) = (def.friction as i32, self.points[0].levers);
        if points.len() > 1 {
            spread = self.centre_friction(def, least.max(0) + SPECULATIVE_DISTANCE / 4);
        }
        if def.rolling_resistance > 0 && points.len() <= 2 {
            // The smaller of two bodies is the one that rolls on the other.
            let heights = [0, 1].map(|side| {
                let share = widened(self.friction_levers[side]).along(def.manifold.normal).abs();
                let turns = self.shares[side] > 0 && share > 0;
                turns.then(|| (extents[side].outer_radius * share) >> 29)
            });
            self.rolling_levers = levers_at(heights.into_iter().flatten().min().unwrap_or(0));
            self.rolling = def.rolling_resistance as i32;
            (self.twist, self.twist_levers) = (self.rolling, self.rolling_levers);
        }
        if let Some(radius) = spread {
            (self.twist, self.twist_levers) = (self.sliding, levers_at(radius));
        }
    }

    /// Puts friction among the points that are within `limit`. If those are several, returns their root
    /// mean square distance from there.
    #[inline]
    fn centre_friction(&mut self, def: &ContactConstraintDef<'_>, limit: i64) -> Option<i64> {
        let (mut bearing, mut sums) = (ArrayVec::<Point, 4>::new(), [Point::ZERO; 3]);
        for (point, own) in def.manifold.points.iter().zip(&self.points) {
            if point.separation <= limit {
                bearing.push(point.arm);
                let [a, b] = own.levers;
                sums = [sums[0] + widened(a), sums[1] + widened(b), sums[2] + point.arm];
            }
        }
        let weight = [UNITY, UNITY, UNITY / 2, UNITY / 3, UNITY / 4][bearing.len()];
        let mean = |sum: Point| sum.map(|each| (each * weight) >> 24);
        self.friction_levers = [narrowed(mean(sums[0])), narrowed(mean(sums[1]))];
        (bearing.len() > 1).then(|| {
            // In steps of 2^-20 m on the way.
            let (middle, mut sum) = (mean(sums[2]), 0);
            for &arm in &bearing {
                let offset = (arm - middle).map(|each| each >> 4);
                sum += wide_dot(offset, offset) as u64 >> 2;
            }
            root(((u128::from(sum) * weight as u128) >> 24) as u64) << 5
        })
    }
}

#[inline(always)]
pub(super) const fn widened([x, y, z]: [i32; 3]) -> Point {
    Point::new(x as i64, y as i64, z as i64)
}

#[inline(always)]
const fn narrowed(Point { x, y, z }: Point) -> [i32; 3] {
    [x as i32, y as i32, z as i32]
}

/// A direction, from steps of 2^-24 to those of a batch.
#[inline(always)]
pub(super) fn to_lanes(direction: Point) -> [i32; 3] {
    narrowed(direction.map(|each| each << 5))
}

/// The reverse of [`to_lanes`].
#[inline(always)]
pub(super) fn from_lanes(direction: [i32; 3]) -> Point {
    widened(direction).map(|each| each >> 5)
}
