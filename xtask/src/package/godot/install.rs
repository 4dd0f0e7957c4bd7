//! Puts the addon in a project, or updates it there, and leaves the user's own files alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::package::contents::{self, Contents, hash_file};
use crate::package::files::{copy_file, write_file};

/// Makes `addon` a copy of `staged`, and says what it has done. A run that is cut short is finished by
/// the next.
pub(super) fn install(staged: &Path, addon: &Path) -> Result<Vec<String>> {
    let mut now = Contents::read(staged).context("the addon has no list of its contents")?;
    let before = Contents::read(addon);
    let is_ours = |name: &str| before.as_ref().is_some_and(|it| it.is_intact(addon, name));
    let mut report = vec![format!("Lockstride is in {}", addon.display())];

    // The libraries come first, since an open editor may have locked one.
    let (libraries, others): (Vec<_>, Vec<_>) =
        now.files.iter().partition(|it| it.0.starts_with("bin/"));
    for (name, hash) in libraries.into_iter().chain(others) {
        let path = addon.join(name);
        if hash_file(&path).is_ok_and(|found| found == *hash) {
            continue;
        } else if path.exists() && !is_ours(name) {
            let mut backups = (1_u64..).map(|number| addon.join(format!("{name}.{number}.bak")));
            let backup = backups.find(|it| !it.exists()).context("no name is free")?;
            copy_file(&path, &backup)?;
            report.push(format!("Your own version of {name} is now {}", backup.display()));
        }
        // Writing over a library that is loaded would crash the editor, so a new file replaces it.
        let new = addon.join(format!("{name}.new"));
        copy_file(&staged.join(name), &new)?;
        fs::rename(&new, &path).with_context(|| {
            format!(
                "cannot replace {name}; close the editor, which locks it on Windows, and run again"
            )
        })?;
    }

    for (name, hash) in before.iter().flat_map(|it| &it.files) {
        let is_library = name.starts_with("bin/");
        if now.files.contains_key(name) || !is_ours(name) {
            continue;
        } else if is_library && before.as_ref().is_some_and(|it| it.sources == now.sources) {
            now.files.insert(name.clone(), hash.clone());
            continue;
        } else if is_library {
            report.push(format!("Removed {name}, which was of another version; build it again"));
        }
        fs::remove_file(addon.join(name)).with_context(|| format!("cannot remove {name}"))?;
    }
    write_file(&addon.join(contents::FILE), &(serde_json::to_string_pretty(&now)? + "\n"))?;
    report.extend(before.map(|_| "If the editor is open, restart it.".into()));
    Ok(report)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::list_files;

    #[test]
    fn an_update_replaces_only_what_is_ours() {
        let addon = tempfile::tempdir().unwrap();
        let update = |sources: &str, names: &[&str]| {
            let staged = tempfile::tempdir().unwrap();
            names.iter().for_each(|name| write_file(&staged.path().join(name), sources).unwrap());
            Contents::write(staged.path(), sources).unwrap();
            install(staged.path(), addon.path()).unwrap();
            list_files(addon.path()).unwrap().join(" ")
        };
        update("one", &["a.gd", "bin/linux/l", "old.gd"]);
        let both = update("one", &["a.gd", "bin/macos/m", "old.gd"]);
        assert_eq!(both, "a.gd bin/linux/l bin/macos/m contents.json old.gd");

        write_file(&addon.path().join("a.gd"), "edited").unwrap();
        write_file(&addon.path().join("a.gd.uid"), "Godot's").unwrap();
        let later = update("two", &["a.gd", "bin/macos/m"]);
        assert_eq!(later, "a.gd a.gd.1.bak a.gd.uid bin/macos/m contents.json");
        let read = |name| fs::read_to_string(addon.path().join(name)).unwrap();
        assert_eq!(
            [read("a.gd"), read("a.gd.1.bak"), read("bin/macos/m")],
            ["two", "edited", "two"]
        );
    }
}
