//! Up to eight hinges, ball joints or fixed joints, stored as columns so that vector lanes can solve
//! them at once. The method is that of `general.rs`, in 32 bits.
//!
//! That is too few for a long lever, a needle or a violent blow. [`Fit::of`] turns away what it can
//! foresee, and a lane that still leaves its range is marked, so that the step can be made again.
//!
//! | Quantity | Step | Held within |
//! |---|---|---|
//! | speeds and impulses | 2^-22 m/s | 64 |
//! | errors, as the speed that closes them in a substep | 2^-19 m/s | 2,000 |
//! | lengths | those of [`Integrator::moved`] | 2^27 steps |
//! | levers and axes | 2^-29 | 2 |
//! | inverse masses | 2^-21 | 1/64 to 256 |
//! | the factor L | 2^-23 | 128 |

mod fit;
mod linearize;
mod solve;

use core::ops::Range;

use bytemuck::Zeroable;
use lockstride_simd::{Column, Kernel, Lanes, Scalar, WIDTH, dispatch};

pub(super) use self::fit::Fit;
use super::JointImpulses;
use super::constraint::{JointConstraint, Outcome};
use crate::body::motion::lanes::{ANGLE, Total, Vector, firsts};
use crate::body::motion::units::fine;
use crate::body::motion::{Integrator, Substeps};
use crate::math::{Fx, Vec3};
use crate::schema::PlainState;

const SPEED: i32 = 22;
const FACTOR: i32 = 23;
/// A speed or an impulse beyond this is out of range.
const MAX_SPEED: i32 = 64 << SPEED;
/// The speed at which a row may approach a limit that it lacks, or that is far off.
const NO_LIMIT: i32 = 4 * MAX_SPEED;

/// The first three rows hold the anchors together, and the rest are angular.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The twist and the swing are free.
    #[default]
    Ball,
    /// Two rows lock the swing, and the twist is free.
    Hinge,
    Fixed,
}

/// How many rows a kind locks. The kernels are compiled for each.
const BALL: usize = 3;
const HINGE: usize = 5;
const FIXED: usize = 6;

impl Kind {
    const fn locked(self) -> usize {
        match self {
            Self::Ball => BALL,
            Self::Hinge => HINGE,
            Self::Fixed => FIXED,
        }
    }
}

const fn row_count(locked: usize) -> usize {
    if locked == BALL { 5 } else { 6 }
}

/// One end, at the start of the tick. All but the rotation is zero for the static world.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Side {
    lever: Vector,
    /// Of its frame, in steps of 2^-30.
    rotation: [Column; 4],
    share: Column,
    /// The inverse inertia times the share: xx, yy, zz, xy, xz and yz.
    inertia: [Column; 6],
    /// The joint's radius over the body's, in steps of 2^-29.
    ratio: Column,
    /// The body's, as a length.
    radius: Column,
    /// 2^45 over that.
    inverse_radius: Column,
}

/// The lower and the upper limit of a free row.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Limits {
    angles: [Column; 2],
    /// Masks.
    is_set: [Column; 2],
}

/// What a tick begins with, and what it adds up.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(32))]
struct Columns {
    bodies: [Column<u32>; 2],
    sides: [Side; 2],
    /// The inverse inertia of the relative turn, at the joint's radius.
    inertia: [Column; 6],
    /// From the first anchor to the second.
    offset: Vector,
    /// The lesser of the bodies' radii, at which an angular row's speed is taken.
    radius: Column,
    /// Of the twist, and of a ball's swing.
    limits: [Limits; 2],
    motor_speed: Column,
    max_motor: Column,
    /// Of one substep, by row: that of a locked one, or of a free one's limits.
    impulses: [Column; 6],
    motor: Column,
    /// The linear impulse, the angular one, and that of the main row.
    totals: [Total; 7],
    main_speed: Column,
    /// A mask.
    has_overflowed: Column,
}

