//! Writing: files whole or not at all, and standard output without a panic.

mod aside;
mod destination;
mod draft;
mod kind;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::aside::set_aside;
pub(crate) use self::destination::{Destination, folder_of, real_path};
pub use self::kind::Kind;
use crate::error::{Error, Result};

/// A file being written, which replaces its destination only on [`finish`](Self::finish).
/// Dropping it, or ending the process, leaves the folder as it was.
pub struct OutputFile {
    /// The path as the user gave it, for messages.
    path: PathBuf,
    kind: Kind,
    destination: Destination,
    writer: BufWriter<File>,
}

impl OutputFile {
    /// Starts a file, unless `path` holds another `kind`, or is one of the command's `inputs`.
    pub fn create(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Self> {
        let destination = Destination::of(path, kind, inputs)?;
        let file = match &destination {
            Destination::Stream => File::options().write(true).open(path),
            Destination::File(real_path) => draft::create(real_path),
        };
        let writer = BufWriter::with_capacity(1 << 16, file.map_err(|e| unwritable(path, e))?);
        Ok(Self { path: path.to_owned(), kind, destination, writer })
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
        let Self { path, kind, destination, mut writer } = self;
        unless_pipe_closed(writer.flush()).map_err(|cause| unwritable(&path, cause))?;
        let Destination::File(real_path) = destination else { return Ok(()) };
        // Something else may have been put there meanwhile.
        kind.check(&real_path)?;
        draft::publish(writer.into_parts().0, &real_path).map_err(|cause| unwritable(&path, cause))
    }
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

/// The same with indentation, and without holding the text in memory.
pub(crate) fn print_long_json(value: &impl serde::Serialize) -> Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut output, value).map_err(io::Error::from);
    unless_pipe_closed(written.and_then(|()| writeln!(output)).and_then(|()| output.flush()))
        .map_err(|cause| unwritable(Path::new("standard output"), cause))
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
    use std::fs;

    use super::*;

    const NOTE: Kind = Kind::text("a note", "old");

    #[test]
    fn a_file_is_replaced_only_when_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.csv");
        fs::write(&path, "old").unwrap();

        let mut abandoned = OutputFile::create(&path, NOTE, &[]).unwrap();
        abandoned.write_all(&[b'x'; 200_000]).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "the draft has a name");
        drop(abandoned);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");

        let mut finished = OutputFile::create(&path, NOTE, &[]).unwrap();
        write!(finished, "new").unwrap();
        finished.finish().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a draft was left behind");
    }

    #[test]
    fn what_appears_while_a_file_is_written_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note");
        let file = OutputFile::create(&path, NOTE, &[]).unwrap();
        fs::write(&path, "a poem").unwrap();
        assert!(file.finish().unwrap_err().to_string().contains("is not a note"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "a poem");
    }

    #[test]
    fn text_is_known_in_any_encoding_and_a_blank_start_proves_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let padded = " ".repeat(1000) + "a poem";
        for (content, is_a_note) in [
            (&b""[..], true),
            (b"\r\n", true),
            (b"\xef\xbb\xbfold", true),
            (b"\xff\xfeo\0l\0d\0", true),
            (b"bold", false),
            (&[0; 1000], false),
            (padded.as_bytes(), false),
        ] {
            fs::write(&file, content).unwrap();
            assert_eq!(NOTE.check(file.path()).is_ok(), is_a_note, "{content:?}");
        }
    }

    #[test]
    fn inputs_folders_and_missing_folders_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("scene.toml");
        fs::write(&input, "").unwrap();
        for (name, cause) in
            [("./scene.toml", "also an input"), (".", "is a folder"), ("no/x", "folder is missing")]
        {
            let error =
                OutputFile::create(&folder.path().join(name), NOTE, &[&input]).err().unwrap();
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

        let mut file = OutputFile::create(&link, NOTE, &[]).unwrap();
        file.write_all(b"new").unwrap();
        file.finish().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
