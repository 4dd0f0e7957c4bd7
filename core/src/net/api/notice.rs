//! What a session tells its game about the network.

use alloc::string::String;
use core::fmt;

use super::{Peer, Recipients, Undelivered};
use crate::world::{Difference, PlayerId, TickError};

/// Where a session stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "connection state")]
pub enum Phase {
    /// A client is waiting for the authority to answer.
    Connecting,
    /// A client was accepted, and is fetching the world and catching up.
    Loading,
    /// The match is being played.
    Running,
    /// A client lost its connection and is asking for its seats back.
    Reconnecting,
    /// The authority has sealed the final tick, and waits for its clients to verify it.
    Ending,
    /// The match was played to its final tick, which is now the verified one.
    Ended,
    /// The session stopped before the end of the match.
    Closed,
}

/// A session event: something that happened on the network, or to a callback.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("session event", "network event"))]
pub enum Notice {
    /// A connection opened.
    Connected {
        /// The machine at the other end.
        peer: Peer,
        /// Whether the client came back to seats that were held for it.
        resumed: bool,
    },
    /// Nothing has come from a peer for [`warn_after_us`](super::SessionSettings::warn_after_us).
    Silent {
        /// The machine that this is about.
        peer: Peer,
    },
    /// A silent peer is back.
    Heard {
        /// The machine that this is about.
        peer: Peer,
    },
    /// The link to a peer cannot carry the match: ticks or inputs are over 1.5 s late, or the world
    /// will take over a minute to arrive. Both ends are told.
    LinkTooSlow {
        /// The machine at the other end.
        peer: Peer,
    },
    /// A link that was too slow has caught up.
    LinkRecovered {
        /// The machine at the other end.
        peer: Peer,
    },
    /// A connection closed or was refused. A client's [`Phase`] says whether it is trying again.
    Disconnected {
        /// The machine at the other end.
        peer: Peer,
        /// Why the connection closed.
        reason: Disconnect,
    },
    /// The authority has started again from a save, and this client has loaded that world. What
    /// happened after the save is undone, and waiting commands are dropped.
    Reset {
        /// The last tick that the client had verified.
        from_tick: u64,
        /// The tick that it goes on from.
        to_tick: u64,
    },
    /// A player that this machine has asked for is now among its local players.
    PlayerAdmitted {
        /// What `request_player` returned.
        request: u32,
        /// The new local player.
        player: PlayerId,
    },
    /// A player that this machine has asked for was turned away. The others play on.
    PlayerRefused {
        /// What `request_player` returned.
        request: u32,
        /// Why the player was refused.
        reason: Disconnect,
    },
    /// Host migration: this session was a client, and is now the host.
    BecameHost {
        /// The epoch that it has begun.
        epoch: u32,
        /// The last tick that an earlier host sealed.
        tick: u64,
    },
    /// Host migration: this session has connected to another host. It may have been the host itself.
    HostChanged {
        /// The new host.
        peer: Peer,
        /// That host's epoch.
        epoch: u32,
    },
    /// This client's world differed from the authority's, or this playback's from the recorded one.
    Desync(Desync),
    /// A client found a desync and asked this authority for a snapshot.
    RepairRequested {
        /// The machine that this is about.
        peer: Peer,
        /// The tick whose hash differed.
        tick: u64,
    },
    /// The replay that is played comes from another revision of the simulation. Its keyframes are
    /// shown exactly, and the ticks between them as this revision simulates them.
    OtherRevision {
        /// The revision that recorded it.
        revision: u32,
    },
    /// The recording has reached its size limit and ended. Poll its last bytes, and start another
    /// to keep the rest of the match.
    RecordingFull,
    /// The replay that is played is damaged, and playback or a seek has gone on to the next keyframe.
    ReplayGap {
        /// The last tick that can be played before the damage.
        from_tick: u64,
        /// The tick of that keyframe.
        to_tick: u64,
    },
    /// A message that this session sent has been given up on, for some of its recipients.
    MessageUndelivered {
        /// The number that `send_message` returned.
        id: u64,
        /// Those who may not have the message.
        to: Recipients,
        /// Why, for the first of them.
        cause: Undelivered,
    },
    /// Messages for this machine were given up on, because it was away or stalled while many came,
    /// or because its game does not poll them.
    MessagesMissed {
        /// How many, at most.
        count: u64,
    },
    /// A callback failed on a verified tick. It had no effect, and the match goes on.
    CallbackFailed {
        /// The first of the failures that this notice stands for.
        error: TickError,
        /// How many those are: repeats are folded together.
        count: u64,
    },
}

