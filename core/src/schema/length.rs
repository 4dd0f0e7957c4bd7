//! The length that starts a packed collection: an unsigned LEB128 in its shortest form.
//!
//! It does not depend on the capacity, so packed bytes stay valid when a capacity grows.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

pub(super) fn length_bytes(mut length: u32) -> ArrayVec<u8, 5> {
    let mut bytes = ArrayVec::new();
    while length >= 0x80 {
        bytes.push(length as u8 | 0x80);
        length >>= 7;
    }
    bytes.push(length as u8);
    bytes
}

pub(crate) fn put_length(packed: &mut Vec<u8>, length: u32) {
    packed.extend(length_bytes(length));
}

/// `None` if the length is cut short, or is not in its shortest form.
pub(crate) fn take_length(packed: &mut &[u8]) -> Option<u32> {
    let count = packed.iter().take(5).position(|&byte| byte < 0x80)? + 1;
    let bytes = packed.split_off(..count)?;
    let length = bytes.iter().rfold(0, |sum: u32, &byte| sum << 7 | u32::from(byte & 0x7F));
    (*length_bytes(length) == *bytes).then_some(length)
}
