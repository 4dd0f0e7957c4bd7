//! A client's commands: reliable messages that are delivered exactly once, even across a reconnect.

use alloc::collections::VecDeque;

use crate::net::api::settings::MAX_WAITING_COMMANDS;
use crate::net::stream::StreamBuffer;
use crate::net::succession::CommandLog;
use crate::net::wire::bytes::Put;
use crate::net::wire::records::up;
use crate::net::wire::tick_codec::{put_command, seat_of};
use crate::net::{SessionError, Stats};
use crate::world::{CommandTag, PackedCommand, PlayerId};

struct Command {
    player: PlayerId,
    packed: PackedCommand,
    /// Where the command ends in this connection's stream, once written.
    end: Option<u64>,
}

/// Outlives a connection, so that commands last through a reconnect.
#[derive(Default)]
pub(super) struct CommandQueue {
    waiting: VecDeque<Command>,
    acked: u64,
    /// The last tick that has had its turn to carry a command.
    tick: u64,
    pub(super) log: CommandLog,
}

impl CommandQueue {
    pub(super) fn push(
        &mut self,
        player: PlayerId,
        packed: PackedCommand,
    ) -> Result<(), SessionError> {
        if self.waiting.len() >= MAX_WAITING_COMMANDS {
            return Err(SessionError::TooManyCommands);
        }
        self.resend(player, packed);
        Ok(())
    }

    /// Queues a command that was accepted before, however many wait.
    pub(super) fn resend(&mut self, player: PlayerId, packed: PackedCommand) {
        self.log.push(player, packed.tag, &packed.bytes);
        self.waiting.push_back(Command { player, packed, end: None });
    }

    /// Starts again on a new connection. `taken` is how many commands the authority has had in all.
    pub(super) fn restart(&mut self, taken: u64) {
        // A command whose ack was lost would be applied twice, so those that arrived are dropped.
        let arrived = taken.saturating_sub(self.acked);
        self.waiting.drain(..arrived.min(self.waiting.len() as u64) as usize);
        self.waiting.iter_mut().for_each(|command| command.end = None);
        self.acked = taken;
    }

    /// Writes one command for each new tick up to `tick`: a pace that the authority always keeps up
    /// with.
    pub(super) fn write_until(&mut self, tick: u64, stream: &mut StreamBuffer) {
        let count = tick.saturating_sub(self.tick);
        self.tick = self.tick.max(tick);
        self.write(count.min(MAX_WAITING_COMMANDS as u64) as usize, stream);
    }

    pub(super) fn write_all(&mut self, stream: &mut StreamBuffer) {
        self.write(MAX_WAITING_COMMANDS, stream);
    }

    fn write(&mut self, count: usize, stream: &mut StreamBuffer) {
        for command in self.waiting.iter_mut().filter(|command| command.end.is_none()).take(count) {
            let PackedCommand { tag, ref bytes } = command.packed;
            let kind = if tag == CommandTag::BYTES { up::COMMAND } else { up::TYPED_COMMAND };
            stream.tail().put_item(kind, |body| {
                body.push(seat_of(command.player) as u8);
                put_command(body, tag, bytes);
            });
            command.end = Some(stream.end());
        }
    }

    pub(super) fn handle_ack(&mut self, acked: u64) {
        let has_arrived = |command: &mut Command| command.end.is_some_and(|end| end <= acked);
        while self.waiting.pop_front_if(has_arrived).is_some() {
            self.acked += 1;
        }
    }

    /// Whether a command of `player`'s has yet to be written on this connection.
    pub(super) fn has_unwritten(&self, player: PlayerId) -> bool {
        self.waiting.iter().any(|command| command.player == player && command.end.is_none())
    }

    /// Drops and counts the commands of all but `players`. Call it after a restart.
    pub(super) fn keep_only(&mut self, stats: &mut Stats, players: &[PlayerId]) {
        let dropped = self.waiting.len();
        self.waiting.retain(|command| players.contains(&command.player));
        stats.commands_dropped += (dropped - self.waiting.len()) as u64;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Drops the waiting commands, which can no longer arrive, and counts them.
    pub(super) fn abandon(&mut self, stats: &mut Stats) {
        stats.commands_dropped += self.waiting.drain(..).count() as u64;
    }
}
