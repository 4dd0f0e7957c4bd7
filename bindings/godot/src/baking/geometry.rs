//! Collects a scene's static colliders: static bodies, GridMaps and CSG.

use std::hash::Hasher as _;

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use lockstride::collision::{Level, LevelBuilder, Material, StableKey, Surface};
use lockstride::math::{Fx, Vec3};
use xxhash_rust::xxh3::Xxh3;

use super::frame::Frame;
use super::shapes::{add_shape, shape_of};
use super::{at, place_of, property, walk};
use crate::fixed::{from_float, from_vector3};
use crate::nodes::{is_object, surface};

/// A scene's static colliders. CSG is built last, and only if it must be: Godot computes it in floats,
/// so two machines could build it differently.
pub(super) struct Geometry {
    builder: LevelBuilder,
    csg_roots: Vec<Gd<Node>>,
    /// What was left out.
    pub(super) warnings: Vec<String>,
}

impl Geometry {
    pub(super) fn collect(root: &Gd<Node>) -> Result<Self, String> {
        let mut this =
            Self { builder: LevelBuilder::new(), csg_roots: Vec::new(), warnings: Vec::new() };
        for node in walk(root, &|node| !is_object(node)) {
            if node.is_class("CSGShape3D") {
                let is_root = !node.get_parent().is_some_and(|it| it.is_class("CSGShape3D"));
                if is_root && property(&node, "use_collision") && is_on_a_layer(&node) {
                    this.csg_roots.push(node);
                }
            } else if node.is_class("GridMap") && is_on_a_layer(&node) {
                this.add_grid_map(node.clone()).map_err(at(&node))?;
            } else if node.get_class() == "StaticBody3D" && is_on_a_layer(&node) {
                this.add_static_body(&node)?;
            } else if node.is_class("PhysicsBody3D") && is_on_a_layer(&node) {
                this.leave_out(&node, "Godot moves it. Use one of Lockstride's own bodies");
            }
        }
        Ok(this)
    }

    fn leave_out(&mut self, node: &Gd<Node>, cause: &str) {
        self.warnings.push(format!("{} is not in the level: {cause}", place_of(node)));
    }

    fn add_static_body(&mut self, body: &Gd<Node>) -> Result<(), String> {
        let (surface, mut material) = look_of(body, "physics_material_override");
        material.surface_velocity = from_vector3(property(body, "constant_linear_velocity"));
        for node in body.get_children().iter_shared() {
            if let Some(shape) = shape_of(&node) {
                let frame = Frame::of_node(&node);
                add_shape(&mut self.builder, &shape, frame, (surface, material))
                    .map_err(at(&node))?;
            } else if node.is_class("CollisionPolygon3D") {
                self.leave_out(&node, "use a CSGPolygon3D in place of a CollisionPolygon3D");
            }
        }
        Ok(())
    }

    fn add_grid_map(&mut self, mut map: Gd<Node>) -> Result<(), String> {
        let Some(mut tiles) = property::<Option<Gd<Resource>>>(&map, "mesh_library") else {
            return Ok(());
        };
        let (frame, look) = (Frame::of_node(&map), look_of(&map, "physics_material"));
        let size = from_vector3(property(&map, "cell_size"));
        let scale = from_float(property::<f64>(&map, "cell_scale"));
        let centre = ["cell_center_x", "cell_center_y", "cell_center_z"]
            .map(|name| if property(&map, name) { Fx::HALF } else { Fx::ZERO });
        let cells: AnyArray = map.call("get_used_cells", &[]).to();
        let mut cells: Vec<_> =
            cells.iter_shared().map(|it| it.to::<Vector3i>().to_array()).collect();
        cells.sort_unstable();
        for [x, y, z] in cells {
            let cell = [Vector3i::new(x, y, z).to_variant()];
            let basis = map.call("get_cell_item_basis", &cell).to();
            let origin = (Vec3::from_ints(x, y, z) + Vec3::from_array(centre)).scale(size);
            let turned = Frame::of_transform(Transform3D::new(basis, Vector3::ZERO));
            let frame = frame.then(Frame::at(origin)).then(turned.scaled(scale));
            // Each shape is followed by its transform.
            let shapes = tiles.call("get_item_shapes", &[map.call("get_cell_item", &cell)]);
            for [shape, local] in
                shapes.to::<AnyArray>().iter_shared().collect::<Vec<_>>().as_chunks().0
            {
                let frame = frame.then(Frame::of_transform(local.to()));
                if let Some(shape) = shape.to::<Option<Gd<Resource>>>() {
                    add_shape(&mut self.builder, &shape, frame, look)?;
                }
            }
        }
        Ok(())
    }

