//! One socket, its peers and a clock, and the frame that joins them to a session.

mod host_migration;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use lockstride::net::{Datagram, Peer, SessionCallbacks, SessionError};
use lockstride::session::Session;

use crate::address::canonical;
use crate::peer_table::PeerTable;
use crate::system::Socket;
use crate::traversal::Traversal;
use crate::{Invitation, Relay, RelayFault, Route, UdpError};

/// A flood would keep a frame from ever running, so a frame takes at most this many datagrams.
const MAX_DATAGRAMS_PER_FRAME: usize = 4096;

/// A UDP endpoint that both listens and dials, and never blocks.
///
/// It gives each address a [`Peer`] number. The first address that it dials is peer 0. Every other
/// number is opaque, and stays the same for as long as its address does.
#[doc(alias("socket", "endpoint"))]
pub struct UdpTransport {
    socket: Socket,
    peers: PeerTable,
    /// With a relay, this has the peers instead.
    traversal: Option<Box<Traversal>>,
    /// Datagrams taken since the relay's timers last ran.
    backlog: usize,
    has_host_migration: bool,
    /// A session's peers, while it is told their addresses.
    connected: Vec<Peer>,
    opened: Instant,
    /// When the last [`wait_for_frame`](Self::wait_for_frame) was due to end.
    frame_start: Option<Instant>,
}

impl fmt::Debug for UdpTransport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "UdpTransport({})", self.local_address())
    }
}

impl Drop for UdpTransport {
    fn drop(&mut self) {
        if let Some(traversal) = &mut self.traversal {
            traversal.close(&self.socket, Instant::now());
        }
    }
}

impl UdpTransport {
    /// For a host or a server. `[::]` takes IPv6 and IPv4 clients on every network, or IPv4 alone
    /// on a machine with no IPv6. Port 0 takes any free port.
    pub fn listen(address: SocketAddr) -> Result<Self, UdpError> {
        let socket = Socket::bind(canonical(address));
        let socket = socket.map_err(|cause| UdpError::Listen { address, cause })?;
        let (peers, opened) = (PeerTable::default(), Instant::now());
        Ok(Self {
            socket,
            peers,
            traversal: None,
            backlog: 0,
            has_host_migration: false,
            connected: Vec::new(),
            opened,
            frame_start: None,
        })
    }

    /// For a client: takes any free port, and dials `authority` as peer 0. The authority need not
    /// be running yet. The port is open to a network only if the authority is on one.
    pub fn connect(authority: SocketAddr) -> Result<Self, UdpError> {
        let local: IpAddr = match destination(authority)?.ip() {
            ip if !ip.is_loopback() => Ipv6Addr::UNSPECIFIED.into(),
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        };
        let mut transport = Self::listen((local, 0).into())?;
        transport.dial(authority)?;
        Ok(transport)
    }

