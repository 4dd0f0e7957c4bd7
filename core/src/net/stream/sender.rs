//! Chooses which bytes of a stream go into each packet.
//!
//! The sender holds offsets only. Its caller passes in the bytes from `acked` on, so one log can
//! serve every client.

use alloc::vec::Vec;
use core::ops::Range;

use super::MAX_GAPS;
use crate::net::wire::frames::{FrameWriter, Lane};

/// The most packets in a row that carry one byte.
pub(crate) const MAX_COPIES: usize = 16;
/// About a packet.
const SMALL_REQUEST_BYTES: u64 = 1200;

pub(crate) struct Sender {
    lane: Lane,
    /// How far past `acked` the receiver accepts bytes.
    window: u64,
    acked: u64,
    /// Where the next new bytes start.
    sent: u64,
    /// The furthest that `sent` has been.
    furthest: u64,
    /// Where the new bytes of each recent packet began, newest first.
    recent: [u64; MAX_COPIES],
    /// What the newest receipt asks for.
    requested: Vec<Range<u64>>,
    /// What has been sent again lately, and when; in order and not overlapping. Receipts go on asking
    /// for a round trip after the answer has left.
    answers: Vec<(Range<u64>, u64)>,
}

impl Sender {
    pub(crate) fn new(lane: Lane, window: u64) -> Self {
        Self {
            lane,
            window,
            acked: 0,
            sent: 0,
            furthest: 0,
            recent: [0; MAX_COPIES],
            requested: Vec::with_capacity(MAX_GAPS),
            answers: Vec::with_capacity(MAX_GAPS),
        }
    }

    pub(crate) fn acked(&self) -> u64 {
        self.acked
    }

    pub(crate) fn furthest(&self) -> u64 {
        self.furthest
    }

    /// Takes all that is unacknowledged for lost, and so for new.
    pub(crate) fn rewind(&mut self) {
        self.sent = self.acked;
        self.recent.fill(self.acked);
        self.requested.clear();
        self.answers.clear();
    }

    pub(crate) fn handle_receipt(
        &mut self,
        received: u64,
        missing: impl Iterator<Item = Range<u64>>,
    ) {
        if received >= self.acked {
            (self.acked, self.sent) = (received, self.sent.max(received));
            self.requested.clear();
            self.requested.extend(missing.take(MAX_GAPS));
        }
    }

    /// Lets what is still missing be sent once more. A small request is answered several times in a
    /// round trip if the link `has_room`, since that is cheap and everything behind it waits.
    pub(crate) fn expire_answers(&mut self, now_us: u64, round_trip_us: u64, has_room: bool) {
        let requested: u64 = self.requested.iter().map(|range| range.end - range.start).sum();
        let is_small = has_room && requested <= SMALL_REQUEST_BYTES;
        let life_us = if is_small { round_trip_us / 4 } else { round_trip_us * 5 / 4 };
        self.answers
            .retain(|(range, sent_us)| range.end > self.acked && now_us - sent_us < life_us);
    }

    /// The first requested bytes that have not been sent lately, and their place among the answers.
    fn next_request(&self) -> Option<(usize, Range<u64>)> {
        let mut place = 0;
        self.requested.iter().filter(|_| self.answers.len() < MAX_GAPS).find_map(|range| {
            let (mut start, mut end) = (range.start, range.end.min(self.sent));
            while let Some((answer, _)) = self.answers.get(place) {
                if answer.start > start {
                    end = end.min(answer.start);
                    break;
                }
                start = start.max(answer.end);
                if start >= end {
                    return None;
                }
                place += 1;
            }
            (start < end).then_some((place, start..end))
        })
    }

    fn end(&self, unacked: &[u8]) -> u64 {
        self.acked + self.window.min(unacked.len() as u64)
    }

    /// Whether there are new or requested bytes to send.
    pub(crate) fn has_news(&self, unacked: &[u8]) -> bool {
        self.sent < self.end(unacked) || self.next_request().is_some()
    }

    /// Fills the packet with requested bytes, new bytes, and the new bytes of the last `copies - 1`
    /// packets, in that order of preference. Copies go only while the total is under `spare_bytes`;
    /// returns whether that left any out.
    pub(crate) fn write(
        &mut self,
        packet: &mut FrameWriter,
        unacked: &[u8],
        copies: usize,
        spare_bytes: u64,
        now_us: u64,
    ) -> bool {
        let acked = self.acked;
        let bytes = |range: Range<u64>| {
            &unacked[(range.start - acked) as usize..(range.end - acked) as usize]
        };
        let (end, first_room) = (self.end(unacked), packet.room());

        let kept_for_new = (end - self.sent).min(packet.room() / 2);
        while packet.room() > kept_for_new
            && let Some((place, request)) = self.next_request()
        {
            let answer =
                request.start..request.end.min(request.start + packet.room() - kept_for_new);
            packet.data(self.lane, answer.start, bytes(answer.clone()));
            self.answers.insert(place, (answer, now_us));
        }

        let room = packet.room();
        if room == 0 {
            return false;
        }
        self.recent.rotate_right(1);
        self.recent[0] = self.sent;
        self.sent = end.min(self.sent + room);
        self.furthest = self.furthest.max(self.sent);
        let wanted = self.recent[copies - 1].max(acked).max(self.sent.saturating_sub(room));
        let affordable = self.sent.saturating_sub(spare_bytes.saturating_sub(first_room - room));
        let start = wanted.max(affordable.min(self.recent[0]));
        if self.sent > acked {
            // Even an empty frame tells the receiver how much it should have.
            packet.data(self.lane, start, bytes(start..self.sent));
        }
        start > wanted
    }
}
