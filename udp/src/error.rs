//! Why a transport could not be opened, or an address used.

use std::io;
use std::net::SocketAddr;

use crate::ParseInvitationError;

/// A failure to set a transport up. A datagram that cannot be sent is no error: it is lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UdpError {
    /// The text is empty, or has an IPv6 address whose brackets are missing.
    #[error(
        "`{0}` is not an address: write HOST:PORT, with an IPv6 host in brackets, as in [::1]:7777"
    )]
    BadAddress(String),
    /// The port in an address is not a number that a port can have.
    #[error("the port must be a number from 0 to 65535, and is `{0}`")]
    BadPort(String),
    /// A host name has no address.
    #[error("no such host as `{host}`: {cause}")]
    NoSuchHost {
        /// The name.
        host: String,
        /// What the resolver said.
        cause: io::Error,
    },
    /// The socket could not be opened, as when another program has its port.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The local address.
        address: SocketAddr,
        /// What the operating system said.
        cause: io::Error,
    },
    /// Nothing that this transport sends could reach the address.
    #[error("cannot reach {address}: {cause}")]
    Unreachable {
        /// The address that was dialled.
        address: SocketAddr,
        /// Why not.
        cause: &'static str,
    },
    /// The text of a relay lacks a part.
    #[error("the relay {0}: write USER:PASSWORD@HOST:PORT")]
    BadRelay(&'static str),
    /// The text is not an invitation.
    #[error(transparent)]
    BadInvitation(#[from] ParseInvitationError),
    /// An invitation was given where there is no relay to reach it through.
    #[error("an invitation works only through a relay, and none was named")]
    NoRelay,
    /// A relay was named in a build that cannot use one.
    #[error("this build cannot use a relay: build it with the cargo feature `relay`")]
    BuiltWithoutRelay,
    /// A transport with a relay has 1,024 peers in use already.
    #[error("cannot dial another invitation: this transport has too many peers")]
    TooManyPeers,
    /// The operating system's random source failed.
    #[error("cannot get random numbers: {0}")]
    Random(io::Error),
}
