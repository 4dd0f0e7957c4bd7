//! What the fuzz targets do. Each has a `run`, which panics on a find and returns whether the input
//! got as far as being simulated, and `seeds` to start from.

use std::path::PathBuf;
use std::{env, fs};

use lockstride::math::Rng;

mod fuzz_input;
mod patched;
mod playground;
pub mod targets;
mod unpacked;

/// Writes a target's seeds into the corpus folder that libFuzzer was given, if it was given one.
/// They are made anew at each start, so they cannot go stale when a format changes.
pub fn plant(seeds: fn() -> Vec<Vec<u8>>, run: fn(&[u8]) -> bool) {
    let Some(corpus) = env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir()) else {
        return;
    };
    for (index, seed) in seeds().iter().enumerate() {
        let path = corpus.join(format!("seed-{index}"));
        fs::write(&path, seed).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(run(seed), "{} is refused before it is simulated", path.display());
    }
}

/// Seeds for a target to which any bytes mean something.
fn random_seeds(count: u64, length: usize) -> Vec<Vec<u8>> {
    let bytes = |mut rng: Rng| (0..length).map(|_| rng.next_u32() as u8).collect();
    (0..count).map(Rng::new).map(bytes).collect()
}
