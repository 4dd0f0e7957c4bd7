//! Caches the AABBs of the level's triangles around each character, packed to be tested eight at a
//! time.
//!
//! A cache lasts several ticks, which saves most BVH traversals. What a selection finds depends
//! only on its [`QueryVolume`], and never on where the cache lies or whether there is one, so a
//! cache is not state.

use alloc::vec::Vec;

use wide::i16x8;

use super::candidates::Handle;
use super::query_volume::{PackedAabb8, QueryVolume, STEP_BITS, aabb_of_steps, can_pack, packer};
use crate::collision::broad_phase::{Aabb, GRID_BITS, QuantizedAabb, WIDTH, children};
use crate::collision::scene::Scene;
use crate::math::units::{METRE, Point};
use crate::prefetch::prefetch_ahead;

const STEPS_A_METRE: i64 = METRE >> STEP_BITS;
/// Room to turn and to follow the ground in, in steps. More means more AABBs to test each time.
const PADDING: Point = Point::new(STEPS_A_METRE / 8, STEPS_A_METRE * 2 / 5, STEPS_A_METRE / 8);
/// A cache extends ahead by this many more moves like the present one, up to a metre.
const MOVES_AHEAD: i64 = 10;
/// A cache extends this many times as far if its last fill needed at most one block.
const SPARSE_REACH: i64 = 3;
/// Most caches need no more blocks. Holding these inline lets a large crowd read little memory, and
/// in order.
const INLINE_BLOCKS: usize = 2;
/// Where the level is denser than this, each selection traverses the BVH.
const MAX_BLOCKS: usize = 24;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Block {
    boxes: PackedAabb8,
    /// As the level's BVH numbers them.
    items: [u32; WIDTH],
}

impl Block {
    const EMPTY: Self = Self {
        boxes: [[i16x8::splat(i16::MAX); 3], [i16x8::splat(i16::MIN); 3]],
        items: [0; WIDTH],
    };

    /// Copies lane `from` of `boxes` into `lane`. Lanes must be filled in order.
    #[inline(always)]
    fn put(&mut self, lane: usize, item: u32, boxes: &PackedAabb8, from: usize) {
        if lane == 0 {
            self.boxes = Self::EMPTY.boxes;
        }
        self.items[lane] = item;
        for (own, new) in self.boxes.as_flattened_mut().iter_mut().zip(boxes.as_flattened()) {
            own.as_mut_array()[lane] = new.as_array()[from];
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct TriangleCache {
    /// What the cache covers, in steps of 2^-13 m.
    region: Aabb,
    /// The level's stamp and the layer mask that the cache was filled for.
    stamp: u64,
    mask: u32,
    /// Over [`MAX_BLOCKS`] if the blocks could not hold everything.
    block_count: u16,
    has_capsules: bool,
    inline_blocks: [Block; INLINE_BLOCKS],
}

/// A cache for each character slot. A cache that another character filled is still correct, only
/// slower.
#[derive(Clone, Debug, Default)]
pub(crate) struct TriangleCaches {
    triangle_caches: Vec<TriangleCache>,
    /// Used instead of a cache's inline blocks when those are too few. Memory is reserved for every
    /// slot, and stays untouched until it is needed.
    overflow_blocks: Vec<[Block; MAX_BLOCKS]>,
}

/// The character that asks for a selection.
#[derive(Clone, Copy)]
pub(crate) struct Requester<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) slot: usize,
    pub(crate) mask: u32,
    /// The character's move. With one, the cache follows the character and extends ahead. With
    /// none, it stays.
    pub(crate) travel: Option<&'a Point>,
}

impl TriangleCaches {
    pub(crate) fn invalidate(&mut self) {
        self.triangle_caches.iter_mut().for_each(|cache| cache.region = Aabb::EMPTY);
    }

    /// Prefetches a later slot's cache, since characters mostly move in the order of their slots.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, slot: usize) {
        prefetch_ahead(slot, self.triangle_caches.len(), |later| self.triangle_caches.get(later));
    }

