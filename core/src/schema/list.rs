//! [`List`], and `Option`, which is stored as a list of at most one.

use alloc::vec;
use core::cmp::Ordering;
use core::fmt;
use core::ops::{Deref, DerefMut};

use super::macros::Layout;
use super::{CapacityError, Collection, CollectionKind, Data, FieldType};

/// Up to `N` elements, in the order given. It dereferences to a slice.
///
/// ```
/// let mut route = lockstride::world::List::<u8, 2>::new();
/// route.push(7)?;
/// route.insert(0, 3)?;
/// assert!(route == [3, 7] && route.push(9).is_err());
/// # Ok::<(), lockstride::world::CapacityError>(())
/// ```
#[derive(Clone, Copy)]
#[doc(alias("Vec", "FixedList"))]
pub struct List<T, const N: usize> {
    length: u32,
    items: [T; N],
    /// For errors only.
    field: &'static str,
}

impl<T: Data, const N: usize> List<T, N> {
    /// The most elements that it holds.
    pub const CAPACITY: usize = N;
    /// Where the elements start in the world's memory.
    pub(super) const ITEMS: usize = size_of::<u32>().next_multiple_of(T::ALIGN);

    /// An empty list.
    pub fn new() -> Self {
        Self { length: 0, items: [T::blank(); N], field: "" }
    }

    /// Whether it holds [`CAPACITY`](Self::CAPACITY) elements.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Adds an element at the end.
    pub fn push(&mut self, item: T) -> Result<(), CapacityError> {
        self.insert(self.len(), item)
    }

