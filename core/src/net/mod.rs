//! The protocol under a [`Session`](crate::session::Session), and a link simulator to test it with.
//!
//! There are no sockets and no clock here: datagrams and the time come in as arguments, and
//! datagrams and notices are polled out. The authority seals (confirms) one input set per tick and
//! never rolls back. A client runs ahead on predicted input, and rolls back when a sealed tick
//! differs from its prediction.

// Each module uses only those above it.

// The public types.
mod api;
// The bytes of each message.
mod wire;

// What the parts of a session share.
mod crypto;
mod endpoint;
mod observer;

// The transport: reliable streams over encrypted, paced packets.
mod congestion;
mod stream;

mod connection;

// From a device to a tick, with input prediction.
mod input;

// What host migration keeps on either end.
mod succession;

// The two ends.
mod authority;
mod client;

mod link_simulator;

pub use api::PredictionMode;
pub use api::settings::{
    MAX_ADDRESS_BYTES, MAX_COMMAND_BYTES, MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES,
};
pub use api::{
    Admission, Applicant, Cause, Datagram, Desync, Disconnect, InputContext, JoinRequest, Notice,
    ParseKeyError, Peer, PeerInfo, Phase, PrivateKey, PublicKey, SessionCallbacks, SessionError,
    SessionSettings, Stats, Ticket,
};
pub use api::{MAX_MESSAGE_BYTES, Message, Recipients, Undelivered};
pub use link_simulator::{Link, LinkSettings};

pub(crate) use api::{OwnPlayers, byte_command, check_length};
pub(crate) use authority::{Authority, Source};
pub(crate) use client::Client;
pub(crate) use crypto::proofs::Password;
pub(crate) use endpoint::Endpoint;
pub(crate) use observer::{Hooks, Observer};
pub(crate) use succession::Succession;
