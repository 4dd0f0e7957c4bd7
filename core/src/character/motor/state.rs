//! A motor's whole state, and everything that reads or sets it without a step. Velocities are in
//! m/s, and times in seconds.

use super::settings::{MAX_SPEED, MotorSettings};
use crate::character::settings::SettingError;
use crate::math::{Fx, Vec3};
use crate::schema::plain_state;

/// What a player or a bot asks of a motor for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MotorInput {
    /// The wanted velocity in the world, as a multiple of the stance's speed. Its part along the up
    /// direction is ignored. It is not clamped, so a length over one is a sprint.
    pub walk: Vec3,
    /// True for the one step in which jump was pressed.
    pub jump: bool,
}

impl MotorInput {
    /// An input with everything else left neutral.
    pub const fn new(walk: Vec3, jump: bool) -> Self {
        Self { walk, jump }
    }
}

plain_state! {
    /// Turns input into a [`Character`](crate::character::Character)'s moves, with acceleration,
    /// gravity, jumps and knockback.
    ///
    /// This is all of its state, settings included, as plain bytes. Any bytes are safe to use.
    #[doc(alias("CharacterMovement"))]
    pub struct Motor {
        /// The part of the velocity that input steers.
        #[stored = "walk"]
        pub(super) walk_velocity: Vec3,
        /// The part from gravity, jumps and impulses, which input cannot cancel.
        pub(super) momentum: Vec3,
        /// The sideways velocity of the platform that the character last left.
        #[stored = "inherited"]
        pub(super) platform_velocity: Vec3,
        /// A change of velocity that waits for the next step.
        pub(super) impulse: Vec3,
        pub(super) gravity_scale: Fx,
        /// The time since the character last stood, or `Fx::MAX` once it has jumped.
        pub(super) air_time: Fx,
        /// How much longer a buffered jump waits for a landing.
        #[stored = "buffered_time"]
        pub(super) jump_buffer_left: Fx,
        pub(super) speed: Fx,
        pub(super) crouch_speed: Fx,
        pub(super) prone_speed: Fx,
        pub(super) ground_acceleration: Fx,
        pub(super) ground_braking: Fx,
        pub(super) air_acceleration: Fx,
        pub(super) air_braking: Fx,
        pub(super) gravity: Fx,
        pub(super) max_fall_speed: Fx,
        pub(super) slide_speed: Fx,
        pub(super) jump_height: Fx,
        pub(super) coyote_time: Fx,
        pub(super) jump_buffer_time: Fx,
        pub(super) ground_knockback_braking: Fx,
        pub(super) air_knockback_braking: Fx,
        pub(super) air_jumps: u8,
        pub(super) air_jumps_used: u8,
        pub(super) inherits_platform_velocity: u8,
        pub(super) has_jumped: u8,
        pub(super) reserved: u32,
    }
}

/// Copies the settings that have the same name and type in [`Motor`] and [`MotorSettings`].
macro_rules! with_settings {
    ($type:ident from $source:expr; $($rest:tt)*) => {
        $type {
            speed: $source.speed,
            crouch_speed: $source.crouch_speed,
            prone_speed: $source.prone_speed,
            ground_acceleration: $source.ground_acceleration,
            ground_braking: $source.ground_braking,
            air_acceleration: $source.air_acceleration,
            air_braking: $source.air_braking,
            gravity: $source.gravity,
            max_fall_speed: $source.max_fall_speed,
            slide_speed: $source.slide_speed,
            jump_height: $source.jump_height,
            air_jumps: $source.air_jumps,
            coyote_time: $source.coyote_time,
            jump_buffer_time: $source.jump_buffer_time,
            ground_knockback_braking: $source.ground_knockback_braking,
            air_knockback_braking: $source.air_knockback_braking,
            $($rest)*
        }
    };
}

#[inline(always)]
pub(super) fn clamp_speed(speed: Fx) -> Fx {
    let is_within = speed.raw().wrapping_add(MAX_SPEED.raw()) as u64 <= 2 * MAX_SPEED.raw() as u64;
    if is_within { speed } else { top_speed(speed) }
}

/// Out of line, so that the usual case costs one predicted branch.
#[cold]
#[inline(never)]
fn top_speed(toward: Fx) -> Fx {
    if toward < Fx::ZERO { -MAX_SPEED } else { MAX_SPEED }
}

#[inline(always)]
pub(super) fn clamp_velocity(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(clamp_speed(x), clamp_speed(y), clamp_speed(z))
}

impl Motor {
    /// A motor at rest.
    pub fn new(settings: &MotorSettings) -> Result<Self, SettingError> {
        let mut motor =
            Self { gravity_scale: Fx::ONE, air_time: Fx::MAX, ..bytemuck::Zeroable::zeroed() };
        motor.set_settings(settings)?;
        Ok(motor)
    }

    /// Changes the settings and keeps the velocity. A refusal changes nothing.
    pub fn set_settings(&mut self, settings: &MotorSettings) -> Result<(), SettingError> {
        settings.check()?;
        let inherits_platform_velocity = settings.inherits_platform_velocity.into();
        *self = with_settings!(Self from settings; inherits_platform_velocity, ..*self);
        Ok(())
    }

    /// The settings.
    pub const fn settings(&self) -> MotorSettings {
        with_settings!(MotorSettings from self; inherits_platform_velocity: self.inherits_platform_velocity != 0)
    }

    /// The velocity that it moves with. While it rides, that is relative to its platform.
    pub fn velocity(&self) -> Vec3 {
        self.walk_velocity + self.momentum + self.platform_velocity + self.impulse
    }

    /// Replaces all velocity, as an impulse on a motor at rest would. Use zero after a teleport.
    pub const fn set_velocity(&mut self, velocity: Vec3) {
        (self.walk_velocity, self.momentum, self.platform_velocity, self.impulse) =
            (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, velocity);
    }

    /// Changes the velocity at the next step. Input does not cancel it: it fades at the knockback
    /// rates, or ends against a wall. An upward part leaves the ground.
    pub fn add_impulse(&mut self, velocity: Vec3) {
        self.impulse = clamp_velocity(self.impulse + velocity);
    }

    /// What gravity is multiplied by. One at first.
    pub const fn gravity_scale(&self) -> Fx {
        self.gravity_scale
    }

    /// Multiplies gravity from now on: zero on a ladder, more to cut a jump short, negative to float.
    pub const fn set_gravity_scale(&mut self, scale: Fx) {
        self.gravity_scale = scale;
    }

    /// Whether the last step began a jump.
    pub const fn has_jumped(&self) -> bool {
        self.has_jumped != 0
    }
}
