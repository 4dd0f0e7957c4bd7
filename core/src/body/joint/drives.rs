//! What acts on a joint's free rows: a spring, a motor and limits, each as one clamped impulse.

use super::block::Reciprocal;
use super::{JointMotor, JointSpring};
use crate::math::Fx;

/// A joint is a soft constraint, as a contact is. This is the share of its impulses that it gives up in
/// each substep, which damps the slow sway of a chain.
pub(super) const LEAK: Fx = Fx::from_ratio(1, 5);
/// An error that is new in this tick may close at this speed.
pub(super) const MIN_PUSH: Fx = Fx::from_ratio(1, 100);

/// The speed at which an error of one is corrected, at `rate` substeps in a second.
pub(super) fn bias_rate(rate: i32) -> Fx {
    LEAK * rate
}

/// A free row, as it is now. Lengths are in metres, at the joint's radius if the row is angular.
pub(super) struct FreeRow {
    pub(super) speed: Fx,
    pub(super) mass: Reciprocal,
    /// Metres for each unit of the row's position.
    pub(super) scale: Fx,
}

/// A damped spring, integrated implicitly so that no stiffness is unstable.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Softness {
    /// The speed at which it closes a stretch of one.
    bias_rate: Fx,
    /// The share of a rigid constraint's impulse that it gives.
    firmness: Fx,
}

impl Softness {
    pub(super) fn of(spring: &JointSpring, rate: i32) -> Self {
        let omega = spring.hertz.clamp(Fx::ZERO, Fx::from_int(10_000)) * Fx::TAU;
        let (per_substep, damping) = (omega / rate, spring.damping.max(Fx::ZERO) * 2);
        let stiffness = per_substep * (damping + per_substep);
        Self {
            bias_rate: omega / (damping + per_substep),
            firmness: stiffness / (Fx::ONE + stiffness),
        }
    }

    /// The spring's new impulse, which replaces `impulse`.
    pub(super) fn solve(&self, row: &FreeRow, stretch: Fx, impulse: Fx) -> Fx {
        (impulse - row.mass.times(row.speed + self.bias_rate * stretch * row.scale)) * self.firmness
    }
}

impl FreeRow {
    /// The motor's new impulse. `max_force` becomes an impulse when it is divided by `per_impulse`.
    pub(super) fn drive(&self, motor: &JointMotor, per_impulse: Fx, impulse: Fx) -> Fx {
        let most = motor.max_force.max(Fx::ZERO) / (per_impulse * self.scale);
        (impulse - self.mass.times(self.speed - motor.speed * self.scale)).clamp(-most, most)
    }

    /// The limits' new impulse, which is positive at the lower one. They are speculative: the row may
    /// go just fast enough to reach one in this substep.
    pub(super) fn limit(&self, gaps: [Fx; 2], (rate, bias): (i32, Fx), impulse: Fx) -> Fx {
        let room = |gap: Fx, past: Fx| {
            if gap > Fx::ZERO { (gap * self.scale).min(Fx::from_int(1000)) * rate } else { past }
        };
        let [down, up] = [room(gaps[0], bias), room(gaps[1], -bias)];
        let [at_lower, at_upper] =
            [self.speed + down, self.speed - up].map(|it| impulse - self.mass.times(it));
        at_lower.max(Fx::ZERO) + at_upper.min(Fx::ZERO)
    }
}
