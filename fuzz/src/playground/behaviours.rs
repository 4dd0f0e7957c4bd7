//! Who acts in the playground, and when. A STATE of one number is a digest of all that its object
//! has seen, which brings the results of queries into the hash.

use lockstride::character::{MotorInput, Stance};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::net::{InputContext, SessionCallbacks};
use lockstride::schema;
use lockstride::world::*;

use super::actions::{Action, TIE, create};

schema! {
    pub(super) struct Pad {
        x: Axis,
        z: Axis,
        aim: Angle,
        jump: Press,
        is_crouching: bool,
        act: Press,
        action: u8 => keep,
        target: ObjectId,
        force: Fx,
    }
    pub(super) struct Pawn;
    pub(super) struct Lift { pub velocity: Vec3, pub spin: Vec3, pub period_ticks: u32 }
    /// Takes an action in one callback out of `idleness + 1`.
    pub(super) struct RandomCaller { pub idleness: u8 }
    pub(super) struct Noise { pub seen: u64 }
}

impl Input for Pad {
    fn sanitize(&mut self, _: PlayerId) {
        self.force = self.force.clamp(Fx::from_int(-32), Fx::from_int(32));
    }
}

impl Behaviour for Pawn {
    type State = u64;
    type Input = Pad;

    fn simulate(&self, pad: &Pad, seen: &mut u64, sim: &mut Sim) -> Outcome {
        let (id, facing) = (sim.id(), Quat::from_yaw_degrees(pad.aim.degrees()));
        let stance = if pad.is_crouching { Stance::Crouching } else { Stance::Standing };
        let walk = facing * Vec3::new(pad.x.into(), Fx::ZERO, pad.z.into());
        let _ = sim.update_character(id, |character| character.set_stance(stance));
        let _ = sim.step_motor(id, &MotorInput::new(walk, pad.jump.is_pressed()));
        *seen = sim.hits().fold(*seen, |seen, hit| seen.rotate_left(5) ^ hit.point.x.raw() as u64);
        if pad.act.is_pressed() {
            let target = if sim.exists(pad.target) { pad.target } else { id };
            let push = facing * Vec3::new(Fx::ZERO, pad.x.into(), Fx::ONE) * pad.force / 8;
            Action { kind: pad.action, target, push }.apply(seen, sim);
        }
        Ok(())
    }
}

impl Behaviour for Lift {
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), age: &mut u32, sim: &mut Sim) -> Outcome {
        *age = age.wrapping_add(1);
        let is_returning = *age / self.period_ticks.max(1) % 2 == 1;
        let delta = if is_returning { -sim.delta() } else { sim.delta() };
        let Pose { position, rotation } = sim.pose(sim.id()).unwrap();
        let rotation = (Quat::from_euler_degrees(self.spin * delta) * rotation).normalize();
        sim.set_pose(sim.id(), Pose::new(position + self.velocity * delta, rotation))
    }
}

impl RandomCaller {
    fn act_at_random(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        let rng = &mut Rng::new(sim.random().next_u64());
        if rng.below(u64::from(self.idleness) + 1) == 0 {
            let other = sim.objects().nth(rng.below(24) as usize);
            let (kind, push) = (rng.next_u32() as u8, rng.direction() * rng.next_fx());
            Action { kind, target: other.unwrap_or(sim.id()), push }.apply(seen, sim);
        }
        Ok(())
    }
}

impl Behaviour for RandomCaller {
    type State = u64;
    type Input = ();

    fn on_create(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        let target = sim.objects().find(|&id| sim.body(id).is_some()).unwrap_or_default();
        Action { kind: sim.id().raw() as u8 & 0xe0 | TIE, target, push: Vec3::UP }.apply(seen, sim);
        self.act_at_random(seen, sim)
    }

    fn simulate(&self, _: &(), seen: &mut u64, sim: &mut Sim) -> Outcome {
        let _ = sim.step_motor(sim.id(), &MotorInput::new(Vec3::FORWARD / 4, false));
        self.act_at_random(seen, sim)
    }

    fn late_simulate(&self, _: &(), seen: &mut u64, sim: &mut Sim) -> Outcome {
        self.act_at_random(seen, sim)
    }

    fn on_trigger_enter(&self, other: ObjectId, seen: &mut u64, sim: &mut Sim) -> Outcome {
        *seen = seen.rotate_left(3) ^ other.raw();
        self.act_at_random(seen, sim)
    }

    fn on_trigger_exit(&self, other: ObjectId, seen: &mut u64, sim: &mut Sim) -> Outcome {
        self.on_trigger_enter(other, seen, sim)
    }

    fn on_contact_enter(&self, contact: &Contact, seen: &mut u64, sim: &mut Sim) -> Outcome {
        *seen ^= (contact.impulse + contact.speed + contact.point.x).raw() as u64;
        sim.contact_points().iter().for_each(|it| *seen ^= (it.impulse + it.point.z).raw() as u64);
        self.on_trigger_enter(contact.other, seen, sim)
    }

    fn on_contact_exit(&self, contact: &Contact, seen: &mut u64, sim: &mut Sim) -> Outcome {
        self.on_contact_enter(contact, seen, sim)
    }

    fn on_joint_break(&self, joint: &BrokenJoint, seen: &mut u64, sim: &mut Sim) -> Outcome {
        *seen ^= (joint.force + joint.torque).raw() as u64 ^ joint.id.raw();
        self.on_trigger_enter(joint.other, seen, sim)
    }

    fn on_delete(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        self.act_at_random(seen, sim)
    }
}

pub(super) struct Referee;

/// The first three bytes, in 32nds of a metre.
fn point_of(bytes: &[u8]) -> Vec3 {
    let at = |index| Fx::from_ratio(bytes.get(index).map_or(0, |&it| it as i8).into(), 32);
    Vec3::new(at(0), at(1), at(2))
}

impl Rules for Referee {
    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        let _ = create(0, point_of(payload), sim).map(|pawn| sim.set_owner(pawn, player));
        Ok(())
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        let pawn = sim.all::<Pawn>().find(|&id| sim.owner(id) == player);
        sim.delete(pawn.unwrap_or_default());
        Ok(())
    }

    fn on_command(&self, _: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        match *command {
            [prefab @ ..128, ref place @ ..] => _ = create(prefab, point_of(place), sim),
            [object, kind, ref push @ ..] => {
                let target = sim.objects().nth(usize::from(object % 16)).unwrap_or_default();
                Action { kind, target, push: point_of(push) }.apply(&mut 0, sim);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Plays a session's players.
pub(crate) struct RandomInput(pub(crate) Rng);

impl SessionCallbacks for RandomInput {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        let bits = self.0.next_u32();
        input.update(|pad: &mut Pad| match self.0.below(12) {
            0 => pad.x = Axis::from_raw(bits as i16),
            1 => pad.z = Axis::from_raw(bits as i16),
            2 => pad.aim = Angle::from_raw(bits as u16),
            3 => pad.jump = Press(true),
            4 => (pad.act, pad.action, pad.force) = (Press(true), bits as u8, Fx::from_int(9)),
            _ => {}
        })
    }
}
