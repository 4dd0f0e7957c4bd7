//! A cryptographically secure random generator (CSPRNG): keyed BLAKE2s in counter mode, keyed with
//! the entropy that the game passes in.

use blake2::Blake2sMac256;
use blake2::digest::{KeyInit, Mac};

#[derive(Clone)]
pub(crate) struct Csprng {
    key: [u8; 16],
    drawn: u64,
}

impl Csprng {
    pub(crate) fn new(entropy: [u8; 16]) -> Self {
        Self { key: entropy, drawn: 0 }
    }

    pub(crate) fn fill(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(32) {
            self.drawn += 1;
            let block = mac(&self.key, &self.drawn.to_le_bytes()).finalize().into_bytes();
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }

    pub(crate) fn next_bytes<const BYTES: usize>(&mut self) -> [u8; BYTES] {
        let mut bytes = [0; BYTES];
        self.fill(&mut bytes);
        bytes
    }

    pub(crate) fn next_u64(&mut self) -> u64 {
        u64::from_le_bytes(self.next_bytes())
    }
}

/// `key` has at most 32 bytes.
pub(super) fn mac(key: &[u8], message: &[u8]) -> Blake2sMac256 {
    Blake2sMac256::new_from_slice(key).expect("BLAKE2s takes 32 bytes of key").chain_update(message)
}
