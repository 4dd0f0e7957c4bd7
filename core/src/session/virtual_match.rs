//! A whole match in one process, on a virtual clock.

use alloc::vec::Vec;

use super::virtual_network::{VirtualNetwork, exchange_addresses};
use super::{Machine, Session};
use crate::net::{
    Datagram, JoinRequest, Link, LinkSettings, Phase, SessionCallbacks, SessionError,
    SessionSettings,
};
use crate::world::{Game, World};

/// An authority and its clients, joined by simulated links. It runs as fast as the processor
/// allows, and the same seed gives the same match.
///
/// The authority is machine 0, and peer 0 to its clients. For host migration, give it a player and
/// an empty [local address](Session::set_local_address) before adding any clients.
#[derive(Debug)]
pub struct VirtualMatch<C> {
    network: VirtualNetwork<C, Session>,
}

impl<C: SessionCallbacks> VirtualMatch<C> {
    /// A match with a dedicated server. [`Session::add_player`] makes it a host.
    pub fn new(
        world: World,
        settings: &SessionSettings,
        seed: u64,
        callbacks: C,
    ) -> Result<Self, SessionError> {
        let mut this = Self { network: VirtualNetwork::new(seed) };
        let session = Session::server(world, settings, this.entropy())?;
        this.add_machine(session, LinkSettings::default(), callbacks);
        Ok(this)
    }

    /// Adds a client with the authority's game and settings, and returns its index.
    pub fn add_client(
        &mut self,
        request: JoinRequest,
        link: LinkSettings,
        callbacks: C,
    ) -> Result<usize, SessionError> {
        let authority = &self.network.machines[self.authority()].session;
        let (game, settings) = (authority.verified().game().clone(), authority.settings().clone());
        self.add_client_with(&game, &settings, request, link, callbacks)
    }

    /// Adds a client with a game and settings of its own, and returns its index.
    pub fn add_client_with(
        &mut self,
        game: &Game,
        settings: &SessionSettings,
        request: JoinRequest,
        link: LinkSettings,
        callbacks: C,
    ) -> Result<usize, SessionError> {
        let (entropy, authority) = (self.entropy(), self.authority());
        let Machine { session: host, address, .. } = &self.network.machines[authority];
        let peer = if authority == 0 { 0 } else { *address };
        let mut session = Session::client(game, settings, entropy, peer, request)?;
        if host.endpoint.local_address.is_some() {
            session.set_local_address(&[])?;
        }
        Ok(self.add_machine(session, link, callbacks))
    }

    fn entropy(&mut self) -> [u8; 16] {
        (u128::from(self.network.rng.next_u64()) << 64 | u128::from(self.network.rng.next_u64()))
            .to_le_bytes()
    }

    fn add_machine(&mut self, session: Session, link: LinkSettings, callbacks: C) -> usize {
        let tick_rate = session.verified().game().tick_rate();
        self.network.add(session, callbacks, tick_rate, link)
    }

    /// The virtual time since the match was made.
    pub fn now_us(&self) -> u64 {
        self.network.now_us()
    }

    /// Which machine is the authority: 0, or after a host migration the living host of the highest
    /// epoch.
    pub fn authority(&self) -> usize {
        let machines = self.network.machines.iter().enumerate().rev();
        let hosts = machines.filter(|(_, machine)| {
            let Machine { session, .. } = machine;
            session.is_authority() && session.phase() != Phase::Closed && !machine.is_dead()
        });
        hosts.max_by_key(|(_, machine)| machine.session.epoch()).map_or(0, |(index, _)| index)
    }

    /// The first authority, and then the clients in the order added.
    pub fn machines(&self) -> &[Machine<C>] {
        &self.network.machines
    }

    /// The machines, to change.
    pub fn machines_mut(&mut self) -> &mut [Machine<C>] {
        &mut self.network.machines
    }

    /// What all the authority's datagrams cross before each client's downlink. It is perfect at
    /// first; give it a bandwidth to try a player's host on a home connection.
    pub fn shared_uplink_mut(&mut self) -> &mut Link {
        &mut self.network.shared_uplink
    }

    /// Runs the next frame that is due by `deadline_us` and returns whose it was, so that the
    /// caller can look at that machine's events and view. With none due, moves the time to the
    /// deadline.
    pub fn step_until(&mut self, deadline_us: u64) -> Result<Option<usize>, SessionError> {
        let Some((index, clock_us)) = self.network.next_frame(deadline_us) else { return Ok(None) };
        self.network.receive(index, |session, Datagram { peer, bytes }| {
            session.handle_datagram(clock_us, peer, bytes);
        });
        let Machine { session, callbacks, .. } = &mut self.network.machines[index];
        let outcome = session.update(clock_us, callbacks);
        exchange_addresses(session);
        self.network.send(index, |session, send| {
            while let Some(datagram) = session.poll_transmit() {
                send(datagram);
            }
        });
        outcome?;
        Ok(Some(index))
    }

    /// Runs every frame in the next `duration_us`.
    pub fn run_for(&mut self, duration_us: u64) -> Result<(), SessionError> {
        let deadline_us = self.network.now_us().saturating_add(duration_us);
        while self.step_until(deadline_us)?.is_some() {}
        Ok(())
    }

    /// Ends the match, and runs until the authority has stopped waiting for its clients. Returns
    /// whether every client still in the match verified the final tick, with the authority's hash.
    /// With host migration, a dead machine is no longer in the match.
    pub fn finish(&mut self) -> Result<bool, SessionError> {
        let authority = self.authority();
        let session = &mut self.network.machines[authority].session;
        session.end_match()?;
        let (migrates, settings) = (session.has_host_migration(), session.settings().clone());
        let is_in_match = |machine: &Machine<C>| {
            machine.session.phase() != Phase::Closed && !(migrates && machine.is_dead())
        };
        let mut in_match: Vec<bool> = self.network.machines.iter().map(is_in_match).collect();
        in_match[authority] = false;
        let deadline_us = self.network.end_deadline_us(&settings);
        while self.network.machines[authority].session.phase() == Phase::Ending
            && self.step_until(deadline_us)?.is_some()
        {}
        let hash = self.network.machines[authority].session.verified().hash();
        let mut clients = self.network.machines.iter().zip(in_match).filter(|&(_, is_in)| is_in);
        Ok(clients.all(|(Machine { session, .. }, _)| {
            session.phase() == Phase::Ended && session.verified().hash() == hash
        }))
    }
}
