//! Keeps an earlier file under a numbered name.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::folder_of;

/// Renames `match.replay` to `match.N.replay`, with an N above all that the folder has, so that the
/// numbers keep the order of time.
pub(crate) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut start = path.file_stem().unwrap_or_default().to_owned();
    let mut end = OsString::new();
    start.push(".");
    end.extend(path.extension().into_iter().flat_map(|it| [".".as_ref(), it]));
    let number_of = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(start.as_encoded_bytes())?;
        str::from_utf8(rest.strip_suffix(end.as_encoded_bytes())?).ok()?.parse::<u32>().ok()
    };
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let mut number = u64::from(entries.filter_map(number_of).max().unwrap_or(0));
    loop {
        number += 1;
        let name = OsString::from_iter(
            [&start, &number.to_string().into(), &end].map(OsString::as_os_str),
        );
        let aside = path.with_file_name(name);
        // A rename replaces what it finds, so the name is taken first.
        match File::create_new(&aside).map(drop) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => continue,
            taken => taken?,
        }
        fs::rename(path, &aside).inspect_err(|_| drop(fs::remove_file(&aside)))?;
        return Ok(aside);
    }
}