    /// A hash of all that the level is made from.
    pub(super) fn digest(&self) -> StableKey {
        let mut hasher = Xxh3::new();
        hasher.write(&self.builder.clone().build().to_bytes());
        for root in &self.csg_roots {
            hasher.write(format!("{} {:?}", root.get_name(), Frame::of_node(root)).as_bytes());
            for node in walk(root, &|it| it.is_class("CSGShape3D")) {
                if node.is_class("CSGShape3D") {
                    hasher.write(root.get_path_to(&node).to_string().as_bytes());
                    hash_stored(&node, &mut hasher);
                    let path = node.get("path_node").try_to::<NodePath>().ok();
                    let path = path.and_then(|path| node.get_node_or_null(&path));
                    path.inspect(|path| hash_stored(path, &mut hasher));
                }
            }
        }
        StableKey::from_raw(hasher.finish())
    }

    /// The level, whose key is the digest.
    pub(super) fn build(mut self) -> Result<Level, String> {
        let digest = self.digest();
        for mut root in self.csg_roots {
            let shape: Option<Gd<Resource>> = root.call("bake_collision_shape", &[]).to();
            let shape = shape.filter(|it| !property::<PackedVector3Array>(it, "data").is_empty());
            let shape = shape.ok_or("it has no faces").map_err(at(&root))?;
            let look = (surface(&root, property(&root, "collision_layer")), Material::default());
            add_shape(&mut self.builder, &shape, Frame::of_node(&root), look).map_err(at(&root))?;
        }
        self.builder.set_key(digest);
        Ok(self.builder.build())
    }
}

fn is_on_a_layer(node: &Node) -> bool {
    property::<u32>(node, "collision_layer") != 0
}

fn look_of(node: &Node, material_property: &str) -> (Surface, Material) {
    let mut material = Material::default();
    if let Some(physics) = property::<Option<Gd<Resource>>>(node, material_property) {
        material.friction = Some(from_float(property::<f64>(&physics, "friction")));
        material.restitution = Some(from_float(property::<f64>(&physics, "bounce")));
    }
    (surface(node, property(node, "collision_layer")), material)
}

/// Hashes what a scene stores of an object, and of the meshes and curves that it holds.
fn hash_stored(object: &Object, hasher: &mut Xxh3) {
    hasher.write(object.get_class().to_string().as_bytes());
    for described in object.get_property_list().iter_shared() {
        if described.at("usage").to::<i64>() as u64 & PropertyUsageFlags::STORAGE.ord() == 0 {
            continue;
        }
        let value = object.get(described.at("name").to_string().as_str());
        match (value.get_type(), value.try_to::<Gd<Resource>>()) {
            (_, Ok(it)) if it.is_class("Mesh") || it.is_class("Curve3D") => {
                hash_stored(&it, hasher)
            }
            (VariantType::NIL | VariantType::OBJECT, _) => {}
            // A mesh's surfaces, which hold materials, whose addresses would change the hash.
            (VariantType::ARRAY, _) => {
                let surfaces = value.to::<AnyArray>();
                for surface in
                    surfaces.iter_shared().filter_map(|it| it.try_to::<VarDictionary>().ok())
                {
                    for part in
                        ["vertex_data", "index_data"].into_iter().filter_map(|it| surface.get(it))
                    {
                        hasher.write(godot::global::var_to_bytes(&part).as_slice());
                    }
                }
            }
            _ => hasher.write(godot::global::var_to_bytes(&value).as_slice()),
        }
    }
}
