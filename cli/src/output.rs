//! Writing: files whole or not at all, and standard output without a panic.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// A file being written, which replaces its destination only on [`finish`](Self::finish).
/// Dropping it leaves the destination as it was.
pub struct OutputFile {
    /// The path as the user gave it, for messages.
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and the file it is to replace. A pipe or a device is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts a file. `inputs` are the files that the command reads, which it must not replace.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        // Following links replaces the file that a link points to, and keeps the link.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(path).ok();
        let (file, rename) = match &existing {
            Some(found) if found.is_dir() => {
                return Err(Error::in_file(path, "is a folder; name a file to write"));
            }
            Some(found) if !found.is_file() => {
                (File::create(path).map_err(|cause| unwritable(path, cause))?, None)
            }
            _ if inputs
                .iter()
                .any(|input| fs::canonicalize(input).is_ok_and(|i| i == destination)) =>
            {
                return Err(Error::in_file(path, "is also an input; name another file to write"));
            }
            _ => {
                let (file, draft) = draft_beside(&destination, existing.map(|e| e.permissions()))
                    .map_err(|cause| unwritable(path, cause))?;
                (file, Some((draft, destination)))
            }
        };
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, file), rename })
    }

    /// Appends bytes.
    pub fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        unless_pipe_closed(self.writer.write_all(bytes)).map_err(|e| unwritable(&self.path, e))
    }

    /// Appends text, for `write!` and `writeln!`.
    pub fn write_fmt(&mut self, text: std::fmt::Arguments<'_>) -> Result<()> {
        unless_pipe_closed(self.writer.write_fmt(text)).map_err(|e| unwritable(&self.path, e))
    }

    /// Puts the finished file in place.
    pub fn finish(self) -> Result<()> {
        let Self { path, mut writer, rename } = self;
        let finish = || {
            unless_pipe_closed(writer.flush())?;
            if let Some((draft, destination)) = rename {
                writer.get_ref().sync_all()?;
                drop(writer);
                draft.persist(destination)?;
            }
            Ok(())
        };
        finish().map_err(|cause| unwritable(&path, cause))
    }
}

/// Makes a draft in the destination's folder, since a rename is atomic only within a file system.
fn draft_beside(
    destination: &Path,
    permissions: Option<fs::Permissions>,
) -> io::Result<(File, TempPath)> {
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = destination.parent().unwrap_or(Path::new(""));
    let (file, draft) = tempfile::Builder::new()
        .prefix(".lockstride-")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file, draft))
}

pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::in_file(path, "cannot be written: its folder is missing"),
        _ => Error::in_file(path, format!("cannot be written: {cause}")),
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn unless_pipe_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|e| if e.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(e) })
}

/// Prints a line on standard output. Use it for `println!`, which panics on a closed pipe.
pub fn print_line(text: impl std::fmt::Display) -> Result<()> {
    unless_pipe_closed(writeln!(io::stdout(), "{text}"))
        .map_err(|cause| unwritable(Path::new("standard output"), cause))
}

/// Prints one JSON object on standard output.
pub fn print_json(report: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(report).map_err(Error::unusable)?)
}

/// Prints a line on standard error, if that is still open.
pub fn print_note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A hash as every command prints it.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_only_when_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.csv");
        fs::write(&path, "old").unwrap();

        let mut abandoned = OutputFile::create(&path, &[]).unwrap();
        abandoned.write_all(&[b'x'; 200_000]).unwrap();
        drop(abandoned);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");

        let mut finished = OutputFile::create(&path, &[]).unwrap();
        write!(finished, "new").unwrap();
        finished.finish().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a draft was left behind");
    }

    #[test]
    fn inputs_folders_and_missing_folders_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("scene.toml");
        fs::write(&input, "").unwrap();
        for (name, cause) in
            [("./scene.toml", "also an input"), (".", "is a folder"), ("no/x", "folder is missing")]
        {
            let error = OutputFile::create(&folder.path().join(name), &[&input]).err().unwrap();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_its_targets_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();

        let mut file = OutputFile::create(&link, &[]).unwrap();
        file.write_all(b"new").unwrap();
        file.finish().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
