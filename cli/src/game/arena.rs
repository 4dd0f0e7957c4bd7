//! The built-in level: a floor 40 m square, and four ways up to a deck 3 m high.
//!
//! ```text
//!   +-------------      -------------+   z
//!   |    stairs [  deck  ] ramp      |   ^
//!   |          ladder  lift          |   |
//!     steep bank      ball               +--> x
//!   |                                |
//!   |   toys      tunnel    crates   |
//!   +-------------      -------------+
//! ```

use lockstride::collision::{Collider, Level, LevelBuilder, LevelError, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Behaviour, Prefab, pack};

use super::lift::Lift;

lockstride::schema! {
    /// Marks a trigger as something to climb, by pushing along its z axis.
    pub(super) struct Ladder;
}

impl Behaviour for Ladder {
    type State = ();
    type Input = ();
}

pub(super) fn ladder_prefab() -> Result<Prefab, LevelError> {
    let rungs = Collider::new(&Shape::cuboid(decimetres([10, 30, 2]))?, Surface::default())?;
    Ok(Prefab::new("ladder").trigger(rungs).with(Ladder, ()))
}

/// Builds the arena.
pub fn arena() -> Result<Level, LevelError> {
    let mut level = LevelBuilder::new();
    add_block(&mut level, [-200, -30, -200], [200, 0, 200])?;

    // A low wall round the edge, with a gap in each side to be knocked through.
    for (from, to) in [(-200, -40), (40, 200)] {
        for edge in [-200, 195] {
            add_block(&mut level, [from, 0, edge], [to, 10, edge + 5])?;
            add_block(&mut level, [edge, 0, from], [edge + 5, 10, to])?;
        }
    }

    // The deck, with stairs on its west side and a ramp of 21 degrees on its east.
    add_block(&mut level, [-60, 0, 80], [60, 30, 160])?;
    for step in 0..15 {
        add_block(&mut level, [-120 + 4 * step, 2 * step, 100], [-60, 2 * step + 2, 140])?;
    }
    add_slope(&mut level, [60, 30, 100], [140, 0, 140])?;

    // A bank of 56 degrees, which is too steep to walk.
    add_slope(&mut level, [-140, 30, -30], [-120, 0, 30])?;

    // A tunnel 1.3 m high, whose roof takes both jumps to reach.
    add_block(&mut level, [-40, 0, -140], [-10, 20, -80])?;
    add_block(&mut level, [10, 0, -140], [40, 20, -80])?;
    add_block(&mut level, [-10, 13, -140], [10, 20, -80])?;

    // Among the toys: a doorway, and the see-saw's pivot.
    for x in [-182, -162] {
        add_block(&mut level, [x, 0, -72], [x + 4, 24, -68])?;
    }
    add_block(&mut level, [-182, 24, -72], [-158, 27, -68])?;
    add_block(&mut level, [-101, 0, -75], [-99, 4, -65])?;

    // What moves or acts is an object, which the level places.
    let (bottom, top) = (decimetres([35, -14, 65]), decimetres([35, 15, 65]));
    let lift = Lift { bottom, top, speed: Fx::from_int(2), wait_ticks: 90 };
    let fixtures = [("lift", bottom, pack(&lift)), ("ladder", decimetres([-30, 15, 79]), vec![])];
    let pyramid = [[5, -11], [5, 0], [5, 11], [15, -6], [15, 6], [25, 0]];
    let crates = pyramid.map(|[y, z]| ("crate", decimetres([120, y, z - 120]), vec![]));
    let ball = ("ball", decimetres([50, 6, -30]), vec![]);
    let toys = [
        ("door", [-170, 12, -70]),
        ("see-saw", [-100, 6, -70]),
        ("table", [-80, 0, -120]),
        ("rock", [-83, 9, -120]),
        ("rock", [-100, 0, -110]),
        ("dummy", [-130, 11, -120]),
        ("conveyor", [-110, 1, -170]),
        ("ledge", [-175, 20, -120]),
        ("ledge", [-175, 38, -140]),
    ];
    let toys = toys.map(|(prefab, position)| (prefab, decimetres(position), vec![]));
    for (prefab, position, config) in fixtures.into_iter().chain(crates).chain([ball]).chain(toys) {
        level.add_placement(Placement::new(prefab, Pose::at(position)).with_config(config))?;
    }
    Ok(level.build())
}

fn decimetres(point: [i32; 3]) -> Vec3 {
    Vec3::from_array(point.map(|coordinate| Fx::from_ratio(coordinate, 10)))
}

/// A box, by two opposite corners.
fn add_block(level: &mut LevelBuilder, min: [i32; 3], max: [i32; 3]) -> Result<u32, LevelError> {
    let (min, max) = (decimetres(min), decimetres(max));
    level.add(&Shape::cuboid(max - min)?, Pose::at((min + max) / 2), Surface::default())
}

/// A wedge that falls along x, by a corner of its crest and the opposite corner of its foot.
fn add_slope(level: &mut LevelBuilder, crest: [i32; 3], foot: [i32; 3]) -> Result<u32, LevelError> {
    let side = |z| [[crest[0], crest[1], z], [crest[0], foot[1], z], [foot[0], foot[1], z]];
    let corners = [crest[2], foot[2]].map(|z| side(z).map(decimetres));
    level.add(&Shape::convex_hull(corners.as_flattened())?, Pose::IDENTITY, Surface::default())
}
