//! The file of a recording: one process writes it, and an earlier recording is never lost to it.
//!
//! The path is claimed when the command starts, so that a mistake shows at once. What it holds is
//! set aside only when there is something to record.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::{Destination, Kind, print_note, set_aside, unwritable};

const RECORDING: Kind = Kind::binary("a recording", b"LKSPLAY\n");
/// Each try after the first means that another process has just changed the path.
const MAX_TRIES: usize = 16;

pub(super) struct RecordingFile {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// Unbuffered, so that a crash loses only what the session has not yet handed over.
    file: File,
    /// Until the first byte. A pipe or a device has none.
    claim: Option<Claim>,
}

struct Claim {
    real_path: PathBuf,
    /// Whether the file was made only to hold the lock.
    is_new: bool,
}

impl RecordingFile {
    /// `inputs` are the files that the command reads.
    pub(super) fn claim(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let (file, claim) = match Destination::of(path, RECORDING, inputs)? {
            Destination::Stream => File::options().write(true).open(path).map(|file| (file, None)),
            Destination::File(real_path) => open_alone(&real_path)
                .map(|(file, is_new)| (file, Some(Claim { real_path, is_new }))),
        }
        .map_err(|cause| {
            if cause.kind() == ErrorKind::WouldBlock {
                taken(path)
            } else {
                unwritable(path, cause)
            }
        })?;
        Ok(Self { path: path.to_owned(), file, claim })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.make_room()?;
        self.file.write_all(bytes).map_err(|cause| unwritable(&self.path, cause))
    }

    /// Has the next byte start another recording, and set this one aside.
    pub(super) fn start_next(&mut self) -> Result<()> {
        let Destination::File(real_path) = Destination::of(&self.path, RECORDING, &[])? else {
            return Err(Error::in_file(&self.path, "takes one recording, which a reset has ended"));
        };
        self.claim.get_or_insert(Claim { real_path, is_new: false });
        Ok(())
    }

    /// Leaves `file` empty and at the path.
    fn make_room(&mut self) -> Result<()> {
        for _ in 0..MAX_TRIES {
            let Some(Claim { real_path, .. }) = &self.claim else { return Ok(()) };
            let earlier = self.file.metadata().map_err(|cause| unwritable(&self.path, cause))?;
            if !is_at(&self.file, real_path) {
                *self = Self::claim(&self.path, &[])?;
            } else if earlier.len() == 0 {
                self.claim = None;
            } else {
                RECORDING.check(&self.path)?;
                let aside = set_aside(real_path).map_err(|cause| {
                    Error::in_file(
                        &self.path,
                        format_args!("holds a recording that cannot be set aside: {cause}"),
                    )
                })?;
                print_note(format_args!("note: the earlier recording is now {}", aside.display()));
                *self = Self::claim(&self.path, &[])?;
                // One that was private stays so. Some file systems have no permissions to set.
                let _ = self.file.set_permissions(earlier.permissions());
            }
        }
        Err(taken(&self.path))
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        if let Some(Claim { real_path, is_new: true }) = &self.claim
            && is_at(&self.file, real_path)
            && self.file.metadata().is_ok_and(|it| it.len() == 0)
        {
            let _ = fs::remove_file(real_path);
        }
    }
}

fn taken(path: &Path) -> Error {
    Error::in_file(path, "is being written by another process; name another file to record to")
}

/// Opens or makes the file, changing nothing in it, and says whether it made it. Fails with
/// `WouldBlock` if another process has done so. The system lets go when the process ends.
fn open_alone(path: &Path) -> io::Result<(File, bool)> {
    for _ in 0..MAX_TRIES {
        let (opened, is_new) = match open_locked(path, true) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                (open_locked(path, false), false)
            }
            made => (made, true),
        };
        // The lock's last holder may have moved or removed the file since it was opened.
        match opened {
            Ok(file) if is_at(&file, path) => return Ok((file, is_new)),
            Err(cause) if is_new || cause.kind() != ErrorKind::NotFound => return Err(cause),
            _ => {}
        }
    }
    Err(ErrorKind::WouldBlock.into())
}

#[cfg(not(windows))]
fn open_locked(path: &Path, is_new: bool) -> io::Result<File> {
    let file = File::options().write(true).create_new(is_new).open(path)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
        // On a file system without locks, a second process sets the first one's file aside.
        Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(file),
    }
}

/// A lock would keep readers out too, so the file is shared for all but writing.
#[cfg(windows)]
fn open_locked(path: &Path, is_new: bool) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.write(true).create_new(is_new).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    options.open(path).map_err(|cause| match cause.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => cause,
    })
}

/// Whether `path` still names this open file.
fn is_at(file: &File, path: &Path) -> bool {
    let ours = file.try_clone().and_then(same_file::Handle::from_file);
    let theirs = path.is_file().then(|| same_file::Handle::from_path(path));
    matches!((ours, theirs), (Ok(ours), Some(Ok(theirs))) if ours == theirs)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A client may wait half a minute between its claim and its first byte.
    #[test]
    fn what_happens_to_the_path_after_the_claim_is_heeded() {
        let folder = tempfile::tempdir().unwrap();
        let (path, other) = (folder.path().join("match"), folder.path().join("other"));
        let mut file = RecordingFile::claim(&path, &[]).unwrap();
        fs::rename(&path, &other).unwrap();
        fs::write(&path, "a poem").unwrap();
        assert!(file.write_all(b"new").unwrap_err().to_string().contains("is not a recording"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "a poem");

        fs::remove_file(&path).unwrap();
        file.write_all(b"new").unwrap();
        assert_eq!([path, other].map(|it| fs::read_to_string(it).unwrap()), ["new", ""]);
    }
}
