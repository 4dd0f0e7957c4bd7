//! A machine that follows an authority: it connects, loads, predicts, and comes back when dropped.

mod clock;
mod dialer;
mod downlink;
mod online;
mod players;
mod repair;
mod replica;

use alloc::boxed::Box;
use alloc::string::ToString;

use self::dialer::{Answer, Dialer};
use self::online::{Online, Stop};
use self::players::LocalPlayers;
use self::replica::Replica;
use super::farewell::Farewell;
use super::wire::packet::is_packet;
use super::wire::{Malformed, require};
use super::{
    Cause, Disconnect, Endpoint, Hooks, JoinRequest, Notice, Peer, PeerInfo, Phase, SessionError,
    Ticket,
};
use crate::math::Fx;
use crate::world::Game;

enum State {
    Dialing,
    Online(Box<Online>),
    /// Some while the authority is still being told.
    Stopped(Option<Box<Farewell>>),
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
            dialer: Dialer::new(game, &endpoint.settings, entropy, request)?,
            replica: Replica::new(game, endpoint)?,
            players: LocalPlayers::new(game),
            authority,
            state: State::Dialing,
            close_reason: None,
        })
    }

    pub(crate) fn phase(&self) -> Phase {
        match &self.state {
            State::Dialing if self.dialer.has_connected() => Phase::Reconnecting,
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
        match &mut self.state {
            State::Online(online) if is_packet(datagram) => {
                if let Some(reason) =
                    online.connection.handle_packet(endpoint.now_us, datagram, 0)?
                {
                    self.disconnect(endpoint, reason);
                }
            }
            State::Dialing => match self.dialer.handle_datagram(datagram)? {
                Answer::Pending => {}
                Answer::Refused(reason) => self.stop(endpoint, reason),
                Answer::Accepted { welcome, resumed, is_reconnect } => {
                    endpoint.stats.reconnects += u64::from(is_reconnect);
                    endpoint.notify(Notice::Connected { peer, resumed });
                    self.players.handle_welcome(&welcome, resumed);
                    self.state = State::Online(Box::new(Online::new(endpoint, peer, &welcome)));
                }
            },
            _ => return Err(Malformed),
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
        if let State::Online(online) = &mut self.state {
            if online.connection.poll_timeout(endpoint) || was_frozen {
                self.leave(endpoint, Cause::TimedOut.into());
            } else if online.has_fallen_behind() {
                self.leave(endpoint, Cause::FellBehind.into());
            }
        }
        let outcome = self.advance(endpoint, hooks);
        match &mut self.state {
            State::Dialing if self.dialer.has_timed_out(endpoint) => {
                self.stop(endpoint, Cause::TimedOut.into());
            }
            State::Dialing => self.dialer.transmit(endpoint, self.authority),
            State::Online(online) => online.transmit(endpoint, &mut self.players),
            State::Stopped(farewell) => {
                drop(farewell.take_if(|farewell| !farewell.transmit(endpoint)))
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

    /// Ends the connection from this side.
    fn leave(&mut self, endpoint: &mut Endpoint, reason: Disconnect) {
        if let Some(online) = self.disconnect(endpoint, reason.clone())
            && let State::Stopped(farewell) = &mut self.state
        {
            let reason =
                if online.phase == Phase::Ended { Cause::MatchOver.into() } else { reason };
            *farewell = Some(Box::new(Farewell::begin(endpoint, online.connection, reason)));
        }
    }

    /// Moves on from the present state, to dialing again or to a stop.
    fn disconnect(&mut self, endpoint: &mut Endpoint, reason: Disconnect) -> Option<Box<Online>> {
        let State::Online(mut online) = core::mem::replace(&mut self.state, State::Stopped(None))
        else {
            self.stop(endpoint, reason);
            return None;
        };
        online.abandon_repair(endpoint);
        if online.phase == Phase::Ended {
            endpoint.notify(Notice::Disconnected {
                peer: self.authority,
                reason: Cause::MatchOver.into(),
            });
        } else if reason.cause.is_passing() {
            endpoint.notify(Notice::Disconnected { peer: self.authority, reason });
            self.dialer.redial();
            self.state = State::Dialing;
        } else {
            self.stop(endpoint, reason);
        }
        Some(online)
    }

    fn stop(&mut self, endpoint: &mut Endpoint, reason: Disconnect) {
        endpoint.notify(Notice::Disconnected { peer: self.authority, reason: reason.clone() });
        self.close_reason = Some(reason);
        self.state = State::Stopped(None);
    }
}
