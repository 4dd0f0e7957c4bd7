//! The closest-hit and all-hits collectors, and the traversal that feeds them.

use alloc::vec::Vec;

use super::collider_set::ColliderSet;
use super::hit::{Hit, Owner};
use super::hit_query::{HitQuery, NodeFilter};
use crate::collision::broad_phase::{Aabb8, BestFirstSearch};
use crate::collision::narrow_phase::Primitive;
use crate::collision::shapes::ColliderId;
use crate::math::Transform;
use crate::math::units::length_of;

/// The order of hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// In 2^-24 m.
    distance: i64,
    /// A solid's inside comes before a surface.
    is_surface: bool,
    collider: ColliderId,
    /// The primitive's item, or the solid's collider. Under 2^31.
    item: u32,
}

impl Rank {
    /// The rank of a hit that [`AllHits`] holds.
    fn of(&Hit { distance, collider, feature, .. }: &Hit) -> Self {
        let (is_surface, item) = (feature & 1 != 0, feature >> 1);
        Self { distance: length_of(distance), is_surface, collider, item }
    }

    fn feature(self) -> u32 {
        self.item << 1 | u32::from(self.is_surface)
    }
}

pub(crate) trait HitCollector: Sized {
    /// The distance beyond which no hit is wanted.
    fn limit(&self) -> i64;

    /// The same for one collider.
    #[inline(always)]
    fn limit_for(&self, _: impl FnOnce() -> ColliderId) -> i64 {
        self.limit()
    }

    fn offer(&mut self, rank: Rank, hit: impl FnOnce() -> Hit);

    fn search(&mut self, query: &impl HitQuery, colliders: &ColliderSet<'_>, mask: u32) {
        let query = query.seen_from(&colliders.transform);
        query.hits_from_inside(colliders, mask, |item, distance, contact| {
            let owner = colliders.owner(item);
            let rank = Rank { distance, is_surface: false, collider: owner.id, item };
            self.offer(rank, || Hit::new(owner, &colliders.transform, &contact, distance));
        });
        let geometry = &colliders.parts.geometry;
        let node_filter = query.node_filter(self.limit(), &geometry.aabb);
        geometry.search(&mut SetTraversal {
            collector: self,
            query: &query,
            node_filter: &node_filter,
            colliders,
            mask,
        });
    }

    /// Tests a primitive in world coordinates that is the whole of its collider, as a character's
    /// capsule is.
    fn consider(&mut self, query: &impl HitQuery, owner: Owner, primitive: Primitive<'_>) {
        if let Some((distance, contact)) = query.test(primitive, self.limit()) {
            let rank = Rank { distance, is_surface: true, collider: owner.id, item: 0 };
            self.offer(rank, || Hit::new(owner, &Transform::IDENTITY, &contact, distance));
        }
    }
}

pub(crate) struct ClosestHit {
    limit: i64,
    found: Option<(Rank, Hit)>,
}

impl ClosestHit {
    pub(crate) const fn new(limit: i64) -> Self {
        Self { limit, found: None }
    }

    pub(crate) fn hit(&self) -> Option<Hit> {
        self.found.map(|(_, hit)| hit)
    }
}

impl HitCollector for ClosestHit {
    fn limit(&self) -> i64 {
        self.limit
    }

    fn offer(&mut self, rank: Rank, hit: impl FnOnce() -> Hit) {
        if self.found.as_ref().is_none_or(|(closest, _)| rank < *closest) {
            (self.limit, self.found) = (rank.distance, Some((rank, hit())));
        }
    }
}

/// Keeps each collider's closest hit, in the caller's memory.
pub(crate) struct AllHits<'a> {
    limit: i64,
    /// In order of collider.
    hits: &'a mut Vec<Hit>,
}

impl<'a> AllHits<'a> {
    /// `hits` is empty.
    pub(crate) const fn new(limit: i64, hits: &'a mut Vec<Hit>) -> Self {
        Self { limit, hits }
    }

    fn find(&self, collider: ColliderId) -> Result<usize, usize> {
        self.hits.binary_search_by_key(&collider, |hit| hit.collider)
    }

    /// Leaves the hits in order of rank.
    pub(crate) fn finish(self) {
        self.hits.sort_unstable_by_key(Rank::of);
        self.hits.iter_mut().for_each(|hit| hit.feature = 0);
    }
}

impl HitCollector for AllHits<'_> {
    fn limit(&self) -> i64 {
        self.limit
    }

    fn limit_for(&self, collider: impl FnOnce() -> ColliderId) -> i64 {
        self.find(collider()).map_or(self.limit, |index| length_of(self.hits[index].distance))
    }

    fn offer(&mut self, rank: Rank, hit: impl FnOnce() -> Hit) {
        let hit = || Hit { feature: rank.feature(), ..hit() };
        match self.find(rank.collider) {
            Ok(same) if rank < Rank::of(&self.hits[same]) => self.hits[same] = hit(),
            Ok(_) => {}
            Err(position) => self.hits.insert(position, hit()),
        }
    }
}

struct SetTraversal<'a, C, Q, F> {
    collector: &'a mut C,
    query: &'a Q,
    node_filter: &'a F,
    colliders: &'a ColliderSet<'a>,
    mask: u32,
}

impl<C: HitCollector, Q: HitQuery, F: NodeFilter> BestFirstSearch for SetTraversal<'_, C, Q, F> {
    type Ranking = F::Ranking;

    #[inline(always)]
    fn rank(&self, boxes: &Aabb8) -> F::Ranking {
        self.node_filter.rank(boxes)
    }

    fn best_score(&self) -> i64 {
        self.collector.limit()
    }

    fn visit(&mut self, item: u32) {
        let (colliders, geometry) = (self.colliders, &self.colliders.parts.geometry);
        let collider = geometry.collider_of(item);
        let owner = || colliders.owner(collider);
        if colliders.has(collider, self.mask)
            && let limit = self.collector.limit_for(|| owner().id)
            && let Some((distance, contact)) = match geometry.packed(item) {
                Some(triangle) => self.query.test_packed(triangle, limit),
                None => self.query.test(geometry.primitive(item, &mut None), limit),
            }
        {
            let rank = Rank { distance, is_surface: true, collider: owner().id, item };
            self.collector
                .offer(rank, || Hit::new(owner(), &colliders.transform, &contact, distance));
        }
    }
}
