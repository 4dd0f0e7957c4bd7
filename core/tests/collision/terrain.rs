//! Large heightfields, whose triangles are not stored, against meshes of the same triangles.

use lockstride::character::{
    Character, CharacterSettings, CharacterShape, Motor, MotorInput, advance_colliders,
};
use lockstride::collision::{
    Collider, ColliderId, Filter, Hit, Level, LevelBuilder, LevelError, QueryShape, Shape, Space,
    Surface,
};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use support::shorthand::{at, fx, near, v};
use support::terrain_twins::{SAMPLES, Twins, point_over};

fn all_queries(space: &Space, seed: u64) -> Vec<Option<Hit>> {
    let (mut rng, mut hits, mut overlaps) = (Rng::new(seed), Vec::new(), Vec::new());
    for round in 0..400 {
        let filter = Filter::ALL.layers(if round % 4 == 0 { rng.next_u32() } else { u32::MAX });
        let target = point_over(&mut rng, -0.5, 1.0);
        // Straight down at a whole coordinate, several triangles tie.
        let (from, toward) = match round % 3 {
            0 => (target.map(Fx::round) + Vec3::UP * 3, Vec3::DOWN),
            1 => (target, rng.direction()),
            _ => Some(rng.direction()).map(|it| (target - it * 700, it)).unwrap(),
        };
        let (ends, radius) = ([from, from + rng.direction()], rng.next_fx());
        space.overlap_capsule(ends, radius * 2, filter, &mut overlaps);
        hits.extend(overlaps.iter().copied().map(Some));
        let cuboid = QueryShape::cuboid(Pose::new(from, Quat::from_euler(toward)), Vec3::ONE);
        space.overlap(&cuboid, filter, &mut overlaps);
        hits.extend(overlaps.iter().copied().map(Some));
        space.cast_all(&cuboid, toward, fx(900.0), filter, &mut overlaps);
        hits.extend(overlaps.iter().copied().map(Some));
        hits.extend([
            space.cast_ray(from, toward, Fx::MAX, filter),
            space.cast_sphere(from, radius, toward, fx(900.0), filter),
            space.cast_capsule(ends, radius, toward, fx(5.0), filter),
            space.closest_point(target + Vec3::UP * (round % 9), Fx::MAX, filter),
        ]);
    }
    hits
}

/// Every state and hit of some capsules and tilted spheres that run and jump about.
fn all_moves(
    mut space: Space,
    seed: u64,
    mut each_tick: impl FnMut(&mut Space, i32),
) -> (Vec<Character>, Vec<Hit>) {
    let mut rng = Rng::new(seed);
    let spawn = |id: u64| {
        let shape = if id % 4 == 3 { CharacterShape::Sphere } else { CharacterShape::Capsule };
        let mut settings = CharacterSettings::default();
        (settings.shape, settings.radius) = (shape, rng.range_fx(fx(0.2), fx(0.8)));
        settings.mask = if id % 3 == 2 { !2 } else { u32::MAX };
        let mut character = Character::new(id, &settings, point_over(&mut rng, 0.0, 2.0)).unwrap();
        if shape == CharacterShape::Sphere {
            character.set_up(v(0.1, 1.0, 0.0)).unwrap();
        }
        character
    };
    let mut crowd: Vec<_> = (0..12).map(spawn).collect();
    let mut motors = [(Motor::new(&Default::default()).unwrap(), Vec3::ZERO); 12];
    let (mut states, mut hits) = (Vec::new(), Vec::new());
    for tick in 0..400 {
        each_tick(&mut space, tick);
        advance_colliders(&mut space, &mut crowd[..]);
        for (character, (motor, walk)) in crowd.iter_mut().zip(&mut motors) {
            if tick % 40 == 0 {
                *walk = (point_over(&mut rng, 0.0, 0.0) - character.position()).normalize();
            }
            let input = MotorInput::new(*walk, rng.below(120) == 0);
            hits.extend(motor.step(character, &mut space, &input, Fx::from_ratio(1, 60)).hits);
            // A level's stamp is part of the state, and differs with the level's hash.
            let mut state = *character;
            state.set_settings(&character.settings()).unwrap();
            states.push(state);
        }
    }
    (states, hits)
}

