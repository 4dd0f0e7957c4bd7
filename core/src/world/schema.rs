//! One description of a struct, from which come hashing, wire coding and named differences.
//!
//! In memory a struct has its compiler's offsets and padding. Its *packed* form, the fields end to
//! end in declared order, is the same on every machine, and is all that is hashed or stored.

use alloc::{boxed::Box, format, string::String, sync::Arc, vec::Vec};
use core::fmt::Write;
use core::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Angle, Axis, ObjectId, PlayerId};
use crate::math::Fx;

/// The type of a field that has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Scalar {
    // The numbers reach the fingerprint.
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

    /// A value as a person would write it. Different bits always give different text.
    pub(super) fn describe(self, bits: u64) -> String {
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
            _ => format!("{bits}"),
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
    /// Always refused, by the field's name. For tables made by reflection.
    Float,
    /// Always refused, likewise.
    Pointer,
}

impl FieldType {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(schema) => schema.size(),
            Self::Array(element, count) => element.size().saturating_mul(*count),
            Self::Float | Self::Pointer => 0,
        }
    }

    fn leaf_count(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Struct(schema) => schema.leaves().len(),
            Self::Array(element, count) => element.leaf_count() * count,
            Self::Float | Self::Pointer => 0,
        }
    }

    fn flatten(&self, offset: u32, keep: bool, leaves: &mut Vec<Leaf>) {
        match self {
            &Self::Scalar(kind) => {
                leaves.push(Leaf { offset, kind, keep: keep || kind == Scalar::Angle });
            }
            Self::Struct(schema) => leaves.extend(schema.leaves().iter().map(|leaf| Leaf {
                offset: offset + leaf.offset,
                kind: leaf.kind,
                keep: keep || leaf.keep,
            })),
            Self::Array(element, count) if element.leaf_count() > 0 => {
                for index in 0..*count {
                    element.flatten(offset + (index * element.size()) as u32, keep, leaves);
                }
            }
            Self::Array(..) | Self::Float | Self::Pointer => {}
        }
    }

    fn append_leaf_name(&self, leaf: usize, name: &mut String) {
        match self {
            Self::Struct(schema) => schema.append_leaf_name(leaf, name),
            Self::Array(element, _) => {
                let _ = write!(name, "[{}]", leaf / element.leaf_count());
                element.append_leaf_name(leaf % element.leaf_count(), name);
            }
            Self::Scalar(_) | Self::Float | Self::Pointer => {}
        }
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        match self {
            Self::Scalar(scalar) => hasher.update(&[b's', *scalar as u8]),
            Self::Struct(schema) => {
                hasher.update(b"{");
                hasher.update(&schema.hash().to_le_bytes());
            }
            Self::Array(element, count) => {
                hasher.update(b"[");
                hasher.update(&(*count as u64).to_le_bytes());
                element.hash_into(hasher);
            }
            Self::Float | Self::Pointer => {}
        }
    }
}

/// One row of a struct's table.
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) name: String,
    pub(super) offset: usize,
    pub(super) kind: FieldType,
    keep: bool,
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
#[non_exhaustive]
pub struct Leaf {
    /// Bytes from the start of the struct in memory. It may differ between machines.
    pub offset: u32,
    /// Its type.
    pub kind: Scalar,
    /// Whether it keeps its value when extrapolation ends. An `Angle` always does.
    pub keep: bool,
}

