//! Hitboxes and rewound queries, in worlds stepped by hand and in whole matches.

mod history;
mod hitboxes;
mod matches;
mod queries;
mod range;
mod stage;
