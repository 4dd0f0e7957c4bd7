//! Any sequence of calls on the C ABI, from outside and from every callback, with arguments that
//! are wrong in every way that the calling rules allow.
//!
//! No call may fault. A failure has a message and writes no output. Each argument has an allocation
//! of its exact size, so AddressSanitizer sees any access past one, and any leak.

#![allow(
    clippy::undocumented_unsafe_blocks,
    unsafe_op_in_unsafe_fn,
    reason = "one promise covers all: each pointer is null, a live handle or memory of the `Call`"
)]

mod arguments;
mod call;
mod caller;
mod chores;
mod definitions;
mod start;
mod table;

/// What a C program has in scope.
mod header {
    pub(super) use lockstride_ffi::{
        behaviour::*, body::*, body_settings::*, character::*, character_settings::*, collider::*,
        controls::*, crowd::*, events::*, fuzz::*, fx::*, game::*, ids::*, input::*, keys::*,
        level::*, link::*, motor::*, motor_settings::*, network::*, notice::*, parts::*, pose::*,
        prefab::*, quat::*, query::*, reader::*, recording::*, replay::*, rng::*, rules::*,
        schema::*, session::*, session_def::*, session_settings::*, shape::*, sim::*, snapshot::*,
        space::*, stats::*, status::*, tether::*, tick_input::*, vec3::*, view::*, world::*,
    };
}

use self::caller::Caller;
use crate::random_seeds;

pub fn run(input: &[u8]) -> bool {
    let caller = Caller::new();
    unsafe { start::furnish(&caller) };
    caller.obey(input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(64, 500)
}
