//! Turns the joints in the state into the solver's, and stores what it finds.

use alloc::vec::Vec;

use bytemuck::bytes_of;

use super::active_set::ActiveSet;
use super::awake_body::AwakeBody;
use super::character_impulses::CharacterImpulses;
use super::context::StepContext;
use super::joint_ends::{can_move, character_body, is_steep, keep_awake};
use super::roles::Role;
use crate::body::{JointDef, JointEnd, JointKind, JointSettings, Rotation, SolverBody};
use crate::math::units::Point;
use crate::math::{Fx, Pose, Transform, Vec3};
use crate::world::game::{Joint, JointRecord, JointState};
use crate::world::state::Snapshot;

/// A motor that turns its joint more slowly than this share of its speed has stalled, and may sleep.
const STALLED: Fx = Fx::from_ratio(1, 1000);

#[derive(Default)]
pub(super) struct Joints {
    /// The slot of each joint that the solver has, in order, beside its index there.
    solved: Vec<(usize, u32)>,
    /// By slot. Making a joint's frames takes several roots, and its record seldom changes.
    unpacked: Vec<Option<Unpacked>>,
}

/// What follows from a joint's record alone.
struct Unpacked {
    record: JointRecord,
    settings: JointSettings,
    /// Of each end, in its object's coordinates.
    frames: [(Point, Rotation); 2],
}

impl Unpacked {
    fn of(record: &JointRecord) -> Self {
        let joint @ Joint { kind, limits, swing_limit, motor, spring, .. } = record.joint();
        let frames = joint.frames([Pose::IDENTITY; 2]);
        Self {
            record: *record,
            settings: JointSettings { kind, limits, swing_limit, motor, spring },
            frames: frames
                .map(|it| (Point::of(it.position).clamped_to_world(), Rotation::of(it.rotation))),
        }
    }

    /// The end that is on an awake body.
    fn end_on(&self, end: usize, (index, body): (u32, &AwakeBody)) -> JointEnd {
        let ((anchor, rotation), placed) = (self.frames[end], &body.placed);
        let transform = Transform::from_axes(placed.centre, body.rotation.axes());
        let anchor = transform.point_out(anchor - placed.local_centre).clamped_to_world();
        JointEnd {
            body: Some(index),
            centre: placed.centre,
            anchor,
            rotation: rotation.then(body.rotation),
        }
    }
}

impl Joints {
    /// Queues each sleeping body whose joint's other end is awake or has moved.
    pub(super) fn wake_connected(step: &StepContext<'_>, active: &mut ActiveSet) {
        let busy = step.joints.slots().iter();
        let joints = busy.filter_map(|&slot| step.state.lists.joints.get(slot as usize));
        for joint in joints.filter(|joint| holds(joint)) {
            let ends = joint.record.ends();
            let roles = ends.map(|id| active.role_of(step.state, id));
            let is_awake = roles.iter().any(|role| matches!(role, Role::Awake(_)));
            if roles.contains(&Role::Sleeping) && (is_awake || is_dragged(joint, step.state)) {
                ends.into_iter().for_each(|id| active.wake(step.state, id));
            }
        }
    }

    pub(super) fn add_constraints(
        &mut self,
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        impulses: &mut CharacterImpulses,
    ) {
        self.solved.clear();
        self.unpacked.resize_with(step.state.lists.joints.all().len(), || None);
        for place in 0..step.joints.slots().len() {
            let slot = step.joints.slots()[place] as usize;
            let Some(stored) = step.state.lists.joints.get(slot).filter(|it| holds(it)) else {
                continue;
            };
            let unpacked = &mut self.unpacked[slot];
            unpacked.take_if(|it| bytes_of(&it.record) != bytes_of(&stored.record));
            let unpacked = unpacked.get_or_insert_with(|| Unpacked::of(&stored.record));
            let on_body = |end: usize| match active.role_of(step.state, stored.record.ends()[end]) {
                Role::Awake(index) => {
                    Some(unpacked.end_on(end, (index, &active.bodies[index as usize])))
                }
                _ => None,
            };
            let ends = match [on_body(0), on_body(1)] {
                [Some(first), Some(second)] => [first, second],
                ends if is_active(stored, step.state, active) => {
                    let stored = *stored;
                    let frames =
                        stored.record.joint().frames(step.state.poses_of(stored.record.ends()));
                    [0, 1].map(|end| {
                        ends[end]
                            .unwrap_or_else(|| other_end((step, impulses), &stored, &frames, end))
                    })
                }
                _ => continue,
            };
            if !can_move(step, &ends) {
                continue;
            }
            let (stored, settings) = (&step.state.lists.joints.all()[slot], &unpacked.settings);
            let def = JointDef { settings, ends, warm_start: &stored.warm_start };
            self.solved.push((slot, step.solver.add_joint(&def)));
            if is_running(settings, stored.progress.speed) || is_dragged(stored, step.state) {
                keep_awake(active, &ends);
            }
        }
    }

