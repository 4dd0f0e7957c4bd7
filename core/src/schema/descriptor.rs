//! One description of a struct, from which come hashing, wire coding and named differences.
//!
//! In memory a struct has its compiler's offsets and padding. Its *packed* form, the fields end to
//! end in declared order, is the same on every machine, and is all that is hashed or stored. A
//! [`Collection`] packs only what it holds.

use alloc::{string::String, sync::Arc, vec, vec::Vec};
use core::ops::Range;

use super::field::{Flattened, Placed};
use super::flaw::{Flaw, FlawAt};
use super::format_1::schema_hash;
use super::{Axis, Collection, Field, FieldType, Leaf, Scalar, ValueError, mix};
use crate::FileError;
use crate::file::Content;

/// The named, typed fields of a struct. Cheap to clone.
///
/// [`schema!`](crate::schema!) makes one for a Rust struct, and [`SchemaBuilder`](super::SchemaBuilder)
/// from a table. Methods that take a struct's bytes panic if given fewer than [`size`](Self::size).
#[derive(Clone, Debug)]
pub struct Schema(Arc<Description>);

#[derive(Debug)]
struct Description {
    name: String,
    size: usize,
    packed_size: usize,
    /// How many structs, arrays and collections deep it goes.
    depth: usize,
    hash: u64,
    fields: Vec<Field>,
    leaves: Vec<Leaf>,
    /// Each collection, after the stretches of memory that are packed just before it.
    collections: Vec<(Vec<Range<usize>>, Placed)>,
    /// The stretches of memory that make up the rest of the packed form, in order.
    runs: Vec<Range<usize>>,
    /// The leaves that have more bit patterns than values.
    redundant: Vec<Leaf>,
    natural_alignment: usize,
    /// Each 8-byte word that has padding, by index, with a mask of its other bytes.
    padded_words: Vec<(usize, [u8; 8])>,
}

impl Schema {
    /// The schema of a struct with no fields.
    pub fn empty() -> Self {
        Self::from_checked_fields("", 0, Vec::new())
    }

