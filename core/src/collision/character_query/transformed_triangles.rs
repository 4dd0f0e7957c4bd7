//! A direct-mapped cache of transformed triangles. Each character near a platform asks for its
//! triangles several times a tick, and rotating one costs far more than looking it up.

use alloc::vec::Vec;

use crate::collision::narrow_phase::Triangle;
use crate::collision::shapes::LevelData;
use crate::math::Transform;

const PLACEMENTS: usize = 32;
/// Placements are this many slots apart, which is more than a box takes.
const STRIDE: usize = 16;
const SLOTS: usize = PLACEMENTS * STRIDE;

/// Some geometry under one transform, as the cache knows it.
#[derive(Clone, Copy)]
pub(super) struct PlacedGeometry<'a> {
    parts: &'a LevelData,
    transform: &'a Transform,
    first_slot: usize,
    stamp: u64,
}

#[derive(Clone, Debug)]
pub(super) struct TransformedTriangles {
    /// A geometry's hash and its transform, and a stamp that stands for the two.
    placements: Vec<Option<(u64, Transform, u64)>>,
    last_stamp: u64,
    /// Each slot's stamp and item. No stamp is zero.
    keys: Vec<(u64, u32)>,
    triangles: Vec<Option<Triangle>>,
}

impl TransformedTriangles {
    pub(super) fn new() -> Self {
        Self {
            placements: alloc::vec![None; PLACEMENTS],
            last_stamp: 0,
            keys: alloc::vec![(0, 0); SLOTS],
            triangles: alloc::vec![None; SLOTS],
        }
    }

    /// Any `number` is correct. Placements that are in use together should have different ones.
    #[inline]
    pub(super) fn place<'a>(
        &mut self,
        number: usize,
        parts: &'a LevelData,
        transform: &'a Transform,
    ) -> PlacedGeometry<'a> {
        let known = &mut self.placements[number % PLACEMENTS];
        let stamp = match known {
            Some((hash, other, stamp)) if *hash == parts.hash && other == transform => *stamp,
            _ => {
                self.last_stamp += 1;
                known.insert((parts.hash, *transform, self.last_stamp)).2
            }
        };
        PlacedGeometry { parts, transform, first_slot: number % PLACEMENTS * STRIDE, stamp }
    }

    #[inline]
    pub(super) fn get(&mut self, placed: &PlacedGeometry<'_>, item: u32) -> &Triangle {
        let (slot, key) = ((placed.first_slot + item as usize) % SLOTS, (placed.stamp, item));
        let triangle = &mut self.triangles[slot];
        if core::mem::replace(&mut self.keys[slot], key) != key {
            *triangle = None;
        }
        triangle.get_or_insert_with(|| placed.triangle(item))
    }
}

impl PlacedGeometry<'_> {
    #[inline(never)]
    fn triangle(&self, item: u32) -> Triangle {
        match self.parts.geometry.unpacked.get(item as usize) {
            Some(triangle) => triangle.placed(self.transform),
            None => self.parts.geometry.make_triangle(item).placed(self.transform),
        }
    }
}
