//! Any bytes as a snapshot: what loads can be saved again, compared, and simulated.

use std::sync::LazyLock;

use lockstride::debug_draw::DebugDrawSettings;
use lockstride::fuzz::Harness;
use lockstride::world::{Snapshot, World};

use crate::playground::GAME_WITH_PLACEMENTS;
use crate::random_seeds;
use crate::unpacked::{repack, unpack};

static CASES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| random_seeds(8, 200));

pub fn run(bytes: &[u8]) -> bool {
    let Ok(snapshot) = Snapshot::from_bytes(&GAME_WITH_PLACEMENTS, &repack(bytes)) else {
        return false;
    };
    let again = Snapshot::from_bytes(&GAME_WITH_PLACEMENTS, &snapshot.to_bytes()).unwrap();
    assert_eq!(again.hash(), snapshot.hash());
    snapshot.debug_draw(&DebugDrawSettings::default(), &mut Vec::new());

    let case = &CASES[snapshot.tick() as usize % CASES.len()];
    let end = Harness::from_snapshot(&snapshot).max_ticks(3).check(case).unwrap();
    assert!(!end.differences(&snapshot, 16).is_empty());
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let start = World::new(&GAME_WITH_PLACEMENTS, 1).unwrap().to_bytes();
    let play = |(case, ticks): (&Vec<u8>, u32)| {
        unpack(
            &Harness::new(&GAME_WITH_PLACEMENTS).max_ticks(ticks).check(case).unwrap().to_bytes(),
        )
    };
    CASES.iter().zip((1..).step_by(9)).map(play).chain([unpack(&start), start]).collect()
}
