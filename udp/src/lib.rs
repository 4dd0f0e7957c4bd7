//! Carries a Lockstride [`Session`](lockstride::session::Session) over UDP, and supplies the other
//! two things that the core leaves to a game: a clock and randomness.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use lockstride::net::{Phase, SessionSettings};
//! use lockstride::session::Session;
//! use lockstride::world::{GameBuilder, World};
//! use lockstride_udp::{UdpTransport, entropy, resolve};
//!
//! let world = World::new(&GameBuilder::new().build()?, 1)?;
//! let mut session = Session::server(world, &SessionSettings::default(), entropy()?)?;
//! let mut udp = UdpTransport::listen(resolve("[::]:7777")?)?;
//! while session.phase() == Phase::Running {
//!     udp.wait_for_frame(Duration::from_millis(16));
//!     udp.update(&mut session, &mut ())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the feature `relay`, players behind home routers reach each other by an [`Invitation`]: see
//! [`UdpTransport::listen_with_relay`].
//!
//! The crate builds for WebAssembly, which has no UDP: there every way to open a transport fails.

#![deny(unsafe_code)]
#![warn(missing_debug_implementations)]

mod address;
mod error;
mod invitation;
#[cfg(any(not(feature = "relay"), target_family = "wasm"))]
mod no_traversal;
mod peer_table;
mod relay;
#[cfg(not(target_family = "wasm"))]
mod system;
mod transport;
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
mod traversal;
#[cfg(target_family = "wasm")]
mod unsupported;

pub use address::{DEFAULT_ADDRESS, resolve};
pub use error::UdpError;
pub use invitation::{Invitation, ParseInvitationError};
pub use relay::{Relay, RelayFault, Route};
pub use transport::UdpTransport;

#[cfg(any(not(feature = "relay"), target_family = "wasm"))]
use no_traversal as traversal;
#[cfg(target_family = "wasm")]
use unsupported as system;

/// Bytes from the operating system's random source: a session's entropy, a private key or a seed.
pub fn entropy<const BYTES: usize>() -> Result<[u8; BYTES], UdpError> {
    let mut bytes = [0; BYTES];
    fill_random(&mut bytes).map(|()| bytes)
}

/// Fills `bytes` from the operating system's random source.
pub fn fill_random(bytes: &mut [u8]) -> Result<(), UdpError> {
    system::fill_random(bytes).map_err(UdpError::Random)
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/udp.md")]
#[doc = include_str!("../../docs/routers.md")]
struct Manual;
