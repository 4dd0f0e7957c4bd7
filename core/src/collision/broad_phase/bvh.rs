//! A static bounding volume hierarchy (BVH) of AABBs, eight wide, traversed with SIMD.
//!
//! The shape of the tree affects speed and never a result.

mod build;

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use wide::i32x8;

pub(crate) use self::build::Split;

use super::aabb::QuantizedAabb;

/// Children of a node, and lanes of a SIMD test.
pub(crate) const WIDTH: usize = 8;

/// The most nodes that wait in a traversal: seven at each depth, and one. Under the depth at which
/// building gives up the SAH, 11 levels divide any `u32` of items.
const MAX_PENDING: usize = (WIDTH - 1) * (build::MAX_SAH_DEPTH as usize + 11) + 1;

/// Eight quantized AABBs as a structure of arrays, indexed by corner (min, max), axis and lane.
pub(crate) type Aabb8 = [[[i32; WIDTH]; 3]; 2];

/// Overlaps nothing in any lane.
pub(crate) const EMPTY_AABB8: Aabb8 = [[[i32::MAX; WIDTH]; 3], [[i32::MIN; WIDTH]; 3]];

#[inline]
pub(crate) fn set_lane([low, high]: &mut Aabb8, lane: usize, aabb: &QuantizedAabb) {
    for axis in 0..3 {
        (low[axis][lane], high[axis][lane]) = (aabb.min[axis], aabb.max[axis]);
    }
}

pub(crate) fn aabb_of(boxes: &Aabb8, child: usize) -> QuantizedAabb {
    let corner = |[x, y, z]: &[[i32; WIDTH]; 3]| [x[child], y[child], z[child]];
    QuantizedAabb { min: corner(&boxes[0]), max: corner(&boxes[1]) }
}

#[derive(Clone, Debug)]
#[repr(align(64))]
struct Node {
    /// An unused child has [`QuantizedAabb::EMPTY`].
    boxes: Aabb8,
    children: [u32; WIDTH],
    /// A bit for each child that is a leaf item, and not another node.
    items: u32,
    /// The children from this one on are unused.
    count: u8,
}

/// One AABB repeated in all eight lanes.
pub(crate) struct SplatAabb([[i32x8; 3]; 2]);

impl SplatAabb {
    #[inline(always)]
    pub(crate) const fn of(&QuantizedAabb { min, max }: &QuantizedAabb) -> Self {
        const fn spread([x, y, z]: [i32; 3]) -> [i32x8; 3] {
            [i32x8::splat(x), i32x8::splat(y), i32x8::splat(z)]
        }
        Self([spread(min), spread(max)])
    }

    /// A bit for each of eight AABBs that overlaps this one.
    #[inline(always)]
    pub(crate) fn overlapping(&self, [min, max]: &Aabb8) -> u32 {
        let Self([low, high]) = self;
        let apart = |axis: usize| {
            i32x8::from_array(min[axis]).simd_gt(high[axis])
                | low[axis].simd_gt(i32x8::from_array(max[axis]))
        };
        !(apart(0) | apart(1) | apart(2)).to_bitmask() & 0xff
    }
}

/// The positions of the set bits of a child mask.
pub(crate) fn children(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let child = (mask != 0).then(|| mask.trailing_zeros() as usize % WIDTH);
        mask &= mask.wrapping_sub(1);
        child
    })
}

/// Children of a node, each as its lane and a lower bound on the score of anything inside. The lowest
/// comes first.
pub(crate) trait Ranking: Iterator<Item = (usize, i64)> {}

impl<T: Iterator<Item = (usize, i64)>> Ranking for T {}

/// The [`Ranking`] of some children with any scores.
pub(crate) fn ranked(scores: impl Iterator<Item = (usize, i64)>) -> RankedChildren {
    let mut scores: ArrayVec<_, WIDTH> = scores.collect();
    scores.sort_unstable_by_key(|&(_, score)| score);
    scores.into_iter()
}

pub(crate) type RankedChildren = arrayvec::IntoIter<(usize, i64), WIDTH>;

/// A best-first traversal, such as a ray cast, whose reach shrinks as it finds nearer items.
pub(crate) trait BestFirstSearch {
    type Ranking: Ranking;

