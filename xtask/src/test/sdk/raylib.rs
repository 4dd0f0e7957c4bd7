//! Builds raylib, and plays the raylib sample on a virtual screen.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{cmake, program};
use crate::package::fresh_folder;
use crate::{cargo, output_of, run, tools};

/// Debian 12 has no raylib, and this crate carries its source.
const MANIFEST: &str = r#"
[package]
name = "fetch-raylib"
edition = "2024"
[lib]
path = "unused.rs"
[dependencies]
raylib-sys = { version = "=6.0.0", default-features = false }
[workspace]
"#;

const HEADERS: [&str; 6] =
    ["libgl-dev", "libx11-dev", "libxcursor-dev", "libxi-dev", "libxinerama-dev", "libxrandr-dev"];
const SCREEN: [&str; 5] = ["xvfb", "xauth", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"];

/// The sample's window, in bytes of red, green, blue and alpha.
const PICTURE_BYTES: usize = 960 * 540 * 4;

/// Gives raylib's install prefix.
pub(super) fn install() -> Result<PathBuf> {
    tools::debian(&[&HEADERS[..], &SCREEN].concat())?;
    let prefix = tools::folder().join("raylib-6.0.0");
    if prefix.join("lib/cmake/raylib").is_dir() {
        return Ok(prefix);
    }
    let work = tempfile::tempdir()?;
    fs::write(work.path().join("Cargo.toml"), MANIFEST)?;
    output_of(cargo().args(["vendor", "--quiet", "--respect-source-config"]).current_dir(&work))?;

    let built = fresh_folder(work.path().join("build"))?;
    let options = ["-DBUILD_EXAMPLES=OFF", "-DCMAKE_INSTALL_LIBDIR=lib", "-DCMAKE_C_FLAGS=-w"];
    cmake::build(
        &work.path().join("vendor/raylib-sys/raylib"),
        &built,
        &options.map(String::from),
    )?;
    output_of(program("cmake").arg("--install").arg(built).arg("--prefix").arg(&prefix))?;
    Ok(prefix)
}

/// The demo ends only when its player has collected coins; its picture must then show that player.
pub(super) fn play(sample: &Path, scratch: &Path) -> Result<()> {
    let picture = scratch.join("coins.raw");
    let mut xvfb = program("xvfb-run");
    xvfb.args(["--auto-servernum", "--server-args=-screen 0 1024x768x24", "timeout", "180"]);
    run(xvfb.arg(sample).arg("--demo").arg(&picture))?;

    let bytes = fs::read(&picture)?;
    ensure!(bytes.len() == PICTURE_BYTES, "the picture has {} bytes", bytes.len());
    // Rows 100 to 500 lie between the scores and the status line.
    let scene = &bytes[PICTURE_BYTES / 540 * 100..PICTURE_BYTES / 540 * 500];
    for (what, colour) in [("player", [0, 121, 241]), ("coin", [255, 203, 0])] {
        let pixels = scene.chunks(4).filter(|pixel| pixel[..3] == colour).count();
        ensure!(pixels >= 100, "the raylib sample shows no {what}: {pixels} pixels of its colour");
    }
    println!("the raylib sample played and drew");
    Ok(())
}
