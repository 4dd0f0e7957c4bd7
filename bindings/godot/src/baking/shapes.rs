//! Godot's `Shape3D` resources as the core's shapes.

use godot::prelude::*;
use lockstride::collision::{LevelBuilder, LevelError, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::HitboxShape;

use super::frame::Frame;
use super::property;
use crate::fixed::{from_float, from_vector3};

const CYLINDER_SIDES: i32 = 32;
/// A `WorldBoundaryShape3D` becomes a slab of this size, in metres.
const BOUNDARY_SIZE: Vec3 = Vec3::from_ints(4000, 10, 4000);

/// The shape of a `CollisionShape3D` or a `LockstrideShape3D` that is switched on.
pub(super) fn shape_of(node: &Node) -> Option<Gd<Resource>> {
    let has_shape = node.is_class("CollisionShape3D") || node.is_class("LockstrideShape3D");
    (has_shape && !property::<bool>(node, "disabled")).then(|| property(node, "shape"))?
}

/// A sphere, a capsule or a box. A radius grows by the greatest scale across it.
pub(super) fn primitive(resource: &Resource, frame: Frame) -> Option<HitboxShape> {
    let length = |name| from_float(property::<f64>(resource, name));
    let scale = frame.scale().abs();
    Some(match resource.get_class().to_string().as_str() {
        "SphereShape3D" => {
            HitboxShape::Sphere { radius: length("radius") * scale.x.max(scale.y).max(scale.z) }
        }
        "CapsuleShape3D" => {
            let radius = length("radius") * scale.x.max(scale.z);
            HitboxShape::Capsule { radius, height: (length("height") * scale.y).max(radius * 2) }
        }
        "BoxShape3D" => {
            HitboxShape::Cuboid { size: from_vector3(property(resource, "size")).scale(scale) }
        }
        _ => return None,
    })
}

pub(super) fn add_shape(
    builder: &mut LevelBuilder,
    resource: &Resource,
    frame: Frame,
    (surface, mut material): (Surface, Material),
) -> Result<(), String> {
    let (shape, pose) = convert(resource, frame)?;
    material.surface_velocity = pose.rotation.inverse() * material.surface_velocity;
    let added = shape.and_then(|shape| builder.add(&shape, pose, surface));
    added.and_then(|index| builder.set_material(index, material)).map_err(|it| it.to_string())
}

fn convert(resource: &Resource, frame: Frame) -> Result<(Result<Shape, LevelError>, Pose), String> {
    let stretch = frame.stretch();
    let points = |name| -> Vec<Vec3> {
        let points: PackedVector3Array = property(resource, name);
        points.as_slice().iter().map(|&point| stretch.point(from_vector3(point))).collect()
    };
    let shape = match (primitive(resource, frame), resource.get_class().to_string().as_str()) {
        (Some(HitboxShape::Sphere { radius }), _) => Shape::sphere(radius),
        (Some(HitboxShape::Capsule { radius, height }), _) => Shape::capsule(radius, height),
        (Some(HitboxShape::Cuboid { size }), _) => Shape::cuboid(size),
        (_, "CylinderShape3D") => cylinder(resource, stretch),
        (_, "ConvexPolygonShape3D") => Shape::convex_hull(&points("points")),
        (_, "ConcavePolygonShape3D") => {
            let corners = points("data");
            let triangles = (0..corners.len() as u32 / 3).map(|it| [0, 1, 2].map(|at| it * 3 + at));
            Shape::mesh(&corners, &triangles.collect::<Vec<_>>())
        }
        (_, "HeightMapShape3D") => return Ok(height_map(resource, frame)),
        (_, "WorldBoundaryShape3D") => return Ok(boundary(property(resource, "plane"), frame)),
        (_, class) => return Err(format!("Lockstride has no {class}")),
    };
    Ok((shape, frame.pose()))
}

fn cylinder(resource: &Resource, stretch: Frame) -> Result<Shape, LevelError> {
    let [radius, height] = ["radius", "height"].map(|it| from_float(property::<f64>(resource, it)));
    let corners = (0..CYLINDER_SIDES).flat_map(|side| {
        let (sin, cos) = Fx::from_ratio(360 * side, CYLINDER_SIDES).sin_cos_degrees();
        [-height / 2, height / 2].map(|y| stretch.point(Vec3::new(cos * radius, y, sin * radius)))
    });
    Shape::convex_hull(&corners.collect::<Vec<_>>())
}

/// Godot's is centred on its node, with samples a unit apart and a hole around each NaN. It cuts its
/// cells along the other diagonal, so the core's is given a quarter turn: its x is Godot's -z.
fn height_map(resource: &Resource, frame: Frame) -> (Result<Shape, LevelError>, Pose) {
    let [rows, columns] = ["map_width", "map_depth"].map(|name| property::<u32>(resource, name));
    let (samples, scale) = (property::<PackedFloat32Array>(resource, "map_data"), frame.scale());
    let samples = samples.as_slice();
    let sample = |at: u32| samples[((columns - 1 - at % columns) * rows + at / columns) as usize];
    let heights: Vec<_> = (0..rows * columns).map(|at| from_float(sample(at)) * scale.y).collect();
    let [across, down] = [columns, rows].map(|count| count.saturating_sub(1));
    let is_hole = |cell: &u32| {
        let first = cell / across * columns + cell % across;
        [0, 1, columns, columns + 1].iter().any(|step| sample(first + step).is_nan())
    };
    let holes: Vec<_> = (0..across * down).filter(is_hole).collect();
    let corner = Vec3::from_ints(-(down as i32), 0, across as i32) / 2;
    let rotation = frame.pose().rotation * Quat::from_yaw_degrees(Fx::from_int(90));
    let shape = Shape::heightfield(&heights, columns, [scale.z, scale.x], &holes);
    (shape, Pose::new(frame.point(corner), rotation))
}

fn boundary(plane: Plane, frame: Frame) -> (Result<Shape, LevelError>, Pose) {
    let normal = from_vector3(plane.normal).normalize();
    let centre = normal * (from_float(plane.d) - BOUNDARY_SIZE.y / 2);
    let local = Pose::new(centre, Quat::from_to_rotation(Vec3::UP, normal));
    (Shape::cuboid(BOUNDARY_SIZE), frame.pose() * local)
}
