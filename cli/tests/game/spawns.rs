//! Where players start, in the arena and in levels that were not made for the game.

use lockstride::collision::{Level, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{MAX_PLAYERS, PlayerId};
use lockstride_cli::game::{self, Fell, Spawns};

use crate::stage::*;

/// A hollow box of triangles, wound to face outward as a block's do, or inward as a room's.
fn shell(size: [i32; 3], centre: [i32; 3], is_room: bool) -> Vec<[Vec3; 3]> {
    let [size, centre] = [size, centre].map(|it| Vec3::from_array(it.map(Fx::from_int)));
    let triangles = level_of(&Shape::cuboid(size).unwrap()).triangles().into_iter();
    let wound = triangles.map(|[a, b, c]| {
        let faces_out = (b - a).cross(c - a).dot(a) > Fx::ZERO;
        if faces_out == is_room { [a, c, b] } else { [a, b, c] }
    });
    wound.map(|corners| corners.map(|corner| corner + centre)).collect()
}

fn mesh(triangles: &[[Vec3; 3]]) -> Level {
    let indices: Vec<_> =
        (0..triangles.len() as u32).map(|n| [0, 1, 2].map(|i| 3 * n + i)).collect();
    level_of(&Shape::mesh(triangles.as_flattened(), &indices).unwrap())
}

fn level_of(shape: &Shape) -> Level {
    let mut level = LevelBuilder::new();
    level.add(shape, Pose::IDENTITY, Surface::default()).unwrap();
    level.build()
}

fn points(level: &Level) -> Vec<[f64; 3]> {
    Spawns::find(level).unwrap().points().iter().copied().map(metres).collect()
}

#[test]
fn a_full_match_starts_with_everyone_on_the_ground_and_apart() {
    let mut stage = Stage::in_level(game::arena().unwrap());
    let players = || (0..MAX_PLAYERS).map(PlayerId::from_seat);
    players().for_each(|player| stage.next.join(player, false, &[]));
    stage.wait(1);
    for (a, b) in players().flat_map(|a| players().map(move |b| (a, b))).filter(|(a, b)| a != b) {
        let gap = stage.body(a).position().distance(stage.body(b).position());
        assert!(gap >= Fx::from_ratio(79, 100), "{a} and {b} are {gap} m apart");
    }
    stage.wait(30);
    assert!(players().all(|player| stage.body(player).is_grounded()));
    assert_eq!(stage.raised::<Fell>(), []);
}

#[test]
fn players_start_in_a_room_and_not_on_its_roof_or_inside_its_pillar() {
    let room = [shell([20, 4, 20], [0, 2, 0], true), shell([8, 4, 8], [0, 2, 0], false)].concat();
    for [x, y, z] in points(&mesh(&room)) {
        assert_near(y, 0.1, 0.001);
        assert!((4.39..9.61).contains(&x.abs().max(z.abs())), "at {x}, {z}");
    }
}

#[test]
fn players_start_in_a_room_that_a_skylight_joins_to_its_roof() {
    let mut room = shell([40, 4, 40], [0, 2, 0], true);
    let is_ceiling = |corners: &[Vec3; 3]| corners.iter().all(|corner| corner.y > Fx::ONE);
    room.remove(room.iter().position(is_ceiling).unwrap());
    points(&mesh(&room)).iter().for_each(|point| assert_near(point[1], 0.1, 0.001));
}

#[test]
fn players_start_in_a_building_whose_roof_has_two_faces_and_on_ground_over_a_base_plane() {
    let building = [shell([20, 4, 20], [0, 2, 0], true), shell([24, 6, 24], [0, 2, 0], false)];
    points(&mesh(&building.concat())).iter().for_each(|point| assert_near(point[1], 0.1, 0.001));

    let sheet = |half: i32, y: i32| {
        [(-1, -1), (0, 1), (1, -1)].map(|(x, z)| Vec3::from_ints(x * half, y, z * half))
    };
    let terrain = mesh(&[sheet(30, 0), sheet(20, -5)]);
    points(&terrain).iter().for_each(|point| assert_near(point[1], 0.1, 0.001));
}

#[test]
fn players_start_on_a_hollow_slab_and_not_in_it() {
    for [x, y, z] in points(&mesh(&shell([20, 4, 20], [0, -2, 0], false))) {
        assert_near(y, 0.1, 0.001);
        assert!(x.abs().max(z.abs()) < 9.61, "on the edge, at {x}, {z}");
    }
}

#[test]
fn a_floor_serves_however_it_is_wound_and_however_large() {
    for half in [2, 3000] {
        let [a, b, c] = [(-1, -1), (0, 1), (1, -1)].map(|(x, z)| Vec3::from_ints(x, 0, z) * half);
        for floor in [[a, b, c], [a, c, b]] {
            assert!(points(&mesh(&[floor])).len() >= MAX_PLAYERS);
        }
    }
}

#[test]
fn a_fall_ends_even_at_the_bottom_of_the_world() {
    let mut stage = Stage::in_level(mesh(&shell([4, 2, 4], [0, -31_997, 0], false)));
    stage.next.join(ADA, false, &[]);
    stage.play(running(EAST), 90);
    assert_eq!(stage.score(ADA).falls, 1);
}

#[test]
fn a_level_with_nowhere_to_stand_has_no_spawns() {
    let wall = [Vec3::ZERO, Vec3::UP * 10, Vec3::RIGHT * 10];
    let cliff = [Vec3::ZERO, Vec3::from_ints(0, 20, 10), Vec3::RIGHT * 10];
    for level in [Level::empty(), mesh(&[wall]), mesh(&[cliff])] {
        assert!(Spawns::find(&level).is_none());
    }
}
