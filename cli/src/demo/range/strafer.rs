//! The player who is shot at, and is as hard to predict as a person who dodges.

use lockstride::math::{Fx, Rng};
use lockstride::net::InputContext;
use lockstride::world::{Outcome, Press};

use crate::game::{Controls, RUN_SPEED, TICK_RATE, avatar_of};

/// In metres a second.
const SPEED: Fx = Fx::from_int(5);
/// It reverses after 0.3 to 0.6 s.
const LEAST_TICKS: u64 = TICK_RATE as u64 * 3 / 10;
/// Further than this from the middle of the lane, in metres, it takes the shorter runs outward.
const LEASH: Fx = Fx::from_int(2);

pub(in crate::demo) struct Strafer {
    rng: Rng,
    /// 1 toward +x, or -1.
    side: Fx,
    ticks_left: u64,
    pub(super) is_resting: bool,
}

impl Strafer {
    pub(super) fn new(rng: Rng) -> Self {
        Self { rng, side: Fx::ONE, ticks_left: 0, is_resting: false }
    }

    pub(super) fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        let world = input.world();
        let pose = avatar_of(world, input.player()).and_then(|me| world.pose(me));
        input.update(|controls: &mut Controls| {
            let Some(pose) = pose.filter(|_| !self.is_resting) else {
                return *controls = Controls::default();
            };
            if self.ticks_left == 0 {
                self.reverse(pose.position.x, controls);
            }
            self.ticks_left -= 1;
        })
    }

    fn reverse(&mut self, x: Fx, controls: &mut Controls) {
        self.side = -self.side;
        let extra = self.rng.below(LEAST_TICKS + 1);
        self.ticks_left = LEAST_TICKS + if x * self.side > LEASH { extra / 3 } else { extra };
        controls.strafe = (self.side * SPEED / RUN_SPEED).into();
        let whim = self.rng.below(10);
        (controls.jump, controls.crouch) = (Press(whim == 0), whim == 1);
    }
}
