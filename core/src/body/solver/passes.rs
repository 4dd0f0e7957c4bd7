//! The passes of sequential impulses over batches of contacts, where the solver spends its time.
//!
//! A lane's result depends on nothing in the other lanes, so every width gives the same bits.

use lockstride_simd::{Column, Kernel, Lanes, Record, Scalar, dispatch};

use super::batch::{Batch, Columns, Contents, FrictionRows, LOW_BITS, Vector};
use super::contact::ContactConstraint;
use super::lanes::{Sides, Vec3, product, within};
use super::prepare::{Inertias, prepare};
use crate::body::motion::units::{
    DIRECTION, MASS, MAX_BIAS_SPEED, MAX_ROW_SPEED, SHARE, SPEED_BITS,
};
use crate::body::motion::{Integrator, SolverBody};
use crate::math::units::root;

// A contact is a soft constraint: a spring with a period of four substeps and a damping ratio of
// 10. These follow from that for an implicit step, whatever the substep's length. Any stiffer, and
// the slow sway of a stack would grow.
/// The share of an overlap that one substep removes.
const BIAS_FACTOR: i32 = (728 * (1_i64 << SHARE) / 10_000) as i32;
/// The share of a row's impulse that the spring keeps in each pass.
const FIRMNESS: i32 = (9713 * (1_i64 << SHARE) / 10_000) as i32;
/// Friction grips with no more load than this, so that ten times it fits a lane.
const MAX_GRIP: i32 = 200 << SPEED_BITS;

#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    /// Works out the rows, once a tick.
    Prepare(&'a [ContactConstraint], &'a [SolverBody]),
    /// Applies the last substep's accumulated impulses.
    WarmStart,
    /// Solves, with a bias that pushes overlaps apart.
    SolveBiased,
    /// Brings the separations up to date with the bodies' moves.
    Measure,
    /// Does that, and solves with no bias.
    Relax,
}

/// `shift` is that of the substeps.
pub(super) fn run(pass: Pass<'_>, batches: &mut [Batch], integrator: &mut Integrator, shift: u32) {
    for batches in batches.chunk_by_mut(|a, b| a.is_serial == b.is_serial) {
        let is_serial = batches[0].is_serial;
        let kernel = PassKernel { pass, batches, integrator, shift };
        if is_serial { kernel.run_serially() } else { dispatch(kernel) }
    }
}

struct PassKernel<'a> {
    pass: Pass<'a>,
    batches: &'a mut [Batch],
    integrator: &'a mut Integrator,
    shift: u32,
}

impl Kernel for PassKernel<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        if L::COUNT == 1 { self.run_serially() } else { self.run_batches::<L>() }
    }
}

impl PassKernel<'_> {
    #[inline(never)]
    fn run_serially(self) {
        self.run_batches::<Scalar>();
    }

    #[inline(always)]
    fn run_batches<L: Lanes>(self) {
        for batch in self.batches {
            if batch.contents.has_second {
                run_batch::<L, true>(self.pass, batch, self.integrator, self.shift);
            } else {
                run_batch::<L, false>(self.pass, batch, self.integrator, self.shift);
            }
        }
    }
}

#[inline(always)]
fn run_batch<L: Lanes, const PAIR: bool>(
    pass: Pass<'_>,
    batch: &mut Batch,
    integrator: &mut Integrator,
    shift: u32,
) {
    let firsts = (0..batch.lane_count).step_by(L::COUNT);
    if let Pass::Prepare(contacts, bodies) = pass {
        let inertias = Inertias::of(batch, contacts, bodies);
        for first in firsts {
            let bodies = (&inertias, &integrator.velocities[..]);
            prepare::<L, PAIR>((&mut batch.columns, batch.contents), bodies, first);
        }
        return batch.invert_masses(contacts);
    }
    let (columns, contents) = (&mut batch.columns, batch.contents);
    for first in firsts {
        if let Pass::Measure | Pass::Relax = pass {
            measure::<L, PAIR>(columns, contents, &integrator.moved, first);
        }
        let mut sides = Sides::<L, PAIR>::gather(&integrator.velocities, &columns.bodies, first);
        match pass {
            Pass::WarmStart => warm_start(&mut sides, columns, contents, first),
            Pass::SolveBiased | Pass::Relax => {
                let is_biased = matches!(pass, Pass::SolveBiased);
                let load = solve_points(&mut sides, columns, contents, (is_biased, shift), first);
                solve_friction(&mut sides, columns, contents, load, first);
            }
            Pass::Prepare(..) | Pass::Measure => continue,
        }
        sides.scatter(&mut integrator.velocities, &columns.bodies);
    }
}

