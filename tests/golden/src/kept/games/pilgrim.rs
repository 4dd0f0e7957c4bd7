//! FROZEN: the game of `level-N.bin`, `snapshot-N.bin` and `replay-N.bin`.

use lockstride::body::BodySettings;
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{InputContext, SessionCallbacks};
use lockstride::world::*;

use crate::Result;

lockstride::schema! {
    pub(crate) struct Pace { pub east: Axis }
    pub(crate) struct Pilgrim;
    pub(crate) struct PilgrimState { pub steps: u32, pub shrine: ObjectId, pub visits: [u8; 3] }
}

impl Input for Pace {}

impl Behaviour for Pilgrim {
    type State = PilgrimState;
    type Input = Pace;

    fn simulate(&self, pace: &Pace, state: &mut PilgrimState, sim: &mut Sim) -> Outcome {
        state.steps += 1;
        sim.set_level_collider_enabled(1, false)?;
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::RIGHT * Fx::from(pace.east), false))
            .map(drop)
    }

    fn on_trigger_enter(&self, other: ObjectId, state: &mut PilgrimState, _: &mut Sim) -> Outcome {
        state.shrine = other;
        state.visits[1] += 1;
        Ok(())
    }
}

pub(crate) const EASTWARD: Pace = Pace { east: Axis::MAX };

impl SessionCallbacks for Pace {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|pace| *pace = *self)
    }
}

fn at(x: i32, y: i32, z: i32) -> Pose {
    Pose::at(Vec3::from_ints(x, y, z))
}

fn block(x: i32, y: i32, z: i32) -> Result<Shape> {
    Ok(Shape::cuboid(Vec3::from_ints(x, y, z))?)
}

/// A floor, a wall, a shrine and a stone; and out of the way, one of every other kind of shape.
pub(crate) fn level() -> Result<Level> {
    let mut level = LevelBuilder::new();
    level.add(&block(60, 2, 60)?, at(0, -1, 0), Surface::default())?;
    level.add(&block(1, 9, 9)?, at(2, 0, 0), Surface::default())?;
    let corners = [Vec3::ZERO, Vec3::RIGHT, Vec3::FORWARD, Vec3::UP];
    let shapes = [
        Shape::mesh(&corners, &[[0, 1, 2]])?,
        Shape::convex_hull(&corners)?,
        Shape::sphere(Fx::ONE)?,
        Shape::capsule(Fx::ONE, Fx::from_int(4))?,
        Shape::heightfield(&[Fx::ONE; 6], 3, [Fx::ONE; 2], &[1])?,
    ];
    for (shape, index) in shapes.iter().zip(0u8..) {
        let mut surface = Surface::default();
        (surface.layer, surface.tag) = (3, 100 + u64::from(index));
        level.add(shape, at(i32::from(index) * 4, 1, -20), surface)?;
    }
    level.add_placement(Placement::new("shrine", at(0, 0, 0)))?;
    level.add_placement(Placement::new("stone", at(0, 1, 10)))?;
    Ok(level.build())
}

pub(crate) fn game() -> Result<Game> {
    let pilgrim = Prefab::new("pilgrim")
        .character(CharacterSettings::default())
        .motor(MotorSettings::default())
        .with(Pilgrim, PilgrimState::default());
    Ok(GameBuilder::new()
        .level(level()?)
        .prefab(pilgrim)
        .prefab(Prefab::new("stone").body(BodySettings::default()).tether())
        .prefab(
            Prefab::new("shrine").trigger(Collider::new(&block(50, 9, 50)?, Surface::default())?),
        )
        .rules(PlayerSpawner::new(PrefabId::named("pilgrim")).at(at(0, 0, 0)).at(at(0, 0, 3)))
        .build()?)
}
