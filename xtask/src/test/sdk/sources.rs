//! Checks on the text of the C and C++ sources.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Sdk, program};
use crate::{declarations, output_of, root, run};

pub(super) fn check_format() -> Result<()> {
    let files = [sources(&root().join("bindings/c"))?, sources(&root().join("bindings/cpp"))?];
    run(program("clang-format-14").args(["--dry-run", "--Werror"]).args(files.concat()))
}

/// The wrapper calls each C function, or does the same inline and a test compares the two.
pub(super) fn check_coverage() -> Result<()> {
    let mut files = sources(&root().join("bindings/cpp/include"))?;
    files.push(root().join("bindings/cpp/tests/arithmetic.cpp"));
    // This takes out the comments, and expands nothing.
    let without_comments = ["-x", "c++", "-fpreprocessed", "-dD", "-E", "-P", "-w"];
    let code = output_of(program("g++").args(without_comments).args(files))?;
    let words: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();

    let mut missing = declarations::function_names()?;
    ensure!(missing.len() > 250, "only {} functions were found in lockstride.h", missing.len());
    // The wrapper's collections are templates, which `ffi/tests/c/market.cpp` holds to C's hash.
    let own = ["lks_list_", "lks_map_", "lks_text_", "lks_collection_remove"];
    missing.retain(|function| !own.iter().any(|start| function.starts_with(start)));
    missing.retain(|function| !words.contains(&function.as_str()));
    ensure!(missing.is_empty(), "the C++ wrapper does not reach {}", missing.join(", "));
    Ok(())
}

pub(super) fn check_refusals(sdk: &Sdk) -> Result<()> {
    let file = root().join("bindings/cpp/tests/refusals.cpp");
    let mut compile = program("g++");
    compile.args(["-std=c++17", "-fsyntax-only", "-fno-diagnostics-show-caret", "-I"]);
    let output = compile.arg(sdk.prefix.join("include")).arg(&file).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(!output.status.success(), "refusals.cpp compiled");
    for words in
        fs::read_to_string(file)?.lines().filter_map(|line| line.strip_prefix("// error: "))
    {
        ensure!(errors.contains(words), "no error says \"{words}\":\n{errors}");
    }
    Ok(())
}

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(sources(&path)?);
        } else if path.extension().is_some_and(|e| e == "c" || e == "cpp" || e == "hpp") {
            found.push(path);
        }
    }
    Ok(found)
}
