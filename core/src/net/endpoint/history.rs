//! The last few seconds of verified ticks, and who sealed them. A new host sends a client the ticks
//! that it has missed, where a snapshot would be slow and would lose their events.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::timeline::TickRate;
use crate::net::wire::briefing::Position;
use crate::net::wire::directory::{CommandCounts, Directory, MAX_TERMS, Term};
use crate::net::wire::gossip::Progress;
use crate::world::{MAX_PLAYERS, TickInput};

/// Longer than a takeover that has to be repeated.
const KEPT_US: u64 = 6_000_000;

pub(crate) struct TickHistory {
    /// The newest verified tick, which is the last of `ticks`.
    pub tick: u64,
    ticks: VecDeque<TickInput>,
    /// Empty while the match does not migrate.
    pub terms: Vec<Term>,
    pub commands: CommandCounts,
    /// False from a snapshot until the host's next directory.
    pub are_commands_known: bool,
    /// Whether the verified world is known to be wrong, so that only a snapshot can follow it.
    pub is_desynced: bool,
}

impl Default for TickHistory {
    fn default() -> Self {
        let (ticks, terms, commands) = (VecDeque::new(), Vec::new(), [0; MAX_PLAYERS]);
        Self { tick: 0, ticks, terms, commands, are_commands_known: false, is_desynced: false }
    }
}

impl TickHistory {
    /// A snapshot has replaced the world.
    pub(crate) fn restart(&mut self, tick: u64) {
        (self.tick, self.are_commands_known, self.is_desynced) = (tick, false, false);
        self.ticks.clear();
    }

    /// Takes what a host says of the timeline that this machine is on.
    pub(crate) fn adopt(&mut self, directory: &Directory) {
        self.terms.clone_from(&directory.terms);
        if directory.tick == self.tick {
            (self.commands, self.are_commands_known) = (directory.commands, true);
        }
    }

    /// `sealed` has led to `tick`.
    pub(crate) fn push(&mut self, rate: TickRate, sealed: &TickInput, tick: u64) {
        self.tick = tick;
        if sealed.has_messages() {
            self.count_commands(sealed);
        }
        if self.terms.is_empty() {
            return self.ticks.clear();
        }
        let is_full = self.ticks.len() as u64 >= rate.ticks_in(KEPT_US);
        match self.ticks.pop_front_if(|_| is_full) {
            Some(mut oldest) => {
                oldest.clone_from(sealed);
                self.ticks.push_back(oldest);
            }
            None => self.ticks.push_back(sealed.clone()),
        }
    }

    fn count_commands(&mut self, sealed: &TickInput) {
        for seat in sealed.leaves().filter_map(|player| player.seat()) {
            self.commands[seat] = 0;
        }
        for seat in sealed.all_commands().filter_map(|(player, ..)| player.seat()) {
            self.commands[seat] += 1;
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        let epoch = term_of(&self.terms, self.tick).map_or(0, |term| term.epoch);
        Progress { epoch, tick: self.tick }
    }

    /// `epoch` is the highest that this machine has followed.
    pub(crate) fn position(&self, epoch: u32) -> Position {
        let run_id = term_of(&self.terms, self.tick).map(|term| term.run_id);
        let needs_snapshot = self.is_desynced || run_id.is_none();
        Position { epoch, tick: self.tick, run_id: run_id.unwrap_or(0), needs_snapshot }
    }

    /// Whether this machine has verified ticks that `directory`'s host has not.
    pub(crate) fn has_strayed_from(&self, directory: &Directory) -> bool {
        !self.terms.is_empty() && !lies_on(self.position(0), &directory.terms, directory.tick)
    }

    /// This machine seals the ticks after `tick`.
    pub(crate) fn begin_term(&mut self, run_id: u64, epoch: u32, tick: u64) {
        (self.tick, self.are_commands_known) = (tick, true);
        let sealed = self.terms.iter().skip(1).take_while(|it| it.start_tick < self.tick).count();
        self.terms.truncate(1 + sealed);
        self.terms.push(Term { run_id, epoch, start_tick: self.tick });
        self.terms.drain(..self.terms.len().saturating_sub(MAX_TERMS));
    }

    /// The ticks after `position`, if they follow from it and are all still here.
    pub(crate) fn since(
        &self,
        position: Position,
    ) -> Option<impl DoubleEndedIterator<Item = &TickInput> + Clone> {
        let can_follow = !position.needs_snapshot && lies_on(position, &self.terms, self.tick);
        let count = can_follow.then(|| self.tick - position.tick)?;
        let first = (self.ticks.len() as u64).checked_sub(count)?;
        Some(self.ticks.range(first as usize..))
    }
}

/// The term that sealed `tick`.
fn term_of(terms: &[Term], tick: u64) -> Option<&Term> {
    terms.iter().rfind(|term| term.start_tick < tick).or(terms.first())
}

/// Whether `position` lies on the timeline that `terms` have sealed up to `last_tick`. As in Raft,
/// two machines that have one tick from one term agree on all before it.
fn lies_on(position: Position, terms: &[Term], last_tick: u64) -> bool {
    position.tick <= last_tick
        && term_of(terms, position.tick).is_some_and(|term| term.run_id == position.run_id)
}
