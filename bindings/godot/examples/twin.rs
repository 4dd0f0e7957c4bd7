//! The Rust twin of the guide's walker, for `cargo xtask test godot`.
//!
//! It takes a level file and a trace of the GDScript walker, with a line for each tick: the input's x,
//! z and jump, and then the position. It fails unless it reaches the same position on every tick.

use std::error::Error;
use std::{env, fs};

use lockstride::character::CharacterSettings;
use lockstride::collision::Level;
use lockstride::math::{Fx, Vec3};
use lockstride::world::*;

lockstride::schema! {
    struct Controls { stick: Vec3, jump: Press }
    struct Walker { speed: Fx, gravity: Fx, jump_height: Fx }
}

impl Input for Controls {}

/// A script's numbers have 16 bits of fraction.
fn rounded(value: Fx) -> Fx {
    (value * 65_536).round() / 65_536
}

impl Behaviour for Walker {
    type State = Vec3;
    type Input = Controls;

    fn simulate(&self, input: &Controls, velocity: &mut Vec3, sim: &mut Sim) -> Outcome {
        let delta = rounded(sim.delta());
        if sim.character(sim.id()).is_some_and(|character| character.is_grounded()) {
            velocity.y = velocity.y.max(Fx::ZERO);
            if input.jump.is_pressed() {
                velocity.y = rounded((2 * rounded(self.gravity * self.jump_height)).sqrt());
            }
        }
        velocity.y -= rounded(self.gravity * delta);

        let walk = (input.stick.clamp_magnitude(Fx::ONE).map(rounded) * self.speed).map(rounded);
        sim.move_character(sim.id(), ((walk + *velocity) * delta).map(rounded))?;
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, level, trace] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: twin LEVEL TRACE".into());
    };
    let walker = Walker { speed: 5.into(), gravity: 10.into(), jump_height: Fx::ONE };
    let prefab = Prefab::new("Player").with(walker, Vec3::ZERO);
    let game = GameBuilder::new()
        .level(Level::from_bytes(&fs::read(level)?)?)
        .prefab(prefab.character(CharacterSettings::default()))
        .rules(PlayerSpawner::new(PrefabId::named("Player")))
        .build()?;
    let (mut world, mut input) = (World::new(&game, 0)?, TickInput::new(&game));
    let (player, mut highest, mut jumps) = (PlayerId::from_seat(0), Fx::ZERO, 0);
    // The walker is first simulated in the tick after this one.
    input.join(player, false, &[]);
    world.step(&input)?;
    input.clear();

    for line in fs::read_to_string(trace)?.lines() {
        let numbers = line.split(' ').map(|it| it.parse().map(|it: i64| Fx::from_raw(it << 16)));
        let [across, back, jump, x, y, z] = numbers.collect::<Result<Vec<_>, _>>()?[..] else {
            return Err(format!("`{line}` is not six numbers").into());
        };
        let jump = Press(jump != Fx::ZERO);
        input.set(player, &Controls { stick: Vec3::new(across, Fx::ZERO, back), jump });
        world.step(&input)?;
        input.clear();

        let pose = world.single::<Walker>().and_then(|id| world.pose(id)).ok_or("no walker")?;
        let (tick, ours, theirs) = (world.tick(), pose.position.map(rounded), Vec3::new(x, y, z));
        if ours != theirs {
            return Err(
                format!("at tick {tick}, Rust is at {ours:?}, and GDScript at {theirs:?}").into()
            );
        }
        (highest, jumps) = (highest.max(y), jumps + u32::from(jump.is_pressed()));
    }
    if world.tick() < 300 || jumps == 0 || highest < Fx::HALF {
        return Err("the walker has hardly played".into());
    }
    println!("the same position on each of {} ticks", world.tick());
    Ok(())
}
