//! A struct's packed form, described well enough to name its fields without the game's code.
//!
//! ```text
//! schema  scalar:u8  |  '{' count:u32 (name schema)...  |  '[' count:u32 schema
//!         |  'T' capacity:u32  |  'L' capacity:u32 schema  |  'S' capacity:u32 schema
//!         |  'M' capacity:u32 key:schema value:schema  |  '?' schema
//! ```

use alloc::{boxed::Box, string::String, vec::Vec};
use core::slice;

use super::length::length_bytes;
use super::{CollectionKind, FieldType, Scalar, Schema};
use crate::FileError;
use crate::file::{Content, put, put_list};

const STRUCT: u8 = b'{';
const ARRAY: u8 = b'[';
const TEXT: u8 = CollectionKind::Text as u8;
const LIST: u8 = CollectionKind::List as u8;
const SET: u8 = CollectionKind::Set as u8;
const MAP: u8 = CollectionKind::Map as u8;
const OPTIONAL: u8 = CollectionKind::Optional as u8;
/// Bounds the recursion over a schema that was read.
const MAX_DEPTH: u32 = 128;
const MAX_BYTES: usize = 1 << 30;

const SCALARS: [Scalar; 16] = {
    use Scalar::*;
    [Bool, Press, Axis, Angle, U8, I8, U16, I16, U32, I32, U64, I64, Fx, Object, Player, Prefab]
};

/// Unlike a [`Schema`] it is never flattened, so it takes memory in proportion to its stored form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredSchema {
    size: usize,
    is_fixed: bool,
    form: Form,
    /// The indices of a struct's fields that have bytes. A walk skips the others, so that a file
    /// full of empty fields cannot make it slow.
    filled: Vec<u32>,
}

/// Each number is an array's count or a collection's capacity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Scalar(Scalar),
    Struct(Vec<(String, StoredSchema)>),
    Array(Box<StoredSchema>, u32),
    Text(u32),
    List(Box<StoredSchema>, u32),
    Set(Box<StoredSchema>, u32),
    /// The key and the value.
    Map(Box<[StoredSchema; 2]>, u32),
    Optional(Box<StoredSchema>),
}

