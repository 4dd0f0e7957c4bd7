//! A ladder, built on a query and the controller's own move.
//!
//! A ladder is any collider with a certain tag. Walking into one climbs it; jumping lets go.
//!
//! `cargo run -p lockstride --example ladder`

use std::error::Error;

use lockstride::character::{Character, CharacterSettings, Motor, MotorInput, MotorSettings};
use lockstride::collision::{Filter, LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};

const DELTA: Fx = Fx::from_ratio(1, 60);
const LADDER: u64 = 1;
const CLIMB_SPEED: Fx = Fx::from_int(2);
const GRAB_DISTANCE: Fx = Fx::from_ratio(1, 10);

/// The direction out of the ladder that the character is walking into, if there is one.
fn ladder_ahead(character: &Character, space: &Space, walk: Vec3) -> Option<Vec3> {
    // A ray from the feet finds the ladder until they are over its top.
    let reach = character.settings().radius + GRAB_DISTANCE;
    let hit =
        space.cast_ray(character.position(), walk, reach, Filter::ALL.ignoring(character.id()))?;
    (hit.tag == LADDER).then_some(hit.normal)
}

fn step(character: &mut Character, motor: &mut Motor, space: &mut Space, input: &MotorInput) {
    match ladder_ahead(character, space, input.walk) {
        Some(outward) if input.jump => motor.set_velocity((outward + Vec3::UP) * 4),
        Some(_) => {
            // The controller still keeps the climber out of walls and ceilings.
            character.move_by(space, (input.walk + Vec3::UP * CLIMB_SPEED) * DELTA);
            motor.set_velocity(Vec3::ZERO);
            return;
        }
        None => {}
    }
    motor.step(character, space, input, DELTA);
}

/// Walks at a tower that is 4 m high, from `x`. The ladder is at x = 0.
fn walk_at_tower(x: i32) -> Result<Vec<Character>, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    for (size, centre, tag) in [
        (Vec3::from_ints(60, 2, 60), Vec3::from_ints(0, -1, 0), 0),
        (Vec3::from_ints(12, 4, 20), Vec3::from_ints(0, 2, 13), 0),
        (
            Vec3::new(Fx::ONE, Fx::from_int(4), Fx::from_ratio(1, 5)),
            Vec3::from_ints(0, 2, 3),
            LADDER,
        ),
    ] {
        level.add(&Shape::cuboid(size)?, Pose::at(centre), Surface::new(0, tag))?;
    }
    let mut space = Space::new(level.build());
    let mut character = Character::new(1, &CharacterSettings::default(), Vec3::from_ints(x, 0, 0))?;
    let mut motor = Motor::new(&MotorSettings::default())?;
    let forward = MotorInput::new(Vec3::FORWARD, false);
    let tick = |_| {
        step(&mut character, &mut motor, &mut space, &forward);
        character
    };
    Ok((0..240).map(tick).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, character) in walk_at_tower(0)?.iter().enumerate().step_by(20) {
        let Vec3 { y, z, .. } = character.position();
        println!("tick {tick:3}: {z:5.2} m on, {y:4.2} m up, ground {:?}", character.ground());
    }
    Ok(())
}

#[test]
fn the_ladder_leads_to_the_top_and_the_bare_wall_does_not() {
    for (x, height) in [(0, 4), (3, 0)] {
        let end = *walk_at_tower(x).unwrap().last().unwrap();
        assert!(end.is_grounded());
        assert_eq!(end.position().y.round(), Fx::from_int(height));
    }
}
