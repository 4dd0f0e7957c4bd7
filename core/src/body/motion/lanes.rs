//! Vectors and arithmetic in lanes. Lanes cannot divide, so reciprocals and roots are found by Newton's
//! method.
//!
//! Everything here is inlined, and uses no closure: a closure is compiled without the vector
//! instructions of the function that it is in.

use lockstride_simd::{Column, Lanes, WIDTH};

use super::Substeps;
use super::units::MAX_ROW_SPEED;

pub(in crate::body) type Vector = [Column; 3];

/// Angles in lanes are in steps of 2 to the minus this, in radians.
pub(in crate::body) const ANGLE: i32 = 27;
pub(in crate::body) const PI: i32 = 421_657_428;
const ONE: i32 = 1 << 30;

/// Writes one lane of several columns.
#[inline(always)]
pub(in crate::body) fn put<const COUNT: usize>(
    columns: &mut [Column; COUNT],
    lane: usize,
    values: [i32; COUNT],
) {
    for (column, value) in columns.iter_mut().zip(values) {
        column[lane % WIDTH] = value;
    }
}

/// The first lane of each step through `count` lanes.
#[inline(always)]
pub(in crate::body) fn firsts<L: Lanes>(count: usize) -> impl Iterator<Item = usize> + use<L> {
    (0..count.min(WIDTH).div_ceil(L::COUNT)).map(|step| step * L::COUNT)
}

#[derive(Clone, Copy)]
pub(in crate::body) struct Vec3<L>(pub(in crate::body) [L; 3]);

impl<L: Lanes> Vec3<L> {
    #[inline(always)]
    pub(in crate::body) fn load([x, y, z]: &Vector, first: usize) -> Self {
        Self([L::load(x, first), L::load(y, first), L::load(z, first)])
    }

    #[inline(always)]
    pub(in crate::body) fn store(self, [x, y, z]: &mut Vector, first: usize) {
        self.0[0].store(x, first);
        self.0[1].store(y, first);
        self.0[2].store(z, first);
    }

    #[inline(always)]
    pub(in crate::body) fn plus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }

    #[inline(always)]
    pub(in crate::body) fn minus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    pub(in crate::body) fn dot(self, Self([x, y, z]): Self) -> L::Wide {
        self.0[0].times(x) + self.0[1].times(y) + self.0[2].times(z)
    }

    /// The product on each axis, over 2^`BITS`.
    #[inline(always)]
    pub(in crate::body) fn each_times<const BITS: i32>(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([product::<L, BITS>(a, x), product::<L, BITS>(b, y), product::<L, BITS>(c, z)])
    }

    #[inline(always)]
    pub(in crate::body) fn scaled<const BITS: i32>(self, by: L) -> Self {
        self.each_times::<BITS>(Self([by; 3]))
    }

    /// Before narrowing.
    #[inline(always)]
    pub(in crate::body) fn wide_cross(self, Self([x, y, z]): Self) -> [L::Wide; 3] {
        let [a, b, c] = self.0;
        [b.times(z) - c.times(y), c.times(x) - a.times(z), a.times(y) - b.times(x)]
    }

    /// The cross product, over 2^`BITS`.
    #[inline(always)]
    pub(in crate::body) fn cross<const BITS: i32>(self, other: Self) -> Self {
        let [x, y, z] = self.wide_cross(other);
        Self([L::narrow::<BITS>(x), L::narrow::<BITS>(y), L::narrow::<BITS>(z)])
    }

    /// The sum of two multiples, over 2^`BITS`.
    #[inline(always)]
    pub(in crate::body) fn mix<const BITS: i32>(vectors: [Self; 2], [u, v]: [L; 2]) -> Self {
        let [Self([a, b, c]), Self([x, y, z])] = vectors;
        Self([
            L::narrow::<BITS>(a.times(u) + x.times(v)),
            L::narrow::<BITS>(b.times(u) + y.times(v)),
            L::narrow::<BITS>(c.times(u) + z.times(v)),
        ])
    }

    /// The product of a matrix and this, over 2^`BITS`.
    #[inline(always)]
    pub(in crate::body) fn through<const BITS: i32>(self, [x, y, z]: [Self; 3]) -> Self {
        Self([
            L::narrow::<BITS>(x.dot(self)),
            L::narrow::<BITS>(y.dot(self)),
            L::narrow::<BITS>(z.dot(self)),
        ])
    }

    #[inline(always)]
    pub(in crate::body) fn max_abs(self) -> L {
        self.0[0].abs().max(self.0[1].abs()).max(self.0[2].abs())
    }
}

