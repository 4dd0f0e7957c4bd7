//! Builds the tree from the top down.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Node, Tree, WIDTH};
use crate::collision::bounds::Bounds;

const BINS: usize = 16;
/// Below this depth every split is in half, which bounds the depth on any input.
const TUNED_DEPTH: u32 = 12;

/// How a group of boxes is divided in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    /// Where the halves have the least surface, weighted by their counts.
    Cheapest,
    /// With no regard to position, to show that results do not depend on the tree.
    #[cfg(test)]
    Scattered,
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Bounds,
    number: u32,
}

impl Item {
    /// Doubled, to stay whole.
    fn centre(&self, axis: usize) -> i64 {
        i64::from(self.bounds.min[axis]) + i64::from(self.bounds.max[axis])
    }
}

impl Tree {
    pub(crate) fn new(boxes: &[Bounds], split: Split) -> Self {
        let mut items: Vec<Item> =
            (0..).zip(boxes).map(|(number, &bounds)| Item { bounds, number }).collect();
        let mut tree = Self { nodes: Vec::new() };
        tree.add_node(&mut items, split, 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    fn add_node(&mut self, items: &mut [Item], split: Split, depth: u32) -> u32 {
        let index = self.nodes.len();
        let mut node = Node {
            boxes: [[[i32::MAX; WIDTH]; 3], [[i32::MIN; WIDTH]; 3]],
            children: [0; WIDTH],
            items: 0,
            count: 0,
        };
        self.nodes.push(node.clone());
        for (child, group) in groups(items, split, depth).into_iter().enumerate() {
            let group = &mut items[group];
            let bounds = group.iter().fold(Bounds::EMPTY, |all, item| all.union(&item.bounds));
            for axis in 0..3 {
                node.boxes[0][axis][child] = bounds.min[axis];
                node.boxes[1][axis][child] = bounds.max[axis];
            }
            node.count += 1;
            node.children[child] = if let [item] = group {
                node.items |= 1 << child;
                item.number
            } else {
                self.add_node(group, split, depth + 1)
            };
        }
        self.nodes[index] = node;
        index as u32
    }
}

/// Reorders the items into at most [`WIDTH`] runs, one for each child.
fn groups(items: &mut [Item], split: Split, depth: u32) -> Vec<Range<usize>> {
    if items.len() <= WIDTH {
        return (0..items.len()).map(|item| item..item + 1).collect();
    }
    let mut groups = Vec::with_capacity(WIDTH);
    groups.push(0..items.len());
    while groups.len() < WIDTH {
        groups.sort_unstable_by_key(|group| (group.len(), group.start));
        // A group that fills one node is left whole: half-empty leaves cost as much to test.
        let Some(largest) = groups.pop_if(|group| group.len() > WIDTH) else { break };
        let group = &mut items[largest.clone()];
        let first_count = match split {
            Split::Cheapest if depth < TUNED_DEPTH => split_cheapest(group),
            Split::Cheapest => None,
            #[cfg(test)]
            Split::Scattered => {
                group.sort_unstable_by_key(|item| item.number.wrapping_mul(0x9e37_79b9));
                None
            }
        };
        let middle = largest.start + first_count.unwrap_or(largest.len() / 2);
        groups.extend([largest.start..middle, middle..largest.end]);
    }
    groups
}

/// Moves the first half to the front and returns its count. `None` if all centres coincide.
fn split_cheapest(items: &mut [Item]) -> Option<usize> {
    let binning = |axis: usize| {
        let (low, high) = items.iter().fold((i64::MAX, i64::MIN), |(low, high), item| {
            (low.min(item.centre(axis)), high.max(item.centre(axis)))
        });
        // Budget: a centre's offset is at most the span, so the product is under 2^45.
        let scale = ((BINS as i64) << 40) / (high - low + 1);
        move |item: &Item| (((item.centre(axis) - low) * scale) >> 40) as usize % BINS
    };
    let (_, last_bin, bin_of) = (0..3)
        .filter_map(|axis| {
            let bin_of = binning(axis);
            cheapest_cut(items, bin_of).map(|(cost, last_bin)| (cost, last_bin, bin_of))
        })
        .min_by_key(|&(cost, ..)| cost)?;
    let mut count = 0;
    for index in 0..items.len() {
        if bin_of(&items[index]) <= last_bin {
            items.swap(count, index);
            count += 1;
        }
    }
    Some(count)
}

/// The cost of the best cut between bins, and the last bin before it.
fn cheapest_cut(items: &[Item], bin_of: impl Fn(&Item) -> usize) -> Option<(i128, usize)> {
    type Bin = (Bounds, u32);
    let merge = |a: Bin, b: Bin| (a.0.union(&b.0), a.1 + b.1);
    let cost = |(bounds, count): Bin| {
        // Queries are about a metre across, which gives even a flat box some bulk.
        let [x, y, z] = bounds.size().map(|side| i128::from(side + (1 << 16)));
        (x * y + y * z + z * x) * i128::from(count.div_ceil(WIDTH as u32))
    };
    let mut bins = [(Bounds::EMPTY, 0); BINS];
    for item in items {
        let bin = &mut bins[bin_of(item)];
        *bin = merge(*bin, (item.bounds, 1));
    }
    let mut after = bins;
    for bin in (0..BINS - 1).rev() {
        after[bin] = merge(after[bin], after[bin + 1]);
    }
    let mut before = (Bounds::EMPTY, 0);
    (0..BINS - 1)
        .filter_map(|bin| {
            before = merge(before, bins[bin]);
            let rest = after[bin + 1];
            (bins[bin].1 > 0 && rest.1 > 0).then(|| (cost(before) + cost(rest), bin))
        })
        .min()
}
