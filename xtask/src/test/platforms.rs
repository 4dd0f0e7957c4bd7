//! `cargo xtask test platforms`: every platform gives the golden hashes, and verifies what every
//! other one records. The program that is asked is `tests/golden`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, slice};

use anyhow::{Context, Result, bail, ensure};

use crate::{cross, root, run, tools};

const HOST: &str = "x86_64-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";
const PROGRAM: &str = "lockstride-golden";

struct Platform {
    name: &'static str,
    target: &'static str,
    /// What the build must say that it uses.
    vectors: &'static str,
    /// Switched on beyond the target's own.
    feature: Option<&'static str>,
    runner: Runner,
}

enum Runner {
    Native,
    /// The emulator, and the folder of the target's C library.
    Qemu(&'static str, &'static str),
    Node,
    Wine,
}

const PLATFORMS: [Platform; 8] = {
    const fn on(
        name: &'static str,
        target: &'static str,
        vectors: &'static str,
        runner: Runner,
    ) -> Platform {
        Platform { name, target, vectors, feature: None, runner }
    }
    use Runner::*;
    [
        on("x86-64", HOST, "SSE2", Native),
        Platform { feature: Some("avx2"), ..on("x86-64-avx2", HOST, "AVX2", Native) },
        on(
            "aarch64",
            "aarch64-unknown-linux-gnu",
            "NEON",
            Qemu("qemu-aarch64", "/usr/aarch64-linux-gnu"),
        ),
        on(
            "armv7",
            "armv7-unknown-linux-gnueabihf",
            "scalar",
            Qemu("qemu-arm", "/usr/arm-linux-gnueabihf"),
        ),
        on("i686", "i686-unknown-linux-gnu", "SSE2", Qemu("qemu-i386", "/usr/i686-linux-gnu")),
        on("wasm32", WASM, "scalar", Node),
        Platform { feature: Some("simd128"), ..on("wasm32-simd", WASM, "SIMD128", Node) },
        on("windows", "x86_64-pc-windows-gnu", "SSE2", Wine),
    ]
};

/// The crates that hold vector code or inline it. Building only these again saves minutes.
const VECTOR_CRATES: [&str; 4] = ["wide", "xxhash-rust", "lockstride", PROGRAM];

/// Gives the module in its argument the two functions of `tests/golden/src/console.rs`.
const NODE_RUNNER: &str = "
    const input = fs.readFileSync(0), output = [];
    let place = 0;
    const imports = { read_byte: () => input[place++] ?? -1, write_byte: (byte) => output.push(byte) };
    const code = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
    process.exitCode = new WebAssembly.Instance(code, { console: imports }).exports.main(0, 0);
    process.stdout.write(Buffer.from(output));";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Check only these, instead of all
    #[arg(value_name = "PLATFORM", value_parser = PLATFORMS.map(|platform| platform.name))]
    only: Vec<String>,
}

pub(crate) fn test(Arguments { only }: &Arguments) -> Result<()> {
    ensure!((env::consts::ARCH, env::consts::OS) == ("x86_64", "linux"), "this needs x86-64 Linux");
    let is_wanted =
        |platform: &&Platform| only.is_empty() || only.iter().any(|it| it == platform.name);
    let platforms: Vec<&Platform> = PLATFORMS.iter().filter(is_wanted).collect();
    tools::debian(&platforms.iter().flat_map(|it| it.packages()).collect::<Vec<_>>())?;

    // The plain cross builds go together, which keeps every core busy.
    let (together, apart): (Vec<&Platform>, _) = platforms
        .iter()
        .partition(|platform| platform.target != HOST && platform.feature.is_none());
    build(&together)?;
    apart.iter().try_for_each(|platform| build(slice::from_ref(platform)))?;

    platforms.iter().try_for_each(|platform| platform.test_lanes())?;

    let golden = fs::read_to_string(root().join("tests/golden/hashes.txt"))?;
    let (mut endings, mut replays) = (String::new(), String::new());
    for platform in &platforms {
        platform.expect("vectors", platform.vectors)?;
        platform.expect("hashes", &golden)?;
        let (name, vectors, count) = (platform.name, platform.vectors, golden.lines().count() - 1);
        println!("{name:<13}{vectors:<9}gives all {count} golden hashes");
        let recorded = platform.ask("record")?;
        let (ending, replay) = recorded.split_once(' ').context("no replay was printed")?;
        endings += &format!("{ending}\n");
        replays += replay;
    }
    for platform in &platforms {
        platform.expect(&format!("verify {replays}"), &endings)?;
    }
    println!("Each of the {} verifies the match that each recorded", platforms.len());
    Ok(())
}

