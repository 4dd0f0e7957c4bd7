//! Tells objects of the joints that have broken.

use super::dispatcher::{Dispatcher, TickOutcome};
use crate::world::game::{BrokenJoint, Callback, JointState};

/// A joint's `object` is told first.
pub(super) fn report_broken_joints(calls: &mut Dispatcher<'_>) -> TickOutcome {
    for next in 0..calls.sim.scratch.broken_joints.len() {
        let JointState { record, progress, .. } = calls.sim.scratch.broken_joints[next];
        let (force, torque) = (progress.force.length(), progress.torque.length());
        for [other, listener] in [record.ends(), [record.object, record.connected]] {
            let objects = &calls.sim.objects;
            let is_old = |&index: &usize| objects.header(objects.entries[index]).is_new == 0;
            if let Some(index) = objects.index_of(listener).filter(is_old) {
                let broken = BrokenJoint { id: progress.id, key: record.key, other, force, torque };
                calls.sim.scratch.broken_joint = Some(broken);
                calls.call_object(index, Callback::JointBreak)?;
            }
        }
    }
    calls.sim.scratch.broken_joint = None;
    Ok(())
}
