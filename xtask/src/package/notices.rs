//! The licences of the crates inside the native library, which must travel with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{cargo, output_of, root};

const START: &str = "# Third-party notices

Lockstride's native library holds Rust's standard library, under the MIT or Apache-2.0 licence, and
the crates below. The licence texts that they come with follow the list.

";

pub(super) fn collect() -> Result<String> {
    let ask = |arguments: &str| {
        output_of(cargo().current_dir(root()).args(arguments.split(' ')).arg("--locked"))
    };
    let tree = ask("tree --package lockstride-ffi --edges normal,no-proc-macro --prefix none")?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = ask("metadata --format-version 1 --filter-platform x86_64-unknown-linux-gnu")?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let (mut notices, mut texts) = (String::from(START), BTreeMap::<String, Vec<String>>::new());
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        // The workspace's own crates are listed with their paths, and so do not match.
        let name = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(name.as_str()) {
            continue;
        }
        notices += &format!("- {name}: {}, {}\n", field("license"), field("repository"));
        for entry in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().to_uppercase();
            if file.starts_with("LICEN") || file.starts_with("COPYING") {
                texts.entry(fs::read_to_string(entry.path())?).or_default().push(name.clone());
            }
        }
    }
    for (text, crates) in texts {
        notices += &format!("\n## {}\n\n````text\n{}\n````\n", crates.join(", "), text.trim_end());
    }
    Ok(notices)
}
