//! Joints.

use godot::prelude::*;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Joint, JointKind, JointMotor, JointSpring, ObjectId};

use super::{is_in_object, is_object, name_key};
use crate::fixed::from_float;

/// In the order of `joint_type`.
const KINDS: [JointKind; 6] = [
    JointKind::Hinge,
    JointKind::Slider,
    JointKind::Ball,
    JointKind::Fixed,
    JointKind::Distance,
    JointKind::Wheel,
];

/// Ties one Lockstride object to another, or to the world, at this node's position.
///
/// As with Godot's joints, a hinge turns about this node's z axis, a slider travels along its x axis,
/// and a ball joint twists about its x axis. A wheel spins about x and is sprung along y. A distance
/// joint is a rope from this node to the origin of `node_a`.
///
/// Positions are in degrees for what turns, and in meters for what travels. The scripts of `node_a`
/// reach the joint by this node's name.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub(crate) struct LockstrideJoint3D {
    /// Which motion it leaves free.
    #[export(enum = (Hinge, Slider, Ball, Fixed, Distance, Wheel))]
    joint_type: i32,
    /// The object that it holds.
    #[export]
    node_a: NodePath,
    /// The object that it holds `node_a` to. With none, the world.
    #[export]
    node_b: NodePath,
    /// Whether it holds from the start. Otherwise it waits for `LockstrideSim.attach_joint`.
    #[export]
    #[init(val = true)]
    pub(crate) attached: bool,
    /// Whether the two stop colliding with each other.
    #[export]
    #[init(val = true)]
    exclude_nodes_from_collision: bool,
    /// The force that breaks it. With 0, none does.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N"))]
    break_force: f64,
    /// The torque that breaks it. With 0, none does.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N·m"))]
    break_torque: f64,
    /// Whether its position is limited. Without this, a rope is as long as it is placed.
    #[export_group(name = "Limit", prefix = "limit_")]
    #[export]
    #[var(hint = GROUP_ENABLE)]
    limit_enabled: bool,
    /// The least position.
    #[export]
    limit_lower: f64,
    /// The greatest position.
    #[export]
    limit_upper: f64,
    /// A ball joint's greatest angle from its axis. With 0, it has no such limit.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    limit_swing: f64,
    /// Whether it is driven. At a velocity of 0, the motor is a brake.
    #[export_group(name = "Motor", prefix = "motor_")]
    #[export]
    #[var(hint = GROUP_ENABLE)]
    motor_enabled: bool,
    /// In degrees or meters a second.
    #[export]
    motor_target_velocity: f64,
    /// The most that it gives, in newtons or newton meters.
    #[export]
    #[init(val = 100.0)]
    motor_max_force: f64,
    /// Whether it is pulled toward a position.
    #[export_group(name = "Spring", prefix = "spring_")]
    #[export]
    #[var(hint = GROUP_ENABLE)]
    spring_enabled: bool,
    /// How often it would swing in a second, whatever the masses.
    #[export(range = (0.01, 30.0, 0.01, or_greater, suffix = "Hz"))]
    #[init(val = 2.0)]
    spring_frequency: f64,
    /// The damping ratio: 1 is the least that does not overshoot.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    spring_damping: f64,
    /// The position that it pulls toward.
    #[export]
    spring_target: f64,
    base: Base<Node3D>,
}

impl LockstrideJoint3D {
    /// The nodes at its ends. The second is `None` for the world.
    pub(crate) fn ends(&self) -> Result<(Gd<Node>, Option<Gd<Node>>), String> {
        let find = |name, path: &NodePath| {
            let node = self.base().get_node_or_null(path).filter(is_object);
            let node = node.filter(|it| !(it.is_class("LockstrideTrigger3D") && is_in_object(it)));
            node.ok_or(format!("`{name}` must be a Lockstride object"))
        };
        let connected = (!self.node_b.is_empty()).then(|| find("node_b", &self.node_b));
        Ok((find("node_a", &self.node_a)?, connected.transpose()?))
    }

    /// `poses` are this node's, in the coordinates of each end.
    pub(crate) fn joint(&self, ends: [ObjectId; 2], poses: [Pose; 2]) -> Result<Joint, String> {
        let kind = *KINDS.get(self.joint_type as usize).ok_or("`joint_type` is unknown")?;
        let turns = matches!(kind, JointKind::Hinge | JointKind::Ball);
        let in_units = |value, is_angle| match is_angle {
            true => from_float(value).to_radians(),
            false => from_float(value),
        };
        let positive = |value: f64| (value > 0.0).then(|| from_float(value));
        let [x, y, z] = poses[0].rotation.axes();

        let mut joint = Joint::new(kind, ends[0], ends[1]).at(poses[0].position);
        joint.key = name_key(&self.base().get_name());
        (joint.axis, joint.suspension_axis) = (if kind == JointKind::Hinge { z } else { x }, y);
        if kind == JointKind::Distance {
            joint = joint.at(Vec3::ZERO).connected_at(poses[1].position);
            joint.limits = Some([Fx::ZERO, poses[0].position.length()]);
        }
        if self.limit_enabled {
            joint.limits = Some([self.limit_lower, self.limit_upper].map(|it| in_units(it, turns)));
            joint.swing_limit = positive(self.limit_swing).map(Fx::to_radians);
        }
        joint.motor = self.motor_enabled.then(|| JointMotor {
            speed: in_units(self.motor_target_velocity, turns || kind == JointKind::Wheel),
            max_force: from_float(self.motor_max_force),
        });
        joint.spring = self.spring_enabled.then(|| JointSpring {
            hertz: from_float(self.spring_frequency),
            damping: from_float(self.spring_damping),
            target: in_units(self.spring_target, turns),
        });
        joint.break_force = positive(self.break_force);
        joint.break_torque = positive(self.break_torque);
        joint.collide_connected = !self.exclude_nodes_from_collision;
        joint.check().map(|()| joint).map_err(|error| error.to_string())
    }
}

#[godot_api]
impl INode3D for LockstrideJoint3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let joint = self.joint([ObjectId::NONE; 2], [Pose::IDENTITY; 2]);
        self.ends().err().iter().chain(&joint.err()).map(GString::from).collect()
    }
}
