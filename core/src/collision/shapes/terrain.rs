//! Terrain: a large heightfield placed in a level, whose triangles are generated on demand.
//!
//! Queries descend the heightfield's quadtree as if it were part of the level's BVH. They meet the
//! same triangles, under the same AABBs and in the same order of item, as if all were stored. So
//! whether a heightfield is terrain affects speed and memory, and never a result.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use arrayvec::ArrayVec;

use super::error::LevelError;
use super::heightfield::{Block, Heightfield};
use super::pieces::{include, overlong_edge};
use crate::collision::broad_phase::{
    Aabb, Aabb8, BestFirstSearch, Bvh, EMPTY_AABB8, QuantizedAabb, SplatAabb, Split, WIDTH,
    set_lane,
};
use crate::collision::narrow_phase::LONGEST_EDGE;
use crate::math::Transform;
use crate::math::units::{METRE, Point};

/// A heightfield with its place in a level.
#[derive(Clone, Debug)]
pub(super) struct Terrain {
    pub(super) field: Arc<Heightfield>,
    transform: Transform,
    pub(super) collider: u32,
    /// The AABB of its triangles. Empty if every cell is a hole.
    pub(super) aabb: Aabb,
    /// The sorted numbers of the triangles with an edge over [`LONGEST_EDGE`], as on a tall cliff.
    /// The level stores these, cut into pieces.
    pub(super) long_triangles: Vec<u32>,
}

impl Terrain {
    /// Fails if a triangle is outside the world, or with the error of `on_long_triangle`.
    pub(super) fn new(
        field: &Arc<Heightfield>,
        transform: Transform,
        collider: u32,
        mut on_long_triangle: impl FnMut([Point; 3]) -> Result<(), LevelError>,
    ) -> Result<Self, LevelError> {
        let (aabb, long_triangles) = (Aabb::EMPTY, Vec::new());
        let mut terrain = Self { field: field.clone(), transform, collider, aabb, long_triangles };
        terrain.measure(field.root(), &mut on_long_triangle)?;
        terrain.long_triangles.sort_unstable();
        Ok(terrain)
    }

    /// Grows `aabb` and `long_triangles` over a block. Most blocks can add to neither, and are skipped.
    fn measure(
        &mut self,
        block: Block,
        on_long_triangle: &mut impl FnMut([Point; 3]) -> Result<(), LevelError>,
    ) -> Result<(), LevelError> {
        // The metre covers the rounding in a rotation.
        let may_be_long = self.field.longest_edge(block).length() > LONGEST_EDGE - METRE;
        if !may_be_long && self.aabb.contains(&self.block_aabb(block)) {
            return Ok(());
        } else if !block.is_leaf() {
            return self
                .field
                .children(block)
                .try_for_each(|it| self.measure(it, on_long_triangle));
        }
        let mut triangles = ArrayVec::<_, WIDTH>::new();
        let place = |sample| self.transform.point_out(sample);
        self.field
            .each_triangle_in(block, place, |number, corners| triangles.push((number, corners)));
        for (number, corners) in triangles {
            corners.into_iter().try_for_each(|corner| include(&mut self.aabb, corner))?;
            if may_be_long && overlong_edge(corners).is_some() {
                on_long_triangle(corners)?;
                self.long_triangles.push(number);
            }
        }
        Ok(())
    }

    /// The corners of a triangle, in the level's coordinates.
    pub(super) fn corners(&self, number: u32) -> [Point; 3] {
        self.field.triangle(number).map(|corner| self.transform.point_out(corner))
    }

    /// Holds every triangle of the block, in the level's coordinates.
    #[inline]
    fn block_aabb(&self, block: Block) -> Aabb {
        let Aabb { min, max } = self.field.aabb(block);
        if !self.transform.is_turned() {
            return Aabb { min: min + self.transform.origin, max: max + self.transform.origin };
        }
        let centre = self.transform.point_out((min + max).map(|sum| sum >> 1));
        let half = self.transform.extents_out((max - min).map(|size| (size >> 1) + 1));
        Aabb { min: centre - half, max: centre + half }
    }

    /// The block to start a search for `aabb` from.
    fn block_for(&self, aabb: &QuantizedAabb) -> Block {
        // A rotated triangle's AABB can overlap the query from several cells away.
        if self.transform.is_turned() {
            return self.field.root();
        }
        let (min, max) = aabb.corners();
        let origin = self.transform.origin;
        self.field.block_over(&Aabb { min: min - origin, max: max - origin })
    }
}

