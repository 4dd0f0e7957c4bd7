//! The error of a Rust collection that has no room.

use core::fmt;

use super::CollectionKind;

/// A [`List`](super::List), [`Text`](super::Text), [`Set`](super::Set) or [`Map`](super::Map) had no
/// room, and is unchanged. In a callback, pass it on with `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct CapacityError {
    pub(super) field: &'static str,
    pub(super) kind: CollectionKind,
    pub(super) capacity: u32,
}

impl CapacityError {
    /// Such as `Bag.items`. Empty for a collection that was made on its own, outside a struct.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

impl fmt::Display for CapacityError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, unit) = match self.kind {
            CollectionKind::Text => ("the text", " bytes of UTF-8"),
            CollectionKind::Set => ("the set", ""),
            CollectionKind::Map => ("the map", ""),
            CollectionKind::List | CollectionKind::Optional => ("the list", ""),
        };
        match self.field {
            "" => formatter.write_str(noun)?,
            field => write!(formatter, "`{field}`")?,
        }
        write!(formatter, " has no room: its capacity is {}{unit}", self.capacity)
    }
}
