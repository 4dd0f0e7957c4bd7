//! The authority's end of one admitted client's connection.

use alloc::vec::Vec;

use super::download::SnapshotDownload;
use super::member::Member;
use super::path_validation::PathValidator;
use super::uplink::{UplinkReader, Violation};
use crate::net::authority::admission::{Application, admit};
use crate::net::authority::broadcast::TickBroadcast;
use crate::net::authority::listener::PendingConnection;
use crate::net::authority::seats::Seats;
use crate::net::connection::{Connection, FIRST_COPIES, Unacked};
use crate::net::stream::snapshot_transfer::PackedSnapshot;
use crate::net::wire::frames::Channel;
use crate::net::wire::join::{Answer, Welcome};
use crate::net::{Cause, Disconnect, Endpoint, Notice, SessionCallbacks};
use crate::world::Snapshot;

/// A client that leaves this much of the tick stream unacknowledged, or gets it this late, starts
/// over from a snapshot.
const MAX_BACKLOG_BYTES: u64 = 4 << 20;
const MAX_LAG_US: u64 = 10_000_000;
/// If a client's ticks are as late again within this time, a new snapshot is no cure.
const LAG_MEMORY_US: u64 = 120_000_000;
/// Packing a snapshot costs a pass over the world, so a client cannot skip ahead more often.
const SKIP_INTERVAL_US: u64 = 1_000_000;
/// A welcome with missed ticks is sent at once, and several times, if it is no longer than this.
const MAX_FLUSHED_BYTES: usize = 16 * 1024;

pub(crate) struct RemoteClient {
    pub member: Member,
    pub connection: Connection,
    pub(super) path: PathValidator,
    pub nonce: u64,
    /// Where this client's tick stream starts in the broadcast.
    origin: u64,
    download: Option<SnapshotDownload>,
    /// To a request for one more player. It waits for the download before it.
    answer: Option<Answer>,
    welcome_copies: u32,
    next_skip_us: u64,
    reader: UplinkReader,
    /// Where the transport sees the client; empty if it has not said.
    pub(super) seen_address: Vec<u8>,
}

impl RemoteClient {
    /// Starts the client off with `welcome`, and the present world unless that has the missed ticks.
    pub(crate) fn new(
        endpoint: &Endpoint,
        broadcast: &mut TickBroadcast,
        world: &Snapshot,
        PendingConnection { connection, nonce, stamp_us, .. }: PendingConnection,
        member: Member,
        welcome: &Welcome,
    ) -> Self {
        let mut packed = Vec::new();
        welcome.write(&mut packed);
        let needs_snapshot = welcome.briefing.missed.is_empty();
        let is_flushed = !needs_snapshot && packed.len() <= MAX_FLUSHED_BYTES;
        if needs_snapshot {
            packed.extend_from_slice(&broadcast.present(world));
        }
        Self {
            connection,
            path: PathValidator::default(),
            nonce,
            origin: broadcast.next_offset(),
            download: Some(SnapshotDownload::new(packed.into(), 0, endpoint.now_us, false)),
            answer: None,
            welcome_copies: if is_flushed { FIRST_COPIES } else { 0 },
            next_skip_us: 0,
            reader: UplinkReader::new(world, &member),
            seen_address: Vec::new(),
            member: Member { stamp_us, ..member },
        }
    }

    /// Where the other clients can dial this one, once it has said that it takes part.
    pub(super) fn address(&self) -> Option<&[u8]> {
        let own = self.reader.address.as_deref()?;
        Some(if own.is_empty() { &self.seen_address } else { own })
    }

    pub(super) fn read_uplink(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
    ) -> Result<(), Violation> {
        if !self.connection.receiver(Channel::Bulk).unread().is_empty() {
            return Err(Violation("there is more after the join"));
        }
        let receiver = self.connection.receiver(Channel::Ticks);
        self.reader.read_all(endpoint, seats, world, &mut self.member, receiver)
    }

    /// Decides on the client's request for one more player, if it has made one.
    pub(super) fn admit_player(
        &mut self,
        endpoint: &Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        is_over: bool,
    ) {
        let request = self.reader.player_request.take_if(|_| self.answer.is_none());
        let Some((payload, credentials)) = request else { return };
        let application = Application {
            peer: Some(self.connection.peer),
            owner: Some(self.member.key),
            players: 1,
            players_held: self.member.players.len(),
            payload,
            credentials,
        };
        let given = match is_over {
            true => Err(Cause::MatchOver.into()),
            false => admit(endpoint, seats, game, application),
        };
        self.answer = Some(given.map_or_else(Answer::Refused, |players| {
            seats.let_in(players[0]);
            self.member.players.push(players[0]);
            Answer::Admitted { player: players[0], tick: world.tick() }
        }));
    }

    /// Whether the client has removed its last player since this was last asked.
    pub(super) fn poll_became_spectator(&mut self) -> bool {
        core::mem::take(&mut self.reader.has_removed_player) && self.member.players.is_empty()
    }