/// Consecutive triangles of one terrain, which take consecutive items. Only a long triangle ends a
/// run before its terrain ends.
#[derive(Clone, Copy, Debug)]
struct Run {
    first_item: u32,
    count: u32,
    /// The index of the terrain, and the number there of the run's first triangle.
    terrain: u32,
    first_triangle: u32,
    /// How many of the level's stored triangles come before the run.
    stored_before: u32,
}

/// Where the primitive of an item is.
pub(super) enum Location<'a> {
    /// At this index among the stored primitives.
    Stored(usize),
    /// In a terrain, under this number.
    Generated(&'a Terrain, u32),
}

/// Numbers the triangles of terrains among the stored ones, while a level is built.
#[derive(Default)]
pub(super) struct TerrainSetBuilder {
    terrains: Vec<(Terrain, Range<usize>)>,
    runs: Vec<Run>,
    generated: u32,
}

impl TerrainSetBuilder {
    /// Adds a terrain after `stored` stored triangles. `store` must store the pieces of a long
    /// triangle, and return how many triangles are stored then.
    pub(super) fn add(
        &mut self,
        terrain: &Terrain,
        mut stored: usize,
        mut store: impl FnMut([Point; 3]) -> usize,
    ) {
        if terrain.field.triangle_count() == 0 {
            return;
        }
        let (first_run, mut next) = (self.runs.len(), 0);
        for &long in &terrain.long_triangles {
            self.add_run(next..long, stored);
            (next, stored) = (long + 1, store(terrain.corners(long)));
        }
        self.add_run(next..2 * terrain.field.cell_count(), stored);
        self.terrains.push((terrain.clone(), first_run..self.runs.len()));
    }

    fn add_run(&mut self, triangles: Range<u32>, stored: usize) {
        if !triangles.is_empty() {
            let (count, stored_before) = (triangles.end - triangles.start, stored as u32);
            self.runs.push(Run {
                first_item: stored_before + self.generated,
                count,
                terrain: self.terrains.len() as u32,
                first_triangle: triangles.start,
                stored_before,
            });
            self.generated += count;
        }
    }

    /// `None` if no triangle is generated.
    pub(super) fn build(self, split: Split) -> Option<TerrainSet> {
        let Self { terrains, runs, .. } = self;
        let aabbs: Vec<_> = terrains.iter().map(|(it, _)| it.aabb.quantized()).collect();
        (!runs.is_empty()).then(|| TerrainSet { terrains, runs, bvh: Bvh::new(&aabbs, split) })
    }
}

/// The terrains of a level.
#[derive(Debug)]
pub(super) struct TerrainSet {
    /// Each with the range of its runs.
    terrains: Vec<(Terrain, Range<usize>)>,
    /// In order of item. Never empty.
    runs: Vec<Run>,
    /// Over the terrains.
    bvh: Bvh,
}

/// A block as a BVH node: the AABBs of its children, and a bit for each lane that is in use.
struct Node<T> {
    boxes: Aabb8,
    children: [T; WIDTH],
    lanes: u32,
}

impl<T: Copy> Node<T> {
    fn empty(filler: T) -> Self {
        Self { boxes: EMPTY_AABB8, children: [filler; WIDTH], lanes: 0 }
    }

    #[inline]
    fn push(&mut self, child: T, aabb: &QuantizedAabb) {
        let lane = self.lanes.trailing_ones() as usize % WIDTH;
        set_lane(&mut self.boxes, lane, aabb);
        self.children[lane] = child;
        self.lanes |= 1 << lane;
    }

    /// Calls `descend` for each child that could beat the search's best, the most promising first.
    fn best_first<S: BestFirstSearch>(&self, search: &mut S, mut descend: impl FnMut(&mut S, T)) {
        for (lane, score) in search.rank(&self.boxes) {
            if self.lanes >> lane & 1 != 0 && score <= search.best_score() {
                descend(search, self.children[lane]);
            }
        }
    }
}

impl TerrainSet {
    /// The first item that is generated. Before it, an item is its own index among the stored ones.
    pub(super) fn first_item(&self) -> usize {
        self.runs[0].first_item as usize
    }

