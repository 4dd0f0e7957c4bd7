//! The benchmark's own scenes, written as scene files from a fixed seed.

use std::fmt::Write;

use lockstride::math::{Fx, Rng, Vec3};

use crate::course::Platform;

const TICKS: u32 = 600;
const WALKING_SPEED: i32 = 5;

/// A walled 64 m square of hills, with stairs, ramps and crates, and 64 characters that pass
/// through each other.
pub(crate) fn courtyard() -> String {
    const HALF_WIDTH: i32 = 32;
    let mut dice = Rng::new(1);
    let mut scene = format!("ticks = {TICKS}\n{}{}", hills(HALF_WIDTH), pen(HALF_WIDTH.into()));
    // Obstacles and characters take alternate squares of a grid, so nobody starts inside anything.
    let squares = || (0..8).flat_map(|x| (0..8).map(move |z| (x * 7 - 26, z * 7 - 26)));
    for (x, z) in squares() {
        let (x, z) = (Fx::from(x + 3), Fx::from(z + 3));
        let (ground, yaw) = (hill_height(x, z), dice.range(0, 360));
        match dice.below(3) {
            0 => scene += &cuboid([2, 2, 2].map(Fx::from), [x, ground, z], [0, yaw]),
            1 => scene += &cuboid([2, 1, 3].map(Fx::from), [x, ground, z], [25, yaw]),
            _ => {
                for step in 0..4 {
                    let side = Fx::from_ratio(36 - 8 * step, 10);
                    let height = Fx::from_ratio(2 + 2 * step, 5);
                    scene += &cuboid([side, height, side], [x, ground, z], [0, yaw]);
                }
            }
        }
    }
    for (x, z) in squares() {
        let (x, z) = (Fx::from(x), Fx::from(z));
        scene += &wanderer([x, hill_height(x, z) + Fx::HALF, z], false, &mut dice);
    }
    scene
}

/// A flat square pen with 9 square metres for each of `count` characters that block each other.
pub(crate) fn crowd(count: i32) -> String {
    pen_of(count, Fx::from_ratio(1, 50))
}

fn pen_of(count: i32, start_height: Fx) -> String {
    let mut dice = Rng::new(1);
    let half_width = Fx::from(9 * count).sqrt() / 2;
    let floor = [half_width * 2, Fx::ONE, half_width * 2];
    let mut scene = format!("ticks = {TICKS}\n{}", pen(half_width));
    scene += &cuboid(floor, [Fx::ZERO, -Fx::HALF, Fx::ZERO], [0, 0]);
    let columns = Fx::from(count).sqrt().ceil().to_int();
    let place = |cell: i32| half_width * (2 * cell + 1) / columns - half_width;
    for index in 0..count {
        let feet = [place(index % columns), start_height, place(index / columns)];
        scene += &wanderer(feet, true, &mut dice);
    }
    scene
}

/// The pen of 64 characters, with 16 platforms low enough to step onto. Half slide and half spin.
pub(crate) fn fairground() -> (String, Vec<Platform>) {
    let platform = |index: i32| {
        let slides = (index + index / 4) % 2 == 0;
        let [x, z] = [index % 4, index / 4].map(|cell| Fx::from(6 * cell - 9));
        Platform {
            size: Vec3::new(Fx::from(2), Fx::from_ratio(1, 5), Fx::from(2)),
            start: Vec3::new(x - Fx::from(i32::from(slides)), Fx::from_ratio(1, 10), z),
            velocity: if slides { Vec3::RIGHT } else { Vec3::ZERO },
            degrees_a_second: Fx::from(if slides { 0 } else { 45 }),
        }
    };
    let mut scene = pen_of(64, Fx::HALF);
    let platforms: Vec<_> = (0..16).map(platform).collect();
    for &Platform { size, start, velocity, degrees_a_second } in &platforms {
        scene += &cuboid(size.to_array(), start.to_array(), [0, 0]);
        let (velocity, run) = (velocity.to_array(), Platform::RUN_TICKS);
        let _ = writeln!(
            scene,
            "velocity = {velocity:?}\nspin = {degrees_a_second}\nreverse_every = {run}"
        );
    }
    (scene, platforms)
}

pub(crate) fn hill_height(x: Fx, z: Fx) -> Fx {
    (x / 5).sin() * (z / 4).cos() + (x / 2 + z).sin() / 8
}

/// A mesh with a vertex at every metre.
pub(crate) fn hills(half_width: i32) -> String {
    let side = 2 * half_width + 1;
    let (mut vertices, mut triangles) = (String::new(), String::new());
    for a in 0..side * side {
        let (x, z) = (Fx::from(a % side - half_width), Fx::from(a / side - half_width));
        let _ = write!(vertices, "[{x}, {}, {z}],", hill_height(x, z));
        if a % side < side - 1 && a / side < side - 1 {
            let (b, c, d) = (a + side, a + side + 1, a + 1);
            let _ = write!(triangles, "[{a}, {b}, {c}], [{a}, {c}, {d}],");
        }
    }
    format!("[[collider]]\nshape = \"mesh\"\nvertices = [{vertices}]\ntriangles = [{triangles}]\n")
}

/// Four walls around a square, too high to jump.
pub(crate) fn pen(half_width: Fx) -> String {
    let (size, out) = ([half_width * 2 + 2.into(), 20.into(), Fx::ONE], half_width + Fx::HALF);
    [(Fx::ZERO, out, 0), (Fx::ZERO, -out, 0), (out, Fx::ZERO, 90), (-out, Fx::ZERO, 90)]
        .map(|(x, z, yaw)| cuboid(size, [x, Fx::ZERO, z], [0, yaw]))
        .concat()
}

pub(crate) fn cuboid(size: [Fx; 3], position: [Fx; 3], [pitch, yaw]: [i32; 2]) -> String {
    format!(
        "[[collider]]\nshape = \"box\"\nsize = {size:?}\nposition = {position:?}\n\
         rotation = [{pitch}, {yaw}, 0]\n"
    )
}

/// A character that takes a new heading about once a second, and jumps at one turn in four.
fn wanderer(feet: [Fx; 3], hits_characters: bool, dice: &mut Rng) -> String {
    let (mut tick, mut inputs) = (0, String::new());
    while tick < TICKS {
        let (sin, cos) = (dice.next_fx() * 360).sin_cos_degrees();
        let (walk, jump) = ([sin * WALKING_SPEED, cos * WALKING_SPEED], dice.below(4) == 0);
        let _ = write!(inputs, "{{ tick = {tick}, move = {walk:?}, jump = {jump} }},");
        tick += dice.range(30, 90).unsigned_abs();
    }
    format!(
        "[[character]]\nposition = {feet:?}\nhits_characters = {hits_characters}\n\
         inputs = [{inputs}]\n"
    )
}
