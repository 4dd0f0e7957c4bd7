//! The broad phase for things that move: a table by id, over a hashed grid.
//!
//! Adding, moving and finding cost the same however many things there are. Slots and visiting
//! order depend on history, so callers order what they find by id.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use hashbrown::HashTable;

use super::bounds::Bounds;

const NONE: u32 = u32::MAX;
/// Cells are 4 m wide in the first layer and four times as wide in each next one.
const CELL_BITS: [u32; 8] = [18, 20, 22, 24, 26, 28, 30, 31];
/// Up to this many things are quicker to test one by one.
const FEW: usize = 24;

fn scramble(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

/// A thing lives in the cell of its lowest corner, in the finest layer whose cells are as large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    layer: usize,
    index: [i32; 3],
}

impl Cell {
    fn of(bounds: &Bounds) -> Self {
        let [x, y, z] = bounds.size();
        let fits = |&bits: &u32| x.max(y).max(z) <= 1 << bits;
        let layer = CELL_BITS.iter().position(fits).unwrap_or(CELL_BITS.len() - 1);
        Self { layer, index: Self::index(layer, bounds.min.map(i64::from)) }
    }

    /// Levels are mostly flat and near zero height, so cells are tall and one straddles zero.
    fn index(layer: usize, [x, y, z]: [i64; 3]) -> [i32; 3] {
        let bits = CELL_BITS[layer];
        [x >> bits, (y + (2 << bits)) >> (bits + 2), z >> bits].map(|each| each as i32)
    }

    fn bucket(self, bucket_count: usize) -> usize {
        let [x, y, z] = self.index.map(|each| u64::from(each as u16));
        let key = x | y << 16 | z << 32 | (self.layer as u64) << 48;
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (bucket_count - 1)
    }
}

