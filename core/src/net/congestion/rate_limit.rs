//! Pacing by a token bucket, with multiplicative increase and decrease (MIMD) of its rate.
//!
//! When a queue builds, the rate is cut to below the delivery rate. Otherwise it grows, fastest
//! while new data is waiting. Rates are in bytes a second, headers included.

use super::policer::{PolicerCheck, PolicerVerdict};
use super::{HEADER_BYTES, Priority, Signal};

const SECOND_US: u64 = 1_000_000;
/// Enough for the heartbeats and a little data.
const MIN_RATE: u64 = 600;
/// So small a flow is seldom the cause of a delay, and is cut only for a long one.
const SMALL_RATE: u64 = 1800;
const LONG_QUEUE_US: u64 = 400_000;
/// At a low rate, packets get rarer rather than so small that they are all header.
const MIN_BURST_BYTES: u64 = 256;
/// Unused bandwidth is saved up for this long, or for one frame.
const BURST_US: u64 = 50_000;
/// How long the receiver's filters take to show a change of delay, and one of rate.
const DELAY_LAG_US: u64 = 100_000;
const RATE_LAG_US: u64 = 300_000;
/// A queue that changes by less than this has not changed.
const QUEUE_NOISE_US: u64 = 10_000;
/// The time after a cut in which growth gathers its full speed, while new data waits.
const URGENT_RAMP_US: u64 = 3_000_000;
/// Growth, in thousandths for each round trip and [`DELAY_LAG_US`], and that time, when only
/// redundant copies are held back, or nothing is.
const IDLE_GROWTH: (u64, u64) = (80, 10_000_000);

/// What the limit has held back since the last feedback.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Met,
    Copies,
    NewData,
}

/// Recovery lasts from when the queue passes the target until it has drained to half the target.
struct Recovery {
    rate_before: u64,
    /// What the link delivered while it was full.
    capacity: u64,
    peak_us: u64,
    /// When the present round began, and the queue then.
    round: (u64, u64),
    /// Whether the last round failed to shorten the queue.
    has_failed: bool,
}

pub(crate) struct RateLimit {
    target_us: u64,
    urgent_growth: u64,
    ceiling: u64,
    rate: u64,
    /// The bucket's tokens, in millionths of a byte. A packet may go while they are positive, and
    /// can leave them in debt.
    credit: i64,
    burst_bytes: u64,
    /// About the bytes of the last [`RATE_LAG_US`], in millionths.
    recently_sent: u64,
    demand: Demand,
    cut_us: Option<u64>,
    recovery: Option<Recovery>,
    policer: PolicerCheck,
}

impl RateLimit {
    pub(super) fn new(priority: Priority, rate: u64, ceiling: u64) -> Self {
        Self {
            target_us: priority.target_us,
            urgent_growth: priority.urgent_growth,
            ceiling,
            rate: rate.max(MIN_RATE).min(ceiling),
            credit: 1,
            burst_bytes: 0,
            recently_sent: 0,
            demand: Demand::Met,
            cut_us: None,
            recovery: None,
            policer: PolicerCheck::new(priority.trials),
        }
    }

    /// Adds the tokens for one update. 32 bits of rate and 20 of time leave 11 spare.
    pub(crate) fn refill(&mut self, elapsed_us: u64) {
        let elapsed_us = elapsed_us.min(SECOND_US);
        let burst = self.rate * elapsed_us.max(BURST_US);
        self.credit = (self.credit + (self.rate * elapsed_us) as i64).min(burst as i64);
        self.burst_bytes = burst / SECOND_US;
        self.recently_sent -= self.recently_sent / (RATE_LAG_US + elapsed_us) * elapsed_us;
    }

    pub(crate) fn is_open(&self) -> bool {
        self.credit > 0
    }

    /// Whether the bucket holds more than a frame uses.
    pub(crate) fn has_room(&self) -> bool {
        2 * self.spare_bytes(0) > self.burst_bytes
    }

    /// Whether the sender is waiting for a queue to drain.
    pub(crate) fn is_recovering(&self) -> bool {
        self.recovery.is_some()
    }

    /// The bytes of data that a packet may carry by going into debt.
    pub(crate) fn burst_bytes(&self) -> u64 {
        if self.is_open() { self.burst_bytes.max(MIN_BURST_BYTES) } else { 0 }
    }

    /// The bytes that the rate sends in `duration_us`, of at most 10 s.
    pub(crate) fn bytes_in(&self, duration_us: u64) -> u64 {
        (self.rate * duration_us.min(10 * SECOND_US) / SECOND_US).max(MIN_BURST_BYTES)
    }

    /// The bytes of data that a packet can carry without going into debt.
    pub(crate) fn spare_bytes(&self, overhead_bytes: u64) -> u64 {
        (self.credit.max(0) as u64 / SECOND_US).saturating_sub(overhead_bytes + HEADER_BYTES)
    }

