//! The authority's end of one admitted client's connection.

use alloc::vec::Vec;

use super::download::Download;
use super::feed::Feed;
use super::member::Member;
use super::path::PathValidator;
use super::pending::Pending;
use super::seats::Seats;
use super::uplink::{UplinkReader, Violation};
use crate::net::connection::{Connection, Unacked};
use crate::net::transfer::Parcel;
use crate::net::wire::frames::Lane;
use crate::net::wire::join::Welcome;
use crate::net::{Cause, Disconnect, Endpoint, Notice};
use crate::world::Snapshot;

/// A client that leaves this much of the tick stream unacknowledged, or gets it this late, starts
/// over from a snapshot.
const MAX_BACKLOG_BYTES: u64 = 4 << 20;
const MAX_LAG_US: u64 = 10_000_000;
/// If they are as late again within this time, a new snapshot is no cure.
const LAG_MEMORY_US: u64 = 120_000_000;
/// Packing a snapshot costs a pass over the world, so a client cannot skip ahead more often.
const SKIP_INTERVAL_US: u64 = 1_000_000;

pub(super) struct Remote {
    pub member: Member,
    pub connection: Connection,
    pub path: PathValidator,
    pub nonce: u64,
    /// Where in the feed this client's tick stream starts.
    origin: u64,
    download: Option<Download>,
    next_skip_us: u64,
    reader: UplinkReader,
}

impl Remote {
    /// Starts the client off with `welcome` and the present world.
    pub(super) fn new(
        endpoint: &Endpoint,
        feed: &mut Feed,
        world: &Snapshot,
        Pending { connection, nonce, stamp_us, .. }: Pending,
        member: Member,
        welcome: &Welcome,
    ) -> Self {
        let mut parcel = Vec::new();
        welcome.write(&mut parcel);
        parcel.extend_from_slice(&feed.present(world));
        Self {
            connection,
            path: PathValidator::default(),
            nonce,
            origin: feed.next_offset(),
            download: Some(Download::new(parcel.into(), 0, endpoint.now_us, false)),
            next_skip_us: 0,
            reader: UplinkReader::new(world, &member),
            member: Member { stamp_us, ..member },
        }
    }

    pub(super) fn read_uplink(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
    ) -> Result<(), Violation> {
        if !self.connection.receiver(Lane::Bulk).unread().is_empty() {
            return Err(Violation("there is more after the join"));
        }
        let receiver = self.connection.receiver(Lane::Ticks);
        self.reader.read_all(endpoint, seats, world, &mut self.member, receiver)
    }

    /// Why this connection should close now, if it should.
    pub(super) fn poll_close(
        &mut self,
        endpoint: &mut Endpoint,
        feed: &Feed,
    ) -> Option<Disconnect> {
        let (now_us, connection) = (endpoint.now_us, &mut self.connection);
        if let Some(reason) = connection.close_reason(now_us) {
            return Some(reason.clone());
        }
        let (download, sent) = (self.download.as_ref(), connection.sent(Lane::Bulk));
        connection.health.is_sending_too_slowly = connection.congestion.backlog.is_too_slow()
            || download.is_some_and(|download| download.is_slow(now_us, sent));
        connection.health.report(endpoint, connection.peer);
        let acked = connection.acked(Lane::Bulk);
        let cause = if self.reader.is_done {
            Cause::MatchOver
        } else if self.connection.health.has_timed_out(endpoint) {
            let announced = self.connection.health.announced_close();
            return Some(announced.cloned().unwrap_or(Cause::TimedOut.into()));
        } else if download.is_some_and(|download| download.is_hopeless(now_us, sent, acked)) {
            Cause::LinkTooSlow
        } else if self.connection.congestion.backlog.lag_us() > MAX_LAG_US {
            let before_us = self.member.lagged_us.replace(now_us);
            let is_again = before_us.is_some_and(|before_us| now_us - before_us < LAG_MEMORY_US);
            if is_again || self.is_loading() { Cause::LinkTooSlow } else { Cause::FellBehind }
        } else if feed.log.end() - self.needed_offset() > MAX_BACKLOG_BYTES {
            Cause::FellBehind
        } else if self.reader.repairs_requested > endpoint.settings.max_repairs + 1 {
            // The one over the limit is served, so that the client can name the field as it leaves.
            Cause::Desynced
        } else {
            return None;
        };
        Some(cause.into())
    }

    /// The first byte of the feed that this client may still need.
    pub(super) fn needed_offset(&self) -> u64 {
        self.origin + self.connection.acked(Lane::Ticks)
    }

    pub(super) fn is_loading(&self) -> bool {
        self.download.as_ref().is_some_and(|download| !download.is_repair)
    }

    pub(super) fn has_download(&self) -> bool {
        self.download.is_some()
    }

    /// Ends a download that has arrived, and starts one that was asked for.
    pub(super) fn update_download(
        &mut self,
        endpoint: &mut Endpoint,
        feed: &mut Feed,
        world: &Snapshot,
    ) {
        let (now_us, acked) = (endpoint.now_us, self.connection.acked(Lane::Bulk));
        self.download.take_if(|download| download.since(acked).is_empty());
        if self.download.is_some() {
            return;
        }
        let start =
            |parcel: Parcel, is_repair| Some(Download::new(parcel, acked, now_us, is_repair));
        if let Some(tick) = self.reader.repair_tick.take() {
            endpoint.notify(Notice::RepairRequested { peer: self.connection.peer, tick });
            self.download = start(feed.at_or_after(tick, world), true);
        } else if now_us >= self.next_skip_us && core::mem::take(&mut self.reader.wants_skip) {
            self.next_skip_us = now_us + SKIP_INTERVAL_US;
            self.download = start(feed.present(world), false);
        }
    }

    fn unacked<'a>(&self, download: Option<&'a Download>, feed: &'a Feed) -> Unacked<'a> {
        let acked = self.connection.acked(Lane::Bulk);
        Unacked {
            ticks: feed.log.since(self.needed_offset()),
            bulk: download.map_or(&[], |download| download.since(acked)),
            is_loading: self.is_loading(),
        }
    }

    /// `transfers` is how many clients have a download.
    pub(super) fn transmit_ticks(
        &mut self,
        endpoint: &mut Endpoint,
        feed: &Feed,
        transfers: usize,
    ) {
        let sent = self.connection.sent(Lane::Bulk);
        if self.download.as_ref().is_some_and(|download| !download.has_begun(sent)) {
            let ceiling = endpoint.settings.snapshot_bytes_per_second;
            self.connection.congestion.start_transfer(ceiling, transfers);
        }
        self.connection.round_trip.poll_echo();
        self.path.transmit(endpoint, &mut self.connection);
        let unacked = self.unacked(self.download.as_ref(), feed);
        self.connection.transmit_ticks(endpoint, unacked);
    }

    pub(super) fn transmit_bulk(&mut self, endpoint: &mut Endpoint, feed: &Feed) {
        let unacked = self.unacked(self.download.as_ref(), feed);
        self.connection.transmit_bulk(endpoint, unacked);
    }
}
