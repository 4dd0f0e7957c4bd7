//! Which objects take part, as triggers and as visitors: the shapes that triggers detect.

use crate::collision::{LevelData, QuantizedAabb, SweptShape};
use crate::world::game::{COLLIDER_OFF, TRIGGER_OFF};
use crate::world::state::{Entry, Snapshot};

fn is_present(state: &Snapshot, entry: Entry, off: u8) -> bool {
    let header = state.objects.header(entry);
    !entry.is_deleted && header.is_new == 0 && header.part_flags & off == 0
}

/// The object's trigger, if that is at work.
#[inline]
pub(crate) fn active_trigger(state: &Snapshot, entry: Entry) -> Option<&LevelData> {
    let trigger = state.prefab_type(entry).parts.trigger.as_ref()?;
    is_present(state, entry, TRIGGER_OFF).then(|| &*trigger.parts().0)
}

/// What triggers detect of the object, and the layers of those that do.
pub(crate) fn active_visitor(state: &Snapshot, entry: Entry) -> Option<(SweptShape<'_>, u32)> {
    if let Some(character) = state.character_of(entry) {
        return is_present(state, entry, 0).then(|| character.as_swept_shape());
    }
    let parts = &state.prefab_type(entry).parts;
    let mask = match state.body_of(entry) {
        Some((body, _)) => body.mask(),
        None => parts.is_detected.then_some(u32::MAX)?,
    };
    let (shape, off) = match state.collider_of(entry) {
        Some(collider) => (collider, COLLIDER_OFF),
        None => (parts.trigger.as_ref()?, TRIGGER_OFF),
    };
    let shape = &*shape.parts().0;
    let is_there = is_present(state, entry, off) && shape.geometry.aabb != QuantizedAabb::EMPTY;
    is_there.then_some((SweptShape::Parts(shape), mask))
}

pub(super) fn is_detected_by_its_trigger(state: &Snapshot, entry: Entry) -> bool {
    let parts = &state.prefab_type(entry).parts;
    parts.is_detected && parts.collider.is_none()
}
