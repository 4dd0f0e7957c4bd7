//! Bodies as the solver holds them: their mass, their velocities, and the integration of those.

mod extent;
mod gyroscopic;
mod integrator;
pub(super) mod lanes;
mod solver_body;
mod timing;
pub(super) mod units;

pub(crate) use extent::Extent;
pub(super) use integrator::Integrator;
pub(crate) use solver_body::{Displacement, SolverBody};
pub(crate) use timing::StepTiming;
pub(super) use timing::{Demand, Strain, Substeps};
