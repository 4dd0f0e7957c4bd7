//! What each object looks like: by its built-in parts, or by its name if it is the sample game's.

use std::rc::Rc;

use lockstride::__private::{collider_of, trigger_of};
use lockstride::body::BodyShape;
use lockstride::collision::Collider;
use lockstride::math::{Fx, Pose};
use lockstride::view::{Shown, View};
use lockstride::world::{Anchor, JointKind, PrefabId, Snapshot, Tether};
use macroquad::color::Color;
use macroquad::math::{DAffine3, DQuat, DVec3, dvec3};

use super::bounding_capsule::BoundingCapsule;
use super::draw_list::{DrawList, Shading, Solid};
use super::mesh::Mesh;
use super::palette;
use super::render_world::RenderWorld;
use super::units::{float, floats, transform};
use crate::game::{BODY, HEAD};

const CONVEYOR: PrefabId = PrefabId::named("conveyor");

impl RenderWorld {
    /// Adds the level and every object.
    pub(crate) fn draw(&mut self, world: &Snapshot, view: &View, draw_list: &mut DrawList) {
        let DrawList { solids, viewpoint, .. } = draw_list;
        solids.push(Solid::new(&self.terrain, Shading::Terrain, palette::TEXT, DAffine3::IDENTITY));
        let mut characters = 0;
        for shown in view.shown() {
            let place = transform(shown.pose);
            if let Some(character) = view.character(shown.id) {
                let capsule = BoundingCapsule::new(&character, shown.pose.position);
                let colour = colour_of(shown, characters);
                // A camera that has been pushed up against its subject looks through it.
                if viewpoint.eye.distance(capsule.centre)
                    > capsule.height / 2.0 + capsule.radius * 1.5
                {
                    self.draw_character(view, shown, capsule, colour, solids);
                }
                characters += 1;
            } else if shown.prefab == PrefabId::named("bolt") {
                self.draw_bolt(place, solids);
            }
            if let Some(collider) = collider_of(world, shown.id) {
                let (shading, colour) = match world.body(shown.id).map(|it| it.settings().shape) {
                    None => (Shading::Block, palette::TEAL),
                    Some(_) if shown.prefab == PrefabId::named("rock") => {
                        (Shading::Block, palette::FAINT)
                    }
                    Some(BodyShape::Cuboid { .. } | BodyShape::Collider) => {
                        (Shading::Block, palette::WOOD)
                    }
                    Some(_) => (Shading::Patched, palette::ORANGE),
                };
                // The camera goes through bodies, and would show the inside of one.
                let (eye, bounds) =
                    (place.inverse().transform_point3(viewpoint.eye), collider.parts().summary());
                let outside = (floats(bounds.min) - eye).max(eye - floats(bounds.max));
                if world.body(shown.id).is_none() || outside.max_element() > 0.15 {
                    solids.push(Solid::new(&self.mesh(collider), shading, colour, place));
                }
            }
            if let Some(belt) = collider_of(world, shown.id).filter(|_| shown.prefab == CONVEYOR) {
                let seconds = world.tick() as f64 / f64::from(world.game().tick_rate());
                self.draw_slats(belt, seconds, place, solids);
            }
            if let Some(tether) = world.tether(shown.id) {
                self.draw_tether(&tether, view, solids);
            }
            match trigger_of(world, shown.id) {
                Some(trigger) if shown.prefab == PrefabId::named("ladder") => {
                    self.draw_ladder(trigger, place, solids);
                }
                Some(trigger) => {
                    let colour = palette::AMBER;
                    solids.push(Solid::new(&self.mesh(trigger), Shading::Ghost, colour, place));
                }
                None => {}
            }
        }
        let joints = world.all_joints().filter_map(|id| world.joint(id));
        for joint in joints.filter(|joint| joint.kind == JointKind::Distance) {
            let ends = [
                Anchor::on(joint.connected, joint.connected_anchor.unwrap_or_default()),
                Anchor::on(joint.object, joint.anchor),
            ];
            let mut rope = Tether::rope(ends, Fx::ZERO);
            [rope.min_length, rope.max_length] = joint.limits.unwrap_or_default();
            self.draw_tether(&rope, view, solids);
        }
    }

    fn mesh(&mut self, collider: &Collider) -> Rc<Mesh> {
        let shapes = collider.parts().colliders().map(|(shape, pose, _)| (shape, pose));
        let ([present, last], key) = (&mut self.meshes, collider.hash());
        let make = || last.remove(&key).unwrap_or_else(|| Mesh::of_shapes(shapes).into());
        Rc::clone(present.entry(key).or_insert_with(make))
    }

    pub(crate) fn capsule(
        &self,
        capsule: BoundingCapsule,
        shading: Shading,
        colour: Color,
    ) -> Solid {
        let place = DAffine3::from_translation(capsule.centre);
        Solid::new(&self.ball, shading, colour, place).capsule(capsule.radius, capsule.height)
    }

