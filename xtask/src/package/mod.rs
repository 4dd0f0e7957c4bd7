//! `cargo xtask package`: an SDK archive for each platform, and one Unity package for them all.

mod files;
mod inspect;
mod native;
mod notices;
mod platform;
mod sdk;
mod upm;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub(crate) use files::{copy_tree, fresh_folder};
pub(crate) use platform::Platform;

use crate::root;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The platforms to build for
    #[arg(value_name = "PLATFORM", default_values = ["linux", "windows", "macos"])]
    platforms: Vec<Platform>,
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
    let archives = make(&arguments.platforms, &std::path::absolute(output)?)?;
    for archive in archives.sdks.iter().chain([&archives.unity]) {
        println!("wrote {}", archive.display());
    }
    Ok(())
}

pub(crate) fn make(platforms: &[Platform], output: &Path) -> Result<Archives> {
    platforms.iter().try_for_each(|platform| native::check_prerequisites(*platform))?;
    std::fs::create_dir_all(output)?;
    let staging = fresh_folder(root().join("target/package-staging"))?;
    let notices = notices::collect()?;

    let (mut built, mut sdks) = (Vec::new(), Vec::new());
    for &platform in platforms {
        let libraries = native::build(platform, &staging.join(platform.name()))?;
        inspect::check(&libraries)?;
        sdks.push(sdk::pack(&libraries, &notices, &staging, output)?);
        built.push(libraries);
    }
    Ok(Archives { sdks, unity: upm::pack(&built, &notices, &staging, output)? })
}
