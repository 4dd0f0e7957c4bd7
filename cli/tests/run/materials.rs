//! The keys of a collider's material.

use lockstride::collision::{LevelBuilder, Material, Shape, Surface};
use lockstride::math::{Pose, Vec3};

use crate::{FLOOR, Folder, assert_at, real, repository_file};

/// The last x of each body.
fn ends_of_bodies(folder: &Folder, count: usize) -> Vec<f64> {
    let rows = folder.read("bodies.csv");
    let last = rows.lines().skip(rows.lines().count() - count);
    last.map(|row| row.split(',').nth(2).unwrap().parse().unwrap()).collect()
}

#[test]
fn the_example_ends_as_it_says_under_rollback() {
    let folder = Folder::with_scene(repository_file("scenes/surfaces.toml"));
    let played = folder.play("scene.toml", &["--bodies", "bodies.csv", "--rollback", "7"]);
    let (rider, jumper) = (played.track(0), played.track(1));
    assert!((real(rider[120].position.x) - 4.0).abs() < 0.05);
    assert!((real(rider[180].position.x) - 2.0).abs() < 0.05);
    assert_at(&jumper[100], [0.0, 2.22, 8.0]);
    assert_at(&jumper[180], [0.0, 0.02, 8.0]);
    // The crate slips by 0.2 m as it starts, and by 0.8 m as the belt turns back.
    let ends = ends_of_bodies(&folder, 2);
    assert!((ends[0] - 2.6).abs() < 0.1 && (ends[1] - 6.0).abs() < 0.01, "{ends:?}");
}

#[test]
fn a_combine_mode_sets_how_far_a_crate_slides() {
    let body =
        "[[body]]\nshape = 'box'\nsize = [1, 0.2, 1]\nposition = [0, 0.1, 0]\nvelocity = [4, 0, 0]";
    for (mode, friction) in [("minimum", 0.3), ("average", 0.4), ("maximum", 0.5)] {
        let keys = format!("friction = 0.3\nfriction_combine = '{mode}'");
        let folder = Folder::with_scene(format!("ticks = 120\n{FLOOR}{keys}\n{body}"));
        folder.play("scene.toml", &["--bodies", "bodies.csv"]);
        let (found, wanted) = (ends_of_bodies(&folder, 1)[0], 0.8 / friction);
        assert!((found - wanted).abs() < 0.05, "{mode}: {found}");
    }
}

#[test]
fn a_level_file_keeps_the_materials_that_no_key_replaces() {
    let mut level = LevelBuilder::new();
    let belt = Shape::cuboid(Vec3::from_ints(20, 2, 20)).unwrap();
    level.add(&belt, Pose::at(Vec3::DOWN), Surface::default()).unwrap();
    level.set_material(0, Material::DEFAULT.with_surface_velocity(Vec3::RIGHT)).unwrap();
    for (keys, x) in [("friction = 1", 1.0), ("surface_velocity = [-2, 0, 0]", -2.0)] {
        let folder = Folder::with_scene(format!(
            "ticks = 61\n[[collider]]\nshape = 'file'\npath = 'belt.level'\n{keys}\n\
             [[character]]\nposition = [0, 0.02, 0]"
        ));
        folder.write("belt.level", level.clone().build().to_bytes());
        let end = real(folder.play("scene.toml", &[]).track(0)[61].position.x);
        assert!((end - x).abs() < 0.04, "{keys}: {end}");
    }
}

#[test]
fn a_bad_material_is_refused_at_its_key() {
    for (keys, words) in [
        ("friction = -1", "from 0 to 10"),
        ("restitution = 1.5", "from 0 to 1"),
        ("friction_combine = 'least'", "minimum"),
        ("surface_velocity = [101, 0, 0]", "from -100 to 100"),
        ("one_sided = true", "a sphere"),
        ("inputs = [{ tick = 1, surface_velocity_scale = 0 }]", "needs `surface_velocity`"),
    ] {
        let scene = format!("ticks = 1\n[[collider]]\nshape = 'sphere'\nradius = 1\n{keys}");
        let message = Folder::with_scene(scene).refusal(&["run", "scene.toml"]);
        let key = keys.rsplit(" = ").nth(1).unwrap().rsplit(' ').next().unwrap();
        assert!(message.contains(key) && message.contains(words), "{message}");
    }
}
