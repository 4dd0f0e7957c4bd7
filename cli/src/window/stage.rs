//! Turns a world into solids, whatever its game, and knows what blocks a line of sight.

use std::collections::HashMap;
use std::rc::Rc;

use lockstride::character::{Character, CharacterShape};
use lockstride::collision::{Collider, ColliderId, Filter, Level, Shape, Space, WORLD_EXTENT};
use lockstride::math::{Pose, Vec3};
use lockstride::view::{Shown, View};
use lockstride::world::{ObjectId, PrefabId, Snapshot};
use macroquad::color::Color;
use macroquad::math::{DAffine3, DQuat, DVec3, dvec3};

use super::mesh::Mesh;
use super::palette;
use super::picture::{Finish, Picture, Solid};
use super::units::{fixed, fixeds, float, floats, transform};

/// A character's shape where it is drawn, or a rough one for another object.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub(crate) centre: DVec3,
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) up: DVec3,
}

impl Figure {
    pub(crate) fn new(character: &Character, position: Vec3) -> Self {
        let (settings, height) = (character.settings(), float(character.height()));
        let rise = if settings.shape == CharacterShape::Sphere { 0.0 } else { height / 2.0 };
        let (centre, up) = (floats(position) + DVec3::Y * rise, floats(character.up()));
        Self { centre, radius: float(settings.radius), height, up }
    }

    pub(crate) fn feet(&self) -> DVec3 {
        self.centre - self.up * self.height / 2.0
    }

    /// About how far along a ray it is, if the ray meets it. `direction` has length one.
    pub(crate) fn along(&self, from: DVec3, direction: DVec3) -> Option<f64> {
        let half = self.up * (self.height / 2.0 - self.radius).max(0.0);
        let mut spine =
            [0.0, -0.5, 0.5, -1.0, 1.0].map(|it| self.centre + half * it - from).into_iter();
        let near = spine.find(|it| it.reject_from_normalized(direction).length() <= self.radius)?;
        Some(near.dot(direction) - self.radius).filter(|&range| range > 0.0)
    }
}

pub(crate) struct Stage {
    pub(crate) ball: Rc<Mesh>,
    pub(crate) arrow: Rc<Mesh>,
    pub(crate) ring: Rc<Mesh>,
    terrain: Rc<Mesh>,
    /// The hash of the level that `terrain` shows, and which of its colliders are switched on.
    terrain_key: (u64, Vec<bool>),
    /// By the hash of a collider.
    meshes: HashMap<u64, Rc<Mesh>>,
    /// The level and the moving colliders as they are drawn. Characters would only jolt a camera.
    pub(crate) scenery: Space,
}

impl Stage {
    pub(crate) fn new(world: &Snapshot) -> Self {
        let [ball, arrow, ring] = [Mesh::ball(), Mesh::arrow(), Mesh::ring()].map(Rc::new);
        let (terrain, terrain_key, meshes) = Default::default();
        let scenery = Space::new(Level::empty());
        let mut stage = Self { ball, arrow, ring, terrain, terrain_key, meshes, scenery };
        stage.follow_level(world);
        stage
    }

