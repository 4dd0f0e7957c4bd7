//! One player slot (seat): who owns it, who plays it, and what they have sent.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::net::input::{JitterBuffer, Sampler};
use crate::world::{Game, OwnerKey, PackedCommand, PlayerId, TickInput};

/// Who supplies a player's input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Local,
    Bot,
    Remote,
    /// Nobody: the owner is away, and the input is extrapolated.
    Waiting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Kept for a client that is still loading.
    Reserved,
    Joining,
    Present,
}

/// Someone who is to play a seat.
#[derive(Clone)]
pub(super) struct Occupant {
    pub source: Source,
    /// `None` for a new bot, and for a player of an offline game that has no ticket.
    pub owner: Option<OwnerKey>,
    pub payload: Vec<u8>,
}

pub(crate) struct Seat {
    pub(super) player: PlayerId,
    pub(super) source: Source,
    pub(super) owner: Option<OwnerKey>,
    pub(super) presence: Presence,
    pub(super) is_leaving: bool,
    /// Whether the next newcomer gets the seat, if it is available.
    pub(super) is_open: bool,
    /// A client that takes the seat once it has loaded. Until then nothing changes, so a join that
    /// is broken off costs the owner nothing.
    pub(super) heir: Option<Occupant>,
    /// Whether the seat has changed hands since the last tick.
    is_replaced: bool,
    pub(super) payload: Vec<u8>,
    /// `None` unless this machine makes the input.
    pub(super) sampler: Option<Sampler>,
    /// The last tick that `sampler` has made input for.
    pub(super) sampled_tick: u64,
    pub(super) jitter_buffer: JitterBuffer,
    pub(super) commands: VecDeque<PackedCommand>,
}

impl Seat {
    pub(super) fn new(
        game: &Game,
        player: PlayerId,
        occupant: Occupant,
        presence: Presence,
    ) -> Self {
        let Occupant { source, owner, payload } = occupant;
        let is_sampled = matches!(source, Source::Local | Source::Bot);
        Self {
            player,
            source,
            owner,
            presence,
            is_leaving: false,
            is_open: source == Source::Waiting && owner.is_none(),
            heir: None,
            is_replaced: false,
            payload,
            sampler: is_sampled.then(|| Sampler::new(game, player, source == Source::Bot)),
            sampled_tick: 0,
            jitter_buffer: JitterBuffer::new(game),
            commands: VecDeque::new(),
        }
    }

    /// Whether no person plays the seat, or is about to.
    pub(super) fn is_available(&self) -> bool {
        matches!(self.source, Source::Waiting | Source::Bot)
            && !self.is_leaving
            && self.heir.is_none()
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.is_available() && self.source == Source::Waiting
    }

    /// Has `occupant` play the seat from now on. The simulation is told, unless that is the owner
    /// and nobody has stood in.
    pub(super) fn hand_to(&mut self, game: &Game, occupant: Occupant) {
        let is_return = self.source == Source::Waiting
            && occupant.source != Source::Bot
            && occupant.owner.is_some()
            && occupant.owner == self.owner;
        if is_return && occupant.source == Source::Remote {
            // The presses that arrived before the drop are still to be applied.
            (self.source, self.is_open) = (Source::Remote, false);
            return;
        }
        let commands = core::mem::take(&mut self.commands);
        let seat = Self::new(game, self.player, occupant, self.presence);
        *self = Self { is_replaced: !is_return, commands, ..seat };
    }

    /// A leave waits for the join and the commands that came before it.
    pub(super) fn leaves_now(&self) -> bool {
        self.is_leaving && self.presence == Presence::Present && self.commands.is_empty()
    }

    /// Adds the join or the replacement that is due, if one is.
    pub(super) fn seal_arrival(&mut self, sealed: &mut TickInput) {
        let (player, is_bot) = (self.player, self.source == Source::Bot);
        match (self.presence, core::mem::take(&mut self.is_replaced)) {
            (Presence::Joining, _) => sealed.join(player, is_bot, &self.payload),
            (Presence::Present, true) => sealed.replace(player, is_bot, &self.payload),
            _ => return,
        }
        self.presence = Presence::Present;
        if let Some(owner) = self.owner {
            sealed.set_owner(player, owner);
        }
    }
}
