//! The behaviours that act a scene out. Each finds its part in the [`Scene`], a resource of the game.

use lockstride::character::{Character, CharacterShape, MotorInput, Stance};
use lockstride::math::{Pose, Quat, Vec3};
use lockstride::schema;
use lockstride::world::{Behaviour, Outcome, Sim, SimError};

use crate::scene::{Action, Scene, Setting, Target};

schema! {
    /// Switches colliders off and on.
    pub(super) struct Switchboard;

    /// Keeps a collider on its path.
    pub(super) struct Glide { pub mover: u32 }

    /// Drives a character's motor from its cues.
    pub(super) struct Script;

    pub(super) struct ScriptState {
        pub actor: u32,
        pub next_cue: u32,
        /// Until this tick there is nothing to do but walk on.
        pub quiet_until: u32,
        pub crouch: bool,
        pub prone: bool,
        pub walk: Vec3,
        /// Takes `walk` into the world. It follows a sphere's up by the shortest turns.
        pub tilt: Quat,
    }
}

pub(super) fn scene<'a>(sim: &Sim<'a>) -> Result<&'a Scene, SimError> {
    sim.resource().ok_or_else(|| SimError::failed("the game has no scene"))
}

/// The number that the scene gives the running tick. The world's tick 0 is the spawn.
fn scene_tick(sim: &Sim) -> u32 {
    sim.tick() as u32 - 1
}

impl Behaviour for Switchboard {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let (switches, tick) = (&scene(sim)?.switches, scene_tick(sim));
        let later = &switches[switches.partition_point(|switch| switch.tick < tick)..];
        for switch in later.iter().take_while(|switch| switch.tick == tick) {
            match (switch.target.clone(), switch.setting) {
                (Target::Level(mut colliders), Setting::Enabled(is_enabled)) => colliders
                    .try_for_each(|index| sim.set_level_collider_enabled(index, is_enabled))?,
                (Target::Level(_), Setting::SurfaceVelocityScale(_)) => {
                    return Err(SimError::failed("only a mover's belt can be scaled"));
                }
                (Target::Mover(index), setting) => {
                    let id = sim.all::<Glide>().nth(index).unwrap_or_default();
                    match setting {
                        Setting::Enabled(is_enabled) => sim.set_collider_enabled(id, is_enabled)?,
                        Setting::SurfaceVelocityScale(scale) => {
                            sim.set_surface_velocity_scale(id, scale)?
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Behaviour for Glide {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let motion = &scene(sim)?.movers[self.mover as usize].motion;
        sim.set_pose(sim.id(), motion.pose(scene_tick(sim) + 1))
    }
}

impl Behaviour for Script {
    type State = ScriptState;
    type Input = ();

    #[inline]
    fn simulate(&self, _: &(), state: &mut ScriptState, sim: &mut Sim) -> Outcome {
        let mut input = MotorInput::new(state.walk, false);
        if scene_tick(sim) >= state.quiet_until {
            input = state.follow_cues(sim)?;
        }
        sim.step_motor(sim.id(), &input).map(drop)
    }
}

impl ScriptState {
    #[inline(never)]
    fn follow_cues(&mut self, sim: &mut Sim) -> Result<MotorInput, SimError> {
        let actor = &scene(sim)?.characters[self.actor as usize];
        let (mut jump, tick) = (false, scene_tick(sim));
        for cue in actor.script[self.next_cue as usize..].iter().take_while(|cue| cue.tick <= tick)
        {
            self.next_cue += 1;
            jump |= matches!(cue.action, Action::Jump);
            self.act(cue.action, sim)?;
        }
        let pose = own_pose(sim);
        if let Some(centre) = actor.planet.filter(|&centre| centre != pose.position) {
            self.turn_up(pose.position - centre, sim)?;
        }
        if actor.settings.shape == CharacterShape::Sphere {
            // Never quiet, since its directions turn with its up.
            return Ok(MotorInput::new(self.tilt * self.walk, jump));
        }
        self.quiet_until =
            actor.script.get(self.next_cue as usize).map_or(u32::MAX, |cue| cue.tick);
        Ok(MotorInput::new(self.walk, jump))
    }

    fn act(&mut self, action: Action, sim: &mut Sim) -> Outcome {
        let id = sim.id();
        match action {
            Action::Move(walk) => self.walk = walk,
            Action::Jump => {}
            Action::Crouch(is_held) => self.hold(is_held, self.prone, sim)?,
            Action::Prone(is_held) => self.hold(self.crouch, is_held, sim)?,
            Action::Height(height) => sim.update_character(id, |it| it.set_height(height))??,
            Action::Teleport(position) => {
                sim.teleport(id, Pose { position, ..own_pose(sim) })?;
                sim.update_motor(id, |motor| motor.set_velocity(Vec3::ZERO))?;
            }
            Action::Impulse(velocity) => sim.update_motor(id, |it| it.add_impulse(velocity))?,
            Action::LeaveGround => sim.update_character(id, Character::leave_ground)?,
            Action::DropThrough => sim.update_character(id, Character::drop_through)?,
            Action::GravityScale(scale) => {
                sim.update_motor(id, |it| it.set_gravity_scale(scale))?
            }
            Action::Up(up) => self.turn_up(up, sim)?,
        }
        Ok(())
    }

    fn hold(&mut self, crouch: bool, prone: bool, sim: &mut Sim) -> Outcome {
        (self.crouch, self.prone) = (crouch, prone);
        let stance = match (crouch, prone) {
            (_, true) => Stance::Prone,
            (true, false) => Stance::Crouching,
            (false, false) => Stance::Standing,
        };
        sim.update_character(sim.id(), |character| character.set_stance(stance))
    }

    fn turn_up(&mut self, up: Vec3, sim: &mut Sim) -> Outcome {
        self.tilt = (Quat::from_to_rotation(self.tilt * Vec3::UP, up) * self.tilt).normalize();
        Ok(sim.update_character(sim.id(), |character| character.set_up(up))??)
    }
}

fn own_pose(sim: &Sim) -> Pose {
    sim.pose(sim.id()).unwrap_or_default()
}