    /// False only if none of the level's spheres and capsules is in `volume`.
    pub(crate) fn may_have_capsules(
        &mut self,
        requester: Requester<'_>,
        volume: &QueryVolume,
    ) -> bool {
        self.covering(requester, volume).is_none_or(|(cache, _)| cache.has_capsules)
    }

    /// Adds the level's triangles whose AABBs are in `volume`, in no particular order. True if the
    /// AABB of one of the level's spheres or capsules is there too.
    #[inline(always)]
    pub(crate) fn select(
        &mut self,
        requester: Requester<'_>,
        volume: &QueryVolume,
        selected: &mut Vec<Handle>,
    ) -> bool {
        let Some((cache, mut remaining)) = self.covering(requester, volume) else {
            return select_from_bvh(requester.scene, requester.mask, *volume, selected);
        };
        if remaining.is_empty() {
            return false;
        }
        let overlap_test = volume.overlap_test(&cache.region);
        // Eight blocks fill a word, so that reading the results takes one loop and not eight.
        while !remaining.is_empty() {
            let blocks;
            (blocks, remaining) = remaining.split_at(remaining.len().min(8));
            let mut lanes = blocks.iter().rev().fold(0, |lanes: u64, block| {
                lanes << WIDTH | u64::from(overlap_test(&block.boxes))
            });
            // A known count spares each handle a test of the list's capacity.
            selected.extend((0..lanes.count_ones()).map(|_| {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                Handle(blocks[lane / WIDTH].items[lane % WIDTH])
            }));
        }
        cache.has_capsules && drop_capsules(requester.scene, selected)
    }

    /// The requester's cache and its blocks, refilled if need be. `None` if they cannot hold all
    /// that is in `volume`.
    #[inline(always)]
    fn covering(
        &mut self,
        requester: Requester<'_>,
        volume: &QueryVolume,
    ) -> Option<(&TriangleCache, &[Block])> {
        let (Requester { scene, slot, mask, travel }, extent) = (requester, volume.extent());
        let is_there = match self.triangle_caches.get(slot) {
            Some(cache) => {
                cache.region.contains(&extent)
                    && cache.stamp == scene.level_stamp
                    && cache.mask == mask
            }
            None => false,
        };
        if !is_there {
            self.refill(scene, (slot, mask), (extent.min, extent.max), travel?);
        }
        let cache = &self.triangle_caches[slot];
        match cache.inline_blocks.get(..cache.block_count.into()) {
            Some(blocks) => Some((cache, blocks)),
            None => Some((cache, self.overflow_blocks.get(slot)?.get(..cache.block_count.into())?)),
        }
    }

    #[inline(never)]
    fn refill(
        &mut self,
        scene: &Scene,
        (slot, mask): (usize, u32),
        (min, max): (Point, Point),
        travel: &Point,
    ) {
        if slot >= self.triangle_caches.len() {
            let count = scene.characters.len().max(slot + 1);
            self.triangle_caches.resize(count, TriangleCache::NONE);
            self.overflow_blocks
                .reserve_exact(self.triangle_caches.capacity() - self.overflow_blocks.len());
        }
        let cache = &mut self.triangle_caches[slot];
        let scale = if cache.block_count <= 1 { SPARSE_REACH } else { 1 };
        let ahead = travel.map(|each| {
            scale * ((each >> STEP_BITS) * MOVES_AHEAD).clamp(-STEPS_A_METRE, STEPS_A_METRE)
        });
        cache.region = Aabb {
            min: min - PADDING + ahead.map(|each| each.min(0)),
            max: max + PADDING + ahead.map(|each| each.max(0)),
        };
        (cache.stamp, cache.mask, cache.has_capsules) = (scene.level_stamp, mask, false);
        if let Some(outside) = side_outside(&scene.level.0.geometry.aabb, &Aabb { min, max }) {
            (cache.region, cache.block_count) = (outside, 0);
        } else if can_pack(&cache.region) {
            cache.fill(scene, &mut self.overflow_blocks, slot);
        } else {
            // Too large to pack. An empty region makes the next move refill, so one long move does
            // not slow later ones.
            (cache.region, cache.block_count) = (Aabb::EMPTY, u16::MAX);
        }
    }
}

