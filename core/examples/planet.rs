//! A sphere character walks right around a small planet, on the ground all the way.
//!
//! `cargo run -p lockstride --example planet`

use std::error::Error;

use lockstride::character::{
    Character, CharacterSettings, CharacterShape, Motor, MotorInput, MotorSettings,
};
use lockstride::collision::{LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};

const DELTA: Fx = Fx::from_ratio(1, 60);

/// The character after each tick of one lap.
fn lap() -> Result<Vec<Character>, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    level.add(&Shape::sphere(Fx::from_int(6))?, Pose::IDENTITY, Surface::default())?;
    // A stone on the far side, sunk until it stands 10 cm high.
    let stone = Pose::at(Vec3::UP * Fx::from_ratio(-58, 10));
    level.add(&Shape::sphere(Fx::from_ratio(3, 10))?, stone, Surface::default())?;
    let mut space = Space::new(level.build());

    let mut settings = CharacterSettings::default();
    settings.shape = CharacterShape::Sphere;
    let north_pole = Vec3::UP * (Fx::from_int(6) + settings.radius + settings.skin);
    let mut character = Character::new(1, &settings, north_pole)?;
    let mut motor = Motor::new(&MotorSettings::default())?;

    let mut path = Vec::new();
    for _ in 0..1000 {
        // The planet is at the origin, so the position points straight away from it.
        let before = character.position();
        character.set_up(before)?;
        let east = character.up().cross(Vec3::FORWARD);
        motor.step(&mut character, &mut space, &MotorInput::new(east, false), DELTA);
        path.push(character);
        if before.x < Fx::ZERO && character.position().x >= Fx::ZERO {
            return Ok(path);
        }
    }
    Err("it never came back to the pole".into())
}

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, character) in lap()?.iter().enumerate().step_by(30) {
        let Vec3 { x, y, .. } = character.position();
        println!("tick {tick:3}: x {x:6.2}, y {y:6.2}, ground {:?}", character.ground());
    }
    Ok(())
}

#[test]
fn it_is_grounded_all_the_way_and_rides_over_the_stone() {
    let path = lap().unwrap();
    assert!(path.iter().all(Character::is_grounded));
    assert!(path.iter().any(|character| character.position().y < Fx::from_ratio(-660, 100)));
    // 41 m at 5 m/s.
    assert!((490..500).contains(&path.len()), "{} ticks", path.len());
}
