//! Schemas
//!
//! A schema names and types the fields of one of your structs. From it the library hashes, sends
//! and compares the struct, so you write no serializer. List every member: a table with a gap that
//! alignment does not explain is refused. Padding is neither hashed nor sent, and is zeroed after
//! each callback, so a member that is small enough to pass for it keeps nothing.
//!
//! ```c
//! typedef struct Controls { LksAxis walk[2]; LksPress jump; } Controls;
//! LksField fields[] = {
//!     LKS_ARRAY_FIELD(Controls, walk, LKS_TYPE_AXIS),
//!     LKS_FIELD(Controls, jump, LKS_TYPE_PRESS),
//! };
//! lks_schema_new("Controls", sizeof(Controls), fields, 2, &schema, &error);
//! ```

use std::ffi::{c_char, c_void};

use lockstride::math::{Pose, Quat, Rng, Vec3};
use lockstride::world::{
    Collection, CollectionKind, Data, Field, FieldType, Scalar, Schema, SchemaBuilder,
};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Buffer, Failure, Out, Result, array, borrow, check_reserved, free, guard, items, text,
    write_bytes,
};

/// One of the `LKS_TYPE_` constants.
pub type LksType = u32;

/// One byte, true if not 0.
pub const LKS_TYPE_BOOL: LksType = 1;
/// An `LksPress`.
pub const LKS_TYPE_PRESS: LksType = 2;
/// An `LksAxis`.
pub const LKS_TYPE_AXIS: LksType = 3;
/// An `LksAngle`.
pub const LKS_TYPE_ANGLE: LksType = 4;
/// A `uint8_t`.
pub const LKS_TYPE_U8: LksType = 5;
/// An `int8_t`.
pub const LKS_TYPE_I8: LksType = 6;
/// A `uint16_t`.
pub const LKS_TYPE_U16: LksType = 7;
/// An `int16_t`.
pub const LKS_TYPE_I16: LksType = 8;
/// A `uint32_t`.
pub const LKS_TYPE_U32: LksType = 9;
/// An `int32_t`.
pub const LKS_TYPE_I32: LksType = 10;
/// A `uint64_t`.
pub const LKS_TYPE_U64: LksType = 11;
/// An `int64_t`.
pub const LKS_TYPE_I64: LksType = 12;
/// An `LksFx`.
pub const LKS_TYPE_FX: LksType = 13;
/// An `LksObjectId`.
pub const LKS_TYPE_OBJECT: LksType = 14;
/// An `LksPlayerId`.
pub const LKS_TYPE_PLAYER: LksType = 15;
/// An `LksPrefabId`.
pub const LKS_TYPE_PREFAB: LksType = 16;
/// An `LksVec3`.
pub const LKS_TYPE_VEC3: LksType = 17;
/// An `LksQuat`.
pub const LKS_TYPE_QUAT: LksType = 18;
/// An `LksPose`.
pub const LKS_TYPE_POSE: LksType = 19;
/// An `LksRng`.
pub const LKS_TYPE_RNG: LksType = 20;
/// A struct that the field's `schema` describes.
pub const LKS_TYPE_STRUCT: LksType = 21;
/// Always refused, by the field's name. For tables made by reflection.
pub const LKS_TYPE_FLOAT: LksType = 22;
/// Always refused, likewise.
pub const LKS_TYPE_POINTER: LksType = 23;
/// Unused bytes, such as a spare member or those of a raised alignment. The row may span fields,
/// and changes no hash or stored byte.
pub const LKS_TYPE_PADDING: LksType = 24;
/// An `LKS_TEXT`, whose capacity is `count`.
pub const LKS_TYPE_TEXT: LksType = 25;
/// An `LKS_LIST`, whose capacity is `count`. The next row is for its first item.
pub const LKS_TYPE_LIST: LksType = 26;
/// An `LKS_SET`, likewise.
pub const LKS_TYPE_SET: LksType = 27;
/// An `LKS_MAP`, likewise. The next rows are for its first key and its first value.
pub const LKS_TYPE_MAP: LksType = 28;
/// An `LKS_OPTIONAL`, with a `count` of 1. The next row is for its value.
pub const LKS_TYPE_OPTIONAL: LksType = 29;
/// An array of `count` collections. The next row is for the first.
pub const LKS_TYPE_ARRAY: LksType = 30;

/// A flag for a field of an INPUT type: it keeps its value when extrapolation ends.
pub const LKS_FIELD_KEEP: u32 = 1;

/// Bounds the recursion over the rows of collections that nest.
const MAX_DEPTH: u32 = 32;

/// The fields of a struct. It never changes.
pub struct LksSchema(Schema);

