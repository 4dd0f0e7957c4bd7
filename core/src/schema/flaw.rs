//! Why bytes are not a value of a schema.

use alloc::string::String;

/// What is wrong with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A collection's length is more than its capacity.
    #[error("has a length of {length}, and a capacity of {capacity}")]
    OverCapacity {
        /// In elements, or in bytes of text.
        length: u32,
        /// Likewise.
        capacity: u32,
    },
    /// Text is not UTF-8.
    #[error("is not UTF-8")]
    NotUtf8,
    /// A map or a set has one key twice.
    #[error("has a key twice")]
    RepeatedKey,
    /// The keys of a packed map or set do not ascend.
    #[error("has a key twice, or out of order")]
    OutOfOrder,
    /// Packed bytes end too soon, or have a length in a longer form than it needs.
    #[error("is cut short or malformed")]
    CutShort,
    /// Packed bytes go on past the value.
    #[error("is followed by more bytes")]
    LeftOver,
}

impl Flaw {
    /// For a [`FileError`](crate::FileError).
    pub(super) fn in_file(self) -> &'static str {
        match self {
            Self::OverCapacity { .. } => "a collection is longer than its capacity",
            Self::NotUtf8 => "text is not UTF-8",
            Self::RepeatedKey | Self::OutOfOrder => "a key is repeated or out of order",
            Self::CutShort => "a section is shorter than it says",
            Self::LeftOver => "bytes are left over",
        }
    }

    pub(super) fn at(self, offset: usize) -> FlawAt {
        FlawAt { flaw: self, offset }
    }
}

/// A flaw, and where its collection starts in memory. Naming the field is left until one is found.
#[derive(Clone, Copy, Debug)]
pub(super) struct FlawAt {
    pub(super) flaw: Flaw,
    pub(super) offset: usize,
}

impl FlawAt {
    /// For a value that starts `offset` bytes into another.
    pub(super) fn within(self, offset: usize) -> Self {
        self.flaw.at(offset + self.offset)
    }
}

/// Bytes that are not a value of their [`Schema`](super::Schema).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {flaw}")]
#[non_exhaustive]
pub struct ValueError {
    /// Such as `Bag.items[3].name`.
    pub field: String,
    /// What is wrong with it.
    pub flaw: Flaw,
}
