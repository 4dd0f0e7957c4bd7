//! Change detection by version stamps, so that a copy or a cache can skip what has not changed.
//!
//! Each edit takes a new stamp from a counter that a value shares with its copies. So equal stamps
//! mean equal contents, across rollbacks too. Different stamps prove nothing, and no result may
//! depend on a stamp.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::{AtomicU64, Ordering};

/// Rows under one stamp of the upper level.
const BLOCK: usize = 64;

/// The default is unknown, which matches nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stamp(u64);

impl Stamp {
    #[inline]
    const fn matches(self, other: Self) -> bool {
        self.0 == other.0 && self.0 != 0
    }
}

/// Only the stamps of one counter can be compared.
#[derive(Debug, Default)]
struct Counter(Option<Arc<AtomicU64>>);

impl Counter {
    fn next(&mut self) -> Stamp {
        Stamp(self.0.get_or_insert_default().fetch_add(1, Ordering::Relaxed) + 1)
    }

    fn is_shared_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// Returns whether it was shared already. A source that was never edited has no counter and no
    /// known stamps, so this one stays, and the next edit allocates nothing.
    fn share(&mut self, source: &Self) -> bool {
        let was_shared = self.is_shared_with(source);
        if !was_shared && source.0.is_some() {
            self.0.clone_from(&source.0);
        }
        was_shared
    }
}

/// A stamp for each row of a list, or those that a cache of the list has last seen.
#[derive(Debug, Default)]
pub(crate) struct RowStamps {
    counter: Counter,
    rows: Vec<Stamp>,
    /// Each stands for its rows and for how many they are.
    blocks: Vec<Stamp>,
}

impl RowStamps {
    pub(crate) fn next(&mut self) -> Stamp {
        self.counter.next()
    }

    #[inline]
    pub(crate) fn set(&mut self, row: usize, stamp: Stamp) {
        (self.rows[row], self.blocks[row / BLOCK]) = (stamp, stamp);
    }

    /// For a list whose rows from `first` on have been replaced, so that it now has `count`.
    pub(crate) fn set_tail(&mut self, first: usize, count: usize, stamp: Stamp) {
        if first < count || count != self.rows.len() {
            self.rows.truncate(first);
            self.blocks.truncate(self.rows.len() / BLOCK);
            self.rows.resize(count, stamp);
            self.blocks.resize(count.div_ceil(BLOCK), stamp);
        }
    }

    /// Makes the row count as changed the next time. A cache does so for each row whose work was
    /// not a no-op, since a rollback may bring that stamp back.
    #[inline]
    pub(crate) fn forget(&mut self, row: usize) {
        if row < self.rows.len() {
            self.set(row, Stamp::default());
        }
    }

    pub(crate) fn forget_all(&mut self) {
        self.rows.clear();
        self.blocks.clear();
    }

    pub(crate) fn matches(&self, row: usize, other: &Self) -> bool {
        self.counter.is_shared_with(&other.counter) && self.rows[row].matches(other.rows[row])
    }

    /// The rows of `source` that may differ from these, in order.
    pub(crate) fn differences<'a>(&'a self, source: &'a Self) -> impl Iterator<Item = usize> {
        let is_shared = self.counter.is_shared_with(&source.counter);
        let differs = move |own: &[Stamp], index: usize, theirs: Stamp| {
            !(is_shared && own.get(index).is_some_and(|it| it.matches(theirs)))
        };
        let blocks = source.blocks.iter().enumerate();
        blocks
            .filter(move |&(block, &stamp)| differs(&self.blocks, block, stamp))
            .flat_map(|(block, _)| block * BLOCK..source.rows.len().min((block + 1) * BLOCK))
            .filter(move |&row| differs(&self.rows, row, source.rows[row]))
    }

    /// Visits the [`differences`](Self::differences), and takes the stamps of `source`.
    #[inline]
    pub(crate) fn catch_up(&mut self, source: &Self, mut visit: impl FnMut(usize)) {
        if !self.counter.share(&source.counter) {
            self.forget_all();
        }
        self.rows.resize(source.rows.len(), Stamp::default());
        self.blocks.resize(source.blocks.len(), Stamp::default());
        for (block, (own, &theirs)) in self.blocks.iter_mut().zip(&source.blocks).enumerate() {
            if !core::mem::replace(own, theirs).matches(theirs) {
                for row in block * BLOCK..source.rows.len().min((block + 1) * BLOCK) {
                    let stamp = source.rows[row];
                    if !core::mem::replace(&mut self.rows[row], stamp).matches(stamp) {
                        visit(row);
                    }
                }
            }
        }
    }
}

