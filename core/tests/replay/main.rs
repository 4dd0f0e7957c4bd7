//! Recording, playing back, comparing, and the sync test.

mod comparing;
mod damage;
#[allow(dead_code, reason = "shared with the network's tests")]
#[path = "../net/game.rs"]
mod game;
mod playback;
mod recording;
mod sync_test;
#[allow(dead_code, reason = "shared with the network's tests")]
#[path = "../net/table.rs"]
mod table;
mod tape;
