//! The container that levels, snapshots and replays share.
//!
//! ```text
//! file     magic[8]  version:u32  check:u32  section...  end section
//! section  tag[4]    length:u32   check:u32  content[length]  content check:u64
//! ```
//!
//! Numbers are little-endian and checks are XXH3. A header has a check of its own, so a damaged
//! length is never believed. Readers skip tags that they do not know.

use alloc::string::String;
use alloc::vec::Vec;

use bytemuck::Pod;
use xxhash_rust::xxh3::xxh3_64;

/// Four letters that name a section.
pub(crate) type Tag = [u8; 4];

/// Tells a whole file from one that was cut between two sections.
const END: Tag = *b"END ";
const SECTION_HEADER_BYTES: usize = 12;
/// What a section takes besides its content.
pub(crate) const EMPTY_SECTION_BYTES: u64 = SECTION_HEADER_BYTES as u64 + 8;

/// One kind of file.
pub(crate) struct Format {
    /// The format's name in error messages.
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    /// The version that is written. Every version from 1 to this one is read.
    pub(crate) version: u32,
}

/// Why bytes could not be read as one of Lockstride's files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The bytes are some other kind of file.
    #[error("not a Lockstride {expected} file")]
    WrongKind {
        /// The kind that was wanted.
        expected: &'static str,
    },
    /// The file comes from a later release.
    #[error("the file has format version {found}, and this release reads versions 1 to {newest}")]
    UnknownVersion {
        /// The file's version.
        found: u32,
        /// The newest version that this release reads.
        newest: u32,
    },
    /// The file ends too soon.
    #[error("the file is cut short in the part that starts at byte {offset}")]
    CutShort {
        /// Where the incomplete part starts.
        offset: u64,
    },
    /// A checksum does not match.
    #[error("the file is damaged in the part that starts at byte {offset}: wrong checksum")]
    Damaged {
        /// Where the damaged part starts.
        offset: u64,
    },
    /// The checksums match but the content makes no sense.
    #[error("the file is malformed at byte {offset}: {cause}")]
    Malformed {
        /// Where reading stopped.
        offset: u64,
        /// What was wrong there.
        cause: &'static str,
    },
}

fn header_check(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

/// Appends a file to a buffer, one section at a time.
pub(crate) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(format: &Format, bytes: &'a mut Vec<u8>) -> Self {
        let start = bytes.len();
        bytes.extend_from_slice(&format.magic);
        bytes.extend_from_slice(&format.version.to_le_bytes());
        let check = header_check(&bytes[start..]);
        bytes.extend_from_slice(&check);
        Self { bytes }
    }

    /// Goes on with a file whose start has been written, perhaps to another buffer.
    pub(crate) fn resume(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes }
    }

    /// Adds what `fill` appends as one section. Each format's limits keep that under 4 GiB.
    pub(crate) fn section(&mut self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) {
        let header = self.bytes.len();
        let content = header + SECTION_HEADER_BYTES;
        self.bytes.extend_from_slice(&tag);
        self.bytes.resize(content, 0);
        fill(self.bytes);
        let length = (self.bytes.len() - content) as u32;
        self.bytes[header + 4..header + 8].copy_from_slice(&length.to_le_bytes());
        let check = header_check(&self.bytes[header..header + 8]);
        self.bytes[header + 8..content].copy_from_slice(&check);
        let check = xxh3_64(&self.bytes[content..]);
        self.bytes.extend_from_slice(&check.to_le_bytes());
    }

    pub(crate) fn finish(mut self) {
        self.section(END, |_| {});
    }
}

/// Appends a plain value to a section.
pub(crate) fn put<T: Pod>(bytes: &mut Vec<u8>, value: T) {
    bytes.extend_from_slice(bytemuck::bytes_of(&value));
}

/// Appends a count and that many plain values, for [`Content::list`].
pub(crate) fn put_list<T: Pod>(bytes: &mut Vec<u8>, values: &[T]) {
    put(bytes, values.len() as u32);
    bytes.extend_from_slice(bytemuck::cast_slice(values));
}

