//! A game without its code and levels, as a replay stores it: schemas, starting STATE and CONFIG.
//!
//! ```text
//! revision:u32  tick rate:u32  build id  globals:schema  input:schema  count:u32  prefab...
//! prefab  name  collider hash:u64  trigger hash:u64  record:schema bytes  CONFIG:schema bytes
//! ```

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::assemble::{MAX_INPUT_BYTES, MAX_TICK_RATE, layout_hash};
use super::definition::{Game, GameDefinition, PrefabType};
use super::fingerprint::Fingerprint;
use super::placements::resolve;
use super::records::{Globals, ObjectHeader};
use crate::FileError;
use crate::collision::Level;
use crate::file::{Content, put, put_list};
use crate::math::Fx;
use crate::schema::{PlainState, PrefabId, Schema, StoredSchema};
use crate::world::SIMULATION_REVISION;

pub(crate) struct GameManifest {
    pub revision: u32,
    pub tick_rate: u32,
    pub build_id: String,
    pub(crate) globals: StoredSchema,
    pub input: StoredSchema,
    /// In order of id.
    pub prefabs: Vec<PrefabManifest>,
}

pub(crate) struct PrefabManifest {
    id: PrefabId,
    pub name: String,
    /// See `Parts::geometry_hashes`.
    geometry: [u64; 2],
    /// What a new object starts with.
    pub record: Packed,
    config: Packed,
}

/// A struct's description, and one value of it.
pub(crate) struct Packed {
    pub schema: StoredSchema,
    bytes: Vec<u8>,
}

impl Packed {
    fn of(schema: &Schema, value: &[u8]) -> Self {
        let mut bytes = Vec::new();
        schema.pack(value, &mut bytes);
        Self { schema: StoredSchema::of(schema), bytes }
    }

    fn read(content: &mut Content) -> Result<Self, FileError> {
        let schema = StoredSchema::read(content)?;
        Ok(Self { bytes: schema.take(content)?.into(), schema })
    }

    /// Returns whether it is a value of `schema`, and so could be written to `value`.
    fn unpack(&self, schema: &Schema, value: &mut [u8]) -> bool {
        let fits = self.schema == StoredSchema::of(schema);
        if fits {
            schema.unpack(&self.bytes, value);
            schema.canonicalize(value);
        }
        fits
    }
}

impl GameManifest {
    pub(crate) fn of(game: &Game) -> Self {
        let entry = |prefab: &PrefabType| PrefabManifest {
            id: prefab.id,
            name: prefab.name().into(),
            geometry: prefab.parts.geometry_hashes(),
            record: Packed::of(&prefab.schema, &prefab.record),
            config: Packed::of(&prefab.config_schema, &prefab.config),
        };
        Self {
            revision: SIMULATION_REVISION,
            tick_rate: game.tick_rate(),
            build_id: game.0.build_id.clone(),
            globals: StoredSchema::of(&Globals::schema()),
            input: StoredSchema::of(game.input_schema()),
            prefabs: game.0.prefabs.iter().map(entry).collect(),
        }
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        put(bytes, [self.revision, self.tick_rate]);
        put_list(bytes, self.build_id.as_bytes());
        self.globals.write(bytes);
        self.input.write(bytes);
        put(bytes, self.prefabs.len() as u32);
        for prefab in &self.prefabs {
            put_list(bytes, prefab.name.as_bytes());
            put(bytes, prefab.geometry);
            for packed in [&prefab.record, &prefab.config] {
                packed.schema.write(bytes);
                bytes.extend_from_slice(&packed.bytes);
            }
        }
    }

    pub(crate) fn read(content: &mut Content) -> Result<Self, FileError> {
        let [revision, tick_rate] = content.take()?;
        let build_id = content.text()?;
        let (globals, input) = (StoredSchema::read(content)?, StoredSchema::read(content)?);
        let is_input_modest = input.fixed_size().is_some_and(|size| size <= MAX_INPUT_BYTES);
        if !(1..=MAX_TICK_RATE).contains(&tick_rate) || !is_input_modest {
            return Err(content.malformed("the tick rate or the input's size is out of range"));
        }
        let mut prefabs = Vec::new();
        for _ in 0..content.take::<u32>()? {
            let (name, geometry) = (content.text()?, content.take()?);
            let (record, config) = (Packed::read(content)?, Packed::read(content)?);
            prefabs.push(PrefabManifest {
                id: PrefabId::named(&name),
                name,
                geometry,
                record,
                config,
            });
        }
        if !prefabs.is_sorted_by(|before, after| before.id < after.id) {
            return Err(content.malformed("the prefabs are out of order"));
        }
        Ok(Self { revision, tick_rate, build_id, globals, input, prefabs })
    }

