//! One peer of a transport that has a relay: its keys, and the choice between its two routes.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use lockstride::net::Peer;

use super::envelope::Key;
use super::hole_punch::HolePunch;
use crate::{Invitation, Route};

/// A direct route that has brought nothing for this long gives way to the relay. ICE itself waits
/// for several seconds, by when the session would have given its host up.
const DIRECT_TIMEOUT: Duration = Duration::from_millis(400);
/// For this long after a direct datagram, a relayed one is taken for a straggler.
const OVERLAP: Duration = Duration::from_millis(100);

pub(super) struct Link {
    pub(super) peer: Peer,
    /// The peer's port on the relay.
    pub(super) port: u16,
    /// The peer's invitation, if this machine dialled it.
    pub(super) dialled: Option<(Invitation, Key)>,
    /// Whether envelopes go under this machine's own invitation, as the peer's last one came.
    pub(super) uses_own_key: bool,
    /// `None` while the link is idle.
    pub(super) punch: Option<Box<HolePunch>>,
    /// When a session's datagram last went either way.
    pub(super) used: Option<Instant>,
    /// When anything last came, and when it last came directly.
    pub(super) heard: Option<Instant>,
    pub(super) heard_directly: Option<Instant>,
}

pub(super) fn is_within(limit: Duration, then: Option<Instant>, now: Instant) -> bool {
    then.is_some_and(|then| now - then < limit)
}

impl Link {
    pub(super) fn new(peer: Peer, port: u16) -> Self {
        let (dialled, punch, used, heard, heard_directly) = (None, None, None, None, None);
        Self { peer, port, dialled, uses_own_key: true, punch, used, heard, heard_directly }
    }

    pub(super) fn heard_by(&mut self, route: Route, now: Instant) {
        self.heard = Some(now);
        match route {
            Route::Direct => self.heard_directly = Some(now),
            Route::Relayed if is_within(OVERLAP, self.heard_directly, now) => {}
            // The peer has given the direct route up. Waiting to find out why would double the pause.
            Route::Relayed => self.heard_directly = None,
        }
    }

    /// Where to send, or `None` for the relay.
    pub(super) fn direct_route(&self, has_relay: bool, now: Instant) -> Option<SocketAddr> {
        let nominated = self.punch.as_ref()?.nominated();
        nominated.filter(|_| !has_relay || is_within(DIRECT_TIMEOUT, self.heard_directly, now))
    }

    pub(super) fn key<'a>(&'a self, own: &'a Key) -> &'a Key {
        self.dialled.as_ref().filter(|_| !self.uses_own_key).map_or(own, |(_, key)| key)
    }
}
