//! Schemas from tables, for structs that another language has laid out.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use super::descriptor::{depth, natural_alignment};
use super::{Field, FieldType, Schema};

/// The largest struct, in bytes.
pub(super) const MAX_STRUCT_BYTES: usize = 4 << 20;
/// Bounds the recursion that names a field.
const MAX_DEPTH: usize = 32;

/// Why a table does not describe a usable struct. Fields are named as `Struct.field`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// The field is a float.
    #[error("`{0}` is a float, and floats differ between machines: use Fx, Axis or Angle")]
    Float(String),
    /// The field is a pointer or a reference.
    #[error("`{0}` is a pointer, which cannot be saved or sent: use an object id or an index")]
    Pointer(String),
    /// The field ends past the end of the struct.
    #[error("`{0}` does not fit inside its struct")]
    OutOfBounds(String),
    /// Two fields share bytes.
    #[error("`{0}` overlaps `{1}`")]
    Overlap(String, String),
    /// Two fields have this name.
    #[error("`{0}` is listed twice")]
    Duplicate(String),
    /// A field of this struct has an empty name.
    #[error("a field of `{0}` has no name")]
    Unnamed(String),
    /// The struct is over the size limit.
    #[error("`{0}` is larger than {MAX_STRUCT_BYTES} bytes")]
    TooLarge(String),
    /// The field nests structs, arrays and collections past the limit.
    #[error("`{0}` is nested more than {MAX_DEPTH} deep")]
    TooDeep(String),
    /// The collection's layout cannot be used. The text says why.
    #[error("`{0}` {1}")]
    Collection(String, &'static str),
    /// No field covers these bytes, and alignment does not explain them. The text says where.
    #[error("{0} in no row of the table: list the member that is there, or mark it as padding")]
    Unlisted(String),
}

/// Builds a [`Schema`] at run time.
///
/// The table must list every member, so a gap that alignment does not explain is refused. A member
/// that is small enough to pass for padding holds no state: a world zeroes padding after each
/// callback.
#[derive(Clone, Debug)]
pub struct SchemaBuilder {
    name: String,
    size: usize,
    fields: Vec<Field>,
    padding: Vec<Range<usize>>,
}

impl SchemaBuilder {
    /// Starts the table of a struct of `size` bytes.
    pub fn new(name: &str, size: usize) -> Self {
        Self { name: name.into(), size, fields: Vec::new(), padding: Vec::new() }
    }

    /// Adds the next field. The order must be the same on every machine; the offsets need not be.
    pub fn field(&mut self, field: Field) -> &mut Self {
        self.fields.push(field);
        self
    }

    /// Says that whatever no field covers in `bytes` is unused, as with a spare member or a raised
    /// alignment. It changes no hash or stored byte.
    pub fn padding(&mut self, bytes: Range<usize>) -> &mut Self {
        self.padding.push(bytes);
        self
    }

    /// Checks the table.
    pub fn build(&self) -> Result<Schema, SchemaError> {
        if self.size > MAX_STRUCT_BYTES {
            return Err(SchemaError::TooLarge(self.name.clone()));
        }
        self.fields.iter().try_for_each(|field| self.check(field))?;

        let mut sorted: Vec<&Field> = self.fields.iter().collect();
        sorted.sort_by_key(|field| &field.name);
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(SchemaError::Duplicate(self.path(pair[0])));
        }
        sorted.retain(|field| field.kind.size() > 0);
        sorted.sort_by_key(|field| field.offset);
        let overlaps = |pair: &&[&Field]| pair[0].offset + pair[0].kind.size() > pair[1].offset;
        if let Some(pair) = sorted.windows(2).find(overlaps) {
            return Err(SchemaError::Overlap(self.path(pair[0]), self.path(pair[1])));
        }
        self.check_gaps()?;
        Ok(Schema::from_checked_fields(&self.name, self.size, self.fields.clone()))
    }

    /// A compiler pads only as far as the next multiple of the alignment of what follows.
    fn check_gaps(&self) -> Result<(), SchemaError> {
        // C++ and C# give a struct with no members one byte.
        if self.fields.is_empty() && self.size <= 1 {
            return Ok(());
        }
        let fields = self.fields.iter().map(|field| {
            let bytes = field.offset..field.offset + field.kind.size();
            (bytes, field.kind.natural_alignment(), Some(field))
        });
        // The type of a spare member is unknown, so it may be as aligned as its size allows.
        let padding = self.padding.iter().filter(|bytes| !bytes.is_empty());
        let padding = padding.map(|bytes| (bytes, 1 << bytes.len().trailing_zeros().min(3)));
        let widest = padding.clone().map(|(_, alignment)| alignment);
        let widest = widest.fold(natural_alignment(&self.fields), usize::max);
        let padding = padding.map(|(bytes, alignment)| (bytes.clone(), alignment, None));
        let mut rows: Vec<_> = fields.chain(padding).collect();
        rows.retain(|(bytes, ..)| bytes.start <= self.size);
        rows.sort_by_key(|(bytes, ..)| bytes.start);
        rows.push((self.size..self.size, widest, None));

        let (mut end, mut last) = (0_usize, None);
        for (bytes, alignment, field) in rows {
            if bytes.start > end.next_multiple_of(alignment) {
                let after = last.map_or(String::new(), |name| format!(", after `{name}`,"));
                let (name, final_byte) = (&self.name, bytes.start - 1);
                let place = format!("`{name}` has bytes {end} to {final_byte}{after}");
                return Err(SchemaError::Unlisted(place));
            }
            end = end.max(bytes.end.min(self.size));
            last = field.map(|field| &field.name).or(last);
        }
        Ok(())
    }

    fn check(&self, field: &Field) -> Result<(), SchemaError> {
        if field.name.is_empty() {
            return Err(SchemaError::Unnamed(self.name.clone()));
        }
        check_type(&self.path(field), &field.kind)?;
        if field.offset.saturating_add(field.kind.size()) > self.size {
            return Err(SchemaError::OutOfBounds(self.path(field)));
        }
        Ok(())
    }

    fn path(&self, field: &Field) -> String {
        format!("{}.{}", self.name, field.name)
    }
}

/// `path` is what a refusal calls the field.
pub(super) fn check_type(path: &str, kind: &FieldType) -> Result<(), SchemaError> {
    if depth(kind) >= MAX_DEPTH {
        return Err(SchemaError::TooDeep(path.into()));
    }
    let mut element = kind;
    while let FieldType::Array(inner, _) = element {
        // Checked at every level: an outer count of zero would hide an enormous inner one.
        if element.size() > MAX_STRUCT_BYTES {
            return Err(SchemaError::OutOfBounds(path.into()));
        }
        element = inner;
    }
    match element {
        FieldType::Float => Err(SchemaError::Float(path.into())),
        FieldType::Pointer => Err(SchemaError::Pointer(path.into())),
        _ => Ok(()),
    }
}
