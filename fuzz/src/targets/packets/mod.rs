//! One session, in memory, whose other end is the fuzzer and holds the connection's keys. Whatever
//! it is sent, it neither panics nor goes back in time unannounced, and a host's match goes on.
//!
//! An input is a byte for the session's kind, and then steps: a separator, a letter and a body.
//! The key exchange, the encryption, checksums, packet numbers and stream offsets are done for it,
//! so that mutations reach the decoders behind them.

mod snapshot_transfer;
mod transcript;

use lockstride::math::Rng;
use lockstride::net::{JoinRequest, Notice, Phase, Recipients, SessionSettings};
use lockstride::session::Session;
use lockstride::world::{PlayerId, TickInput, World};
use support::raw_peer::{self, RawPeer, data, item};

pub use transcript::seeds;

use crate::playground::{GAME_WITHOUT_PLACEMENTS, Order, RandomInput};
use crate::unpacked::repack;

const SEPARATOR: [u8; 2] = [0xfe, 0x9d];
/// Runs a frame. A body makes it that many tenths of a second longer.
const UPDATE: u8 = b'u';
/// The body as it is.
const DATAGRAM: u8 = b'd';
/// The body with the right nonce, cookie and checksum.
const HANDSHAKE: u8 = b'h';
/// Makes a whole handshake, and goes on with its keys.
const CONNECT: u8 = b'c';
/// A packet that holds the body: a byte of loss, and frames.
const FRAMES: u8 = b'f';
/// One record of the tick stream: its kind and its body.
const RECORD: u8 = b'r';
/// The next bytes of a stream, after a byte that says which.
const STREAM: u8 = b's';
/// Two bytes of length, that much baseline and roster, and an unpacked snapshot.
const SNAPSHOT: u8 = b'p';
/// Has the game do something, such as send a command or end the match.
const ACT: u8 = b'a';
/// Sends from now on as another peer.
const MOVE: u8 = b'm';

/// In a session's kind: a host's world has players already, as a save does.
const RESUMED: u8 = 4;
/// In a session's kind: it takes part in host migration.
const MIGRATES: u8 = 8;
/// The kind of datagram that holds a cookie.
const CHALLENGE: u8 = 2;
const FRAME_US: u64 = 33_333;
/// The kind of each stream's data frames: ticks, bulk and messages.
const STREAMS: [u8; 3] = [0, 1, 11];
const MAX_STEPS: usize = 600;
const CHUNK_BYTES: usize = 360;

struct SessionUnderTest {
    session: Session,
    random_input: RandomInput,
    now_us: u64,
    verified_tick: u64,
    /// The frames of each packet that the session sent in its last update.
    sent: Vec<Vec<u8>>,
    peer: u64,
    /// A client's nonce or an authority's cookie, to send back.
    echo: Vec<u8>,
    /// A client's last hello.
    hello: Vec<u8>,
    connection: Option<RawPeer>,
    offsets: [u64; 3],
}

pub fn run(bytes: &[u8]) -> bool {
    let Some((&kind, mut rest)) = bytes.split_first() else { return false };
    let mut target = SessionUnderTest::new(kind);
    for _ in 0..MAX_STEPS {
        let end = rest.windows(2).position(|pair| pair == SEPARATOR);
        target.step(&rest[..end.unwrap_or(rest.len())]);
        let Some(end) = end else { break };
        rest = &rest[end + SEPARATOR.len()..];
    }
    let session = &target.session;
    match session.is_authority() {
        true => session.verified().players().count() > 1,
        false => session.verified().tick() > 10,
    }
}

fn world(has_players: bool) -> World {
    let mut world = World::new(&GAME_WITHOUT_PLACEMENTS, 1).unwrap();
    if has_players {
        let mut input = TickInput::new(&GAME_WITHOUT_PLACEMENTS);
        (0..3).for_each(|seat| input.join(PlayerId::from_seat(seat), false, &[]));
        world.step(&input).unwrap();
    }
    world
}

impl SessionUnderTest {
    /// A host, a player, a spectator or a split screen.
    fn new(kind: u8) -> Self {
        let (settings, mut request) = (SessionSettings::default(), JoinRequest::player(&[9, 0, 9]));
        request.players = [0, 1, 0, 2][usize::from(kind % 4)];
        let session = match kind % 4 {
            0 => Session::host(world(kind & RESUMED != 0), &settings, [1; 16], &[]),
            _ => Session::client(&GAME_WITHOUT_PLACEMENTS, &settings, [2; 16], 0, request),
        };
        let mut session = session.unwrap();
        if kind & MIGRATES != 0 {
            session.set_local_address(&[kind]).unwrap();
        }
        Self {
            session,
            random_input: RandomInput(Rng::new(kind.into())),
            now_us: 0,
            verified_tick: 0,
            sent: Vec::new(),
            peer: 0,
            echo: Vec::new(),
            hello: Vec::new(),
            connection: None,
            offsets: [0; 3],
        }
    }

    fn step(&mut self, step: &[u8]) {
        match *step {
            [UPDATE] => self.update(FRAME_US),
            [UPDATE, tenths, ..] => self.update(FRAME_US + u64::from(tenths) * 100_000),
            [DATAGRAM, ref bytes @ ..] => self.deliver(bytes),
            [HANDSHAKE, ref bytes @ ..] => self.send_handshake(bytes.to_vec()),
            [CONNECT, ..] => self.connect(),
            [FRAMES, loss, ref frames @ ..] => self.send_packet(loss, frames),
            [RECORD, kind, ref body @ ..] => self.send_stream(0, &item(kind, body)),
            [STREAM, channel, ref bytes @ ..] => self.send_stream(channel % 3, bytes),
            [SNAPSHOT, first, second, ref rest @ ..] => {
                let (baseline, rest) = rest.split_at(rest.len().min(first.into()));
                let (roster, unpacked) = rest.split_at(rest.len().min(second.into()));
                self.send_stream(
                    1,
                    &item(0, &snapshot_transfer::encode([baseline, roster], &repack(unpacked))),
                );
            }
            [ACT, act, ..] => self.act(act),
            [MOVE, peer, ..] => self.peer = peer.into(),
            _ => {}
        }
    }

