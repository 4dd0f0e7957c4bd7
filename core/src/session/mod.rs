//! The one object that a game drives, whether it is offline, a host, a server, a client or a
//! playback.
//!
//! Each frame, a game hands a [`Session`] the datagrams that came, updates it, sends the datagrams
//! that it polls, and draws. A [`VirtualMatch`] does that for a whole match on a virtual clock.

mod authority;
mod clips;
mod failure_reports;
mod following;
pub(crate) mod host_migration;
mod messages;
mod observers;
mod playback;
mod prediction;
mod profiling;
mod role;
mod split_screen;
mod start;
mod tick_listeners;
mod virtual_match;
pub(crate) mod virtual_network;

pub use virtual_match::VirtualMatch;
pub use virtual_network::Machine;

use core::fmt;

use self::observers::Observers;
use self::role::Role;
use crate::collision::Space;
use crate::math::Fx;
use crate::net::{
    Authority, Client, Datagram, Disconnect, Endpoint, Hooks, Notice, OwnPlayers, Peer, PeerInfo,
    Phase, PublicKey, SessionCallbacks, SessionError, SessionSettings, Stats, Ticket, byte_command,
};
use crate::profile::Zone;
use crate::world::{Command, CommandKind, ObjectId, PackedCommand, PlayerId, Snapshot};

/// One machine's part in a match.
///
/// It has no socket, clock or thread. Times are microseconds from any start. A clock that goes
/// back, as when it restarts, counts on from its new reading.
pub struct Session {
    role: Role,
    endpoint: Endpoint,
    observers: Observers,
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Session({:?}, tick {})", self.phase(), self.predicted().tick())
    }
}

impl Session {
    /// Takes in a datagram from `peer`. Any bytes are safe: what is not wanted is counted in
    /// [`Stats::packets_rejected`] and dropped.
    pub fn handle_datagram(&mut self, now_us: u64, peer: Peer, bytes: &[u8]) {
        let endpoint = &mut self.endpoint;
        endpoint.set_time(now_us);
        endpoint.stats.packets_received += 1;
        endpoint.stats.bytes_received += bytes.len() as u64;
        let handled = match &mut self.role {
            Role::Authority(authority) => authority.handle_datagram(endpoint, peer, bytes),
            Role::Client(client) => client.handle_datagram(endpoint, peer, bytes),
            Role::Playback(_) => return endpoint.stats.packets_rejected += 1,
        };
        endpoint.stats.packets_rejected += u64::from(handled.is_err());
    }

    /// Runs one frame: samples input, runs the ticks that are due, rolls back if need be, and
    /// queues datagrams. The first call starts the clock.
    ///
    /// A simulation callback that fails has no effect, and gives a [`Notice::CallbackFailed`]. The
    /// error of an input callback is returned once the update has done all its work.
    pub fn update(
        &mut self,
        now_us: u64,
        callbacks: &mut dyn SessionCallbacks,
    ) -> Result<(), SessionError> {
        self.observers.profiler.probe().enter(Zone::Update);
        self.endpoint.set_update_time(now_us);
        self.endpoint.begin_budget();
        self.begin_observing();
        let change = self.change_role();
        let accepts_commands = self.check_playing().is_ok();
        let endpoint = &mut self.endpoint;
        let mut hooks = Hooks { game: callbacks, observer: &mut self.observers, accepts_commands };
        let outcome = match &mut self.role {
            Role::Authority(authority) => authority.update(endpoint, &mut hooks),
            Role::Client(client) => client.update(endpoint, &mut hooks),
            Role::Playback(playback) => playback.update(endpoint, &mut hooks),
        };
        self.end_observing();
        self.report_lost_messages();
        self.observers.listeners.report_full_recording(&mut self.endpoint);
        self.endpoint.end_budget();
        self.endpoint.updated_us = Some(self.endpoint.now_us);
        let input = self.endpoint.input_failure.take().map_or(Ok(()), Err);
        self.observers.profiler.probe().leave(Zone::Update);
        // A finding comes only once, while a broken input callback fails again.
        self.observers
            .listeners
            .poll_sync_failure()
            .and(change)
            .and(outcome)
            .and(input.map_err(SessionError::Input))
    }

