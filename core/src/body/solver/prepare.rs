//! Gathers a batch's geometry, and works out its Jacobians, responses and effective masses, in lanes.

use lockstride_simd::{Column, Lanes, Record};

use super::batch::{Batch, FrictionRows, Row, coupling_of};
use super::geometry::ContactGeometry;
use super::sides::Sides;
use crate::body::motion::Integrator;
use crate::body::motion::lanes::{Vec3, product, ratio};
use crate::body::motion::units::{DIRECTION, INERTIA, MASS, MAX_ROW_SPEED, RESPONSE, SHARE};

/// Locks can leave a row with next to no inverse mass, so a mass is held to 2 to this power.
const MAX_MASS_BITS: i32 = 6;

/// The geometry of each lane's contact.
struct Geometries<'a, L> {
    records: &'a [Record],
    /// Where each lane's records start.
    starts: Column<u32>,
    /// A mask of the lanes that have a contact of their own.
    is_used: L,
    first: usize,
}

impl<L: Lanes> Geometries<'_, L> {
    #[inline(always)]
    fn gather(&self, record: usize) -> [L; 8] {
        L::gather(&self.records[record..], &self.starts, self.first)
    }
}

/// The inverse masses of each lane's two sides, times their reduced mass.
struct Mobility<L, const PAIR: bool> {
    /// Of both sides together, on each axis.
    linear: Vec3<L>,
    /// By side: the rows of the inverse inertia.
    angular: [[Vec3<L>; 3]; 2],
    /// If locks leave both sides less freedom than this along a row, an impulse would only fling them
    /// along a free axis. So the row does nothing.
    least: L,
    /// The greatest effective mass so far.
    heaviest: L,
    first: usize,
}

impl<L: Lanes, const PAIR: bool> Mobility<L, PAIR> {
    /// Also stores each side's shares.
    #[inline(always)]
    fn new(batch: &mut Batch, shares: [L; 2], integrator: &Integrator, first: usize) -> Self {
        let (columns, zero) = (&mut batch.columns, L::splat(0));
        let (mut linear, mut angular) = (Vec3([zero; 3]), [[Vec3([zero; 3]); 3]; 2]);
        linear.store(&mut columns.shares[1], first);
        for side in 0..1 + usize::from(PAIR) {
            let [xx, yy, zz, xy, xz, yz, freedom, _] =
                L::gather(&integrator.mobilities, &columns.bodies[side], first);
            let [xx, yy, zz] = Vec3([xx, yy, zz]).scaled::<SHARE>(shares[side]).0;
            let [xy, xz, yz] = Vec3([xy, xz, yz]).scaled::<SHARE>(shares[side]).0;
            angular[side] = [Vec3([xx, xy, xz]), Vec3([xy, yy, yz]), Vec3([xz, yz, zz])];
            let mut own = Vec3([shares[side]; 3]);
            for (axis, share) in own.0.iter_mut().enumerate() {
                *share = share.and(freedom.and(L::splat(1 << axis)).exceeds(zero));
            }
            own.store(&mut columns.shares[side], first);
            linear = linear.plus(own);
        }
        let lesser = shares[0].min(shares[1]);
        let least = lesser.exceeds(zero).select(lesser, shares[0].max(shares[1]));
        let least = least.shift_right((SHARE - RESPONSE + 12) as u32).max(L::splat(1));
        Self { linear, angular, least, heaviest: zero, first }
    }