/// One row of a struct's table. The macros at the end of this chapter fill one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksField {
    /// For messages. It must be the same on every machine, as must the order of the rows.
    pub name: *const c_char,
    /// For `LKS_TYPE_STRUCT`; otherwise NULL.
    pub schema: *const LksSchema,
    /// Its type, or that of its elements.
    pub kind: LksType,
    /// Bytes from the start of the struct. It may differ between machines.
    pub offset: u32,
    /// The bytes of the whole field, to catch a wrong `kind`.
    pub size: u32,
    /// The length of an array, the capacity of a collection, or 0 for a single value.
    pub count: u32,
    /// 0 or `LKS_FIELD_KEEP`.
    pub flags: u32,
    /// Must be 0.
    pub reserved: [u32; 3],
}

pub(crate) unsafe fn read_schema(schema: *const LksSchema, name: &str) -> Result<Schema> {
    Ok(borrow(schema, name)?.0.clone())
}

pub(crate) unsafe fn schema_or_empty(schema: *const LksSchema) -> Schema {
    read_schema(schema, "schema").unwrap_or_else(|_| Schema::empty())
}

/// Refuses a struct whose `sizeof` is not its schema's.
pub(crate) fn check_struct_size(size: u32, wanted: usize, name: &str) -> Result {
    if size as usize != wanted {
        return Err(Failure::invalid(format!(
            "`{name}` has {size} bytes, and its schema has {wanted}"
        )));
    }
    Ok(())
}

/// Copies a struct out to the caller, who says that it has `size` bytes.
pub(crate) unsafe fn write_struct(bytes: &[u8], to: *mut c_void, size: u32, name: &str) -> Result {
    check_struct_size(size, bytes.len(), name)?;
    write_bytes(to.cast(), bytes, name)
}

/// The type of one value, and its size.
pub(super) unsafe fn read_type(
    kind: LksType,
    schema: *const LksSchema,
) -> Result<(FieldType, usize)> {
    let element = LksField { kind, schema, ..std::mem::zeroed() }.element()?;
    let size = element.size();
    Ok((element, size))
}

impl LksField {
    unsafe fn element(&self) -> Result<FieldType> {
        let scalar = FieldType::Scalar;
        Ok(match self.kind {
            LKS_TYPE_BOOL => scalar(Scalar::Bool),
            LKS_TYPE_PRESS => scalar(Scalar::Press),
            LKS_TYPE_AXIS => scalar(Scalar::Axis),
            LKS_TYPE_ANGLE => scalar(Scalar::Angle),
            LKS_TYPE_U8 => scalar(Scalar::U8),
            LKS_TYPE_I8 => scalar(Scalar::I8),
            LKS_TYPE_U16 => scalar(Scalar::U16),
            LKS_TYPE_I16 => scalar(Scalar::I16),
            LKS_TYPE_U32 => scalar(Scalar::U32),
            LKS_TYPE_I32 => scalar(Scalar::I32),
            LKS_TYPE_U64 => scalar(Scalar::U64),
            LKS_TYPE_I64 => scalar(Scalar::I64),
            LKS_TYPE_FX => scalar(Scalar::Fx),
            LKS_TYPE_OBJECT => scalar(Scalar::Object),
            LKS_TYPE_PLAYER => scalar(Scalar::Player),
            LKS_TYPE_PREFAB => scalar(Scalar::Prefab),
            LKS_TYPE_VEC3 => Vec3::field_type(),
            LKS_TYPE_QUAT => Quat::field_type(),
            LKS_TYPE_POSE => Pose::field_type(),
            LKS_TYPE_RNG => Rng::field_type(),
            LKS_TYPE_STRUCT => FieldType::Struct(read_schema(self.schema, "schema")?),
            LKS_TYPE_FLOAT => FieldType::Float,
            LKS_TYPE_POINTER => FieldType::Pointer,
            other => return Err(Failure::bad_constant("kind", other)),
        })
    }

    /// Its type. A collection takes the rows of its elements from `rows`.
    unsafe fn field_type(&self, name: &str, rows: &mut Rows, depth: u32) -> Result<FieldType> {
        check_reserved(&self.reserved, "field")?;
        if self.flags & !LKS_FIELD_KEEP != 0 {
            return Err(Failure::bad_constant("flags", self.flags));
        }
        let mut part = || self.part(name, rows, depth);
        let (kind, arrays) = match self.kind {
            LKS_TYPE_TEXT => (CollectionKind::Text, vec![(size_of::<u32>(), u8::field_type())]),
            LKS_TYPE_LIST => (CollectionKind::List, vec![part()?]),
            LKS_TYPE_SET => (CollectionKind::Set, vec![part()?]),
            LKS_TYPE_MAP => (CollectionKind::Map, vec![part()?, part()?]),
            LKS_TYPE_OPTIONAL => (CollectionKind::Optional, vec![part()?]),
            LKS_TYPE_ARRAY => return self.repeated(part()?.1),
            _ => return self.repeated(self.element()?),
        };
        let collection =
            Collection::new(name, kind, self.count as usize, self.size as usize, arrays);
        Ok(FieldType::Collection(collection.map_err(Failure::invalid)?))
    }