    /// For a host or a server behind a router: takes any free port, and asks `relay` for an
    /// [`invitation`](Self::invitation). Only machines that hold the invitation are heard.
    pub fn listen_with_relay(relay: &Relay) -> Result<Self, UdpError> {
        let address = destination(relay.address)?;
        let local: IpAddr = match (address.is_ipv4(), address.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut transport = Self::listen((local, 0).into())?;
        let relay = Relay { address, ..relay.clone() };
        let traversal = Traversal::new(relay, transport.local_address(), transport.opened)?;
        (transport.traversal, transport.has_host_migration) = (Some(Box::new(traversal)), true);
        Ok(transport)
    }

    /// For a client: the same, and dials the machine that gave `invitation` as peer 0.
    pub fn connect_with_relay(relay: &Relay, invitation: Invitation) -> Result<Self, UdpError> {
        let mut transport = Self::listen_with_relay(relay)?;
        transport.dial_invitation(invitation)?;
        Ok(transport)
    }

    /// What a friend needs to reach this machine. It is `None` until the relay has answered, a few
    /// round trips into the frames. It changes if the relay restarts or this machine's address does.
    pub fn invitation(&self) -> Option<Invitation> {
        self.traversal.as_ref()?.invitation()
    }

    /// What keeps this transport from reaching others through its relay, if anything does. The
    /// transport goes on trying, and its direct routes go on working.
    pub fn relay_fault(&self) -> Option<RelayFault> {
        self.traversal.as_ref()?.fault()
    }

    /// Gives the peer number of the machine that gave `invitation`. Nothing is sent.
    pub fn dial_invitation(&mut self, invitation: Invitation) -> Result<Peer, UdpError> {
        let traversal = self.traversal.as_mut().ok_or(UdpError::NoRelay)?;
        traversal.dial(invitation, Instant::now()).inspect(|&peer| traversal.await_answer(peer))
    }

    /// How datagrams reach a peer at present. With a relay, each peer starts as relayed.
    pub fn route_of(&self, peer: Peer) -> Option<Route> {
        self.locate(peer).map(|(route, _)| route)
    }

    fn locate(&self, peer: Peer) -> Option<(Route, SocketAddr)> {
        match &self.traversal {
            Some(traversal) => traversal.route_of(peer, Instant::now()),
            None => self.peers.path(peer).map(|path| (Route::Direct, path.remote)),
        }
    }

    /// Gives the peer number of an address, and keeps it for good. Nothing is sent.
    pub fn dial(&mut self, address: SocketAddr) -> Result<Peer, UdpError> {
        let (local, remote) = (self.local_address().ip(), destination(address)?);
        let cause = if self.traversal.is_some() {
            "a transport with a relay dials only invitations"
        } else if local != Ipv6Addr::UNSPECIFIED && local.is_ipv4() != remote.is_ipv4() {
            if local.is_ipv4() { "this socket has only IPv4" } else { "this socket has only IPv6" }
        } else if local.is_loopback() && !remote.ip().is_loopback() {
            "this socket is on loopback"
        } else {
            return Ok(self.peers.dial(remote));
        };
        Err(UdpError::Unreachable { address, cause })
    }

    /// Where the socket is bound, which tells the port if 0 was asked for.
    pub fn local_address(&self) -> SocketAddr {
        self.socket.local_address()
    }

    /// The address of a peer that was dialled, is connected, or has been heard from lately. For a
    /// relayed peer, that is its port on the relay.
    pub fn address_of(&self, peer: Peer) -> Option<SocketAddr> {
        self.locate(peer).map(|(_, address)| address)
    }

    /// Runs one frame of `session` on this transport's clock: receives, updates and sends. The
    /// datagrams are sent even if the update returns an error.
    pub fn update(
        &mut self,
        session: &mut Session,
        callbacks: &mut dyn SessionCallbacks,
    ) -> Result<(), SessionError> {
        let now_us = self.deliver(session);
        let outcome = session.update(now_us, callbacks);
        self.flush(session);
        outcome
    }

    /// Sleeps until `frame` after the last call was due to return, for a loop that no display
    /// paces. After a slow frame it returns at once, and does not hurry to catch up.
    pub fn wait_for_frame(&mut self, frame: Duration) {
        let now = Instant::now();
        let due = self.frame_start.and_then(|start| start.checked_add(frame));
        let due = *self.frame_start.insert(due.unwrap_or(now).max(now));
        thread::sleep(due - now);
    }

    /// The time since the transport was opened.
    pub fn now_us(&self) -> u64 {
        self.opened.elapsed().as_micros() as u64
    }

    /// Sends one datagram. If that fails, or the peer is unknown, the datagram is lost.
    pub fn send(&mut self, datagram: Datagram) {
        if let Some(traversal) = &mut self.traversal {
            return traversal.send(&self.socket, datagram, Instant::now());
        }
        let Some(path) = self.peers.path(datagram.peer) else { return };
        // A session answers anyone's handshake, so only other datagrams show a connection.
        if !datagram.is_handshake() {
            self.peers.protect(datagram.peer, self.now_us());
        }
        self.socket.send(path, datagram.bytes);
    }

    /// Hands `session` the datagrams that have arrived, and returns the time for its update.
    pub fn deliver(&mut self, session: &mut Session) -> u64 {
        let now_us = self.now_us();
        self.receive_each(|Datagram { peer, bytes }| session.handle_datagram(now_us, peer, bytes));
        now_us
    }

    /// Sends all that `session` has queued.
    pub fn flush(&mut self, session: &mut Session) {
        self.exchange_addresses(session);
        while let Some(datagram) = session.poll_transmit() {
            self.send(datagram);
        }
    }

    /// Hands `take` the next datagram that has arrived, and returns false if there was none. A
    /// datagram whose sender finds the table of addresses full is dropped instead, and the relay's
    /// own datagrams are used up. Call it until it returns false in every frame.
    pub fn receive(&mut self, take: impl FnOnce(Datagram)) -> bool {
        if let Some(traversal) = &mut self.traversal {
            let now = Instant::now();
            let received = self.socket.receive();
            let has_arrived = received.is_some();
            if let Some((path, bytes)) = received {
                traversal.receive(path.remote, bytes, now, take);
            }
            // Timers run after what has arrived, or a long frame would look like silence.
            self.backlog += 1;
            if !has_arrived || self.backlog == MAX_DATAGRAMS_PER_FRAME {
                self.backlog = 0;
                traversal.update(&self.socket, now);
            }
            return has_arrived;
        }
        let Some((path, bytes)) = self.socket.receive() else { return false };
        if let Some(peer) = self.peers.peer_of(path) {
            take(Datagram { peer, bytes });
        }
        true
    }

    /// Hands `take` each datagram that has arrived, up to a limit for one frame.
    pub fn receive_each(&mut self, mut take: impl FnMut(Datagram)) {
        for _ in 0..MAX_DATAGRAMS_PER_FRAME {
            if !self.receive(&mut take) {
                break;
            }
        }
    }
}

/// The address that datagrams for `address` go to, and that answers come from.
fn destination(address: SocketAddr) -> Result<SocketAddr, UdpError> {
    if address.port() == 0 {
        let cause = "no server is on port 0; give the port that it printed";
        return Err(UdpError::Unreachable { address, cause });
    }
    let mut address = canonical(address);
    // A server that listens on every address prints this one, and is on this machine. IPv4 reaches
    // it whether it printed `0.0.0.0` or `[::]`.
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Ok(address)
}
