//! Leader election, after Raft's with a pre-vote: the clients that have lost their host choose the
//! one with the newest verified tick.
//!
//! From half of `host_timeout_us` on, a client sends the others its ballot. At the timeout, if it
//! hears of a majority that has lost the host too, it votes. So a client whose own link has broken
//! disturbs nobody. A candidate takes over once a majority votes for it.

use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::net::Endpoint;
use crate::net::succession::Succession;
use crate::net::wire::gossip::{Ballot, Gossip};
use crate::world::OwnerKey;

/// The time between ballots to the chosen machine, and from it.
const ROUND_US: u64 = 30_000;
/// Each round also sends to this many of the others, so that traffic does not grow with the match.
const OTHERS_PER_ROUND: usize = 8;
/// A machine whose last ballot is this old has gone, or has found a host.
const STALE_US: u64 = 800_000;
/// How long a majority waits for the remaining votes, one of which may have a newer tick.
const GRACE_US: u64 = 200_000;

struct Heard {
    key: OwnerKey,
    ballot: Ballot,
    at_us: u64,
}

#[derive(Default)]
pub(super) struct Election {
    /// How long the host has been silent. This machine's own freezes do not count.
    silence_us: u64,
    pub is_handed_over: bool,
    /// When another client last said that it still hears the host.
    pub vouched_us: Option<u64>,
    heard: Vec<Heard>,
    has_quorum: bool,
    pub choice: Option<OwnerKey>,
    /// Since when a quorum has voted for this machine.
    elected_us: Option<u64>,
    rounds: usize,
    sent_us: u64,
}

impl Election {
    pub(super) fn hear_host(&mut self) {
        if !self.is_handed_over {
            self.silence_us = 0;
        }
    }

    /// The host has said that it leaves, so there is nothing to wait for.
    pub(super) fn hand_over(&mut self, endpoint: &Endpoint) {
        self.is_handed_over = true;
        self.silence_us = self.silence_us.max(endpoint.settings.host_timeout_us);
    }

    /// The host has stepped down, so this client looks for the one that it gave way to.
    pub(super) fn start_searching(&mut self, endpoint: &Endpoint) {
        self.silence_us = self.silence_us.max(endpoint.settings.host_timeout_us / 2);
    }

    pub(super) fn is_searching(&self, endpoint: &Endpoint) -> bool {
        self.silence_us >= endpoint.settings.host_timeout_us / 2
    }

    /// How long it is since the timeout or the hand-over, if there has been one.
    pub(super) fn overdue_us(&self, endpoint: &Endpoint) -> Option<u64> {
        self.silence_us.checked_sub(endpoint.settings.host_timeout_us)
    }

    pub(super) fn handle_ballot(
        &mut self,
        endpoint: &Endpoint,
        succession: &Succession,
        key: OwnerKey,
        ballot: Ballot,
    ) {
        if !succession.is_voter(key) {
            return;
        }
        if ballot.is_handed_over && ballot.epoch == succession.epoch && self.is_searching(endpoint)
        {
            self.hand_over(endpoint);
        }
        self.heard.retain(|heard| heard.key != key);
        self.heard.push(Heard { key, ballot, at_us: endpoint.now_us });
    }

    /// How many voters are known to have lost the host, this machine included.
    pub(super) fn present(&self, succession: &Succession) -> usize {
        self.heard.len() + usize::from(is_voter(succession))
    }

    /// The machines that vote for this one, with their ballots.
    pub(super) fn supporters(&self, own: OwnerKey) -> impl Iterator<Item = (OwnerKey, &Ballot)> {
        let heard = self.heard.iter().filter(move |heard| heard.ballot.choice == Some(own));
        heard.map(|heard| (heard.key, &heard.ballot))
    }

    /// The epoch of a takeover from here.
    pub(super) fn next_epoch(&self, succession: &Succession) -> u32 {
        let epochs = self.heard.iter().map(|heard| heard.ballot.epoch);
        epochs.fold(succession.epoch, u32::max).saturating_add(1)
    }

    /// Whether `count` of the voters are enough to go on.
    fn is_quorum(&self, endpoint: &Endpoint, succession: &Succession, count: usize) -> bool {
        let (voters, settings) = (succession.voters().count(), &endpoint.settings);
        if count == 0 || (count == 1 && !settings.allow_lone_survivor) {
            return false;
        }
        if 2 * count > voters {
            return true;
        }
        if self.is_handed_over {
            return self.overdue_us(endpoint) >= Some(settings.host_timeout_us);
        }
        // Hearing nobody is most often a short break in this machine's own link.
        let is_vouched = self.vouched_us.is_some_and(|at_us| endpoint.now_us - at_us < STALE_US);
        count == 1
            && self.heard.is_empty()
            && !is_vouched
            && self.silence_us >= settings.drop_after_us
    }

