//! The fields of a [`Schema`], and their types.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::cmp::Ordering;
use core::ops::Range;

use super::{Angle, Axis, Collection, CollectionKind, ObjectId, PlayerId, Schema};
use crate::math::Fx;

/// The type of a field that has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Scalar {
    // The numbers are stored in files.
    Bool = 1,
    Press = 2,
    Axis = 3,
    Angle = 4,
    U8 = 5,
    I8 = 6,
    U16 = 7,
    I16 = 8,
    U32 = 9,
    I32 = 10,
    U64 = 11,
    I64 = 12,
    Fx = 13,
    Object = 14,
    Player = 15,
    Prefab = 16,
}

impl Scalar {
    /// In bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::Press | Self::U8 | Self::I8 => 1,
            Self::Axis | Self::Angle | Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::Player => 4,
            Self::U64 | Self::I64 | Self::Fx | Self::Object | Self::Prefab => 8,
        }
    }

    /// The order of two values, given as their zero-extended bits.
    pub(crate) fn order(self, a: u64, b: u64) -> Ordering {
        match self {
            Self::I8 | Self::I16 | Self::Axis | Self::I32 | Self::I64 | Self::Fx => {
                let sign = 1 << (self.size() * 8 - 1);
                (a ^ sign).cmp(&(b ^ sign))
            }
            _ => a.cmp(&b),
        }
    }

    /// A value as a person would write it. Different bits always give different text.
    pub(crate) fn describe(self, bits: u64) -> String {
        match self {
            Self::Bool | Self::Press if bits <= 1 => format!("{}", bits == 1),
            Self::Axis if bits as i16 != i16::MIN => {
                format!("{}", Axis::from_raw(bits as i16).to_fx())
            }
            Self::Angle => format!("{} degrees", Angle::from_raw(bits as u16).degrees()),
            Self::I8 => format!("{}", bits as i8),
            Self::I16 | Self::Axis => format!("{}", bits as i16),
            Self::I32 => format!("{}", bits as i32),
            Self::I64 => format!("{}", bits as i64),
            Self::Fx => format!("{}", Fx::from_raw(bits as i64)),
            Self::Object | Self::Prefab => format!("{}", ObjectId::from_raw(bits)),
            Self::Player => format!("{}", PlayerId::from_raw(bits as u32)),
            Self::Bool | Self::Press | Self::U8 | Self::U16 | Self::U32 | Self::U64 => {
                format!("{bits}")
            }
        }
    }
}

/// The type of a [`Field`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FieldType {
    /// One value.
    Scalar(Scalar),
    /// A nested struct.
    Struct(Schema),
    /// This many of one type, with no gaps between them.
    Array(Box<FieldType>, usize),
    /// A list, text, a set, a map or an optional value.
    Collection(Collection),
    /// Always refused, by the field's name. For tables made by reflection.
    Float,
    /// Always refused, likewise.
    Pointer,
}

