//! What a game can tune, and the limits that it cannot.

use core::ops::RangeInclusive;

use super::{PrivateKey, SessionError, Ticket};
pub use crate::world::limits::{MAX_COMMAND_BYTES, MAX_PAYLOAD_BYTES};
use crate::world::{MAX_PLAYERS, OnFailure};

/// The longest credentials: room for a platform's signed token.
pub const MAX_CREDENTIALS_BYTES: usize = 8192;
/// The longest address that a transport can give for host migration.
pub const MAX_ADDRESS_BYTES: usize = 256;
/// How many commands a session holds before [`SessionError::TooManyCommands`].
pub(crate) const MAX_WAITING_COMMANDS: usize = 32;
pub(crate) const PACKET_BYTES: RangeInclusive<u32> = 400..=16_384;
/// The ceiling on both prediction and input delay.
pub(crate) const MAX_LEAD_US: u64 = 2_000_000;

/// How a session behaves. None of it changes the simulation, so machines may differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionSettings {
    /// The largest datagram, from 400 to 16,384 bytes; a connection uses the smaller of its two
    /// ends' values. Above the path's MTU, datagrams are split or lost.
    #[doc(alias = "MTU")]
    pub max_packet_bytes: u32,
    /// Seats in the match, bots and local players included; at most 64.
    #[doc(alias("seats", "player slots"))]
    pub max_players: u32,
    /// How many seats one connection may ask for, as for a split screen.
    pub max_players_per_connection: u32,
    /// Connections without a seat. Each costs as much bandwidth as a player.
    pub max_spectators: u32,
    /// How far a client runs past its last verified tick before it stalls; at most 2 s. More means
    /// longer rollbacks; less means input delay on shorter links.
    #[doc(alias = "rollback window")]
    pub max_prediction_us: u64,
    /// Ticks from sampling a local player's input to simulating it. Each hides a tick of round
    /// trip from prediction, and makes the controls that much slower.
    pub input_delay_ticks: u32,
    /// How far input delay rises by itself to cover a round trip that prediction does not; at most
    /// 2 s. A client on a still longer link stalls.
    pub max_input_delay_us: u64,
    /// How much faster or slower than real time a client runs to follow the authority, from 1 to
    /// 50. More is noticed as a change of speed; less recovers slowly from a change in latency.
    #[doc(alias("time sync", "time dilation"))]
    pub max_slew_percent: u32,
    /// The most time that one update simulates. After a longer pause an authority drops the rest,
    /// and a client catches up over several updates or skips ahead. Below a frame's length, the
    /// game slows.
    pub max_catch_up_us: u64,
    /// A press that reaches the authority later than this is dropped rather than applied.
    pub max_press_lateness_us: u64,
    /// Ticks between the authority's hashes. Each costs a pass over the world and 10 bytes.
    pub hash_interval_ticks: u32,
    /// How many desyncs are repaired. The next one ends the connection with its report.
    pub max_repairs: u32,
    /// The fastest that a snapshot goes to one client. It goes slower wherever the link needs that.
    pub snapshot_bytes_per_second: u32,
    /// The fastest that an authority passes on one client's messages, each of which counts as at
    /// least 1,024 bytes. The rest wait their turn. More lets one client fill the others' links.
    pub message_bytes_per_second: u64,
    /// Silence before [`Notice::Silent`](super::Notice::Silent).
    pub warn_after_us: u64,
    /// Silence before a connection is dropped. The client then tries to reconnect.
    pub drop_after_us: u64,
    /// How long a dropped client's players stay in the world, waiting for it.
    #[doc(alias("player slot", "reconnect timeout"))]
    pub hold_seat_us: u64,
    /// For an authority: a client that leaves, or is gone for longer than `hold_seat_us`, keeps its
    /// players in the world until it comes back or the game frees their seats.
    pub keep_seats: bool,
    /// How long a client tries to connect or reconnect.
    pub connect_timeout_us: u64,
    /// With host migration, how long the host must be silent before its clients elect another. Too
    /// low, and a host loses the match to one slow frame; too high, and all wait that much longer.
    pub host_timeout_us: u64,
    /// With host migration, whether a client that is left alone goes on as the host. It cannot tell
    /// a dead host from a broken link, so the match may split in two until the link is back.
    pub allow_lone_survivor: bool,
    /// For tests: the first callback that fails on a verified tick closes the session, and its
    /// update returns the error. Otherwise the callback has no effect, and the match goes on.
    pub stop_on_failure: bool,
    /// For a host or a server: a key that lasts from one session to the next, so that clients can
    /// [pin](super::JoinRequest::server_key) it. With none, each session makes its own.
    pub private_key: Option<PrivateKey>,
    /// For a host or an offline game: this player's ticket, which finds their seats in a save. With
    /// none, they play the seats of the machine that made the save. A client's is in its
    /// [`JoinRequest`](super::JoinRequest::ticket).
    pub ticket: Option<Ticket>,
}

