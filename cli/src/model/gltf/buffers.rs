//! Finds a document's binary data: in the GLB file, in a data URI, or in a file beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::{Document, item, within};
use crate::error::quoted;
use crate::input::{MIB, read_bytes};
use crate::model::MAX_FILE_BYTES;

/// Loads each buffer on first use, so one that holds only images or animation may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    folder: &'a Path,
    embedded: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Loaded<'a>>>,
    bytes_from_files: Cell<u64>,
}

struct Loaded<'a> {
    bytes: Cow<'a, [u8]>,
    file: Option<PathBuf>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, path: &'a Path, embedded: Option<&'a [u8]>) -> Self {
        Self {
            document,
            folder: path.parent().unwrap_or(Path::new("")),
            embedded,
            loaded: document.buffers.iter().map(|_| OnceCell::new()).collect(),
            bytes_from_files: Cell::new(0),
        }
    }

    /// The bytes of a buffer view, and its stride or zero.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], usize), String> {
        let view = item(&self.document.buffer_views, "bufferViews", index)?;
        let here = within("bufferViews", index);
        let cell = item(&self.loaded, "buffers", view.buffer).map_err(&here)?;
        let buffer = match cell.get() {
            Some(buffer) => buffer,
            None => {
                let buffer = self.load(view.buffer).map_err(within("buffers", view.buffer))?;
                cell.get_or_init(|| buffer)
            }
        };
        let bytes = buffer.bytes.get(view.byte_offset..).and_then(|b| b.get(..view.byte_length));
        bytes.map(|bytes| (bytes, view.byte_stride)).ok_or_else(|| {
            let (buffer, length) = (view.buffer, buffer.bytes.len());
            here(format!("runs past the end of buffers[{buffer}], which has {length} bytes"))
        })
    }

    /// The files that were read.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.loaded.iter().filter_map(|cell| cell.get()?.file.clone())
    }

    fn load(&self, index: usize) -> Result<Loaded<'a>, String> {
        let Some(uri) = &self.document.buffers[index].uri else {
            let bytes = self.embedded.filter(|_| index == 0).ok_or("has no `uri` and no data")?;
            return Ok(Loaded { bytes: bytes.into(), file: None });
        };
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Ok(Loaded { bytes: decode_data_uri(uri)?.into(), file: None });
        }
        let (file, length) = self.find_file(uri)?;
        self.bytes_from_files.set(self.bytes_from_files.get().saturating_add(length));
        if self.bytes_from_files.get() > MAX_FILE_BYTES {
            return Err(format!("the buffers pass the limit of {} MiB", MAX_FILE_BYTES / MIB));
        }
        let bytes = read_bytes(&file, MAX_FILE_BYTES).map_err(|error| error.to_string())?;
        Ok(Loaded { bytes: bytes.into(), file: Some(file) })
    }

    /// Finds a file and its length. Exporters forget to percent-encode, and on Windows they write
    /// backslashes and letters of any case.
    fn find_file(&self, uri: &str) -> Result<(PathBuf, u64), String> {
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let names = [decoded.replace('\\', "/"), uri.replace('\\', "/")];
        // A model must not be able to make Windows open a network share.
        if names.iter().any(|name| name.contains("://") || name.starts_with("//")) {
            return Err(format!("{} is an address; put the file beside the model", quoted(uri)));
        }
        let exact = names.iter().map(|name| self.folder.join(name));
        let any_case = names.iter().filter_map(|name| find_in_any_case(self.folder, name));
        // Only a plain file will do: a pipe or a device could be read for ever.
        let with_length = |path: PathBuf| {
            let length = path.metadata().ok().filter(|found| found.is_file())?.len();
            Some((path, length))
        };
        exact.chain(any_case).find_map(with_length).ok_or_else(|| {
            format!("the file {} is missing; it holds the geometry", quoted(&decoded))
        })
    }
}

/// Gives none if several files match, since a choice among them could differ between machines.
fn find_in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    name.split('/').try_fold(Path::new(".").join(folder), |folder, part| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let part = part.to_lowercase();
        let entries = folder.read_dir().ok()?.flatten();
        let mut found = entries.filter(|e| e.file_name().to_string_lossy().to_lowercase() == part);
        found.next().filter(|_| found.next().is_none()).map(|entry| entry.path())
    })
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>, String> {
    let (kind, data) = uri.split_once(',').ok_or("the data URI has no comma")?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
    STANDARD_NO_PAD.decode(data).map_err(|cause| format!("the data URI is not base64: {cause}"))
}
