//! The separating axis test (SAT), swept: chooses the normal between two flat-sided shapes.
//!
//! Plain SAT takes the axis of greatest separation now, so a box that slides toward a seam would
//! catch on the next triangle's edge. This takes the axis on which the shapes stay apart the
//! longest as they travel, which keeps the floor's normal.

use super::RelativeSweep;
use super::capsules::Segment;
use super::manifold::{ContactManifold, ContactPoint};
use crate::math::units::{ONE, Point, Unit};

/// A direction whose cosine with a face's normal is over this is taken as that face's: 8 degrees.
pub(super) const NEARLY_FLAT: i64 = ONE / 100 * 99;

/// The features of the two shapes that give an axis.
#[derive(Clone, Copy, Debug)]
pub(super) enum Feature {
    OwnFace(usize),
    OtherFace(usize),
    Edges { own: usize, other: usize },
}

impl Feature {
    /// For [`BestAxis::bar`].
    pub(super) const ANY_EDGES: Self = Self::Edges { own: 0, other: 0 };

    /// Nearly equal axes would take turns from tick to tick, and the body would jitter. So faces,
    /// which give more points, are favoured: this comes off an axis's separation.
    const fn handicap(self, slop: i64) -> i64 {
        match self {
            Self::OtherFace(_) => 0,
            Self::OwnFace(_) => slop / 16,
            Self::Edges { .. } => slop / 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Score {
    /// With the separation.
    Overlapping(i64),
    /// With the time until they overlap, in steps of 2^-20 ticks.
    Impact(i64),
    /// With the least separation during the tick.
    Apart(i64),
}

pub(super) struct BestAxis<'a> {
    sweep: &'a RelativeSweep,
    score: Score,
    separation: i64,
    pub(super) normal: Unit,
    pub(super) feature: Feature,
}

impl<'a> BestAxis<'a> {
    pub(super) const fn new(sweep: &'a RelativeSweep) -> Self {
        let (score, feature) = (Score::Overlapping(i64::MIN), Feature::OtherFace(0));
        Self { sweep, score, separation: 0, normal: Unit::UP, feature }
    }

    /// Tests one axis. `None` if it separates the shapes for the whole tick.
    #[inline]
    pub(super) fn test(&mut self, normal: Unit, separation: i64, feature: Feature) -> Option<()> {
        let (closing, slop) = (self.sweep.closing(normal), self.sweep.slop);
        if separation - closing > self.sweep.margin {
            return None;
        }
        let biased = separation - feature.handicap(slop);
        let score = if biased < -slop {
            Score::Overlapping(biased)
        } else if biased - closing < -slop {
            Score::Impact(((biased + slop) << 20) / closing)
        } else {
            Score::Apart(biased - closing)
        };
        if score > self.score {
            (self.score, self.separation, self.normal, self.feature) =
                (score, separation, normal, feature);
        }
        Some(())
    }

    /// What an axis of this kind must do to beat the best so far: after the first shape has travelled
    /// by the offset, its separation must be over the length. Needs one axis to have been tested.
    #[inline]
    pub(super) fn bar(&self, feature: Feature) -> (Point, i64) {
        let (shift, bar) = match self.score {
            Score::Overlapping(separation) => (Point::ZERO, separation),
            Score::Impact(time) => (self.sweep.after(time << 10), -self.sweep.slop),
            Score::Apart(separation) => (self.sweep.travel, separation),
        };
        (shift, bar + feature.handicap(self.sweep.slop))
    }

    /// The manifold where the shapes meet, from `manifold_after`, which takes the first shape's travel
    /// until then. `None` if they only cross the best axis's plane, and pass each other by.
    #[inline]
    pub(super) fn manifold(
        &self,
        manifold_after: impl Fn(Point) -> Option<ContactManifold>,
    ) -> Option<ContactManifold> {
        let (sweep, closing) = (self.sweep, self.sweep.closing(self.normal));
        let is_there = self.separation <= sweep.slop || closing == 0;
        let shift = if is_there { Point::ZERO } else { sweep.until(self.separation, closing) };
        let at_touch = manifold_after(shift);
        match self.score {
            Score::Impact(time) if !at_touch.as_ref().is_some_and(|it| self.is_whole(it)) => {
                // On a shallow path the shapes can reach the plane well before they reach each other.
                let at_overlap = manifold_after(sweep.after(time << 10));
                at_overlap.filter(|it| self.is_whole(it)).or(at_touch.filter(|_| is_there))
            }
            _ => at_touch,
        }
    }

    /// A face that won only by its favour may lie beside an overlap, and its manifold then lacks the
    /// depth. In that case `collide` is asked again, with a slop of zero, which favours nothing.
    #[inline]
    pub(super) fn or_unfavoured(
        &self,
        manifold: Option<ContactManifold>,
        sweep: &RelativeSweep,
        collide: impl FnOnce(&RelativeSweep) -> Option<ContactManifold>,
    ) -> Option<ContactManifold> {
        let is_overlapping = matches!(self.score, Score::Overlapping(_)) && sweep.slop > 0;
        if is_overlapping && !manifold.as_ref().is_some_and(|it| self.is_whole(it)) {
            return collide(&RelativeSweep { slop: 0, ..*sweep }).or(manifold);
        }
        manifold
    }

    /// Whether a manifold is about as deep as the best axis says that the shapes are.
    fn is_whole(&self, manifold: &ContactManifold) -> bool {
        let gap = manifold.min_separation() + manifold.shift.along(manifold.normal);
        gap <= self.separation + manifold.shift.along(self.normal) + self.sweep.slop
    }

    /// The manifold of two edges that gave the best axis. `flat` is that of a face which is
    /// [nearly](NEARLY_FLAT) at right angles to the axis: it has more points, and so holds steadier.
    pub(super) fn between_edges(
        &self,
        flat: Option<ContactManifold>,
        [own, other]: [Segment; 2],
        shift: Point,
    ) -> Option<ContactManifold> {
        if flat.as_ref().is_some_and(|it| self.is_whole(it)) {
            return flat;
        }
        let (normal, sweep) = (self.normal, self.sweep);
        let (arm, theirs) = own.nearest_pair(&other.moved(-shift));
        let separation = (arm - theirs).along(normal);
        // The lines of the two edges may cross where the edges do not.
        let aside = arm - theirs - normal.times(separation);
        let is_blocking = matches!(self.score, Score::Impact(_)) && self.separation > sweep.slop;
        let tolerance = if is_blocking { sweep.slop } else { sweep.margin };
        if (is_blocking || separation > -sweep.slop) && !aside.is_within(tolerance) {
            return flat;
        }
        ContactManifold::of((normal, shift), [ContactPoint { arm, separation }], sweep).or(flat)
    }
}

/// The direction at right angles to two edges. `None` if they are within 0.2 degrees of parallel,
/// when faces serve as well.
#[inline]
pub(super) fn across(a: Unit, b: Unit) -> Option<Unit> {
    let product = a.cross(b).as_point();
    if product.is_within(ONE / 256) {
        None
    } else {
        product.direction_and_length().map(|(unit, _)| unit)
    }
}
