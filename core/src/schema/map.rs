//! [`Map`], a sorted array of keys beside an array of values.

use alloc::vec;
use core::cmp::Ordering;
use core::fmt;
use core::iter::Zip;
use core::ops::Index;
use core::slice::{Iter, IterMut};

use super::macros::Layout;
use super::set::{ascend, search};
use super::{CapacityError, Collection, CollectionKind, Data, FieldType, Key, List};

/// Up to `N` distinct keys, each with a value.
///
/// Its keys ascend, alike in every language: numbers, ids and enums by value, text by code point,
/// and structs and lists part by part. A key's own `Ord` has no say.
///
/// ```
/// use lockstride::world::{Map, Text};
///
/// let mut scores = Map::<Text<16>, i32, 8>::new();
/// scores.insert("Bob".parse()?, 1)?;
/// *scores.get_or_default("Ann".parse()?)? += 5;
/// assert_eq!((scores["Ann"], scores.keys()[0].as_str()), (5, "Ann"));
/// # Ok::<(), lockstride::world::CapacityError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias("HashMap", "BTreeMap", "Dictionary", "FixedMap"))]
pub struct Map<K, V, const N: usize> {
    keys: List<K, N>,
    values: List<V, N>,
}

impl<K: Data, V: Data, const N: usize> Map<K, V, N> {
    /// The most keys that it holds.
    pub const CAPACITY: usize = N;
    const KEYS: usize = List::<K, N>::ITEMS;
    const VALUES: usize = (Self::KEYS + K::SIZE * N).next_multiple_of(V::ALIGN);

    /// An empty map.
    pub fn new() -> Self {
        Self { keys: List::new(), values: List::new() }
    }

    /// How many keys it holds.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Whether it holds [`CAPACITY`](Self::CAPACITY) keys.
    pub fn is_full(&self) -> bool {
        self.keys.is_full()
    }

    /// Whether it holds `key`.
    pub fn contains_key(&self, key: &(impl Key<K> + ?Sized)) -> bool {
        search(&self.keys, key).is_ok()
    }

    /// The value of `key`.
    pub fn get(&self, key: &(impl Key<K> + ?Sized)) -> Option<&V> {
        Some(&self.values[search(&self.keys, key).ok()?])
    }

    /// The value of `key`, to change.
    pub fn get_mut(&mut self, key: &(impl Key<K> + ?Sized)) -> Option<&mut V> {
        Some(&mut self.values[search(&self.keys, key).ok()?])
    }

    /// The value of `key`, which is added with zero, false, none or empty if it is new.
    #[doc(alias = "entry")]
    pub fn get_or_default(&mut self, key: K) -> Result<&mut V, CapacityError> {
        let index = match search(&self.keys, &key) {
            Ok(index) => index,
            Err(index) => self.insert_at(index, key, V::blank()).map(|()| index)?,
        };
        Ok(&mut self.values[index])
    }

    /// Sets the value of `key`, and returns the one that it had.
    pub fn insert(&mut self, key: K, value: V) -> Result<Option<V>, CapacityError> {
        match search(&self.keys, &key) {
            Ok(index) => Ok(Some(core::mem::replace(&mut self.values[index], value))),
            Err(index) => self.insert_at(index, key, value).map(|()| None),
        }
    }

    fn insert_at(&mut self, index: usize, key: K, value: V) -> Result<(), CapacityError> {
        self.keys.insert_as(CollectionKind::Map, index, key)?;
        self.values.insert(index, value)
    }

    /// Removes `key`, and returns the value that it had.
    pub fn remove(&mut self, key: &(impl Key<K> + ?Sized)) -> Option<V> {
        let index = search(&self.keys, key).ok()?;
        self.keys.remove(index);
        Some(self.values.remove(index))
    }

