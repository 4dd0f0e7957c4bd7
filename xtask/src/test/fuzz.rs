//! `cargo xtask test fuzz`: builds the targets in `fuzz/`, and runs each for a while.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::{cargo, root, tools};

const CARGO_FUZZ_VERSION: &str = "0.13.2";
/// An input that takes this long counts as a hang.
const TIMEOUT_SECONDS: u32 = 120;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The targets to run; all by default
    targets: Vec<String>,
    /// How long each one runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// For libFuzzer's random choices; 0 takes a new one
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let known = all_targets()?;
    if let Some(unknown) = arguments.targets.iter().find(|name| !known.contains(name)) {
        bail!("there is no fuzz target `{unknown}`; there are: {}", known.join(" "));
    }
    let program = install()?;
    let cargo_fuzz = |subcommand: &str| {
        let mut command = Command::new(&program);
        // The sanitizer's flags are unstable, and this unlocks them on a stable compiler.
        command.current_dir(root()).env("RUSTC_BOOTSTRAP", "1").arg(subcommand);
        command
    };
    crate::run(&mut cargo_fuzz("build"))?;

    println!("{:<16}{:>12}{:>8}{:>10}", "target", "executions", "edges", "features");
    for name in if arguments.targets.is_empty() { &known } else { &arguments.targets } {
        let output = cargo_fuzz("run")
            .args([name, "--", "-len_control=0", "-entropic_scale_per_exec_time=1"])
            .arg(format!("-max_total_time={}", arguments.seconds))
            .arg(format!("-seed={}", arguments.seed))
            .arg(format!("-timeout={TIMEOUT_SECONDS}"))
            .output()
            .context("cannot start cargo-fuzz")?;
        let log = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{log}\n`{name}` has found something");
        let [executions, edges, features] =
            figures(&log).with_context(|| format!("{log}\n`{name}` did not run to its end"))?;
        println!("{name:<16}{executions:>12}{edges:>8}{features:>10}");
    }
    Ok(())
}

fn all_targets() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root().join("fuzz/fuzz_targets"))? {
        names.extend(entry?.path().file_stem().and_then(OsStr::to_str).map(String::from));
    }
    names.sort();
    Ok(names)
}

/// The path of `cargo-fuzz`.
fn install() -> Result<PathBuf> {
    let folder = tools::folder().join("cargo-fuzz");
    // This does nothing if that version is there. A debug build takes half the time.
    crate::run(
        cargo()
            .args(["install", "--quiet", "--debug", "--locked", "cargo-fuzz"])
            .args(["--version", CARGO_FUZZ_VERSION, "--root"])
            .arg(&folder),
    )?;
    Ok(folder.join("bin/cargo-fuzz").with_extension(env::consts::EXE_EXTENSION))
}

/// From libFuzzer's line `#812 DONE cov: 5120 ft: 20993 corp: ...`.
fn figures(log: &str) -> Option<[u64; 3]> {
    let mut lines = log.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines.find_map(|words| match words[..] {
        [runs, "DONE", "cov:", edges, "ft:", features, ..] => Some([
            runs.strip_prefix('#')?.parse().ok()?,
            edges.parse().ok()?,
            features.parse().ok()?,
        ]),
        _ => None,
    })
}
