//! The types that a game uses: settings, callbacks, notices, errors, keys and statistics.

mod callbacks;
mod datagram;
mod error;
mod keys;
mod message;
mod notice;
mod prediction;
mod request;
pub(super) mod settings;
mod stats;

pub use callbacks::{Admission, Applicant, InputContext, SessionCallbacks};
pub(crate) use callbacks::{OwnPlayers, byte_command};
pub use datagram::{Datagram, Peer};
pub use error::SessionError;
pub use keys::{ParseKeyError, PrivateKey, PublicKey};
pub use message::{MAX_MESSAGE_BYTES, Message, Recipients, Undelivered};
pub use notice::{Cause, Desync, Disconnect, Notice, Phase};
pub use prediction::PredictionMode;
pub use request::{JoinRequest, Ticket};
pub use settings::SessionSettings;
pub use stats::{PeerInfo, Stats};

pub(crate) use datagram::PACKET_MARK;
pub(crate) use error::check_length;
