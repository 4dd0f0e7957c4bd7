//! Recording, playing back, comparing, and the sync test.

mod clips;
mod commands;
mod comparing;
mod damage;
mod following;
mod patches;
mod playback;
mod recording;
mod replay_fixture;
mod sync_test;
mod without_code;