/// The rows for the bodies' present poses.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(32))]
struct Rows {
    levers: [Vector; 2],
    /// Of the angular rows.
    axes: [Vector; 3],
    /// How far each row is past where it should be held.
    errors: [Column; 6],
    /// By free row: the speeds that reach its lower and its upper limit in one substep, or zero.
    rooms: [[Column; 2]; 2],
    twist: Column,
    /// The lower triangle of the inverse mass matrix.
    inverse_masses: [[Column; 6]; 6],
    /// The same, factored. A locked row's column holds L, and the free rows' corner the Schur
    /// complement.
    matrix: [[Column; 6]; 6],
    masses: [Column; 6],
    /// At the start of the tick: the worst linear error, and the worst angular one.
    start_errors: [Column; 2],
}

#[derive(Clone, Debug)]
pub(super) struct JointBatch {
    columns: Columns,
    rows: Rows,
    kind: Kind,
    lane_count: usize,
    is_factored: bool,
    /// By lane: the index of its joint, its reduced mass and its radius.
    joints: [(u32, Fx, Fx); WIDTH],
}

impl Default for JointBatch {
    fn default() -> Self {
        let (columns, rows, kind) = (Columns::zeroed(), Rows::zeroed(), Kind::default());
        Self { columns, rows, kind, lane_count: 0, is_factored: false, joints: Default::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::body) enum Pass {
    WarmStart,
    /// With a bias against errors.
    Solve,
    Relax,
}

/// Some lanes of a batch, whose joints share no body.
#[derive(Clone, Debug)]
pub(super) struct Span {
    lanes: Range<usize>,
    mask: Column,
    /// The other lanes have the static world.
    bodies: [Column<u32>; 2],
}

impl JointBatch {
    pub(super) const fn len(&self) -> usize {
        self.lane_count
    }

    /// The filled lanes from `start` on.
    pub(super) fn span_from(&self, start: usize, integrator: &Integrator) -> Span {
        let (lanes, mut mask, mut bodies) =
            (start..self.lane_count, [0; WIDTH], self.columns.bodies);
        mask[lanes.clone()].fill(-1);
        bodies.iter_mut().for_each(|side| side[..start].fill(integrator.index_of(None)));
        Span { lanes, mask, bodies }
    }

    /// Empties it.
    pub(super) fn reset(&mut self, kind: Kind, integrator: &Integrator) {
        (self.columns, self.kind, self.lane_count) = (Columns::zeroed(), kind, 0);
        (self.columns.bodies, self.is_factored) = ([[integrator.index_of(None); WIDTH]; 2], false);
    }

    /// The index of each lane's joint, and whether that has left its range.
    pub(super) fn lanes(&self) -> impl Iterator<Item = (u32, bool)> {
        let lanes = self.joints.iter().zip(self.columns.has_overflowed).take(self.lane_count);
        lanes.map(|(joint, mask)| (joint.0, mask != 0))
    }

    /// Works out the rows for the bodies' present poses.
    pub(super) fn linearize(&mut self, integrator: &Integrator, substeps: &Substeps) {
        let count = self.lane_count;
        match self.kind {
            Kind::Ball => run(Linearize::<BALL>(self, integrator, substeps), count),
            Kind::Hinge => run(Linearize::<HINGE>(self, integrator, substeps), count),
            Kind::Fixed => run(Linearize::<FIXED>(self, integrator, substeps), count),
        }
    }

    /// After the first linearization.
    pub(super) fn keep_start_errors(&mut self) {
        let Rows { errors, start_errors, .. } = &mut self.rows;
        *start_errors = Default::default();
        for (row, errors) in errors[..row_count(self.kind.locked())].iter().enumerate() {
            for (worst, error) in start_errors[row / 3].iter_mut().zip(errors) {
                *worst = error.abs().max(*worst);
            }
        }
    }

    pub(super) fn solve(
        &mut self,
        pass: Pass,
        span: &Span,
        integrator: &mut Integrator,
        substeps: &Substeps,
    ) {
        let (count, work) = (span.lanes.len(), (pass, span, substeps));
        match self.kind {
            Kind::Ball => run(Solve::<BALL>(self, integrator, work), count),
            Kind::Hinge => run(Solve::<HINGE>(self, integrator, work), count),
            Kind::Fixed => run(Solve::<FIXED>(self, integrator, work), count),
        }
    }

    /// After the last substep.
    pub(super) fn finish(&self, joints: &mut [JointConstraint], substeps: &Substeps) {
        let (columns, rows, count) = (&self.columns, &self.rows, row_count(self.kind.locked()));
        let speed = |value: i64| Fx::from_raw(value << (32 - SPEED));
        for (lane, &(index, mass, radius)) in self.joints[..self.lane_count].iter().enumerate() {
            let impulse = |column: &Column| speed(i64::from(column[lane]) << substeps.level);
            let [x, y, z, a, b, c, main] = columns.totals.each_ref().map(|it| speed(it.of(lane)));
            let worst = |errors: &[Column]| {
                let sizes = errors.iter().map(|it| i64::from(it[lane]).abs());
                fine(sizes.max().unwrap_or(0)) / substeps.rate
            };
            joints[index as usize].outcome = Outcome {
                mass,
                radius,
                totals: (Vec3::new(x, y, z), Vec3::new(a, b, c), main),
                scale: radius,
                position: Fx::from_raw(i64::from(rows.twist[lane]) << (32 - ANGLE)),
                speed: speed(columns.main_speed[lane].into()),
                impulses: JointImpulses {
                    rigid: columns.impulses.each_ref().map(impulse),
                    motor: impulse(&columns.motor),
                    ..JointImpulses::blank()
                },
                errors: [
                    [worst(&rows.start_errors[..1]), worst(&rows.start_errors[1..])],
                    [worst(&rows.errors[..3]), worst(&rows.errors[3..count])],
                ],
            };
        }
    }
}

impl Columns {
    /// Marks the lanes in which `value` is over `limit`.
    #[inline(always)]
    fn check<L: Lanes>(&mut self, value: L, limit: L, first: usize) {
        let mask = L::load(&self.has_overflowed, first).or(value.exceeds(limit));
        mask.store(&mut self.has_overflowed, first);
    }
}

/// One joint is quicker without vectors.
fn run(kernel: impl Kernel, lane_count: usize) {
    if lane_count == 1 { run_scalar(kernel) } else { dispatch(Shared(kernel)) }
}

#[inline(never)]
fn run_scalar(kernel: impl Kernel) {
    kernel.run::<Scalar>();
}

/// Keeps a kernel's scalar code from being compiled twice.
struct Shared<K>(K);

impl<K: Kernel> Kernel for Shared<K> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        if const { L::COUNT == 1 } { run_scalar(self.0) } else { self.0.run::<L>() }
    }
}

