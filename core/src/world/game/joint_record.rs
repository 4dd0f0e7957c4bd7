//! A [`Joint`] as plain bytes. Level files hold these as they lie in memory.

use super::joint::Joint;
use crate::body::{JointKind, JointMotor, JointSpring};
use crate::math::{Fx, Quat, Vec3};
use crate::schema::{ObjectId, plain_state};

/// By stored code.
const KINDS: [JointKind; 7] = {
    use JointKind::*;
    [Fixed, Hinge, Slider, Ball, Distance, Wheel, Filter]
};

plain_state! {
    /// What a joint leaves out is zero.
    pub(crate) struct JointRecord {
        pub(crate) object: ObjectId,
        pub(crate) connected: ObjectId,
        pub(crate) key: u64,
        anchor: Vec3,
        axis: Vec3,
        suspension_axis: Vec3,
        connected_anchor: Vec3,
        rest_rotation: Quat,
        limits: [Fx; 2],
        swing_limit: Fx,
        motor_speed: Fx,
        motor_force: Fx,
        spring_hertz: Fx,
        spring_damping: Fx,
        spring_target: Fx,
        steering: Fx,
        pub(crate) break_force: Fx,
        pub(crate) break_torque: Fx,
        kind: u8,
        has_connected_anchor: u8,
        has_rest_rotation: u8,
        has_limits: u8,
        has_swing_limit: u8,
        has_motor: u8,
        has_spring: u8,
        pub(crate) collide_connected: u8,
    }
}

impl JointRecord {
    pub(crate) fn of(joint: &Joint) -> Self {
        let [motor_speed, motor_force] =
            joint.motor.map(|it| [it.speed, it.max_force]).unwrap_or_default();
        let [spring_hertz, spring_damping, spring_target] =
            joint.spring.map(|it| [it.hertz, it.damping, it.target]).unwrap_or_default();
        Self {
            object: joint.object,
            connected: joint.connected,
            key: joint.key,
            anchor: joint.anchor,
            axis: joint.axis,
            suspension_axis: joint.suspension_axis,
            connected_anchor: joint.connected_anchor.unwrap_or_default(),
            rest_rotation: joint.rest_rotation.unwrap_or(Quat::from_array([Fx::ZERO; 4])),
            limits: joint.limits.unwrap_or_default(),
            swing_limit: joint.swing_limit.unwrap_or_default(),
            motor_speed,
            motor_force,
            spring_hertz,
            spring_damping,
            spring_target,
            steering: joint.steering,
            break_force: joint.break_force.unwrap_or_default(),
            break_torque: joint.break_torque.unwrap_or_default(),
            kind: KINDS.iter().position(|&kind| kind == joint.kind).unwrap_or(0) as u8,
            has_connected_anchor: joint.connected_anchor.is_some().into(),
            has_rest_rotation: joint.rest_rotation.is_some().into(),
            has_limits: joint.limits.is_some().into(),
            has_swing_limit: joint.swing_limit.is_some().into(),
            has_motor: joint.motor.is_some().into(),
            has_spring: joint.spring.is_some().into(),
            collide_connected: joint.collide_connected.into(),
        }
    }

    pub(crate) fn kind(&self) -> JointKind {
        KINDS[usize::from(self.kind) % KINDS.len()]
    }

    /// As [`Joint::ends`].
    pub(crate) const fn ends(&self) -> [ObjectId; 2] {
        [self.connected, self.object]
    }

    pub(crate) fn joint(&self) -> Joint {
        let motor = JointMotor { speed: self.motor_speed, max_force: self.motor_force };
        let (hertz, damping, target) = (self.spring_hertz, self.spring_damping, self.spring_target);
        Joint {
            kind: self.kind(),
            object: self.object,
            connected: self.connected,
            key: self.key,
            anchor: self.anchor,
            axis: self.axis,
            suspension_axis: self.suspension_axis,
            connected_anchor: (self.has_connected_anchor != 0).then_some(self.connected_anchor),
            rest_rotation: (self.has_rest_rotation != 0).then_some(self.rest_rotation),
            limits: (self.has_limits != 0).then_some(self.limits),
            swing_limit: (self.has_swing_limit != 0).then_some(self.swing_limit),
            motor: (self.has_motor != 0).then_some(motor),
            spring: (self.has_spring != 0).then_some(JointSpring { hertz, damping, target }),
            steering: self.steering,
            break_force: Some(self.break_force).filter(|&most| most != Fx::ZERO),
            break_torque: Some(self.break_torque).filter(|&most| most != Fx::ZERO),
            collide_connected: self.collide_connected != 0,
        }
    }

    /// For bytes from a file: whether they are just what some joint gives. Its settings may still
    /// be out of range.
    pub(crate) fn is_canonical(&self) -> bool {
        *self == Self::of(&self.joint())
    }
}
