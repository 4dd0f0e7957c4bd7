//! Vectors and the sides of a contact, in lanes.
//!
//! Everything here is inlined, and uses no closure: a closure is compiled without the vector
//! instructions of the function that it is in.

use lockstride_simd::{Column, Lanes, Record};

use super::batch::{Row, Vector};
use crate::body::motion::units::{DIRECTION, RESPONSE, SHARE};

#[derive(Clone, Copy)]
pub(super) struct Vec3<L>(pub(super) [L; 3]);

impl<L: Lanes> Vec3<L> {
    #[inline(always)]
    pub(super) fn load([x, y, z]: &Vector, first: usize) -> Self {
        Self([L::load(x, first), L::load(y, first), L::load(z, first)])
    }

    #[inline(always)]
    pub(super) fn store(self, [x, y, z]: &mut Vector, first: usize) {
        self.0[0].store(x, first);
        self.0[1].store(y, first);
        self.0[2].store(z, first);
    }

    #[inline(always)]
    pub(super) fn plus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }

    #[inline(always)]
    pub(super) fn minus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    pub(super) fn dot(self, Self([x, y, z]): Self) -> L::Wide {
        self.0[0].times(x) + self.0[1].times(y) + self.0[2].times(z)
    }

    /// The product on each axis, over 2^`BITS`.
    #[inline(always)]
    pub(super) fn each_times<const BITS: i32>(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([product::<L, BITS>(a, x), product::<L, BITS>(b, y), product::<L, BITS>(c, z)])
    }

    #[inline(always)]
    pub(super) fn scaled<const BITS: i32>(self, by: L) -> Self {
        self.each_times::<BITS>(Self([by; 3]))
    }

    /// With a direction.
    #[inline(always)]
    pub(super) fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([
            L::narrow::<DIRECTION>(b.times(z) - c.times(y)),
            L::narrow::<DIRECTION>(c.times(x) - a.times(z)),
            L::narrow::<DIRECTION>(a.times(y) - b.times(x)),
        ])
    }
}

#[inline(always)]
pub(super) fn product<L: Lanes, const BITS: i32>(a: L, b: L) -> L {
    L::narrow::<BITS>(a.times(b))
}

#[inline(always)]
pub(super) fn within<L: Lanes>(value: L, limit: L) -> L {
    value.min(limit).max(L::splat(0) - limit)
}

/// The velocities of each lane's two sides. Without `PAIR` every second side is the static world,
/// and costs nothing.
pub(super) struct Sides<L, const PAIR: bool> {
    linear: [Vec3<L>; 2],
    spins: [Vec3<L>; 2],
    first: usize,
}

impl<L: Lanes, const PAIR: bool> Sides<L, PAIR> {
    #[inline(always)]
    pub(super) fn gather(records: &[Record], bodies: &[Column<u32>; 2], first: usize) -> Self {
        let [a, b, c, d, e, f] = L::gather(records, &bodies[0], first);
        let [g, h, i, j, k, l] =
            if PAIR { L::gather(records, &bodies[1], first) } else { [L::splat(0); 6] };
        let (linear, spins) =
            ([Vec3([a, b, c]), Vec3([g, h, i])], [Vec3([d, e, f]), Vec3([j, k, l])]);
        Self { linear, spins, first }
    }

    #[inline(always)]
    pub(super) fn scatter(&self, records: &mut [Record], bodies: &[Column<u32>; 2]) {
        let ([a, b, c], [d, e, f]) = (self.linear[0].0, self.spins[0].0);
        L::scatter([a, b, c, d, e, f], records, &bodies[0], self.first);
        if PAIR {
            let ([a, b, c], [d, e, f]) = (self.linear[1].0, self.spins[1].0);
            L::scatter([a, b, c, d, e, f], records, &bodies[1], self.first);
        }
    }

    /// How fast the centres part along a direction.
    #[inline(always)]
    pub(super) fn linear_speed(&self, direction: &Vector) -> L {
        let relative = if PAIR { self.linear[0].minus(self.linear[1]) } else { self.linear[0] };
        L::narrow::<DIRECTION>(relative.dot(Vec3::load(direction, self.first)))
    }

    /// What the spins add to a row's speed.
    #[inline(always)]
    pub(super) fn spin_speed(&self, row: &Row) -> L {
        let mut sum = self.spins[0].dot(Vec3::load(&row.jacobians[0], self.first));
        if PAIR {
            sum = sum - self.spins[1].dot(Vec3::load(&row.jacobians[1], self.first));
        }
        L::narrow::<DIRECTION>(sum)
    }

    /// Applies the angular part of an impulse on a row.
    #[inline(always)]
    pub(super) fn turn(&mut self, row: &Row, impulse: L) {
        let own = Vec3::load(&row.responses[0], self.first);
        self.spins[0] = self.spins[0].plus(own.scaled::<RESPONSE>(impulse));
        if PAIR {
            let other = Vec3::load(&row.responses[1], self.first);
            self.spins[1] = self.spins[1].minus(other.scaled::<RESPONSE>(impulse));
        }
    }

    /// Applies the linear part of an impulse.
    #[inline(always)]
    pub(super) fn push(&mut self, shares: &[Vector; 2], impulse: Vec3<L>) {
        let own = impulse.each_times::<SHARE>(Vec3::load(&shares[0], self.first));
        self.linear[0] = self.linear[0].plus(own);
        if PAIR {
            let other = impulse.each_times::<SHARE>(Vec3::load(&shares[1], self.first));
            self.linear[1] = self.linear[1].minus(other);
        }
    }
}
