//! The links, clocks and frame schedule of a virtual match: a discrete-event simulation. The
//! network never calls a session, so the C ABI can use it with handles in their place.

use alloc::vec::Vec;

use super::Session;
use crate::math::{Fx, Rng};
use crate::net::{Datagram, Link, LinkSettings, Peer, SessionSettings};

/// One machine of a [`VirtualMatch`](super::VirtualMatch). Change any of it between frames.
#[derive(Debug)]
#[non_exhaustive]
pub struct Machine<C, S = Session> {
    /// The machine's session.
    pub session: S,
    /// What the session's updates call.
    pub callbacks: C,
    /// From this machine to machine 0, whose own two links carry nothing. While it loses every
    /// datagram, none reaches any other machine either.
    pub uplink: Link,
    /// From any other machine to this one.
    pub downlink: Link,
    /// The [`Peer`] that the authority knows it by; its index at first. Change it to move a client
    /// to another network.
    pub address: Peer,
    /// Datagrams pass only between machines that have the same number here; 0 at first.
    pub partition: u32,
    /// The time between its frames; a tick's length at first.
    pub frame_us: u64,
    /// When its next frame runs. Put it off to freeze the machine; datagrams wait for it. With
    /// `u64::MAX` the machine is dead.
    pub next_frame_us: u64,
    /// How many microseconds its clock gains in a second.
    pub clock_skew_ppm: i32,
    /// Its own clock, in millionths of a microsecond, and when that was last moved on.
    clock: (u128, u64),
}

impl<C, S> Machine<C, S> {
    /// Sets both of its links.
    pub fn set_links(&mut self, settings: LinkSettings) {
        self.uplink.settings = settings;
        self.downlink.settings = settings;
    }

    /// Whether its frames have been put off for good.
    pub fn is_dead(&self) -> bool {
        self.next_frame_us == u64::MAX
    }

    /// What its own clock read at its last frame. Machines' clocks start far apart.
    fn clock_us(&self) -> u64 {
        (self.clock.0 / 1_000_000) as u64
    }

    fn advance_clock(&mut self, now_us: u64) {
        let speed = (1_000_000 + i64::from(self.clock_skew_ppm)).max(0) as u128;
        self.clock = (self.clock.0 + u128::from(now_us - self.clock.1) * speed, now_us);
    }
}

/// A transport's part in host migration, where a machine's address is its peer.
pub fn exchange_addresses(session: &mut Session) {
    if !session.has_host_migration() {
        return;
    }
    for index in 0..session.peers().count() {
        let peer = session.peers().nth(index).map_or(0, |info| info.peer);
        session.set_peer_address(peer, &peer.to_le_bytes()).expect("8 bytes are within the limit");
    }
    while let Some(address) = session.poll_dial() {
        if let Ok(bytes) = address.as_slice().try_into() {
            session.handle_dial(&address, Peer::from_le_bytes(bytes));
        }
    }
}

/// Machine 0 is the first authority, and peer 0 to the others.
#[derive(Debug)]
pub struct VirtualNetwork<C, S> {
    /// In the order added.
    pub machines: Vec<Machine<C, S>>,
    /// What all the authority's datagrams cross before each client's downlink.
    pub shared_uplink: Link,
    pub(super) rng: Rng,
    now_us: u64,
}

impl<C, S> VirtualNetwork<C, S> {
    /// A network with no machines.
    pub fn new(seed: u64) -> Self {
        let shared_uplink = Link::new(LinkSettings::default(), !seed);
        Self { machines: Vec::new(), shared_uplink, rng: Rng::new(seed), now_us: 0 }
    }

