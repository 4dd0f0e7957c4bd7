//! Sessions
//!
//! A session has no clock or thread: call `lks_session_update` once a frame. Times are microseconds
//! from any start. A clock that goes back, as when it restarts, counts on from its new reading.
//!
//! The session's own callbacks may call `lks_session_info`, `lks_session_stats`,
//! `lks_session_is_closing` and `lks_session_is_recording`, which answer as of the start of the
//! update. Its input callbacks may also use its readers and its space, `lks_view_list`,
//! `lks_view_get` and the two that send a command, as for aiming. Any other call on it from a
//! callback, and every call from a simulation callback, gives `LKS_BUSY`.

use std::ffi::c_char;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, MutexGuard};

use bytemuck::{Pod, Zeroable};
use lockstride::net::{Phase, SessionError, Stats};
use lockstride::session::Session;

use crate::boundary::calling::LksBool;
use crate::boundary::lent::{SharedInput, with_lent_by};
use crate::boundary::status::*;
use crate::boundary::{
    Exclusive, Failure, Out, Result, array, borrow, constant_name, free_if_idle, guard,
    read_growable,
};
use crate::collision::space::{LksSpace, SpaceOwner};
use crate::math::fx::LksFx;
use crate::session::def::{Callbacks, LksSessionDef};
use crate::session::profile::{Profiling, system_clock};
use crate::world::ids::{
    LksCommandKind, LksPlayerId, LksPlayerSet, command_kind, player_set, some_player, some_sender,
};
use crate::world::reader::{LksReader, Source};

/// One machine's part in a match.
pub struct LksSession {
    pub(crate) driver: Arc<Driver>,
    predicted: LksReader,
    verified: LksReader,
    space: LksSpace,
}

/// A session and all that its update needs. A virtual match holds this weakly.
pub(crate) struct Driver {
    session: Arc<Exclusive<Session>>,
    /// Kept for its callbacks; its other pointers are stale.
    pub(crate) def: LksSessionDef,
    /// What the session's callbacks are told, since the session itself is locked then.
    before_update: Exclusive<Status>,
    pub(crate) profiling: Arc<Profiling>,
}

// SAFETY: the pointers in `def` are never followed. Its callbacks and their user pointer are passed
// back on whichever thread the caller has chosen to make a call on.
unsafe impl Send for Driver {}
// SAFETY: likewise.
unsafe impl Sync for Driver {}

impl Driver {
    pub(crate) fn lock(&self) -> Result<MutexGuard<'_, Session>> {
        self.session.lock("session")
    }

    pub(crate) fn update(&self, now_us: u64) -> Result {
        let (mut callbacks, mut session) = (Callbacks::new(&self.session, &self.def), self.lock()?);
        *self.before_update.lock("session")? = Status::of(&session);
        let outcome = session.update(now_us, &mut callbacks);
        let failure = callbacks.failure.or(self.profiling.take_failure());
        outcome?;
        failure.map_or(Ok(()), Err)
    }
}

/// The plain facts about a session, which can be asked for in any of its own callbacks.
#[derive(Clone)]
pub(crate) struct Status {
    info: LksSessionInfo,
    pub(crate) stats: Stats,
    pub(crate) is_closing: bool,
    pub(crate) is_recording: bool,
}

impl Status {
    fn of(session: &Session) -> Self {
        let info = LksSessionInfo {
            phase: phase(session.phase()),
            is_authority: session.is_authority().into(),
            local_players: player_set(session.local_players()),
            local_player: session.local_players().next().unwrap_or_default().raw(),
            was_reset: session.events().was_reset().into(),
            tick_fraction: session.tick_fraction().raw(),
            epoch: session.epoch(),
            has_host_migration: session.has_host_migration().into(),
            waiting_players: player_set(session.waiting_players()),
            reserved: [0; _],
        };
        let (is_closing, is_recording) = (session.is_closing(), session.is_recording());
        Self { info, stats: session.stats().clone(), is_closing, is_recording }
    }
}

/// Where a session stands: one of the `LKS_PHASE_` constants.
pub type LksPhase = u32;

/// A client is waiting for the authority to answer.
pub const LKS_PHASE_CONNECTING: LksPhase = 1;
/// A client was accepted, and is fetching the world and catching up.
pub const LKS_PHASE_LOADING: LksPhase = 2;
/// The match is being played.
pub const LKS_PHASE_RUNNING: LksPhase = 3;
/// A client lost its connection and is asking for its seats back.
pub const LKS_PHASE_RECONNECTING: LksPhase = 4;
/// The authority has sealed the final tick, and waits for its clients to verify it.
pub const LKS_PHASE_ENDING: LksPhase = 5;
/// The match was played to its final tick, which is now the verified one.
pub const LKS_PHASE_ENDED: LksPhase = 6;
/// The session stopped before the end of the match.
pub const LKS_PHASE_CLOSED: LksPhase = 7;

