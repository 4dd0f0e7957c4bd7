//! A body's geometry at one scale: its convex parts, their mass properties, and the collider that
//! characters, triggers and queries meet.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::hull::Hull;
use super::mass::MassProperties;
use super::polytope::widen;
use super::rotation::Rotation;
use super::settings::{BodySettings, MAX_SIZE, MIN_SIZE};
use super::shape::{ConvexShape, PlacedShape};
use super::state::Body;
use crate::character::SettingError;
use crate::collision::{Collider, Convex, LevelBuilder, Shape, Surface};
use crate::math::units::{METRE, Point, Unit};
use crate::math::{Fx, Pose, Quat, Transform, Vec3};

const MAX_PARTS: usize = 1024;
/// A part must hold a sphere of this radius around its centre.
const MIN_INNER_RADIUS: i64 = METRE / 1024;
/// What turning a part or snapping its vertices may add to a length.
const ROUNDING: Fx = Fx::from_ratio(1, 4096);

/// Why some shapes cannot be a body's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GeometryError {
    #[error("a body whose shape is its collider needs a collider of 1 to {MAX_PARTS} shapes")]
    PartCount,
    #[error(
        "part {0} of the body is a mesh, a heightfield or flat; it must be a sphere, a capsule, a \
         box or a convex hull"
    )]
    NotConvex(usize),
    #[error("part {0} of the body is under 0.002 m thick")]
    TooThin(usize),
    #[error(
        "the body must be from 0.02 to 40 m across, and within 40 m of its origin on each axis"
    )]
    Size,
}

impl GeometryError {
    /// For geometry that is sound at some other scale.
    pub(crate) fn of_scale(self, scale: Vec3) -> SettingError {
        let (least, most) = (scale.x.min(scale.y).min(scale.z), scale.x.max(scale.y).max(scale.z));
        let (allowed, value) = match self {
            Self::Size => ("such that the body is from 0.02 to 40 m across", most),
            _ => ("such that no part of the body is under 0.002 m thick", least),
        };
        SettingError { name: "scale", allowed, value }
    }
}

/// One convex shape of a body.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) shape: ConvexShape,
    /// In the body's coordinates.
    pub(super) centre: Point,
    axes: [Unit; 3],
    hull: Option<Hull>,
}

impl Part {
    fn new(convex: Convex<'_>, pose: Pose) -> (Self, MassProperties) {
        let (shape, mass, hull) = match convex {
            Convex::Cuboid { size } => {
                let half = Point::of(size / 2);
                (ConvexShape::cuboid(half), MassProperties::of_box(half), None)
            }
            Convex::Capsule { radius, height } => {
                let Point { x: radius, y, .. } = Point::of(Vec3::new(radius, height / 2, radius));
                let half = (y - radius).max(0);
                (ConvexShape::capsule(radius, half), MassProperties::of_capsule(radius, half), None)
            }
            Convex::Hull { mut points, triangles } => {
                let mass = MassProperties::of_hull(&points, triangles);
                points.iter_mut().for_each(|point| *point = *point - mass.centre);
                let hull = Hull::new(&points, triangles);
                (ConvexShape::of_hull(&hull), mass, Some(hull))
            }
        };
        let axes = Rotation::of(pose.rotation).axes();
        let centre = Transform::from_axes(Point::of(pose.position), axes).point_out(mass.centre);
        (Self { shape, centre, axes, hull }, mass.placed(centre, &axes))
    }

    /// `transform` is the body's.
    #[inline]
    pub(super) fn placed(&self, transform: &Transform) -> PlacedShape<'_> {
        let (centre, mut axes) = (transform.near_point_out(self.centre), transform.axes());
        if self.axes != [Unit::X, Unit::UP, Unit::Z] {
            axes = self.axes.map(|axis| transform.unit_out(axis));
        }
        PlacedShape { shape: self.shape, centre, axes, hull: self.hull.as_ref() }
    }

    /// How far its furthest point is from a point in the body's coordinates.
    fn reach_from(&self, point: Point) -> i64 {
        let (placed, buffer) = (self.placed(&Transform::IDENTITY), &mut Default::default());
        let (point, core) = (placed.turn().offset_in(point - self.centre), placed.polytope(buffer));
        let distances = core.vertices.iter().map(|&vertex| (widen(vertex) - point).length());
        distances.max().unwrap_or(0) + self.shape.radius
    }
}

