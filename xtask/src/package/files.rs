//! Staging files and archiving them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{root, run, tools};

/// Makes the folder, empty.
pub(crate) fn fresh_folder(path: PathBuf) -> Result<PathBuf> {
    if path.exists() {
        fs::remove_dir_all(&path).with_context(|| format!("cannot empty {}", path.display()))?;
    }
    fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
    Ok(path)
}

pub(super) fn write_file(path: &Path, text: &str) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn copy_file(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}

/// Copies a folder's contents, without hidden files or what a build has left in it.
pub(crate) fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let name = entry?.file_name();
        let text = name.to_string_lossy();
        if text.starts_with('.') || ["bin", "obj", "build"].contains(&&*text) {
            continue;
        }
        let copy = if from.join(&name).is_dir() { copy_tree } else { copy_file };
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

pub(super) fn copy_licences(to: &Path) -> Result<()> {
    let copy = |name| copy_file(&root().join(name), &to.join(name));
    ["LICENSE-MIT", "LICENSE-APACHE"].into_iter().try_for_each(copy)
}

/// Archives the folder `top` of `staging`: as a zip if the name ends so, or else as a gzipped tar.
pub(super) fn archive(staging: &Path, top: &str, to: PathBuf) -> Result<PathBuf> {
    // zip would add to an old archive.
    if to.exists() {
        fs::remove_file(&to).with_context(|| format!("cannot replace {}", to.display()))?;
    }
    let is_zip = to.extension().is_some_and(|extension| extension == "zip");
    let mut command = Command::new(if is_zip { "zip" } else { "tar" });
    if is_zip {
        if !tools::is_on_path("zip") {
            tools::debian(&["zip"])?;
        }
        command.args(["--quiet", "--recurse-paths"]);
    } else {
        command.args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]);
    }
    run(command.arg(&to).arg(top).current_dir(staging))?;
    Ok(to)
}
