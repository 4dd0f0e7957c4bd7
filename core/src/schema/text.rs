//! [`Text`].

use alloc::vec;
use core::cmp::Ordering;
use core::fmt;
use core::ops::Deref;

use arrayvec::ArrayString;

use super::macros::Layout;
use super::{CapacityError, Collection, CollectionKind, Data, FieldType, Key};

/// Where the bytes start in the world's memory.
const START: usize = size_of::<u32>();

/// Up to `N` bytes of UTF-8. It dereferences to a `str`, and `write!` appends to it.
///
/// ```
/// use lockstride::world::Text;
///
/// let mut name = Text::<4>::new();
/// name.set("Zoë")?;
/// assert!(name.push('!').is_err() && name == "Zoë");
/// assert_eq!(Text::<3>::truncated("Zoë"), "Zo");
/// # Ok::<(), lockstride::world::CapacityError>(())
/// ```
#[derive(Clone, Copy)]
#[doc(alias("String", "FixedString"))]
pub struct Text<const N: usize> {
    text: ArrayString<N>,
    /// For errors only.
    field: &'static str,
}

impl<const N: usize> Text<N> {
    /// The most bytes that it holds. A character takes from 1 to 4.
    pub const CAPACITY: usize = N;

    /// Empty text.
    pub const fn new() -> Self {
        Self { text: ArrayString::new_const(), field: "" }
    }

    /// As many whole characters from the start of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        let mut start = Self::new();
        start.text.push_str(&text[..text.floor_char_boundary(N)]);
        start
    }

    /// Its characters.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Replaces it with `text`.
    pub fn set(&mut self, text: &str) -> Result<(), CapacityError> {
        self.text = ArrayString::from(text).map_err(|_| self.no_room())?;
        Ok(())
    }

    /// Adds all of `text` at the end, or none of it.
    pub fn push_str(&mut self, text: &str) -> Result<(), CapacityError> {
        self.text.try_push_str(text).map_err(|_| self.no_room())
    }

    /// Adds a character at the end.
    pub fn push(&mut self, character: char) -> Result<(), CapacityError> {
        self.text.try_push(character).map_err(|_| self.no_room())
    }

    /// Adds formatted text at the end, or none of it. This is what `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> Result<(), CapacityError> {
        let mut longer = self.text;
        fmt::write(&mut longer, arguments).map_err(|_| self.no_room())?;
        self.text = longer;
        Ok(())
    }

    /// Removes the last character.
    pub fn pop(&mut self) -> Option<char> {
        self.text.pop()
    }

    /// Keeps the whole characters in its first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(self.text.floor_char_boundary(length));
    }

    /// Makes it empty.
    pub fn clear(&mut self) {
        self.text.clear();
    }

    fn no_room(&self) -> CapacityError {
        CapacityError { field: self.field, kind: CollectionKind::Text, capacity: N as u32 }
    }
}

impl<const N: usize> Data for Text<N> {
    const SIZE: usize = {
        assert!(N > 0, "text needs a capacity");
        // The last byte is the terminator that C has.
        Layout::EMPTY.with::<u32>().with::<[u8; N]>().with::<u8>().size()
    };
    const ALIGN: usize = u32::ALIGN;

    fn field_type() -> FieldType {
        let arrays = vec![(START, u8::field_type())];
        FieldType::Collection(Collection::from_checked(CollectionKind::Text, N, Self::SIZE, arrays))
    }

    fn blank() -> Self {
        Self::new()
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let text = &bytes[START..Self::SIZE][..(u32::read(bytes) as usize).min(N)];
        Self::truncated(text.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        (self.len() as u32).write(bytes);
        let (text, rest) = bytes[START..Self::SIZE].split_at_mut(self.len());
        text.copy_from_slice(self.as_bytes());
        rest.fill(0);
    }

    fn key_order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    #[inline]
    fn name_field(&mut self, field: &'static str) {
        self.field = field;
    }
}

impl<const N: usize> Key<Text<N>> for str {
    fn order_against(&self, key: &Text<N>) -> Ordering {
        self.cmp(key.as_str())
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<const N: usize> AsRef<str> for Text<N> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<const N: usize> TryFrom<&str> for Text<N> {
    type Error = CapacityError;

    fn try_from(text: &str) -> Result<Self, CapacityError> {
        let mut whole = Self::new();
        whole.set(text).map(|()| whole)
    }
}

impl<const N: usize> core::str::FromStr for Text<N> {
    type Err = CapacityError;

    fn from_str(text: &str) -> Result<Self, CapacityError> {
        text.try_into()
    }
}

impl<const N: usize, const OTHER: usize> PartialEq<Text<OTHER>> for Text<N> {
    fn eq(&self, other: &Text<OTHER>) -> bool {
        self.as_str() == other.as_str()
    }
}

impl<const N: usize> PartialEq<str> for Text<N> {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> Eq for Text<N> {}

impl<const N: usize> PartialOrd for Text<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Ord for Text<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl<const N: usize> core::hash::Hash for Text<N> {
    fn hash<H: core::hash::Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Quoted(self).fmt(formatter)
    }
}

/// Text in quotes, on one line. `str`'s own `Debug` would also escape the marks and joiners that
/// Hindi, Thai and emoji are written with.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Debug for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("\"")?;
        for character in self.0.chars() {
            match character.is_control() || matches!(character, '"' | '\\') {
                true => write!(formatter, "{}", character.escape_default())?,
                false => write!(formatter, "{character}")?,
            }
        }
        formatter.write_str("\"")
    }
}
