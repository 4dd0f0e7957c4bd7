//! What every part of a session shares: settings, the time, counters, and what waits to be polled.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::timeline::Rate;
use super::{Notice, SessionSettings, Stats};
use crate::world::{Outcome, SimError};

/// Past these, a game that never polls loses datagrams and old notices instead of memory.
const MAX_OUTBOX_BYTES: usize = 8 << 20;
const MAX_NOTICES: usize = 1024;
/// A frame's datagrams may be stamped this much later than its update.
const MAX_DATAGRAM_LEAD_US: u64 = 1_000_000;
/// Longer than every timeout, so that one wild reading does not use up the clock's range.
const MAX_STEP_US: u64 = 2 * 24 * 3600 * 1_000_000;
/// Later than any clock reads, and early enough that adding to it cannot overflow.
const TIME_LIMIT_US: u64 = 1 << 62;

/// The transport's name for another machine: an index into a table of addresses, a Steam id, or
/// anything else that stays the same while that machine is connected.
pub type Peer = u64;

/// A datagram and the machine at its other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datagram<'a> {
    /// Where it goes.
    pub peer: Peer,
    /// Its contents, to be delivered whole or not at all.
    pub bytes: &'a [u8],
}

pub(crate) struct Endpoint {
    pub settings: SessionSettings,
    pub rate: Rate,
    pub stats: Stats,
    /// Runs with the game's clock, but never goes back.
    pub now_us: u64,
    /// What the game's clock read at `now_us`, and in the last update.
    reading_us: u64,
    update_reading_us: u64,
    /// The time of the last update, if there was one.
    pub updated_us: Option<u64>,
    /// The first input callback that failed in this update. It holds up nothing.
    pub input_failure: Option<SimError>,
    notices: VecDeque<Notice>,
    outbox: Vec<u8>,
    /// The peer and length of each datagram not yet polled.
    queued: VecDeque<(Peer, usize)>,
    polled_bytes: usize,
}

impl Endpoint {
    pub(crate) fn new(settings: &SessionSettings, tick_rate: u32) -> Self {
        Self {
            settings: settings.clone(),
            rate: Rate::new(tick_rate),
            stats: Stats::default(),
            now_us: 0,
            reading_us: 0,
            update_reading_us: 0,
            updated_us: None,
            input_failure: None,
            notices: VecDeque::with_capacity(16),
            outbox: Vec::with_capacity(16 * 1024),
            queued: VecDeque::with_capacity(128),
            polled_bytes: 0,
        }
    }

    /// A datagram's time may be a little old, so an earlier one is taken for the present.
    pub(crate) fn set_time(&mut self, reading_us: u64) {
        let step_us = reading_us.saturating_sub(self.reading_us).min(MAX_STEP_US);
        self.reading_us = self.reading_us.max(reading_us);
        self.now_us = (self.now_us + step_us).min(TIME_LIMIT_US);
    }

    /// An update's time that has gone back is that of a restarted clock, which counts from here on.
    pub(crate) fn set_update_time(&mut self, reading_us: u64) {
        let before_us = core::mem::replace(&mut self.update_reading_us, reading_us);
        if reading_us < before_us
            || reading_us.saturating_add(MAX_DATAGRAM_LEAD_US) < self.reading_us
        {
            self.reading_us = reading_us;
        }
        self.set_time(reading_us);
    }

    pub(crate) fn since_update_us(&self) -> u64 {
        self.updated_us.map_or(0, |updated_us| self.now_us - updated_us)
    }

    /// The most ticks that the passing of time can call for in one update.
    pub(crate) fn catch_up_ticks(&self) -> u64 {
        self.rate.ticks_in(self.settings.max_catch_up_us).max(2)
    }

    pub(crate) fn note_input(&mut self, outcome: Outcome) {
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
        if self.polled_bytes >= self.outbox.len() / 2 {
            self.outbox.drain(..core::mem::take(&mut self.polled_bytes));
        }
        let start = self.outbox.len();
        write(&mut self.outbox);
        let length = self.outbox.len() - start;
        if length > limit || self.outbox.len() > MAX_OUTBOX_BYTES {
            self.outbox.truncate(start);
        } else {
            self.queued.push_back((peer, length));
        }
        length
    }

    pub(crate) fn poll_transmit(&mut self) -> Option<Datagram<'_>> {
        let (peer, length) = self.queued.pop_front()?;
        self.stats.packets_sent += 1;
        self.stats.bytes_sent += length as u64;
        self.stats.largest_packet = self.stats.largest_packet.max(length as u64);
        self.polled_bytes += length;
        Some(Datagram { peer, bytes: &self.outbox[self.polled_bytes - length..self.polled_bytes] })
    }
}
