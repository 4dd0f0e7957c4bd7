//! A reliable, ordered stream of bytes over packets that get lost, repeated and reordered.
//!
//! New bytes go out in several packets in a row, so that a loss costs one packet's wait rather
//! than a round trip. What is lost even so is sent again on request.

mod log;
mod receiver;
mod sender;

pub(crate) use log::Log;
pub(crate) use receiver::Receiver;
pub(crate) use sender::{MAX_COPIES, Sender};

/// How many separate holes either end keeps track of.
const MAX_GAPS: usize = 128;
