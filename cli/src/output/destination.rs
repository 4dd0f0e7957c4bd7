//! Where a path that is to be written leads.

use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};

use super::{Kind, unwritable};
use crate::error::{Error, Result};

/// Linux's limit. A loop ends here, and fails when it is opened.
const MAX_LINKS: usize = 40;

pub(crate) enum Destination {
    /// A pipe or a device, which is written directly.
    Stream,
    /// The real path of a file that is missing, empty, or of the kind to be written.
    File(PathBuf),
}

impl Destination {
    /// `inputs` are the files that the command reads, which it must not replace.
    pub(crate) fn of(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Self> {
        if is_windows_device(path) {
            return Ok(Self::Stream);
        }
        let real = real_path(path);
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => {
                Err(Error::in_file(path, "is a folder; name a file to write"))
            }
            Ok(found) if !found.is_file() => Ok(Self::Stream),
            _ if inputs.iter().any(|input| real_path(input) == real) => {
                Err(Error::in_file(path, "is also an input; name another file to write"))
            }
            Err(cause) if real.is_symlink() => Err(unwritable(path, cause)),
            _ => kind.check(path).map(|()| Self::File(real)),
        }
    }
}

/// Such as `NUL` or `\\.\pipe\name`. Only the name tells: a device has no metadata, and asking a
/// pipe for it uses up a connection.
fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    // Any other path that goes on is of a file on a volume.
    device.eq_ignore_ascii_case("pipe") || parts.all(|part| part == Component::RootDir)
}

/// Follows links, even to a file that is yet to be made, so that writing there keeps the link.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    // `file_name` ignores a closing slash, which says that a folder was meant.
    let whole = path.as_os_str().as_encoded_bytes();
    let name = path.file_name().filter(|name| whole.ends_with(name.as_encoded_bytes()));
    match (fs::canonicalize(folder_of(&path)), name) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
