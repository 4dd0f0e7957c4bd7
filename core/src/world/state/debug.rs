//! What the `lockstride` command needs in order to show any world, and to plant a desync in one.

use alloc::string::String;
use alloc::vec::Vec;

use super::snapshot::Snapshot;
use crate::collision::{Collider, ColliderSet};
use crate::schema::{Leaf, ObjectId, StoredSchema};
use crate::world::game::ObjectHeader;

impl Snapshot {
    /// The active level, less the colliders that are switched off.
    pub(crate) fn level_colliders(&self) -> ColliderSet<'_> {
        self.game.0.levels[self.level() as usize].level.without(&self.colliders_off)
    }
}

/// The name and value of each of the object's fields, as a [`Difference`](crate::world::Difference) would
/// give them.
pub fn fields_of(world: &Snapshot, id: ObjectId) -> Vec<(String, String)> {
    let Some(entry) = world.find_live(id) else { return Vec::new() };
    let (schema, record) = (&world.prefab_type(entry).schema, world.objects.record(entry));
    let mut packed = Vec::new();
    schema.pack(record, &mut packed);
    StoredSchema::of(schema).rows(&packed)
}

/// The object's collider, if it is switched on.
pub fn collider_of(world: &Snapshot, id: ObjectId) -> Option<&Collider> {
    world.collider_of(world.find_live(id)?).filter(|_| world.is_collider_enabled(id))
}

/// The object's trigger, if it is switched on.
pub fn trigger_of(world: &Snapshot, id: ObjectId) -> Option<&Collider> {
    let parts = &world.prefab_type(world.find_live(id)?).parts;
    parts.trigger.as_ref().filter(|_| world.is_trigger_enabled(id))
}

/// Flips the lowest bit of a behaviour's field, named as in a [`Difference`](crate::world::Difference).
/// Returns whether the object has that field.
pub fn flip_bit(world: &mut Snapshot, id: ObjectId, field: &str) -> bool {
    let Some(entry) = world.find_live(id) else { return false };
    let schema = world.prefab_type(entry).schema.clone();
    // The header and collections are left out: they have rules that a flipped bit could break.
    let named = |leaf: &&Leaf| {
        let (record, offset) = (world.objects.record(entry), leaf.offset as usize);
        offset >= size_of::<ObjectHeader>() && schema.path_at("", record, offset) == field
    };
    let Some(leaf) = schema.leaves().iter().find(named) else { return false };
    *world.objects.part_mut::<u8>(entry, leaf.offset as usize) ^= 1;
    true
}
