//! The public queries: ray casts, shape casts, overlaps and closest points.
//!
//! Every query is total: a zero direction hits nothing, and a negative radius or distance is zero.

use alloc::vec::Vec;

use super::Space;
use super::overlay::{OverlapProbe, Overlay, Probe, RankedProbe};
use super::query_shape::{QueryKind, QueryShape, point_of, size_of};
use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::narrow_phase::Primitive;
use crate::collision::scene::{
    AllHits, BoxCast, ClosestHit, ColliderSet, Hit, HitCollector, HitQuery, Owner, PointQuery,
    ShapeCast, Substep,
};
use crate::collision::shapes::ColliderId;
use crate::math::units::{METRE, Unit};
use crate::math::{Fx, Vec3};

/// What a query may find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    pub(super) mask: u32,
    ignore: Option<u64>,
    triggers: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

impl Filter {
    /// Everything on every layer, except triggers.
    pub const ALL: Self = Self { mask: u32::MAX, ignore: None, triggers: false };

    /// Only the layers whose bits are set in `mask`.
    #[must_use]
    pub const fn layers(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Without the character and the moving collider that have this id. In a world, that is every
    /// part of the object.
    #[must_use]
    pub const fn ignoring(self, id: u64) -> Self {
        Self { ignore: Some(id), ..self }
    }

    /// With triggers too.
    #[must_use]
    pub const fn with_triggers(self) -> Self {
        Self { triggers: true, ..self }
    }

    pub(crate) fn ignores(self, id: u64) -> bool {
        self.ignore == Some(id)
    }
}

/// Clamps a distance to just past the world's diagonal, beyond which there is nothing to find.
fn reach_of(metres: Fx) -> i64 {
    size_of(metres).min(250_000 * METRE)
}

impl Space {
    /// The first thing on a ray, within `max_distance`. `direction` may have any length.
    ///
    /// A cast that starts inside something hits it at distance zero.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.cast_sphere(origin, Fx::ZERO, direction, max_distance, filter)
    }

    /// The first thing that a moving sphere touches.
    pub fn cast_sphere(
        &self,
        centre: Vec3,
        radius: Fx,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.cast(&QueryShape::sphere(centre, radius), direction, max_distance, filter)
    }

    /// The first thing that a moving capsule touches. `ends` are the centres of its caps.
    pub fn cast_capsule(
        &self,
        ends: [Vec3; 2],
        radius: Fx,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.cast(&QueryShape::capsule(ends, radius), direction, max_distance, filter)
    }

    /// The first thing that a shape touches as it moves, without turning, up to `max_distance`.
    ///
    /// A shape that starts inside something hits it at distance zero. A shape that starts only
    /// touching may move away, or along.
    #[doc(alias("shape cast", "sweep", "cast_box", "BoxCast"))]
    pub fn cast(
        &self,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        self.cast_with(&(), shape, direction, max_distance, filter)
    }

    pub(crate) fn cast_with(
        &self,
        overlay: &impl Overlay,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
    ) -> Option<Hit> {
        let mut closest = ClosestHit::new(reach_of(max_distance));
        self.collect_cast(overlay, shape, direction, filter, &mut closest);
        Some(self.named_by_owner(closest.hit()?, filter))
    }

    /// Replaces `hits` with the first touch of every collider on a shape's way, nearest first. The
    /// first of them is what [`cast`](Self::cast) gives.
    #[doc(alias("RaycastAll", "cast_ray_all"))]
    pub fn cast_all(
        &self,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
        hits: &mut Vec<Hit>,
    ) {
        self.cast_all_with(&(), shape, direction, max_distance, filter, hits);
    }

    pub(crate) fn cast_all_with(
        &self,
        overlay: &impl Overlay,
        shape: &QueryShape,
        direction: Vec3,
        max_distance: Fx,
        filter: Filter,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        let mut all = AllHits::new(reach_of(max_distance), hits);
        self.collect_cast(overlay, shape, direction, filter, &mut all);
        all.finish();
        hits.iter_mut().for_each(|hit| *hit = self.named_by_owner(*hit, filter));
    }

    /// The nearest surface within `max_distance` of a point. For a point inside solids, the way out
    /// of the one that it is deepest in.
    pub fn closest_point(&self, point: Vec3, max_distance: Fx, filter: Filter) -> Option<Hit> {
        let mut closest = ClosestHit::new(reach_of(max_distance));
        self.collect(&(), &PointQuery(point_of(point)), filter, &mut closest);
        Some(self.named_by_owner(closest.hit()?, filter))
    }

    /// [`overlap`](Self::overlap) for a sphere.
    pub fn overlap_sphere(&self, centre: Vec3, radius: Fx, filter: Filter, hits: &mut Vec<Hit>) {
        self.overlap(&QueryShape::sphere(centre, radius), filter, hits);
    }

    /// [`overlap`](Self::overlap) for a capsule. `ends` are the centres of its caps.
    pub fn overlap_capsule(
        &self,
        ends: [Vec3; 2],
        radius: Fx,
        filter: Filter,
        hits: &mut Vec<Hit>,
    ) {
        self.overlap(&QueryShape::capsule(ends, radius), filter, hits);
    }

