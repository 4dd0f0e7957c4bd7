//! The Unity package, with its native libraries inside.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::VERSION;
use super::files::{archive, copy_file, copy_licences, copy_tree, write_file};
use super::native::Libraries;
use super::platform::STATIC_LIBRARY;
use crate::root;

pub(super) fn pack(
    built: &[Libraries],
    notices: &str,
    staging: &Path,
    output: &Path,
) -> Result<PathBuf> {
    // Unity accepts no other name for the tarball's top folder.
    let package = staging.join("package");
    copy_tree(&root().join("bindings/unity"), &package)?;
    copy_licences(&package)?;
    write_file(&package.join("Third Party Notices.md"), notices)?;
    for Libraries { platform, folder } in built {
        let file = platform.shared_library().unwrap_or(STATIC_LIBRARY);
        copy_file(&folder.join(file), &package.join(platform.plugin_folder()).join(file))?;
    }
    crate::unity_meta::write(&package)?;
    archive(staging, "package", output.join(format!("com.lockstride.unity-{VERSION}.tgz")))
}
