//! The last commands of this machine's players, numbered from each player's join.
//!
//! A host may acknowledge a command and die before it seals it. So commands are kept past their
//! acknowledgement, and the next host says how many of each player's it has.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::net::Stats;
use crate::net::wire::directory::CommandCounts;
use crate::net::wire::tick_codec::seat_of;
use crate::world::{CommandTag, MAX_PLAYERS, PackedCommand, PlayerId};

/// More than can wait on a client and on its host together.
const MAX_KEPT: usize = 512;

#[derive(Clone)]
struct Logged {
    player: PlayerId,
    number: u64,
    command: PackedCommand,
}

#[derive(Clone)]
pub(crate) struct CommandLog {
    /// Each seat's next number.
    next: CommandCounts,
    kept: VecDeque<Logged>,
}

impl Default for CommandLog {
    fn default() -> Self {
        Self { next: [0; MAX_PLAYERS], kept: VecDeque::new() }
    }
}

impl CommandLog {
    pub(crate) fn push(&mut self, player: PlayerId, tag: CommandTag, bytes: &[u8]) {
        let number = self.next[seat_of(player)];
        self.next[seat_of(player)] += 1;
        self.kept.drain(..self.kept.len().saturating_sub(MAX_KEPT - 1));
        let command = PackedCommand { tag, bytes: bytes.to_vec() };
        self.kept.push_back(Logged { player, number, command });
    }

    /// Forgets a seat's commands. Its next one has this number.
    pub(crate) fn restart(&mut self, player: PlayerId, number: u64) {
        self.kept.retain(|logged| logged.player != player);
        self.next[seat_of(player)] = number;
    }

    /// Restarts a seat only if its next command would not have this number.
    pub(crate) fn align(&mut self, player: PlayerId, number: u64) {
        if self.next[seat_of(player)] != number {
            self.restart(player, number);
        }
    }

    /// Takes out, in order, the commands that a host lacks which has `taken` of each of these
    /// players'. Those that are no longer kept count as dropped.
    pub(crate) fn take_lacking(
        &mut self,
        taken: impl Iterator<Item = (PlayerId, u64)>,
        stats: &mut Stats,
    ) -> Vec<(PlayerId, PackedCommand)> {
        let (mut seats, mut lacking) = (0, 0);
        for (player, taken) in taken {
            lacking += self.next[seat_of(player)].saturating_sub(taken);
            self.next[seat_of(player)] = taken;
            seats |= player.bit();
        }
        self.kept.retain(|logged| seats & logged.player.bit() != 0);
        let is_lacking = |logged: &Logged| logged.number >= self.next[seat_of(logged.player)];
        let (found, rest): (VecDeque<_>, _) = self.kept.drain(..).partition(is_lacking);
        self.kept = rest;
        stats.commands_dropped += lacking.saturating_sub(found.len() as u64);
        found.into_iter().map(|logged| (logged.player, logged.command)).collect()
    }
}