    /// Counts the silence, and votes. `own` says how far this machine has verified. Returns whether
    /// it is to take over.
    pub(super) fn update(
        &mut self,
        endpoint: &Endpoint,
        succession: &Succession,
        own: &Ballot,
    ) -> bool {
        let (now_us, own_key) = (endpoint.now_us, succession.contacts.own_key);
        let step_us = endpoint.since_update_us().min(endpoint.settings.host_timeout_us / 4);
        self.silence_us = self.silence_us.saturating_add(step_us);
        self.heard.retain(|heard| now_us - heard.at_us < STALE_US);
        self.has_quorum = self.is_searching(endpoint)
            && self.is_quorum(endpoint, succession, self.present(succession));
        self.choice = self.choose(endpoint, succession, own);
        let is_for_us = |(_, ballot): &(_, &Ballot)| ballot.progress <= own.progress;
        let votes = 1 + self.supporters(own_key).filter(is_for_us).count();
        if self.choice != Some(own_key) || !self.is_quorum(endpoint, succession, votes) {
            self.elected_us = None;
            return false;
        }
        let elected_us = *self.elected_us.get_or_insert(now_us);
        votes == succession.voters().count() || now_us - elected_us >= GRACE_US
    }

    fn choose(
        &self,
        endpoint: &Endpoint,
        succession: &Succession,
        own: &Ballot,
    ) -> Option<OwnerKey> {
        let overdue_us = self.overdue_us(endpoint).filter(|_| is_voter(succession))?;
        // At first a candidate is taken to hear what this machine hears, which saves a trip.
        let is_trusted = self.has_quorum && overdue_us < endpoint.settings.host_timeout_us;
        let candidates = self.heard.iter().filter(|Heard { ballot, .. }| {
            ballot.seat.is_some()
                && ballot.progress >= own.progress
                && (ballot.has_quorum || is_trusted)
        });
        // A vote that moved could be counted twice, so it stays until its candidate gives way.
        let stands = |it: &&Heard| it.ballot.choice.is_none_or(|choice| choice == it.key);
        if candidates.clone().filter(stands).any(|it| Some(it.key) == self.choice) {
            return self.choice;
        }
        let own =
            (self.has_quorum && own.seat.is_some()).then_some((succession.contacts.own_key, own));
        let all = candidates.map(|heard| (heard.key, &heard.ballot)).chain(own);
        all.max_by_key(|(_, ballot)| (ballot.progress, Reverse(ballot.seat))).map(|(key, _)| key)
    }

    /// Sends a round of ballots, if one is due. `inputs` makes what goes to the chosen machine.
    pub(super) fn transmit(
        &mut self,
        endpoint: &mut Endpoint,
        succession: &mut Succession,
        own: Ballot,
        inputs: impl Fn() -> Vec<u8>,
    ) {
        if !self.is_searching(endpoint) || endpoint.now_us - self.sent_us < ROUND_US {
            return;
        }
        (self.sent_us, self.rounds) = (endpoint.now_us, self.rounds + 1);
        let Self { has_quorum, is_handed_over, choice, .. } = *self;
        let ballot = Ballot { has_quorum, is_handed_over, choice, ..own };
        let contacts = &mut succession.contacts;
        let players = contacts.entries().filter(|entry| entry.standing.has_seats);
        let keys: Vec<_> = players.map(|entry| entry.key).collect();
        let stride = keys.len().div_ceil(OTHERS_PER_ROUND);
        for (index, key) in keys.into_iter().enumerate() {
            if choice == Some(key) && key != contacts.own_key {
                let ballot = Ballot { inputs: inputs(), ..ballot };
                contacts.send(endpoint, key, &Gossip::Ballot(ballot));
            } else if choice == Some(contacts.own_key)
                || (index + self.rounds).is_multiple_of(stride)
            {
                contacts.send(endpoint, key, &Gossip::Ballot(ballot.clone()));
            }
        }
    }
}

fn is_voter(succession: &Succession) -> bool {
    succession.is_voter(succession.contacts.own_key)
}
