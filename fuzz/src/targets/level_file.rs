//! Any bytes as a level: what loads can be saved again, queried, walked on and used as a collider.

use lockstride::character::{Character, Motor, MotorInput, advance_colliders, advance_conveyors};
use lockstride::collision::{
    Collider, Filter, Level, LevelBuilder, QueryShape, Shape, Space, Surface,
};
use lockstride::debug_draw::DebugDrawSettings;
use lockstride::fuzz::Harness;
use lockstride::math::{Fx, Pose, Quat, Vec3};
use support::shorthand::{fx, vec3};

use crate::fuzz_input::FuzzInput;
use crate::unpacked::{repack, unpack};
use crate::{playground, random_seeds};

/// A box of a few bytes can be cut into a million pieces. Building those once is enough.
const LARGE_METRES: Fx = Fx::from_int(1000);

/// A heightfield whose triangles are generated takes half a megabyte, too much to mutate. So after
/// this mark, an input gives a pattern of heights that is repeated over one.
const TERRAIN_MARK: &[u8] = b"TERRAIN";

fn terrain_file(input: &mut FuzzInput) -> Option<Vec<u8>> {
    let (columns, samples) = (input.pick(&[2, 3, 364, 1025, 140_000]), 280_000_usize);
    let spacing = [(); 2].map(|()| fx(input.size(4.0)));
    let pose =
        Pose::new(vec3(input.point(99.0)), Quat::from_euler_degrees(vec3(input.point(180.0))));
    let holes: Vec<u32> = (0..input.below(8)).map(|_| input.any::<u16>().into()).collect();
    let pattern: Vec<Fx> = (0..=input.below(40)).map(|_| fx(input.within(9.0))).collect();
    let mut heights: Vec<Fx> =
        pattern.into_iter().cycle().take(samples.next_multiple_of(columns)).collect();
    heights[input.below(samples)] = fx(input.within(900.0));
    let shape = Shape::heightfield(&heights, columns as u32, spacing, &holes).ok()?;
    let mut level = LevelBuilder::new();
    level.add(&shape, pose, Surface::default()).ok()?;
    Some(level.build().to_bytes())
}

pub fn run(bytes: &[u8]) -> bool {
    let terrain =
        bytes.strip_prefix(TERRAIN_MARK).and_then(|it| terrain_file(&mut FuzzInput::new(it)));
    let Ok(level) = Level::from_bytes(&terrain.unwrap_or_else(|| repack(bytes))) else {
        return false;
    };
    let summary = level.summary();
    let triangles = level.triangles();
    let is_drawn_whole = triangles.len() == summary.triangles as usize;
    assert!(is_drawn_whole || summary.triangles > Level::MAX_TRIANGLES);

    let centres = level.colliders().map(|(_, pose, _)| pose.position).take(4);
    let corners = triangles.iter().step_by(triangles.len() / 4 + 1).map(|corners| corners[0]);
    let mut fixed = Space::new(level.clone());
    let mut moving = Space::new(Level::empty());
    moving.set_collider(9, &Collider::from_level(level.clone()), Pose::IDENTITY);
    for (index, place) in centres.chain(corners).enumerate() {
        visit(if index % 4 == 3 { &mut moving } else { &mut fixed }, place);
    }

    if (summary.max - summary.min).length() < LARGE_METRES {
        assert_eq!(Level::from_bytes(&level.to_bytes()).unwrap().hash(), level.hash());
        if let Ok(game) = playground::game(&mut FuzzInput::new(&[]), &[level]) {
            Harness::new(&game).check(&[0; 10]).unwrap();
        }
    }
    true
}

fn visit(space: &mut Space, place: Vec3) {
    let (above, reach) = (place + Vec3::from_ints(1, 3, 0), Fx::from_int(6));
    space.cast_ray(above, Vec3::DOWN, Fx::MAX, Filter::ALL);
    space.cast_capsule([above, above + Vec3::UP], Fx::ONE, place - above, reach, Filter::ALL);
    space.closest_point(above, reach, Filter::ALL);
    space.overlap_sphere(place, Fx::ONE, Filter::ALL, &mut Vec::new());
    let (pose, mut hits) = (Pose::new(above, Quat::from_euler(place)), Vec::new());
    let cuboid = QueryShape::cuboid(pose, Vec3::from_ints(1, 2, 5));
    space.overlap(&cuboid, Filter::ALL, &mut hits);
    space.cast_all(&cuboid, place - above, reach, Filter::ALL, &mut hits);
    assert_eq!(hits.first().copied(), space.cast(&cuboid, place - above, reach, Filter::ALL));
    let mut settings = DebugDrawSettings::default().within(place, Vec3::splat(reach));
    settings.max_lines = 500;
    space.debug_draw(&settings, &mut Vec::new());

    let mut crowd = [Character::new(1, &Default::default(), Vec3::ZERO).unwrap()];
    let mut motor = Motor::new(&Default::default()).unwrap();
    crowd[0].teleport(place);
    for tick in 1..4 {
        let input = MotorInput::new(Vec3::FORWARD, false);
        advance_conveyors(space, &mut crowd[..], Fx::from_ratio(1, 10));
        motor.step(&mut crowd[0], space, &input, Fx::from_ratio(1, 10));
        let turn = Quat::from_yaw_degrees(Fx::from_ratio(tick, 100));
        space.move_collider(9, Pose::new(Vec3::UP * tick / 8, turn));
        advance_colliders(space, &mut crowd[..]);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let file = |bytes: &Vec<u8>| playground::any_level(&mut FuzzInput::new(bytes), 3).to_bytes();
    let files: Vec<_> = random_seeds(20, 400).iter().map(file).collect();
    let terrains = random_seeds(4, 200).into_iter().map(|bytes| [TERRAIN_MARK, &bytes].concat());
    let terrains = terrains
        .filter(|it| terrain_file(&mut FuzzInput::new(&it[TERRAIN_MARK.len()..])).is_some());
    files.iter().map(|file| unpack(file)).chain([files[0].clone()]).chain(terrains).collect()
}
