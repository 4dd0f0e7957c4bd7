//! How a session calls the game outside the simulation: for input, admission and verified ticks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::settings::MAX_COMMAND_BYTES;
use super::{Message, Peer, SessionError};
use crate::collision::Space;
use crate::net::check_length;
use crate::view::View;
use crate::world::{
    Command, CommandKind, CommandTag, Input, InputId, MAX_PLAYERS, Outcome, PackedCommand,
    PlayerId, SimError, Snapshot, TickInput,
};

/// The part of a game that lives on one machine, outside the simulation. It may read devices, use
/// floats and keep state. `()` has no callbacks.
#[allow(unused_variables)]
pub trait SessionCallbacks {
    /// `UpdateInput`: once a frame for each local player and bot. Sample devices here.
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        Ok(())
    }

    /// `GetFinalInput`: once a tick for each local player and bot, just before its input is sent.
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        Ok(())
    }

    /// On an authority, decides on a client that runs the same game, or on one more player for a
    /// split screen, if there is a free or a waiting seat. A client that comes back to its own
    /// seats is not asked about.
    ///
    /// By default it lets in all but those who [have another password](Applicant::has_other_password).
    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        if applicant.has_other_password {
            return Admission::Refuse("wrong password".into());
        }
        Admission::Accept
    }

    /// On an authority, decides whether a player's or a spectator's message is passed on. It may
    /// change the bytes and the recipients, but not the sender, who is told of a refusal and not of
    /// a change. Bytes that grow past the limit are refused.
    fn filter_message(&mut self, message: &mut Message, world: &Snapshot) -> bool {
        true
    }

    /// Once for each tick that becomes final here, in order, with the world after it. Ticks that a
    /// client skips by loading a snapshot are left out.
    #[doc(alias("sealed tick", "confirmed input"))]
    fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {}
}

impl SessionCallbacks for () {}

/// The players and bots whose input this machine makes, as an input callback reaches them.
pub(crate) trait OwnPlayers: Send + Sync {
    /// A bit for the seat of each person, and none for a bot.
    fn local_seats(&self) -> u64;

    fn send_command(
        &mut self,
        player: PlayerId,
        command: PackedCommand,
    ) -> Result<(), SessionError>;
}

/// A command for `on_command`, if it is short enough.
pub(crate) fn byte_command(bytes: &[u8]) -> Result<PackedCommand, SessionError> {
    check_length("command", bytes, MAX_COMMAND_BYTES)?;
    Ok(PackedCommand { tag: CommandTag::BYTES, bytes: bytes.to_vec() })
}

/// One player's input, to fill in, and what the session can be asked meanwhile, as for aiming.
/// Held fields keep their last values; presses start false.
pub struct InputContext<'a> {
    pub(crate) player: PlayerId,
    pub(crate) is_bot: bool,
    pub(crate) world: &'a Snapshot,
    pub(crate) space: &'a Space,
    pub(crate) verified: &'a Snapshot,
    pub(crate) view: &'a View,
    pub(crate) own_players: &'a mut (dyn OwnPlayers + 'static),
    pub(crate) accepts_commands: bool,
    pub(crate) row: &'a mut [u8],
}

impl fmt::Debug for InputContext<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "InputContext({})", self.player)
    }
}

impl<'a> InputContext<'a> {
    /// Whose input this is.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// Whether that player is a bot.
    pub fn is_bot(&self) -> bool {
        self.is_bot
    }

    /// The newest tick on this machine, predicted or not.
    pub fn world(&self) -> &'a Snapshot {
        self.world
    }

    /// That tick's level, colliders and characters, for a bot's line of sight or a cursor's ray.
    pub fn space(&self) -> &'a Space {
        self.space
    }

    /// The newest tick that is final.
    pub fn verified(&self) -> &'a Snapshot {
        self.verified
    }

    /// Where the last update drew each object, which is what the player is looking at.
    pub fn view(&self) -> &'a View {
        self.view
    }

    /// The people who play on this machine.
    pub fn local_players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        let seats = self.own_players.local_seats();
        (1..=MAX_PLAYERS as u32).map(PlayerId::from_raw).filter(move |id| seats & id.bit() != 0)
    }

    /// Sends a command from a local player or a bot, as the session's `send_command` does.
    pub fn send_command(&mut self, player: PlayerId, command: &[u8]) -> Result<(), SessionError> {
        self.send_packed(player, byte_command(command)?)
    }

    /// Sends a typed command, as the session's `send` does.
    pub fn send<C: Command>(&mut self, player: PlayerId, command: &C) -> Result<(), SessionError> {
        let packed = self.world.game().pack_command(command);
        self.send_packed(player, packed.map_err(SessionError::Command)?)
    }

    /// [`send`](Self::send), by the type's id.
    pub fn send_raw(
        &mut self,
        player: PlayerId,
        kind: CommandKind,
        command: &[u8],
    ) -> Result<(), SessionError> {
        let packed = self.world.game().pack_raw_command(kind, command);
        self.send_packed(player, packed.map_err(SessionError::Command)?)
    }

    fn send_packed(
        &mut self,
        player: PlayerId,
        command: PackedCommand,
    ) -> Result<(), SessionError> {
        if !self.accepts_commands {
            return Err(SessionError::Over);
        }
        self.own_players.send_command(player, command)
    }

    /// Changes the player's value of one INPUT type. Fails if no behaviour uses the type.
    pub fn update<I: Input>(&mut self, change: impl FnOnce(&mut I)) -> Outcome {
        let Some(kind) = self.world.game().input_type::<I>() else {
            let name = core::any::type_name::<I>();
            return Err(SimError::failed(format!("no behaviour has `{name}` as its INPUT")));
        };
        let mut value = I::read(&self.row[kind.range()]);
        change(&mut value);
        value.write(&mut self.row[kind.range()]);
        Ok(())
    }

    /// The same value as bytes that start on a multiple of 8, for a type known only by its schema.
    pub fn bytes_mut(&mut self, input: InputId) -> Option<&mut [u8]> {
        let kind = self.world.game().input_types().get(input.index())?;
        Some(&mut self.row[kind.range()])
    }
}

/// A connection request: a client that wants to join, or one more player at a machine that has.
#[non_exhaustive]
#[doc(alias = "connection request")]
pub struct Applicant {
    /// The client's address; 0 for a local player.
    pub peer: Peer,
    /// Whether the player is at the authority's own machine.
    pub is_local: bool,
    /// How many seats the client wants; 0 for a spectator.
    pub players: u32,
    /// The client's join payload. What is left here reaches every machine and every replay.
    pub payload: Vec<u8>,
    /// The client's password or sign-in token, which goes no further.
    pub credentials: Vec<u8>,
    /// On a host that has taken over, and that joined with credentials: whether this is a newcomer
    /// with other ones.
    pub has_other_password: bool,
    /// The seats whose owners are away, whether or not a bot stands in.
    pub waiting: Vec<PlayerId>,
    /// The seats that the applicant's players take over, objects and all; the rest get new ones. At
    /// first these are the open seats. Put any waiting seat or any bot here.
    pub seats: Vec<PlayerId>,
}

/// Leaves out the credentials, so that a log does not keep them.
impl fmt::Debug for Applicant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Applicant"))
            .field("peer", &self.peer)
            .field("players", &self.players)
            .field("payload", &self.payload)
            .field("seats", &self.seats)
            .finish_non_exhaustive()
    }
}

/// The game's answer to an [`Applicant`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "connection approval")]
pub enum Admission {
    /// Let the client in.
    Accept,
    /// Turn the client away, with this reason.
    Refuse(String),
}
