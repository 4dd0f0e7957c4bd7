//! Finds and sorts contacts by the first bits of their body's id, as a bucket sort does.
//!
//! Ids are hashes, so each bucket holds about one body's contacts. Ids that shared their first bits
//! would only make it as slow as a binary search or a plain sort.

use alloc::vec::Vec;
use core::ops::Range;

use crate::world::state::{ContactKey, PersistentContact};

/// A bucket of no more contacts is searched from its start.
const FEW: usize = 16;

#[derive(Default)]
pub(super) struct Directory {
    /// Where each bucket starts in a sorted list, and where the last one ends.
    starts: Vec<u32>,
    /// How many low bits of an id do not choose its bucket.
    shift: u32,
}

impl Directory {
    const fn bucket_of(&self, key: ContactKey) -> usize {
        (key.body.raw() >> self.shift) as usize
    }

    /// Makes it the directory of a sorted list with these keys.
    pub(super) fn count(&mut self, keys: impl ExactSizeIterator<Item = ContactKey>) {
        let buckets = keys.len().next_power_of_two().max(2);
        self.shift = u64::BITS - buckets.ilog2();
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for key in keys {
            let bucket = self.bucket_of(key);
            self.starts[bucket + 1] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
    }

    /// Where a key's contacts are in the list that was counted.
    #[inline]
    pub(super) fn find(&self, key: ContactKey, contacts: &[PersistentContact]) -> Range<usize> {
        let bucket = self.bucket_of(key);
        let (start, end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        let (bucket, is_own) = (&contacts[start..end], |it: &PersistentContact| it.key == key);
        if bucket.len() > FEW {
            let found = key.find(bucket);
            return start + found.start..start + found.end;
        }
        let first = bucket.iter().position(is_own).unwrap_or(bucket.len());
        start + first..start + first + bucket[first..].iter().take_while(|it| is_own(it)).count()
    }

    /// Fills `sorted` with the items, by their keys and then by a number. The directory is used up.
    pub(super) fn sort<T: Copy>(
        &mut self,
        items: &[T],
        sorted: &mut Vec<T>,
        key_of: impl Fn(&T) -> (ContactKey, u32),
    ) {
        self.count(items.iter().map(|item| key_of(item).0));
        sorted.clear();
        sorted.extend_from_slice(items);
        for item in items {
            let bucket = self.bucket_of(key_of(item).0);
            sorted[self.starts[bucket] as usize] = *item;
            self.starts[bucket] += 1;
        }
        let is_together = |a: &T, b: &T| self.bucket_of(key_of(a).0) == self.bucket_of(key_of(b).0);
        sorted.chunk_by_mut(is_together).for_each(|bucket| bucket.sort_unstable_by_key(&key_of));
    }
}
