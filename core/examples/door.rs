//! A door on a hinge: a character pushes it open, a spring closes it, and a ram knocks it down.
//!
//! `cargo run -p lockstride --example door`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

/// The key of the door's hinge.
const HINGE: u64 = 1;
const RAM: PrefabId = PrefabId::named("ram");

lockstride::schema! {
    struct Door;
    struct DoorState { is_broken: bool }
    struct Visitor;
}

impl Behaviour for Door {
    type State = DoorState;
    type Input = ();

    fn on_joint_break(&self, joint: &BrokenJoint, state: &mut DoorState, _: &mut Sim) -> Outcome {
        state.is_broken |= joint.key == HINGE;
        Ok(())
    }
}

impl Behaviour for Visitor {
    type State = ();
    type Input = ();

    /// Walks through the doorway, and five seconds later sends a ram after itself.
    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let walk = if sim.tick() < 180 { Vec3::FORWARD / 2 } else { Vec3::ZERO };
        sim.step_motor(sim.id(), &MotorInput::new(walk, false))?;
        if sim.tick() == 480 {
            let ram = sim.create(RAM, Pose::at(centimetres(-10, 110, -200)))?;
            sim.set_body_velocity(ram, Vec3::FORWARD * 25)?;
        }
        Ok(())
    }
}

fn centimetres(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}

/// It hinges on the world at its left edge, wherever it is placed.
fn door() -> Prefab {
    let mut leaf = BodySettings::new(BodyShape::Cuboid { size: centimetres(120, 200, 6) });
    leaf.mass = Fx::from_int(25);
    let widest = Fx::from_int(110).to_radians();
    let hinge = Joint::hinge(ObjectId::ROOT, ObjectId::NONE, Vec3::UP)
        .at(centimetres(-60, 0, 0))
        .with_key(HINGE)
        .with_limits(-widest, widest)
        .with_spring(Fx::HALF, Fx::ONE, Fx::ZERO)
        .with_break_force(Fx::from_int(10_000));
    Prefab::new("door").body(leaf).joint(hinge).with(Door, DoorState::default())
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    for (size, centre) in [
        (centimetres(4000, 200, 4000), centimetres(0, -100, 0)),
        (centimetres(400, 300, 20), centimetres(-266, 150, 0)),
        (centimetres(400, 300, 20), centimetres(266, 150, 0)),
    ] {
        level.add(&Shape::cuboid(size)?, Pose::at(centre), Surface::default())?;
    }
    level.add_placement(Placement::new("door", Pose::at(centimetres(0, 105, 0))))?;
    level.add_placement(Placement::new("visitor", Pose::at(centimetres(15, 2, -200))))?;

    let mut slim = CharacterSettings::default();
    slim.radius = Fx::from_ratio(3, 10);
    let visitor = Prefab::new("visitor").character(slim).motor(MotorSettings::default());
    let mut ram = BodySettings::new(BodyShape::Sphere { radius: Fx::from_ratio(3, 10) });
    ram.mass = Fx::from_int(300);
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(door())
        .prefab(visitor.with(Visitor, ()))
        .prefab(Prefab::new("ram").body(ram))
        .build()?)
}

/// The door's angle in degrees after each tick, for as long as it hangs, and the last world.
fn play() -> Result<(Vec<i32>, World), Box<dyn Error>> {
    let game = game()?;
    let (mut world, input, mut angles) = (World::new(&game, 0)?, TickInput::new(&game), Vec::new());
    let hinge = JointId::of(world.single::<Door>().ok_or("no door")?, HINGE);
    for _ in 0..500 {
        world.step(&input)?;
        angles.extend(world.joint_status(hinge).map(|it| it.position.to_degrees().round_to_int()));
    }
    Ok((angles, world))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (angles, _) = play()?;
    for (tick, angle) in angles.iter().enumerate().step_by(20) {
        println!("tick {tick:3}: {angle:4} degrees");
    }
    println!("the hinge broke in tick {}", angles.len() + 1);
    Ok(())
}

#[test]
fn it_opens_for_a_visitor_closes_by_itself_and_breaks_under_a_ram() {
    let (angles, world) = play().unwrap();
    let widest = angles.iter().map(|angle| angle.abs()).max().unwrap();
    assert!((60..=111).contains(&widest), "{widest}");
    assert!(world.pose(world.single::<Visitor>().unwrap()).unwrap().position.z > Fx::from_int(3));
    assert!(angles[470].abs() <= 1, "{}", angles[470]);
    assert!((481..490).contains(&angles.len()), "{}", angles.len());
    assert!(world.get::<Door>(world.single::<Door>().unwrap()).unwrap().is_broken);
}
