//! A prefab's family: the children and joints that are created with each of its objects.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::joint::Joint;
use super::joint_record::JointRecord;
use super::prefab::Prefab;
use crate::file::put;
use crate::math::{Pose, Vec3};
use crate::schema::{ObjectId, PrefabId, mix, plain_state};

const MAX_DEPTH: u32 = 32;
const MAX_CHILDREN: usize = 4096;
const MAX_JOINTS: usize = 16_384;

impl ObjectId {
    /// In a [prefab's joint](Prefab::joint), stands for the object that is created from the prefab.
    pub const ROOT: Self = Self::from_raw(u64::MAX);

    /// The id of this object's [child](Prefab::child) called `name`, whether or not there is one.
    /// It also applies to [`ROOT`](Self::ROOT) and [`of_placement`](Self::of_placement).
    #[must_use]
    pub const fn child(self, name: &str) -> Self {
        self.child_by_key(PrefabId::named(name).raw())
    }

    pub(crate) const fn child_by_key(self, key: u64) -> Self {
        Self::from_raw(mix(mix(u64::from_le_bytes(*b"children"), self.raw()), key))
    }
}

plain_state! {
    /// Says whose child an object is.
    pub(crate) struct ChildLink {
        pub(crate) child: ObjectId,
        pub(crate) parent: ObjectId,
        /// The hash of the child's name.
        pub(crate) key: u64,
    }
}

/// A child as its prefab lists it.
#[derive(Clone, Debug)]
pub(super) struct Child {
    pub(super) name: String,
    pub(super) prefab: PrefabId,
    pub(super) pose: Pose,
}

/// Members are numbered in the order of their creation, which is depth first. The root is 0.
#[derive(Clone, Default)]
pub(crate) struct Family {
    /// The members from 1 on.
    pub(crate) descendants: Vec<Descendant>,
    pub(crate) joints: Vec<FamilyJoint>,
}

#[derive(Clone, Copy)]
pub(crate) struct Descendant {
    pub(crate) parent: usize,
    /// The hash of its name.
    pub(crate) key: u64,
    pub(crate) prefab: PrefabId,
    /// In its parent's coordinates.
    pub(crate) pose: Pose,
}

#[derive(Clone, Copy)]
pub(crate) struct FamilyJoint {
    /// Its two objects are stand-ins, which the members below replace.
    pub(crate) joint: Joint,
    pub(crate) object: usize,
    pub(crate) connected: Option<usize>,
    /// The member whose prefab lists the joint. A point of the world is in its coordinates.
    pub(crate) origin: usize,
}

impl Family {
    pub(super) fn of(prefab: &Prefab, all: &[Prefab]) -> Result<Self, String> {
        Self::gather(prefab, all, 0)
    }

    fn gather(prefab: &Prefab, all: &[Prefab], depth: u32) -> Result<Self, String> {
        if depth > MAX_DEPTH {
            return Err("it contains itself, or its children are nested more than 32 deep".into());
        }
        let (mut family, mut names) = (Self::default(), BTreeSet::new());
        for Child { name, prefab, pose } in &prefab.children {
            if !names.insert(name) {
                return Err(format!("it has two children called `{name}`"));
            }
            let found = all.iter().find(|it| PrefabId::named(&it.name) == *prefab);
            let found = found.ok_or(format!("the game lacks the prefab of its child `{name}`"))?;
            let (key, pose) =
                (PrefabId::named(name).raw(), Pose::new(pose.position, pose.rotation.normalize()));
            family.descendants.push(Descendant { parent: 0, key, prefab: *prefab, pose });
            family.adopt(&Self::gather(found, all, depth + 1)?);
            family.check_size()?;
        }
        family.add_joints(&prefab.joints)?;
        Ok(family)
    }

    /// Adds the family of the last member.
    fn adopt(&mut self, other: &Self) {
        let base = self.descendants.len();
        let descendants = other.descendants.iter();
        self.descendants
            .extend(descendants.map(|&it| Descendant { parent: base + it.parent, ..it }));
        self.joints.extend(other.joints.iter().map(|it| FamilyJoint {
            joint: it.joint,
            object: base + it.object,
            connected: it.connected.map(|member| base + member),
            origin: base + it.origin,
        }));
    }

    fn check_size(&self) -> Result<(), String> {
        if self.descendants.len() > MAX_CHILDREN || self.joints.len() > MAX_JOINTS {
            return Err(
                "with those of its children, it has over 4096 children or 16384 joints".into()
            );
        }
        Ok(())
    }

    fn add_joints(&mut self, joints: &[Joint]) -> Result<(), String> {
        let members: BTreeMap<ObjectId, usize> =
            self.ids(ObjectId::ROOT).into_iter().zip(0..).collect();
        let mut keys: BTreeSet<_> =
            self.joints.iter().map(|it| (it.object, it.joint.key)).collect();
        for (index, &joint) in joints.iter().enumerate() {
            let member = |field, id| {
                let cause = || format!("joint {index}: `{field}` is neither its root nor a child");
                members.get(&id).copied().ok_or_else(cause)
            };
            joint.check().map_err(|cause| format!("joint {index}: {cause}"))?;
            let object = member("object", joint.object)?;
            let connected = Some(joint.connected).filter(|id| !id.is_none());
            let connected = connected.map(|id| member("connected", id)).transpose()?;
            if connected == Some(object) {
                return Err(format!("joint {index} ties an object to itself"));
            } else if joint.key != 0 && !keys.insert((object, joint.key)) {
                return Err(format!(
                    "joint {index}: its object has two with the key {}",
                    joint.key
                ));
            }
            self.joints.push(FamilyJoint { joint, object, connected, origin: 0 });
        }
        self.check_size()
    }

    /// Of every member, given the root's.
    pub(super) fn ids(&self, root: ObjectId) -> Vec<ObjectId> {
        let mut ids = alloc::vec![root];
        for descendant in &self.descendants {
            ids.push(ids[descendant.parent].child_by_key(descendant.key));
        }
        ids
    }

    /// The scale of every member along its own axes, given the root's. None is sheared.
    pub(super) fn factors(&self, root: Vec3) -> Vec<Vec3> {
        let mut factors = alloc::vec![root];
        for it in &self.descendants {
            let (parent, axes) = (factors[it.parent], [Vec3::RIGHT, Vec3::UP, Vec3::FORWARD]);
            let stretch = |axis: Vec3| (it.pose.rotation * axis).scale(parent).length();
            factors.push(Vec3::from_array(axes.map(stretch)));
        }
        factors
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.descendants.is_empty() && self.joints.is_empty()
    }

    pub(super) fn hash(&self) -> u64 {
        let mut bytes = Vec::new();
        for it in &self.descendants {
            put(&mut bytes, [it.parent as u64, it.key, it.prefab.raw()]);
            put(&mut bytes, it.pose);
        }
        for it in &self.joints {
            put(&mut bytes, JointRecord::of(&it.joint));
            put(&mut bytes, it.origin as u64);
        }
        xxh3_64(&bytes)
    }
}
