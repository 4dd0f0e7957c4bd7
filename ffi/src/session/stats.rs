//! Statistics

use bytemuck::{Pod, Zeroable};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Out, guard};
use crate::session::handle::{LksSession, status};

/// What a session has done since it was made.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksStats {
    /// Times that a client went back to its verified tick and simulated forward again.
    pub rollbacks: u64,
    /// Ticks that a client predicted again after rollbacks.
    pub resimulated_ticks: u64,
    /// Ticks that came due while a client waited at its prediction limit.
    pub stalled_ticks: u64,
    /// Presses that this machine's players and bots made.
    pub presses_made: u64,
    /// Those of them that are in verified ticks.
    pub presses_applied: u64,
    /// Presses that overflowed a queue here, or that reached this authority too late.
    pub presses_dropped: u64,
    /// Extrapolated inputs: those that this authority made up because they had not arrived.
    pub stand_ins: u64,
    /// Hash mismatches that this client found.
    pub desyncs: u64,
    /// Those of them that a snapshot has mended.
    pub repairs: u64,
    /// Times that this client connected again.
    pub reconnects: u64,
    /// Bytes of the datagrams polled, without the transport's headers.
    pub bytes_sent: u64,
    /// Bytes of the datagrams handled, rejected ones included.
    pub bytes_received: u64,
    /// Datagrams polled.
    pub packets_sent: u64,
    /// Datagrams handled.
    pub packets_received: u64,
    /// Datagrams dropped as damaged, forged, repeated, stale or far in the future.
    pub packets_rejected: u64,
    /// The length of the longest datagram polled.
    pub largest_packet: u64,
    /// The input delay in force, automatic part included.
    pub input_delay_ticks: u64,
    /// Simulation callbacks that failed on verified ticks.
    pub failed_callbacks: u64,
    /// Ticks that this client passed over by loading a snapshot, since it could not catch up.
    pub skipped_ticks: u64,
    /// Commands that were accepted here and never reached the authority, as far as is known: the
    /// seat was lost or the connection ended first.
    pub commands_dropped: u64,
    /// Messages that were sent from here and given up on, for at least one recipient.
    pub messages_undelivered: u64,
    /// Messages for this machine that were given up on.
    pub messages_missed: u64,
    /// How many objects of the verified tick this client leaves out of its prediction.
    pub culled_objects: u64,
    /// For later releases.
    pub reserved: [u64; 9],
}

/// Gives the session's counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_stats(
    session: *const LksSession,
    stats: *mut LksStats,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let core = status(session)?.stats;
        Out::new(stats, "stats")?.set(LksStats {
            rollbacks: core.rollbacks,
            resimulated_ticks: core.resimulated_ticks,
            stalled_ticks: core.stalled_ticks,
            presses_made: core.presses_made,
            presses_applied: core.presses_applied,
            presses_dropped: core.presses_dropped,
            stand_ins: core.stand_ins,
            desyncs: core.desyncs,
            repairs: core.repairs,
            reconnects: core.reconnects,
            bytes_sent: core.bytes_sent,
            bytes_received: core.bytes_received,
            packets_sent: core.packets_sent,
            packets_received: core.packets_received,
            packets_rejected: core.packets_rejected,
            largest_packet: core.largest_packet,
            input_delay_ticks: core.input_delay_ticks.into(),
            failed_callbacks: core.failed_callbacks,
            skipped_ticks: core.skipped_ticks,
            commands_dropped: core.commands_dropped,
            messages_undelivered: core.messages_undelivered,
            messages_missed: core.messages_missed,
            culled_objects: core.culled_objects.into(),
            reserved: [0; _],
        })
    })
}
