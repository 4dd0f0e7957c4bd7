//! Finishes a converted snapshot through a `Sim`: placements, migrations and depenetration.

use alloc::collections::BTreeSet;
use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::clearance::move_clear;
use super::families::{follow_level_joints, move_placed_object};
use super::objects::Converter;
use super::report::{LoadChange, LoadChangeKind};
use crate::math::Pose;
use crate::schema::ObjectId;
use crate::world::game::{OldObject, Outcome, TickError};
use crate::world::sim::Sim;
use crate::world::state::{Snapshot, SnapshotError};
use crate::world::tick::World;

/// What is left to do when the records have been converted.
#[derive(Default)]
pub(super) struct Amendments {
    /// The indices of the game's placements that need an object.
    pub(super) added: Vec<usize>,
    /// The objects that follow their placements.
    pub(super) moved: Vec<(ObjectId, Pose)>,
    /// The index of a migration's callback, beside the stored id of an object to call it for.
    pub(super) calls: Vec<(usize, ObjectId)>,
    /// The objects that were buried, or over nothing, before any edit.
    pub(super) adrift: BTreeSet<ObjectId>,
    /// Whether anything may now be inside something, or have lost its support.
    pub(super) is_disturbed: bool,
}

impl Converter<'_> {
    pub(super) fn amend(&mut self, state: Snapshot) -> Result<Snapshot, SnapshotError> {
        let mut amendments = core::mem::take(&mut self.amendments);
        let Amendments { added, moved, calls, is_disturbed, .. } = &mut amendments;
        if added.is_empty() && moved.is_empty() && calls.is_empty() && !*is_disturbed {
            return Ok(state);
        }
        // Stable, so each callback meets the objects in creation order.
        calls.sort_by_key(|&(callback, _)| callback);
        let (mut world, mut site) = (World::from_snapshot(&state), None);
        let outcome = world.amend(|sim| {
            self.place(sim, &amendments)?;
            for &(callback, id) in &amendments.calls {
                self.migrate(sim, callback, id).inspect_err(|_| site = Some((callback, id)))?;
            }
            if amendments.is_disturbed {
                // What the edit itself has placed is where its designer wants it.
                let placed = amendments.added.iter().map(|&index| self.game.0.placements[index].id);
                let placed = placed.chain(amendments.moved.iter().map(|&(id, _)| id));
                let exempt: BTreeSet<_> = placed.chain(amendments.adrift.iter().copied()).collect();
                let may_be_buried = |id| self.levels.is_edited && !exempt.contains(&id);
                self.changes.extend(move_clear(sim, may_be_buried));
            }
            Ok(())
        });
        outcome.map_err(|mut error: TickError| {
            if let Some((callback, id)) = site {
                (error.object, error.place) =
                    (self.levels.id(id), self.describe_call(callback, id));
            }
            SnapshotError::Conversion(Box::new(error))
        })?;
        Ok(world.snapshot().clone())
    }

    fn place(&mut self, sim: &mut Sim, amendments: &Amendments) -> Outcome {
        for &(id, pose) in &amendments.moved {
            move_placed_object(sim, id, pose)?;
        }
        for &index in &amendments.added {
            let entry = sim.insert_placement(index)?;
            let (prefab, detail) = (sim.prefab_type(entry).name(), "is new, with its placement");
            self.changes.push(
                LoadChange::new(LoadChangeKind::ObjectAdded, prefab, detail).in_object(entry.id),
            );
        }
        let added = amendments.added.iter().map(|&index| self.game.0.placements[index].id);
        follow_level_joints(
            sim,
            &added.collect(),
            &amendments.moved.iter().map(|it| it.0).collect(),
        )
    }

    fn migrate(&self, sim: &mut Sim, callback: usize, id: ObjectId) -> Outcome {
        let (migrations, (prefab, record)) = (&self.game.0.migrations, &self.stored.objects[&id]);
        let old = OldObject {
            id: self.levels.id(id),
            prefab: &prefab.name,
            record: (&prefab.record.schema, record),
            rules: &migrations.fields,
            ids: &|kind, id| self.map_id(kind, id),
        };
        // An object that is gone with its placement has no field to convert.
        let is_left_out = self.plan.prefabs[&prefab.id].target.is_some() && !sim.exists(old.id);
        if is_left_out { Ok(()) } else { migrations.callbacks[callback].1(&old, sim) }
    }

    fn describe_call(&self, callback: usize, id: ObjectId) -> String {
        let (path, prefab) =
            (&self.game.0.migrations.callbacks[callback].0, &self.stored.objects[&id].0.name);
        format!("the migration of `{path}`, for object {} (`{prefab}`)", self.levels.id(id))
    }
}
