//! Characters and bodies that an edit of their level leaves inside it.

use lockstride::body::{BodySettings, BodyShape};

use super::*;

/// A walker at the origin, and beside it two crates with a ball on top.
fn yard(level: LevelBuilder) -> GameBuilder {
    let placed = |prefab, x, y_cm| {
        Placement::new(prefab, Pose::at(Vec3::new(Fx::from_int(x), cm(y_cm), Fx::ZERO)))
    };
    let placements = [
        placed("walker", 0, 0),
        placed("ball", 3, 250),
        placed("crate", 3, 50),
        placed("crate", 3, 150),
    ];
    let mut game = GameBuilder::new();
    game.level(with(level, placements))
        .prefab(Prefab::new("walker").character(Default::default()))
        .prefab(Prefab::new("crate").body(BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE })))
        .prefab(Prefab::new("ball").body(BodySettings::new(BodyShape::Sphere { radius: cm(50) })));
    game
}

fn positions(world: &Snapshot) -> Vec<Vec3> {
    world.objects().map(|id| world.pose(id).unwrap().position).collect()
}

#[track_caller]
fn assert_risen(world: &World, save: &World, rise_cm: i32) {
    for (now, before) in positions(world).into_iter().zip(positions(save)) {
        assert!((now - before - Vec3::UP * cm(rise_cm)).length() < cm(6), "{before} to {now}");
    }
}

fn adding(mut level: LevelBuilder, shape: Shape, pose: Pose) -> LevelBuilder {
    level.add(&shape, pose, Surface::default()).unwrap();
    level
}

/// A box of triangles with no bottom, which is hollow to every query.
fn hollow_box(half: Vec3) -> Shape {
    let corner = |index: usize| {
        let sign = |bit: usize| if index >> bit & 1 == 1 { 1 } else { -1 };
        Vec3::new(half.x * sign(0), half.y * sign(1), half.z * sign(2))
    };
    let quads = [[2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles = quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
    Shape::mesh(&(0..8).map(corner).collect::<Vec<_>>(), &triangles).unwrap()
}

#[test]
fn everything_rises_with_a_floor_however_far_and_falls_with_it() {
    let save = played(&yard(floor(0)), 90);
    for rise_cm in [10, 70, 150, 900] {
        let (mut world, report) = load(&yard(floor(rise_cm)), &save);
        assert_risen(&world, &save, rise_cm);
        assert_eq!(count(&report, LoadChangeKind::ObjectMoved), 4, "{report}");
        play(&mut world, 20);
        assert_risen(&world, &save, rise_cm);
    }
    let (mut world, report) = load(&yard(floor(-30)), &save);
    // The walker snaps down to its ground, and the bodies fall.
    assert!((positions(&world)[0].y + cm(30)).abs() < cm(3), "{report}");
    assert_eq!(positions(&world)[1..], positions(&save)[1..]);
    play(&mut world, 60);
    assert!((positions(&world)[2].y - cm(20)).abs() < cm(3), "{:?}", positions(&world));
}

#[test]
fn everything_comes_out_on_top_of_raised_terrain() {
    let hill = |height| {
        let field =
            Shape::heightfield(&[Fx::from_int(height); 9], 3, [Fx::from_int(10); 2], &[]).unwrap();
        adding(floor(-500), field, at(-10, 0, -10))
    };
    let save = played(&yard(hill(0)), 60);
    assert_risen(&load(&yard(hill(6)), &save).0, &save, 600);
}

#[test]
fn a_new_rock_is_left_by_its_nearest_side() {
    let save = played(&yard(floor(0)), 60);
    for rock in
        [hollow_box(Vec3::from_ints(8, 9, 3)), Shape::cuboid(Vec3::from_ints(16, 18, 6)).unwrap()]
    {
        let (world, _) = load(&yard(adding(floor(0), rock, at(0, 8, -1))), &save);
        for (now, before) in positions(&world).into_iter().zip(positions(&save)) {
            assert!(
                (cm(220)..cm(260)).contains(&now.z) && (now.y - before.y).abs() < cm(6),
                "{now}"
            );
        }
    }
}

#[test]
fn an_edit_elsewhere_leaves_those_in_a_hollow_room_alone() {
    let room = || adding(floor(0), hollow_box(Vec3::from_ints(8, 6, 8)), at(0, 5, 0));
    let save = played(&yard(room()), 60);
    let (world, _) =
        load(&yard(adding(room(), Shape::sphere(Fx::ONE).unwrap(), at(15, 0, 0))), &save);
    assert_risen(&world, &save, 0);
}
