//! The licences of the crates inside the library or the command, which must travel with it.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use cargo_metadata::Package;

use super::files::list_files;

const START: &str = "# Third-party notices

Lockstride's native code holds Rust's standard library, under the MIT or Apache-2.0 licence, and, on
one platform or another, the crates below. The licence texts that they come with follow the list.
A crate that offers Apache-2.0 and comes with no text is used under that licence, as in LICENSE-APACHE.

";

pub(super) fn collect(crates: &[Package]) -> Result<String> {
    let (mut notices, mut texts) = (String::from(START), BTreeMap::<String, Vec<String>>::new());
    for package in crates.iter().filter(|package| package.source.is_some()) {
        let name = format!("{} v{}", package.name, package.version);
        let [licence, source] =
            [&package.license, &package.repository].map(|it| it.as_deref().unwrap_or_default());
        notices += &format!("- {name}: {licence}, {source}\n");
        let folder = package.manifest_path.with_file_name("").into_std_path_buf();
        for file in list_files(&folder)?.iter().filter(|file| is_licence(file)) {
            let text = String::from_utf8_lossy(&fs::read(folder.join(file))?).into_owned();
            texts.entry(text).or_default().push(name.clone());
        }
    }
    for (text, crates) in texts {
        notices += &format!("\n## {}\n\n````text\n{}\n````\n", crates.join(", "), text.trim_end());
    }
    Ok(notices)
}

/// Anywhere in a crate, since fonts and borrowed code bring licences of their own.
fn is_licence(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_named_so = name.starts_with("licen") || name.starts_with("copying");
    (is_named_so || path.starts_with("licenses/"))
        && !path.starts_with("tests/")
        && !name.ends_with(".rs")
}
