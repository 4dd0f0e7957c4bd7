//! Draws the session's debug lines as one mesh.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ClassDb};
use godot::prelude::*;
use lockstride::debug_draw::{DebugDrawSettings, DebugLine, LineKinds};
use lockstride::math::Vec3;
use lockstride::session::Session;

use super::calls::Calls;
use crate::fixed::{from_vector3, to_vector3};

/// How far from the camera lines are drawn, in metres.
const REACH: Vec3 = Vec3::from_ints(60, 60, 60);
/// `BaseMaterial3D.SHADING_MODE_UNSHADED`
const UNSHADED: i32 = 0;

pub(super) struct DebugLines {
    node: Gd<Node>,
    mesh: Gd<ArrayMesh>,
    lines: Vec<DebugLine>,
}

impl DebugLines {
    pub(super) fn new(calls: &mut Calls) -> Self {
        let mut material: Gd<Object> = ClassDb::singleton().instantiate("StandardMaterial3D").to();
        material.set("shading_mode", &UNSHADED.to_variant());
        for flag in ["vertex_color_use_as_albedo", "vertex_color_is_srgb", "no_depth_test"] {
            material.set(flag, &true.to_variant());
        }
        let mut node: Gd<Node> = ClassDb::singleton().instantiate("MeshInstance3D").to();
        let mesh = ArrayMesh::new_gd();
        node.set_name("DebugLines");
        node.set("mesh", &mesh.to_variant());
        node.set("material_override", &material.to_variant());
        node.set("cast_shadow", &0.to_variant());
        calls.add_child(&node);
        Self { node, mesh, lines: Vec::new() }
    }

    pub(super) fn update(&mut self, session: &Session, kinds: u32, match_node: &Node) {
        let mut settings = DebugDrawSettings::default().only(LineKinds::from_bits(kinds));
        let camera = match_node.get_viewport().map(|mut it| it.call("get_camera_3d", &[]));
        if let Some(camera) = camera.and_then(|it| it.try_to::<Gd<Node3D>>().ok()) {
            settings = settings.within(from_vector3(camera.get_global_position()), REACH);
        }
        self.lines.clear();
        session.debug_draw(&settings, &mut self.lines);
        self.mesh.clear_surfaces();
        if self.lines.is_empty() {
            return;
        }
        let ends = self.lines.iter().flat_map(|line| [line.from, line.to].map(to_vector3));
        let colours = self.lines.iter().flat_map(|line| {
            let [_, red, green, blue] = line.colour().to_be_bytes();
            [Color::from_rgba8(red, green, blue, u8::MAX); 2]
        });
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(
            ArrayType::VERTEX.ord() as usize,
            &ends.collect::<PackedVector3Array>().to_variant(),
        );
        arrays.set(
            ArrayType::COLOR.ord() as usize,
            &colours.collect::<PackedColorArray>().to_variant(),
        );
        self.mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
    }
}

impl Drop for DebugLines {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.node.queue_free();
        }
    }
}
