//! Counters and gauges.

use super::Peer;
use crate::world::PlayerId;

/// What a session has done since it was made, and how its link stands now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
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
    /// Inputs that this authority extrapolated because they had not arrived.
    #[doc(alias("extrapolated input", "predicted input"))]
    pub stand_ins: u64,
    /// Hash mismatches that this client found.
    pub desyncs: u64,
    /// Those of them that a snapshot has repaired.
    pub repairs: u64,
    /// Times that this client connected again.
    pub reconnects: u64,
    /// Ticks that this client passed over by loading a snapshot, since it could not catch up.
    pub skipped_ticks: u64,
    /// Commands that were accepted here and never reached the authority, as far as is known: the
    /// seat was lost or the connection ended first.
    pub commands_dropped: u64,
    /// Messages that were sent from here and given up on, for at least one recipient.
    pub messages_undelivered: u64,
    /// Messages for this machine that were given up on.
    pub messages_missed: u64,
    /// Simulation callbacks that failed on verified ticks.
    pub failed_callbacks: u64,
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
    pub input_delay_ticks: u32,
    /// How many objects of the verified tick this client leaves out of its prediction.
    pub culled_objects: u32,
}

/// One connection, as this end sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerInfo<'a> {
    /// The machine at the other end.
    pub peer: Peer,
    /// The client's players; none for a spectator.
    pub players: &'a [PlayerId],
    /// The smoothed round-trip time (RTT), including the wait for each end's next frame.
    #[doc(alias("RTT", "ping", "latency"))]
    pub round_trip_us: u64,
    /// The share of packets lost on the way here, rounded up to one of a few steps.
    pub incoming_loss_percent: u8,
    /// The same on the way there.
    pub outgoing_loss_percent: u8,
    /// Whether the peer has been silent for
    /// [`warn_after_us`](super::SessionSettings::warn_after_us).
    pub is_silent: bool,
    /// Whether the link [cannot carry the match](super::Notice::LinkTooSlow), in either direction.
    pub is_too_slow: bool,
}
