//! Draws joints: their frames, axes and limits.

use super::line::LineKinds;
use super::pen::{Canvas, Pen};
use super::world::PoseOf;
use crate::body::JointKind;
use crate::math::{Fx, Pose, Vec3};
use crate::schema::ObjectId;
use crate::world::{Joint, Snapshot};

/// How far an axis, a needle or the arc of a limit reaches, in metres.
const REACH: Fx = Fx::from_ratio(3, 10);
/// How far the cross at an anchor, or at the end of a travel, reaches.
const TICK: Fx = Fx::from_ratio(5, 100);
const ARC_LINES: i32 = 16;

pub(super) fn draw_joints(canvas: &mut Canvas<'_>, state: &Snapshot, pose_of: PoseOf<'_>) {
    let pose_of = |id: ObjectId| if id.is_none() { Some(Pose::IDENTITY) } else { pose_of(id) };
    for (id, tether) in state.objects().filter_map(|id| Some((id, state.tether(id)?))) {
        let ends = tether.ends.map(|end| Some(pose_of(end.object)?.transform_point(end.point)));
        if let ([Some(from), Some(to)], Some(mut pen)) = (ends, canvas.pen(LineKinds::JOINTS, id)) {
            pen.line(from, to);
        }
    }
    for joint in state.all_joints().filter_map(|id| state.joint(id)) {
        if let [Some(connected), Some(object)] = joint.ends().map(pose_of)
            && let Some(mut pen) = canvas.pen(LineKinds::JOINTS, joint.object)
        {
            draw_joint(&mut pen, &joint, joint.frames([connected, object]));
        }
    }
}

/// Limits are drawn on the connected end, and a needle on the object shows where it is between them.
fn draw_joint(pen: &mut Pen<'_, '_>, joint: &Joint, [base, frame]: [Pose; 2]) {
    let (anchor, [axis, needle, _]) = (frame.position, frame.rotation.axes());
    let base_axes @ [base_x, base_y, _] = base.rotation.axes();
    match joint.kind {
        JointKind::Filter => return,
        JointKind::Fixed => {}
        JointKind::Hinge => {
            pen.line(anchor - axis * REACH, anchor + axis * REACH);
            pen.line(anchor, anchor + needle * REACH);
            draw_arc(pen, base, joint.limits, REACH, Fx::ZERO);
        }
        JointKind::Ball => {
            pen.line(anchor, anchor + axis * REACH);
            if let Some((sine, cosine)) = joint.swing_limit.map(Fx::sin_cos) {
                draw_cone(pen, base, sine * REACH, cosine * REACH);
            }
            if joint.limits.is_some() {
                pen.line(anchor, anchor + needle * REACH / 2);
                draw_arc(pen, base, joint.limits, REACH / 2, Fx::ZERO);
            }
        }
        JointKind::Slider => draw_travel(pen, base, base_x, joint.limits),
        JointKind::Wheel => {
            pen.line(anchor - axis * REACH, anchor + axis * REACH);
            draw_travel(pen, base, base_y, joint.limits);
        }
        JointKind::Distance => {
            let direction = (anchor - base.position).normalize();
            for length in joint.limits.into_iter().flatten() {
                pen.cross(base.position + direction * length, base_axes, TICK);
            }
        }
    }
    pen.cross(base.position, base_axes, TICK);
    pen.cross(anchor, frame.rotation.axes(), TICK);
    if base.position != anchor {
        pen.line(base.position, anchor);
    }
}

/// The point at an angle about the frame's +x from its +y, and `height` along that +x.
fn around(frame: Pose, angle: Fx, radius: Fx, height: Fx) -> Vec3 {
    let (sine, cosine) = angle.sin_cos();
    frame.transform_point(Vec3::new(height, cosine * radius, sine * radius))
}

/// A sector between the limits, or a whole circle if there are none.
fn draw_arc(pen: &mut Pen<'_, '_>, frame: Pose, limits: Option<[Fx; 2]>, radius: Fx, height: Fx) {
    let [min, max] = limits.unwrap_or([Fx::ZERO, Fx::TAU]);
    let at = |step| around(frame, min.lerp(max, Fx::from_ratio(step, ARC_LINES)), radius, height);
    (0..ARC_LINES).for_each(|step| pen.line(at(step), at(step + 1)));
    if limits.is_some() {
        [0, ARC_LINES].into_iter().for_each(|step| pen.line(frame.position, at(step)));
    }
}

fn draw_cone(pen: &mut Pen<'_, '_>, frame: Pose, radius: Fx, height: Fx) {
    draw_arc(pen, frame, None, radius, height);
    for quarter in 0..4 {
        pen.line(frame.position, around(frame, Fx::TAU * quarter / 4, radius, height));
    }
}

/// The rail, with a cross at each limit.
fn draw_travel(pen: &mut Pen<'_, '_>, frame: Pose, direction: Vec3, limits: Option<[Fx; 2]>) {
    let ends = limits.unwrap_or([-REACH, REACH]).map(|travel| frame.position + direction * travel);
    pen.line(ends[0], ends[1]);
    if limits.is_some() {
        ends.into_iter().for_each(|end| pen.cross(end, frame.rotation.axes(), TICK));
    }
}
