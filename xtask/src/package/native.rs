//! Carries out a plan: builds one platform's libraries, or the command.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ar_archive_writer::{COFFShortExport, MachineTypes, write_import_library};

use super::files::copy_file;
use super::plan::{Linker, MSVC_IMPORTS, Plan};
use super::platform::Platform;
use crate::{cargo, cross, declarations, root, run, target_folder, tools};

/// The oldest that Rust's standard library runs on.
pub(super) const OLDEST_GLIBC: &str = "2.17";
const ZIG_PACKAGES: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.0"];

/// A folder that holds a platform's libraries and nothing else.
pub(super) struct Libraries {
    pub(super) plan: Plan,
    pub(super) folder: PathBuf,
}

/// Fails for what cannot be installed, before any time goes into building.
pub(super) fn check_prerequisites(plan: &Plan) -> Result<()> {
    if let Linker::Ndk(program) = plan.linker {
        android_linker(program)?;
    }
    // With LLVM's tools comes conda-forge, from which a missing standard library is built.
    for target in plan.targets.iter().filter(|_| !plan.uses_llvm) {
        ensure!(cross::has_library(target)?, "Rust lacks a target: `rustup target add {target}`");
    }
    Ok(())
}

pub(super) fn build_libraries(plan: &Plan, folder: &Path) -> Result<Libraries> {
    // Cargo leaves out link-time optimisation if it also makes the manifest's `rlib`.
    let shared = plan.platform.shared_library();
    let kinds = if shared.is_some() { "cdylib,staticlib" } else { "staticlib" };
    let outputs = compile(plan, &["--package", "lockstride-ffi", "--lib", "--crate-type", kinds])?;
    for name in [Some(plan.static_library()), shared, plan.import_library()].into_iter().flatten() {
        let mut slices: Vec<_> = outputs.iter().map(|output| output.join(name)).collect();
        if plan.uses_llvm && name == plan.static_library() {
            slices = slices.iter().map(|archive| strip(archive)).collect::<Result<_>>()?;
        }
        join(plan, &slices, &folder.join(name))?;
    }
    if plan.platform == Platform::Windows && !plan.is_msvc() {
        write_msvc_imports(&folder.join(MSVC_IMPORTS))?;
    }
    Ok(Libraries { plan: plan.clone(), folder: folder.into() })
}

/// Builds the `lockstride` command into `folder`.
pub(super) fn build_command(plan: &Plan, folder: &Path) -> Result<()> {
    let name = if plan.platform == Platform::Windows { "lockstride.exe" } else { "lockstride" };
    let outputs = compile(plan, &["--package", "lockstride-cli", "--bin", "lockstride"])?;
    let slices: Vec<_> = outputs.iter().map(|output| output.join(name)).collect();
    join(plan, &slices, &folder.join(name))
}

/// Builds the library of a package that is a workspace of its own, as the file `to`.
pub(super) fn build_outside(plan: &Plan, manifest: &Path, to: &Path) -> Result<()> {
    let (manifest, folder) = (manifest.to_string_lossy(), target_folder()?);
    let selection =
        ["--manifest-path", &manifest, "--lib", "--target-dir", &folder.to_string_lossy()];
    let name = to.file_name().context("the library has no name")?;
    let slices: Vec<_> = compile(plan, &selection)?.iter().map(|it| it.join(name)).collect();
    join(plan, &slices, to)
}

