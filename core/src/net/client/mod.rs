//! The client: a machine that follows an authority. It connects, loads the world, predicts, rolls
//! back, and reconnects when dropped.

mod catch_up;
mod commands;
mod connected;
mod culling;
mod desync_repair;
mod downlink;
mod handshake;
mod host_migration;
mod local_players;
mod messages;
mod rollback;
mod split_screen;
mod time_sync;

use alloc::boxed::Box;
use alloc::string::ToString;

use self::connected::{Connected, Stop};
use self::handshake::{ClientHandshake, HandshakeProgress};
use self::host_migration::Follower;
use self::local_players::LocalPlayers;
use self::rollback::RollbackWorlds;
use super::connection::{ClosingConnection, Connection};
use super::crypto::proofs::owner_key;
use super::wire::frames::Channel;
use super::wire::gossip::is_gossip;
use super::wire::{Malformed, require};
use super::{
    Cause, Disconnect, Endpoint, Hooks, JoinRequest, Notice, Peer, PeerInfo, Phase, PublicKey,
    SessionError, Ticket,
};
use crate::math::Fx;
use crate::world::Game;

enum State {
    Connecting,
    Connected(Box<Connected>),
    /// Holds the connection while the close is still being sent.
    Stopped(Option<Box<ClosingConnection>>),
}

pub(crate) struct Client {
    pub worlds: RollbackWorlds,
    pub players: LocalPlayers,
    authority: Peer,
    handshake: ClientHandshake,
    state: State,
    close_reason: Option<Disconnect>,
    /// `None` unless the host migrates.
    follower: Option<Box<Follower>>,
}

impl Client {
    pub(crate) fn new(
        game: &Game,
        endpoint: &Endpoint,
        authority: Peer,
        entropy: [u8; 16],
        request: JoinRequest,
    ) -> Result<Self, SessionError> {
        Ok(Self {
            handshake: ClientHandshake::new(game, &endpoint.settings, entropy, authority, request)?,
            worlds: RollbackWorlds::new(game, endpoint)?,
            players: LocalPlayers::new(game),
            authority,
            state: State::Connecting,
            close_reason: None,
            follower: None,
        })
    }

    pub(crate) fn phase(&self) -> Phase {
        match &self.state {
            State::Connecting if self.server_key().is_some() => Phase::Reconnecting,
            State::Connecting => Phase::Connecting,
            State::Connected(connected) => connected.phase,
            State::Stopped(_) if self.close_reason.is_some() => Phase::Closed,
            State::Stopped(_) => Phase::Ended,
        }
    }

    pub(crate) fn close_reason(&self) -> Option<&Disconnect> {
        self.close_reason.as_ref()
    }

    pub(crate) fn ticket(&self) -> Option<Ticket> {
        self.handshake.ticket()
    }

    pub(crate) fn server_key(&self) -> Option<PublicKey> {
        self.handshake.server_key()
    }

    pub(crate) fn is_closing(&self) -> bool {
        matches!(self.state, State::Stopped(Some(_)))
            || self.connected().is_some_and(|connected| connected.phase == Phase::Ended)
    }

    fn connected(&self) -> Option<&Connected> {
        if let State::Connected(connected) = &self.state { Some(connected) } else { None }
    }

    pub(crate) fn fraction(&self) -> Fx {
        let running = self.connected().filter(|connected| connected.phase == Phase::Running);
        running.map_or(Fx::ONE, |connected| {
            connected.time_sync.fraction(self.worlds.predicted().tick())
        })
    }

