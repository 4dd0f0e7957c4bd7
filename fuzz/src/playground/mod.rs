//! A game that uses every built-in part and every call. Its callbacks neither fail nor overflow,
//! whatever its STATE and CONFIG hold, so any fault in it is Lockstride's.

mod actions;
mod behaviours;
mod hitboxes;
mod joints;
mod trade;

use std::sync::LazyLock;

pub(crate) use behaviours::RandomInput;
use behaviours::{Lift, Noise, Pawn, RandomCaller, Referee};
use lockstride::body::{BodySettings, BodyShape, Locks};
use lockstride::character::MotorSettings;
use lockstride::collision::{Collider, Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{Game, GameBuilder, GameError, ObjectId, Prefab, pack};
use support::oracle::Obstacle;
use support::shorthand::{fx, vec3};

pub(crate) use trade::Order;
use trade::{Sold, Stock, Trader};

use crate::fuzz_input::FuzzInput;
use crate::random_seeds;

pub(crate) const PREFABS: [&str; 12] = [
    "pawn", "walker", "crate", "deck", "ball", "lantern", "log", "door", "zone", "ghost", "rock",
    "heap",
];
/// How far from the origin things are put, in metres: close, so that they meet.
const REACH: f64 = 4.0;

/// One game for the targets whose input is a file or a packet. Each prefab is placed in level 0.
pub(crate) static GAME_WITH_PLACEMENTS: LazyLock<Game> =
    LazyLock::new(|| fixed_game(&PREFABS[1..]));
/// The same with nothing placed, which is quicker.
pub(crate) static GAME_WITHOUT_PLACEMENTS: LazyLock<Game> = LazyLock::new(|| fixed_game(&[]));

fn fixed_game(placed: &[&str]) -> Game {
    let bytes = &random_seeds(1, 4096)[0];
    let input = &mut FuzzInput::new(bytes);
    let levels = [level(input, 5, placed), level(input, 1, &placed[..placed.len() / 2])];
    // A new reader, so that the prefabs do not depend on what is placed.
    game(&mut FuzzInput::new(bytes), &levels).unwrap()
}

/// A floor, `obstacles` more colliders, and these prefabs.
pub(crate) fn level(input: &mut FuzzInput, obstacles: usize, placed: &[&str]) -> Level {
    let mut level = LevelBuilder::new();
    let floor = Obstacle::block([-20.0, -3.0, -20.0], [20.0, -1.0, 20.0]);
    for obstacle in (0..obstacles).map(|_| input.solid(4.0, REACH)).chain([floor]) {
        let index = level.add(&obstacle.shape, obstacle.pose, obstacle.surface).unwrap();
        level.set_material(index, obstacle.material).unwrap();
    }
    for &prefab in placed {
        let turn = Quat::from_yaw_degrees(Fx::from_int(input.pick(&[0, 90, 33])));
        let pose = Pose::new(vec3(input.point(REACH)), turn);
        let config = match prefab {
            "deck" => pack(&lift(input)),
            "zone" => {
                let friends = [0, placed.len() as u32 - 1].map(ObjectId::of_placement).into();
                [pack(&Trader { friends }), pack(&RandomCaller { idleness: 1 })].concat()
            }
            _ => Vec::new(),
        };
        let scale =
            if prefab == "heap" { vec3([1.0, input.pick(&[1.0, 2.0]), 1.5]) } else { Vec3::ONE };
        level
            .add_placement(Placement::new(prefab, pose).with_config(config).with_scale(scale))
            .unwrap();
    }
    joints::add_to_level(&mut level, placed.len(), input);
    level.build()
}

/// A level with up to `most` colliders and as many placements.
pub(crate) fn any_level(input: &mut FuzzInput, most: usize) -> Level {
    let placed: Vec<_> = (0..input.below(most + 1)).map(|_| input.pick(&PREFABS)).collect();
    let obstacles = input.below(most + 1);
    level(input, obstacles, &placed)
}

fn lift(input: &mut FuzzInput) -> Lift {
    let (velocity, spin) = (vec3(input.point(6.0)), vec3(input.point(90.0)));
    Lift { velocity, spin: spin * input.pick(&[0, 1]), period_ticks: 1 + input.below(60) as u32 }
}

fn body(shape: BodyShape, input: &mut FuzzInput) -> BodySettings {
    let mut it = BodySettings::new(shape);
    it.mass = fx(input.pick(&[1.0, 30.0, 0.02, 500.0, 1e6]));
    it.friction = fx(input.pick(&[0.5, 0.0, 10.0]));
    it.restitution = fx(input.pick(&[0.0, 0.5, 1.0]));
    it.angular_drag = fx(input.pick(&[0.0, 5.0]));
    it.locks = input.pick(&[Locks::NONE, Locks::NONE, Locks::NONE, Locks::TURN, Locks::MOVE]);
    it.rolling_resistance = fx(input.pick(&[0.0, 0.1, 1.0]));
    it.bounce_threshold = fx(input.pick(&[1.0, 0.0, 500.0]));
    it.centre_of_mass = (input.below(4) == 1).then(|| vec3(input.point(2.0)));
    it
}

/// A hull, and then parts of any kind.
fn compound(input: &mut FuzzInput, count: usize) -> Collider {
    let mut parts = LevelBuilder::new();
    for index in 0..count {
        let size = vec3([(); 3].map(|()| input.size(1.0)));
        let shape = match if index == 0 { 0 } else { input.below(4) } {
            0 => {
                let solid = [Vec3::RIGHT, Vec3::UP, Vec3::FORWARD, -Vec3::ONE];
                let more: Vec<_> = (0..input.below(12)).map(|_| vec3(input.point(1.0))).collect();
                let points: Vec<_> = solid.iter().chain(&more).map(|it| it.scale(size)).collect();
                Shape::convex_hull(&points)
            }
            1 => Shape::cuboid(size),
            2 => Shape::sphere(size.x / 2),
            _ => Shape::capsule(size.x / 2, size.x + size.y),
        };
        let pose = Pose::new(vec3(input.point(1.0)), Quat::from_euler(vec3(input.point(3.0))));
        parts.add(&shape.unwrap(), pose, Surface::new(0, index as u64)).unwrap();
    }
    Collider::from_level(parts.build())
}

/// Fails if a level's placements do not suit the prefabs.
pub(crate) fn game(input: &mut FuzzInput, levels: &[Level]) -> Result<Game, GameError> {
    let [pawn, walker, cube, deck, ball, lantern, log, door, zone, ghost, rock, heap] =
        PREFABS.map(Prefab::new);
    let [pawn, walker, door, ghost, ball] =
        [pawn, walker, door, ghost, ball].map(|it| hitboxes::with_hitboxes(it, input));
    let solid = |input: &mut FuzzInput| input.solid(3.0, 0.0).collider();
    let random_caller = RandomCaller { idleness: input.pick(&[1, 0, 7, 255]) };
    let mut motor = MotorSettings::default();
    (motor.air_jumps, motor.coyote_time) =
        (input.pick(&[0, 1]), input.fx().clamp(Fx::ZERO, Fx::ONE));

    let mut game = GameBuilder::new();
    game.tick_rate(input.pick(&[60, 30, 10, 240])).max_state_bytes(1 << 16);
    game.rules(Referee).event::<Noise>().event::<Sold>().command::<Order>();
    game.prefab(
        pawn.character(input.character(1.0))
            .motor(motor)
            .tether()
            .with(Pawn, 0)
            .with(Trader::default(), Stock::default()),
    );
    game.prefab(deck.collider(solid(input)).with(lift(input), 0));
    let (log, door) =
        (joints::with_family(log, "ball", input), joints::with_family(door, "crate", input));
    let random_callers = [
        walker.character(input.character(1.0)).motor(motor),
        lantern.character(input.character(0.5)).trigger(solid(input)),
        door.collider(solid(input)).trigger(solid(input)).detected_by_triggers(),
        zone.trigger(solid(input)).detected_by_triggers().with(Trader::default(), Stock::default()),
        ghost.tether(),
        rock.body(body(BodyShape::Collider, input)).collider(compound(input, 1)).tether(),
        heap.body(body(BodyShape::Collider, input)).collider(compound(input, 4)),
        cube.body(body(BodyShape::Cuboid { size: vec3([(); 3].map(|()| input.size(2.0))) }, input)),
        ball.body(body(BodyShape::Sphere { radius: fx(input.size(1.0)) }, input)).tether(),
        log.body(body(BodyShape::Capsule { radius: Fx::HALF / 2, height: Fx::ONE }, input))
            .trigger(solid(input)),
    ];
    random_callers.into_iter().for_each(|prefab| _ = game.prefab(prefab.with(random_caller, 0)));
    levels.iter().for_each(|level| _ = game.level(level.clone()));
    game.build()
}
