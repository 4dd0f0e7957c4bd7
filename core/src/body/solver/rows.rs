//! The arithmetic of sequential impulses on a batch's rows, where the solver spends its time.
//!
//! A lane's result depends on nothing in the other lanes, so every width gives the same bits.

use lockstride_simd::{Column, Lanes, Record};

use super::batch::{Columns, Contents, FrictionRows, LOW_BITS, Vector};
use super::lanes::{Sides, Vec3, product, within};
use crate::body::motion::Substeps;
use crate::body::motion::units::{
    DIRECTION, MASS, MAX_BIAS_SPEED, MAX_ROW_SPEED, SHARE, SPEED_BITS,
};
use crate::math::units::root;

// A contact is a soft constraint: a spring with a period of 2 pi substeps and a damping ratio of 6.
// Where the passes cannot keep up, as under a heavy load, the contact acts as a spring of another
// stiffness that the number of passes sets. This one must be the softer, or a sway would grow.
/// The share of an overlap that one substep removes.
const BIAS_FACTOR: i32 = (1 << SHARE) / 13;
/// The share of a row's impulse that the spring keeps in each pass.
const FIRMNESS: i32 = (1 << SHARE) / 14 * 13;
/// An overlap that is new in this tick may part at this speed.
const MIN_PUSH: i32 = (1 << SPEED_BITS) / 100;
/// Friction grips with no more load than this, so that ten times it fits a lane.
const MAX_GRIP: i32 = 200 << SPEED_BITS;

#[inline(always)]
pub(super) fn measure<L: Lanes, const PAIR: bool>(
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
pub(super) fn warm_start<L: Lanes, const PAIR: bool>(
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

/// A separation as the speed that closes it in one substep.
#[inline(always)]
fn speed_of<L: Lanes>(separation: L, substeps: &Substeps) -> L {
    within(separation, L::splat(MAX_ROW_SPEED >> substeps.shift)).shift_left(substeps.shift)
}

/// Solves the rows that stop penetration. Returns the load: the sum of their impulses.
#[inline(always)]
pub(super) fn solve_points<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &mut Columns,
    contents: Contents,
    (is_biased, substeps): (bool, &Substeps),
    first: usize,
) -> L {
    let (points, zero) = (&mut columns.points[..contents.points], L::splat(0));
    let mut before = zero;
    for point in &*points {
        before = before + L::load(&point.row.impulse, first);
    }
    let (mut load, mut linear) = (before, sides.linear_speed(&columns.normal));
    for index in 0..points.len() {
        // The point that is solved first takes the most, and would tilt a stack its own way.
        let point = &mut points[if is_biased { index } else { contents.points - 1 - index }];
        let (gap, impulse) = (
            speed_of(L::load(&point.separation, first), substeps),
            L::load(&point.row.impulse, first),
        );
        let (is_open, mut mass) = (gap.exceeds(zero), L::load(&point.mass, first));
        let (speed, max_error) =
            (linear + sides.spin_speed(&point.row), L::load(&columns.max_error, first));
        let wanted = if is_biased {
            // An overlap parts no faster at a high level than at the lowest. Or a stack that had
            // sagged would be thrown into the air when it stiffened.
            let start = speed_of(L::load(&point.start_separation, first), substeps);
            let push = product::<L, SHARE>(start, L::splat(BIAS_FACTOR >> substeps.level));
            let is_rigid = L::load(&columns.is_rigid, first);
            let push =
                is_rigid.select(zero, push.min(L::splat(-MIN_PUSH)).max(L::splat(-MAX_BIAS_SPEED)));
            let rigid = impulse
                - product::<L, MASS>(mass, within(speed + is_open.select(gap, push), max_error));
            let error = within(speed + product::<L, SHARE>(gap, L::splat(BIAS_FACTOR)), max_error);
            let soft =
                product::<L, SHARE>(impulse - product::<L, MASS>(mass, error), L::splat(FIRMNESS));
            is_open.min(is_rigid).select(rigid, soft.min(rigid))
        } else {
            // A speculative contact that slowed the body now would rob it of its bounce.
            mass = is_open.and(L::splat(1).exceeds(impulse)).select(zero, mass);
            impulse - product::<L, MASS>(mass, within(speed + gap.max(zero), max_error))
        };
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
pub(super) fn solve_friction<L: Lanes, const PAIR: bool>(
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
