//! Keys, the Noise handshake and the cipher of an open connection.
//!
//! The primitives and the handshake come from `snow` and the RustCrypto crates. What is here only
//! feeds them randomness, since `core` has no source of its own.

mod keys;
mod noise;
mod secrets;

pub use keys::{ParseKeyError, PrivateKey, PublicKey};
pub(crate) use noise::{Cipher, Initiator, TAG_BYTES, respond};
pub(crate) use secrets::Secrets;
