//! `cargo xtask test dotnet`: builds the C# once, and runs its tests on each runtime.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::dotnet::{self, Program, Runtime, Toolchain};
use crate::relay::LoopbackRelay;
use crate::root;

/// The test runner's exit status when no name matches.
const NO_TEST_RAN: i32 = 3;

/// Tests that need a bad native library, and the flag that makes `stale.c` that library.
const BAD_LIBRARIES: [(&str, Option<&str>); 5] = [
    ("LibraryTests.AMissingLibraryIsExplained", None),
    ("LibraryTests.AnotherAbiIsExplained", Some("-DOTHER_ABI")),
    ("LibraryTests.AnOlderReleaseIsExplained", Some("-DOLDER_RELEASE")),
    ("LibraryTests.ALaterReleaseIsExplained", Some("-DLATER_RELEASE")),
    ("LibraryTests.AMissingFunctionIsExplained", Some("-DSAME_NUMBERS")),
];

/// Unity's other settings of Active Input Handling, each with the tests to run under it. Each has
/// its own build of the runtime assembly, in the project `Lockstride.Unity.NAME`.
const INPUT_HANDLINGS: [(&str, &[&str]); 3] = [
    ("InputSystem", &["InputTests", "SampleTests"]),
    ("Both", &["InputTests", "SampleTests"]),
    ("NoPackage", &["InputTests.AMissingInputSystemIsExplained"]),
];

/// A test that reads its own process's arguments, and those arguments.
const COMMAND_LINE_TEST: [&str; 5] =
    ["ServerTests.APlayerReadsItsOwnArguments", "-listen", "127.0.0.2", "-port", "0"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the tests whose names contain this, and do not check the format
    filter: Option<String>,
    /// Run only on this runtime, and do not check the format
    #[arg(long)]
    runtime: Option<Runtime>,
    /// Use the native library in this folder, instead of building it
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let toolchain = Toolchain::install()?;
    let library = match &arguments.library {
        Some(folder) => std::path::absolute(folder)?,
        None => dotnet::build_library(&[])?,
    };
    toolchain.build(None)?;
    if arguments.filter.is_none() && arguments.runtime.is_none() {
        toolchain.check_format()?;
    }
    let walk = walk_in_c(&library)?;
    let relay = LoopbackRelay::start()?;

    let is_chosen = |runtime: &&Runtime| arguments.runtime.is_none_or(|only| only == **runtime);
    let mut has_run_any = false;
    for &runtime in Runtime::value_variants().iter().filter(is_chosen) {
        println!("== {runtime:?}");
        for name in dotnet::projects()?.iter().filter(|name| name.ends_with(".Tests")) {
            let program = toolchain.program(name, runtime)?;
            let mut tests = program.command(&library);
            tests.env("LOCKSTRIDE_TEST_RELAY", &relay.text);
            let status = tests.args(&arguments.filter).env("LOCKSTRIDE_WALK", &walk).status()?;
            let is_filtered_out = arguments.filter.is_some() && status.code() == Some(NO_TEST_RAN);
            ensure!(status.success() || is_filtered_out, "{name} on {runtime:?}: {status}");
            has_run_any |= status.success();
            if name == "Lockstride.Tests" {
                has_run_any |= run_with_bad_libraries(&program, arguments.filter.as_deref())?;
            } else if COMMAND_LINE_TEST[0].contains(arguments.filter.as_deref().unwrap_or("")) {
                crate::run(program.command(&library).args(COMMAND_LINE_TEST))?;
                has_run_any = true;
            }
        }
    }
    ensure!(has_run_any, "no test has such a name");
    if arguments.filter.is_none() && is_chosen(&&Runtime::Net) {
        play_the_sample(&toolchain.program("Server", Runtime::Net)?, &library)?;
        run_with_other_input_handlings(&toolchain, &library)?;
    }
    Ok(())
}

/// Runs copies of the Unity tests, each with another build of the runtime assembly put over them.
fn run_with_other_input_handlings(toolchain: &Toolchain, library: &Path) -> Result<()> {
    const TESTS: &str = "Lockstride.Unity.Tests";
    for (handling, filters) in INPUT_HANDLINGS {
        println!("== Active Input Handling: {handling}");
        let folder = dotnet::output().join("input-handlings").join(handling);
        fs::create_dir_all(&folder)?;
        for project in [TESTS, &format!("Lockstride.Unity.{handling}")] {
            for file in fs::read_dir(dotnet::output().join(project))? {
                let file = file?;
                fs::copy(file.path(), folder.join(file.file_name()))?;
            }
        }
        let mut tests = toolchain.program(TESTS, Runtime::Net)?.copied_to(&folder).command(library);
        crate::run(tests.args(filters).env("LOCKSTRIDE_INPUT_HANDLING", handling))?;
    }
    Ok(())
}

fn compiler() -> Command {
    let mut compiler = Command::new(env::var_os("CC").unwrap_or_else(|| "cc".into()));
    compiler.current_dir(root()).args(["-std=c99", "-Wall", "-Werror", "-Iinclude"]);
    compiler
}

/// The fingerprint and hash of the C walker, which `cargo test` holds equal to the Rust one's.
fn walk_in_c(library: &Path) -> Result<String> {
    let program = dotnet::output().join("walk");
    let mut compile = compiler();
    compile.args(["ffi/tests/c/walk.c", "-o"]).arg(&program).arg("-L").arg(library);
    crate::run(compile.args(["-llockstride_ffi", "-lm"]))?;
    dotnet::printed_by(Command::new(&program).env("LD_LIBRARY_PATH", library))
}

/// The sample server and its client, as two processes, must end on one tick with one hash.
fn play_the_sample(sample: &Program, library: &Path) -> Result<()> {
    let mut serve = sample.command(library);
    let mut server = serve.args(["serve", "127.0.0.1:0", "2"]).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(server.stdout.take().context("it has no output")?).lines();
    let mut play = || -> Result<_> {
        let first = lines.next().context("the server printed nothing")??;
        let address = first.strip_prefix("listening on ").context(first.clone())?;
        let client = dotnet::printed_by(sample.command(library).args(["join", address]))?;
        let ending = lines.by_ref().map_while(Result::ok).last().unwrap_or_default();
        ensure!(ending.contains("hash") && client.ends_with(&ending), "{client}\nbut: {ending}");
        Ok(ending)
    };
    let ending = play();
    if ending.is_err() {
        server.kill()?;
    }
    let status = server.wait()?;
    println!("Server: both {}", ending?);
    ensure!(status.success(), "the server failed with {status}");
    Ok(())
}

fn run_with_bad_libraries(program: &Program, filter: Option<&str>) -> Result<bool> {
    let mut has_run_any = false;
    for (test, flag) in BAD_LIBRARIES {
        if !test.contains(filter.unwrap_or_default()) {
            continue;
        }
        let folder = dotnet::output().join("bad-libraries").join(test);
        fs::create_dir_all(&folder)?;
        if let Some(flag) = flag {
            let mut compile = compiler();
            compile.args(["-shared", "-fPIC", flag, "bindings/dotnet/Lockstride.Tests/stale.c"]);
            compile.arg(concat!("-DRELEASE=\"", env!("CARGO_PKG_VERSION"), "\""));
            crate::run(compile.arg("-o").arg(folder.join("liblockstride_ffi.so")))?;
        }
        crate::run(program.command(&folder).arg(test))?;
        has_run_any = true;
    }
    Ok(has_run_any)
}
