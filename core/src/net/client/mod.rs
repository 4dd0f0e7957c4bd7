//! A machine that follows an authority: it connects, loads, predicts, and comes back when dropped.

mod clock;
mod commands;
mod dialer;
mod downlink;
mod online;
mod players;
mod repair;
mod replica;
mod skip;

use alloc::boxed::Box;
use alloc::string::ToString;

use self::dialer::{Answer, Dialer};
use self::online::{Online, Stop};
use self::players::LocalPlayers;
use self::replica::Replica;
use super::closing::ClosingConnection;
use super::connection::Connection;
use super::wire::frames::Lane;
use super::wire::{Malformed, require};
use super::{
    Cause, Disconnect, Endpoint, Hooks, JoinRequest, Notice, Peer, PeerInfo, Phase, PublicKey,
    SessionError, Ticket,
};
use crate::math::Fx;
use crate::world::Game;

enum State {
    Dialing,
    Online(Box<Online>),
    /// Some while the authority is still being told.
    Stopped(Option<Box<ClosingConnection>>),
}

pub(crate) struct Client {
    pub replica: Replica,
    pub players: LocalPlayers,
    authority: Peer,
    dialer: Dialer,
    state: State,
    close_reason: Option<Disconnect>,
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
            dialer: Dialer::new(game, &endpoint.settings, entropy, authority, request)?,
            replica: Replica::new(game, endpoint)?,
            players: LocalPlayers::new(game),
            authority,
            state: State::Dialing,
            close_reason: None,
        })
    }

    pub(crate) fn phase(&self) -> Phase {
        match &self.state {
            State::Dialing if self.server_key().is_some() => Phase::Reconnecting,
            State::Dialing => Phase::Connecting,
            State::Online(online) => online.phase,
            State::Stopped(_) if self.close_reason.is_some() => Phase::Closed,
            State::Stopped(_) => Phase::Ended,
        }
    }

    pub(crate) fn close_reason(&self) -> Option<&Disconnect> {
        self.close_reason.as_ref()
    }

    pub(crate) fn ticket(&self) -> Option<Ticket> {
        self.dialer.ticket()
    }

    pub(crate) fn server_key(&self) -> Option<PublicKey> {
        self.dialer.server_key()
    }

    pub(crate) fn is_closing(&self) -> bool {
        matches!(self.state, State::Stopped(Some(_)))
            || self.online().is_some_and(|online| online.phase == Phase::Ended)
    }

    fn online(&self) -> Option<&Online> {
        if let State::Online(online) = &self.state { Some(online) } else { None }
    }

    pub(crate) fn fraction(&self) -> Fx {
        let running = self.online().filter(|online| online.phase == Phase::Running);
        running.map_or(Fx::ONE, |online| online.clock.fraction(self.replica.predicted().tick()))
    }

    pub(crate) fn peer(&self) -> Option<PeerInfo<'_>> {
        Some(PeerInfo::new(&self.online()?.connection, self.players.ids()))
    }

    pub(crate) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        require(peer == self.authority)?;
        let now_us = endpoint.now_us;
        match &mut self.state {
            State::Online(online) => {
                online.connection.handle_packet(now_us, datagram, 0)?;
                // The next update verifies the last ticks of a match before it acts on its end.
                let reason = online.connection.close_reason(now_us);
                if let Some(reason) = reason.filter(|reason| !reason.cause.ends_match()).cloned() {
                    self.leave(endpoint, reason);
                }
            }
            State::Dialing => match self.dialer.handle_datagram(endpoint, datagram)? {
                Answer::Pending => {}
                Answer::Refused(reason, connection) => self.give_up(endpoint, reason, connection),
                Answer::Accepted { connection, welcome, is_reconnect } => {
                    endpoint.stats.reconnects += u64::from(is_reconnect);
                    endpoint.notify(Notice::Connected { peer, resumed: welcome.ticket.is_none() });
                    self.players.handle_welcome(&mut endpoint.stats, &welcome);
                    self.state = State::Online(Box::new(Online::new(*connection, welcome.tick)));
                }
            },
            State::Stopped(Some(closing)) => closing.handle_packet(now_us, datagram)?,
            State::Stopped(None) => return Err(Malformed),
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
        if let State::Online(online) = &mut self.state
            && online.connection.close_reason(endpoint.now_us).is_none()
        {
            let health = &mut online.connection.health;
            health.report(endpoint, self.authority);
            if health.has_timed_out(endpoint) || was_frozen {
                let reason = health.announced_close().cloned();
                self.leave(endpoint, reason.unwrap_or(Cause::TimedOut.into()));
            } else if online.has_fallen_behind() {
                self.leave(endpoint, Cause::FellBehind.into());
            }
        }
        let outcome = self.advance(endpoint, hooks);
        match &mut self.state {
            State::Dialing if self.dialer.has_timed_out(endpoint) => {
                self.leave(endpoint, Cause::TimedOut.into());
            }
            State::Dialing => self.dialer.transmit(endpoint),
            State::Online(online) => online.transmit(endpoint, &mut self.players),
            State::Stopped(closing) => {
                if let Some(ClosingConnection { connection, .. }) = closing.as_deref() {
                    self.players.commands.handle_ack(connection.acked(Lane::Ticks));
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
            self.players.sample_frame(endpoint, self.replica.predicted_mut(), hooks.game);
        }
        let State::Online(online) = &mut self.state else { return Ok(()) };
        let outcome = online.update(endpoint, &mut self.replica, &mut self.players, hooks);
        self.replica.keep_up(&mut endpoint.stats, hooks.observer);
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

    /// Ends the connection or the attempt at one, and goes on to dialing again or to a stop.
    fn leave(&mut self, endpoint: &mut Endpoint, reason: Disconnect) {
        let State::Online(mut online) = core::mem::replace(&mut self.state, State::Dialing) else {
            let connection = self.dialer.hang_up();
            return self.give_up(endpoint, reason, connection);
        };
        online.abandon_repair(endpoint);
        let has_ended = online.phase == Phase::Ended;
        let reason = if has_ended { Cause::MatchOver.into() } else { reason };
        endpoint.notify(Notice::Disconnected { peer: self.authority, reason: reason.clone() });
        if !reason.cause.is_passing() {
            self.close_reason = (!has_ended).then(|| reason.clone());
            let closing = online.close(endpoint, &mut self.players, reason);
            self.state = State::Stopped(Some(Box::new(closing)));
        }
    }

    /// Stops dialing.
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
