//! The motor: where a character wants to go.

use super::fields::plain_state;
use super::motor_settings::{MAX_SPEED, MotorSettings};
use super::report::{CollisionFlags, Ground, Moved};
use super::settings::SettingError;
use super::state::Character;
use crate::collision::Space;
use crate::math::{Fx, Vec3};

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
    /// Turns input into a [`Character`]'s moves, with acceleration, gravity, jumps and knockback.
    ///
    /// This is all of its state, settings included, as plain bytes. Any bytes are safe to use.
    pub struct Motor {
        /// The part of the velocity that input steers.
        walk: Vec3,
        /// The part from gravity, jumps and impulses, which input cannot cancel.
        momentum: Vec3,
        /// The sideways velocity of the platform that it left.
        inherited: Vec3,
        /// Waiting for the next step.
        impulse: Vec3,
        gravity_scale: Fx,
        /// Since it last stood, or `Fx::MAX` once it has jumped.
        air_time: Fx,
        /// How much longer a press waits for a landing.
        buffered_time: Fx,
        speed: Fx,
        crouch_speed: Fx,
        prone_speed: Fx,
        ground_acceleration: Fx,
        ground_braking: Fx,
        air_acceleration: Fx,
        air_braking: Fx,
        gravity: Fx,
        max_fall_speed: Fx,
        slide_speed: Fx,
        jump_height: Fx,
        coyote_time: Fx,
        jump_buffer_time: Fx,
        ground_knockback_braking: Fx,
        air_knockback_braking: Fx,
        air_jumps: u8,
        air_jumps_used: u8,
        inherits_platform_velocity: u8,
        has_jumped: u8,
        reserved: u32,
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

/// A character's up direction, with short cuts for the usual one.
#[derive(Clone, Copy)]
struct Up(Option<Vec3>);

impl Up {
    /// The sideways part and the upward speed.
    #[inline(always)]
    fn split(self, velocity: Vec3) -> (Vec3, Fx) {
        let Some(up) = self.0 else { return (Vec3 { y: Fx::ZERO, ..velocity }, velocity.y) };
        let upward = velocity.dot(up);
        (velocity - up * upward, upward)
    }

    #[inline(always)]
    fn join(self, sideways: Vec3, upward: Fx) -> Vec3 {
        self.0.map_or(Vec3 { y: upward, ..sideways }, |up| sideways + up * upward)
    }
}

#[inline(always)]
fn approach(velocity: Vec3, wanted: Vec3, rate: Fx, delta: Fx) -> Vec3 {
    let Vec3 { mut x, mut y, mut z } = wanted;
    // By parts, which keeps the usual case in registers.
    if rate != MotorSettings::INSTANT && velocity != wanted {
        Vec3 { x, y, z } = velocity.move_towards(wanted, rate * delta);
    }
    Vec3 { x, y, z }
}

#[inline(always)]
fn capped(speed: Fx) -> Fx {
    Fx::from_raw(speed.raw().clamp(-MAX_SPEED.raw(), MAX_SPEED.raw()))
}

#[inline(always)]
fn limited(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(capped(x), capped(y), capped(z))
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
        self.walk + self.momentum + self.inherited + self.impulse
    }

    /// Replaces all velocity, as an impulse on a motor at rest would. Use zero after a teleport.
    pub const fn set_velocity(&mut self, velocity: Vec3) {
        (self.walk, self.momentum, self.inherited, self.impulse) =
            (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, velocity);
    }

    /// Changes the velocity at the next step. Input does not cancel it: it fades at the knockback
    /// rates, or ends against a wall. An upward part leaves the ground.
    pub fn add_impulse(&mut self, velocity: Vec3) {
        self.impulse = limited(self.impulse + velocity);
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

    /// The sideways velocity that the next step will try for.
    pub(crate) fn intent(&self, character: &Character, input: &MotorInput, delta: Fx) -> Vec3 {
        let (mut next, up) = (*self, Up(Some(character.up()).filter(|&up| up != Vec3::UP)));
        next.steer(character, up.split(input.walk).0, up, delta);
        up.split(next.velocity()).0
    }

    /// Takes a change of velocity from a body or a rope. It stops a walk against it before it
    /// becomes knockback, or the character would spring back when the walk ended.
    pub(crate) fn absorb(&mut self, change: Vec3) {
        let stopped = change.project(self.walk).clamp_magnitude(self.walk.length());
        let stopped = if stopped.dot(self.walk) < Fx::ZERO { stopped } else { Vec3::ZERO };
        self.walk += stopped;
        self.add_impulse(change - stopped);
    }

    /// Gives back the speed that it lost to a body, as to a wall, if the body has given way.
    pub(crate) fn keep_up(&mut self, direction: Vec3, speed: Fx) {
        let lack = speed - (self.walk + self.momentum + self.inherited).dot(direction);
        self.walk = limited(self.walk + direction * lack.max(Fx::ZERO));
    }

    /// Moves the character through `delta` seconds.
    pub fn step<'a>(
        &mut self,
        character: &mut Character,
        space: &'a mut Space,
        input: &MotorInput,
        delta: Fx,
    ) -> Moved<'a> {
        let delta = delta.max(Fx::ZERO);
        let up = Up(Some(character.up()).filter(|&up| up != Vec3::UP));
        let (was_grounded, carried) = (character.is_grounded(), character.carried());
        self.steer(character, up.split(input.walk).0, up, delta);

        let (knockback, mut upward) = up.split(self.momentum);
        let fading =
            if was_grounded { self.ground_knockback_braking } else { self.air_knockback_braking };
        let mut knockback = approach(knockback, Vec3::ZERO, fading, delta);
        if was_grounded {
            (upward, self.inherited) = (Fx::ZERO, Vec3::ZERO);
        }
        if self.starts_jump(input.jump, was_grounded, delta) {
            upward = (self.gravity * self.jump_height * 2).sqrt();
        }
        if self.impulse != Vec3::ZERO {
            let (sideways, lift) = up.split(core::mem::take(&mut self.impulse));
            (knockback, upward) = (limited(knockback + sideways), upward + lift);
        }

        let inherits =
            self.inherits_platform_velocity != 0 && carried != Vec3::ZERO && delta > Fx::ZERO;
        let (platform, platform_lift) =
            if inherits { up.split(limited(carried / delta)) } else { (Vec3::ZERO, Fx::ZERO) };
        // A descent is not passed on: the platform would catch the character again and eat the jump.
        let (platform_lift, is_launched) = (platform_lift.max(Fx::ZERO), upward > Fx::ZERO);
        if is_launched {
            upward += platform_lift;
        }
        let (mean_upward, mut upward) = self.fall(upward, character.ground(), delta);
        // The platform has moved it sideways for this step already, so that part starts with the next.
        let is_only_walking = knockback == Vec3::ZERO && self.inherited == Vec3::ZERO;
        let sideways = limited(if is_only_walking {
            self.walk
        } else {
            self.walk + knockback + self.inherited
        });
        let moved = character.move_by(space, up.join(sideways, mean_upward) * delta);

        if character.is_grounded() {
            (upward, self.inherited) = (Fx::ZERO, Vec3::ZERO);
        } else if inherits {
            self.inherited = platform;
            upward += if is_launched { Fx::ZERO } else { platform_lift };
        }
        if moved.flags.contains(CollisionFlags::ABOVE) {
            upward = upward.min(Fx::ZERO);
        }
        if moved.flags.contains(CollisionFlags::CRUSHED) && moved.displacement == Vec3::ZERO {
            upward = Fx::ZERO;
        }
        self.momentum = up.join(knockback, upward);
        self.lose_speed_to_walls(character, &moved, up);
        moved
    }

    fn steer(&mut self, character: &Character, walk: Vec3, up: Up, delta: Fx) {
        let speed = [self.speed, self.crouch_speed, self.prone_speed][character.stance() as usize];
        let (wanted, walk) = (limited(walk * speed), up.split(self.walk).0);
        let (acceleration, braking) = if character.is_grounded() {
            (self.ground_acceleration, self.ground_braking)
        } else {
            (self.air_acceleration, self.air_braking)
        };
        // The margin keeps rounding from turning a change of direction into braking.
        let is_braking = || wanted.length_squared() * 64 < walk.length_squared() * 63;
        let rate = if acceleration != braking && is_braking() { braking } else { acceleration };
        self.walk = approach(walk, wanted, rate, delta);
    }

    /// Times are compared to the nearest step, since a step is rarely an exact `Fx`.
    fn starts_jump(&mut self, is_pressed: bool, is_grounded: bool, delta: Fx) -> bool {
        if is_grounded {
            (self.air_time, self.air_jumps_used) = (Fx::ZERO, 0);
        } else {
            self.air_time += delta;
        }
        self.has_jumped = 0;
        if !is_pressed && self.buffered_time == Fx::ZERO {
            return false;
        }
        let half_step = delta / 2;
        let is_wanted = is_pressed || self.buffered_time > half_step;
        self.buffered_time = if is_pressed {
            self.jump_buffer_time
        } else {
            (self.buffered_time - delta).max(Fx::ZERO)
        };
        let has_ground = self.air_time <= self.coyote_time + half_step;
        let has_air_jump = is_pressed && self.air_jumps_used < self.air_jumps;
        if !(is_wanted && (has_ground || has_air_jump)) {
            return false;
        }
        self.air_jumps_used += u8::from(!has_ground);
        (self.air_time, self.buffered_time, self.has_jumped) = (Fx::MAX, Fx::ZERO, 1);
        true
    }

    /// The mean upward speed over the step, and that at its end. Moving by the mean makes a jump's
    /// arc the same at every tick rate.
    fn fall(&self, upward: Fx, ground: Ground, delta: Fx) -> (Fx, Fx) {
        let fastest = if ground == Ground::Steep {
            self.slide_speed.min(self.max_fall_speed)
        } else {
            self.max_fall_speed
        };
        let limited = |speed: Fx| capped(speed.max(-fastest));
        let (start, end) =
            (limited(upward), limited(upward - self.gravity * self.gravity_scale * delta));
        (Fx::from_raw((start.raw() + end.raw()) / 2), end)
    }

    /// So that no speed is stored up against a wall and let go at its end.
    fn lose_speed_to_walls(&mut self, character: &Character, moved: &Moved<'_>, up: Up) {
        if !moved.flags.contains(CollisionFlags::SIDES) {
            return;
        }
        let is_steered_at_once = [
            self.ground_acceleration,
            self.ground_braking,
            self.air_acceleration,
            self.air_braking,
        ] == [MotorSettings::INSTANT; 4];
        if is_steered_at_once
            && up.split(self.momentum).0 == Vec3::ZERO
            && self.inherited == Vec3::ZERO
        {
            return;
        }
        for (outward, upward) in moved.hits.iter().map(|hit| up.split(hit.normal)) {
            if character.is_walkable(upward.abs()) {
                continue;
            }
            let outward = outward.normalize();
            for velocity in [&mut self.walk, &mut self.momentum, &mut self.inherited] {
                *velocity -= outward * velocity.dot(outward).min(Fx::ZERO);
            }
        }
    }
}
