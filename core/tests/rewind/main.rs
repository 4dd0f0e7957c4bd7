//! Hitboxes and rewound queries, in worlds stepped by hand and in whole matches.

#![allow(clippy::disallowed_types, reason = "the expected places are in floats")]

mod history;
mod hitboxes;
mod matches;
mod queries;
mod range;
mod stage;
