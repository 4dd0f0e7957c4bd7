//! Box3D with its default settings and four substeps, on one thread.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use box3d_sys::*;
use lockstride::body::BodyShape;
use lockstride::collision::{Collider, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::JointKind;
use lockstride_cli::scene::{BodyDef, JointDef, Scene};

use crate::course::float;
use crate::piles::{Work, connected_anchor};

const SUBSTEPS: i32 = 4;
/// A convex collider with more corners is given as a mesh.
const MAX_CORNERS: usize = 64;
/// Box3D mixes two frictions by their geometric mean, where a body on Lockstride's level has its own.
const LEVEL_FRICTION: f32 = 0.5;

/// The same loop as `run::play`: only the steps are timed.
pub(crate) fn play(scene: &Scene, mut work: Option<&mut Work>) -> Result<f64> {
    let world = World::new(scene)?;
    let mut watch = || work.iter_mut().for_each(|work| work.record(scene, world.poses()));
    let mut elapsed = Duration::ZERO;
    watch();
    for _ in 0..scene.ticks {
        let start = Instant::now();
        // SAFETY: the world lives until it is dropped.
        unsafe { b3World_Step(world.id, 1.0 / scene.tick_rate as f32, SUBSTEPS) };
        elapsed += start.elapsed();
        watch();
    }
    Ok(elapsed.as_nanos() as f64 / f64::from(scene.ticks))
}

struct World {
    id: b3WorldId,
    bodies: Vec<b3BodyId>,
    /// The world only borrows them.
    meshes: Vec<*mut b3MeshData>,
}

impl World {
    fn new(scene: &Scene) -> Result<Self> {
        // SAFETY: each definition starts from Box3D's default, and the ids are of this world.
        unsafe {
            let gravity = vector(Vec3::DOWN * scene.gravity);
            let id = b3CreateWorld(&b3WorldDef { gravity, ..b3DefaultWorldDef() });
            let mut world = Self { id, bodies: Vec::new(), meshes: Vec::new() };
            let ground = b3CreateBody(id, &b3DefaultBodyDef());
            let mut def = b3DefaultShapeDef();
            def.baseMaterial.friction = LEVEL_FRICTION;
            for (shape, pose, _) in scene.level.colliders() {
                let mesh = Mesh::of(shape, pose)?;
                if mesh.is_convex() {
                    mesh.add_as_hull(ground, &def)?;
                } else {
                    world.meshes.push(mesh.add_as_mesh(ground, &def)?);
                }
            }
            for body in &scene.bodies {
                world.add_body(body)?;
            }
            scene.joints.iter().for_each(|joint| world.add_joint(joint, scene, ground));
            Ok(world)
        }
    }

    fn add_body(&mut self, body: &BodyDef) -> Result<()> {
        let BodyDef { settings, collider, pose, velocity, angular_velocity } = body;
        let b3Vec3 { x, y, z } = vector(settings.shape.size() / 2);
        let on_axis = |y: f32| b3Vec3 { x: 0.0, y, z: 0.0 };
        // SAFETY: as in `new`. Box3D copies each shape.
        unsafe {
            let def = b3BodyDef {
                type_: b3BodyType_b3_dynamicBody,
                position: vector(pose.position),
                rotation: quat(pose.rotation),
                linearVelocity: vector(*velocity),
                angularVelocity: vector(*angular_velocity),
                linearDamping: float(settings.drag),
                angularDamping: float(settings.angular_drag),
                enableSleep: settings.can_sleep,
                ..b3DefaultBodyDef()
            };
            let (id, mut def) = (b3CreateBody(self.id, &def), b3DefaultShapeDef());
            def.baseMaterial.friction = float(settings.friction);
            let shapes = match (settings.shape, collider) {
                (BodyShape::Sphere { .. }, _) => {
                    vec![b3CreateSphereShape(
                        id,
                        &def,
                        &b3Sphere { center: on_axis(0.0), radius: x },
                    )]
                }
                (BodyShape::Capsule { .. }, _) => {
                    let capsule =
                        b3Capsule { center1: on_axis(x - y), center2: on_axis(y - x), radius: x };
                    vec![b3CreateCapsuleShape(id, &def, &capsule)]
                }
                (_, Some(collider)) => {
                    let parts = collider.parts().colliders();
                    parts
                        .map(|it| Mesh::of(it.0, it.1)?.add_as_hull(id, &def))
                        .collect::<Result<_>>()?
                }
                (_, None) => {
                    // The hull's arrays follow its header.
                    let hull = b3MakeBoxHull(x, y, z);
                    vec![b3CreateHullShape(id, &def, (&raw const hull).cast())]
                }
            };
            let density = def.density * float(settings.mass) / b3Body_GetMass(id);
            shapes.into_iter().for_each(|shape| b3Shape_SetDensity(shape, density, true));
            self.bodies.push(id);
        }
        Ok(())
    }

    fn add_joint(&self, def: &JointDef, scene: &Scene, ground: b3BodyId) {
        // Box3D's joints turn about their frames' z.
        let (joint, rotation_of) = (&def.joint, |index: usize| scene.bodies[index].pose.rotation);
        let up = if joint.axis.y.abs() > Fx::HALF { Vec3::RIGHT } else { Vec3::UP };
        let own = Quat::look_rotation(joint.axis, up);
        let other = def.connected.map_or(Quat::IDENTITY, rotation_of).inverse()
            * rotation_of(def.body)
            * own;
        let base = |default: b3JointDef| b3JointDef {
            bodyIdA: def.connected.map_or(ground, |index| self.bodies[index]),
            bodyIdB: self.bodies[def.body],
            localFrameA: b3Transform { p: vector(connected_anchor(def, scene)), q: quat(other) },
            localFrameB: b3Transform { p: vector(joint.anchor), q: quat(own) },
            collideConnected: joint.collide_connected,
            ..default
        };
        let [lower, upper] = joint.limits.unwrap_or_default().map(float);
        // SAFETY: as in `new`.
        unsafe {
            if joint.kind == JointKind::Hinge {
                let mut def = b3DefaultRevoluteJointDef();
                (def.base, def.enableLimit) = (base(def.base), joint.limits.is_some());
                (def.lowerAngle, def.upperAngle) = (lower, upper);
                b3CreateRevoluteJoint(self.id, &def);
            } else {
                let mut def = b3DefaultSphericalJointDef();
                (def.base, def.enableTwistLimit) = (base(def.base), joint.limits.is_some());
                (def.lowerTwistAngle, def.upperTwistAngle) = (lower, upper);
                def.enableConeLimit = joint.swing_limit.is_some();
                def.coneAngle = joint.swing_limit.map_or(0.0, float);
                b3CreateSphericalJoint(self.id, &def);
            }
        }
    }

    fn poses(&self) -> Vec<Pose> {
        let fixed = |value: f32| Fx::from_f64_bits(f64::from(value).to_bits());
        let pose_of = |&body: &b3BodyId| {
            // SAFETY: the body is of this world.
            let b3Transform { p, q } = unsafe { b3Body_GetTransform(body) };
            let rotation = Quat::from_array([q.v.x, q.v.y, q.v.z, q.s].map(fixed));
            Pose::new(Vec3::from_array([p.x, p.y, p.z].map(fixed)), rotation)
        };
        self.bodies.iter().map(pose_of).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, and the meshes after the world that uses them.
        unsafe {
            b3DestroyWorld(self.id);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}

/// A shape's triangles, with shared vertices.
struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[i32; 3]>,
}

impl Mesh {
    fn of(shape: &Shape, pose: Pose) -> Result<Self> {
        let (mut vertices, mut index_of) = (Vec::new(), HashMap::new());
        let mut index = |corner: Vec3| {
            *index_of.entry(corner).or_insert_with(|| {
                vertices.push(pose.transform_point(corner));
                vertices.len() as i32 - 1
            })
        };
        let triangles = Collider::new(shape, Surface::default())?.parts().triangles();
        let triangles = triangles.iter().map(|each| each.map(&mut index)).collect();
        Ok(Self { vertices, triangles })
    }

    /// Whether it is closed, by Euler's formula, and has no corner in front of a face.
    fn is_convex(&self) -> bool {
        let is_outermost = |triangle: &[i32; 3]| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let normal = (b - a).cross(c - a).normalize();
            self.vertices.iter().all(|&it| (it - a).dot(normal) < Fx::from_ratio(1, 1000))
        };
        self.vertices.len() <= MAX_CORNERS
            && self.triangles.len() + 4 == 2 * self.vertices.len()
            && self.triangles.iter().all(is_outermost)
    }

    fn points(&self) -> Vec<b3Vec3> {
        self.vertices.iter().copied().map(vector).collect()
    }

    fn add_as_hull(&self, body: b3BodyId, def: &b3ShapeDef) -> Result<b3ShapeId> {
        let (points, count) = (self.points(), self.vertices.len() as i32);
        // SAFETY: there are `count` points, and the shape has its own copy of the hull.
        unsafe {
            let hull = b3CreateHull(points.as_ptr(), count, count);
            ensure!(!hull.is_null(), "Box3D refuses a hull of {count} points");
            let shape = b3CreateHullShape(body, def, hull);
            b3DestroyHull(hull);
            Ok(shape)
        }
    }

    /// The result must outlive the body.
    fn add_as_mesh(mut self, body: b3BodyId, def: &b3ShapeDef) -> Result<*mut b3MeshData> {
        let mut points = self.points();
        let mesh = b3MeshDef {
            vertices: points.as_mut_ptr(),
            vertexCount: points.len() as i32,
            indices: self.triangles.as_mut_ptr().cast(),
            triangleCount: self.triangles.len() as i32,
            identifyEdges: true,
            ..b3MeshDef::default()
        };
        // SAFETY: the counts are those of the arrays, which Box3D copies.
        unsafe {
            let mesh = b3CreateMesh(&mesh, std::ptr::null_mut(), 0);
            ensure!(!mesh.is_null(), "Box3D refuses a mesh");
            b3CreateMeshShape(body, def, mesh, vector(Vec3::ONE));
            Ok(mesh)
        }
    }
}

fn vector(value: Vec3) -> b3Vec3 {
    let [x, y, z] = value.to_array().map(float);
    b3Vec3 { x, y, z }
}

fn quat(value: Quat) -> b3Quat {
    let [x, y, z, s] = value.normalize().to_array().map(float);
    b3Quat { v: b3Vec3 { x, y, z }, s }
}
