//! NAT traversal: peers that are dialled by invitation, reached through a TURN relay at first, and
//! directly once ICE has punched a hole.
//!
//! It has no thread, and sends only to the game's relay and to machines that hold an invitation.

mod allocation;
mod envelope;
mod hole_punch;
mod link;
mod signal;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use is::stun::StunMessage;
use lockstride::net::{Datagram, Peer};

use self::allocation::Allocation;
use self::envelope::{Key, Mark};
use self::hole_punch::HolePunch;
use self::link::{Link, is_within};
use self::signal::Signal;
use crate::invitation::Secret;
use crate::peer_table::{HEARD, Path};
use crate::system::Socket;
use crate::{Invitation, Relay, RelayFault, Route, UdpError};

/// Several times the connections that a session has. Only the invited can take one.
const MAX_LINKS: usize = 1024;
/// A link that no session has used for this long stops its checks.
const IDLE: Duration = Duration::from_secs(10);
/// A peer that was not dialled is forgotten after this long.
const FORGOTTEN: Duration = Duration::from_secs(120);
/// A peer may move to another port once it has been silent for this long. Any sooner, and another
/// guest with the same invitation could draw a live link away.
const MOVED: Duration = Duration::from_secs(1);
/// About 10 s of them. A host may be that long in one frame, while it loads a level.
const MAX_UNANSWERED_OFFERS: u32 = 40;

/// Where a datagram came from.
#[derive(Clone, Copy)]
enum Source {
    Direct(SocketAddr),
    Relayed { port: u16 },
}

pub(crate) struct Traversal {
    allocation: Allocation,
    secret: Secret,
    key: Key,
    links: Vec<Link>,
    /// How many peer numbers have gone to each kind of link.
    dialled: u64,
    heard: u64,
    /// The peer that the game dialled last, until it is heard, and the offers that it has been sent.
    awaited: Option<(Peer, u32)>,
    /// An envelope that is being sent, or the contents of one that has come.
    buffer: Vec<u8>,
}

impl Traversal {
    pub(crate) fn new(relay: Relay, local: SocketAddr, now: Instant) -> Result<Self, UdpError> {
        let secret = crate::entropy()?;
        Ok(Self {
            allocation: Allocation::new(relay, local, now),
            secret,
            key: Key::of_inviter(&secret),
            links: Vec::new(),
            dialled: 0,
            heard: 0,
            awaited: None,
            buffer: Vec::new(),
        })
    }

    pub(crate) fn invitation(&self) -> Option<Invitation> {
        let relayed = self.allocation.addresses()?.relayed;
        let relay_tag = Invitation::tag_of(relayed.ip());
        Some(Invitation { secret: self.secret, port: relayed.port(), relay_tag })
    }

    pub(crate) fn fault(&self) -> Option<RelayFault> {
        self.allocation.fault().or_else(|| {
            let (peer, waited) = self.awaited?;
            let (theirs, _) = self.links.iter().find(|link| link.peer == peer)?.dialled.as_ref()?;
            if theirs.relay_tag != self.invitation()?.relay_tag {
                return Some(RelayFault::OtherRelay);
            }
            (waited >= MAX_UNANSWERED_OFFERS).then_some(RelayFault::Unanswered)
        })
    }

    /// Has [`fault`](Self::fault) tell of it if a dialled peer cannot be reached.
    pub(crate) fn await_answer(&mut self, peer: Peer) {
        self.awaited = Some((peer, 0));
    }

    pub(crate) fn dial(&mut self, invitation: Invitation, now: Instant) -> Result<Peer, UdpError> {
        let Invitation { secret, port, .. } = invitation;
        let has_secret =
            |link: &Link| link.dialled.as_ref().is_some_and(|it| it.0.secret == secret);
        let has_called = |link: &Link| link.dialled.is_none() && link.port == port;
        let known = self.latest(has_secret).or_else(|| self.latest(has_called));
        let index = known.or_else(|| self.add_link(true, port)).ok_or(UdpError::TooManyPeers)?;
        let link = &mut self.links[index];
        if link.dialled.as_ref().is_none_or(|(old, _)| *old != invitation) {
            link.dialled = Some((invitation, Key::of_guest(&secret)));
            if !is_within(MOVED, link.heard, now) {
                (link.port, link.uses_own_key) = (port, false);
            }
        }
        Ok(link.peer)
    }

