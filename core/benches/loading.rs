//! What opening a level file costs as it grows: `cargo bench -p lockstride --bench loading`.
//!
//! Each file is opened in a new process, so that both sizes get their memory from the system. In a
//! process that has held a level before, an allocator keeps enough for the small one only. The
//! last line shows that case.

#![allow(clippy::disallowed_types, reason = "timings never reach the simulation")]

use std::io::{Read, Write, stdin};
use std::process::{Command, Stdio};
use std::time::Instant;

use lockstride::collision::{Level, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};

/// The argument of a process that opens the file on its input and prints the [`Cost`].
const AS_CHILD: &str = "open";
const ROUNDS: usize = 7;
/// Squares along each side, for 100,000 triangles and ten times as many.
const SIDES: [[u32; 2]; 2] = [[250, 200], [1000, 500]];

/// The file of a mesh of rough ground.
fn ground([columns, rows]: [u32; 2]) -> Vec<u8> {
    let mut dice = Rng::new(1);
    let mut vertex = |index: u32| {
        let [x, z] = [index % (columns + 1), index / (columns + 1)].map(|each| each as i32);
        Vec3::new(Fx::from(x), dice.next_fx(), Fx::from(z))
    };
    let vertices: Vec<_> = (0..(columns + 1) * (rows + 1)).map(&mut vertex).collect();
    let halves = |square: u32| {
        let (near, far) = (square + square / columns, square + square / columns + columns + 1);
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    let triangles: Vec<_> = (0..columns * rows).flat_map(halves).collect();
    let (mesh, mut level) = (Shape::mesh(&vertices, &triangles).unwrap(), LevelBuilder::new());
    level.add(&mesh, Pose::IDENTITY, Surface::default()).unwrap();
    level.build().to_bytes()
}

struct Cost {
    seconds: f64,
    peak_bytes: f64,
    kept_bytes: f64,
}

fn open(file: &[u8]) -> Cost {
    let (mut level, started) = (None, Instant::now());
    let memory = allocation_counter::measure(|| level = Some(Level::from_bytes(file).unwrap()));
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        peak_bytes: memory.bytes_max as f64,
        kept_bytes: memory.bytes_current as f64,
    }
}

fn open_as_child() {
    let mut file = Vec::new();
    stdin().read_to_end(&mut file).unwrap();
    let Cost { seconds, peak_bytes, kept_bytes } = open(&file);
    println!("{seconds} {peak_bytes} {kept_bytes}");
}

fn open_in_child(file: &[u8]) -> Cost {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(AS_CHILD).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(file).unwrap();
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let figures: Vec<f64> = printed.split_whitespace().map(|each| each.parse().unwrap()).collect();
    let [seconds, peak_bytes, kept_bytes] = figures.try_into().unwrap();
    Cost { seconds, peak_bytes, kept_bytes }
}

fn growth([small, large]: &[Cost; 2]) -> f64 {
    large.seconds / small.seconds
}

fn median_round(files: &[Vec<u8>; 2], open: fn(&[u8]) -> Cost) -> [Cost; 2] {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| files.each_ref().map(|file| open(file))).collect();
    rounds.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
    rounds.swap_remove(ROUNDS / 2)
}

fn main() {
    if std::env::args().any(|argument| argument == AS_CHILD) {
        return open_as_child();
    }
    let files = SIDES.map(ground);
    let costs = &median_round(&files, open_in_child);
    for ((cost, file), [columns, rows]) in costs.iter().zip(&files).zip(SIDES) {
        let triangles = f64::from(2 * columns * rows);
        println!(
            "{triangles} triangles: {:.0} ms; bytes a triangle: {:.0} in the file, {:.0} once \
             open, {:.0} at the peak",
            cost.seconds * 1e3,
            file.len() as f64 / triangles,
            cost.kept_bytes / triangles,
            cost.peak_bytes / triangles
        );
    }
    println!(
        "ten times the triangles take {:.1} times the time and {:.1} times the memory",
        growth(costs),
        costs[1].peak_bytes / costs[0].peak_bytes
    );
    let costs = &median_round(&files, open);
    println!(
        "opened again and again in one process: {:.0} and {:.0} ms, {:.1} times the time",
        costs[0].seconds * 1e3,
        costs[1].seconds * 1e3,
        growth(costs)
    );
}
