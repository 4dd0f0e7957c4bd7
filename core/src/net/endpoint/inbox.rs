//! The messages that wait for the game to poll them, with duplicates removed by sequence number.

use alloc::collections::VecDeque;

use super::outbox::cost_of;
use crate::net::Message;
use crate::net::wire::messages::MessageKey;

/// Past this cost, a game that never polls loses old messages instead of memory.
const MAX_COST: usize = 16 << 20;
/// Twice the most machines that a match can have.
const MAX_ORIGINS: usize = 2200;
/// The least time between two reports of missed messages.
const REPORT_INTERVAL_US: u64 = 1_000_000;

#[derive(Default)]
pub(crate) struct Inbox {
    messages: VecDeque<Message>,
    cost: usize,
    /// The newest message of each sender, the most recent sender last.
    newest: VecDeque<MessageKey>,
    /// Missed messages that have yet to be reported.
    missed: u64,
    next_report_us: u64,
}

impl Inbox {
    /// Whatever was unconfirmed comes again after a reconnect or a host migration. Each sender's
    /// messages come in order, so one that is not its newest is dropped.
    pub(crate) fn push(&mut self, key: MessageKey, message: Message) {
        match self.newest.iter().rposition(|newest| newest.origin == key.origin) {
            Some(index) if self.newest[index].id >= key.id => return,
            Some(index) => _ = self.newest.remove(index),
            None if self.newest.len() == MAX_ORIGINS => _ = self.newest.pop_front(),
            None => {}
        }
        self.newest.push_back(key);
        self.cost += cost_of(&message);
        self.messages.push_back(message);
        while self.cost > MAX_COST {
            self.pop();
            self.note_missed(1);
        }
    }

    pub(crate) fn front(&self) -> Option<&Message> {
        self.messages.front()
    }

    pub(crate) fn pop(&mut self) -> Option<Message> {
        self.messages.pop_front().inspect(|message| self.cost -= cost_of(message))
    }

    pub(crate) fn note_missed(&mut self, count: u64) {
        self.missed = self.missed.saturating_add(count);
    }

    /// How many messages have been missed since the last report, if another is due.
    pub(super) fn poll_missed(&mut self, now_us: u64, is_last: bool) -> Option<u64> {
        (self.missed > 0 && (is_last || now_us >= self.next_report_us)).then(|| {
            self.next_report_us = now_us + REPORT_INTERVAL_US;
            core::mem::take(&mut self.missed)
        })
    }
}
