//! Traffic policer detection: finds a link that drops what is over its rate without queueing it, as
//! a policer or a tiny buffer does.
//!
//! Such a link shows no delay, and its loss looks random. So the sender makes a trial, and slows
//! toward the delivery rate. Loss that the sender caused then falls, while random loss stays.

use super::Signal;

/// Shares are in 256ths of a percent.
const PERCENT: u64 = 256;
const WHOLE: u64 = 100 * PERCENT;
/// Less loss than this is not worth a trial.
const MIN_LOSS: u64 = 10 * PERCENT;
/// In bytes a second. So small a flow is mostly headers, and a trial would cost it all its copies.
const MIN_RATE: u64 = 12_000;
/// The wait before a trial measures, for the loss at the old rate to leave the feedback.
const SETTLE_US: u64 = 400_000;
/// The wait after loss has proved random. It doubles from the first to the second.
const BACKOFF_US: (u64, u64) = (8_000_000, 64_000_000);

/// How a kind of traffic makes its trials.
#[derive(Clone, Copy)]
pub(super) struct TrialPlan {
    /// How long loss, and a rate worth trying, last before the first trial.
    pub patience_us: u64,
    /// How many feedbacks the loss before a trial is averaged over.
    pub memory: u64,
    /// How long a trial measures the loss.
    pub measure_us: u64,
    /// The least share of its rate that the sender keeps during a trial.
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

pub(super) enum PolicerVerdict {
    Nothing,
    /// Hold this rate for now.
    Trying(u64),
    /// The link takes no more than the rate of the trial.
    Policed,
    /// The loss was random, so go back to this rate.
    Random(u64),
}

pub(super) struct PolicerCheck {
    plan: TrialPlan,
    /// The moving average of the loss, which is frozen during a trial.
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

    /// Drops the trial when a queue appears, since the queue explains the loss.
    pub(super) fn cancel(&mut self) {
        (self.loss, self.trial) = (0, None);
    }

    pub(super) fn update(&mut self, signal: Signal, rate: u64, sent_rate: u64) -> PolicerVerdict {
        let Some(trial) = &mut self.trial else { return self.watch(signal, rate, sent_rate) };
        if signal.now_us >= trial.measure_from_us {
            trial.loss = (trial.loss.0 + signal.loss_percent * PERCENT, trial.loss.1 + 1);
        }
        if signal.now_us < trial.measure_from_us + self.plan.measure_us {
            return PolicerVerdict::Trying(rate);
        }
        let (loss, rate_before) = (trial.loss.0 / trial.loss.1, trial.rate_before);
        // Two thirds of the fall that a policer would give, which chance seldom does.
        let has_fallen = 3 * loss < self.loss + 2 * trial.policed_loss;
        self.trial = None;
        if has_fallen {
            (self.loss, self.backoff_us) = (loss, 0);
            return PolicerVerdict::Policed;
        }
        self.backoff_us = (2 * self.backoff_us).clamp(BACKOFF_US.0, BACKOFF_US.1);
        self.next_us = signal.now_us + self.backoff_us;
        PolicerVerdict::Random(rate_before)
    }

    fn watch(&mut self, signal: Signal, rate: u64, sent_rate: u64) -> PolicerVerdict {
        let (now_us, memory) = (signal.now_us, self.plan.memory);
        self.loss = (self.loss * (memory - 1) + signal.loss_percent * PERCENT) / memory;
        if signal.delivered > self.best.0 + self.best.0 / 8 {
            self.best = (signal.delivered, now_us);
        }
        // Both must last, or a small flow would be tried each time that a burst took it over the line.
        if self.loss < MIN_LOSS || sent_rate < MIN_RATE {
            self.next_us = self.next_us.max(now_us + self.plan.patience_us);
            return PolicerVerdict::Nothing;
        }
        // While more sent means more delivered, no ceiling has been reached.
        let is_rising = now_us - self.best.1 < signal.rtt_us + SETTLE_US;
        if is_rising || now_us < self.next_us {
            return PolicerVerdict::Nothing;
        }
        let through = WHOLE - self.loss;
        let percent = (through * 85 / WHOLE).max(self.plan.least_percent);
        self.trial = Some(Trial {
            measure_from_us: now_us + signal.rtt_us + SETTLE_US,
            rate_before: rate,
            policed_loss: WHOLE.saturating_sub(through * 100 / percent),
            loss: (0, 0),
        });
        PolicerVerdict::Trying(sent_rate.min(rate) * percent / 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Over 30 s of 15% loss, with a feedback every 50 ms.
    fn is_ever_tried(sent_rate: impl Fn(u64) -> u64) -> bool {
        let plan =
            TrialPlan { patience_us: 4_000_000, memory: 48, measure_us: 1, least_percent: 84 };
        let mut check = PolicerCheck::new(plan);
        (0..600).any(|step| {
            let signal = Signal {
                now_us: step * 50_000,
                elapsed_us: 50_000,
                rtt_us: 200_000,
                queue_us: 0,
                delivered: 9000,
                loss_percent: 15,
            };
            matches!(check.update(signal, u64::MAX, sent_rate(step)), PolicerVerdict::Trying(_))
        })
    }

    #[test]
    fn a_small_flow_is_not_tried_for_its_bursts() {
        assert!(is_ever_tried(|_| MIN_RATE));
        assert!(!is_ever_tried(|step| if step % 40 < 5 { MIN_RATE } else { MIN_RATE - 1500 }));
    }
}
