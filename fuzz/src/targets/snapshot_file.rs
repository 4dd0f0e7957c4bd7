//! Any bytes as a snapshot: what loads can be saved again, compared, and simulated.

use std::sync::LazyLock;

use lockstride::fuzz::Harness;
use lockstride::world::{Snapshot, World};

use crate::loose::{loosen, tighten};
use crate::playground::FURNISHED;
use crate::random_seeds;

static CASES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| random_seeds(8, 200));

pub fn run(input: &[u8]) -> bool {
    let Ok(snapshot) = Snapshot::from_bytes(&FURNISHED, &tighten(input)) else { return false };
    let again = Snapshot::from_bytes(&FURNISHED, &snapshot.to_bytes()).unwrap();
    assert_eq!(again.hash(), snapshot.hash());

    let case = &CASES[snapshot.tick() as usize % CASES.len()];
    let end = Harness::from_snapshot(&snapshot).max_ticks(3).check(case).unwrap();
    assert!(!end.differences(&snapshot, 16).is_empty());
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let start = World::new(&FURNISHED, 1).unwrap().to_bytes();
    let play = |(case, ticks): (&Vec<u8>, u32)| {
        loosen(&Harness::new(&FURNISHED).max_ticks(ticks).check(case).unwrap().to_bytes())
    };
    CASES.iter().zip((1..).step_by(9)).map(play).chain([loosen(&start), start]).collect()
}
