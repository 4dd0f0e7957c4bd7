//! Starting a session
//!
//! A session is one machine's part in a match. The authority seals each tick, which confirms its
//! input, and never rolls back. A client predicts ahead, and rolls back when a sealed tick
//! (confirmed input) differs from its prediction. The game's code is the same in every mode.
//!
//! The callbacks here live outside the simulation, so they may read devices, use floats and keep
//! state. They all run inside `lks_session_update`.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::offset_of;
use std::ptr;

use bytemuck::{Pod, Zeroable};
use lockstride::net::{Admission, Applicant, InputContext, JoinRequest, SessionCallbacks, Ticket};
use lockstride::net::{MAX_MESSAGE_BYTES, Message};
use lockstride::session::Session;
use lockstride::world::{MAX_PLAYERS, Outcome, PlayerId, Snapshot, TickInput, World};

use crate::boundary::calling::LksBool;
use crate::boundary::lent::{Lent, lend};
use crate::boundary::serial::Serial;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Exclusive, Failure, Growable, Result, Returned, array, borrow, check_reserved, guard,
    read_optional, run_callback, text, write_default,
};
use crate::collision::space::LksSpace;
use crate::replay::file::LksReplay;
use crate::session::keys::read_private_key;
use crate::session::settings::{LksSessionSettings, read_settings};
use crate::world::game::LksGame;
use crate::world::ids::{LksInputId, LksPlayerId, LksPlayerSet, from_index, player_set};
use crate::world::reader::LksReader;
use crate::world::snapshot::LksSnapshot;

/// Your transport's name for another machine: an index into a table of addresses, a Steam id, or
/// anything else that stays the same while that machine is connected.
pub type LksPeer = u64;

/// One of the `LKS_MODE_` constants.
pub type LksMode = u32;

/// A game on this machine alone, with one local player.
pub const LKS_MODE_OFFLINE: LksMode = 0;
/// The same, and clients can join.
pub const LKS_MODE_HOST: LksMode = 1;
/// A dedicated server: a host with no player of its own.
pub const LKS_MODE_SERVER: LksMode = 2;
/// Connects to an authority, which need not be running yet, and plays.
pub const LKS_MODE_CLIENT: LksMode = 3;
/// Connects and only watches.
pub const LKS_MODE_SPECTATOR: LksMode = 4;
/// Plays `replay`, with the game's code and the recorded levels, CONFIG and tick rate.
pub const LKS_MODE_PLAYBACK: LksMode = 5;

/// Whose input is wanted. It lasts until the callback returns, and later releases may add fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksInputContext {
    /// The newest tick on this machine, predicted or not.
    pub reader: *const LksReader,
    /// That tick's space, for queries such as a bot's line of sight or a cursor's ray.
    pub space: *const LksSpace,
    /// A local player or a bot.
    pub player: LksPlayerId,
    /// Which of the two.
    pub is_bot: LksBool,
    /// The INPUT type to fill. The callback runs once for each of the game's.
    pub kind: LksInputId,
    /// The bytes of its struct.
    pub size: u32,
}

/// A connection request: a client that wants to join, or one more player at a machine that has. It
/// lasts until the callback returns, and later releases may add fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksApplicant {
    /// Where it is; 0 for a local player.
    pub peer: LksPeer,
    /// How many seats it wants; 0 for a spectator.
    pub players: u32,
    /// The bytes of `payload` that count. You may change it.
    pub payload_length: u32,
    /// Its join payload. What you leave here reaches every machine and every replay.
    pub payload: [u8; 512],
    /// Empty on entry. To turn the client away, write here what it is to be told.
    pub refusal: [c_char; 256],
    /// The bytes of `credentials` that count.
    pub credentials_length: u32,
    /// Whether the player is at the authority's own machine.
    pub is_local: LksBool,
    /// Its password or sign-in token, which goes no further.
    pub credentials: [u8; 8192],
    /// The seats whose owners are away, whether or not a bot stands in.
    pub waiting: LksPlayerSet,
    /// The seats that its players take over, objects and all; the rest get new ones. On entry these
    /// are the open seats. You may put any waiting seat or any bot here.
    pub seats: LksPlayerSet,
    /// On a host that has taken over, and that joined with credentials: whether this is a newcomer
    /// with other ones. A session with no `admit` refuses it.
    pub has_other_password: LksBool,
    /// Zero.
    pub reserved: u32,
}

/// Whom a message is for. Each machine that is addressed gets it once, the sender's included.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksRecipients {
    /// With all 64, whoever is in the match. A bot's messages go to the authority.
    pub players: LksPlayerSet,
    /// Whether the spectators that are connected are addressed.
    pub spectators: LksBool,
    /// Whether the host or the server is addressed.
    pub authority: LksBool,
    /// Must be 0.
    pub reserved: u64,
}

