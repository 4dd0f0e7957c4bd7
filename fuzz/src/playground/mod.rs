//! A game that uses every built-in part and every call. Its callbacks neither fail nor overflow,
//! whatever its STATE and CONFIG hold, so any fault in it is Lockstride's.

mod behaviours;
mod deeds;

use std::sync::LazyLock;

pub(crate) use behaviours::Hands;
use behaviours::{Lift, Meddler, Noise, Pawn, Referee};
use lockstride::body::{BodySettings, BodyShape, Locks};
use lockstride::character::MotorSettings;
use lockstride::collision::{Level, LevelBuilder, Placement};
use lockstride::math::{Fx, Pose, Quat};
use lockstride::world::{Game, GameBuilder, GameError, Prefab, pack};

use crate::dice::Dice;
use crate::oracle::{Thing, fx, vec3};
use crate::random_seeds;

const PREFABS: [&str; 10] =
    ["pawn", "walker", "crate", "deck", "ball", "lantern", "log", "door", "zone", "ghost"];
/// How far from the origin things are put, in metres: close, so that they meet.
const REACH: f64 = 4.0;

/// One game for the targets whose input is a file or a packet. Each prefab is placed in level 0.
pub(crate) static FURNISHED: LazyLock<Game> = LazyLock::new(|| fixed_game(&PREFABS[1..]));
/// The same with nothing placed, which is quicker.
pub(crate) static BARE: LazyLock<Game> = LazyLock::new(|| fixed_game(&[]));

fn fixed_game(placed: &[&str]) -> Game {
    let bytes = &random_seeds(1, 4096)[0];
    let dice = &mut Dice::new(bytes);
    let levels = [level(dice, 5, placed), level(dice, 1, &placed[..placed.len() / 2])];
    // New dice, so that the prefabs do not depend on what is placed.
    game(&mut Dice::new(bytes), &levels).unwrap()
}

/// A floor, `things` more colliders, and these prefabs.
pub(crate) fn level(dice: &mut Dice, things: usize, placed: &[&str]) -> Level {
    let mut level = LevelBuilder::new();
    let floor = Thing::block([-20.0, -3.0, -20.0], [20.0, -1.0, 20.0]);
    for thing in (0..things).map(|_| dice.thing(4.0, REACH)).chain([floor]) {
        level.add(&thing.shape, thing.pose, thing.surface).unwrap();
    }
    for &prefab in placed {
        let turn = Quat::from_yaw_degrees(Fx::from_int(dice.pick(&[0, 90, 33])));
        let pose = Pose::new(vec3(dice.point(REACH)), turn);
        let config = if prefab == "deck" { pack(&lift(dice)) } else { Vec::new() };
        level.add_placement(Placement::new(prefab, pose).with_config(config)).unwrap();
    }
    level.build()
}

/// A level with up to `most` colliders and as many placements.
pub(crate) fn any_level(dice: &mut Dice, most: usize) -> Level {
    let placed: Vec<_> = (0..dice.below(most + 1)).map(|_| dice.pick(&PREFABS)).collect();
    let things = dice.below(most + 1);
    level(dice, things, &placed)
}

fn lift(dice: &mut Dice) -> Lift {
    let (velocity, spin) = (vec3(dice.point(6.0)), vec3(dice.point(90.0)));
    Lift { velocity, spin: spin * dice.pick(&[0, 1]), period_ticks: 1 + dice.below(60) as u32 }
}

fn body(shape: BodyShape, dice: &mut Dice) -> BodySettings {
    let mut it = BodySettings::new(shape);
    it.mass = fx(dice.pick(&[1.0, 30.0, 0.02, 500.0, 1e6]));
    it.friction = fx(dice.pick(&[0.5, 0.0, 10.0]));
    it.restitution = fx(dice.pick(&[0.0, 0.5, 1.0]));
    it.angular_drag = fx(dice.pick(&[0.0, 5.0]));
    it.locks = dice.pick(&[Locks::NONE, Locks::NONE, Locks::NONE, Locks::TURN, Locks::MOVE]);
    it
}

/// Fails if a level's placements do not suit the prefabs.
pub(crate) fn game(dice: &mut Dice, levels: &[Level]) -> Result<Game, GameError> {
    let [pawn, walker, cube, deck, ball, lantern, log, door, zone, ghost] =
        PREFABS.map(Prefab::new);
    let solid = |dice: &mut Dice| dice.thing(3.0, 0.0).collider();
    let meddler = Meddler { idleness: dice.pick(&[1, 0, 7, 255]) };
    let mut motor = MotorSettings::default();
    (motor.air_jumps, motor.coyote_time) = (dice.pick(&[0, 1]), dice.fx().clamp(Fx::ZERO, Fx::ONE));

    let mut game = GameBuilder::new();
    game.tick_rate(dice.pick(&[60, 30, 10, 240])).max_state_bytes(1 << 16);
    game.rules(Referee).event::<Noise>();
    game.prefab(pawn.character(dice.character(1.0)).motor(motor).tether().with(Pawn, 0));
    game.prefab(deck.collider(solid(dice)).with(lift(dice), 0));
    let meddlers = [
        walker.character(dice.character(1.0)).motor(motor),
        lantern.character(dice.character(0.5)).trigger(solid(dice)),
        door.collider(solid(dice)).trigger(solid(dice)).detected_by_triggers(),
        zone.trigger(solid(dice)).detected_by_triggers(),
        ghost.tether(),
        cube.body(body(BodyShape::Cuboid { size: vec3([(); 3].map(|()| dice.size(2.0))) }, dice)),
        ball.body(body(BodyShape::Sphere { radius: fx(dice.size(1.0)) }, dice)).tether(),
        log.body(body(BodyShape::Capsule { radius: Fx::HALF / 2, height: Fx::ONE }, dice))
            .trigger(solid(dice)),
    ];
    meddlers.into_iter().for_each(|prefab| _ = game.prefab(prefab.with(meddler, 0)));
    levels.iter().for_each(|level| _ = game.level(level.clone()));
    game.build()
}
