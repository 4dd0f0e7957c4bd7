//! The scales of placed bodies, and their section of the level file.

use alloc::vec::Vec;

use super::error::{LevelError, require};
use super::level::{LevelBuilder, Placement};
use super::level_file::OptionalSection;
use crate::file::{Content, put_list};
use crate::math::{Fx, Vec3};

pub(super) const PLACEMENT_SCALES: OptionalSection =
    OptionalSection { tag: *b"SCAL", is_used, write, read };

fn is_used(level: &LevelBuilder) -> bool {
    level.placements.iter().any(|placement| placement.scale != Vec3::ONE)
}

fn write(level: &LevelBuilder, bytes: &mut Vec<u8>) {
    put_list(bytes, &level.placements.iter().map(|it| it.scale).collect::<Vec<_>>());
}

fn read(level: &mut LevelBuilder, content: &mut Content<'_>) -> Result<(), LevelError> {
    let scales: Vec<Vec3> = content.list()?;
    if scales.len() != level.placements.len() {
        return Err(content.malformed("the scales do not match the placements").into());
    }
    (0..).zip(scales).try_for_each(|(index, scale)| level.set_placement_scale(index, scale))
}

pub(super) fn check_scale(scale: Vec3) -> Result<(), LevelError> {
    let range = Fx::from_ratio(1, 1000)..=Fx::from_int(1000);
    let is_in_range = scale.to_array().iter().all(|each| range.contains(each));
    require(is_in_range, "scale", "from 0.001 to 1000 on each axis")
}

impl Placement {
    /// Gives it a [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }
}

impl LevelBuilder {
    /// Sets the [`scale`](Placement::scale) of the placement with this index.
    pub fn set_placement_scale(&mut self, index: u32, scale: Vec3) -> Result<(), LevelError> {
        check_scale(scale)?;
        require((index as usize) < self.placements.len(), "index", "that of a placement")?;
        self.placements[index as usize].scale = scale;
        Ok(())
    }
}
