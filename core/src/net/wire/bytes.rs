//! Little-endian integers, LEB128 varints, and type-length-value (TLV) items.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Malformed, require};

/// An item is one varint holding its length and kind, then its body. So a reader can skip kinds
/// that it does not know, and an item under eight bytes costs one more.
const KIND_BITS: u32 = 4;

pub(crate) trait Put {
    fn put_varint(&mut self, value: u64);
    fn put_counted(&mut self, bytes: &[u8]);
    fn put_item(&mut self, kind: u8, body: impl FnOnce(&mut Self));
}

impl Put for Vec<u8> {
    fn put_varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn put_counted(&mut self, bytes: &[u8]) {
        self.put_varint(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }

    fn put_item(&mut self, kind: u8, body: impl FnOnce(&mut Self)) {
        let start = self.len();
        body(self);
        let end = self.len();
        self.put_varint(((end - start) as u64) << KIND_BITS | u64::from(kind));
        let header_bytes = self.len() - end;
        self[start..].rotate_right(header_bytes);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn take(&mut self, count: u64) -> Result<&'a [u8], Malformed> {
        let count = usize::try_from(count).map_err(|_| Malformed)?;
        self.0.split_off(..count).ok_or(Malformed)
    }

    pub(crate) fn skip(mut self, count: u64) -> Result<Self, Malformed> {
        self.take(count)?;
        Ok(self)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        self.take(N as u64)?.try_into().map_err(|_| Malformed)
    }

    pub(crate) fn u8(&mut self) -> Result<u8, Malformed> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<u16, Malformed> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32, Malformed> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> Result<u64, Malformed> {
        self.array().map(u64::from_le_bytes)
    }

    pub(crate) fn varint(&mut self) -> Result<u64, Malformed> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.u8()?;
            require(shift < 63 || byte <= 1)?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Malformed)
    }

    pub(crate) fn counted(&mut self, limit: usize) -> Result<&'a [u8], Malformed> {
        let count = self.varint()?;
        require(count <= limit as u64)?;
        self.take(count)
    }

    /// The rest as one printable line, since a peer's text ends up in logs and terminals.
    pub(crate) fn text(self) -> String {
        String::from_utf8_lossy(self.0).replace(char::is_control, " ")
    }

    pub(crate) fn item(&mut self) -> Result<(u8, Reader<'a>), Malformed> {
        let header = self.varint()?;
        let body = self.take(header >> KIND_BITS)?;
        Ok(((header % (1 << KIND_BITS)) as u8, Reader(body)))
    }
}

/// An item at the front of a stream.
pub(crate) struct Item<'a> {
    pub kind: u8,
    pub body: Reader<'a>,
    /// Header included.
    pub size: usize,
}

/// The kind of a stream's first item, as soon as a byte of it is here.
pub(crate) fn first_kind(stream: &[u8]) -> Option<u8> {
    stream.first().map(|byte| byte % (1 << KIND_BITS))
}

/// The first item of a stream, or `None` while some of it is still on its way.
pub(crate) fn first_item(stream: &[u8], limit: usize) -> Result<Option<Item<'_>>, Malformed> {
    const LONGEST_VARINT: usize = 10;
    match Reader(stream).varint() {
        Ok(header) => require(header >> KIND_BITS <= limit as u64)?,
        Err(Malformed) => require(stream.len() < LONGEST_VARINT)?,
    }
    let mut rest = Reader(stream);
    Ok(rest.item().ok().map(|(kind, body)| Item { kind, body, size: stream.len() - rest.0.len() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_come_back_and_overlong_ones_are_refused() {
        for value in (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, u64::MAX >> bit]) {
            let mut bytes = Vec::new();
            bytes.put_varint(value);
            assert_eq!(Reader(&bytes).varint(), Ok(value));
        }
        assert_eq!(Reader(&[0xff; 11]).varint(), Err(Malformed));
    }

    #[test]
    fn an_item_waits_for_its_last_byte_unless_it_is_too_long() {
        let mut stream = Vec::new();
        stream.put_item(3, |body| body.extend([7; 300]));
        for cut in 0..stream.len() {
            assert!(first_item(&stream[..cut], 300).unwrap().is_none());
        }
        let item = first_item(&stream, 300).unwrap().unwrap();
        assert_eq!((item.kind, item.body.0, item.size), (3, &[7; 300][..], 302));
        assert!(first_item(&stream[..2], 299).is_err());
    }
}
