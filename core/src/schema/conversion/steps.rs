//! Runs a planned conversion over packed values.

use alloc::{boxed::Box, vec, vec::Vec};

use super::scalars;
use crate::math::{Fx, Quat};
use crate::schema::{Data, Form, Scalar, StoredSchema, put_length, take_length};

/// Gives the id that an object's or a prefab's stored id has become.
pub(crate) type IdMap<'a> = dyn FnMut(Scalar, u64) -> u64 + 'a;

/// How a value of one type becomes a value of another. The time that it takes is in proportion to
/// the bytes that it reads and writes, whatever the stored type is.
pub(crate) enum Conversion {
    /// The packed forms are the same.
    Copy,
    /// Nothing of the old value is used. The packed value is for where there is no starting one.
    Start(Vec<u8>),
    Number([Scalar; 2]),
    Id(Scalar),
    /// With the new capacity.
    Text(u32),
    Struct {
        /// The old fields that take any bytes, in order.
        old: Vec<StoredSchema>,
        /// Each new field's type, and its source's index in `old`.
        new: Vec<(StoredSchema, Option<usize>, Conversion)>,
    },
    Sequence(Box<Sequence>),
}

/// Between arrays and collections, element by element.
pub(crate) struct Sequence {
    pub(super) old: Container,
    pub(super) new: Container,
    /// For each column.
    pub(super) conversions: Vec<Conversion>,
}

/// An array or a collection other than text.
pub(super) struct Container {
    /// The type of an element, or of a key and a value.
    pub(super) columns: Vec<StoredSchema>,
    pub(super) capacity: u32,
    /// Whether it is always full, and so has no length.
    pub(super) is_array: bool,
    pub(super) is_keyed: bool,
}

impl Container {
    pub(super) fn of(schema: &StoredSchema) -> Option<Self> {
        if let Form::Array(element, count) = schema.form() {
            return Some(Self::array(element, *count));
        }
        let (capacity, columns) = schema.collection().filter(|it| !it.1.is_empty())?;
        let is_keyed = matches!(schema.form(), Form::Set(..) | Form::Map(..));
        Some(Self { columns: columns.into(), capacity, is_array: false, is_keyed })
    }

    pub(super) fn array(element: &StoredSchema, capacity: u32) -> Self {
        Self { columns: [element.clone()].into(), capacity, is_array: true, is_keyed: false }
    }

    /// Whether it keeps the number and the order of any elements of `old`.
    pub(super) fn holds_all_of(&self, old: &Self) -> bool {
        self.capacity >= old.capacity
            && (old.is_array || !self.is_array)
            && (old.is_keyed || !self.is_keyed || old.capacity <= 1)
    }
}

impl Conversion {
    pub(super) fn start(new: &StoredSchema) -> Self {
        let mut blank = Vec::new();
        put_blank(new, &mut blank);
        Self::Start(blank)
    }

    /// Appends the new form of `value`, which has been checked against the old type. What the old
    /// type lacks comes from `start`, a packed value of the new type, or else is blank.
    pub(crate) fn apply(
        &self,
        mut value: &[u8],
        mut start: Option<&[u8]>,
        ids: &mut IdMap,
        out: &mut Vec<u8>,
    ) {
        let bits = || value.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self {
            Self::Copy => out.extend_from_slice(value),
            Self::Start(blank) => out.extend_from_slice(start.unwrap_or(blank)),
            &Self::Number([from, to]) => {
                out.extend(&scalars::convert(bits(), from, to).to_le_bytes()[..to.size()]);
            }
            &Self::Id(kind) => out.extend(ids(kind, bits()).to_le_bytes()),
            &Self::Text(capacity) => {
                take_length(&mut value);
                let fitting = &value[..value.len().min(capacity as usize)];
                let whole = fitting.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                put_length(out, whole.len() as u32);
                out.extend_from_slice(whole.as_bytes());
            }
            Self::Struct { old, new } => {
                let values: Vec<&[u8]> = old.iter().map(|field| field.split(&mut value)).collect();
                for (field, source, conversion) in new {
                    let start = start.as_mut().map(|rest| field.split(rest));
                    conversion.apply(source.map_or(&[], |index| values[index]), start, ids, out);
                }
            }
            Self::Sequence(sequence) => sequence.apply(value, start, ids, out),
        }
    }
}

impl Sequence {
    fn apply(&self, mut value: &[u8], start: Option<&[u8]>, ids: &mut IdMap, out: &mut Vec<u8>) {
        let Self { old, new, .. } = self;
        let length = if old.is_array { old.capacity } else { take_length(&mut value).unwrap_or(0) };
        let length = length.min(new.capacity);
        if new.is_array {
            return self.fill_array((value, length), start, ids, out);
        }
        let mut next = |out: &mut Vec<u8>| {
            for (column, conversion) in old.columns.iter().zip(&self.conversions) {
                conversion.apply(column.split(&mut value), None, ids, out);
            }
        };
        if !new.is_keyed {
            put_length(out, length);
            return (0..length).for_each(|_| next(out));
        }
        // Other ids, or fields in another order, give the keys another order.
        let mut entries = vec![Vec::new(); length as usize];
        entries.iter_mut().for_each(next);
        entries.sort_by(|a, b| new.columns[0].order(a, b));
        entries.dedup_by(|a, b| new.columns[0].order(a, b).is_eq());
        put_length(out, entries.len() as u32);
        out.extend(entries.concat());
    }

    fn fill_array(
        &self,
        (mut elements, length): (&[u8], u32),
        mut start: Option<&[u8]>,
        ids: &mut IdMap,
        out: &mut Vec<u8>,
    ) {
        let (old, new) = (&self.old.columns[0], &self.new.columns[0]);
        for index in 0..self.new.capacity {
            let start = start.as_mut().map(|rest| new.split(rest));
            match start {
                _ if index < length => {
                    self.conversions[0].apply(old.split(&mut elements), start, ids, out)
                }
                Some(start) => out.extend_from_slice(start),
                None => put_blank(new, out),
            }
        }
    }
}

/// Appends zero, false, none or no rotation. `schema` is one of the game's own, so it is not huge.
fn put_blank(schema: &StoredSchema, out: &mut Vec<u8>) {
    match schema.form() {
        Form::Scalar(scalar) => out.resize(out.len() + scalar.size(), 0),
        Form::Struct(_) if is_quat(schema) => {
            out.extend(bytemuck::bytes_of(&Quat::IDENTITY));
        }
        Form::Struct(fields) => fields.iter().for_each(|(_, field)| put_blank(field, out)),
        Form::Array(element, count) if element.size() > 0 => {
            (0..*count).for_each(|_| put_blank(element, out));
        }
        Form::Array(..) => {}
        Form::Text(_) | Form::List(..) | Form::Set(..) | Form::Map(..) | Form::Optional(_) => {
            put_length(out, 0);
        }
    }
}

fn is_quat(schema: &StoredSchema) -> bool {
    schema.size() == 4 * Fx::SIZE && *schema == StoredSchema::of(&Quat::schema())
}
