//! The GLB container: a header, a JSON chunk, and perhaps a binary one.

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Gives the JSON chunk and the binary chunk.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = |part: &str| format!("byte {}: the file is cut short in {part}", file.len());
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);

    let (version, length) = word(4).zip(word(8)).ok_or_else(|| cut_short("its header"))?;
    if version != 2 {
        return Err(format!("byte 4: the GLB version is {version}; export as glTF 2.0"));
    }
    let (mut json, mut binary) = (None, None);
    let mut at = HEADER_BYTES;
    // Chunks have lengths of their own, so a header that overstates the file's does no harm.
    while at < length.min(file.len()) && (json.is_none() || binary.is_none()) {
        let start = at + CHUNK_HEADER_BYTES;
        let content = word(at).and_then(|length| file.get(start..)?.get(..length));
        let content = content.ok_or_else(|| cut_short(&format!("the chunk at byte {at}")))?;
        match &file[at + 4..start] {
            b"JSON" => json = json.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        at = start + content.len();
    }
    if length > file.len() && binary.is_none() {
        return Err(cut_short(&format!("what its header says is {length} bytes")));
    }
    Ok((json.ok_or("byte 12: there is no JSON chunk")?, binary))
}