    /// Adds a machine with a frame for each tick, and returns its index.
    pub fn add(&mut self, session: S, callbacks: C, tick_rate: u32, link: LinkSettings) -> usize {
        let frame_us = 1_000_000u64.div_ceil(tick_rate.into());
        self.machines.push(Machine {
            session,
            callbacks,
            uplink: Link::new(link, self.rng.next_u64()),
            downlink: Link::new(link, self.rng.next_u64()),
            address: self.machines.len() as Peer,
            partition: 0,
            frame_us,
            next_frame_us: self.now_us.saturating_add(self.rng.below(frame_us)),
            clock_skew_ppm: 0,
            clock: (u128::from(self.rng.below(1 << 40)) * 1_000_000, self.now_us),
        });
        self.machines.len() - 1
    }

    /// The virtual time.
    pub fn now_us(&self) -> u64 {
        self.now_us
    }

    /// When an authority with these settings, which has just ended its match, stops waiting.
    pub fn end_deadline_us(&self, settings: &SessionSettings) -> u64 {
        self.now_us.saturating_add(settings.end_patience_us())
    }

    /// Moves the time to the next frame that is due by `deadline_us`, and gives its machine and
    /// what that machine's clock reads. With none due, moves the time to the deadline.
    pub fn next_frame(&mut self, deadline_us: u64) -> Option<(usize, u64)> {
        let frames = self.machines.iter().map(|machine| machine.next_frame_us).zip(0..);
        // A frame that is put off for good must not run again and again at the end of time.
        let is_due = |&(due_us, _): &(u64, usize)| due_us <= deadline_us && due_us < u64::MAX;
        let Some((due_us, index)) = frames.min().filter(is_due) else {
            self.now_us = self.now_us.max(deadline_us);
            return None;
        };
        self.now_us = self.now_us.max(due_us);
        let machine = &mut self.machines[index];
        machine.next_frame_us = self.now_us.saturating_add(machine.frame_us.max(1));
        machine.advance_clock(self.now_us);
        Some((index, machine.clock_us()))
    }

    /// Hands `take` each datagram that has arrived at a machine.
    pub fn receive(&mut self, index: usize, mut take: impl FnMut(&mut S, Datagram)) {
        if index > 0 {
            self.fan_out();
            let Machine { session, downlink, .. } = &mut self.machines[index];
            while let Some(datagram) = downlink.receive(self.now_us) {
                take(session, datagram);
            }
        } else if let Some((authority, clients)) = self.machines.split_first_mut() {
            for client in clients {
                while let Some(datagram) = client.uplink.receive(self.now_us) {
                    take(&mut authority.session, datagram);
                }
            }
        }
    }

    /// Sends from a machine each datagram that `drain` passes to its second argument.
    pub fn send(&mut self, index: usize, drain: impl FnOnce(&mut S, &mut dyn FnMut(Datagram))) {
        let now_us = self.now_us;
        let (before, rest) = self.machines.split_at_mut(index);
        let Some((sender, after)) = rest.split_first_mut() else { return };
        let Machine { session, uplink, address, partition, .. } = sender;
        let Some((first, before)) = before.split_first_mut() else {
            drain(session, &mut |datagram| self.shared_uplink.send(now_us, datagram));
            return self.fan_out();
        };
        drain(session, &mut |Datagram { peer, bytes }| {
            let datagram = Datagram { peer: *address, bytes };
            if peer == 0 && first.partition == *partition {
                return uplink.send(now_us, datagram);
            }
            // Crossing both machines' links would double the round trip after a host migration.
            let mut others = before.iter_mut().chain(&mut *after);
            if let Some(other) = others.find(|it| (it.address, it.partition) == (peer, *partition))
                && uplink.settings.loss < Fx::ONE
            {
                other.downlink.send(now_us, datagram);
            }
        });
    }

    /// Moves what has crossed the shared uplink on to the downlinks.
    fn fan_out(&mut self) {
        while let Some((at_us, datagram)) = self.shared_uplink.receive_timed(self.now_us) {
            let partition = self.machines[0].partition;
            let mut clients =
                self.machines.iter_mut().skip(1).filter(|it| it.partition == partition);
            if let Some(client) = clients.find(|client| client.address == datagram.peer) {
                client.downlink.send(at_us, Datagram { peer: 0, bytes: datagram.bytes });
            }
        }
    }
}
