//! A modified client: it holds a real token and writes its own packets. It shares no code with the
//! protocol, so it also pins the wire format.

use std::hash::Hasher;

use lockstride::net::{JoinRequest, Peer, Phase, SessionSettings};
use lockstride::session::Session;
use lockstride::world::PlayerId;
use siphasher::sip::SipHasher24;

use crate::game;

pub(crate) const PEER: Peer = 77;
pub(crate) const TICK_US: u64 = 16_667;

/// Frames.
pub(crate) const DATA: u64 = 0;
pub(crate) const SNAPSHOT_DATA: u64 = 1;
pub(crate) const RECEIPT: u64 = 2;
/// Records.
pub(crate) const INPUT: u64 = 0;
const SEEK: u64 = 1;
pub(crate) const COMMAND: u64 = 2;
const READY: u64 = 3;
pub(crate) const REPAIR: u64 = 4;
/// Neither.
pub(crate) const UNKNOWN: u64 = 15;

pub(crate) fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = vec![];
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub(crate) fn item(kind: u64, body: &[u8]) -> Vec<u8> {
    [&varint((body.len() as u64) << 4 | kind), body].concat()
}

pub(crate) fn data(kind: u64, offset: u64, bytes: &[u8]) -> Vec<u8> {
    item(kind, &[&varint(offset), bytes].concat())
}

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
            put(0b100_0000, 7); // of the first seven fields, the last
            put(zigzag.ilog2() as u8, 3);
            put(zigzag, zigzag.ilog2());
            put(0, 1);
        }
    }
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
    item(INPUT, &bits.chunks(8).map(byte).collect::<Vec<_>>())
}

pub(crate) fn packet(
    token: &[u8; 16],
    from_authority: bool,
    number: u64,
    frames: &[u8],
) -> Vec<u8> {
    let mut bytes = [&[0x80], &number.to_le_bytes()[..2], frames].concat();
    let mut hasher = SipHasher24::new_with_key(token);
    hasher.write(&[&[from_authority.into()], &number.to_le_bytes()[..], &bytes].concat());
    bytes.extend(&hasher.finish().to_le_bytes()[..6]);
    bytes
}

pub(crate) fn drain(session: &mut Session) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| session.poll_transmit().map(|datagram| datagram.bytes.to_vec())).collect()
}

pub(crate) struct Forger {
    /// A host, whose own player is `victim`.
    pub server: Session,
    /// The honest client that made the handshake, and has sent nothing since.
    pub client: Session,
    pub victim: PlayerId,
    pub player: PlayerId,
    pub token: [u8; 16],
    pub now_us: u64,
    pub packets: u64,
    pub offset: u64,
}

impl Forger {
    /// With its player in the world.
    pub(crate) fn seated() -> Self {
        let mut forger = Self::welcomed();
        forger.send_records(&[item(READY, &[])]);
        forger.run_ticks(3);
        assert!(forger.server.verified().has_player(forger.player));
        forger
    }

    /// Just after the handshake.
    pub(crate) fn welcomed() -> Self {
        let (game, settings) = (game::game(), SessionSettings::default());
        let mut server = Session::host(game::world(&game), &settings, [1; 16], &[]).unwrap();
        let mut client =
            Session::client(&game, &settings, [2; 16], 0, JoinRequest::player(&[])).unwrap();
        let mut answer = vec![];
        for _ in 0..2 {
            client.update(0, &mut ()).unwrap();
            server.handle_datagram(0, PEER, &drain(&mut client)[0]);
            server.update(0, &mut ()).unwrap();
            answer = drain(&mut server).remove(0);
            client.handle_datagram(0, 0, &answer);
        }
        assert_eq!(client.phase(), Phase::Loading);
        let [victim, player] = [&server, &client].map(|side| side.local_players().next().unwrap());
        let token = answer[15..31].try_into().unwrap();
        Self { server, client, victim, player, token, now_us: 0, packets: 0, offset: 0 }
    }

    pub(crate) fn run_ticks(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.now_us += TICK_US;
            self.server.update(self.now_us, &mut ()).unwrap();
            while self.server.poll_transmit().is_some() {}
        }
    }

    pub(crate) fn send_frames(&mut self, frames: &[u8]) {
        self.packets += 1;
        self.server.handle_datagram(
            self.now_us,
            PEER,
            &packet(&self.token, false, self.packets, frames),
        );
    }

    pub(crate) fn send_records(&mut self, records: &[Vec<u8>]) {
        let records = records.concat();
        self.send_frames(&data(DATA, self.offset, &records));
        self.offset += records.len() as u64;
    }
}
