//! Loads a snapshot that another version of the game, or of Lockstride, has written.
//!
//! A [`LoadPlan`] matches the file's manifest with the game, and a `LevelMap` its levels. With those,
//! `objects` converts the records, and `amendments` finishes the world through a `Sim`.

mod amendments;
mod built_in;
mod clearance;
mod codeless_game;
mod families;
pub(super) mod format_1;
mod level_map;
mod matching;
mod objects;
mod plan;
mod recorded_game;
mod report;
mod snapshot;

pub use codeless_game::CodelessGame;
pub use report::{LoadChange, LoadChangeKind, LoadReport};

pub(crate) use recorded_game::RecordedGame;
