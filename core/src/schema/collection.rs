//! How a list, text, a set, a map or an optional value lies in memory and packs, in any language.
//!
//! ```text
//! memory  length:u32 ... element[capacity] ...   a map has all its keys, and then all its values
//! packed  length:LEB128  element...              a map has each key before its value
//! ```
//!
//! The keys of a map or a set ascend. Whatever lies past the length is zero, and is never packed.

use alloc::{sync::Arc, vec, vec::Vec};
use core::cmp::Ordering;
use core::ops::Range;

use super::builder::{MAX_STRUCT_BYTES, check_type};
use super::flaw::{Flaw, FlawAt};
use super::length::{length_bytes, take_length};
use super::{Field, FieldType, Scalar, Schema, SchemaError, mix};

const LENGTH_BYTES: usize = size_of::<u32>();

/// What a [`Collection`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollectionKind {
    // The numbers are stored in files.
    /// Elements in the order given.
    List = b'L' as isize,
    /// Bytes of UTF-8.
    Text = b'T' as isize,
    /// Distinct elements, in ascending order.
    Set = b'S' as isize,
    /// Distinct keys in ascending order, each with a value.
    Map = b'M' as isize,
    /// One element or none.
    Optional = b'?' as isize,
}

/// The layout of a field that holds up to a capacity of elements. Cheap to clone.
///
/// It starts with its length, a `u32`. Methods take its bytes, and panic if there are too few.
#[derive(Clone, Debug)]
pub struct Collection(Arc<Description>);

#[derive(Debug)]
struct Description {
    kind: CollectionKind,
    capacity: usize,
    size: usize,
    /// The elements, or a map's keys and then its values.
    columns: Vec<Column>,
}

/// An array of `capacity` elements.
#[derive(Debug)]
pub(super) struct Column {
    pub(super) offset: usize,
    pub(super) kind: FieldType,
    /// Of one element.
    pub(super) schema: Schema,
}

impl Column {
    /// Where element `index` lies in the collection.
    pub(super) fn at(&self, index: usize) -> Range<usize> {
        self.span(index..index + 1)
    }

    fn span(&self, indices: Range<usize>) -> Range<usize> {
        let size = self.schema.size();
        self.offset + indices.start * size..self.offset + indices.end * size
    }
}

impl Collection {
    /// Checks the layout of a collection of `size` bytes that a refusal calls `name`.
    ///
    /// `arrays` has the offset and the element type of its array: two for a map, its keys first,
    /// and one of `U8` for text.
    pub fn new(
        name: &str,
        kind: CollectionKind,
        capacity: usize,
        size: usize,
        arrays: Vec<(usize, FieldType)>,
    ) -> Result<Self, SchemaError> {
        let refuse = |cause| Err(SchemaError::Collection(name.into(), cause));
        if size > MAX_STRUCT_BYTES {
            return Err(SchemaError::TooLarge(name.into()));
        }
        if capacity == 0 || kind == CollectionKind::Optional && capacity != 1 {
            return refuse("has a capacity of 0, or is optional and has one of more than 1");
        }
        let fits_kind = match (kind, &arrays[..]) {
            (CollectionKind::Text, [(_, FieldType::Scalar(Scalar::U8))]) => true,
            (CollectionKind::Text, _) => false,
            (CollectionKind::Map, arrays) => arrays.len() == 2,
            (_, arrays) => arrays.len() == 1,
        };
        if !fits_kind {
            return refuse("has the wrong arrays for its kind");
        }
        let mut end = LENGTH_BYTES;
        for (offset, element) in &arrays {
            check_type(name, element)?;
            if element.packed_size() == 0 {
                return refuse("has elements that hold nothing");
            }
            let start = core::mem::replace(
                &mut end,
                offset.saturating_add(element.size().saturating_mul(capacity)),
            );
            if *offset < start || end > size {
                return refuse("has no room for a 32-bit length and then all its elements");
            }
        }
        Ok(Self::from_checked(kind, capacity, size, arrays))
    }

