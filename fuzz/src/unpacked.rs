//! Structure-aware mutation: files in a form that survives a fuzzer's changes.
//!
//! Nearly any change to a real file breaks a checksum, a length or an LZ4 block, and tests only the
//! code that notices. An *unpacked* file has brackets in their place, and [`repack`] computes them
//! again. Bytes outside brackets are kept, so a real file is its own unpacked form.

use xxhash_rust::xxh3::xxh3_64;

/// Starts a bracket. The next byte says which.
const MARK: [u8; 4] = [0xf5, 0x1e, 0xa7, 0x5b];
/// A file's magic number and version, which get a check.
const HEADER: u8 = b'H';
/// A tag and content, which get a length and two checks.
const SECTION: u8 = b'S';
/// Bytes that get their length and are compressed.
const BLOCK: u8 = b'Z';
const CLOSE: u8 = b')';
const MAX_DEPTH: usize = 6;

/// The real file.
pub(crate) fn repack(mut unpacked: &[u8]) -> Vec<u8> {
    let (mut file, mut open) = (Vec::new(), Vec::new());
    while let Some(at) = find_bracket(unpacked) {
        file.extend_from_slice(&unpacked[..at]);
        match unpacked[at + MARK.len()] {
            CLOSE => open.pop().into_iter().for_each(|bracket| close(&mut file, bracket)),
            kind if open.len() < MAX_DEPTH => open.push((kind, file.len())),
            _ => {}
        }
        unpacked = &unpacked[at + MARK.len() + 1..];
    }
    file.extend_from_slice(unpacked);
    open.into_iter().rev().for_each(|bracket| close(&mut file, bracket));
    file
}

fn find_bracket(unpacked: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        // `BufRead` searches with the standard library's uninstrumented `memchr`.
        at += std::io::BufRead::skip_until(&mut &unpacked[at..], MARK[0]).ok()?;
        if unpacked.len() < at + MARK.len() {
            return None;
        }
        if unpacked[at - 1..].starts_with(&MARK) {
            return Some(at - 1);
        }
    }
}

fn close(file: &mut Vec<u8>, (kind, start): (u8, usize)) {
    let inside = file.split_off(start);
    let checked = |bytes: &[u8]| [bytes, &xxh3_64(bytes).to_le_bytes()[..4]].concat();
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    file.extend(match (kind, inside.split_at_checked(4)) {
        (HEADER, _) => checked(&inside),
        (SECTION, Some((tag, content))) => {
            let header = checked(&[tag, &length(content)].concat());
            [&header, content, &xxh3_64(content).to_le_bytes()].concat()
        }
        (BLOCK, _) => [&length(&inside)[..], &lz4_flex::block::compress(&inside)].concat(),
        _ => inside,
    });
}

/// The unpacked form of a whole level, snapshot or replay.
pub(crate) fn unpack(file: &[u8]) -> Vec<u8> {
    let unpacked = unpack_sections(file);
    assert!(repack(&unpacked) == file, "the container has changed, and this module must follow");
    unpacked
}

fn unpack_sections(file: &[u8]) -> Vec<u8> {
    let (mut unpacked, mut rest) = (bracket(HEADER, &file[..12]), &file[16..]);
    // From version 2 on, a replay has both a hash and a checksum where it had one.
    let digest = if count_at(file, 8) >= 2 { 8 } else { 0 };
    while !rest.is_empty() {
        let (tag, content) = (&rest[..4], &rest[12..][..count_at(rest, 4)]);
        rest = &rest[12 + content.len() + 8..];
        let block_start = match tag {
            b"LEVL" => 8,
            b"SPAR" => 0,
            b"POSE" => 16,
            b"KEYF" | b"JUMP" => 16 + digest,
            b"DELT" => 32 + digest,
            b"TICK" => 12 + 8 * count_at(content, 8) + digest,
            _ => content.len(),
        };
        let (plain, block) = content.split_at(block_start);
        unpacked.extend(bracket(SECTION, &[tag, plain, &unpack_block(block)].concat()));
    }
    unpacked
}

fn unpack_block(block: &[u8]) -> Vec<u8> {
    if block.is_empty() {
        return Vec::new();
    }
    let inside = lz4_flex::block::decompress(&block[4..], count_at(block, 0)).unwrap();
    bracket(BLOCK, &if inside.starts_with(b"LKS") { unpack_sections(&inside) } else { inside })
}

fn count_at(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}

fn bracket(kind: u8, inside: &[u8]) -> Vec<u8> {
    [&MARK[..], &[kind], inside, &MARK, &[CLOSE]].concat()
}
