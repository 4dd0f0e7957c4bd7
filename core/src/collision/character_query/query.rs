//! Gathers the primitives around one character, in the character's frame, in which up is +y.

use super::candidates::{Candidates, DropRange, Handle, Penetration};
use super::level_triangles::LevelTriangles;
use super::one_sided::{OneSidedFilter, Viewpoint};
use super::query_volume::QueryVolume;
use super::triangle_cache::{Requester, TriangleCaches};
use crate::collision::broad_phase::{Aabb, QuantizedAabb};
use crate::collision::narrow_phase::{Capsule, ClosestPoints, DropHit, Primitive, VerticalSegment};
use crate::collision::scene::{
    BodyView, CharacterProxy, ColliderSet, KinematicCollider, Owner, Scene, Substep,
};
use crate::collision::shapes::{ColliderId, TriangleBuffer, UnpackedTriangles};
use crate::math::Transform;
use crate::math::units::{METRE, Point, Unit};

/// Which other characters are obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CharacterFilter {
    All,
    /// All, but with no skin toward those that stand on this character's head, which would
    /// otherwise pin it. They regain the gap when they next move.
    IgnoreSkinOnTop,
    /// Only those that the character did not overlap at first, so that it can walk out of a pile.
    NotOverlapping,
    Only(u64),
    None,
}

/// Which moving things are obstacles. The level always is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ObstacleFilter {
    /// When in their pending moves the kinematic colliders are tested. `None` ignores them.
    pub(crate) kinematics: Option<Substep>,
    pub(crate) characters: CharacterFilter,
}

impl ObstacleFilter {
    pub(crate) const ALL: Self =
        Self { kinematics: Some(Substep::START), characters: CharacterFilter::All };
    pub(crate) const LEVEL: Self = Self { kinematics: None, characters: CharacterFilter::None };
}

/// The collision queries of one character during one move.
pub(crate) struct CharacterQuery<'a> {
    scene: &'a Scene,
    level: LevelTriangles<'a>,
    candidates: &'a mut Candidates,
    spare_candidates: &'a mut Candidates,
    triangle_caches: &'a mut TriangleCaches,
    /// The move under way, so that the triangle cache can extend ahead of it. `None` keeps the
    /// cache where it is.
    pub(crate) travel: Option<Point>,
    /// The character's slot in the scene.
    slot: usize,
    /// The character as it was at first, in the world's frame.
    pub(crate) proxy: &'a CharacterProxy,
    /// The character's frame, if it is tilted.
    pub(crate) transform: Option<&'a Transform>,
    filter: ObstacleFilter,
    /// `None` unless a collider may be one-sided.
    one_sided: Option<OneSidedFilter>,
    /// The AABB of every region gathered so far.
    searched: Aabb,
}

impl<'a> CharacterQuery<'a> {
    pub(crate) fn new(
        scene: &'a Scene,
        [candidates, spare_candidates]: &'a mut [Candidates; 2],
        (triangle_caches, unpacked): (&'a mut TriangleCaches, &'a mut UnpackedTriangles),
        (slot, proxy): (usize, &'a CharacterProxy),
        transform: Option<&'a Transform>,
    ) -> Self {
        (candidates.region, candidates.has_moving) = (Aabb::EMPTY, false);
        let level = LevelTriangles::new(&scene.level.0.geometry, unpacked);
        Self {
            scene,
            level,
            candidates,
            spare_candidates,
            triangle_caches,
            travel: Some(Point::ZERO),
            slot,
            proxy,
            transform,
            filter: ObstacleFilter::ALL,
            one_sided: None,
            searched: Aabb::EMPTY,
        }
    }

    pub(crate) const fn filter(&self) -> ObstacleFilter {
        self.filter
    }

    pub(crate) fn set_filter(&mut self, filter: ObstacleFilter) {
        self.filter = filter;
        self.invalidate();
    }

    #[inline(always)]
    pub(crate) const fn one_sided(&self) -> Option<&OneSidedFilter> {
        self.one_sided.as_ref()
    }

    /// Decides anew which one-sided triangles block. Earlier handles may become invalid.
    pub(crate) fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        let substep = self.filter.kinematics.unwrap_or(Substep::START);
        if self
            .one_sided
            .as_ref()
            .is_some_and(|it| (it.viewpoint, it.substep) == (viewpoint, substep))
        {
            return;
        }
        let (mut filter, mask) = (OneSidedFilter::new(viewpoint, substep), self.proxy.mask);
        filter.survey(&self.scene.level_colliders(), mask);
        if self.scene.had_one_sided_kinematic {
            let bodies = self.body_view(substep);
            self.kinematics_near(&filter.aabb(), &bodies, |slot| {
                filter.survey(&self.kinematic_colliders(slot, substep, &bodies), mask)
            });
        }
        self.one_sided = Some(filter);
        self.candidates.forget_drop();
        if self.candidates.has_met_one_sided {
            self.invalidate();
        }
    }