    pub(super) fn from_checked(
        kind: CollectionKind,
        capacity: usize,
        size: usize,
        arrays: Vec<(usize, FieldType)>,
    ) -> Self {
        let column = |(offset, kind): (usize, FieldType)| {
            let fields = vec![Field::new("value", 0, kind.clone())];
            Column { offset, schema: Schema::from_checked_fields("", kind.size(), fields), kind }
        };
        let columns = arrays.into_iter().map(column).collect();
        Self(Arc::new(Description { kind, capacity, size, columns }))
    }

    /// What it is.
    pub fn kind(&self) -> CollectionKind {
        self.0.kind
    }

    /// The most elements that it holds, or bytes of text.
    pub fn capacity(&self) -> usize {
        self.0.capacity
    }

    /// Bytes in memory.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Where element `index` lies in it, and for a map where that key's value does.
    pub fn element(&self, index: usize) -> impl Iterator<Item = Range<usize>> {
        self.columns().iter().map(move |column| column.at(index))
    }

    /// The type of its elements, or those of a map's keys and values.
    pub fn element_types(&self) -> impl Iterator<Item = &FieldType> {
        self.columns().iter().map(|column| &column.kind)
    }

    pub(super) fn columns(&self) -> &[Column] {
        &self.0.columns
    }

    /// Whether it is a map or a set.
    fn is_keyed(&self) -> bool {
        matches!(self.kind(), CollectionKind::Set | CollectionKind::Map)
    }

    /// How many elements it holds. A length past the capacity counts as the capacity.
    pub fn len(&self, bytes: &[u8]) -> usize {
        (stored_length(bytes) as usize).min(self.capacity())
    }

    /// Binary search in a map or a set: the index of `key`, or where it belongs. A key that is text
    /// is given as its UTF-8.
    pub fn search(&self, bytes: &[u8], key: &[u8]) -> Result<usize, usize> {
        let keys = &self.columns()[0];
        let (mut low, mut high) = (0, self.len(bytes));
        while low < high {
            let middle = low.midpoint(high);
            let each = &bytes[keys.at(middle)];
            let as_text = keys.kind.as_text().map(|text| text.text(each).cmp(key));
            match as_text.unwrap_or_else(|| keys.kind.order(each, key)) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// Replaces the elements at `removed` with `added` zeroed ones, and moves those after them.
    ///
    /// # Panics
    /// If `removed` goes past the length, or the new length would go past the capacity.
    pub fn splice(&self, bytes: &mut [u8], removed: Range<usize>, added: usize) {
        let (old, rest) = (self.len(bytes), removed.start + added);
        let new = rest + (old - removed.end);
        assert!(removed.end <= old && new <= self.capacity(), "a splice is out of range");
        for column in self.columns() {
            bytes.copy_within(column.span(removed.end..old), column.at(rest).start);
            bytes[column.span(removed.start..rest)].fill(0);
            bytes[column.span(new..old.max(new))].fill(0);
        }
        bytes[..LENGTH_BYTES].copy_from_slice(&(new as u32).to_le_bytes());
    }

    /// The bytes of text.
    pub(super) fn text<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.columns()[0].span(0..self.len(bytes))]
    }

    /// The most bytes of its packed form.
    pub(super) fn packed_size(&self) -> usize {
        let element: usize = self.columns().iter().map(|it| it.schema.packed_size()).sum();
        length_bytes(self.capacity() as u32).len() + self.capacity() * element
    }

    pub(super) fn layout_hash(&self) -> u64 {
        let columns = self.columns().iter();
        let parts = columns.flat_map(|column| [column.offset as u64, column.schema.layout_hash()]);
        parts.fold(self.size() as u64, mix)
    }

    /// The only column, if its elements are the same bytes in memory as packed.
    fn dense_column(&self) -> Option<&Column> {
        match self.columns() {
            [column] if column.schema.is_dense() => Some(column),
            _ => None,
        }
    }

    pub(super) fn visit_packed(&self, bytes: &[u8], visit: &mut dyn FnMut(&[u8])) {
        let length = self.len(bytes);
        visit(&length_bytes(length as u32));
        if let Some(column) = self.dense_column() {
            return visit(&bytes[column.span(0..length)]);
        }
        for index in 0..length {
            for column in self.columns() {
                column.schema.visit_all_packed(&bytes[column.at(index)], visit);
            }
        }
    }