/// A tick on which a client and the authority disagreed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The first tick whose hash differed.
    pub tick: u64,
    /// The first field that differed: `ours` is the client's value, `theirs` the authority's.
    /// `None` if it was gone before the two worlds could be compared.
    pub difference: Option<Difference>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.difference {
            Some(difference) => write!(f, "desync at tick {}: {difference}", self.tick),
            None => write!(f, "desync at tick {}, in state that has since changed", self.tick),
        }
    }
}

/// Why a connection closed or was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disconnect {
    /// The kind of reason.
    pub cause: Cause,
    /// What differed, the game's own words, or the desync report; may be empty.
    pub detail: String,
}

impl Disconnect {
    pub(crate) fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into() }
    }
}

impl From<Cause> for Disconnect {
    fn from(cause: Cause) -> Self {
        Self::new(cause, "")
    }
}

impl fmt::Display for Disconnect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.cause.describe())?;
        if self.detail.is_empty() { Ok(()) } else { write!(f, ": {}", self.detail) }
    }
}

/// The kinds of [`Disconnect`]. The numbers go on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
#[doc(alias = "disconnect reason")]
pub enum Cause {
    /// A reason that this version does not know.
    Other = 0,
    /// The client closed its session.
    Left = 1,
    /// The authority closed its session, or another match has taken its place.
    AuthorityLeft = 2,
    /// The other end was silent for too long.
    TimedOut = 3,
    /// The two ends run different games or versions.
    Incompatible = 4,
    /// There is no room.
    Full = 5,
    /// The game refused the join.
    Refused = 6,
    /// The game removed the client.
    Removed = 7,
    /// The match has ended.
    MatchOver = 8,
    /// The client is far behind, or cannot simulate a tick, and needs a new snapshot. It
    /// reconnects.
    FellBehind = 9,
    /// A newer connection has the same ticket or peer.
    Replaced = 10,
    /// There were more desyncs than [`max_repairs`](super::SessionSettings::max_repairs).
    Desynced = 11,
    /// The other end holds the keys but broke the protocol.
    Violation = 12,
    /// A tick could not be simulated, so the match cannot go on.
    Failed = 13,
    /// The link is too slow to carry the match, or for the world ever to arrive beside the ticks.
    LinkTooSlow = 14,
    /// The authority does not hold the key that the client pinned.
    WrongKey = 15,
    /// The client plays on from another address, for which a [`Notice::Connected`] follows.
    Moved = 16,
    /// Host migration: the client turns to another host, or the host has stepped down.
    HostChanged = 17,
}

impl Cause {
    const ALL: [(Self, &str); 18] = [
        (Self::Other, "the connection was closed"),
        (Self::Left, "the client left"),
        (Self::AuthorityLeft, "the authority left"),
        (Self::TimedOut, "there was no answer"),
        (Self::Incompatible, "the authority and the client run different games"),
        (Self::Full, "the match is full"),
        (Self::Refused, "the join was refused"),
        (Self::Removed, "the client was removed"),
        (Self::MatchOver, "the match is over"),
        (Self::FellBehind, "the client fell too far behind"),
        (Self::Replaced, "a newer connection took this one's place"),
        (Self::Desynced, "there were too many desyncs"),
        (Self::Violation, "the protocol was broken"),
        (Self::Failed, "the match cannot go on"),
        (Self::LinkTooSlow, "the link is too slow to carry the match"),
        (Self::WrongKey, "the authority's key is not the pinned one"),
        (Self::Moved, "the client moved to another address"),
        (Self::HostChanged, "the match is passing to another host"),
    ];

    pub(crate) fn from_code(code: u8) -> Self {
        Self::ALL.get(usize::from(code)).map_or(Self::Other, |&(cause, _)| cause)
    }

    fn describe(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether the authority seals no more ticks, and sends its last ones before it closes.
    pub(crate) fn ends_match(self) -> bool {
        matches!(self, Self::AuthorityLeft | Self::Failed)
    }

    /// Whether the client comes back, and the authority holds its seats.
    pub(crate) fn is_transient(self) -> bool {
        matches!(self, Self::TimedOut | Self::FellBehind | Self::HostChanged)
    }
}