    /// Ranks the children that are within reach. An unused lane may be among them.
    fn rank(&self, boxes: &Aabb8) -> Self::Ranking;
    /// The lowest score so far. Children with a higher bound are skipped.
    fn best_score(&self) -> i64;
    fn visit(&mut self, item: u32);
}

/// Items are numbered in the order of the AABBs that the BVH was built from.
#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    /// The root is first. Building bounds the depth, and so the recursion below.
    nodes: Vec<Node>,
}

impl Bvh {
    /// Gives each item a new number, from its old one.
    pub(crate) fn renumber(&mut self, number_of: impl Fn(u32) -> u32) {
        for node in &mut self.nodes {
            children(node.items)
                .for_each(|lane| node.children[lane] = number_of(node.children[lane]));
        }
    }

    /// Visits each item that overlaps `aabb`, in no particular order.
    pub(crate) fn overlapping(&self, aabb: &QuantizedAabb, mut visit: impl FnMut(u32)) {
        self.leaves(aabb, |_, items, mask| children(mask).for_each(|child| visit(items[child])));
    }

    /// [`overlapping`](Self::overlapping), a node at a time. `visit` gets the node's AABBs, its
    /// children, and a bit for each child that is an overlapping item.
    pub(crate) fn leaves(
        &self,
        aabb: &QuantizedAabb,
        mut visit: impl FnMut(&Aabb8, &[u32; WIDTH], u32),
    ) {
        let (aabb, mut index) = (SplatAabb::of(aabb), 0);
        let mut pending = ArrayVec::<u32, MAX_PENDING>::new();
        loop {
            let node = &self.nodes[index as usize];
            let mask = aabb.overlapping(&node.boxes);
            children(mask & !node.items).for_each(|child| pending.push(node.children[child]));
            if mask & node.items != 0 {
                visit(&node.boxes, &node.children, mask & node.items);
            }
            let Some(next) = pending.pop() else { return };
            index = next;
        }
    }

    /// Visits the items that could have the lowest score, the most promising first.
    pub(crate) fn search(&self, search: &mut impl BestFirstSearch) {
        self.search_from(0, search);
    }

    fn search_from(&self, index: u32, search: &mut impl BestFirstSearch) {
        let node = &self.nodes[index as usize];
        for (child, score) in search.rank(&node.boxes) {
            if score > search.best_score() {
                return;
            } else if node.items & 1 << child != 0 {
                search.visit(node.children[child % WIDTH]);
            } else if child < usize::from(node.count) {
                self.search_from(node.children[child % WIDTH], search);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_aabb(size: i32) -> impl Strategy<Value = QuantizedAabb> {
        let coordinate = || prop_oneof![9 => -400_000..400_000, 1 => -2_000_000_000..2_000_000_000];
        ([coordinate(), coordinate(), coordinate()], [0..size, 0..size, 0..size]).prop_map(
            |(min, size)| QuantizedAabb { min, max: [0, 1, 2].map(|axis| min[axis] + size[axis]) },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// `QuantizedAabb::overlaps` is the scalar path that the vector one must equal.
        #[test]
        fn every_bvh_finds_what_scalar_tests_find(
            boxes in prop::collection::vec(any_aabb(200_000), 0..900),
            queries in prop::collection::vec(any_aabb(600_000), 20),
        ) {
            for split in [Split::Sah, Split::Scattered] {
                let bvh = Bvh::new(&boxes, split);
                for query in &queries {
                    let wanted: Vec<u32> =
                        (0..).zip(&boxes).filter(|(_, b)| b.overlaps(query)).map(|(i, _)| i).collect();
                    let mut direct = Vec::new();
                    bvh.overlapping(query, |item| direct.push(item));
                    direct.sort_unstable();
                    prop_assert_eq!(&direct, &wanted);
                }
            }
        }
    }

    #[test]
    fn boxes_that_only_touch_overlap_and_piles_stay_shallow() {
        let unit = QuantizedAabb { min: [0; 3], max: [1; 3] };
        let bvh = Bvh::new(&alloc::vec![unit; 100_000], Split::Sah);
        for (start, wanted) in [(1, 100_000), (2, 0)] {
            let mut found = 0;
            bvh.overlapping(&QuantizedAabb { min: [start, 0, 0], max: [5; 3] }, |_| found += 1);
            assert_eq!(found, wanted);
        }
    }
}