    /// Takes one value from the front of `packed`, which may hold anything.
    pub(super) fn unpack(&self, packed: &mut &[u8], bytes: &mut [u8]) -> Result<(), FlawAt> {
        let length = take_length(packed).ok_or(Flaw::CutShort.at(0))?;
        bytes[..self.size()].fill(0);
        bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
        let length = self.checked_length(bytes)?;
        if let Some(column) = self.dense_column() {
            let span = column.span(0..length);
            let elements = packed.split_off(..span.len()).ok_or(Flaw::CutShort.at(0))?;
            bytes[span].copy_from_slice(elements);
        } else {
            for index in 0..length {
                for column in self.columns() {
                    let at = column.at(index);
                    let unpacked = column.schema.unpack_front(packed, &mut bytes[at.clone()]);
                    unpacked.map_err(|flaw| flaw.within(at.start))?;
                }
            }
        }
        self.check_text(bytes)?;
        if self.keys_ascend(bytes) { Ok(()) } else { Err(Flaw::OutOfOrder.at(0)) }
    }

    /// Makes equal contents equal bytes, whatever another language has left in and around them.
    pub(super) fn canonicalize(&self, bytes: &mut [u8]) -> Result<(), FlawAt> {
        let (length, mut end) = (self.checked_length(bytes)?, LENGTH_BYTES);
        for column in self.columns() {
            bytes[end..column.offset].fill(0);
            end = column.at(length).start;
            if !column.schema.is_always_canonical() {
                for at in (0..length).map(|index| column.at(index)) {
                    let outcome = column.schema.make_canonical(&mut bytes[at.clone()]);
                    outcome.map_err(|flaw| flaw.within(at.start))?;
                }
            }
        }
        bytes[end..self.size()].fill(0);
        self.check_text(bytes)?;
        if !self.keys_ascend(bytes) {
            self.sort(bytes);
            if !self.keys_ascend(bytes) {
                return Err(Flaw::RepeatedKey.at(0));
            }
        }
        Ok(())
    }

    fn checked_length(&self, bytes: &[u8]) -> Result<usize, FlawAt> {
        match (stored_length(bytes), self.capacity() as u32) {
            (length, capacity) if length <= capacity => Ok(length as usize),
            (length, capacity) => Err(Flaw::OverCapacity { length, capacity }.at(0)),
        }
    }

    fn check_text(&self, bytes: &[u8]) -> Result<(), FlawAt> {
        match self.kind() {
            CollectionKind::Text if str::from_utf8(self.text(bytes)).is_err() => {
                Err(Flaw::NotUtf8.at(0))
            }
            _ => Ok(()),
        }
    }

    fn order_of_keys(&self, bytes: &[u8], a: usize, b: usize) -> Ordering {
        let keys = &self.columns()[0];
        keys.kind.order(&bytes[keys.at(a)], &bytes[keys.at(b)])
    }

    fn keys_ascend(&self, bytes: &[u8]) -> bool {
        !self.is_keyed()
            || (1..self.len(bytes)).all(|next| self.order_of_keys(bytes, next - 1, next).is_lt())
    }

    #[cold]
    fn sort(&self, bytes: &mut [u8]) {
        let before = bytes[..self.size()].to_vec();
        let mut order: Vec<usize> = (0..self.len(bytes)).collect();
        order.sort_by(|&a, &b| self.order_of_keys(&before, a, b));
        for column in self.columns() {
            for (to, &from) in order.iter().enumerate() {
                bytes[column.at(to)].copy_from_slice(&before[column.at(from)]);
            }
        }
    }

    /// Element by element, with the shorter first if it is the start of the longer.
    pub(super) fn order(&self, a: &[u8], b: &[u8]) -> Ordering {
        if self.kind() == CollectionKind::Text {
            return self.text(a).cmp(self.text(b));
        }
        let lengths = [self.len(a), self.len(b)];
        let mut orders = (0..lengths[0].min(lengths[1])).flat_map(|index| {
            let columns = self.columns().iter();
            columns.map(move |it| it.kind.order(&a[it.at(index)], &b[it.at(index)]))
        });
        orders.find(|order| order.is_ne()).unwrap_or(lengths[0].cmp(&lengths[1]))
    }
}

fn stored_length(bytes: &[u8]) -> u32 {
    bytemuck::pod_read_unaligned(&bytes[..LENGTH_BYTES])
}
