//! A level's joints. The level holds only their bytes, which the game resolves when it is built.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::definition::{PlacedObject, PrefabType};
use super::error::GameError;
use super::joint::Joint;
use super::joint_record::JointRecord;
use crate::collision::{Level, LevelBuilder, LevelError};
use crate::schema::ObjectId;

impl LevelBuilder {
    /// Adds a joint between placed objects, or from one to the world, and returns its index, counted
    /// from 0. Name the objects with [`ObjectId::of_placement`]. A refusal changes nothing.
    pub fn add_joint(&mut self, joint: Joint) -> Result<u32, LevelError> {
        joint
            .check()
            .map_err(|it| LevelError::OutOfRange { name: it.name, allowed: it.allowed })?;
        self.add_joint_bytes(bytemuck::cast(JointRecord::of(&joint)))
    }
}

impl Level {
    /// Each joint as it was added.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint> {
        self.joint_bytes().iter().map(|&bytes| bytemuck::cast::<_, JointRecord>(bytes).joint())
    }
}

/// The level's joints, with the ids that their objects will have.
pub(super) fn resolve_joints(
    (level_index, level): (u32, &Level),
    placed: &[PlacedObject],
    prefabs: &[PrefabType],
) -> Result<Vec<Joint>, GameError> {
    let wanted: BTreeSet<ObjectId> = level.joints().flat_map(|joint| joint.ends()).collect();
    let mut ids = BTreeMap::from([(ObjectId::NONE, ObjectId::NONE)]);
    let mut keys = BTreeSet::new();
    for (index, placed) in (0..).zip(placed).take_while(|_| !wanted.is_empty()) {
        let family = &prefabs[usize::from(placed.prefab)].parts.family;
        let [stand_ins, actual] =
            [ObjectId::of_placement(index), placed.id].map(|it| family.ids(it));
        let own = family.joints.iter().filter(|it| wanted.contains(&stand_ins[it.object]));
        keys.extend(own.map(|it| (actual[it.object], it.joint.key)));
        ids.extend(stand_ins.into_iter().zip(actual).filter(|it| wanted.contains(&it.0)));
    }
    let mut resolve = |&bytes| -> Result<Joint, String> {
        let record: JointRecord = bytemuck::cast(bytes);
        let mut joint = record.joint();
        if !record.is_canonical() {
            return Err("it is damaged, or comes from a later release".into());
        }
        joint.check().map_err(|cause| cause.to_string())?;
        for (field, id) in [("object", &mut joint.object), ("connected", &mut joint.connected)] {
            let found = ids.get(id).filter(|found| field == "connected" || !found.is_none());
            *id = *found.ok_or(format!("`{field}` is neither a placement nor a child of one"))?;
        }
        if joint.object == joint.connected {
            return Err("it ties an object to itself".into());
        } else if joint.key != 0 && !keys.insert((joint.object, joint.key)) {
            return Err(format!("its object has two joints with the key {}", joint.key));
        }
        Ok(joint)
    };
    let joints = (0..).zip(level.joint_bytes()).map(|(index, bytes)| {
        resolve(bytes).map_err(|cause| GameError::Joint { level: level_index, index, cause })
    });
    joints.collect()
}
