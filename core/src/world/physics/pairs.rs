//! The pairs of awake bodies whose AABBs overlap, by sweep and prune.

use alloc::vec::Vec;

use lockstride_simd::{Column, Kernel, Lanes, WIDTH, dispatch};

use crate::collision::QuantizedAabb;

/// Thousands of bodies in one place have millions of pairs. Past this many for each body, over a
/// generous start, a pair is left out if both of its bodies have this many already.
const PAIRS_PER_BODY: usize = 64;
const SPARE_PAIRS: usize = 1 << 15;
/// This many AABBs are compared with all the rest sooner than those are sorted.
const FEW: usize = 24;

#[derive(Default)]
pub(super) struct Pairs {
    aabbs: Vec<QuantizedAabb>,
    /// For each, in order along one axis: where it starts on that, above its index.
    sorted: Vec<i64>,
    /// The same AABBs, eight at a time: the lower corner and then the upper.
    columns: Vec<[Column; 6]>,
    /// Places in `sorted`.
    overlapping: Vec<u32>,
    counts: Vec<u32>,
    found: Vec<[u32; 2]>,
    pairs: Vec<[u32; 2]>,
}

impl Pairs {
    /// The indices of those that overlap and that `accept`, which puts each two in order.
    pub(super) fn find(
        &mut self,
        aabbs: impl Iterator<Item = QuantizedAabb>,
        accept: impl Fn(u32, u32) -> Option<[u32; 2]>,
    ) -> &[[u32; 2]] {
        self.aabbs.clear();
        self.aabbs.extend(aabbs);
        // Along the axis on which they are most spread out.
        let spread = |&axis: &usize| {
            let starts = || self.aabbs.iter().map(|aabb| i64::from(aabb.min[axis]));
            let mean = starts().sum::<i64>() / self.aabbs.len().max(1) as i64;
            starts().map(|start| (start - mean).abs()).sum::<i64>()
        };
        let axis = (0..3).max_by_key(spread).unwrap_or(0);
        self.sort(axis);
        if !self.sweep(axis, u32::MAX, &accept) {
            self.sweep(axis, PAIRS_PER_BODY as u32, &accept);
        }
        self.sort_pairs();
        &self.pairs
    }

    /// The same, when `accept` takes only pairs that have one of `chosen`.
    pub(super) fn find_around(
        &mut self,
        chosen: &[u32],
        aabbs: impl Iterator<Item = QuantizedAabb>,
        accept: impl Fn(u32, u32) -> Option<[u32; 2]>,
    ) -> &[[u32; 2]] {
        if chosen.len() > FEW {
            return self.find(aabbs, accept);
        }
        self.aabbs.clear();
        self.aabbs.extend(aabbs);
        self.pairs.clear();
        for &index in chosen {
            let own = self.aabbs[index as usize];
            let near = (0..).zip(&self.aabbs).filter(|it| own.overlaps(it.1) && it.0 != index);
            self.pairs.extend(near.filter_map(|(other, _)| accept(index, other)));
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
        &self.pairs
    }

    fn sort(&mut self, axis: usize) {
        let Self { aabbs, sorted, columns, .. } = self;
        sorted.clear();
        sorted.extend((0..).zip(&*aabbs).map(|(index, it)| i64::from(it.min[axis]) << 32 | index));
        sorted.sort_unstable();
        let (min, max) = ([i32::MAX; WIDTH], [i32::MIN; WIDTH]);
        columns.clear();
        columns.resize(sorted.len().div_ceil(WIDTH), [min, min, min, max, max, max]);
        for (place, &key) in sorted.iter().enumerate() {
            let QuantizedAabb { min, max } = aabbs[key as u32 as usize];
            for (column, part) in columns[place / WIDTH].iter_mut().zip([min, max].as_flattened()) {
                column[place % WIDTH] = *part;
            }
        }
    }

    /// Fills `found`. Returns false if there are too many.
    fn sweep(
        &mut self,
        axis: usize,
        quota: u32,
        accept: impl Fn(u32, u32) -> Option<[u32; 2]>,
    ) -> bool {
        let Self { aabbs, sorted, columns, overlapping, counts, found, .. } = self;
        found.clear();
        counts.clear();
        counts.resize(sorted.len(), 0);
        for (place, index) in sorted.iter().map(|&key| key as u32).enumerate() {
            overlapping.clear();
            dispatch(Sweep {
                aabb: &aabbs[index as usize],
                axis,
                from: place + 1,
                columns,
                overlapping,
            });
            for other in overlapping.iter().map(|&place| sorted[place as usize] as u32) {
                if counts[index as usize].min(counts[other as usize]) < quota
                    && let Some(pair) = accept(index, other)
                {
                    pair.iter().for_each(|&body| counts[body as usize] += 1);
                    found.push(pair);
                }
            }
            if found.len() > SPARE_PAIRS + PAIRS_PER_BODY * sorted.len() {
                return false;
            }
        }
        true
    }

    /// Fills `pairs` with what was found, in order: a radix sort, with a body's index for a digit.
    fn sort_pairs(&mut self) {
        let Self { counts, found, pairs, .. } = self;
        pairs.clear();
        pairs.resize(found.len(), [0; 2]);
        for side in [1, 0] {
            counts.fill(0);
            found.iter().for_each(|pair| counts[pair[side] as usize] += 1);
            let mut start = 0;
            for count in &mut *counts {
                start += core::mem::replace(count, start);
            }
            for &pair in &*found {
                let next = &mut counts[pair[side] as usize];
                pairs[*next as usize] = pair;
                *next += 1;
            }
            core::mem::swap(found, pairs);
        }
        core::mem::swap(found, pairs);
    }
}

/// Lists the places from `from` on of the AABBs that overlap one.
struct Sweep<'a> {
    aabb: &'a QuantizedAabb,
    axis: usize,
    from: usize,
    columns: &'a [[Column; 6]],
    overlapping: &'a mut Vec<u32>,
}

impl Kernel for Sweep<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let QuantizedAabb { min, max } = self.aabb;
        for start in (self.from / L::COUNT * L::COUNT..self.columns.len() * WIDTH).step_by(L::COUNT)
        {
            let (columns, first) = (&self.columns[start / WIDTH], start % WIDTH);
            if columns[self.axis][first] > max[self.axis] {
                break;
            }
            let mut is_apart = L::splat(0);
            for axis in 0..3 {
                let is_after = L::load(&columns[axis], first).exceeds(L::splat(max[axis]));
                let is_before = L::splat(min[axis]).exceeds(L::load(&columns[3 + axis], first));
                is_apart = is_apart.or(is_after).or(is_before);
            }
            let wanted = (1 << L::COUNT) - (1 << self.from.saturating_sub(start));
            let mut lanes = !is_apart.bits() & wanted;
            while lanes != 0 {
                self.overlapping.push(start as u32 + lanes.trailing_zeros());
                lanes &= lanes - 1;
            }
        }
    }
}
