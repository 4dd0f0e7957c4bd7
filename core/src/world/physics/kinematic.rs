//! Kinematic colliders as bodies meet them.
//!
//! They have made their moves by the time that the bodies step. So each keeps its pose from the
//! step before, and bodies meet it on its way from there to where it is.

use super::awake_body::Leg;
use crate::body::{
    Displacement, Extent, RelativeSweep, Rotation, SPECULATIVE_DISTANCE, SolverBody,
    StaticGeometry, StepTiming,
};
use crate::collision::{CachedPose, Collider, QuantizedAabb};
use crate::math::units::{ONE, Point, times, times_far};
use crate::math::{Pose, Transform};
use crate::schema::ObjectId;

/// The most that a collider turns in one slice of its move, in steps of 2^-30 radians.
const SLICE: i64 = ONE / 16;
const MAX_SLICES: i64 = 16;

/// A kinematic collider that has moved since the last step.
pub(super) struct MovingKinematic {
    pub(super) id: ObjectId,
    collider: Collider,
    pub(super) from: Transform,
    pub(super) to: Transform,
    rotation: Rotation,
    /// Of the whole move, as a rotation vector in steps of 2^-30 radians.
    angle: Point,
    halfway: Transform,
    /// Around the whole move.
    pub(super) aabb: QuantizedAabb,
}

/// The motion of one point that a kinematic collider carries along.
#[derive(Clone, Copy, Debug)]
pub(super) struct Carrier {
    /// Over the tick.
    moved: Displacement,
    /// How far the middle of its path lies off the straight line.
    bend: Point,
    /// By the time at which the point was chosen.
    pub(super) elapsed: Displacement,
}

impl Carrier {
    /// The motion of a belt that runs over the point at `velocity`.
    pub(super) fn with_belt(mut self, velocity: Option<Point>, timing: &StepTiming) -> Self {
        self.moved.shift = self.moved.shift + velocity.map_or(Point::ZERO, |it| timing.travel(it));
        self
    }

    /// Its path is a parabola. On a straight one, a crate would have to turn a corner at every tick,
    /// and would slip outward on a turntable.
    pub(super) fn solver_body(&self, extent: Option<Extent>, timing: &StepTiming) -> SolverBody {
        let rate = timing.tick_rate;
        let acceleration = self.bend.map(|each| -8 * each.clamp(-1 << 36, 1 << 36) * rate * rate);
        let angular_velocity = self.moved.angle.map(|each| (each * rate) >> 6);
        SolverBody::kinematic(timing.velocity(self.moved.shift), timing).turning(
            angular_velocity,
            acceleration,
            extent,
            timing,
        )
    }
}

impl MovingKinematic {
    /// `None` if the collider has not moved, or has no shape.
    pub(super) fn new(id: ObjectId, collider: &Collider, [before, now]: [Pose; 2]) -> Option<Self> {
        let local = &collider.parts().0.geometry.aabb;
        if before == now || *local == QuantizedAabb::EMPTY {
            return None;
        }
        let [from, to] = [before, now].map(|pose| CachedPose::of(pose).transform);
        let rotation = Rotation::of(before.rotation);
        let angle = match before.rotation == now.rotation {
            true => Point::ZERO,
            false => rotation.inverse().then(Rotation::of(now.rotation)).angle(),
        };
        let (collider, aabb) = (collider.clone(), to.aabb_out(local));
        let mut moving = Self { id, collider, from, to, rotation, angle, halfway: from, aabb };
        moving.halfway = moving.transform_at(ONE / 2);
        let slices = moving.slices();
        for slice in 0..slices {
            moving.aabb =
                moving.aabb.union(&moving.transform_at(ONE * slice / slices).aabb_out(local));
        }
        moving.aabb = moving.aabb.grown(Point::splat(SPECULATIVE_DISTANCE));
        Some(moving)
    }

    /// Into how many parts its move must be cut for each to be nearly straight.
    pub(super) fn slices(&self) -> i64 {
        (self.angle.length() / SLICE + 1).min(MAX_SLICES)
    }

    /// `time` is a share of the tick, in steps of 2^-30.
    fn transform_at(&self, time: i64) -> Transform {
        let mut transform = match time {
            0 => return self.from,
            ONE => return self.to,
            _ if self.angle == Point::ZERO => self.from,
            _ => {
                let turn = Rotation::by(self.angle.map(|each| times(each, time)));
                Transform::of(&Pose { rotation: self.rotation.then(turn).quat(), ..Pose::IDENTITY })
            }
        };
        transform.origin =
            self.from.origin + (self.to.origin - self.from.origin).map(|it| times_far(it, time));
        transform
    }

    /// The mean, of the part of the collider that starts the tick at `point`.
    pub(super) fn velocity_at(&self, point: Point, timing: &StepTiming) -> Point {
        let local = self.from.point_in(point);
        timing.velocity(self.to.point_out(local) - self.from.point_out(local))
    }

    pub(super) fn geometry(&self, mask: u32) -> StaticGeometry<'_> {
        StaticGeometry { colliders: self.collider.placed(self.id.raw(), self.from), mask }
    }

    /// For a body's leg between two times: the collider as it is at the first, the body's sweep against
    /// it, and the motion of its point that is then at the body's centre.
    pub(super) fn meet(
        &self,
        leg: &Leg,
        ([start, end], sweep): ([i64; 2], RelativeSweep),
        mask: u32,
        timing: &StepTiming,
    ) -> (StaticGeometry<'_>, RelativeSweep, Carrier) {
        let transform = self.transform_at(start);
        let local = transform.point_in(leg.placed.centre);
        let [first, middle, last, now, then] =
            [self.from, self.halfway, self.to, transform, self.transform_at(end)]
                .map(|it| it.point_out(local));
        let limited = |travel: Point| timing.travel(timing.velocity(travel));
        let is_straight = self.angle == Point::ZERO;
        let carrier = Carrier {
            moved: Displacement { shift: last - first, angle: self.angle },
            bend: if is_straight { Point::ZERO } else { middle - (first + last).map(|it| it / 2) },
            elapsed: Displacement {
                shift: limited(now - first),
                angle: self.angle.map(|it| times(it, start)),
            },
        };
        let turn = times(self.angle.length(), end - start).min(ONE);
        let margin = sweep.margin + times(leg.placed.shape.outer_radius, turn);
        let sweep = RelativeSweep { travel: leg.travel - limited(then - now), margin, ..sweep };
        (
            StaticGeometry { colliders: self.collider.placed(self.id.raw(), transform), mask },
            sweep,
            carrier,
        )
    }
}