    /// Makes the next [`ensure_gathered`](Self::ensure_gathered) gather.
    pub(crate) const fn invalidate(&mut self) {
        self.candidates.region = Aabb::EMPTY;
    }

    /// Whether the last gather found nothing, and none of the level is in `volume`. One-sided
    /// triangles count, since a move may come round to their fronts.
    pub(crate) fn is_empty(&mut self, volume: &QueryVolume) -> bool {
        self.select_both_sides(volume);
        self.candidates.is_empty()
    }

    /// [`is_empty`](Self::is_empty) for the region just gathered, without a selection's margins.
    #[cold]
    pub(crate) fn is_region_empty(&self, region: &Aabb) -> bool {
        let (level, mut is_region_empty) =
            (self.scene.level_colliders(), self.candidates.is_empty());
        let geometry = &level.parts.geometry;
        if is_region_empty && self.transform.is_none() {
            geometry.overlapping(&region.quantized(), |item| {
                is_region_empty &= !level.has(geometry.collider_of(item), self.proxy.mask);
            });
        }
        is_region_empty
    }

    /// Whether anything gathered belongs to a moving collider or a character.
    pub(crate) fn has_moving(&self) -> bool {
        self.candidates.has_moving
    }

    /// Whether a moving collider or another character is near `region`, without gathering.
    pub(crate) fn has_moving_near(&mut self, region: &Aabb) -> bool {
        self.searched = self.searched.union(region);
        self.scene.may_have_moving(self.proxy.mask)
            && self.scene.has_moving_in(self.slot, self.proxy.mask, &self.in_world(region))
    }

    /// The AABB of every place where this query has looked for things that move.
    pub(crate) fn searched(&self) -> QuantizedAabb {
        // The margin is for the rounding in a tilted frame.
        self.in_world(&self.searched.grown(Point::splat(METRE / 256)))
    }

    /// Whether a gathered character is on this one's head.
    pub(crate) fn has_character_on_top(&self) -> bool {
        self.candidates.owners.iter().any(|owner| {
            let ColliderId::Character(id) = owner.id else { return false };
            self.scene
                .characters
                .slot(id)
                .is_some_and(|slot| self.scene.proxy(slot).is_on_top_of(self.proxy))
        })
    }

    /// Makes sure that everything in `region` is gathered. Earlier handles may become invalid.
    #[inline]
    pub(crate) fn ensure_gathered(&mut self, region: &Aabb) {
        if !self.candidates.region.contains(region) {
            self.gather(region);
        }
    }

    /// Runs queries in some other region, and leaves earlier handles valid.
    pub(crate) fn with_spare_candidates<T>(
        &mut self,
        region: &Aabb,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (travel, is_covered) = (self.travel.take(), self.candidates.region.contains(region));
        if !is_covered {
            core::mem::swap(&mut self.candidates, &mut self.spare_candidates);
            self.gather(region);
        }
        let answer = ask(self);
        if !is_covered {
            core::mem::swap(&mut self.candidates, &mut self.spare_candidates);
        }
        self.travel = travel;
        answer
    }

