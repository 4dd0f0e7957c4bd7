//! Prediction error smoothing. A correction would make an object pop, so the error is kept as a
//! visual offset and faded out over the next frames.

use super::ViewSettings;
use crate::math::{Fx, Pose, Quat, Vec3};

/// What is added to an object's true pose to keep it where it was drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct ErrorOffset {
    position: Vec3,
    rotation: Quat,
    /// The time since the latest correction. `None` once the offset has faded.
    age_us: Option<u32>,
}

impl ErrorOffset {
    pub(super) const NONE: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, age_us: None };

    pub(super) const fn is_none(&self) -> bool {
        self.age_us.is_none()
    }

    /// Hides a correction: the true pose was thought to be `old`, and turns out to be `new`.
    pub(super) fn absorb(&mut self, old: Pose, new: Pose) {
        if old == new {
            return;
        }
        self.position += old.position - new.position;
        if old.rotation != new.rotation {
            self.rotation = (self.rotation * old.rotation * new.rotation.inverse()).normalize();
        }
        self.age_us = Some(0);
    }

    /// Fades at a constant rate, which unlike a decay is the same at any frame rate and ends.
    pub(super) fn fade(&mut self, elapsed_us: u32, settings: &ViewSettings) {
        let Some(age_us) = self.age_us else { return };
        let before_us = settings.fade_us.saturating_sub(age_us);
        if elapsed_us >= before_us {
            *self = Self::NONE;
            return;
        }
        let is_turned = self.rotation != Quat::IDENTITY;
        if self.position.length() > settings.snap_distance {
            self.position = Vec3::ZERO;
        }
        if is_turned && self.rotation.angle_to_degrees(Quat::IDENTITY) > settings.snap_degrees {
            self.rotation = Quat::IDENTITY;
        }
        // 32 + 32 bits, and the quotient is at most 1.
        let kept = (u64::from(before_us - elapsed_us) << 32) / u64::from(before_us);
        let kept = Fx::from_raw(kept as i64);
        self.position *= kept;
        if is_turned {
            self.rotation = Quat::IDENTITY.slerp(self.rotation, kept);
        }
        self.age_us = Some(age_us + elapsed_us);
    }

    pub(super) fn apply(&self, pose: Pose) -> Pose {
        match self.age_us {
            Some(_) => Pose::new(pose.position + self.position, self.rotation * pose.rotation),
            None => pose,
        }
    }
}
