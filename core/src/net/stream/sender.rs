//! The sending half of a stream: a sliding window, redundant copies, and retransmission of the gaps
//! that acks report.
//!
//! The sender holds offsets only. Its caller passes in the bytes from `acked` on, so one buffer can
//! serve every client.

use alloc::vec::Vec;
use core::ops::Range;

use super::MAX_GAPS;
use crate::net::wire::frames::{Channel, FrameWriter};

/// The most packets in a row that carry one byte.
pub(crate) const MAX_COPIES: usize = 16;
/// Gaps up to this size, about one packet, are cheap enough to retransmit several times a round
/// trip.
const SMALL_GAP_BYTES: u64 = 1200;

pub(crate) struct Sender {
    channel: Channel,
    /// How far past `acked` the receiver accepts bytes.
    window: u64,
    acked: u64,
    /// Where the next new bytes start.
    sent: u64,
    /// The furthest that `sent` has been.
    furthest: u64,
    /// Where the new bytes of each recent packet began, newest first.
    recent: [u64; MAX_COPIES],
    /// The gaps that the newest ack reports.
    gaps: Vec<Range<u64>>,
    /// What has been retransmitted lately, and when; in order and not overlapping. Acks go on
    /// reporting a gap for a round trip after its retransmission has left, and must not each cause
    /// another.
    retransmitted: Vec<(Range<u64>, u64)>,
}

impl Sender {
    pub(crate) fn new(channel: Channel, window: u64) -> Self {
        Self {
            channel,
            window,
            acked: 0,
            sent: 0,
            furthest: 0,
            recent: [0; MAX_COPIES],
            gaps: Vec::with_capacity(MAX_GAPS),
            retransmitted: Vec::with_capacity(MAX_GAPS),
        }
    }

    pub(crate) fn acked(&self) -> u64 {
        self.acked
    }

    pub(crate) fn furthest(&self) -> u64 {
        self.furthest
    }

    /// Changes the window, but never to less than is in flight.
    pub(super) fn set_window(&mut self, window: u64) {
        self.window = window.max(self.furthest - self.acked);
    }

    /// Treats all unacknowledged bytes as lost, so that they are sent again as new data.
    pub(crate) fn rewind(&mut self) {
        self.sent = self.acked;
        self.recent.fill(self.acked);
        self.gaps.clear();
        self.retransmitted.clear();
    }

    pub(crate) fn handle_ack(&mut self, received: u64, missing: impl Iterator<Item = Range<u64>>) {
        if received >= self.acked {
            (self.acked, self.sent) = (received, self.sent.max(received));
            self.gaps.clear();
            self.gaps.extend(missing.take(MAX_GAPS));
        }
    }

    /// The retransmission timeout: lets a gap that is still reported be sent once more. A small gap
    /// is resent several times in a round trip if the link `has_room`, since that is cheap and
    /// everything behind the gap waits for it.
    pub(crate) fn expire_retransmissions(&mut self, now_us: u64, rtt_us: u64, has_room: bool) {
        let gap_bytes: u64 = self.gaps.iter().map(|range| range.end - range.start).sum();
        let is_small = has_room && gap_bytes <= SMALL_GAP_BYTES;
        let life_us = if is_small { rtt_us / 4 } else { rtt_us * 5 / 4 };
        self.retransmitted
            .retain(|(range, sent_us)| range.end > self.acked && now_us - sent_us < life_us);
    }

    /// The first reported gap that has not been retransmitted lately, and its index in
    /// `retransmitted`.
    fn next_gap(&self) -> Option<(usize, Range<u64>)> {
        let mut index = 0;
        self.gaps.iter().filter(|_| self.retransmitted.len() < MAX_GAPS).find_map(|range| {
            let (mut start, mut end) = (range.start, range.end.min(self.sent));
            while let Some((resent, _)) = self.retransmitted.get(index) {
                if resent.start > start {
                    end = end.min(resent.start);
                    break;
                }
                start = start.max(resent.end);
                if start >= end {
                    return None;
                }
                index += 1;
            }
            (start < end).then_some((index, start..end))
        })
    }

    fn end(&self, unacked: &[u8]) -> u64 {
        self.acked + self.window.min(unacked.len() as u64)
    }

    /// Whether there are new bytes or gaps to send.
    pub(crate) fn has_unsent(&self, unacked: &[u8]) -> bool {
        self.sent < self.end(unacked) || self.next_gap().is_some()
    }

    /// Fills the packet with retransmissions, new bytes, and the new bytes of the last `copies - 1`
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
            && let Some((index, gap)) = self.next_gap()
        {
            let resent = gap.start..gap.end.min(gap.start + packet.room() - kept_for_new);
            packet.data(self.channel, resent.start, bytes(resent.clone()));
            self.retransmitted.insert(index, (resent, now_us));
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
            packet.data(self.channel, start, bytes(start..self.sent));
        }
        start > wanted
    }
}
