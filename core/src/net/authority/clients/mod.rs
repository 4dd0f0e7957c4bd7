//! The table of admitted clients: who is connected, who is closing, and whose seats are held.

mod download;
mod member;
mod messaging;
mod path_validation;
mod remote;
mod standing;
mod uplink;

pub(super) use member::Member;
pub(super) use messaging::Correspondent;
pub(super) use remote::RemoteClient;
pub(super) use standing::MemberStanding;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use self::uplink::Violation;
use super::broadcast::TickBroadcast;
use super::listener::Admitted;
use super::seats::Seats;
use crate::net::connection::{ClosingConnection, Connection, FIRST_COPIES, connection_id};
use crate::net::crypto::Csprng;
use crate::net::wire::{Malformed, require};
use crate::net::{
    Cause, Disconnect, Endpoint, Notice, Peer, PeerInfo, SessionCallbacks, SessionError,
};
use crate::world::{OwnerKey, Snapshot};

const MAX_CLOSING: usize = 128;
/// The most of the tick stream that is kept for a client as the authority closes.
const MAX_LAST_TICK_BYTES: usize = 256 * 1024;

pub(super) struct ClientTable {
    /// What the connected clients read.
    pub broadcast: TickBroadcast,
    connected: Vec<RemoteClient>,
    /// Members that have dropped and whose seats are held, and since when.
    absent: Vec<(Member, u64)>,
    /// Members whose time is up, but who still own seats that are kept or that bots play. Their
    /// counts of commands are needed if they come back.
    overdue: Vec<Member>,
    closing: VecDeque<ClosingConnection>,
}

impl Admitted for ClientTable {
    fn has_attempt(&self, peer: Peer, nonce: u64) -> bool {
        self.connected.iter().any(|client| (client.connection.peer, client.nonce) == (peer, nonce))
    }

    fn has_connection_id(&self, id: u32) -> bool {
        let closing = self.closing.iter().map(|closing| &closing.connection);
        self.connected
            .iter()
            .map(|client| &client.connection)
            .chain(closing)
            .any(|it| it.id() == id)
    }
}

impl ClientTable {
    pub(super) fn new(broadcast: TickBroadcast) -> Self {
        Self {
            broadcast,
            connected: Vec::new(),
            absent: Vec::new(),
            overdue: Vec::new(),
            closing: VecDeque::new(),
        }
    }

    pub(super) fn has_connected(&self) -> bool {
        !self.connected.is_empty()
    }

    pub(super) fn has_members(&self) -> bool {
        self.has_connected() || !self.absent.is_empty()
    }

    pub(super) fn has_closing(&self) -> bool {
        !self.closing.is_empty()
    }

    pub(super) fn spectators(&self) -> usize {
        self.connected.iter().filter(|client| client.member.players.is_empty()).count()
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        self.connected.iter().map(|client| client.connection.info(&client.member.players))
    }

    fn find(&self, matches: impl Fn(&Connection) -> bool) -> Option<usize> {
        self.connected.iter().position(|client| matches(&client.connection))
    }

    pub(super) fn insert(&mut self, client: RemoteClient) {
        self.closing.retain(|closing| closing.connection.peer != client.connection.peer);
        self.connected.push(client);
    }

    /// Drops the connections that a new one from `peer` replaces, and takes out the member that
    /// has its key, if any. Fails if one of those connections is from a later attempt.
    pub(super) fn reclaim(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        (peer, stamp_us): (Peer, u64),
        key: OwnerKey,
    ) -> Result<Option<Member>, Malformed> {
        let is_replaced = |old: &RemoteClient| old.connection.peer == peer || old.member.key == key;
        let mut replaced = self.connected.iter().filter(|old| is_replaced(old));
        require(replaced.all(|old| stamp_us > old.member.stamp_us))?;
        while let Some(index) = self.connected.iter().position(is_replaced) {
            self.disconnect(endpoint, seats, index, Cause::Replaced.into());
        }
        let held = self.absent.iter().position(|(member, _)| member.key == key);
        let overdue = self.overdue.extract_if(.., |member| member.key == key).next();
        Ok(held.map(|index| self.absent.remove(index).0).or(overdue))
    }

    /// Takes a packet of a connected or a closing client. `csprng` makes path challenges.
    pub(super) fn handle_packet(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        (world, position): (&Snapshot, u32),
        csprng: &mut Csprng,
        (peer, datagram): (Peer, &[u8]),
    ) -> Result<(), Malformed> {
        let (now_us, id) = (endpoint.now_us, connection_id(datagram)?);
        let Some(index) = self.find(|connection| connection.id() == id) else {
            let closing = self.closing.iter_mut().find(|closing| closing.connection.id() == id);
            return closing.ok_or(Malformed)?.handle_packet(now_us, datagram);
        };
        let client = &mut self.connected[index];
        let received = client.connection.handle_packet(now_us, datagram, position)?;
        let from = (peer, datagram.len());
        let moved = client.path.handle_packet(csprng, &client.connection, from, &received);
        if let Err(Violation(detail)) = client.read_uplink(endpoint, seats, world) {
            self.disconnect(endpoint, seats, index, Disconnect::new(Cause::Violation, detail));
            return Err(Malformed);
        }
        if let Some(reason) = client.connection.close_reason(now_us).cloned() {
            self.disconnect(endpoint, seats, index, reason);
        } else if let Some(peer) = moved {
            self.migrate(endpoint, seats, id, peer);
        }
        Ok(())
    }

