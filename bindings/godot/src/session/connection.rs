//! A session, with what carries its datagrams and gives it the time.

use std::rc::Rc;
use std::time::Instant;

use lockstride::net::{Datagram, Link, LinkSettings, SessionCallbacks, SessionError};
use lockstride::session::Session;
use lockstride_udp::UdpTransport;

use super::multiplayer::MultiplayerCarrier;
use crate::script::Library;

pub(super) enum Carrier {
    /// Offline, or in a replay.
    None,
    Udp(Box<UdpTransport>),
    Multiplayer(MultiplayerCarrier),
}

impl Carrier {
    fn receive_each(&mut self, take: impl FnMut(Datagram)) {
        match self {
            Self::None => {}
            Self::Udp(udp) => udp.receive_each(take),
            Self::Multiplayer(multiplayer) => multiplayer.receive_each(take),
        }
    }

    fn send(&mut self, datagram: Datagram) {
        match self {
            Self::None => {}
            Self::Udp(udp) => udp.send(datagram),
            Self::Multiplayer(multiplayer) => multiplayer.send(datagram),
        }
    }
}

pub(super) struct Connection {
    pub(super) session: Session,
    pub(super) carrier: Carrier,
    library: Rc<Library>,
    /// Simulated, and by default perfect.
    incoming: Link,
    outgoing: Link,
    /// Set if it follows the real clock.
    opened: Option<Instant>,
    /// The sum of the frames' deltas, which follows the time scale and stops in a pause.
    game_seconds: f64,
}

impl Connection {
    pub(super) fn new(
        session: Session,
        carrier: Carrier,
        library: Rc<Library>,
        (link, seed): (LinkSettings, u64),
        use_frame_clock: bool,
    ) -> Self {
        // A match with others cannot be paused or slowed.
        let opened = (!use_frame_clock && !matches!(carrier, Carrier::None)).then(Instant::now);
        let (incoming, outgoing) = (Link::new(link, seed), Link::new(link, !seed));
        Self { session, carrier, library, incoming, outgoing, opened, game_seconds: 0.0 }
    }

    fn now_us(&self) -> u64 {
        let frames_us = (self.game_seconds * 1e6).ceil() as u64;
        self.opened.map_or(frames_us, |opened| opened.elapsed().as_micros() as u64)
    }

    pub(super) fn update(
        &mut self,
        delta: f64,
        callbacks: &mut dyn SessionCallbacks,
    ) -> Result<(), SessionError> {
        self.game_seconds += delta;
        let now_us = self.now_us();
        self.carrier.receive_each(|datagram| self.incoming.send(now_us, datagram));
        let outcome = self.library.enter(|| {
            while let Some(Datagram { peer, bytes }) = self.incoming.receive(now_us) {
                self.session.handle_datagram(now_us, peer, bytes);
            }
            self.session.update(now_us, callbacks)
        });
        self.flush(now_us);
        outcome
    }

    fn flush(&mut self, now_us: u64) {
        if let Carrier::Udp(udp) = &mut self.carrier {
            udp.exchange_addresses(&mut self.session);
        }
        while let Some(datagram) = self.session.poll_transmit() {
            self.outgoing.send(now_us, datagram);
        }
        while let Some(datagram) = self.outgoing.receive(now_us) {
            self.carrier.send(datagram);
        }
    }

    /// The goodbye skips the simulated link, since this may be the program's last frame.
    pub(super) fn close(&mut self) {
        self.library.enter(|| self.session.close());
        while let Some(datagram) = self.session.poll_transmit() {
            self.carrier.send(datagram);
        }
    }
}
