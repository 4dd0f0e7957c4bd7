//! What a session shows a game: predicted events and the view, by hand and in whole matches.

#![allow(clippy::disallowed_types, reason = "places and times are given in floats")]

mod budget;
mod clocks;
mod culling;
mod endings;
mod input_context;
mod ledger;
mod matches;
mod profiling;
mod still_objects;
mod view;
mod yard;