struct Linearize<'a, const LOCKED: usize>(&'a mut JointBatch, &'a Integrator, &'a Substeps);

impl<const LOCKED: usize> Kernel for Linearize<'_, LOCKED> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(JointBatch { columns, rows, lane_count, is_factored, .. }, integrator, substeps) =
            self;
        for first in firsts::<L>(*lane_count) {
            let has_turned =
                linearize::measure::<L, LOCKED>(columns, rows, &integrator.moved, substeps, first);
            let mask = if *is_factored { has_turned } else { L::splat(-1) };
            if mask.any() {
                linearize::factor::<L, LOCKED>(columns, rows, mask, first);
            }
        }
        *is_factored = true;
    }
}

struct Solve<'a, const LOCKED: usize>(
    &'a mut JointBatch,
    &'a mut Integrator,
    (Pass, &'a Span, &'a Substeps),
);

impl<const LOCKED: usize> Kernel for Solve<'_, LOCKED> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(JointBatch { columns, rows, .. }, integrator, work @ (_, span, _)) = self;
        for step in span.lanes.start / L::COUNT..span.lanes.end.min(WIDTH).div_ceil(L::COUNT) {
            solve::solve::<L, LOCKED>(
                columns,
                rows,
                &mut integrator.velocities,
                work,
                step * L::COUNT,
            );
        }
    }
}