    pub(crate) fn spend(&mut self, datagram_bytes: usize) {
        let cost = (datagram_bytes as u64 + HEADER_BYTES) * SECOND_US;
        // Heartbeats go whatever the credit, so the debt needs a bound.
        let floor = -((self.rate * BURST_US + cost) as i64);
        self.credit = (self.credit - cost as i64).max(floor);
        self.recently_sent = self.recently_sent.saturating_add(cost);
    }

    pub(crate) fn note_copies_left_out(&mut self) {
        self.demand = self.demand.max(Demand::Copies);
    }

    pub(crate) fn note_data_held_back(&mut self) {
        self.demand = Demand::NewData;
    }

    pub(super) fn ceiling(&self) -> u64 {
        self.ceiling
    }

    pub(super) fn sent_rate(&self) -> u64 {
        self.recently_sent / RATE_LAG_US
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.sent_rate() >= MIN_RATE / 2 || self.demand != Demand::Met
    }

    fn set_rate(&mut self, rate: u64) {
        self.rate = rate.max(MIN_RATE).min(self.ceiling);
    }

    /// Returns whether the delay has turned out not to be this sender's doing, as after a change of
    /// route or beside someone's download. Yielding to that would only starve the match.
    pub(super) fn handle_signal(&mut self, signal: Signal) -> bool {
        let demand = core::mem::replace(&mut self.demand, Demand::Met);
        // A delay that hovers at the target would otherwise bring a new cut each time it crossed.
        if signal.queue_us > self.target_us / if self.is_recovering() { 2 } else { 1 } {
            self.policer.cancel();
            return self.drain(signal);
        }
        if let Some(recovery) = self.recovery.take() {
            self.set_rate(self.rate.max(recovery.capacity * 17 / 20).min(recovery.rate_before));
            self.cut_us = Some(signal.now_us);
        }
        match self.policer.update(signal, self.rate, self.sent_rate()) {
            PolicerVerdict::Trying(rate) | PolicerVerdict::Random(rate) => self.set_rate(rate),
            PolicerVerdict::Policed => self.cut_us = Some(signal.now_us),
            PolicerVerdict::Nothing => self.grow(signal, demand),
        }
        false
    }

    fn drain(&mut self, signal: Signal) -> bool {
        let Signal { now_us, queue_us, delivered, .. } = signal;
        let is_first = self.recovery.is_none();
        let recovery = self.recovery.get_or_insert(Recovery {
            rate_before: self.rate,
            capacity: delivered,
            peak_us: queue_us,
            round: (now_us, queue_us),
            has_failed: false,
        });
        // The link is slower still than the last cut took it to be.
        let is_rising = queue_us > recovery.peak_us + QUEUE_NOISE_US;
        let mut must_cut =
            is_first || is_rising && delivered * 400 < self.rate * 3 * (100 - signal.loss_percent);
        recovery.peak_us = if is_rising { queue_us } else { recovery.peak_us };

        // A cut shows only once the packets after it have got through the queue.
        if now_us - recovery.round.0 >= signal.rtt_us + queue_us + RATE_LAG_US {
            let has_failed = queue_us + QUEUE_NOISE_US > recovery.round.1;
            if has_failed && recovery.has_failed {
                (self.rate, self.recovery) = (recovery.rate_before, None);
                return true;
            }
            (recovery.round, recovery.has_failed) = ((now_us, queue_us), has_failed);
            must_cut |= has_failed;
        }
        if must_cut {
            recovery.capacity = recovery.capacity.min(delivered);
            // From 85% of what gets through, to half of it for a queue of a second.
            let per_mille = 850 - queue_us.min(SECOND_US) * 350 / SECOND_US;
            let floor = if queue_us < LONG_QUEUE_US { SMALL_RATE } else { 0 };
            self.set_rate(self.rate.min((delivered * per_mille / 1000).max(floor)));
        }
        false
    }

    fn grow(&mut self, signal: Signal, demand: Demand) {
        let urgent = (self.urgent_growth, URGENT_RAMP_US);
        let (mut per_mille, ramp_us) = if demand == Demand::NewData { urgent } else { IDLE_GROWTH };
        if let Some(cut_us) = self.cut_us {
            per_mille = (per_mille * (signal.now_us - cut_us).min(ramp_us)).div_ceil(ramp_us);
        }
        if 2 * signal.queue_us > self.target_us {
            per_mille = per_mille.div_ceil(4);
        }
        let round_us = signal.rtt_us.min(10 * SECOND_US) + DELAY_LAG_US;
        let step = self.rate * per_mille / 1000 * signal.elapsed_us.min(round_us) / round_us;
        // An application-limited flow never tests its rate, so the rate stays within 4 times the
        // delivery.
        self.set_rate((self.rate + step + 1).min(4 * signal.delivered).max(self.rate));
    }
}
