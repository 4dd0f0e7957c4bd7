//! A man in the middle, for a client that pins no key. It has a connection to each end, and can
//! pass frames on or write its own: so it stands for a modified client and a modified authority too.

use lockstride::net::{JoinRequest, Peer, Phase, SessionSettings};
use lockstride::session::Session;
use lockstride::world::PlayerId;
use support::game;
use support::raw_peer::{RawPeer, data, item, items, take_varint, varint};

pub(crate) const PEER: Peer = 77;
pub(crate) const TICK_US: u64 = 16_667;

/// Frames.
pub(crate) const DATA: u8 = 0;
pub(crate) const BULK_DATA: u8 = 1;
pub(crate) const ACK: u8 = 2;
pub(crate) const FEEDBACK: u8 = 7;
/// Records.
pub(crate) const INPUT: u8 = 0;
const SEEK: u8 = 1;
pub(crate) const COMMAND: u8 = 2;
const READY: u8 = 3;
pub(crate) const REPAIR: u8 = 4;
pub(crate) const TYPED_COMMAND: u8 = 7;
pub(crate) const PLAYERS: u8 = 12;
pub(crate) const ADD_PLAYER: u8 = 13;
pub(crate) const REMOVE_PLAYER: u8 = 14;
/// Neither.
pub(crate) const UNKNOWN: u8 = 15;

pub(crate) fn seek(tick: u64) -> Vec<u8> {
    item(SEEK, &varint(tick))
}

/// For each player, no change, or a change of `Pad::boost` by this much.
pub(crate) fn input(boosts: &[Option<u8>]) -> Vec<u8> {
    let mut bits = vec![];
    let mut put = |value: u8, count| bits.extend((0..count).map(|bit| value >> bit & 1));
    for boost in boosts {
        put(boost.is_some().into(), 1);
        if let &Some(change) = boost {
            let zigzag = (change << 1) ^ (change as i8 >> 7) as u8;
            put(0b1_1100, 5); // the seventh field, in the gamma code
            put(zigzag.ilog2() as u8, 3);
            put(zigzag, zigzag.ilog2());
            put(0, 1);
        }
    }
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
    item(INPUT, &bits.chunks(8).map(byte).collect::<Vec<_>>())
}

pub(crate) fn drain(session: &mut Session) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| session.poll_transmit().map(|datagram| datagram.bytes.to_vec())).collect()
}

/// Makes the handshake with `server` from `peer`, and nothing more.
pub(crate) fn dial(server: &mut Session, now_us: u64, peer: Peer) -> Option<RawPeer> {
    RawPeer::dial(now_us, |hello| {
        server.handle_datagram(now_us, peer, hello);
        drain(server).pop()
    })
}

pub(crate) struct Mitm {
    /// A host, whose own player is `victim`.
    pub server: Session,
    pub client: Session,
    pub victim: PlayerId,
    pub player: PlayerId,
    pub to_server: RawPeer,
    pub to_client: RawPeer,
    pub now_us: u64,
    /// How much of the tick stream has gone to the server, and to the client.
    pub offset: u64,
    pub client_offset: u64,
}

impl Mitm {
    /// With its player in the world. The honest client has sent nothing since its join.
    pub(crate) fn seated() -> Self {
        let mut mitm = Self::welcomed();
        mitm.send_records(&[item(READY, &[])]);
        mitm.run_ticks(3);
        assert!(mitm.server.verified().has_player(mitm.player));
        mitm
    }

    /// Just after the welcome.
    pub(crate) fn welcomed() -> Self {
        let (game, settings) = (game::game(), SessionSettings::default());
        let server = Session::host(game::world(&game), &settings, [1; 16], &[]).unwrap();
        let mitm = Self::between(server, JoinRequest::player(&[]));
        assert_eq!(mitm.client.phase(), Phase::Loading);
        mitm
    }

    /// Passes on the join of a new client, if it sends one, and the answer to that.
    pub(crate) fn between(mut server: Session, request: JoinRequest) -> Self {
        let settings = SessionSettings::default();
        let mut client = Session::client(&game::game(), &settings, [2; 16], 0, request).unwrap();
        client.update(0, &mut ()).unwrap();
        let (to_client, answer) = RawPeer::accept(&drain(&mut client)[0]);
        client.handle_datagram(0, 0, &answer);
        let to_server = dial(&mut server, 0, PEER).unwrap();
        let (victim, player) = Default::default();
        let mut mitm = Self {
            server,
            client,
            victim,
            player,
            to_server,
            to_client,
            now_us: 0,
            offset: 0,
            client_offset: 0,
        };
        mitm.relay();
        let first = |side: &Session| side.local_players().next().unwrap_or_default();
        Self { victim: first(&mitm.server), player: first(&mitm.client), ..mitm }
    }

    /// Updates the client and then the server, and passes on what each sends.
    pub(crate) fn relay(&mut self) {
        self.client.update(self.now_us, &mut ()).unwrap();
        for frames in drain(&mut self.client)
            .iter()
            .filter_map(|it| self.to_client.open(it))
            .collect::<Vec<_>>()
        {
            self.offset = self.offset.max(stream_end(&frames));
            self.send_frames(&frames);
        }
        self.server.update(self.now_us, &mut ()).unwrap();
        for frames in drain(&mut self.server)
            .iter()
            .filter_map(|it| self.to_server.open(it))
            .collect::<Vec<_>>()
        {
            self.client_offset = self.client_offset.max(stream_end(&frames));
            self.send_frames_to_client(&frames);
        }
    }

    pub(crate) fn run_ticks(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.now_us += TICK_US;
            self.server.update(self.now_us, &mut ()).unwrap();
            while self.server.poll_transmit().is_some() {}
        }
    }

    pub(crate) fn send_frames(&mut self, frames: &[u8]) {
        self.server.handle_datagram(
            self.now_us,
            PEER,
            &self.to_server.packet(self.now_us, 0, frames),
        );
    }

    pub(crate) fn send_frames_to_client(&mut self, frames: &[u8]) {
        self.client.handle_datagram(self.now_us, 0, &self.to_client.packet(self.now_us, 0, frames));
    }

    pub(crate) fn send_records(&mut self, records: &[Vec<u8>]) {
        let records = records.concat();
        self.send_frames(&data(DATA, self.offset, &records));
        self.offset += records.len() as u64;
    }

    pub(crate) fn send_records_to_client(&mut self, records: &[u8]) {
        self.send_frames_to_client(&data(DATA, self.client_offset, records));
        self.client_offset += records.len() as u64;
    }
}

fn stream_end(frames: &[u8]) -> u64 {
    let pieces = items(frames).filter(|&(kind, _)| kind == DATA);
    pieces.map(|(_, mut body)| take_varint(&mut body) + body.len() as u64).max().unwrap_or(0)
}