    /// Removes the keys that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&self.keys[index], &mut self.values[index]) {
                (self.keys[kept], self.values[kept]) = (self.keys[index], self.values[index]);
                kept += 1;
            }
        }
        self.keys.truncate(kept);
        self.values.truncate(kept);
    }

    /// Removes every key.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
    }

    /// The keys, in ascending order.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// The values, in the order of their keys.
    pub fn values(&self) -> &[V] {
        &self.values
    }

    /// The same, to change.
    pub fn values_mut(&mut self) -> &mut [V] {
        &mut self.values
    }

    /// Each key and its value, in order.
    pub fn iter(&self) -> Zip<Iter<'_, K>, Iter<'_, V>> {
        self.keys.iter().zip(&self.values)
    }

    /// The same, to change the values.
    pub fn iter_mut(&mut self) -> Zip<Iter<'_, K>, IterMut<'_, V>> {
        self.keys.iter().zip(&mut self.values)
    }
}

impl<K: Data, V: Data, const N: usize> Data for Map<K, V, N> {
    const SIZE: usize = {
        assert!(N > 0 && K::SIZE > 0, "a map needs a capacity, and keys with fields");
        assert!(V::SIZE > 0, "a map needs values with fields: use a Set");
        Layout::EMPTY.with::<u32>().with::<[K; N]>().with::<[V; N]>().size()
    };
    const ALIGN: usize = Layout::EMPTY.with::<u32>().with::<K>().with::<V>().align;

    fn field_type() -> FieldType {
        let arrays = vec![(Self::KEYS, K::field_type()), (Self::VALUES, V::field_type())];
        FieldType::Collection(Collection::from_checked(CollectionKind::Map, N, Self::SIZE, arrays))
    }

    fn blank() -> Self {
        Self::new()
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let stored = Self {
            keys: List::read_column(&bytes[..Self::SIZE], Self::KEYS),
            values: List::read_column(bytes, Self::VALUES),
        };
        if ascend(&stored.keys) {
            return stored;
        }
        let mut map = Self::new();
        stored.iter().for_each(|(&key, &value)| _ = map.insert(key, value));
        map
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.keys.write_column(&mut bytes[..Self::SIZE], Self::KEYS);
        self.values.write_column(bytes, Self::VALUES);
        (self.len() as u32).write(bytes);
    }

    fn key_order(&self, other: &Self) -> Ordering {
        let pairs = self.iter().zip(other);
        let mut orders = pairs.map(|(a, b)| a.0.key_order(b.0).then_with(|| a.1.key_order(b.1)));
        orders.find(|order| order.is_ne()).unwrap_or(self.len().cmp(&other.len()))
    }

    #[inline]
    fn name_field(&mut self, field: &'static str) {
        self.keys.name_field(field);
        self.values.name_field(field);
    }
}

impl<K: Data, V: Data, const N: usize> Default for Map<K, V, N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Panics if the map lacks the key.
impl<K: Data, V: Data, Q: Key<K> + ?Sized, const N: usize> Index<&Q> for Map<K, V, N> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has no such key")
    }
}

impl<'a, K: Data, V: Data, const N: usize> IntoIterator for &'a Map<K, V, N> {
    type Item = (&'a K, &'a V);
    type IntoIter = Zip<Iter<'a, K>, Iter<'a, V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, K: Data, V: Data, const N: usize> IntoIterator for &'a mut Map<K, V, N> {
    type Item = (&'a K, &'a mut V);
    type IntoIter = Zip<Iter<'a, K>, IterMut<'a, V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// An array that is longer than the capacity does not compile. Of two equal keys, the later counts.
impl<K: Data, V: Data, const N: usize, const COUNT: usize> From<[(K, V); COUNT]> for Map<K, V, N> {
    fn from(entries: [(K, V); COUNT]) -> Self {
        const { assert!(COUNT <= N, "the array is longer than the map's capacity") };
        let mut map = Self::new();
        entries.into_iter().for_each(|(key, value)| _ = map.insert(key, value));
        map
    }
}

impl<K: fmt::Debug, V: fmt::Debug, const N: usize> fmt::Debug for Map<K, V, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.keys.iter().zip(&self.values)).finish()
    }
}