impl StoredSchema {
    pub(crate) fn new(form: Form) -> Self {
        fn total<'a>(parts: impl Iterator<Item = &'a StoredSchema>) -> usize {
            parts.fold(0, |sum: usize, part| sum.saturating_add(part.size))
        }
        let mut new = Self { size: 0, is_fixed: false, form, filled: Vec::new() };
        (new.size, new.is_fixed) = match &new.form {
            Form::Scalar(scalar) => (scalar.size(), true),
            Form::Struct(fields) => {
                let fields = fields.iter().map(|(_, field)| field);
                let filled = (0..).zip(fields.clone()).filter(|(_, field)| field.size > 0);
                new.filled = filled.map(|(index, _)| index).collect();
                (total(fields.clone()), fields.clone().all(|field| field.is_fixed))
            }
            Form::Array(element, count) => {
                (element.size.saturating_mul(*count as usize), element.is_fixed || *count == 0)
            }
            _ => {
                let (capacity, columns) = new.collection().unwrap_or_default();
                // Text has no columns, and a byte to an element.
                let elements = total(columns.iter()).max(1).saturating_mul(capacity as usize);
                (elements.saturating_add(length_bytes(capacity).len()), false)
            }
        };
        new
    }

    pub(crate) fn of(schema: &Schema) -> Self {
        let fields = schema.fields().iter();
        let fields = fields.map(|field| (field.name.clone(), Self::of_type(&field.kind)));
        Self::new(Form::Struct(fields.collect()))
    }

    pub(crate) fn of_type(kind: &FieldType) -> Self {
        Self::new(match kind {
            &FieldType::Scalar(scalar) => Form::Scalar(scalar),
            FieldType::Struct(schema) => return Self::of(schema),
            FieldType::Array(element, count) => {
                Form::Array(Box::new(Self::of_type(element)), *count as u32)
            }
            FieldType::Collection(collection) => {
                let column = |index: usize| Self::of_type(&collection.columns()[index].kind);
                let capacity = collection.capacity() as u32;
                match collection.kind() {
                    CollectionKind::Text => Form::Text(capacity),
                    CollectionKind::List => Form::List(Box::new(column(0)), capacity),
                    CollectionKind::Set => Form::Set(Box::new(column(0)), capacity),
                    CollectionKind::Map => Form::Map(Box::new([0, 1].map(column)), capacity),
                    CollectionKind::Optional => Form::Optional(Box::new(column(0))),
                }
            }
            FieldType::Float | FieldType::Pointer => Form::Struct(Vec::new()),
        })
    }

    pub(crate) fn form(&self) -> &Form {
        &self.form
    }

    /// The most bytes of the packed form.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// The bytes of the packed form, if it has no collections.
    pub(crate) fn fixed_size(&self) -> Option<usize> {
        self.is_fixed.then_some(self.size)
    }

    /// A collection's capacity, and the parts of each element: none for text, and two for a map.
    pub(crate) fn collection(&self) -> Option<(u32, &[Self])> {
        match &self.form {
            Form::Scalar(_) | Form::Struct(_) | Form::Array(..) => None,
            Form::Text(capacity) => Some((*capacity, &[])),
            Form::List(element, capacity) | Form::Set(element, capacity) => {
                Some((*capacity, slice::from_ref(element)))
            }
            Form::Map(entry, capacity) => Some((*capacity, &entry[..])),
            Form::Optional(value) => Some((1, slice::from_ref(value))),
        }
    }

    pub(super) fn is_keyed(&self) -> bool {
        matches!(self.form, Form::Set(..) | Form::Map(..))
    }

    /// A struct's own fields.
    pub(crate) fn fields(&self) -> &[(String, Self)] {
        if let Form::Struct(fields) = &self.form { fields } else { &[] }
    }

    /// The names of a struct's own fields.
    pub(crate) fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().map(|(name, _)| name.as_str())
    }

    /// A struct's fields that have bytes.
    pub(super) fn filled_fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = self.filled.iter().map(|&index| &self.fields()[index as usize]);
        fields.map(|(name, field)| (name.as_str(), field))
    }

    /// A struct's fields or an array's elements, if they have bytes.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (element, count) = match &self.form {
            Form::Array(element, count) if element.size > 0 => (&**element, *count as usize),
            _ => (self, 0),
        };
        self.filled_fields().map(|(_, field)| field).chain(core::iter::repeat_n(element, count))
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        let (code, count, parts) = match &self.form {
            &Form::Scalar(scalar) => return bytes.push(scalar as u8),
            Form::Struct(fields) => {
                bytes.push(STRUCT);
                put(bytes, fields.len() as u32);
                for (name, field) in fields {
                    put_list(bytes, name.as_bytes());
                    field.write(bytes);
                }
                return;
            }
            Form::Optional(value) => {
                bytes.push(OPTIONAL);
                return value.write(bytes);
            }
            Form::Array(element, count) => (ARRAY, count, slice::from_ref(&**element)),
            Form::Text(capacity) => (TEXT, capacity, &[][..]),
            Form::List(element, capacity) => (LIST, capacity, slice::from_ref(&**element)),
            Form::Set(element, capacity) => (SET, capacity, slice::from_ref(&**element)),
            Form::Map(entry, capacity) => (MAP, capacity, &entry[..]),
        };
        bytes.push(code);
        put(bytes, *count);
        parts.iter().for_each(|part| part.write(bytes));
    }

    pub(crate) fn read(content: &mut Content) -> Result<Self, FileError> {
        Self::read_at_depth(content, 0)
    }

    fn read_at_depth(content: &mut Content, depth: u32) -> Result<Self, FileError> {
        if depth > MAX_DEPTH {
            return Err(content.malformed("a schema is nested too deep"));
        }
        let part = |content: &mut Content| Self::read_at_depth(content, depth + 1);
        let code: u8 = content.take()?;
        let has_count = matches!(code, STRUCT | ARRAY | TEXT | LIST | SET | MAP);
        let count: u32 = if has_count { content.take()? } else { 0 };
        let schema = Self::new(match code {
            STRUCT => {
                let fields = (0..count).map(|_| Ok((content.text()?, part(content)?)));
                Form::Struct(fields.collect::<Result<_, FileError>>()?)
            }
            ARRAY => Form::Array(Box::new(part(content)?), count),
            TEXT => Form::Text(count),
            LIST => Form::List(Box::new(part(content)?), count),
            SET => Form::Set(Box::new(part(content)?), count),
            MAP => Form::Map(Box::new([part(content)?, part(content)?]), count),
            OPTIONAL => Form::Optional(Box::new(part(content)?)),
            code => {
                let scalar = SCALARS.into_iter().find(|&scalar| scalar as u8 == code);
                Form::Scalar(scalar.ok_or(content.malformed("a field's type is unknown"))?)
            }
        });
        if schema.size > MAX_BYTES {
            return Err(content.malformed("a schema is too large"));
        }
        // A walk over such elements would not be bounded by the bytes that it reads.
        if schema.collection().is_some_and(|(_, columns)| columns.iter().any(|it| it.size == 0)) {
            return Err(content.malformed("a collection's elements hold nothing"));
        }
        Ok(schema)
    }
}
