//! Rays and spheres, in the present or as a player saw the world.

use godot::prelude::*;
use lockstride::collision::{Filter, QueryShape};
use lockstride::math::Vec3;

use super::objects::ids;
use super::{LockstrideHit, LockstrideSim};
use crate::fixed::{Number, Vector};

impl LockstrideSim {
    fn cast(
        &self,
        function: &str,
        shape: QueryShape,
        motion: Vec3,
        mask: u32,
    ) -> Option<Gd<LockstrideHit>> {
        self.with(function, |sim, id| {
            let (distance, filter) = (motion.length(), Filter::ALL.layers(mask).ignoring(id.raw()));
            let hit = match self.viewer {
                Some(viewer) => sim.rewind(viewer).cast(&shape, motion, distance, filter),
                None => sim.space().cast(&shape, motion, distance, filter),
            };
            Ok(hit.map(|hit| LockstrideHit::of_query(&hit, sim)))
        })
    }
}

#[godot_api(secondary)]
impl LockstrideSim {
    /// The same object in the world as its owner saw it when they made this tick's input. Shoot
    /// through this: its `position` is where they were drawn, and its queries also find hitboxes.
    #[func]
    fn rewind(&self) -> Gd<Self> {
        let (id, owner) = self.with("rewind", |sim, id| Ok((id, sim.owner(id))));
        Self::new(Some(id), Some(owner))
    }

    /// The first thing on a line, other than this object and triggers, or null.
    #[func]
    fn intersect_ray(
        &self,
        from: Vector,
        to: Vector,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> Option<Gd<LockstrideHit>> {
        self.cast("intersect_ray", QueryShape::point(from.0), to.0 - from.0, collision_mask)
    }

    /// The same for a sphere that travels along the line.
    #[func]
    fn cast_sphere(
        &self,
        from: Vector,
        to: Vector,
        radius: Number,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> Option<Gd<LockstrideHit>> {
        self.cast(
            "cast_sphere",
            QueryShape::sphere(from.0, radius.0),
            to.0 - from.0,
            collision_mask,
        )
    }

    /// All that a sphere touches, other than this object and triggers.
    #[func]
    fn intersect_sphere(
        &self,
        center: Vector,
        radius: Number,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> Array<Gd<LockstrideHit>> {
        self.with("intersect_sphere", |sim, id| {
            let (shape, mut hits) = (QueryShape::sphere(center.0, radius.0), Vec::new());
            let filter = Filter::ALL.layers(collision_mask).ignoring(id.raw());
            match self.viewer {
                Some(viewer) => sim.rewind(viewer).overlap(&shape, filter, &mut hits),
                None => sim.space().overlap(&shape, filter, &mut hits),
            }
            Ok(hits.iter().map(|hit| LockstrideHit::of_query(hit, sim)).collect())
        })
    }

    /// The ids of the objects in this object's trigger.
    #[func]
    fn get_overlapping_objects(&self) -> Array<i64> {
        self.with("get_overlapping_objects", |sim, id| Ok(ids(sim.objects_in_trigger(id))))
    }
}
