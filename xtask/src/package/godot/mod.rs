//! The Godot addon: `cargo xtask godot` puts it in a project, and `package --godot` in a zip.

mod install;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::contents::Contents;
use super::files::{copy_file, copy_licences, copy_tree, list_files, write_file};
use super::plan::Plan;
use super::sources::Sources;
use super::{Platform, VERSION, archive, native};
use crate::root;

/// The addon's own workspace, within the repository.
pub(crate) const FOLDER: &str = "bindings/godot";
/// Where the addon is, within that and within a project.
const ADDON: &str = "addons/lockstride";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The Godot project: the folder that holds project.godot
    project: PathBuf,
    /// Build for these, and install the tools for it [default: this machine, with only Rust]
    #[arg(value_name = "PLATFORM")]
    platforms: Vec<Platform>,
}

pub(crate) fn run(Arguments { project, platforms }: &Arguments) -> Result<()> {
    install_built(project, platforms)
}

pub(crate) fn install_built(project: &Path, platforms: &[Platform]) -> Result<()> {
    let is_project = project.join("project.godot").is_file();
    ensure!(
        is_project,
        "{} has no project.godot; make the project in Godot first",
        project.display()
    );
    let plans = super::plans(platforms)?;
    for plan in &plans {
        ensure!(library_path(plan).is_some(), "the addon cannot be built for {}", plan.name());
    }
    let staging = tempfile::tempdir()?;
    build(&plans, staging.path())?;
    install::install(staging.path(), &project.join(ADDON))?.iter().for_each(|it| println!("{it}"));
    Ok(())
}

/// Installs the addon with a library that has been built for this machine.
pub(crate) fn install_with(library: &Path, project: &Path) -> Result<()> {
    let staging = tempfile::tempdir()?;
    let path = library_path(&super::plans(&[])?[0]).context("Godot does not run here")?;
    copy_file(library, &staging.path().join(path))?;
    finish(staging.path(), &Sources::of_addon()?)?;
    install::install(staging.path(), &project.join(ADDON)).map(drop)
}

/// Within the addon, as `lockstride.gdextension` has it. None for iOS, which needs a framework.
fn library_path(plan: &Plan) -> Option<String> {
    let file = plan.platform.shared_library()?.replace("_ffi", "_godot");
    let folder = if plan.platform == Platform::Macos { "macos".into() } else { plan.name() };
    Some(format!("bin/{folder}/{file}"))
}

fn build(plans: &[Plan], addon: &Path) -> Result<()> {
    for (plan, path) in plans.iter().filter_map(|plan| Some((plan, library_path(plan)?))) {
        native::build_outside(plan, &root().join(FOLDER).join("Cargo.toml"), &addon.join(path))?;
    }
    finish(addon, &Sources::of_addon()?)
}

/// Adds all but the libraries.
fn finish(addon: &Path, sources: &Sources) -> Result<()> {
    copy_tree(&root().join(FOLDER).join(ADDON), addon)?;
    copy_licences(addon)?;
    write_file(&addon.join("THIRD-PARTY.md"), &sources.notices)?;
    Contents::write(addon, &sources.hash).map(drop)
}

/// The Asset Library drops a zip's top folder, and puts the rest in the project.
fn top_folder() -> String {
    format!("lockstride-godot-{VERSION}")
}

pub(super) fn zip_name() -> String {
    top_folder() + ".zip"
}

/// Zips the addon that `fill` writes.
fn write_zip(output: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let staging = tempfile::tempdir()?;
    let top = staging.path().join(top_folder());
    fill(&top.join(ADDON))?;
    archive::write(&top, output.join(zip_name()))
}

pub(super) fn pack(plans: &[Plan], output: &Path) -> Result<PathBuf> {
    write_zip(output, |addon| build(plans, addon))
}

/// Joins the zips of several machines into one, which must have every platform's library.
pub(super) fn join(zips: &[PathBuf], sources: &Sources, output: &Path) -> Result<PathBuf> {
    write_zip(output, |addon| {
        for zip in zips {
            take_libraries(zip, sources, addon).with_context(|| zip.display().to_string())?;
        }
        for folder in ["linux-x86_64", "windows-x86_64", "macos", "android-arm64"] {
            ensure!(
                addon.join("bin").join(folder).is_dir(),
                "no Godot zip has a library for {folder}"
            );
        }
        finish(addon, sources)
    })
}

fn take_libraries(zip: &Path, sources: &Sources, addon: &Path) -> Result<()> {
    let unpacked = tempfile::tempdir()?;
    ZipArchive::new(File::open(zip)?)?.extract(&unpacked)?;
    let part = unpacked.path().join(top_folder()).join(ADDON);
    let is_current = Contents::read(&part).is_some_and(|it| it.sources == sources.hash);
    ensure!(is_current, "it was built from other source than this checkout's");
    let mut libraries = list_files(&part)?.into_iter().filter(|name| name.starts_with("bin/"));
    libraries.try_for_each(|name| copy_file(&part.join(&name), &addon.join(&name)))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_release_has_each_library_where_the_extension_looks_for_it() {
        let scratch = tempfile::tempdir().unwrap();
        let sources = |hash: &str| Sources { hash: hash.into(), notices: String::new() };
        let part = |platform: Platform| {
            let path = library_path(&Plan::named(platform, "x86_64-unknown-linux-gnu").unwrap());
            let folder = scratch.path().join(platform.name());
            fs::create_dir(&folder).unwrap();
            let fill = |addon: &Path| {
                write_file(&addon.join(path.unwrap()), "")?;
                finish(addon, &sources("now"))
            };
            write_zip(&folder, fill).unwrap()
        };
        let zips =
            [Platform::Linux, Platform::Windows, Platform::Macos, Platform::Android].map(part);
        let join =
            |zips, hash| join(zips, &sources(hash), scratch.path()).map_err(|it| format!("{it:#}"));
        assert!(join(&zips[..3], "now").unwrap_err().ends_with("for android-arm64"));
        assert!(join(&zips, "later").unwrap_err().contains("other source"));

        let zip = ZipArchive::new(File::open(join(&zips, "now").unwrap()).unwrap());
        zip.unwrap().extract(&scratch).unwrap();
        let addon = scratch.path().join(top_folder()).join(ADDON);
        let extension = fs::read_to_string(addon.join("lockstride.gdextension")).unwrap();
        let libraries = list_files(&addon.join("bin")).unwrap();
        assert_eq!(libraries.len(), 4);
        assert!(libraries.iter().all(|name| extension.contains(&format!("\"bin/{name}\""))));
    }
}
