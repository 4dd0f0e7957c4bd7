//! Transforms, composed in fixed point. A scene's stored floats are the same on every machine, but a
//! global transform is computed from them, and may not be.

use godot::prelude::*;
use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::fixed::{from_vector3, narrow, widen};

/// An affine transform.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    origin: Vec3,
    axes: [Vec3; 3],
}

impl Frame {
    pub(super) const IDENTITY: Self = Self::at(Vec3::ZERO);

    pub(super) const fn at(origin: Vec3) -> Self {
        Self { origin, axes: [Vec3::RIGHT, Vec3::UP, Vec3::from_ints(0, 0, 1)] }
    }

    pub(super) fn of_transform(Transform3D { basis, origin }: Transform3D) -> Self {
        Self { origin: from_vector3(origin), axes: basis.to_cols().map(from_vector3) }
    }

    /// A node's global transform. As in Godot, the chain ends at a node that is not 3D.
    pub(super) fn of_node(node: &Gd<Node>) -> Self {
        let Ok(node) = node.clone().try_cast::<Node3D>() else { return Self::IDENTITY };
        let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
        let parent = parent.map_or(Self::IDENTITY, |parent| Self::of_node(&parent));
        parent.then(Self::of_transform(node.get_transform()))
    }

    /// The frame of a child that has `local` in this one.
    pub(super) fn then(self, local: Self) -> Self {
        Self { origin: self.point(local.origin), axes: local.axes.map(|axis| self.vector(axis)) }
    }

    pub(super) fn scaled(self, factor: Fx) -> Self {
        Self { axes: self.axes.map(|axis| axis * factor), ..self }
    }

    /// The same frame in the coordinates of `pose`.
    pub(super) fn within(self, pose: Pose) -> Self {
        let inverse = pose.inverse();
        Self { origin: inverse.position, axes: inverse.rotation.axes() }.then(self)
    }

    pub(super) fn point(self, local: Vec3) -> Vec3 {
        self.origin + self.vector(local)
    }

    fn vector(self, local: Vec3) -> Vec3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    pub(super) fn pose(self) -> Pose {
        Pose::new(self.origin, Quat::look_rotation(self.axes[2], self.axes[1]))
    }

    /// What [`pose`](Self::pose) leaves out: scale, mirroring and shear. It is rounded, or the floats
    /// of a rotation would give every shape a scale of its own.
    pub(super) fn stretch(self) -> Self {
        let round = |axis: Vec3| axis.map(|part| widen(narrow(part)));
        Self { origin: Vec3::ZERO, axes: self.within(self.pose()).axes.map(round) }
    }

    /// Along each of its own axes. A mirror makes x negative.
    pub(super) fn scale(self) -> Vec3 {
        let [x, y, z] = self.stretch().axes;
        Vec3::new(x.x, y.y, z.z)
    }
}
