//! A ragdoll that replaces a player's character, and hands back once it lies still.
//!
//! The ragdoll is one prefab: its root is the trunk, and the other bones are children.
//!
//! `cargo run -p lockstride --example ragdoll`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Filter, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::*;

const RUNNER: PrefabId = PrefabId::named("runner");
const RAGDOLL: PrefabId = PrefabId::named("ragdoll");
const BONE: PrefabId = PrefabId::named("bone");
const HEAD: PrefabId = PrefabId::named("head");
/// The key of the joint by which each bone hangs.
const SOCKET: u64 = 1;
/// The middle of the trunk, from the feet.
const TRUNK: Vec3 = Vec3::new(Fx::ZERO, Fx::from_ratio(122, 100), Fx::ZERO);
const BONE_LAYER: u8 = 1;

lockstride::schema! {
    struct Controls { z: Axis, trip: Press }
    struct Runner;
    struct Ragdoll { longest_ticks: u32 }
}

impl Input for Controls {}

impl Behaviour for Runner {
    type State = ();
    type Input = Controls;

    fn simulate(&self, controls: &Controls, _: &mut (), sim: &mut Sim) -> Outcome {
        let me = sim.id();
        sim.step_motor(me, &MotorInput::new(Vec3::FORWARD * Fx::from(controls.z), false))?;
        let (Some(feet), Some(motor)) = (sim.pose(me), sim.motor(me)) else { return Ok(()) };
        if controls.trip.is_pressed() {
            sim.delete(me);
            let trunk = sim.create(RAGDOLL, feet * Pose::at(TRUNK))?;
            sim.set_owner(trunk, sim.owner(me))?;
            for bone in sim.children(trunk).chain([trunk]).collect::<Vec<_>>() {
                sim.set_body_velocity(bone, motor.velocity())?;
            }
        }
        Ok(())
    }
}

impl Behaviour for Ragdoll {
    /// For how many ticks it has been down.
    type State = u32;
    type Input = ();

    fn simulate(&self, _: &(), ticks: &mut u32, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let (Some(pose), Some(trunk)) = (sim.pose(me), sim.body(me)) else { return Ok(()) };
        *ticks += 1;
        if trunk.is_sleeping() || *ticks >= self.longest_ticks {
            let no_bones = Filter::ALL.layers(!(1 << BONE_LAYER));
            let ground = sim.space().cast_ray(pose.position, Vec3::DOWN, Fx::ONE, no_bones);
            let feet = ground.map_or(pose.position, |hit| hit.point);
            // The bones and their joints go with the trunk.
            sim.delete(me);
            let runner = sim.create(RUNNER, Pose::new(feet, Quat::IDENTITY))?;
            sim.set_owner(runner, sim.owner(me))?;
        }
        Ok(())
    }
}

fn centimetres(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}

fn degrees(angle: i32) -> Fx {
    Fx::from_int(angle).to_radians()
}

fn bone(shape: BodyShape, kilograms: i32) -> BodySettings {
    let mut settings = BodySettings::new(shape);
    (settings.mass, settings.surface.layer) = (Fx::from_int(kilograms), BONE_LAYER);
    settings
}