/// Whom a message is from, and whom it is for.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksMessageInfo {
    /// The sender, as the authority vouches: a player, `LKS_PLAYER_AUTHORITY`, or 0 for a spectator.
    pub from: LksPlayerId,
    /// Whether this machine is the authority and a client sent the message.
    pub has_peer: LksBool,
    /// That client. It tells spectators apart.
    pub peer: LksPeer,
    /// Everyone who is addressed.
    pub to: LksRecipients,
    /// For later releases.
    pub reserved: [u64; 3],
}

/// A message that the authority is about to pass on. It lasts until the callback returns, and later
/// releases may add fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksPendingMessage {
    /// You may change `to`. The sender is not told of a change.
    pub info: LksMessageInfo,
    /// The authority's world, as for the sender's team.
    pub reader: *const LksReader,
    /// You may change them. There is room for `LKS_MAX_MESSAGE_BYTES`.
    pub bytes: *mut u8,
    /// How many of them count.
    pub length: u32,
    /// Set it to drop the message, and tell the sender.
    pub is_refused: LksBool,
}

/// Decides on a player's or a spectator's message. A failure refuses it too.
pub type LksMessageFilterFn =
    Option<unsafe extern "C" fn(user: *mut c_void, message: *mut LksPendingMessage) -> LksStatus>;

/// Fills an INPUT struct. Held fields keep their last values; presses are 0 on entry.
pub type LksSampleFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        context: *const LksInputContext,
        input: *mut c_void,
    ) -> LksStatus,
>;

/// Decides on a client. A failure turns it away too.
pub type LksAdmitFn =
    Option<unsafe extern "C" fn(user: *mut c_void, applicant: *mut LksApplicant) -> LksStatus>;

/// Looks at a tick. A failure is reported by the update, but cannot undo the tick.
pub type LksTickFn =
    Option<unsafe extern "C" fn(user: *mut c_void, reader: *const LksReader) -> LksStatus>;

/// Describes a session. Only `game` is always needed. A key or credentials that the mode has no use
/// for are refused, since they would protect nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksSessionDef {
    /// Set by `lks_session_def_default`.
    pub size: u32,
    /// Offline by default.
    pub mode: LksMode,
    /// For an authority: what the world's random streams derive from.
    pub seed: u64,
    /// For a client or a spectator: whom to connect to.
    pub authority: LksPeer,
    /// What a networked session's keys and tickets derive from. Leave it all zeros, and the library
    /// takes it from the operating system. Any other value must be secret, and used only once.
    pub entropy: [u8; 16],
    /// For a client: how many seats it wants. 1 by default; more for a split screen.
    pub players: u32,
    /// At most `LKS_MAX_PAYLOAD_BYTES`.
    pub payload_length: u32,
    /// What this machine's players join with, for `admit` and `on_player_joined`. Everyone sees it.
    pub payload: *const u8,
    /// What is played.
    pub game: *const LksGame,
    /// NULL for the defaults.
    pub settings: *const LksSessionSettings,
    /// For an authority: a save to go on from, or NULL. Others' seats wait for their owners.
    pub snapshot: *const LksSnapshot,
    /// This player's 16 secret bytes, random or from an old `lks_session_ticket`, to get their seats
    /// back. With NULL, a host or an offline game plays the seats of the machine that made the save.
    pub ticket: *const u8,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// `UpdateInput`: once a frame for each local player and bot. Sample devices here.
    pub update_input: LksSampleFn,
    /// `GetFinalInput`: once a tick for each of them, just before the input is sent.
    pub get_final_input: LksSampleFn,
    /// On an authority, for each new client or requested player for which there may be room.
    pub admit: LksAdmitFn,
    /// Once for each tick that becomes final here, except those skipped by loading a snapshot.
    pub on_verified_tick: LksTickFn,
    /// For playback: what to play. It may be freed once the session has started.
    pub replay: *const LksReplay,
    /// For a host or a server: 32 secret, random bytes that last from one session to the next, so
    /// that clients can pin their `lks_public_key`. With NULL, each session makes its own.
    pub private_key: *const u8,
    /// For a client: the public key that the authority must prove it holds, before it is sent
    /// anything. With NULL any key is taken at first, and the same one is required on a reconnect.
    pub server_key: *const c_char,
    /// For a client: a password or a sign-in token, which only `admit` sees.
    pub credentials: *const u8,
    /// At most `LKS_MAX_CREDENTIALS_BYTES`.
    pub credentials_length: u32,
    /// Must be 0.
    pub reserved: u32,
    /// On an authority, for each message of a player or a spectator, before it is passed on.
    pub filter_message: LksMessageFilterFn,
    /// Must be NULL.
    pub reserved_2: *const c_void,
}

