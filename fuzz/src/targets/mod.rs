//! One module for each file in `fuzz_targets`.

pub mod c_calls;
pub mod controller;
pub mod level_file;
pub mod lossy_match;
pub mod packets;
pub mod replay_desync;
pub mod replay_file;
pub mod snapshot_file;
