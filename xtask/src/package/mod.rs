//! What users install. `cargo xtask package` makes an SDK archive for each platform, and one Unity
//! package for them all. `unity` puts that package in a project, and `release` gathers the archives
//! of several machines.

mod archive;
mod contents;
mod embed;
mod files;
pub(crate) mod godot;
mod inspect;
mod native;
mod notices;
mod plan;
mod platform;
mod project;
pub(crate) mod release;
mod sdk;
mod sources;
pub(crate) mod unity;
mod upm;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub(crate) use files::{copy_tree, fresh_folder, list_files, write_file};
pub(crate) use platform::Platform;
pub(crate) use upm::NAME as UNITY_NAME;

use self::native::Libraries;
use self::plan::{Linker, Plan};
use self::sources::Sources;
use crate::{cross, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Build for these, and install the tools for it [default: this machine, with only Rust]
    #[arg(value_name = "PLATFORM")]
    platforms: Vec<Platform>,
    /// Also archive the `lockstride` command, for each desktop among them
    #[arg(long)]
    command: bool,
    /// Also zip the Godot addon, for all but iOS; it needs Rust 1.94
    #[arg(long)]
    godot: bool,
    /// Where to put the archives [default: target/package]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub(crate) struct Archives {
    /// In the order of the platforms.
    pub(crate) sdks: Vec<PathBuf>,
    pub(crate) unity: PathBuf,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let output = arguments.output.clone().unwrap_or_else(|| root().join("target/package"));
    let plans = plans(&arguments.platforms)?;
    let is_desktop = |plan: &&Plan| !matches!(plan.platform, Platform::Android | Platform::Ios);
    let commands: Vec<_> = plans.iter().filter(is_desktop).filter(|_| arguments.command).collect();
    ensure!(
        commands.iter().all(|plan| plan.linker != Linker::Zig),
        "the command for macOS needs Apple's frameworks, so build it on a Mac"
    );

    let Archives { sdks: mut written, unity } = pack(&plans, &output)?;
    written.push(unity);
    for plan in commands {
        written.push(pack_command(plan, &output)?);
    }
    if arguments.godot {
        written.push(godot::pack(&plans, &output)?);
    }
    written.iter().for_each(|archive| println!("wrote {}", archive.display()));
    Ok(())
}

pub(crate) fn make(platforms: &[Platform], output: &Path) -> Result<Archives> {
    pack(&plans(platforms)?, output)
}

/// For this machine, if no platform is named.
fn plans(platforms: &[Platform]) -> Result<Vec<Plan>> {
    let host = cross::host()?;
    let mut plans = Vec::new();
    if platforms.is_empty() {
        plans.push(Plan::for_host(&host, |target| cross::has_library(target).unwrap_or(false))?);
    }
    for &platform in platforms {
        plans.push(Plan::named(platform, &host)?);
    }
    plans.iter().try_for_each(native::check_prerequisites)?;
    Ok(plans)
}

fn build(plans: &[Plan], staging: &Path) -> Result<Vec<Libraries>> {
    let build = |plan: &Plan| {
        let libraries = native::build_libraries(plan, &staging.join(plan.name()))?;
        inspect::check(&libraries).map(|()| libraries)
    };
    plans.iter().map(build).collect()
}

fn pack(plans: &[Plan], output: &Path) -> Result<Archives> {
    fs::create_dir_all(output).with_context(|| format!("cannot make {}", output.display()))?;
    let (staging, sources) = (tempfile::tempdir()?, Sources::of_library()?);
    let built = build(plans, staging.path())?;
    let sdk = |libraries| sdk::pack(libraries, &sources.notices, staging.path(), output);
    let sdks = built.iter().map(sdk).collect::<Result<_>>()?;
    Ok(Archives { sdks, unity: upm::pack(&built, &sources, staging.path(), output)? })
}

fn pack_command(plan: &Plan, output: &Path) -> Result<PathBuf> {
    let (staging, name) = (tempfile::tempdir()?, format!("lockstride-{VERSION}-{}", plan.name()));
    let folder = staging.path().join(&name);
    native::build_command(plan, &folder)?;
    files::copy_licences(&folder)?;
    let notices = notices::collect(&sources::linked_into(root(), "lockstride-cli")?)?;
    write_file(&folder.join("THIRD-PARTY.md"), &notices)?;
    archive::write(&folder, output.join(format!("{name}.{}", plan.platform.archive_extension())))
}