/// A session as of its last update.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksSessionInfo {
    /// Where it stands.
    pub phase: LksPhase,
    /// Whether it seals (confirms) ticks: offline, as a host or as a server.
    pub is_authority: LksBool,
    /// The people who play on this machine.
    pub local_players: LksPlayerSet,
    /// The first of them, or 0. A client learns of its players when it is accepted.
    pub local_player: LksPlayerId,
    /// Whether the update loaded a snapshot. The events of the ticks that it skipped are lost, so
    /// rebuild from state whatever you have built from events.
    pub was_reset: LksBool,
    /// How much of a tick has passed since the predicted one, from 0 to 1.
    pub tick_fraction: LksFx,
    /// The epoch of the host that it follows or is. It starts at 0, and rises with each takeover.
    pub epoch: u32,
    /// Whether the authority is a player's host, and both its transport and this machine's have given
    /// an address.
    pub has_host_migration: LksBool,
    /// On an authority, the players whose seats wait for their owners.
    pub waiting_players: LksPlayerSet,
    /// For later releases.
    pub reserved: [u64; 2],
}

impl From<SessionError> for Failure {
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other error is a bad argument")]
    fn from(error: SessionError) -> Self {
        let status = match error {
            SessionError::Tick(_) | SessionError::Input(_) => LKS_CALLBACK_FAILED,
            SessionError::NotAuthority | SessionError::Over => LKS_WRONG_PHASE,
            SessionError::NotPlayback | SessionError::AlreadyRecording => LKS_WRONG_PHASE,
            SessionError::NoReplayBuffer | SessionError::NotFollowing => LKS_WRONG_PHASE,
            SessionError::TooManyMessages => LKS_LIMIT_REACHED,
            SessionError::SyncTest(_) => LKS_SYNC_TEST_FAILED,
            SessionError::Command(error) => return error.into(),
            SessionError::Replay(error) => return error.into(),
            SessionError::UnknownPlayer(_) | SessionError::UnknownPeer(_) => LKS_NOT_FOUND,
            SessionError::NotWaiting(_) | SessionError::UnknownPrefab(_) => LKS_NOT_FOUND,
            SessionError::Full | SessionError::TooManyCommands => LKS_LIMIT_REACHED,
            _ => LKS_INVALID_ARGUMENT,
        };
        Self::new(status, error)
    }
}

fn phase(phase: Phase) -> LksPhase {
    match phase {
        Phase::Connecting => LKS_PHASE_CONNECTING,
        Phase::Loading => LKS_PHASE_LOADING,
        Phase::Running => LKS_PHASE_RUNNING,
        Phase::Reconnecting => LKS_PHASE_RECONNECTING,
        Phase::Ending => LKS_PHASE_ENDING,
        Phase::Ended => LKS_PHASE_ENDED,
        Phase::Closed => LKS_PHASE_CLOSED,
        _ => unreachable!("{phase:?} has no constant in the C ABI"),
    }
}

pub(crate) unsafe fn lock<'a>(session: *const LksSession) -> Result<MutexGuard<'a, Session>> {
    borrow(session, "session")?.driver.lock()
}

pub(crate) unsafe fn status(session: *const LksSession) -> Result<Status> {
    let Driver { session, before_update, .. } = &*borrow(session, "session")?.driver;
    match with_lent_by(session, |lent| lent.is_some()) {
        true => Ok(before_update.lock("session")?.clone()),
        false => Ok(Status::of(&*session.lock("session")?)),
    }
}

/// Runs `body` on the context of the session's input callback, if this thread is in one.
pub(crate) unsafe fn with_input_context<T>(
    session: *const LksSession,
    body: impl FnOnce(Option<&SharedInput>) -> Result<T>,
) -> Result<T> {
    with_lent_by(&borrow(session, "session")?.driver.session, |lent| {
        body(lent.and_then(|it| it.input))
    })
}

/// A phase's name, such as "LKS_PHASE_RUNNING", or "unknown". The string lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn lks_phase_name(phase: LksPhase) -> *const c_char {
    constant_name!(
        phase,
        LKS_PHASE_CONNECTING,
        LKS_PHASE_LOADING,
        LKS_PHASE_RUNNING,
        LKS_PHASE_RECONNECTING,
        LKS_PHASE_ENDING,
        LKS_PHASE_ENDED,
        LKS_PHASE_CLOSED
    )
}

