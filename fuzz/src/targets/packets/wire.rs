//! As much of the wire format as it takes to get bytes past a checksum or a tag.

use std::hash::Hasher;

use siphasher::sip::SipHasher24;
use xxhash_rust::xxh3::xxh3_64;

pub(super) const HELLO: u8 = 1;
pub(super) const CHALLENGE: u8 = 2;
pub(super) const WELCOME: u8 = 3;
/// In a handshake datagram. The body starts with a hello's or a challenge's cookie, or a token.
pub(super) const NONCE: std::ops::Range<usize> = 7..15;
pub(super) const SECRET: std::ops::Range<usize> = 15..31;
const PACKET_MARK: u8 = 0x80;

pub(super) fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// For what a session wrote.
pub(super) fn take_varint(bytes: &mut &[u8]) -> u64 {
    let length = 1 + bytes.iter().position(|&byte| byte < 0x80).unwrap();
    let groups = bytes.split_off(..length).unwrap().iter().rev();
    groups.fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7f))
}

pub(super) fn item(kind: u8, body: &[u8]) -> Vec<u8> {
    [&varint((body.len() as u64) << 4 | u64::from(kind % 16)), body].concat()
}

/// The kinds and bodies of whole items that a session wrote.
pub(super) fn items(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let header = (!bytes.is_empty()).then(|| take_varint(&mut bytes))?;
        Some((header as u8 % 16, bytes.split_off(..(header >> 4) as usize).unwrap()))
    })
}

pub(super) fn with_checksum(handshake: &[u8]) -> Vec<u8> {
    [handshake, &xxh3_64(handshake).to_le_bytes()].concat()
}

pub(super) fn packet(
    token: &[u8; 16],
    from_authority: bool,
    number: u64,
    loss: u8,
    frames: &[u8],
) -> Vec<u8> {
    let number = number.to_le_bytes();
    let tagged = [&[PACKET_MARK | (loss % 16)], &number[..2], frames].concat();
    let mut hasher = SipHasher24::new_with_key(token);
    hasher.write(&[&[from_authority.into()], &number[..], &tagged].concat());
    [&tagged, &hasher.finish().to_le_bytes()[..6]].concat()
}

/// `None` for a datagram of the handshake.
pub(super) fn frames_of(datagram: &[u8]) -> Option<&[u8]> {
    (datagram[0] & 0xf0 == PACKET_MARK).then(|| &datagram[3..datagram.len() - 6])
}

/// The body of an item of the snapshot stream.
pub(super) fn parcel(baseline: &[u8], state: &[u8]) -> Vec<u8> {
    let length = |bytes: &[u8]| varint(bytes.len() as u64);
    let (hash, packed) = (xxh3_64(state).to_le_bytes(), lz4_flex::block::compress(state));
    [&length(baseline), baseline, &length(state), &hash, &packed].concat()
}

/// The baseline and the state.
pub(super) fn open_parcel(mut body: &[u8]) -> (&[u8], Vec<u8>) {
    let length = take_varint(&mut body) as usize;
    let baseline = body.split_off(..length).unwrap();
    let length = take_varint(&mut body) as usize;
    (baseline, lz4_flex::block::decompress(&body[8..], length).unwrap())
}
