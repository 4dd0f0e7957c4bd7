//! The game of `walker.h` and the script of `walk.c`, in Rust.

use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Level, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{InputContext, SessionCallbacks, SessionSettings};
use lockstride::session::Session;
use lockstride::world::{
    Axis, Behaviour, Game, GameBuilder, Input, Outcome, PlayerSpawner, Prefab, PrefabId, Press,
    Sim, World,
};

lockstride::schema! {
    struct Controls { walk: [Axis; 2], jump: Press }
    struct Walker { pace: Fx }
    struct Tally { jumps: u8, highest: Fx }
    struct Jumped { from: Vec3 }
}

impl Input for Controls {}

impl Behaviour for Walker {
    type State = Tally;
    type Input = Controls;

    fn simulate(&self, controls: &Controls, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        let (id, [x, z]) = (sim.id(), controls.walk.map(Axis::to_fx));
        let walk = Vec3::new(x, Fx::ZERO, z) * self.pace;
        sim.step_motor(id, &MotorInput::new(walk, controls.jump.is_pressed()))?;

        let from = sim.character(id).unwrap().position();
        tally.highest = tally.highest.max(from.y);
        if !sim.motor(id).unwrap().has_jumped() {
            return Ok(());
        }
        tally.jumps += 1;
        sim.raise(&Jumped { from })
    }
}

struct Script;

impl SessionCallbacks for Script {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let tick = input.world().tick() + 1;
        let walk = [if tick >= 10 { i16::MAX } else { 0 }, if tick >= 200 { -9000 } else { 0 }];
        let wanted = Controls { walk: walk.map(Axis::from_raw), jump: Press(tick == 110) };
        input.update(|controls| *controls = wanted)
    }
}

fn point(text: &str) -> Vec3 {
    let mut numbers = text.split(' ').map(|number| number.parse().unwrap());
    Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap()))
}

fn course() -> Level {
    let mut builder = LevelBuilder::new();
    for (size, at) in [
        ("60 1 60", "0 -0.5 0"),
        ("10 0.25 20", "7 0.125 0"),
        ("6 1 20", "9 0.5 0"),
        ("2 8 20", "11 4 0"),
    ] {
        let shape = Shape::cuboid(point(size)).unwrap();
        builder.add(&shape, Pose::at(point(at)), Surface::default()).unwrap();
    }
    builder.build()
}

fn game() -> Game {
    let mut motor = MotorSettings::default();
    motor.jump_height = Fx::from_ratio(6, 5);
    let prefab = Prefab::new("Player")
        .with(Walker { pace: Fx::from_ratio(4, 5) }, Tally::default())
        .character(CharacterSettings::default())
        .motor(motor);
    let spawner = PlayerSpawner::new(PrefabId::named("Player")).at(Pose::at(point("0 0.02 0")));
    GameBuilder::new()
        .level(course())
        .prefab(prefab)
        .event::<Jumped>()
        .rules(spawner)
        .build()
        .unwrap()
}

/// What `walk.c` should print.
pub(crate) fn walk() -> String {
    let game = game();
    let world = World::new(&game, 5).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
    let mut now_us = 0;
    while session.predicted().tick() < 240 {
        session.update(now_us, &mut Script).unwrap();
        now_us += 16_667;
    }
    format!("{:016x} {:016x}\n", game.fingerprint(), session.predicted().hash())
}