/// Gives the folder that cargo wrote to for each target.
fn compile(plan: &Plan, selection: &[&str]) -> Result<Vec<PathBuf>> {
    let mut outputs = Vec::new();
    for target in &plan.targets {
        let mut command = if plan.uses_llvm {
            cross::cargo("rustc", target)?
        } else {
            let mut plain = cargo();
            plain.current_dir(root()).args(["rustc", "--target", target]);
            plain
        };
        if plan.linker == Linker::Zig {
            command = with_zig(&command)?;
        }
        command.args(["--locked", "--release"]).args(selection).arg("--").args(plan.rustc_flags());
        match plan.linker {
            Linker::Host | Linker::Mingw | Linker::Zig => {}
            Linker::OldGlibc => {
                // `-B` puts these start files and libraries ahead of the machine's own.
                let sysroot = old_glibc()?;
                for (flag, path) in [("--sysroot=", ""), ("-B", "usr/lib64"), ("-L", "usr/lib64")] {
                    let mut argument = OsString::from(format!("-Clink-arg={flag}"));
                    argument.push(sysroot.join(path));
                    command.arg(argument);
                }
            }
            Linker::Ndk(program) => {
                command.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", android_linker(program)?);
            }
        }
        if plan.platform == Platform::Macos {
            command.env("MACOSX_DEPLOYMENT_TARGET", "11.0");
        }
        run(&mut command)?;
        outputs.push(target_folder()?.join(target).join("release"));
    }
    Ok(outputs)
}

/// Rust's own libraries come with bitcode and debug data, which are half of an archive's size.
fn strip(archive: &Path) -> Result<PathBuf> {
    let stripped = archive.with_file_name("liblockstride_ffi-stripped.a");
    let mut objcopy = llvm("objcopy")?;
    objcopy.arg("--strip-debug");
    for section in [".llvmbc", ".llvmcmd", "__LLVM,__bitcode", "__LLVM,__cmdline"] {
        objcopy.args(["--remove-section", section]);
    }
    run(objcopy.arg(archive).arg(&stripped))?;
    Ok(stripped)
}

/// Puts the code for one or more processors into one file.
fn join(plan: &Plan, slices: &[PathBuf], to: &Path) -> Result<()> {
    if let [only] = slices {
        return copy_file(only, to);
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    // A Mac's own comes with its linker.
    let mut lipo = if plan.uses_llvm { llvm("lipo")? } else { Command::new("lipo") };
    run(lipo.arg("-create").args(slices).arg("-output").arg(to))
}

/// MinGW's import library is not in the form that Microsoft's linker expects.
fn write_msvc_imports(to: &Path) -> Result<()> {
    let export = |name| COFFShortExport {
        name,
        ext_name: None,
        symbol_name: None,
        import_name: None,
        export_as: None,
        ordinal: 0,
        noname: false,
        data: false,
        private: false,
        constant: false,
    };
    let exports: Vec<_> = declarations::function_names()?.into_iter().map(export).collect();
    let (mut file, machine) = (File::create(to)?, MachineTypes::AMD64);
    write_import_library(&mut file, "lockstride_ffi.dll", &exports, machine, false, false, &[])
        .with_context(|| format!("cannot write {}", to.display()))
}

/// One of LLVM's tools, which read every platform's formats.
fn llvm(tool: &str) -> Result<Command> {
    let prefix = tools::conda("llvm-tools", &["llvm-tools=22"])?;
    Ok(Command::new(prefix.join(format!("bin/llvm-{tool}"))))
}

/// A root folder that holds the oldest glibc that is supported.
fn old_glibc() -> Result<PathBuf> {
    let prefix = tools::conda("old-glibc", &[&format!("sysroot_linux-64={OLDEST_GLIBC}")])?;
    Ok(prefix.join("x86_64-conda-linux-gnu/sysroot"))
}

/// The same cargo command with Zig as its linker.
fn with_zig(cargo: &Command) -> Result<Command> {
    let zig = tools::python(&ZIG_PACKAGES)?;
    let mut command = Command::new(zig.join("bin/cargo-zigbuild"));
    command.current_dir(root()).args(cargo.get_args());
    command.envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.env("CARGO_ZIGBUILD_ZIG_PATH", zig.join("ziglang/zig"));
    Ok(command)
}

fn android_linker(program: &str) -> Result<PathBuf> {
    let ndk = env::var_os("ANDROID_NDK_HOME").context("set ANDROID_NDK_HOME to the Android NDK")?;
    let linker =
        std::path::absolute(Path::new(&ndk).join("toolchains/llvm/prebuilt").join(program))?;
    ensure!(linker.is_file(), "ANDROID_NDK_HOME is not an NDK: there is no {}", linker.display());
    Ok(linker)
}
