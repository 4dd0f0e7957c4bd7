//! The messages that one client has sent, waiting their turn under a token bucket.

use alloc::collections::VecDeque;

use super::held::{Account, ClientKey, HeldMessages};
use crate::net::Endpoint;
use crate::net::endpoint::outbox::{CLIENT_BUDGET, cost_of, origin_of};
use crate::net::stream::MessageStream;
use crate::net::wire::messages::{Outgoing, Up};
use crate::net::wire::{Malformed, require};

const SECOND_US: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Intake {
    pub origin: u64,
    /// Whether the present connection has given its secret.
    pub has_secret: bool,
    /// The newest id, so that what comes again after a reconnect is taken once.
    taken: u64,
    waiting: VecDeque<Outgoing>,
    cost: usize,
    /// When the messages passed on so far will have been paid for at the set rate.
    paid_us: u64,
}

impl Intake {
    /// Fails on what no honest client sends, such as more than its budget.
    pub(super) fn read(
        &mut self,
        client: ClientKey,
        stream: &mut MessageStream,
        held: &mut HeldMessages,
    ) -> Result<(), Malformed> {
        while let Some(record) = stream.read(Up::read)? {
            match record {
                Up::Secret(secret) => {
                    require(!core::mem::replace(&mut self.has_secret, true))?;
                    let origin = origin_of(secret);
                    if origin != self.origin {
                        // The program has restarted, and come back with its ticket.
                        held.close_account(client);
                        let paid_us = self.paid_us;
                        *self = Self { origin, has_secret: true, paid_us, ..Self::default() };
                    }
                }
                Up::Message(outgoing) if outgoing.id > self.taken => {
                    let cost = self.cost + cost_of(&outgoing.message);
                    let held_cost = held.cost(Account::Client(client));
                    require(self.has_secret && cost + held_cost <= CLIENT_BUDGET)?;
                    (self.cost, self.taken) = (cost, outgoing.id);
                    self.waiting.push_back(outgoing);
                }
                Up::Message(_) | Up::Unknown => {}
            }
        }
        Ok(())
    }

    /// The next message, if the rate allows. A second's worth may go at once, and the last of those
    /// may overdraw.
    pub(super) fn poll(&mut self, endpoint: &Endpoint) -> Option<Outgoing> {
        let outgoing = self.waiting.pop_front_if(|_| self.paid_us < endpoint.now_us + SECOND_US)?;
        let cost = cost_of(&outgoing.message);
        let rate = endpoint.settings.message_bytes_per_second;
        self.paid_us = self.paid_us.max(endpoint.now_us) + cost as u64 * SECOND_US / rate;
        self.cost -= cost;
        Some(outgoing)
    }

    /// Drops what waits, and all that comes later.
    pub(super) fn close(&mut self) {
        self.waiting.clear();
        (self.cost, self.taken, self.has_secret) = (0, u64::MAX, true);
    }
}
