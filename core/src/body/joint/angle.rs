//! Angles for joints, which measure several in every substep.

use crate::math::Fx;

/// [`Fx::atan2`] to within a millionth of a radian, in a tenth of the time. Budget: each is at most 2.
pub(super) fn atan2(y: Fx, x: Fx) -> Fx {
    const ONE: i64 = 1 << 30;
    let (a, b) = ((x.raw() >> 3).abs(), (y.raw() >> 3).abs());
    let (small, large) = (a.min(b), a.max(b).max(1));
    // Measured from the nearer multiple of 45 degrees, the tangent is under 0.42.
    let (base, tangent) = if 12 * small > 5 * large {
        (Fx::FRAC_PI_2 / 2, ((small - large) << 30) / (small + large))
    } else {
        (Fx::ZERO, (small << 30) / large)
    };
    let square = (tangent * tangent) >> 30;
    let series = [ONE / 11, ONE / 9, ONE / 7, ONE / 5, ONE / 3, ONE];
    let series = series.into_iter().fold(ONE / 13, |sum, term| term - ((sum * square) >> 30));
    let mut angle = base + Fx::from_raw((series * tangent) >> 28);
    if b > a {
        angle = Fx::FRAC_PI_2 - angle;
    }
    if x < Fx::ZERO {
        angle = Fx::PI - angle;
    }
    if y < Fx::ZERO { -angle } else { angle }
}

/// The same direction, within half a turn of `middle`.
pub(super) fn nearest_turn(angle: Fx, middle: Fx) -> Fx {
    if (angle - middle).abs() <= Fx::PI {
        return angle;
    }
    middle + (angle - middle + Fx::PI).rem_euclid(Fx::TAU) - Fx::PI
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_angle_agrees_with_the_exact_one() {
        for step in -3141..=3141 {
            let angle = Fx::from_ratio(step, 1000);
            let (sin, cos) = angle.sin_cos();
            for size in [Fx::from_ratio(1, 100), Fx::ONE, Fx::from_int(2)] {
                let error = atan2(sin * size, cos * size) - angle;
                assert!(error.abs() < Fx::from_ratio(1, 1_000_000), "{angle}: {error}");
            }
        }
    }
}