    #[inline(always)]
    fn in_world(&self, region: &Aabb) -> QuantizedAabb {
        let aabb = region.quantized();
        match self.transform {
            None => aabb,
            Some(transform) => transform.aabb_out(&aabb),
        }
    }

    fn placement_of(&self, transform: &Transform) -> Transform {
        self.transform.map_or(*transform, |own| own.transform_in(transform))
    }

    fn gather(&mut self, region: &Aabb) {
        self.candidates.start(region);
        self.searched = self.searched.union(region);
        if self.transform.is_some() || self.may_have_capsules(region) {
            self.gather_level(&self.in_world(region));
        }
        let static_count = self.candidates.owners.len();
        if let Some(substep) = self.filter.kinematics.filter(|_| self.scene.kinematics.len() > 0) {
            self.gather_kinematics(&self.in_world(region), substep);
        }
        if self.filter.characters != CharacterFilter::None
            && self.scene.character_layers & self.proxy.mask != 0
        {
            self.gather_characters(&self.in_world(region));
        }
        self.candidates.has_moving = self.candidates.owners.len() > static_count;
    }

    fn may_have_capsules(&mut self, region: &Aabb) -> bool {
        let (scene, slot, mask, travel) =
            (self.scene, self.slot, self.proxy.mask, self.travel.as_ref());
        !scene.level.0.geometry.capsules.is_empty()
            && self.triangle_caches.may_have_capsules(
                Requester { scene, slot, mask, travel },
                &QueryVolume::new(region.min, region.max, 0),
            )
    }

    /// Copies the level's primitives that cannot be used in place: capsules, and in a tilted frame
    /// triangles too.
    #[inline(never)]
    fn gather_level(&mut self, region: &QuantizedAabb) {
        let (colliders, mask) = (self.scene.level_colliders(), self.proxy.mask);
        let geometry = &colliders.parts.geometry;
        let usable_in_place = if self.transform.is_some() { 0 } else { geometry.first_capsule };
        geometry.overlapping(region, |item| {
            if item >= usable_in_place && colliders.has(geometry.collider_of(item), mask) {
                self.candidates.items.push(item);
            }
        });
        if let Some(filter) = &self.one_sided {
            self.candidates.filter_items(geometry, filter);
        }
        let placement = self.placement_of(&Transform::IDENTITY);
        self.candidates.copy_items(&colliders, &placement, self.scene.kinematics.len());
    }

    /// Selects the level's triangles that matter to one query.
    #[inline(always)]
    fn select(&mut self, volume: &QueryVolume) {
        self.select_both_sides(volume);
        if let Some(filter) = &self.one_sided {
            self.candidates.filter_selection(&mut self.level, filter);
        }
    }

    #[inline(always)]
    fn select_both_sides(&mut self, volume: &QueryVolume) {
        if self.transform.is_none() {
            let (scene, slot, mask, travel) =
                (self.scene, self.slot, self.proxy.mask, self.travel.as_ref());
            self.triangle_caches.select(
                Requester { scene, slot, mask, travel },
                volume,
                self.candidates.for_selection(),
            );
        }
    }

