//! The candidate primitives around one character: what the broad phase has left for the narrow
//! phase.

mod drop_hit;
mod penetration;

use alloc::vec::Vec;

pub(crate) use self::drop_hit::DropRange;
pub(crate) use self::penetration::Penetration;
use super::level_triangles::{LevelTriangles, TriangleSource};
use super::one_sided::OneSidedFilter;
use super::transformed_triangles::TransformedTriangles;
use crate::collision::broad_phase::Aabb;
use crate::collision::narrow_phase::{Capsule, Primitive, Triangle, VerticalSegment};
use crate::collision::scene::{ColliderSet, Owner};
use crate::collision::shapes::{Geometry, TriangleBuffer};
use crate::math::Transform;

/// More than the rounding in any distance, in 2^-24 m. Culling leaves this margin, so it cannot
/// change a result.
const ROUNDING: i64 = 32;

/// Names a primitive until the next gather. Handles break ties, so their order depends on no BVH:
/// the level's triangles by index, then copied triangles, then capsules, both copied in order of
/// id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(pub(super) u32);

impl Handle {
    const NONE: Self = Self(u32::MAX);
    const FIRST_COPY: u32 = 1 << 30;
    const FIRST_CAPSULE: u32 = 1 << 31;

    /// The index among the level's triangles. Meaningless for a copy or a capsule.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The triangle, if this handle names one of `copies`.
    #[inline(always)]
    pub(super) fn copy_in(self, copies: &[Triangle]) -> Option<&Triangle> {
        copies.get(self.0.wrapping_sub(Self::FIRST_COPY) as usize)
    }

