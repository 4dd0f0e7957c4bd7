//! What happens to an object's children when it is created or put somewhere.

use super::context::Sim;
use super::joint_breaks::moved_along;
use crate::math::{Pose, Vec3};
use crate::schema::mix;
use crate::world::game::{ChildLink, Joint, JointState, PrefabType, SimError};
use crate::world::state::Entry;

impl Sim<'_> {
    /// What an object of the prefab counts for against the limit, with its children and joints.
    pub(super) fn family_bytes(&self, kind: &PrefabType) -> Result<usize, SimError> {
        let family = &kind.parts.family;
        let mut bytes = kind.stored_bytes() + family.joints.len() * size_of::<JointState>();
        for descendant in &family.descendants {
            let index = self.game.prefab_index(descendant.prefab);
            let index = usize::from(index.ok_or(SimError::NoPrefab(descendant.prefab))?);
            let own = self.game.prefabs[index].stored_bytes() + size_of::<ChildLink>();
            bytes = bytes.saturating_add(own);
        }
        Ok(bytes)
    }

    /// Gives the last object of the store the children and joints of its prefab, `kind`.
    /// [`family_bytes`](Self::family_bytes) has checked them. `factors`, by member, scale the points
    /// on each.
    pub(super) fn insert_family(&mut self, kind: &PrefabType, factors: &[Vec3]) {
        let scaled =
            |point: Vec3, member: usize| factors.get(member).map_or(point, |&it| point.scale(it));
        let root = self.objects.entries.len() - 1;
        let member = |sim: &Self, index: usize| {
            let entry = sim.objects.entries[root + index];
            (entry.id, sim.objects.header(entry).pose)
        };
        for descendant in &kind.parts.family.descendants {
            let Some(prefab) = self.game.prefab_index(descendant.prefab) else { return };
            let (parent, pose) = member(self, descendant.parent);
            let own = Pose {
                position: scaled(descendant.pose.position, descendant.parent),
                ..descendant.pose
            };
            let pose = Pose::new(pose.position, pose.rotation.normalize()) * own;
            let child = self.insert_alone(parent.child_by_key(descendant.key).raw(), prefab, pose);
            self.state.link_child(ChildLink { child: child.id, parent, key: descendant.key });
        }
        for (own, index) in kind.parts.family.joints.iter().zip(0..) {
            let object = member(self, own.object).0;
            let Joint { anchor, connected_anchor, .. } = own.joint;
            let other = own.connected.unwrap_or(own.origin);
            let (anchor, connected_anchor) =
                (scaled(anchor, own.object), connected_anchor.map(|it| scaled(it, other)));
            let joint = Joint { object, anchor, connected_anchor, ..own.joint };
            let joint = match own.connected {
                Some(other) => Joint { connected: member(self, other).0, ..joint },
                None => {
                    let origin = member(self, own.origin).1;
                    let origin = Pose::new(origin.position, origin.rotation.normalize());
                    joint.shifted(origin)
                }
            };
            self.insert_joint(&joint, mix(kind.id.raw(), index), true);
        }
    }

    /// For an object that has been put somewhere from `before`: `put`s each descendant where it has
    /// the same pose as before in that object's coordinates.
    pub(super) fn bring_children(
        &mut self,
        entry: Entry,
        before: Pose,
        put: fn(&mut Self, Entry, Pose),
    ) {
        let Some(index) = self.objects.index_of(entry.id) else { return };
        let now = self.objects.header(entry).pose;
        for index in self.descendants(index) {
            let child = self.objects.entries[index];
            if !child.is_deleted {
                put(self, child, moved_along(self.objects.header(child).pose, before, now));
            }
        }
    }
}
