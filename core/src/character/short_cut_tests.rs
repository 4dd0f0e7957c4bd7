//! The fast path, the blocked move cache and the motor's plain step give the same bits as the
//! general code.

use alloc::vec::Vec;

use super::bvh_shape_tests::level_file;
use super::report::CollisionFlags;
use super::{
    Character, CharacterSettings, CharacterShape, Motor, MotorInput, MotorSettings,
    advance_colliders,
};
use crate::collision::{
    Collider, Hit, Level, LevelBuilder, Material, MoveKey, Shape, Space, Surface,
};
use crate::math::units::Point;
use crate::math::{Fx, Pose, Quat, Rng, Vec3};

const PLATFORM: u64 = 1000;

/// Gentle hills beside a flat floor, with pillars that leave gaps too narrow to pass.
fn park() -> Level {
    let (mut level, surface) = (LevelBuilder::new(), Surface::default());
    let height = |index: i32| (Fx::from(index % 33) / 2).sin() * (Fx::from(index / 33) / 3).cos();
    let heights: Vec<Fx> = (0..33 * 33).map(|index| height(index).max(Fx::ZERO)).collect();
    let hills = Shape::heightfield(&heights, 33, [Fx::ONE; 2], &[]).unwrap();
    level.add(&hills, Pose::IDENTITY, surface).unwrap();
    let pillar = Shape::cuboid(Vec3::from_ints(1, 9, 1)).unwrap();
    for index in 0..72 {
        let place = Vec3::from_ints(4 + index % 12 * 2, 0, 4 + index / 12 * 5);
        let pose = Pose::new(place, Quat::from_yaw_degrees(Fx::from(45)));
        level.add(&pillar, pose, Surface::new(1, index as u64)).unwrap();
    }
    level.build()
}

/// The park with one-sided hills, under jump-through shelves at every height of a character.
fn one_sided_park() -> Level {
    let (park, mut level, material) = (park(), LevelBuilder::new(), Material::DEFAULT.one_sided());
    for (shape, pose, surface) in park.colliders() {
        level.add(shape, pose, surface).unwrap();
    }
    level.set_material(0, material).unwrap();
    let shelf = Shape::cuboid(Vec3::from_ints(3, 1, 3)).unwrap();
    for index in 0..25 {
        let place =
            Vec3::from_ints(5 + index % 5 * 5, 0, 6 + index / 5 * 5) + Vec3::UP * index / 10;
        let pose = Pose::new(place, Quat::from_euler_degrees(Vec3::RIGHT * (index % 3 * 10)));
        let index = level.add(&shelf, pose, Surface::default()).unwrap();
        level.set_material(index, material).unwrap();
    }
    level.build()
}

fn any_character(id: u64, rng: &mut Rng) -> Character {
    let mut tenths = |low, high| Fx::from_ratio(rng.range(low, high), 10);
    let radius = tenths(2, 8);
    let settings = CharacterSettings {
        radius,
        height: radius * 2 + tenths(0, 15),
        step_height: tenths(0, 5),
        snap_distance: tenths(0, 5),
        slope_limit: tenths(100, 850),
        mask: if id.is_multiple_of(5) { 1 } else { u32::MAX },
        ..Default::default()
    };
    let start = Vec3::from_ints(rng.range(4, 28), 2, rng.range(4, 28));
    Character::new(id, &settings, start).unwrap()
}

fn without_short_cuts(
    character: &mut Character,
    space: &mut Space,
    displacement: Vec3,
) -> Vec<Hit> {
    space.clear_move_hits();
    let flags = character.with_mover(space, |mover, character| {
        mover.move_by(character, Point::of(displacement));
        mover.flags
    });
    character.end_move(flags);
    space.move_hits().to_vec()
}

#[derive(Debug, Default)]
struct Taken {
    flights: u32,
    walks: u32,
    stands: u32,
    blocked_moves: u32,
}

impl Taken {
    fn count(&mut self, character: &Character, space: &mut Space, displacement: Vec3) {
        let (slot, level_stamp) = (character.slot_in(space), space.level_stamp());
        let key = MoveKey { displacement, level_stamp, character: bytemuck::cast_ref(character) };
        self.blocked_moves +=
            u32::from(space.repeat_blocked_move(slot, character.mask, key).is_some());
        if { *character }.try_fast_path(space, slot, displacement).is_some() {
            *match (character.is_grounded(), displacement.x == Fx::ZERO) {
                (false, _) => &mut self.flights,
                (true, false) => &mut self.walks,
                (true, true) => &mut self.stands,
            } += 1;
        }
        character.sync(space);
    }
}