/// Starts a session. Unless it goes on from a snapshot, this runs tick 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_new(
    def: *const LksSessionDef,
    session: *mut *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (def, out) = (read_growable(def, "def")?, Out::new(session, "session")?);
        let mut session = def.start()?;
        session.set_clock(system_clock());
        let before_update = Exclusive::new(Status::of(&session));
        let session = Arc::new(Exclusive::new(session));
        let predicted = LksReader(Source::Predicted(session.clone()));
        let verified = LksReader(Source::Verified(session.clone()));
        let space = LksSpace(SpaceOwner::Session(session.clone()));
        let driver = Arc::new(Driver { session, def, before_update, profiling: Arc::default() });
        out.set_new(LksSession { driver, predicted, verified, space })
    })
}

/// Runs one frame: samples input, runs the ticks that are due, rolls back if need be, works out
/// events and the view, and queues datagrams. The first call starts the clock. A simulation
/// callback that fails gives `LKS_NOTICE_CALLBACK_FAILED`. The failure of any other is returned
/// once the update has done all its work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_update(
    session: *mut LksSession,
    now_us: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || borrow(session, "session")?.driver.update(now_us))
}

/// Reads the newest tick on this machine. On a client it may yet be corrected. NULL gives NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_predicted(session: *const LksSession) -> *const LksReader {
    borrow(session, "session").map_or(ptr::null(), |session| &session.predicted)
}

/// Reads the newest tick that is final. On an authority it is the predicted one. NULL gives NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_verified(session: *const LksSession) -> *const LksReader {
    borrow(session, "session").map_or(ptr::null(), |session| &session.verified)
}

/// The predicted tick's space, for queries such as a camera's. NULL gives NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_space(session: *const LksSession) -> *const LksSpace {
    borrow(session, "session").map_or(ptr::null(), |session| &session.space)
}

/// Gives the phase and the local players.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_info(
    session: *const LksSession,
    info: *mut LksSessionInfo,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Out::new(info, "info")?.set(status(session)?.info))
}

/// On an authority, adds a person or a bot who joins in the next tick. A bot's input comes from
/// this machine's input callbacks. `player` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_add_player(
    session: *mut LksSession,
    is_bot: LksBool,
    payload: *const u8,
    length: u32,
    player: *mut LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let add = if is_bot == 0 { Session::add_player } else { Session::add_bot };
        Out::optional(player)
            .set(add(&mut *lock(session)?, &array(payload, length, "payload")?)?.raw())
    })
}

/// Makes a local player leave, after the commands that they have sent. A client whose last player
/// leaves stays to watch. An authority can also remove a bot, or free a waiting player's seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_remove_player(
    session: *mut LksSession,
    player: LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.remove_player(some_player(player)?)?))
}

/// Sends a command from a local player or a bot, for `on_command`. Commands are sealed once each,
/// in order, and are not predicted. The authority can also send as `LKS_PLAYER_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_send_command(
    session: *mut LksSession,
    player: LksPlayerId,
    command: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_input_context(session, |input| {
            let (player, command) = (some_sender(player)?, array(command, length, "command")?);
            Ok(match input {
                Some(input) => input.borrow_mut().send_command(player, &command),
                None => lock(session)?.send_command(player, &command),
            }?)
        })
    })
}

/// Sends a typed command, a struct of `size` bytes, on the same terms and in one order with those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_send(
    session: *mut LksSession,
    player: LksPlayerId,
    kind: LksCommandKind,
    command: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_input_context(session, |input| {
            let (player, command) = (some_sender(player)?, array(command.cast(), size, "command")?);
            Ok(match input {
                Some(input) => input.borrow_mut().send_raw(player, command_kind(kind), &command),
                None => lock(session)?.send_raw(player, command_kind(kind), &command),
            }?)
        })
    })
}

/// Changes `input_delay_ticks`. No press is lost or doubled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_input_delay(
    session: *mut LksSession,
    ticks: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_input_delay(ticks)?))
}

/// On an authority, makes the present tick the final one, or else the tick that seals the last of this
/// machine's waiting commands. Keep updating until the phase is `LKS_PHASE_ENDED`, so that each
/// client can verify that tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_end_match(
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.end_match()?))
}

/// Leaves: a client gives up its seats, and an authority stops the match or, with host migration, hands
/// it over. Commands that were accepted before are still delivered. Send what
/// `lks_session_poll_transmit` then gives, and go on with frames while `lks_session_is_closing`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_close(
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(session).map(|mut session| session.close()))
}

/// Frees a session. From inside one of its own callbacks, it gives `LKS_BUSY` and frees nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_free(
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || free_if_idle(session, |it| it.driver.session.check_idle("session")))
}
