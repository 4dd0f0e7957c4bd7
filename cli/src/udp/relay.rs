//! `--relay`: opening a transport with or without one, and the news of invitations and routes.

use std::fmt;
use std::net::SocketAddr;

use lockstride::net::{Peer, Phase};
use lockstride::session::Session;
use lockstride_udp::{Invitation, Relay, RelayFault, Route, UdpError, UdpTransport, resolve};

use crate::error::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct RelayArgument {
    /// Play through home routers, by an invitation, with the help of this TURN server. Its port is
    /// 3478 unless one is given
    #[arg(long, value_name = "USER:PASSWORD@HOST")]
    relay: Option<Relay>,
}

/// What a client dialled first, as a message names it.
#[derive(Clone, Copy)]
pub(crate) enum Dialled {
    Server(SocketAddr),
    Invitation,
    /// This machine began as the host.
    Successor,
}

impl fmt::Display for Dialled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Server(address) => address.fmt(formatter),
            Self::Invitation | Self::Successor => formatter.write_str("the host"),
        }
    }
}

impl RelayArgument {
    #[cfg(feature = "window")]
    pub(crate) fn is_given(&self) -> bool {
        self.relay.is_some()
    }

    /// Gives the transport, and a line that says where it listens.
    pub(crate) fn listen(&self, address: SocketAddr) -> Result<(UdpTransport, String)> {
        let udp = match &self.relay {
            Some(relay) => UdpTransport::listen_with_relay(relay),
            None => UdpTransport::listen(address),
        };
        let mut udp = udp.map_err(Error::unusable)?;
        udp.set_host_migration(true);
        let line = match &self.relay {
            Some(relay) => format!("Asking the relay at {} for an invitation", relay.address()),
            None => format!("Listening on {}", udp.local_address()),
        };
        Ok((udp, line))
    }

    /// `words` are an address, or else an invitation, which a shell splits if it has spaces.
    pub(crate) fn connect(&self, words: &[String]) -> Result<(UdpTransport, Dialled)> {
        let text = words.join(" ");
        if let Some(relay) = &self.relay {
            if text.parse::<SocketAddr>().is_ok() {
                return Err(Error::unusable("with --relay, give the host's invitation"));
            }
            let invitation = text.parse().map_err(Error::unusable)?;
            let udp =
                UdpTransport::connect_with_relay(relay, invitation).map_err(Error::unusable)?;
            return Ok((udp, Dialled::Invitation));
        }
        let address = match words {
            [word] => resolve(word),
            _ if text.parse::<Invitation>().is_ok() => Err(UdpError::NoRelay),
            _ => Err(UdpError::BadAddress(text)),
        };
        let mut udp = address.and_then(UdpTransport::connect).map_err(|cause| match cause {
            UdpError::NoRelay => {
                Error::unusable("an invitation needs the same --relay as its host")
            }
            cause => Error::unusable(cause),
        })?;
        udp.set_host_migration(true);
        // Where `0.0.0.0` was typed, this is loopback.
        let address = udp.address_of(0).expect("peer 0 was dialled");
        Ok((udp, Dialled::Server(address)))
    }
}

/// What has been told of a transport's relay.
#[derive(Default)]
pub(crate) struct RelayNews {
    has_started: bool,
    is_successor: bool,
    fault: Option<RelayFault>,
    invitation: Option<Invitation>,
    routes: Vec<(Peer, Route)>,
}

impl RelayNews {
    /// Gives a line for each change. It fails on a fault that keeps the match from starting.
    pub(crate) fn poll(&mut self, udp: &UdpTransport, session: &Session) -> Result<Vec<String>> {
        let (mut lines, fault) = (Vec::new(), udp.relay_fault());
        if std::mem::replace(&mut self.fault, fault) != fault {
            lines.push(match fault {
                Some(fault) if !self.has_started => return Err(Error::unusable(fault)),
                Some(fault) => format!("Still trying: {fault}"),
                None => "The relay works again".into(),
            });
        }
        let Some(invitation) = udp.invitation() else {
            let is_successor = session.is_authority() && session.epoch() > 0;
            if !std::mem::replace(&mut self.is_successor, is_successor)
                && is_successor
                && fault.is_none()
            {
                lines.push(format!("Newcomers join at {}", udp.local_address()));
            }
            return Ok(lines);
        };
        self.has_started |= session.phase() == Phase::Running;
        if session.is_authority() && self.invitation.replace(invitation) != Some(invitation) {
            lines.push(format!("Invitation: {invitation}"));
        }
        let told = std::mem::take(&mut self.routes);
        for peer in session.peers() {
            let Some(route) = udp.route_of(peer.peer) else { continue };
            self.routes.push((peer.peer, route));
            if !told.contains(&(peer.peer, route)) {
                let other = match peer.players.first() {
                    _ if !session.is_authority() => "the host".into(),
                    player => player.map_or("a spectator".into(), ToString::to_string),
                };
                let route = if route == Route::Direct { "direct" } else { "relayed" };
                lines.push(format!("Route to {other}: {route}"));
            }
        }
        Ok(lines)
    }
}
