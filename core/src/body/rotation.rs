//! Quaternions and their integration, in the narrow phase's formats.

use super::arithmetic::wide_dot;
use crate::math::units::{ONE, Point, Unit, round_off, times};
use crate::math::{Fx, Quat};

/// A unit quaternion in steps of 2^-30.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rotation([i64; 4]);

impl Rotation {
    pub(crate) const IDENTITY: Self = Self([0, 0, 0, ONE]);

    /// Any value gives a rotation.
    #[inline]
    pub(crate) fn of(rotation: Quat) -> Self {
        let part = |each: Fx| (each.raw() >> 2).clamp(-ONE - 64, ONE + 64);
        let coarse = |Quat { x, y, z, w }| Self([part(x), part(y), part(z), part(w)]);
        let turn = coarse(rotation);
        if (turn.norm() - ONE).abs() < 64 { turn } else { coarse(rotation.normalize()) }
    }

    /// About `angle`'s direction by its length, in steps of 2^-30 radians.
    pub(crate) fn by(angle: Point) -> Self {
        // The series is good for under a quarter of a radian on each axis; squaring does the rest.
        let halvings = (angle.max_abs() >> 28).checked_ilog2().map_or(0, |bits| bits + 1);
        let half = angle.map(|each| round_off(each, halvings + 1));
        let square = round_off(wide_dot(half, half), 30);
        let sine = ONE - times(square, ONE / 6 - square / 120);
        let cosine = ONE - times(square, ONE / 2 - times(square, ONE / 24 - square / 720));
        let Point { x, y, z } = half.map(|each| times(each, sine));
        (0..halvings).fold(Self([x, y, z, cosine]), |turn, _| turn.then(turn))
    }

    /// Its x, y, z and w.
    #[inline]
    pub(super) const fn parts(self) -> [i32; 4] {
        let [x, y, z, w] = self.0;
        [x as i32, y as i32, z as i32, w as i32]
    }

    /// The [`angle`](Self::angle) of the turn to a rotation that is nearly the same in every part.
    #[inline]
    pub(super) fn small_angle_to(self, other: Self) -> Point {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (other.0, self.0);
        let half = Point::new(
            ax * bw - aw * bx - ay * bz + az * by,
            ay * bw - aw * by - az * bx + ax * bz,
            az * bw - aw * bz - ax * by + ay * bx,
        );
        half.map(|each| round_off(each, 29))
    }

    pub(crate) fn quat(self) -> Quat {
        Quat::from_array(self.0.map(|each| Fx::from_raw(each << 2)))
    }

    pub(crate) const fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The reverse of [`by`](Self::by), the short way round.
    pub(crate) fn angle(self) -> Point {
        let [x, y, z, w] = self.0;
        let Some((axis, sine)) = Point::new(x, y, z).direction_and_length() else {
            return Point::ZERO;
        };
        let half = Fx::from_raw(sine).atan2(Fx::from_raw(w.abs())).raw() >> 2;
        axis.times(if w < 0 { -2 * half } else { 2 * half })
    }

    fn norm(self) -> i64 {
        round_off(self.0.iter().map(|each| each * each).sum(), 30)
    }

    /// This rotation followed by `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (next.0, self.0);
        let product = [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ];
        let product = Self(product.map(|each| round_off(each, 30)));
        // One Newton step toward a length of one, so that no error builds up.
        let factor = (3 * ONE - product.norm()) / 2;
        Self(product.0.map(|each| times(each, factor)))
    }

    /// Where it takes x, y and z.
    #[inline]
    pub(crate) fn axes(self) -> [Unit; 3] {
        let [x, y, z, w] = self.0;
        let twice = |sum: i64| round_off(sum, 29);
        [
            [ONE - twice(y * y + z * z), twice(x * y + z * w), twice(x * z - y * w)],
            [twice(x * y - z * w), ONE - twice(x * x + z * z), twice(y * z + x * w)],
            [twice(x * z + y * w), twice(y * z - x * w), ONE - twice(x * x + y * y)],
        ]
        .map(Unit::from_array)
    }

    /// Budget: no longer than 512 m.
    pub(crate) fn apply(self, offset: Point) -> Point {
        let [x, y, z] = self.axes();
        x.times(offset.x) + y.times(offset.y) + z.times(offset.z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, Vec3};

    #[test]
    fn a_turn_of_any_size_agrees_with_a_quaternion() {
        let mut random = Rng::new(1);
        for _ in 0..500 {
            let (axis, start) = (random.direction(), Quat::from_euler(random.direction() * 3));
            let angle = random.next_fx() * 30 / (1 << random.below(12));
            let turn = Rotation::of(start).then(Rotation::by(Point::of(axis * angle * 64)));
            let wanted = Quat::from_axis_angle(axis, angle) * start;
            let error = turn.apply(Point::of(Vec3::ONE)).metres() - wanted * Vec3::ONE;
            assert!(error.length() < Fx::from_ratio(1, 50_000), "{angle}: {error}");
        }
    }
}
