//! The pairs of awake bodies whose AABBs overlap, by sweep and prune.

use alloc::vec::Vec;

use crate::collision::QuantizedAabb;

/// Thousands of bodies in one place have millions of pairs. Past this many for each body, over a
/// generous start, a pair is left out if both of its bodies have this many already.
const PAIRS_PER_BODY: usize = 64;
const SPARE_PAIRS: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Pairs {
    /// Each AABB and its index, in order along one axis.
    sorted: Vec<(QuantizedAabb, u32)>,
    counts: Vec<u32>,
    pairs: Vec<[u32; 2]>,
}

impl Pairs {
    /// The indices of those that overlap and that `accept`, which puts each two in order.
    pub(super) fn find(
        &mut self,
        aabbs: impl Iterator<Item = QuantizedAabb>,
        accept: impl Fn(u32, u32) -> Option<[u32; 2]>,
    ) -> &[[u32; 2]] {
        self.sorted.clear();
        self.sorted.extend(aabbs.zip(0..));
        // Along the axis on which they are most spread out.
        let spread = |&axis: &usize| {
            let starts = || self.sorted.iter().map(|(aabb, _)| i64::from(aabb.min[axis]));
            let mean = starts().sum::<i64>() / self.sorted.len().max(1) as i64;
            starts().map(|start| (start - mean).abs()).sum::<i64>()
        };
        let axis = (0..3).max_by_key(spread).unwrap_or(0);
        self.sorted.sort_unstable_by_key(|&(aabb, index)| (aabb.min[axis], index));
        if !self.sweep(axis, u32::MAX, &accept) {
            self.sweep(axis, PAIRS_PER_BODY as u32, &accept);
        }
        self.pairs
            .sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
        &self.pairs
    }

    /// Returns false if there are too many.
    fn sweep(
        &mut self,
        axis: usize,
        quota: u32,
        accept: impl Fn(u32, u32) -> Option<[u32; 2]>,
    ) -> bool {
        let Self { sorted, counts, pairs } = self;
        pairs.clear();
        counts.clear();
        counts.resize(sorted.len(), 0);
        for (place, &(aabb, index)) in sorted.iter().enumerate() {
            let later = sorted[place + 1..].iter();
            for &(other_aabb, other) in later.take_while(|it| it.0.min[axis] <= aabb.max[axis]) {
                if aabb.overlaps(&other_aabb)
                    && counts[index as usize].min(counts[other as usize]) < quota
                    && let Some(pair) = accept(index, other)
                {
                    pair.iter().for_each(|&body| counts[body as usize] += 1);
                    pairs.push(pair);
                }
            }
            if pairs.len() > SPARE_PAIRS + PAIRS_PER_BODY * sorted.len() {
                return false;
            }
        }
        true
    }
}
