//! Builds the BVH from the top down, splitting each node's largest group until there are eight.

mod item;
mod sah;

use alloc::vec::Vec;
use core::ops::Range;

use arrayvec::ArrayVec;

use self::item::Item;
use self::sah::split_by_sah;
use super::{Bvh, EMPTY_AABB8, Node, WIDTH, set_lane};

use crate::collision::broad_phase::aabb::QuantizedAabb;

/// The surface area heuristic can build a very deep tree from skewed input, so deeper groups are
/// cut in half by count.
pub(super) const MAX_SAH_DEPTH: u32 = 12;

/// How a group of boxes is divided in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    /// By the surface area heuristic (SAH).
    Sah,
    /// With no regard to position, to show that results do not depend on the tree.
    #[cfg(test)]
    Scattered,
}

/// The run of a node's items that is under each of its children.
type Groups = ArrayVec<Range<u32>, WIDTH>;

fn places(group: &Range<u32>) -> Range<usize> {
    group.start as usize..group.end as usize
}

impl Bvh {
    pub(crate) fn new(boxes: &[QuantizedAabb], split: Split) -> Self {
        let mut items: Vec<Item> =
            (0..).zip(boxes).map(|(number, &aabb)| Item::new(aabb, number)).collect();
        // Nodes are large, and a growing list of them would be copied often. So the layout is
        // planned first.
        let mut plan = Vec::new();
        plan_node(&mut items, split, 0, &mut plan);
        let mut bvh = Self { nodes: Vec::with_capacity(plan.len()) };
        bvh.add_node(&items, &plan);
        bvh
    }

    /// Adds the plan's next node and its descendants. Returns their AABB, numbered as that node.
    fn add_node(&mut self, items: &[Item], plan: &[Groups]) -> Item {
        let (index, mut whole) = (self.nodes.len(), Item::EMPTY);
        self.nodes.push(Node { boxes: EMPTY_AABB8, children: [0; WIDTH], items: 0, count: 0 });
        for (child, group) in plan[index].iter().enumerate() {
            let group = &items[places(group)];
            let item = if let [item] = group { *item } else { self.add_node(group, plan) };
            let node = &mut self.nodes[index];
            set_lane(&mut node.boxes, child, &item.aabb());
            node.children[child] = item.number();
            node.items |= u32::from(group.len() == 1) << child;
            node.count += 1;
            whole = whole.union(item);
        }
        Item::new(whole.aabb(), index as u32)
    }
}

/// Sorts the items into leaf order, and lists their node and its descendants depth first.
fn plan_node(items: &mut [Item], split: Split, depth: u32, plan: &mut Vec<Groups>) {
    let groups = groups(items, split, depth);
    plan.push(groups.clone());
    for group in groups.iter().filter(|group| group.len() > 1) {
        plan_node(&mut items[places(group)], split, depth + 1, plan);
    }
}

/// Reorders the items into at most [`WIDTH`] runs, one for each child.
fn groups(items: &mut [Item], split: Split, depth: u32) -> Groups {
    let all = 0..items.len() as u32;
    if all.len() <= WIDTH {
        return all.map(|item| item..item + 1).collect();
    }
    let mut groups = Groups::from_iter([all]);
    while groups.len() < WIDTH {
        groups.sort_unstable_by_key(|group| (group.len(), group.start));
        // A group that fills one node is left whole: half-empty leaves cost as much to test.
        let Some(largest) = groups.last().filter(|group| group.len() > WIDTH).cloned() else {
            break;
        };
        groups.pop();
        let group = &mut items[places(&largest)];
        let first_count = match split {
            Split::Sah if depth < MAX_SAH_DEPTH => split_by_sah(group),
            Split::Sah => None,
            #[cfg(test)]
            Split::Scattered => {
                group.sort_unstable_by_key(|item| item.number().wrapping_mul(0x9e37_79b9));
                None
            }
        };
        let middle = largest.start + first_count.unwrap_or(largest.len() / 2) as u32;
        groups.extend([largest.start..middle, middle..largest.end]);
    }
    groups
}
