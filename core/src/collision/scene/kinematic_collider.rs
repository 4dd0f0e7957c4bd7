//! Kinematic colliders: their poses, and their pending moves.

use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::shapes::{Collider, LevelData};
use crate::math::Transform;
use crate::math::units::{Point, round_off, times_far};
use crate::math::{Fx, Pose, Quat};

/// A time during the colliders' pending moves: the fraction `step` / `steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Substep {
    pub(crate) step: i64,
    pub(crate) steps: i64,
}

impl Substep {
    pub(crate) const START: Self = Self { step: 0, steps: 1 };
}

/// A pose, and the same in the narrow phase's formats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CachedPose {
    pub(crate) pose: Pose,
    pub(crate) transform: Transform,
}

impl CachedPose {
    pub(crate) fn of(pose: Pose) -> Self {
        let mut transform = Transform::of(&pose);
        transform.origin = transform.origin.clamped_to_world();
        Self { pose, transform }
    }
}

/// A [`Collider`] in a space.
#[derive(Clone, Debug)]
pub(crate) struct KinematicCollider {
    pub(crate) collider: Collider,
    pub(crate) is_enabled: bool,
    /// What the surface velocities of its parts are multiplied by.
    pub(crate) surface_velocity_scale: Fx,
    pub(crate) now: CachedPose,
    /// Where a pending move ends.
    pub(crate) next: Option<CachedPose>,
    /// The rotation of that move, if there is any.
    pub(crate) turn: Option<PendingRotation>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingRotation {
    /// The start and the end as unit quaternions, the short way round.
    ends: [[Fx; 4]; 2],
    /// The distance between the two quaternions, in 2^-30.
    chord: i64,
    /// From the collider's origin to the farthest corner of its AABB, in 2^-24 m.
    reach: i64,
}

impl PendingRotation {
    fn new(from: Quat, to: Quat, aabb: &QuantizedAabb) -> Self {
        let [from, to] = [from, to].map(Quat::normalize).map(|q| [q.x, q.y, q.z, q.w]);
        let agreement = (0..4).fold(Fx::ZERO, |sum, part| sum + from[part] * to[part]);
        let to = if agreement < Fx::ZERO { to.map(|part| -part) } else { to };
        let squared: i128 =
            (0..4).map(|part| i128::from((to[part] - from[part]).raw()).pow(2)).sum();
        let (min, max) = aabb.corners();
        Self {
            ends: [from, to],
            chord: round_off(squared.isqrt() as i64, 2) + 1,
            reach: min.zip(max, |low, high| low.abs().max(high.abs())).length(),
        }
    }
}

impl KinematicCollider {
    pub(crate) fn parts(&self) -> &LevelData {
        &self.collider.parts.0
    }

    /// Whether the collider stops a character with this mask.
    pub(crate) fn blocks(&self, mask: u32) -> bool {
        self.is_enabled && !self.collider.is_trigger() && self.parts().layers & mask != 0
    }

    /// The collider's transform part-way through its pending move, by lerp and normalized lerp.
    pub(crate) fn transform_at(&self, substep: Substep) -> Transform {
        let Some(next) = self.next.as_ref().filter(|_| substep.step > 0) else {
            return self.now.transform;
        };
        if substep.step == substep.steps {
            return next.transform;
        }
        let mut transform = self.now.transform;
        if let Some(PendingRotation { ends: [from, to], .. }) = self.turn {
            let share = Fx::from_ratio(substep.step as i32, substep.steps as i32);
            let [x, y, z, w] =
                [0, 1, 2, 3].map(|part| from[part] + (to[part] - from[part]) * share);
            transform = Transform::of(&Pose { rotation: Quat { x, y, z, w }, ..Pose::IDENTITY });
        }
        let (from, to) = (self.now.transform.origin, next.transform.origin);
        transform.origin = from + (to - from).share(substep.step, substep.steps);
        transform
    }

    /// Replaces any pending move.
    pub(crate) fn begin_move(&mut self, to: Pose) {
        let (from, aabb) = (self.now.pose, &self.collider.parts.0.geometry.aabb);
        self.next = (to != from).then(|| CachedPose::of(to));
        self.turn = (to.rotation != from.rotation)
            .then(|| PendingRotation::new(from.rotation, to.rotation, aabb));
    }

    pub(crate) fn finish_move(&mut self) {
        (self.now, self.turn) = (self.next.take().unwrap_or(self.now), None);
    }

    /// An upper bound on how far the pending move takes any point within `lever` of the collider's
    /// origin, at the move's fastest rate.
    pub(crate) fn travel(&self, lever: i64) -> i64 {
        let Some(next) = &self.next else { return 0 };
        (next.transform.origin - self.now.transform.origin).length() + self.swing(lever)
    }

    /// The part of [`travel`](Self::travel) that is due to rotation.
    fn swing(&self, lever: i64) -> i64 {
        let Some(PendingRotation { chord, reach, .. }) = self.turn else { return 0 };
        // A blend of two quaternions turns at most 2.83 times as fast as its chord is long.
        3 * times_far(lever.min(reach), chord)
    }

    /// The AABB of the collider now and all through its pending move.
    pub(crate) fn aabb(&self) -> QuantizedAabb {
        let local = &self.parts().geometry.aabb;
        if *local == QuantizedAabb::EMPTY {
            return QuantizedAabb::EMPTY;
        }
        let now = self.now.transform.aabb_out(local);
        let Some(next) = &self.next else { return now };
        now.union(&next.transform.aabb_out(local)).grown(Point::splat(self.swing(i64::MAX) / 2))
    }
}
