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
mod call_sequences;
mod caller;
mod collections;
mod definitions;
mod network;
mod profiling;
mod start;
mod table;

/// What a C program has in scope.
mod header {
    pub(super) use lockstride_ffi::body::settings::*;
    pub(super) use lockstride_ffi::boundary::{callback::*, status::*};
    pub(super) use lockstride_ffi::character::{
        controller::*, motor::*, motor_settings::*, platforms::*, settings::*,
    };
    pub(super) use lockstride_ffi::collision::{
        collider::*, level::*, material::*, query::*, shape::*, space::*, stable_keys::*,
    };
    pub(super) use lockstride_ffi::math::{fx::*, pose::*, quat::*, rng::*, vec3::*};
    pub(super) use lockstride_ffi::replay::{file::*, fuzz::*};
    pub(super) use lockstride_ffi::session::{
        clips::*, debug_draw::*, def::*, events::*, handle::*, host_migration::*, keys::*, link::*,
        messages::*, network::*, notice::*, prediction::*, profile::*, recording::*, relay::*,
        seats::*, settings::*, stats::*, udp::*, view::*, virtual_match::*,
    };
    pub(super) use lockstride_ffi::world::{
        behaviour::*, bodies::*, children::*, collections::*, controls::*, distance_joint::*,
        game::*, handle::*, hitboxes::*, ids::*, input::*, joints::*, load_report::*, messages::*,
        migration::*, parts::*, prefab::*, reader::*, rules::*, schema::*, sim::*, snapshot::*,
        tick_input::*, touching::*,
    };
}

use self::caller::Caller;
use crate::random_seeds;

pub fn run(bytes: &[u8]) -> bool {
    let caller = Caller::new();
    unsafe { start::create_handles(&caller) };
    caller.run(bytes)
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(64, 500)
}
