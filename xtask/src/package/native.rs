//! Builds one platform's libraries.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::files::copy_file;
use super::platform::{Platform, STATIC_LIBRARY};
use crate::{cargo, cross, declarations, root, run, tools};

/// The oldest that Rust's standard library runs on.
pub(super) const OLDEST_GLIBC: &str = "2.17";
const ZIG_PACKAGES: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.0"];
/// The oldest API level that Rust supports.
const ANDROID_LINKER: &str =
    "toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android21-clang";

pub(super) const MINGW_IMPORTS: &str = "liblockstride_ffi.dll.a";
pub(super) const MSVC_IMPORTS: &str = "lockstride_ffi.dll.lib";

/// A folder that holds a platform's libraries and nothing else.
pub(super) struct Libraries {
    pub(super) platform: Platform,
    pub(super) folder: PathBuf,
}

/// Fails for what cannot be installed, before any time goes into building.
pub(super) fn check_prerequisites(platform: Platform) -> Result<()> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "packages are made on x86-64 Linux; here, use `cargo build --release -p lockstride-ffi`"
    );
    if platform == Platform::Android { android_linker().map(drop) } else { Ok(()) }
}

pub(super) fn build(platform: Platform, folder: &Path) -> Result<Libraries> {
    let compile = |target: &&str| compile(platform, target);
    let outputs = platform.targets().iter().map(compile).collect::<Result<Vec<_>>>()?;
    fs::create_dir_all(folder)?;

    // Rust's own libraries come with bitcode and debug data, which are most of an archive's size.
    let mut slices = Vec::new();
    for output in &outputs {
        let slim = output.join("liblockstride_ffi-stripped.a");
        let mut objcopy = llvm("objcopy")?;
        objcopy.arg("--strip-debug");
        for section in [".llvmbc", ".llvmcmd", "__LLVM,__bitcode", "__LLVM,__cmdline"] {
            objcopy.args(["--remove-section", section]);
        }
        run(objcopy.arg(output.join(STATIC_LIBRARY)).arg(&slim))?;
        slices.push(slim);
    }
    join(&slices, &folder.join(STATIC_LIBRARY))?;
    if let Some(name) = platform.shared_library() {
        let slices: Vec<_> = outputs.iter().map(|output| output.join(name)).collect();
        join(&slices, &folder.join(name))?;
    }
    if platform == Platform::Windows {
        copy_file(&outputs[0].join(MINGW_IMPORTS), &folder.join(MINGW_IMPORTS))?;
        write_msvc_imports(&outputs[0].join("lockstride_ffi.def"), &folder.join(MSVC_IMPORTS))?;
    }
    Ok(Libraries { platform, folder: folder.into() })
}

/// Gives the folder that cargo wrote to.
fn compile(platform: Platform, target: &str) -> Result<PathBuf> {
    let mut command = match platform {
        // With no `--target`, it shares all but the last crate with any other release build.
        Platform::Linux => {
            let mut native = cargo();
            native.current_dir(root()).arg("rustc");
            native
        }
        Platform::Macos => with_zig(&cross::cargo("rustc", target)?)?,
        _ => cross::cargo("rustc", target)?,
    };
    let builds = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    command
        .args(["--locked", "--release", "--package", "lockstride-ffi", "--target-dir"])
        .arg(&builds);
    // Cargo leaves out link-time optimisation if it also makes the manifest's `rlib`. iOS gets only
    // an archive, which needs no linker, and so nothing from Xcode.
    let kinds = if platform == Platform::Ios { "staticlib" } else { "cdylib,staticlib" };
    command.args(["--crate-type", kinds]);
    match platform {
        Platform::Linux => {
            // `-B` puts these start files and libraries ahead of the machine's own.
            let sysroot = old_glibc()?;
            command.arg("--");
            for (flag, path) in [("--sysroot=", ""), ("-B", "usr/lib64"), ("-L", "usr/lib64")] {
                let mut argument = OsString::from(format!("-Clink-arg={flag}"));
                argument.push(sysroot.join(path));
                command.arg(argument);
            }
        }
        Platform::Windows | Platform::Ios => {}
        Platform::Macos => {
            command.env("MACOSX_DEPLOYMENT_TARGET", "11.0");
        }
        Platform::Android => {
            command.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", android_linker()?);
        }
    }
    run(&mut command)?;
    let subfolder = if platform == Platform::Linux { "" } else { target };
    Ok(root().join(builds).join(subfolder).join("release"))
}

/// Puts the libraries for one or more processors into one file.
fn join(slices: &[PathBuf], to: &Path) -> Result<()> {
    match slices {
        [only] => copy_file(only, to),
        _ => run(llvm("lipo")?.arg("-create").args(slices).arg("-output").arg(to)),
    }
}

/// MinGW's import library is not in the form that Microsoft's linker expects.
fn write_msvc_imports(definition: &Path, to: &Path) -> Result<()> {
    let exports = declarations::function_names()?.join("\n");
    fs::write(definition, format!("LIBRARY lockstride_ffi.dll\nEXPORTS\n{exports}\n"))?;
    run(llvm("dlltool")?.args(["-m", "i386:x86-64", "-d"]).arg(definition).arg("-l").arg(to))
}

/// One of LLVM's tools, which read every platform's formats.
pub(super) fn llvm(tool: &str) -> Result<Command> {
    let prefix = tools::conda("llvm-tools", &["llvm-tools=22"])?;
    Ok(Command::new(prefix.join(format!("bin/llvm-{tool}"))))
}

/// A root folder that holds the oldest glibc that is supported.
fn old_glibc() -> Result<PathBuf> {
    let prefix = tools::conda("old-glibc", &[&format!("sysroot_linux-64={OLDEST_GLIBC}")])?;
    Ok(prefix.join("x86_64-conda-linux-gnu/sysroot"))
}

/// The same cargo command with Zig as its linker, which links for macOS without Apple's SDK.
fn with_zig(cargo: &Command) -> Result<Command> {
    let zig = zig()?;
    let mut command = Command::new(zig.join("bin/cargo-zigbuild"));
    command.current_dir(root()).args(cargo.get_args());
    command.envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.env("CARGO_ZIGBUILD_ZIG_PATH", zig.join("ziglang/zig"));
    Ok(command)
}

fn zig() -> Result<PathBuf> {
    let folder = tools::folder().join(ZIG_PACKAGES.join("-").replace("==", "-"));
    if !folder.join("bin/cargo-zigbuild").is_file() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--quiet", "--upgrade", "--target"]).arg(&folder);
        run(pip.args(ZIG_PACKAGES)).context("the macOS library needs Python with pip")?;
    }
    Ok(folder)
}

fn android_linker() -> Result<PathBuf> {
    let ndk = env::var_os("ANDROID_NDK_HOME").context("set ANDROID_NDK_HOME to the Android NDK")?;
    let linker = std::path::absolute(Path::new(&ndk).join(ANDROID_LINKER))?;
    ensure!(linker.is_file(), "ANDROID_NDK_HOME is not an NDK: there is no {}", linker.display());
    Ok(linker)
}
