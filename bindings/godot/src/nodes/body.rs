//! Rigid bodies.

use godot::prelude::*;
use lockstride::body::{BodySettings, BodyShape, Locks};

use super::objects::object_class;
use super::{shown, single_surface};
use crate::fixed::{from_float, from_vector3};

object_class! {
    /// A rigid body that rolls back.
    ///
    /// Give it `LockstrideShape3D` children: spheres, capsules, boxes, cylinders and convex shapes.
    /// `LockstrideObject3D` lists a script's callbacks.
    struct LockstrideRigidBody3D {
        /// A body sinks into one under it that is some hundred times lighter.
        #[export(range = (0.01, 1000.0, 0.01, or_greater, exp, suffix = "kg"))]
        #[init(val = shown(BodySettings::default().mass))]
        mass: f64,
        /// Two bodies use the geometric mean of theirs.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        #[init(val = shown(BodySettings::default().friction))]
        friction: f64,
        /// The share of its speed that a bounce keeps. Two bodies use the greater of theirs.
        #[export(range = (0.0, 1.0, 0.01))]
        #[init(val = shown(BodySettings::default().restitution))]
        bounce: f64,
        /// The force that slows its rolling, as a share of the force that it presses with.
        #[export(range = (0.0, 1.0, 0.001))]
        #[init(val = shown(BodySettings::default().rolling_resistance))]
        rolling_resistance: f64,
        /// What the match's gravity is multiplied by.
        #[export(range = (-8.0, 8.0, 0.001, or_less, or_greater))]
        #[init(val = shown(BodySettings::default().gravity_scale))]
        gravity_scale: f64,
        /// The rate at which its velocity fades, per second.
        #[export(range = (0.0, 100.0, 0.001, or_greater))]
        #[init(val = shown(BodySettings::default().drag))]
        linear_damp: f64,
        /// The rate at which its spin fades, per second.
        #[export(range = (0.0, 100.0, 0.001, or_greater))]
        #[init(val = shown(BodySettings::default().angular_drag))]
        angular_damp: f64,
        /// Whether it stops being simulated while it and all that it touches are still.
        #[export]
        #[init(val = BodySettings::default().can_sleep)]
        can_sleep: bool,
        /// The world's axes along which it may not move, and about which it may not turn.
        #[export]
        #[var(
            hint = FLAGS,
            hint_string = "Linear X,Linear Y,Linear Z,Angular X,Angular Y,Angular Z"
        )]
        axis_lock: u32,
        /// With Auto, the center of mass is that of the shapes.
        #[export_group(name = "Mass Distribution")]
        #[export(enum = (Auto, Custom))]
        center_of_mass_mode: i32,
        /// The custom center of mass. A low one keeps a car from rolling over.
        #[export]
        center_of_mass: Vector3,
        /// The one layer that it is on.
        #[export_group(name = "Collision", prefix = "collision_")]
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_layer: u32,
        /// The layers that it collides with.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_mask: u32,
    }
}

impl LockstrideRigidBody3D {
    pub(crate) fn settings(&self) -> Result<BodySettings, String> {
        let is_custom = self.center_of_mass_mode == 1;
        if !is_custom && self.center_of_mass != Vector3::ZERO {
            return Err("`center_of_mass` needs a `center_of_mass_mode` of Custom".into());
        }
        let mut settings = BodySettings::new(BodyShape::Collider);
        settings.mass = from_float(self.mass);
        settings.friction = from_float(self.friction);
        settings.restitution = from_float(self.bounce);
        settings.rolling_resistance = from_float(self.rolling_resistance);
        settings.gravity_scale = from_float(self.gravity_scale);
        settings.drag = from_float(self.linear_damp);
        settings.angular_drag = from_float(self.angular_damp);
        settings.can_sleep = self.can_sleep;
        settings.locks = Locks::from_bits(self.axis_lock).ok_or("`axis_lock` has six bits")?;
        settings.centre_of_mass = is_custom.then(|| from_vector3(self.center_of_mass));
        settings.surface = single_surface(&self.base(), self.collision_layer)?;
        settings.mask = self.collision_mask;
        Ok(settings)
    }
}
