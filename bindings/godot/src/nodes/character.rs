//! Characters and their motors.

use godot::prelude::*;
use lockstride::character::{CharacterSettings, MotorSettings};

use super::objects::object_class;
use super::{shown, single_surface, warn_unless_child_of};
use crate::fixed::from_float;

object_class! {
    /// An upright capsule that a script moves with `LockstrideSim.move`. It slides along walls, climbs
    /// steps and rides platforms. Its origin is at its feet.
    ///
    /// Add a `LockstrideMotor` for acceleration, gravity and jumps. `LockstrideObject3D` lists a
    /// script's callbacks.
    struct LockstrideCharacter3D {
        /// The capsule's radius.
        #[export(range = (0.01, 5.0, 0.001, suffix = "m"))]
        #[init(val = shown(CharacterSettings::default().radius))]
        radius: f64,
        /// Its height when standing, caps included.
        #[export(range = (0.02, 20.0, 0.001, suffix = "m"))]
        #[init(val = shown(CharacterSettings::default().height))]
        height: f64,
        /// Its height when crouching. With 0, that is 60% of `height`.
        #[export(range = (0.0, 20.0, 0.001, suffix = "m"))]
        crouch_height: f64,
        /// How much it weighs down a body that it stands on, and how hard it is to push.
        #[export(range = (0.01, 1000.0, 0.01, or_greater, suffix = "kg"))]
        #[init(val = shown(CharacterSettings::default().mass))]
        mass: f64,
        /// The most with which it pushes a body.
        #[export(range = (0.0, 10000.0, 1.0, or_greater, suffix = "N"))]
        #[init(val = shown(CharacterSettings::default().push_force))]
        push_force: f64,
        /// The steepest slope that it walks on, in degrees.
        #[export_group(name = "Floor", prefix = "floor_")]
        #[export(range = (0.0, 90.0, 0.1, degrees))]
        #[init(val = shown(CharacterSettings::default().slope_limit))]
        floor_max_degrees: f64,
        /// The highest ledge that it walks onto.
        #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
        #[init(val = shown(CharacterSettings::default().step_height))]
        floor_step_height: f64,
        /// The longest drop over which it stays on the floor. Under a stair's height, it hops down
        /// stairs.
        #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
        #[init(val = shown(CharacterSettings::default().snap_distance))]
        floor_snap_length: f64,
        /// Whether a moving floor carries it.
        #[export]
        #[init(val = CharacterSettings::default().rides_platforms)]
        floor_carries: bool,
        /// The one layer that it is on.
        #[export_group(name = "Collision")]
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_layer: u32,
        /// The layers that block it.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_mask: u32,
        /// The gap that it keeps to surfaces. Too much, and it floats and sticks in doorways.
        #[export(range = (0.0, 0.5, 0.001, suffix = "m"))]
        #[init(val = shown(CharacterSettings::default().skin))]
        safe_margin: f64,
        /// The velocity of its motor as it is drawn, for animation. The match sets it.
        #[var]
        pub(crate) drawn_velocity: Vector3,
        /// Whether it is on the floor as it is drawn. The match sets it.
        #[var]
        pub(crate) is_drawn_on_floor: bool,
    }
}

impl LockstrideCharacter3D {
    pub(crate) fn settings(&self) -> Result<CharacterSettings, String> {
        let mut settings = CharacterSettings::default();
        settings.radius = from_float(self.radius);
        settings.height = from_float(self.height);
        settings.crouch_height = (self.crouch_height > 0.0).then(|| from_float(self.crouch_height));
        settings.mass = from_float(self.mass);
        settings.push_force = from_float(self.push_force);
        settings.slope_limit = from_float(self.floor_max_degrees);
        settings.step_height = from_float(self.floor_step_height);
        settings.snap_distance = from_float(self.floor_snap_length);
        settings.rides_platforms = self.floor_carries;
        settings.surface = single_surface(&self.base(), self.collision_layer)?;
        settings.mask = self.collision_mask;
        settings.skin = from_float(self.safe_margin);
        Ok(settings)
    }
}

/// Declares the motor, whose numbers have the core's names and defaults.
macro_rules! motor_class {
    ($($(#[$($attribute:tt)*])* $name:ident in $unit:tt,)*) => {
        /// Gives its parent, a `LockstrideCharacter3D`, acceleration, gravity, jumps and knockback. A
        /// script drives it with `LockstrideSim.walk`.
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub(crate) struct LockstrideMotor {
            /// Whether it keeps a platform's velocity on leaving it.
            #[export]
            #[init(val = MotorSettings::default().inherits_platform_velocity)]
            inherits_platform_velocity: bool,
            $(
                $(#[$($attribute)*])*
                #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = $unit))]
                #[init(val = shown(MotorSettings::default().$name))]
                $name: f64,
            )*
            /// How many more jumps it has before it lands.
            #[export]
            air_jumps: u8,
            base: Base<Node>,
        }

        impl LockstrideMotor {
            pub(crate) fn settings(&self) -> MotorSettings {
                let mut settings = MotorSettings::default();
                $(settings.$name = from_float(self.$name);)*
                settings.air_jumps = self.air_jumps;
                settings.inherits_platform_velocity = self.inherits_platform_velocity;
                settings
            }
        }
    };
}

motor_class! {
    /// Its speed when standing.
    speed in "m/s",
    /// Its speed when crouching.
    crouch_speed in "m/s",
    /// Its speed when prone.
    prone_speed in "m/s",
    /// How quickly it falls. The match's gravity is only for rigid bodies.
    gravity in "m/s²",
    /// The fastest fall.
    max_fall_speed in "m/s",
    /// The fastest slide down a steep slope.
    slide_speed in "m/s",
    /// How quickly it gains speed on the floor. Low feels like ice.
    #[export_group(name = "Ground", prefix = "ground_")]
    ground_acceleration in "m/s²",
    /// How quickly it loses speed on the floor.
    ground_braking in "m/s²",
    /// How quickly an impulse fades on the floor.
    ground_knockback_braking in "m/s²",
    /// How quickly it gains speed in the air. At 0 there is no steering.
    #[export_group(name = "Air", prefix = "air_")]
    air_acceleration in "m/s²",
    /// How quickly it loses speed in the air.
    air_braking in "m/s²",
    /// How quickly an impulse fades in the air.
    air_knockback_braking in "m/s²",
    /// How high a jump goes.
    #[export_group(name = "Jump")]
    jump_height in "m",
    /// For how long after walking off an edge it may still jump. About 0.1 forgives a late press.
    coyote_time in "s",
    /// For how long a press in the air waits for a landing. About 0.1 forgives an early press.
    jump_buffer_time in "s",
}

#[godot_api]
impl INode for LockstrideMotor {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warn_unless_child_of(&self.base(), "LockstrideCharacter3D").into_iter().collect()
    }
}
