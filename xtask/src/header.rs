//! Makes `lockstride.h`.
//!
//! cbindgen sorts a whole crate into constants, types and functions. Running it once for each
//! module instead keeps an object's declarations together, under that module's own prose.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::root;

/// Marks the place of the chapters in the template.
const CHAPTERS: &str = "@CHAPTERS@\n";
/// Marks the place of the list of chapters.
const CONTENTS: &str = "@CONTENTS@\n";

pub(crate) fn generate() -> Result<String> {
    let ffi = root().join("ffi");
    let config =
        cbindgen::Config::from_file(ffi.join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let (mut contents, mut chapters) = (String::new(), String::new());
    let library = read(&ffi.join("src/lib.rs"))?;
    for module in library.lines().filter_map(|l| l.strip_prefix("pub mod ")?.strip_suffix(';')) {
        let path = ffi.join(format!("src/{module}.rs"));
        let source = read(&path)?;
        let title = prose(&source).next().with_context(|| format!("{module}.rs has no title"))?;
        contents += &format!(" *   {title}\n");
        chapters += &heading(&source);
        chapters += &declarations(&path, &source, config.clone())?;
        let macros = path.with_extension("h");
        if macros.exists() {
            chapters += &(read(&macros)? + "\n");
        }
    }
    let template = read(&ffi.join("lockstride.h.in"))?;
    Ok(template.replace(CONTENTS, &contents).replace(CHAPTERS, &chapters))
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The lines of a module's own comment.
fn prose(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .map_while(|line| line.strip_prefix("//!"))
        .map(|l| l.strip_prefix(' ').unwrap_or(l))
}

fn heading(source: &str) -> String {
    let mut heading = format!("/* {}\n", "=".repeat(97));
    let mut in_code = false;
    for line in prose(source) {
        if line.starts_with("```") {
            in_code = !in_code;
        } else {
            heading += format!(" * {}{line}", if in_code { "    " } else { "" }).trim_end();
            heading += "\n";
        }
    }
    heading + " */\n\n"
}

fn declarations(path: &Path, source: &str, mut config: cbindgen::Config) -> Result<String> {
    // cbindgen leaves out a type that no function of the same module uses.
    config.export.include = source.lines().filter_map(declared_type).map(String::from).collect();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(path).generate()?;
    let mut bytes = Vec::new();
    bindings.write(&mut bytes);
    // It says `struct LksVec3` within that struct's own module, and `LksVec3` elsewhere.
    let untag = |line: &str| match line.starts_with("typedef struct ") {
        true => format!("{line}\n"),
        false => line.replace("struct Lks", "Lks") + "\n",
    };
    let text: String = String::from_utf8(bytes)?.lines().map(untag).collect();

    // It also leaves out, with only a line in its log, whatever it cannot translate.
    for name in source.lines().filter_map(declared_value) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let is_declared = code.any(|line| line.split(|c| !is_word(c)).any(|word| word == name));
        ensure!(is_declared, "cbindgen left out {name}");
    }
    Ok(format!("{}\n\n", text.trim()))
}

fn declared_type(line: &str) -> Option<&str> {
    name_after(line, &["pub struct ", "pub type "])
}

fn declared_value(line: &str) -> Option<&str> {
    name_after(line, &["pub const ", "pub extern \"C\" fn ", "pub unsafe extern \"C\" fn "])
}

fn name_after<'a>(line: &'a str, starts: &[&str]) -> Option<&'a str> {
    let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}
