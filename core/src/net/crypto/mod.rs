//! The Noise handshake, and the cipher of an open connection.
//!
//! The primitives and the handshake come from `snow` and the RustCrypto crates. This module only
//! feeds them randomness, since `core` has no source of its own.

mod csprng;
mod noise;
mod pair_key;
pub(crate) mod proofs;

pub(crate) use csprng::Csprng;
pub(crate) use noise::{Cipher, Initiator, TAG_BYTES, respond};
pub(crate) use pair_key::PairKey;
