//! Sessions: the network, prediction, events and the view.

pub mod clips;
pub mod debug_draw;
pub mod def;
pub mod events;
pub mod handle;
pub mod host_migration;
pub mod keys;
pub mod link;
pub mod messages;
pub mod network;
pub mod notice;
pub mod prediction;
pub mod profile;
pub mod recording;
pub mod relay;
pub mod seats;
pub mod settings;
pub mod stats;
pub mod udp;
pub mod view;
pub mod virtual_match;
