#![no_main]

use lockstride_fuzz::plant;
use lockstride_fuzz::targets::replay_desync::{run, seeds};

libfuzzer_sys::fuzz_target!(init: plant(seeds, run), |input: &[u8]| {
    run(input);
});
