//! A level, a snapshot or a replay that one release wrote opens, whole, in every later one.
//!
//! `kept/NAME-N.bin` is a file in version N of its format. `kept/NAME-N.txt` is what the release
//! that wrote it read in it.

mod games;
mod present;
#[cfg(test)]
mod tests;
mod transcript;

use std::fs;
use std::path::Path;

use self::present::Sample;
use crate::Result;
use crate::released::{ROOT, Released};

/// It follows the 8 bytes of the magic number.
fn version_of(file: &[u8]) -> u32 {
    u32::from_le_bytes([file[8], file[9], file[10], file[11]])
}

/// The file and its transcript, from the crate's folder.
fn paths(name: &str, version: u32) -> [String; 2] {
    ["bin", "txt"].map(|extension| format!("kept/{name}-{version}.{extension}"))
}

pub(crate) fn rewrite(is_unreleased: bool) -> Result<String> {
    rewrite_in(Path::new(ROOT), is_unreleased)
}

fn rewrite_in(root: &Path, is_unreleased: bool) -> Result<String> {
    let (released, mut report) = (Released::read(root)?, String::new());
    for Sample { name, file, transcribe } in present::samples()? {
        let [binary, text] = paths(name, version_of(&file));
        let is_free =
            |path: &str| !released.has(path) && (is_unreleased || !root.join(path).exists());
        let mut write = |path: &str, content: &[u8]| -> Result {
            if fs::read(root.join(path)).ok().as_deref() != Some(content) {
                fs::write(root.join(path), content)?;
                report += &format!("wrote {path}\n");
            }
            Ok(())
        };
        if is_free(&binary) {
            write(&binary, &file)?;
        }
        if is_free(&text) {
            write(&text, transcribe(&fs::read(root.join(&binary))?)?.as_bytes())?;
        }
    }
    Ok(report)
}
