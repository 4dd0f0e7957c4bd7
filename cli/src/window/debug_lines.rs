//! The simulation's own debug lines, as solids to draw.

use std::rc::Rc;

use lockstride::debug_draw::{DebugDrawSettings, LineKinds};
use lockstride::view::View;
use lockstride::world::Snapshot;
use macroquad::color::Color;
use macroquad::math::{DAffine3, DVec3, Vec3};

use super::draw_list::{DrawList, Shading, Solid};
use super::mesh::{Mesh, Vertex};
use super::units::{fixeds, floats};

/// How far around the camera's pivot lines are drawn, in metres, at the least.
const MIN_REACH: f64 = 40.0;

const HITBOX_BITS: u32 = LineKinds::HITBOXES.bits() | LineKinds::REWOUND_HITBOXES.bits();

/// Adds a mesh for each kind of line but hitboxes.
pub(crate) fn draw(world: &Snapshot, view: &View, draw_list: &mut DrawList) {
    draw_kinds(world, view, LineKinds::from_bits(!HITBOX_BITS), draw_list);
}

/// Adds the hitboxes where a shot finds them, and where the newest tick has them.
pub(crate) fn draw_hitboxes(world: &Snapshot, view: &View, draw_list: &mut DrawList) {
    draw_kinds(world, view, LineKinds::from_bits(HITBOX_BITS), draw_list);
}

fn draw_kinds(world: &Snapshot, view: &View, kinds: LineKinds, draw_list: &mut DrawList) {
    let (origin, reach) = (draw_list.viewpoint.pivot, draw_list.viewpoint.reach.max(MIN_REACH));
    let settings = DebugDrawSettings::default().within(fixeds(origin), fixeds(DVec3::splat(reach)));
    let mut lines = Vec::new();
    view.debug_draw(world, &settings.only(kinds), &mut lines);
    let vertex =
        |end| Vertex { position: (floats(end) - origin).as_vec3(), end: 0.0, normal: Vec3::Y };
    for lines in lines.chunk_by(|a, b| a.kind == b.kind) {
        let creases = lines.iter().flat_map(|line| [line.from, line.to].map(vertex)).collect();
        let mesh = Rc::new(Mesh { origin, triangles: Vec::new(), creases });
        // These lie inside bodies, which would hide them.
        let inner = LineKinds::CONTACTS | LineKinds::JOINTS | LineKinds::CENTRES_OF_MASS;
        let inner = inner | LineKinds::from_bits(HITBOX_BITS);
        let shading = if inner.contains(lines[0].kind) { Shading::Marker } else { Shading::Glow };
        let colour = Color::from_hex(lines[0].colour());
        draw_list.solids.push(Solid::new(&mesh, shading, colour, DAffine3::IDENTITY));
    }
}