    /// Replaces `hits` with one for each collider that a shape overlaps, in order of
    /// [`ColliderId`]. Each is that collider's deepest point.
    #[doc(alias("overlap_box", "OverlapBox"))]
    pub fn overlap(&self, shape: &QueryShape, filter: Filter, hits: &mut Vec<Hit>) {
        self.overlap_with(&(), shape, filter, hits);
    }

    pub(crate) fn overlap_with(
        &self,
        overlay: &impl Overlay,
        shape: &QueryShape,
        filter: Filter,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        let rank = |hit: &Hit| {
            let [point, normal] = [hit.point, hit.normal].map(|each| [each.x, each.y, each.z]);
            (hit.collider, hit.distance, point, normal, hit.tag)
        };
        let add = |hit: Hit| match hits.binary_search_by_key(&hit.collider, |each| each.collider) {
            Ok(same) if rank(&hit) < rank(&hits[same]) => hits[same] = hit,
            Ok(_) => {}
            Err(position) => hits.insert(position, hit),
        };
        let aabb = match shape.0 {
            QueryKind::Capsule(axis, radius) => {
                QuantizedAabb::of_line(axis.start, axis.end(), radius)
            }
            QueryKind::Box(query) => query.aabb().quantized(),
        };
        let mut probe = OverlapProbe { shape: &shape.0, mask: filter.mask, aabb, add };
        probe.add_colliders(&self.scene.level_colliders());
        self.each_kinematic(overlay, &aabb, filter, |colliders| probe.add_colliders(colliders));
        self.each_character(overlay, &aabb, filter, |owner, it| probe.add_capsule(owner, it));
        overlay.search(&mut probe);
        if filter.triggers {
            hits.sort_unstable_by_key(|hit| (self.owners_name(hit.collider), hit.collider));
            hits.iter_mut().for_each(|hit| hit.collider = self.owners_name(hit.collider));
        }
    }

    /// Reports an object's second collider under the object's own id, and not its complement.
    fn owners_name(&self, collider: ColliderId) -> ColliderId {
        let ColliderId::Moving(id) = collider else { return collider };
        let slot = self.scene.kinematics.slot(id);
        slot.map_or(collider, |slot| ColliderId::Moving(self.owner_of_kinematic(slot)))
    }

    fn owner_of_kinematic(&self, slot: usize) -> u64 {
        let kinematics = &self.scene.kinematics;
        if kinematics[slot].collider.is_second { !kinematics.id(slot) } else { kinematics.id(slot) }
    }

    fn named_by_owner(&self, mut hit: Hit, filter: Filter) -> Hit {
        if filter.triggers {
            hit.collider = self.owners_name(hit.collider);
        }
        hit
    }

    fn collect_cast(
        &self,
        overlay: &impl Overlay,
        shape: &QueryShape,
        direction: Vec3,
        filter: Filter,
        collector: &mut impl HitCollector,
    ) {
        let Some(direction) = Unit::of(direction) else { return };
        match shape.0 {
            QueryKind::Capsule(segment, radius) => {
                self.collect(overlay, &ShapeCast { segment, radius, direction }, filter, collector);
            }
            QueryKind::Box(shape) => {
                self.collect(overlay, &BoxCast { shape, direction }, filter, collector)
            }
        }
    }

    fn collect(
        &self,
        overlay: &impl Overlay,
        query: &impl HitQuery,
        filter: Filter,
        collector: &mut impl HitCollector,
    ) {
        let (mask, reach) = (filter.mask, collector.limit());
        collector.search(query, &self.scene.level_colliders(), mask);
        if self.scene.kinematics.len() + self.scene.characters.len() > 0 || !overlay.is_empty() {
            let aabb = query.aabb(collector.limit());
            let mut probe = RankedProbe { query, collector, mask, aabb, reach };
            self.each_kinematic(overlay, &aabb, filter, |colliders| probe.add_colliders(colliders));
            self.each_character(overlay, &aabb, filter, |owner, it| probe.add_capsule(owner, it));
            overlay.search(&mut probe);
        }
    }

    fn each_kinematic(
        &self,
        overlay: &impl Overlay,
        aabb: &QuantizedAabb,
        filter: Filter,
        mut visit: impl FnMut(&ColliderSet<'_>),
    ) {
        let kinematics = &self.scene.kinematics;
        kinematics.overlapping(aabb, |slot| {
            let kinematic = &kinematics[slot];
            let is_wanted = match kinematic.collider.is_trigger() {
                true => filter.triggers,
                false => !overlay.hides(kinematics.id(slot)),
            };
            if kinematic.is_enabled && is_wanted && !filter.ignores(self.owner_of_kinematic(slot)) {
                visit(&self.scene.kinematic_colliders(slot, Substep::START));
            }
        });
    }

    fn each_character(
        &self,
        overlay: &impl Overlay,
        aabb: &QuantizedAabb,
        filter: Filter,
        mut visit: impl FnMut(Owner, Primitive<'_>),
    ) {
        let characters = &self.scene.characters;
        self.scene.characters_near(aabb, filter.mask, |slot| {
            if !filter.ignores(characters.id(slot)) && !overlay.hides(characters.id(slot)) {
                visit(
                    self.scene.character_owner(slot),
                    Primitive::Capsule(&self.scene.proxy(slot).capsule()),
                );
            }
        });
    }
}