#[inline(always)]
pub(in crate::body) fn product<L: Lanes, const BITS: i32>(a: L, b: L) -> L {
    L::narrow::<BITS>(a.times(b))
}

#[inline(always)]
pub(in crate::body) fn within<L: Lanes>(value: L, limit: L) -> L {
    value.min(limit).max(L::splat(0) - limit)
}

/// A length in the units of [`Integrator::moved`](super::Integrator::moved), as the speed that covers
/// it in one substep.
#[inline(always)]
pub(in crate::body) fn speed_of<L: Lanes>(length: L, substeps: &Substeps) -> L {
    within(length, L::splat(MAX_ROW_SPEED >> substeps.shift)).shift_left(substeps.shift)
}

/// A sum over a tick's substeps, which would overflow one lane: that of the high bits, and of the low.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub(in crate::body) struct Total([Column; 2]);

impl Total {
    const LOW_BITS: u32 = 12;

    #[inline(always)]
    pub(in crate::body) fn add<L: Lanes>(&mut self, value: L, first: usize) {
        let [high, low] = &mut self.0;
        (L::load(high, first) + value.shift_right(Self::LOW_BITS)).store(high, first);
        (L::load(low, first) + value.and(L::splat((1 << Self::LOW_BITS) - 1))).store(low, first);
    }

    pub(in crate::body) fn of(&self, lane: usize) -> i64 {
        (i64::from(self.0[0][lane]) << Self::LOW_BITS) + i64::from(self.0[1][lane])
    }
}

/// Doubles all the numbers until the first, which is positive and the largest, is at least 2^30.
#[inline(always)]
fn normalized<L: Lanes, const COUNT: usize>(mut values: [L; COUNT]) -> [L; COUNT] {
    for bits in [16, 8, 4, 2, 1] {
        let is_small = L::splat(1 << (31 - bits)).exceeds(values[0]);
        for value in &mut values {
            *value = is_small.select(value.shift_left(bits), *value);
        }
    }
    values
}

/// `part / whole` in steps of 2^-30, good to 25 bits. `whole` is positive, and `part` is no larger.
#[inline(always)]
pub(in crate::body) fn ratio<L: Lanes>(part: L, whole: L) -> L {
    const STEP: i32 = 1 << 28;
    let [whole, part] = normalized([whole, part]);
    // From 1/2 to 1, the parabola is within 1/99 of the reciprocal.
    let slope = product::<L, 31>(whole, L::splat(STEP / 99 * 256)) - L::splat(STEP / 11 * 64);
    let mut inverse = product::<L, 31>(whole, slope) + L::splat(STEP / 33 * 140);
    for _ in 0..2 {
        let error = L::splat(ONE) - product::<L, 29>(whole, inverse);
        inverse = inverse + product::<L, 30>(inverse, error);
    }
    product::<L, 29>(part, inverse)
}

