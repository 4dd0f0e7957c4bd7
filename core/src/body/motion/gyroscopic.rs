//! Gyroscopic torque: Euler's equations for a free body, by the implicit midpoint rule.
//!
//! That rule keeps both the energy and the size of the angular momentum. An explicit step would gain
//! energy, and an implicit one would stop a thrown brick from tumbling.

use crate::math::units::{METRE, Point, Unit, metres_of, times_far};
use crate::math::{Fx, Vec3};

/// The spin after one tick. `axes` are the principal ones and `inverse` the inverse inertia about
/// them. A spin of one turns the body by `radians_per_spin`, in steps of 2^-30, in the tick.
pub(super) fn precess(
    spin: Point,
    axes: &[Unit; 3],
    inverse: Vec3,
    radians_per_spin: i64,
) -> Point {
    // The change goes with the square of the turn, and under 1/4096 radian it rounds to nothing.
    let angle = times_far(spin.max_abs(), radians_per_spin);
    if angle < METRE >> 12 {
        return spin;
    }
    let inverse = inverse.map(|each| each.clamp(Fx::EPSILON * 256, Fx::from_int(256)));
    let inertia = inverse.map(|each| Fx::ONE / each);
    let coupling = (cycled(inertia) - cycled(cycled(inertia))).scale(inverse);
    // No real body has a coupling over one. A given inertia may, and the iteration would diverge.
    let strongest = coupling.to_array().into_iter().map(Fx::abs).fold(Fx::ONE, Fx::max);
    let steps = (angle * 4 / METRE + 1).min(8) as i32;
    let coupling = coupling * (Fx::from_raw(radians_per_spin << 2) / (strongest * steps));

    let start = Vec3::from_array(axes.map(|axis| metres_of(spin.along_far(axis))));
    let mut own = start;
    for _ in 0..steps {
        let change = |at: Vec3| coupling.scale(cycled(at)).scale(cycled(cycled(at)));
        let mut middle = own;
        for _ in 0..3 {
            middle = own + change(middle) * Fx::HALF;
        }
        own += change(middle);
    }
    // The iteration stops short of the rule, so the energy is put right.
    let [before, after] = [start, own].map(|it| it.scale(inertia).dot(it));
    if after > Fx::ZERO {
        own *= (before / after).sqrt();
    }
    let Point { x, y, z } = Point::of(own - start);
    spin + axes[0].times_far(x) + axes[1].times_far(y) + axes[2].times_far(z)
}

/// For each axis, the next one's part.
const fn cycled(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(y, z, x)
}