/// It faces +z. A motor with no speed is friction, which brings the limbs to rest.
fn ragdoll() -> Prefab {
    let (root, top) = (ObjectId::ROOT, centimetres(0, 21, 0));
    let stiff = |joint: Joint| joint.with_key(SOCKET).with_motor(Fx::ZERO, Fx::ONE);
    let socket = |name: &str, axis, swing| {
        let joint = Joint::ball(root.child(name), root, axis).with_swing_limit(degrees(swing));
        stiff(joint.with_limits(degrees(-30), degrees(30)))
    };
    let mut prefab = Prefab::new("ragdoll")
        .body(bone(BodyShape::Cuboid { size: centimetres(36, 60, 22) }, 36))
        .with(Ragdoll { longest_ticks: 600 }, 0)
        .child("head", HEAD, Pose::at(centimetres(0, 44, 0)))
        .joint(socket("head", Vec3::UP, 35).at(centimetres(0, -13, 0)));
    // A positive turn about +x folds a hanging bone backward, as a knee does. An elbow is opposite.
    for (upper, lower, x, y, fold) in [
        ("left thigh", "left shin", -10, -55, Vec3::RIGHT),
        ("right thigh", "right shin", 10, -55, Vec3::RIGHT),
        ("left arm", "left forearm", -27, 5, Vec3::LEFT),
        ("right arm", "right forearm", 27, 5, Vec3::LEFT),
    ] {
        let hinge = Joint::hinge(root.child(lower), root.child(upper), fold).at(top);
        prefab = prefab
            .child(upper, BONE, Pose::at(centimetres(x, y, 0)))
            .child(lower, BONE, Pose::at(centimetres(x, y - 42, 0)))
            .joint(socket(upper, Vec3::DOWN, 70).at(top))
            .joint(stiff(hinge.with_limits(Fx::ZERO, degrees(130))));
    }
    prefab
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(100, 2, 100))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    let limb = BodyShape::Capsule { radius: Fx::from_ratio(7, 100), height: Fx::from_ratio(2, 5) };
    let head = BodyShape::Sphere { radius: Fx::from_ratio(11, 100) };
    let runner = Prefab::new("runner").character(CharacterSettings::default());
    Ok(GameBuilder::new()
        .level(level.build())
        .prefab(runner.motor(MotorSettings::default()).with(Runner, ()))
        .prefab(ragdoll())
        .prefab(Prefab::new("bone").body(bone(limb, 5)))
        .prefab(Prefab::new("head").body(bone(head, 5)))
        .rules(PlayerSpawner::new(RUNNER))
        .build()?)
}

/// Runs for a second, trips, and shows `watch` each tick.
fn play(mut watch: impl FnMut(&World)) -> Result<World, Box<dyn Error>> {
    let (game, player) = (game()?, PlayerId::from_seat(0));
    let mut world = World::new(&game, 0)?;
    for tick in 0..700 {
        let mut input = TickInput::new(&game);
        if tick == 0 {
            input.join(player, false, &[]);
        }
        let z = if tick <= 60 { Axis::MAX } else { Axis::ZERO };
        input.set(player, &Controls { z, trip: Press(tick == 60) });
        world.step(&input)?;
        watch(&world);
    }
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    play(|world| {
        let (trunk, runner) = (world.single::<Ragdoll>(), world.single::<Runner>());
        let pose = trunk.or(runner).and_then(|id| world.pose(id));
        if let Some(pose) = pose.filter(|_| world.tick() % 20 == 0) {
            let (what, at) = (if trunk.is_some() { "ragdoll" } else { "runner" }, pose.position);
            println!("tick {:3}: {what:7} at y {:4.2}, z {:5.2}", world.tick(), at.y, at.z);
        }
    })?;
    Ok(())
}

#[test]
fn its_knees_fold_only_backward_and_the_runner_gets_up_where_it_lay() {
    let (mut heels, mut last_trunk, mut ticks_down) = (Vec::new(), Vec3::ZERO, 0);
    let world = play(|world| {
        let Some(trunk) = world.single::<Ragdoll>() else { return };
        assert_eq!((world.single::<Runner>(), world.all_joints().count()), (None, 9));
        (last_trunk, ticks_down) = (world.pose(trunk).unwrap().position, ticks_down + 1);
        for bones in [["left thigh", "left shin"], ["right thigh", "right shin"]] {
            let [thigh, shin] = bones.map(|name| world.pose(trunk.child(name)).unwrap());
            // How far the shin points ahead of its thigh: -1 is straight back.
            heels.push((thigh.rotation.inverse() * (shin.rotation * Vec3::DOWN)).z);
        }
    })
    .unwrap();
    assert!(*heels.iter().max().unwrap() < Fx::from_ratio(1, 10));
    assert!(*heels.iter().min().unwrap() < -Fx::HALF);
    assert!(last_trunk.y < Fx::HALF && last_trunk.z > Fx::from_int(5), "{last_trunk}");
    assert!(ticks_down < 600, "it never lay still");

    let runner = world.single::<Runner>().unwrap();
    assert_eq!((world.objects().count(), world.all_joints().count()), (1, 0));
    assert_eq!(world.owner(runner), PlayerId::from_seat(0));
    assert!(world.character(runner).unwrap().is_grounded());
    assert!(world.pose(runner).unwrap().position.distance(last_trunk) < Fx::HALF);
}
