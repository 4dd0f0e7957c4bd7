//! The arithmetic of sequential impulses on a batch's rows, where the solver spends its time.
//!
//! A lane's result depends on nothing in the other lanes, so every width gives the same bits.

use lockstride_simd::{Lanes, Record};

use super::batch::{Columns, Contents, FrictionRows, coupling_of};
use super::sides::{Sides, Turn};
use crate::body::motion::Substeps;
use crate::body::motion::lanes::{Vec3, Vector, direction, product, speed_of, within};
use crate::body::motion::units::{DIRECTION, MASS, MAX_BIAS_SPEED, RESPONSE, SHARE, SPEED_BITS};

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
fn across<L: Lanes>(tangents: &[Vector; 2], parts: [L; 2], first: usize) -> Vec3<L> {
    Vec3::mix::<DIRECTION>(
        [Vec3::load(&tangents[0], first), Vec3::load(&tangents[1], first)],
        parts,
    )
}

/// Whether any row of these lanes has an impulse.
#[inline(always)]
pub(super) fn has_impulses<L: Lanes>(columns: &Columns, contents: Contents, first: usize) -> bool {
    let mut all = L::load(&columns.twist.rows[0].impulse, first);
    for point in &columns.points[..contents.points] {
        all = all.or(L::load(&point.row.impulse, first));
    }
    for row in &columns.sliding.rows {
        all = all.or(L::load(&row.impulse, first));
    }
    if contents.has_rolling {
        for row in &columns.rolling.rows {
            all = all.or(L::load(&row.impulse, first));
        }
    }
    all.any()
}

#[inline(always)]
pub(super) fn warm_start<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &Columns,
    contents: Contents,
    first: usize,
) {
    let (mut load, mut turn) = (L::splat(0), Turn::none());
    for point in &columns.points[..contents.points] {
        let impulse = L::load(&point.row.impulse, first);
        sides.add_to(&mut turn, &point.row, impulse);
        load = load + impulse;
    }
    let mut impulse = Vec3::load(&columns.normal, first).scaled::<DIRECTION>(load);
    if contents.has_sliding {
        let parts = turn_again(sides, &mut turn, &columns.sliding, first);
        impulse = impulse.plus(across(&columns.tangents, parts, first));
    }
    if contents.has_twist {
        turn_again(sides, &mut turn, &columns.twist, first);
    }
    if contents.has_rolling {
        turn_again(sides, &mut turn, &columns.rolling, first);
    }
    sides.turn(turn);
    sides.push(&columns.shares, impulse);
}

/// Adds the rows' impulses to a turn, and returns them.
#[inline(always)]
fn turn_again<L: Lanes, const PAIR: bool, const COUNT: usize>(
    sides: &Sides<L, PAIR>,
    turn: &mut Turn<L>,
    friction: &FrictionRows<COUNT>,
    first: usize,
) -> [L; COUNT] {
    let mut impulses = [L::splat(0); COUNT];
    for (row, impulse) in friction.rows.iter().zip(&mut impulses) {
        *impulse = L::load(&row.impulse, first);
        sides.add_to(turn, row, *impulse);
    }
    impulses
}

/// Solves the rows that stop penetration. Returns the load, which is the sum of their impulses, before
/// and after.
#[inline(always)]
pub(super) fn solve_points<L: Lanes, const PAIR: bool>(
    sides: &mut Sides<L, PAIR>,
    columns: &mut Columns,
    contents: Contents,
    (is_biased, substeps): (bool, &Substeps),
    first: usize,
) -> [L; 2] {
    let (points, zero) = (&mut columns.points[..contents.points], L::splat(0));
    let (linear, mut before) = (sides.linear_speed(&columns.normal), zero);
    let (mut speeds, mut changes) = ([zero; 4], [zero; 4]);
    for (point, speed) in points.iter().zip(&mut speeds) {
        before = before + L::load(&point.row.impulse, first);
        *speed = linear + sides.spin_speed(&point.row);
    }
    let mut load = before;
    for step in 0..points.len() {
        // The point that is solved first takes the most, and would tilt a stack its own way.
        let (index, later) = if is_biased {
            (step, step + 1..contents.points)
        } else {
            (contents.points - 1 - step, 0..contents.points - 1 - step)
        };
        let point = &mut points[index];
        let (gap, impulse) = (
            speed_of(L::load(&point.separation, first), substeps),
            L::load(&point.row.impulse, first),
        );
        let (is_open, mut mass) = (gap.exceeds(zero), L::load(&point.mass, first));
        let (speed, max_error) = (speeds[index], L::load(&columns.max_error, first));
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
        if !change.or(load).any() {
            continue;
        }
        wanted.store(&mut point.row.impulse, first);
        (load, changes[index]) = (load + change, change);
        for other in later {
            let coupling = L::load(&columns.couplings[coupling_of(index, other)], first);
            speeds[other] = speeds[other] + product::<L, RESPONSE>(coupling, change);
        }
    }
    if before.or(load).any() {
        let mut turn = Turn::none();
        for (point, change) in points.iter().zip(changes) {
            sides.add_to(&mut turn, &point.row, change);
        }
        sides.turn(turn);
        let normal = Vec3::load(&columns.normal, first);
        sides.push(&columns.shares, normal.scaled::<DIRECTION>(load - before));
        if !is_biased {
            columns.total.add(load, first);
        }
    }
    [before, load]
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
        let wanted = [L::load(&u.impulse, first), L::load(&v.impulse, first)];
        let [along_u, along_v] = direction(wanted);
        let most = [product::<L, 30>(along_u, limit), product::<L, 30>(along_v, limit)];
        let is_over =
            wanted[0].abs().max(wanted[1].abs()).exceeds(most[0].abs().max(most[1].abs()));
        is_over.and(is_slipping).select(most[0], wanted[0]).store(&mut u.impulse, first);
        is_over.and(is_slipping).select(most[1], wanted[1]).store(&mut v.impulse, first);
    }
    let mut turn = Turn::none();
    for (row, change) in friction.rows.iter().zip(&mut changes) {
        *change = *change + L::load(&row.impulse, first);
        sides.add_to(&mut turn, row, *change);
    }
    sides.turn(turn);
    changes
}
