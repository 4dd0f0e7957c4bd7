//! What `play` draws beside the world: ghosts, names, and puffs for events.

use lockstride::session::Session;
use lockstride::world::{PlayerId, Snapshot};
use macroquad::color::Color;
use macroquad::math::{DAffine3, DVec3, Vec2};

use crate::game::{Dashed, Jumped, Struck, avatar_of};
use crate::window::figure::Figure;
use crate::window::looks::colour_of;
use crate::window::overlay::Overlay;
use crate::window::palette;
use crate::window::picture::{Finish, Picture, Solid};
use crate::window::stage::Stage;
use crate::window::units::floats;

const PUFF_SECONDS: f64 = 0.3;

/// Each character where the server last said that it was.
pub(super) fn draw_ghosts(client: &Session, stage: &Stage, picture: &mut Picture) {
    for shown in client.view().shown() {
        let Some(character) = client.verified().character(shown.id) else { continue };
        let figure = Figure::new(&character, character.position());
        // A little smaller, so that it is hidden inside a player who stands still.
        let figure =
            Figure { radius: figure.radius * 0.96, height: figure.height * 0.98, ..figure };
        picture.solids.push(stage.capsule(figure, Finish::Ghost, colour_of(shown, 0)));
    }
}

pub(super) fn name_of(world: &Snapshot, player: PlayerId) -> String {
    format!("{} {}", if world.is_bot(player) { "Bot" } else { "Player" }, player.raw())
}

/// Over the heads of the other players who are near and in sight.
pub(super) fn draw_names(
    client: &Session,
    stage: &Stage,
    picture: &Picture,
    size: Vec2,
    overlay: &mut Overlay,
) {
    let (world, lens) = (client.predicted(), picture.lens);
    for shown in client.view().shown().filter(|shown| !shown.is_owner) {
        let Some(character) = world.character(shown.id) else { continue };
        let figure = Figure::new(&character, shown.pose.position);
        let head = figure.centre + DVec3::Y * (figure.height / 2.0 - figure.radius);
        let range = head.distance(lens.eye);
        if range < 30.0
            && stage.cast(lens.eye, head - lens.eye, range).is_none()
            && let Some(place) = lens.project(head + DVec3::Y * (figure.radius + 0.15), size)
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

    pub(super) fn draw(&self, stage: &Stage, picture: &mut Picture) {
        for puff in &self.0 {
            let left = 1.0 - puff.seconds / PUFF_SECONDS;
            let (colour, place) =
                (puff.colour.with_alpha(left as f32), DAffine3::from_translation(puff.centre));
            let solid = Solid::new(&stage.ball, Finish::Ghost, colour, place);
            picture.solids.push(solid.scaled(puff.size * (1.0 - 0.7 * left * left)));
        }
    }
}
