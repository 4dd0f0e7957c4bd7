//! XChaCha20-Poly1305 under an invitation's secret, for all that a session does not encrypt itself.
//!
//! A session's handshake does not say who is at the other end, so a relay could answer it and read
//! the match. The relay never learns an invitation, so it can neither open nor forge an envelope.
//!
//! An envelope is a mark, a random nonce of 24 bytes, the ciphertext and a tag of 16 bytes.

use blake2::{Blake2s256, Digest};
use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};

use crate::invitation::Secret;

const NONCE_BYTES: usize = 24;
const TAG_BYTES: usize = 16;

/// What an envelope holds. No STUN message, and no packet of an open connection, starts so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Datagram = 0x10,
    Signal = 0x11,
}

impl Mark {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Datagram, Self::Signal]
            .into_iter()
            .find(|&mark| bytes.first() == Some(&(mark as u8)))
    }
}

/// One side's use of a secret. Each side opens only the other's envelopes, so the relay gains
/// nothing by sending one back.
pub(super) struct Key {
    cipher: XChaCha20Poly1305,
    is_inviter: bool,
}

impl Key {
    pub(super) fn of_inviter(secret: &Secret) -> Self {
        Self { is_inviter: true, ..Self::of_guest(secret) }
    }

    pub(super) fn of_guest(secret: &Secret) -> Self {
        let key = Blake2s256::new_with_prefix("lockstride invitation 1").chain_update(secret);
        Self { cipher: XChaCha20Poly1305::new(&key.finalize()), is_inviter: false }
    }

    pub(super) fn seal<'a>(
        &self,
        mark: Mark,
        contents: &[u8],
        buffer: &'a mut Vec<u8>,
    ) -> Option<&'a [u8]> {
        let nonce: [u8; NONCE_BYTES] = crate::entropy().ok()?;
        buffer.clear();
        buffer.push(mark as u8);
        buffer.extend(nonce.iter().chain(contents));
        let (context, text) =
            ([mark as u8, self.is_inviter.into()], &mut buffer[1 + NONCE_BYTES..]);
        let tag = self.cipher.encrypt_inout_detached(&nonce.into(), &context, text.into()).ok()?;
        buffer.extend(tag);
        Some(buffer)
    }

    /// Leaves the contents in `buffer`, if the other side sealed them.
    pub(super) fn open(&self, envelope: &[u8], buffer: &mut Vec<u8>) -> Option<()> {
        let (&mark, rest) = envelope.split_first()?;
        let (&nonce, rest) = rest.split_first_chunk::<NONCE_BYTES>()?;
        let (text, &tag) = rest.split_last_chunk::<TAG_BYTES>()?;
        text.clone_into(buffer);
        let (context, text) = ([mark, (!self.is_inviter).into()], buffer.as_mut_slice());
        self.cipher.decrypt_inout_detached(&nonce.into(), &context, text.into(), &tag.into()).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_other_side_opens_an_envelope_and_only_whole() {
        let (inviter, guest) = (Key::of_inviter(&[1; 10]), Key::of_guest(&[1; 10]));
        let sealed = guest.seal(Mark::Datagram, b"hello", &mut Vec::new()).unwrap().to_vec();
        let buffer = &mut Vec::new();
        assert!(inviter.open(&sealed, buffer).is_some() && buffer == b"hello");
        assert!(guest.open(&sealed, buffer).is_none());
        assert!(Key::of_inviter(&[2; 10]).open(&sealed, buffer).is_none());
        for place in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[place] ^= 1;
            assert!(inviter.open(&changed, buffer).is_none());
            assert!(inviter.open(&sealed[..place], buffer).is_none());
        }
    }
}
