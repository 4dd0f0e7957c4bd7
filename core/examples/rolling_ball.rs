//! A player who is a ball: the stick turns it, and friction does the rest.
//!
//! `cargo run -p lockstride --example rolling_ball`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape, ForceMode};
use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

lockstride::schema! {
    struct Controls { x: Axis, z: Axis, jump: Press }
    struct Roller { torque: Fx, jump_speed: Fx }
}

impl Input for Controls {}

impl Behaviour for Roller {
    type State = ();
    type Input = Controls;

    fn simulate(&self, controls: &Controls, _: &mut (), sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let stick = Vec3::new(controls.x.into(), Fx::ZERO, controls.z.into());
        let axle = Vec3::UP.cross(stick.clamp_magnitude(Fx::ONE));
        sim.add_torque(me, axle * self.torque, ForceMode::Force)?;
        if controls.jump.is_pressed() && sim.contacts(me).any(|it| it.normal.y > Fx::HALF) {
            sim.add_force(me, Vec3::UP * self.jump_speed, ForceMode::VelocityChange)?;
        }
        Ok(())
    }
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(200, 2, 200))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;

    let mut ball = BodySettings::new(BodyShape::Sphere { radius: Fx::HALF });
    ball.mass = Fx::from_int(10);
    ball.friction = Fx::ONE;
    // It sets the top speed, and stops the ball when the stick is let go.
    ball.angular_drag = Fx::from_int(3);
    let roller = Roller { torque: Fx::from_int(36), jump_speed: Fx::from_int(5) };
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(Prefab::new("ball").body(ball).with(roller, ()))
        .rules(PlayerSpawner::new(PrefabId::named("ball")).at(Pose::at(Vec3::UP / 2)))
        .build()?)
}

/// The ball's position after each tick: six seconds forward, pressing jump twice, and then rest.
fn play() -> Result<Vec<Vec3>, Box<dyn Error>> {
    let (game, player) = (game()?, PlayerId::from_seat(0));
    let (mut world, mut path) = (World::new(&game, 0)?, Vec::new());
    for tick in 0..900 {
        let mut input = TickInput::new(&game);
        if tick == 0 {
            input.join(player, false, &[]);
        }
        let z = if tick < 360 { Axis::MAX } else { Axis::ZERO };
        input.set(player, &Controls { x: Axis::ZERO, z, jump: Press(tick == 400 || tick == 420) });
        world.step(&input)?;
        path.extend(world.single::<Roller>().and_then(|id| world.pose(id)).map(|it| it.position));
    }
    Ok(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, Vec3 { y, z, .. }) in play()?.into_iter().enumerate().step_by(30) {
        println!("tick {tick:3}: y {y:5.2}, z {z:5.2}");
    }
    Ok(())
}

#[test]
fn it_reaches_its_top_speed_jumps_only_from_the_ground_and_stops() {
    let path = play().unwrap();
    let tenths = |value: Fx| (value * 10).round_to_int();
    // The torque equals drag x inertia x spin at 12 rad/s.
    assert_eq!(tenths((path[359].z - path[358].z) * 60), 60);
    assert_eq!(tenths(path.iter().map(|place| place.y).max().unwrap()), 17);
    assert_eq!(path[898], path[899]);
}
