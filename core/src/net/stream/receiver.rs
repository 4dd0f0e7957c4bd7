//! Stream reassembly: puts received bytes back in order, and lists the gaps for the next ack.

use alloc::vec::Vec;
use core::ops::Range;

use super::{MAX_GAPS, StreamBuffer};

#[derive(Default)]
pub(crate) struct Receiver {
    stream: StreamBuffer,
    /// The sliding window: how far past `received` the sender may go.
    window: u64,
    read: u64,
    /// Everything before this has arrived.
    received: u64,
    /// What has arrived past a gap, in order and not touching.
    out_of_order: Vec<Range<u64>>,
    /// The furthest that the sender is known to have got.
    known_end: u64,
}

impl Receiver {
    pub(crate) fn new(window: u64) -> Self {
        Self {
            stream: StreamBuffer::new(),
            window,
            out_of_order: Vec::with_capacity(MAX_GAPS),
            ..Self::default()
        }
    }

    /// Takes no memory until data comes.
    pub(super) fn unused(window: u64) -> Self {
        Self { window, ..Self::default() }
    }

    pub(crate) fn received(&self) -> u64 {
        self.received
    }

    /// Whether these bytes lie within the window, as an honest sender's do.
    pub(crate) fn accepts(&self, offset: u64, bytes: &[u8]) -> bool {
        offset.saturating_add(bytes.len() as u64) <= self.received + self.window
    }

    pub(crate) fn handle_data(&mut self, offset: u64, bytes: &[u8]) {
        let (start, end) = (offset.max(self.received), offset + bytes.len() as u64);
        self.known_end = self.known_end.max(end);
        if start >= end {
            return;
        }
        let first = self.out_of_order.partition_point(|piece| piece.end < start);
        let last = self.out_of_order.partition_point(|piece| piece.start <= end);
        if first == last && start > self.received && self.out_of_order.len() == MAX_GAPS {
            return; // as good as lost: it will be asked for again
        }
        self.stream.write_at(start, &bytes[(start - offset) as usize..]);
        let touching = self.out_of_order.drain(first..last);
        let merged = touching.fold(start..end, |a, b| a.start.min(b.start)..a.end.max(b.end));
        if merged.start == self.received {
            self.received = merged.end;
        } else {
            self.out_of_order.insert(first, merged);
        }
    }

    pub(crate) fn missing(&self) -> impl Iterator<Item = Range<u64>> {
        let starts = [self.received].into_iter().chain(self.out_of_order.iter().map(|i| i.end));
        let ends = self.out_of_order.iter().map(|piece| piece.start).chain([self.known_end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty())
    }

    pub(crate) fn unread(&self) -> &[u8] {
        &self.stream.since(self.read)[..(self.received - self.read) as usize]
    }

    pub(crate) fn consume(&mut self, count: usize) {
        self.read += count as u64;
        self.stream.forget_before(self.read);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_pieces_in_any_order_make_the_stream() {
        let mut receiver = Receiver::new(100);
        receiver.handle_data(6, b"gh");
        receiver.handle_data(2, b"cd");
        receiver.handle_data(10, b"");
        assert!(receiver.missing().eq([0..2, 4..6, 8..10]));
        receiver.handle_data(3, b"defg");
        assert!(receiver.missing().eq([0..2, 8..10]) && receiver.unread().is_empty());
        receiver.handle_data(0, b"abc");
        assert_eq!(receiver.unread(), b"abcdefgh");
        receiver.consume(7);
        receiver.handle_data(5, b"fghij");
        assert_eq!((receiver.unread(), receiver.missing().count()), (&b"hij"[..], 0));
    }

    #[test]
    fn a_stream_full_of_holes_costs_bounded_memory_and_still_completes() {
        let mut receiver = Receiver::new(1000);
        (1..1000).step_by(2).for_each(|offset| receiver.handle_data(offset, &[offset as u8]));
        assert_eq!(receiver.out_of_order.len(), MAX_GAPS);
        assert!(!receiver.accepts(1000, &[0]) && !receiver.accepts(u64::MAX, &[0]));
        (0..1000).for_each(|offset| receiver.handle_data(offset, &[offset as u8]));
        assert!(receiver.unread().iter().copied().eq((0..1000).map(|offset| offset as u8)));
    }
}
