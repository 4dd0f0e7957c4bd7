//! Things to push, ride and knock about. Joints, materials and shapes do all their work.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, LevelBuilder, LevelError, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Joint, ObjectId, Prefab, PrefabId};

use super::props::{Prop, PropState};

const LIMB: PrefabId = PrefabId::named("limb");
const HEAD: PrefabId = PrefabId::named("head");

pub(super) fn prefabs() -> Result<Vec<Prefab>, LevelError> {
    let limb = BodyShape::Capsule { radius: Fx::from_ratio(9, 100), height: Fx::from_ratio(7, 10) };
    let head = BodyShape::Sphere { radius: Fx::from_ratio(16, 100) };
    let (mut belt, mut ledge) = (Material::DEFAULT, Material::DEFAULT);
    belt.surface_velocity = Vec3::RIGHT * 3;
    ledge.is_one_sided = true;
    Ok(vec![
        door(),
        see_saw(),
        table()?,
        rock()?,
        dummy(),
        Prefab::new("limb").body(weighing(4, limb)),
        Prefab::new("head").body(weighing(4, head)),
        Prefab::new("conveyor").collider(slab([800, 20, 200], belt)?),
        Prefab::new("ledge").collider(slab([250, 10, 250], ledge)?),
    ])
}

fn centimetres(point: [i32; 3]) -> Vec3 {
    Vec3::from_array(point.map(|coordinate| Fx::from_ratio(coordinate, 100)))
}

fn degrees(angle: i32) -> Fx {
    Fx::from_int(angle).to_radians()
}

fn weighing(kilograms: i32, shape: BodyShape) -> BodySettings {
    let mut body = BodySettings::new(shape);
    body.mass = Fx::from_int(kilograms);
    body
}

fn board(kilograms: i32, size: [i32; 3]) -> BodySettings {
    weighing(kilograms, BodyShape::Cuboid { size: centimetres(size) })
}

fn slab(size: [i32; 3], material: Material) -> Result<Collider, LevelError> {
    Collider::new(&Shape::cuboid(centimetres(size))?, Surface::default())?.with_material(material)
}

/// Swings both ways on its left edge, and a spring closes it.
fn door() -> Prefab {
    let hinge = Joint::hinge(ObjectId::ROOT, ObjectId::NONE, Vec3::UP)
        .at(centimetres([-75, 0, 0]))
        .with_limits(degrees(-100), degrees(100))
        .with_spring(Fx::HALF, Fx::HALF, Fx::ZERO);
    Prefab::new("door").body(board(20, [150, 220, 8])).joint(hinge)
}

/// A motor with no speed is friction, which brings the plank to rest.
fn see_saw() -> Prefab {
    let pivot = Joint::hinge(ObjectId::ROOT, ObjectId::NONE, Vec3::FORWARD)
        .with_motor(Fx::ZERO, Fx::from_int(10));
    Prefab::new("see-saw").body(board(40, [600, 12, 120])).joint(pivot)
}

/// One body of five boxes.
fn table() -> Result<Prefab, LevelError> {
    let mut parts = LevelBuilder::new();
    let legs =
        [[-80, -40], [-80, 40], [80, -40], [80, 40]].map(|[x, z]| ([10, 80, 10], [x, 40, z]));
    for (size, centre) in legs.into_iter().chain([([190, 10, 110], [0, 85, 0])]) {
        let (shape, pose) = (Shape::cuboid(centimetres(size))?, Pose::at(centimetres(centre)));
        parts.add(&shape, pose, Surface::default())?;
    }
    Ok(loose("table", 30, Collider::from_level(parts.build())))
}

fn rock() -> Result<Prefab, LevelError> {
    let foot = [[-25, 0, -20], [28, 0, -15], [20, 0, 25], [-22, 0, 18]];
    let waist = [[-40, 22, 0], [0, 25, -35], [42, 18, 5], [5, 28, 38]];
    let top = [[-15, 50, -12], [18, 46, -8], [0, 54, 15]];
    let points: Vec<_> = foot.into_iter().chain(waist).chain(top).map(centimetres).collect();
    Ok(loose("rock", 25, Collider::new(&Shape::convex_hull(&points)?, Surface::default())?))
}

fn loose(name: &str, kilograms: i32, shape: Collider) -> Prefab {
    let body = weighing(kilograms, BodyShape::Collider);
    Prefab::new(name).body(body).collider(shape).with(Prop, PropState::default())
}

/// A ragdoll to knock over. Its root is the trunk, and friction in its joints brings it to rest.
fn dummy() -> Prefab {
    let (root, trunk) = (ObjectId::ROOT, board(20, [44, 64, 24]));
    let mut dummy = Prefab::new("dummy").body(trunk).with(Prop, PropState::default());
    for (name, prefab, centre, socket, swing) in [
        ("head", HEAD, [0, 50, 0], -17, 30),
        ("left arm", LIMB, [-33, -5, 0], 30, 120),
        ("right arm", LIMB, [33, -5, 0], 30, 120),
        ("left leg", LIMB, [-12, -68, 0], 35, 60),
        ("right leg", LIMB, [12, -68, 0], 35, 60),
    ] {
        let joint = Joint::ball(root.child(name), root, Vec3::DOWN * socket)
            .at(centimetres([0, socket, 0]))
            .with_swing_limit(degrees(swing))
            .with_limits(degrees(-30), degrees(30))
            .with_motor(Fx::ZERO, Fx::from_int(3));
        dummy = dummy.child(name, prefab, Pose::at(centimetres(centre))).joint(joint);
    }
    dummy
}
