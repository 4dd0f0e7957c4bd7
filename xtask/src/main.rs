//! The project's own chores: `cargo xtask --help`.

mod bench;
mod bench_csharp;
mod cpp;
mod cross;
mod csharp;
mod declarations;
mod dotnet;
mod generate;
mod header;
#[cfg(test)]
mod layers;
mod package;
mod relay;
mod surface;
mod test;
mod tools;
mod unity_meta;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Lockstride's own chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time characters beside Jolt's and Rapier's
    Bench(bench::Arguments),
    /// Time a C# script beside the same in Rust
    BenchCsharp(bench_csharp::Arguments),
    /// Time a GDScript walker in Godot
    BenchGodot,
    /// Rewrite the generated files
    Generate(generate::Arguments),
    /// Put the Godot addon in a project, or update it there
    Godot(package::godot::Arguments),
    /// Make the SDK archives and the Unity package
    Package(package::Arguments),
    /// Gather the archives of several machines into a release
    Release(package::release::Arguments),
    /// Check or update the lists of what is public
    Surface(surface::Arguments),
    /// Run a check that needs other tools, and install them
    #[command(subcommand)]
    Test(test::Suite),
    /// Put the Unity package in a project, or update it there
    Unity(package::unity::Arguments),
}

fn main() -> ExitCode {
    // Returned from `main`, a user's mistake would bring a backtrace.
    let Err(error) = run_task(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run_task(task: Task) -> Result<()> {
    match task {
        Task::Bench(arguments) => bench::run(&arguments),
        Task::BenchCsharp(arguments) => bench_csharp::run(&arguments),
        Task::BenchGodot => test::godot::bench(),
        Task::Generate(arguments) => generate::run(&arguments),
        Task::Godot(arguments) => package::godot::run(&arguments),
        Task::Package(arguments) => package::run(&arguments),
        Task::Release(arguments) => package::release::run(&arguments),
        Task::Surface(arguments) => surface::run(&arguments),
        Task::Test(suite) => test::run(&suite),
        Task::Unity(arguments) => package::unity::run(&arguments),
    }
}

/// The repository's top folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// Where cargo builds.
fn target_folder() -> Result<PathBuf> {
    let metadata = cargo_metadata::MetadataCommand::new().current_dir(root()).no_deps().exec()?;
    Ok(metadata.target_directory.into())
}

/// The cargo that started this program.
fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a program to its end, and fails if it does.
fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}

/// The same, and gives what it printed.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(std::process::Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
