//! The authority: the machine that decides (seals) each tick's input, and never rolls back. It is
//! an offline game, a host or a dedicated server.
//!
//! Each file and folder uses only those before it: `identity`, `seat`, `seats`, `admission`,
//! `broadcast`, `listener`, `clients`, `broker`, `server`.

mod admission;
mod broadcast;
mod broker;
mod clients;
mod host_migration;
mod identity;
mod listener;
mod seat;
mod seats;
mod server;
mod succession;

use alloc::string::ToString;

use self::broker::Broker;
pub(crate) use self::seat::Source;
use self::seats::Seats;
use self::server::Server;
use super::endpoint::timeline::{Microticks, TICK, fraction_past, position_of, tick_at, to_wire};
use super::wire::{Malformed, TICK_LIMIT};
use super::{
    Cause, Disconnect, Endpoint, Hooks, Peer, PeerInfo, Phase, PublicKey, SessionError, Ticket,
};
use crate::math::Fx;
use crate::world::{ObjectId, SimError, TickError, TickInput, World};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Playing,
    /// The game has ended or closed the match. The next update first seals the commands that this
    /// machine had accepted, in at most 17 ticks, without waiting for those to come due.
    Stopping,
    Over,
}

pub(crate) struct Authority {
    pub world: World,
    pub seats: Seats,
    /// What owns the seats of this machine's players.
    pub ticket: Option<Ticket>,
    /// `None` offline.
    server: Option<Server>,
    broker: Broker,
    position: Microticks,
    sealed: TickInput,
    /// Set while a tick runs, and so left set by a callback that panics.
    is_stepping: bool,
    stage: Stage,
    close_reason: Option<Disconnect>,
}

impl Authority {
    /// Without `entropy`, the authority takes no connections. `for_player` is false for a dedicated
    /// server.
    pub(crate) fn new(
        mut world: World,
        endpoint: &Endpoint,
        entropy: Option<[u8; 16]>,
        for_player: bool,
    ) -> Result<Self, SessionError> {
        let (value, max) = (world.tick(), TICK_LIMIT / 2);
        if value > max {
            return Err(SessionError::OutOfRange { name: "tick", value, min: 0, max });
        }
        let ticket = identity::identify(&mut world, endpoint.settings.ticket, entropy, for_player);
        Ok(Self {
            seats: Seats::new(&world, entropy.is_none()),
            ticket,
            server: entropy.map(|entropy| Server::new(&mut world, endpoint, entropy)),
            broker: Broker::default(),
            position: position_of(world.tick()),
            sealed: TickInput::new(world.game()),
            is_stepping: false,
            stage: Stage::Playing,
            close_reason: None,
            world,
        })
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.stage {
            _ if self.close_reason.is_some() => Phase::Closed,
            Stage::Playing => Phase::Running,
            Stage::Stopping => Phase::Ending,
            Stage::Over if self.server.as_ref().is_some_and(|it| it.clients.has_members()) => {
                Phase::Ending
            }
            Stage::Over => Phase::Ended,
        }
    }

    pub(crate) fn has_ticks_to_come(&self) -> bool {
        self.stage != Stage::Over
    }

    pub(crate) fn is_closing(&self) -> bool {
        let has_work = self.server.as_ref().is_some_and(|it| it.clients.has_closing());
        matches!(self.phase(), Phase::Ended | Phase::Closed)
            && (has_work || self.has_ticks_to_come())
    }

    pub(crate) fn public_key(&self) -> Option<PublicKey> {
        self.server.as_ref().map(Server::public_key)
    }

    pub(crate) fn close_reason(&self) -> Option<&Disconnect> {
        self.close_reason.as_ref()
    }

    pub(crate) fn fraction(&self) -> Fx {
        fraction_past(self.world.tick(), self.position)
    }