#[test]
fn queries_give_the_bits_of_the_mesh() {
    for seed in 0..4 {
        let levels = Twins::new(seed).levels().map(LevelBuilder::build);
        assert_eq!(levels[0].summary(), levels[1].summary());
        assert!(levels[0].triangles() == levels[1].triangles());
        let [terrain, mesh] = levels.map(|level| all_queries(&Space::new(level), seed));
        let on_ground = |hit: &&Hit| [101, 104].contains(&hit.tag);
        assert!(terrain.iter().flatten().filter(on_ground).count() > 800);
        assert!(terrain == mesh, "seed {seed}");
    }
}

#[test]
fn characters_give_the_bits_of_the_mesh() {
    for seed in 0..4 {
        let switch =
            |space: &mut Space, tick| assert!(space.set_level_collider_enabled(1, tick % 100 < 70));
        let [terrain, mesh] =
            Twins::new(seed).levels().map(|it| all_moves(Space::new(it.build()), seed, switch));
        for ground in [1, 4].map(ColliderId::Level) {
            let count = terrain.0.iter().filter(|it| it.ground_collider() == Some(ground)).count();
            assert!(count > 300, "{count}");
        }
        assert!(terrain == mesh, "seed {seed}");
    }
}

#[test]
fn a_moving_terrain_gives_the_bits_of_a_moving_mesh() {
    let [terrain, mesh] = Twins::new(4).levels().map(|level| {
        let mut space = Space::new(Level::empty());
        space.set_collider(99, &Collider::from_level(level.build()), Pose::IDENTITY);
        let drift = |space: &mut Space, tick| {
            let turn = Quat::from_yaw_degrees(Fx::from_ratio(tick, 50));
            space.move_collider(99, Pose::new(Vec3::ONE * tick / 400, turn));
        };
        (all_queries(&space, 4), all_moves(space, 4, drift))
    });
    assert!(terrain.1.0.iter().filter(|it| it.is_grounded()).count() > 1000);
    assert!(terrain == mesh);
}

#[test]
fn a_space_forgets_the_terrain_of_its_last_level() {
    let [first, second] = [0, 2].map(|seed| Twins::new(seed).levels().map(LevelBuilder::build));
    let [terrain, mesh] = [0, 1].map(|twin| {
        all_moves(Space::new(Level::empty()), 0, |space, tick| {
            space.set_level(if tick % 100 < 50 { &first } else { &second }[twin].clone());
        })
    });
    assert!(terrain == mesh);
}

/// A plane that rises by 1/64 along x and 1/32 along z.
fn slope([columns, rows]: [u32; 2], spacing: Fx) -> Shape {
    let line: Vec<Fx> = (0..columns + 2 * rows).map(|step| spacing * step as i32 / 64).collect();
    let rows: Vec<_> = line.windows(columns as usize).step_by(2).take(rows as usize).collect();
    let heights = rows.concat();
    Shape::heightfield(&heights, columns, [spacing; 2], &[]).unwrap()
}

fn level_of(shapes: &[(&Shape, Pose)]) -> Result<Level, LevelError> {
    let mut level = LevelBuilder::new();
    for &(shape, pose) in shapes {
        level.add(shape, pose, Surface::default())?;
    }
    Ok(level.build())
}

#[test]
fn the_twins_size_takes_under_five_bytes_a_sample_and_no_allocation_to_walk_on() {
    let file = level_of(&[(&slope(SAMPLES, Fx::ONE), at(-99.0, -4.7, -99.0))]).unwrap().to_bytes();
    let (samples, mut level) = (u64::from(SAMPLES[0] * SAMPLES[1]), None);
    let memory = allocation_counter::measure(|| level = Level::from_bytes(&file).ok());
    assert!((file.len() as u64) < 4 * samples + 300);
    assert!((memory.bytes_current as u64) < 5 * samples && memory.bytes_max < 9 * samples);

    let mut space = Space::new(level.unwrap());
    let mut character = Character::new(1, &Default::default(), Vec3::ZERO).unwrap();
    let mut walk = || (0..200).for_each(|_| _ = character.move_by(&mut space, v(0.1, -0.1, 0.05)));
    walk();
    assert_eq!(allocation_counter::measure(walk).count_total, 0);
    assert!(character.is_grounded());
}

