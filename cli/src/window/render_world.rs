//! The level and the moving colliders of any game's world: their meshes, and what they occlude.

use std::collections::HashMap;
use std::rc::Rc;

use lockstride::__private::collider_of;
use lockstride::character::Character;
use lockstride::collision::{Collider, ColliderId, Filter, Level, Space, WORLD_EXTENT};
use lockstride::view::View;
use lockstride::world::{ObjectId, Snapshot};
use macroquad::math::DVec3;

use super::bounding_capsule::BoundingCapsule;
use super::draw_list::DrawList;
use super::mesh::Mesh;
use super::units::{fixed, fixeds, float, floats};

pub(crate) struct RenderWorld {
    pub(crate) ball: Rc<Mesh>,
    pub(crate) arrow: Rc<Mesh>,
    pub(crate) ring: Rc<Mesh>,
    pub(super) terrain: Rc<Mesh>,
    /// The hash of the level that `terrain` shows, and which of its colliders are switched on.
    terrain_key: (u64, Vec<bool>),
    /// By the hash of a collider: those of this frame, and what is left of the last frame's. A body
    /// that grows has a new one on every tick.
    pub(super) meshes: [HashMap<u64, Rc<Mesh>>; 2],
    /// The level and the moving colliders as they are drawn.
    pub(crate) scenery: Space,
}

impl RenderWorld {
    pub(crate) fn new(world: &Snapshot) -> Self {
        let [ball, arrow, ring] = [Mesh::ball(), Mesh::arrow(), Mesh::ring()].map(Rc::new);
        let (terrain, terrain_key, meshes) = Default::default();
        let scenery = Space::new(Level::empty());
        let mut render_world = Self { ball, arrow, ring, terrain, terrain_key, meshes, scenery };
        render_world.follow_level(world);
        render_world
    }

    /// Call it once a frame, before the rest.
    pub(crate) fn update(&mut self, world: &Snapshot, view: &View) {
        self.meshes.swap(0, 1);
        self.meshes[0].clear();
        self.follow_level(world);
        for shown in view.disappeared() {
            self.scenery.remove_collider(shown.id.raw());
        }
        for shown in view.shown() {
            match fixture_of(world, shown.id) {
                Some(collider) => self.scenery.set_collider(shown.id.raw(), collider, shown.pose),
                None => drop(self.scenery.remove_collider(shown.id.raw())),
            }
        }
    }

    /// Call it before an update with another session's view.
    pub(crate) fn forget_objects(&mut self) {
        self.scenery = Space::new(self.scenery.level().clone());
        for (index, &is_on) in (0..).zip(&self.terrain_key.1) {
            self.scenery.set_level_collider_enabled(index, is_on);
        }
    }

    fn follow_level(&mut self, world: &Snapshot) {
        let Some(level) = world.game().level(world.level()) else { return };
        let indices = 0..level.summary().colliders;
        let key = (level.hash(), indices.map(|it| world.is_level_collider_enabled(it)).collect());
        if key == self.terrain_key {
            return;
        }
        self.terrain_key = key;
        let switches = &self.terrain_key.1;
        self.scenery.set_level(level.clone());
        for (index, &is_on) in (0..).zip(switches) {
            self.scenery.set_level_collider_enabled(index, is_on);
        }
        let shapes = level.colliders().zip(switches).filter(|(_, is_on)| **is_on);
        self.terrain = Rc::new(Mesh::of_shapes(shapes.map(|((shape, pose, _), _)| (shape, pose))));
    }

    /// How far a ray goes before the scenery stops it, if it does within `most`.
    pub(crate) fn cast(&self, from: DVec3, direction: DVec3, most: f64) -> Option<f64> {
        let hit = self.scenery.cast_ray(fixeds(from), fixeds(direction), fixed(most), Filter::ALL);
        hit.map(|hit| float(hit.distance))
    }

    /// The same with no limit, and the object that stops it unless the level does.
    pub(crate) fn first_along(
        &self,
        from: DVec3,
        direction: DVec3,
    ) -> Option<(f64, Option<ObjectId>)> {
        let hit =
            self.scenery.cast_ray(fixeds(from), fixeds(direction), WORLD_EXTENT, Filter::ALL)?;
        let object = if let ColliderId::Moving(id) = hit.collider { Some(id) } else { None };
        Some((float(hit.distance), object.map(ObjectId::from_raw)))
    }

    /// The middle of the level, and the radius of a sphere that holds it.
    pub(crate) fn extent(&self) -> (DVec3, f64) {
        let summary = self.scenery.level().summary();
        let (min, max) = (floats(summary.min), floats(summary.max));
        ((min + max) / 2.0, (min.distance(max) / 2.0).max(5.0))
    }

    /// Shades the ground under a character, and colours slopes by what it can walk.
    pub(crate) fn draw_footing(
        &self,
        character: &Character,
        capsule: BoundingCapsule,
        draw_list: &mut DrawList,
    ) {
        let drop = self.cast(capsule.centre, -capsule.up, 50.0);
        draw_list.spot =
            drop.map(|drop| (capsule.centre - capsule.up * drop, capsule.radius * 1.2));
        // Slopes mean nothing to one whose up can turn.
        let is_upright = capsule.up == DVec3::Y;
        draw_list.slope_limit_degrees =
            if is_upright { float(character.settings().slope_limit) } else { 180.0 };
    }
}

/// An object's collider, unless it is a body's. Those would jolt a camera, as characters would.
pub(crate) fn fixture_of(world: &Snapshot, id: ObjectId) -> Option<&Collider> {
    collider_of(world, id).filter(|_| world.body(id).is_none())
}
