//! A bot: makes the input of a player.
//!
//! A bot lives outside the simulation, where a keyboard would. Other machines see only its input.

use lockstride::math::{Fx, Rng};
use lockstride::net::{InputContext, SessionCallbacks};
use lockstride::world::{Angle, Axis, Outcome, PlayerId, Press, Snapshot};

use super::rules::{Score, avatar_of};
use super::{Controls, TICK_RATE};

/// The most that the hand on the mouse turns in a tick.
const MAX_TURN_DEGREES: Fx = Fx::from_int(3);

/// Plays all of one machine's players: runs shakily at the nearest rival, and acts on a whim.
pub struct Bot {
    rng: Rng,
    is_resting: bool,
}

impl Bot {
    /// A bot whose whims come from `rng`.
    pub fn new(rng: Rng) -> Self {
        Self { rng, is_resting: false }
    }

    /// Takes its hands off the controls for good.
    pub fn rest(&mut self) {
        self.is_resting = true;
    }

    fn turn(&mut self, yaw: Angle, aim_degrees: Option<Fx>) -> Angle {
        let error = aim_degrees.map(|aim| Angle::from_degrees(aim - yaw.degrees()).degrees());
        let shake = self.rng.range_fx(-MAX_TURN_DEGREES, MAX_TURN_DEGREES);
        let turn = error.unwrap_or(Fx::ZERO) / 2 + shake;
        Angle::from_degrees(yaw.degrees() + turn.clamp(-MAX_TURN_DEGREES, MAX_TURN_DEGREES))
    }

    fn act(&mut self, controls: &mut Controls) {
        match self.rng.below(10) {
            0 | 1 => controls.forward = self.rng.range_fx(-Fx::HALF, Fx::from_int(2)).into(),
            2 => controls.strafe = self.rng.range_fx(-Fx::ONE, Fx::ONE).into(),
            3 => controls.crouch = !controls.crouch && self.rng.chance(Fx::HALF),
            4 => controls.jump = Press(true),
            5 => controls.dash = Press(true),
            6 => controls.shoot = Press(true),
            _ => controls.fire = Press(true),
        }
    }
}

impl SessionCallbacks for Bot {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        let aim_degrees = yaw_to_nearest_rival(input.world(), input.player());
        input.update(|controls: &mut Controls| {
            if self.is_resting {
                (controls.strafe, controls.forward) = (Axis::ZERO, Axis::ZERO);
                return;
            }
            if controls.forward == Axis::ZERO {
                controls.forward = Axis::MAX;
            }
            controls.yaw = self.turn(controls.yaw, aim_degrees);
            if self.rng.below(TICK_RATE.into()) == 0 {
                self.act(controls);
            }
        })
    }
}

fn yaw_to_nearest_rival(world: &Snapshot, player: PlayerId) -> Option<Fx> {
    let me = avatar_of(world, player)?;
    let here = world.pose(me)?.position;
    let rivals = world.all::<Score>().filter(|&other| other != me);
    let offsets = rivals.filter_map(|rival| Some(world.pose(rival)?.position - here));
    let nearest = offsets.min_by_key(|offset| offset.length_squared())?;
    Some(nearest.x.atan2_degrees(nearest.z))
}
