//! Builds the samples against the Windows SDK with MinGW, and runs them under Wine.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{WARNINGS, cmake, program, unpack_and_move};
use crate::package::{self, Platform};
use crate::{cross, output_of, run, tools};

const GCC: &str = "x86_64-w64-mingw32-gcc";
const GXX: &str = "x86_64-w64-mingw32-g++";

/// Each sample must print what its build in `linux_samples` does, hashes included.
pub(super) fn check(scratch: &Path, linux_samples: &Path) -> Result<()> {
    tools::debian(&["g++-mingw-w64-x86-64-win32"])?;
    let archives = package::make(&[Platform::Windows], &scratch.join("archives"))?;
    let sdk = unpack_and_move(&archives.sdks[0], scratch)?;
    let compare = |built: &Path, sample: &str| {
        let printed = output_of(cross::wine()?.arg(built))?.replace("\r\n", "\n");
        let wanted = output_of(&mut program(linux_samples.join(sample).join(sample)))?;
        ensure!(printed == wanted, "{} printed:\n{printed}", built.display());
        println!("{} prints under Wine what it does on Linux", built.display());
        Ok(())
    };

    for link in ["shared", "static"] {
        let options = [
            format!("-DLOCKSTRIDE_LINK={link}"),
            format!("-DCMAKE_C_COMPILER={GCC}"),
            format!("-DCMAKE_CXX_COMPILER={GXX}"),
            format!("-DCMAKE_C_FLAGS={WARNINGS}"),
            format!("-DCMAKE_CXX_FLAGS={WARNINGS} -static-libgcc -static-libstdc++"),
            "-DCMAKE_SYSTEM_NAME=Windows".into(),
            "-DCMAKE_BUILD_TYPE=Release".into(),
            "-DCMAKE_DISABLE_FIND_PACKAGE_raylib=ON".into(),
        ];
        let built = cmake::build_against(&sdk, &sdk.samples(), link, &options)?;
        for sample in ["controller", "match"] {
            compare(&built.join(format!("{sample}/{sample}.exe")), sample)?;
        }
    }

    // MinGW reads Microsoft's kind of import library too. The program goes beside the DLL.
    let built = sdk.prefix.join("bin/by-import-library.exe");
    let mut gcc = program(GCC);
    gcc.current_dir(&sdk.prefix).arg(sdk.samples().join("controller/controller.c"));
    run(gcc.args(["-Iinclude", "lib/lockstride_ffi.dll.lib", "-o"]).arg(&built))?;
    compare(&built, "controller")
}
