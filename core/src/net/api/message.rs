//! Messages outside the simulation: whom one is for, what arrives, and why one did not.

use alloc::vec::Vec;
use core::fmt;
use core::ops::BitOr;

use super::Peer;
use crate::world::{MAX_PLAYERS, PlayerId};

/// The longest message: 64 KiB.
pub const MAX_MESSAGE_BYTES: usize = 64 << 10;

/// Whom a message is for. Join two with `|`. Each machine that is addressed gets the message once,
/// the sender's included. A bot's messages go to the authority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias("addressees", "RPC target"))]
pub struct Recipients {
    /// A bit for each seat. All 64 mean whoever is in the match.
    pub seats: u64,
    /// Whether the spectators that are connected are addressed.
    pub spectators: bool,
    /// Whether the host or the server is addressed.
    pub authority: bool,
}

impl Recipients {
    /// Nobody.
    pub const NONE: Self = Self { seats: 0, spectators: false, authority: false };
    /// The host or the server.
    pub const AUTHORITY: Self = Self { authority: true, ..Self::NONE };
    /// Every player, and no spectator.
    pub const PLAYERS: Self = Self { seats: u64::MAX, ..Self::NONE };
    /// Every spectator.
    pub const SPECTATORS: Self = Self { spectators: true, ..Self::NONE };
    /// Every machine in the match.
    pub const ALL: Self = Self { seats: u64::MAX, spectators: true, authority: true };

    /// One player, or the authority for [`PlayerId::AUTHORITY`].
    pub fn player(player: PlayerId) -> Self {
        Self { seats: player.bit(), spectators: false, authority: player == PlayerId::AUTHORITY }
    }

    /// A set of players, such as a team.
    pub fn players(players: impl IntoIterator<Item = PlayerId>) -> Self {
        players.into_iter().map(Self::player).fold(Self::NONE, Self::bitor)
    }

    /// Whether `player` is addressed.
    pub fn contains(self, player: PlayerId) -> bool {
        self.seats & player.bit() != 0 || self.authority && player == PlayerId::AUTHORITY
    }

    pub(crate) fn of_seats(seats: u64) -> Self {
        Self { seats, ..Self::NONE }
    }
}

impl BitOr for Recipients {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            seats: self.seats | other.seats,
            spectators: self.spectators || other.spectators,
            authority: self.authority || other.authority,
        }
    }
}

impl fmt::Display for Recipients {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_everyone = self.seats == u64::MAX;
        let players = (0..MAX_PLAYERS).map(PlayerId::from_seat);
        let mut separator = "";
        let mut name = |name: &dyn fmt::Display| {
            write!(formatter, "{}{name}", core::mem::replace(&mut separator, ", "))
        };
        players.filter(|&it| !is_everyone && self.contains(it)).try_for_each(|it| name(&it))?;
        let groups = [
            (is_everyone, "the players"),
            (self.spectators, "the spectators"),
            (self.authority, "the authority"),
            (*self == Self::NONE, "nobody"),
        ];
        groups.iter().filter(|(is_named, _)| *is_named).try_for_each(|(_, group)| name(group))
    }
}

/// A message that has arrived, or that the authority is about to pass on.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("chat", "RPC", "custom message"))]
pub struct Message {
    /// The sender, as the authority vouches: a player, [`PlayerId::AUTHORITY`], or
    /// [`PlayerId::NONE`] for a spectator.
    pub from: PlayerId,
    /// On the authority, the client that sent the message. It tells spectators apart.
    pub peer: Option<Peer>,
    /// Everyone who is addressed.
    pub to: Recipients,
    /// Whatever the sender chose: check it before use.
    pub bytes: Vec<u8>,
}

/// Leaves out the bytes, so that a log does not keep them.
impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Message"))
            .field("from", &self.from)
            .field("peer", &self.peer)
            .field("to", &self.to)
            .field("length", &self.bytes.len())
            .finish_non_exhaustive()
    }
}

/// Why a message was given up on. Unless it was refused, it may have arrived without a word coming
/// back. The numbers go on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Undelivered {
    /// The authority's filter refused the message, or its sender was not the client's player.
    Refused = 1,
    /// The recipient is not in the match, or has left it.
    Absent = 2,
    /// The recipient had dropped out or was taking next to nothing, and the sender's later messages
    /// needed the room.
    Stalled = 3,
    /// This session ended first.
    Unconfirmed = 4,
}

impl fmt::Display for Undelivered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Refused => "the authority refused it",
            Self::Absent => "the recipient is not in the match",
            Self::Stalled => "the recipient is not taking messages",
            Self::Unconfirmed => "the session ended before its arrival was confirmed",
        })
    }
}