impl TriangleCache {
    const NONE: Self = Self {
        region: Aabb::EMPTY,
        stamp: 0,
        mask: 0,
        block_count: 0,
        has_capsules: false,
        inline_blocks: [Block::EMPTY; INLINE_BLOCKS],
    };

    fn fill(&mut self, scene: &Scene, overflow_blocks: &mut Vec<[Block; MAX_BLOCKS]>, slot: usize) {
        let level = scene.level_colliders();
        let (geometry, has_all) = (&level.parts.geometry, level.has_all(self.mask));
        let (pack, mut count) = (packer(&self.region), 0);
        geometry.leaves(&aabb_of_steps(&self.region), |boxes, items, lanes| {
            let boxes = pack(boxes);
            for lane in children(lanes) {
                let item = items[lane];
                if has_all || level.has(geometry.collider_of(item), self.mask) {
                    self.has_capsules |= item >= geometry.first_capsule;
                    let block = self.inline_blocks.get_mut(count / WIDTH).or_else(|| {
                        if overflow_blocks.len() <= slot {
                            overflow_blocks.resize(slot + 1, [Block::EMPTY; MAX_BLOCKS]);
                        }
                        overflow_blocks[slot].get_mut(count / WIDTH)
                    });
                    if let Some(block) = block {
                        block.put(count % WIDTH, item, &boxes, lane);
                    }
                    count += 1;
                }
            }
        });
        if count > INLINE_BLOCKS * WIDTH {
            overflow_blocks[slot][..INLINE_BLOCKS].copy_from_slice(&self.inline_blocks);
        }
        self.block_count = count.div_ceil(WIDTH).min(MAX_BLOCKS + 1) as u16;
    }
}

/// The whole half-space above or below the level, in steps, if `region` lies in one.
fn side_outside(level: &QuantizedAabb, region: &Aabb) -> Option<Aabb> {
    let [bottom, top] =
        [level.min[1], level.max[1]].map(|y| i64::from(y) >> (STEP_BITS - GRID_BITS));
    let (min, max) = (Point::splat(i64::MIN), Point::splat(i64::MAX));
    [Aabb { min, max: max.with_y(bottom - 2) }, Aabb { min: min.with_y(top + 2), max }]
        .into_iter()
        .find(|side| side.contains(region))
}

/// [`TriangleCaches::select`] with no cache. A volume too large to pack selects everything in its
/// extent.
#[inline(never)]
fn select_from_bvh(
    scene: &Scene,
    mask: u32,
    volume: QueryVolume,
    selected: &mut Vec<Handle>,
) -> bool {
    let (level, extent) = (scene.level_colliders(), volume.extent());
    let (geometry, has_all) = (&level.parts.geometry, level.has_all(mask));
    let test = can_pack(&extent).then(|| (packer(&extent), volume.overlap_test(&extent)));
    geometry.leaves(&aabb_of_steps(&extent), |boxes, items, lanes| {
        let near =
            test.as_ref().map_or(lanes, |(pack, overlap_test)| lanes & overlap_test(&pack(boxes)));
        for item in children(near).map(|lane| items[lane]) {
            if has_all || level.has(geometry.collider_of(item), mask) {
                selected.push(Handle(item));
            }
        }
    });
    !geometry.capsules.is_empty() && drop_capsules(scene, selected)
}

