//! The crates that are linked into the library or the command, and a hash of their source.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::{MetadataCommand, Package};
use xxhash_rust::xxh3::xxh3_128;

use super::files::list_files;
use super::{contents, notices, plan};
use crate::{cargo, output_of, root};

/// What a package says of the library inside it.
pub(super) struct Sources {
    /// Equal for two libraries that are built from the same code. A version number cannot tell, as
    /// it stays the same between releases.
    pub(super) hash: String,
    pub(super) notices: String,
}

impl Sources {
    pub(super) fn of_library() -> Result<Self> {
        Self::of(root(), "lockstride-ffi")
    }

    pub(super) fn of_addon() -> Result<Self> {
        Self::of(&root().join(super::godot::FOLDER), "lockstride-godot")
    }

    fn of(workspace: &Path, package: &str) -> Result<Self> {
        let crates = linked_into(workspace, package)?;
        let own = crates.iter().filter(|package| package.source.is_none());
        let folders: Vec<_> = own.map(|package| package.manifest_path.with_file_name("")).collect();
        Ok(Self { hash: hash(workspace, &folders)?, notices: notices::collect(&crates)? })
    }
}

/// On any platform, since a Unity package holds libraries from several machines.
pub(super) fn linked_into(workspace: &Path, package: &str) -> Result<Vec<Package>> {
    // The metadata's own graph has the whole workspace's features, and so crates that are not linked.
    let mut tree = cargo();
    tree.current_dir(workspace).args(["tree", "--locked", "--package", package]);
    tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = output_of(tree.args(plan::TARGETS.map(|target| format!("--target={target}"))))?;
    let linked: BTreeSet<Vec<_>> = tree.lines().map(|it| it.split(' ').take(2).collect()).collect();

    let mut options = plan::TARGETS.map(|target| format!("--filter-platform={target}")).to_vec();
    options.push("--locked".into());
    let mut crates =
        MetadataCommand::new().current_dir(workspace).other_options(options).exec()?.packages;
    crates.retain(|it| linked.contains(&vec![it.name.as_str(), &format!("v{}", it.version)]));
    Ok(crates)
}

/// Of the workspace's manifest and lock file, and of each crate's manifest and code.
fn hash(workspace: &Path, crates: &[impl AsRef<Path>]) -> Result<String> {
    let mut lines = String::new();
    let mut add = |folder: &Path, name: &str| {
        contents::hash_file(&folder.join(name)).map(|hash| lines += &format!("{name} {hash}\n"))
    };
    add(workspace, "Cargo.toml")?;
    add(workspace, "Cargo.lock")?;
    for folder in crates.iter().map(AsRef::as_ref) {
        for name in list_files(folder)? {
            let is_source = name.ends_with(".rs") || name.ends_with(".gd");
            let is_code = name == "build.rs" || name.starts_with("src/") && is_source;
            if is_code || name == "Cargo.toml" {
                add(folder, &name)?;
            }
        }
    }
    Ok(format!("{:032x}", xxh3_128(lines.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::write_file;

    #[test]
    fn only_the_code_and_its_dependencies_change_the_hash() {
        let with = |name: &str, text: &str| {
            let top = tempfile::tempdir().unwrap();
            for name in ["Cargo.toml", "Cargo.lock", "core/Cargo.toml", "core/src/a/b.rs"] {
                write_file(&top.path().join(name), "one\n").unwrap();
            }
            write_file(&top.path().join(name), text).unwrap();
            hash(top.path(), &[top.path().join("core")]).unwrap()
        };
        let plain = with("Cargo.toml", "one\n");
        for name in ["Cargo.lock", "core/Cargo.toml", "core/build.rs", "core/src/a/b.rs"] {
            assert_ne!(with(name, "two\n"), plain, "{name}");
        }
        for name in ["core/src/.DS_Store", "core/tests/a.rs", "core/src/a/b.rs"] {
            assert_eq!(with(name, "one\r\n"), plain, "{name}");
        }
    }
}
