//! What passes from one role to the other as a client becomes the host, or a host a client.

use alloc::vec;
use alloc::vec::Vec;

use super::{CommandLog, Succession};
use crate::net::input::{Extrapolator, InputRing, Sampler};
use crate::net::wire::bits::{BitReader, BitWriter};
use crate::net::wire::bytes::{Put, Reader};
use crate::net::wire::directory::read_tick;
use crate::net::wire::gossip::Announcement;
use crate::net::wire::join::{put_players, read_players};
use crate::net::wire::{Malformed, input_delta};
use crate::net::{Endpoint, PublicKey, Ticket};
use crate::world::{Game, OwnerKey, PlayerId, World};

pub(crate) struct Takeover {
    /// The verified world.
    pub world: World,
    /// The last tick that the player has seen. Those up to it are sealed at once, so that the view
    /// goes on from where it stands.
    pub shown_tick: u64,
    pub succession: Succession,
    pub epoch: u32,
    pub is_handed_over: bool,
    pub ticket: Ticket,
    pub payload: Vec<u8>,
    pub players: Vec<(PlayerId, Sampler)>,
    pub extrapolator: Extrapolator,
    pub commands: CommandLog,
    /// This machine and its voters, each with an [`InputRun`].
    pub inputs: Vec<(OwnerKey, Vec<u8>)>,
}

pub(crate) struct Abdication {
    pub succession: Succession,
    pub rival: Announcement,
    pub ticket: Ticket,
    pub payload: Vec<u8>,
    pub players: Vec<PlayerId>,
    pub commands: CommandLog,
    /// The key and the run that this machine had as the host.
    pub server_key: PublicKey,
    pub run_id: u64,
}

/// The input that a client has made past its verified tick. It went to a host that never sealed it,
/// so it goes to the next one with the client's vote: no press is lost, and the client's prediction
/// of its own players holds.
pub(crate) struct InputRun;

impl InputRun {
    /// Writes ticks from `first_tick` on, until `fill` has no more rows or they pass `max_bytes`.
    pub(crate) fn write(
        game: &Game,
        players: &[PlayerId],
        (first_tick, max_bytes): (u64, usize),
        fill: impl Fn(PlayerId, u64, &mut [u8]) -> bool,
    ) -> Vec<u8> {
        let (schema, mut out) = (game.input_schema(), Vec::new());
        let mut row = vec![0; schema.size()];
        let mut previous = vec![row.clone(); players.len()];
        put_players(&mut out, players);
        out.put_varint(first_tick);
        for tick in (first_tick..).take_while(|_| !players.is_empty()) {
            let start = out.len();
            let mut bits = BitWriter::new(&mut out);
            let is_whole = players.iter().zip(&mut previous).all(|(&player, previous)| {
                let is_made = fill(player, tick, &mut row);
                input_delta::write(&mut bits, schema.leaves(), previous, &row);
                is_made
            });
            if !is_whole || out.len() > max_bytes {
                out.truncate(start);
                break;
            }
        }
        out
    }

    /// Hands `take` each player's row for each tick.
    pub(crate) fn read(
        endpoint: &mut Endpoint,
        game: &Game,
        bytes: &[u8],
        mut take: impl FnMut(&mut Endpoint, PlayerId, u64, &[u8]),
    ) -> Result<(), Malformed> {
        let (schema, mut body) = (game.input_schema(), Reader(bytes));
        let (players, first_tick) = (read_players(&mut body)?, read_tick(&mut body)?);
        let mut rows = vec![vec![0; schema.size()]; players.len()];
        for tick in first_tick..first_tick + InputRing::window_ticks(endpoint.rate) {
            if body.is_empty() {
                break;
            }
            let mut bits = BitReader::new(body.0);
            for (&player, row) in players.iter().zip(&mut rows) {
                input_delta::read(&mut bits, schema.leaves(), row)?;
                take(endpoint, player, tick, row);
            }
            body.take(bits.bytes_read() as u64)?;
        }
        Ok(())
    }
}
