//! What the authority broadcasts: one stream of sealed ticks that all clients read, and snapshots.

use alloc::vec;
use alloc::vec::Vec;

use crate::net::Endpoint;
use crate::net::stream::StreamBuffer;
use crate::net::stream::snapshot_transfer::{self, PackedSnapshot};
use crate::net::wire::bytes::Put;
use crate::net::wire::directory::Directory;
use crate::net::wire::records::down;
use crate::net::wire::tick_codec::TickCodec;
use crate::world::{Checksum, Snapshot, TickInput};

/// Hashed ticks that are kept whole: 2 s of them by default. A client that finds a desync compares
/// its own copy of that very tick, before the damage has spread to other fields.
const CHECKPOINTS: usize = 8;

pub(crate) struct TickBroadcast {
    pub(super) stream: StreamBuffer,
    codec: TickCodec,
    /// The states of the last hashed ticks, oldest first.
    checkpoints: Vec<Snapshot>,
    checksum: Checksum,
    hash_interval: u64,
    /// Where the last record starts, once the match is over.
    end_offset: Option<u64>,
    /// The packed present state, cached for all clients that join on this tick.
    packed: Option<PackedSnapshot>,
}

impl TickBroadcast {
    pub(super) fn new(world: &Snapshot, endpoint: &Endpoint) -> Self {
        Self {
            stream: StreamBuffer::new(),
            codec: TickCodec::new(world.game(), world.players()),
            checkpoints: vec![world.clone(); CHECKPOINTS],
            checksum: Checksum::default(),
            hash_interval: endpoint.settings.hash_interval_ticks.into(),
            end_offset: None,
            packed: None,
        }
    }

    /// Appends the tick that `world` has just stepped.
    pub(super) fn publish(&mut self, sealed: &TickInput, world: &Snapshot, has_readers: bool) {
        self.packed = None;
        let stream = self.stream.tail();
        if sealed.has_messages() {
            stream.put_item(down::MESSAGES, |body| TickCodec::write_messages(body, sealed));
        }
        if has_readers && world.tick().is_multiple_of(self.hash_interval) {
            stream.put_item(down::HASH, |body| body.extend(self.checksum.of(world).to_le_bytes()));
            self.checkpoints[0].clone_from(world);
            self.checkpoints.rotate_left(1);
        }
        stream.put_item(down::TICK, |body| self.codec.write_inputs(body, sealed));
    }

    /// Call it between ticks.
    pub(super) fn publish_directory(&mut self, changes: &Directory) {
        self.stream.tail().put_item(down::DIRECTORY, |body| changes.write(body));
    }

    pub(super) fn codec(&self) -> &TickCodec {
        &self.codec
    }

    /// Whether a client has been sent the present world.
    pub(super) fn is_packed(&self) -> bool {
        self.packed.is_some()
    }

    pub(super) fn end(&mut self, world: &Snapshot) {
        self.end_offset = Some(self.stream.end());
        let checksum = self.checksum.of(world);
        self.stream.tail().put_item(down::END, |body| body.extend(checksum.to_le_bytes()));
    }

    /// Where a client that loads the present world starts to read.
    pub(super) fn next_offset(&self) -> u64 {
        self.end_offset.unwrap_or(self.stream.end())
    }

    pub(super) fn present(&mut self, world: &Snapshot) -> PackedSnapshot {
        self.packed.get_or_insert_with(|| snapshot_transfer::pack(world, Some(&self.codec))).clone()
    }

    /// The world at `tick` if it is still kept, or else the present one.
    pub(super) fn at_or_after(&mut self, tick: u64, world: &Snapshot) -> PackedSnapshot {
        match self.checkpoints.iter().find(|checkpoint| checkpoint.tick() == tick) {
            Some(checkpoint) => snapshot_transfer::pack(checkpoint, None),
            None => self.present(world),
        }
    }
}