impl Default for SessionSettings {
    fn default() -> Self {
        Self {
            max_packet_bytes: 1200,
            max_players: MAX_PLAYERS as u32,
            max_players_per_connection: 4,
            max_spectators: 16,
            max_prediction_us: 500_000,
            input_delay_ticks: 0,
            max_input_delay_us: 1_500_000,
            max_slew_percent: 5,
            max_catch_up_us: 250_000,
            max_press_lateness_us: 500_000,
            hash_interval_ticks: 15,
            max_repairs: 3,
            snapshot_bytes_per_second: 512 * 1024,
            message_bytes_per_second: 64 * 1024,
            warn_after_us: 500_000,
            drop_after_us: 5_000_000,
            hold_seat_us: 30_000_000,
            keep_seats: false,
            connect_timeout_us: 30_000_000,
            host_timeout_us: 1_000_000,
            allow_lone_survivor: false,
            stop_on_failure: false,
            private_key: None,
            ticket: None,
        }
    }
}

impl SessionSettings {
    /// What a failed callback does on a verified tick. A predicted tick may fail on mispredicted
    /// input, so it never stops the session.
    pub(crate) fn on_failure(&self) -> OnFailure {
        if self.stop_on_failure { OnFailure::Stop } else { OnFailure::Skip }
    }

    /// How long an authority waits for its clients to verify the final tick. Input delay alone can
    /// keep a healthy client that far behind.
    pub(crate) fn end_patience_us(&self) -> u64 {
        self.drop_after_us + self.hold_seat_us.max(MAX_LEAD_US)
    }

    pub(crate) fn validate(&self, tick_rate: u32) -> Result<(), SessionError> {
        const MINUTE_US: u64 = 60_000_000;
        const DAY_US: u64 = 24 * 60 * MINUTE_US;
        let seats = MAX_PLAYERS as u64;
        let packet_bytes = u64::from(*PACKET_BYTES.start())..=u64::from(*PACKET_BYTES.end());
        let lead_ticks = MAX_LEAD_US * u64::from(tick_rate) / 1_000_000;
        macro_rules! check {
            ($($name:ident in $range:expr,)*) => {
                $(check(stringify!($name), self.$name.into(), $range)?;)*
            };
        }
        check! {
            max_packet_bytes in packet_bytes,
            max_players in 1..=seats,
            max_players_per_connection in 1..=seats,
            max_spectators in 0..=1024,
            max_prediction_us in 0..=MAX_LEAD_US,
            input_delay_ticks in 0..=lead_ticks,
            max_input_delay_us in 0..=MAX_LEAD_US,
            max_slew_percent in 1..=50,
            max_catch_up_us in 1..=MINUTE_US,
            max_press_lateness_us in 0..=MINUTE_US,
            hash_interval_ticks in 1..=3600,
            max_repairs in 0..=1000,
            snapshot_bytes_per_second in 1024..=u32::MAX.into(),
            message_bytes_per_second in 1024..=u32::MAX.into(),
            warn_after_us in 1..=DAY_US,
            drop_after_us in 100_000..=5 * MINUTE_US,
            hold_seat_us in 0..=DAY_US,
            connect_timeout_us in 1..=u64::MAX,
            host_timeout_us in 500_000..=5 * MINUTE_US,
        }
        Ok(())
    }
}

fn check(name: &'static str, value: u64, range: RangeInclusive<u64>) -> Result<(), SessionError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SessionError::OutOfRange { name, value, min: *range.start(), max: *range.end() })
}
