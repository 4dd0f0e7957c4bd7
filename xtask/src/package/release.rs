//! `cargo xtask release`: gathers what `package` made on several machines, joins their Unity packages
//! into one, and commits that for Unity to install by git URL. It pushes and uploads nothing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use flate2::read::GzDecoder;

use super::contents::Contents;
use super::files::{copy_file, list_files, write_file};
use super::sources::Sources;
use super::{Platform, VERSION, archive, godot, upm};
use crate::{output_of, root, unity_meta};

/// The branch that holds the Unity package alone. Each release on it is tagged `upm/TAG`.
const BRANCH: &str = "upm";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The release's tag: `v` and the version
    tag: String,
    /// Holds each machine's archives, in a folder of its own
    parts: PathBuf,
    /// Where to put the files of the release
    output: PathBuf,
}

pub(crate) fn run(Arguments { tag, parts, output }: &Arguments) -> Result<()> {
    ensure!(*tag == format!("v{VERSION}"), "the tag is {tag}, but the version is {VERSION}");
    let staging = tempfile::tempdir()?;
    let package = staging.path().join(upm::TOP_FOLDER);
    gather(parts, &Sources::of_library()?, &package, output)?;
    let zips = list_files(parts)?.into_iter().map(|name| parts.join(name));
    let zips: Vec<_> = zips.filter(|path| path.ends_with(godot::zip_name())).collect();
    godot::join(&zips, &Sources::of_addon()?, output)?;
    commit(root(), &package, tag)?;
    println!("wrote {}, and tagged the Unity package {BRANCH}/{tag}", output.display());
    Ok(())
}

/// Fills `output`, and leaves the joined Unity package in `package`.
fn gather(parts: &Path, sources: &Sources, package: &Path, output: &Path) -> Result<()> {
    let paths = list_files(parts)?.into_iter().map(|name| parts.join(name));
    let paths = paths.filter(|path| !path.ends_with(godot::zip_name()));
    let (tarballs, others): (Vec<_>, Vec<_>) =
        paths.partition(|it| it.ends_with(upm::tarball_name()));
    upm::stage(package, sources)?;
    for tarball in tarballs {
        take_libraries(&tarball, sources, package)
            .with_context(|| tarball.display().to_string())?;
    }
    for platform in Platform::value_variants() {
        let is_there = package.join(platform.plugin_folder()).is_dir();
        ensure!(is_there, "{} has no library for {}", parts.display(), platform.name());
    }
    upm::seal(package, &sources.hash)?;

    fs::create_dir_all(output)?;
    archive::write(package, output.join(upm::tarball_name()))?;
    others.iter().try_for_each(|it| copy_file(it, &output.join(it.file_name().unwrap_or_default())))
}

fn take_libraries(tarball: &Path, sources: &Sources, package: &Path) -> Result<()> {
    let unpacked = tempfile::tempdir()?;
    tar::Archive::new(GzDecoder::new(File::open(tarball)?)).unpack(&unpacked)?;
    let part = unpacked.path().join(upm::TOP_FOLDER);
    let is_current = Contents::read(&part).is_some_and(|it| it.sources == sources.hash);
    ensure!(is_current, "it was built from other source than this checkout's");
    for path in unity_meta::library_paths().filter(|path| part.join(path).is_file()) {
        ensure!(!package.join(&path).exists(), "another tarball has {path} too");
        copy_file(&part.join(&path), &package.join(&path))?;
    }
    Ok(())
}

/// Commits `package` on top of origin's branch, and tags the commit. The checkout, its index and its
/// branches stay as they are.
pub(crate) fn commit(repository: &Path, package: &Path, tag: &str) -> Result<()> {
    let index = tempfile::tempdir()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.arg("-C").arg(repository).arg("--work-tree").arg(package).args(arguments);
        output_of(git.env("GIT_INDEX_FILE", index.path().join("index")))
            .map(|printed| printed.trim().to_owned())
    };
    let find = |name: String| git(&["rev-parse", "--quiet", "--verify", &name]).ok();

    // Or git on Windows changes line ends.
    write_file(&package.join(".gitattributes"), "* -text\n")?;
    // By force, since many users have git ignore names such as `Samples~` and `*.dll`.
    git(&["add", "--all", "--force"])?;
    let (tree, name) = (git(&["write-tree"])?, format!("{BRANCH}/{tag}"));
    if let Some(tagged) = find(format!("refs/tags/{name}^{{tree}}")) {
        ensure!(tagged == tree, "{name} is already the tag of another package");
        return Ok(());
    }
    let (message, parent) =
        (format!("Release {tag}"), find(format!("refs/remotes/origin/{BRANCH}")));
    let mut arguments = vec!["commit-tree", &tree, "-m", &message];
    arguments.extend(parent.iter().flat_map(|parent| ["-p", parent]));
    git(&["tag", "--no-sign", &name, &git(&arguments)?]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::super::plan::Plan;
    use super::*;

    fn sources(hash: &str) -> Sources {
        Sources { hash: hash.into(), notices: String::new() }
    }

    /// Adds what one machine would upload, and gives its library's path in the Unity package.
    fn add_part(parts: &Path, platform: Platform, hash: &str) -> String {
        let path =
            Plan::named(platform, "x86_64-unknown-linux-gnu").unwrap().plugin_path().unwrap();
        let (staging, folder) = (tempfile::tempdir().unwrap(), parts.join(platform.name()));
        let package = staging.path().join(upm::TOP_FOLDER);
        write_file(&package.join(&path), &path).unwrap();
        upm::seal(&package, hash).unwrap();
        write_file(&folder.join(format!("sdk-{}.zip", platform.name())), "").unwrap();
        archive::write(&package, folder.join(upm::tarball_name())).unwrap();
        path
    }

    #[test]
    fn a_release_has_every_platforms_library_from_this_source() {
        let scratch = tempfile::tempdir().unwrap();
        let [parts, output] = ["parts", "output"].map(|name| scratch.path().join(name));
        let gather = || {
            let staging = tempfile::tempdir().unwrap();
            gather(&parts, &sources("now"), &staging.path().join(upm::TOP_FOLDER), &output)
                .map_err(|cause| format!("{cause:#}"))
        };
        let add = |&platform| add_part(&parts, platform, "now");
        let mut libraries: Vec<_> = Platform::value_variants()[..4].iter().map(add).collect();
        assert!(gather().unwrap_err().ends_with("has no library for ios"));
        add_part(&parts, Platform::Ios, "earlier");
        assert!(gather().unwrap_err().contains("other source"));
        assert!(!output.exists());

        libraries.push(add(&Platform::Ios));
        gather().unwrap();
        assert_eq!(list_files(&output).unwrap().len(), 6);
        let tarball = File::open(output.join(upm::tarball_name())).unwrap();
        tar::Archive::new(GzDecoder::new(tarball)).unpack(&scratch).unwrap();
        let package = scratch.path().join("package");
        unity_meta::check(&package).unwrap();
        assert!(package.join("Runtime/Core/Lockstride.asmdef").is_file());
        for path in libraries {
            assert_eq!(fs::read_to_string(package.join(&path)).unwrap(), path);
        }
    }
}
