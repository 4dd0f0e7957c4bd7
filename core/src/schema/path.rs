//! Finds the values in a struct's memory, and names them: `Bag.items[3].count`, `Scores["Ann"]`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::collection::Column;
use super::flaw::FlawAt;
use super::{Collection, CollectionKind, FieldType, Leaf, Schema, StoredSchema, ValueError};

/// Adds a field to its struct's path. A STATE or an event that is itself a collection has one
/// field, `value`, which is left out.
pub(super) fn push_field(path: &mut String, name: &str, is_sole_collection: bool) {
    if path.is_empty() {
        path.push_str(name);
    } else if !(is_sole_collection && name == "value") {
        path.push('.');
        path.push_str(name);
    }
}

impl Schema {
    /// Every scalar of the struct in `bytes`: its [`leaves`](Self::leaves), and then those of the
    /// elements that its collections hold.
    pub(crate) fn live_leaves(&self, bytes: &[u8]) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.all_leaves(bytes, 0, &mut |leaf| {
            leaves.push(leaf);
            true
        });
        leaves
    }

    /// Whether `holds` is true of each of [`live_leaves`](Self::live_leaves), and of each
    /// collection's length. The struct starts at `start` in `bytes`.
    pub(crate) fn all_leaves(
        &self,
        bytes: &[u8],
        start: usize,
        holds: &mut dyn FnMut(Leaf) -> bool,
    ) -> bool {
        let moved = |leaf: &Leaf| Leaf { offset: leaf.offset + start as u32, ..*leaf };
        self.leaves().iter().all(|leaf| holds(moved(leaf)))
            && self.collections().all(|(offset, collection)| {
                let start = start + offset;
                let mut indices = 0..collection.len(&bytes[start..]);
                holds(Leaf::length_at(start))
                    && indices.all(|index| {
                        let mut columns = collection.columns().iter();
                        columns.all(|it| {
                            it.schema.all_leaves(bytes, start + it.at(index).start, holds)
                        })
                    })
            })
    }

    /// The collection that starts `offset` bytes into the struct in `bytes`, at any depth.
    pub fn collection_at(&self, bytes: &[u8], offset: usize) -> Option<&Collection> {
        let (start, collection) =
            self.collections().find(|(start, it)| (*start..start + it.size()).contains(&offset))?;
        if start == offset {
            return Some(collection);
        }
        let (bytes, offset) = (&bytes[start..], offset - start);
        let (column, index) = element_at(collection, offset)?;
        let at = column.at(index);
        column.schema.collection_at(&bytes[at.clone()], offset - at.start)
    }

    /// The path of the scalar or collection that starts `offset` bytes into the struct in `bytes`,
    /// after `root` if that is not empty.
    pub fn path_at(&self, root: &str, bytes: &[u8], offset: usize) -> String {
        let mut path = root.into();
        self.push_path(bytes, offset, &mut path);
        path
    }

    fn push_path(&self, bytes: &[u8], offset: usize, path: &mut String) {
        let mut fields = self.fields().iter();
        let found = fields.find(|it| (it.offset..it.offset + it.kind.size()).contains(&offset));
        if let Some(field) = found {
            let is_collection = matches!(field.kind, FieldType::Collection(_));
            push_field(path, &field.name, is_collection && self.fields().len() == 1);
            push_part(&field.kind, &bytes[field.offset..], offset - field.offset, path);
        }
    }

    pub(super) fn name_flaw(&self, root: &str, bytes: &[u8], found: FlawAt) -> ValueError {
        ValueError { field: self.path_at(root, bytes, found.offset), flaw: found.flaw }
    }
}

fn element_at(collection: &Collection, offset: usize) -> Option<(&Column, usize)> {
    let column = collection.columns().iter().rfind(|column| column.offset <= offset)?;
    let index = (offset - column.offset) / column.schema.size();
    (index < collection.capacity()).then_some((column, index))
}

fn push_part(kind: &FieldType, bytes: &[u8], offset: usize, path: &mut String) {
    match kind {
        FieldType::Struct(schema) => schema.push_path(bytes, offset, path),
        FieldType::Array(element, _) => {
            let (index, size) = (offset / element.size(), element.size());
            _ = write!(path, "[{index}]");
            push_part(element, &bytes[index * size..], offset % size, path);
        }
        FieldType::Collection(collection) => {
            let Some((column, index)) = element_at(collection, offset) else { return };
            match collection.kind() {
                CollectionKind::List => _ = write!(path, "[{index}]"),
                CollectionKind::Set | CollectionKind::Map => {
                    let (keys, mut key) = (&collection.columns()[0], Vec::new());
                    keys.schema.pack(&bytes[keys.at(index)], &mut key);
                    _ = write!(path, "[{}]", StoredSchema::of_type(&keys.kind).describe(&key));
                }
                CollectionKind::Optional => {}
                CollectionKind::Text => return,
            }
            let at = column.at(index);
            push_part(&column.kind, &bytes[at.clone()], offset - at.start, path);
        }
        FieldType::Scalar(_) | FieldType::Float | FieldType::Pointer => {}
    }
}
