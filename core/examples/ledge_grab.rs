//! A ledge grab, built on two rays and the controller's own move.
//!
//! A falling character that steers into a wall catches its top edge. Jumping then climbs up, and
//! steering away lets go.
//!
//! `cargo run -p lockstride --example ledge_grab`

use std::error::Error;

use lockstride::character::{Character, CharacterSettings, Motor, MotorInput, MotorSettings};
use lockstride::collision::{Filter, LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};

const DELTA: Fx = Fx::from_ratio(1, 60);
/// How far the hands reach beyond the capsule, forward and upward.
const REACH: Fx = Fx::from_ratio(1, 5);
const CLIMB_SPEED: Fx = Fx::from_int(3);
/// The least y of the normal of a top that can be held: 25 degrees.
const FLAT: Fx = Fx::from_ratio(9, 10);

#[derive(Clone, Copy)]
struct Ledge {
    /// A point on its top.
    top: Vec3,
    /// The direction out of its wall.
    outward: Vec3,
}

/// To roll back, save this beside the character and the motor.
#[derive(Clone, Copy)]
enum Grip {
    Free,
    Hanging(Ledge),
    Climbing(Ledge),
}

/// The ledge that the hands have passed in the last tick's fall, if there is one.
fn ledge_ahead(character: &Character, space: &Space, walk: Vec3, fall: Fx) -> Option<Ledge> {
    let (others, reach) =
        (Filter::ALL.ignoring(character.id()), character.settings().radius + REACH);
    let below = character.position() + Vec3::UP * (character.height() - REACH);
    let wall = space.cast_ray(below, walk, reach, others)?;
    let outward = wall.normal.project_on_plane(Vec3::UP).try_normalize()?;
    // A ray comes down behind the wall's face, from where the hands were. If the wall goes on up, the
    // ray starts inside it.
    let drop = REACH * 2 + fall;
    let top = space.cast_ray(
        wall.point - outward * REACH / 2 + Vec3::UP * drop,
        Vec3::DOWN,
        drop,
        others,
    )?;
    (top.distance > Fx::ZERO && top.normal.y >= FLAT).then_some(Ledge { top: top.point, outward })
}

/// Every move is the controller's, which keeps the climber out of walls and ceilings.
fn step(
    grip: Grip,
    (character, motor): (&mut Character, &mut Motor),
    space: &mut Space,
    input: &MotorInput,
) -> Grip {
    match grip {
        Grip::Free => {
            let fall = -motor.step(character, space, input, DELTA).displacement.y;
            let is_falling = !character.is_grounded() && fall > Fx::ZERO;
            let Some(ledge) =
                ledge_ahead(character, space, input.walk, fall).filter(|_| is_falling)
            else {
                return Grip::Free;
            };
            let sag = ledge.top.y - character.height() - character.position().y;
            character.move_by(space, Vec3::UP * sag - ledge.outward * REACH);
            motor.set_velocity(Vec3::ZERO);
            Grip::Hanging(ledge)
        }
        Grip::Hanging(ledge) if input.jump => Grip::Climbing(ledge),
        Grip::Hanging(ledge) if input.walk.dot(ledge.outward) > Fx::HALF => Grip::Free,
        Grip::Hanging(_) => grip,
        Grip::Climbing(ledge) => {
            // Pressing into the wall rolls the round foot over the edge.
            let is_below = character.position().y < ledge.top.y;
            let way = if is_below { Vec3::UP - ledge.outward } else { -ledge.outward };
            let moved = character.move_by(space, way * CLIMB_SPEED * DELTA).displacement;
            let is_over = (character.position() - ledge.top).dot(ledge.outward) <= Fx::ZERO;
            let is_stuck = moved.length() < CLIMB_SPEED * DELTA / 8;
            if is_over || is_stuck { Grip::Free } else { grip }
        }
    }
}

/// Jumps at a wall of this height, hangs there, and from tick 120 does what `then` says.
fn jump_at_wall(height: Fx, roof: Fx, then: MotorInput) -> Result<Vec<Character>, Box<dyn Error>> {
    let mut level = LevelBuilder::new();
    let at = |y: Fx, z: i32| Pose::at(Vec3::new(Fx::ZERO, y, z.into()));
    for (size, pose) in [
        (Vec3::from_ints(60, 2, 60), at(-Fx::ONE, 0)),
        (Vec3::new(12.into(), height, 20.into()), at(height / 2, 12)),
        (Vec3::from_ints(60, 2, 60), at(roof + Fx::ONE, 0)),
    ] {
        level.add(&Shape::cuboid(size)?, pose, Surface::default())?;
    }
    let mut space = Space::new(level.build());
    let mut character = Character::new(1, &CharacterSettings::default(), Vec3::ZERO)?;
    let (mut motor, mut grip) = (Motor::new(&MotorSettings::default())?, Grip::Free);
    let tick = |tick| {
        let input = match tick {
            ..120 => MotorInput::new(Vec3::FORWARD, tick == 30),
            _ => MotorInput::new(then.walk, then.jump && tick == 120),
        };
        grip = step(grip, (&mut character, &mut motor), &mut space, &input);
        character
    };
    Ok((0..240).map(tick).collect())
}

const CLIMB: MotorInput = MotorInput::new(Vec3::ZERO, true);

fn main() -> Result<(), Box<dyn Error>> {
    for (tick, character) in jump_at_wall(3.into(), 9.into(), CLIMB)?.iter().enumerate().step_by(20)
    {
        let Vec3 { y, z, .. } = character.position();
        println!("tick {tick:3}: {z:5.2} m on, {y:4.2} m up, ground {:?}", character.ground());
    }
    Ok(())
}

#[test]
fn it_hangs_from_a_ledge_in_reach_and_climbs_if_there_is_room() {
    let let_go = MotorInput::new(-Vec3::FORWARD, false);
    // In tenths of a metre: the wall, the roof, and the feet while hanging and at the end.
    for (wall, roof, then, hanging, end) in [
        (30, 90, CLIMB, 10, 30),
        (25, 90, CLIMB, 5, 25),
        (30, 90, let_go, 10, 0),
        (30, 40, CLIMB, 10, 0),
        (36, 90, MotorInput::default(), 0, 0),
    ] {
        let path = jump_at_wall(Fx::from_ratio(wall, 10), Fx::from_ratio(roof, 10), then).unwrap();
        let tenths = |tick: usize| (path[tick].position().y * 10).round_to_int();
        assert_eq!(
            [tenths(100), tenths(119), tenths(239)],
            [hanging, hanging, end],
            "{wall}, {roof}"
        );
        assert!(path[239].is_grounded());
    }
}