/// Removes the level's capsules, which the BVH numbers after its triangles. True if there were any.
#[inline(never)]
fn drop_capsules(scene: &Scene, selected: &mut Vec<Handle>) -> bool {
    let (count, triangles) = (selected.len(), scene.level.0.geometry.first_capsule);
    selected.retain(|handle| handle.0 < triangles || handle.is_copy());
    selected.len() < count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::narrow_phase::VerticalSegment;
    use crate::collision::shapes::{LevelBuilder, Shape, Surface};
    use crate::math::{Fx, Pose, Quat, Rng, Vec3};

    /// Boxes and spheres on two layers, from sparse at the rim to denser than a cache holds in the
    /// middle.
    fn cluttered_scene(rng: &mut Rng) -> Scene {
        let mut level = LevelBuilder::new();
        for index in 0..400 {
            let spread = if index < 60 { 1 } else { 12 };
            let mut vector = |scale| Vec3::ONE.map(|_| (rng.next_fx() - Fx::HALF) * scale);
            let size = vector(3).abs() + Vec3::ONE / 10;
            let pose =
                Pose::new(vector(2 * spread), Quat::from_euler_degrees(vector(index % 2 * 360)));
            let shape = if index % 9 == 0 { Shape::sphere(size.x) } else { Shape::cuboid(size) };
            level.add(&shape.unwrap(), pose, Surface::new(index as u8 % 3 / 2, 0)).unwrap();
        }
        Scene::new(level.build())
    }

    #[test]
    fn a_selection_misses_nothing_near_and_does_not_depend_on_the_cache() {
        let mut rng = Rng::new(1);
        let mut scene = cluttered_scene(&mut rng);
        let (mut triangle_caches, mut bottom, mut travel) =
            (TriangleCaches::default(), Point::ZERO, Point::ZERO);
        let (mut blocks_seen, mut touched) = ([0; MAX_BLOCKS + 2], 0);
        for step in 0..4000 {
            let mut roll = |limit: i64| rng.below(2 * limit as u64) as i64 - limit;
            if step % 20 == 0 {
                let spread = METRE << (step / 20 % 5);
                bottom = Point::new(roll(spread), roll(spread), roll(spread));
                travel = Point::new(roll(METRE / 8), roll(METRE / 8), roll(METRE / 8));
                scene.set_level_collider_enabled(step / 40, step % 40 == 0);
            }
            bottom = bottom + travel;
            let size = if step % 50 == 0 { 3 * METRE } else { METRE / 2 };
            let (axis, reach) =
                (VerticalSegment { bottom, length: size + roll(size) }, size + roll(size));
            let (scene, mask) = (&scene, if step % 70 < 60 { u32::MAX } else { 1 });
            let (mut selected, mut direct) = (Vec::new(), Vec::new());
            let requester = Requester { scene, slot: 0, mask, travel: Some(&travel) };
            let has_capsules = triangle_caches.select(
                requester,
                &QueryVolume::around(&axis, reach),
                &mut selected,
            );
            assert_eq!(
                has_capsules,
                select_from_bvh(scene, mask, QueryVolume::around(&axis, reach), &mut direct)
            );
            selected.sort_unstable();
            direct.sort_unstable();
            assert_eq!(selected, direct, "step {step}");
            blocks_seen[usize::from(triangle_caches.triangle_caches[0].block_count)
                .min(MAX_BLOCKS + 1)] += 1;

            let (level, geometry) = (scene.level_colliders(), &scene.level.0.geometry);
            let around = QuantizedAabb::of_line(bottom, bottom.raised(axis.length), reach + METRE);
            geometry.overlapping(&around, |item| {
                let mut buffer = None;
                let primitive = geometry.primitive(item, &mut buffer);
                if level.has(primitive.collider(), mask)
                    && primitive.distance_within(&axis, reach).is_some()
                {
                    let is_capsule = item >= geometry.first_capsule;
                    assert!(
                        if is_capsule { has_capsules } else { selected.contains(&Handle(item)) },
                        "step {step}"
                    );
                    touched += 1;
                }
            });
        }
        let kinds = [0, 1, INLINE_BLOCKS + 1, 9, MAX_BLOCKS + 1];
        assert!(
            touched > 10_000 && kinds.iter().all(|&kind| blocks_seen[kind] > 0),
            "{blocks_seen:?}"
        );
    }
}