    pub(crate) fn kinematic(&self, id: u64) -> Option<&'a KinematicCollider> {
        self.scene.kinematics.get(id)
    }

    /// Visits the blocking kinematic colliders near a region of the world, in no particular order.
    pub(crate) fn blockers_near(
        &self,
        region: &QuantizedAabb,
        mut visit: impl FnMut(&KinematicCollider),
    ) {
        let bodies = self.body_view(Substep::START);
        self.kinematics_near(region, &bodies, |slot| visit(&self.scene.kinematics[slot]));
    }

    /// Whether the lower cap could go straight between two centres in the world, other characters
    /// aside.
    pub(crate) fn is_clear_between(&self, from: Point, to: Point) -> bool {
        self.scene.is_clear_between(from, to, (self.scene.characters.id(self.slot), self.proxy))
    }

    fn body_view(&self, substep: Substep) -> BodyView {
        self.scene.body_lag.view(self.scene.characters.id(self.slot), substep)
    }

    /// Visits the slots of the blocking kinematic colliders near a region of the world, in no
    /// particular order.
    fn kinematics_near(
        &self,
        region: &QuantizedAabb,
        bodies: &BodyView,
        mut visit: impl FnMut(usize),
    ) {
        let (kinematics, own_id) = (&self.scene.kinematics, self.scene.characters.id(self.slot));
        let region = if bodies.offset == Point::ZERO {
            *region
        } else {
            region.grown(bodies.offset.map(i64::abs))
        };
        kinematics.overlapping(&region, |slot| {
            let (kinematic, id) = (&kinematics[slot], kinematics.id(slot));
            let is_met = |mask| self.proxy.surface.is_in(mask) && bodies.shows(id);
            if kinematic.blocks(self.proxy.mask)
                && id != own_id
                && kinematic.collider.body_mask.is_none_or(is_met)
                && !self.scene.ignores(own_id, id)
            {
                visit(slot);
            }
        });
    }

    /// A kinematic collider or a body, where this character meets it.
    fn kinematic_colliders(
        &self,
        slot: usize,
        substep: Substep,
        bodies: &BodyView,
    ) -> ColliderSet<'a> {
        let mut colliders = self.scene.kinematic_colliders(slot, substep);
        if self.scene.kinematics[slot].collider.body_mask.is_some() {
            colliders.transform.origin = colliders.transform.origin + bodies.offset;
        }
        colliders
    }

    #[inline(never)]
    fn gather_kinematics(&mut self, region: &QuantizedAabb, substep: Substep) {
        let (scene, mask) = (self.scene, self.proxy.mask);
        let mut slots = core::mem::take(&mut self.candidates.slots);
        let bodies = self.body_view(substep);
        self.kinematics_near(region, &bodies, |slot| slots.push((scene.kinematics.id(slot), slot)));
        slots.sort_unstable();
        for (_, slot) in slots.drain(..) {
            let colliders = self.kinematic_colliders(slot, substep, &bodies);
            let geometry = &colliders.parts.geometry;
            geometry.overlapping(&colliders.transform.aabb_in(region), |item| {
                if colliders.has(geometry.collider_of(item), mask) {
                    self.candidates.items.push(item);
                }
            });
            if let Some(filter) = self.one_sided.as_ref().filter(|_| geometry.has_one_sided()) {
                // A rising platform is judged where it was, before it sank into its riders' feet.
                let before = scene.kinematics[slot].transform_at(filter.substep);
                self.candidates.filter_items(geometry, &filter.seen_from(&before));
            }
            let placement = self.placement_of(&colliders.transform);
            // The end of one move is the start of the next.
            let step = if substep.step == substep.steps { 0 } else { substep.step as usize };
            self.candidates.copy_items(&colliders, &placement, slot + 17 * step);
        }
        self.candidates.slots = slots;
    }

    #[inline(never)]
    fn gather_characters(&mut self, region: &QuantizedAabb) {
        let (scene, own, candidates) = (self.scene, self.proxy, &mut *self.candidates);
        scene.characters_near(region, own.mask, |slot| {
            let (other, id) = (scene.proxy(slot), scene.characters.id(slot));
            let is_seen = || match self.filter.characters {
                CharacterFilter::NotOverlapping => other.gap_to(own) >= 0,
                CharacterFilter::Only(only) => id == only,
                _ => true,
            };
            if slot != self.slot
                && own.collides_with(other)
                && is_seen()
                && !scene.ignores(scene.characters.id(self.slot), id)
            {
                candidates.slots.push((id, slot));
            }
        });
        candidates.slots.sort_unstable();
        for index in 0..candidates.slots.len() {
            let slot = candidates.slots[index].1;
            let (other, capsule) = (scene.proxy(slot), scene.proxy(slot).capsule());
            let axis =
                self.transform.map_or(capsule.axis, |transform| capsule.axis.seen_from(transform));
            // With unequal skins, one character would stop where the other is pushed. So both keep
            // the thicker.
            let mut radius = capsule.radius + (other.skin - own.skin).max(0);
            if self.filter.characters == CharacterFilter::IgnoreSkinOnTop && other.is_on_top_of(own)
            {
                radius = (capsule.radius - own.skin * 7 / 8).max(0);
            }
            candidates
                .add_capsule(Capsule { axis, radius, ..capsule }, scene.character_owner(slot));
        }
        candidates.slots.clear();
    }

    /// A triangle may be unpacked or generated into `buffer`.
    #[inline(always)]
    pub(crate) fn primitive<'b>(
        &'b self,
        handle: Handle,
        buffer: &'b mut TriangleBuffer,
    ) -> Primitive<'b> {
        self.candidates.primitive(&self.level, handle, buffer)
    }

    /// The normal of a triangle's face. `None` for a capsule.
    #[inline]
    pub(crate) fn face_normal(&self, handle: Handle) -> Option<Unit> {
        match self.primitive(handle, &mut None) {
            Primitive::Triangle(triangle) => Some(triangle.normal),
            Primitive::Capsule(_) => None,
        }
    }

    #[inline(always)]
    pub(crate) fn owner(&self, handle: Handle) -> Owner {
        if handle.is_copy() {
            return self.candidates.owner_of_copy(handle);
        }
        let level = self.scene.level_colliders();
        level.owner(level.parts.geometry.collider_of(handle.0))
    }

    /// The primitive nearest to the axis, if any is nearer than `reach`.
    pub(crate) fn deepest_penetration(
        &mut self,
        axis: &VerticalSegment,
        reach: i64,
    ) -> Option<Penetration> {
        if !self.candidates.can_reuse_drop(axis, reach) {
            self.select(&QueryVolume::around(axis, reach));
        }
        self.candidates.deepest_penetration(&mut self.level, axis, reach)
    }

    /// The highest drop hit in `range` that `accept` takes, for a sphere on the vertical line
    /// through `centre`.
    pub(crate) fn highest_drop_hit(
        &mut self,
        centre: Point,
        radius: i64,
        range: DropRange,
        accept: impl Fn(&DropHit) -> bool,
    ) -> Option<(Handle, DropHit)> {
        self.select(&range.volume(centre, radius));
        self.candidates.highest_drop_hit(&mut self.level, (centre, radius), range, accept)
    }

    /// The longest of the minimum translations out of the solids that the axis is inside.
    pub(crate) fn solid_exit(
        &self,
        axis: &VerticalSegment,
        in_level: bool,
    ) -> Option<ClosestPoints> {
        let ends = [axis.bottom, axis.bottom.raised(axis.length)];
        let [start, end] =
            ends.map(|end| self.transform.map_or(end, |transform| transform.point_out(end)));
        let mut worst: Option<((i64, ColliderId, u32), ClosestPoints)> = None;
        let mut search = |colliders: ColliderSet<'_>| {
            let (start, end) =
                (colliders.transform.point_in(start), colliders.transform.point_in(end));
            colliders.solid_exits(start, end, self.proxy.mask, |collider, mut exit| {
                let rank = (exit.distance, colliders.owner(collider).id, collider);
                if worst.is_none_or(|(worst, ..)| rank < worst) {
                    let placement = self.placement_of(&colliders.transform);
                    exit.contact.point = placement.point_out(exit.contact.point);
                    exit.contact.normal = placement.unit_out(exit.contact.normal);
                    worst = Some((rank, exit));
                }
            });
        };
        if in_level {
            search(self.scene.level_colliders());
        }
        if let Some(substep) = self.filter.kinematics.filter(|_| self.scene.kinematics.len() > 0) {
            let region = QuantizedAabb::of_line(start, end, 0);
            let bodies = self.body_view(substep);
            self.kinematics_near(&region, &bodies, |slot| {
                search(self.kinematic_colliders(slot, substep, &bodies))
            });
        }
        worst.map(|(_, exit)| exit)
    }
}
