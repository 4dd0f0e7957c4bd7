//! A character's measurements in the narrow phase's formats, and the controller's tolerances.

use super::settings::{MAX_HEIGHT, MAX_RADIUS, MIN_RADIUS};
use super::state::Character;
use crate::collision::units::{METRE, ONE, Point, Unit};
use crate::collision::{Figure, Surface};
use crate::math::Fx;

/// A pose is clear when nothing is this far into its skin: 4 micrometres, a few times the rounding
/// in a distance. More would stall slow slides along walls.
pub(super) const OVERLAP: i64 = METRE >> 18;
/// Heights and positions this close count as the same: 0.12 mm, several times the snapping of a
/// vertex. Less would make the step limit exclusive for some heights.
pub(super) const SLACK: i64 = METRE >> 13;

/// Every field is within its limits, whatever bytes the character held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gauge {
    pub(super) radius: i64,
    /// The radius and the skin: how far the axis stays from surfaces.
    pub(super) reach: i64,
    /// The length of the axis, between the centres of the caps.
    pub(super) length: i64,
    pub(super) step: i64,
    pub(super) snap: i64,
    /// A normal that rises at least this much is gentle.
    pub(super) gentle_normal_y: i64,
    /// Of the slope limit, in steps of 2^-24.
    tangent: i64,
}

fn clamped(metres: Fx, least: Fx, most: Fx) -> i64 {
    // Never negative, so halves round up as in `length_of`, without its wide sum.
    (metres.raw().max(least.raw()).min(most.raw()) + 128) >> 8
}

impl Gauge {
    pub(super) fn of(character: &Character) -> Self {
        let radius = clamped(character.radius, MIN_RADIUS, MAX_RADIUS);
        let length = Self::axis_length(character, character.height);
        Self {
            radius,
            reach: radius + clamped(character.skin, Fx::ZERO, MAX_RADIUS).min(radius),
            length,
            // No higher than the centre of the head, so that poses before and after a step overlap.
            step: clamped(character.step_height, Fx::ZERO, MAX_HEIGHT).min(length + radius),
            snap: clamped(character.snap_distance, Fx::ZERO, MAX_HEIGHT),
            gentle_normal_y: i64::from(character.slope_cosine).clamp(ONE / 16, ONE),
            tangent: i64::from(character.slope_tangent).min(12 << 24),
        }
    }

    pub(super) fn axis_length(character: &Character, height: Fx) -> i64 {
        let radius = clamped(character.radius, MIN_RADIUS, MAX_RADIUS);
        let length = (clamped(height, Fx::ZERO, MAX_HEIGHT) - 2 * radius).max(0);
        if character.is_sphere == 0 { length } else { 0 }
    }

    /// The longest substep. It is too short to take the axis through any surface, or to meet one
    /// from the wrong side.
    pub(super) const fn stride(&self) -> i64 {
        self.radius / 4
    }

    /// The most that walkable ground rises or falls over a distance of up to a few radii.
    pub(super) const fn climb(&self, distance: i64) -> i64 {
        ((distance * self.tangent) >> 24) + SLACK
    }

    /// The most that a grounded character follows the ground down over that distance.
    pub(super) fn drop(&self, distance: i64) -> i64 {
        if self.snap == 0 { SLACK } else { self.climb(distance).max(self.snap + SLACK) }
    }

    pub(super) const fn is_gentle(&self, normal: Unit) -> bool {
        normal.y() >= self.gentle_normal_y
    }

    /// From a character's position to the centre of its lower cap.
    pub(super) const fn centre_offset(&self, character: &Character) -> i64 {
        if character.is_sphere == 0 { self.radius } else { 0 }
    }

    pub(super) fn figure(&self, character: &Character) -> Figure {
        let centre =
            Point::of(character.position).clamped_to_world().raised(self.centre_offset(character));
        Figure {
            centre,
            length: self.length,
            radius: self.radius,
            skin: self.reach - self.radius,
            surface: Surface { layer: character.layer, tag: character.tag },
            mask: character.mask,
        }
    }
}
