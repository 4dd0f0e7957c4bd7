//! Delay-based congestion control: how fast one end of a connection may send.
//!
//! Loss alone says little, since a radio link loses packets at any rate, and the cure for that is
//! more redundancy. So the signal is one-way queueing delay, as in LEDBAT (RFC 6817). Ticks, bulk
//! data and messages each have a [`RateLimit`], and the last two back off at a shorter queue. That
//! puts ticks first on any link that the two share, whichever connections they belong to.

mod backlog;
mod base_delay;
mod feedback;
mod policer;
mod rate_limit;

pub(crate) use feedback::FeedbackMeter;
pub(crate) use rate_limit::RateLimit;

use core::ops::RangeInclusive;

use self::backlog::Backlog;
use self::base_delay::BaseDelay;
use self::policer::TrialPlan;
use super::wire::frames::Feedback;

/// The UDP and IPv4 headers, which a link carries too.
pub(crate) const HEADER_BYTES: u64 = 28;
const BULK: Priority = Priority {
    target_us: 30_000,
    urgent_growth: 400,
    trials: TrialPlan { patience_us: 0, memory: 8, measure_us: 600_000, least_percent: 10 },
};
/// Messages share the link with a player who is playing, and would stall them by overshooting.
const MESSAGES: Priority = Priority { urgent_growth: 200, ..BULK };
/// If loss is random, ticks need most of their copies even during a trial, or a client would stall.
/// So they come down to a policer's rate in small steps, which take longer to judge.
const TICKS: Priority = Priority {
    target_us: 60_000,
    urgent_growth: 400,
    trials: TrialPlan {
        patience_us: 4_000_000,
        memory: 48,
        measure_us: 2_000_000,
        least_percent: 84,
    },
};
/// As two machines' frames drift past each other, packets wait up to a frame to be read. The
/// targets leave room for the first of these, and slower frames get an allowance up to the second.
const FRAME_US: RangeInclusive<u64> = 17_000..=250_000;
/// In bytes a second. Ticks start at this rate, and are limited only once the link shows
/// congestion.
const TICK_CEILING: u64 = 16 << 20;
/// In bytes a second, shared by the transfers that are under way: 400 kbit/s.
const FIRST_BULK_RATE: u64 = 50_000;
/// Messages start at the first of these rates, since nothing is known of a link's spare room, and
/// may reach the second. In bytes a second.
const MESSAGE_RATE: (u64, u64) = (6000, 1 << 20);
/// Bulk data stops when feedback is this much later than usual, or an outage would swallow it all.
const FEEDBACK_PATIENCE_US: u64 = 250_000;
const MAX_FEEDBACK_GAP_US: u64 = 2_000_000;
/// Any RTT beyond this is taken for queueing, and counts as the tick stream's lag.
const MAX_USUAL_RTT_US: u64 = 1_200_000;

/// How readily a kind of traffic backs off.
#[derive(Clone, Copy)]
struct Priority {
    /// The queueing delay at which this traffic slows down.
    target_us: u64,
    /// How fast its rate grows while new data waits, in thousandths for each round trip. Faster
    /// growth overshoots further before its queue is reported.
    urgent_growth: u64,
    trials: TrialPlan,
}

/// The least of a few delays lies about one jitter above the base, and at most three. Frames and
/// the sender's own large packets make a little jitter on any link, which needs no wide margin.
fn jitter_allowance_us(jitter_ms: u8) -> u64 {
    let jitter_us = u64::from(jitter_ms) * 1000;
    jitter_us + 2 * jitter_us.saturating_sub(15_000)
}

/// One feedback, as a [`RateLimit`] reads it.
#[derive(Clone, Copy)]
struct Signal {
    now_us: u64,
    /// Since the feedback before.
    elapsed_us: u64,
    rtt_us: u64,
    /// The queueing delay that jitter and frames do not explain.
    queue_us: u64,
    /// The delivery rate, in bytes a second.
    delivered: u64,
    loss_percent: u64,
}

pub(crate) struct Congestion {
    pub ticks: RateLimit,
    pub bulk: RateLimit,
    pub messages: RateLimit,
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
            messages: RateLimit::new(MESSAGES, MESSAGE_RATE.0, MESSAGE_RATE.1),
            backlog: Backlog::default(),
            base: BaseDelay::default(),
            feedback_us: now_us,
            feedback_gap_us: 0,
            frame_allowance_us: 0,
        }
    }

    /// Starts afresh after a migration, since the new address lies behind another link.
    pub(crate) fn change_path(&mut self, now_us: u64) {
        let bulk = RateLimit::new(BULK, FIRST_BULK_RATE, self.bulk.ceiling());
        *self = Self { bulk, ..Self::new(now_us) };
    }

    /// Call it once an update, with how much of the tick stream is acknowledged and how much is
    /// not.
    pub(crate) fn update(
        &mut self,
        now_us: u64,
        elapsed_us: u64,
        rtt_us: u64,
        acked: u64,
        unacked: usize,
    ) {
        self.frame_allowance_us = elapsed_us.min(*FRAME_US.end()).saturating_sub(*FRAME_US.start());
        self.ticks.refill(elapsed_us);
        self.bulk.refill(elapsed_us);
        self.messages.refill(elapsed_us);
        if self.has_feedback(now_us, rtt_us) {
            let usual_us = rtt_us.min(MAX_USUAL_RTT_US) + self.feedback_gap_us + elapsed_us;
            self.backlog.update(now_us, usual_us, acked, acked + unacked as u64);
        } else {
            self.backlog.pause();
        }
    }

    /// Slow start for a snapshot. Several at the full first rate would flood the host's uplink, so
    /// each of `transfers` starts with its share.
    pub(crate) fn start_transfer(&mut self, ceiling: u32, transfers: usize) {
        let first = FIRST_BULK_RATE / transfers.max(1) as u64;
        self.bulk = RateLimit::new(BULK, first, ceiling.into());
    }

    /// Whether the other end is still saying that packets reach it.
    pub(crate) fn has_feedback(&self, now_us: u64, rtt_us: u64) -> bool {
        now_us - self.feedback_us <= self.feedback_gap_us.max(rtt_us) + FEEDBACK_PATIENCE_US
    }

    pub(crate) fn handle_feedback(&mut self, now_us: u64, feedback: Feedback, rtt_us: u64) {
        let elapsed_us = now_us - core::mem::replace(&mut self.feedback_us, now_us);
        // The longest recent gap counts, since several feedbacks can come in one frame.
        self.feedback_gap_us =
            elapsed_us.max(self.feedback_gap_us * 7 / 8).min(MAX_FEEDBACK_GAP_US);
        let queue_us = self.base.queue_us(feedback.delay_ms, elapsed_us);
        let signal = Signal {
            now_us,
            elapsed_us,
            rtt_us,
            queue_us: queue_us
                .saturating_sub(jitter_allowance_us(feedback.jitter_ms) + self.frame_allowance_us),
            delivered: feedback.bytes_per_second.into(),
            loss_percent: feedback.loss_percent.into(),
        };
        let bulk_share = signal.delivered.saturating_sub(self.ticks.sent_rate());
        let mut is_cross_traffic = self.ticks.handle_signal(signal);
        for limit in [&mut self.bulk, &mut self.messages].into_iter().filter(|it| it.is_in_use()) {
            is_cross_traffic |= limit.handle_signal(Signal { delivered: bulk_share, ..signal });
        }
        if is_cross_traffic {
            self.base.reset(feedback.delay_ms);
        }
    }
}
