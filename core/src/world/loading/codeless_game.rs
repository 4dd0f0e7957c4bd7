//! A game made from a file's description alone: its prefabs' built-in parts, with no behaviours.
//!
//! Its snapshots are for drawing. They have one level, with no placements, and are never simulated.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use super::built_in::place_parts;
use super::plan::LoadPlan;
use crate::FileError;
use crate::body::{Body, BodySettings, BodyShape};
use crate::character::{CharacterSettings, MotorSettings};
use crate::collision::{Collider, Level, LevelBuilder};
use crate::file::Content;
use crate::math::{Fx, Vec3};
use crate::schema::{ObjectId, PlayerId};
use crate::world::game::{
    BODY_LABEL, CHARACTER_LABEL, DISTANCE_JOINT_LABEL, Game, GameBuilder, GameManifest, Globals,
    LISTS, MOTOR_LABEL, Prefab, PrefabManifest,
};
use crate::world::state::{
    Decoder, SHAPES, Sample, Sections, Snapshot, SnapshotError, StoredShapes, StoredState, convert,
    read_shapes,
};

const UNUSABLE: FileError =
    FileError::Malformed { offset: 0, cause: "a prefab's built-in parts are unusable" };

/// Turns stored states into snapshots that can be drawn.
pub struct CodelessGame {
    game: Game,
    plan: LoadPlan,
}

impl CodelessGame {
    /// That of a save, in an empty level.
    pub fn of_save(save: &StoredState) -> Result<Self, SnapshotError> {
        Ok(Self::new(&save.game, Sections::read(&save.bytes)?.optional(SHAPES))?)
    }

    pub(crate) fn new(manifest: &GameManifest, shapes: Option<Content>) -> Result<Self, FileError> {
        let mut shapes = shapes.map_or(Ok(StoredShapes::new()), read_shapes)?;
        let mut builder = GameBuilder::new();
        builder.tick_rate(manifest.tick_rate).max_state_bytes(512 << 20);
        for stored in &manifest.prefabs {
            let shapes = shapes.remove(&stored.id).unwrap_or_default();
            builder.prefab(built_in_parts(stored, shapes).ok_or(UNUSABLE)?);
        }
        let game = builder.build().map_err(|_| UNUSABLE)?;
        Ok(Self { plan: LoadPlan::new(manifest, &game, false), game })
    }

    /// Puts later snapshots in this level.
    pub fn set_level(&mut self, level: &Level) -> Result<(), FileError> {
        let mut geometry = LevelBuilder::new();
        for (shape, pose, surface) in level.colliders() {
            let index = geometry.add(shape, pose, surface).map_err(|_| UNUSABLE)?;
            geometry.set_material(index, level.material(index)).map_err(|_| UNUSABLE)?;
        }
        let (tick_rate, prefabs) = (self.game.tick_rate(), self.game.0.prefabs.clone());
        let game = self.game.with_contents(tick_rate, prefabs, &[geometry.build()]);
        self.game = game.map_err(|_| UNUSABLE)?;
        Ok(())
    }

    /// `stored` is of the file that this game was made from.
    pub fn load(&self, stored: &StoredState) -> Result<Snapshot, SnapshotError> {
        let globals = Globals { level: 0, next_level: 0, ..stored.globals };
        let mut decoder =
            Decoder::new(&self.game, &mut Content::new(bytemuck::bytes_of(&globals)))?;
        let (stored, mut packed) = (stored.contents()?.0, Vec::new());
        for &id in &stored.order {
            let (prefab, record) = &stored.objects[&id];
            let target = self.plan.prefabs.get(&prefab.id).and_then(|plan| plan.target.as_ref());
            let target = target.ok_or(UNUSABLE)?;
            packed.clear();
            target.convert(record, &target.prefab.record.bytes, &mut |_, id| id, &mut packed);
            let entry = decoder.push(id, prefab.id, &mut Content::new(&packed))?;
            decoder.state.objects.header_mut(entry).placement = 0;
            place_parts(&mut decoder.state, entry, &[]);
            decoder.check(entry).map_err(|cause| FileError::Malformed { offset: 0, cause })?;
        }
        for ((list, records), conversion) in stored.lists.iter().zip(&self.plan.lists) {
            let known = LISTS.iter().find(|known| known.tag == list.tag);
            let (Some(known), Some(conversion)) = (known, conversion) else { continue };
            packed.clear();
            records.iter().for_each(|it| conversion.apply(it, None, &mut |_, id| id, &mut packed));
            decoder.set_list(known, &mut Content::new(&packed))?;
        }
        let mut state = decoder.state;
        state.check_lists()?;
        state.build_scaled_bodies();
        let colliders = self.game.0.levels[0].level.summary().colliders;
        state.colliders_off.extend(stored.colliders_off.iter().filter(|&&it| it < colliders));
        state.trigger_pairs = stored.trigger_pairs;
        if self.game.0.has_physics {
            state.contacts = stored.contacts.into();
        }
        Ok(state)
    }
}