/// The direction of a vector in a plane, in steps of 2^-30, good to 23 bits. That of zero is (1, 0).
#[inline(always)]
pub(in crate::body) fn direction<L: Lanes>([u, v]: [L; 2]) -> [L; 2] {
    const STEP: i32 = 1 << 29;
    let most = u.abs().max(v.abs());
    let is_zero = L::splat(1).exceeds(most);
    let [_, u, v] = normalized([most - is_zero, u - is_zero, v]);
    let (u, v) = (u.shift_right(1), v.shift_right(1));
    let square = L::narrow::<31>(u.times(u) + v.times(v));
    // From 1/4 to 2, the parabola is within 9% of the reciprocal root.
    let slope = product::<L, 29>(square, L::splat(STEP / 100 * 48)) - L::splat(STEP / 100 * 172);
    let mut inverse = product::<L, 29>(square, slope) + L::splat(STEP / 100 * 227);
    for _ in 0..3 {
        let error = L::splat(STEP) - product::<L, 29>(product::<L, 29>(square, inverse), inverse);
        inverse = inverse + product::<L, 30>(inverse, error);
    }
    [product::<L, 29>(u, inverse), product::<L, 29>(v, inverse)]
}

/// To within a millionth of a radian, for a vector that is not tiny.
#[inline(always)]
pub(in crate::body) fn atan2<L: Lanes>(y: L, x: L) -> L {
    let (zero, a, b) = (L::splat(0), x.abs().shift_right(1), y.abs().shift_right(1));
    let (small, large) = (a.min(b), a.max(b).max(L::splat(1)));
    // Measured from the nearer multiple of 45 degrees, the tangent is under 0.43.
    let is_steep = small.exceeds(product::<L, 5>(large, L::splat(13)));
    let tangent = ratio(small - large.and(is_steep), large + small.and(is_steep));
    let (square, mut series) = (product::<L, 30>(tangent, tangent), L::splat(ONE / 13));
    for term in [ONE / 11, ONE / 9, ONE / 7, ONE / 5, ONE / 3, ONE] {
        series = L::splat(term) - product::<L, 30>(series, square);
    }
    let angle = product::<L, 31>(series.shift_right(2), tangent) + L::splat(PI / 4).and(is_steep);
    let angle = b.exceeds(a).select(L::splat(PI / 2) - angle, angle);
    let angle = zero.exceeds(x).select(L::splat(PI) - angle, angle);
    zero.exceeds(y).select(zero - angle, angle)
}

#[cfg(test)]
mod tests {
    use lockstride_simd::Scalar;

    use super::*;
    use crate::math::{Fx, Rng};

    fn value_of(lane: Scalar) -> i64 {
        let mut column = Column::default();
        lane.store(&mut column, 0);
        column[0].into()
    }

    fn any_size(random: &mut Rng) -> i32 {
        (random.next_u64() as i32 >> random.below(31)).max(-i32::MAX)
    }

    #[test]
    fn ratios_and_directions_are_right_at_every_scale() {
        let mut random = Rng::new(1);
        for _ in 0..20_000 {
            let [u, v] = [(); 2].map(|()| any_size(&mut random));
            let whole = u.abs().max(v.abs()).max(1);
            let found = value_of(ratio(Scalar::splat(u), Scalar::splat(whole)));
            assert!((found - (i64::from(u) << 30) / i64::from(whole)).abs() < 32, "{u} / {whole}");

            let wanted = crate::math::units::Point::new(u.into(), v.into(), 0);
            let wanted =
                wanted.direction_and_length().map_or([1 << 30, 0, 0], |it| it.0.to_array());
            let found = direction([u, v].map(Scalar::splat)).map(value_of);
            assert!((0..2).all(|it| (found[it] - wanted[it]).abs() < 128), "{u}, {v}: {found:?}");
        }
    }

    #[test]
    fn the_angle_agrees_with_the_exact_one() {
        for angle in (-3141..=3141).map(|step| Fx::from_ratio(step, 1000)) {
            let (sin, cos) = angle.sin_cos();
            for bits in [2, 8] {
                let [y, x] = [sin, cos].map(|it| Scalar::splat((it.raw() >> bits) as i32));
                let error = Fx::from_raw(value_of(atan2(y, x)) << (32 - ANGLE)) - angle;
                assert!(error.abs() < Fx::from_ratio(1, 1_000_000), "{angle}: {error}");
            }
        }
    }
}
