//! Conservative advancement: follows a round body's travel to the time of impact, or to the closest
//! approach if there is no impact.
//!
//! The separation of two convex shapes is a convex function of time, and a contact's plane is a
//! tangent to it. A tangent from before the closest approach would block a path that misses.

use super::RelativeSweep;
use super::capsules::ClosestFeature;
use crate::math::units::{METRE, ONE, Point, div_ratio, times};

/// The search ends this near the touch. More would tilt the normal of a glancing one.
pub(super) const ARRIVED: i64 = METRE / 8192;
/// A head-on approach takes two iterations, and each further one halves a glancing approach's error.
const MAX_ITERATIONS: u32 = 20;
/// In steps of 2^-30 ticks. Forces carry a body further than its travel, so the plane must be clear
/// of more than that.
const HORIZON: i64 = ONE + ONE / 4;

/// The separation along one normal, as a straight line over time.
#[derive(Clone, Copy)]
struct Tangent {
    time: i64,
    separation: i64,
    /// In one tick. Negative after the closest approach.
    closing: i64,
}

impl Tangent {
    /// The least separation from the start of the tick until `end`.
    fn clearance(&self, end: i64) -> i64 {
        let worst = if self.closing > 0 { end } else { 0 };
        self.separation - times(self.closing, worst - self.time)
    }

    /// A guess at the closest approach, between this tangent and a later one. The secant of the slopes
    /// suits a smooth minimum, and the tangents' crossing a sharp one, so they take turns.
    fn toward(&self, later: &Self, is_secant: bool) -> i64 {
        let (span, bend) = (later.time - self.time, self.closing - later.closing);
        let gap = if is_secant {
            times(self.closing, span)
        } else {
            self.separation - later.separation - times(later.closing, span)
        };
        self.time + div_ratio(gap, bend).clamp(0, span)
    }
}

/// `nearest_after` takes how far the body has travelled. Returns its answer for the contact, with
/// that travel, or `None` if the shapes stay well apart.
#[inline]
pub(super) fn advance_to_impact<T>(
    sweep: &RelativeSweep,
    nearest_after: impl Fn(Point) -> ClosestFeature<T>,
) -> Option<(ClosestFeature<T>, Point)> {
    let (mut time, mut shift) = (0, Point::ZERO);
    let (mut before, mut after) = (Tangent { time, separation: 0, closing: 1 }, None);
    for iteration in 0..MAX_ITERATIONS {
        let nearest = nearest_after(shift);
        let (separation, closing) = (nearest.separation, -sweep.travel.along(nearest.normal));
        let tangent = Tangent { time, separation, closing };
        if tangent.clearance(ONE) > sweep.margin {
            return None;
        } else if separation <= ARRIVED || tangent.clearance(HORIZON) >= separation / 2 {
            return Some((nearest, shift));
        } else if closing > 0 {
            before = tangent;
        } else {
            after = Some(tangent);
        }
        time = match &after {
            Some(after) => before.toward(after, iteration % 2 == 0),
            None => (time + div_ratio(separation, closing)).min(HORIZON),
        };
        shift = sweep.after(time);
    }
    let shift = sweep.after(before.time);
    Some((nearest_after(shift), shift))
}
