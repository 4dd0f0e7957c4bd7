//! What the physics step asks of a motor, and tells it. Velocities are in m/s.

use super::state::{Motor, clamp_velocity};
use crate::math::{Fx, Vec3};

/// What a motor's step tries to do, if nothing is in the way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotorIntent {
    /// The part of the velocity that input steers, which legs must keep up.
    pub(crate) walk: Vec3,
    /// The part that the character's mass keeps up: jumping, falling, knockback and `inherited`.
    pub(crate) free: Vec3,
    /// The sideways velocity of the platform that it has left.
    pub(crate) inherited: Vec3,
    /// The motor's momentum after the step.
    pub(crate) momentum: Vec3,
    /// The upward speed that a jump takes from its platform, on top of `free`.
    pub(crate) lift: Fx,
}

impl Motor {
    /// Takes a change of velocity from a body or a joint. As pure knockback it would throw the
    /// character back on landing, or when the walk ended, so it first cancels any motion against it.
    pub(crate) fn absorb(&mut self, mut change: Vec3) {
        for velocity in [&mut self.platform_velocity, &mut self.walk_velocity] {
            if change.dot(*velocity) < Fx::ZERO {
                let stopped = change.project(*velocity).clamp_magnitude(velocity.length());
                (*velocity, change) = (*velocity + stopped, change - stopped);
            }
        }
        self.add_impulse(change);
    }

    /// A walk loses its speed against a body as against a wall. If the body has given way, this
    /// restores `speed` along `direction`.
    pub(crate) fn keep_up(&mut self, direction: Vec3, speed: Fx) {
        let lack = speed - self.walk_velocity.dot(direction);
        self.walk_velocity = clamp_velocity(self.walk_velocity + direction * lack.max(Fx::ZERO));
    }

    /// A move loses its momentum against a body as against a wall. This gives the momentum back, so
    /// that the solver can share it out. `platform` is the sideways velocity last inherited.
    pub(crate) fn resume(&mut self, momentum: Vec3, platform: Vec3) {
        self.momentum = clamp_velocity(momentum);
        self.inherit(platform);
    }

    /// For a character that a body has thrown or dropped: it keeps this sideways velocity as a platform's.
    pub(crate) fn inherit(&mut self, velocity: Vec3) {
        if self.inherits_platform_velocity != 0 {
            self.platform_velocity = clamp_velocity(velocity);
        }
    }
}
