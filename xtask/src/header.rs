//! Makes `lockstride.h`.
//!
//! cbindgen sorts a whole crate into constants, types and functions. Running it once for each
//! module instead keeps an object's declarations together, under that module's own prose.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use syn::{Expr, ExprLit, Item, Lit, Type, Visibility};

use crate::declarations::enum_prefix;
use crate::root;

/// The files of `ffi/src` in the header's order. C needs each type declared before its first use.
const CHAPTERS: &[&str] = &[
    "boundary/calling",
    "boundary/status",
    "boundary/callback",
    "math/fx",
    "math/vec3",
    "math/quat",
    "math/pose",
    "math/rng",
    "collision/shape",
    "collision/level",
    "collision/stable_keys",
    "collision/collider",
    "collision/material",
    "collision/space",
    "collision/query",
    "character/settings",
    "character/controller",
    "character/motor_settings",
    "character/motor",
    "character/platforms",
    "world/ids",
    "world/controls",
    "world/schema",
    "world/collections",
    "world/reader",
    "world/sim",
    "world/parts",
    "body/settings",
    "world/bodies",
    "world/touching",
    "world/joints",
    "world/children",
    "world/hitboxes",
    "world/distance_joint",
    "world/input",
    "world/behaviour",
    "world/rules",
    "world/prefab",
    "world/game",
    "world/snapshot",
    "world/migration",
    "world/load_report",
    "world/tick_input",
    "world/messages",
    "world/handle",
    "replay/file",
    "session/settings",
    "session/def",
    "session/handle",
    "session/seats",
    "session/network",
    "session/udp",
    "session/relay",
    "session/keys",
    "session/host_migration",
    "session/messages",
    "session/notice",
    "session/stats",
    "session/profile",
    "session/events",
    "session/view",
    "session/prediction",
    "session/debug_draw",
    "session/recording",
    "session/clips",
    "session/link",
    "session/virtual_match",
    "replay/fuzz",
];

/// Typedefs that have constants and are not enums.
const NUMBERS: [&str; 2] = ["LksAxis", "LksFx"];

/// Marks the place of the chapters in the template.
const CHAPTERS_MARK: &str = "@CHAPTERS@\n";
/// Marks the place of the list of chapters.
const CONTENTS_MARK: &str = "@CONTENTS@\n";

pub(crate) fn generate() -> Result<String> {
    let ffi = root().join("ffi");
    let config =
        cbindgen::Config::from_file(ffi.join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let (mut contents, mut chapters) = (String::new(), String::new());
    check_that_each_chapter_is_listed(&ffi.join("src"))?;
    for chapter in CHAPTERS {
        let path = ffi.join(format!("src/{chapter}.rs"));
        let source = parse(&path)?;
        let title = prose(&source).next().with_context(|| format!("{chapter}.rs has no title"))?;
        check_enums(&source)?;
        contents += &format!(" *   {title}\n");
        chapters += &heading(&source);
        chapters += &declarations(&path, &source, config.clone())?;
        let macros = path.with_extension("h");
        if macros.exists() {
            chapters += &(read(&macros)? + "\n");
        }
    }
    let template = read(&ffi.join("lockstride.h.in"))?;
    Ok(template.replace(CONTENTS_MARK, &contents).replace(CHAPTERS_MARK, &chapters))
}

/// A public file that is not listed would export functions that the header lacks.
fn check_that_each_chapter_is_listed(source: &Path) -> Result<()> {
    for folder in public_modules(&source.join("lib.rs"))? {
        for file in public_modules(&source.join(&folder).join("mod.rs"))? {
            let chapter = format!("{folder}/{file}");
            ensure!(CHAPTERS.contains(&&*chapter), "add {chapter} to `CHAPTERS` in {}", file!());
        }
    }
    Ok(())
}

/// A list of constants that is missing from the table would be a bare integer in C# and C++.
fn check_enums(source: &syn::File) -> Result<()> {
    for item in &source.items {
        if let Item::Const(constant) = item
            && let Type::Path(kind) = &*constant.ty
            && let Some(kind) = kind.path.get_ident().map(ToString::to_string)
            && kind.starts_with("Lks")
            && !NUMBERS.contains(&&*kind)
        {
            let name = constant.ident.to_string();
            ensure!(
                enum_prefix(&kind).is_some_and(|prefix| name.starts_with(prefix)),
                "`ENUMS` in xtask/src/declarations.rs needs {kind}, with a prefix of {name}"
            );
        }
    }
    Ok(())
}

fn public_modules(path: &Path) -> Result<Vec<String>> {
    let name = |item: &Item| match item {
        Item::Mod(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        _ => None,
    };
    Ok(parse(path)?.items.iter().filter_map(name).collect())
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub(crate) fn parse(path: &Path) -> Result<syn::File> {
    syn::parse_file(&read(path)?).with_context(|| format!("cannot parse {}", path.display()))
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The lines of a module's own comment.
fn prose(source: &syn::File) -> impl Iterator<Item = String> {
    let comments = source.attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
    comments.filter_map(|comment| match &comment.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => {
            let line = line.value();
            Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
        }
        _ => None,
    })
}

fn heading(source: &syn::File) -> String {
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

fn declarations(path: &Path, source: &syn::File, mut config: cbindgen::Config) -> Result<String> {
    // cbindgen leaves out a type that no function of the same module uses.
    config.export.include = source.items.iter().filter_map(declared_type).collect();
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
    for name in source.items.iter().filter_map(declared_value) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let is_declared = code.any(|line| line.split(|c| !is_word(c)).any(|word| word == name));
        ensure!(is_declared, "cbindgen left out {name}");
    }
    Ok(format!("{}\n\n", text.trim()))
}

fn declared_type(item: &Item) -> Option<String> {
    match item {
        Item::Struct(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        Item::Type(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        _ => None,
    }
}

fn declared_value(item: &Item) -> Option<String> {
    match item {
        Item::Const(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        Item::Fn(it) if is_public(&it.vis) => Some(it.sig.ident.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_folder_imports_only_from_those_before_it() {
        let folders =
            ["boundary", "math", "collision", "character", "body", "world", "replay", "session"];
        let source = root().join("ffi/src");
        assert_eq!(public_modules(&source.join("lib.rs")).unwrap().len(), folders.len());
        for (index, folder) in folders.iter().enumerate() {
            for file in fs::read_dir(source.join(folder)).unwrap() {
                let path = file.unwrap().path();
                let text = read(&path).unwrap();
                for later in &folders[index + 1..] {
                    assert!(!text.contains(&format!("crate::{later}")), "{path:?} uses {later}");
                }
            }
        }
    }

    #[test]
    fn a_list_of_constants_must_be_in_the_table_of_enums() {
        let check = |source: &str| check_enums(&syn::parse_file(source).unwrap());
        check("pub const LKS_MODE_NEW: LksMode = 9;").unwrap();
        assert!(check("pub const LKS_NEW_MODE: LksMode = 9;").is_err());
        assert!(check("pub const LKS_COLOUR_RED: LksColour = 0;").is_err());
    }
}
