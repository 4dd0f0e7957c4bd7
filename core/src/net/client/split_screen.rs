//! Drop-in split screen: asks the authority for more local players, and tells it of those who leave.
//!
//! Nothing here is counted across connections. Each welcome lists the client's seats, which shows
//! what the authority has done, and the rest is sent again.

use alloc::vec::Vec;

use super::commands::CommandQueue;
use crate::net::endpoint::player_requests::PlayerRequest;
use crate::net::stream::StreamBuffer;
use crate::net::wire::bytes::Put;
use crate::net::wire::join::Answer;
use crate::net::wire::records::up;
use crate::net::wire::tick_codec::seat_of;
use crate::net::wire::{Malformed, require};
use crate::net::{Endpoint, Notice};
use crate::world::{PlayerId, Snapshot};

/// How far the oldest of the endpoint's requests has got. The others wait for its end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unsent,
    Sent,
    /// The player is in the world on the ticks after `tick`.
    Admitted {
        player: PlayerId,
        tick: u64,
    },
}

#[derive(Default)]
pub(super) struct SplitScreen {
    progress: Progress,
    /// The players that the game has removed, and whether this connection has said so.
    leaving: Vec<(PlayerId, bool)>,
}

impl SplitScreen {
    pub(super) fn remove(&mut self, player: PlayerId) {
        self.leaving.push((player, false));
    }

    pub(super) fn has_leaves(&self) -> bool {
        !self.leaving.is_empty()
    }

    pub(super) fn is_admitted(&self) -> bool {
        matches!(self.progress, Progress::Admitted { .. })
    }

    /// Starts again on a new connection. `listed` are the welcome's seats, and `known`
    /// the local players so far. Returns those to play now.
    pub(super) fn resume(
        &mut self,
        listed: &[PlayerId],
        known: &[PlayerId],
        tick: u64,
    ) -> Vec<PlayerId> {
        self.leaving.retain(|(player, _)| listed.contains(player));
        self.leaving.iter_mut().for_each(|(_, is_sent)| *is_sent = false);
        let mut staying = listed.to_vec();
        staying.retain(|&player| self.leaving.iter().all(|&(other, _)| other != player));
        // A seat that is new to the client stands for an answer that was lost.
        let granted = staying.iter().position(|player| !known.contains(player));
        self.progress = match granted.filter(|_| self.progress != Progress::Unsent) {
            Some(index) => Progress::Admitted { player: staying.remove(index), tick },
            None => Progress::Unsent,
        };
        staying
    }

    /// A leave follows its player's commands, and a request follows the leaves that make room for it.
    pub(super) fn write(
        &mut self,
        endpoint: &Endpoint,
        commands: &CommandQueue,
        stream: &mut StreamBuffer,
    ) {
        self.write_leaves(commands, stream);
        if let Some(request) = endpoint.player_requests.waiting.front()
            && self.progress == Progress::Unsent
            && self.leaving.iter().all(|&(_, is_sent)| is_sent)
        {
            stream.tail().put_item(up::ADD_PLAYER, |body| {
                body.put_counted(&request.payload);
                body.put_counted(&request.credentials);
            });
            self.progress = Progress::Sent;
        }
    }

    pub(super) fn write_leaves(&mut self, commands: &CommandQueue, stream: &mut StreamBuffer) {
        for (player, is_sent) in &mut self.leaving {
            if !*is_sent && !commands.has_unwritten(*player) {
                stream.tail().put_item(up::REMOVE_PLAYER, |body| body.push(seat_of(*player) as u8));
                *is_sent = true;
            }
        }
    }

    pub(super) fn handle_answer(
        &mut self,
        endpoint: &mut Endpoint,
        known: &[PlayerId],
        answer: Answer,
    ) -> Result<(), Malformed> {
        require(self.progress == Progress::Sent)?;
        match answer {
            Answer::Admitted { player, tick } => {
                require(!known.contains(&player))?;
                self.leaving.retain(|&(other, _)| other != player);
                self.progress = Progress::Admitted { player, tick };
            }
            Answer::Refused(reason) => {
                let request = endpoint.player_requests.waiting.pop_front().ok_or(Malformed)?;
                endpoint.notify(Notice::PlayerRefused { request: request.number, reason });
                self.progress = Progress::Unsent;
            }
        }
        Ok(())
    }

    /// The admitted player and its request, once the player is in `world`. Input callbacks look for
    /// a player's objects, so they must not run before that.
    pub(super) fn poll_joined(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
    ) -> Option<(PlayerId, PlayerRequest)> {
        let Progress::Admitted { player, tick } = self.progress else { return None };
        if world.tick() <= tick || !world.has_player(player) {
            return None;
        }
        self.progress = Progress::Unsent;
        let request = endpoint.player_requests.waiting.pop_front()?;
        endpoint.notify(Notice::PlayerAdmitted { request: request.number, player });
        Some((player, request))
    }
}
