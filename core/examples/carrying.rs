//! Picking up, carrying and throwing a body.
//!
//! The load stays a solid body, and a limited force pulls it to the hands. So walls stop it, and it
//! knocks other things over. It passes through its carrier, whom it could otherwise push or lift.
//!
//! `cargo run -p lockstride --example carrying`

use std::error::Error;

use lockstride::body::{BodySettings, BodyShape, ForceMode};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{ColliderId, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

const GRAVITY: Vec3 = Vec3::from_ints(0, -10, 0);
/// The share of its distance from the hands that a load closes in a second.
const STIFFNESS: i32 = 8;

lockstride::schema! {
    struct Controls { x: Axis, z: Axis, grab: Press, throw: Press }
    /// `hands` is in the carrier's coordinates, and `strength` in newtons. A strength under the
    /// carrier's weight keeps it from flying on something that lies on its load.
    struct Carrier { hands: Vec3, reach: Fx, strength: Fx, throw_speed: Fx }
    /// `let_go` is the last load, for as long as that still passes through the carrier.
    struct Load { held: ObjectId, let_go: ObjectId }
}

impl Input for Controls {}

impl Behaviour for Carrier {
    type State = Load;
    type Input = Controls;

    fn simulate(&self, controls: &Controls, load: &mut Load, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let walk = Vec3::new(controls.x.into(), Fx::ZERO, controls.z.into());
        let ridden = sim.character(me).map_or(Vec3::ZERO, |character| character.carried());
        let walked = sim.step_motor(me, &MotorInput::new(walk, false))?.displacement;
        let velocity = (ridden + walked) / sim.delta();
        let Some(pose) = sim.pose(me) else { return Ok(()) };

        if load.held.is_none() {
            // Made solid while inside its carrier, a load would shove the carrier out.
            if !load.let_go.is_none() && !overlaps(sim, load.let_go) {
                sim.ignore_collision(me, std::mem::take(&mut load.let_go), false)?;
            }
            if controls.grab.is_pressed()
                && let Some(found) = self.body_ahead(sim, pose)
            {
                sim.ignore_collision(me, std::mem::take(&mut load.let_go), false)?;
                sim.ignore_collision(me, found, true)?;
                load.held = found;
            }
            return Ok(());
        }
        let is_held = !controls.grab.is_pressed() && self.hold(sim, load.held, pose, velocity)?;
        if is_held && controls.throw.is_pressed() {
            let throw =
                pose.rotation * (Vec3::FORWARD + Vec3::UP / 2).with_length(self.throw_speed);
            sim.set_body_velocity(load.held, velocity + throw)?;
        }
        if !is_held || controls.throw.is_pressed() {
            load.let_go = std::mem::take(&mut load.held);
        }
        Ok(())
    }
}

impl Carrier {
    /// The first thing within reach, if that is a body which it can lift. A wall hides what is behind.
    fn body_ahead(&self, sim: &mut Sim, pose: Pose) -> Option<ObjectId> {
        let (others, radius) = (sim.others(), Fx::from_ratio(3, 10));
        let ends = [Fx::from_ratio(2, 5), self.hands.y].map(|y| pose.position + Vec3::UP * y);
        let hit = sim.space().cast_capsule(
            ends,
            radius,
            pose.rotation * Vec3::FORWARD,
            self.reach,
            others,
        )?;
        let id = sim.object_of(hit.collider)?;
        (sim.body(id)?.settings().mass * GRAVITY.length() < self.strength).then_some(id)
    }

    /// Pulls the load toward the hands, which move with `velocity`. False if the load is gone, or
    /// has been left behind at an obstacle.
    fn hold(
        &self,
        sim: &mut Sim,
        id: ObjectId,
        pose: Pose,
        velocity: Vec3,
    ) -> Result<bool, SimError> {
        let (Some(place), Some(body)) = (sim.pose(id), sim.body(id)) else { return Ok(false) };
        let gap = pose.transform_point(self.hands) - place.position;
        if gap.length() > self.reach {
            return Ok(false);
        }
        let lack = velocity + gap * STIFFNESS - body.velocity();
        let force = (lack / sim.delta() - GRAVITY) * body.settings().mass;
        sim.add_force(id, force.clamp_magnitude(self.strength), ForceMode::Force)?;
        sim.add_torque(id, body.angular_velocity() * -STIFFNESS, ForceMode::Acceleration)?;
        Ok(true)
    }
}

/// Whether the running object's character is inside another object's collider.
fn overlaps(sim: &mut Sim, other: ObjectId) -> bool {
    let Some(character) = sim.character(sim.id()) else { return false };
    let (CharacterSettings { radius, skin, .. }, others) = (character.settings(), sim.others());
    let ends = [radius, character.height() - radius].map(|y| character.position() + Vec3::UP * y);
    let mut hits = Vec::new();
    sim.space().overlap_capsule(ends, radius + skin, others, &mut hits);
    hits.iter().any(|hit| hit.collider == ColliderId::Moving(other.raw()))
}

/// A crate lies before the player, and a wall with no thickness stands at z = 12.
fn game() -> Result<Game, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    for (size, centre) in [([80, 2, 80], [0, -1, 0]), ([40, 20, 0], [0, 10, 12])] {
        let [size, centre] = [size, centre].map(|[x, y, z]| Vec3::from_ints(x, y, z));
        level.add(&Shape::cuboid(size)?, Pose::at(centre), Surface::default())?;
    }
    level.add_placement(Placement::new("crate", Pose::at(Vec3::from_ints(0, 3, 15) / 10)))?;

    let mut load = BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE * 3 / 5 });
    load.mass = Fx::from_int(10);
    let [reach, strength, throw_speed] = [2, 600, 8].map(Fx::from_int);
    let carrier = Carrier { hands: Vec3::from_ints(0, 12, 10) / 10, reach, strength, throw_speed };
    let player = Prefab::new("player").character(CharacterSettings::default());
    Ok(GameBuilder::new()
        .gravity(GRAVITY)
        .level(level.build())
        .prefab(player.motor(MotorSettings::default()).with(carrier, Load::default()))
        .prefab(Prefab::new("crate").body(load))
        .rules(PlayerSpawner::new(PrefabId::named("player")))
        .build()?)
}

