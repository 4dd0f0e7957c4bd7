//! What joints and tethers share: the solver bodies at their ends.

use super::active_set::ActiveSet;
use super::character_impulses::{CharacterImpulse, CharacterImpulses};
use super::context::StepContext;
use crate::body::{JointEnd, SolverBody};
use crate::math::Vec3;
use crate::math::units::Point;
use crate::schema::ObjectId;

/// Whether there is anything to solve.
pub(super) fn can_move(step: &StepContext<'_>, ends: &[JointEnd; 2]) -> bool {
    let mut bodies = ends.iter().filter_map(|end| end.body);
    ends[0].body != ends[1].body && bodies.any(|it| step.solver.bodies[it as usize].gives_way())
}

pub(super) fn keep_awake(active: &mut ActiveSet, ends: &[JointEnd; 2]) {
    for index in ends.iter().filter_map(|end| end.body) {
        if let Some(body) = active.bodies.get_mut(index as usize) {
            body.must_stay_awake = true;
        }
    }
}

/// A character would hop whenever it walked to the end of a rope, so only a steep one lifts it.
pub(super) fn is_steep(toward: Point) -> bool {
    toward.y >= toward.horizontal_bound()
}

/// The point mass of the object's character, if it has one. All its joints share that, and the
/// velocity that it was made with. A standing character keeps its height unless `can_lift`.
pub(super) fn character_body(
    step: &mut StepContext<'_>,
    impulses: &mut CharacterImpulses,
    id: ObjectId,
    (velocity, angular_velocity): (&mut Point, Point),
    can_lift: bool,
) -> Option<u32> {
    let entry = step.state.find_live(id)?;
    let character = step.state.character_of(entry)?;
    if let Some((body, known)) = impulses.joint_body_of(id) {
        *velocity = known;
        return Some(body);
    }
    let mass =
        SolverBody::point_mass(character.settings().mass, *velocity, Vec3::ZERO, &step.timing)
            .turning(angular_velocity, Point::ZERO, None, &step.timing);
    let stays_down = character.is_grounded() && character.up() == Vec3::UP && !can_lift;
    let velocity = mass.velocity();
    let body = step.solver.add_body(if stays_down { mass.with_locked_height() } else { mass });
    impulses.push(CharacterImpulse { entry, body, velocity });
    Some(body)
}