    fn draw_character(
        &self,
        view: &View,
        shown: &Shown,
        capsule: BoundingCapsule,
        colour: Color,
        to: &mut Vec<Solid>,
    ) {
        // The sample game's players are drawn as their hitboxes, so that what is seen can be hit.
        let is_player = shown.prefab == PrefabId::named("player");
        let part = |tag| view.hitboxes(shown.id).find(|it| is_player && it.surface.tag == tag);
        let [head, capsule] =
            [HEAD, BODY].map(|tag| part(tag).map_or(capsule, BoundingCapsule::of_hitbox));
        to.push(self.capsule(capsule, Shading::Glossy, colour));
        if head.centre != capsule.centre {
            to.push(self.capsule(head, Shading::Glossy, colour));
        }
        // Only a player faces anywhere: a visor in front, and two tanks behind.
        if shown.owner.is_none() {
            return;
        }
        // The offset is in radii, from the middle of the top cap.
        let part = |on: BoundingCapsule, colour: Color, offset: DVec3| {
            let top = on.centre + DVec3::Y * (on.height / 2.0 - on.radius);
            let facing = DAffine3 { translation: top, ..transform(shown.pose) };
            let place = facing * DAffine3::from_translation(offset * on.radius);
            Solid::new(&self.ball, Shading::Glossy, colour, place)
        };
        let visor = part(head, palette::INK, dvec3(0.0, 0.1, 0.55));
        to.push(visor.scaled(dvec3(0.72, 0.36, 0.56) * head.radius));
        for side in [-0.26, 0.26] {
            let tank = part(capsule, palette::TEXT, dvec3(side, -0.7, -0.98));
            to.push(tank.capsule(capsule.radius * 0.25, capsule.radius * 1.4));
        }
    }

    fn draw_bolt(&self, place: DAffine3, to: &mut Vec<Solid>) {
        to.push(Solid::new(&self.ball, Shading::Glow, palette::AMBER, place).scaled([0.15; 3]));
        let behind = place * DAffine3::from_translation(DVec3::NEG_Z * 0.45);
        to.push(
            Solid::new(&self.ball, Shading::Glow, palette::ORANGE, behind).scaled([0.1, 0.1, 0.55]),
        );
    }

    fn draw_tether(&self, tether: &Tether, view: &View, to: &mut Vec<Solid>) {
        const LINKS: u8 = 8;
        let [start, end] = tether.ends.map(|anchor| {
            floats(view.pose(anchor.object).unwrap_or(Pose::IDENTITY).transform_point(anchor.point))
        });
        // A slack rope hangs in about the parabola of its length.
        let span = start.distance(end);
        let slack =
            if tether.min_length == Fx::ZERO { float(tether.max_length) - span } else { 0.0 };
        let sag = (0.375 * span * slack.max(0.0)).sqrt();
        let point = |link: u8| {
            let share = f64::from(link) / f64::from(LINKS);
            start.lerp(end, share) - DVec3::Y * sag * 4.0 * share * (1.0 - share)
        };
        to.extend(
            (0..LINKS).map(|link| self.bar([point(link), point(link + 1)], 0.025, palette::INK)),
        );
    }

    pub(crate) fn bar(&self, [start, end]: [DVec3; 2], radius: f64, colour: Color) -> Solid {
        let turn = DQuat::from_rotation_arc(DVec3::Y, (end - start).normalize_or(DVec3::Y));
        let place = DAffine3::from_rotation_translation(turn, (start + end) / 2.0);
        let bar = Solid::new(&self.ball, Shading::Glossy, colour, place);
        bar.capsule(radius, start.distance(end) + radius * 2.0)
    }

    /// Bars that ride a belt which runs along its own x axis.
    fn draw_slats(&self, belt: &Collider, seconds: f64, place: DAffine3, to: &mut Vec<Solid>) {
        let DVec3 { x, y, z } = floats(belt.parts().summary().max);
        let speed = float(belt.parts().material(0).surface_velocity.x);
        for slat in 0..(2.0 * x) as u32 {
            let along = f64::from(slat) + (speed * seconds).rem_euclid(1.0) - x;
            let ends = [-z, z].map(|z| place.transform_point3(dvec3(along, y, z * 0.95)));
            to.push(self.bar(ends, 0.03, palette::INK));
        }
    }

    fn draw_ladder(&self, trigger: &Collider, place: DAffine3, to: &mut Vec<Solid>) {
        const RUNG_GAP: f64 = 0.3;
        let DVec3 { x, y, .. } = floats(trigger.parts().summary().max);
        let rails = [-x, x].map(|x| [(x, -y), (x, y)]);
        let heights =
            (1..(2.0 * y / RUNG_GAP).round() as u32).map(|rung| f64::from(rung) * RUNG_GAP - y);
        for ends in heights.map(|y| [(-x, y), (x, y)]).chain(rails) {
            let ends = ends.map(|(x, y)| place.transform_point3(dvec3(x, y, 0.0)));
            to.push(self.bar(ends, 0.04, palette::AMBER));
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