    /// Of the links that pass `test`, the one that was heard last. A relay gives ports out again.
    fn latest(&self, test: impl Fn(&Link) -> bool) -> Option<usize> {
        let passed = self.links.iter().enumerate().filter(|(_, link)| test(link));
        passed.max_by_key(|(_, link)| link.heard).map(|(index, _)| index)
    }

    /// A full table drops its oldest idle link, other than the first authority's.
    fn add_link(&mut self, is_dialled: bool, port: u16) -> Option<usize> {
        if self.links.len() == MAX_LINKS {
            let idle = self.links.iter().position(|link| link.peer != 0 && link.punch.is_none())?;
            self.links.remove(idle);
        }
        let index = self.links.len();
        let (count, kind) =
            if is_dialled { (&mut self.dialled, 0) } else { (&mut self.heard, HEARD) };
        self.links.push(Link::new(*count | kind, port));
        *count += 1;
        Some(index)
    }

    /// The route to a peer, and the address that its datagrams are sent to on that route.
    pub(crate) fn route_of(&self, peer: Peer, now: Instant) -> Option<(Route, SocketAddr)> {
        let link = self.links.iter().find(|link| link.peer == peer)?;
        Some(match link.direct_route(self.allocation.is_working(), now) {
            Some(address) => (Route::Direct, address),
            None => (Route::Relayed, SocketAddr::new(self.allocation.server().ip(), link.port)),
        })
    }

    pub(crate) fn send(&mut self, socket: &Socket, datagram: Datagram, now: Instant) {
        let Some(index) = self.links.iter().position(|it| it.peer == datagram.peer) else { return };
        self.links[index].used = Some(now);
        let mark = datagram.is_handshake().then_some(Mark::Datagram);
        self.send_on(socket, index, mark, datagram.bytes, now);
    }

    /// With a `mark`, the bytes go in an envelope.
    fn send_on(
        &mut self,
        socket: &Socket,
        index: usize,
        mark: Option<Mark>,
        bytes: &[u8],
        now: Instant,
    ) {
        let link = &self.links[index];
        let sealed = mark.map(|mark| link.key(&self.key).seal(mark, bytes, &mut self.buffer));
        let Some(bytes) = sealed.unwrap_or(Some(bytes)) else { return };
        match link.direct_route(self.allocation.is_working(), now) {
            Some(remote) => socket.send(Path { remote, local: None }, bytes),
            None => self.allocation.send(socket, link.port, bytes, now),
        }
    }

    /// Takes a datagram from the socket, and hands `take` the session's datagram in it, if any.
    pub(crate) fn receive(
        &mut self,
        from: SocketAddr,
        bytes: &[u8],
        now: Instant,
        take: impl FnOnce(Datagram),
    ) {
        if from == self.allocation.server() {
            if let Some((port, bytes)) = self.allocation.receive(bytes, now) {
                self.receive_from(Source::Relayed { port }, bytes.as_ref(), now, take);
            }
        } else if is_stun(bytes) {
            self.receive_check(from, bytes, now);
        } else {
            self.receive_from(Source::Direct(from), bytes, now, take);
        }
    }