    /// Adds an element at `index`, and moves those after it. Panics if `index` is past the length.
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), CapacityError> {
        self.insert_as(CollectionKind::List, index, item)
    }

    /// `kind` is what an error calls it.
    pub(super) fn insert_as(
        &mut self,
        kind: CollectionKind,
        index: usize,
        mut item: T,
    ) -> Result<(), CapacityError> {
        let length = self.len();
        assert!(index <= length, "index {index} is past the length, {length}");
        self.check_room(kind, 1)?;
        item.name_field(self.field);
        self.items.copy_within(index..length, index + 1);
        self.items[index] = item;
        self.length += 1;
        Ok(())
    }

    fn check_room(&self, kind: CollectionKind, added: usize) -> Result<(), CapacityError> {
        let error = CapacityError { field: self.field, kind, capacity: N as u32 };
        if added <= N - self.len() { Ok(()) } else { Err(error) }
    }

    /// Adds all of `items` at the end, or none of them.
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), CapacityError> {
        self.check_room(CollectionKind::List, items.len())?;
        items.iter().try_for_each(|&item| self.push(item))
    }

    /// Removes the last element.
    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        Some(self.items[self.length as usize])
    }

    /// Removes the element at `index`, and keeps the order. Panics if there is none.
    pub fn remove(&mut self, index: usize) -> T {
        let item = self[index];
        self.copy_within(index + 1.., index);
        self.length -= 1;
        item
    }

    /// Removes the element at `index`, and puts the last in its place. Panics if there is none.
    pub fn swap_remove(&mut self, index: usize) -> T {
        let item = self[index];
        self[index] = self[self.len() - 1];
        self.length -= 1;
        item
    }

    /// Removes the elements that `keep` refuses, and keeps the order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&self.items[index]) {
                self.items[kept] = self.items[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Removes all but the first `length` elements.
    pub fn truncate(&mut self, length: usize) {
        self.length = self.len().min(length) as u32;
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// The list whose length starts `bytes`, and whose elements start at `start`.
    #[inline]
    pub(super) fn read_column(bytes: &[u8], start: usize) -> Self {
        let mut list = Self { length: u32::read(bytes).min(N as u32), ..Self::new() };
        for (index, item) in list.iter_mut().enumerate() {
            *item = T::read(&bytes[start + index * T::SIZE..]);
        }
        list
    }

    /// Writes the elements at `start`, and zeroes those that the old length in `bytes` had besides.
    #[inline]
    pub(super) fn write_column(&self, bytes: &mut [u8], start: usize) {
        let end = (u32::read(bytes) as usize).clamp(self.len(), N);
        for (index, item) in self.iter().enumerate() {
            item.write(&mut bytes[start + index * T::SIZE..]);
        }
        bytes[start + self.len() * T::SIZE..start + end * T::SIZE].fill(0);
    }

    pub(super) fn described_as(kind: CollectionKind) -> FieldType {
        let arrays = vec![(Self::ITEMS, T::field_type())];
        FieldType::Collection(Collection::from_checked(kind, N, Self::SIZE, arrays))
    }
}

impl<T: Data, const N: usize> Data for List<T, N> {
    const SIZE: usize = {
        assert!(N > 0 && T::SIZE > 0, "a collection needs a capacity, and elements with fields");
        Layout::EMPTY.with::<u32>().with::<[T; N]>().size()
    };
    const ALIGN: usize = Layout::EMPTY.with::<u32>().with::<T>().align;

    fn field_type() -> FieldType {
        Self::described_as(CollectionKind::List)
    }

    fn blank() -> Self {
        Self::new()
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self::read_column(&bytes[..Self::SIZE], Self::ITEMS)
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.write_column(&mut bytes[..Self::SIZE], Self::ITEMS);
        self.length.write(bytes);
    }

    fn key_order(&self, other: &Self) -> Ordering {
        let mut orders = self.iter().zip(other).map(|(a, b)| a.key_order(b));
        orders.find(|order| order.is_ne()).unwrap_or(self.length.cmp(&other.length))
    }

    #[inline]
    fn name_field(&mut self, field: &'static str) {
        self.field = field;
        self.iter_mut().for_each(|item| item.name_field(field));
    }
}

impl<T: Data> Data for Option<T> {
    const SIZE: usize = List::<T, 1>::SIZE;
    const ALIGN: usize = List::<T, 1>::ALIGN;

    fn field_type() -> FieldType {
        List::<T, 1>::described_as(CollectionKind::Optional)
    }

    fn blank() -> Self {
        None
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        (u32::read(bytes) != 0).then(|| T::read(&bytes[List::<T, 1>::ITEMS..Self::SIZE]))
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        u32::from(self.is_some()).write(bytes);
        let place = &mut bytes[List::<T, 1>::ITEMS..Self::SIZE];
        match self {
            Some(value) => value.write(place),
            None => place.fill(0),
        }
    }

    fn key_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Some(a), Some(b)) => a.key_order(b),
            _ => self.is_some().cmp(&other.is_some()),
        }
    }

    #[inline]
    fn name_field(&mut self, field: &'static str) {
        if let Some(value) = self {
            value.name_field(field);
        }
    }
}

impl<T: Data, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length as usize]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length as usize]
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = core::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T, const N: usize> IntoIterator for List<T, N> {
    type Item = T;
    type IntoIter = core::iter::Take<core::array::IntoIter<T, N>>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter().take(self.length as usize)
    }
}

/// An array that is longer than the capacity does not compile.
impl<T: Data, const N: usize, const COUNT: usize> From<[T; COUNT]> for List<T, N> {
    fn from(items: [T; COUNT]) -> Self {
        const { assert!(COUNT <= N, "the array is longer than the list's capacity") };
        let mut list = Self { length: COUNT as u32, ..Self::new() };
        list.copy_from_slice(&items);
        list
    }
}

impl<T: Data, const N: usize> TryFrom<&[T]> for List<T, N> {
    type Error = CapacityError;

    fn try_from(items: &[T]) -> Result<Self, CapacityError> {
        let mut list = Self::new();
        list.extend_from_slice(items).map(|()| list)
    }
}

impl<T: PartialEq, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: PartialEq, const N: usize, const COUNT: usize> PartialEq<[T; COUNT]> for List<T, N> {
    fn eq(&self, other: &[T; COUNT]) -> bool {
        **self == *other
    }
}

impl<T: Eq, const N: usize> Eq for List<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