// SAFETY: it holds integers and nullable pointers.
unsafe impl Growable for LksSessionDef {
    const FIRST_SIZE: usize = offset_of!(Self, server_key);

    fn defaults() -> Self {
        // SAFETY: any bytes are a valid value.
        Self { players: 1, ..unsafe { std::mem::zeroed() } }
    }
}

impl LksSessionDef {
    /// A server that is given a password as `credentials` would otherwise let everybody in.
    fn check_options_suit_mode(&self) -> Result {
        const CLIENTS: (&[LksMode], &str) =
            (&[LKS_MODE_CLIENT, LKS_MODE_SPECTATOR], "a client or a spectator");
        const LISTENERS: (&[LksMode], &str) =
            (&[LKS_MODE_HOST, LKS_MODE_SERVER], "a host or a server");
        let in_admit = "; an authority checks a password in its `admit` callback";
        for (name, is_set, (modes, users), advice) in [
            ("credentials", self.credentials_length != 0, CLIENTS, in_admit),
            ("server_key", !self.server_key.is_null(), CLIENTS, ""),
            ("private_key", !self.private_key.is_null(), LISTENERS, ""),
        ] {
            if is_set && !modes.contains(&self.mode) {
                return Err(Failure::invalid(format_args!(
                    "the option `{name}` is only for {users}, and `mode` is another{advice}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) unsafe fn start(&self) -> Result<Session> {
        check_reserved(&self.reserved, "def")?;
        check_reserved(&self.reserved_2.addr(), "def")?;
        let game = borrow(self.game, "def.game")?.0.clone();
        self.check_options_suit_mode()?;
        let mut settings = read_settings(self.settings)?;
        if !self.private_key.is_null() {
            settings.private_key = Some(read_private_key(self.private_key, "def.private_key")?);
        }
        let ticket = read_optional(self.ticket.cast()).map(Ticket);
        settings.ticket = ticket;
        let payload = array(self.payload, self.payload_length, "def.payload")?.into_owned();
        let entropy = || match self.entropy {
            entropy if entropy == [0; 16] => lockstride_udp::entropy(),
            entropy => Ok(entropy),
        };
        let world = || -> Result<World> {
            let Ok(save) = borrow(self.snapshot, "def.snapshot") else {
                return Ok(World::new(&game, self.seed)?);
            };
            // Through bytes, so that it is checked against this game and takes its callbacks.
            let bytes = save.state.lock("def.snapshot")?.to_bytes();
            Ok(World::from_snapshot(
                &Snapshot::from_bytes(&game, &bytes).map_err(Failure::bad_data)?,
            ))
        };
        Ok(match self.mode {
            LKS_MODE_OFFLINE => Session::offline(world()?, &settings, &payload),
            LKS_MODE_HOST => Session::host(world()?, &settings, entropy()?, &payload),
            LKS_MODE_SERVER => Session::server(world()?, &settings, entropy()?),
            LKS_MODE_CLIENT | LKS_MODE_SPECTATOR => {
                let mut request = JoinRequest::spectator(&payload);
                request.players = if self.mode == LKS_MODE_CLIENT { self.players } else { 0 };
                request.ticket = ticket;
                request.credentials =
                    array(self.credentials, self.credentials_length, "def.credentials")?
                        .into_owned();
                if !self.server_key.is_null() {
                    let key = text(self.server_key, "def.server_key")?.parse();
                    let invalid = |cause| Failure::invalid(format!("`def.server_key`: {cause}"));
                    request.server_key = Some(key.map_err(invalid)?);
                }
                Session::client(&game, &settings, entropy()?, self.authority, request)
            }
            LKS_MODE_PLAYBACK => {
                Session::playback(&game, &settings, &borrow(self.replay, "def.replay")?.0)
            }
            other => return Err(Failure::bad_constant("def.mode", other)),
        }?)
    }
}

/// The C callbacks during one update.
pub(crate) struct Callbacks<'a> {
    session: &'a Exclusive<Session>,
    def: &'a LksSessionDef,
    /// The first failure of a callback that the core gives no way to fail.
    pub(crate) failure: Option<Failure>,
}

impl<'a> Callbacks<'a> {
    pub(crate) fn new(session: &'a Exclusive<Session>, def: &'a LksSessionDef) -> Self {
        Self { session, def, failure: None }
    }

    fn run(&self, lent: Lent, callback: impl FnOnce(Serial) -> LksStatus) -> Returned {
        lend(self.session, lent, |serial| run_callback(|| callback(serial)))
    }

    fn sample(&self, callback: LksSampleFn, input: &mut InputContext) -> Outcome {
        let Some(callback) = callback else { return Ok(()) };
        let (world, player, is_bot) = (input.world(), input.player().raw(), input.is_bot().into());
        let (verified, input) = (Some(input.verified()), RefCell::new(input));
        let lent = Lent { state: Some(world), verified, input: Some(&input) };
        for id in world.game().input_types().iter().map(|kind| kind.id()) {
            // A pointer, since the callback may use the context meanwhile to send a command.
            let Some(bytes) = input.borrow_mut().bytes_mut(id).map(ptr::from_mut) else { continue };
            let (kind, size) = (from_index(id.index()), bytes.len() as u32);
            let returned = self.run(lent, |serial| {
                let (reader, space) = (serial.handle(), serial.handle());
                let context = LksInputContext { reader, space, player, is_bot, kind, size };
                // SAFETY: the caller gave the function for exactly these arguments.
                unsafe { callback(self.def.user, &context, bytes.cast()) }
            });
            returned.outcome()?;
        }
        Ok(())
    }

    /// Keeps the callback's failure, if it is the first, and says whether the callback succeeded.
    fn note(&mut self, name: &str, returned: Returned) -> bool {
        let Some(failure) = returned.failure(name) else { return true };
        self.failure.get_or_insert(failure);
        false
    }
}

impl SessionCallbacks for Callbacks<'_> {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        self.sample(self.def.update_input, input)
    }

    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.sample(self.def.get_final_input, input)
    }

    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        let Some(callback) = self.def.admit else { return ().admit(applicant) };
        let mut shown = LksApplicant {
            peer: applicant.peer,
            players: applicant.players,
            payload_length: applicant.payload.len() as u32,
            payload: std::array::from_fn(|i| applicant.payload.get(i).copied().unwrap_or(0)),
            refusal: [0; _],
            credentials_length: applicant.credentials.len() as u32,
            is_local: applicant.is_local.into(),
            has_other_password: applicant.has_other_password.into(),
            reserved: 0,
            waiting: player_set(applicant.waiting.iter().copied()),
            seats: player_set(applicant.seats.iter().copied()),
            credentials: std::array::from_fn(|i| {
                applicant.credentials.get(i).copied().unwrap_or(0)
            }),
        };
        // SAFETY: the caller gave the function for exactly these arguments.
        let returned =
            self.run(Lent::default(), |_| unsafe { callback(self.def.user, &mut shown) });
        let has_succeeded = self.note("admit", returned);
        applicant.payload = shown.payload.into_iter().take(shown.payload_length as usize).collect();
        let given = (0..MAX_PLAYERS).filter(|seat| shown.seats >> seat & 1 == 1);
        applicant.seats = given.map(PlayerId::from_seat).collect();

        let refusal: &[u8] = bytemuck::must_cast_slice(&shown.refusal);
        let refusal = CStr::from_bytes_until_nul(refusal).map_or(refusal, CStr::to_bytes);
        if has_succeeded && refusal.is_empty() {
            return Admission::Accept;
        }
        Admission::Refuse(String::from_utf8_lossy(refusal).into())
    }

