//! A character's `inputs`.

use lockstride::character::{Character, CharacterShape, SettingError};
use lockstride::math::{Fx, Vec3};

use super::reader::{Table, Value};
use super::{MAX_INPUTS, MAX_SPEED};
use crate::error::Result;

pub(super) const SPHERE_ONLY: &str = "needs a character with `shape = \"sphere\"`";
pub(super) const CAPSULE_ONLY: &str = "does not apply to a sphere";

/// One thing that a character does, and when.
#[derive(Clone, Copy)]
pub struct TimedAction {
    /// Counted from 0.
    pub tick: u32,
    /// What it does.
    pub action: Action,
}

/// One key of an input.
#[derive(Clone, Copy)]
pub enum Action {
    /// The wanted velocity from now on. Its y is 0.
    Move(Vec3),
    /// A press of the jump button.
    Jump,
    /// Whether crouch is held.
    Crouch(bool),
    /// Whether prone is held, which outranks crouch.
    Prone(bool),
    /// Any height, until the stance next changes.
    Height(Fx),
    /// A move to a point, at which it is at rest.
    Teleport(Vec3),
    /// A change of velocity.
    Impulse(Vec3),
    /// Letting go of the ground.
    LeaveGround,
    /// Falling through a one-sided floor.
    DropThrough,
    /// What gravity is multiplied by from now on.
    GravityScale(Fx),
    /// A sphere's up direction from now on.
    Up(Vec3),
}

/// Reads the script of `character`, whose table this is.
pub(super) fn read(
    table: &mut Table,
    character: &Character,
    has_planet: bool,
) -> Result<Vec<TimedAction>> {
    let mut script = Script { character: *character, has_planet, cues: Vec::new() };
    script.read_gravity(table, 0)?;
    table.each("inputs", MAX_INPUTS, |input| script.read_input(input))?;
    // Stable, so that of two inputs for one tick the later wins.
    script.cues.sort_by_key(|cue| cue.tick);
    Ok(script.cues)
}

struct Script {
    /// A copy to try values on, so that the library judges them before the run.
    character: Character,
    has_planet: bool,
    cues: Vec<TimedAction>,
}

impl Script {
    fn read_input(&mut self, input: &mut Table) -> Result<()> {
        let tick = super::tick(input.require("tick")?)?;
        let is_true = |value: Option<bool>| value.filter(|&value| value);
        let walk = |value: Value| value.array("[x, z]", |v| v.number_in(-MAX_SPEED, MAX_SPEED));
        self.add(tick, input.optional("move", walk)?, |[x, z]| {
            Action::Move(Vec3::new(x, Fx::ZERO, z))
        });
        self.add(tick, is_true(input.optional("jump", Value::boolean)?), |_| Action::Jump);
        self.read_stance(input, tick)?;
        // Before the impulse, which it would cancel.
        self.add(tick, input.optional("teleport", super::point)?, Action::Teleport);
        self.add(tick, input.optional("impulse", |v| v.vector_within(MAX_SPEED))?, Action::Impulse);
        let leaves = is_true(input.optional("leave_ground", Value::boolean)?);
        self.add(tick, leaves, |_| Action::LeaveGround);
        let drops = is_true(input.optional("drop_through", Value::boolean)?);
        self.add(tick, drops, |_| Action::DropThrough);
        self.read_gravity(input, tick)
    }

    fn read_stance(&mut self, input: &mut Table, tick: u32) -> Result<()> {
        if self.is_sphere() {
            return input.refuse(&["crouch", "prone", "height"], CAPSULE_ONLY);
        }
        self.add(tick, input.optional("crouch", Value::boolean)?, Action::Crouch);
        self.add(tick, input.optional("prone", Value::boolean)?, Action::Prone);
        let height = input.optional("height", Value::number)?;
        if let Some(height) = height {
            allowed(input, "height", self.character.set_height(height))?;
        }
        self.add(tick, height, Action::Height);
        Ok(())
    }

    /// The keys that a character's own table has too, for their starting values.
    fn read_gravity(&mut self, table: &mut Table, tick: u32) -> Result<()> {
        let scale = table.optional("gravity_scale", |value| value.number_in(-1000, 1000))?;
        self.add(tick, scale, Action::GravityScale);
        if !self.is_sphere() {
            return table.refuse(&["up"], SPHERE_ONLY);
        }
        if self.has_planet {
            return table.refuse(&["up"], "cannot be set, since `planet` decides it");
        }
        let up = table.optional("up", Value::vector)?;
        if let Some(up) = up {
            allowed(table, "up", self.character.set_up(up))?;
        }
        self.add(tick, up, Action::Up);
        Ok(())
    }

    fn is_sphere(&self) -> bool {
        self.character.settings().shape == CharacterShape::Sphere
    }

    fn add<T>(&mut self, tick: u32, value: Option<T>, action: impl FnOnce(T) -> Action) {
        self.cues.extend(value.map(|value| TimedAction { tick, action: action(value) }));
    }
}

fn allowed(table: &Table, key: &str, verdict: Result<(), SettingError>) -> Result<()> {
    verdict.map_err(|cause| table.out_of_range(key, cause.allowed))
}