    pub(crate) fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        self.server.iter().flat_map(|server| server.clients.peers())
    }

    /// The present place on the timeline. Time that one update cannot simulate is dropped, or a
    /// slow machine would fall ever further behind. After the end the timeline runs on, since
    /// clients that are behind still sync their clocks to it.
    fn position_now(&self, endpoint: &Endpoint) -> Microticks {
        let position = self.position + endpoint.rate.span(endpoint.since_update_us());
        let limit = position_of(self.world.tick() + endpoint.catch_up_ticks()) + TICK - 1;
        if self.has_ticks_to_come() { position.min(limit.max(self.position)) } else { position }
    }

    pub(crate) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        let position = to_wire(self.position_now(endpoint));
        let server = self.server.as_mut().ok_or(Malformed)?;
        server.handle_datagram(endpoint, &mut self.seats, &self.world, position, peer, datagram)
    }

    pub(crate) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) -> Result<(), SessionError> {
        self.position = self.position_now(endpoint);
        self.begin_hosting(endpoint);
        if self.stage == Stage::Playing {
            admission::admit_local_players(endpoint, &mut self.seats, hooks.game);
        }
        let clients = self.server.as_mut().map(|server| &mut server.clients);
        self.broker.update(endpoint, (&self.world, &mut self.seats), clients, hooks.game);
        if let Some(server) = &mut self.server {
            server.update_clients(endpoint, &mut self.seats, &self.world, hooks.game);
        }
        let outcome =
            if self.has_ticks_to_come() { self.run_due_ticks(endpoint, hooks) } else { Ok(()) };
        if let Err(error) = &outcome {
            self.close_reason = Some(Disconnect::new(Cause::Failed, error.to_string()));
            self.stop(endpoint);
        }
        if let Some(server) = &mut self.server {
            server.transmit(endpoint, &self.world);
        }
        endpoint.stats.input_delay_ticks = endpoint.settings.input_delay_ticks;
        Ok(outcome?)
    }

    fn is_tick_due(&self) -> bool {
        match self.stage {
            Stage::Playing => self.world.tick() < tick_at(self.position),
            Stage::Stopping => true,
            Stage::Over => false,
        }
    }

    fn run_due_ticks(
        &mut self,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) -> Result<(), TickError> {
        if self.is_stepping {
            let (tick, cause) = (self.world.tick() + 1, SimError::failed("it panicked"));
            return Err(TickError {
                tick,
                object: ObjectId::NONE,
                place: "a callback".into(),
                cause,
            });
        }
        // A game that is shutting down may have no devices left to read.
        let is_playing = self.stage == Stage::Playing;
        if is_playing {
            self.seats.sample_frame(endpoint, &mut self.world, hooks);
        }
        while self.is_tick_due() {
            if is_playing {
                self.seats.sample_tick(endpoint, &mut self.world, hooks);
            }
            self.is_stepping = true;
            self.seats.seal(endpoint, &self.world, &mut self.sealed);
            let on_failure = endpoint.settings.on_failure();
            self.world.step_probed(&self.sealed, on_failure, hooks.observer.probe())?;
            self.is_stepping = false;
            self.position = self.position.max(position_of(self.world.tick()));
            self.seats.after_step(&mut endpoint.stats, &self.sealed, &self.world);
            if let Some(server) = &mut self.server {
                server.publish(endpoint, &self.seats, &self.sealed, &self.world);
            }
            hooks.observer.verified(&self.world, false);
            hooks.observer.sealed(&self.sealed, &self.world);
            hooks.game.on_verified_tick(&self.sealed, &self.world);
            self.stop_if_flushed(endpoint);
        }
        Ok(())
    }

    pub(crate) fn remove_peer(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        reason: Disconnect,
    ) -> Result<(), SessionError> {
        let server = self.server.as_mut().ok_or(SessionError::UnknownPeer(peer))?;
        server.clients.remove_peer(endpoint, &mut self.seats, peer, reason)
    }

    pub(crate) fn end_match(&mut self, endpoint: &mut Endpoint) {
        if self.stage == Stage::Playing {
            self.stage = Stage::Stopping;
            self.stop_if_flushed(endpoint);
        }
    }

    pub(crate) fn close(&mut self, endpoint: &mut Endpoint) {
        if !matches!(self.phase(), Phase::Running | Phase::Ending) {
            return;
        }
        let reason = self.close_reason.insert(Cause::AuthorityLeft.into());
        let has_work = self.seats.has_own_commands() || self.broker.has_own_to_route(endpoint);
        if self.stage == Stage::Over || !has_work {
            return self.stop(endpoint);
        }
        self.stage = Stage::Stopping;
        if let Some(server) = &mut self.server {
            server.clients.announce_close(endpoint, reason);
        }
    }

    fn stop_if_flushed(&mut self, endpoint: &mut Endpoint) {
        if self.stage == Stage::Stopping && !self.seats.has_own_commands() {
            self.stop(endpoint);
        }
    }

    /// Makes the present tick the last.
    fn stop(&mut self, endpoint: &mut Endpoint) {
        self.stage = Stage::Over;
        match (&mut self.server, &self.close_reason) {
            (Some(server), Some(reason)) => {
                server.disconnect_all(endpoint, &mut self.seats, reason)
            }
            (Some(server), None) => server.end_match(endpoint, &self.world),
            (None, _) => {}
        }
    }
}
