//! The Rust half of `cargo xtask bench-csharp`; `bindings/dotnet/Bench` is the same in C#.
//!
//! Given a number of crates, it prints the nanoseconds for a character's tick, and the final hash.

use std::error::Error;
use std::time::{Duration, Instant};

use lockstride::character::CharacterSettings;
use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PLAYERS: usize = 64;
const TICKS: usize = 600;
const PLAYS: usize = 12;

lockstride::schema! {
    struct WalkInput { x: Axis, z: Axis, jump: Press }
    struct WalkState { velocity: Vec3 }
    struct Walker { speed: Fx, gravity: Fx, jump_height: Fx }
}

impl Input for WalkInput {}

impl Behaviour for Walker {
    type State = WalkState;
    type Input = WalkInput;

    fn simulate(&self, input: &WalkInput, state: &mut WalkState, sim: &mut Sim) -> Outcome {
        let grounded = sim.character(sim.id()).is_some_and(|character| character.is_grounded());
        if grounded && state.velocity.y < Fx::ZERO {
            state.velocity.y = Fx::ZERO;
        }
        if grounded && input.jump.is_pressed() {
            state.velocity.y = (-2 * self.gravity * self.jump_height).sqrt();
        }
        state.velocity.y += self.gravity * sim.delta();

        let stick = Vec3::new(input.x.into(), Fx::ZERO, input.z.into());
        let walk = stick.clamp_magnitude(Fx::ONE) * self.speed;
        sim.move_character(sim.id(), (walk + state.velocity) * sim.delta())?;
        Ok(())
    }
}

fn game(crates: u32) -> Result<Game> {
    let (mut level, mut dice) = (LevelBuilder::new(), Rng::new(1));
    let floor = Shape::cuboid(Vec3::from_ints(190, 2, 190))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    for _ in 0..crates {
        let size = Vec3::new(2.into(), Fx::from_ratio(dice.range(2, 16), 10), 2.into());
        let position = Vec3::from_ints(dice.range(-40, 40), 0, dice.range(-40, 40));
        let pose = Pose::new(position, Quat::from_yaw_degrees(dice.range(0, 90).into()));
        level.add(&Shape::cuboid(size)?, pose, Surface::default())?;
    }
    let walker = Walker { speed: 5.into(), gravity: (-10).into(), jump_height: Fx::ONE };
    let prefab = Prefab::new("Player").with(walker, WalkState::default());
    let start = |seat| Pose::at(Vec3::from_ints(seat % 8 * 6 - 21, 1, seat / 8 * 6 - 21));
    let spawner = PlayerSpawner::new(PrefabId::named("Player"));
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(prefab.character(CharacterSettings::default()))
        .rules((0..PLAYERS as i32).map(start).fold(spawner, PlayerSpawner::at))
        .build()?)
}

/// Everybody holds one of eight directions, changes it about once a second, and sometimes jumps.
fn script(game: &Game) -> Result<Vec<TickInput>> {
    let (mut dice, mut held) = (Rng::new(2), [(0, 0); PLAYERS]);
    let mut ticks = vec![TickInput::new(game); TICKS + 1];
    for (index, tick) in ticks.iter_mut().enumerate() {
        for (seat, keys) in held.iter_mut().enumerate() {
            let player = PlayerId::from_seat(seat);
            if index == 0 {
                tick.join(player, false, &[]);
            }
            while *keys == (0, 0) || dice.range(0, 60) == 0 {
                *keys = (dice.range(-1, 2), dice.range(-1, 2));
            }
            let [x, z] = [keys.0, keys.1].map(|key| Axis::from_fx(key.into()));
            tick.set(player, &WalkInput { x, z, jump: Press(dice.range(0, 300) == 0) });
        }
    }
    Ok(ticks)
}

fn main() -> Result<()> {
    let game = game(std::env::args().nth(1).ok_or("how many crates?")?.parse()?)?;
    let ticks = script(&game)?;
    // Each tick does the same work in every play, so its shortest time is the undisturbed one.
    let (mut best, mut hash) = ([Duration::MAX; TICKS], 0);
    for _ in 0..PLAYS {
        let mut world = World::new(&game, 0)?;
        world.step(&ticks[0])?;
        for (tick, best) in ticks[1..].iter().zip(&mut best) {
            let started = Instant::now();
            world.step(tick)?;
            *best = started.elapsed().min(*best);
        }
        hash = world.hash();
    }
    let nanoseconds = best.iter().sum::<Duration>().as_secs_f64() * 1e9 / (TICKS * PLAYERS) as f64;
    println!("{nanoseconds:.1} {hash:016x}");
    Ok(())
}
