//! Lets a query meet moving things somewhere else than the space has them, as a rewound query does.

use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::narrow_phase::{Capsule, ClosestPoints, Primitive};
use crate::collision::scene::{
    CharacterProxy, ClosestHit, ColliderSet, Hit, HitCollector, HitQuery, Owner,
};
use crate::collision::shapes::ColliderId;
use crate::collision::space::query_shape::QueryKind;
use crate::math::units::{METRE, Point, length_of};
use crate::math::{Fx, Transform, Vec3};

/// Added to a bounding sphere, so that rounding cannot cull a hit.
const MARGIN: i64 = METRE / 64;
/// A cast is tested only against the AABB of a larger bounding sphere.
const MAX_SPHERE_RADIUS: i64 = 32 * METRE;

/// Colliders that a query meets in place of some of the space's. `()` has none.
pub(crate) trait Overlay {
    fn is_empty(&self) -> bool;

    /// Whether to pass over this solid collider or character of the space's.
    fn hides(&self, id: u64) -> bool;

    /// Offers the overlay's own colliders to the query.
    fn search(&self, probe: &mut impl Probe);
}

impl Overlay for () {
    fn is_empty(&self) -> bool {
        true
    }

    fn hides(&self, _: u64) -> bool {
        false
    }

    fn search(&self, _: &mut impl Probe) {}
}

/// A query in progress.
pub(crate) trait Probe {
    /// False if nothing within this sphere can change the result.
    fn is_near(&self, centre: Vec3, radius: Fx) -> bool;

    /// Whether these colliders would stop a cast, which leaves the result as it is. True for an
    /// overlap.
    fn is_stopped_by(&self, colliders: &ColliderSet<'_>) -> bool;

    fn add_colliders(&mut self, colliders: &ColliderSet<'_>);

    fn add_capsule(&mut self, owner: Owner, capsule: Primitive<'_>);

    /// The layers that the query can find.
    fn mask(&self) -> u32;

    fn add_character(&mut self, id: u64, proxy: &CharacterProxy) {
        if proxy.surface.is_in(self.mask()) {
            let owner = Owner { id: ColliderId::Character(id), tag: proxy.surface.tag };
            self.add_capsule(owner, Primitive::Capsule(&proxy.capsule()));
        }
    }
}

fn bounding_sphere(centre: Vec3, radius: Fx) -> (Point, i64) {
    (Point::of(centre).clamped_to_world(), length_of(radius) + MARGIN)
}

/// A cast or a closest point.
pub(super) struct RankedProbe<'a, Q, C> {
    pub(super) query: &'a Q,
    pub(super) collector: &'a mut C,
    pub(super) mask: u32,
    /// Of every hit that is still wanted.
    pub(super) aabb: QuantizedAabb,
    /// The query's greatest distance, before any hit shortened it.
    pub(super) reach: i64,
}

impl<Q: HitQuery, C: HitCollector> Probe for RankedProbe<'_, Q, C> {
    fn is_near(&self, centre: Vec3, radius: Fx) -> bool {
        let (centre, radius) = bounding_sphere(centre, radius);
        let is_met = || {
            let sphere = Capsule::upright(centre, 0, radius);
            self.query.test(Primitive::Capsule(&sphere), self.collector.limit()).is_some()
        };
        self.aabb.overlaps(&QuantizedAabb::around(centre, Point::splat(radius)))
            && (radius > MAX_SPHERE_RADIUS || is_met())
    }

    fn is_stopped_by(&self, colliders: &ColliderSet<'_>) -> bool {
        let mut closest = ClosestHit::new(self.reach);
        closest.search(self.query, colliders, self.mask);
        closest.hit().is_some()
    }

    fn add_colliders(&mut self, colliders: &ColliderSet<'_>) {
        self.collector.search(self.query, colliders, self.mask);
    }

    fn add_capsule(&mut self, owner: Owner, capsule: Primitive<'_>) {
        self.collector.consider(self.query, owner, capsule);
    }

    fn mask(&self) -> u32 {
        self.mask
    }
}

/// An overlap, which gives `add` every hit.
pub(super) struct OverlapProbe<'a, F> {
    pub(super) shape: &'a QueryKind,
    pub(super) mask: u32,
    pub(super) aabb: QuantizedAabb,
    pub(super) add: F,
}

impl<F: FnMut(Hit)> Probe for OverlapProbe<'_, F> {
    fn is_near(&self, centre: Vec3, radius: Fx) -> bool {
        let (centre, radius) = bounding_sphere(centre, radius);
        self.aabb.overlaps(&QuantizedAabb::around(centre, Point::splat(radius)))
    }

    fn is_stopped_by(&self, _: &ColliderSet<'_>) -> bool {
        true
    }

    fn add_colliders(&mut self, colliders: &ColliderSet<'_>) {
        match self.shape {
            QueryKind::Capsule(axis, radius) => {
                colliders.overlaps(axis, *radius, self.mask, &mut self.add)
            }
            QueryKind::Box(query) => colliders.box_overlaps(query, self.mask, &mut self.add),
        }
    }

    fn add_capsule(&mut self, owner: Owner, capsule: Primitive<'_>) {
        let exit = match self.shape {
            QueryKind::Capsule(axis, radius) => {
                let ClosestPoints { distance, contact } = capsule.closest_points(axis);
                (distance <= *radius)
                    .then(|| ClosestPoints { distance: distance - radius, contact })
            }
            QueryKind::Box(query) => query.penetration(capsule),
        };
        if let Some(ClosestPoints { distance, contact }) = exit {
            (self.add)(Hit::new(owner, &Transform::IDENTITY, &contact, distance));
        }
    }

    fn mask(&self) -> u32 {
        self.mask
    }
}
