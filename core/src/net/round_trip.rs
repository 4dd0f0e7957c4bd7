//! Pings and their answers.

use super::estimate::Estimate;
use super::wire::frames::{FrameWriter, Pong};

/// The first pings go out with every packet, so that a new connection learns its link quickly.
const EAGER_PINGS: u32 = 16;
/// Assumed until the first answer.
const FIRST_GUESS_US: u64 = 100_000;
/// A sample this far from the mean is ordinary jitter.
pub(crate) const JITTER_TOLERANCE_US: u64 = 150_000;

/// A ping that came back.
#[derive(Clone, Copy)]
pub(crate) struct Echo {
    pub sent_us: u64,
    /// Where the authority's timeline stood when it got there.
    pub position: u32,
    round_trip_us: u64,
}

#[derive(Default)]
pub(crate) struct RoundTrip {
    estimate: Estimate,
    pings: u32,
    pinged_us: u64,
    /// The answer that we owe, and when its ping came.
    owed: Option<(Pong, u64)>,
    echo: Option<Echo>,
}

impl RoundTrip {
    pub(crate) fn mean_us(&self) -> u64 {
        if self.estimate.is_known() { self.estimate.mean as u64 } else { FIRST_GUESS_US }
    }

    pub(crate) fn spread_us(&self) -> u64 {
        self.estimate.spread() as u64
    }

    pub(crate) fn handle_ping(&mut self, now_us: u64, sent_us: u32, position: u32) {
        self.owed = Some((Pong { sent_us, held_us: 0, position }, now_us));
    }

    pub(crate) fn handle_pong(&mut self, now_us: u64, pong: Pong) {
        let age_us = u64::from((now_us as u32).wrapping_sub(pong.sent_us));
        if let Some(sent_us) = now_us.checked_sub(age_us) {
            let round_trip_us = age_us.saturating_sub(pong.held_us);
            self.echo = Some(Echo { sent_us, position: pong.position, round_trip_us });
        }
    }

    /// Takes in the newest answer. Called once an update, so that the pile of stale answers after a
    /// freeze counts as one outlier.
    pub(crate) fn poll_echo(&mut self) -> Option<Echo> {
        let echo = self.echo.take()?;
        self.estimate.add(echo.round_trip_us.into(), JITTER_TOLERANCE_US.into());
        Some(echo)
    }

    pub(crate) fn write(&mut self, packet: &mut FrameWriter, now_us: u64, interval_us: u64) {
        if self.pings < EAGER_PINGS || now_us - self.pinged_us >= interval_us {
            self.pings = self.pings.saturating_add(1);
            self.pinged_us = now_us;
            packet.ping(now_us as u32);
        }
        if let Some((pong, arrived_us)) = self.owed.take() {
            packet.pong(Pong { held_us: now_us - arrived_us, ..pong });
        }
    }
}
