//! The transport's part in host migration: it gives the session addresses, and dials the others'.
//!
//! With a relay, an address is the machine's own invitation. Without one, it is the IP address and
//! port at which the host sees the machine, as 16 bytes of IPv6 and 2 of port.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Instant;

use lockstride::net::Peer;
use lockstride::session::Session;

use super::UdpTransport;
use crate::Invitation;

impl UdpTransport {
    /// Lets a client take over when a player's host leaves. Set it on the host and on each client,
    /// before a session's first frame. It starts as on with a relay, and as off without.
    pub fn set_host_migration(&mut self, is_on: bool) {
        self.has_host_migration = is_on;
    }

    /// Whether this transport gives its sessions the addresses for host migration.
    pub fn host_migration(&self) -> bool {
        self.has_host_migration
    }

    /// Does that part of a frame. [`update`](Self::update) and [`flush`](Self::flush) call it, so it
    /// is only for a frame that moves single datagrams, after the session's update.
    pub fn exchange_addresses(&mut self, session: &mut Session) {
        const FITS: &str = "a session takes addresses of 256 bytes";
        if !self.has_host_migration {
            return;
        }
        if self.traversal.is_none() {
            session.set_local_address(&[]).expect(FITS);
            self.connected.clear();
            self.connected.extend(session.peers().map(|info| info.peer));
            for &peer in &self.connected {
                if let Some(address) = self.address_of(peer) {
                    session.set_peer_address(peer, &encode(address)).expect(FITS);
                }
            }
        } else if let Some(invitation) = self.invitation() {
            session.set_local_address(&invitation.to_bytes()).expect(FITS);
        }
        while let Some(address) = session.poll_dial() {
            if let Some(peer) = self.dial_contact(&address, session) {
                session.handle_dial(&address, peer);
            }
        }
    }

    /// The bytes are another player's, so they may be anything.
    fn dial_contact(&mut self, bytes: &[u8], session: &Session) -> Option<Peer> {
        if let Some(traversal) = &mut self.traversal {
            let invitation = Invitation::from_bytes(bytes.try_into().ok()?);
            return traversal.dial(invitation, Instant::now()).ok();
        }
        let address = decode(bytes).filter(|_| self.peers.can_dial_more())?;
        // A distant host's loopback is not this machine's.
        let is_distant = |peer| self.address_of(peer).is_some_and(|it| !it.ip().is_loopback());
        let has_distant_host =
            !session.is_authority() && session.peers().any(|it| is_distant(it.peer));
        if address.ip().is_loopback() && has_distant_host {
            return None;
        }
        self.dial(address).ok()
    }
}

fn encode(address: SocketAddr) -> [u8; 18] {
    let ip = match address.ip() {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    let mut bytes = [0; 18];
    bytes[..16].copy_from_slice(&ip.octets());
    bytes[16..].copy_from_slice(&address.port().to_be_bytes());
    bytes
}

/// `None` unless the address is that of one machine.
fn decode(bytes: &[u8]) -> Option<SocketAddr> {
    let [ip @ .., high, low]: [u8; 18] = bytes.try_into().ok()?;
    let ip = Ipv6Addr::from(ip).to_canonical();
    let is_usable = match ip {
        IpAddr::V4(ip) => !ip.is_broadcast(),
        // Such an address needs a scope, which differs from machine to machine.
        IpAddr::V6(ip) => !ip.is_unicast_link_local(),
    };
    let address = SocketAddr::new(ip, u16::from_be_bytes([high, low]));
    (is_usable && !ip.is_multicast() && !ip.is_unspecified()).then_some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_address_of_one_machine_is_read_back() {
        let read_back =
            |text: &str| decode(&encode(text.parse().unwrap())).map(|it| it.to_string());
        for text in ["192.0.2.7:7777", "[2001:db8::7]:65535"] {
            assert_eq!(read_back(text).as_deref(), Some(text));
        }
        for text in ["0.0.0.0:1", "[::]:1", "255.255.255.255:1", "224.0.0.1:1", "[fe80::1]:1"] {
            assert_eq!(read_back(text), None, "{text}");
        }
        assert_eq!(decode(&[1; 17]), None);
    }
}