    fn receive_check(&mut self, from: SocketAddr, bytes: &[u8], now: Instant) -> Option<()> {
        let message = StunMessage::parse(bytes).ok()?;
        let owner = self.links.iter_mut().position(|link| {
            link.punch.as_mut().is_some_and(|punch| punch.handle_check(from, message, now))
        })?;
        // A request shows only that the route works one way.
        if message.is_successful_binding_response() {
            self.links[owner].heard_directly = Some(now);
        }
        let others = self.links.iter_mut().enumerate().filter(|&(index, _)| index != owner);
        others.filter_map(|(_, link)| link.punch.as_mut()).for_each(|it| it.forget_source(from));
        Some(())
    }

    fn receive_from(
        &mut self,
        source: Source,
        bytes: &[u8],
        now: Instant,
        take: impl FnOnce(Datagram),
    ) -> Option<()> {
        let known = self.latest(|link| match source {
            Source::Direct(from) => link.punch.as_ref().is_some_and(|punch| punch.is_source(from)),
            Source::Relayed { port } => link.port == port,
        });
        let mark = Mark::of(bytes);
        let index = match mark {
            Some(_) => self.open(source, known, bytes, now)?,
            None => known.filter(|_| !Datagram { peer: 0, bytes }.is_handshake())?,
        };
        let link = &mut self.links[index];
        self.awaited.take_if(|(peer, _)| *peer == link.peer);
        link.heard_by(
            if let Source::Direct(_) = source { Route::Direct } else { Route::Relayed },
            now,
        );
        if mark != Some(Mark::Signal) {
            link.used = Some(now);
            take(Datagram { peer: link.peer, bytes: mark.map_or(bytes, |_| &self.buffer) });
            return Some(());
        }
        let signal = Signal::decode(&self.buffer)?;
        if let Source::Direct(_) = source {
            link.port = signal.sender.port;
        }
        if link.punch.is_none() {
            link.punch = Some(Box::new(HolePunch::new(self.allocation.addresses()?, now)?));
            link.used = Some(now);
        }
        link.punch.as_mut().map(|punch| punch.handle_signal(signal, now))
    }

    /// Opens an envelope into the buffer, and gives its sender's link. `known` is the link that
    /// `source` belongs to.
    fn open(
        &mut self,
        source: Source,
        known: Option<usize>,
        bytes: &[u8],
        now: Instant,
    ) -> Option<usize> {
        let port = match source {
            Source::Relayed { port } => port,
            Source::Direct(_) => self.links[known?].port,
        };
        if self.key.open(bytes, &mut self.buffer).is_some() {
            let index = known.or_else(|| self.add_link(false, port))?;
            self.links[index].uses_own_key = true;
            return Some(index);
        }
        let index = self.links.iter().position(|link| {
            (link.port == port || !is_within(MOVED, link.heard, now))
                && link
                    .dialled
                    .as_ref()
                    .is_some_and(|it| it.1.open(bytes, &mut self.buffer).is_some())
        })?;
        (self.links[index].port, self.links[index].uses_own_key) = (port, false);
        Some(index)
    }

    /// Runs the timers.
    pub(crate) fn update(&mut self, socket: &Socket, now: Instant) {
        self.allocation.update(socket, now);
        let addresses = self.allocation.addresses();
        self.links.retain(|link| link.dialled.is_some() || is_within(FORGOTTEN, link.used, now));
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            if !is_within(IDLE, link.used, now) {
                link.punch = None;
            } else if link.punch.is_none() {
                link.punch = addresses.and_then(|it| HolePunch::new(it, now)).map(Box::new);
            }
            if let Some(signal) =
                link.punch.as_mut().and_then(|it| it.update(socket, addresses, now))
            {
                if let Some((_, offers)) = self.awaited.as_mut().filter(|it| it.0 == link.peer) {
                    *offers = offers.saturating_add(1);
                }
                self.send_on(socket, index, Some(Mark::Signal), signal.encode().as_bytes(), now);
            }
        }
    }

    pub(crate) fn close(&mut self, socket: &Socket, now: Instant) {
        self.allocation.close(socket, now);
    }
}

/// RFC 7983 tells protocols on one port apart by their first byte.
fn is_stun(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|&first| first < 4)
}