    pub(crate) fn peer(&self) -> Option<PeerInfo<'_>> {
        Some(self.connected()?.connection.info(self.players.ids()))
    }

    pub(crate) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        if is_gossip(datagram) {
            return self.handle_gossip(endpoint, peer, datagram);
        }
        require(peer == self.authority)?;
        let (now_us, was_connected) = (endpoint.now_us, self.connected().is_some());
        match &mut self.state {
            State::Connected(connected) => {
                connected.connection.handle_packet(now_us, datagram, 0)?;
                if messages::read(endpoint, connected.connection.messages()).is_err() {
                    self.leave(
                        endpoint,
                        Disconnect::new(Cause::Violation, "a message is malformed"),
                    );
                    return Err(Malformed);
                }
                // The next update verifies the last ticks of a match before it acts on its end.
                let reason = connected.connection.close_reason(now_us);
                if let Some(reason) = reason.filter(|reason| !reason.cause.ends_match()).cloned() {
                    self.leave(endpoint, reason);
                }
            }
            State::Connecting => match self.handshake.handle_datagram(endpoint, datagram)? {
                HandshakeProgress::Pending => {}
                HandshakeProgress::Refused(reason, mut connection) => {
                    let refused = connection.as_mut();
                    if !refused.is_some_and(|it| self.outlasts_refusal(endpoint, it, &reason)) {
                        self.give_up(endpoint, reason, connection);
                    }
                }
                HandshakeProgress::Accepted {
                    connection,
                    welcome,
                    is_reconnect,
                    is_reset,
                    is_key_new,
                } => {
                    endpoint.stats.reconnects += u64::from(is_reconnect);
                    endpoint.notify(Notice::Connected { peer, resumed: welcome.is_resumed });
                    if is_key_new {
                        self.players.forget_credentials();
                    }
                    self.worlds.own_key = self.handshake.ticket().as_ref().map(owner_key);
                    self.handle_welcome(endpoint, *connection, welcome, is_reset);
                }
            },
            State::Stopped(Some(closing)) => {
                closing.handle_packet(now_us, datagram)?;
                messages::read(endpoint, closing.connection.messages())?;
            }
            State::Stopped(None) => return Err(Malformed),
        }
        if !was_connected || self.connected().is_some() {
            self.hear_authority();
        }
        Ok(())
    }

    pub(crate) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) -> Result<(), SessionError> {
        // After a freeze this long, whatever was waiting in the socket is from a dead connection.
        let was_frozen = endpoint.since_update_us() >= endpoint.settings.drop_after_us;
        if let State::Connected(connected) = &mut self.state
            && connected.connection.close_reason(endpoint.now_us).is_none()
        {
            let health = &mut connected.connection.health;
            health.report(endpoint, self.authority);
            if health.has_timed_out(endpoint) || was_frozen {
                let reason = health.announced_close().cloned();
                self.leave(endpoint, reason.unwrap_or(Cause::TimedOut.into()));
            } else if connected.has_fallen_behind() {
                self.leave(endpoint, Cause::FellBehind.into());
            }
        }
        let outcome = self.advance(endpoint, hooks);
        match &mut self.state {
            State::Connecting if self.handshake.has_timed_out(endpoint) => {
                self.leave(endpoint, Disconnect::new(Cause::TimedOut, self.why_no_host(endpoint)));
            }
            State::Connecting => {
                if self.handshake.server_key().is_some() {
                    self.players.update_join(&mut self.handshake.request);
                }
                if self.aim_handshake(endpoint) {
                    self.handshake.transmit(endpoint);
                }
            }
            State::Connected(connected) => {
                if self.follower.is_some() {
                    connected.write_address(endpoint);
                }
                connected.transmit(endpoint, &mut self.players);
            }
            State::Stopped(closing) => {
                if let Some(ClosingConnection { connection, .. }) = closing.as_deref() {
                    self.players.commands.handle_ack(connection.acked(Channel::Ticks));
                }
                closing.take_if(|closing| !closing.transmit(endpoint));
                if closing.is_none() {
                    self.players.commands.abandon(&mut endpoint.stats);
                }
            }
        }
        outcome
    }

    fn advance(&mut self, endpoint: &mut Endpoint, hooks: &mut Hooks) -> Result<(), SessionError> {
        if !matches!(self.phase(), Phase::Ended | Phase::Closed) {
            self.players.sample_frame(endpoint, self.worlds.for_input(), hooks);
        }
        let State::Connected(connected) = &mut self.state else { return Ok(()) };
        let outcome = connected.update(endpoint, &mut self.worlds, &mut self.players, hooks);
        for directory in core::mem::take(&mut connected.directories) {
            self.handle_directory(&directory);
        }
        self.worlds.catch_up_prediction(&mut endpoint.stats, hooks.observer);
        if !self.worlds.predicted().has_culled() {
            endpoint.stats.culled_objects = 0;
        }
        match outcome {
            Ok(()) => {}
            Err(Stop::Failed(error)) => {
                self.leave(endpoint, Disconnect::new(Cause::Failed, error.to_string()));
                return Err(error.into());
            }
            Err(Stop::Leave(reason)) => self.leave(endpoint, reason),
        }
        Ok(())
    }

    pub(crate) fn close(&mut self, endpoint: &mut Endpoint) {
        if !matches!(self.state, State::Stopped(_)) {
            self.leave(endpoint, Cause::Left.into());
        }
    }

    /// Ends the connection or the attempt at one, and then either reconnects or stops.
    fn leave(&mut self, endpoint: &mut Endpoint, reason: Disconnect) {
        let State::Connected(mut connected) =
            core::mem::replace(&mut self.state, State::Connecting)
        else {
            let connection = self.handshake.abort();
            return self.give_up(endpoint, reason, connection);
        };
        connected.abandon_repair(endpoint);
        let has_ended = connected.phase == Phase::Ended;
        let reason = if has_ended { Cause::MatchOver.into() } else { reason };
        endpoint.notify(Notice::Disconnected { peer: self.authority, reason: reason.clone() });
        let goes_on = self.outlasts(endpoint, &mut connected.connection, &reason);
        if !reason.cause.is_transient() && !goes_on {
            self.close_reason = (!has_ended).then(|| reason.clone());
            let closing = connected.close(endpoint, &mut self.players, reason);
            self.state = State::Stopped(Some(Box::new(closing)));
        }
    }

    /// Stops trying to connect.
    fn give_up(
        &mut self,
        endpoint: &mut Endpoint,
        reason: Disconnect,
        connection: Option<Box<Connection>>,
    ) {
        endpoint.notify(Notice::Disconnected { peer: self.authority, reason: reason.clone() });
        self.close_reason = Some(reason);
        self.players.commands.abandon(&mut endpoint.stats);
        let close = |it: Box<_>| ClosingConnection::begin(endpoint, *it, Cause::Left.into(), &[]);
        self.state = State::Stopped(connection.map(close).map(Box::new));
    }
}