/// A value that seldom changes, under one stamp. Each mutable borrow counts as an edit.
#[derive(Debug, Default)]
pub(crate) struct Stamped<T> {
    value: T,
    counter: Counter,
    stamp: Stamp,
}

impl<T> Stamped<T> {
    /// Calls `update` unless this was last updated from the same contents.
    #[inline]
    pub(crate) fn update_from<S>(&mut self, source: &Stamped<S>, update: impl FnOnce(&mut T, &S)) {
        let was_shared = self.counter.share(&source.counter);
        if !(core::mem::replace(&mut self.stamp, source.stamp).matches(source.stamp) && was_shared)
        {
            update(&mut self.value, &source.value);
        }
    }
}

impl<T: Clone> Stamped<T> {
    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.update_from(source, T::clone_from);
    }
}

impl<T> Deref for Stamped<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stamped<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.stamp = self.counter.next();
        &mut self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[derive(Default)]
    struct List {
        values: Vec<u32>,
        stamps: RowStamps,
    }

    impl List {
        fn copy_from(&mut self, source: &Self) -> usize {
            let expected: Vec<usize> = self.stamps.differences(&source.stamps).collect();
            let mut copied = Vec::new();
            self.values.resize(source.values.len(), 0);
            self.stamps.catch_up(&source.stamps, |row| copied.push(row));
            copied.iter().for_each(|&row| self.values[row] = source.values[row]);
            assert_eq!(copied, expected);
            copied.len()
        }
    }

    #[test]
    fn lists_that_edit_and_copy_each_other_at_random_miss_no_change() {
        let (mut dice, mut lists) = (Rng::new(1), <[List; 4]>::default());
        for value in 1..5000 {
            let [own, other] = [dice.below(4) as usize, dice.below(4) as usize];
            let Ok([list, source]) = lists.get_disjoint_mut([own, other]) else { continue };
            let (stamp, row) = (list.stamps.next(), dice.below(list.values.len() as u64 + 1));
            match (dice.below(4), row as usize) {
                (0, first) => {
                    list.values.truncate(first);
                    list.values.resize(first + dice.below(100) as usize, value);
                    list.stamps.set_tail(first, list.values.len(), stamp);
                }
                (1, row) if row < list.values.len() => {
                    list.values[row] = value;
                    list.stamps.set(row, stamp);
                }
                _ => {
                    list.copy_from(source);
                    assert_eq!(list.values, source.values);
                    assert_eq!(list.copy_from(source), 0);
                }
            }
        }
    }

    #[test]
    fn a_stamped_value_is_copied_only_after_an_edit_of_either_side() {
        let [mut source, mut copy] = <[Stamped<u32>; 2]>::default();
        let mut copies = 0;
        let mut update = |copy: &mut Stamped<u32>, source: &Stamped<u32>| {
            copy.update_from(source, |copy, source| (*copy, copies) = (*source, copies + 1));
            assert_eq!(**copy, **source);
        };
        (*source, *copy) = (1, 2);
        update(&mut copy, &source);
        update(&mut copy, &source);
        *copy = 3;
        update(&mut copy, &source);
        *source = 4;
        update(&mut copy, &source);
        assert_eq!(copies, 3);
    }
}
