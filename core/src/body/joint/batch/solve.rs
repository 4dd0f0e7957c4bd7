//! Sequential impulses on a batch's blocks of rows.

use lockstride_simd::{Lanes, Record};

use super::linearize::symmetric;
use super::{Columns, FACTOR, FIXED, MAX_SPEED, Pass, Rows, SPEED, Span, row_count};
use crate::body::joint::drives;
use crate::body::motion::Substeps;
use crate::body::motion::lanes::{Vec3, product, ratio, within};
use crate::body::motion::units::{
    DIRECTION, INERTIA, MASS, MAX_BIAS_SPEED, RESPONSE, SHARE, SPEED_BITS,
};

/// How many more bits a speed has here than in the integrator.
const FINER: i32 = SPEED - SPEED_BITS as i32;
const LEAK: i32 = (drives::LEAK.raw() >> (32 - SHARE)) as i32;
const MIN_PUSH: i32 = (drives::MIN_PUSH.raw() >> (32 - SPEED_BITS)) as i32;

/// For each side, a velocity and a spin, in the integrator's steps.
type Velocities<L> = [[Vec3<L>; 2]; 2];

#[inline(always)]
pub(super) fn solve<L: Lanes, const LOCKED: usize>(
    columns: &mut Columns,
    rows: &Rows,
    records: &mut [Record],
    (pass, span, substeps): (Pass, &Span, &Substeps),
    first: usize,
) {
    // The other lanes of the batch are worked out too, and changed by nothing.
    let (zero, mask) = (L::splat(0), L::load(&span.mask, first));
    let overflows = L::load(&columns.has_overflowed, first);
    let mut velocities = [[Vec3([zero; 3]); 2]; 2];
    for (side, bodies) in velocities.iter_mut().zip(&span.bodies) {
        let [x, y, z, a, b, c, ..] = L::gather(records, bodies, first);
        *side = [Vec3([x, y, z]), Vec3([a, b, c])];
    }
    let changes = if pass == Pass::WarmStart {
        sums::<L, LOCKED>(columns, mask, first)
    } else {
        let speeds = speeds::<L, LOCKED>(columns, rows, &velocities, first);
        let biases = if pass == Pass::Solve {
            biases::<L, LOCKED>(columns, rows, substeps, first)
        } else {
            [zero; 6]
        };
        solve_block::<L, LOCKED>(columns, rows, [speeds, biases], mask, first)
    };
    mask.select(L::load(&columns.has_overflowed, first), overflows)
        .store(&mut columns.has_overflowed, first);
    let (linear, angular) =
        (Vec3([changes[0], changes[1], changes[2]]), torque::<L, LOCKED>(rows, changes, first));
    for (at, [velocity, spin]) in velocities.into_iter().enumerate() {
        let side = &columns.sides[at];
        let (ratio, mut torque) = (L::load(&side.ratio, first), angular);
        let moments = Vec3::<L>::load(&rows.levers[at], first).wide_cross(linear);
        for (part, moment) in torque.0.iter_mut().zip(moments) {
            *part = L::narrow::<DIRECTION>(moment + part.times(ratio));
        }
        let turned = torque.through::<{ INERTIA + FINER }>(symmetric(&side.inertia, first));
        // A product cannot be narrowed by 33 bits, so the share gives up its lowest.
        let share = L::load(&side.share, first).shift_right(FINER as u32);
        let pushed = linear.scaled::<SHARE>(share);
        let [Vec3([x, y, z]), Vec3([a, b, c])] = if at == 0 {
            [velocity.minus(pushed), spin.minus(turned)]
        } else {
            [velocity.plus(pushed), spin.plus(turned)]
        };
        L::scatter([x, y, z, a, b, c], records, &span.bodies[at], first);
    }
    if pass == Pass::Relax {
        let sums = sums::<L, LOCKED>(columns, mask, first);
        let [a, b, c] = torque::<L, LOCKED>(rows, sums, first).0;
        let parts = [sums[0], sums[1], sums[2], a, b, c, sums[LOCKED.min(5)]];
        for (total, part) in columns.totals.iter_mut().zip(parts) {
            total.add(part, first);
        }
    }
}

/// All that acts on each row.
#[inline(always)]
fn sums<L: Lanes, const LOCKED: usize>(columns: &Columns, mask: L, first: usize) -> [L; 6] {
    let mut sums = [L::splat(0); 6];
    for (row, sum) in sums.iter_mut().enumerate() {
        *sum = L::load(&columns.impulses[row], first);
        if row == LOCKED {
            *sum = *sum + L::load(&columns.motor, first);
        }
        *sum = sum.and(mask);
    }
    sums
}

