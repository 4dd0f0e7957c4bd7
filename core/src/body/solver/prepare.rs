//! Turns a batch's levers into Jacobians, responses and inverse effective masses, in lanes.

use lockstride_simd::{Column, Lanes, Record, WIDTH};

use super::batch::{Batch, Columns, Contents, FrictionRows, Row, coupling_of};
use super::contact::ContactConstraint;
use super::sides::Sides;
use crate::body::motion::SolverBody;
use crate::body::motion::lanes::{Vec3, product};
use crate::body::motion::units::{DIRECTION, INERTIA, RESPONSE, SHARE};

/// The inverse masses of each lane's two sides, times their reduced mass.
struct Mobility<L, const PAIR: bool> {
    /// Of both sides together, on each axis.
    linear: Vec3<L>,
    /// By side: the rows of the inverse inertia.
    angular: [[Vec3<L>; 3]; 2],
    first: usize,
}

/// What a batch's lanes need of their bodies besides velocities.
pub(super) struct Inertias {
    /// By side and lane.
    records: [[Record; WIDTH]; 2],
    shares: [Column; 2],
}

impl Inertias {
    pub(super) fn of(batch: &Batch, contacts: &[ContactConstraint], bodies: &[SolverBody]) -> Self {
        let mut inertias = Self { records: Default::default(), shares: Default::default() };
        for (lane, &index) in batch.contacts[..batch.lane_count].iter().enumerate() {
            let contact = &contacts[index as usize];
            for (side, body) in contact.bodies().into_iter().enumerate() {
                let Some(body) = body else { continue };
                inertias.records[side][lane][..6]
                    .copy_from_slice(&bodies[body as usize].inverse_inertia);
                inertias.shares[side][lane] = contact.shares[side];
            }
        }
        inertias
    }

    #[inline(always)]
    fn rows<L: Lanes>(&self, side: usize, first: usize) -> [Vec3<L>; 3] {
        let [xx, yy, zz, xy, xz, yz] =
            L::gather(&self.records[side], &[0, 1, 2, 3, 4, 5, 6, 7], first);
        let share = L::load(&self.shares[side], first);
        let [xx, yy, zz] = Vec3([xx, yy, zz]).scaled::<SHARE>(share).0;
        let [xy, xz, yz] = Vec3([xy, xz, yz]).scaled::<SHARE>(share).0;
        [Vec3([xx, xy, xz]), Vec3([xy, yy, yz]), Vec3([xz, yz, zz])]
    }
}

impl<L: Lanes, const PAIR: bool> Mobility<L, PAIR> {
    /// Makes a row that acts along a direction, or without `ALONG` about it.
    #[inline(always)]
    fn aim<const ALONG: bool>(&self, row: &mut Row, direction: Vec3<L>) {
        const BITS: i32 = INERTIA + DIRECTION - RESPONSE;
        for side in 0..1 + usize::from(PAIR) {
            let lever = Vec3::<L>::load(&row.jacobians[side], self.first);
            let jacobian = if ALONG {
                lever.cross::<DIRECTION>(direction)
            } else {
                direction.scaled::<DIRECTION>(lever.0[0])
            };
            let response = jacobian.through::<BITS>(self.angular[side]);
            jacobian.store(&mut row.jacobians[side], self.first);
            response.store(&mut row.responses[side], self.first);
        }
    }

    /// How much a unit impulse on one row changes another's speed through the spins.
    #[inline(always)]
    fn angular(&self, pushed: &Row, other: &Row) -> L {
        let first = self.first;
        let mut sum = Vec3::<L>::load(&pushed.responses[0], first)
            .dot(Vec3::load(&other.jacobians[0], first));
        if PAIR {
            sum = sum
                + Vec3::<L>::load(&pushed.responses[1], first)
                    .dot(Vec3::load(&other.jacobians[1], first));
        }
        L::narrow::<DIRECTION>(sum)
    }

    /// The same through the velocities, as a share.
    #[inline(always)]
    fn linear(&self, pushed: Vec3<L>, other: Vec3<L>) -> L {
        L::narrow::<DIRECTION>(self.linear.each_times::<DIRECTION>(pushed).dot(other))
    }

    #[inline(always)]
    fn pair<const ALONG: bool>(&self, friction: &mut FrictionRows<2>, [u, v]: [Vec3<L>; 2]) {
        let [a, b] = &mut friction.rows;
        self.aim::<ALONG>(a, u);
        self.aim::<ALONG>(b, v);
        let mut inverse = Vec3([self.angular(a, a), self.angular(b, b), self.angular(a, b)]);
        if ALONG {
            let linear = Vec3([self.linear(u, u), self.linear(v, v), self.linear(u, v)]);
            inverse = inverse.plus(linear.scaled::<SHARE>(L::splat(1 << RESPONSE)));
        }
        // No direction between the two has a greater inverse mass than this.
        let [along_u, along_v, mixed] = inverse.0;
        (along_u.max(along_v) + mixed.abs()).store(&mut friction.mass, self.first);
    }
}

#[inline(always)]
pub(super) fn prepare<L: Lanes, const PAIR: bool>(
    (columns, contents): (&mut Columns, Contents),
    (inertias, velocities): (&Inertias, &[Record]),
    first: usize,
) {
    let [own, other] = &columns.shares;
    let mobility = Mobility::<L, PAIR> {
        linear: Vec3::load(own, first).plus(Vec3::load(other, first)),
        angular: [inertias.rows(0, first), inertias.rows(usize::from(PAIR), first)],
        first,
    };
    let normal = Vec3::<L>::load(&columns.normal, first);
    let inverse_mass =
        product::<L, SHARE>(mobility.linear(normal, normal), L::splat(1 << RESPONSE));

    let sides = Sides::<L, PAIR>::gather(velocities, &columns.bodies, first);
    let (linear, mut parting) = (sides.linear_speed(&columns.normal), L::splat(0));
    for point in &mut columns.points[..contents.points] {
        // A point that the contact has is marked with a mask.
        let is_used = L::load(&point.mass, first);
        mobility.aim::<true>(&mut point.row, normal);
        (inverse_mass + mobility.angular(&point.row, &point.row)).store(&mut point.mass, first);
        parting = parting.min((linear + sides.spin_speed(&point.row)).and(is_used));
    }
    (L::splat(0) - parting).store(&mut columns.approach, first);
    for (index, point) in columns.points[..contents.points].iter().enumerate() {
        for (earlier, other) in columns.points[..index].iter().enumerate() {
            let coupling = inverse_mass + mobility.angular(&point.row, &other.row);
            coupling.store(&mut columns.couplings[coupling_of(index, earlier)], first);
        }
    }

    let tangents =
        [Vec3::load(&columns.tangents[0], first), Vec3::load(&columns.tangents[1], first)];
    if contents.has_sliding {
        mobility.pair::<true>(&mut columns.sliding, tangents);
    }
    if contents.has_rolling {
        mobility.pair::<false>(&mut columns.rolling, tangents);
    }
    if contents.has_twist {
        let [row] = &mut columns.twist.rows;
        mobility.aim::<false>(row, normal);
        mobility.angular(row, row).store(&mut columns.twist.mass, first);
    }
}
