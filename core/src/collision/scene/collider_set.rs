//! The level, or one kinematic collider, as a query meets it.

use super::hit::{Hit, Owner};
use super::hit_query::slack;
use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::narrow_phase::{ClosestPoints, OrientedBox, Primitive, Segment, Triangle};
use crate::collision::shapes::{Collider, ColliderId, Level, LevelData, UnpackedTriangles};
use crate::math::Transform;
use crate::math::units::Point;

/// 2 MiB, which holds what several hundred bodies lie on.
const CACHED_TRIANGLES: usize = 1 << 13;

/// The colliders of the level, or the parts of one kinematic collider, with their transform.
#[derive(Clone, Copy)]
pub(crate) struct ColliderSet<'a> {
    pub(crate) parts: &'a LevelData,
    pub(crate) transform: Transform,
    /// What its hits are reported as, or `None` for the level.
    pub(super) id: Option<ColliderId>,
    pub(super) disabled: &'a [u32],
}

impl ColliderSet<'_> {
    /// Whether a collider is switched on and on a layer in `mask`.
    pub(crate) fn has(&self, collider: u32, mask: u32) -> bool {
        self.parts.surfaces[collider as usize].is_in(mask)
            && self.disabled.binary_search(&collider).is_err()
    }

    /// Whether [`has`](Self::has) holds for every collider.
    pub(crate) const fn has_all(&self, mask: u32) -> bool {
        self.parts.layers & !mask == 0 && self.disabled.is_empty()
    }

    /// [`Geometry::primitive`](crate::collision::shapes::Geometry::primitive), through a cache if these
    /// are the level's colliders.
    #[inline(always)]
    pub(crate) fn primitive<'a>(
        &'a self,
        item: u32,
        cache: &mut UnpackedTriangles,
        buffer: &'a mut Option<Triangle>,
    ) -> Primitive<'a> {
        let geometry = &self.parts.geometry;
        if geometry.is_unpacked() || self.id.is_some() || item >= geometry.first_capsule {
            return geometry.primitive(item, buffer);
        }
        cache.prepare(self.parts, CACHED_TRIANGLES);
        Primitive::Triangle(buffer.insert(*cache.get(geometry, item)))
    }

    /// The same for any number, or `None` unless that is a triangle's item.
    #[inline(always)]
    pub(crate) fn triangle<'a>(
        &'a self,
        item: u32,
        cache: &mut UnpackedTriangles,
        buffer: &'a mut Option<Triangle>,
    ) -> Option<&'a Triangle> {
        let is_triangle = item < self.parts.geometry.first_capsule;
        match is_triangle.then(|| self.primitive(item, cache, buffer))? {
            Primitive::Triangle(triangle) => Some(triangle),
            Primitive::Capsule(_) => None,
        }
    }

    pub(crate) fn owner(&self, collider: u32) -> Owner {
        let id = self.id.unwrap_or(ColliderId::Level(collider));
        Owner { id, tag: self.parts.surfaces[collider as usize].tag }
    }

    /// Visits a hit for every primitive and solid that the capsule overlaps, in no particular order.
    pub(crate) fn overlaps(
        &self,
        segment: &Segment,
        radius: i64,
        mask: u32,
        mut visit: impl FnMut(Hit),
    ) {
        let (segment, geometry) = (segment.seen_from(&self.transform), &self.parts.geometry);
        let (start, end) = (segment.start, segment.end());
        let mut report = |collider: u32, ClosestPoints { distance, contact }: ClosestPoints| {
            if distance <= radius && self.has(collider, mask) {
                visit(Hit::new(self.owner(collider), &self.transform, &contact, distance - radius));
            }
        };
        geometry.overlapping(&QuantizedAabb::of_line(start, end, radius), |item| {
            let reach = |_| radius + slack(radius + segment.length);
            if geometry.packed(item).is_some_and(|it| it.is_beyond([start, end], reach)) {
                return;
            }
            let mut buffer = None;
            let primitive = geometry.primitive(item, &mut buffer);
            report(primitive.collider(), primitive.closest_points(&segment));
        });
        self.solid_exits(start, end, mask, report);
    }

    /// [`overlaps`](Self::overlaps) for a box.
    pub(crate) fn box_overlaps(&self, query: &OrientedBox, mask: u32, mut visit: impl FnMut(Hit)) {
        let (query, geometry) = (query.seen_from(&self.transform), &self.parts.geometry);
        let mut report = |collider: u32, ClosestPoints { distance, contact }: ClosestPoints| {
            visit(Hit::new(self.owner(collider), &self.transform, &contact, distance));
        };
        geometry.overlapping(&query.aabb().quantized(), |item| {
            let (collider, mut buffer) = (geometry.collider_of(item), None);
            if self.has(collider, mask)
                && !self.parts.is_solid(collider)
                && let Some(exit) = query.penetration(geometry.primitive(item, &mut buffer))
            {
                report(collider, exit);
            }
        });
        self.box_exits(&query, 0, mask, report);
    }

    /// [`solid_exits`](Self::solid_exits) for a box, and the solids whose gap from it is at most
    /// `max_gap`.
    pub(crate) fn box_exits(
        &self,
        query: &OrientedBox,
        max_gap: i64,
        mask: u32,
        mut visit: impl FnMut(u32, ClosestPoints),
    ) {
        let geometry = &self.parts.geometry;
        geometry.solid_bvh.overlapping(&query.aabb().quantized(), |item| {
            let collider = geometry.solids[item as usize].collider;
            if self.has(collider, mask)
                && let Some(exit) = self.parts.box_penetration(collider, query, max_gap)
            {
                visit(collider, exit);
            }
        });
    }

    /// Visits the minimum translation out of each solid that a segment enters, in no particular
    /// order. The segment is in the set's own coordinates.
    pub(crate) fn solid_exits(
        &self,
        start: Point,
        end: Point,
        mask: u32,
        mut visit: impl FnMut(u32, ClosestPoints),
    ) {
        let geometry = &self.parts.geometry;
        if geometry.solids.is_empty() {
            return;
        }
        geometry.solid_bvh.overlapping(&QuantizedAabb::of_line(start, end, 0), |item| {
            let solid = &geometry.solids[item as usize];
            if let Some(exit) = solid.exit(start, end).filter(|_| self.has(solid.collider, mask)) {
                visit(solid.collider, exit);
            }
        });
    }
}

impl Collider {
    /// This collider as a space would hold it, under `id` and at `transform`.
    pub(crate) fn placed(&self, id: u64, transform: Transform) -> ColliderSet<'_> {
        self.placed_as(ColliderId::Moving(id), transform)
    }

    pub(crate) fn placed_as(&self, id: ColliderId, transform: Transform) -> ColliderSet<'_> {
        ColliderSet { parts: &self.parts.0, transform, id: Some(id), disabled: &[] }
    }
}

impl Level {
    /// This level as a space would hold it, with the sorted `disabled` colliders switched off.
    pub(crate) fn without<'a>(&'a self, disabled: &'a [u32]) -> ColliderSet<'a> {
        ColliderSet { parts: &self.0, transform: Transform::IDENTITY, id: None, disabled }
    }
}
