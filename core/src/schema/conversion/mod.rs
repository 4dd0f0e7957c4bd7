//! Schema evolution by name: turns packed values of a stored type into values of today's type.
//!
//! A [`Planner`] walks both types once, and gives a [`Conversion`] and a list of what differs. The
//! conversion keeps whatever fits, so the caller decides which losses to refuse.

mod lookup;
mod planner;
mod rules;
mod scalars;
mod steps;

pub(crate) use lookup::{look_up, take_count};
pub(crate) use planner::{Finding, FindingKind, Planner, type_name};
pub(crate) use rules::{Action, Rule, Scope};
pub(crate) use steps::{Conversion, IdMap};