#[inline(always)]
fn measure<L: Lanes, const PAIR: bool>(
    columns: &mut Columns,
    contents: Contents,
    moved: &[Record],
    first: usize,
) {
    let moved = Sides::<L, PAIR>::gather(moved, &columns.bodies, first);
    let parted = moved.linear_speed(&columns.normal);
    for point in &mut columns.points[..contents.points] {
        let start = L::load(&point.start_separation, first);
        (start + parted + moved.spin_speed(&point.row)).store(&mut point.separation, first);
    }
}

/// The vector with these parts along the two tangents.
#[inline(always)]
fn across<L: Lanes>(tangents: &[Vector; 2], [u, v]: [L; 2], first: usize) -> Vec3<L> {
    let ([a, b, c], [x, y, z]) =
        (Vec3::<L>::load(&tangents[0], first).0, Vec3::<L>::load(&tangents[1], first).0);
    Vec3([
        L::narrow::<DIRECTION>(a.times(u) + x.times(v)),
        L::narrow::<DIRECTION>(b.times(u) + y.times(v)),
        L::narrow::<DIRECTION>(c.times(u) + z.times(v)),
    ])
}

#[inline(always)]
fn warm_start<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &Columns,
    contents: Contents,
    first: usize,
) {
    let mut load = L::splat(0);
    for point in &columns.points[..contents.points] {
        let impulse = L::load(&point.row.impulse, first);
        sides.turn(&point.row, impulse);
        load = load + impulse;
    }
    let mut impulse = Vec3::load(&columns.normal, first).scaled::<DIRECTION>(load);
    if contents.has_sliding {
        impulse = impulse.plus(across(
            &columns.tangents,
            turn_again(sides, &columns.sliding, first),
            first,
        ));
    }
    if contents.has_twist {
        turn_again(sides, &columns.twist, first);
    }
    if contents.has_rolling {
        turn_again(sides, &columns.rolling, first);
    }
    sides.push(&columns.shares, impulse);
}

/// Applies the angular part of the rows' impulses, and returns them.
#[inline(always)]
fn turn_again<L: Lanes, const PAIR: bool, const COUNT: usize>(
    sides: &mut Sides<L, PAIR>,
    friction: &FrictionRows<COUNT>,
    first: usize,
) -> [L; COUNT] {
    let mut impulses = [L::splat(0); COUNT];
    for (row, impulse) in friction.rows.iter().zip(&mut impulses) {
        *impulse = L::load(&row.impulse, first);
        sides.turn(row, *impulse);
    }
    impulses
}

/// Solves the rows that stop penetration. Returns the load: the sum of their impulses.
#[inline(always)]
fn solve_points<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &mut Columns,
    contents: Contents,
    (is_biased, shift): (bool, u32),
    first: usize,
) -> L {
    let (points, zero) = (&mut columns.points[..contents.points], L::splat(0));
    let mut before = zero;
    for point in &*points {
        before = before + L::load(&point.row.impulse, first);
    }
    let (mut load, mut linear) = (before, sides.linear_speed(&columns.normal));
    for point in points {
        // As the speed that closes it in one substep.
        let gap = within(L::load(&point.separation, first), L::splat(MAX_ROW_SPEED >> shift));
        let (gap, impulse) = (gap.shift_left(shift), L::load(&point.row.impulse, first));
        let (is_open, mut mass) = (gap.exceeds(zero), L::load(&point.mass, first));
        let mut bias = zero;
        if is_biased {
            bias = product::<L, SHARE>(gap, L::splat(BIAS_FACTOR)).max(L::splat(-MAX_BIAS_SPEED));
        } else {
            // A speculative contact that slowed the body now would rob it of its bounce.
            mass = is_open.and(L::splat(1).exceeds(impulse)).select(zero, mass);
        }
        let error = linear + sides.spin_speed(&point.row) + is_open.select(gap, bias);
        let error = within(error, L::load(&columns.max_error, first));
        let mut wanted = impulse - product::<L, MASS>(mass, error);
        if is_biased {
            wanted = is_open.select(wanted, product::<L, SHARE>(wanted, L::splat(FIRMNESS)));
        }
        let wanted = wanted.min(L::load(&columns.max_load, first) - load + impulse).max(zero);
        let change = wanted - impulse;
        wanted.store(&mut point.row.impulse, first);
        load = load + change;
        linear = linear + product::<L, SHARE>(change, L::load(&columns.inverse_mass, first));
        sides.turn(&point.row, change);
    }
    let normal = Vec3::load(&columns.normal, first);
    sides.push(&columns.shares, normal.scaled::<DIRECTION>(load - before));
    if !is_biased {
        let [high, low] = &mut columns.totals;
        (L::load(high, first) + load.shift_right(LOW_BITS)).store(high, first);
        (L::load(low, first) + load.and(L::splat((1 << LOW_BITS) - 1))).store(low, first);
    }
    load
}

