//! A snapshot as one compressed, hash-checked item of the bulk channel.

use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::Receiver;
use crate::file::Content;
use crate::net::wire::bytes::{Put, Reader, first_item};
use crate::net::wire::tick_codec::TickCodec;
use crate::net::wire::{Malformed, TICK_LIMIT, input_delta, require};
use crate::net::{Cause, Disconnect};
use crate::world::{Game, MAX_PLAYERS, Roster, Snapshot};

const SNAPSHOT: u8 = 0;
/// No LZ4 block unpacks to more than this many times its size.
const MAX_RATIO: u64 = 255;

/// A packed snapshot. Clients that join on one tick share it.
pub(crate) type PackedSnapshot = Arc<[u8]>;

/// `codec` lets the receiver read the ticks that follow; a repair does not need it.
pub(crate) fn pack(snapshot: &Snapshot, codec: Option<&TickCodec>) -> PackedSnapshot {
    let mut baseline = Vec::new();
    if let Some(codec) = codec {
        codec.write_baseline(&mut baseline);
    }
    let mut roster = Vec::new();
    snapshot.roster().write(&mut roster);
    let state = snapshot.to_bare_bytes();
    let mut packed = Vec::new();
    packed.put_item(SNAPSHOT, |body| {
        body.put_counted(&baseline);
        body.put_counted(&roster);
        body.put_varint(state.len() as u64);
        body.extend(xxh3_64(&state).to_le_bytes());
        body.extend(lz4_flex::block::compress(&state));
    });
    packed.into()
}

pub(crate) struct ReceivedSnapshot {
    pub snapshot: Snapshot,
    pub baseline: Vec<u8>,
}

/// The next snapshot, once all of it has arrived.
pub(crate) fn poll(
    receiver: &mut Receiver,
    game: &Game,
) -> Result<Option<ReceivedSnapshot>, Disconnect> {
    let damaged = |Malformed| Disconnect::new(Cause::Violation, "a snapshot is damaged");
    let state_limit = game.max_bare_snapshot_bytes();
    let limit = (state_limit.saturating_add(state_limit / 8 + Roster::MAX_BYTES))
        .saturating_add(MAX_PLAYERS * input_delta::max_bytes(game.input_schema().leaves()) + 64);
    while let Some(item) = first_item(receiver.unread(), limit).map_err(damaged)? {
        let parts = (item.kind == SNAPSHOT).then(|| decompress(item.body, state_limit));
        receiver.consume(item.size);
        if let Some((baseline, roster, state)) = parts.transpose().map_err(damaged)? {
            let mut snapshot = Snapshot::from_bare_bytes(game, &state)
                .map_err(|error| Disconnect::new(Cause::Violation, error.to_string()))?;
            require(snapshot.tick() < TICK_LIMIT).map_err(damaged)?;
            snapshot.roster = roster;
            return Ok(Some(ReceivedSnapshot { snapshot, baseline }));
        }
    }
    Ok(None)
}

fn decompress(mut body: Reader, limit: usize) -> Result<(Vec<u8>, Roster, Vec<u8>), Malformed> {
    let (baseline, roster) = (body.counted(usize::MAX)?, body.counted(Roster::MAX_BYTES)?);
    let roster = Roster::read(Content::new(roster)).map_err(|_| Malformed)?;
    let (length, hash) = (body.varint()?, body.u64()?);
    require(length <= (limit as u64).min(body.0.len() as u64 * MAX_RATIO))?;
    let mut state = vec![0; length as usize];
    let written = lz4_flex::block::decompress_into(body.0, &mut state).map_err(|_| Malformed)?;
    require(written == state.len() && xxh3_64(&state) == hash)?;
    Ok((baseline.to_vec(), roster, state))
}
