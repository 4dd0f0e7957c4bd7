//! Builds the C sample and the C ABI's test programs through pkg-config, and checks their memory.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{SANITIZERS, Sdk, WARNINGS, program, valgrind};
use crate::{output_of, root, run};

pub(super) fn check(sdk: &Sdk) -> Result<()> {
    let mut sources = vec![sdk.samples().join("controller/controller.c")];
    for entry in fs::read_dir(root().join("ffi/tests/c"))? {
        sources
            .extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|e| e == "c")));
    }
    for source in sources {
        output_of(&mut program(compile(sdk, &source, "lockstride-static", SANITIZERS)?))?;
        let shared = compile(sdk, &source, "lockstride", "-g1")?;
        output_of(valgrind(&shared).env("LD_LIBRARY_PATH", sdk.prefix.join("lib")))?;
        println!("{} is clean under the sanitizers and valgrind", source.display());
    }
    Ok(())
}

fn compile(sdk: &Sdk, source: &Path, package: &str, flags: &str) -> Result<PathBuf> {
    let mut ask = program("pkg-config");
    ask.args(["--cflags", "--libs", package])
        .env("PKG_CONFIG_PATH", sdk.prefix.join("lib/pkgconfig"));
    // The compiler reads the escaped spaces in this file as a shell would.
    fs::write(sdk.scratch.join("flags"), output_of(&mut ask)?)?;

    let built = sdk.scratch.join("c-program");
    let mut cc = program("gcc");
    cc.current_dir(&sdk.scratch).arg("-std=c99").args(WARNINGS.split(' ')).args(flags.split(' '));
    run(cc.arg(source).arg("@flags").arg("-o").arg(&built))?;
    Ok(built)
}
