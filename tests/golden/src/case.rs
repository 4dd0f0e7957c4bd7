//! What a golden case gives.

use lockstride::math::{Fx, Quat, Vec3};
use xxhash_rust::xxh3::Xxh3Default;

/// A hash of everything that a case computed, and what came of it in words.
pub(crate) struct Case {
    pub(crate) hash: u64,
    pub(crate) outcome: String,
}

/// A case's name, and how to run it.
pub(crate) type Named = (&'static str, fn() -> crate::Result<Case>);

#[derive(Default)]
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub(crate) fn words(&mut self, words: &[u64]) {
        words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
    }

    pub(crate) fn numbers(&mut self, numbers: &[Fx]) {
        numbers.iter().for_each(|number| self.bytes(&number.raw().to_le_bytes()));
    }

    pub(crate) fn vectors(&mut self, vectors: &[Vec3]) {
        vectors.iter().for_each(|vector| self.numbers(&vector.to_array()));
    }

    pub(crate) fn rotations(&mut self, rotations: &[Quat]) {
        rotations.iter().for_each(|rotation| self.numbers(&rotation.to_array()));
    }

    pub(crate) fn finish(&self, outcome: String) -> crate::Result<Case> {
        Ok(Case { hash: self.0.digest(), outcome })
    }
}

/// From centimetres.
pub(crate) fn cm(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}
