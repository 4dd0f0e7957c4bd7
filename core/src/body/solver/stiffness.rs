//! Adaptive substeps: how many an island needs for its contacts to be stiff enough.
//!
//! A contact gives way by about the speed of its load times one substep. So a heavy body sinks into a
//! light one, and a tall column is as limp as a rope. Twice the substeps give a quarter of that. After
//! each step a contact asks for the level at which it would have stayed within its tolerance.

use super::contact::ContactConstraint;
use crate::body::motion::units::fine;
use crate::body::motion::{SolverBody, StepTiming, Strain};
use crate::math::units::METRE;

/// The most that a loaded contact may sag.
const MAX_SAG: i64 = METRE / 200;
/// Every flat contact is stiff enough for a column of this many bodies.
const MIN_COLUMN: i64 = 8;

impl ContactConstraint {
    /// After a step at `level`, in an island of `body_count` bodies.
    pub(super) fn strain(
        &self,
        bodies: &[SolverBody],
        (level, body_count): (u8, u32),
        timing: &StepTiming,
    ) -> Strain {
        let load: i64 = self.outcome.impulses.normal.iter().sum();
        if load == 0 && self.outcome.total == 0 {
            return Strain::default();
        }
        let side = usize::from(self.shares[1] > self.shares[0]);
        let lighter = &bodies[[Some(self.first), self.second][side].unwrap_or(self.first) as usize];
        let radius = lighter.extent.inner_radius;
        let mut tolerance = (radius / 25).min(MAX_SAG);
        if self.point_count > 2 && self.gives_way == [true; 2] {
            tolerance =
                tolerance.min(self.column_tolerance((lighter, side), load, body_count, timing));
        }
        // The spring's stiffness is 2.5 in these units. An impact in the last substep is not a load.
        let mean = fine(self.outcome.total) / timing.substeps;
        let sag = load.min(mean) * 2 / (5 * timing.rate);
        let lasting = Strain::ratio(sag, tolerance);
        // A contact with a limited force is meant to give way.
        let start = self.separations[..self.point_count].iter().fold(0, |least, &it| it.min(least));
        let sunk = if self.max_load.is_some() { 0 } else { start - self.outcome.separation };
        Strain {
            lasting,
            sudden: Strain::ratio(sunk, (radius / 8).min(4 * MAX_SAG)) << (2 * level),
        }
    }

    /// A column of n bodies of height h and half-width a buckles under its own weight once its lowest
    /// contact sags by 7.84 a² / (n² h), which is Greenhill's limit. This is a third of that.
    fn column_tolerance(
        &self,
        (body, side): (&SolverBody, usize),
        load: i64,
        body_count: u32,
        timing: &StepTiming,
    ) -> i64 {
        let borne = (load >> 8) * i64::from(self.shares[side] >> 8) >> 14;
        let weight = body.weight(timing);
        let count = if weight > 0 { (borne / weight).min(body_count.into()) } else { 0 };
        let [x, y, z] = self.levers[0][side].map(i64::from);
        let lever = (x * self.normal.x + y * self.normal.y + z * self.normal.z).abs() >> 29;
        let radius = body.extent.inner_radius;
        let half_height = ((body.extent.outer_radius * lever) >> 24).max(radius);
        radius * radius / half_height * 13 / (10 * count.clamp(MIN_COLUMN, 1 << 16).pow(2))
    }
}
