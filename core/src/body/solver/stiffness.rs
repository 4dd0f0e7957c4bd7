//! Adaptive substeps: how many an island needs for its contacts to be stiff enough.
//!
//! A contact gives way by about the speed of its load times one substep. So a heavy body sinks into a
//! light one, and a tall column is as limp as a rope. Twice the substeps give a quarter of that. After
//! each step a contact asks for the level at which it would have stayed within its tolerance.

use super::contact::ContactConstraint;
use super::geometry::{ContactGeometry, widened};
use crate::body::motion::units::fine;
use crate::body::motion::{SolverBody, StepTiming, Strain};
use crate::math::units::METRE;

/// The most that a loaded contact may sag.
const MAX_SAG: i64 = METRE / 100;
/// A ratio of masses.
const HEAVY: i32 = 4;
/// Every flat contact is stiff enough for a column of this many bodies.
const MIN_COLUMN: i64 = 8;
/// An island of more bodies is not taken for one column.
const MAX_COLUMN: u32 = 64;

impl ContactConstraint {
    /// After a step at `level`, in an island of `body_count` bodies.
    pub(super) fn strain(
        &self,
        (geometry, bodies): (&ContactGeometry, &[SolverBody]),
        (level, body_count): (u8, u32),
        timing: &StepTiming,
    ) -> Strain {
        if self.outcome.total == 0 {
            return Strain::default();
        }
        let (shares, impulses) = (geometry.shares, &self.outcome.impulses);
        let side = usize::from(shares[1] > shares[0]);
        let lighter = &bodies[[Some(self.first), self.second][side].unwrap_or(self.first) as usize];
        let radius = lighter.extent.inner_radius;
        let strain_of = |load: i64| {
            let mut tolerance = (radius / 20).min(MAX_SAG);
            if self.is_stacked() {
                let column =
                    self.column_tolerance((geometry, side), lighter, load, body_count, timing);
                tolerance = tolerance.min(column);
            }
            Strain::ratio(load / timing.rate, tolerance)
        };
        // An impact in the last substep is not a load.
        let last = impulses.normal.into_iter().map(i64::from).sum::<i64>() << impulses.exponent;
        let mut strain = Strain {
            lasting: strain_of(last.min(fine(self.outcome.total) / timing.substeps)),
            sudden: 0,
        };
        // A contact with a limited force is meant to give way.
        if self.max_load.is_none() {
            let is_uneven = self.gives_way == [true; 2] && shares[side] / HEAVY > shares[1 - side];
            let tolerance = if is_uneven { (radius / 8).min(2 * MAX_SAG) } else { radius / 4 };
            let sunk = Strain::ratio(i64::from(self.overlap) - self.outcome.separation, tolerance);
            let coming =
                self.coming_load((shares, bodies), (side, body_count), timing).map_or(0, strain_of);
            strain.sudden = coming.max(sunk << (2 * level));
        }
        strain
    }

    const fn is_stacked(&self) -> bool {
        self.point_count > 2 && self.gives_way[0] && self.gives_way[1]
    }

    /// The impulses take many ticks to grow to a great load, and meanwhile it would sink. So two are
    /// foreseen: a much heavier body that presses on the one at `side`, and a stack that has just
    /// appeared, which may be one column.
    fn coming_load(
        &self,
        (shares, bodies): ([i32; 2], &[SolverBody]),
        (side, body_count): (usize, u32),
        timing: &StepTiming,
    ) -> Option<i64> {
        let second = self.second.filter(|_| self.gives_way == [true; 2])?;
        if !self.is_new && shares[0] == shares[1] {
            return None;
        }
        let ratio = shares[side] / shares[1 - side].max(1);
        let (heavier, sign) = if side == 0 { (second, 1) } else { (self.first, -1) };
        let weight = || {
            (sign * bodies[heavier as usize].weight(timing).along_far(self.normal))
                .clamp(-1 << 32, 1 << 32)
        };
        if ratio >= HEAVY {
            return Some(weight().max(0) * i64::from(ratio.min(1 << 20)));
        }
        (self.is_new && self.is_stacked() && body_count <= MAX_COLUMN)
            .then(|| weight().abs() * i64::from(2 * body_count))
    }

    /// A column of n bodies of height h and half-width a buckles under its own weight once its lowest
    /// contact sags by 7.84 a² / (n² h), which is Greenhill's limit. This is a third of that.
    fn column_tolerance(
        &self,
        (geometry, side): (&ContactGeometry, usize),
        body: &SolverBody,
        load: i64,
        body_count: u32,
        timing: &StepTiming,
    ) -> i64 {
        let borne = ((load.min(1 << 44) >> 8) * i64::from(geometry.shares[side] >> 8)) >> 14;
        let weight = body.max_weight(timing);
        let count = if weight > 0 { (borne / weight).min(body_count.into()) } else { 0 };
        let lever = widened(geometry.points[0].levers[side]).along(self.normal).abs() >> 5;
        let radius = body.extent.inner_radius;
        let half_height = ((body.extent.outer_radius * lever) >> 24).max(radius);
        radius * radius / half_height * 13 / (10 * count.clamp(MIN_COLUMN, 1 << 16).pow(2))
    }
}
