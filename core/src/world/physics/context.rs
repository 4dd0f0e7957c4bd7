//! What every phase of a physics step works on.

use crate::body::{Solver, StaticGeometry, StepTiming};
use crate::collision::Space;
use crate::schema::ObjectId;
use crate::world::game::GameDefinition;
use crate::world::sim::{BusyJoints, CharacterIntent, MotionPaths};
use crate::world::state::Snapshot;

pub(super) struct StepContext<'a> {
    pub(super) state: &'a mut Snapshot,
    pub(super) game: &'a GameDefinition,
    pub(super) space: &'a mut Space,
    pub(super) paths: &'a mut MotionPaths,
    pub(super) joints: &'a mut BusyJoints,
    /// One for each character that has moved or tried to, in order of id.
    pub(super) intents: &'a [CharacterIntent],
    pub(super) solver: &'a mut Solver,
    pub(super) timing: StepTiming,
}

impl StepContext<'_> {
    /// An idle kinematic collider, or for no id the level, as a body with this mask meets it.
    pub(super) fn static_geometry(&self, id: ObjectId, mask: u32) -> Option<StaticGeometry<'_>> {
        let broad_phase = self.space.broad_phase();
        let colliders =
            if id.is_none() { broad_phase.level() } else { broad_phase.collider(id.raw())? };
        Some(StaticGeometry { colliders, mask })
    }

    pub(super) fn intent_of(&self, id: ObjectId) -> Option<CharacterIntent> {
        let index = self.intents.binary_search_by_key(&id, |intent| intent.id).ok()?;
        Some(self.intents[index])
    }
}
