//! A batch's rows for its bodies' present poses, and their LDL factorisation.

use lockstride_simd::{Column, Lanes, Record};

use super::{BALL, Columns, FACTOR, FIXED, Limits, NO_LIMIT, Rows, SPEED, Side, row_count};
use crate::body::motion::Substeps;
use crate::body::motion::lanes::{ANGLE, PI, Vec3, atan2, direction, product, ratio, speed_of};
use crate::body::motion::units::{DIRECTION, INERTIA, MASS, MAX_ROW_SPEED, RESPONSE, SPEED_BITS};

const ONE: i32 = 1 << 30;
/// The least inverse mass.
const MIN_PIVOT: i32 = 1 << (RESPONSE - 6);
/// A turn of 2 to the minus this, in radians, changes an inverse mass by a few percent at most.
const SMALL_TURN_BITS: u32 = 8;

/// A unit quaternion, in steps of 2^-30.
#[derive(Clone, Copy)]
struct Quat<L>(Vec3<L>, L);

impl<L: Lanes> Quat<L> {
    /// About `half`'s direction by twice its length, which is under 1.3.
    #[inline(always)]
    fn by(half: Vec3<L>) -> Self {
        let square = L::narrow::<30>(half.dot(half));
        let (mut sine, mut cosine) = (L::splat(ONE / 5040), L::splat(ONE / 40_320));
        for term in [ONE / 120, ONE / 6, ONE] {
            sine = L::splat(term) - product::<L, 30>(sine, square);
        }
        for term in [ONE / 720, ONE / 24, ONE / 2, ONE] {
            cosine = L::splat(term) - product::<L, 30>(cosine, square);
        }
        Self(half.scaled::<30>(sine), cosine)
    }

    /// This rotation followed by `next`.
    #[inline(always)]
    fn then(self, next: Self) -> Self {
        let (Self(a, aw), Self(b, bw), mut vector) = (next, self, next.0);
        for (axis, across) in a.wide_cross(b).into_iter().enumerate() {
            vector.0[axis] = L::narrow::<30>(aw.times(b.0[axis]) + bw.times(a.0[axis]) + across);
        }
        Self(vector, L::narrow::<30>(aw.times(bw) - a.dot(b)))
    }

    /// How far it moves the end of a lever.
    #[inline(always)]
    fn swing(self, lever: Vec3<L>) -> Vec3<L> {
        let mut moved = self.0.cross::<30>(lever);
        for (axis, across) in self.0.wide_cross(moved).into_iter().enumerate() {
            moved.0[axis] = L::narrow::<29>(self.1.times(moved.0[axis]) + across);
        }
        moved
    }

    /// Where it takes x, y and z, in steps of 2^-29.
    #[inline(always)]
    fn axes(self) -> [Vec3<L>; 3] {
        let (Self(Vec3([x, y, z]), w), one) = (self, L::splat(1 << DIRECTION));
        let (xx, yy, zz) = (x.times(x), y.times(y), z.times(z));
        let (xy, xz, yz) = (x.times(y), x.times(z), y.times(z));
        let (xw, yw, zw) = (x.times(w), y.times(w), z.times(w));
        [
            Vec3([
                one - L::narrow::<30>(yy + zz),
                L::narrow::<30>(xy + zw),
                L::narrow::<30>(xz - yw),
            ]),
            Vec3([
                L::narrow::<30>(xy - zw),
                one - L::narrow::<30>(xx + zz),
                L::narrow::<30>(yz + xw),
            ]),
            Vec3([
                L::narrow::<30>(xz + yw),
                L::narrow::<30>(yz - xw),
                one - L::narrow::<30>(xx + yy),
            ]),
        ]
    }
}

