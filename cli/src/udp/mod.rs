//! One machine of a match on a real network and a real clock: what `serve` and `join` share.

mod key;
mod log;
mod relay;
mod save;
mod sign_in;
mod ticket;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lockstride::math::Rng;
use lockstride::net::{Notice, Phase};
use lockstride::session::Session;
use lockstride_udp::UdpTransport;
use signal_hook::consts::{SIGINT, SIGTERM};

pub(crate) use self::key::read_or_make_key;
pub(crate) use self::log::Log;
pub(crate) use self::relay::{Dialled, RelayArgument, RelayNews};
pub(crate) use self::save::{SaveArguments, SaveFile, VacantArgument};
pub(crate) use self::sign_in::{SignInArguments, StationCallbacks};
pub(crate) use self::ticket::read_or_make_ticket;
use crate::error::{Error, Result};
use crate::game::{Bot, TICK_RATE};

const FRAME: Duration = Duration::from_micros(1_000_000u64.div_ceil(TICK_RATE as u64));

/// A session, and all that it leaves to its game: the transport and the controls.
pub(crate) struct Station {
    pub(crate) session: Session,
    pub(crate) udp: UdpTransport,
    pub(crate) log: Log,
    callbacks: StationCallbacks,
    relay_news: RelayNews,
    is_interrupted: Arc<AtomicBool>,
}

impl Station {
    /// From here on, Ctrl-C and a request to terminate are the caller's to act on.
    pub(crate) fn new(mut session: Session, udp: UdpTransport, json: bool) -> Result<Self> {
        let is_interrupted = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))
                .map_err(|cause| Error::unusable(format_args!("cannot catch Ctrl-C: {cause}")))?;
        }
        session.set_view_enabled(false);
        let bot = Bot::new(Rng::new(u64::from_le_bytes(entropy()?)));
        let callbacks = StationCallbacks { bot, password: None };
        let (log, relay_news) = (Log::new(json), RelayNews::default());
        Ok(Self { session, udp, log, callbacks, relay_news, is_interrupted })
    }

    /// Has this machine refuse the clients that do not give this, whenever it is the authority.
    pub(crate) fn set_password(&mut self, password: Option<String>) {
        self.callbacks.password = password;
    }

    /// Waits for the next frame, and runs it: receive, update, send.
    pub(crate) fn run_frame(&mut self) -> Result<()> {
        self.udp.wait_for_frame(FRAME);
        // These are the last frame's, so that they follow the notices that explain them.
        let news = self.relay_news.poll(&self.udp, &self.session)?;
        news.iter().try_for_each(|line| self.log.tell(line))?;
        self.udp.update(&mut self.session, &mut self.callbacks).map_err(Error::check_failed)?;
        self.log.tell_of_play(&self.session)
    }

    /// Whether Ctrl-C has been pressed since the last call.
    pub(crate) fn poll_interrupt(&self) -> bool {
        self.is_interrupted.swap(false, Ordering::Relaxed)
    }

    /// Tells whoever is still connected that this machine is going.
    pub(crate) fn close(&mut self) -> Result<()> {
        self.log.has_left_early =
            self.session.has_host_migration() && self.session.phase() == Phase::Running;
        self.session.close();
        while self.session.is_closing() && !self.poll_interrupt() {
            self.run_frame()?;
        }
        Ok(())
    }
}

/// A line for a notice of host migration, or of a reset.
pub(crate) fn migration_news(notice: &Notice, session: &Session) -> Option<String> {
    match notice {
        Notice::BecameHost { epoch, tick } => {
            let key = session
                .server_key()
                .map_or(String::new(), |key| format!("; its public key is {key}"));
            Some(format!("This machine is now the host, from tick {tick} in epoch {epoch}{key}"))
        }
        Notice::HostChanged { epoch, .. } => {
            Some(format!("Another machine is now the host, in epoch {epoch}"))
        }
        Notice::Reset { from_tick, to_tick } => {
            Some(format!("The match was reset from tick {from_tick} to {to_tick}"))
        }
        _ => None,
    }
}

/// Adds bots until the match has `count` of its own. Those of a save count too.
pub(crate) fn add_bots(session: &mut Session, count: u32) -> Result<()> {
    let world = session.verified();
    let saved = world.players().filter(|&player| world.is_bot(player)).count();
    (saved..count as usize)
        .try_for_each(|_| session.add_bot(&[]).map(drop).map_err(Error::unusable))
}

/// Bytes from the operating system's random source.
pub(crate) fn entropy<const N: usize>() -> Result<[u8; N]> {
    lockstride_udp::entropy().map_err(Error::unusable)
}
