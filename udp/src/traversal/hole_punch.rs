//! The search for a direct route to one peer, by ICE (RFC 8445).
//!
//! The relay carries the match from the start, so it is no candidate here, and a failed search
//! costs nothing.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use is::stun::{StunMessage, StunPacket};
use is::{Candidate, IceAgent, IceAgentEvent, IceCreds, Protocol};

use super::allocation::Addresses;
use super::signal::{Description, Signal};
use crate::peer_table::Path;
use crate::system::Socket;

const OFFER_INTERVAL: Duration = Duration::from_millis(250);
/// The longest gap between checks. They keep both routers' mappings open, and find that a route
/// which had gone quiet works again.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How long after one search began another may, if there is no direct route.
const SEARCH_INTERVAL: Duration = Duration::from_secs(30);
/// The most addresses that a peer is heard from. A peer has two, and more as its router forgets.
const MAX_SOURCES: usize = 8;

pub(super) struct HolePunch {
    agent: IceAgent,
    own: Description,
    theirs: Option<Description>,
    serial: u32,
    /// `None` once the offer has been answered.
    next_offer: Option<Instant>,
    /// The serial number of an offer that is still to be answered.
    to_answer: Option<u32>,
    began: Instant,
    nominated: Option<SocketAddr>,
    /// Where checks with the right credentials have come from, oldest first.
    sources: Vec<SocketAddr>,
}

/// The agent's own generator is not a secure one.
fn new_credentials() -> Option<IceCreds> {
    let word = || crate::entropy().ok().map(u128::from_le_bytes);
    Some(IceCreds { ufrag: format!("{:08x}", word()? as u32), pass: format!("{:032x}", word()?) })
}

impl HolePunch {
    pub(super) fn new(
        Addresses { private, public, relayed }: Addresses,
        now: Instant,
    ) -> Option<Self> {
        let credentials = new_credentials()?;
        Some(Self {
            agent: IceAgent::new(credentials.clone()),
            own: Description { credentials, private, public, port: relayed.port() },
            theirs: None,
            serial: 0,
            next_offer: Some(now),
            to_answer: None,
            began: now,
            nominated: None,
            sources: Vec::new(),
        })
    }

    /// The peer's address, once checks have passed both ways.
    pub(super) fn nominated(&self) -> Option<SocketAddr> {
        self.nominated.filter(|_| self.agent.state().is_connected())
    }

    pub(super) fn is_source(&self, address: SocketAddr) -> bool {
        self.sources.contains(&address)
    }

    pub(super) fn forget_source(&mut self, address: SocketAddr) {
        self.sources.retain(|&source| source != address);
    }

    pub(super) fn handle_signal(&mut self, signal: Signal, now: Instant) {
        if signal.is_offer {
            self.to_answer = Some(signal.serial);
        } else if signal.serial == self.serial {
            self.next_offer = None;
        } else {
            return;
        }
        let is_new =
            self.theirs.as_ref().is_none_or(|old| old.credentials != signal.sender.credentials);
        self.theirs = Some(signal.sender);
        if is_new {
            self.begin(now);
        }
    }

    /// Starts the checks anew, between the two descriptions.
    fn begin(&mut self, now: Instant) {
        let Self { own, agent, .. } = self;
        *agent = IceAgent::new(own.credentials.clone());
        (self.began, self.nominated) = (now, None);
        let Some(theirs) = &self.theirs else { return };
        agent.set_max_stun_rto(CHECK_INTERVAL);
        // Both sides may have dialled, so neither is the caller.
        agent.set_controlling(own.credentials.pass < theirs.credentials.pass);
        agent.set_remote_credentials(theirs.credentials.clone());
        if let Ok(candidate) = Candidate::host(own.private, Protocol::Udp) {
            agent.add_local_candidate(candidate);
        }
        // Behind another router, the peer's private address would be some stranger's here.
        let shares_router = own.public.ip() == theirs.public.ip();
        let private = Candidate::host(theirs.private, Protocol::Udp).ok().filter(|_| shares_router);
        let public = Candidate::server_reflexive(theirs.public, theirs.public, Protocol::Udp).ok();
        private.into_iter().chain(public).for_each(|it| agent.add_remote_candidate(it));
    }

    /// Returns false if the check, or the response to one, belongs to another peer.
    pub(super) fn handle_check(
        &mut self,
        source: SocketAddr,
        message: StunMessage,
        now: Instant,
    ) -> bool {
        let packet =
            StunPacket { proto: Protocol::Udp, source, destination: self.own.private, message };
        let is_ours = self.agent.handle_packet(now, packet);
        if is_ours && !self.is_source(source) {
            if self.sources.len() == MAX_SOURCES {
                self.sources.remove(0);
            }
            self.sources.push(source);
        }
        is_ours
    }

    /// Sends the checks that are due, and gives a signal for the caller to send.
    pub(super) fn update(
        &mut self,
        socket: &Socket,
        addresses: Option<Addresses>,
        now: Instant,
    ) -> Option<Signal> {
        if let Some(addresses) = addresses {
            self.follow(addresses, now);
        }
        self.agent.handle_timeout(now);
        while let Some(transmit) = self.agent.poll_transmit() {
            socket.send(Path { remote: transmit.destination, local: None }, &transmit.contents);
        }
        while let Some(event) = self.agent.poll_event() {
            if let IceAgentEvent::NominatedSend { destination, .. } = event {
                self.nominated = Some(destination);
            }
        }
        if let Some(serial) = self.to_answer.take() {
            return Some(Signal { is_offer: false, serial, sender: self.own.clone() });
        }
        *self.next_offer.as_mut().filter(|due| now >= **due)? = now + OFFER_INTERVAL;
        Some(Signal { is_offer: true, serial: self.serial, sender: self.own.clone() })
    }

    /// Makes a new offer if this machine has moved, or if it is time to search again.
    fn follow(&mut self, Addresses { private, public, relayed }: Addresses, now: Instant) {
        let must_restart = (private, public) != (self.own.private, self.own.public)
            || self.nominated().is_none() && now - self.began >= SEARCH_INTERVAL;
        if must_restart && let Some(credentials) = new_credentials() {
            self.own = Description { credentials, private, public, port: relayed.port() };
            self.begin(now);
        } else if self.own.port == relayed.port() {
            return;
        }
        self.own.port = relayed.port();
        (self.serial, self.next_offer) = (self.serial.wrapping_add(1), Some(now));
    }
}
