//! The two sides of a contact, in lanes.

use lockstride_simd::{Column, Lanes, Record};

use super::batch::Row;
use crate::body::motion::lanes::{Vec3, Vector};
use crate::body::motion::units::{DIRECTION, RESPONSE, SHARE};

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
        let [a, b, c, d, e, f, ..] = L::gather(records, &bodies[0], first);
        let [g, h, i, j, k, l, ..] =
            if PAIR { L::gather(records, &bodies[1], first) } else { [L::splat(0); 8] };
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

    /// Adds the angular part of an impulse on a row to a turn.
    #[inline(always)]
    pub(super) fn add_to(&self, turn: &mut Turn<L>, row: &Row, impulse: L) {
        for side in 0..1 + usize::from(PAIR) {
            for (sum, response) in turn.0[side].iter_mut().zip(&row.responses[side]) {
                *sum = *sum + L::load(response, self.first).times(impulse);
            }
        }
    }

    #[inline(always)]
    pub(super) fn turn(&mut self, Turn([own, other]): Turn<L>) {
        for axis in 0..3 {
            self.spins[0].0[axis] = self.spins[0].0[axis] + L::narrow::<RESPONSE>(own[axis]);
            if PAIR {
                self.spins[1].0[axis] = self.spins[1].0[axis] - L::narrow::<RESPONSE>(other[axis]);
            }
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

/// What the impulses on several rows do to each side's spin, so that it is rounded only once.
pub(super) struct Turn<L: Lanes>([[L::Wide; 3]; 2]);

impl<L: Lanes> Turn<L> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self([[L::splat(0).times(L::splat(0)); 3]; 2])
    }
}