#[test]
fn several_terrains_of_4097_samples_are_stored_opened_walked_on_and_drawn() {
    let shape = slope([4097; 2], Fx::HALF);
    let poses = [at(0, 0, 0), at(2048, 32, 0), at(-31_000, 0, 29_000)];
    let built = level_of(&poses.map(|pose| (&shape, pose))).unwrap();
    let file = built.to_bytes();
    let level = Level::from_bytes(&file).unwrap();
    assert_eq!((level.hash(), level.summary().triangles), (built.hash(), 3 * 2 * 4096 * 4096));
    assert_eq!(
        (level.summary().min, level.summary().max),
        (v(-31e3, 0.0, 0.0), v(4096.0, 128.0, 31_048.0))
    );
    assert_eq!(level.triangles().len(), 3 * 2 * 512 * 512);

    let (mut space, mut rng) = (Space::new(level), Rng::new(1));
    for (index, pose) in (0..3).zip(poses).cycle().take(90) {
        let [x, z] = [(); 2].map(|()| rng.range_fx(Fx::ONE, fx(2047.0)));
        let ground = pose.position + Vec3::new(x, (x + z * 2) / 64, z);
        let toward = rng.direction() / 2 - Vec3::UP;
        let hit = space.cast_ray(ground - toward * 300, toward, Fx::MAX, Filter::ALL).unwrap();
        assert_eq!(hit.collider, ColliderId::Level(index));
        near(hit.point.distance(ground), 0.0, 1e-4);
    }
    // Over the seam between the first two.
    let mut character = Character::new(1, &Default::default(), v(2040.0, 64.0, 1024.0)).unwrap();
    (0..160).for_each(|_| _ = character.move_by(&mut space, v(0.1, -0.1, 0.0)));
    assert_eq!(character.ground_collider(), Some(ColliderId::Level(1)));
    near(character.position().x, 2056.0, 1e-3);
    near(character.position().y, 2056.0 / 64.0 + 32.02, 1e-3);
}

#[test]
fn many_small_tiles_may_have_more_triangles_than_a_level_stores() {
    let (tile, mut level) = (slope([257; 2], Fx::ONE), LevelBuilder::new());
    for index in 0..100 {
        level.add(&tile, at(index % 10 * 256, 0, index / 10 * 256), Surface::default()).unwrap();
    }
    let space = Space::new(level.build());
    for index in 0..100 {
        let above = Vec3::from_ints(index % 10 * 256 + 64, 99, index / 10 * 256 + 32);
        let hit = space.cast_ray(above, Vec3::DOWN, Fx::MAX, Filter::ALL).unwrap();
        assert_eq!(hit.collider, ColliderId::Level(index as u32));
        near(hit.point.y, 2.0, 1e-5);
    }
}

#[test]
fn terrain_cannot_get_round_the_limits() {
    let refusal =
        |shape: &Shape, count: usize| level_of(&vec![(shape, Pose::IDENTITY); count]).unwrap_err();
    // So fine that a character would reach every triangle at once.
    assert_eq!(refusal(&slope([513; 2], fx(0.002)), 9), LevelError::TooManyTriangles);
    let cliffs: Vec<_> = (0..513 * 513).map(|index| Fx::from(index % 2 * 30_000)).collect();
    let cliffs = Shape::heightfield(&cliffs, 513, [Fx::ONE; 2], &[]).unwrap();
    assert_eq!(refusal(&cliffs, 1), LevelError::TooManyTriangles);
    assert!(matches!(refusal(&slope([513; 2], fx(63.0)), 1), LevelError::OutsideWorld { .. }));
    let flat = Shape::heightfield(&vec![Fx::ZERO; 1500 * 1500], 1500, [Fx::ONE; 2], &[]).unwrap();
    assert_eq!(refusal(&flat, 223).to_string(), "more than 500000000 cells of heightfields");
}
