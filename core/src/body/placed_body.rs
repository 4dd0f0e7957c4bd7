//! A whole body at a pose: its centre of mass, its principal axes and its convex parts.

use alloc::sync::Arc;

use super::geometry::{BodyGeometry, Part};
use super::rotation::Rotation;
use super::shape::{ConvexShape, PlacedShape};
use super::state::Body;
use crate::collision::QuantizedAabb;
use crate::math::units::{Point, Unit};
use crate::math::{Pose, Quat, Transform};

#[derive(Clone, Debug)]
pub(crate) struct PlacedBody {
    /// Its radii are about the centre of mass.
    pub(crate) shape: ConvexShape,
    /// The centre of mass.
    pub(crate) centre: Point,
    /// The principal axes of inertia.
    pub(crate) axes: [Unit; 3],
    /// The centre of mass in the body's own coordinates.
    pub(crate) local_centre: Point,
    /// The parts and the body's transform. `None` if the body is just `shape`, at `centre` and `axes`.
    compound: Option<(Arc<[Part]>, Transform)>,
}

impl PlacedBody {
    /// Also gives the pose's rotation.
    #[inline]
    pub(crate) fn new(body: &Body, geometry: &BodyGeometry, pose: &Pose) -> (Self, Rotation) {
        let (origin, rotation) =
            (Point::of(pose.position).clamped_to_world(), Rotation::of(pose.rotation));
        let (axes, (local_centre, shape)) = (rotation.axes(), body.centre_and_shape(geometry));
        let mut placed = Self { shape, centre: origin, axes, local_centre, compound: None };
        let principal = body.inertia_rotation(geometry);
        if principal != Quat::IDENTITY {
            placed.axes = Rotation::of(principal).then(rotation).axes();
        }
        if !geometry.is_plain || local_centre != Point::ZERO || principal != Quat::IDENTITY {
            let transform = Transform::from_axes(origin, axes);
            placed.centre = transform.near_point_out(local_centre);
            placed.compound = Some((geometry.parts.clone(), transform));
        }
        (placed, rotation)
    }

    #[inline]
    pub(super) fn origin(&self) -> Point {
        self.compound.as_ref().map_or(self.centre, |(_, transform)| transform.origin)
    }

    /// Whether another is the same body but for its pose.
    #[inline]
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        match (&self.compound, &other.compound) {
            (Some((own, _)), Some((parts, _))) => {
                Arc::ptr_eq(own, parts) && self.local_centre == other.local_centre
            }
            (own, parts) => own.is_none() && parts.is_none() && self.shape == other.shape,
        }
    }

    /// Whether no part is a sphere or a capsule.
    pub(crate) fn is_flat_sided(&self) -> bool {
        self.compound.as_ref().map_or(!self.shape.can_roll(), |(parts, _)| {
            !parts.iter().any(|part| part.shape.can_roll())
        })
    }

    /// Where the body's origin is when its centre of mass is at `centre`.
    #[inline]
    pub(crate) fn origin_at(&self, centre: Point, rotation: Quat) -> Point {
        if self.local_centre == Point::ZERO {
            return centre;
        }
        let axes = Rotation::of(rotation).axes();
        centre - Transform::from_axes(Point::ZERO, axes).near_point_out(self.local_centre)
    }

    /// The same body after a shift, and a turn about its centre of mass.
    #[inline]
    pub(crate) fn moved(&self, shift: Point, turn: Option<Rotation>) -> Self {
        let mut moved = Self { centre: self.centre + shift, ..self.clone() };
        let turn = turn.map(|turn| Transform::from_axes(Point::ZERO, turn.axes()));
        if let Some(turn) = &turn {
            moved.axes = self.axes.map(|axis| turn.unit_out(axis));
        }
        if let Some((_, transform)) = &mut moved.compound {
            if let Some(turn) = &turn {
                let axes =
                    [Unit::X, Unit::UP, Unit::Z].map(|it| turn.unit_out(transform.unit_out(it)));
                *transform = Transform::from_axes(Point::ZERO, axes);
            }
            transform.origin = moved.centre - transform.offset_out(self.local_centre);
        }
        moved
    }

    /// Whether it is a sphere, a capsule or a box, whose centre of mass is its origin.
    pub(crate) const fn is_plain(&self) -> bool {
        self.compound.is_none()
    }

    /// Visits the sphere inside each part: its centre now, its offset from the centre of mass once the
    /// body has this rotation, and its radius.
    #[inline]
    pub(crate) fn each_core(&self, rotation: Quat, mut visit: impl FnMut(Point, Point, i64)) {
        let Some((parts, transform)) = &self.compound else {
            return visit(self.centre, Point::ZERO, self.shape.inner_radius);
        };
        if let [only] = &parts[..]
            && only.centre == self.local_centre
        {
            return visit(self.centre, Point::ZERO, self.shape.inner_radius);
        }
        let turn = Transform::from_axes(Point::ZERO, Rotation::of(rotation).axes());
        for part in parts.iter() {
            let offset = turn.offset_out(part.centre - self.local_centre);
            visit(transform.point_out(part.centre), offset, part.shape.inner_radius);
        }
    }

    /// The index of the part that a point on the body belongs to.
    pub(crate) fn part_at(&self, point: Point) -> u32 {
        let mut nearest = (i64::MAX, 0);
        self.each_part(|index, part| nearest = nearest.min((part.height_of(point), index)));
        nearest.1
    }

    /// The body as one shape, if it [is plain](Self::is_plain).
    #[inline]
    pub(super) fn as_plain(&self) -> Option<PlacedShape<'static>> {
        self.is_plain().then(|| PlacedShape::new(self.shape, self.centre, self.axes))
    }

    /// Visits each part with its index.
    #[inline]
    pub(crate) fn each_part(&self, visit: impl FnMut(u32, &PlacedShape<'_>)) {
        self.each_part_where(|_, _| true, visit);
    }

    /// The same, but it may skip parts of whose centre and outer radius `is_near` does not hold.
    #[inline]
    pub(super) fn each_part_where(
        &self,
        is_near: impl Fn(Point, i64) -> bool,
        mut visit: impl FnMut(u32, &PlacedShape<'_>),
    ) {
        let Some((parts, transform)) = &self.compound else {
            if is_near(self.centre, self.shape.outer_radius) {
                visit(0, &PlacedShape::new(self.shape, self.centre, self.axes));
            }
            return;
        };
        for (index, part) in (0..).zip(parts.iter()) {
            if parts.len() == 1
                || is_near(transform.near_point_out(part.centre), part.shape.outer_radius)
            {
                visit(index, &part.placed(transform));
            }
        }
    }

    /// The swept AABB: around the body all along a straight path, with a margin.
    pub(crate) fn swept_aabb(&self, travel: Point, margin: i64) -> QuantizedAabb {
        let mut aabb = QuantizedAabb::EMPTY;
        self.each_part(|_, part| aabb = aabb.union(&part.swept_aabb(travel, margin)));
        aabb
    }
}
