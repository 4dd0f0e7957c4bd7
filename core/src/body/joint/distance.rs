//! The stored state of a [`Tether`](crate::world::Tether), which is a distance joint.

use super::{JointImpulses, JointKind, JointResult, JointSettings};
use crate::math::units::{length_of, metres_of};
use crate::math::{Fx, Vec3};
use crate::schema::{ObjectId, PlainState, plain_state};

plain_state! {
    /// A distance joint between steps.
    pub(crate) struct DistanceJointState {
        /// None for a point of the world.
        pub(crate) objects: [ObjectId; 2],
        /// In each object's own coordinates.
        #[stored = "points"]
        pub(crate) anchors: [Vec3; 2],
        pub(crate) min_length: Fx,
        pub(crate) max_length: Fx,
        /// Where the ends were after the last step, which tells the speed of what is not a body.
        pub(crate) last_points: [Vec3; 2],
        /// In newtons.
        pub(crate) tension: Fx,
        /// For the warm start, at the greatest and at the least length.
        pub(crate) impulses: [i32; 2],
        /// The teleport counts of the ends' objects after the last step.
        pub(crate) teleports: [u8; 2],
        #[stored = "is_tied"]
        pub(crate) is_connected: u16,
        /// Of substeps, for the next step.
        #[stored = "reserved"]
        pub(crate) level: u32,
    }
}

impl DistanceJointState {
    pub(crate) const MAX_LENGTH: Fx = Fx::from_int(10_000);

    pub(crate) fn settings(&self) -> JointSettings {
        let most = self.max_length.clamp(Fx::ZERO, Self::MAX_LENGTH);
        let limits = Some([self.min_length.clamp(Fx::ZERO, most), most]);
        JointSettings { limits, ..JointSettings::new(JointKind::Distance) }
    }

    pub(crate) fn warm_start(&self) -> JointImpulses {
        let [pull, push] = self.impulses.map(|impulse| metres_of(impulse.max(0).into()));
        let mut impulses = JointImpulses { level: self.level.into(), ..JointImpulses::blank() };
        impulses.rigid[0] = push - pull;
        impulses
    }

    pub(crate) fn store(&mut self, result: &JointResult) {
        let push = length_of(result.impulses.rigid[0]);
        self.impulses = [-push, push].map(|impulse| impulse.clamp(0, i32::MAX.into()) as i32);
        (self.tension, self.level) = (-result.axial_force, result.impulses.level as u32);
    }
}
