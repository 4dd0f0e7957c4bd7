//! Draws joints.

use super::line::LineKinds;
use super::pen::Canvas;
use super::world::PoseOf;
use crate::math::Pose;
use crate::world::Snapshot;

pub(super) fn draw_joints(canvas: &mut Canvas<'_>, state: &Snapshot, pose_of: PoseOf<'_>) {
    for (id, tether) in state.objects().filter_map(|id| Some((id, state.tether(id)?))) {
        let ends = tether.ends.map(|end| {
            let pose =
                if end.object.is_none() { Some(Pose::IDENTITY) } else { pose_of(end.object) };
            Some(pose?.transform_point(end.point))
        });
        if let ([Some(from), Some(to)], Some(mut pen)) = (ends, canvas.pen(LineKinds::JOINTS, id)) {
            pen.line(from, to);
        }
    }
}
