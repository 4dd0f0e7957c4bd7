#![no_main]

use lockstride_fuzz::plant;
use lockstride_fuzz::targets::lossy_match::{run, seeds};

libfuzzer_sys::fuzz_target!(init: plant(seeds, run), |input: &[u8]| {
    run(input);
});
