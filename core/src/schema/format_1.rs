//! FROZEN: how version 1 of the snapshot and replay formats hashes a struct's fields.
//!
//! The test in `world/format_1` holds this to the released values.

use xxhash_rust::xxh3::Xxh3Default;

use super::{Field, FieldType};

/// What [`Schema::hash`](super::Schema::hash) gives for a struct with these fields.
pub(super) fn schema_hash(fields: &[Field]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for field in fields {
        hasher.update(&(field.name.len() as u64).to_le_bytes());
        hasher.update(field.name.as_bytes());
        hasher.update(&[u8::from(field.keep)]);
        hash_type(&field.kind, &mut hasher);
    }
    hasher.digest()
}

fn hash_type(kind: &FieldType, hasher: &mut Xxh3Default) {
    match kind {
        FieldType::Scalar(scalar) => hasher.update(&[b's', *scalar as u8]),
        FieldType::Struct(schema) => {
            hasher.update(b"{");
            hasher.update(&schema.hash().to_le_bytes());
        }
        FieldType::Array(element, count) => {
            hasher.update(b"[");
            hasher.update(&(*count as u64).to_le_bytes());
            hash_type(element, hasher);
        }
        // No released file has a collection.
        FieldType::Collection(collection) => {
            hasher.update(&[collection.kind() as u8]);
            hasher.update(&(collection.capacity() as u64).to_le_bytes());
            collection.columns().iter().for_each(|column| hash_type(&column.kind, hasher));
        }
        FieldType::Float | FieldType::Pointer => {}
    }
}
