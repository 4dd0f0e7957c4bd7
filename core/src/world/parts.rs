//! A prefab's built-in parts, and their places in an object's record.

use alloc::string::{String, ToString};

use bytemuck::Pod;

use super::assemble::Filled;
use super::{Data, Field, Prefab, Schema};
use crate::character::{Character, FieldKind, Motor, StateField};
use crate::collision::Collider;
use crate::math::{Fx, Vec3};

#[derive(Clone)]
pub(super) struct Parts {
    /// Offsets in the record. A motor comes after its character.
    pub(super) character: Option<usize>,
    pub(super) motor: Option<usize>,
    pub(super) collider: Option<Collider>,
    pub(super) trigger: Option<Collider>,
}

impl Parts {
    /// Appends the parts that have state to `record`.
    pub(super) fn lay_out(prefab: &Prefab, record: &mut Filled) -> Result<Self, String> {
        if prefab.motor.is_some() && prefab.character.is_none() {
            return Err("it has a motor and no character for it to move".into());
        }
        if prefab.character.is_some() && prefab.collider.is_some() {
            return Err("its character would be stuck inside its own collider".into());
        }
        let character = prefab.character.map(|settings| Character::new(0, &settings, Vec3::ZERO));
        let character = character.transpose().map_err(|error| error.to_string())?;
        let motor = prefab.motor.as_ref().map(Motor::new);
        let motor = motor.transpose().map_err(|error| error.to_string())?;
        Ok(Self {
            character: character.map(|part| push(record, "Character", Character::FIELDS, part)),
            motor: motor.map(|part| push(record, "Motor", Motor::FIELDS, part)),
            collider: prefab.collider.clone(),
            trigger: prefab.trigger.clone(),
        })
    }
}

fn push<T: Pod>(record: &mut Filled, name: &str, fields: &[StateField], part: T) -> usize {
    let fields = fields.iter().map(|field| {
        let kind = match field.kind {
            FieldKind::U8 => u8::field_type(),
            FieldKind::U16 => u16::field_type(),
            FieldKind::U32 => u32::field_type(),
            FieldKind::U64 => u64::field_type(),
            FieldKind::Fx => Fx::field_type(),
            FieldKind::Vec3 => Vec3::field_type(),
        };
        Field::new(field.name, field.offset, kind)
    });
    let schema = Schema::from_checked_fields(name, size_of::<T>(), fields.collect());
    record.push(name, &schema, bytemuck::bytes_of(&part)).start
}
