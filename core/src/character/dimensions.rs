//! A character's dimensions in the narrow phase's formats, and the controller's tolerances.

use super::settings::{MAX_HEIGHT, MAX_RADIUS, MIN_RADIUS};
use super::state::Character;
use crate::collision::{Aabb, CharacterProxy, QueryVolume, Surface};
use crate::math::units::{METRE, ONE, Point, Unit};
use crate::math::{Fx, Vec3};

/// A pose is clear when nothing is this far into its skin: 4 micrometres, a few times the rounding
/// in a distance. More would stall slow slides along walls.
pub(super) const PENETRATION_TOLERANCE: i64 = METRE >> 18;
/// Heights and positions this close count as the same: 0.12 mm, several times the snapping of a
/// vertex. Less would make the step limit exclusive for some heights.
pub(super) const POSITION_TOLERANCE: i64 = METRE >> 13;

/// Lengths are in 2^-24 m. Every field is within its limits, whatever bytes the character held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dimensions {
    pub(super) radius: i64,
    /// The radius and the skin: how far the axis stays from surfaces.
    pub(super) outer_radius: i64,
    /// The length of the axis, between the centres of the caps.
    pub(super) length: i64,
    pub(super) step_height: i64,
    pub(super) snap_distance: i64,
    /// A normal with at least this much y is within the slope limit: the limit's cosine, in 2^-30.
    pub(super) min_walkable_y: i64,
    /// The tangent of the slope limit, in 2^-24.
    slope_tangent: i64,
}

/// `length_of` for a length that is never negative, which is cheaper.
const fn rounded(metres: Fx) -> i64 {
    (metres.raw() + 128) >> 8
}

/// The radius, height, skin, step height and snap distance, each within its limits.
#[inline(always)]
fn lengths_of(character: &Character) -> [Fx; 5] {
    let Character { radius, height, skin, step_height, snap_distance, .. } = *character;
    // Each limit is over 4 m, so one test serves for nearly every character.
    let over_least = radius.raw().wrapping_sub(MIN_RADIUS.raw());
    if (over_least | height.raw() | skin.raw() | step_height.raw() | snap_distance.raw()) >> 34 == 0
    {
        return [radius, height, skin, step_height, snap_distance];
    }
    clamped_lengths_of(character)
}

#[cold]
#[inline(never)]
fn clamped_lengths_of(character: &Character) -> [Fx; 5] {
    [
        character.radius.clamp(MIN_RADIUS, MAX_RADIUS),
        character.height.clamp(Fx::ZERO, MAX_HEIGHT),
        character.skin.clamp(Fx::ZERO, MAX_RADIUS),
        character.step_height.clamp(Fx::ZERO, MAX_HEIGHT),
        character.snap_distance.clamp(Fx::ZERO, MAX_HEIGHT),
    ]
}

impl Dimensions {
    #[inline(always)]
    pub(super) fn of(character: &Character) -> Self {
        let [radius, height, skin, step, snap] = lengths_of(character);
        let radius = rounded(radius);
        let length =
            if character.is_sphere == 0 { (rounded(height) - 2 * radius).max(0) } else { 0 };
        Self {
            radius,
            outer_radius: radius + rounded(skin).min(radius),
            length,
            // No higher than the centre of the head, so that poses before and after a step overlap.
            step_height: rounded(step).min(length + radius),
            snap_distance: rounded(snap),
            min_walkable_y: i64::from(character.slope_cosine).clamp(ONE / 16, ONE),
            slope_tangent: i64::from(character.slope_tangent).min(12 << 24),
        }
    }

    pub(super) fn axis_length(character: &Character, height: Fx) -> i64 {
        Self::of(&Character { height, ..*character }).length
    }

    /// The longest substep. A longer one could take the axis through a surface, or meet one from
    /// behind.
    #[inline(always)]
    pub(super) const fn max_substep(&self) -> i64 {
        self.radius / 4
    }

    /// The most that walkable ground rises or falls over a distance of up to a few radii.
    #[inline(always)]
    pub(super) const fn max_rise(&self, distance: i64) -> i64 {
        ((distance * self.slope_tangent) >> 24) + POSITION_TOLERANCE
    }

    /// The most that a grounded character follows the ground down over that distance.
    #[inline(always)]
    pub(super) fn max_drop(&self, distance: i64) -> i64 {
        if self.snap_distance == 0 {
            POSITION_TOLERANCE
        } else {
            self.max_rise(distance).max(self.snap_distance + POSITION_TOLERANCE)
        }
    }

    /// The AABB of the capsule, skin included, with its lower cap at `centre`.
    #[inline(always)]
    pub(super) fn aabb_at(&self, centre: Point) -> Aabb {
        self.swept_aabb(centre, 0, 0, 0)
    }

    /// The AABB of the capsule at `centre`, moved by up to these distances.
    #[inline(always)]
    pub(super) fn swept_aabb(&self, centre: Point, aside: i64, down: i64, up: i64) -> Aabb {
        let reach = self.outer_radius + POSITION_TOLERANCE;
        let (aside, up) = (reach + aside, reach + up + self.length);
        Aabb {
            min: centre - Point::new(aside, reach + down, aside),
            max: centre + Point::new(aside, up, aside),
        }
    }

    /// The volume of every pose of a move through the air that hits nothing.
    #[inline(always)]
    pub(super) fn flight_volume(&self, centre: Point, displacement: Point) -> QueryVolume {
        let Aabb { min, max } = Aabb::of_line(centre, centre + displacement, 0);
        QueryVolume::new(min, max.raised(self.length), self.outer_radius + POSITION_TOLERANCE)
    }

    /// Whether a surface with this normal is within the slope limit.
    #[inline(always)]
    pub(super) const fn is_walkable_normal(&self, normal: Unit) -> bool {
        normal.y() >= self.min_walkable_y
    }

    /// The height of the lower cap's centre over the character's position.
    pub(super) const fn centre_offset(&self, character: &Character) -> i64 {
        if character.is_sphere == 0 { self.radius } else { 0 }
    }

    pub(super) fn proxy(&self, character: &Character) -> CharacterProxy {
        let centre =
            Point::of(character.position).clamped_to_world().raised(self.centre_offset(character));
        self.proxy_at(centre, character)
    }

    #[inline(always)]
    pub(super) const fn proxy_at(&self, centre: Point, character: &Character) -> CharacterProxy {
        CharacterProxy {
            centre,
            length: self.length,
            radius: self.radius,
            skin: self.outer_radius - self.radius,
            surface: Surface { layer: character.layer, tag: character.tag },
            mask: character.mask,
        }
    }
}

impl Character {
    /// The capsule that queries would meet, were the character at this position and height.
    pub(crate) fn proxy_at(&self, position: Vec3, height: Fx) -> CharacterProxy {
        let moved = Self { position, height, ..*self };
        Dimensions::of(&moved).proxy(&moved)
    }
}
