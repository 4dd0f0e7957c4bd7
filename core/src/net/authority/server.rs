//! The authority's clients: who gets in, who is dropped, and whose seats are held.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::feed::Feed;
use super::gate::{Candidate, Gate, refuse};
use super::member::Member;
use super::remote::{Remote, Violation};
use super::seats::{Seats, Source};
use crate::net::connection::Connection;
use crate::net::farewell::Farewell;
use crate::net::secrets::Secrets;
use crate::net::wire::packet::is_packet;
use crate::net::wire::{Malformed, require};
use crate::net::{
    Admission, Applicant, Cause, Disconnect, Endpoint, Notice, Peer, PeerInfo, SessionCallbacks,
    SessionError,
};
use crate::world::{Snapshot, TickInput};

const MAX_FAREWELLS: usize = 128;

pub(super) struct Server {
    secrets: Secrets,
    /// Tells a client that comes back whether this is still the same match.
    match_id: u64,
    gate: Gate,
    feed: Feed,
    remotes: Vec<Remote>,
    /// Members without a connection, and since when.
    absent: Vec<(Member, u64)>,
    farewells: VecDeque<Farewell>,
    ended_us: Option<u64>,
}

impl Server {
    pub(super) fn new(world: &Snapshot, endpoint: &Endpoint, entropy: [u8; 16]) -> Self {
        let mut secrets = Secrets::new(entropy);
        Self {
            match_id: secrets.draw_u64(),
            gate: Gate::new(world.game(), secrets.draw()),
            secrets,
            feed: Feed::new(world, endpoint),
            remotes: Vec::new(),
            absent: Vec::new(),
            farewells: VecDeque::new(),
            ended_us: None,
        }
    }

    pub(super) fn has_members(&self) -> bool {
        !self.remotes.is_empty() || !self.absent.is_empty()
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        self.remotes.iter().map(|remote| PeerInfo::new(&remote.connection, &remote.member.players))
    }

    fn find(&self, peer: Peer) -> Option<usize> {
        self.remotes.iter().position(|remote| remote.connection.peer == peer)
    }