impl FieldType {
    /// Bytes in memory.
    pub fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(schema) => schema.size(),
            Self::Array(element, count) => element.size().saturating_mul(*count),
            Self::Collection(collection) => collection.size(),
            Self::Float | Self::Pointer => 0,
        }
    }

    /// Its layout, if it is text.
    pub fn as_text(&self) -> Option<&Collection> {
        match self {
            Self::Collection(text) if text.kind() == CollectionKind::Text => Some(text),
            _ => None,
        }
    }

    /// The most that a compiler aligns it to unasked: the size of its widest scalar.
    pub(super) fn natural_alignment(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(schema) => schema.natural_alignment(),
            Self::Array(element, _) => element.natural_alignment(),
            Self::Collection(collection) => {
                let columns = collection.columns().iter();
                columns.map(|it| it.kind.natural_alignment()).fold(size_of::<u32>(), usize::max)
            }
            Self::Float | Self::Pointer => 1,
        }
    }

    /// The most bytes of its packed form.
    pub(crate) fn packed_size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(schema) => schema.packed_size(),
            Self::Array(element, count) => element.packed_size().saturating_mul(*count),
            Self::Collection(collection) => collection.packed_size(),
            Self::Float | Self::Pointer => 0,
        }
    }

    pub(super) fn flatten(&self, offset: u32, keep: bool, flat: &mut Flattened) {
        match self {
            &Self::Scalar(kind) => {
                flat.leaves.push(Leaf { offset, kind, keep: keep || kind == Scalar::Angle });
            }
            Self::Struct(schema) if schema.packed_size() > 0 => {
                for field in schema.fields() {
                    field.kind.flatten(offset + field.offset as u32, keep || field.keep, flat);
                }
            }
            Self::Array(element, count) if element.packed_size() > 0 => {
                for index in 0..*count {
                    element.flatten(offset + (index * element.size()) as u32, keep, flat);
                }
            }
            Self::Collection(collection) => flat.collections.push(Placed {
                offset: offset as usize,
                leaves_before: flat.leaves.len(),
                collection: collection.clone(),
            }),
            Self::Struct(_) | Self::Array(..) | Self::Float | Self::Pointer => {}
        }
    }

    /// The order of a map's keys, between the values that start `a` and `b`.
    pub(super) fn order(&self, a: &[u8], b: &[u8]) -> Ordering {
        let first_unequal = |parts: &mut dyn Iterator<Item = (usize, &Self)>| {
            let mut orders = parts.map(|(offset, part)| part.order(&a[offset..], &b[offset..]));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        match self {
            &Self::Scalar(kind) => {
                let leaf = Leaf { offset: 0, kind, keep: false };
                kind.order(leaf.read(a), leaf.read(b))
            }
            Self::Struct(schema) if schema.packed_size() > 0 => {
                first_unequal(&mut schema.fields().iter().map(|it| (it.offset, &it.kind)))
            }
            Self::Array(element, count) if element.size() > 0 => {
                first_unequal(&mut (0..*count).map(|index| (index * element.size(), &**element)))
            }
            Self::Collection(collection) => collection.order(a, b),
            Self::Struct(_) | Self::Array(..) | Self::Float | Self::Pointer => Ordering::Equal,
        }
    }
}

/// A struct with its arrays and nested structs flattened, in declared order.
#[derive(Debug, Default)]
pub(super) struct Flattened {
    pub(super) leaves: Vec<Leaf>,
    pub(super) collections: Vec<Placed>,
}

/// One collection of a struct.
#[derive(Debug)]
pub(super) struct Placed {
    pub(super) offset: usize,
    pub(super) leaves_before: usize,
    pub(super) collection: Collection,
}

/// One row of a struct's table.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) kind: FieldType,
    pub(crate) keep: bool,
}

impl Field {
    /// A field that starts `offset` bytes into its struct.
    pub fn new(name: &str, offset: usize, kind: FieldType) -> Self {
        Self { name: name.into(), offset, kind, keep: false }
    }

    /// Makes it an array of `count` of its type.
    pub fn array(self, count: usize) -> Self {
        Self { kind: FieldType::Array(Box::new(self.kind), count), ..self }
    }

    /// In an INPUT type: the field keeps its value when extrapolation ends.
    pub fn keep(self) -> Self {
        Self { keep: true, ..self }
    }
}

/// One scalar of a struct, with arrays and nested structs flattened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf {
    /// Bytes from the start of the struct in memory. It may differ between machines.
    pub(crate) offset: u32,
    /// Its type.
    pub(crate) kind: Scalar,
    /// Whether it keeps its value when extrapolation ends. An `Angle` always does.
    pub(crate) keep: bool,
}

impl Leaf {
    /// The length of the collection at `offset`.
    pub(super) fn length_at(offset: usize) -> Self {
        Self { offset: offset as u32, kind: Scalar::U32, keep: false }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.offset as usize..self.offset as usize + self.kind.size()
    }

    /// Its bits, zero-extended.
    pub(crate) fn read(self, bytes: &[u8]) -> u64 {
        bytes[self.range()].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    /// Sets it to the low bits of `bits`.
    pub(crate) fn write(self, bytes: &mut [u8], bits: u64) {
        bytes[self.range()].copy_from_slice(&bits.to_le_bytes()[..self.kind.size()]);
    }
}
