//! What the authority has for its clients: the stream of sealed ticks, and snapshots.

use alloc::vec;
use alloc::vec::Vec;

use crate::net::Endpoint;
use crate::net::stream::Log;
use crate::net::transfer::{self, Parcel};
use crate::net::wire::bytes::Put;
use crate::net::wire::records::down;
use crate::net::wire::sealed::TickCoder;
use crate::world::{Snapshot, TickInput};

/// Hashed ticks that are kept whole: 2 s of them by default. A client that finds a desync compares
/// its own copy of that very tick, before the damage has spread to other fields.
const CHECKPOINTS: usize = 8;

pub(super) struct Feed {
    pub(super) log: Log,
    coder: TickCoder,
    /// Oldest first.
    checkpoints: Vec<Snapshot>,
    hash_interval: u64,
    /// Where the last record starts, once the match is over.
    end_offset: Option<u64>,
    /// The world as it is now, if a client has asked for it.
    parcel: Option<Parcel>,
}

impl Feed {
    pub(super) fn new(world: &Snapshot, endpoint: &Endpoint) -> Self {
        Self {
            log: Log::new(),
            coder: TickCoder::new(world.game(), world.players()),
            checkpoints: vec![world.clone(); CHECKPOINTS],
            hash_interval: endpoint.settings.hash_interval_ticks.into(),
            end_offset: None,
            parcel: None,
        }
    }

    /// Appends the tick that `world` has just stepped.
    pub(super) fn publish(&mut self, sealed: &TickInput, world: &Snapshot, has_readers: bool) {
        self.parcel = None;
        let log = self.log.tail();
        if sealed.has_messages() {
            log.put_item(down::MESSAGES, |body| TickCoder::write_messages(body, sealed));
        }
        if has_readers && world.tick().is_multiple_of(self.hash_interval) {
            log.put_item(down::HASH, |body| body.extend(world.hash().to_le_bytes()));
            self.checkpoints[0].clone_from(world);
            self.checkpoints.rotate_left(1);
        }
        log.put_item(down::TICK, |body| self.coder.write_inputs(body, sealed));
    }

    pub(super) fn end(&mut self, world: &Snapshot) {
        self.end_offset = Some(self.log.end());
        self.log.tail().put_item(down::END, |body| body.extend(world.hash().to_le_bytes()));
    }

    /// Where a client that loads the present world starts to read.
    pub(super) fn next_offset(&self) -> u64 {
        self.end_offset.unwrap_or(self.log.end())
    }

    pub(super) fn present(&mut self, world: &Snapshot) -> Parcel {
        self.parcel.get_or_insert_with(|| transfer::pack(world, Some(&self.coder))).clone()
    }

    /// The world at `tick` if it is still kept, or else the present one.
    pub(super) fn at_or_after(&mut self, tick: u64, world: &Snapshot) -> Parcel {
        match self.checkpoints.iter().find(|checkpoint| checkpoint.tick() == tick) {
            Some(checkpoint) => transfer::pack(checkpoint, None),
            None => self.present(world),
        }
    }
}
