//! What waits to go to one client: a store-and-forward queue that lasts through its reconnects.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::held::{HeldMessage, HeldMessages};
use crate::net::stream::MessageStream;
use crate::net::wire::messages::{Down, Failure, MessageKey};
use crate::net::{Recipients, Undelivered};

/// A client is stalled if it leaves a message waiting this long, and takes under so many bytes in
/// that time.
const STALL: (u64, u64) = (5_000_000, 5 << 10);
/// Four times the messages that a client can have unconfirmed.
const MAX_NOTES: usize = 2048;

enum Content {
    /// By its number in [`HeldMessages`].
    Message(u64),
    /// A receipt or a count of missed messages, as it goes on the wire.
    Note(Vec<u8>),
}

struct Entry {
    content: Content,
    queued_us: u64,
    /// Where the entry ends in the present connection's stream, once written.
    end: Option<u64>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    /// The client's seats; none for a spectator.
    pub seats: u64,
    /// Those that have been written come first.
    queue: VecDeque<Entry>,
    notes: usize,
    /// Messages that were given up on, and that the client has yet to be told of.
    missed: u64,
    /// When the present measurement of speed began, and how much had been acknowledged then.
    measured: (u64, u64),
    is_slow: bool,
}

impl Mailbox {
    /// Those of `to` who are on this client.
    pub(super) fn share_of(&self, to: Recipients) -> Recipients {
        let spectators = to.spectators && self.seats == 0;
        Recipients { seats: to.seats & self.seats, spectators, authority: false }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.missed == 0
    }

    /// Whether the client sends on, and never acknowledges its receipts.
    pub(super) fn is_overrun(&self) -> bool {
        self.notes > MAX_NOTES
    }

    pub(super) fn is_stalled(&self, now_us: u64) -> bool {
        self.is_slow && self.queue.front().is_some_and(|it| now_us - it.queued_us >= STALL.0)
    }

    pub(super) fn push(&mut self, number: u64, message: &mut HeldMessage, now_us: u64) {
        message.mailboxes += 1;
        self.queue.push_back(Entry {
            content: Content::Message(number),
            queued_us: now_us,
            end: None,
        });
    }

    pub(super) fn push_receipt(&mut self, key: MessageKey, failure: Option<Failure>, now_us: u64) {
        self.push_note(now_us, |note| Down::write_receipt(note, key, failure));
    }

    fn push_note(&mut self, queued_us: u64, write: impl FnOnce(&mut Vec<u8>)) {
        let mut note = Vec::new();
        write(&mut note);
        self.notes += 1;
        self.queue.push_back(Entry { content: Content::Note(note), queued_us, end: None });
    }

    /// Starts again on a new connection. The client drops what it gets twice.
    pub(super) fn restart(&mut self, now_us: u64) {
        self.queue.iter_mut().for_each(|entry| entry.end = None);
        (self.measured, self.is_slow) = ((now_us, 0), false);
    }

    pub(super) fn handle_ack(&mut self, acked: u64, held: &mut HeldMessages, now_us: u64) {
        let has_arrived = |entry: &mut Entry| entry.end.is_some_and(|end| end <= acked);
        while let Some(entry) = self.queue.pop_front_if(has_arrived) {
            match entry.content {
                Content::Message(number) => held.change(number, |message| message.mailboxes -= 1),
                Content::Note(_) => self.notes -= 1,
            }
        }
        let (since_us, acked_then) = self.measured;
        if now_us - since_us >= STALL.0 {
            (self.measured, self.is_slow) = ((now_us, acked), acked - acked_then < STALL.1);
        }
    }

    pub(super) fn write(&mut self, stream: &mut MessageStream, held: &HeldMessages, now_us: u64) {
        if self.missed > 0 && !self.is_stalled(now_us) {
            let count = core::mem::take(&mut self.missed);
            self.push_note(now_us, |note| Down::write_missed(note, count));
        }
        let written = self.queue.partition_point(|entry| entry.end.is_some());
        for entry in self.queue.range_mut(written..) {
            if !stream.wants_more() {
                break;
            }
            stream.tail().extend_from_slice(match &entry.content {
                Content::Message(number) => &held.get(*number).record,
                Content::Note(note) => note,
            });
            entry.end = Some(stream.end());
        }
    }

    /// Gives up on the messages that `is_lost` picks, by their numbers.
    pub(super) fn give_up(
        &mut self,
        cause: Undelivered,
        held: &mut HeldMessages,
        is_lost: impl Fn(u64) -> bool,
    ) {
        let mut queue = core::mem::take(&mut self.queue);
        queue.retain(|entry| match entry.content {
            Content::Message(number) if is_lost(number) => {
                self.missed += 1;
                held.change(number, |message| {
                    message.mailboxes -= 1;
                    message.fail(cause, self.share_of(message.to));
                });
                false
            }
            _ => true,
        });
        self.queue = queue;
    }
}
