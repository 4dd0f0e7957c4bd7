//! `cargo xtask surface`: the lists of what the crate `lockstride` and the C header promise.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::declarations::{Function, Header, Variable};
use crate::{cargo, root};

/// Marker traits that nobody relies on, and that come and go with the compiler.
const UNLISTED_TRAITS: [&str; 7] = [
    "Freeze",
    "RefUnwindSafe",
    "StructuralPartialEq",
    "TrivialClone",
    "Unpin",
    "UnsafeUnpin",
    "UnwindSafe",
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Change nothing, and fail if the list is out of date
    #[arg(long)]
    check: bool,
    /// Let lines go that no release has had, or whose change breaks no program
    #[arg(long, conflicts_with = "check")]
    allow_removals: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    update("tests/surface/c.txt", &list_c()?, arguments)?;
    update("tests/surface/rust.txt", &list_rust()?, arguments)
}

fn update(list: &str, found: &str, arguments: &Arguments) -> Result<()> {
    let path = root().join(list);
    let listed = fs::read_to_string(&path).with_context(|| format!("cannot read {list}"))?;
    let gone = missing(&listed, found);
    ensure!(
        gone.is_empty() || arguments.allow_removals,
        "{list} promises these, and they are gone:\n{gone}"
    );
    if arguments.check {
        let new = missing(found, &listed);
        ensure!(new.is_empty(), "run `cargo xtask surface` to promise these for good:\n{new}");
        return Ok(());
    }
    fs::write(&path, found).with_context(|| format!("cannot write {list}"))
}

/// The lines of `these` that `from` lacks.
fn missing(these: &str, from: &str) -> String {
    let from: BTreeSet<_> = from.lines().collect();
    these.lines().filter(|line| !from.contains(line)).map(|line| format!("  {line}\n")).collect()
}

/// Leaves out offsets, which `ffi/tests/c/layout.txt` holds.
fn list_c() -> Result<String> {
    let kind = |it: &Variable| {
        let length = it.length.map(|length| format!("[{length}]")).unwrap_or_default();
        let constness = if it.is_const { "const " } else { "" };
        format!("{constness}{}{}{length}", it.kind, "*".repeat(it.stars))
    };
    let signature = |it: &Function| {
        let parameters: Vec<_> = it.parameters.iter().map(kind).collect();
        format!("{}({}): {}\n", it.result.name, parameters.join(", "), kind(&it.result))
    };
    let header = Header::committed()?;
    let mut lines: BTreeSet<_> =
        header.functions.iter().chain(&header.callbacks).map(signature).collect();
    lines.extend(header.constants.iter().map(|it| format!("{} = {}\n", it.name, it.value)));
    lines.extend(header.aliases.iter().map(|(it, _)| format!("{}: {}\n", it.name, kind(it))));
    for owner in &header.structs {
        let fields = owner.fields.iter().filter(|field| !field.name.starts_with("reserved"));
        lines.extend(fields.map(|it| format!("{}.{}: {}\n", owner.name, it.name, kind(it))));
    }
    Ok(lines.into_iter().collect())
}

fn list_rust() -> Result<String> {
    // A folder of its own, since build scripts run again whenever `RUSTC_BOOTSTRAP` changes.
    let target = root().join("target/surface");
    let mut rustdoc = cargo();
    rustdoc.current_dir(root()).env("RUSTC_BOOTSTRAP", "1");
    rustdoc.args(["rustdoc", "--quiet", "--locked", "--package", "lockstride", "--lib"]);
    rustdoc.arg("--target-dir").arg(&target);
    crate::run(rustdoc.args(["--", "-Zunstable-options", "--output-format=json"]))?;

    let api = public_api::Builder::from_rustdoc_json(target.join("doc/lockstride.json"))
        .omit_blanket_impls(true)
        .build()
        .context("cannot read rustdoc's JSON; this compiler may need a newer `public-api`")?;

    // A trait's `impl` line says all that the lines of its methods and constants would.
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: BTreeSet<_> =
        api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let (mut list, mut seen) = (String::new(), BTreeSet::new());
    for item in api.items() {
        let line = without_paths(&item.to_string());
        let is_implied = (line.starts_with("pub fn") || line.starts_with("pub const"))
            && item.parent_id().is_some_and(|parent| trait_impls.contains(&parent));
        let is_unlisted = line.starts_with("impl")
            && (!is_trait_impl(&line)
                || line.split([' ', '!']).any(|word| UNLISTED_TRAITS.contains(&word)));
        if !is_implied && !is_unlisted && seen.insert(line.clone()) {
            list += &line;
            list.push('\n');
        }
    }
    Ok(list)
}

/// Drops the crate's name, and the modules of other crates' items, which move between their releases.
fn without_paths(line: &str) -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let shorten = |path: &str| match (path.strip_prefix("lockstride::"), path.rsplit_once("::")) {
        (Some(ours), _) => ours.to_owned(),
        (None, Some((modules, name))) if modules.starts_with(char::is_lowercase) => name.to_owned(),
        _ => path.to_owned(),
    };
    line.split_inclusive(|letter| !is_in_path(letter)).map(shorten).collect()
}
