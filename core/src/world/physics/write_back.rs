//! Writes the solved poses and velocities back into the state and the space.

use super::active_set::ActiveSet;
use super::awake_body::AwakeBody;
use super::context::StepContext;
use super::continuous::{clamp_motion, clamp_to_static};
use super::islands::Islands;
use crate::collision::{QuantizedAabb, Space};
use crate::math::units::{METRE, Point};
use crate::math::{Fx, Pose, Vec3};
use crate::world::sim::MoveKind;
use crate::world::state::sync_trigger;

/// A body keeps its island awake until it has been still for half a second. One whose speed is
/// still changing, or that stands on an edge, must stay for two seconds: it may only be turning back
/// on a gentle slope, or about to topple.
pub(super) fn store_bodies(step: &mut StepContext<'_>, active: &ActiveSet, islands: &mut Islands) {
    for index in 0..active.bodies.len() {
        let body = &active.bodies[index];
        step.state.objects.prefetch_after(body.index as usize);
        let is_balanced = (1..3).contains(&body.support_points) && !body.placed.shape.can_roll();
        let is_steady = !is_balanced && step.solver.bodies[index].is_steady(&step.timing);
        let wait =
            if is_steady { step.game.tick_rate.div_ceil(2) } else { 2 * step.game.tick_rate };
        if store_body(step, active, index) < wait {
            islands.keep_awake(index as u32);
        }
    }
}

/// Returns for how many ticks the body has been ready to sleep.
fn store_body(step: &mut StepContext<'_>, active: &ActiveSet, index: usize) -> u32 {
    let (awake, solved, timing) = (&active.bodies[index], &step.solver.bodies[index], &step.timing);
    let (entry, start) = (awake.entry, awake.placed.centre);
    let solved_end = start + solved.displacement().shift;
    let (before, turn) = (step.state.objects.header(entry).pose, solved.displacement().turn());
    let rotation = turn.map_or(before.rotation, |turn| awake.rotation.then(turn).quat());
    let centre = clamp_motion(step, active, awake, (solved_end, rotation));
    let unbounded = awake.placed.origin_at(centre, rotation);
    let end = unbounded.clamped_to_world();
    let Some((body, _)) = step.state.body_of(entry) else { return 0 };
    let mut velocities = solved.velocities(body, &awake.placed.axes, turn, timing);
    if end != unbounded {
        let (speeds, excess) = (velocities[0].to_array(), (unbounded - end).to_array());
        let kept = [0, 1, 2].map(|axis| if excess[axis] == 0 { speeds[axis] } else { Fx::ZERO });
        velocities[0] = Vec3::from_array(kept);
    }
    let sleep_motion = solved.sleep_motion(awake.is_constrained).filter(|_| !awake.must_stay_awake);

    let header = step.state.objects.header_mut(entry);
    header.is_at_edge = (end != unbounded).into();
    if end != Point::of(before.position) {
        header.pose.position = end.metres();
    }
    header.pose.rotation = rotation;
    let pose = header.pose;
    if pose != before {
        move_collider(step.space, awake, centre, pose);
        sync_trigger(step.state, entry, step.space);
        if step.game.has_triggers {
            record_path(step, active, index, &before, centre == solved_end && end == unbounded);
        }
    }
    step.state.body_mut(entry).map_or(0, |body| body.finish_step(velocities, sleep_motion))
}

/// Only a move that could reach a character needs to be swept.
fn move_collider(space: &mut Space, body: &AwakeBody, end: Point, pose: Pose) {
    let margin = body.placed.shape.outer_radius + METRE / 4;
    let (aabb, mut is_near) = (QuantizedAabb::of_line(body.placed.centre, end, margin), false);
    space.broad_phase().characters_in(&aabb, u32::MAX, |_, _| is_near = true);
    if is_near {
        space.move_collider(body.entry.id.raw(), pose);
    } else {
        space.place_collider(body.entry.id.raw(), pose);
    }
}

/// Tells triggers the way that a body went. CCD has checked only the straight line, so that stands
/// in for a path whose substeps pass through something solid.
#[inline(never)]
fn record_path(
    step: &mut StepContext<'_>,
    active: &ActiveSet,
    index: usize,
    before: &Pose,
    is_as_solved: bool,
) {
    let body = &active.bodies[index];
    if !is_as_solved {
        return step.paths.add(body.entry.id, MoveKind::Carried, before);
    }
    let mut paths = core::mem::take(step.paths);
    // A part or the body's own trigger may stick out, and so needs every part of a fast spin.
    let is_plain = body.placed.is_plain();
    let with_turns = !is_plain || step.state.prefab_type(body.entry).parts.trigger.is_some();
    let ends = step.solver.waypoints(index as u32).map(|waypoint| {
        let turn = with_turns.then(|| waypoint.turn()).flatten();
        let rotation = turn.map_or(before.rotation, |turn| body.rotation.then(turn).quat());
        (body.placed.origin_at(body.placed.centre + waypoint.shift, rotation), rotation)
    });
    // Any other body's origin may well be inside something.
    let core = (body, body.placed.shape.inner_radius);
    let is_blocked = |from, to| is_plain && clamp_to_static(step, active, core, [from, to]) != to;
    paths.add_substeps(body.entry.id, before, ends, is_blocked);
    *step.paths = paths;
}