    /// For fields that are known to be allowed, to fit and not to overlap.
    pub(crate) fn from_checked_fields(name: &str, size: usize, fields: Vec<Field>) -> Self {
        let mut flat = Flattened::default();
        for field in &fields {
            field.kind.flatten(field.offset as u32, field.keep, &mut flat);
        }
        let (leaves, mut packed_leaves) = (flat.leaves, 0);
        let mut covered = runs_of(&leaves);
        let mut collections = Vec::new();
        for placed in flat.collections {
            covered.push(placed.offset..placed.offset + placed.collection.size());
            let first = core::mem::replace(&mut packed_leaves, placed.leaves_before);
            collections.push((runs_of(&leaves[first..packed_leaves]), placed));
        }
        let is_redundant =
            |it: &Leaf| matches!(it.kind, Scalar::Bool | Scalar::Press | Scalar::Axis);
        Self(Arc::new(Description {
            name: name.into(),
            size,
            packed_size: fields.iter().map(|field| field.kind.packed_size()).sum(),
            depth: 1 + fields.iter().map(|field| depth(&field.kind)).max().unwrap_or(0),
            hash: schema_hash(&fields),
            natural_alignment: natural_alignment(&fields),
            padded_words: padded_words(&gaps(covered, size)),
            runs: runs_of(&leaves[packed_leaves..]),
            redundant: leaves.iter().copied().filter(is_redundant).collect(),
            fields,
            leaves,
            collections,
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

    /// Bytes without padding: the most, if it has collections.
    pub fn packed_size(&self) -> usize {
        self.0.packed_size
    }

    pub(crate) fn fields(&self) -> &[Field] {
        &self.0.fields
    }

    /// Every scalar outside its collections, in declared order.
    pub(crate) fn leaves(&self) -> &[Leaf] {
        &self.0.leaves
    }

    /// Whether its packed size varies.
    pub fn has_collections(&self) -> bool {
        !self.0.collections.is_empty()
    }

    /// Each collection that is not inside another, with its offset.
    pub(crate) fn collections(&self) -> impl Iterator<Item = (usize, &Collection)> {
        self.0.collections.iter().map(|(_, placed)| (placed.offset, &placed.collection))
    }

    /// Makes equal values equal bytes: padding becomes zero, a `bool` or `Press` 0 or 1, and an
    /// `Axis` under -1 becomes -1. Collections get zeros past their lengths, and their keys in order.
    ///
    /// It stops at a collection that [`validate`](Self::validate) would refuse.
    pub fn canonicalize(&self, bytes: &mut [u8]) {
        _ = self.make_canonical(bytes);
    }

    /// [`canonicalize`](Self::canonicalize), for bytes from another language. It refuses a length
    /// past its capacity, text that is not UTF-8, and a repeated key, by a path after `root`.
    pub fn validate(&self, root: &str, bytes: &mut [u8]) -> Result<(), ValueError> {
        self.make_canonical(bytes).map_err(|flaw| self.name_flaw(root, bytes, flaw))
    }

    pub(super) fn make_canonical(&self, bytes: &mut [u8]) -> Result<(), FlawAt> {
        for leaf in &self.0.redundant {
            match leaf.kind {
                Scalar::Axis => {
                    leaf.write(bytes, Axis::from_raw(leaf.read(bytes) as i16).raw() as u64);
                }
                _ => leaf.write(bytes, u64::from(leaf.read(bytes) != 0)),
            }
        }
        self.clear_unused(&mut bytes[..self.size()])
    }

    /// Whether every byte of it is part of a value.
    pub(crate) fn is_all_used(&self) -> bool {
        self.0.padded_words.is_empty() && self.0.collections.is_empty()
    }

    pub(super) fn is_always_canonical(&self) -> bool {
        self.is_all_used() && self.0.redundant.is_empty()
    }

    /// Whether it is the same bytes in memory as packed.
    pub(super) fn is_dense(&self) -> bool {
        self.is_all_used() && self.0.runs.len() == 1
    }

    /// The part of [`validate`](Self::validate) that a STATE needs after each callback.
    #[inline]
    pub(crate) fn settle(&self, root: &str, bytes: &mut [u8]) -> Result<(), ValueError> {
        self.clear_unused(bytes).map_err(|flaw| self.name_flaw(root, bytes, flaw))
    }

    #[inline]
    fn clear_unused(&self, bytes: &mut [u8]) -> Result<(), FlawAt> {
        self.clear_padding(bytes);
        self.collections().try_for_each(|(offset, collection)| {
            collection.canonicalize(&mut bytes[offset..]).map_err(|flaw| flaw.within(offset))
        })
    }

    /// Zeroes what no field covers in the struct at the start of `bytes`. It runs after callbacks,
    /// so it masks whole words where it can.
    fn clear_padding(&self, bytes: &mut [u8]) {
        let (words, rest) = bytes.as_chunks_mut::<8>();
        for &(index, mask) in &self.0.padded_words {
            match words.get_mut(index) {
                Some(word) => {
                    *word = (u64::from_ne_bytes(*word) & u64::from_ne_bytes(mask)).to_ne_bytes();
                }
                None => rest.iter_mut().zip(mask).for_each(|(byte, mask)| *byte &= mask),
            }
        }
    }

    pub(super) fn natural_alignment(&self) -> usize {
        self.0.natural_alignment
    }

    /// Appends the packed form of the struct in `bytes`.
    pub fn pack(&self, bytes: &[u8], packed: &mut Vec<u8>) {
        self.visit_packed(bytes, |run| packed.extend_from_slice(run));
    }

    /// Sets the fields of the struct in `bytes` from their packed form.
    ///
    /// # Panics
    /// If `packed` does not start with a packed value. [`try_unpack`](Self::try_unpack) is for
    /// bytes that may not.
    pub(crate) fn unpack(&self, mut packed: &[u8], bytes: &mut [u8]) {
        self.unpack_front(&mut packed, bytes).expect("the bytes are a packed value");
    }

    /// Sets the struct in `bytes` to a canonical value, if `packed` is exactly one packed value. Any
    /// bytes are safe. A refusal gives a path after `root`.
    pub(crate) fn try_unpack(
        &self,
        root: &str,
        mut packed: &[u8],
        bytes: &mut [u8],
    ) -> Result<(), ValueError> {
        let whole = |flaw| ValueError { field: root.into(), flaw };
        match self.unpack_front(&mut packed, bytes) {
            Err(FlawAt { flaw: Flaw::CutShort, .. }) => Err(whole(Flaw::CutShort)),
            Err(flaw) => Err(self.name_flaw(root, bytes, flaw)),
            Ok(()) if !packed.is_empty() => Err(whole(Flaw::LeftOver)),
            Ok(()) => self.validate(root, bytes),
        }
    }

    /// The canonical struct that `packed` is, if it is exactly one packed value. Any bytes are safe.
    pub fn unpacked(&self, packed: &[u8]) -> Result<Vec<u8>, ValueError> {
        let mut bytes = vec![0; self.size()];
        self.try_unpack(self.name(), packed, &mut bytes).map(|()| bytes)
    }

    /// Unpacks the next value of a file.
    pub(crate) fn read(&self, content: &mut Content, bytes: &mut [u8]) -> Result<(), FileError> {
        let mut rest = content.rest();
        self.unpack_front(&mut rest, bytes).map_err(|it| content.malformed(it.flaw.in_file()))?;
        content.bytes((content.remaining() - rest.len()) as u64).map(drop)
    }

    pub(super) fn unpack_front(&self, packed: &mut &[u8], bytes: &mut [u8]) -> Result<(), FlawAt> {
        let unpack_runs = |runs: &[Range<usize>], packed: &mut &[u8], bytes: &mut [u8]| {
            runs.iter().try_for_each(|run| {
                let fields = packed.split_off(..run.len()).ok_or(Flaw::CutShort.at(run.start))?;
                bytes[run.clone()].copy_from_slice(fields);
                Ok(())
            })
        };
        for (runs, Placed { offset, collection, .. }) in &self.0.collections {
            unpack_runs(runs, packed, bytes)?;
            collection.unpack(packed, &mut bytes[*offset..]).map_err(|it| it.within(*offset))?;
        }
        unpack_runs(&self.0.runs, packed, bytes)
    }

    pub(crate) fn visit_packed(&self, bytes: &[u8], mut visit: impl FnMut(&[u8])) {
        if !self.0.collections.is_empty() {
            return self.visit_all_packed(bytes, &mut visit);
        }
        for run in &self.0.runs {
            visit(&bytes[run.clone()]);
        }
    }

    pub(super) fn visit_all_packed(&self, bytes: &[u8], visit: &mut dyn FnMut(&[u8])) {
        for (runs, placed) in &self.0.collections {
            runs.iter().for_each(|run| visit(&bytes[run.clone()]));
            placed.collection.visit_packed(&bytes[placed.offset..], visit);
        }
        self.0.runs.iter().for_each(|run| visit(&bytes[run.clone()]));
    }

    /// Covers where each value lies in memory.
    pub(crate) fn layout_hash(&self) -> u64 {
        let leaves = self.leaves().iter().map(|leaf| u64::from(leaf.offset));
        let collections = self.collections().map(|(at, it)| mix(at as u64, it.layout_hash()));
        leaves.chain(collections).fold(self.size() as u64, mix)
    }

    /// Covers the fields' names, types and order: neither offsets nor the names of struct types,
    /// which differ between languages.
    pub(crate) fn hash(&self) -> u64 {
        self.0.hash
    }
}

pub(crate) fn depth(mut kind: &FieldType) -> usize {
    let mut arrays = 0;
    while let FieldType::Array(element, _) = kind {
        arrays += 1;
        kind = element;
    }
    match kind {
        FieldType::Struct(schema) => arrays + schema.0.depth,
        FieldType::Collection(collection) => {
            arrays + collection.columns().iter().map(|it| it.schema.0.depth).max().unwrap_or(0)
        }
        _ => arrays,
    }
}

pub(super) fn natural_alignment(fields: &[Field]) -> usize {
    fields.iter().map(|field| field.kind.natural_alignment()).max().unwrap_or(1)
}

/// The leaves' ranges, with neighbours joined.
fn runs_of(leaves: &[Leaf]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for range in leaves.iter().map(|leaf| leaf.range()) {
        match runs.last_mut() {
            Some(run) if run.end == range.start => run.end = range.end,
            _ => runs.push(range),
        }
    }
    runs
}

fn padded_words(gaps: &[Range<usize>]) -> Vec<(usize, [u8; 8])> {
    let mut words: Vec<(usize, [u8; 8])> = Vec::new();
    for byte in gaps.iter().cloned().flatten() {
        match words.last_mut() {
            Some((index, mask)) if *index == byte / 8 => mask[byte % 8] = 0,
            _ => words.push((byte / 8, (!(0xFF_u64 << (byte % 8 * 8))).to_le_bytes())),
        }
    }
    words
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
pub(crate) struct RecordLayout {
    fields: Vec<Field>,
    size: usize,
}

impl RecordLayout {
    /// Returns where the struct lies.
    pub(crate) fn push(&mut self, name: &str, schema: &Schema) -> Range<usize> {
        let start = self.size;
        self.fields.push(Field::new(name, start, FieldType::Struct(schema.clone())));
        self.size += schema.size().next_multiple_of(8);
        start..start + schema.size()
    }

    pub(crate) fn finish(self, name: &str) -> Schema {
        Schema::from_checked_fields(name, self.size, self.fields)
    }
}
