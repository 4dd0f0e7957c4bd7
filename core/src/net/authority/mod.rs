//! The machine that seals ticks: an offline game, a host or a dedicated server.

mod feed;
mod gate;
mod member;
mod remote;
mod seats;
mod server;

use alloc::string::ToString;

use self::seats::Seats;
pub(crate) use self::seats::Source;
use self::server::Server;
use super::timeline::{Microticks, TICK, fraction_past, position_of, tick_at, to_wire};
use super::wire::{Malformed, TICK_LIMIT};
use super::{Cause, Disconnect, Endpoint, Hooks, Peer, PeerInfo, Phase, SessionError};
use crate::math::Fx;
use crate::world::{ObjectId, SimError, TickError, TickInput, World};

pub(crate) struct Authority {
    pub world: World,
    pub seats: Seats,
    /// None offline.
    server: Option<Server>,
    position: Microticks,
    sealed: TickInput,
    /// Set while a tick runs, and so left set by a callback that panics.
    is_stepping: bool,
    is_over: bool,
    close_reason: Option<Disconnect>,
}

impl Authority {
    /// Without `entropy` it takes no connections.
    pub(crate) fn new(
        world: World,
        endpoint: &Endpoint,
        entropy: Option<[u8; 16]>,
    ) -> Result<Self, SessionError> {
        let (value, max) = (world.tick(), TICK_LIMIT / 2);
        if value > max {
            return Err(SessionError::OutOfRange { name: "tick", value, min: 0, max });
        }
        Ok(Self {
            seats: Seats::new(&world),
            server: entropy.map(|entropy| Server::new(&world, endpoint, entropy)),
            position: position_of(world.tick()),
            sealed: TickInput::new(world.game()),
            is_stepping: false,
            is_over: false,
            close_reason: None,
            world,
        })
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.is_over {
            _ if self.close_reason.is_some() => Phase::Closed,
            false => Phase::Running,
            true if self.server.as_ref().is_some_and(Server::has_members) => Phase::Ending,
            true => Phase::Ended,
        }
    }

    pub(crate) fn close_reason(&self) -> Option<&Disconnect> {
        self.close_reason.as_ref()
    }

    pub(crate) fn fraction(&self) -> Fx {
        fraction_past(self.world.tick(), self.position)
    }

    pub(crate) fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        self.server.iter().flat_map(Server::peers)
    }

    /// Time that one update cannot simulate is let go. After the end the timeline runs on, since
    /// clients that are behind still steer by it.
    fn position_now(&self, endpoint: &Endpoint) -> Microticks {
        let position = self.position + endpoint.rate.span(endpoint.since_update_us());
        let limit = position_of(self.world.tick() + endpoint.catch_up_ticks()) + TICK - 1;
        if self.is_over { position } else { position.min(limit) }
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
        if let Some(server) = &mut self.server {
            server.update_members(endpoint, &mut self.seats, &self.world, hooks.game);
        }
        let outcome = if self.is_over { Ok(()) } else { self.run_due_ticks(endpoint, hooks) };
        if let Err(error) = &outcome {
            self.close(endpoint, Disconnect::new(Cause::Failed, error.to_string()));
        }
        if let Some(server) = &mut self.server {
            server.transmit(endpoint, &self.world);
        }
        endpoint.stats.input_delay_ticks = endpoint.settings.input_delay_ticks;
        Ok(outcome?)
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
        self.seats.sample_frame(endpoint, &mut self.world, hooks.game);
        while self.world.tick() < tick_at(self.position) {
            self.seats.sample_tick(endpoint, &mut self.world, hooks.game);
            self.is_stepping = true;
            self.seats.seal(endpoint, &self.world, &mut self.sealed);
            self.world.step_with(&self.sealed, endpoint.settings.on_failure())?;
            self.is_stepping = false;
            self.seats.settle(&mut endpoint.stats, &self.sealed, &self.world);
            if let Some(server) = &mut self.server {
                server.publish(&self.sealed, &self.world);
            }
            hooks.observer.verified(&self.world, false);
            hooks.observer.sealed(&self.sealed, &self.world);
            hooks.game.on_verified_tick(&self.sealed, &self.world);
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
        server.remove_peer(endpoint, &mut self.seats, peer, reason)
    }

    pub(crate) fn end_match(&mut self, endpoint: &Endpoint) {
        if !core::mem::replace(&mut self.is_over, true)
            && let Some(server) = &mut self.server
        {
            server.end_match(endpoint, &self.world);
        }
    }

    pub(crate) fn close(&mut self, endpoint: &mut Endpoint, reason: Disconnect) {
        if matches!(self.phase(), Phase::Running | Phase::Ending) {
            self.end_match(endpoint);
            if let Some(server) = &mut self.server {
                server.dismiss_all(endpoint, &mut self.seats, &reason);
            }
            self.close_reason = Some(reason);
        }
    }
}
