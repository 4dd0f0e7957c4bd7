//! Why a call on a session failed.

use alloc::boxed::Box;

use crate::character::SettingError;
use crate::replay::{ReplayError, SyncFailure};
use crate::world::{PlayerId, PrefabId, SimError, TickError};

/// A call that a session could not carry out. Trouble on the network is not an error: it is a
/// [`Notice`](super::Notice).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// A setting or an argument is outside its range.
    #[error("`{name}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The setting or argument.
        name: &'static str,
        /// What was given.
        value: u64,
        /// The least allowed.
        min: u64,
        /// The most allowed.
        max: u64,
    },
    /// A fractional setting is outside its range.
    #[error(transparent)]
    Setting(SettingError),
    /// The game has no such prefab.
    #[error("{}", SimError::NoPrefab(*.0))]
    UnknownPrefab(PrefabId),
    /// A join payload, credentials, a command or a message is too long.
    #[error("the {what} is {bytes} bytes long, but at most {limit} fit")]
    TooLong {
        /// Which of them.
        what: &'static str,
        /// Its length.
        bytes: usize,
        /// The most allowed.
        limit: usize,
    },
    /// A verified tick could not be simulated, and the session has closed.
    #[error(transparent)]
    Tick(#[from] TickError),
    /// An input callback failed. Queued presses are kept, and the update did all its work.
    #[error("an input callback failed: {0}")]
    Input(#[from] SimError),
    /// Only an offline session, a host or a server can do this.
    #[error("only the authority can do this, and this session is a client or a playback")]
    NotAuthority,
    /// The player is not one that this call can act on.
    #[error("{0} is absent, or is played on another machine")]
    UnknownPlayer(PlayerId),
    /// The seat cannot be given away, since someone plays it.
    #[error("{0} is absent, or its seat is not waiting for its owner")]
    NotWaiting(PlayerId),
    /// No such peer is connected.
    #[error("peer {0} is not connected")]
    UnknownPeer(super::Peer),
    /// Every seat is taken.
    #[error("every seat is taken")]
    Full,
    /// Commands are being sent faster than ticks can seal them.
    #[error("too many commands are already waiting to be confirmed; try again after an update")]
    TooManyCommands,
    /// Messages are being sent faster than the authority's rate or a recipient's link allows.
    #[error("too many messages are already waiting to be delivered; try again later")]
    TooManyMessages,
    /// A message is addressed to nobody.
    #[error("the message has no recipients")]
    NoRecipients,
    /// A typed command's type is not the game's, or its struct is not valid.
    #[error("the command cannot be sent: {0}")]
    Command(SimError),
    /// The match has ended or the session is closed.
    #[error("the match is over, or this session has left it")]
    Over,
    /// A replay cannot be played, or not past this point.
    #[error(transparent)]
    Replay(ReplayError),
    /// A clip needs a replay buffer with something in it.
    #[error("there is nothing to clip: the replay buffer is off, or the world has yet to arrive")]
    NoReplayBuffer,
    /// The session must measure its work, and has been given no clock.
    #[error("this session has no clock to measure by; call `set_clock` first")]
    NoClock,
    /// Only a playback can do this.
    #[error("only a session that plays a replay can do this")]
    NotPlayback,
    /// The playback has been given no player to follow.
    #[error("this playback follows nobody")]
    NotFollowing,
    /// There is a recording that has not ended, or whose last bytes have not been polled.
    #[error("the last recording must first be stopped and polled to its end")]
    AlreadyRecording,
    /// The sync test found a tick that does not repeat, and has switched itself off. The update
    /// did all its work.
    #[error(transparent)]
    SyncTest(Box<SyncFailure>),
}

impl From<ReplayError> for SessionError {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Tick(error) => Self::Tick(error),
            error => Self::Replay(error),
        }
    }
}

pub(crate) fn check_length(
    what: &'static str,
    bytes: &[u8],
    limit: usize,
) -> Result<(), SessionError> {
    if bytes.len() > limit {
        return Err(SessionError::TooLong { what, bytes: bytes.len(), limit });
    }
    Ok(())
}

/// Lets an input callback pass on a refused command with `?`.
impl From<SessionError> for SimError {
    fn from(error: SessionError) -> Self {
        Self::failed(alloc::format!("{error}"))
    }
}
