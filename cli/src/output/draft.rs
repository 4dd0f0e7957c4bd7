//! A file that has no name until it is whole, so that the system frees it however the process ends.
//!
//! It takes its place through a rename, which needs a name. That name is a visible one, and lasts
//! for an instant on Linux, and elsewhere for as long as a copy takes.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use super::destination::folder_of;

/// Starts one in the destination's folder, since a rename is atomic only within a file system.
pub(super) fn create(destination: &Path) -> io::Result<File> {
    permissions_to_keep(destination)?;
    let folder = folder_of(destination);
    linkable::create(folder).or_else(|_| tempfile::tempfile_in(folder))
}

/// Makes it the file at `destination`, with the permissions of the one that it replaces.
pub(super) fn publish(mut draft: File, destination: &Path) -> io::Result<()> {
    let (folder, permissions) = (folder_of(destination), permissions_to_keep(destination)?);
    permissions.clone().map_or(Ok(()), |it| draft.set_permissions(it))?;
    let named =
        named(folder, |path| linkable::link(&draft, path)).map(NamedTempFile::into_temp_path);
    let named = named.or_else(|_| copy(&mut draft, folder, permissions))?;
    Ok(named.persist(destination)?)
}

fn permissions_to_keep(destination: &Path) -> io::Result<Option<fs::Permissions>> {
    match fs::metadata(destination).map(|found| found.permissions()) {
        Ok(permissions) if permissions.readonly() => Err(io::Error::other("it is read-only")),
        found => Ok(found.ok()),
    }
}

fn named<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    Builder::new().prefix("lockstride-").suffix(".part").make_in(folder, make)
}

fn copy(
    draft: &mut File,
    folder: &Path,
    permissions: Option<fs::Permissions>,
) -> io::Result<tempfile::TempPath> {
    let mut options = File::options();
    // From the start, or somebody could open it before a secret is copied in.
    #[cfg(unix)]
    if let Some(permissions) = &permissions {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        options.mode(permissions.mode());
    }
    options.write(true).create_new(true);
    let (mut file, path) = named(folder, |path| options.open(path))?.into_parts();
    permissions.map_or(Ok(()), |it| file.set_permissions(it))?;
    draft.rewind()?;
    io::copy(draft, &mut file)?;
    file.sync_all()?;
    Ok(path)
}

/// `O_TMPFILE`: a file without a name that can be given one. Some file systems lack it.
#[cfg(target_os = "linux")]
mod linkable {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, io};

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        Ok(open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        file.sync_all()?;
        let source = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, source, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod linkable {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// As on systems other than Linux.
    #[test]
    fn a_draft_that_cannot_be_linked_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("seat");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let mut draft = tempfile::NamedTempFile::new_in(&folder).unwrap().into_file();
        draft.write_all(b"new").unwrap();

        publish(draft, &path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
