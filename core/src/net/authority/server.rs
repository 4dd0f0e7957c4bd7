//! The authority's clients: who is connected, who is dropped, and whose seats are held.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::admission::admit;
use super::feed::Feed;
use super::gate::{Gate, Proved, incompatible};
use super::member::Member;
use super::pending::{Pending, PendingList};
use super::remote::Remote;
use super::seats::Seats;
use super::uplink::Violation;
use crate::net::closing::{ClosingConnection, FIRST_COPIES};
use crate::net::connection::Connection;
use crate::net::crypto::Secrets;
use crate::net::wire::join::{Join, Welcome};
use crate::net::wire::packet::{connection_id, is_packet};
use crate::net::wire::{Malformed, require};
use crate::net::{
    Applicant, Cause, Disconnect, Endpoint, Notice, Peer, PeerInfo, PublicKey, SessionCallbacks,
    SessionError, Ticket,
};
use crate::world::{Snapshot, TickInput};

const MAX_CLOSING: usize = 128;
/// The most of the tick stream that is kept for a client as the authority closes.
const MAX_LAST_TICK_BYTES: usize = 256 * 1024;

pub(super) struct Server {
    secrets: Secrets,
    /// Tells a client that comes back whether this is still the same match.
    match_id: u64,
    gate: Gate,
    feed: Feed,
    pending: PendingList,
    remotes: Vec<Remote>,
    /// Members without a connection, and since when.
    absent: Vec<(Member, u64)>,
    closing: VecDeque<ClosingConnection>,
    ended_us: Option<u64>,
}

impl Server {
    pub(super) fn new(world: &Snapshot, endpoint: &Endpoint, entropy: [u8; 16]) -> Self {
        let mut secrets = Secrets::new(entropy);
        Self {
            match_id: secrets.draw_u64(),
            gate: Gate::new(Secrets::new(secrets.draw()), endpoint.settings.private_key),
            secrets,
            feed: Feed::new(world, endpoint),
            pending: PendingList::default(),
            remotes: Vec::new(),
            absent: Vec::new(),
            closing: VecDeque::new(),
            ended_us: None,
        }
    }

    pub(super) fn public_key(&self) -> PublicKey {
        self.gate.public_key
    }

    pub(super) fn has_members(&self) -> bool {
        !self.remotes.is_empty() || !self.absent.is_empty()
    }

    pub(super) fn is_closing_connections(&self) -> bool {
        !self.closing.is_empty()
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        self.remotes.iter().map(|remote| PeerInfo::new(&remote.connection, &remote.member.players))
    }