/// Coulomb friction, against twisting, rolling and sliding.
#[inline(always)]
fn solve_friction<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &mut Columns,
    contents: Contents,
    load: L,
    first: usize,
) {
    let bounds = [load.min(L::splat(MAX_GRIP)), L::load(&columns.max_error, first)];
    if contents.has_twist {
        solve_rows(sides, &mut columns.twist, [L::splat(0)], bounds, first);
    }
    if contents.has_rolling {
        solve_rows(sides, &mut columns.rolling, [L::splat(0); 2], bounds, first);
    }
    if contents.has_sliding {
        let [u, v] = &columns.tangents;
        let linear = [sides.linear_speed(u), sides.linear_speed(v)];
        let changes = solve_rows(sides, &mut columns.sliding, linear, bounds, first);
        sides.push(&columns.shares, across(&columns.tangents, changes, first));
    }
}

/// Applies the angular part of the changes to the rows' impulses, and returns those changes.
#[inline(always)]
fn solve_rows<L: Lanes, const PAIR: bool, const COUNT: usize>(
    sides: &mut Sides<L, PAIR>,
    friction: &mut FrictionRows<COUNT>,
    linear_speeds: [L; COUNT],
    [load, max_error]: [L; 2],
    first: usize,
) -> [L; COUNT] {
    let zero = L::splat(0);
    let limit = product::<L, MASS>(load, L::load(&friction.coefficient, first));
    let (mut changes, mut spare, mut is_slipping) = ([zero; COUNT], limit, zero);
    for index in 0..COUNT {
        let row = &mut friction.rows[index];
        let error = within(linear_speeds[index] + sides.spin_speed(row), max_error);
        let impulse = L::load(&row.impulse, first);
        let wanted = impulse - product::<L, MASS>(L::load(&friction.mass, first), error);
        let wanted =
            if COUNT == 1 { within(wanted, limit) } else { wanted.and(limit.exceeds(zero)) };
        wanted.store(&mut row.impulse, first);
        is_slipping = is_slipping.min(wanted.abs().exceeds(spare));
        (changes[index], spare) = (zero - impulse, spare - wanted.abs());
    }
    if let [u, v] = &mut friction.rows[..]
        && is_slipping.any()
    {
        let mut limits = Column::default();
        limit.store(&mut limits, first);
        keep_within_circles([&mut u.impulse, &mut v.impulse], &limits, first..first + L::COUNT);
    }
    for (row, change) in friction.rows.iter().zip(&mut changes) {
        *change = *change + L::load(&row.impulse, first);
        sides.turn(row, *change);
    }
    changes
}

/// Lanes have no square root, and few contacts slip at a time, so this takes one lane at a time.
#[inline(never)]
fn keep_within_circles([u, v]: [&mut Column; 2], limits: &Column, lanes: core::ops::Range<usize>) {
    for lane in lanes {
        let kept = within_circle([u[lane].into(), v[lane].into()], limits[lane].into());
        (u[lane], v[lane]) = (kept[0] as i32, kept[1] as i32);
    }
}

/// Budget: each number is at most 2^31.
#[inline]
pub(super) fn within_circle([u, v]: [i64; 2], radius: i64) -> [i64; 2] {
    let square = (u * u) as u64 + (v * v) as u64;
    if square <= (radius * radius) as u64 {
        return [u, v];
    }
    let share = (radius << 30) / (root(square) + 1);
    [u * share / (1 << 30), v * share / (1 << 30)]
}
