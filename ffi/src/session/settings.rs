//! Session settings
//!
//! None of these changes the simulation, so machines may differ. Times are in microseconds.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use lockstride::net::{self, SessionSettings};

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Growable, Result, check_reserved, guard, read_growable, write_default};

/// The longest join payload.
pub const LKS_MAX_PAYLOAD_BYTES: u32 = 512;
/// The longest credentials.
pub const LKS_MAX_CREDENTIALS_BYTES: u32 = 8192;
/// The longest command.
pub const LKS_MAX_COMMAND_BYTES: u32 = 256;
const _: () = assert!(LKS_MAX_PAYLOAD_BYTES as usize == net::MAX_PAYLOAD_BYTES);
const _: () = assert!(LKS_MAX_CREDENTIALS_BYTES as usize == net::MAX_CREDENTIALS_BYTES);
const _: () = assert!(LKS_MAX_COMMAND_BYTES as usize == net::MAX_COMMAND_BYTES);

/// How a session behaves.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksSessionSettings {
    /// Set by `lks_session_settings_default`.
    pub size: u32,
    /// The largest datagram, from 400 to 16,384 bytes; a connection uses the smaller of its two
    /// ends' values. Above the path's MTU, datagrams are split or lost.
    pub max_packet_bytes: u32,
    /// Seats (player slots) in the match, bots and local players included; at most 64.
    pub max_players: u32,
    /// How many seats one connection may ask for, as for a split screen.
    pub max_players_per_connection: u32,
    /// Connections without a seat. Each costs as much bandwidth as a player.
    pub max_spectators: u32,
    /// Ticks from sampling a local player's input to simulating it. Each hides a tick of round
    /// trip from prediction, and makes the controls that much slower.
    pub input_delay_ticks: u32,
    /// How much faster or slower than real time a client runs to follow the authority, from 1 to
    /// 50. More is noticed as a change of speed; less recovers slowly from a change in latency.
    pub max_slew_percent: u32,
    /// Ticks between the authority's hashes. Each costs a pass over the world and 10 bytes.
    pub hash_interval_ticks: u32,
    /// How many desyncs are repaired. The next one ends the connection with its report.
    pub max_repairs: u32,
    /// The fastest that a snapshot goes to one client. It goes slower wherever the link needs that.
    pub snapshot_bytes_per_second: u32,
    /// How far a client runs past its last verified tick before it stalls; at most 2 s. More means
    /// longer rollbacks; less means input delay on shorter links.
    pub max_prediction_us: u64,
    /// How far input delay rises by itself to cover a round trip that prediction does not; at most
    /// 2 s. A client on a still longer link stalls.
    pub max_input_delay_us: u64,
    /// The most time that one update simulates. After a longer pause an authority lets the rest
    /// go, and a client catches up over several updates or skips ahead. Below a frame's length, the
    /// game slows.
    pub max_catch_up_us: u64,
    /// A press that reaches the authority later than this is dropped rather than applied.
    pub max_press_lateness_us: u64,
    /// Silence before `LKS_NOTICE_SILENT`.
    pub warn_after_us: u64,
    /// Silence before a connection is dropped. The client then tries to reconnect.
    pub drop_after_us: u64,
    /// How long a dropped client's players stay in the world, waiting for it.
    pub hold_seat_us: u64,
    /// How long a client tries to connect or reconnect.
    pub connect_timeout_us: u64,
    /// Whether the first callback that fails on a verified tick closes the session and fails its
    /// update, as a test may want. Otherwise the callback has no effect, and the match goes on.
    pub stop_on_failure: LksBool,
    /// For an authority: whether a client that leaves, or is gone for longer than `hold_seat_us`,
    /// keeps its players in the world until it comes back or the game frees their seats.
    pub keep_seats: LksBool,
    /// With host migration, how long the host must be silent before its clients elect another. Too
    /// low, and a host loses the match to one slow frame; too high, and all wait that much longer.
    pub host_timeout_us: u64,
    /// With host migration, whether a client that is left alone goes on as the host. It cannot tell
    /// a dead host from a broken link, so the match may split in two until the link is back.
    pub allow_lone_survivor: LksBool,
    /// For later releases.
    pub reserved: u32,
    /// The fastest that an authority passes on one client's messages, each of which counts as at
    /// least 1,024 bytes. The rest wait their turn. More lets one client fill the others' links.
    pub message_bytes_per_second: u64,
}

/// Copies each field between the C struct and the core's, in either direction.
macro_rules! copy_fields {
    ($from:ident => $to:ident) => {
        $to.max_packet_bytes = $from.max_packet_bytes;
        $to.max_players = $from.max_players;
        $to.max_players_per_connection = $from.max_players_per_connection;
        $to.max_spectators = $from.max_spectators;
        $to.input_delay_ticks = $from.input_delay_ticks;
        $to.max_slew_percent = $from.max_slew_percent;
        $to.hash_interval_ticks = $from.hash_interval_ticks;
        $to.max_repairs = $from.max_repairs;
        $to.snapshot_bytes_per_second = $from.snapshot_bytes_per_second;
        $to.message_bytes_per_second = $from.message_bytes_per_second;
        $to.max_prediction_us = $from.max_prediction_us;
        $to.max_input_delay_us = $from.max_input_delay_us;
        $to.max_catch_up_us = $from.max_catch_up_us;
        $to.max_press_lateness_us = $from.max_press_lateness_us;
        $to.warn_after_us = $from.warn_after_us;
        $to.drop_after_us = $from.drop_after_us;
        $to.hold_seat_us = $from.hold_seat_us;
        $to.connect_timeout_us = $from.connect_timeout_us;
        $to.host_timeout_us = $from.host_timeout_us;
    };
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksSessionSettings {
    const FIRST_SIZE: usize = offset_of!(Self, connect_timeout_us) + size_of::<u64>();

    fn defaults() -> Self {
        let (core, mut settings) = (SessionSettings::default(), Self::zeroed());
        copy_fields!(core => settings);
        settings.stop_on_failure = core.stop_on_failure.into();
        settings.allow_lone_survivor = core.allow_lone_survivor.into();
        settings.keep_seats = core.keep_seats.into();
        settings
    }
}

/// NULL gives the defaults.
pub(crate) unsafe fn read_settings(settings: *const LksSessionSettings) -> Result<SessionSettings> {
    let mut core = SessionSettings::default();
    if !settings.is_null() {
        let settings = read_growable(settings, "settings")?;
        copy_fields!(settings => core);
        core.stop_on_failure = settings.stop_on_failure != 0;
        check_reserved(&settings.reserved, "settings")?;
        core.allow_lone_survivor = settings.allow_lone_survivor != 0;
        core.keep_seats = settings.keep_seats != 0;
    }
    Ok(core)
}

/// Settings that suit a match over the internet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_settings_default(
    settings: *mut LksSessionSettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(settings, size, "settings"))
}
