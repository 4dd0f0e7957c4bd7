//! Gyroscopic torque: Euler's equations for a free body, by the implicit midpoint rule.
//!
//! That rule keeps both the energy and the size of the angular momentum. An explicit step would gain
//! energy, and an implicit one would stop a thrown brick from tumbling.

use crate::math::Vec3;
use crate::math::units::{METRE, ONE, Point, Unit, root, round_off, times, times_far};

/// The spin after one tick. `axes` are the principal ones and `inverse` the inverse inertia about
/// them. A spin of one turns the body by `radians_per_spin`, in steps of 2^-30, in the tick.
pub(super) fn precess(
    spin: Point,
    axes: &[Unit; 3],
    inverse: Vec3,
    radians_per_spin: i64,
) -> Point {
    // The change goes with the square of the turn, and under 1/4096 radian it rounds to nothing.
    let size = spin.max_abs();
    let angle = times_far(size, radians_per_spin);
    if angle < METRE >> 12 {
        return spin;
    }
    let inverse = Point::of(inverse).map(|each| each.clamp(1, 256 * METRE));
    let least = inverse.x.min(inverse.y).min(inverse.z);
    // As shares of the greatest, in steps of 2^-30, as are the couplings.
    let inertia = inverse.map(|each| ((least << 30) / each).max(1));
    let mut coupling =
        (cycled(inertia) - cycled(cycled(inertia))).zip(inertia, |a, b| (a << 30) / b);
    // No real body has a coupling over one. A given inertia may, and the iteration would diverge.
    let strongest = coupling.max_abs();
    if strongest > ONE {
        coupling = coupling.share(ONE, strongest);
    }

    // The spin is scaled to 28 bits. Budget: a step turns it by at most half a radian about each axis.
    let (bits, steps) = (size.ilog2() + 1, (angle * 4 / METRE + 1).min(8));
    let per_step = ((i128::from(radians_per_spin / steps) << bits) >> 24).min((ONE / 2).into());
    let coupling = coupling.map(|each| times(each, per_step as i64));
    let scaled = spin.map(|each| round_off(each << 28, bits));
    let [x, y, z] = axes.map(|axis| scaled.along(axis));
    let (start, mut own) = (Point::new(x, y, z), Point::new(x, y, z));
    let change = |at: Point| {
        let products = cycled(at).zip(cycled(cycled(at)), |a, b| round_off(a * b, 28));
        products.zip(coupling, times)
    };
    // Only a given inertia that no body could have reaches the bound.
    let bounded = |at: Point| at.map(|each| each.clamp(-ONE, ONE));
    for _ in 0..steps {
        let mut middle = own;
        for _ in 0..if angle < METRE / 64 { 1 } else { 3 } {
            middle = bounded(own + change(middle).map(|each| each / 2));
        }
        own = bounded(own + change(middle));
    }
    // The iteration stops short of the rule, so the energy is put right.
    let [before, after] = [start, own].map(|it| it.zip(inertia, |a, b| a * b).dot(it));
    let excess = (before | after | 1).ilog2().saturating_sub(31);
    let [before, after] = [before, after].map(|it| (it >> excess) as i64);
    if before != after && before < 2 * after {
        let factor = root((((before << 30) / after) << 30) as u64);
        own = own.map(|each| times(each, factor));
    }
    let Point { x, y, z } = own - start;
    let turned = axes[0].times(x) + axes[1].times(y) + axes[2].times(z);
    spin + turned.map(|each| times_far(each, 4 << bits))
}

/// For each axis, the next one's part.
const fn cycled(Point { x, y, z }: Point) -> Point {
    Point::new(y, z, x)
}
