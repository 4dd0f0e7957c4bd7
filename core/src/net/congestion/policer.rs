//! Finds a link that drops what is over its rate without queueing it: a policer, or a tiny buffer.
//!
//! Its loss looks random, so the only way to tell is to try. The sender slows to what gets through.
//! Loss that the sender caused then ends, while random loss stays as it was.

use super::Signal;

/// Less loss than this costs too little to try for.
const MIN_LOSS_PERCENT: u64 = 10;
/// In bytes a second. So small a flow is mostly headers, and a trial would cost it all its copies.
const MIN_RATE: u64 = 12_000;
/// For the loss of the faster sending to leave the feedback, and then to measure.
const SETTLE_US: u64 = 400_000;
const MEASURE_US: u64 = 600_000;
/// The wait after loss has proved random. It doubles from the first to the second.
const BACKOFF_US: (u64, u64) = (4_000_000, 64_000_000);

struct Trial {
    measure_from_us: u64,
    rate_before: u64,
    /// The sum of the loss in the feedback so far, and its count.
    loss: (u64, u64),
}

pub(super) enum Finding {
    Nothing,
    /// Hold this rate for now.
    Trying(u64),
    /// The rate of the trial is all that the link takes.
    Policed,
    /// Go back to this rate.
    Random(u64),
}

#[derive(Default)]
pub(super) struct PolicerCheck {
    patience_us: u64,
    /// A running mean, in eighths of a percent. It stands still during a trial.
    loss: u64,
    /// The delivery rate when it last rose by an eighth, and when that was.
    best: (u64, u64),
    trial: Option<Trial>,
    next_us: u64,
    backoff_us: u64,
}

impl PolicerCheck {
    pub(super) fn new(patience_us: u64) -> Self {
        Self { patience_us, ..Self::default() }
    }

    /// For a queue, which explains the loss.
    pub(super) fn cancel(&mut self) {
        (self.loss, self.trial) = (0, None);
    }

    pub(super) fn update(&mut self, signal: Signal, rate: u64, sent_rate: u64) -> Finding {
        let Signal { now_us, loss_percent, .. } = signal;
        let Some(trial) = &mut self.trial else {
            self.loss = self.loss - self.loss.div_ceil(8) + loss_percent;
            if signal.delivered > self.best.0 + self.best.0 / 8 {
                self.best = (signal.delivered, now_us);
            }
            if self.loss < 8 * MIN_LOSS_PERCENT {
                self.next_us = self.next_us.max(now_us + self.patience_us);
                return Finding::Nothing;
            }
            // While more sent means more delivered, no ceiling has been reached.
            let is_rising = now_us - self.best.1 < signal.round_trip_us + SETTLE_US;
            if is_rising || sent_rate < MIN_RATE || now_us < self.next_us {
                return Finding::Nothing;
            }
            let measure_from_us = now_us + signal.round_trip_us + SETTLE_US;
            self.trial = Some(Trial { measure_from_us, rate_before: rate, loss: (0, 0) });
            return Finding::Trying(signal.delivered.min(sent_rate) * 17 / 20);
        };
        if now_us >= trial.measure_from_us {
            trial.loss = (trial.loss.0 + loss_percent, trial.loss.1 + 1);
        }
        if now_us < trial.measure_from_us + MEASURE_US {
            return Finding::Trying(rate);
        }
        let (loss, rate_before) = (8 * trial.loss.0 / trial.loss.1, trial.rate_before);
        let has_halved = 2 * loss < self.loss;
        (self.loss, self.trial) = (loss, None);
        if has_halved {
            self.backoff_us = 0;
            return Finding::Policed;
        }
        self.backoff_us = (2 * self.backoff_us).clamp(BACKOFF_US.0, BACKOFF_US.1);
        self.next_us = now_us + self.backoff_us;
        Finding::Random(rate_before)
    }
}
