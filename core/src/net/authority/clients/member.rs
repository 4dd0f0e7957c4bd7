//! What the authority keeps about a client across reconnects.

use alloc::vec::Vec;

use crate::world::{OwnerKey, PlayerId};

pub(crate) struct Member {
    pub key: OwnerKey,
    pub players: Vec<PlayerId>,
    /// Whether its players have been let into the world.
    pub has_joined: bool,
    /// How many of the client's commands have arrived, so that none is taken twice after a
    /// reconnect.
    pub commands_taken: u64,
    /// The stamp of the hello that opened its newest connection.
    pub stamp_us: u64,
    /// When the client was last dropped because its ticks were late.
    pub lagged_us: Option<u64>,
    /// The message broker's name for the client, once it has one.
    pub broker_key: Option<u64>,
}

impl Member {
    pub(crate) fn new(key: OwnerKey, players: Vec<PlayerId>) -> Self {
        Self {
            key,
            players,
            has_joined: false,
            commands_taken: 0,
            stamp_us: 0,
            lagged_us: None,
            broker_key: None,
        }
    }

    /// Whether to hold the client's seats when it drops. A spectator, or a client that never got
    /// in, has nothing to come back to.
    pub(crate) fn is_worth_holding(&self) -> bool {
        self.has_joined && !self.players.is_empty()
    }
}
