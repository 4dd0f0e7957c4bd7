//! Congestion control: how fast one end of a connection may send.
//!
//! Loss alone says little, since a radio link loses packets at any rate, and the cure for that is to
//! send more copies. So the signal is one-way queueing delay, as in LEDBAT (RFC 6817). Ticks and bulk
//! data each have a [`RateLimit`], and bulk data gives way at a shorter queue. That puts ticks first
//! on any link that the two share, whichever connections they belong to.

mod backlog;
mod delay;
mod meter;
mod policer;
mod rate;

pub(crate) use meter::ArrivalMeter;
pub(crate) use rate::RateLimit;

use core::ops::RangeInclusive;

use self::backlog::Backlog;
use self::delay::BaseDelay;
use self::policer::TrialPlan;
use super::wire::frames::Feedback;

/// The UDP and IPv4 headers, which a link carries too.
pub(crate) const HEADER_BYTES: u64 = 28;
const BULK: Priority = Priority {
    target_us: 30_000,
    trials: TrialPlan { patience_us: 0, memory: 8, measure_us: 600_000, least_percent: 10 },
};
/// If loss is random, ticks need most of their copies even during a trial, or a client would stall.
/// So they come down to a policer's rate in small steps, which take longer to judge.
const TICKS: Priority = Priority {
    target_us: 60_000,
    trials: TrialPlan {
        patience_us: 4_000_000,
        memory: 48,
        measure_us: 2_000_000,
        least_percent: 84,
    },
};
/// As two machines' frames drift past each other, packets wait up to a frame to be read. The targets
/// leave room for the first of these, and slower frames get an allowance up to the second.
const FRAME_US: RangeInclusive<u64> = 17_000..=250_000;
/// Ticks are held back only once the link has shown that they must be.
const TICK_CEILING: u64 = 16 << 20;
/// In bytes a second, shared by the transfers that are under way: 400 kbit/s.
const FIRST_BULK_RATE: u64 = 50_000;
/// Bulk data stops when feedback is this much later than usual, or an outage would swallow it all.
const FEEDBACK_PATIENCE_US: u64 = 250_000;
const MAX_FEEDBACK_GAP_US: u64 = 2_000_000;
/// What a round trip has beyond this is a queue, and counts as lateness.
const MAX_USUAL_ROUND_TRIP_US: u64 = 1_200_000;

/// How readily a kind of traffic gives way.
#[derive(Clone, Copy)]
struct Priority {
    /// The queue at which it slows down.
    target_us: u64,
    trials: TrialPlan,
}

/// The least of a few delays lies about one jitter above the base, and at most three. Frames and the
/// sender's own large packets make a little jitter on any link, which needs no wide margin.
fn jitter_allowance_us(jitter_ms: u8) -> u64 {
    let jitter_us = u64::from(jitter_ms) * 1000;
    jitter_us + 2 * jitter_us.saturating_sub(15_000)
}

/// One feedback, as a [`RateLimit`] reads it.
#[derive(Clone, Copy)]
struct Signal {
    now_us: u64,
    /// Since the last one.
    elapsed_us: u64,
    round_trip_us: u64,
    /// The queueing delay that jitter and frames do not explain.
    queue_us: u64,
    /// In bytes a second.
    delivered: u64,
    loss_percent: u64,
}

pub(crate) struct Congestion {
    pub ticks: RateLimit,
    pub bulk: RateLimit,
    pub backlog: Backlog,
    base: BaseDelay,
    /// When the last feedback came, and how long after the one before.
    feedback_us: u64,
    feedback_gap_us: u64,
    frame_allowance_us: u64,
}

impl Congestion {
    pub(crate) fn new(now_us: u64) -> Self {
        Self {
            ticks: RateLimit::new(TICKS, TICK_CEILING, TICK_CEILING),
            bulk: RateLimit::new(BULK, FIRST_BULK_RATE, FIRST_BULK_RATE),
            backlog: Backlog::default(),
            base: BaseDelay::default(),
            feedback_us: now_us,
            feedback_gap_us: 0,
            frame_allowance_us: 0,
        }
    }

    /// For another address, behind which lies another link.
    pub(crate) fn change_path(&mut self, now_us: u64) {
        let bulk = RateLimit::new(BULK, FIRST_BULK_RATE, self.bulk.ceiling());
        *self = Self { bulk, ..Self::new(now_us) };
    }

    /// Once an update, with how much of the tick stream is acknowledged and how much is not.
    pub(crate) fn update(
        &mut self,
        now_us: u64,
        elapsed_us: u64,
        round_trip_us: u64,
        acked: u64,
        unacked: usize,
    ) {
        self.frame_allowance_us = elapsed_us.min(*FRAME_US.end()).saturating_sub(*FRAME_US.start());
        self.ticks.refill(elapsed_us);
        self.bulk.refill(elapsed_us);
        if self.has_feedback(now_us, round_trip_us) {
            let usual_us =
                round_trip_us.min(MAX_USUAL_ROUND_TRIP_US) + self.feedback_gap_us + elapsed_us;
            self.backlog.update(now_us, usual_us, acked, acked + unacked as u64);
        } else {
            self.backlog.pause();
        }
    }

    /// Starts slowly. With its share of one first rate, each of several `transfers` grows like the
    /// others, so together they load the host's uplink as one would.
    pub(crate) fn start_transfer(&mut self, ceiling: u32, transfers: usize) {
        let first = FIRST_BULK_RATE / transfers.max(1) as u64;
        self.bulk = RateLimit::new(BULK, first, ceiling.into());
    }

    /// Whether the other end is still saying that packets reach it.
    pub(crate) fn has_feedback(&self, now_us: u64, round_trip_us: u64) -> bool {
        now_us - self.feedback_us <= self.feedback_gap_us.max(round_trip_us) + FEEDBACK_PATIENCE_US
    }

    pub(crate) fn handle_feedback(&mut self, now_us: u64, feedback: Feedback, round_trip_us: u64) {
        let elapsed_us = now_us - core::mem::replace(&mut self.feedback_us, now_us);
        // The longest recent gap counts, since several feedbacks can come in one frame.
        self.feedback_gap_us =
            elapsed_us.max(self.feedback_gap_us * 7 / 8).min(MAX_FEEDBACK_GAP_US);
        let queue_us = self.base.queue_us(feedback.delay_ms, elapsed_us);
        let signal = Signal {
            now_us,
            elapsed_us,
            round_trip_us,
            queue_us: queue_us
                .saturating_sub(jitter_allowance_us(feedback.jitter_ms) + self.frame_allowance_us),
            delivered: feedback.bytes_per_second.into(),
            loss_percent: feedback.loss_percent.into(),
        };
        let bulk_share = signal.delivered.saturating_sub(self.ticks.sent_rate());
        let is_foreign = self.ticks.handle_signal(signal)
            | (self.bulk.is_in_use()
                && self.bulk.handle_signal(Signal { delivered: bulk_share, ..signal }));
        if is_foreign {
            self.base.reset(feedback.delay_ms);
        }
    }
}
