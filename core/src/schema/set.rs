//! [`Set`], a sorted array, and what a set or a map can be searched by.

use core::cmp::Ordering;
use core::fmt;
use core::ops::Deref;

use super::{CapacityError, CollectionKind, Data, FieldType, List};

/// What a key of type `K` can be looked up by: a `K`, or a `str` for [`Text`](super::Text).
pub trait Key<K> {
    /// Where this comes, compared with `key`.
    #[doc(hidden)]
    fn order_against(&self, key: &K) -> Ordering;
}

impl<K: Data> Key<K> for K {
    fn order_against(&self, key: &K) -> Ordering {
        self.key_order(key)
    }
}

pub(super) fn search<K>(keys: &[K], key: &(impl Key<K> + ?Sized)) -> Result<usize, usize> {
    keys.binary_search_by(|each| key.order_against(each).reverse())
}

/// Stored keys always do, unless several are bytes that an enum reads as its first variant.
pub(super) fn ascend<K: Data>(keys: &[K]) -> bool {
    keys.is_sorted_by(|before, after| before.key_order(after).is_lt())
}

/// Up to `N` distinct elements, in the order of a [`Map`](super::Map)'s keys. It dereferences to a
/// slice.
///
/// ```
/// let mut doors = lockstride::world::Set::<i8, 4>::new();
/// assert!(doors.insert(5)? && doors.insert(-2)? && !doors.insert(5)?);
/// assert_eq!(*doors, [-2, 5]);
/// # Ok::<(), lockstride::world::CapacityError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias("HashSet", "BTreeSet", "FixedSet"))]
pub struct Set<T, const N: usize>(List<T, N>);

impl<T: Data, const N: usize> Set<T, N> {
    /// The most elements that it holds.
    pub const CAPACITY: usize = N;

    /// An empty set.
    pub fn new() -> Self {
        Self(List::new())
    }

    /// Whether it holds [`CAPACITY`](Self::CAPACITY) elements.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// Whether it holds `item`.
    pub fn contains(&self, item: &(impl Key<T> + ?Sized)) -> bool {
        search(self, item).is_ok()
    }

    /// Adds `item`, and returns whether it is new.
    pub fn insert(&mut self, item: T) -> Result<bool, CapacityError> {
        let Err(index) = search(self, &item) else { return Ok(false) };
        self.0.insert_as(CollectionKind::Set, index, item).map(|()| true)
    }

    /// Removes `item`, and returns whether it was there.
    pub fn remove(&mut self, item: &(impl Key<T> + ?Sized)) -> bool {
        search(self, item).map(|index| self.0.remove(index)).is_ok()
    }

    /// Removes the elements that `keep` refuses.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T: Data, const N: usize> Data for Set<T, N> {
    const SIZE: usize = List::<T, N>::SIZE;
    const ALIGN: usize = List::<T, N>::ALIGN;

    fn field_type() -> FieldType {
        List::<T, N>::described_as(CollectionKind::Set)
    }

    fn blank() -> Self {
        Self::new()
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let items = List::read(bytes);
        if ascend(&items) {
            return Self(items);
        }
        let mut set = Self::new();
        items.iter().for_each(|&item| _ = set.insert(item));
        set
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn key_order(&self, other: &Self) -> Ordering {
        self.0.key_order(&other.0)
    }

    #[inline]
    fn name_field(&mut self, field: &'static str) {
        self.0.name_field(field);
    }
}

impl<T: Data, const N: usize> Default for Set<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> Deref for Set<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Set<T, N> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T, const N: usize> IntoIterator for Set<T, N> {
    type Item = T;
    type IntoIter = <List<T, N> as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// An array that is longer than the capacity does not compile.
impl<T: Data, const N: usize, const COUNT: usize> From<[T; COUNT]> for Set<T, N> {
    fn from(items: [T; COUNT]) -> Self {
        const { assert!(COUNT <= N, "the array is longer than the set's capacity") };
        let mut set = Self::new();
        items.into_iter().for_each(|item| _ = set.insert(item));
        set
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Set<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self).finish()
    }
}