    /// The offset in this row's member, and the type, of the next row.
    unsafe fn part(&self, name: &str, rows: &mut Rows, depth: u32) -> Result<(usize, FieldType)> {
        if depth >= MAX_DEPTH {
            return Err(Failure::invalid(format!("it is nested more than {MAX_DEPTH} deep")));
        }
        let is_inside =
            |row: &Self| row.offset.checked_sub(self.offset).is_some_and(|it| it < self.size);
        let row = rows.next().filter(is_inside);
        let row =
            row.ok_or_else(|| Failure::invalid("the row for its first element must follow it"))?;
        Ok(((row.offset - self.offset) as usize, row.field_type(name, rows, depth + 1)?))
    }

    /// One `element`, or an array of them.
    fn repeated(&self, element: FieldType) -> Result<FieldType> {
        let size = (element.size() as u64).saturating_mul(self.count.max(1).into());
        if size != 0 && size != u64::from(self.size) {
            return Err(Failure::invalid(format!(
                "it has {} bytes, and its kind needs {size}",
                self.size
            )));
        }
        Ok(match self.count {
            0 => element,
            count => FieldType::Array(Box::new(element), count as usize),
        })
    }

    unsafe fn add_to(&self, table: &mut SchemaBuilder, name: &str, rows: &mut Rows) -> Result {
        if self.kind == LKS_TYPE_PADDING {
            check_reserved(&self.reserved, "field")?;
            table.padding(self.offset as usize..self.offset.saturating_add(self.size) as usize);
            return Ok(());
        }
        let field = Field::new(name, self.offset as usize, self.field_type(name, rows, 0)?);
        table.field(if self.flags & LKS_FIELD_KEEP == 0 { field } else { field.keep() });
        Ok(())
    }
}

/// The rest of a table.
type Rows = dyn Iterator<Item = LksField>;

/// Checks the table of a struct of `size` bytes. A refusal names the field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_schema_new(
    name: *const c_char,
    size: u32,
    fields: *const LksField,
    field_count: u32,
    schema: *mut *mut LksSchema,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let name = text(name, "name")?;
        let mut builder = SchemaBuilder::new(name, size as usize);
        let mut rows = items(fields, field_count, "fields")?;
        while let Some(field) = rows.next() {
            let field_name = text(field.name, "fields[].name")?;
            let added = field.add_to(&mut builder, field_name, &mut rows);
            added.map_err(|e| e.within(format_args!("`{name}.{field_name}`")))?;
        }
        Out::new(schema, "schema")?.set_new(LksSchema(builder.build().map_err(Failure::invalid)?))
    })
}

/// Writes a struct's fields end to end, which is the same on every machine: for a command, a join's
/// payload or a placement's CONFIG.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_schema_pack(
    schema: *const LksSchema,
    value: *const c_void,
    size: u32,
    packed: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let schema = read_schema(schema, "schema")?;
        check_struct_size(size, schema.size(), "value")?;
        let mut value = array(value.cast::<u8>(), size, "value")?.into_owned();
        schema.validate(schema.name(), &mut value).map_err(Failure::invalid)?;
        let mut bytes = Vec::new();
        schema.pack(&value, &mut bytes);
        Buffer::new(packed, capacity, length, "packed")?.fill(bytes.into_iter())
    })
}

/// Reads what `lks_schema_pack` wrote. Any bytes are safe: others are `LKS_BAD_DATA`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_schema_unpack(
    schema: *const LksSchema,
    packed: *const u8,
    length: u32,
    value: *mut c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let schema = read_schema(schema, "schema")?;
        if !schema.has_collections() && length as usize != schema.packed_size() {
            let (name, wanted) = (schema.name(), schema.packed_size());
            return Err(Failure::bad_data(format!(
                "a packed `{name}` has {wanted} bytes, not {length}"
            )));
        }
        let bytes =
            schema.unpacked(&array(packed, length, "packed")?).map_err(Failure::bad_data)?;
        write_struct(&bytes, value, size, "value")
    })
}

/// Frees a schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_schema_free(schema: *mut LksSchema) {
    free(schema);
}
