//! The passes over batches of contacts, each in the widest lanes that a batch allows.

use lockstride_simd::{Kernel, Lanes, Scalar, dispatch};

use super::batch::Batch;
use super::geometry::ContactGeometry;
use super::prepare::prepare;
use super::rows::{has_impulses, measure, solve_friction, solve_points, warm_start};
use super::sides::Sides;
use crate::body::motion::lanes::firsts;
use crate::body::motion::{Integrator, Substeps};

/// One kind of work on a batch. Each is a type, and so a function of its own, which keeps the compiler
/// quick.
pub(super) trait Pass: Copy {
    fn run<L: Lanes, const PAIR: bool>(self, batch: &mut Batch, integrator: &mut Integrator);
}

/// Works out the rows, once a tick.
#[derive(Clone, Copy)]
pub(super) struct Prepare<'a>(pub(super) &'a [ContactGeometry]);

/// Applies the last substep's accumulated impulses.
#[derive(Clone, Copy)]
pub(super) struct WarmStart;

/// Brings the separations up to date with the bodies' moves.
#[derive(Clone, Copy)]
pub(super) struct Measure;

/// Solves with a bias that pushes overlaps apart, or measures and then solves with none.
#[derive(Clone, Copy)]
pub(super) struct Solve<'a> {
    pub(super) substeps: &'a Substeps,
    pub(super) is_biased: bool,
}

pub(super) fn run(pass: impl Pass, batches: &mut [Batch], integrator: &mut Integrator) {
    for batches in batches.chunk_by_mut(|a, b| a.is_serial == b.is_serial) {
        let is_serial = batches[0].is_serial;
        let kernel = PassKernel { pass, batches, integrator };
        if is_serial { kernel.run_serially() } else { dispatch(kernel) }
    }
}

struct PassKernel<'a, P> {
    pass: P,
    batches: &'a mut [Batch],
    integrator: &'a mut Integrator,
}

impl<P: Pass> Kernel for PassKernel<'_, P> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        if const { L::COUNT == 1 } { self.run_serially() } else { self.run_batches::<L>() }
    }
}

impl<P: Pass> PassKernel<'_, P> {
    #[inline(never)]
    fn run_serially(self) {
        self.run_batches::<Scalar>();
    }

    #[inline(always)]
    fn run_batches<L: Lanes>(self) {
        for batch in self.batches {
            if batch.contents.has_second {
                self.pass.run::<L, true>(batch, self.integrator);
            } else {
                self.pass.run::<L, false>(batch, self.integrator);
            }
        }
    }
}

impl Pass for Prepare<'_> {
    #[inline(always)]
    fn run<L: Lanes, const PAIR: bool>(self, batch: &mut Batch, integrator: &mut Integrator) {
        for first in firsts::<L>(batch.lane_count) {
            prepare::<L, PAIR>(batch, self.0, integrator, first);
        }
    }
}

impl Pass for WarmStart {
    #[inline(always)]
    fn run<L: Lanes, const PAIR: bool>(self, batch: &mut Batch, integrator: &mut Integrator) {
        for first in firsts::<L>(batch.lane_count) {
            let (columns, velocities) = (&batch.columns, &mut integrator.velocities);
            if !has_impulses::<L>(columns, batch.contents, first) {
                continue;
            }
            let mut sides = Sides::<L, PAIR>::gather(velocities, &columns.bodies, first);
            warm_start(&mut sides, columns, batch.contents, first);
            sides.scatter(velocities, &columns.bodies);
        }
    }
}

impl Pass for Measure {
    #[inline(always)]
    fn run<L: Lanes, const PAIR: bool>(self, batch: &mut Batch, integrator: &mut Integrator) {
        for first in firsts::<L>(batch.lane_count) {
            measure::<L, PAIR>(&mut batch.columns, batch.contents, &integrator.moved, first);
        }
    }
}

impl Pass for Solve<'_> {
    #[inline(always)]
    fn run<L: Lanes, const PAIR: bool>(self, batch: &mut Batch, integrator: &mut Integrator) {
        for first in firsts::<L>(batch.lane_count) {
            let (columns, velocities) = (&mut batch.columns, &mut integrator.velocities);
            if !self.is_biased {
                measure::<L, PAIR>(columns, batch.contents, &integrator.moved, first);
            }
            let mut sides = Sides::<L, PAIR>::gather(velocities, &columns.bodies, first);
            let step = (self.is_biased, self.substeps);
            let [before, load] = solve_points(&mut sides, columns, batch.contents, step, first);
            // Speculative contacts that stay apart change nothing.
            if before.or(load).any() || has_impulses::<L>(columns, batch.contents, first) {
                solve_friction(&mut sides, columns, batch.contents, load, first);
                sides.scatter(velocities, &columns.bodies);
            }
        }
    }
}
