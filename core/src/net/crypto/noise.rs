//! The Noise NX handshake, and the cipher that it leaves: <https://noiseprotocol.org/noise.html>.
//!
//! The client sends an ephemeral key. The authority answers with its own, and with its static one.
//! So the client knows whom it is talking to before it says anything private, and a static key that
//! is stolen later opens no recorded traffic.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{Builder, HandshakeState, StatelessTransportState, types};

use super::Csprng;
use crate::net::wire::Malformed;
use crate::net::{PrivateKey, PublicKey};

const PROTOCOL: &str = "Noise_NX_25519_ChaChaPoly_BLAKE2s";
pub(crate) const TAG_BYTES: usize = 16;
/// Two keys and two tags: what the longer message adds to its payload.
const MESSAGE_OVERHEAD_BYTES: usize = 2 * 32 + 2 * TAG_BYTES;

/// `snow`'s own primitives, with our randomness.
struct Resolver(Csprng);

impl CryptoResolver for Resolver {
    fn resolve_rng(&self) -> Option<Box<dyn types::Random>> {
        Some(Box::new(self.0.clone()))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn types::Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn types::Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn types::Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

impl types::Random for Csprng {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        self.fill(bytes);
        Ok(())
    }
}

impl From<snow::Error> for Malformed {
    fn from(_: snow::Error) -> Self {
        Self
    }
}

/// The responder is the end that has a `key`.
fn begin(csprng: &mut Csprng, prologue: &[u8], key: Option<&PrivateKey>) -> HandshakeState {
    let resolver = Box::new(Resolver(Csprng::new(csprng.next_bytes())));
    let build = || {
        let builder = Builder::with_resolver(PROTOCOL.parse()?, resolver).prologue(prologue)?;
        match key {
            Some(key) => builder.local_private_key(&key.0)?.build_responder(),
            None => builder.build_initiator(),
        }
    };
    build().expect("the protocol's primitives are built in")
}

fn write(state: &mut HandshakeState, payload: &[u8]) -> Vec<u8> {
    let mut message = vec![0; payload.len() + MESSAGE_OVERHEAD_BYTES];
    let length = state.write_message(payload, &mut message).expect("it is our turn, and it fits");
    message.truncate(length);
    message
}

fn read(state: &mut HandshakeState, message: &[u8]) -> Result<Vec<u8>, Malformed> {
    let mut payload = vec![0; message.len()];
    let length = state.read_message(message, &mut payload)?;
    payload.truncate(length);
    Ok(payload)
}

/// The client's half.
pub(crate) struct Initiator {
    /// `None` once the handshake has finished.
    state: Option<HandshakeState>,
    pub message: Vec<u8>,
}

impl Initiator {
    /// Both ends must give the same `prologue`, or the handshake fails.
    pub(crate) fn new(csprng: &mut Csprng, prologue: &[u8]) -> Self {
        let mut state = begin(csprng, prologue, None);
        Self { message: write(&mut state, &[]), state: Some(state) }
    }

    /// Reads the authority's answer, and gives the cipher, the authority's key and the payload.
    /// After a forged answer the handshake is still ready for the real one.
    pub(crate) fn finish(
        &mut self,
        answer: &[u8],
    ) -> Result<(Cipher, PublicKey, Vec<u8>), Malformed> {
        let payload = read(self.state.as_mut().ok_or(Malformed)?, answer)?;
        let state = self.state.take().ok_or(Malformed)?;
        let key = state.get_remote_static().and_then(|key| key.try_into().ok()).ok_or(Malformed)?;
        Ok((Cipher::new(state)?, PublicKey(key), payload))
    }
}

/// The authority's half: the cipher, and the answer that carries `payload`.
pub(crate) fn respond(
    csprng: &mut Csprng,
    key: &PrivateKey,
    prologue: &[u8],
    message: &[u8],
    payload: &[u8],
) -> Result<(Cipher, Vec<u8>), Malformed> {
    let mut state = begin(csprng, prologue, Some(key));
    read(&mut state, message)?;
    let answer = write(&mut state, payload);
    Ok((Cipher::new(state)?, answer))
}

/// ChaCha20-Poly1305 with a key for each direction. A packet's number is its nonce.
pub(crate) struct Cipher {
    transport: StatelessTransportState,
    /// The same at both ends, and different for every other pair of ends.
    handshake_hash: [u8; 32],
}

impl Cipher {
    fn new(state: HandshakeState) -> Result<Self, Malformed> {
        let handshake_hash = state.get_handshake_hash().try_into().map_err(|_| Malformed)?;
        Ok(Self { transport: state.into_stateless_transport_mode()?, handshake_hash })
    }

    /// Appends the header, which stays readable, then the encrypted `plaintext` and a tag over
    /// both.
    pub(crate) fn seal(&self, number: u64, header: &[u8], plaintext: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(header);
        let start = out.len();
        out.resize(start + plaintext.len() + TAG_BYTES, 0);
        self.transport
            .write_message_with_additional_data(number, header, plaintext, &mut out[start..])
            .expect("a packet is shorter than a Noise message, and numbers do not run out");
    }

    pub(crate) fn open(
        &self,
        number: u64,
        header: &[u8],
        sealed: &[u8],
        plaintext: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        plaintext.resize(sealed.len().checked_sub(TAG_BYTES).ok_or(Malformed)?, 0);
        self.transport.read_message_with_additional_data(number, header, sealed, plaintext)?;
        Ok(())
    }

    /// For channel binding: what makes a proof useless on any other connection.
    pub(super) fn handshake_hash(&self) -> &[u8; 32] {
        &self.handshake_hash
    }
}
