//! What `play` draws beside the world: ghosts, names, and puffs for events.

use lockstride::session::Session;
use lockstride::world::{PlayerId, Snapshot};
use macroquad::color::Color;
use macroquad::math::{DAffine3, DVec3, Vec2};

use crate::game::{BODY, Dashed, Jumped, Struck, avatar_of};
use crate::window::appearance::colour_of;
use crate::window::bounding_capsule::BoundingCapsule;
use crate::window::draw_list::{DrawList, Shading, Solid};
use crate::window::overlay::Overlay;
use crate::window::palette;
use crate::window::render_world::RenderWorld;
use crate::window::units::floats;

const PUFF_SECONDS: f64 = 0.3;

/// Each character where the server last said that it was.
pub(super) fn draw_ghosts(client: &Session, render_world: &RenderWorld, draw_list: &mut DrawList) {
    for shown in client.view().shown() {
        let Some(character) = client.verified().character(shown.id) else { continue };
        let whole = BoundingCapsule::new(&character, character.position());
        let body = client.verified().hitboxes(shown.id).find(|it| it.surface.tag == BODY);
        let capsule = body.map_or(whole, BoundingCapsule::of_hitbox);
        // A little smaller, so that it is hidden inside a player who stands still.
        let capsule = BoundingCapsule {
            radius: capsule.radius * 0.96,
            height: capsule.height * 0.98,
            ..capsule
        };
        draw_list.solids.push(render_world.capsule(capsule, Shading::Ghost, colour_of(shown, 0)));
    }
}

pub(super) fn name_of(world: &Snapshot, player: PlayerId) -> String {
    let kind = if world.is_bot(player) { "Bot" } else { "Player" };
    crate::game::name_of(world, player).unwrap_or_else(|| format!("{kind} {}", player.raw()))
}

/// Over the heads of the other players who are near and in sight.
pub(super) fn draw_names(
    client: &Session,
    render_world: &RenderWorld,
    draw_list: &DrawList,
    size: Vec2,
    overlay: &mut Overlay,
) {
    let (world, viewpoint) = (client.predicted(), draw_list.viewpoint);
    for shown in client.view().shown().filter(|shown| !shown.is_owner) {
        let Some(character) = client.view().character(shown.id) else { continue };
        let capsule = BoundingCapsule::new(&character, shown.pose.position);
        let head = capsule.centre + DVec3::Y * (capsule.height / 2.0 - capsule.radius);
        let range = head.distance(viewpoint.eye);
        if range < 30.0
            && render_world.cast(viewpoint.eye, head - viewpoint.eye, range).is_none()
            && let Some(place) = viewpoint.project(head + DVec3::Y * (capsule.radius + 0.15), size)
        {
            overlay.tag(place, name_of(world, shown.owner));
        }
    }
}

struct Puff {
    centre: DVec3,
    /// Its radii when it has grown.
    size: DVec3,
    colour: Color,
    seconds: f64,
}

#[derive(Default)]
pub(super) struct Puffs(Vec<Puff>);

impl Puffs {
    pub(super) fn update(&mut self, client: &Session, seconds: f64) {
        self.0.iter_mut().for_each(|puff| puff.seconds += seconds);
        self.0.retain(|puff| puff.seconds < PUFF_SECONDS);
        // Only its first delivery, however often a rollback raises an event again.
        for event in client.events().deliveries().filter(|it| it.is_first).map(|it| it.event) {
            let (object, rise, size, colour) = if let Some(Struck { target, .. }) = event.get() {
                (avatar_of(client.predicted(), target), 1.1, DVec3::ONE, palette::AMBER)
            } else if event.get::<Jumped>().is_some() || event.get::<Dashed>().is_some() {
                (Some(event.object), 0.1, DVec3::new(0.9, 0.15, 0.9), palette::TEXT)
            } else {
                continue;
            };
            if let Some(pose) = object.and_then(|object| client.view().pose(object)) {
                let centre = floats(pose.position) + DVec3::Y * rise;
                self.0.push(Puff { centre, size, colour, seconds: 0.0 });
            }
        }
    }

    pub(super) fn draw(&self, render_world: &RenderWorld, draw_list: &mut DrawList) {
        for puff in &self.0 {
            let left = 1.0 - puff.seconds / PUFF_SECONDS;
            let (colour, place) =
                (puff.colour.with_alpha(left as f32), DAffine3::from_translation(puff.centre));
            let solid = Solid::new(&render_world.ball, Shading::Ghost, colour, place);
            draw_list.solids.push(solid.scaled(puff.size * (1.0 - 0.7 * left * left)));
        }
    }
}
