//! The longest messages in a [`TickInput`](super::TickInput). A game may rely on them, so sessions
//! and replays both refuse longer ones.

/// The longest join payload.
pub const MAX_PAYLOAD_BYTES: usize = 512;
/// The longest command.
pub const MAX_COMMAND_BYTES: usize = 256;
/// The most that a typed command's fields may take, with each collection full.
pub(crate) const MAX_TYPED_COMMAND_BYTES: usize = 4096;
