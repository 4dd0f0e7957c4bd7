//! The player's client, and the faulty link that joins it to a server.

use std::thread;
use std::time::{Duration, Instant};

use lockstride::math::Rng;
use lockstride::net::{
    Datagram, JoinRequest, Link, LinkSettings, Notice, Peer, Phase, SessionCallbacks,
};
use lockstride::session::Session;
use lockstride::world::{Game, ObjectId, PlayerId, World};
use lockstride_udp::{Invitation, UdpTransport};

use crate::error::{Error, Result};
use crate::game::{Bot, TICK_RATE, avatar_of};
use crate::join::check_ending;
use crate::output::print_note;
use crate::setup::{session_settings, skipped};
use crate::udp::{Dialled, RelayNews, entropy, migration_news};

const TICK_US: u64 = 1_000_000u64.div_ceil(TICK_RATE as u64);
/// What a client calls its server, and what a server within this process calls that client.
const OTHER_END: Peer = 0;
/// A longer frame slows a match within this process down, since nobody else is kept waiting.
const MAX_LOCAL_FRAME_US: u64 = 250_000;
/// How long such a match may run unseen while its player joins.
const MAX_JOIN_TICKS: u32 = 30 * TICK_RATE;

/// What the sliders set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(super) struct Faults {
    /// In milliseconds.
    pub(super) rtt: u32,
    pub(super) jitter: u32,
    /// In percent.
    pub(super) loss: u32,
    /// Each way; 0 is no limit.
    pub(super) kbit: u32,
    pub(super) queue_kb: u32,
}

impl Faults {
    pub(super) const NONE: Self = Self { rtt: 0, jitter: 0, loss: 0, kbit: 0, queue_kb: 64 };
    pub(super) const USUAL: Self = Self { rtt: 100, jitter: 20, loss: 2, ..Self::NONE };
    pub(super) const WORST: Self =
        Self { rtt: 800, jitter: 200, loss: 50, kbit: 1000, queue_kb: 256 };
    pub(super) const PRESETS: [(&str, Self); 4] = [
        ("None", Self::NONE),
        ("Fair", Self::USUAL),
        ("Bad", Self { rtt: 250, jitter: 50, loss: 10, ..Self::NONE }),
        ("Awful", Self { rtt: 500, jitter: 120, loss: 25, ..Self::NONE }),
    ];
}

enum Server {
    Local { session: Box<Session>, bots: Bot, next_frame_us: u64 },
    Remote { udp: Box<UdpTransport>, address: Dialled, news: RelayNews },
}

impl Server {
    fn remote(udp: UdpTransport, address: Dialled) -> Self {
        Self::Remote { udp: Box::new(udp), address, news: RelayNews::default() }
    }
}

pub(super) struct Connection {
    pub(super) client: Session,
    /// They apply to whatever is sent next.
    pub(super) faults: Faults,
    /// How long the client's last update took.
    pub(super) cost: Duration,
    /// Who was at the keyboard in the last frame. A guest may take a lower seat.
    person: Option<PlayerId>,
    server: Server,
    uplink: Link,
    downlink: Link,
    now_us: u64,
}

impl Connection {
    /// To a host in this process, which it has joined by the time that this returns. The first bot
    /// plays the host's own seat, and with no bots the host is a dedicated server.
    pub(super) fn local(game: &Game, bots: u32, seed: u64, faults: Faults) -> Result<Self> {
        // No datagram leaves the process, so the keys need not be secret.
        let (settings, secret) = (session_settings(), u128::from(seed).to_le_bytes());
        let world = World::new(game, seed).map_err(Error::check_failed)?;
        let session = match bots {
            0 => Session::server(world, &settings, secret),
            _ => Session::host(world, &settings, secret, &[]),
        };
        let mut session = session.map_err(Error::check_failed)?;
        session.set_view_enabled(false);
        session.set_local_address(&[]).map_err(Error::check_failed)?;
        for _ in 1..bots {
            session.add_bot(&[]).map_err(Error::check_failed)?;
        }
        let (session, bots) = (Box::new(session), Bot::new(Rng::new(seed)));
        let server = Server::Local { session, bots, next_frame_us: 0 };
        let request = JoinRequest::player(&[]);
        let mut connection = Self::new(game, server, request, secret, faults)?;
        for _ in 0..MAX_JOIN_TICKS {
            if connection.avatar().is_some() {
                break;
            }
            connection.frame(TICK_US, &mut ())?;
        }
        Ok(connection)
    }

    pub(super) fn remote(
        game: &Game,
        (udp, address): (UdpTransport, Dialled),
        request: JoinRequest,
        faults: Faults,
    ) -> Result<Self> {
        Self::new(game, Server::remote(udp, address), request, entropy()?, faults)
    }

    /// The player's own session is the authority, and others join it over `udp`.
    pub(super) fn host(session: Session, udp: UdpTransport, seed: u64, faults: Faults) -> Self {
        let address = Dialled::Server(udp.local_address());
        Self::around(session, Server::remote(udp, address), seed, faults)
    }

    fn new(
        game: &Game,
        server: Server,
        request: JoinRequest,
        secret: [u8; 16],
        faults: Faults,
    ) -> Result<Self> {
        let client = Session::client(game, &session_settings(), secret, OTHER_END, request);
        let client = client.map_err(Error::check_failed)?;
        Ok(Self::around(client, server, u128::from_le_bytes(secret) as u64, faults))
    }