#[derive(Clone, Debug)]
struct Place {
    id: u64,
    bounds: Bounds,
    cell: Cell,
    /// The next slot in the same bucket.
    next: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Layer {
    count: u32,
    /// Per axis, the largest that anything here has been: how far back a query must look.
    reach: [i64; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct Roster<T> {
    things: Vec<T>,
    places: Vec<Place>,
    slot_by_id: HashTable<(u64, u32)>,
    /// The first slot in each. A power of two of them.
    buckets: Vec<u32>,
    layers: [Layer; CELL_BITS.len()],
    next_in_turn: usize,
}

impl<T> Roster<T> {
    pub(crate) fn new() -> Self {
        Self {
            things: Vec::new(),
            places: Vec::new(),
            slot_by_id: HashTable::new(),
            buckets: alloc::vec![NONE; 64],
            layers: Default::default(),
            next_in_turn: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.things.len()
    }

    /// Valid until something is removed.
    #[inline]
    pub(crate) fn slot(&self, id: u64) -> Option<usize> {
        self.slot_by_id.find(scramble(id), |each| each.0 == id).map(|each| each.1 as usize)
    }

    /// [`slot`](Self::slot), which is quicker when things are asked for in the order of their slots.
    #[inline]
    pub(crate) fn slot_in_turn(&mut self, id: u64) -> Option<usize> {
        let is_next = self.places.get(self.next_in_turn).is_some_and(|place| place.id == id);
        let slot = if is_next { self.next_in_turn } else { self.slot(id)? };
        self.next_in_turn = slot + 1;
        Some(slot)
    }

    pub(crate) fn get(&self, id: u64) -> Option<&T> {
        self.slot(id).map(|slot| &self.things[slot])
    }

    pub(crate) fn id(&self, slot: usize) -> u64 {
        self.places[slot].id
    }

    pub(crate) fn bounds(&self, slot: usize) -> &Bounds {
        &self.places[slot].bounds
    }

    /// Adds the thing, or replaces the one with that id. Returns its slot.
    pub(crate) fn set(&mut self, id: u64, thing: T, bounds: Bounds) -> usize {
        if let Some(slot) = self.slot(id) {
            self.things[slot] = thing;
            self.set_bounds(slot, bounds);
            return slot;
        }
        let slot = self.things.len();
        if 4 * slot >= self.buckets.len() {
            self.buckets = alloc::vec![NONE; 2 * self.buckets.len()];
            self.layers.iter_mut().for_each(|layer| layer.count = 0);
            (0..slot).for_each(|slot| self.link(slot));
        }
        self.things.push(thing);
        self.places.push(Place { id, bounds, cell: Cell::of(&bounds), next: NONE });
        self.slot_by_id.insert_unique(scramble(id), (id, slot as u32), |each| scramble(each.0));
        self.link(slot);
        self.set_bounds(slot, bounds);
        slot
    }

    #[inline]
    pub(crate) fn set_bounds(&mut self, slot: usize, bounds: Bounds) {
        let cell = Cell::of(&bounds);
        self.places[slot].bounds = bounds;
        if cell != self.places[slot].cell {
            self.unlink(slot);
            self.places[slot].cell = cell;
            self.link(slot);
        }
        let (reach, size) = (&mut self.layers[cell.layer].reach, bounds.size());
        *reach = [0, 1, 2].map(|axis| reach[axis].max(size[axis]));
    }

    pub(crate) fn remove(&mut self, id: u64) -> Option<T> {
        let entry = self.slot_by_id.find_entry(scramble(id), |each| each.0 == id).ok()?;
        let ((_, slot), _) = entry.remove();
        let (slot, last) = (slot as usize, self.things.len() - 1);
        self.unlink(slot);
        if slot != last {
            let moved = self.places[last].id;
            self.unlink(last);
            self.places.swap(slot, last);
            self.link(slot);
            if let Some(entry) = self.slot_by_id.find_mut(scramble(moved), |each| each.0 == moved) {
                entry.1 = slot as u32;
            }
        }
        self.places.pop();
        Some(self.things.swap_remove(slot))
    }

    /// Keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.things.clear();
        self.places.clear();
        self.slot_by_id.clear();
        self.buckets.fill(NONE);
        self.layers = Default::default();
    }

    /// Visits the slot of everything that overlaps `bounds`, in no particular order.
    pub(crate) fn overlapping(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        if self.places.len() <= FEW {
            let places = self.places.iter().enumerate();
            return places
                .filter(|(_, place)| place.bounds.overlaps(bounds))
                .for_each(|(slot, _)| visit(slot));
        }
        for (layer, Layer { count, reach }) in self.layers.iter().enumerate() {
            if *count == 0 {
                continue;
            }
            let back =
                |axis: usize| (i64::from(bounds.min[axis]) - reach[axis]).max(i32::MIN.into());
            let first = Cell::index(layer, [0, 1, 2].map(back));
            let last = Cell::index(layer, bounds.max.map(i64::from));
            let cells: i64 =
                (0..3).map(|axis| i64::from(last[axis] - first[axis] + 1).max(0)).product();
            if cells > self.places.len() as i64 {
                (0..self.places.len())
                    .filter(|&slot| self.places[slot].cell.layer == layer)
                    .filter(|&slot| self.places[slot].bounds.overlaps(bounds))
                    .for_each(&mut visit);
                continue;
            }
            for x in first[0]..last[0] + 1 {
                for y in first[1]..last[1] + 1 {
                    for z in first[2]..last[2] + 1 {
                        self.overlapping_in(Cell { layer, index: [x, y, z] }, bounds, &mut visit);
                    }
                }
            }
        }
    }

    #[inline]
    fn overlapping_in(&self, cell: Cell, bounds: &Bounds, visit: &mut impl FnMut(usize)) {
        let mut slot = self.buckets[cell.bucket(self.buckets.len())];
        while slot != NONE {
            let place = &self.places[slot as usize];
            if place.bounds.overlaps(bounds) && place.cell == cell {
                visit(slot as usize);
            }
            slot = place.next;
        }
    }

    fn link(&mut self, slot: usize) {
        let place = &mut self.places[slot];
        let bucket = place.cell.bucket(self.buckets.len());
        place.next = core::mem::replace(&mut self.buckets[bucket], slot as u32);
        self.layers[place.cell.layer].count += 1;
    }

    fn unlink(&mut self, slot: usize) {
        let Place { cell, next, .. } = self.places[slot];
        self.layers[cell.layer].count -= 1;
        let bucket = cell.bucket(self.buckets.len());
        let mut before = self.buckets[bucket] as usize;
        if before == slot {
            self.buckets[bucket] = next;
            return;
        }
        while self.places[before].next as usize != slot {
            before = self.places[before].next as usize;
        }
        self.places[before].next = next;
    }
}

impl<T> Index<usize> for Roster<T> {
    type Output = T;

    fn index(&self, slot: usize) -> &T {
        &self.things[slot]
    }
}

impl<T> IndexMut<usize> for Roster<T> {
    fn index_mut(&mut self, slot: usize) -> &mut T {
        &mut self.things[slot]
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn finds_what_a_list_finds_through_adds_moves_and_removals() {
        let mut dice = Rng::from_stream(1, 0);
        let mut roll = |limit: i32| (dice.next_u64() % limit as u64) as i32;
        let (mut roster, mut list) = (Roster::new(), BTreeMap::new());
        let mut found_any = 0;
        for _ in 0..20_000 {
            let (spread, size) = (1 << (20 + 2 * roll(6)), 1 << (16 + roll(4) * roll(5)));
            let min = [0; 3].map(|_| roll(spread) - spread / 2);
            let bounds = Bounds { min, max: min.map(|each| each + roll(size)) };
            let id = (roll(400) as u64) << 40;
            match roll(4) {
                0 => assert_eq!(roster.remove(id), list.remove(&id).map(|_| id)),
                1 => {
                    let mut found = Vec::new();
                    roster.overlapping(&bounds, |slot| found.push(roster[slot]));
                    found.sort_unstable();
                    let overlaps = |(&id, each): (_, &Bounds)| each.overlaps(&bounds).then_some(id);
                    assert_eq!(found, list.iter().filter_map(overlaps).collect::<Vec<_>>());
                    found_any += found.len();
                }
                _ => {
                    roster.set(id, id, bounds);
                    list.insert(id, bounds);
                }
            }
        }
        assert!(found_any > 10_000);
    }
}
