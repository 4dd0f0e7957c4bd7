//! Floating in water, by buoyancy and drag at several points of a body.
//!
//! The deeper side of a tilted body is lifted more, so a crate rights itself and a raft leans under
//! its passenger. For waves, make the water's height a function of the place and the tick.
//!
//! `cargo run -p lockstride --example floating`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape, ForceMode};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{LevelBuilder, Placement};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::*;

const GRAVITY: Fx = Fx::from_int(10);
/// The height of the surface.
const WATER_LEVEL: Fx = Fx::ZERO;
/// In kg/m³.
const WATER_DENSITY: Fx = Fx::from_int(1000);
/// How quickly the water that a body displaces slows it, per second. With none it bobs for ever.
const WATER_DRAG: Fx = Fx::from_int(3);
/// Along each axis. More find the balance of a tilted body more exactly.
const CELLS: i32 = 3;

lockstride::schema! {
    /// Floats a box of this size, in water that flows with `current`.
    struct Buoyant { size: Vec3, current: Vec3 }
    struct Passenger;
}

impl Behaviour for Buoyant {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let (Some(pose), Some(body)) = (sim.pose(me), sim.body(me)) else { return Ok(()) };
        let cell = self.size / CELLS;
        let cell_height = Vec3::from_array(pose.rotation.axes().map(|axis| axis.y.abs())).dot(cell);
        for index in 0..CELLS.pow(3) {
            let [x, y, z] = [1, CELLS, CELLS * CELLS].map(|stride| index / stride % CELLS);
            let corner = cell.scale(Vec3::from_ints(x, y, z)) - self.size / 2;
            let point = pose.transform_point(corner + cell / 2);
            let sunk = ((WATER_LEVEL - point.y) / cell_height + Fx::HALF).clamp(Fx::ZERO, Fx::ONE);
            let displaced = WATER_DENSITY * cell.x * cell.y * cell.z * sunk;
            let velocity = body.velocity() + body.angular_velocity().cross(point - pose.position);
            let per_kilogram = Vec3::UP * GRAVITY + (self.current - velocity) * WATER_DRAG;
            sim.add_force_at(me, per_kilogram * displaced, point, ForceMode::Force)?;
        }
        Ok(())
    }
}

impl Behaviour for Passenger {
    type State = ();
    type Input = ();

    /// It stands in the middle of the raft, and after five seconds walks a metre to one side.
    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let walk = if (300..360).contains(&sim.tick()) { Vec3::RIGHT / 5 } else { Vec3::ZERO };
        sim.step_motor(sim.id(), &MotorInput::new(walk, false)).map(drop)
    }
}

fn boat(name: &str, size: Vec3, kilograms: i32) -> Prefab {
    let mut body = BodySettings::new(BodyShape::Cuboid { size });
    body.mass = kilograms.into();
    Prefab::new(name).body(body).with(Buoyant { size, current: Vec3::FORWARD }, ())
}

/// The poses of the crate, the raft and the passenger after each tick, on a river.
fn drift() -> Result<Vec<[Pose; 3]>, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let on_edge = Quat::from_euler_degrees(Vec3::from_ints(10, 0, 75));
    level.add_placement(Placement::new("crate", Pose::new(Vec3::from_ints(-6, 2, 0), on_edge)))?;
    level.add_placement(Placement::new("raft", Pose::IDENTITY))?;
    level.add_placement(Placement::new("passenger", Pose::at(Vec3::UP)))?;
    let passenger = Prefab::new("passenger").character(CharacterSettings::default());
    let game = GameBuilder::new()
        .gravity(Vec3::DOWN * GRAVITY)
        .level(level.build())
        .prefab(boat("crate", Vec3::from_ints(10, 4, 10) / 10, 160))
        .prefab(boat("raft", Vec3::from_ints(30, 3, 30) / 10, 460))
        .prefab(passenger.motor(MotorSettings::default()).with(Passenger, ()))
        .build()?;
    let (mut world, input) = (World::new(&game, 0)?, TickInput::new(&game));
    let tick = |_| {
        world.step(&input)?;
        let poses: Vec<Pose> = world.objects().filter_map(|id| world.pose(id)).collect();
        Ok([poses[0], poses[1], poses[2]])
    };
    (0..720).map(tick).collect()
}

fn tilt_degrees(pose: Pose) -> Fx {
    (pose.rotation * Vec3::UP).angle_to_degrees(Vec3::UP)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, [load, raft, passenger]) in drift()?.into_iter().enumerate().step_by(40) {
        let (load, raft, z) = (tilt_degrees(load), tilt_degrees(raft), passenger.position.z);
        println!(
            "tick {tick:3}: crate tilts {load:4.1}°, raft {raft:3.1}°, passenger at z {z:5.2}"
        );
    }
    Ok(())
}

#[test]
fn the_crate_rights_itself_and_the_raft_carries_its_passenger() {
    let path = drift().unwrap();
    let millimetres = |length: Fx| (length * 1000).round_to_int();
    // Each sinks until it displaces its load: 160 kg under 1 m², and 540 kg under 9 m².
    let [load, raft, passenger] = path[719];
    assert!(tilt_degrees(load) < Fx::ONE);
    assert!((millimetres(load.position.y) - (200 - 160)).abs() <= 2);
    assert!((millimetres(path[299][1].position.y) - (150 - 60)).abs() <= 2);
    // The raft leans toward the passenger, who keeps its place aboard all the way downstream.
    assert!(tilt_degrees(path[299][1]) < Fx::from_ratio(1, 4) && tilt_degrees(raft) > Fx::HALF);
    assert!((raft.rotation * Vec3::UP).x > Fx::ZERO);
    let [before, after] =
        [path[400], path[719]].map(|[_, raft, it]| raft.inverse_transform_point(it.position));
    assert!(millimetres(before.distance(after)) < 20, "{before} to {after}");
    assert!(passenger.position.z > Fx::from_int(11));
}
