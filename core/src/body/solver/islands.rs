//! The solver's islands, by union-find: bodies that act on each other take their substeps together.

use alloc::vec::Vec;

/// How many contacts times their multiple of substeps an island may cost. A large heap would
/// otherwise take many times as long for one hard-pressed contact in it.
const BUDGET: u32 = 4096;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    pub(super) body_count: u32,
    /// Its constraints, counted as contacts.
    pub(super) cost: u32,
    /// The highest level of substeps that any of them asks for.
    pub(super) level: u8,
    pub(super) is_unsolved: bool,
}

impl Island {
    /// The level that it can afford for the one that it wants.
    pub(super) fn affordable(&self, level: u8, max_level: u8) -> u8 {
        let most = (BUDGET / self.cost.max(1)).checked_ilog2().unwrap_or(0);
        level.min(most as u8).min(max_level)
    }
}

#[derive(Debug, Default)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Makes each of `count` items a set of its own.
    pub(crate) fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    /// The lowest item of its set.
    #[inline]
    pub(crate) fn root_of(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let next = self.0[self.0[item as usize] as usize];
            (self.0[item as usize], item) = (next, next);
        }
        item
    }

    #[inline]
    pub(crate) fn join(&mut self, first: u32, second: u32) {
        let (a, b) = (self.root_of(first), self.root_of(second));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
