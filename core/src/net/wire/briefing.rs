//! What a join and a welcome add so that a client can carry on from an earlier host.

use alloc::vec::Vec;

use super::bytes::{Put, Reader};
use super::directory::{Directory, read_epoch, read_list, read_tick};
use super::{Malformed, require};
use crate::world::MAX_PLAYERS;

/// Missed ticks that take more than this are replaced by a snapshot.
pub(crate) const MAX_MISSED_BYTES: usize = 128 * 1024;
/// Those ticks, and the longest directory.
pub(crate) const MAX_BRIEFING_BYTES: usize = 1 << 20;

/// In a join: where the client stands.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The highest epoch that the client has followed.
    pub epoch: u32,
    /// The client's verified tick, and the run that sealed it.
    pub tick: u64,
    pub run_id: u64,
    /// Whether the client has no world, or a wrong one.
    pub needs_snapshot: bool,
}

/// In a welcome.
#[derive(Default)]
pub(crate) struct Briefing {
    /// For each of the client's players, how many commands are sealed or wait to be.
    pub commands_taken: Vec<u64>,
    /// `None` if the host does not migrate.
    pub directory: Option<Directory>,
    /// The host's `keep_seats`, which a successor takes on.
    pub keeps_seats: bool,
    /// The ticks from the client's position to the present. Empty if a snapshot follows instead.
    pub missed: Vec<u8>,
}

impl Position {
    pub(crate) fn write(position: Option<Self>, out: &mut Vec<u8>) {
        if let Some(Self { epoch, tick, run_id, needs_snapshot }) = position {
            out.put_varint(epoch.into());
            out.put_varint(tick);
            out.extend(run_id.to_le_bytes());
            out.push(needs_snapshot.into());
        }
    }

    /// Reads the rest of a join.
    pub(crate) fn read(body: &mut Reader) -> Result<Option<Self>, Malformed> {
        if body.is_empty() {
            return Ok(None);
        }
        let (epoch, tick) = (read_epoch(body)?, read_tick(body)?);
        Ok(Some(Self { epoch, tick, run_id: body.u64()?, needs_snapshot: body.u8()? != 0 }))
    }
}

impl Briefing {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_varint(self.commands_taken.len() as u64);
        self.commands_taken.iter().for_each(|&count| out.put_varint(count));
        if let Some(directory) = &self.directory {
            directory.write(out);
            out.push(self.keeps_seats.into());
            out.put_counted(&self.missed);
        }
    }

    /// Reads the rest of a welcome that names this many players.
    pub(crate) fn read(body: &mut Reader, players: usize) -> Result<Self, Malformed> {
        let commands_taken = read_list(body, MAX_PLAYERS, read_tick)?;
        require(commands_taken.len() == players)?;
        let mut briefing = Self { commands_taken, ..Self::default() };
        if !body.is_empty() {
            briefing.directory = Some(Directory::read(body)?);
            briefing.keeps_seats = body.u8()? != 0;
            briefing.missed = body.counted(MAX_MISSED_BYTES)?.to_vec();
        }
        Ok(briefing)
    }
}
