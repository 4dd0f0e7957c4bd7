//! Drives a compiler that takes GCC's flags: `$CC` and `$CXX`, or else `cc` and `c++`.

use std::env;
use std::path::Path;
use std::process::Command;

const WARNINGS: [&str; 7] =
    ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Werror"];

pub(crate) enum Link {
    Shared,
    Static,
}

/// Compiles a C99 program, runs it, and gives what it printed. `$LKS_TEST_RUNNER` can name a
/// program to run it under, such as `valgrind -q --leak-check=full --error-exitcode=1`.
pub(crate) fn run_c(source: &str, link: Link) -> String {
    run(compiler("CC", "cc").arg("-std=c99"), "test.c", source, link)
}

/// The same for a program that uses the C++ wrapper.
pub(crate) fn run_cpp(source: &str) -> String {
    let wrapper = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bindings/cpp/include");
    let mut compile = compiler("CXX", "c++");
    compile.args(["-std=c++17", "-fno-exceptions", "-fno-rtti", "-I"]).arg(wrapper);
    run(&mut compile, "test.cpp", source, Link::Shared)
}

fn run(compile: &mut Command, name: &str, source: &str, link: Link) -> String {
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (file, program) = (scratch.path().join(name), scratch.path().join("test"));
    std::fs::write(&file, source).unwrap();

    // Cargo builds the libraries beside this test's own program.
    let libraries = env::current_exe().unwrap().with_file_name("");
    compile.args(["-g", "-o"]).arg(&program).arg(&file);
    match link {
        Link::Shared => {
            compile.arg("-L").arg(&libraries).arg("-llockstride_ffi");
            compile.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&libraries)
        }
        Link::Static => {
            compile.arg(libraries.join("liblockstride_ffi.a")).args(["-lpthread", "-ldl", "-lm"])
        }
    };
    succeed(compile);

    let runner = env::var("LKS_TEST_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().map(Path::new).chain([&*program]);
    let mut run = Command::new(words.next().unwrap());
    // Cargo's own search path could find a stale library first.
    succeed(run.args(words).env("LD_LIBRARY_PATH", &libraries))
}

/// Compiles the header alone, as C++.
pub(crate) fn check_syntax(flags: &[&str]) {
    let header = Path::new(env!("CARGO_MANIFEST_DIR")).join("../include/lockstride.h");
    let as_cpp = ["-std=c++11", "-fsyntax-only", "-x", "c++"];
    succeed(compiler("CXX", "c++").args(flags).args(as_cpp).arg(header));
}

fn compiler(variable: &str, default: &str) -> Command {
    let ffi = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| default.into()));
    command.args(WARNINGS).arg("-I").arg(ffi.join("../include")).arg("-I").arg(ffi.join("tests/c"));
    command
}

fn succeed(command: &mut Command) -> String {
    let output =
        command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}:\n{errors}", output.status);
    String::from_utf8(output.stdout).unwrap()
}