    fn filter_message(&mut self, message: &mut Message, world: &Snapshot) -> bool {
        let Some(callback) = self.def.filter_message else { return true };
        let (info, length) = (LksMessageInfo::of(message), message.bytes.len() as u32);
        let mut room = vec![0; MAX_MESSAGE_BYTES];
        room[..message.bytes.len()].copy_from_slice(&message.bytes);
        let mut pending = LksPendingMessage {
            info,
            reader: ptr::null(),
            bytes: room.as_mut_ptr(),
            length,
            is_refused: 0,
        };
        let lent = Lent { state: Some(world), verified: Some(world), input: None };
        let returned = self.run(lent, |serial| {
            pending.reader = serial.handle();
            // SAFETY: the caller gave the function for exactly these arguments.
            unsafe { callback(self.def.user, &mut pending) }
        });
        let has_succeeded = self.note("filter_message", returned);
        let Some(kept) = room.get(..pending.length as usize) else { return false };
        (message.bytes, message.to) = (kept.to_vec(), pending.info.to.into());
        has_succeeded && pending.is_refused == 0
    }

    fn on_verified_tick(&mut self, _: &TickInput, world: &Snapshot) {
        let Some(callback) = self.def.on_verified_tick else { return };
        let lent = Lent { state: Some(world), verified: Some(world), input: None };
        // SAFETY: the caller gave the function for exactly these arguments.
        let returned = self.run(lent, |serial| unsafe { callback(self.def.user, serial.handle()) });
        self.note("on_verified_tick", returned);
    }
}

/// An offline session with no game and no callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_def_default(
    def: *mut LksSessionDef,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(def, size, "def"))
}
