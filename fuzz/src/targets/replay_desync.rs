//! Any level, prefabs, spawns, inputs and rollbacks: all four runs of the public harness agree.

use lockstride::fuzz::Harness;

use crate::dice::Dice;
use crate::{playground, random_seeds};

pub fn run(input: &[u8]) -> bool {
    // The case has its own length, so that a change to it leaves the game alone.
    let mut dice = Dice::new(input);
    let case_bytes = dice.any::<u8>();
    let case = dice.bytes(2 * usize::from(case_bytes));
    let levels = [playground::any_level(&mut dice, 7), playground::any_level(&mut dice, 2)];
    let game = playground::game(&mut dice, &levels).unwrap();
    Harness::new(&game).max_ticks(60).check(case).unwrap().tick() > 0
}

pub fn seeds() -> Vec<Vec<u8>> {
    let with_short_case = |seed: Vec<u8>| [&[50], &seed[..]].concat();
    random_seeds(24, 700).into_iter().map(with_short_case).collect()
}