/// That of the angular rows' impulses.
#[inline(always)]
fn torque<L: Lanes, const LOCKED: usize>(rows: &Rows, impulses: [L; 6], first: usize) -> Vec3<L> {
    let (zero, mut torque) = (L::splat(0), Vec3([L::splat(0); 3]));
    for (part, each) in torque.0.iter_mut().enumerate() {
        let mut sum = zero.times(zero);
        for (axis, &impulse) in rows.axes.iter().zip(&impulses[3..row_count(LOCKED)]) {
            sum = sum + L::load(&axis[part], first).times(impulse);
        }
        *each = L::narrow::<DIRECTION>(sum);
    }
    torque
}

#[inline(always)]
fn speeds<L: Lanes, const LOCKED: usize>(
    columns: &mut Columns,
    rows: &Rows,
    &[[a, a_spin], [b, b_spin]]: &Velocities<L>,
    first: usize,
) -> [L; 6] {
    const BITS: i32 = DIRECTION - FINER;
    let (mut speeds, relative) = ([L::splat(0); 6], b.minus(a));
    let fastest = relative.max_abs().max(a_spin.max_abs()).max(b_spin.max_abs());
    columns.check(fastest, L::splat(MAX_SPEED >> FINER), first);
    let own = a_spin.wide_cross(Vec3::load(&rows.levers[0], first));
    let other = b_spin.wide_cross(Vec3::load(&rows.levers[1], first));
    for row in 0..3 {
        speeds[row] =
            relative.0[row].shift_left(FINER as u32) + L::narrow::<BITS>(other[row] - own[row]);
    }
    let [own, other] = &columns.sides;
    let ratios = [L::splat(0) - L::load(&own.ratio, first), L::load(&other.ratio, first)];
    let turn = Vec3::mix::<BITS>([a_spin, b_spin], ratios);
    for (speed, axis) in speeds[3..row_count(LOCKED)].iter_mut().zip(&rows.axes) {
        *speed = L::narrow::<DIRECTION>(turn.dot(Vec3::load(axis, first)));
    }
    speeds
}

/// What the soft constraint adds to each row's speed: its error, less what its load accounts for.
#[inline(always)]
fn biases<L: Lanes, const LOCKED: usize>(
    columns: &mut Columns,
    rows: &Rows,
    substeps: &Substeps,
    first: usize,
) -> [L; 6] {
    let (zero, count) = (L::splat(0), row_count(LOCKED));
    let (mut biases, mut load, mut error) = ([zero; 6], zero, zero);
    for (row, bias) in biases[..count].iter_mut().enumerate() {
        let mut sum = zero.times(zero);
        for (other, impulse) in columns.impulses[..count].iter().enumerate() {
            let inverse_mass = &rows.inverse_masses[row.max(other)][row.min(other)];
            sum = sum + L::load(inverse_mass, first).times(L::load(impulse, first));
        }
        // In the integrator's steps, which have the range.
        let speed = L::narrow::<{ RESPONSE + FINER }>(sum);
        *bias = product::<L, { SHARE - FINER }>(speed, L::splat(LEAK));
        (load, error) = (load.max(speed.abs()), error.max(L::load(&rows.errors[row], first).abs()));
    }
    columns.check(load, L::splat(4 * (MAX_SPEED >> FINER)), first);
    let start = L::load(&rows.start_errors[0], first).max(L::load(&rows.start_errors[1], first));
    let push = product::<L, SHARE>(start, L::splat(LEAK >> substeps.level));
    let most = push.max(L::splat(MIN_PUSH)).min(L::splat(MAX_BIAS_SPEED))
        + product::<L, SHARE>(load, L::splat(LEAK));
    let (is_held_back, mut share) =
        (product::<L, SHARE>(error, L::splat(LEAK)).exceeds(most), L::splat(LEAK));
    if is_held_back.any() {
        share = is_held_back.select(ratio(most, error), share);
    }
    for (bias, error) in biases[..count].iter_mut().zip(&rows.errors) {
        *bias = *bias + product::<L, { SHARE - FINER }>(L::load(error, first), share);
    }
    biases
}

