//! A scene's `[[body]]` and `[[tether]]` tables.

use lockstride::__private::check_body;
use lockstride::body::{BodySettings, BodyShape, Locks};
use lockstride::collision::{Collider, LevelBuilder, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};

use super::reader::{Table, Value};
use super::shape::{CONVEX_SHAPES, read_hull};
use crate::error::Result;

/// In metres a second along each axis.
const MAX_SPEED: i32 = 500;

/// A dynamic body as it starts.
#[derive(Clone)]
pub struct BodyDef {
    /// Its shape, mass and material.
    pub settings: BodySettings,
    /// Its hull or its parts, if it has those for a shape.
    pub collider: Option<Collider>,
    /// That of its origin.
    pub pose: Pose,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second.
    pub angular_velocity: Vec3,
}

/// A rope or a rod.
#[derive(Clone)]
pub(crate) struct TetherDef {
    pub(crate) ends: [(Attachment, Vec3); 2],
    pub(crate) min_length: Fx,
    pub(crate) max_length: Fx,
}

/// What an end of a tether is tied to, by its place in the file.
#[derive(Clone, Copy)]
pub(crate) enum Attachment {
    World,
    Body(usize),
    Character(usize),
}

/// More than the library takes, which then names its own limit.
const MAX_PARTS: usize = 1 << 16;

type ReadShape = fn(&mut Table) -> Result<(BodyShape, Option<Collider>)>;

const SHAPES: &[(&str, ReadShape)] = &[
    ("sphere", |table| {
        Ok((BodyShape::Sphere { radius: table.require("radius")?.number()? }, None))
    }),
    ("box", |table| Ok((BodyShape::Cuboid { size: table.require("size")?.vector()? }, None))),
    ("capsule", |table| {
        let radius = table.require("radius")?.number()?;
        Ok((BodyShape::Capsule { radius, height: table.require("height")?.number()? }, None))
    }),
    ("hull", |table| {
        let hull = read_hull(table)?.and_then(|hull| Collider::new(&hull, Surface::default()));
        Ok((BodyShape::Collider, Some(hull.map_err(|cause| table.error_at("points", cause))?)))
    }),
    ("compound", |table| {
        let mut parts = LevelBuilder::new();
        let read = |part: Value| part.table(|part| read_part(part, &mut parts));
        table.require("parts")?.list(MAX_PARTS, read)?;
        Ok((BodyShape::Collider, Some(Collider::from_level(parts.build()))))
    }),
];

fn read_part(table: &mut Table, parts: &mut LevelBuilder) -> Result<u32> {
    let shape = table.require("shape")?.choice(CONVEX_SHAPES)?(table)?;
    let position = table.optional("position", super::point)?.unwrap_or_default();
    let rotation = table.optional("rotation", Value::vector)?.unwrap_or_default();
    let pose = Pose::new(position, Quat::from_euler_degrees(rotation));
    let added = shape.and_then(|shape| parts.add(&shape, pose, Surface::default()));
    added.map_err(|cause| table.error(cause))
}

const LOCKS: &[(&str, Locks)] = &[
    ("move_x", Locks::MOVE_X),
    ("move_y", Locks::MOVE_Y),
    ("move_z", Locks::MOVE_Z),
    ("turn_x", Locks::TURN_X),
    ("turn_y", Locks::TURN_Y),
    ("turn_z", Locks::TURN_Z),
];

impl BodyDef {
    pub(super) fn read(table: &mut Table) -> Result<Self> {
        let (settings, collider) = read_settings(table)?;
        let position = super::point(table.require("position")?)?;
        let rotation = table.optional("rotation", Value::vector)?.unwrap_or_default();
        let velocity = table.optional("velocity", |value| value.vector_within(MAX_SPEED))?;
        let spin = table.optional("spin", |value| value.vector_within(30_000))?.unwrap_or_default();
        Ok(Self {
            settings,
            collider,
            pose: Pose::new(position, Quat::from_euler_degrees(rotation)),
            velocity: velocity.unwrap_or_default(),
            angular_velocity: spin.map(|degrees| degrees.mul_div(Fx::PI, 180.into())),
        })
    }
}

