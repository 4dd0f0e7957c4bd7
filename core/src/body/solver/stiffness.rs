//! Adaptive substeps: how many an island needs for its contacts to be stiff enough.
//!
//! A contact gives way by about the speed of its load times one substep. So a heavy body sinks into a
//! light one, and a tall column is as limp as a rope. Twice the substeps give a quarter of that. After
//! each step a contact asks for the level at which it would have stayed within its tolerance.

use super::contact::ContactConstraint;
use crate::body::arithmetic::dot;
use crate::body::motion::units::fine;
use crate::body::motion::{SolverBody, StepTiming, Strain};
use crate::math::units::METRE;

/// The most that a loaded contact may sag.
const MAX_SAG: i64 = METRE / 200;
/// A ratio of masses.
const HEAVY: i32 = 4;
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
        // An impact in the last substep is not a load.
        let load = load.min(fine(self.outcome.total) / timing.substeps);
        let sag = |load: i64| Strain::ratio(load / timing.rate, tolerance);
        let mut strain = Strain { lasting: sag(load), sudden: 0 };
        // A contact with a limited force is meant to give way.
        if self.max_load.is_none() {
            let start =
                self.separations[..self.point_count].iter().fold(0, |least, &it| it.min(least));
            let sunk =
                Strain::ratio(start - self.outcome.separation, (radius / 8).min(4 * MAX_SAG));
            strain.sudden = (sunk << (2 * level)).max(sag(self.coming_load(bodies, side, timing)));
        }
        strain
    }

    /// The weight of a much heavier body that presses on the one at `side`. The impulses take many
    /// ticks to grow to that, and meanwhile it would sink.
    fn coming_load(&self, bodies: &[SolverBody], side: usize, timing: &StepTiming) -> i64 {
        let ratio = self.shares[side] / self.shares[1 - side].max(1);
        match self.second.filter(|_| self.gives_way == [true; 2] && ratio >= HEAVY) {
            Some(second) => {
                let (heavier, sign) = if side == 0 { (second, 1) } else { (self.first, -1) };
                let weight = sign * dot(bodies[heavier as usize].weight(timing), self.normal);
                weight.clamp(0, 1 << 32) * i64::from(ratio.min(1 << 20))
            }
            None => 0,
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
        let weight = body.weight(timing).max_abs();
        let count = if weight > 0 { (borne / weight).min(body_count.into()) } else { 0 };
        let [x, y, z] = self.levers[0][side].map(i64::from);
        let lever = (x * self.normal.x + y * self.normal.y + z * self.normal.z).abs() >> 29;
        let radius = body.extent.inner_radius;
        let half_height = ((body.extent.outer_radius * lever) >> 24).max(radius);
        radius * radius / half_height * 13 / (10 * count.clamp(MIN_COLUMN, 1 << 16).pow(2))
    }
}