impl Leaf {
    fn range(self) -> Range<usize> {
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

/// The named, typed fields of a struct. Cheap to clone.
///
/// [`schema!`](crate::schema) makes one for a Rust struct, and [`SchemaBuilder`](super::SchemaBuilder)
/// from a table. Methods that take a struct's bytes panic if given fewer than [`size`](Self::size).
#[derive(Clone, Debug)]
pub struct Schema(Arc<Description>);

#[derive(Debug)]
struct Description {
    name: String,
    size: usize,
    packed_size: usize,
    /// How many structs and arrays deep it goes.
    depth: usize,
    hash: u64,
    fields: Vec<Field>,
    leaves: Vec<Leaf>,
    /// The stretches of memory that make up the packed form, in order.
    runs: Vec<Range<usize>>,
    padding: Vec<Range<usize>>,
}

impl Schema {
    /// The schema of a struct with no fields.
    pub fn empty() -> Self {
        Self::from_checked_fields("", 0, Vec::new())
    }

    /// For fields that are known to be allowed, to fit and not to overlap.
    pub(super) fn from_checked_fields(name: &str, size: usize, fields: Vec<Field>) -> Self {
        let mut leaves = Vec::new();
        let mut hasher = Xxh3Default::new();
        for field in &fields {
            field.kind.flatten(field.offset as u32, field.keep, &mut leaves);
            hasher.update(&(field.name.len() as u64).to_le_bytes());
            hasher.update(field.name.as_bytes());
            hasher.update(&[u8::from(field.keep)]);
            field.kind.hash_into(&mut hasher);
        }
        let mut runs: Vec<Range<usize>> = Vec::new();
        for range in leaves.iter().map(|leaf| leaf.range()) {
            match runs.last_mut() {
                Some(run) if run.end == range.start => run.end = range.end,
                _ => runs.push(range),
            }
        }
        Self(Arc::new(Description {
            name: name.into(),
            size,
            packed_size: runs.iter().map(Range::len).sum(),
            depth: 1 + fields.iter().map(|field| depth(&field.kind)).max().unwrap_or(0),
            hash: hasher.digest(),
            padding: gaps(runs.clone(), size),
            fields,
            leaves,
            runs,
        }))
    }

    /// The struct's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Bytes in memory, with padding.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Bytes without padding.
    pub fn packed_size(&self) -> usize {
        self.0.packed_size
    }

    pub(super) fn fields(&self) -> &[Field] {
        &self.0.fields
    }

    /// Every scalar, in declared order.
    pub fn leaves(&self) -> &[Leaf] {
        &self.0.leaves
    }

    /// The path of `leaves()[index]`, such as `slots[2].ammo`. Empty if there is no such leaf.
    pub fn leaf_name(&self, index: usize) -> String {
        let mut name = String::new();
        self.append_leaf_name(index, &mut name);
        name
    }

    fn append_leaf_name(&self, mut leaf: usize, name: &mut String) {
        for field in &self.0.fields {
            if leaf < field.kind.leaf_count() {
                if !name.is_empty() {
                    name.push('.');
                }
                name.push_str(&field.name);
                return field.kind.append_leaf_name(leaf, name);
            }
            leaf -= field.kind.leaf_count();
        }
    }

    /// Makes equal values equal bytes: padding becomes zero, a `bool` or `Press` 0 or 1, and an
    /// `Axis` under -1 becomes -1.
    pub fn canonicalize(&self, bytes: &mut [u8]) {
        for gap in &self.0.padding {
            bytes[gap.clone()].fill(0);
        }
        for leaf in self.leaves() {
            match leaf.kind {
                Scalar::Bool | Scalar::Press => leaf.write(bytes, u64::from(leaf.read(bytes) != 0)),
                Scalar::Axis => {
                    leaf.write(bytes, Axis::from_raw(leaf.read(bytes) as i16).raw() as u64);
                }
                _ => {}
            }
        }
    }

    /// Appends the packed form of the struct in `bytes`.
    pub fn pack(&self, bytes: &[u8], packed: &mut Vec<u8>) {
        self.visit_packed(bytes, |run| packed.extend_from_slice(run));
    }

    /// Sets the fields of the struct in `bytes` from their packed form.
    ///
    /// # Panics
    /// If `packed` is shorter than [`packed_size`](Self::packed_size).
    pub fn unpack(&self, mut packed: &[u8], bytes: &mut [u8]) {
        for run in &self.0.runs {
            let (fields, rest) = packed.split_at(run.len());
            bytes[run.clone()].copy_from_slice(fields);
            packed = rest;
        }
    }

    pub(super) fn visit_packed(&self, bytes: &[u8], mut visit: impl FnMut(&[u8])) {
        for run in &self.0.runs {
            visit(&bytes[run.clone()]);
        }
    }

    /// Covers the fields' names, types and order: neither offsets nor the names of struct types,
    /// which differ between languages.
    pub(super) fn hash(&self) -> u64 {
        self.0.hash
    }
}

pub(super) fn depth(mut kind: &FieldType) -> usize {
    let mut arrays = 0;
    while let FieldType::Array(element, _) = kind {
        arrays += 1;
        kind = element;
    }
    match kind {
        FieldType::Struct(schema) => arrays + schema.0.depth,
        _ => arrays,
    }
}

/// What `runs` leave uncovered of `0..size`.
fn gaps(mut runs: Vec<Range<usize>>, size: usize) -> Vec<Range<usize>> {
    runs.sort_by_key(|run| run.start);
    let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().map(|run| run.start).chain([size]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}

/// Lays structs end to end, each on a multiple of 8 bytes, as the fields of a larger one.
#[derive(Default)]
pub(super) struct Stack {
    fields: Vec<Field>,
    size: usize,
}

impl Stack {
    /// Returns where the struct lies.
    pub(super) fn push(&mut self, name: &str, schema: &Schema) -> Range<usize> {
        let start = self.size;
        self.fields.push(Field::new(name, start, FieldType::Struct(schema.clone())));
        self.size += schema.size().next_multiple_of(8);
        start..start + schema.size()
    }

    pub(super) fn finish(self, name: &str) -> Schema {
        Schema::from_checked_fields(name, self.size, self.fields)
    }
}
