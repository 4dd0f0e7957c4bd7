//! Reading files: bounded in size, and as text however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};

/// One mebibyte, for stating limits.
pub const MIB: u64 = 1 << 20;

/// Reads a whole file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause: io::Error| Error::in_file(path, format!("cannot be read: {cause}"));
    let too_large = || Error::in_file(path, format!("is over the limit of {} MiB", limit / MIB));

    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Error::in_file(path, "is a folder, not a file"));
    }
    if metadata.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length in advance, so the read itself is bounded too.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = File::open(path).map_err(unreadable)?;
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes; see [`decode_text`].
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode_text(read_bytes(path, limit)?).map_err(|cause| Error::in_file(path, cause))
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or else Latin-1. Every line end
/// becomes `\n`.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, &'static str> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err("is UTF-32 text; save it as UTF-8");
        }
        // Without a mark, UTF-16 shows by the zero half of its first, ASCII, character.
        [0xff, 0xfe, ..] | [1..0x80, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..0x80, ..] => decode_utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| decode_mixed(error.as_bytes())),
    };
    // Some old exporters end a file with padding or a DOS end-of-file character.
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    if text.contains('\0') {
        return Err("holds binary data, not text");
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        // Two returns and a feed are a Windows line end that was converted twice.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, &'static str> {
    let (units, []) = bytes.as_chunks() else {
        return Err("is binary data, or UTF-16 text that is cut short");
    };
    let characters = char::decode_utf16(units.iter().copied().map(unit));
    Ok(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// Keeps what is valid UTF-8 and reads the other bytes as Latin-1, since a file that two programs
/// have edited can hold both.
fn decode_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a = 1\n# café\n";

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            b"a = 1\n# caf\xe9\n".to_vec(),
            b"\xef\xbb\xbfa = 1\n# caf\xe9\n\x1a".to_vec(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
        ] {
            assert_eq!(decode_text(bytes.clone()).as_deref(), Ok(TEXT), "{bytes:?}");
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode_text(b"\x89PNG\0\x01".to_vec()), Err("holds binary data, not text"));
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MIB + 1).unwrap();
        let error = read_bytes(file.path(), MIB).unwrap_err();
        assert!(error.to_string().ends_with("is over the limit of 1 MiB"), "{error}");
        assert_eq!(read_bytes(file.path(), MIB + 1).unwrap().len() as u64, MIB + 1);
    }
}
