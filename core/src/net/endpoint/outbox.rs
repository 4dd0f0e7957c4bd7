//! The messages that this session has sent, each kept until its end-to-end receipt comes.
//!
//! They outlive a connection and an authority, and go again to the next one.

use alloc::collections::VecDeque;

use crate::net::crypto::Csprng;
use crate::net::wire::messages::Outgoing;
use crate::net::{Message, SessionError};

/// The cost of the unconfirmed messages that a client may have, which is also what an authority
/// holds for it: 512 short messages, or 8 of the longest.
pub(crate) const CLIENT_BUDGET: usize = 512 << 10;
/// The same for the authority: twice the longest message for every seat.
pub(crate) const AUTHORITY_BUDGET: usize = 8 << 20;
/// A short message counts as this many bytes, so that the limits also bound how many there are.
const MIN_COST: usize = 1024;

/// What a message counts as toward the limits of rate and memory, in bytes.
pub(crate) fn cost_of(message: &Message) -> usize {
    message.bytes.len().max(MIN_COST)
}

/// Recipients know a sender by this hash, so none of them can have its messages taken for repeats.
pub(crate) fn origin_of(secret: [u8; 16]) -> u64 {
    Csprng::new(secret).next_u64()
}

#[derive(Default)]
pub(crate) struct Outbox {
    secret: [u8; 16],
    origin: u64,
    /// In order of id.
    unconfirmed: VecDeque<Outgoing>,
    cost: usize,
    last_id: u64,
}

impl Outbox {
    /// Call it before the first message, on a session that has connections.
    pub(crate) fn seed(&mut self, entropy: [u8; 16]) {
        // Another key than the one that makes this session's private keys.
        let secret = Csprng::new(entropy.map(|byte| !byte)).next_bytes();
        (self.secret, self.origin) = (secret, origin_of(secret));
    }

    pub(crate) fn secret(&self) -> [u8; 16] {
        self.secret
    }

    pub(crate) fn origin(&self) -> u64 {
        self.origin
    }

    /// Returns the message's id.
    pub(crate) fn push(
        &mut self,
        message: Message,
        tick: u64,
        is_authority: bool,
    ) -> Result<u64, SessionError> {
        let cost = self.cost + cost_of(&message);
        if cost > if is_authority { AUTHORITY_BUDGET } else { CLIENT_BUDGET } {
            return Err(SessionError::TooManyMessages);
        }
        (self.cost, self.last_id) = (cost, self.last_id + 1);
        self.unconfirmed.push_back(Outgoing { id: self.last_id, tick, message });
        Ok(self.last_id)
    }

    /// The first unconfirmed message after `id`.
    pub(crate) fn next_after(&self, id: u64) -> Option<&Outgoing> {
        self.unconfirmed.get(self.unconfirmed.partition_point(|it| it.id <= id))
    }

    /// The oldest messages that fit a client's budget. A host that has become a client may have more.
    pub(crate) fn within_client_budget(&self) -> impl Iterator<Item = &Outgoing> {
        self.unconfirmed.iter().scan(0, |cost, outgoing| {
            *cost += cost_of(&outgoing.message);
            (*cost <= CLIENT_BUDGET).then_some(outgoing)
        })
    }

    /// Returns whether the message was still unconfirmed.
    pub(super) fn remove(&mut self, id: u64) -> bool {
        let index = self.unconfirmed.binary_search_by_key(&id, |it| it.id).ok();
        let removed = index.and_then(|index| self.unconfirmed.remove(index));
        removed.inspect(|it| self.cost -= cost_of(&it.message)).is_some()
    }
}
