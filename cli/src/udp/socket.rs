//! Carries a session's datagrams over UDP, and gives each address a peer number.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use lockstride::net::{Datagram, Peer};
use lockstride::session::Session;

/// More than the session's default `max_packet_bytes`.
const BUFFER_BYTES: usize = 2048;
/// So that a flood cannot keep a frame from running.
const MAX_DATAGRAMS_PER_FRAME: usize = 4096;
/// Past this many addresses, those without a connection are forgotten.
const MAX_ADDRESSES: usize = 4096;

pub(crate) struct Socket {
    socket: UdpSocket,
    addresses: HashMap<Peer, SocketAddr>,
    /// The address that a client dials, which it needs before there is a connection.
    dialled: Option<Peer>,
}

impl Socket {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, addresses: HashMap::new(), dialled: None })
    }

    pub(crate) fn local_address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// The peer number of a server.
    pub(crate) fn dial(&mut self, server: SocketAddr) -> Peer {
        let peer = self.remember(server);
        *self.dialled.insert(peer)
    }

    pub(crate) fn address_of(&self, peer: Peer) -> Option<SocketAddr> {
        self.addresses.get(&peer).copied()
    }

    /// The number is a keyed hash: it is the same after the address has been forgotten, and nobody
    /// can choose an address that has another's.
    fn remember(&mut self, address: SocketAddr) -> Peer {
        let peer = self.addresses.hasher().hash_one((address.ip(), address.port()));
        self.addresses.insert(peer, address);
        peer
    }

    pub(super) fn receive(&mut self, session: &mut Session, now_us: u64) {
        self.forget_strangers(session);
        self.receive_each(|Datagram { peer, bytes }| session.handle_datagram(now_us, peer, bytes));
    }

    pub(crate) fn forget_strangers(&mut self, session: &Session) {
        if self.addresses.len() > MAX_ADDRESSES {
            let kept: Vec<_> = session.peers().map(|info| info.peer).chain(self.dialled).collect();
            self.addresses.retain(|peer, _| kept.contains(peer));
        }
    }

    /// Hands over the datagrams that have come.
    pub(crate) fn receive_each(&mut self, mut take: impl FnMut(Datagram)) {
        let mut buffer = [0; BUFFER_BYTES];
        for _ in 0..MAX_DATAGRAMS_PER_FRAME {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    take(Datagram { peer: self.remember(from), bytes: &buffer[..length] });
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here a datagram that was too long, or a send that was refused.
                Err(_) => {}
            }
        }
    }

    pub(super) fn send(&mut self, session: &mut Session) {
        while let Some(datagram) = session.poll_transmit() {
            self.send_one(datagram);
        }
    }

    pub(crate) fn send_one(&self, datagram: Datagram) {
        if let Some(address) = self.address_of(datagram.peer) {
            // A failed send is a lost datagram, which the session copes with.
            let _ = self.socket.send_to(datagram.bytes, address);
        }
    }
}

#[cfg(test)]
mod tests {
    use lockstride::net::{JoinRequest, SessionSettings};
    use lockstride::world::GameBuilder;

    use super::*;

    #[test]
    fn strangers_are_forgotten_and_keep_their_numbers() {
        let loopback = |port| SocketAddr::from(([127, 0, 0, 1], port));
        let mut socket = Socket::bind(loopback(0)).unwrap();
        let (server, stranger) = (socket.dial(loopback(1)), socket.remember(loopback(2)));
        for port in 3..5000 {
            socket.remember(loopback(port));
        }
        let (game, request) = (GameBuilder::new().build().unwrap(), JoinRequest::player(&[]));
        let client = Session::client(&game, &SessionSettings::default(), [0; 16], server, request);
        socket.receive(&mut client.unwrap(), 0);

        assert_eq!(socket.address_of(server), Some(loopback(1)));
        assert_eq!(socket.address_of(stranger), None);
        assert_eq!(socket.remember(loopback(2)), stranger);
    }
}