    /// The item of the stored primitive with this index.
    pub(super) fn item_of_stored(&self, index: u32) -> u32 {
        let before = &self.runs[..self.runs.partition_point(|run| run.stored_before <= index)];
        before.last().map_or(index, |run| run.first_item + run.count + (index - run.stored_before))
    }

    /// For an item from [`first_item`](Self::first_item) on.
    pub(super) fn locate(&self, item: u32) -> Location<'_> {
        let run = &self.runs[self.runs.partition_point(|run| run.first_item <= item) - 1];
        let offset = item - run.first_item;
        match offset.checked_sub(run.count) {
            Some(after) => Location::Stored((run.stored_before + after) as usize),
            None => Location::Generated(
                &self.terrains[run.terrain as usize].0,
                run.first_triangle + offset,
            ),
        }
    }

    /// [`Bvh::leaves`] for the generated triangles.
    #[inline(never)]
    pub(super) fn leaves(&self, aabb: &QuantizedAabb, visit: &mut LeafVisitor<'_>) {
        self.bvh.overlapping(aabb, |index| {
            let (terrain, runs) = &self.terrains[index as usize];
            let tree = Quadtree { terrain, runs: &self.runs[runs.clone()] };
            tree.leaves(terrain.block_for(aabb), aabb, visit);
        });
    }

    /// [`Bvh::search`] for the generated triangles.
    #[inline(never)]
    pub(super) fn search(&self, search: &mut impl BestFirstSearch) {
        self.bvh.search(&mut SearchEachTerrain { set: self, search });
    }
}

type LeafVisitor<'a> = dyn FnMut(&Aabb8, &[u32; WIDTH], u32) + 'a;

/// One terrain's quadtree, seen as a BVH in the level's coordinates.
struct Quadtree<'a> {
    terrain: &'a Terrain,
    runs: &'a [Run],
}

impl Quadtree<'_> {
    /// `None` for a long triangle, whose pieces are in the level's BVH.
    #[inline]
    fn item_of(&self, number: u32) -> Option<u32> {
        let run =
            self.runs[..self.runs.partition_point(|run| run.first_triangle <= number)].last()?;
        let offset = number - run.first_triangle;
        (offset < run.count).then(|| run.first_item + offset)
    }

    fn leaf(&self, block: Block) -> Node<u32> {
        let (mut node, Terrain { field, transform, .. }) = (Node::empty(0), self.terrain);
        field.each_triangle_in(
            block,
            |sample| transform.point_out(sample),
            |number, corners| {
                if let Some(item) = self.item_of(number) {
                    node.push(item, &QuantizedAabb::of_triangle(corners));
                }
            },
        );
        node
    }

    fn leaves(&self, block: Block, aabb: &QuantizedAabb, visit: &mut LeafVisitor<'_>) {
        if !self.terrain.block_aabb(block).quantized().overlaps(aabb) {
            return;
        } else if !block.is_leaf() {
            return self.terrain.field.children(block).for_each(|it| self.leaves(it, aabb, visit));
        }
        let Node { boxes, children, lanes } = self.leaf(block);
        let lanes = lanes & SplatAabb::of(aabb).overlapping(&boxes);
        if lanes != 0 {
            visit(&boxes, &children, lanes);
        }
    }

    fn search<S: BestFirstSearch>(&self, block: Block, search: &mut S) {
        if block.is_leaf() {
            return self.leaf(block).best_first(search, S::visit);
        }
        let mut node = Node::empty(block);
        for child in self.terrain.field.children(block) {
            node.push(child, &self.terrain.block_aabb(child).quantized());
        }
        node.best_first(search, |search, child| self.search(child, search));
    }
}

/// Carries a search from the BVH over the terrains into each one's quadtree.
struct SearchEachTerrain<'a, S> {
    set: &'a TerrainSet,
    search: &'a mut S,
}

impl<S: BestFirstSearch> BestFirstSearch for SearchEachTerrain<'_, S> {
    type Ranking = S::Ranking;

    fn rank(&self, boxes: &Aabb8) -> S::Ranking {
        self.search.rank(boxes)
    }

    fn best_score(&self) -> i64 {
        self.search.best_score()
    }

    fn visit(&mut self, index: u32) {
        let (terrain, runs) = &self.set.terrains[index as usize];
        Quadtree { terrain, runs: &self.set.runs[runs.clone()] }
            .search(terrain.field.root(), self.search);
    }
}