    /// Moves a connection to a validated address. A game may keep things by peer, so it is told of
    /// a disconnect and a reconnect.
    fn migrate(&mut self, endpoint: &mut Endpoint, seats: &mut Seats, id: u32, peer: Peer) {
        if let Some(index) = self.find(|other| other.peer == peer && other.id() != id) {
            self.disconnect(endpoint, seats, index, Cause::Replaced.into());
        }
        let Some(index) = self.find(|connection| connection.id() == id) else { return };
        let connection = &mut self.connected[index].connection;
        endpoint
            .notify(Notice::Disconnected { peer: connection.peer, reason: Cause::Moved.into() });
        endpoint.notify(Notice::Connected { peer, resumed: true });
        connection.migrate(peer, endpoint.now_us);
    }

    /// Closes the connections that have failed, and frees the seats that have been held long
    /// enough.
    pub(super) fn handle_timeouts(&mut self, endpoint: &mut Endpoint, seats: &mut Seats) {
        for index in (0..self.connected.len()).rev() {
            if let Some(reason) = self.connected[index].poll_close(endpoint, &self.broadcast) {
                self.disconnect(endpoint, seats, index, reason);
            }
        }
        let (now_us, hold_us) = (endpoint.now_us, endpoint.settings.hold_seat_us);
        let expired = self.absent.extract_if(.., |(_, since_us)| now_us >= *since_us + hold_us);
        for (member, _) in expired {
            if !endpoint.settings.keep_seats {
                release(seats, &member);
            }
            self.overdue.push(member);
            self.overdue.retain(|member| seats.has_available(member.key));
        }
    }

    /// Answers the clients that have asked for one more player, and drops any whose last player has
    /// left while there is no room to watch.
    pub(super) fn admit_players(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        is_over: bool,
    ) {
        for index in (0..self.connected.len()).rev() {
            let client = &mut self.connected[index];
            client.admit_player(endpoint, seats, world, game, is_over);
            if client.poll_became_spectator()
                && self.spectators() > endpoint.settings.max_spectators as usize
            {
                let reason = Disconnect::new(Cause::Full, "there is no room to watch");
                self.disconnect(endpoint, seats, index, reason);
            }
        }
    }

    /// Starts the time for which the waiting seats of a member that has dropped are held.
    pub(super) fn hold(&mut self, member: Member, now_us: u64) {
        self.absent.push((member, now_us));
    }

    /// Ends a member's connection, and holds its seats if it may come back.
    fn disconnect(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        index: usize,
        reason: Disconnect,
    ) {
        let client = self.connected.remove(index);
        let mut ticks = self.broadcast.stream.since(client.needed_offset());
        if !reason.cause.ends_match() || client.is_loading() || ticks.len() > MAX_LAST_TICK_BYTES {
            ticks = &[];
        }
        let (RemoteClient { member, connection, .. }, ticks) = (client, ticks.to_vec());
        let may_return = reason.cause.is_transient()
            || matches!(reason.cause, Cause::Replaced | Cause::LinkTooSlow);
        let is_kept = endpoint.settings.keep_seats && reason.cause == Cause::Left;
        member.players.iter().for_each(|&player| seats.vacate(player));
        if may_return && member.is_worth_holding() {
            self.hold(member, endpoint.now_us);
        } else if member.has_joined && !is_kept {
            release(seats, &member);
        }
        self.close(endpoint, connection, reason, &ticks);
    }

    /// Closes a connection, and tells the client and the game why. `ticks` are still delivered.
    pub(super) fn close(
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
        self.disconnect(endpoint, seats, index, reason);
        Ok(())
    }

    /// Says that a close is coming after a few more ticks, in case the program exits before it
    /// does.
    pub(super) fn announce_close(&mut self, endpoint: &mut Endpoint, reason: &Disconnect) {
        for RemoteClient { connection, .. } in &mut self.connected {
            (0..FIRST_COPIES).for_each(|_| connection.send_close(endpoint, reason, u64::MAX));
        }
    }

    pub(super) fn disconnect_all(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        reason: &Disconnect,
    ) {
        for index in (0..self.connected.len()).rev() {
            self.disconnect(endpoint, seats, index, reason.clone());
        }
        self.absent.clear();
    }

    pub(super) fn transmit_ticks(&mut self, endpoint: &mut Endpoint, world: &Snapshot) {
        for client in &mut self.connected {
            client.update_download(endpoint, &mut self.broadcast, world);
        }
        let downloads = self.connected.iter().filter(|client| client.has_download()).count();
        for client in &mut self.connected {
            client.transmit_ticks(endpoint, &self.broadcast, downloads);
        }
    }

    /// Sends closes, snapshots and messages, and drops the ticks that every client has acked.
    pub(super) fn transmit_rest(&mut self, endpoint: &mut Endpoint) {
        self.closing.retain_mut(|closing| closing.transmit(endpoint));
        if self.connected.iter().any(RemoteClient::has_download) && !self.is_uplink_congested() {
            self.connected.iter_mut().for_each(|it| it.transmit_bulk(endpoint, &self.broadcast));
        }
        self.transmit_messages(endpoint);
        let needed = self.connected.iter().map(RemoteClient::needed_offset);
        self.broadcast.stream.forget_before(needed.fold(self.broadcast.next_offset(), u64::min));
    }

    /// Shared bottleneck detection: a queue on the way to every client at once is in the host's own
    /// uplink. A joiner may not see that queue, since it has never known the link empty.
    fn is_uplink_congested(&self) -> bool {
        let playing = self.connected.iter().filter(|client| !client.is_loading());
        let mut heard = playing.filter(|client| !client.connection.health.is_silent()).peekable();
        heard.peek().is_some() && heard.all(|it| it.connection.congestion.ticks.is_recovering())
    }
}

fn release(seats: &mut Seats, member: &Member) {
    member.players.iter().for_each(|&player| seats.release(player, member.key));
}
