//! A level's joints, as bytes. The world gives them their meaning, as it does a placement's CONFIG.

use super::error::{LevelError, at_most};
use super::level::{Level, LevelBuilder};
use super::level_file::OptionalSection;
use crate::file::put_list;

const MAX_JOINTS: u32 = 1 << 16;

pub(super) type JointBytes = [u64; 31];

pub(super) const JOINTS: OptionalSection = OptionalSection {
    tag: *b"JOIN",
    is_used: |level| !level.joints.is_empty(),
    write: |level, bytes| put_list(bytes, &level.joints),
    read: |level, content| {
        for _ in 0..content.take::<u32>()? {
            level.add_joint_bytes(content.take()?)?;
        }
        Ok(())
    },
};

impl LevelBuilder {
    pub(crate) fn add_joint_bytes(&mut self, bytes: JointBytes) -> Result<u32, LevelError> {
        at_most(self.joints.len() + 1, MAX_JOINTS, "joints")?;
        self.joints.push(bytes);
        Ok(self.joints.len() as u32 - 1)
    }
}

impl Level {
    pub(crate) fn joint_bytes(&self) -> &[JointBytes] {
        &self.0.source.joints
    }
}
