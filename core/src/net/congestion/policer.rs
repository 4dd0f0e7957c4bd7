//! Finds a link that drops what is over its rate without queueing it: a policer, or a tiny buffer.
//!
//! Its loss looks random, so the only way to tell is to try. The sender slows toward what gets
//! through. Loss that the sender caused then falls, while random loss stays as it was.

use super::Signal;

/// Shares are in 256ths of a percent.
const PERCENT: u64 = 256;
const WHOLE: u64 = 100 * PERCENT;
/// Less loss than this costs too little to try for.
const MIN_LOSS: u64 = 10 * PERCENT;
/// In bytes a second. So small a flow is mostly headers, and a trial would cost it all its copies.
const MIN_RATE: u64 = 12_000;
/// For the loss of the faster sending to leave the feedback.
const SETTLE_US: u64 = 400_000;
/// The wait after loss has proved random. It doubles from the first to the second.
const BACKOFF_US: (u64, u64) = (8_000_000, 64_000_000);

/// How a kind of traffic makes its trials.
#[derive(Clone, Copy)]
pub(super) struct TrialPlan {
    /// How long loss lasts before the first.
    pub patience_us: u64,
    /// How many feedbacks the loss before a trial is averaged over, and the time after.
    pub memory: u64,
    pub measure_us: u64,
    /// The least of its rate that the sender keeps.
    pub least_percent: u64,
}

struct Trial {
    measure_from_us: u64,
    rate_before: u64,
    /// What a policer would drop at the trial's rate.
    policed_loss: u64,
    /// The sum of the loss in the feedback so far, and its count.
    loss: (u64, u64),
}

pub(super) enum Finding {
    Nothing,
    /// Hold this rate for now.
    Trying(u64),
    /// The link takes no more than the rate of the trial.
    Policed,
    /// Go back to this rate.
    Random(u64),
}

pub(super) struct PolicerCheck {
    plan: TrialPlan,
    /// A running mean. It stands still during a trial.
    loss: u64,
    /// The delivery rate when it last rose by an eighth, and when that was.
    best: (u64, u64),
    trial: Option<Trial>,
    next_us: u64,
    backoff_us: u64,
}

impl PolicerCheck {
    pub(super) fn new(plan: TrialPlan) -> Self {
        Self { plan, loss: 0, best: (0, 0), trial: None, next_us: 0, backoff_us: 0 }
    }

    /// For a queue, which explains the loss.
    pub(super) fn cancel(&mut self) {
        (self.loss, self.trial) = (0, None);
    }

    pub(super) fn update(&mut self, signal: Signal, rate: u64, sent_rate: u64) -> Finding {
        let Some(trial) = &mut self.trial else { return self.watch(signal, rate, sent_rate) };
        if signal.now_us >= trial.measure_from_us {
            trial.loss = (trial.loss.0 + signal.loss_percent * PERCENT, trial.loss.1 + 1);
        }
        if signal.now_us < trial.measure_from_us + self.plan.measure_us {
            return Finding::Trying(rate);
        }
        let (loss, rate_before) = (trial.loss.0 / trial.loss.1, trial.rate_before);
        // Two thirds of the fall that a policer would give, which chance seldom does.
        let has_fallen = 3 * loss < self.loss + 2 * trial.policed_loss;
        self.trial = None;
        if has_fallen {
            (self.loss, self.backoff_us) = (loss, 0);
            return Finding::Policed;
        }
        self.backoff_us = (2 * self.backoff_us).clamp(BACKOFF_US.0, BACKOFF_US.1);
        self.next_us = signal.now_us + self.backoff_us;
        Finding::Random(rate_before)
    }

    fn watch(&mut self, signal: Signal, rate: u64, sent_rate: u64) -> Finding {
        let (now_us, memory) = (signal.now_us, self.plan.memory);
        self.loss = (self.loss * (memory - 1) + signal.loss_percent * PERCENT) / memory;
        if signal.delivered > self.best.0 + self.best.0 / 8 {
            self.best = (signal.delivered, now_us);
        }
        if self.loss < MIN_LOSS {
            self.next_us = self.next_us.max(now_us + self.plan.patience_us);
            return Finding::Nothing;
        }
        // While more sent means more delivered, no ceiling has been reached.
        let is_rising = now_us - self.best.1 < signal.round_trip_us + SETTLE_US;
        if is_rising || sent_rate < MIN_RATE || now_us < self.next_us {
            return Finding::Nothing;
        }
        let through = WHOLE - self.loss;
        let percent = (through * 85 / WHOLE).max(self.plan.least_percent);
        self.trial = Some(Trial {
            measure_from_us: now_us + signal.round_trip_us + SETTLE_US,
            rate_before: rate,
            policed_loss: WHOLE.saturating_sub(through * 100 / percent),
            loss: (0, 0),
        });
        Finding::Trying(sent_rate.min(rate) * percent / 100)
    }
}
