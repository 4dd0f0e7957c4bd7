//! What every part of a session shares: settings, the time, counters, and what waits to be polled.

pub(super) mod budget;
mod clock;
mod history;
mod inbox;
pub(super) mod outbox;
pub(super) mod player_requests;
mod prediction_scope;
mod send_queue;
pub(super) mod timeline;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use self::budget::FrameBudget;
use self::clock::MonotonicClock;
use self::history::TickHistory;
use self::inbox::Inbox;
use self::outbox::Outbox;
use self::player_requests::PlayerRequests;
use self::prediction_scope::PredictionScope;
use self::send_queue::SendQueue;
use self::timeline::{TickRate, tick_at};
use super::wire::messages::Failure;
use super::{Datagram, Notice, Peer, SessionSettings, Stats, Undelivered};
use crate::net::crypto::proofs::Password;
use crate::profile::HostClock;
use crate::world::{AlignedBytes, Outcome, SimError};

/// Past these, a game that never polls loses old notices instead of memory.
const MAX_NOTICES: usize = 1024;

pub(crate) struct Endpoint {
    pub settings: SessionSettings,
    pub rate: TickRate,
    pub stats: Stats,
    /// Runs with the game's clock, but never goes back.
    pub now_us: u64,
    clock: MonotonicClock,
    /// Measures work, and never the match's time.
    pub host_clock: HostClock,
    /// The time of the last update, if there was one.
    pub updated_us: Option<u64>,
    /// The first input callback that failed in this update. It holds up nothing.
    pub input_failure: Option<SimError>,
    /// The copy of a player's input that an input callback fills.
    pub input_row: AlignedBytes,
    pub player_requests: PlayerRequests,
    /// `None` unless the transport can dial. Empty if only the host knows this machine's address.
    pub local_address: Option<Vec<u8>>,
    /// What this machine joined with, should it become the host.
    pub password: Option<Password>,
    pub history: TickHistory,
    pub scope: PredictionScope,
    pub budget: FrameBudget,
    pub outbox: Outbox,
    pub inbox: Inbox,
    notices: VecDeque<Notice>,
    send_queue: SendQueue,
}

impl Endpoint {
    pub(crate) fn new(settings: &SessionSettings, tick_rate: u32) -> Self {
        Self {
            settings: settings.clone(),
            rate: TickRate::new(tick_rate),
            stats: Stats::default(),
            now_us: 0,
            clock: MonotonicClock::default(),
            host_clock: HostClock::default(),
            updated_us: None,
            input_failure: None,
            input_row: AlignedBytes::default(),
            player_requests: PlayerRequests::default(),
            local_address: None,
            password: None,
            history: TickHistory::default(),
            scope: PredictionScope::default(),
            budget: FrameBudget::default(),
            outbox: Outbox::default(),
            inbox: Inbox::default(),
            notices: VecDeque::with_capacity(16),
            send_queue: SendQueue::new(),
        }
    }

    pub(crate) fn set_time(&mut self, reading_us: u64) {
        self.now_us = self.clock.read_datagram_time(reading_us);
    }

    pub(crate) fn set_update_time(&mut self, reading_us: u64) {
        self.now_us = self.clock.read_update_time(reading_us);
    }

    pub(crate) fn since_update_us(&self) -> u64 {
        self.updated_us.map_or(0, |updated_us| self.now_us - updated_us)
    }

    /// The most ticks that the passing of time can call for in one update.
    pub(crate) fn catch_up_ticks(&self) -> u64 {
        self.rate.ticks_in(self.settings.max_catch_up_us).max(2)
    }

    /// Reads the host's clock, if there is a frame budget.
    pub(crate) fn budget_clock_ns(&self) -> Option<u64> {
        self.budget.is_set().then(|| self.host_clock.read_ns()).flatten()
    }

    pub(crate) fn begin_budget(&mut self) {
        if let Some(clock_ns) = self.budget_clock_ns() {
            self.budget.begin_update(clock_ns, self.stats.rollbacks);
        }
    }

    pub(crate) fn end_budget(&mut self) {
        if let Some(clock_ns) = self.budget_clock_ns() {
            let frame_ticks = tick_at(self.rate.span(self.since_update_us()));
            self.budget.end_update(clock_ns, self.stats.rollbacks, self.now_us, frame_ticks);
        }
    }

    pub(crate) fn record_input_failure(&mut self, outcome: Outcome) {
        self.input_failure = self.input_failure.take().or(outcome.err());
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(notice);
    }

    pub(crate) fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// The authority has finished with one of this session's messages.
    pub(crate) fn handle_receipt(&mut self, id: u64, failure: Option<Failure>) {
        if let (true, Some((cause, to))) = (self.outbox.remove(id), failure) {
            self.stats.messages_undelivered += 1;
            self.notify(Notice::MessageUndelivered { id, to, cause });
        }
    }

    /// Once the session `is_over`, no more receipts will come.
    pub(crate) fn report_lost_messages(&mut self, is_over: bool) {
        while let Some(outgoing) = self.outbox.next_after(0).filter(|_| is_over) {
            self.handle_receipt(outgoing.id, Some((Undelivered::Unconfirmed, outgoing.message.to)));
        }
        if let Some(count) = self.inbox.poll_missed(self.now_us, is_over) {
            self.stats.messages_missed = self.stats.messages_missed.saturating_add(count);
            self.notify(Notice::MessagesMissed { count });
        }
    }

    /// Returns the datagram's length.
    pub(crate) fn send(&mut self, peer: Peer, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        self.send_at_most(peer, usize::MAX, write)
    }

    /// Queues what `write` appends, unless it is longer than `limit`.
    pub(crate) fn send_at_most(
        &mut self,
        peer: Peer,
        limit: usize,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> usize {
        self.send_queue.push(peer, limit, write)
    }

    pub(crate) fn poll_transmit(&mut self) -> Option<Datagram<'_>> {
        let datagram = self.send_queue.pop()?;
        let length = datagram.bytes.len() as u64;
        self.stats.packets_sent += 1;
        self.stats.bytes_sent += length;
        self.stats.largest_packet = self.stats.largest_packet.max(length);
        Some(datagram)
    }
}
