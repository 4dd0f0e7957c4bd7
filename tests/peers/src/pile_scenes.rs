//! The benchmark's own scenes of bodies, written as scene files from a fixed seed.

use std::path::Path;

use anyhow::Result;
use lockstride::math::{Fx, Rng, Vec3};
use lockstride_cli::scene::Scene;

use crate::scenes::{cuboid, hill_height, hills, pen};

const TICKS: u32 = 300;

/// Each with its name.
pub(crate) fn all() -> Result<Vec<(String, Scene)>> {
    let floor = cuboid([80, 2, 80].map(Fx::from), [0, -1, 0].map(Fx::from), [0, 0]);
    let bin = floor.clone() + &pen(Fx::from(6));
    let scenes = [
        ("wall", floor.clone() + &wall()),
        ("shapes", bin.clone() + &shower(490, shape)),
        ("hills", hills(24) + &pen(Fx::from(24)) + &scattered()),
        ("hulls", bin + &shower(392, hull)),
        ("figures", floor + &figures()),
    ];
    let parse = |(name, text): (&str, String)| {
        Ok((name.into(), Scene::parse(Path::new(name), &format!("ticks = {TICKS}\n{text}"))?))
    };
    scenes.into_iter().map(parse).collect()
}

fn centimetres(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::from_ints(x, y, z) / 100
}

/// `more` has its shape and any other keys.
fn body(position: Vec3, more: &str) -> String {
    format!("[[body]]\nposition = {:?}\ncan_sleep = false\n{more}\n", position.to_array())
}

fn spinning(position: Vec3, more: &str, dice: &mut Rng) -> String {
    body(position, &format!("{more}\nspin = {:?}", (dice.direction() * 180).to_array()))
}

/// A triangle of bricks, 28 wide at its foot.
fn wall() -> String {
    let brick = |row: i32, column: i32| {
        let position = centimetres(120 * column + 60 * (row - 28), 80 * row + 40, 0);
        body(position, "shape = \"box\"\nsize = [1.2, 0.8, 1]")
    };
    (0..28).flat_map(|row| (0..28 - row).map(move |column| brick(row, column))).collect()
}

/// Layers of 7 by 7 over the bin.
fn shower(count: i32, shape: fn(&mut Rng) -> String) -> String {
    let mut dice = Rng::new(1);
    let drop = |index: i32| {
        let [x, z] = [index % 7, index / 7 % 7].map(|cell| 160 * (cell - 3));
        let position = centimetres(x, 100 + 140 * (index / 49), z) + dice.direction() / 10;
        spinning(position, &shape(&mut dice), &mut dice)
    };
    (0..count).map(drop).collect()
}

fn shape(dice: &mut Rng) -> String {
    let shapes = [
        "shape = \"box\"\nsize = [0.8, 0.6, 0.7]",
        "shape = \"sphere\"\nradius = 0.35",
        "shape = \"capsule\"\nradius = 0.3\nheight = 1",
    ];
    shapes[dice.below(3) as usize].into()
}

/// Around 14 points of a flattened sphere.
fn hull(dice: &mut Rng) -> String {
    let points = [(); 14].map(|()| dice.direction().scale(centimetres(55, 40, 45)).to_array());
    format!("shape = \"hull\"\npoints = {points:?}")
}

/// Shapes that roll about the hills, mostly apart.
fn scattered() -> String {
    let mut dice = Rng::new(1);
    let drop = |index: i32| {
        let [x, z] = [index % 14, index / 14].map(|cell| Fx::from(3 * cell - 20));
        spinning(Vec3::new(x, hill_height(x, z) + Fx::from(2), z), &shape(&mut dice), &mut dice)
    };
    (0..196).map(drop).collect()
}

/// Ragdolls of ten bodies that fall on each other, in three layers.
fn figures() -> String {
    let (mut dice, mut text) = (Rng::new(1), String::new());
    for index in 0..45 {
        let [x, z] = [index % 5, index / 5 % 3].map(|cell| 140 * cell);
        let centre = centimetres(x, 200 + 220 * (index / 15), z) + dice.direction() / 10;
        text += &figure(10 * index, centre, &mut dice);
    }
    text
}

/// A chest, a head, and limbs with a shoulder or a hip and an elbow or a knee.
fn figure(chest: i32, centre: Vec3, dice: &mut Rng) -> String {
    const SOCKET: &str = "kind = \"ball\"\naxis = [0, 1, 0]\nswing_limit = 60\nlimits = [-40, 40]";
    const ELBOW: &str = "kind = \"hinge\"\naxis = [1, 0, 0]\nlimits = [0, 140]";
    const BONE: &str = "shape = \"capsule\"\nradius = 0.07\nheight = 0.4\nmass = 5";
    let at = |x: i32, y: i32| centre + centimetres(x, y, 0);
    let joint = |bodies: [i32; 2], anchor: Vec3, kind: &str| {
        format!("[[joint]]\nbodies = {bodies:?}\nanchor = {:?}\n{kind}\n", anchor.to_array())
    };
    let mut text = spinning(centre, "shape = \"box\"\nsize = [0.44, 0.64, 0.24]\nmass = 30", dice);
    text += &body(at(0, 46), "shape = \"sphere\"\nradius = 0.12\nmass = 5");
    text += &joint([chest, chest + 1], at(0, 33), SOCKET);
    for (limb, (x, y)) in (1..).zip([(-32, 28), (32, 28), (-12, -34), (12, -34)]) {
        let upper = chest + 2 * limb;
        text += &(body(at(x, y - 21), BONE) + &body(at(x, y - 63), BONE));
        text += &joint([chest, upper], at(x, y), SOCKET);
        text += &joint([upper, upper + 1], at(x, y - 42), ELBOW);
    }
    text
}
