//! The sample game in a bare world, with players who can be put anywhere.

use lockstride::character::Character;
use lockstride::collision::Level;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;
use lockstride_cli::game::{self, Controls, Score, ScoreState, avatar_of};

pub(crate) const ADA: PlayerId = PlayerId::from_seat(0);
pub(crate) const BOB: PlayerId = PlayerId::from_seat(1);

/// Yaws, in degrees.
pub(crate) const NORTH: i32 = 0;
pub(crate) const EAST: i32 = 90;
pub(crate) const SOUTH: i32 = 180;
pub(crate) const WEST: i32 = 270;

pub(crate) fn facing(degrees: i32) -> Controls {
    Controls { yaw: Angle::from_degrees(degrees.into()), ..Controls::default() }
}

pub(crate) fn running(degrees: i32) -> Controls {
    Controls { forward: Axis::MAX, ..facing(degrees) }
}

pub(crate) fn metres(point: Vec3) -> [f64; 3] {
    point.to_array().map(|coordinate| f64::from_bits(coordinate.to_f64_bits()))
}

#[track_caller]
pub(crate) fn assert_near(found: f64, wanted: f64, margin: f64) {
    assert!((found - wanted).abs() <= margin, "{found} is not within {margin} of {wanted}");
}

/// A command puts its sender at the position that it holds.
struct Stagehand;

impl Rules for Stagehand {
    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        sim.teleport(avatar_of(sim, player).unwrap(), Pose::at(unpack(command).unwrap()))
    }
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) next: TickInput,
    events: Vec<Events>,
}

impl Stage {
    pub(crate) fn in_level(level: Level) -> Self {
        let game = game::builder(level).unwrap().rules(Stagehand).build().unwrap();
        Self { world: World::new(&game, 1).unwrap(), next: TickInput::new(&game), events: vec![] }
    }

    /// The arena, with Ada standing on its floor.
    pub(crate) fn with_ada_at(x: f64, z: f64) -> Self {
        Self::in_level(game::arena().unwrap()).and(ADA, x, z)
    }

    pub(crate) fn and(mut self, player: PlayerId, x: f64, z: f64) -> Self {
        let position = [x, 0.15, z].map(|value| Fx::from_f64_bits(value.to_bits()));
        self.next.join(player, false, &[]);
        self.next.command(player, &pack(&Vec3::from_array(position)));
        self.wait(15);
        self
    }

    /// Ada holds these controls, and presses their buttons on the first tick.
    pub(crate) fn play(&mut self, mut controls: Controls, ticks: u32) {
        for _ in 0..ticks {
            self.next.set(ADA, &controls);
            self.world.step(&self.next).unwrap();
            self.events.push(self.world.events().clone());
            self.next.clear();
            [controls.jump, controls.dash, controls.fire, controls.shoot] = [Press(false); 4];
        }
    }

    pub(crate) fn wait(&mut self, ticks: u32) {
        self.play(Controls::default(), ticks);
    }

    pub(crate) fn body(&self, player: PlayerId) -> Character {
        self.world.character(avatar_of(&self.world, player).unwrap()).unwrap()
    }

    pub(crate) fn feet(&self, player: PlayerId) -> [f64; 3] {
        metres(self.body(player).position())
    }

    pub(crate) fn score(&self, player: PlayerId) -> ScoreState {
        self.world.get::<Score>(avatar_of(&self.world, player).unwrap()).unwrap()
    }

    /// All the events of one type so far.
    pub(crate) fn raised<E: Data>(&self) -> Vec<E> {
        self.events.iter().flat_map(Events::iter).filter_map(|event| event.get()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_stands_at(&self, height: f64) {
        assert!(self.body(ADA).is_grounded(), "in the air at {:?}", self.feet(ADA));
        assert_near(self.feet(ADA)[1], height, 0.03);
    }
}