    pub(super) const fn is_copy(self) -> bool {
        self.0 >= Self::FIRST_COPY
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Candidates {
    /// Every copied triangle and capsule that overlaps this region has been gathered.
    pub(super) region: Aabb,
    /// The copied triangles, and then the level's triangles that were selected for the latest
    /// query.
    handles: Vec<Handle>,
    /// Triangles copied into the character's frame. Their `collider` is an index into `owners`.
    copies: Vec<Triangle>,
    transformed: TransformedTriangles,
    capsules: Vec<Capsule>,
    pub(super) owners: Vec<Owner>,
    /// Where the last sphere drop landed, with the longest axis and the radius that it selected
    /// for.
    last_drop: Option<(VerticalSegment, i64)>,
    /// The triangles that the same drop did not prove to be under the sphere. A penetration test
    /// there needs no others.
    uncleared: Vec<Handle>,
    /// Triangles whose face the sphere misses, each with an upper bound for a hit on its edges.
    edge_candidates: Vec<(i64, Handle)>,
    /// Buffers for gathering: the items of one BVH, and proxies as (id, slot).
    pub(super) items: Vec<u32>,
    pub(super) slots: Vec<(u64, usize)>,
    /// Whether anything gathered belongs to something that can move.
    pub(super) has_moving: bool,
    /// Whether the gather met a one-sided triangle, and so depends on the character's pose.
    pub(super) has_met_one_sided: bool,
}

impl Candidates {
    /// Reserves enough for dense scenes. A denser scene allocates once more.
    pub(crate) fn new() -> Self {
        Self {
            region: Aabb::EMPTY,
            handles: Vec::with_capacity(2048),
            copies: Vec::with_capacity(128),
            transformed: TransformedTriangles::new(),
            capsules: Vec::with_capacity(64),
            owners: Vec::with_capacity(192),
            last_drop: None,
            uncleared: Vec::with_capacity(2048),
            edge_candidates: Vec::with_capacity(1024),
            items: Vec::with_capacity(256),
            slots: Vec::with_capacity(64),
            has_moving: false,
            has_met_one_sided: false,
        }
    }

    #[inline]
    pub(super) fn start(&mut self, region: &Aabb) {
        (self.region, self.has_met_one_sided) = (*region, false);
        self.clear();
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.last_drop = None;
        self.handles.clear();
        self.copies.clear();
        self.capsules.clear();
        self.owners.clear();
    }

    /// Removes the level's triangles from the list, and returns the list for the next selection.
    #[inline(always)]
    pub(crate) fn for_selection(&mut self) -> &mut Vec<Handle> {
        self.handles.truncate(self.copies.len());
        &mut self.handles
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.handles.is_empty() && self.capsules.is_empty() && !self.has_met_one_sided
    }

    /// For when other triangles may block than did at the last sphere drop.
    pub(super) const fn forget_drop(&mut self) {
        self.last_drop = None;
    }

    /// Leaves out of `items` the one-sided triangles that do not block. `filter` is in the
    /// coordinates of `geometry`.
    #[inline(never)]
    pub(super) fn filter_items(&mut self, geometry: &Geometry, filter: &OneSidedFilter) {
        self.items.retain(|&item| {
            geometry.triangle(item, &mut None).is_none_or(|triangle| {
                self.has_met_one_sided |= triangle.is_one_sided;
                filter.is_blocked_by(triangle)
            })
        });
    }

    /// The same for the level's triangles in the latest selection.
    #[inline(never)]
    pub(super) fn filter_selection(
        &mut self,
        level: &mut impl TriangleSource,
        filter: &OneSidedFilter,
    ) {
        self.handles
            .retain(|&handle| handle.is_copy() || filter.is_blocked_by(level.of_level(handle)));
    }

    /// Whether every selected triangle blocks a capsule, whatever else it overlaps. Only for when
    /// nothing but the level's triangles was selected.
    #[inline]
    pub(crate) fn all_face(
        &self,
        level: &mut impl TriangleSource,
        axis: &VerticalSegment,
        radius: i64,
    ) -> bool {
        let ends = [axis.bottom, axis.bottom.raised(axis.length)];
        self.handles.iter().all(|&handle| level.of_level(handle).faces_all_of(ends, radius))
    }

    /// Copies the primitives that `items` names, in order. `number` tells this placement from others
    /// in a cache.
    pub(super) fn copy_items(
        &mut self,
        colliders: &ColliderSet<'_>,
        placement: &Transform,
        number: usize,
    ) {
        if self.items.is_empty() {
            return;
        }
        let placed = self.transformed.place(number, colliders.parts, placement);
        self.items.sort_unstable();
        for item in self.items.drain(..) {
            let (geometry, collider) = (&colliders.parts.geometry, self.owners.len() as u32);
            self.owners.push(colliders.owner(geometry.collider_of(item)));
            if let Some(capsule) = item.checked_sub(geometry.first_capsule) {
                let capsule = geometry.capsules[capsule as usize].placed(placement);
                self.capsules.push(Capsule { collider, ..capsule });
            } else {
                let index = self.copies.len();
                self.handles.push(Handle(Handle::FIRST_COPY + index as u32));
                self.copies.push(*self.transformed.get(&placed, item));
                self.copies[index].collider = collider;
            }
        }
    }

    pub(super) fn add_capsule(&mut self, capsule: Capsule, owner: Owner) {
        self.capsules.push(Capsule { collider: self.owners.len() as u32, ..capsule });
        self.owners.push(owner);
    }

    #[inline(always)]
    pub(super) fn primitive<'a>(
        &'a self,
        level: &'a LevelTriangles<'_>,
        handle: Handle,
        buffer: &'a mut TriangleBuffer,
    ) -> Primitive<'a> {
        match handle.0.checked_sub(Handle::FIRST_CAPSULE) {
            None => Primitive::Triangle(level.peek(&self.copies, handle, buffer)),
            Some(capsule) => Primitive::Capsule(&self.capsules[capsule as usize]),
        }
    }

    /// The owner of a copied triangle or a capsule.
    #[inline(always)]
    pub(super) fn owner_of_copy(&self, handle: Handle) -> Owner {
        let index = match handle.0.checked_sub(Handle::FIRST_CAPSULE) {
            None => self.copies[(handle.0 - Handle::FIRST_COPY) as usize].collider,
            Some(capsule) => self.capsules[capsule as usize].collider,
        };
        self.owners[index as usize]
    }
}
