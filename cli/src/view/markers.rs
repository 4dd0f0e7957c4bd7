//! Markers for the objects that have no shape, or whose shape a file lacks.

use lockstride::__private::{collider_of, trigger_of};
use lockstride::view::View;
use lockstride::world::Snapshot;
use macroquad::math::{DAffine3, dvec3};

use crate::window::draw_list::{DrawList, Shading, Solid};
use crate::window::palette;
use crate::window::render_world::RenderWorld;
use crate::window::units::transform;

/// Adds a ball with an arrow that points forward, in a colour that goes with the prefab.
pub(super) fn draw(meshes: &RenderWorld, world: &Snapshot, view: &View, draw_list: &mut DrawList) {
    let has_shape = |id| {
        world.character(id).is_some() || collider_of(world, id).or(trigger_of(world, id)).is_some()
    };
    for shown in view.shown().filter(|shown| !has_shape(shown.id)) {
        let (place, colour) =
            (transform(shown.pose), palette::of_rival(shown.prefab.raw() as u16 as usize));
        let forward = place * DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
        draw_list.solids.extend([
            Solid::new(&meshes.ball, Shading::Marker, colour, place).scaled([0.15; 3]),
            Solid::new(&meshes.arrow, Shading::Marker, colour, forward)
                .scaled(dvec3(0.8, 0.5, 0.8)),
        ]);
    }
}
