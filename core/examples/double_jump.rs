//! A double jump with rules of its own, added to the motor through its public functions.
//!
//! `MotorSettings::air_jumps` gives a plain one. This one is lower than the first, and throws the
//! character the way the stick points.
//!
//! `cargo run -p lockstride --example double_jump`

use std::error::Error;

use lockstride::character::{Character, CharacterSettings, Motor, MotorInput, MotorSettings};
use lockstride::collision::{LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};

const DELTA: Fx = Fx::from_ratio(1, 60);
const SECOND_JUMP_HEIGHT: Fx = Fx::from_ratio(1, 2);
const THROW_SPEED: Fx = Fx::from_int(4);

/// Plain data, so a copy of it is a snapshot to roll back to.
#[derive(Clone, Copy)]
struct Jumper {
    character: Character,
    motor: Motor,
    has_second_jump: bool,
}

impl Jumper {
    fn step(&mut self, space: &mut Space, input: &MotorInput) {
        if self.character.is_grounded() {
            self.has_second_jump = true;
        } else if input.jump && self.has_second_jump {
            self.has_second_jump = false;
            let lift = (self.motor.settings().gravity * SECOND_JUMP_HEIGHT * 2).sqrt();
            self.motor.set_velocity(input.walk * THROW_SPEED + Vec3::UP * lift);
        }
        self.motor.step(&mut self.character, space, input, DELTA);
    }
}

/// The highest point reached when jump is pressed on these ticks.
fn apex(presses: &[u32]) -> Result<Fx, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    level.add(&Shape::cuboid(Vec3::from_ints(60, 0, 60))?, Pose::IDENTITY, Surface::default())?;
    let mut space = Space::new(level.build());
    let settings = CharacterSettings::default();
    let mut jumper = Jumper {
        character: Character::new(1, &settings, Vec3::UP * settings.skin)?,
        motor: Motor::new(&MotorSettings::default())?,
        has_second_jump: false,
    };
    let mut highest = Fx::ZERO;
    for tick in 0..120 {
        jumper.step(&mut space, &MotorInput::new(Vec3::FORWARD, presses.contains(&tick)));
        highest = highest.max(jumper.character.position().y - settings.skin);
    }
    Ok(highest)
}

fn main() -> Result<(), Box<dyn Error>> {
    for presses in [&[5][..], &[5, 32], &[5, 32, 51]] {
        println!("jump on ticks {presses:?}: {:.2} m high", apex(presses)?);
    }
    Ok(())
}

#[test]
fn a_second_press_jumps_again_and_a_third_does_not() {
    let centimetres = |presses: &[u32]| (apex(presses).unwrap() * 100).round();
    assert_eq!(
        [&[5][..], &[5, 32], &[5, 32, 51]].map(centimetres),
        [100, 150, 150].map(Fx::from_int)
    );
}
