//! A car on sprung wheels, which two players drive over a bad network.
//!
//! The car is one prefab: its root is the chassis, and the wheels are children.
//!
//! `cargo run -p lockstride --example car`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::session::VirtualMatch;
use lockstride::world::*;

/// The key of each wheel's joint.
const AXLE: u64 = 1;
const RADIUS: Fx = Fx::from_ratio(35, 100);
/// Each wheel's name, and its place on the chassis in centimetres. The car faces +z.
const WHEELS: [(&str, i32, i32); 4] = [
    ("front left", -85, 130),
    ("front right", 85, 130),
    ("rear left", -85, -130),
    ("rear right", 85, -130),
];

lockstride::schema! {
    struct Controls { throttle: Axis, steer: Axis, brake: bool }
    /// In m/s, newton metres for each wheel, radians, and rad/s.
    struct Car { top_speed: Fx, torque: Fx, brake_torque: Fx, lock: Fx, steering_speed: Fx }
}

impl Input for Controls {}

impl Behaviour for Car {
    type State = ();
    type Input = Controls;

    fn simulate(&self, controls: &Controls, _: &mut (), sim: &mut Sim) -> Outcome {
        let throttle = Fx::from(controls.throttle);
        let motor = if controls.brake {
            JointMotor { speed: Fx::ZERO, max_force: self.brake_torque }
        } else {
            let speed = throttle.signum() * self.top_speed / RADIUS;
            JointMotor { speed, max_force: self.torque * throttle.abs() }
        };
        let (wanted, step) =
            (self.lock * Fx::from(controls.steer), self.steering_speed * sim.delta());
        for (name, _, z) in WHEELS {
            sim.update_joint(JointId::of(sim.id().child(name), AXLE), |axle| {
                axle.motor = Some(motor);
                if z > 0 {
                    axle.steering = axle.steering.move_towards(wanted, step);
                }
            })?;
        }
        Ok(())
    }
}

fn centimetres(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}

fn car() -> Prefab {
    let mut chassis = BodySettings::new(BodyShape::Cuboid { size: centimetres(160, 50, 360) });
    chassis.mass = Fx::from_int(800);
    let car = Car {
        top_speed: Fx::from_int(12),
        torque: Fx::from_int(350),
        brake_torque: Fx::from_int(600),
        lock: Fx::from_int(25).to_radians(),
        steering_speed: Fx::from_int(2),
    };
    let mut prefab = Prefab::new("car").body(chassis).with(car, ());
    let travel = Fx::from_ratio(1, 5);
    for (name, x, z) in WHEELS {
        // The frequency is that of the wheel alone on its spring. The chassis bounces more slowly.
        let axle = Joint::wheel(ObjectId::ROOT.child(name), ObjectId::ROOT, Vec3::RIGHT)
            .with_key(AXLE)
            .with_limits(-travel, travel)
            .with_spring(Fx::from_int(5), Fx::from_ratio(3, 2), Fx::ZERO);
        let pose = Pose::at(centimetres(x, -30, z));
        prefab = prefab.child(name, PrefabId::named("wheel"), pose).joint(axle);
    }
    prefab
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(180, 2, 180))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    let mut wheel = BodySettings::new(BodyShape::Sphere { radius: RADIUS });
    (wheel.mass, wheel.friction) = (Fx::from_int(25), Fx::ONE);
    let [left, right] = [-500, 500].map(|x| Pose::at(centimetres(x, 70, 0)));
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(car())
        .prefab(Prefab::new("wheel").body(wheel))
        .rules(PlayerSpawner::new(PrefabId::named("car")).at(left).at(right))
        .build()?)
}

/// Stands in for a player: drives straight, turns away from the other car, and brakes.
struct Driver;

impl SessionCallbacks for Driver {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let tick = input.world().tick();
        let outward = if input.player().seat() == Some(0) { -Fx::HALF } else { Fx::HALF };
        input.update(|controls: &mut Controls| {
            controls.throttle = if tick >= 120 { Axis::MAX } else { Axis::ZERO };
            controls.steer = if tick >= 240 { Axis::from_fx(outward) } else { Axis::ZERO };
            controls.brake = tick >= 330;
        })
    }
}

/// Plays for ten seconds, and shows `watch` the server's world after each.
fn play(mut watch: impl FnMut(&Snapshot)) -> Result<VirtualMatch<Driver>, Box<dyn Error>> {
    let world = World::new(&game()?, 0)?;
    let mut race = VirtualMatch::new(world, &SessionSettings::default(), 1, Driver)?;
    for name in [b"Ada", b"Bob"] {
        race.add_client(JoinRequest::player(name), LinkSettings::new(120, 10, 5), Driver)?;
    }
    for _ in 0..10 {
        race.run_for(1_000_000)?;
        watch(race.machines()[0].session.verified());
    }
    Ok(race)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut race = play(|world| {
        for Pose { position, rotation } in world.all::<Car>().filter_map(|car| world.pose(car)) {
            let (Vec3 { x, y, z }, yaw) = (position, rotation.yaw_degrees());
            println!("tick {:3}: x {x:6.2}, y {y:4.2}, z {z:6.2}, heading {yaw:4.0}", world.tick());
        }
    })?;
    println!("all machines agree: {}", race.finish()?);
    Ok(())
}

#[test]
fn both_cars_drive_turn_and_stop_on_their_springs_and_all_machines_agree() {
    let mut fastest = Fx::ZERO;
    let mut race = play(|world| {
        let speeds = world.all::<Car>().map(|car| world.body(car).unwrap().velocity().length());
        fastest = speeds.fold(fastest, Fx::max);
    })
    .unwrap();
    assert!(fastest > Fx::from_int(10) && fastest < Fx::from_int(13), "{fastest}");
    assert!(race.finish().unwrap());
    for client in &race.machines()[1..] {
        assert!(client.session.stats().rollbacks > 0 && client.session.stats().desyncs == 0);
    }
    let world = race.machines()[0].session.verified();
    assert_eq!(world.all::<Car>().count(), 2);
    for car in world.all::<Car>() {
        let (pose, outward) = (world.pose(car).unwrap(), [-1, 1][world.owner(car).seat().unwrap()]);
        assert!(pose.position.x * outward > Fx::from_int(12), "{pose:?}");
        assert!((pose.rotation * Vec3::UP).y > Fx::from_ratio(99, 100), "{pose:?}");
        assert!(world.body(car).unwrap().is_sleeping());
        let axles = world.joints(car).map(|axle| world.joint_status(axle).unwrap().position);
        let sag = axles.sum::<Fx>() / 4;
        assert!(sag > Fx::from_ratio(4, 100) && sag < Fx::from_ratio(15, 100), "{sag}");
    }
}
