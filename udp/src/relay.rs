//! The relay that a game names, and the two routes that a datagram can take.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use crate::UdpError;
use crate::address::resolve_with_port;

/// TURN's registered port.
const DEFAULT_PORT: u16 = 3478;
/// STUN's limit on a user name, which also keeps a request within one datagram.
const MAX_USER_BYTES: usize = 508;

/// A TURN server, and the account that the game has on it. There is no default relay.
///
/// As text it is `USER:PASSWORD@HOST:PORT`, where a missing port is 3478. The user may hold a colon,
/// and the password may not. Looking up a host's name blocks.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias("TURN", "STUN"))]
pub struct Relay {
    pub(crate) address: SocketAddr,
    pub(crate) user: String,
    pub(crate) password: String,
}

impl Relay {
    /// Where the relay listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl FromStr for Relay {
    type Err = UdpError;

    fn from_str(text: &str) -> Result<Self, UdpError> {
        let (account, host) = text.trim().rsplit_once('@').unwrap_or_default();
        let (user, password) = account.rsplit_once(':').unwrap_or((account, ""));
        let fault = if user.is_empty() {
            "has no user"
        } else if user.len() > MAX_USER_BYTES {
            "has a user of over 508 bytes"
        } else if password.is_empty() {
            "has no password"
        } else if host.bytes().all(|byte| byte == b':' || byte.is_ascii_digit()) {
            "has no host"
        } else {
            let address = resolve_with_port(host, DEFAULT_PORT)?;
            return Ok(Self { address, user: user.into(), password: password.into() });
        };
        Err(UdpError::BadRelay(fault))
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Relay({}:..@{})", self.user, self.address)
    }
}

/// How datagrams reach a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Straight to the peer's machine.
    Direct,
    /// By way of the relay.
    Relayed,
}

/// What keeps a transport from reaching others through its relay. As text, it is for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RelayFault {
    /// Nothing comes back from the relay.
    #[error("the relay does not answer; is it running, and does this network allow UDP?")]
    Silent,
    /// The relay has no such account.
    #[error("the relay refused the user or the password")]
    WrongAccount,
    /// The relay or the account has as many ports as it may.
    #[error("the relay is full")]
    Full,
    /// The relay gives no port, for some other reason.
    #[error("the relay refused to give a port; its log says why")]
    Refused,
    /// The relay gave a port, and nothing can reach that port from its others.
    #[error("the relay passes nothing between its ports; check allowed-peer-ip and external-ip")]
    NotForwarding,
    /// The invitation that was dialled last came from a machine with another relay.
    #[error("the invitation was made with another relay")]
    OtherRelay,
    /// The invitation that was dialled last has had no answer in 10 s of trying.
    #[error("nobody answers to the invitation; it works only while its host is in the match")]
    Unanswered,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relay_has_an_account_and_a_host() {
        let relay: Relay = " 1767225600:ada:p@ss/w+rd=@127.0.0.2\n".parse().unwrap();
        assert_eq!(format!("{relay:?}"), "Relay(1767225600:ada:..@127.0.0.2:3478)");
        assert_eq!(relay.password, "p@ss/w+rd=");
        assert_eq!("a:b@[::1]:9".parse::<Relay>().unwrap().address().to_string(), "[::1]:9");
        for (text, lack) in [
            ("127.0.0.1", "no user"),
            (":secret@127.0.0.1", "no user"),
            ("game@127.0.0.1", "no password"),
            ("game:secret@", "no host"),
            ("game:secret@:3478", "no host"),
        ] {
            let error = text.parse::<Relay>().unwrap_err().to_string();
            assert!(error.contains(lack) && !error.contains("secret"), "{error}");
        }
    }
}
