//! Keeps a save's children and joints with their objects, when those have other ids or places now.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::objects::Converter;
use crate::math::Pose;
use crate::schema::ObjectId;
use crate::world::game::{CHILDREN, ChildLink, Joint, JointId, Outcome};
use crate::world::sim::{Sim, moved_along};
use crate::world::state::Snapshot;

impl Converter<'_> {
    /// A child's id derives from its parent's, so this gives it a new one if its parent has. Returns
    /// each stored child's stored parent.
    pub(super) fn follow_children(&mut self) -> BTreeMap<ObjectId, ObjectId> {
        let mut links = BTreeMap::new();
        for ((list, records), conversion) in self.stored.lists.iter().zip(&self.plan.lists) {
            let Some(conversion) = conversion.as_ref().filter(|_| list.tag == CHILDREN) else {
                continue;
            };
            for record in records {
                let mut packed = Vec::new();
                conversion.apply(record, None, &mut |_, id| id, &mut packed);
                let link = bytemuck::try_pod_read_unaligned::<ChildLink>(&packed);
                links.extend(link.ok().map(|link| (link.child, link)));
            }
        }
        // Parents come first.
        for link in self.stored.order.iter().filter_map(|id| links.get(id)) {
            let parent = self.levels.id(link.parent);
            if parent != link.parent {
                self.levels.ids.insert(link.child, parent.child_by_key(link.key));
            }
        }
        links.into_iter().map(|(child, link)| (child, link.parent)).collect()
    }
}

/// After the records have been converted: drops the joints and links whose objects are gone, and gives
/// a joint with a key the id that its object's now leads to. Returns whether any joint was dropped.
pub(super) fn mend_lists(state: &mut Snapshot) -> bool {
    state.sort_history();
    state.drop_broken_links();
    state.lists.children.sort_unstable_by_key(|link| link.child);
    let mut joints = state.lists.joints.all().to_vec();
    let count = joints.len();
    joints.retain(|joint| state.has_ends(joint.record.ends()));
    for joint in joints.iter_mut().filter(|joint| joint.record.key != 0) {
        joint.progress.id = JointId::of(joint.record.object, joint.record.key);
    }
    let has_dropped = joints.len() < count;
    state.lists.joints.replace(joints);
    has_dropped
}

/// Moves an object to its placement's new pose, with its children and their prefabs' joints to the world.
pub(super) fn move_placed_object(sim: &mut Sim, id: ObjectId, to: Pose) -> Outcome {
    let (Some(index), Some(from)) = (sim.objects.index_of(id), sim.pose(id)) else { return Ok(()) };
    sim.teleport(id, to)?;
    let members = sim.objects.entries[index..sim.descendants(index).end].iter();
    let slots = members.flat_map(|member| sim.lists.joints.attached(member.id, 0));
    let joints = slots.map(|slot| sim.lists.joints.all()[slot]);
    let own = joints.filter(|it| it.progress.is_from_prefab != 0 && it.record.connected.is_none());
    let shift = moved_along(Pose::IDENTITY, from, to);
    let ids: Vec<JointId> = own.map(|joint| joint.progress.id).collect();
    ids.into_iter().try_for_each(|id| sim.update_joint(id, |joint| *joint = joint.shifted(shift)))
}

/// Creates the level's joints on the objects that were added, and fits those on the moved ones anew.
pub(super) fn follow_level_joints(
    sim: &mut Sim,
    added: &BTreeSet<ObjectId>,
    moved: &BTreeSet<ObjectId>,
) -> Outcome {
    let joints = &sim.game.levels[sim.level() as usize].joints;
    for (index, wanted) in joints.iter().enumerate() {
        if !sim.has_ends(wanted.ends()) {
            continue;
        }
        let roots = wanted.ends().map(|id| root_of(sim, id));
        let is_same =
            |it: Joint| (it.kind, it.ends(), it.key) == (wanted.kind, wanted.ends(), wanted.key);
        let present = sim.joints(wanted.object).find(|&id| sim.joint(id).is_some_and(is_same));
        let is_key_free =
            wanted.key == 0 || sim.joint(JointId::of(wanted.object, wanted.key)).is_none();
        if roots.iter().any(|id| added.contains(id)) && is_key_free {
            sim.insert_level_joint(index)?;
        } else if let Some(id) = present.filter(|_| roots.iter().any(|id| moved.contains(id))) {
            sim.update_joint(id, |it| {
                (it.connected_anchor, it.rest_rotation) =
                    (wanted.connected_anchor, wanted.rest_rotation);
            })?;
        }
    }
    Ok(())
}

/// A loaded child comes after its parent, so the walk ends.
fn root_of(state: &Snapshot, id: ObjectId) -> ObjectId {
    let above = |&id: &ObjectId| Some(state.parent(id)).filter(|parent| !parent.is_none());
    core::iter::successors(Some(id), above).last().unwrap_or(id)
}