    pub(super) fn store(&self, step: &mut StepContext<'_>) {
        let mut solved = self.solved.iter().peekable();
        for slot in step.joints.slots().iter().map(|&slot| slot as usize) {
            let Some(joint) = step.state.lists.joints.get(slot) else { continue };
            let mut progress = step.state.with_poses_marked(joint);
            let result = solved.next_if(|it| it.0 == slot).map(|it| step.solver.joint_result(it.1));
            if result.is_none() && progress == joint.progress {
                continue;
            }
            let joint = step.state.lists.joints.get_mut(slot);
            if let Some(result) = result {
                (progress.force, progress.torque) = (result.force, result.torque);
                (progress.position, progress.speed) = (result.position, result.speed);
                joint.warm_start = result.impulses;
            }
            joint.progress = progress;
        }
    }
}

fn holds(joint: &JointState) -> bool {
    joint.record.kind() != JointKind::Filter
}

/// Whether an end is an awake body or a character. A new body is not simulated yet, and would act as
/// a wall, so its joints wait for it.
fn is_active(joint: &JointState, state: &Snapshot, active: &ActiveSet) -> bool {
    let entries = joint.record.ends().map(|id| state.find_live(id));
    let ends = || entries.into_iter().flatten();
    ends().any(|it| {
        matches!(active.role_of(state, it.id), Role::Awake(_)) || state.character_of(it).is_some()
    }) && !ends().any(|it| state.objects.header(it).is_new != 0 && state.body_of(it).is_some())
}

/// Whether the game has moved an end since the last step.
fn is_dragged(joint: &JointState, state: &Snapshot) -> bool {
    state.poses_of(joint.record.ends()) != joint.progress.last_poses
}

/// A slow motor would pass for rest, and fall asleep. A wheel's `speed` is its suspension's.
fn is_running(joint: &JointSettings, speed: Fx) -> bool {
    joint.motor.is_some_and(|motor| {
        let has_stalled = joint.kind != JointKind::Wheel && speed / motor.speed < STALLED;
        motor.speed != Fx::ZERO && motor.max_force != Fx::ZERO && !has_stalled
    })
}

/// An end that is not on an awake body. `frames` are where the joint's ends are now.
fn other_end(
    (step, impulses): (&mut StepContext<'_>, &mut CharacterImpulses),
    joint: &JointState,
    frames: &[Pose; 2],
    end: usize,
) -> JointEnd {
    let in_world = |point: Vec3| Point::of(point).clamped_to_world();
    let (id, timing) = (joint.record.ends()[end], step.timing);
    let (anchor, rotation) = (in_world(frames[end].position), Rotation::of(frames[end].rotation));
    let is_character = step.state.character(id).is_some();
    let (now, teleports) = step.state.end_of(id);
    let has_jumped = teleports != joint.progress.teleports[end];
    let before = if has_jumped { now } else { joint.progress.last_poses[end] };
    if before == now && !is_character {
        return JointEnd { body: None, centre: anchor, anchor, rotation };
    }
    // Anything else has made its move already, so the end starts from where it was.
    let start = joint.record.joint().frames([before; 2])[end];
    let (start, rotation) = (in_world(start.position), Rotation::of(start.rotation));
    let turn = Rotation::of(before.rotation).inverse().then(Rotation::of(now.rotation));
    let angle = if before.rotation == now.rotation { Point::ZERO } else { turn.angle() };
    let angular_velocity = angle.map(|each| (each * timing.tick_rate) >> 6);
    if !is_character {
        let velocity = timing.velocity(anchor - start);
        let body = SolverBody::kinematic(velocity, &timing);
        let body = step.solver.add_body(body.turning(angular_velocity, Point::ZERO, None, &timing));
        let anchor = anchor - timing.travel(velocity);
        return JointEnd { body: Some(body), centre: anchor, anchor, rotation };
    }
    let [from, to] = [before, now].map(|pose| in_world(pose.position));
    let mut velocity = timing.velocity(to - from);
    let can_lift = match joint.record.kind() {
        JointKind::Distance => is_steep(in_world(frames[1 - end].position) - anchor),
        _ => outweighs_character(step.state, joint, end),
    };
    let body = character_body(step, impulses, id, (&mut velocity, angular_velocity), can_lift);
    let centre = to - timing.travel(velocity);
    JointEnd { body, centre, anchor: centre + (start - from), rotation }
}

/// Whether a rigid joint may lift the character at `end`. What a standing character carries would
/// otherwise sag, as if the two fell together.
fn outweighs_character(state: &Snapshot, joint: &JointState, end: usize) -> bool {
    let ends = joint.record.ends();
    let (own, other) = (ends[end], ends[1 - end]);
    let mass = state.character(own).map_or(Fx::ZERO, |character| character.settings().mass);
    let gravity = state.motor(own).map_or(Fx::from_int(10), |motor| motor.settings().gravity);
    let lift = if end == 1 { joint.progress.force.y } else { -joint.progress.force.y };
    state.body(other).is_none() && state.character(other).is_none() || lift > mass * gravity
}
