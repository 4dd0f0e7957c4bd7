#![no_main]

use lockstride_fuzz::plant;
use lockstride_fuzz::targets::level_file::{run, seeds};

libfuzzer_sys::fuzz_target!(init: plant(seeds, run), |input: &[u8]| {
    run(input);
});
