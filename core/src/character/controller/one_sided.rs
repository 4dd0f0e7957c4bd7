//! One-way platforms: gives the queries the pose from which to judge one-sided triangles, and keeps
//! what the next move must know of them.

use super::mover::CharacterMover;
use crate::character::dimensions::POSITION_TOLERANCE;
use crate::character::state::Character;
use crate::collision::{Aabb, Viewpoint};
use crate::math::units::Unit;

// The bits of `Character::one_sided`.
/// The character is part-way through a one-sided triangle, so an overlap is its own doing.
const PASSING: u8 = 1;
/// The character has asked to drop through a floor, and has yet to sink well into it.
const DROPPING: u8 = 2;

/// Any less overlap is contact. With too little, rounding would let a character through its floor;
/// with too much, one that has just risen through could not land.
pub(super) const OVERLAP_TOLERANCE: i64 = POSITION_TOLERANCE / 4;
/// A drop lasts while a floor is within this many radii, so that it catches up with a falling lift.
const DROP_GAP_RADII: i64 = 2;

impl Character {
    /// Lets the character fall through the [one-sided](crate::collision::Material::is_one_sided)
    /// floor that it stands on, or is about to land on. It lands on the next as usual. On other
    /// ground, this does nothing.
    #[doc(alias("one-way platform"))]
    pub const fn drop_through(&mut self) {
        self.one_sided |= DROPPING;
    }
}

impl CharacterMover<'_> {
    /// Gathers the candidates for a substep that starts at the present pose.
    #[inline(always)]
    pub(super) fn gather(&mut self, region: &Aabb) {
        self.update_viewpoint();
        self.query.ensure_gathered(region);
    }

    /// Judges one-sided triangles from the present pose, until the next call.
    #[inline(always)]
    pub(in crate::character) fn update_viewpoint(&mut self) {
        if let Some(filter) = self.query.one_sided() {
            self.set_viewpoint(false, filter.is_about_to_drop());
        }
    }

    /// `bits` are what the last move left.
    #[inline(never)]
    pub(super) fn begin_one_sided(&mut self, bits: u8) {
        self.set_viewpoint(bits & PASSING == 0, bits & DROPPING != 0);
        let is_dropping = self.query.one_sided().is_some_and(|it| it.is_about_to_drop());
        if is_dropping && self.ground().is_some() {
            self.find_ground();
        }
    }

    /// The bits for the next move.
    #[inline(never)]
    pub(super) fn end_one_sided(&mut self) -> u8 {
        self.update_viewpoint();
        self.query.one_sided().map_or(0, |filter| {
            let is_dropping = filter.is_about_to_drop() && self.ground().is_none();
            (u8::from(filter.is_passing()) * PASSING) | (u8::from(is_dropping) * DROPPING)
        })
    }

    #[inline(never)]
    fn set_viewpoint(&mut self, is_pushed_out: bool, is_dropping: bool) {
        let (dimensions, centre) = (self.dimensions, self.in_world(self.centre));
        // A character that is not settled may have lost any of its skin.
        let radius = if self.is_settled { dimensions.outer_radius } else { dimensions.radius };
        let drop_reach = dimensions.outer_radius + DROP_GAP_RADII * dimensions.radius;
        self.query.set_viewpoint(Viewpoint {
            ends: [centre, centre.raised(dimensions.length)],
            up: self.query.transform.map_or(Unit::UP, |transform| transform.unit_out(Unit::UP)),
            radius: radius - OVERLAP_TOLERANCE,
            step_top: (self.ground())
                .map(|ground| ground.step_base + dimensions.step_height + POSITION_TOLERANCE),
            is_pushed_out,
            drop_reach: if is_dropping { drop_reach } else { 0 },
        });
    }
}
