//! A player who is a capsule body with its rotation locked. Unlike a character it has momentum, and
//! takes no steps.
//!
//! `cargo run -p lockstride --example upright_body`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape, ForceMode, Locks};
use lockstride::collision::{LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

/// The least y of the normal of ground that it can run and jump on: 45 degrees.
const WALKABLE: Fx = Fx::from_ratio(7, 10);

lockstride::schema! {
    struct Controls { x: Axis, z: Axis, jump: Press }
    struct Runner { speed: Fx, ground_grip: Fx, air_grip: Fx, jump_speed: Fx }
}

impl Input for Controls {}

impl Behaviour for Runner {
    type State = ();
    type Input = Controls;

    fn simulate(&self, controls: &Controls, _: &mut (), sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let velocity_of = |id| sim.body(id).map_or(Vec3::ZERO, |body| body.velocity());
        let ground = sim.contacts(me).find(|contact| contact.normal.y >= WALKABLE);
        // It runs along its ground, which may be a slope or a moving body.
        let (up, base) =
            ground.map_or((Vec3::UP, Vec3::ZERO), |it| (it.normal, velocity_of(it.other)));
        let stick = Vec3::new(controls.x.into(), Fx::ZERO, controls.z.into());
        let wanted = base + stick.clamp_magnitude(Fx::ONE) * self.speed;
        let lack = (wanted - velocity_of(me)).project_on_plane(up);

        let grip = if ground.is_some() { self.ground_grip } else { self.air_grip };
        sim.add_force(me, (lack / sim.delta()).clamp_magnitude(grip), ForceMode::Acceleration)?;
        if controls.jump.is_pressed() && ground.is_some() {
            sim.add_force(me, Vec3::UP * self.jump_speed, ForceMode::VelocityChange)?;
        }
        Ok(())
    }
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(200, 2, 200))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    let pose = Pose::at(Vec3::from_ints(0, 1, 12));
    level.add_placement(Placement::new("crate", pose))?;

    let mut body = BodySettings::new(BodyShape::Capsule { radius: Fx::HALF, height: 2.into() });
    body.mass = Fx::from_int(80);
    body.locks = Locks::TURN;
    // Its legs do the gripping. With friction it would cling to any wall that it ran at.
    body.friction = Fx::ZERO;
    let [speed, ground_grip, air_grip, jump_speed] = [5, 40, 5, 5].map(Fx::from_int);
    let runner = Runner { speed, ground_grip, air_grip, jump_speed };

    let mut load = BodySettings::new(BodyShape::Cuboid { size: Vec3::from_ints(2, 2, 3) });
    load.mass = Fx::from_int(40);
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(Prefab::new("runner").body(body).with(runner, ()))
        .prefab(Prefab::new("crate").body(load))
        .rules(PlayerSpawner::new(PrefabId::named("runner")).at(Pose::at(Vec3::UP)))
        .build()?)
}

/// The poses of the crate and the player after each tick. The player jumps, runs into the crate,
/// pushes it, and stops.
fn play() -> Result<Vec<[Pose; 2]>, Box<dyn Error>> {
    let (game, player) = (game()?, PlayerId::from_seat(0));
    let (mut world, mut path) = (World::new(&game, 0)?, Vec::new());
    for tick in 0..360 {
        let mut input = TickInput::new(&game);
        if tick == 0 {
            input.join(player, false, &[]);
        }
        let z = if tick < 240 { Axis::MAX } else { Axis::ZERO };
        input.set(player, &Controls { x: Axis::ZERO, z, jump: Press(tick == 20) });
        world.step(&input)?;
        let poses: Vec<Pose> = world.objects().filter_map(|id| world.pose(id)).collect();
        path.push([poses[0], poses[1]]);
    }
    Ok(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, [load, player]) in play()?.into_iter().enumerate().step_by(20) {
        let (Vec3 { y, z, .. }, crate_z) = (player.position, load.position.z);
        println!("tick {tick:3}: y {y:4.2}, z {z:5.2}, the crate's z {crate_z:5.2}");
    }
    Ok(())
}

#[test]
fn it_stays_upright_jumps_pushes_the_crate_and_stops() {
    let path = play().unwrap();
    assert!(path.iter().all(|[_, player]| player.rotation == lockstride::math::Quat::IDENTITY));
    let highest = path.iter().map(|[_, player]| player.position.y).max().unwrap();
    assert_eq!((highest * 10).round_to_int(), 22);
    assert!(path[359][0].position.z > Fx::from_int(20));
    assert!(path[358][1].position.distance(path[359][1].position) < Fx::from_ratio(1, 10_000));
}
