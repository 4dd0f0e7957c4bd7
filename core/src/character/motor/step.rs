//! One step of a motor: from input and velocity to a move, and from the move back to velocity.

use super::coupling::MotorIntent;
use super::settings::{MAX_SPEED, MotorSettings};
use super::state::{Motor, MotorInput, clamp_speed, clamp_velocity};
use crate::character::report::{CollisionFlags, Ground, Moved, Stance};
use crate::character::state::Character;
use crate::collision::{Hit, Space};
use crate::math::{Fx, Vec3};

/// A character's up direction, with short cuts for the usual one.
#[derive(Clone, Copy)]
struct Up(Option<Vec3>);

impl Up {
    #[inline(always)]
    fn of(character: &Character) -> Self {
        Self(Some(character.up()).filter(|&up| up != Vec3::UP))
    }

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

/// The velocities of a general step, apart from walking.
struct Plan {
    knockback: Vec3,
    /// The upward speed over the step, and at its end.
    mean_upward: Fx,
    upward: Fx,
    /// The sideways velocity and the upward speed to inherit on leaving the platform.
    platform: Option<Vec3>,
    platform_lift: Fx,
    /// Whether the step starts upward. The upward speeds then include `platform_lift`.
    is_launched: bool,
}

#[inline(always)]
fn accelerate_toward(velocity: Vec3, wanted: Vec3, rate: Fx, delta: Fx) -> Vec3 {
    let Vec3 { mut x, mut y, mut z } = wanted;
    // Assigning component by component keeps the usual case in registers.
    if rate != MotorSettings::INSTANT && velocity != wanted {
        Vec3 { x, y, z } = velocity.move_towards(wanted, rate * delta);
    }
    Vec3 { x, y, z }
}

/// The raw upward speeds before and after `lost` is taken off, for any values.
#[cold]
#[inline(never)]
fn clamped_fall(upward: Fx, lost: Fx, fastest: Fx) -> (i64, i64) {
    let clamped = |speed: Fx| clamp_speed(speed.max(-fastest)).raw();
    (clamped(upward), clamped(upward - lost))
}

impl Motor {
    /// Moves the character through `delta` seconds.
    #[inline]
    pub fn step<'a>(
        &mut self,
        character: &mut Character,
        space: &'a mut Space,
        input: &MotorInput,
        delta: Fx,
    ) -> Moved<'a> {
        let before = character.position();
        self.dispatch_step(character, space, input, delta);
        character.moved_from(before, space)
    }

    fn dispatch_step(
        &mut self,
        character: &mut Character,
        space: &mut Space,
        input: &MotorInput,
        delta: Fx,
    ) {
        let delta = delta.max(Fx::ZERO);
        if !self.is_plain_step(character, input) {
            return self.general_step(character, space, input, delta);
        }
        let (up, was_grounded) = (Up(None), character.is_grounded());
        self.steer(character, up.split(input.walk).0, up, delta);
        self.count_air_time(was_grounded, delta);
        let upward = if was_grounded { Fx::ZERO } else { self.momentum.y };
        let (mean_upward, upward) = self.fall(upward, character.ground(), delta);
        let velocity = up.join(clamp_velocity(self.walk_velocity), mean_upward);
        let moved = character.move_by(space, velocity.map(|each| each.times_small(delta)));
        self.keep_momentum(character, &moved, (Vec3::ZERO, upward), up);
    }

    /// What the next step will try to do.
    pub(crate) fn intent(
        &self,
        character: &Character,
        input: &MotorInput,
        delta: Fx,
    ) -> MotorIntent {
        let (mut next, up) = (*self, Up::of(character));
        let plan = next.plan(character, input, delta, up);
        let lift = if plan.is_launched { plan.platform_lift } else { Fx::ZERO };
        let is_standing = character.is_grounded() && !plan.is_launched;
        let rise = if is_standing { Fx::ZERO } else { plan.mean_upward - lift };
        MotorIntent {
            walk: next.walk_velocity,
            free: up.join(plan.knockback + next.platform_velocity, rise),
            inherited: next.platform_velocity,
            momentum: up.join(plan.knockback, if is_standing { Fx::ZERO } else { plan.upward }),
            lift,
        }
    }

    /// Whether the step only walks and falls, with +y up, as most do. Such a step takes a short
    /// cut.
    #[inline(always)]
    fn is_plain_step(&self, character: &Character, input: &MotorInput) -> bool {
        let bits = |Vec3 { x, y, z }| x.raw() | y.raw() | z.raw();
        let knockback = Vec3 { y: Fx::ZERO, ..self.momentum };
        let pushes = bits(knockback)
            | bits(self.platform_velocity)
            | bits(self.impulse)
            | bits(character.carried());
        pushes | self.jump_buffer_left.raw() == 0 && !input.jump && character.up() == Vec3::UP
    }

    /// Any step, including jumps, knockback and leaving a platform.
    #[inline(never)]
    pub(in crate::character) fn general_step(
        &mut self,
        character: &mut Character,
        space: &mut Space,
        input: &MotorInput,
        delta: Fx,
    ) {
        let up = Up::of(character);
        let Plan { knockback, mean_upward, mut upward, platform, platform_lift, is_launched } =
            self.plan(character, input, delta, up);
        // The platform has already carried the character for this step, so its sideways velocity
        // starts with the next.
        let sideways = clamp_velocity(self.walk_velocity + knockback + self.platform_velocity);
        let moved = character.move_by(space, up.join(sideways, mean_upward) * delta);

        if character.is_grounded() {
            self.platform_velocity = Vec3::ZERO;
        } else if let Some(platform) = platform {
            self.platform_velocity = platform;
            upward += if is_launched { Fx::ZERO } else { platform_lift };
        }
        self.keep_momentum(character, &moved, (knockback, upward), up);
    }

    /// The part of a general step that comes before its move.
    #[inline(always)]
    fn plan(&mut self, character: &Character, input: &MotorInput, delta: Fx, up: Up) -> Plan {
        let (was_grounded, carried) = (character.is_grounded(), character.carried());
        self.steer(character, up.split(input.walk).0, up, delta);

        let (knockback, mut upward) = up.split(self.momentum);
        let fading =
            if was_grounded { self.ground_knockback_braking } else { self.air_knockback_braking };
        let mut knockback = accelerate_toward(knockback, Vec3::ZERO, fading, delta);
        if was_grounded {
            (upward, self.platform_velocity) = (Fx::ZERO, Vec3::ZERO);
        }
        if self.starts_jump(input.jump, was_grounded, delta) {
            upward = (self.gravity * self.jump_height * 2).sqrt();
        }
        if self.impulse != Vec3::ZERO {
            let (sideways, lift) = up.split(core::mem::take(&mut self.impulse));
            (knockback, upward) = (clamp_velocity(knockback + sideways), upward + lift);
        }

        let inherits =
            self.inherits_platform_velocity != 0 && carried != Vec3::ZERO && delta > Fx::ZERO;
        let (platform, platform_lift) = if inherits {
            up.split(clamp_velocity(carried / delta))
        } else {
            (Vec3::ZERO, Fx::ZERO)
        };
        // A descending platform would catch the character again and eat its jump, so only upward
        // speed is inherited.
        let (platform_lift, is_launched) = (platform_lift.max(Fx::ZERO), upward > Fx::ZERO);
        if is_launched {
            upward += platform_lift;
        }
        let (mean_upward, upward) = self.fall(upward, character.ground(), delta);
        let platform = inherits.then_some(platform);
        Plan { knockback, mean_upward, upward, platform, platform_lift, is_launched }
    }

    /// Stores what the move has left of the knockback and the upward speed.
    #[inline(always)]
    fn keep_momentum(
        &mut self,
        character: &Character,
        moved: &Moved<'_>,
        (knockback, mut upward): (Vec3, Fx),
        up: Up,
    ) {
        if character.is_grounded() {
            upward = Fx::ZERO;
        }
        if moved.flags.contains(CollisionFlags::ABOVE) {
            upward = upward.min(Fx::ZERO);
        }
        if moved.flags.contains(CollisionFlags::CRUSHED) && moved.displacement == Vec3::ZERO {
            upward = Fx::ZERO;
        }
        self.momentum = up.join(knockback, upward);
        if moved.flags.contains(CollisionFlags::SIDES) {
            self.lose_speed_to_walls(character, moved.hits, up);
        }
    }

    #[inline(always)]
    fn steer(&mut self, character: &Character, walk: Vec3, up: Up, delta: Fx) {
        let speed = match character.stance() {
            Stance::Standing => self.speed,
            Stance::Crouching => self.crouch_speed,
            Stance::Prone => self.prone_speed,
        };
        let (wanted, walk) = (clamp_velocity(walk * speed), up.split(self.walk_velocity).0);
        let (acceleration, braking) = if character.is_grounded() {
            (self.ground_acceleration, self.ground_braking)
        } else {
            (self.air_acceleration, self.air_braking)
        };
        // The margin keeps rounding from turning a change of direction into braking.
        let is_braking = || wanted.length_squared() * 64 < walk.length_squared() * 63;
        let rate = if acceleration != braking && is_braking() { braking } else { acceleration };
        self.walk_velocity = accelerate_toward(walk, wanted, rate, delta);
    }

    #[inline(always)]
    fn count_air_time(&mut self, is_grounded: bool, delta: Fx) {
        if is_grounded {
            (self.air_time, self.air_jumps_used) = (Fx::ZERO, 0);
        } else {
            self.air_time += delta;
        }
        self.has_jumped = 0;
    }

    /// Whether a jump starts, with coyote time and jump buffering. A step is rarely an exact `Fx`,
    /// so times are compared to the nearest step.
    fn starts_jump(&mut self, is_pressed: bool, is_grounded: bool, delta: Fx) -> bool {
        self.count_air_time(is_grounded, delta);
        if !is_pressed && self.jump_buffer_left == Fx::ZERO {
            return false;
        }
        let half_step = delta / 2;
        let is_wanted = is_pressed || self.jump_buffer_left > half_step;
        self.jump_buffer_left = if is_pressed {
            self.jump_buffer_time
        } else {
            (self.jump_buffer_left - delta).max(Fx::ZERO)
        };
        let has_ground = self.air_time <= self.coyote_time + half_step;
        let has_air_jump = is_pressed && self.air_jumps_used < self.air_jumps;
        if !(is_wanted && (has_ground || has_air_jump)) {
            return false;
        }
        self.air_jumps_used += u8::from(!has_ground);
        (self.air_time, self.jump_buffer_left, self.has_jumped) = (Fx::MAX, Fx::ZERO, 1);
        true
    }

    /// The mean upward speed over the step, and that at its end. Moving by the mean makes a jump's
    /// arc the same at every tick rate.
    #[inline(always)]
    fn fall(&self, upward: Fx, ground: Ground, delta: Fx) -> (Fx, Fx) {
        let fastest = if ground == Ground::Steep {
            self.slide_speed.min(self.max_fall_speed)
        } else {
            self.max_fall_speed
        };
        let is_scaled = self.gravity_scale != Fx::ONE;
        let gravity = if is_scaled { self.gravity * self.gravity_scale } else { self.gravity };
        let (lost, top) = (gravity.times_small(delta), MAX_SPEED.raw() as u64);
        // With all three in range, nothing can saturate or need another clamp.
        let is_in_range = fastest.raw() as u64 <= top
            && lost.raw() as u64 <= top
            && (upward.raw() as u64).wrapping_add(top) <= 2 * top;
        let (start, end) = if is_in_range {
            (upward.raw().max(-fastest.raw()), (upward.raw() - lost.raw()).max(-fastest.raw()))
        } else {
            clamped_fall(upward, lost, fastest)
        };
        (Fx::from_raw((start + end) / 2), Fx::from_raw(end))
    }

    /// Removes velocity into walls. Otherwise it would build up, and launch the character at the
    /// wall's end.
    fn lose_speed_to_walls(&mut self, character: &Character, hits: &[Hit], up: Up) {
        let is_steered_at_once = [
            self.ground_acceleration,
            self.ground_braking,
            self.air_acceleration,
            self.air_braking,
        ] == [MotorSettings::INSTANT; 4];
        if is_steered_at_once
            && up.split(self.momentum).0 == Vec3::ZERO
            && self.platform_velocity == Vec3::ZERO
        {
            return;
        }
        for (outward, upward) in hits.iter().map(|hit| up.split(hit.normal)) {
            if character.is_walkable(upward.abs()) {
                continue;
            }
            let outward = outward.normalize();
            for velocity in
                [&mut self.walk_velocity, &mut self.momentum, &mut self.platform_velocity]
            {
                *velocity -= outward * velocity.dot(outward).min(Fx::ZERO);
            }
        }
    }
}
