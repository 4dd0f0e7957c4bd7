//! Time to a fraction of a tick, which the view and rewound queries share.

use crate::math::Fx;

/// A moment in a match: `fraction` of the way through `tick`.
///
/// Poses are blended from those after `tick - 1` to those after `tick`. Whatever cannot be blended
/// is `tick`'s throughout: which objects exist, their STATE, their teleports and their events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(alias("render time", "interpolation time"))]
pub struct TickTime {
    /// The tick that is under way.
    pub tick: u64,
    /// How much of it has passed, from 0 to 1. It is over 1 for an object that is extrapolated.
    pub fraction: Fx,
}

impl TickTime {
    /// The moment at which everything is exactly as `tick` left it.
    pub const fn end_of(tick: u64) -> Self {
        Self { tick, fraction: Fx::ONE }
    }

    /// How many ticks later than `earlier` it is, up to 2^31 either way.
    pub fn ticks_since(self, earlier: Self) -> Fx {
        let ticks = i128::from(self.tick) - i128::from(earlier.tick);
        let ticks = ticks.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Fx::from_int(ticks) + (self.fraction - earlier.fraction)
    }

    /// The moment that is `ticks` later, with a fraction that is over 0 and at most 1.
    pub fn plus(self, ticks: Fx) -> Self {
        let fraction = self.fraction + ticks;
        let whole = fraction.ceil() - Fx::ONE;
        let tick = self.tick.saturating_add_signed(whole.to_int().into());
        Self { tick, fraction: fraction - whole }
    }
}
