//! The rifle in `play`: from the crosshair to a pitch, and a tracer for each shot.

use lockstride::session::Session;
use lockstride::view::View;
use lockstride::world::ObjectId;
use macroquad::math::{DVec3, Vec2};

use crate::game::{Shot, eye};
use crate::window::bounding_capsule::BoundingCapsule;
use crate::window::camera::Viewpoint;
use crate::window::draw_list::{DrawList, Shading, Solid};
use crate::window::overlay::Overlay;
use crate::window::palette;
use crate::window::render_world::RenderWorld;
use crate::window::units::floats;

/// With nothing under the crosshair, a shot goes to the point this many metres away.
const FAR: f64 = 100.0;
const TRACER_SECONDS: f64 = 0.25;

/// How far below the horizon the player must aim to hit what the last frame drew under the
/// crosshair. The camera is behind and above the player, and faces the same way.
pub(super) fn pitch_degrees(
    view: &View,
    avatar: ObjectId,
    viewpoint: Viewpoint,
    render_world: &RenderWorld,
) -> Option<f64> {
    let from = floats(eye(view.pose(avatar)?.position, view.character(avatar)?.height()));
    let Viewpoint { pivot, ahead, .. } = viewpoint;
    let others = view.shown().filter(|shown| shown.id != avatar);
    let parts = others.flat_map(|shown| view.hitboxes(shown.id)).map(BoundingCapsule::of_hitbox);
    // To the middle of a hitbox, since the shot comes at it from another angle than the camera.
    let struck = parts.filter_map(|part| Some(part.along(pivot, ahead)? + part.radius));
    let range = struck.chain(render_world.cast(pivot, ahead, FAR)).fold(FAR, f64::min);
    let way = pivot + ahead * range - from;
    Some((-way.y).atan2(way.with_y(0.0).length()).to_degrees())
}

pub(super) fn draw_crosshair(size: Vec2, overlay: &mut Overlay) {
    overlay.dot(size / 2.0, 3.5, palette::INK);
    overlay.dot(size / 2.0, 2.0, palette::TEXT);
}

/// Each recent shot, with its age in seconds.
#[derive(Default)]
pub(super) struct Tracers(Vec<(Shot, f64)>);

impl Tracers {
    pub(super) fn update(&mut self, session: &Session, seconds: f64) {
        self.0.iter_mut().for_each(|(_, age)| *age += seconds);
        self.0.retain(|&(_, age)| age < TRACER_SECONDS);
        let news = session.events().deliveries().filter(|news| news.is_first);
        self.0.extend(news.filter_map(|news| Some((news.event.get()?, 0.0))));
    }

    pub(super) fn draw(&self, render_world: &RenderWorld, draw_list: &mut DrawList) {
        for (shot, age) in &self.0 {
            let colour = match shot {
                Shot { is_head_shot: true, .. } => palette::RED,
                Shot { target, .. } if !target.is_none() => palette::AMBER,
                _ => palette::TEXT,
            };
            let ends: [DVec3; 2] = [shot.from, shot.to].map(floats);
            let bar = render_world.bar(ends, 0.03 * (1.0 - age / TRACER_SECONDS), colour);
            draw_list.solids.push(Solid { shading: Shading::Glow, ..bar });
        }
    }
}
