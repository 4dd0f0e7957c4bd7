//! The colliders and characters that a character has been told to pass through.

use super::Space;

impl Space {
    /// Sets whether two ids, of which at least one is a character's, pass through each other.
    pub(crate) fn set_pair_ignored(&mut self, [a, b]: [u64; 2], is_ignored: bool) {
        let (pairs, pair) = (&mut self.scene.ignored_pairs, [a.min(b), a.max(b)]);
        match (pairs.binary_search(&pair), is_ignored) {
            (Ok(place), false) => drop(pairs.remove(place)),
            (Err(place), true) => pairs.insert(place, pair),
            _ => {}
        }
    }

    /// Whether a character passes through the collider or character `other`.
    #[inline]
    pub(crate) fn ignores(&self, character: u64, other: u64) -> bool {
        self.scene.ignores(character, other)
    }
}
