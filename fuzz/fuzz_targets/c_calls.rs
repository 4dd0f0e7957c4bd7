#![no_main]

use lockstride_fuzz::plant;
use lockstride_fuzz::targets::c_calls::{run, seeds};

libfuzzer_sys::fuzz_target!(init: plant(seeds, run), |input: &[u8]| {
    run(input);
});