/// The positions of the crate and the player after each tick. The player picks the crate up, walks
/// forward from tick 60 until `stop`, and at tick 300 throws the crate or puts it down.
fn play(stop: u32, throws: bool) -> Result<Vec<[Vec3; 2]>, Box<dyn Error>> {
    let (game, player) = (game()?, PlayerId::from_seat(0));
    let (mut world, mut path) = (World::new(&game, 0)?, Vec::new());
    for tick in 0..480 {
        let mut input = TickInput::new(&game);
        if tick == 0 {
            input.join(player, false, &[]);
        }
        let z = if (60..stop).contains(&tick) { Axis::MAX } else { Axis::ZERO };
        let (grab, throw) = (tick == 10 || (tick == 300 && !throws), tick == 300 && throws);
        input.set(player, &Controls { x: Axis::ZERO, z, grab: Press(grab), throw: Press(throw) });
        world.step(&input)?;
        let poses: Vec<Pose> = world.objects().filter_map(|id| world.pose(id)).collect();
        path.push([poses[0].position, poses[1].position]);
    }
    Ok(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, [load, player]) in play(90, true)?.into_iter().enumerate().step_by(20) {
        println!(
            "tick {tick:3}: player at z {:5.2}, crate at z {:5.2}, y {:4.2}",
            player.z, load.z, load.y
        );
    }
    Ok(())
}

#[test]
fn the_crate_is_carried_at_the_hands_and_thrown() {
    let path = play(90, true).unwrap();
    for [load, player] in [path[59], path[89], path[299]] {
        let hands = player + Vec3::from_ints(0, 12, 10) / 10;
        assert!(load.distance(hands) < Fx::from_ratio(1, 8), "{load} is not at {hands}");
    }
    let [load, player] = path[479];
    assert!(load.z - player.z > Fx::from_int(7) && load.y < Fx::HALF, "{load}");
}

#[test]
fn the_crate_neither_passes_a_wall_nor_moves_its_carrier() {
    for throws in [false, true] {
        let path = play(280, throws).unwrap();
        assert!(path.iter().all(|[load, _]| load.z < Fx::from_ratio(1172, 100)));
        // The player walks right up to the wall, and stays there with the crate at its feet.
        let at_wall = Vec3::from_ints(0, 2, 1148) / 100;
        assert!(path[240..].iter().all(|[_, it]| it.distance(at_wall) < Fx::from_ratio(1, 1000)));
        assert!(path[479][0].y < Fx::HALF);
    }
}