/// Hands out a file's sections, each after its checksums have matched.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    rest: Content<'a>,
    version: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(format: &Format, bytes: &'a [u8]) -> Result<Self, FileError> {
        if !bytes.starts_with(&format.magic) {
            return Err(FileError::WrongKind { expected: format.name });
        }
        let mut reader = Self { rest: Content { bytes, offset: 0 }, version: 0 };
        let version = u32::from_le_bytes(reader.header::<12>()?[8..].try_into().unwrap_or([0; 4]));
        if !(1..=format.version).contains(&version) {
            return Err(FileError::UnknownVersion { found: version, newest: format.version });
        }
        Ok(Self { version, ..reader })
    }

    /// That of the file.
    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    /// The next section, or `None` at the end of a whole file.
    pub(crate) fn section(&mut self) -> Result<Option<(Tag, Content<'a>)>, FileError> {
        let offset = self.rest.offset;
        let [tag, length]: [[u8; 4]; 2] = bytemuck::cast(self.header::<8>()?);
        let cut_short = |_| FileError::CutShort { offset };
        let start = self.rest.offset;
        let bytes = self.rest.bytes(u32::from_le_bytes(length).into()).map_err(cut_short)?;
        if self.rest.take::<u64>().map_err(cut_short)? != xxh3_64(bytes) {
            return Err(FileError::Damaged { offset });
        }
        if tag == END {
            self.rest.finish()?;
            return Ok(None);
        }
        Ok(Some((tag, Content { bytes, offset: start })))
    }

    /// The next section without a look at its content's checksum. `None` if its header is damaged.
    pub(crate) fn unchecked_section(&mut self) -> Option<(Tag, Content<'a>)> {
        let mut after = self.clone();
        let [tag, length]: [[u8; 4]; 2] = bytemuck::cast(after.header::<8>().ok()?);
        let offset = after.rest.offset;
        let bytes = after.rest.bytes(u32::from_le_bytes(length).into()).ok()?;
        after.rest.take::<u64>().ok()?;
        *self = after;
        Some((tag, Content { bytes, offset }))
    }

    /// Goes on to the next sound header with one of these tags, or else to the end.
    pub(crate) fn resynchronize(&mut self, tags: &[Tag]) {
        let is_sound = |header: &[u8]| {
            tags.iter().any(|tag| header.starts_with(tag))
                && header[8..] == header_check(&header[..8])
        };
        let found = self.rest.bytes.windows(SECTION_HEADER_BYTES).position(is_sound);
        _ = self.rest.bytes(found.unwrap_or(self.rest.remaining()) as u64);
    }

    fn header<const BYTES: usize>(&mut self) -> Result<[u8; BYTES], FileError> {
        let offset = self.rest.offset;
        let cut_short = |_| FileError::CutShort { offset };
        let header: [u8; BYTES] = self.rest.take().map_err(cut_short)?;
        if self.rest.take::<[u8; 4]>().map_err(cut_short)? != header_check(&header) {
            return Err(FileError::Damaged { offset });
        }
        Ok(header)
    }
}

/// The unread part of a section.
#[derive(Clone)]
pub(crate) struct Content<'a> {
    bytes: &'a [u8],
    /// The position of `bytes` in the file, for error messages.
    offset: u64,
}

impl<'a> Content<'a> {
    /// Reads bytes that were decompressed from a section. Offsets count from their start.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    pub(crate) fn remaining(&self) -> usize {
        self.bytes.len()
    }

    /// What is unread, which this leaves unread.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bytes
    }

    pub(crate) fn malformed(&self, cause: &'static str) -> FileError {
        FileError::Malformed { offset: self.offset, cause }
    }

    pub(crate) fn bytes(&mut self, count: u64) -> Result<&'a [u8], FileError> {
        let split =
            usize::try_from(count).ok().and_then(|count| self.bytes.split_at_checked(count));
        let (taken, rest) = split.ok_or(self.malformed("a section is shorter than it says"))?;
        self.bytes = rest;
        self.offset += count;
        Ok(taken)
    }

    pub(crate) fn take<T: Pod>(&mut self) -> Result<T, FileError> {
        self.bytes(size_of::<T>() as u64).map(bytemuck::pod_read_unaligned)
    }

    /// Reads what [`put_list`] wrote. Allocates no more than the section holds.
    pub(crate) fn list<T: Pod>(&mut self) -> Result<Vec<T>, FileError> {
        let count = u64::from(self.take::<u32>()?);
        let bytes = self.bytes(count * size_of::<T>() as u64)?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    /// Reads a list of bytes as text.
    pub(crate) fn text(&mut self) -> Result<String, FileError> {
        String::from_utf8(self.list()?).map_err(|_| self.malformed("a name is not UTF-8"))
    }

    pub(crate) fn finish(&self) -> Result<(), FileError> {
        match self.bytes {
            [] => Ok(()),
            _ => Err(self.malformed("bytes are left over")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { name: "test", magic: *b"LKSTEST\n", version: 2 };

    fn sample(format: &Format) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(format, &mut bytes);
        writer.section(*b"NUMS", |bytes| put_list(bytes, &[7_u32, 8, 9]));
        writer.finish();
        bytes
    }

    fn read(bytes: &[u8]) -> Result<Vec<u32>, FileError> {
        let mut reader = Reader::new(&FORMAT, bytes)?;
        let mut numbers = Vec::new();
        while let Some((_, mut content)) = reader.section()? {
            numbers = content.list()?;
            content.finish()?;
        }
        Ok(numbers)
    }

    #[test]
    fn older_versions_open_and_newer_ones_are_named() {
        assert_eq!(read(&sample(&Format { version: 1, ..FORMAT })).unwrap(), [7, 8, 9]);
        let newer = read(&sample(&Format { version: 3, ..FORMAT }));
        assert_eq!(newer, Err(FileError::UnknownVersion { found: 3, newest: 2 }));
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_noticed() {
        let whole = sample(&FORMAT);
        for length in FORMAT.magic.len()..whole.len() {
            assert!(matches!(read(&whole[..length]), Err(FileError::CutShort { .. })));
        }
        for bit in FORMAT.magic.len() * 8..whole.len() * 8 {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(matches!(read(&bytes), Err(FileError::Damaged { .. })), "bit {bit}");
        }
    }
}
