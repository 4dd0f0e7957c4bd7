//! `cargo xtask bench-csharp`: times one walker script in Rust and in C#.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::dotnet::{self, Runtime, Toolchain};
use crate::{cargo, root};

/// Each scene's name and number of crates.
const SCENES: [(&str, &str); 2] = [("flat", "0"), ("crates", "400")];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many times each runtime runs each scene; the median counts
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let toolchain = Toolchain::install()?;
    let library = dotnet::build_library(&["--release", "--example", "walker"])?;
    // As it is packaged: with link-time optimisation, which Cargo leaves out beside an `rlib`.
    let as_shipped = ["rustc", "--locked", "--release", "--lib", "--crate-type", "cdylib"];
    crate::run(cargo().current_dir(root()).args(as_shipped).args(["--package", "lockstride-ffi"]))?;
    toolchain.build(Some("Bench/Bench.csproj"))?;
    let runtimes = Runtime::value_variants();
    let programs = runtimes.iter().map(|&runtime| toolchain.program("Bench", runtime));
    let programs = programs.collect::<Result<Vec<_>>>()?;

    println!("{:8}{:8}{:>18}{:>8}", "scene", "runtime", "ns/character-tick", "x Rust");
    for (scene, crates) in SCENES {
        // A row for each round: Rust's time, and then each runtime's.
        let mut rounds = Vec::new();
        for _ in 0..arguments.rounds {
            let (time, hash) = play(Command::new(library.join("examples/walker")).arg(crates))?;
            let mut times = vec![time];
            for program in &programs {
                let (time, other) = play(program.command(&library).arg(crates))?;
                ensure!(other == hash, "C# ended with the hash {other}, and Rust with {hash}");
                times.push(time);
            }
            rounds.push(times);
        }
        let names = runtimes.iter().map(|runtime| format!("{runtime:?}"));
        for (column, name) in ["Rust".into()].into_iter().chain(names).enumerate() {
            let time = median(rounds.iter().map(|times| times[column]));
            let ratio = median(rounds.iter().map(|times| times[column] / times[0]));
            println!("{scene:8}{name:8}{time:18.0}{ratio:8.2}");
        }
    }
    Ok(())
}

/// The time and the hash that a half prints.
fn play(command: &mut Command) -> Result<(f64, String)> {
    let printed = dotnet::printed_by(command)?;
    let (time, hash) = printed.split_once(' ').with_context(|| format!("it printed {printed}"))?;
    Ok((time.parse()?, hash.into()))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