    fn around(client: Session, server: Server, seed: u64, faults: Faults) -> Self {
        let [uplink, downlink] = [seed, !seed].map(|seed| Link::new(LinkSettings::default(), seed));
        let (cost, person) = (Duration::ZERO, None);
        Self { client, faults, cost, person, server, uplink, downlink, now_us: 0 }
    }

    /// The server's, unless it is in this process.
    pub(super) fn address(&self) -> Option<Dialled> {
        if let Server::Remote { address, .. } = self.server { Some(address) } else { None }
    }

    /// What a friend needs to join, while this machine hosts through a relay.
    pub(super) fn invitation(&self) -> Option<Invitation> {
        let Server::Remote { udp, .. } = &self.server else { return None };
        udp.invitation().filter(|_| self.client.is_authority())
    }

    /// Whether a host in this process is alive, and the player could take over from it.
    pub(super) fn can_kill_host(&self) -> bool {
        let Server::Local { session, next_frame_us, .. } = &self.server else { return false };
        session.has_host_migration()
            && *next_frame_us < u64::MAX
            && self.client.phase() == Phase::Running
    }

    /// Silences that host for good. Only now does the player take part in host migration, since the
    /// sliders would otherwise set it off too.
    pub(super) fn kill_host(&mut self) {
        if self.can_kill_host()
            && let Server::Local { next_frame_us, .. } = &mut self.server
        {
            *next_frame_us = u64::MAX;
            self.client.set_local_address(&[]).expect("an empty address is within the limit");
        }
    }

    /// The local player at the keyboard. A bot plays any other.
    pub(super) fn person(&self) -> Option<PlayerId> {
        self.client.local_players().min_by_key(|&player| Some(player) != self.person)
    }

    /// The player's object, once it is drawn.
    pub(super) fn avatar(&self) -> Option<ObjectId> {
        let avatar = avatar_of(self.client.predicted(), self.person()?)?;
        self.client.view().get(avatar).map(|shown| shown.id)
    }

    /// Runs the server's frames that are due, and then one of the client's.
    pub(super) fn frame(
        &mut self,
        elapsed_us: u64,
        player_input: &mut dyn SessionCallbacks,
    ) -> Result<()> {
        let Faults { rtt, jitter, loss, kbit, queue_kb } = self.faults;
        let mut link = LinkSettings::new(rtt, jitter, loss);
        (link.bits_per_second, link.queue_bytes) =
            (u64::from(kbit) * 1000, u64::from(queue_kb) * 1000);
        (self.uplink.settings, self.downlink.settings) = (link, link);
        let is_local = self.address().is_none();
        self.now_us += if is_local { elapsed_us.min(MAX_LOCAL_FRAME_US) } else { elapsed_us };

        self.person = self.person();
        self.serve()?;
        while let Some(Datagram { peer, bytes }) = self.downlink.receive(self.now_us) {
            self.client.handle_datagram(self.now_us, peer, bytes);
        }
        let start = Instant::now();
        self.client.update(self.now_us, player_input).map_err(Error::check_failed)?;
        self.cost = start.elapsed();
        while let Some(notice) = self.client.poll_notice() {
            migration_news(&notice, &self.client).into_iter().for_each(print_note);
            match notice {
                Notice::CallbackFailed { error, count } => print_note(skipped(&error, count)),
                Notice::PlayerRefused { reason, .. } => {
                    print_note(format_args!("A guest cannot play: {reason}"))
                }
                _ => {}
            }
        }
        if let Server::Remote { udp, .. } = &mut self.server {
            udp.exchange_addresses(&mut self.client);
        }
        while let Some(datagram) = self.client.poll_transmit() {
            self.uplink.send(self.now_us, datagram);
        }
        // Again, so that a link with no faults adds no frame of delay.
        self.serve()
    }

    fn serve(&mut self) -> Result<()> {
        let Self { server, uplink, downlink, now_us, .. } = self;
        match server {
            Server::Local { session, bots, next_frame_us } => {
                while *next_frame_us == u64::MAX && uplink.receive(*now_us).is_some() {}
                while *next_frame_us <= *now_us {
                    let then_us = std::mem::replace(next_frame_us, *next_frame_us + TICK_US);
                    while let Some(Datagram { peer, bytes }) = uplink.receive(then_us) {
                        session.handle_datagram(then_us, peer, bytes);
                    }
                    session.update(then_us, bots).map_err(Error::check_failed)?;
                    while let Some(datagram) = session.poll_transmit() {
                        downlink.send(then_us, datagram);
                    }
                }
            }
            Server::Remote { udp, news, .. } => {
                news.poll(udp, &self.client)?.into_iter().for_each(print_note);
                udp.receive_each(|datagram| downlink.send(*now_us, datagram));
                while let Some(datagram) = uplink.receive(*now_us) {
                    udp.send(datagram);
                }
            }
        }
        Ok(())
    }

    /// Fails if the client was refused, or has lost its server for good.
    pub(super) fn check(&self) -> Result<()> {
        match (self.address(), self.client.close_reason()) {
            (Some(address), _) => check_ending(&self.client, address),
            (None, reason) => reason.map_or(Ok(()), |reason| Err(Error::check_failed(reason))),
        }
    }

    /// Gives up the seat, so that a real server does not hold it.
    pub(super) fn leave(&mut self) -> Result<()> {
        if self.address().is_none() || self.client.phase() == Phase::Closed {
            return Ok(());
        }
        self.faults = Faults::NONE;
        self.client.close();
        while self.client.is_closing() {
            thread::sleep(Duration::from_micros(TICK_US));
            self.frame(TICK_US, &mut ())?;
        }
        Ok(())
    }
}