    pub(crate) fn prefab(&self, id: PrefabId) -> Option<&PrefabManifest> {
        Some(&self.prefabs[self.prefabs.binary_search_by_key(&id, |prefab| prefab.id).ok()?])
    }

    /// `game`'s code with this manifest's numbers and prefabs, in `levels`, of which there is at
    /// least one. The error says what `game` lacks.
    pub(crate) fn apply(&self, game: &Game, levels: &[Level]) -> Result<Game, String> {
        let game = &*game.0;
        let prefabs = self.prefabs.iter().map(|entry| entry.apply(game));
        let prefabs = prefabs.collect::<Result<Vec<_>, _>>()?;
        if self.input != StoredSchema::of(&game.input_schema) {
            return Err("the INPUT types differ".into());
        }
        let (levels, placements) = resolve(levels, &prefabs).map_err(|error| error.to_string())?;
        let mut definition = GameDefinition {
            tick_rate: self.tick_rate,
            delta: Fx::from_ratio(1, self.tick_rate as i32),
            prefabs,
            levels,
            placements,
            ..game.clone()
        };
        definition.fingerprint = Fingerprint::of(&definition, &game.build_id);
        definition.layout_hash = layout_hash(&definition);
        Ok(Game(Arc::new(definition)))
    }

    /// A sentence for each thing that differs, with up to `limit` fields of any one struct.
    pub(crate) fn differences(&self, other: &Self, limit: usize) -> Vec<String> {
        let mut found = Vec::new();
        for (what, value) in [
            ("simulation revision", (|it| it.revision.to_string()) as fn(&Self) -> String),
            ("tick rate", |it| it.tick_rate.to_string()),
            ("build id", |it| format!("`{}`", it.build_id)),
        ] {
            let [ours, theirs] = [self, other].map(value);
            if ours != theirs {
                found.push(format!("the {what} is {ours} here and {theirs} there"));
            }
        }
        if self.input != other.input {
            found.push("the INPUT types differ".into());
        }
        for ours in &self.prefabs {
            match other.prefab(ours.id) {
                Some(theirs) => ours.compare(theirs, limit.saturating_sub(found.len()), &mut found),
                None => found.push(format!("prefab `{}` is missing there", ours.name)),
            }
        }
        let missing = other.prefabs.iter().filter(|theirs| self.prefab(theirs.id).is_none());
        found.extend(missing.map(|theirs| format!("prefab `{}` is missing here", theirs.name)));
        found
    }
}

impl PrefabManifest {
    fn apply(&self, game: &GameDefinition) -> Result<PrefabType, String> {
        let name = &self.name;
        let index = game.prefab_index(self.id).ok_or(format!("it has no prefab `{name}`"))?;
        let ours = &game.prefabs[usize::from(index)];
        let mut prefab = ours.clone();
        if !self.record.unpack(&ours.schema, &mut prefab.record) {
            return Err(format!("the parts or the STATE schemas of prefab `{name}` differ"));
        }
        if !self.config.unpack(&ours.config_schema, &mut prefab.config) {
            return Err(format!("the CONFIG schemas of prefab `{name}` differ"));
        }
        // The header is the world's own, and has rules that a file could break.
        prefab.record[..size_of::<ObjectHeader>()]
            .copy_from_slice(&ours.record[..size_of::<ObjectHeader>()]);
        Ok(prefab)
    }

    fn compare(&self, other: &Self, limit: usize, found: &mut Vec<String>) {
        let name = &self.name;
        if self.geometry != other.geometry {
            found.push(format!(
                "the collider or the trigger of prefab `{name}` differs, or whether triggers detect it"
));
        }
        for (what, ours, theirs) in [
            ("starting STATE", &self.record, &other.record),
            ("CONFIG", &self.config, &other.config),
        ] {
            if ours.schema != theirs.schema {
                found.push(format!("the {what} of prefab `{name}` has other fields"));
                continue;
            }
            for (field, [a, b]) in ours.schema.differences([&ours.bytes, &theirs.bytes], limit) {
                found
                    .push(format!("{what} `{field}` of prefab `{name}` is {a} here and {b} there"));
            }
        }
    }
}
