//! A scene being played.

use std::hash::{DefaultHasher, Hasher};

use lockstride::character::{Character, Motor, MotorInput, Stance, advance_colliders};
use lockstride::collision::Space;
use lockstride::math::{Fx, Quat, Vec3};

use crate::error::{Error, Result};
use crate::scene::{Action, Actor, Scene, Switch, Target};

const FIRST_MOVER_ID: u64 = 1 << 32;

/// A scene being played.
pub struct Run<'a> {
    scene: &'a Scene,
    space: Space,
    state: Saved,
}

#[derive(Clone)]
pub(super) struct Saved {
    tick: u32,
    characters: Vec<Character>,
    drivers: Vec<Driver>,
}

#[derive(Clone)]
struct Driver {
    motor: Motor,
    next_cue: usize,
    walk: Vec3,
    tilt: Quat,
    crouch: bool,
    prone: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(scene: &'a Scene) -> Result<Self> {
        let mut state = Saved { tick: 0, characters: Vec::new(), drivers: Vec::new() };
        for (actor, id) in scene.characters.iter().zip(1..) {
            state.characters.push(
                Character::new(id, &actor.settings, actor.position).map_err(Error::unusable)?,
            );
            let motor = Motor::new(&actor.motor).map_err(Error::unusable)?;
            state.drivers.push(Driver {
                motor,
                next_cue: 0,
                walk: Vec3::ZERO,
                tilt: Quat::IDENTITY,
                crouch: false,
                prone: false,
            });
        }
        let mut run = Self { scene, space: Space::new(scene.level.clone()), state: state.clone() };
        run.restore(&state);
        Ok(run)
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.state.tick
    }

    /// In the scene's order.
    pub fn characters(&self) -> impl Iterator<Item = Character> {
        self.state.characters.iter().copied()
    }

    pub(super) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::cast_slice(&self.state.characters));
        self.state
            .drivers
            .iter()
            .for_each(|driver| hasher.write(bytemuck::bytes_of(&driver.motor)));
        hasher.finish()
    }

    pub(super) fn save(&self) -> Saved {
        self.state.clone()
    }

    pub(super) fn restore(&mut self, saved: &Saved) {
        self.state.clone_from(saved);
        self.space.clear();
        for (mover, id) in self.scene.movers.iter().zip(FIRST_MOVER_ID..) {
            self.space.set_collider(id, &mover.collider, mover.motion.pose(saved.tick));
        }
        for switch in self.scene.switches.iter().take_while(|switch| switch.tick < saved.tick) {
            self.apply(switch);
        }
        saved.characters.iter().for_each(|character| character.sync(&mut self.space));
    }

    pub(super) fn step(&mut self) -> Result<()> {
        let (scene, tick) = (self.scene, self.state.tick);
        for switch in scene.switches.iter().filter(|switch| switch.tick == tick) {
            self.apply(switch);
        }
        for (mover, id) in scene.movers.iter().zip(FIRST_MOVER_ID..) {
            self.space.move_collider(id, mover.motion.pose(tick + 1));
        }
        let Saved { characters, drivers, .. } = &mut self.state;
        advance_colliders(&mut self.space, &mut characters[..]);
        let delta = Fx::from_ratio(1, scene.tick_rate as i32);
        for ((character, driver), actor) in
            characters.iter_mut().zip(drivers).zip(&scene.characters)
        {
            let input = driver.follow(actor, tick, character).map_err(Error::unusable)?;
            driver.motor.step(character, &mut self.space, &input, delta);
        }
        self.state.tick += 1;
        Ok(())
    }

    fn apply(&mut self, switch: &Switch) {
        match &switch.target {
            Target::Level(indices) => indices.clone().for_each(|index| {
                self.space.set_level_collider_enabled(index, switch.enabled);
            }),
            Target::Mover(index) => {
                self.space.set_collider_enabled(FIRST_MOVER_ID + *index as u64, switch.enabled);
            }
        }
    }
}

impl Driver {
    fn follow(
        &mut self,
        actor: &Actor,
        tick: u32,
        character: &mut Character,
    ) -> Result<MotorInput, lockstride::character::SettingError> {
        let (mut jump, mut up) = (false, None);
        while let Some(cue) = actor.script.get(self.next_cue).filter(|cue| cue.tick <= tick) {
            self.next_cue += 1;
            match cue.action {
                Action::Move(walk) => self.walk = walk,
                Action::Jump => jump = true,
                Action::Crouch(is_held) => self.hold(is_held, self.prone, character),
                Action::Prone(is_held) => self.hold(self.crouch, is_held, character),
                Action::Height(height) => character.set_height(height)?,
                Action::Teleport(position) => {
                    character.teleport(position);
                    self.motor.set_velocity(Vec3::ZERO);
                }
                Action::Impulse(velocity) => self.motor.add_impulse(velocity),
                Action::LeaveGround => character.leave_ground(),
                Action::GravityScale(scale) => self.motor.set_gravity_scale(scale),
                Action::Up(direction) => up = Some(direction),
            }
        }
        let up = actor.planet.map(|centre| character.position() - centre).or(up);
        if let Some(up) = up.filter(|&up| up != Vec3::ZERO) {
            self.tilt = (Quat::from_to_rotation(self.tilt * Vec3::UP, up) * self.tilt).normalize();
            character.set_up(up)?;
        }
        let walk = if self.tilt == Quat::IDENTITY { self.walk } else { self.tilt * self.walk };
        Ok(MotorInput::new(walk, jump))
    }

    fn hold(&mut self, crouch: bool, prone: bool, character: &mut Character) {
        (self.crouch, self.prone) = (crouch, prone);
        character.set_stance(match (crouch, prone) {
            (_, true) => Stance::Prone,
            (true, false) => Stance::Crouching,
            (false, false) => Stance::Standing,
        });
    }
}
