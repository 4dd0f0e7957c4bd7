//! The protocol under a [`Session`](crate::session::Session), and a link simulator to test it with.
//!
//! There are no sockets and no clock here: datagrams and the time come in as arguments, and
//! datagrams and notices are polled out. The authority seals one input set per tick and never rolls
//! back. A client runs ahead on guesses, and simulates again when a sealed tick differs from one.

mod arrivals;
mod authority;
mod callbacks;
mod client;
mod closing;
mod congestion;
mod connection;
mod crypto;
mod endpoint;
mod error;
mod estimate;
mod health;
mod input;
mod link;
mod notice;
mod request;
mod round_trip;
mod settings;
mod stats;
mod stream;
mod timeline;
mod transfer;
mod wire;

pub use callbacks::{Admission, Applicant, InputContext, SessionCallbacks};
pub use crypto::{ParseKeyError, PrivateKey, PublicKey};
pub use endpoint::{Datagram, Peer};
pub use error::SessionError;
pub use link::{Link, LinkSettings};
pub use notice::{Cause, Desync, Disconnect, Notice, Phase};
pub use request::{JoinRequest, Ticket};
pub use settings::{MAX_COMMAND_BYTES, MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES, SessionSettings};
pub use stats::{PeerInfo, Stats};

pub(crate) use authority::{Authority, Source};
pub(crate) use callbacks::{Hooks, Observer};
pub(crate) use client::Client;
pub(crate) use endpoint::Endpoint;
pub(crate) use error::check_length;