fn folder() -> PathBuf {
    root().join("target/platforms")
}

/// They all have the same `feature`.
fn build(platforms: &[&Platform]) -> Result<()> {
    let Some(first) = platforms.first() else { return Ok(()) };
    let targets: Vec<&str> = platforms.iter().map(|platform| platform.target).collect();
    let mut cargo = cross::cargo_for("build", &targets)?;
    cargo.args(["--locked", "--profile", "platforms", "--package", PROGRAM, "--target-dir"]);
    // The second flag leaves backtraces out of a standard library that has to be built.
    cargo
        .arg(folder())
        .args(["-Zprofile-rustflags", "-Zbuild-std-features="])
        .env("RUSTC_BOOTSTRAP", "1");
    if let Some(feature) = first.feature {
        let flags = format!("rustflags=['-Ctarget-feature=+{feature}']");
        cargo.args(
            VECTOR_CRATES.map(|name| format!("--config=profile.platforms.package.{name}.{flags}")),
        );
    }
    run(&mut cargo)?;
    for platform in platforms {
        let built = folder().join(platform.target).join("platforms").join(PROGRAM);
        fs::copy(built.with_extension(platform.extension()), platform.program())?;
    }
    Ok(())
}

impl Platform {
    fn packages(&self) -> Vec<&'static str> {
        let runner: &[&str] = match self.runner {
            Runner::Qemu(..) => &["qemu-user"],
            Runner::Node if !tools::is_on_path("node") => &["nodejs"],
            Runner::Wine => cross::WINE_PACKAGES,
            Runner::Node | Runner::Native => &[],
        };
        [runner, cross::packages(self.target)].concat()
    }

    fn extension(&self) -> &'static str {
        match self.runner {
            Runner::Node => "wasm",
            Runner::Wine => "exe",
            Runner::Native | Runner::Qemu(..) => "",
        }
    }

    fn program(&self) -> PathBuf {
        folder().join(self.name).with_extension(self.extension())
    }

    /// Holds each operation of `lockstride-simd` to its scalar bits, where `cargo test` cannot.
    fn test_lanes(&self) -> Result<()> {
        let ("NEON", Runner::Qemu(emulator, libraries)) = (self.vectors, &self.runner) else {
            return Ok(());
        };
        let runner = format!("target.{}.runner=['{emulator}','-L','{libraries}']", self.target);
        let mut cargo = cross::cargo_for("test", &[self.target])?;
        cargo.args(["--locked", "--quiet", "--lib", "--package", "lockstride-simd"]);
        run(cargo.args(["--config", &runner, "--target-dir"]).arg(folder()))
    }

    fn ask(&self, request: &str) -> Result<String> {
        let (mut command, options) = match self.runner {
            Runner::Native => (Command::new("env"), vec![]),
            Runner::Qemu(emulator, libraries) => (Command::new(emulator), vec!["-L", libraries]),
            Runner::Node => (Command::new("node"), vec!["--eval", NODE_RUNNER]),
            Runner::Wine => (cross::wine()?, vec![]),
        };
        let path = folder().join("request.txt");
        fs::write(&path, request)?;
        command.args(options).arg(self.program()).stdin(File::open(path)?).stderr(Stdio::inherit());
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        let answer = String::from_utf8(output.stdout)?;
        ensure!(output.status.success(), "on {}, {}: {answer}", self.name, output.status);
        Ok(answer)
    }

    fn expect(&self, request: &str, wanted: &str) -> Result<()> {
        let answer = self.ask(request)?;
        if answer.lines().eq(wanted.lines()) {
            return Ok(());
        }
        let mut pairs = wanted.lines().zip(answer.lines().chain(std::iter::repeat("nothing")));
        let (wanted, found) = pairs.find(|(a, b)| a != b).unwrap_or((wanted, &answer));
        bail!("{} differs\n  wanted: {wanted}\n  found:  {found}", self.name)
    }
}
