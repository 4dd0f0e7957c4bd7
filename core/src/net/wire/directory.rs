//! The directory: what a host tells its clients so that they can go on without it.

use alloc::vec::Vec;

use super::bytes::{Put, Reader};
use super::{Malformed, TICK_LIMIT, require};
use crate::net::MAX_ADDRESS_BYTES;
use crate::world::{MAX_PLAYERS, OwnerKey};

/// The most players and spectators that the settings allow, twice over for those who have dropped.
pub(crate) const MAX_ENTRIES: usize = 2 * (MAX_PLAYERS + 1024);
/// Older terms are forgotten, and a client from one of them rejoins by snapshot.
pub(crate) const MAX_TERMS: usize = 8;

const HAS_SEATS: u8 = 1;
const IS_SPECTATOR: u8 = 2;
const IS_CONNECTED: u8 = 4;

/// How many commands have been sealed for each seat since its player joined.
pub(crate) type CommandCounts = [u64; MAX_PLAYERS];

/// What one machine is to the match. With neither seats nor `is_spectator`, it is still loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    pub has_seats: bool,
    pub is_spectator: bool,
    /// False while the machine's seats are only held.
    pub is_connected: bool,
    /// Changes with each connection, so that the others can tell when the machine may have restarted.
    pub connection: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub key: OwnerKey,
    pub standing: Standing,
    /// Empty if the machine cannot be dialled.
    pub address: Vec<u8>,
}

/// One host's time in charge. It sealed the ticks after `start_tick`, up to the next term's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    pub run_id: u64,
    pub epoch: u32,
    pub start_tick: u64,
}

/// The whole directory in a welcome, and its changes in the tick stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Directory {
    pub host: OwnerKey,
    /// The run of the first host. A match that is resumed from a save has another.
    pub origin: u64,
    /// Oldest first, and never empty. The last is the present host's.
    pub terms: Vec<Term>,
    /// The tick that `commands` is as of.
    pub tick: u64,
    pub commands: CommandCounts,
    pub entries: Vec<Entry>,
    pub removed: Vec<OwnerKey>,
}

pub(crate) fn read_tick(body: &mut Reader) -> Result<u64, Malformed> {
    body.varint().and_then(|tick| require(tick < TICK_LIMIT).map(|()| tick))
}

pub(crate) fn read_epoch(body: &mut Reader) -> Result<u32, Malformed> {
    body.varint()?.try_into().map_err(|_| Malformed)
}

pub(crate) fn read_list<T>(
    body: &mut Reader,
    limit: usize,
    mut read: impl FnMut(&mut Reader) -> Result<T, Malformed>,
) -> Result<Vec<T>, Malformed> {
    let count = body.varint()?;
    require(count <= limit as u64)?;
    (0..count).map(|_| read(body)).collect()
}

impl Directory {
    pub(crate) fn epoch(&self) -> u32 {
        self.terms.last().map_or(0, |term| term.epoch)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.host.0);
        out.extend(self.origin.to_le_bytes());
        out.put_varint(self.terms.len() as u64);
        for term in &self.terms {
            out.extend(term.run_id.to_le_bytes());
            out.put_varint(term.epoch.into());
            out.put_varint(term.start_tick);
        }
        out.put_varint(self.tick);
        let seats = self.commands.iter().rposition(|&count| count > 0).map_or(0, |seat| seat + 1);
        out.put_varint(seats as u64);
        self.commands[..seats].iter().for_each(|&count| out.put_varint(count));
        out.put_varint(self.entries.len() as u64);
        for Entry { key, standing, address } in &self.entries {
            out.extend(key.0);
            out.push(
                (u8::from(standing.has_seats) * HAS_SEATS)
                    | (u8::from(standing.is_spectator) * IS_SPECTATOR)
                    | (u8::from(standing.is_connected) * IS_CONNECTED),
            );
            out.extend(standing.connection.to_le_bytes());
            out.put_counted(address);
        }
        out.put_varint(self.removed.len() as u64);
        self.removed.iter().for_each(|key| out.extend(key.0));
    }

    pub(crate) fn read(body: &mut Reader) -> Result<Self, Malformed> {
        let (host, origin) = (OwnerKey(body.array()?), body.u64()?);
        let terms = read_list(body, MAX_TERMS, |body| {
            Ok(Term { run_id: body.u64()?, epoch: read_epoch(body)?, start_tick: read_tick(body)? })
        })?;
        require(!terms.is_empty())?;
        let (tick, mut commands) = (read_tick(body)?, [0; MAX_PLAYERS]);
        let counts = read_list(body, MAX_PLAYERS, read_tick)?;
        commands[..counts.len()].copy_from_slice(&counts);
        let entries = read_list(body, MAX_ENTRIES, |body| {
            let (key, flags) = (OwnerKey(body.array()?), body.u8()?);
            let standing = Standing {
                has_seats: flags & HAS_SEATS != 0,
                is_spectator: flags & IS_SPECTATOR != 0,
                is_connected: flags & IS_CONNECTED != 0,
                connection: body.u16()?,
            };
            Ok(Entry { key, standing, address: body.counted(MAX_ADDRESS_BYTES)?.to_vec() })
        })?;
        let removed = read_list(body, MAX_ENTRIES, |body| body.array().map(OwnerKey))?;
        Ok(Self { host, origin, terms, tick, commands, entries, removed })
    }
}
