//! `cargo xtask generate`: the files that are made from source and committed.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{cpp, csharp, header, root, unity_meta};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Change nothing, and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let header = header::generate()?;
    update("include/lockstride.h", &header, arguments.check)?;
    for (name, text) in cpp::generate(&header)? {
        update(&name, &text, arguments.check)?;
    }
    for (name, text) in csharp::generate(&header)? {
        update(&name, &text, arguments.check)?;
    }
    // Last, since other generated files are in the package.
    let package = root().join(unity_meta::PACKAGE);
    if arguments.check { unity_meta::check(&package) } else { unity_meta::write(&package) }
}

fn update(name: &str, wanted: &str, check: bool) -> Result<()> {
    let path = root().join(name);
    if fs::read_to_string(&path).is_ok_and(|found| found == wanted) {
        return Ok(());
    }
    ensure!(!check, "{name} is out of date; run `cargo xtask generate`");
    fs::write(&path, wanted).with_context(|| format!("cannot write {name}"))?;
    println!("wrote {name}");
    Ok(())
}
