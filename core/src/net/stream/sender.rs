//! Chooses which bytes of a stream go into each packet.
//!
//! The sender holds offsets only. Its caller passes in the bytes from `acked` on, so one log can
//! serve every client.

use alloc::vec::Vec;
use core::ops::Range;

use super::MAX_GAPS;
use crate::net::wire::packet::{Lane, PacketWriter};

/// The most packets in a row that carry one byte.
pub(crate) const MAX_COPIES: usize = 16;

pub(crate) struct Sender {
    lane: Lane,
    /// How far past `acked` the receiver accepts bytes.
    window: u64,
    acked: u64,
    sent: u64,
    /// Where the new bytes of each recent packet began, newest first.
    recent: [u64; MAX_COPIES],
    /// What the newest receipt asks for.
    requested: Vec<Range<u64>>,
    /// Requests are answered in rounds, lowest offset first; this round has got this far.
    answered: u64,
    round_began_us: u64,
}

impl Sender {
    pub(crate) fn new(lane: Lane, window: u64) -> Self {
        Self {
            lane,
            window,
            acked: 0,
            sent: 0,
            recent: [0; MAX_COPIES],
            requested: Vec::with_capacity(MAX_GAPS),
            answered: 0,
            round_began_us: 0,
        }
    }

    pub(crate) fn acked(&self) -> u64 {
        self.acked
    }

    pub(crate) fn sent(&self) -> u64 {
        self.sent
    }

    pub(crate) fn handle_receipt(
        &mut self,
        received: u64,
        missing: impl Iterator<Item = Range<u64>>,
    ) {
        if received >= self.acked {
            self.acked = received;
            self.requested.clear();
            self.requested.extend(missing.take(MAX_GAPS));
        }
    }

    /// Starts on the requests again if the last round is over and began `interval_us` ago: receipts
    /// go on asking for a round trip after the answer has left.
    pub(crate) fn poll_round(&mut self, now_us: u64, interval_us: u64) {
        if self.next_request().is_none() && now_us - self.round_began_us >= interval_us {
            self.answered = 0;
        }
    }

    fn next_request(&self) -> Option<Range<u64>> {
        let mut rest = self.requested.iter().map(|range| range.start.max(self.answered)..range.end);
        rest.find(|range| !range.is_empty())
    }

    fn end(&self, unacked: &[u8]) -> u64 {
        self.acked + self.window.min(unacked.len() as u64)
    }

    /// Whether there are new or requested bytes to send.
    pub(crate) fn has_news(&self, unacked: &[u8]) -> bool {
        self.sent < self.end(unacked) || self.next_request().is_some()
    }

    /// Fills the packet with requested bytes, new bytes, and the new bytes of the last `copies - 1`
    /// packets, in that order of preference.
    pub(crate) fn write(
        &mut self,
        packet: &mut PacketWriter,
        unacked: &[u8],
        copies: usize,
        now_us: u64,
    ) {
        let acked = self.acked;
        let bytes = |range: Range<u64>| {
            &unacked[(range.start - acked) as usize..(range.end - acked) as usize]
        };
        let end = self.end(unacked);

        let kept_for_new = (end - self.sent).min(packet.room() / 2);
        while let Some(request) = self.next_request().filter(|_| packet.room() > kept_for_new) {
            if self.answered == 0 {
                self.round_began_us = now_us;
            }
            self.answered = request.end.min(request.start + packet.room() - kept_for_new);
            packet.data(self.lane, request.start, bytes(request.start..self.answered));
        }

        let room = packet.room();
        if room == 0 {
            return;
        }
        self.recent.rotate_right(1);
        self.recent[0] = self.sent;
        self.sent = end.min(self.sent + room);
        if self.sent > acked {
            // Even an empty frame tells the receiver how much it should have.
            let start = self.recent[copies - 1].max(acked).max(self.sent.saturating_sub(room));
            packet.data(self.lane, start, bytes(start..self.sent));
        }
    }
}
