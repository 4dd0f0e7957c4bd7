//! `cargo xtask bench`: runs the core's own benchmarks and those in `tests/peers`, which is a
//! package apart so that nothing else waits for Jolt, Rapier and Box3D.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cargo, root, tools};

/// The tables that are in `core/benches`.
const CORE_TABLES: [&str; 6] = ["world", "rollback", "frames", "extras", "loading", "terrain"];
/// Box3D's bindings are generated from its headers by libclang.
const BOX3D_PACKAGES: [&str; 2] = ["cmake", "libclang-dev"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Scene files to time, in place of the built-in scene
    #[arg(value_name = "SCENE.toml")]
    scenes: Vec<OsString>,
    /// How many times each controller runs each scene; the median counts
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print only this table; docs/performance.md lists them
    #[arg(long, value_name = "TABLE")]
    only: Option<String>,
    /// Leave out Jolt, which needs cmake, a C++ compiler and some minutes to build
    #[arg(long)]
    no_jolt: bool,
    /// Leave out Box3D, which needs cmake, a C compiler and libclang
    #[arg(long)]
    no_box3d: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let only = arguments.only.as_deref();
    if only.is_none_or(|table| !CORE_TABLES.contains(&table)) {
        run_peers(arguments, only.unwrap_or("all"))?;
    }
    for table in CORE_TABLES.into_iter().filter(|&table| only.is_none_or(|only| only == table)) {
        println!("\n== {table}");
        let bench = ["bench", "--quiet", "--package", "lockstride", "--bench", table];
        crate::run(cargo().current_dir(root()).args(bench))?;
    }
    Ok(())
}

fn run_peers(arguments: &Arguments, table: &str) -> Result<()> {
    let mut command = cargo();
    command
        .args(["run", "--release", "--manifest-path"])
        .arg(root().join("tests/peers/Cargo.toml"));
    let peers = [("jolt", arguments.no_jolt), ("build-box3d", arguments.no_box3d)];
    let features: Vec<_> = peers.iter().filter(|it| !it.1).map(|it| it.0).collect();
    if !arguments.no_box3d && tools::is_on_path("apt-get") {
        tools::debian(&BOX3D_PACKAGES)?;
    }
    if !features.is_empty() {
        let cmake = std::env::var_os("CMAKE").unwrap_or_else(|| "cmake".into());
        let found = Command::new(cmake).arg("--version").output();
        found.context(
            "building Jolt and Box3D needs cmake: install it, or pass --no-jolt --no-box3d",
        )?;
    }
    command.args(["--no-default-features", "--features", &features.join(",")]);
    crate::run(
        command.arg("--").args([&arguments.rounds.to_string(), table]).args(&arguments.scenes),
    )
}