    /// The next datagram to send. Call it until it gives `None`, after each update.
    pub fn poll_transmit(&mut self) -> Option<Datagram<'_>> {
        self.endpoint.poll_transmit()
    }

    /// The next thing that happened, on the network or to a callback. The newest 1,024 are kept.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.endpoint.poll_notice()
    }

    /// The newest tick on this machine: what the player sees. On a client it may yet be corrected,
    /// and until the world has arrived it is the game's tick 0.
    pub fn predicted(&self) -> &Snapshot {
        self.role.predicted()
    }

    /// The newest tick that is final. It goes back only by a seek or a [`Notice::Reset`]. Except on
    /// a client, it is also the predicted one.
    #[doc(alias = "confirmed")]
    pub fn verified(&self) -> &Snapshot {
        match &self.role {
            Role::Authority(authority) => &authority.world,
            Role::Client(client) => client.worlds.verified(),
            Role::Playback(playback) => &playback.player.world,
        }
    }

    /// The predicted tick's level, colliders and characters, for queries such as a camera's.
    pub fn space(&mut self) -> &Space {
        match &mut self.role {
            Role::Authority(authority) => authority.world.space(),
            Role::Client(client) => client.worlds.predicted_mut().space(),
            Role::Playback(playback) => playback.player.world.space(),
        }
    }

    /// How much of a tick had passed since the predicted one at the last update, from 0 to 1.
    pub fn tick_fraction(&self) -> Fx {
        match &self.role {
            Role::Authority(authority) => authority.fraction(),
            Role::Client(client) => client.fraction(),
            Role::Playback(playback) => playback.fraction(),
        }
    }

    /// Where the session stands.
    pub fn phase(&self) -> Phase {
        match &self.role {
            Role::Authority(authority) => authority.phase(),
            Role::Client(client) => client.phase(),
            Role::Playback(playback) => playback.phase(),
        }
    }

    /// Why the phase is [`Phase::Closed`], if it is.
    pub fn close_reason(&self) -> Option<&Disconnect> {
        match &self.role {
            Role::Authority(authority) => authority.close_reason(),
            Role::Client(client) => client.close_reason(),
            Role::Playback(playback) => playback.close_reason(),
        }
    }

    /// Whether this session seals ticks: offline, as a host or as a server.
    #[doc(alias = "is_server")]
    pub fn is_authority(&self) -> bool {
        matches!(self.role, Role::Authority(_))
    }

    /// The people who play on this machine. A client learns of its own when it is accepted.
    pub fn local_players(&self) -> impl Iterator<Item = PlayerId> {
        self.role.local_players()
    }

    /// The open connections: an authority's clients, or a client's authority.
    pub fn peers(&self) -> impl Iterator<Item = PeerInfo<'_>> {
        let clients = self.role.as_authority().into_iter().flat_map(Authority::peers);
        clients.chain(self.role.as_client().and_then(Client::peer))
    }

    /// This machine's claim on its seats: the one that it was given, or else one that a host makes
    /// as it starts and a client as it connects. Keep it to come back after the program restarts;
    /// within one run the session reconnects by itself.
    pub fn ticket(&self) -> Option<Ticket> {
        let own = self.role.as_authority().and_then(|authority| authority.ticket);
        own.or_else(|| self.role.as_client()?.ticket())
    }

    /// A host's or a server's public key, or the one that a client's authority has proved it holds.
    /// Give it to clients to [pin](crate::net::JoinRequest::server_key).
    pub fn server_key(&self) -> Option<PublicKey> {
        let own = self.role.as_authority().and_then(Authority::public_key);
        own.or_else(|| self.role.as_client()?.server_key())
    }

    /// Counters and gauges.
    pub fn stats(&self) -> &Stats {
        &self.endpoint.stats
    }

    /// The settings in force.
    pub fn settings(&self) -> &SessionSettings {
        &self.endpoint.settings
    }

    /// Changes [`SessionSettings::input_delay_ticks`]. No press is lost or doubled.
    pub fn set_input_delay(&mut self, ticks: u32) -> Result<(), SessionError> {
        let settings =
            SessionSettings { input_delay_ticks: ticks, ..self.endpoint.settings.clone() };
        settings.validate(self.verified().game().tick_rate())?;
        self.endpoint.settings = settings;
        Ok(())
    }

    /// Sends a command from a local player or a bot. Commands are sealed once each, in order, and
    /// are not predicted. The authority can also send as [`PlayerId::AUTHORITY`], which no client can.
    #[doc(alias = "RPC")]
    pub fn send_command(&mut self, player: PlayerId, command: &[u8]) -> Result<(), SessionError> {
        self.send_packed(player, byte_command(command)?)
    }

    /// Sends a typed [`Command`], on the terms of [`send_command`](Self::send_command) and in one
    /// order with those.
    pub fn send<C: Command>(&mut self, player: PlayerId, command: &C) -> Result<(), SessionError> {
        let packed = self.verified().game().pack_command(command);
        self.send_packed(player, packed.map_err(SessionError::Command)?)
    }

    /// [`send`](Self::send), by the type's id.
    pub fn send_raw(
        &mut self,
        player: PlayerId,
        kind: CommandKind,
        command: &[u8],
    ) -> Result<(), SessionError> {
        let packed = self.verified().game().pack_raw_command(kind, command);
        self.send_packed(player, packed.map_err(SessionError::Command)?)
    }

    fn send_packed(
        &mut self,
        player: PlayerId,
        command: PackedCommand,
    ) -> Result<(), SessionError> {
        self.check_playing()?;
        match &mut self.role {
            Role::Authority(authority) => authority.seats.send_command(player, command),
            Role::Client(client) => client.players.send_command(player, command),
            Role::Playback(_) => Err(SessionError::UnknownPlayer(player)),
        }
    }

    fn check_playing(&self) -> Result<(), SessionError> {
        match self.phase() {
            Phase::Ending | Phase::Ended | Phase::Closed => Err(SessionError::Over),
            _ => Ok(()),
        }
    }

    /// Leaves: a client gives up its seats, and an authority stops the match or, with host migration,
    /// hands it over. Commands that were accepted before are still delivered. Send what
    /// [`poll_transmit`](Self::poll_transmit) then gives, and go on with frames while
    /// [`is_closing`](Self::is_closing).
    pub fn close(&mut self) {
        match &mut self.role {
            Role::Authority(authority) => authority.close(&mut self.endpoint),
            Role::Client(client) => client.close(&mut self.endpoint),
            Role::Playback(playback) => playback.close(),
        }
        self.report_failures();
        self.report_lost_messages();
    }

    /// Whether a session that has closed or ended still has something to deliver, or waits to hear
    /// that it has arrived. That takes about a round trip, and at most 5 s.
    pub fn is_closing(&self) -> bool {
        self.role.as_authority().is_some_and(Authority::is_closing)
            || self.role.as_client().is_some_and(Client::is_closing)
    }

    /// Causes a desync, to show or test its repair: flips one bit of a field, named as in
    /// `"Score.points"`, in a client's verified world. Returns false if there is no such field or
    /// this is not a client.
    pub fn corrupt_verified(&mut self, object: ObjectId, field: &str) -> bool {
        match &mut self.role {
            Role::Authority(_) | Role::Playback(_) => false,
            Role::Client(client) => client.worlds.flip_bit(object, field),
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/host-migration.md")]
struct HostMigrationManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/input.md")]
struct InputManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/networking.md")]
struct NetworkingManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/large-worlds.md")]
struct LargeWorldsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/messages.md")]
struct MessagesManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kill-cam.md")]
struct KillCamManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/security.md")]
struct SecurityManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/seats.md")]
struct SeatsManual;