/// Plays the same moves both ways, among each other, a moving platform and a switched collider.
fn compare(level: &Level, seed: u64, taken: &mut Taken) {
    let mut rng = Rng::new(seed);
    let mut spaces = [Space::new(level.clone()), Space::new(level.clone())];
    let crowd: Vec<_> = (0..16).map(|id| any_character(id, &mut rng)).collect();
    let (mut crowds, mut wishes) = ([crowd.clone(), crowd], [Vec3::ZERO; 16]);
    let platform =
        Collider::new(&Shape::cuboid(Vec3::from_ints(20, 3, 1)).unwrap(), Surface::default());
    for tick in 0..400 {
        for (space, crowd) in spaces.iter_mut().zip(&mut crowds) {
            let pose = Pose::at(Vec3::new(Fx::from(16), Fx::from(2), Fx::from_ratio(tick, 12)));
            match tick {
                100 => space.set_collider(PLATFORM, platform.as_ref().unwrap(), pose),
                300 => drop(space.remove_collider(PLATFORM)),
                _ => drop(space.move_collider(PLATFORM, pose)),
            }
            space.set_level_collider_enabled(1 + tick as u32 / 40, tick % 40 < 20);
            advance_colliders(space, crowd.as_mut_slice());
        }
        for (index, wish) in wishes.iter_mut().enumerate() {
            if rng.below(40) == 0 {
                let speed = [0, 4, 10, 10, 40][rng.below(5) as usize];
                let mut part = || Fx::from_ratio(rng.range(-100, 101) * speed, 10_000);
                *wish = Vec3::new(part(), Fx::from_ratio(-1, 20), part());
            }
            let is_rising = (tick + 9 * index as i32) % 150 < 8;
            let displacement = if is_rising { Vec3 { y: -wish.y * 3, ..*wish } } else { *wish };
            let ([short, long], [short_space, long_space]) = (&mut crowds, &mut spaces);
            if rng.below(300) == 0 {
                // Any bytes are safe, so the two must agree on odd ones too.
                let (place, bit) = (8 + rng.below(256) as usize, 1 << rng.below(8));
                let mut spoiled = short[index];
                bytemuck::bytes_of_mut(&mut spoiled)[place] ^= bit;
                let (mut one, mut other) = (spoiled, spoiled);
                one.move_by(short_space, displacement);
                without_short_cuts(&mut other, long_space, displacement);
                assert_eq!(one, other, "seed {seed}, tick {tick}, byte {place}");
            }
            if (tick + 7 * index as i32) % 190 == 0 && short[index].position().y > Fx::from(2) {
                short[index].drop_through();
                long[index].drop_through();
            }
            taken.count(&short[index], short_space, displacement);
            let hits = short[index].move_by(short_space, displacement).hits;
            let long_hits = without_short_cuts(&mut long[index], long_space, displacement);
            assert_eq!(
                (short[index], hits),
                (long[index], &long_hits[..]),
                "seed {seed}, tick {tick}"
            );
        }
    }
}

#[test]
fn every_move_ends_as_the_general_controller_would_end_it() {
    let mut taken = Taken::default();
    for level in [park(), Level::from_bytes(&level_file()).unwrap()] {
        (0..6).for_each(|seed| compare(&level, seed, &mut taken));
    }
    let Taken { flights, walks, stands, blocked_moves } = taken;
    assert!(flights.min(walks).min(stands).min(blocked_moves) > 1000, "{taken:?}");
}

#[test]
fn so_does_every_move_among_one_sided_triangles() {
    let (mut taken, level) = (Taken::default(), one_sided_park());
    (0..4).for_each(|seed| compare(&level, seed, &mut taken));
    let Taken { flights, walks, stands, blocked_moves } = taken;
    assert!(flights.min(walks).min(stands).min(blocked_moves) > 100, "{taken:?}");
}

#[test]
fn a_plain_motor_step_equals_the_general_one() {
    let (mut rng, mut space) = (Rng::new(1), Space::new(park()));
    let mut character = any_character(1, &mut rng);
    let mut motor = Motor::new(&MotorSettings::default()).unwrap();
    let (delta, mut walk, mut met) = (Fx::from_ratio(1, 60), Vec3::ZERO, CollisionFlags::NONE);
    for tick in 0..5000 {
        if tick % 50 == 0 {
            walk =
                (Vec3::from_ints(rng.range(8, 24), 0, rng.range(8, 24)) - character.position()) / 8;
            motor.set_gravity_scale(Fx::from_ratio(rng.range(1, 4), 2));
        }
        if rng.below(200) == 0 {
            motor.add_impulse(walk + Vec3::UP);
        }
        let input = MotorInput::new(walk, rng.below(90) == 0);
        let (mut other, mut other_motor) = (character, motor);
        other_motor.general_step(&mut other, &mut space, &input, delta);
        met |= motor.step(&mut character, &mut space, &input, delta).flags;
        assert_eq!((character, motor), (other, other_motor), "tick {tick}");
    }
    assert!(met.contains(CollisionFlags::SIDES | CollisionFlags::BELOW));
}

/// `has_up_changed` is state, so the margins of a selection must not decide when it is cleared.
#[test]
fn a_turn_outlasts_only_a_flight_with_nothing_in_its_region() {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(20, 2, 20)).unwrap();
    level.add(&floor, Pose::at(-Vec3::UP), Surface::default()).unwrap();
    let mut space = Space::new(level.build());
    // In millimetres: a floor that a selection leaves out, and one that it takes in.
    for (radius, run, gap, has_up_changed) in [(500, 200, 100, 0), (10, 1, 5, 1)] {
        let [radius, run, gap] = [radius, run, gap].map(|each| Fx::from_ratio(each, 1000));
        let settings = CharacterSettings {
            shape: CharacterShape::Sphere,
            radius,
            skin: Fx::ZERO,
            ..Default::default()
        };
        let mut ball = Character::new(1, &settings, Vec3::UP * (radius + gap)).unwrap();
        ball.settle(&mut space);
        ball.set_up(Vec3::FORWARD).unwrap();
        ball.set_up(Vec3::UP).unwrap();
        ball.move_by(&mut space, Vec3::FORWARD * run);
        assert_eq!(ball.has_up_changed, has_up_changed, "radius {radius}");
    }
}
