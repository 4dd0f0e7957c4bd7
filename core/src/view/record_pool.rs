//! Copy-on-write storage for the records of past ticks. Ticks share a record until it changes, so
//! the view copies only what a tick has changed.

use alloc::vec::Vec;

use crate::world::AlignedBytes;

/// One version of one piece of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block {
    slab: u32,
    index: u32,
}

impl Block {
    pub(super) const EMPTY: Self = Self { slab: u32::MAX, index: 0 };
}

/// Blocks of one size, with reference counts.
#[derive(Debug, Default)]
struct Slab {
    block_size: usize,
    bytes: AlignedBytes,
    references: Vec<u32>,
    free: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct RecordPool {
    slabs: Vec<Slab>,
}

impl RecordPool {
    pub(super) fn get(&self, block: Block) -> &[u8] {
        self.slabs.get(block.slab as usize).map_or(&[], |slab| {
            &slab.bytes[block.index as usize * slab.block_size..][..slab.block_size]
        })
    }

    /// A block that holds `bytes`: `likely`, if that does. One `slab` always takes one length.
    pub(super) fn share(&mut self, slab: u32, bytes: &[u8], likely: Option<Block>) -> Block {
        if bytes.is_empty() {
            return Block::EMPTY;
        }
        if let Some(block) = likely.filter(|&block| self.get(block) == bytes) {
            self.retain(block);
            return block;
        }
        if self.slabs.len() <= slab as usize {
            self.slabs.resize_with(slab as usize + 1, Slab::default);
        }
        Block { slab, index: self.slabs[slab as usize].insert(bytes) }
    }

    pub(super) fn retain(&mut self, block: Block) {
        if let Some(slab) = self.slabs.get_mut(block.slab as usize) {
            slab.references[block.index as usize] += 1;
        }
    }

    /// Undoes one [`share`](Self::share) or [`retain`](Self::retain).
    pub(super) fn release(&mut self, block: Block) {
        let Some(slab) = self.slabs.get_mut(block.slab as usize) else { return };
        slab.references[block.index as usize] -= 1;
        if slab.references[block.index as usize] == 0 {
            slab.free.push(block.index);
        }
    }

    /// The bytes of the blocks in use.
    #[cfg(test)]
    pub(super) fn used_bytes(&self) -> usize {
        let used = |slab: &Slab| (slab.references.len() - slab.free.len()) * slab.block_size;
        self.slabs.iter().map(used).sum()
    }
}

impl Slab {
    fn insert(&mut self, bytes: &[u8]) -> u32 {
        self.block_size = bytes.len();
        let index = self.free.pop().unwrap_or_else(|| {
            self.references.push(0);
            self.bytes.resize(self.references.len() * bytes.len());
            self.references.len() as u32 - 1
        });
        self.references[index as usize] = 1;
        self.bytes[index as usize * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
        index
    }
}
