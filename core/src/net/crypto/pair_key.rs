//! Static-static Diffie-Hellman: a key that two machines share without a handshake, since each has
//! been told the other's public key.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use blake2::Blake2sMac256;
use blake2::digest::{KeyInit, Mac};
use snow::params::CipherChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types;

use super::TAG_BYTES;
use super::proofs::dh;
use crate::net::PrivateKey;
use crate::net::wire::Malformed;

#[derive(Clone, Copy)]
pub(crate) struct PairKey([u8; 32]);

impl PairKey {
    pub(crate) fn new(ours: &PrivateKey, theirs: &[u8; 32]) -> Self {
        Self(dh(ours, theirs).expect("X25519 takes any 32 bytes"))
    }

    /// The pair's key outlasts a restart, so a counter could repeat as a nonce. Each message has a
    /// key of its own instead, from the random salt in its header.
    fn cipher(&self, header: &[u8]) -> Box<dyn types::Cipher> {
        let mac = Blake2sMac256::new_from_slice(&self.0).expect("BLAKE2s takes 32 bytes of key");
        let key = mac.chain_update(b"lockstride gossip").chain_update(header).finalize();
        let cipher = DefaultResolver.resolve_cipher(&CipherChoice::ChaChaPoly);
        let mut cipher = cipher.expect("it is built in");
        cipher.set(&key.into_bytes().into());
        cipher
    }

    /// Appends `header`, the encrypted `plaintext` and a tag. `context` is authenticated but not
    /// sent.
    pub(crate) fn seal(&self, header: &[u8], context: &[u8], plaintext: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(header);
        let start = out.len();
        out.resize(start + plaintext.len() + TAG_BYTES, 0);
        self.cipher(header).encrypt(0, context, plaintext, &mut out[start..]);
    }

    pub(crate) fn open(
        &self,
        header: &[u8],
        context: &[u8],
        sealed: &[u8],
    ) -> Result<Vec<u8>, Malformed> {
        let mut plaintext = vec![0; sealed.len().checked_sub(TAG_BYTES).ok_or(Malformed)?];
        self.cipher(header).decrypt(0, context, sealed, &mut plaintext)?;
        Ok(plaintext)
    }
}
