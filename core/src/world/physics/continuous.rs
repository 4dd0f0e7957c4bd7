//! Continuous collision detection (CCD) after the solve: how far along its path a body may go.

use super::active_set::ActiveSet;
use super::awake_body::AwakeBody;
use super::context::StepContext;
use super::roles::Role;
use crate::body::StaticGeometry;
use crate::collision::{ColliderSet, QuantizedAabb};
use crate::math::Quat;
use crate::math::units::Point;
use crate::schema::ObjectId;

/// Where a body's centre of mass ends, short of `end` if a part would tunnel through something solid.
/// `rotation` is the body's at the end.
pub(super) fn clamp_motion(
    step: &StepContext<'_>,
    active: &ActiveSet,
    body: &AwakeBody,
    (mut end, rotation): (Point, Quat),
) -> Point {
    body.placed.each_core(rotation, |start, offset, radius| {
        end = clamp_core(step, active, (body, radius), [start, end + offset]) - offset;
    });
    end
}

/// The same for the centre of one part, with this inner radius.
fn clamp_core(
    step: &StepContext<'_>,
    active: &ActiveSet,
    (body, radius): (&AwakeBody, i64),
    [start, mut end]: [Point; 2],
) -> Point {
    let aabb = QuantizedAabb::of_line(start, end, radius);
    let near = active.kinematics.iter().filter(|it| it.aabb.overlaps(&aabb));
    for kinematic in near.filter(|it| !body.ignores(step.state, it.id)) {
        let (from, to) = (kinematic.from.point_in(start), kinematic.to.point_in(end));
        if let Some(stop) = kinematic.geometry(body.mask).cast_core(from, to, radius) {
            end = kinematic.to.point_out(stop);
        }
    }
    clamp_to_static(step, active, (body, radius), [start, end])
}

/// The same for only the level and the idle kinematic colliders, from any start.
pub(super) fn clamp_to_static(
    step: &StepContext<'_>,
    active: &ActiveSet,
    (body, radius): (&AwakeBody, i64),
    [start, end]: [Point; 2],
) -> Point {
    let mask = body.mask;
    if !body.is_squeezed && (end - start).is_within(radius / 8) {
        return end;
    }
    let (broad_phase, mut allowed) = (step.space.broad_phase(), end - start);
    let mut shorten = |colliders: ColliderSet<'_>| {
        let (geometry, transform) = (StaticGeometry { colliders, mask }, colliders.transform);
        let [from, to] = [start, end].map(|point| transform.point_in(point));
        if let Some(stop) = geometry.cast_core(from, to, radius) {
            let rank = |path: &Point| (path.dot(*path), path.to_array());
            allowed = core::cmp::min_by_key(allowed, transform.point_out(stop) - start, rank);
        }
    };
    shorten(broad_phase.level());
    if active.has_idle_kinematics() {
        broad_phase.colliders_in(&QuantizedAabb::of_line(start, end, radius), |id| {
            if active.role_of(step.state, ObjectId::from_raw(id)) == Role::IdleKinematic
                && !body.passes_through(step.state, ObjectId::from_raw(id))
                && let Some(colliders) = broad_phase.collider(id)
            {
                shorten(colliders);
            }
        });
    }
    start + allowed
}
