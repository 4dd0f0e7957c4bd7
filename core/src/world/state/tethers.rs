//! Tethers, which are distance joints, as users describe and read them.

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::body::DistanceJointState;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;

/// Where one end of a [`Tether`] is tied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Anchor {
    /// A body or a character, which the tether moves; any other object, which it follows; or none.
    pub object: ObjectId,
    /// In the object's own coordinates, or in the world's if there is none. On a body, no further
    /// from the centre than the body's longest diagonal.
    pub point: Vec3,
}

impl Anchor {
    /// A point in an object's own coordinates.
    pub const fn on(object: ObjectId, point: Vec3) -> Self {
        Self { object, point }
    }

    /// A point of the world.
    pub const fn fixed(point: Vec3) -> Self {
        Self::on(ObjectId::NONE, point)
    }
}

/// A distance joint. Keeps two points between a least and a greatest distance. It has no mass and
/// touches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("distance joint", "DistanceJoint", "DistanceConstraint", "rope"))]
pub struct Tether {
    /// What it joins.
    pub ends: [Anchor; 2],
    /// In metres, from 0 to `max_length`.
    pub min_length: Fx,
    /// In metres, from 0 to 10,000.
    pub max_length: Fx,
}

impl Tether {
    /// A tether that only pulls.
    pub const fn rope(ends: [Anchor; 2], length: Fx) -> Self {
        Self { ends, min_length: Fx::ZERO, max_length: length }
    }

    /// A tether that also pushes.
    pub const fn rod(ends: [Anchor; 2], length: Fx) -> Self {
        Self { ends, min_length: length, max_length: length }
    }
}

impl Snapshot {
    /// The object's tether, if it is tied.
    pub fn tether(&self, id: ObjectId) -> Option<Tether> {
        let joint = self.joint_of(self.find(id)?)?;
        let ends = [0, 1].map(|end| Anchor::on(joint.objects[end], joint.anchors[end]));
        Some(Tether { ends, min_length: joint.min_length, max_length: joint.max_length })
    }

    /// The force with which the object's tether last pulled, in newtons. Negative if it pushed.
    pub fn tether_tension(&self, id: ObjectId) -> Option<Fx> {
        Some(self.joint_of(self.find(id)?)?.tension)
    }

    pub(crate) fn joint_of(&self, entry: Entry) -> Option<&DistanceJointState> {
        let joint: &DistanceJointState =
            self.objects.part(entry, self.prefab_type(entry).parts.tether?);
        (joint.is_connected != 0).then_some(joint)
    }

    /// Where an end is in the world, and its object's count of teleports. `None` if that is gone.
    pub(crate) fn locate_end(&self, joint: &DistanceJointState, end: usize) -> Option<(Vec3, u8)> {
        if joint.objects[end].is_none() {
            return Some((joint.anchors[end], 0));
        }
        let header = self.objects.header(self.find_live(joint.objects[end])?);
        Some((header.pose.transform_point(joint.anchors[end]), header.teleports))
    }

    /// Notes where the ends are now.
    pub(crate) fn mark_ends(&self, joint: &mut DistanceJointState) {
        for end in 0..2 {
            (joint.last_points[end], joint.teleports[end]) =
                self.locate_end(joint, end).unwrap_or_default();
        }
    }

    pub(crate) fn wake_jointed(&mut self, entry: Entry) {
        for id in self.joint_of(entry).map(|joint| joint.objects).into_iter().flatten() {
            self.wake(id);
        }
    }
}