    /// Why this connection should close now, if it should.
    pub(crate) fn poll_close(
        &mut self,
        endpoint: &mut Endpoint,
        broadcast: &TickBroadcast,
    ) -> Option<Disconnect> {
        let (now_us, connection) = (endpoint.now_us, &mut self.connection);
        if let Some(reason) = connection.close_reason(now_us) {
            return Some(reason.clone());
        }
        let (download, sent) = (self.download.as_ref(), connection.sent(Channel::Bulk));
        connection.health.is_sending_too_slowly = connection.congestion.backlog.is_too_slow()
            || download.is_some_and(|download| download.is_slow(now_us, sent));
        connection.health.report(endpoint, connection.peer);
        let acked = connection.acked(Channel::Bulk);
        let cause = if self.reader.is_done && !connection.messages().has_unacked() {
            Cause::MatchOver
        } else if self.connection.health.has_timed_out(endpoint) {
            let announced = self.connection.health.announced_close();
            return Some(announced.cloned().unwrap_or(Cause::TimedOut.into()));
        } else if download.is_some_and(|download| download.is_hopeless(now_us, sent, acked))
            || self.connection.congestion.backlog.lag_us() > MAX_LAG_US
        {
            let before_us = self.member.lagged_us.replace(now_us);
            let is_again = before_us.is_some_and(|before_us| now_us - before_us < LAG_MEMORY_US);
            if is_again || self.is_loading() { Cause::LinkTooSlow } else { Cause::FellBehind }
        } else if broadcast.stream.end() - self.needed_offset() > MAX_BACKLOG_BYTES {
            Cause::FellBehind
        } else if self.reader.repairs_requested > endpoint.settings.max_repairs + 1 {
            // The first repair over the limit is served, so that the client can name the field as
            // it leaves.
            Cause::Desynced
        } else {
            return None;
        };
        Some(cause.into())
    }

    /// The first byte of the broadcast that this client may still need.
    pub(crate) fn needed_offset(&self) -> u64 {
        self.origin + self.connection.acked(Channel::Ticks)
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.download.as_ref().is_some_and(|download| !download.is_repair)
    }

    pub(crate) fn has_download(&self) -> bool {
        self.download.is_some()
    }

    /// Ends a download that has arrived, and starts one that was asked for.
    pub(crate) fn update_download(
        &mut self,
        endpoint: &mut Endpoint,
        broadcast: &mut TickBroadcast,
        world: &Snapshot,
    ) {
        let (now_us, acked) = (endpoint.now_us, self.connection.acked(Channel::Bulk));
        self.download.take_if(|download| download.since(acked).is_empty());
        if self.download.is_some() {
            return;
        }
        self.welcome_copies = 0;
        let start = |packed: PackedSnapshot, is_repair| {
            Some(SnapshotDownload::new(packed, acked, now_us, is_repair))
        };
        if let Some(answer) = self.answer.take() {
            let mut bytes = Vec::new();
            answer.write(&mut bytes);
            self.download = start(bytes.into(), true);
        } else if let Some(tick) = self.reader.repair_tick.take() {
            endpoint.notify(Notice::RepairRequested { peer: self.connection.peer, tick });
            self.download = start(broadcast.at_or_after(tick, world), true);
        } else if now_us >= self.next_skip_us && core::mem::take(&mut self.reader.wants_skip) {
            self.next_skip_us = now_us + SKIP_INTERVAL_US;
            self.download = start(broadcast.present(world), false);
        }
    }

    fn unacked<'a>(
        &self,
        download: Option<&'a SnapshotDownload>,
        broadcast: &'a TickBroadcast,
    ) -> Unacked<'a> {
        let acked = self.connection.acked(Channel::Bulk);
        Unacked {
            ticks: broadcast.stream.since(self.needed_offset()),
            bulk: download.map_or(&[], |download| download.since(acked)),
            is_loading: self.is_loading(),
        }
    }

    /// `transfers` is how many clients have a download.
    pub(crate) fn transmit_ticks(
        &mut self,
        endpoint: &mut Endpoint,
        broadcast: &TickBroadcast,
        transfers: usize,
    ) {
        let sent = self.connection.sent(Channel::Bulk);
        if self.download.as_ref().is_some_and(|download| !download.has_begun(sent)) {
            let ceiling = endpoint.settings.snapshot_bytes_per_second;
            self.connection.congestion.start_transfer(ceiling, transfers);
        }
        self.connection.rtt.poll_sample();
        self.path.transmit(endpoint, &mut self.connection);
        let unacked = self.unacked(self.download.as_ref(), broadcast);
        if self.welcome_copies > 0 {
            self.welcome_copies -= 1;
            self.connection.scheduler(endpoint, unacked).flush_bulk();
        }
        self.connection.scheduler(endpoint, unacked).send_ticks();
    }

    pub(crate) fn transmit_bulk(&mut self, endpoint: &mut Endpoint, broadcast: &TickBroadcast) {
        let unacked = self.unacked(self.download.as_ref(), broadcast);
        self.connection.scheduler(endpoint, unacked).send_bulk();
    }
}