/// Updates the accumulated impulses, and returns the change on each row.
#[inline(always)]
fn solve_block<L: Lanes, const LOCKED: usize>(
    columns: &mut Columns,
    rows: &Rows,
    [mut speeds, biases]: [[L; 6]; 2],
    mask: L,
    first: usize,
) -> [L; 6] {
    let (zero, count, mut changes) = (L::splat(0), row_count(LOCKED), [L::splat(0); 6]);
    let mut largest = zero;
    // Forward substitution.
    for row in 0..count {
        let mut less = zero.times(zero);
        for (factor, &speed) in rows.matrix[row].iter().zip(&speeds[..row.min(LOCKED)]) {
            less = less + L::load(factor, first).times(speed);
        }
        largest = largest.max(speeds[row].abs());
        speeds[row] =
            speeds[row] + if row < LOCKED { biases[row] } else { zero } - L::narrow::<FACTOR>(less);
        largest = largest.max(speeds[row].abs());
    }
    if LOCKED != FIXED {
        let most = L::load(&columns.max_motor, first);
        if most.or(L::load(&columns.motor, first)).any() {
            let (old, main) = (L::load(&columns.motor, first), LOCKED.min(5));
            let error = speeds[main] - L::load(&columns.motor_speed, first);
            let impulse =
                mask.select(within(old - impulse_for(rows, main, error, first), most), old);
            impulse.store(&mut columns.motor, first);
            push::<L, LOCKED>(rows, (main, impulse - old), [&mut speeds, &mut changes], first);
            largest = largest.max(impulse.abs());
        }
    }
    // The limits come last, and so win. They are speculative.
    for row in LOCKED..count {
        let ([down, up], old) = (&rows.rooms[row - LOCKED], L::load(&columns.impulses[row], first));
        let (down, up) = (L::load(down, first), L::load(up, first));
        let down = down.exceeds(zero).select(down, biases[row]);
        let up = up.exceeds(zero).select(up, zero - biases[row]);
        let impulse = (old - impulse_for(rows, row, speeds[row] + down, first)).max(zero)
            + (old - impulse_for(rows, row, speeds[row] - up, first)).min(zero);
        let impulse = mask.select(impulse, old);
        impulse.store(&mut columns.impulses[row], first);
        push::<L, LOCKED>(rows, (row, impulse - old), [&mut speeds, &mut changes], first);
        largest = largest.max(impulse.abs());
    }
    if LOCKED != FIXED {
        mask.select(speeds[LOCKED.min(5)], L::load(&columns.main_speed, first))
            .store(&mut columns.main_speed, first);
    }
    // Back substitution.
    for pivot in (0..LOCKED).rev() {
        let mut later = zero.times(zero);
        for (entries, &change) in rows.matrix[pivot + 1..count].iter().zip(&changes[pivot + 1..]) {
            later = later + L::load(&entries[pivot], first).times(change);
        }
        changes[pivot] =
            zero - impulse_for(rows, pivot, speeds[pivot], first) - L::narrow::<FACTOR>(later);
        changes[pivot] = changes[pivot].and(mask);
        let impulse = L::load(&columns.impulses[pivot], first) + changes[pivot];
        impulse.store(&mut columns.impulses[pivot], first);
        largest = largest.max(impulse.abs());
    }
    columns.check(largest, L::splat(MAX_SPEED), first);
    changes
}

/// The impulse that would take away a row's speed, up to four times [`MAX_SPEED`].
#[inline(always)]
fn impulse_for<L: Lanes>(rows: &Rows, row: usize, speed: L, first: usize) -> L {
    let inverse_mass = L::load(&rows.matrix[row][row], first).min(L::splat(3 << (RESPONSE - 1)));
    let most = inverse_mass.shift_left((8 + SPEED - RESPONSE) as u32);
    product::<L, MASS>(L::load(&rows.masses[row], first), within(speed, most))
}

/// What an impulse on a free row does to the free rows' speeds.
#[inline(always)]
fn push<L: Lanes, const LOCKED: usize>(
    rows: &Rows,
    (row, impulse): (usize, L),
    [speeds, changes]: [&mut [L; 6]; 2],
    first: usize,
) {
    changes[row] = changes[row] + impulse;
    for (other, speed) in speeds[..row_count(LOCKED)].iter_mut().enumerate().skip(LOCKED) {
        let inverse_mass = L::load(&rows.matrix[row.max(other)][row.min(other)], first);
        *speed = *speed + product::<L, RESPONSE>(inverse_mass, impulse);
    }
}