/// Finds each row's axis and error, as `rows.rs` does. Returns a mask of the lanes in which a body has
/// turned too far for the factors that the tick began with.
#[inline(always)]
pub(super) fn measure<L: Lanes, const LOCKED: usize>(
    columns: &mut Columns,
    rows: &mut Rows,
    moved: &[Record],
    substeps: &Substeps,
    first: usize,
) -> L {
    let (zero, mut offset) = (L::splat(0), Vec3::<L>::load(&columns.offset, first));
    let (mut frames, mut has_turned) = ([Quat(offset, zero); 2], zero);
    for (at, frame) in frames.iter_mut().enumerate() {
        let [x, y, z, a, b, c, ..] = L::gather(moved, &columns.bodies[at], first);
        let (spun, radius) = (Vec3([a, b, c]), L::load(&columns.sides[at].radius, first));
        columns.check(spun.max_abs(), radius + radius.shift_right(1), first);
        has_turned = has_turned.or(spun.max_abs().exceeds(radius.shift_right(SMALL_TURN_BITS)));
        let Side { lever, rotation: [i, j, k, w], inverse_radius, .. } = &columns.sides[at];
        let turn = Quat::by(spun.scaled::<16>(L::load(inverse_radius, first)));
        let lever = Vec3::load(lever, first);
        let swing = turn.swing(lever);
        lever.plus(swing).store(&mut rows.levers[at], first);
        let travel = Vec3([x, y, z]).plus(swing.scaled::<DIRECTION>(radius));
        offset = if at == 0 { offset.minus(travel) } else { offset.plus(travel) };
        let start = Vec3([L::load(i, first), L::load(j, first), L::load(k, first)]);
        *frame = Quat(start, L::load(w, first)).then(turn);
    }
    let relative = frames[1].then(Quat(Vec3([zero; 3]).minus(frames[0].0), frames[0].1));
    let ([x, y, z], radius) = (frames[0].axes(), L::load(&columns.radius, first));
    let is_negative = zero.exceeds(relative.1);
    let mut turn = relative.0;
    for part in &mut turn.0 {
        *part = is_negative.select(zero - *part, *part);
    }

    let mut errors = [offset.0[0], offset.0[1], offset.0[2], zero, zero, zero];
    let mut axes = [x, y, z];
    if LOCKED == FIXED {
        errors[3..].copy_from_slice(&turn.scaled::<29>(radius).0);
    } else {
        // The second frame's axis, in the first's coordinates.
        let [along, up, aside] = relative.axes()[0].0;
        let twist = atan2(turn.0[0], relative.1.abs()).shift_left(1);
        let twist = nearest_turn(twist, &columns.limits[0], first);
        twist.store(&mut rows.twist, first);
        let rooms = &mut rows.rooms;
        errors[LOCKED] = bound((twist, radius), &columns.limits[0], &mut rooms[0], substeps, first);
        if LOCKED == BALL {
            // Past a swing of 120 degrees the twist's axis is too long.
            columns.check(zero - along, L::splat(1 << (DIRECTION - 1)), first);
            let inverse = ratio(L::splat(ONE / 4), along + L::splat(1 << DIRECTION));
            let lean = [product::<L, 29>(up, inverse), product::<L, 29>(aside, inverse)];
            let [u, v] = direction([up, aside]);
            let swing = atan2(L::narrow::<30>(up.times(u) + aside.times(v)), along);
            axes[0] = x.plus(Vec3::mix::<DIRECTION>([y, z], lean));
            axes[1] = Vec3::mix::<30>([z, y], [u, zero - v]);
            errors[4] = bound((swing, radius), &columns.limits[1], &mut rooms[1], substeps, first);
            // On a narrow cone even a small turn takes the swing's axis far round.
            let Limits { angles: [_, cone], is_set: [_, has_cone] } = &columns.limits[1];
            let is_narrow = L::splat(1 << (ANGLE - 3)).exceeds(L::load(cone, first));
            has_turned = has_turned.or(is_narrow.and(L::load(has_cone, first)));
        } else {
            errors[3] = product::<L, DIRECTION>(zero - aside, radius);
            errors[4] = product::<L, DIRECTION>(up, radius);
            axes = [y, z, x];
        }
    }
    let mut worst = zero;
    for (error, column) in errors[..row_count(LOCKED)].iter().zip(&mut rows.errors) {
        speed_of(*error, substeps).store(column, first);
        worst = worst.max(error.abs());
    }
    columns.check(worst, L::splat(MAX_ROW_SPEED >> substeps.shift), first);
    for (axis, column) in axes[..row_count(LOCKED) - 3].iter().zip(&mut rows.axes) {
        axis.store(column, first);
    }
    has_turned
}

/// The same direction, within half a turn of the middle of the limits.
#[inline(always)]
fn nearest_turn<L: Lanes>(angle: L, limits: &Limits, first: usize) -> L {
    let middle =
        (L::load(&limits.angles[0], first) + L::load(&limits.angles[1], first)).shift_right(1);
    let (off, turn) = (angle - middle, L::splat(2 * PI));
    angle - turn.and(off.exceeds(L::splat(PI))) + turn.and(L::splat(-PI).exceeds(off))
}

/// Finds a free row's rooms, and returns how far it is past a limit.
#[inline(always)]
fn bound<L: Lanes>(
    (angle, radius): (L, L),
    limits: &Limits,
    rooms: &mut [Column; 2],
    substeps: &Substeps,
    first: usize,
) -> L {
    const FINER: u32 = SPEED as u32 - SPEED_BITS;
    let (zero, mut past) = (L::splat(0), [L::splat(0); 2]);
    let angles =
        [angle - L::load(&limits.angles[0], first), L::load(&limits.angles[1], first) - angle];
    for end in 0..2 {
        let is_set = L::load(&limits.is_set[end], first);
        let gap = is_set.select(product::<L, ANGLE>(angles[end], radius), L::splat(i32::MAX));
        let room = gap.max(zero).min(L::splat(NO_LIMIT >> (FINER + substeps.shift)));
        room.shift_left(FINER + substeps.shift).store(&mut rooms[end], first);
        past[end] = gap.min(zero);
    }
    past[0] - past[1]
}