/// What all bodies of one prefab and scale share.
#[derive(Debug)]
pub(crate) struct BodyGeometry {
    /// Its shapes have the indices of the parts.
    pub(crate) collider: Collider,
    pub(super) parts: Arc<[Part]>,
    /// The only part, if `is_plain`. Otherwise the [bounds](ConvexShape::bounds) about `centre`.
    pub(super) shape: ConvexShape,
    /// Whether it is one sphere, capsule or box, at the body's own pose.
    pub(super) is_plain: bool,
    /// The centre of mass at uniform density, in the body's coordinates.
    pub(super) centre: Point,
    /// From the principal axes to the body's.
    pub(super) inertia_rotation: Quat,
    /// About each principal axis: inertia / (mass x outer radius²).
    pub(super) unit_inertia: Vec3,
}

impl BodyGeometry {
    /// For settings that have been checked. `collider` is the prefab's, if the shape is to be that.
    pub(crate) fn new(
        settings: &BodySettings,
        collider: Option<&Collider>,
    ) -> Result<Self, GeometryError> {
        let collider = scaled_collider(settings, collider)?;
        let (mut parts, mut masses) = (Vec::new(), Vec::new());
        for (index, (shape, pose, _)) in collider.parts().colliders().enumerate() {
            let convex = shape.as_convex().ok_or(GeometryError::TooThin(index))?;
            let (part, mass) = Part::new(convex, pose);
            if part.shape.inner_radius < MIN_INNER_RADIUS {
                return Err(GeometryError::TooThin(index));
            }
            parts.push(part);
            masses.push(mass);
        }
        let mass = MassProperties::sum(masses.iter().copied());
        let is_plain = matches!(&parts[..], [only] if only.hull.is_none()
            && (only.centre, only.axes) == (Point::ZERO, [Unit::X, Unit::UP, Unit::Z]));
        let shape = if is_plain {
            parts[0].shape
        } else {
            let outer_radius = parts.iter().map(|part| part.reach_from(mass.centre)).max();
            let inner_radius = parts.iter().map(|part| part.shape.inner_radius).min();
            ConvexShape::bounds(outer_radius.unwrap_or(0), inner_radius.unwrap_or(0))
        };
        let (inertia_rotation, unit_inertia) = mass.principal(shape.outer_radius);
        let (parts, centre) = (parts.into(), mass.centre);
        Ok(Self { collider, parts, shape, is_plain, centre, inertia_rotation, unit_inertia })
    }
}

/// The body's shapes at its scale and on its layer.
fn scaled_collider(
    settings: &BodySettings,
    source: Option<&Collider>,
) -> Result<Collider, GeometryError> {
    let (mut builder, own) = (LevelBuilder::new(), settings.surface);
    let mut add = |index: usize, shape: &Shape, pose: Pose, tag: u64| {
        let convex = shape.as_convex().ok_or(GeometryError::NotConvex(index))?;
        let is_scaled = settings.scale != Vec3::ONE;
        let scaled =
            if is_scaled { convex.scaled(pose, settings.scale) } else { Ok((shape.clone(), pose)) };
        let surface = if tag == 0 { own } else { Surface { tag, ..own } };
        let added = scaled.and_then(|(shape, pose)| builder.add(&shape, pose, surface));
        // A hull's own coordinates must be near too, for the budgets of its mass properties.
        added
            .ok()
            .filter(|_| is_near(pose.position.scale(settings.scale)))
            .ok_or(GeometryError::Size)
    };
    if let Some(shape) = settings.shape.solid() {
        add(0, &shape, Pose::IDENTITY, 0)?;
    } else {
        let shapes = source.map(|source| source.parts().colliders());
        let shapes = shapes.filter(|it| (1..=MAX_PARTS).contains(&it.len()));
        for (index, (shape, pose, surface)) in shapes.ok_or(GeometryError::PartCount)?.enumerate() {
            add(index, shape, pose, surface.tag)?;
        }
    }
    let level = builder.build();
    let (min, max) = (level.summary().min, level.summary().max);
    let width = (max - min).to_array().into_iter().max().unwrap_or_default();
    if is_near(min) && is_near(max) && (MIN_SIZE - ROUNDING..=MAX_SIZE + ROUNDING).contains(&width)
    {
        Ok(Collider::from_level(level))
    } else {
        Err(GeometryError::Size)
    }
}

fn is_near(point: Vec3) -> bool {
    point.abs().to_array().iter().all(|&each| each <= MAX_SIZE + ROUNDING)
}

/// What building a game would say against a body with these settings and this collider.
pub fn check_body(settings: &BodySettings, collider: Option<&Collider>) -> Result<(), String> {
    Body::with_geometry(settings, collider, Vec3::ZERO).map(drop)
}