    /// Makes a row that acts along a direction, or without `ALONG` about it. Only the x of a lever
    /// counts then.
    #[inline(always)]
    fn aim<const ALONG: bool>(&self, row: &mut Row, levers: [Vec3<L>; 2], direction: Vec3<L>) {
        const BITS: i32 = INERTIA + DIRECTION - RESPONSE;
        for (side, lever) in levers.into_iter().enumerate() {
            let (mut jacobian, mut response) = (Vec3([L::splat(0); 3]), Vec3([L::splat(0); 3]));
            if PAIR || side == 0 {
                jacobian = if ALONG {
                    lever.cross::<DIRECTION>(direction)
                } else {
                    direction.scaled::<DIRECTION>(lever.0[0])
                };
                response = jacobian.through::<BITS>(self.angular[side]);
            }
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

    /// Stores the effective mass of a row, which is zero unless `is_used`.
    #[inline(always)]
    fn invert(&mut self, inverse: L, is_used: L, column: &mut Column) {
        let floor = L::splat(1 << (RESPONSE - MAX_MASS_BITS));
        let mass = ratio(floor, inverse.max(floor)).min(L::splat(1 << (MASS + MAX_MASS_BITS)));
        let mass = self.least.exceeds(inverse).select(L::splat(0), mass.and(is_used));
        mass.store(column, self.first);
        self.heaviest = self.heaviest.max(mass);
    }

    #[inline(always)]
    fn pair<const ALONG: bool>(
        &mut self,
        friction: &mut FrictionRows<2>,
        (levers, coefficient): ([Vec3<L>; 2], L),
        [u, v]: [Vec3<L>; 2],
    ) {
        let [a, b] = &mut friction.rows;
        self.aim::<ALONG>(a, levers, u);
        self.aim::<ALONG>(b, levers, v);
        let mut inverse = Vec3([self.angular(a, a), self.angular(b, b), self.angular(a, b)]);
        if ALONG {
            let linear = Vec3([self.linear(u, u), self.linear(v, v), self.linear(u, v)]);
            inverse = inverse.plus(linear.scaled::<SHARE>(L::splat(1 << RESPONSE)));
        }
        // No direction between the two has a greater inverse mass than this.
        let [along_u, along_v, mixed] = inverse.0;
        let is_used = coefficient.exceeds(L::splat(0));
        self.invert(along_u.max(along_v) + mixed.abs(), is_used, &mut friction.mass);
        coefficient.store(&mut friction.coefficient, self.first);
    }

    /// The greatest error of speed whose impulse fits a lane on every row.
    #[inline(always)]
    fn max_error(&self) -> L {
        let mut most = L::splat(MAX_ROW_SPEED);
        for bits in 0..MAX_MASS_BITS {
            let is_heavier = self.heaviest.exceeds(L::splat(1 << (MASS + bits)));
            most = is_heavier.select(L::splat(MAX_ROW_SPEED >> (bits + 1)), most);
        }
        most
    }
}

#[inline(always)]
pub(super) fn prepare<L: Lanes, const PAIR: bool>(
    batch: &mut Batch,
    geometries: &[ContactGeometry],
    integrator: &Integrator,
    first: usize,
) {
    let (mut starts, zero) = (batch.contacts, L::splat(0));
    for start in &mut starts {
        *start *= ContactGeometry::RECORDS;
    }
    let is_used =
        L::splat(batch.lane_count as i32).exceeds(L::load(&[0, 1, 2, 3, 4, 5, 6, 7], first));
    let from = Geometries { records: bytemuck::cast_slice(geometries), starts, is_used, first };
    let [x, y, z, own, other, sliding, twist, rolling] = from.gather(ContactGeometry::NORMAL);
    let (normal, shares) = (Vec3([x, y, z]), [own.and(is_used), other.and(is_used)]);
    let mut mobility = Mobility::<L, PAIR>::new(batch, shares, integrator, first);
    normal.store(&mut batch.columns.normal, first);
    prepare_points(batch, &from, &mut mobility, &integrator.velocities);

    let (columns, contents) = (&mut batch.columns, batch.contents);
    let [a, b, c, d, e, f, own, other] = from.gather(ContactGeometry::TANGENTS);
    let tangents = [Vec3([a, b, c]), Vec3([d, e, f])];
    tangents[0].store(&mut columns.tangents[0], first);
    tangents[1].store(&mut columns.tangents[1], first);
    if contents.has_rolling {
        let levers = [Vec3([own; 3]), Vec3([other; 3])];
        mobility.pair::<false>(&mut columns.rolling, (levers, rolling.and(is_used)), tangents);
    }
    let [a, b, c, d, e, f, own, other] = from.gather(ContactGeometry::FRICTION);
    if contents.has_sliding {
        let levers = [Vec3([a, b, c]), Vec3([d, e, f])];
        mobility.pair::<true>(&mut columns.sliding, (levers, sliding.and(is_used)), tangents);
    }
    if contents.has_twist {
        let (FrictionRows { rows: [row], mass, coefficient }, twist) =
            (&mut columns.twist, twist.and(is_used));
        mobility.aim::<false>(row, [Vec3([own; 3]), Vec3([other; 3])], normal);
        mobility.invert(mobility.angular(row, row), twist.exceeds(zero), mass);
        twist.store(coefficient, first);
    }
    mobility.max_error().store(&mut columns.max_error, first);
}

#[inline(always)]
fn prepare_points<L: Lanes, const PAIR: bool>(
    Batch { columns, contents, .. }: &mut Batch,
    from: &Geometries<'_, L>,
    mobility: &mut Mobility<L, PAIR>,
    velocities: &[Record],
) {
    let (first, normal) = (from.first, Vec3::<L>::load(&columns.normal, from.first));
    let inverse_mass =
        product::<L, SHARE>(mobility.linear(normal, normal), L::splat(1 << RESPONSE));
    let sides = Sides::<L, PAIR>::gather(velocities, &columns.bodies, first);
    let (linear, mut parting) = (sides.linear_speed(&columns.normal), L::splat(0));
    for (index, point) in columns.points[..contents.points].iter_mut().enumerate() {
        let [a, b, c, d, e, f, separation, is_used] = from.gather(index);
        let is_used = is_used.and(from.is_used);
        mobility.aim::<true>(&mut point.row, [Vec3([a, b, c]), Vec3([d, e, f])], normal);
        let inverse = inverse_mass + mobility.angular(&point.row, &point.row);
        mobility.invert(inverse, is_used, &mut point.mass);
        separation.store(&mut point.start_separation, first);
        separation.store(&mut point.separation, first);
        parting = parting.min((linear + sides.spin_speed(&point.row)).and(is_used));
    }
    (L::splat(0) - parting).store(&mut columns.approach, first);
    for (index, point) in columns.points[..contents.points].iter().enumerate() {
        for (earlier, other) in columns.points[..index].iter().enumerate() {
            let coupling = inverse_mass + mobility.angular(&point.row, &other.row);
            coupling.store(&mut columns.couplings[coupling_of(index, earlier)], first);
        }
    }
}