/// The rows of a symmetric matrix.
#[inline(always)]
pub(super) fn symmetric<L: Lanes>(
    [xx, yy, zz, xy, xz, yz]: &[Column; 6],
    first: usize,
) -> [Vec3<L>; 3] {
    let (xy, xz, yz) = (L::load(xy, first), L::load(xz, first), L::load(yz, first));
    [
        Vec3([L::load(xx, first), xy, xz]),
        Vec3([xy, L::load(yy, first), yz]),
        Vec3([xz, yz, L::load(zz, first)]),
    ]
}

#[inline(always)]
fn store_where<L: Lanes>(mask: L, value: L, column: &mut Column, first: usize) {
    mask.select(value, L::load(column, first)).store(column, first);
}

/// Makes the inverse mass matrix, and factors it as `block.rs` does, in the lanes of a mask.
#[inline(always)]
pub(super) fn factor<L: Lanes, const LOCKED: usize>(
    columns: &Columns,
    rows: &mut Rows,
    mask: L,
    first: usize,
) {
    const RESPONDING: i32 = INERTIA + DIRECTION - RESPONSE;
    let (zero, count) = (L::splat(0), row_count(LOCKED));
    let levers = [Vec3::<L>::load(&rows.levers[0], first), Vec3::load(&rows.levers[1], first)];
    // By linear row and side: the spin that a unit impulse gives.
    let mut responses = [[Vec3([zero; 3]); 2]; 3];
    for at in 0..2 {
        for (part, inertia) in
            symmetric::<L>(&columns.sides[at].inertia, first).into_iter().enumerate()
        {
            for (row, each) in inertia.cross::<RESPONDING>(levers[at]).0.into_iter().enumerate() {
                responses[row][at].0[part] = each;
            }
        }
    }
    let ratios = [L::load(&columns.sides[0].ratio, first), L::load(&columns.sides[1].ratio, first)];
    let matrix = &mut rows.inverse_masses;
    for (row, spins) in responses.into_iter().enumerate() {
        let (own, other) = (spins[0].wide_cross(levers[0]), spins[1].wide_cross(levers[1]));
        for column in 0..row + 1 {
            // The two shares add up to one.
            let linear = L::splat(i32::from(row == column) << RESPONSE);
            let entry = L::narrow::<DIRECTION>(own[column] + other[column]) + linear;
            store_where(mask, entry, &mut matrix[row][column], first);
        }
        let turn = Vec3::mix::<DIRECTION>(spins, ratios);
        for (axis, entries) in rows.axes.iter().zip(&mut matrix[3..count]) {
            let entry = L::narrow::<DIRECTION>(turn.dot(Vec3::load(axis, first)));
            store_where(mask, entry, &mut entries[row], first);
        }
    }
    let inertia = symmetric::<L>(&columns.inertia, first);
    for (row, entries) in matrix[3..count].iter_mut().enumerate() {
        let turn = Vec3::<L>::load(&rows.axes[row], first).through::<RESPONDING>(inertia);
        for (axis, entry) in rows.axes.iter().zip(&mut entries[3..4 + row]) {
            store_where(
                mask,
                L::narrow::<DIRECTION>(turn.dot(Vec3::load(axis, first))),
                entry,
                first,
            );
        }
    }

    // By Crout's method, which rounds each entry once. These are L's entries times their pivots.
    let mut scaled = [[zero; 6]; 6];
    for pivot in 0..count {
        for row in pivot..count {
            let mut less = zero.times(zero);
            for (factor, &above) in rows.matrix[row].iter().zip(&scaled[pivot][..pivot.min(LOCKED)])
            {
                less = less + L::load(factor, first).times(above);
            }
            scaled[row][pivot] =
                L::load(&rows.inverse_masses[row][pivot], first) - L::narrow::<FACTOR>(less);
        }
        let inverse_mass = scaled[pivot][pivot].max(L::splat(MIN_PIVOT));
        let mass = ratio(L::splat(MIN_PIVOT), inverse_mass);
        inverse_mass.store(&mut rows.matrix[pivot][pivot], first);
        mass.store(&mut rows.masses[pivot], first);
        for (entries, scaled) in rows.matrix[..count].iter_mut().zip(&scaled).skip(pivot + 1) {
            const BITS: i32 = RESPONSE + MASS - FACTOR;
            let entry = if pivot < LOCKED {
                product::<L, BITS>(scaled[pivot], mass)
            } else {
                scaled[pivot]
            };
            entry.store(&mut entries[pivot], first);
        }
    }
}
