//! The broad phase for things that move: a table of proxies by id, each with an AABB.
//!
//! Slots and visiting order depend on history, so callers sort what they find by id.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use hashbrown::HashTable;

use super::aabb::QuantizedAabb;
use super::bvh::{Aabb8, SplatAabb, WIDTH, aabb_of, set_lane};
use super::spatial_hash::SpatialHash;

/// Up to this many proxies, a SIMD scan of all AABBs is quicker than the spatial hash.
const MAX_LINEAR_SCAN: usize = 80;

fn hash_id(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

/// A bit for each lane of the blocks that overlaps `aabb`.
#[inline]
fn scan(blocks: &[Aabb8], aabb: &QuantizedAabb) -> u128 {
    lockstride_simd::boxes::overlapping(blocks, [&aabb.min, &aabb.max])
        .unwrap_or_else(|| portable_scan(blocks, aabb))
}

#[inline(never)]
fn portable_scan(blocks: &[Aabb8], aabb: &QuantizedAabb) -> u128 {
    let spread = SplatAabb::of(aabb);
    blocks
        .iter()
        .rev()
        .fold(0, |found, boxes| found << WIDTH | u128::from(spread.overlapping(boxes)))
}

#[derive(Clone, Debug)]
pub(crate) struct ProxyTable<T> {
    proxies: Vec<T>,
    ids: Vec<u64>,
    /// The AABBs, eight slots to an element. Lanes past the last slot hold stale values.
    boxes: Vec<Aabb8>,
    slot_by_id: HashTable<(u64, u32)>,
    /// Empty until there have been more than [`MAX_LINEAR_SCAN`] proxies.
    spatial_hash: SpatialHash,
    /// The slot that [`slot_in_sequence`](Self::slot_in_sequence) tries first.
    next_slot: usize,
}

impl<T> ProxyTable<T> {
    pub(crate) fn new() -> Self {
        Self {
            proxies: Vec::new(),
            ids: Vec::new(),
            boxes: Vec::new(),
            slot_by_id: HashTable::new(),
            spatial_hash: SpatialHash::new(),
            next_slot: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.proxies.len()
    }

    /// The slot of a proxy, which is valid until any proxy is removed.
    #[inline]
    pub(crate) fn slot(&self, id: u64) -> Option<usize> {
        self.slot_by_id.find(hash_id(id), |each| each.0 == id).map(|each| each.1 as usize)
    }

    /// [`slot`](Self::slot), but quicker when proxies are asked for in the order of their slots.
    #[inline(always)]
    pub(crate) fn slot_in_sequence(&mut self, id: u64) -> Option<usize> {
        let is_next = self.ids.get(self.next_slot) == Some(&id);
        let slot = if is_next { self.next_slot } else { self.slot_by_lookup(id)? };
        self.next_slot = slot + 1;
        Some(slot)
    }

    #[inline(never)]
    fn slot_by_lookup(&self, id: u64) -> Option<usize> {
        self.slot(id)
    }

    pub(crate) fn get(&self, id: u64) -> Option<&T> {
        self.slot(id).map(|slot| &self.proxies[slot])
    }

    pub(crate) fn id(&self, slot: usize) -> u64 {
        self.ids[slot]
    }

    pub(crate) fn aabb(&self, slot: usize) -> QuantizedAabb {
        aabb_of(&self.boxes[slot / WIDTH], slot % WIDTH)
    }

    /// Adds a proxy, or replaces the one with that id. Returns the slot and the replaced proxy.
    #[inline]
    pub(crate) fn set(&mut self, id: u64, proxy: T, aabb: QuantizedAabb) -> (usize, Option<T>) {
        if let Some(slot) = self.slot(id) {
            self.set_aabb(slot, aabb);
            return (slot, Some(core::mem::replace(&mut self.proxies[slot], proxy)));
        }
        let slot = self.proxies.len();
        self.proxies.push(proxy);
        self.ids.push(id);
        self.slot_by_id.insert_unique(hash_id(id), (id, slot as u32), |each| hash_id(each.0));
        if slot / WIDTH == self.boxes.len() {
            self.boxes.push(Aabb8::default());
        }
        self.write_box(slot, aabb);
        if !self.spatial_hash.is_empty() {
            self.spatial_hash.push(aabb);
        } else if slot == MAX_LINEAR_SCAN {
            (0..=slot).for_each(|slot| self.spatial_hash.push(self.aabb(slot)));
        }
        (slot, None)
    }

    #[inline]
    pub(crate) fn set_aabb(&mut self, slot: usize, aabb: QuantizedAabb) {
        self.write_box(slot, aabb);
        if !self.spatial_hash.is_empty() {
            self.spatial_hash.set(slot, aabb);
        }
    }

    #[inline]
    fn write_box(&mut self, slot: usize, aabb: QuantizedAabb) {
        set_lane(&mut self.boxes[slot / WIDTH], slot % WIDTH, &aabb);
    }

    pub(crate) fn remove(&mut self, id: u64) -> Option<T> {
        let entry = self.slot_by_id.find_entry(hash_id(id), |each| each.0 == id).ok()?;
        let ((_, slot), _) = entry.remove();
        let (slot, last) = (slot as usize, self.proxies.len() - 1);
        let moved = self.ids[last];
        if let Some(entry) = self.slot_by_id.find_mut(hash_id(moved), |each| each.0 == moved) {
            entry.1 = slot as u32;
        }
        self.write_box(slot, self.aabb(last));
        if !self.spatial_hash.is_empty() {
            self.spatial_hash.swap_remove(slot);
        }
        self.ids.swap_remove(slot);
        Some(self.proxies.swap_remove(slot))
    }

    /// Empties the table and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.proxies.clear();
        self.ids.clear();
        self.slot_by_id.clear();
        self.spatial_hash.clear();
    }

    /// Visits the slot of everything that overlaps `aabb`, in no particular order.
    pub(crate) fn overlapping(&self, aabb: &QuantizedAabb, mut visit: impl FnMut(usize)) {
        let count = self.len();
        if count > MAX_LINEAR_SCAN {
            return self.spatial_hash.overlapping(aabb, visit);
        }
        let mut found = scan(&self.boxes[..count.div_ceil(WIDTH)], aabb) & ((1 << count) - 1);
        while found != 0 {
            visit(found.trailing_zeros() as usize);
            found &= found - 1;
        }
    }
}

impl<T> Index<usize> for ProxyTable<T> {
    type Output = T;

    fn index(&self, slot: usize) -> &T {
        &self.proxies[slot]
    }
}

impl<T> IndexMut<usize> for ProxyTable<T> {
    fn index_mut(&mut self, slot: usize) -> &mut T {
        &mut self.proxies[slot]
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn finds_what_a_list_finds_through_adds_moves_and_removals() {
        let mut rng = Rng::from_stream(1, 0);
        let mut roll = |limit: i32| (rng.next_u64() % limit as u64) as i32;
        let (mut table, mut list) = (ProxyTable::new(), BTreeMap::new());
        let mut found_any = 0;
        for step in 0..20_000 {
            let (spread, size) = (1 << (20 + 2 * roll(6)), 1 << (16 + roll(4) * roll(5)));
            let min = [0; 3].map(|_| roll(spread) - spread / 2);
            let aabb = QuantizedAabb { min, max: min.map(|each| each + roll(size)) };
            // The count swings across `MAX_LINEAR_SCAN` both ways, and sometimes starts again.
            let id = (roll(150) as u64) << 40;
            if step % 3500 == 0 {
                table.clear();
                list.clear();
            }
            match roll(5) {
                2 | 3 if step / 1000 % 2 == 1 => {
                    assert_eq!(table.remove(id), list.remove(&id).map(|_| id))
                }
                0 => assert_eq!(table.remove(id), list.remove(&id).map(|_| id)),
                1 => {
                    let mut found = Vec::new();
                    table.overlapping(&aabb, |slot| found.push(table[slot]));
                    found.sort_unstable();
                    let overlaps =
                        |(&id, each): (_, &QuantizedAabb)| each.overlaps(&aabb).then_some(id);
                    assert_eq!(found, list.iter().filter_map(overlaps).collect::<Vec<_>>());
                    found_any += found.len();
                    let blocks = &table.boxes[..table.boxes.len().min(16)];
                    assert_eq!(scan(blocks, &aabb), portable_scan(blocks, &aabb));
                }
                _ => {
                    table.set(id, id, aabb);
                    list.insert(id, aabb);
                }
            }
        }
        assert!(found_any > 3_000);
    }
}
