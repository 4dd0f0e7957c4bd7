//! A cache of the triangles that have been unpacked from one level, or generated from its terrain.
//!
//! A character or a body meets the same few triangles for many ticks. They are kept in a ring, first
//! in and first out, under a direct-mapped index that is far larger, so that few of them collide.

use alloc::vec::Vec;

use super::geometry::Geometry;
use super::level::LevelData;
use crate::collision::narrow_phase::Triangle;

const INDEX_BITS: u32 = 15;
/// Gives no item a place in the ring, since items are under 2^30.
const VACANT: u32 = u32::MAX;
/// The bounds of the ring: 256 KiB and 8 MiB.
const LEAST_TRIANGLES: usize = 1 << 10;
const MOST_TRIANGLES: usize = 1 << INDEX_BITS;

/// Takes no memory for a level that is kept unpacked.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnpackedTriangles {
    /// The level's.
    hash: u64,
    /// Each entry is an item XOR its place in the ring. So any other item finds a place past the end.
    index: Vec<u32>,
    ring: Vec<Triangle>,
    /// The item of each triangle in the ring.
    items: Vec<u32>,
    /// How long the ring may grow, and its next place to be replaced once it has.
    limit: usize,
    oldest: usize,
}

/// An item's entry in the index. Items that share one differ above their low [`INDEX_BITS`].
#[inline(always)]
const fn entry_of(item: u32) -> usize {
    (item.wrapping_add((item >> INDEX_BITS) * 0x4f1b) % (1 << INDEX_BITS)) as usize
}

impl UnpackedTriangles {
    /// Makes this a cache for `level`, with room for about `count` triangles or for more.
    #[inline]
    pub(crate) fn prepare(&mut self, level: &LevelData, count: usize) {
        if self.hash != level.hash || self.limit < count.clamp(1, MOST_TRIANGLES) {
            self.adapt(level, count);
        }
    }

    #[cold]
    fn adapt(&mut self, level: &LevelData, count: usize) {
        if self.hash != level.hash {
            self.items.drain(..).for_each(|item| self.index[entry_of(item)] = VACANT);
            self.ring.clear();
            (self.hash, self.oldest) = (level.hash, 0);
        }
        let count = count.clamp(LEAST_TRIANGLES, MOST_TRIANGLES).next_power_of_two();
        self.limit = self.limit.max(count);
        if !level.geometry.is_unpacked() {
            self.index.resize(1 << INDEX_BITS, VACANT);
            self.ring.reserve_exact(self.limit - self.ring.len());
            self.items.reserve_exact(self.limit - self.items.len());
        }
    }

    #[inline(always)]
    fn place_of(&self, item: u32) -> Option<usize> {
        let place = (*self.index.get(entry_of(item))? ^ item) as usize;
        (place < self.ring.len()).then_some(place)
    }

    /// An item's triangle, if the cache has it.
    #[inline(always)]
    pub(crate) fn peek(&self, item: u32) -> Option<&Triangle> {
        self.ring.get(self.place_of(item)?)
    }

    /// For a triangle's item that is not among the geometry's unpacked ones. The geometry is that of
    /// the level which the cache was [prepared](Self::prepare) for.
    #[inline(always)]
    pub(crate) fn get(&mut self, geometry: &Geometry, item: u32) -> &Triangle {
        let place = self.place_of(item).unwrap_or_else(|| self.insert(geometry, item));
        &self.ring[place]
    }

    #[cold]
    #[inline(never)]
    fn insert(&mut self, geometry: &Geometry, item: u32) -> usize {
        let mut place = self.ring.len();
        if place < self.limit {
            self.ring.push(geometry.make_triangle(item));
            self.items.push(item);
        } else {
            (place, self.oldest) = (self.oldest, (self.oldest + 1) & (self.limit - 1));
            let old = core::mem::replace(&mut self.items[place], item);
            if self.place_of(old) == Some(place) {
                self.index[entry_of(old)] = VACANT;
            }
            self.ring[place] = geometry.make_triangle(item);
        }
        self.index[entry_of(item)] = item ^ place as u32;
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::shapes::{Level, LevelBuilder, Shape, Surface};
    use crate::math::{Fx, Pose, Rng};

    /// Terrain with sixteen times as many triangles as the index has places.
    fn hills(rng: &mut Rng) -> Level {
        let heights: Vec<Fx> = (0..513 * 513).map(|_| rng.next_fx()).collect();
        let shape = Shape::heightfield(&heights, 513, [Fx::ONE; 2], &[]).unwrap();
        let mut level = LevelBuilder::new();
        level.add(&shape, Pose::IDENTITY, Surface::default()).unwrap();
        level.build()
    }

    #[test]
    fn the_cache_gives_each_items_own_triangle_as_it_wraps_grows_and_changes_level() {
        let (mut rng, mut cache, mut hits) = (Rng::new(1), UnpackedTriangles::default(), 0);
        let (levels, mut has_wrapped) = ([hills(&mut rng), hills(&mut rng)], false);
        for step in 0..60_000 {
            let level = &*levels[step / 15_000 % 2].0;
            cache.prepare(level, step / 10);
            let item = (rng.below(2 * 512 * 512) >> (step % 2 * 10)) as u32;
            has_wrapped |= cache.oldest > 0;
            hits += u32::from(cache.peek(item).is_some());
            assert_eq!(*cache.get(&level.geometry, item), level.geometry.make_triangle(item));
        }
        assert!(hits > 15_000 && has_wrapped, "{hits}");
        assert_eq!(cache.limit, 8192);
    }
}