    fn find(&self, is_it: impl Fn(&Connection) -> bool) -> Option<usize> {
        self.remotes.iter().position(|remote| is_it(&remote.connection))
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
            let proved = self.gate.handle_datagram(endpoint, peer, datagram)?;
            return proved.map_or(Ok(()), |proved| self.handle_hello(endpoint, &proved));
        }
        let (now_us, id) = (endpoint.now_us, connection_id(datagram)?);
        let Some(index) = self.find(|connection| connection.id() == id) else {
            return match self.closing.iter_mut().find(|closing| closing.connection.id() == id) {
                Some(closing) => closing.handle_packet(now_us, datagram),
                None => self.pending.handle_packet(now_us, (peer, id), datagram, position),
            };
        };
        let remote = &mut self.remotes[index];
        let received = remote.connection.handle_packet(now_us, datagram, position)?;
        let from = (peer, datagram.len());
        let moved =
            remote.path.handle_packet(&mut self.secrets, &remote.connection, from, &received);
        if let Err(Violation(detail)) = remote.read_uplink(endpoint, seats, world) {
            self.dismiss(endpoint, seats, index, Disconnect::new(Cause::Violation, detail));
            return Err(Malformed);
        }
        if let Some(reason) = remote.connection.close_reason(now_us).cloned() {
            self.dismiss(endpoint, seats, index, reason);
        } else if let Some(peer) = moved {
            self.migrate(endpoint, seats, id, peer);
        }
        Ok(())
    }

    fn handle_hello(&mut self, endpoint: &mut Endpoint, proved: &Proved) -> Result<(), Malformed> {
        let &Proved { peer, nonce, ref hello } = proved;
        let is_repeat = |remote: &Remote| (remote.connection.peer, remote.nonce) == (peer, nonce);
        if self.remotes.iter().any(is_repeat)
            || !self.pending.handle_hello(endpoint, peer, nonce, hello.cookie.stamp_us)?
        {
            return Ok(());
        }
        let is_taken = |id| {
            let open = self.remotes.iter().map(|remote| &remote.connection);
            let closing = self.closing.iter().map(|closing| &closing.connection);
            open.chain(closing).chain(self.pending.connections()).any(|other| other.id() == id)
        };
        let pending = self.gate.open(endpoint, proved, is_taken)?;
        self.pending.insert(endpoint, pending);
        Ok(())
    }

    /// A game hears of it as of a reconnect, so whatever it keeps by peer stays right.
    fn migrate(&mut self, endpoint: &mut Endpoint, seats: &mut Seats, id: u32, peer: Peer) {
        if let Some(index) = self.find(|other| other.peer == peer && other.id() != id) {
            self.dismiss(endpoint, seats, index, Cause::Replaced.into());
        }
        let Some(index) = self.find(|connection| connection.id() == id) else { return };
        let connection = &mut self.remotes[index].connection;
        endpoint
            .notify(Notice::Disconnected { peer: connection.peer, reason: Cause::Moved.into() });
        endpoint.notify(Notice::Connected { peer, resumed: true });
        connection.migrate(peer, endpoint.now_us);
    }

    pub(super) fn update_members(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
    ) {
        self.gate.begin_update();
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
        while let Some((pending, join)) = self.pending.poll_join(endpoint) {
            if self.handle_join(endpoint, seats, world, game, pending, join).is_err() {
                endpoint.stats.packets_rejected += 1;
            }
        }
    }

    /// Fails for an attempt that one made since has overtaken.
    fn handle_join(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        pending: Pending,
        Join { players, proof, payload, credentials, fingerprint }: Join,
    ) -> Result<(), Malformed> {
        let (peer, cipher) = (pending.connection.peer, pending.connection.cipher());
        if let Some(difference) = world.game().full_fingerprint().difference(&fingerprint) {
            self.close_connection(endpoint, pending.connection, incompatible(difference), &[]);
            return Ok(());
        }
        let is_claimed = |member: &Member| cipher.is_proof_of(&member.ticket, &proof);
        let is_rival =
            |remote: &Remote| remote.connection.peer == peer || is_claimed(&remote.member);
        let mut rivals = self.remotes.iter().filter(|remote| is_rival(remote));
        require(rivals.all(|rival| pending.stamp_us > rival.member.stamp_us))?;
        while let Some(index) = self.remotes.iter().position(is_rival) {
            self.dismiss(endpoint, seats, index, Cause::Replaced.into());
        }

        let held = self.absent.iter().position(|(member, _)| is_claimed(member));
        let member = match held {
            Some(index) => Ok(self.absent.remove(index).0),
            None if self.ended_us.is_some() => Err(Cause::MatchOver.into()),
            None => {
                let applicant = Applicant { peer, players: players.into(), payload, credentials };
                let spectators = self.remotes.iter().filter(|it| it.member.players.is_empty());
                admit(&endpoint.settings, seats, game, applicant, spectators.count())
                    .map(|players| Member::new(Ticket(self.secrets.draw()), players))
            }
        };
        match member {
            Ok(member) => {
                let welcome = Welcome {
                    ticket: held.is_none().then_some(member.ticket),
                    match_id: self.match_id,
                    tick: world.tick(),
                    commands_taken: member.commands_taken,
                    players: member.players.clone(),
                };
                self.closing.retain(|closing| closing.connection.peer != peer);
                let remote =
                    Remote::new(endpoint, &mut self.feed, world, pending, member, &welcome);
                self.remotes.push(remote);
                endpoint.notify(Notice::Connected { peer, resumed: held.is_some() });
            }
            Err(reason) => self.close_connection(endpoint, pending.connection, reason, &[]),
        }
        Ok(())
    }

    /// Ends a member's connection, and holds its seats if it may come back.
    fn dismiss(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        index: usize,
        reason: Disconnect,
    ) {
        let remote = self.remotes.remove(index);
        let mut ticks = self.feed.log.since(remote.needed_offset());
        if !reason.cause.ends_match() || remote.is_loading() || ticks.len() > MAX_LAST_TICK_BYTES {
            ticks = &[];
        }
        let (Remote { member, connection, .. }, ticks) = (remote, ticks.to_vec());
        let may_return = reason.cause.is_passing()
            || matches!(reason.cause, Cause::Replaced | Cause::LinkTooSlow);
        if may_return && member.is_worth_holding() {
            self.absent.push((member, endpoint.now_us));
        } else {
            release(seats, &member);
        }
        self.close_connection(endpoint, connection, reason, &ticks);
    }

    /// Tells the client and the game why.
    fn close_connection(
        &mut self,
        endpoint: &mut Endpoint,
        connection: Connection,
        reason: Disconnect,
        ticks: &[u8],
    ) {
        endpoint.notify(Notice::Disconnected { peer: connection.peer, reason: reason.clone() });
        if self.closing.len() == MAX_CLOSING {
            self.closing.pop_front();
        }
        self.closing.push_back(ClosingConnection::begin(endpoint, connection, reason, ticks));
    }

    pub(super) fn remove_peer(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        peer: Peer,
        reason: Disconnect,
    ) -> Result<(), SessionError> {
        let index = self.find(|it| it.peer == peer).ok_or(SessionError::UnknownPeer(peer))?;
        self.dismiss(endpoint, seats, index, reason);
        Ok(())
    }

    /// Says that a close is coming after a few more ticks, in case the program exits before it does.
    pub(super) fn announce_close(&mut self, endpoint: &mut Endpoint, reason: &Disconnect) {
        for remote in &mut self.remotes {
            (0..FIRST_COPIES)
                .for_each(|_| remote.connection.send_close(endpoint, reason, u64::MAX));
        }
    }

    /// Nobody joins after this.
    pub(super) fn dismiss_all(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        reason: &Disconnect,
    ) {
        self.ended_us.get_or_insert(endpoint.now_us);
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

    /// Everyone's ticks go before anyone's snapshot, so that a full uplink drops the snapshots.
    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, world: &Snapshot) {
        for remote in &mut self.remotes {
            remote.update_download(endpoint, &mut self.feed, world);
        }
        let transfers = self.remotes.iter().filter(|remote| remote.has_download()).count();
        for remote in &mut self.remotes {
            remote.transmit_ticks(endpoint, &self.feed, transfers);
        }
        self.pending.transmit(endpoint);
        self.closing.retain_mut(|closing| closing.transmit(endpoint));
        if transfers > 0 && !self.is_uplink_congested() {
            self.remotes.iter_mut().for_each(|remote| remote.transmit_bulk(endpoint, &self.feed));
        }
        let needed = self.remotes.iter().map(Remote::needed_offset);
        self.feed.log.forget_before(needed.fold(self.feed.next_offset(), u64::min));
    }

    /// A queue on the way to every client at once is in the link that they share. A joiner may not
    /// see it, since it has never known that link empty.
    fn is_uplink_congested(&self) -> bool {
        let playing = self.remotes.iter().filter(|remote| !remote.is_loading());
        let mut heard = playing.filter(|remote| !remote.connection.health.is_silent()).peekable();
        heard.peek().is_some() && heard.all(|it| it.connection.congestion.ticks.is_recovering())
    }
}

fn release(seats: &mut Seats, member: &Member) {
    member.players.iter().for_each(|&player| seats.release(player));
}
