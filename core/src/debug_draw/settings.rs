//! What to draw, and where.

use super::line::LineKinds;
use crate::collision::WORLD_EXTENT;
use crate::math::Vec3;

/// What to draw, and where. By default, everything in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugDrawSettings {
    /// What to draw.
    pub kinds: LineKinds,
    /// The centre of the region to draw, which is an axis-aligned box.
    pub centre: Vec3,
    /// How far the region reaches from its centre on each axis. A line that comes near it is given
    /// whole.
    pub half_extents: Vec3,
    /// The most lines to give; 100,000 by default. Objects come first, and a level that does not
    /// fit in the rest is drawn only around the centre.
    pub max_lines: u32,
}

impl Default for DebugDrawSettings {
    fn default() -> Self {
        Self {
            kinds: LineKinds::ALL,
            centre: Vec3::ZERO,
            half_extents: Vec3::splat(WORLD_EXTENT),
            max_lines: 100_000,
        }
    }
}

impl DebugDrawSettings {
    /// The same for only these kinds.
    #[must_use]
    pub const fn only(self, kinds: LineKinds) -> Self {
        Self { kinds, ..self }
    }

    /// The same within a region.
    #[must_use]
    pub const fn within(self, centre: Vec3, half_extents: Vec3) -> Self {
        Self { centre, half_extents, ..self }
    }
}
