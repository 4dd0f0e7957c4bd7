//! `cargo xtask test sdk`: packages the Linux SDK, unpacks and moves it outside the checkout, and
//! uses it there as a game would.

mod c_programs;
mod cmake;
mod raylib;
mod sources;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::package::{self, Platform};
use crate::{output_of, tools};

const WARNINGS: &str =
    "-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wundef -Werror";
const SANITIZERS: &str = "-g1 -fsanitize=address,undefined -fno-sanitize-recover=all";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Also build the samples against the Windows SDK with MinGW, and run them under Wine
    #[arg(long)]
    windows: bool,
}

/// An unpacked SDK, and a folder to work in beside it.
struct Sdk {
    prefix: PathBuf,
    scratch: PathBuf,
}

impl Sdk {
    fn samples(&self) -> PathBuf {
        self.prefix.join("share/lockstride/samples")
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    tools::debian(&["clang-format-14", "cmake", "g++", "make", "pkg-config", "valgrind"])?;
    sources::check_format()?;
    sources::check_coverage()?;

    let scratch = tempfile::tempdir()?;
    let archives = package::make(&[Platform::Linux], &scratch.path().join("archives"))?;
    check_unity_package(&archives.unity)?;
    let sdk = unpack_and_move(&archives.sdks[0], scratch.path())?;

    c_programs::check(&sdk)?;
    let samples = cmake::check_samples(&sdk)?;
    cmake::check_wrapper(&sdk)?;
    cmake::check_manual(&sdk)?;
    sources::check_refusals(&sdk)?;
    if arguments.windows {
        windows::check(&scratch.path().join("windows"), &samples)?;
    }
    println!("The SDK passed.");
    Ok(())
}

fn unpack_and_move(archive: &Path, scratch: &Path) -> Result<Sdk> {
    let unpacked = package::fresh_folder(scratch.join("unpacked"))?;
    crate::run(
        Command::new("cmake").args(["-E", "tar", "xf"]).arg(archive).current_dir(&unpacked),
    )?;
    let top = fs::read_dir(&unpacked)?.next().context("the archive is empty")??;
    let prefix = scratch.join("moved sdk");
    fs::rename(top.path(), &prefix)?;
    fs::remove_dir(&unpacked).context("the archive has more than one top folder")?;
    Ok(Sdk { prefix, scratch: scratch.into() })
}

fn check_unity_package(tarball: &Path) -> Result<()> {
    let listing = output_of(Command::new("tar").arg("-tf").arg(tarball))?;
    let entries: Vec<_> = listing.lines().collect();
    for file in ["package.json", "LICENSE-MIT", "Plugins/Linux/x86_64/liblockstride_ffi.so"] {
        for wanted in [format!("package/{file}"), format!("package/{file}.meta")] {
            ensure!(entries.contains(&wanted.as_str()), "the Unity package lacks {wanted}");
        }
    }
    Ok(())
}

/// A command without cargo's library path, which could find another build of the library.
fn program(path: impl AsRef<Path>) -> Command {
    let mut command = Command::new(path.as_ref());
    command.env_remove("LD_LIBRARY_PATH");
    command
}

fn valgrind(path: &Path) -> Command {
    let mut command = program("valgrind");
    command.args(["--quiet", "--leak-check=full", "--error-exitcode=1"]).arg(path);
    command
}