/// Only a body's shape must be the stored one from the start. Each object brings its other settings.
fn built_in_parts(
    stored: &PrefabManifest,
    [collider, trigger]: [Option<Collider>; 2],
) -> Option<Prefab> {
    let (mut prefab, mut record) = (Prefab::new(&stored.name), &stored.record.bytes[..]);
    for (label, schema) in &stored.record.schema.fields()[..stored.built_in] {
        let value = schema.split(&mut record);
        prefab = match label.as_str() {
            CHARACTER_LABEL => prefab.character(CharacterSettings::default()),
            MOTOR_LABEL => prefab.motor(MotorSettings::default()),
            DISTANCE_JOINT_LABEL => prefab.tether(),
            BODY_LABEL => {
                let ball = BodySettings::new(BodyShape::Sphere { radius: Fx::ONE });
                let start = Body::with_geometry(&ball, None, Vec3::ZERO).ok()?.0;
                match convert((schema, value), &start).settings() {
                    body if body.shape == BodyShape::Collider && collider.is_none() => prefab,
                    body => prefab.body(body),
                }
            }
            _ => prefab,
        };
    }
    Some(
        collider
            .into_iter()
            .chain(trigger.map(Collider::into_trigger))
            .fold(prefab, Prefab::collider),
    )
}

impl Snapshot {
    /// What the view needs of one object.
    pub(crate) fn sample(&self, id: ObjectId) -> Option<Sample> {
        Some(self.sample_of(self.find_live(id)?))
    }

    /// A copy of a [`CodelessGame`]'s snapshot at a later tick, with objects moved, made or deleted.
    pub(crate) fn posed(
        &self,
        tick: u64,
        changes: &BTreeMap<ObjectId, Option<Sample>>,
        is_same_level: bool,
    ) -> Self {
        let (mut state, game) = (self.clone(), &*self.game.0);
        if tick == self.tick() {
            return state;
        }
        state.globals.tick = tick.min(1 << 62);
        // They would be drawn where they were at the keyframe.
        state.contacts = Vec::new().into();
        if !is_same_level {
            state.colliders_off.clear();
        }
        let mut probes = 0;
        for (&id, change) in changes {
            // Real ids are hashes and cost about one probe each. Chosen ones could cost thousands.
            if probes > 4096 + 32 * state.objects.entries.len() as u64 {
                break;
            }
            let (index, sample) = match (state.objects.index_of(id), change) {
                (Some(index), None) => {
                    state.objects.set_deleted(index, true);
                    continue;
                }
                (index, Some(sample)) if !id.is_none() => (index, sample),
                _ => continue,
            };
            let has_room = |&prefab: &u16| {
                let bytes = game.prefabs[usize::from(prefab)].stored_bytes();
                state.objects.stored_bytes + bytes <= game.max_state_bytes
            };
            let entry = match (index, game.prefab_index(sample.prefab).filter(has_room)) {
                (Some(index), _) => state.objects.entries[index],
                (None, Some(prefab)) => {
                    let (entry, taken) = state.objects.push(id, prefab, game);
                    probes += taken;
                    entry
                }
                (None, None) => continue,
            };
            let owner = Some(sample.owner).filter(|owner| owner.seat().is_some());
            state.globals.players |= owner.map_or(0, PlayerId::bit);
            let header = state.objects.header_mut(entry);
            (header.pose, header.teleports) = (sample.pose, sample.teleports);
            header.owner = owner.unwrap_or(PlayerId::NONE);
            place_parts(&mut state, entry, &[]);
            if let Some(character) = state.character_mut(entry) {
                character.teleport(sample.pose.position);
            }
        }
        // The copy leaves out what has been deleted.
        state.clone()
    }
}

impl fmt::Debug for CodelessGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CodelessGame({:?})", self.game)
    }
}