    /// Call it once a frame, before the rest.
    pub(crate) fn update(&mut self, world: &Snapshot, view: &View) {
        self.follow_level(world);
        for shown in view.disappeared() {
            self.scenery.remove_collider(shown.id.raw());
        }
        for shown in view.shown() {
            match world.debug_collider(shown.id) {
                Some(collider) => self.scenery.set_collider(shown.id.raw(), collider, shown.pose),
                None => drop(self.scenery.remove_collider(shown.id.raw())),
            }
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

    pub(crate) fn figure(world: &Snapshot, shown: &Shown) -> Option<Figure> {
        if let Some(character) = world.character(shown.id) {
            return Some(Figure::new(&character, shown.pose.position));
        }
        let part = world.debug_collider(shown.id).or(world.debug_trigger(shown.id));
        let bounds = part.map(|part| part.parts().summary()).map(|it| [it.min, it.max].map(floats));
        let [min, max] = bounds.unwrap_or([-0.25, 0.25].map(DVec3::splat));
        let (centre, size) = (transform(shown.pose).transform_point3((min + max) / 2.0), max - min);
        Some(Figure { centre, radius: size.x.max(size.z) / 2.0, height: size.y, up: DVec3::Y })
    }

    /// Shades the ground under a character, and colours slopes by what it can walk.
    pub(crate) fn draw_footing(
        &self,
        character: &Character,
        figure: Figure,
        picture: &mut Picture,
    ) {
        let drop = self.cast(figure.centre, -figure.up, 50.0);
        picture.spot = drop.map(|drop| (figure.centre - figure.up * drop, figure.radius * 1.2));
        // Slopes mean nothing to one whose up can turn.
        let is_upright = figure.up == DVec3::Y;
        picture.slope_limit_degrees =
            if is_upright { float(character.settings().slope_limit) } else { 180.0 };
    }

    /// Adds the level and every object.
    pub(crate) fn draw(&mut self, world: &Snapshot, view: &View, picture: &mut Picture) {
        let Picture { solids, lens, .. } = picture;
        solids.push(Solid::new(&self.terrain, Finish::Terrain, palette::TEXT, DAffine3::IDENTITY));
        let mut characters = 0;
        for shown in view.shown() {
            let place = transform(shown.pose);
            if let Some(character) = world.character(shown.id) {
                let figure = Figure::new(&character, shown.pose.position);
                let colour = colour_of(shown, characters);
                // A camera that has been pushed up against its subject looks through it.
                if lens.eye.distance(figure.centre) > figure.height / 2.0 + figure.radius * 1.5 {
                    self.draw_character(shown, figure, colour, solids);
                }
                characters += 1;
            } else if shown.prefab == PrefabId::named("bolt") {
                self.draw_bolt(place, solids);
            }
            if let Some(collider) = world.debug_collider(shown.id) {
                solids.push(Solid::new(&self.mesh(collider), Finish::Block, palette::TEAL, place));
            }
            match world.debug_trigger(shown.id) {
                Some(trigger) if shown.prefab == PrefabId::named("ladder") => {
                    self.draw_ladder(trigger, place, solids);
                }
                Some(trigger) => {
                    let colour = palette::AMBER;
                    solids.push(Solid::new(&self.mesh(trigger), Finish::Ghost, colour, place));
                }
                None => {}
            }
        }
    }

    fn mesh(&mut self, collider: &Collider) -> Rc<Mesh> {
        let shapes = collider.parts().colliders().map(|(shape, pose, _)| (shape, pose));
        self.cached(collider.hash(), shapes)
    }

    fn cached<'a>(
        &mut self,
        key: u64,
        shapes: impl Iterator<Item = (&'a Shape, Pose)>,
    ) -> Rc<Mesh> {
        Rc::clone(self.meshes.entry(key).or_insert_with(|| Rc::new(Mesh::of_shapes(shapes))))
    }

    pub(crate) fn capsule(&self, figure: Figure, finish: Finish, colour: Color) -> Solid {
        let place = DAffine3::from_translation(figure.centre);
        Solid::new(&self.ball, finish, colour, place).capsule(figure.radius, figure.height)
    }

    fn draw_character(&self, shown: &Shown, figure: Figure, colour: Color, to: &mut Vec<Solid>) {
        to.push(self.capsule(figure, Finish::Glossy, colour));
        // Only a player faces anywhere: a visor in front, and two tanks behind.
        if shown.owner.is_none() {
            return;
        }
        let Figure { centre, radius, height, .. } = figure;
        let head = centre + DVec3::Y * (height / 2.0 - radius);
        let facing = DAffine3 { translation: head, ..transform(shown.pose) };
        let part = |colour: Color, offset: DVec3| {
            let place = facing * DAffine3::from_translation(offset * radius);
            Solid::new(&self.ball, Finish::Glossy, colour, place)
        };
        to.push(part(palette::INK, dvec3(0.0, 0.1, 0.55)).scaled(dvec3(0.72, 0.36, 0.56) * radius));
        for side in [-0.26, 0.26] {
            to.push(
                part(palette::TEXT, dvec3(side, -0.7, -0.98)).capsule(radius * 0.25, radius * 1.4),
            );
        }
    }

    fn draw_bolt(&self, place: DAffine3, to: &mut Vec<Solid>) {
        to.push(Solid::new(&self.ball, Finish::Glow, palette::AMBER, place).scaled([0.15; 3]));
        let behind = place * DAffine3::from_translation(DVec3::NEG_Z * 0.45);
        to.push(
            Solid::new(&self.ball, Finish::Glow, palette::ORANGE, behind).scaled([0.1, 0.1, 0.55]),
        );
    }

    fn draw_ladder(&self, trigger: &Collider, place: DAffine3, to: &mut Vec<Solid>) {
        const RUNG_GAP: f64 = 0.3;
        let size = floats(trigger.parts().summary().max) * 2.0;
        let mut bar = |at: DVec3, turn: DQuat, length: f64| {
            let place = place * DAffine3::from_rotation_translation(turn, at);
            let bar = Solid::new(&self.ball, Finish::Glossy, palette::AMBER, place);
            to.push(bar.capsule(0.04, length));
        };
        for side in [-0.5, 0.5] {
            bar(DVec3::X * size.x * side, DQuat::IDENTITY, size.y);
        }
        for rung in 1..(size.y / RUNG_GAP).round() as u32 {
            let at = DVec3::Y * (f64::from(rung) * RUNG_GAP - size.y / 2.0);
            bar(at, DQuat::from_rotation_arc(DVec3::Y, DVec3::X), size.x);
        }
    }
}

/// A player's colour goes with the seat, and that of any other character with its number.
pub(crate) fn colour_of(shown: &Shown, number: usize) -> Color {
    match shown.is_owner {
        true => palette::YOU,
        false => palette::of_rival(shown.owner.seat().unwrap_or(number)),
    }
}
