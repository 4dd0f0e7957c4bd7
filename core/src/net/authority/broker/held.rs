//! The messages that the authority has passed on, each stored once until its last recipient has it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::net::endpoint::outbox::{AUTHORITY_BUDGET, CLIENT_BUDGET};
use crate::net::wire::messages::{Failure, MessageKey};
use crate::net::{Recipients, Undelivered};

/// Names a client across its reconnects. No number is used twice.
pub(super) type ClientKey = u64;

/// Whose budget a message counts toward, and who gets its receipt.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Account {
    Own,
    Client(ClientKey),
    /// All the senders that have left.
    Departed,
}

pub(super) struct HeldMessage {
    pub key: MessageKey,
    pub account: Account,
    pub cost: usize,
    pub to: Recipients,
    /// As it goes on the wire.
    pub record: Vec<u8>,
    /// How many mailboxes have yet to deliver it.
    pub mailboxes: usize,
    /// The addressed seats whose owners this authority has not heard from, as after a host migration.
    pub unclaimed: u64,
    pub routed_us: u64,
    pub failure: Option<Failure>,
}

impl HeldMessage {
    /// The first cause stands for all.
    pub(super) fn fail(&mut self, cause: Undelivered, missed: Recipients) {
        let (_, all_missed) = self.failure.get_or_insert((cause, missed));
        *all_missed = *all_missed | missed;
    }
}

#[derive(Default)]
pub(super) struct HeldMessages {
    /// By a number that gives the order in which they were passed on.
    messages: BTreeMap<u64, HeldMessage>,
    costs: BTreeMap<Account, usize>,
    next_number: u64,
    /// Those that nobody waits for any more, and that have yet to get their receipts.
    pub settled: Vec<HeldMessage>,
    /// The numbers of those with unclaimed seats.
    pub unclaimed: BTreeSet<u64>,
}

impl HeldMessages {
    pub(super) fn next_number(&self) -> u64 {
        self.next_number
    }

    pub(super) fn insert(&mut self, message: HeldMessage) {
        let number = self.next_number;
        self.next_number += 1;
        *self.costs.entry(message.account).or_default() += message.cost;
        if message.unclaimed != 0 {
            self.unclaimed.insert(number);
        }
        self.messages.insert(number, message);
        self.change(number, |_| {});
    }

    pub(super) fn get(&self, number: u64) -> &HeldMessage {
        &self.messages[&number]
    }

    pub(super) fn cost(&self, account: Account) -> usize {
        self.costs.get(&account).copied().unwrap_or(0)
    }

    /// Changes a message, and settles it if nobody waits for it then.
    pub(super) fn change(&mut self, number: u64, change: impl FnOnce(&mut HeldMessage)) {
        let Some(message) = self.messages.get_mut(&number) else { return };
        change(message);
        if message.unclaimed != 0 {
            return;
        }
        self.unclaimed.remove(&number);
        if message.mailboxes == 0 {
            self.costs.entry(message.account).and_modify(|cost| *cost -= message.cost);
            self.settled.extend(self.messages.remove(&number));
        }
    }

    /// The client's messages are still delivered, but nobody waits for their receipts.
    pub(super) fn close_account(&mut self, client: ClientKey) {
        let account = Account::Client(client);
        if let Some(cost) = self.costs.remove(&account).filter(|&cost| cost > 0) {
            *self.costs.entry(Account::Departed).or_default() += cost;
            let owned = self.messages.values_mut().filter(|message| message.account == account);
            owned.for_each(|message| message.account = Account::Departed);
        }
    }

    /// The oldest messages of each sender that holds over half its budget, in order. Without them
    /// it would hold no more than that.
    pub(super) fn surplus(&self) -> Vec<u64> {
        let half = |account| match account {
            Account::Client(_) => CLIENT_BUDGET / 2,
            Account::Own | Account::Departed => AUTHORITY_BUDGET / 2,
        };
        let over = self.costs.iter().filter(|&(&account, &cost)| cost > half(account));
        let mut excess: BTreeMap<_, _> =
            over.map(|(&account, cost)| (account, cost - half(account))).collect();
        if excess.is_empty() {
            return Vec::new();
        }
        let surplus = self.messages.iter().filter_map(|(&number, message)| {
            let left = excess.get_mut(&message.account).filter(|left| **left > 0)?;
            *left = left.saturating_sub(message.cost);
            Some(number)
        });
        surplus.collect()
    }
}