    fn update(&mut self, elapsed_us: u64) {
        let session = &mut self.session;
        let was_hosting = session.is_authority() && session.phase() == Phase::Running;
        self.now_us += elapsed_us;
        session.update(self.now_us, &mut self.random_input).unwrap();
        assert!(!was_hosting || session.phase() == Phase::Running, "a client stopped the match");
        while let Some(notice) = session.poll_notice() {
            if let Notice::Reset { to_tick, .. } = notice {
                self.verified_tick = to_tick;
            }
        }
        assert!(session.verified().tick() >= self.verified_tick, "the verified tick went back");
        assert!(session.predicted().tick() >= session.verified().tick());
        self.verified_tick = session.verified().tick();
        while let Some(message) = session.poll_message() {
            let is_own = message.from == PlayerId::AUTHORITY
                || session.local_players().any(|player| player == message.from);
            assert!(!(is_own && message.peer.is_some()), "a client forged a sender");
        }
        while let Some(address) = session.poll_dial() {
            session.handle_dial(&address, address[0].into());
        }

        self.sent.clear();
        while let Some(datagram) = self.session.poll_transmit() {
            let bytes = datagram.bytes.to_vec();
            assert!(bytes.len() <= self.session.settings().max_packet_bytes as usize);
            match bytes[0] {
                raw_peer::HELLO => {
                    (self.echo, self.hello) = (bytes[raw_peer::NONCE].to_vec(), bytes)
                }
                CHALLENGE => self.echo = bytes[raw_peer::COOKIE].to_vec(),
                _ => self.sent.extend(self.connection.as_ref().and_then(|it| it.open(&bytes))),
            }
        }
    }

    fn act(&mut self, act: u8) {
        let session = &mut self.session;
        let player = session.local_players().next().unwrap_or_default();
        match act % 8 {
            0 if act / 8 % 4 == 2 => _ = session.send(player, &Order::of(act / 32)),
            0 => _ = session.send_command(player, &[act / 8]),
            1 => _ = session.end_match(),
            2 => session.close(),
            3 => _ = session.remove_peer(self.peer, "removed"),
            4 => _ = session.set_input_delay((act / 8).into()),
            5 => _ = session.start_recording(&Default::default()),
            6 => {
                let seat = PlayerId::from_seat(2 - usize::from(act / 32 % 3));
                match act / 8 % 4 {
                    0 => _ = session.request_player(&[9, 0, 9], &[act]),
                    1 => _ = session.remove_player(if act < 128 { player } else { seat }),
                    2 => _ = session.open_seat(seat),
                    _ => _ = session.give_to_bot(seat, &[act]),
                }
            }
            7 if act >= 16 => {
                let to = [
                    Recipients::ALL,
                    Recipients::AUTHORITY,
                    Recipients::player(PlayerId::from_seat(1)),
                ];
                let bytes = vec![act; [0, 5, 700, 30_000][usize::from(act / 64)]];
                _ = session.send_message(player, to[usize::from(act / 8) % 3], &bytes);
                _ = session.send_command(PlayerId::AUTHORITY, &[act / 8]);
            }
            _ => {
                let object = session.verified().objects().next().unwrap_or_default();
                session.corrupt_verified(object, "Motor.gravity_scale");
            }
        }
    }

    fn connect(&mut self) {
        let Self { session, now_us, peer, .. } = self;
        let connection = if session.is_authority() {
            RawPeer::dial(*now_us, |hello| {
                session.handle_datagram(*now_us, *peer, hello);
                std::iter::from_fn(|| session.poll_transmit().map(|it| it.bytes.to_vec())).last()
            })
        } else {
            let hello = std::mem::take(&mut self.hello);
            (!hello.is_empty()).then(|| RawPeer::accept(&hello)).map(|(connection, answer)| {
                session.handle_datagram(*now_us, *peer, &answer);
                connection
            })
        };
        if connection.is_some() {
            (self.connection, self.offsets) = (connection, [0; 3]);
        }
    }

    fn deliver(&mut self, datagram: &[u8]) {
        self.session.handle_datagram(self.now_us, self.peer, datagram);
    }

    fn send_handshake(&mut self, mut bytes: Vec<u8>) {
        let is_to_authority = self.session.is_authority();
        let place = if is_to_authority { raw_peer::COOKIE } else { raw_peer::NONCE };
        if let Some(echo) = bytes.get_mut(place).filter(|echo| echo.len() == self.echo.len()) {
            echo.copy_from_slice(&self.echo);
        }
        self.deliver(&raw_peer::with_checksum(&bytes));
    }

    fn send_packet(&mut self, loss: u8, frames: &[u8]) {
        // The high bits of the loss byte skip numbers, as if packets had been lost.
        let Some(connection) = &mut self.connection else { return };
        connection.packets += u64::from(loss / 16).pow(3);
        let packet = connection.packet(self.now_us, loss, frames);
        self.deliver(&packet);
    }

    fn send_stream(&mut self, channel: u8, bytes: &[u8]) {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            let offset = &mut self.offsets[usize::from(channel)];
            let frame = data(STREAMS[usize::from(channel)], *offset, chunk);
            *offset += chunk.len() as u64;
            self.send_packet(0, &frame);
        }
    }
}