    pub(super) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        position: u32,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        if !is_packet(datagram) {
            return self.gate.handle_datagram(endpoint, peer, datagram);
        }
        let index = self.find(peer).ok_or(Malformed)?;
        let remote = &mut self.remotes[index];
        if let Some(reason) =
            remote.connection.handle_packet(endpoint.now_us, datagram, position)?
        {
            self.detach(endpoint, seats, index, reason);
        } else if let Err(Violation(detail)) = remote.read_uplink(endpoint, seats, world) {
            self.dismiss(endpoint, seats, index, Disconnect::new(Cause::Violation, detail));
            return Err(Malformed);
        }
        Ok(())
    }

    pub(super) fn update_members(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
    ) {
        for index in (0..self.remotes.len()).rev() {
            if let Some(reason) = self.remotes[index].poll_close(endpoint, &self.feed) {
                self.dismiss(endpoint, seats, index, reason);
            }
        }
        let (now_us, hold_us) = (endpoint.now_us, endpoint.settings.hold_seat_us);
        for (member, _) in self.absent.extract_if(.., |(_, since_us)| now_us - *since_us >= hold_us)
        {
            release(seats, &member);
        }
        let patience_us = endpoint.settings.end_patience_us();
        if self.ended_us.is_some_and(|ended_us| now_us - ended_us >= patience_us) {
            self.dismiss_all(endpoint, seats, &Cause::MatchOver.into());
        }
        while let Some(candidate) = self.gate.poll_candidate() {
            if self.consider(endpoint, seats, world, game, &candidate).is_err() {
                endpoint.stats.packets_rejected += 1;
            }
        }
    }

    /// Fails for a hello that an attempt made since has overtaken.
    fn consider(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        candidate: &Candidate,
    ) -> Result<(), Malformed> {
        let peer = candidate.peer;
        let is_rival = |remote: &Remote| {
            remote.connection.peer == peer || remote.member.ticket == candidate.ticket
        };
        for rival in self.remotes.iter().filter(|remote| is_rival(remote)) {
            if (rival.connection.peer, rival.nonce) == (peer, candidate.nonce) {
                rival.send_welcome(endpoint);
                return Ok(());
            }
            require(candidate.stamp_us > rival.member.stamp_us)?;
        }
        while let Some(index) = self.remotes.iter().position(is_rival) {
            self.dismiss(endpoint, seats, index, Cause::Replaced.into());
        }

        let held = self.absent.iter().position(|(member, _)| member.ticket == candidate.ticket);
        let member = match held {
            Some(index) => Ok(self.absent.remove(index).0),
            None => self.admit(endpoint, seats, game, candidate),
        };
        match member {
            Ok(member) => {
                self.farewells.retain(|farewell| farewell.connection.peer != peer);
                let token = self.secrets.draw();
                let remote = Remote::new(endpoint, world, member, candidate, token, self.match_id);
                remote.send_welcome(endpoint);
                self.remotes.push(remote);
                endpoint.notify(Notice::Connected { peer, resumed: held.is_some() });
            }
            Err(reason) => refuse(endpoint, peer, candidate.nonce, reason),
        }
        Ok(())
    }

    fn admit(
        &mut self,
        endpoint: &Endpoint,
        seats: &mut Seats,
        game: &mut dyn SessionCallbacks,
        candidate: &Candidate,
    ) -> Result<Member, Disconnect> {
        let (settings, players) = (&endpoint.settings, u32::from(candidate.players));
        if self.ended_us.is_some() {
            return Err(Cause::MatchOver.into());
        }
        if players > settings.max_players_per_connection {
            let limit = settings.max_players_per_connection;
            return Err(Disconnect::new(
                Cause::Refused,
                format!("one client gets at most {limit} seats"),
            ));
        }
        let spectators = self.remotes.iter().filter(|remote| remote.member.players.is_empty());
        let is_full = match players {
            0 => spectators.count() >= settings.max_spectators as usize,
            _ => players as usize > seats.free(settings),
        };
        if is_full {
            return Err(Cause::Full.into());
        }
        let mut applicant =
            Applicant { peer: candidate.peer, players, payload: candidate.payload.clone() };
        if let Admission::Refuse(detail) = game.admit(&mut applicant) {
            return Err(Disconnect::new(Cause::Refused, detail));
        }
        // There is room for all, so only the payload can fail, and it does so on the first.
        let players = (0..players).map(|_| seats.add(settings, Source::Remote, &applicant.payload));
        let players = players.collect::<Result<_, _>>();
        Ok(Member {
            players: players.map_err(|error| Disconnect::new(Cause::Refused, error.to_string()))?,
            ticket: self.secrets.draw(),
            has_joined: false,
            commands_taken: 0,
            stamp_us: candidate.stamp_us,
        })
    }

    /// Ends a connection and tells the client why.
    fn dismiss(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        index: usize,
        reason: Disconnect,
    ) {
        let connection = self.detach(endpoint, seats, index, reason.clone());
        if self.farewells.len() == MAX_FAREWELLS {
            self.farewells.pop_front();
        }
        self.farewells.push_back(Farewell::begin(endpoint, connection, reason));
    }

    fn detach(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        index: usize,
        reason: Disconnect,
    ) -> Connection {
        let Remote { member, connection, .. } = self.remotes.remove(index);
        let may_return = reason.cause.is_passing() || reason.cause == Cause::Replaced;
        if may_return && member.is_worth_holding() {
            self.absent.push((member, endpoint.now_us));
        } else {
            release(seats, &member);
        }
        endpoint.notify(Notice::Disconnected { peer: connection.peer, reason });
        connection
    }

    pub(super) fn remove_peer(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        peer: Peer,
        reason: Disconnect,
    ) -> Result<(), SessionError> {
        let index = self.find(peer).ok_or(SessionError::UnknownPeer(peer))?;
        self.dismiss(endpoint, seats, index, reason);
        Ok(())
    }

    pub(super) fn dismiss_all(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        reason: &Disconnect,
    ) {
        for index in (0..self.remotes.len()).rev() {
            self.dismiss(endpoint, seats, index, reason.clone());
        }
        self.absent.clear();
    }

    pub(super) fn publish(&mut self, sealed: &TickInput, world: &Snapshot) {
        self.feed.publish(sealed, world, !self.remotes.is_empty());
    }

    pub(super) fn end_match(&mut self, endpoint: &Endpoint, world: &Snapshot) {
        self.ended_us = Some(endpoint.now_us);
        self.feed.end(world);
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, world: &Snapshot) {
        for remote in &mut self.remotes {
            remote.transmit(endpoint, &mut self.feed, world);
        }
        self.farewells.retain_mut(|farewell| farewell.transmit(endpoint));
        let needed = self.remotes.iter().filter_map(Remote::needed_offset);
        self.feed.log.forget_before(needed.fold(self.feed.next_offset(), u64::min));
    }
}

fn release(seats: &mut Seats, member: &Member) {
    member.players.iter().for_each(|&player| seats.release(player));
}