fn read_settings(table: &mut Table) -> Result<(BodySettings, Option<Collider>)> {
    let (shape, collider) = table.require("shape")?.choice(SHAPES)?(table)?;
    let mut settings = BodySettings::new(shape);
    for (key, setting) in [
        ("mass", &mut settings.mass),
        ("friction", &mut settings.friction),
        ("restitution", &mut settings.restitution),
        ("bounce_threshold", &mut settings.bounce_threshold),
        ("rolling_resistance", &mut settings.rolling_resistance),
        ("drag", &mut settings.drag),
        ("angular_drag", &mut settings.angular_drag),
        ("gravity_scale", &mut settings.gravity_scale),
    ] {
        table.set(setting, key, Value::number)?;
    }
    table.set(&mut settings.scale, "scale", Value::vector)?;
    settings.centre_of_mass = table.optional("centre_of_mass", Value::vector)?;
    settings.inertia = table.optional("inertia", Value::vector)?;
    table.set(&mut settings.locks, "locks", |value| {
        let locks = value.list(LOCKS.len(), |lock| lock.choice(LOCKS))?;
        Ok(locks.into_iter().fold(Locks::NONE, |all, lock| all | lock))
    })?;
    table.set(&mut settings.can_sleep, "can_sleep", Value::boolean)?;
    table.set(&mut settings.surface.layer, "layer", super::layer)?;
    table.set(&mut settings.mask, "mask", super::mask)?;
    settings.check().map_err(|cause| table.out_of_range(cause.name, cause.allowed))?;
    check_body(&settings, collider.as_ref()).map_err(|cause| table.error(cause))?;
    Ok((settings, collider))
}

impl TetherDef {
    pub(super) fn read(table: &mut Table, bodies: &[BodyDef], characters: usize) -> Result<Self> {
        let mut end = |key| table.require(key)?.table(|end| read_end(end, bodies, characters));
        let ends = [end("from")?, end("to")?];
        let max_length = table.require("length")?.number_in(0, 10_000)?;
        let min_length = table.optional("min_length", |value| {
            let length = Some(value.number()?).filter(|it| (Fx::ZERO..=max_length).contains(it));
            length.ok_or_else(|| value.expected("a number from 0 to `length`"))
        })?;
        Ok(Self { ends, min_length: min_length.unwrap_or_default(), max_length })
    }
}

fn read_end(
    table: &mut Table,
    bodies: &[BodyDef],
    characters: usize,
) -> Result<(Attachment, Vec3)> {
    let index = |count: usize| {
        move |value: Value| match count.checked_sub(1) {
            Some(last) => value.whole(0..=last),
            None => Err(value.error("the scene has none")),
        }
    };
    let body = table.optional("body", index(bodies.len()))?;
    let character = table.optional("character", index(characters))?;
    let point = table.optional("point", super::point)?.unwrap_or_default();
    let diagonal = |body: usize| {
        let BodyDef { settings, collider, .. } = &bodies[body];
        let bounds = collider.as_ref().map(|it| it.parts().summary());
        let size = bounds.map_or(settings.shape.size(), |it| it.min.abs().max(it.max.abs()) * 2);
        match (settings.shape, size.scale(settings.scale)) {
            (BodyShape::Sphere { .. } | BodyShape::Capsule { .. }, size) => {
                size.x.max(size.y).max(size.z)
            }
            (_, size) => size.length(),
        }
    };
    match (body, character) {
        (Some(_), Some(_)) => Err(table.error("an end has a `body` or a `character`, not both")),
        (Some(body), None) if point.length() > diagonal(body) => {
            Err(table.error_at("point", "is further from the centre than the body's diagonal"))
        }
        (Some(body), None) => Ok((Attachment::Body(body), point)),
        (None, Some(character)) => Ok((Attachment::Character(character), point)),
        (None, None) => Ok((Attachment::World, point)),
    }
}
