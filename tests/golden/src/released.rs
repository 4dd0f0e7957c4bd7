//! `released.txt`: the last revision that a release has had, and a hash of each file that one has.
//! No command replaces these, and a test fails if anything else does.

use std::fs;
use std::path::Path;

use lockstride::world::SIMULATION_REVISION;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const LIST: &str = "released.txt";
const HEADING: &str = "SIMULATION_REVISION ";

pub(crate) struct Released {
    pub(crate) revision: u32,
    /// Each path, from the crate's folder, and its hash.
    files: Vec<(String, u64)>,
}

impl Released {
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let text = fs::read_to_string(root.join(LIST))?;
        let mut lines = text.lines();
        let revision = lines.next().and_then(|line| line.strip_prefix(HEADING));
        let file = |line: &str| {
            let (hash, path) = line.split_once("  ")?;
            Some((path.to_owned(), u64::from_str_radix(hash, 16).ok()?))
        };
        let parsed = revision.and_then(|it| it.parse().ok()).zip(lines.map(file).collect());
        let (revision, files) = parsed.ok_or(format!("{LIST} is malformed"))?;
        Ok(Self { revision, files })
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.iter().any(|(listed, _)| listed == path)
    }

    /// The listed files that are not as they were released.
    #[cfg(test)]
    pub(crate) fn altered(&self, root: &Path) -> Vec<&str> {
        let hash_of = |path| fs::read(root.join(path)).ok().map(|bytes| xxh3_64(&bytes));
        let altered = self.files.iter().filter(|(path, hash)| hash_of(path) != Some(*hash));
        altered.map(|(path, _)| path.as_str()).collect()
    }
}

/// Adds to the list, and changes no hash that is in it.
pub(crate) fn release() -> Result<String> {
    let root = Path::new(ROOT);
    let (mut released, mut report) = (Released::read(root)?, String::new());
    for folder in ["kept", "src/kept/games"] {
        for entry in fs::read_dir(root.join(folder))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            let path = format!("{folder}/{name}");
            if !released.has(&path) && name != "mod.rs" && !name.starts_with('.') {
                report += &format!("released {path}\n");
                released.files.push((path.clone(), xxh3_64(&fs::read(root.join(path))?)));
            }
        }
    }
    released.files.sort();
    let lines = released.files.iter().map(|(path, hash)| format!("{hash:016x}  {path}\n"));
    let lines: String = lines.collect();
    fs::write(root.join(LIST), format!("{HEADING}{SIMULATION_REVISION}\n{lines}"))?;
    Ok(report)
}

#[test]
fn no_released_file_or_game_has_been_altered() {
    let released = Released::read(Path::new(ROOT)).unwrap();
    let altered = released.altered(Path::new(ROOT));
    assert!(
        altered.is_empty(),
        "{altered:?} in tests/golden stand for what users have stored and shipped, and must stay as \
         they were released. Restore them from git, and make Lockstride accept them"
    );
}
