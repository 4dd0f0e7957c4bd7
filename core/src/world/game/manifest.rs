//! A game without its code and levels, as files describe it: schemas, starting STATE and CONFIG.
//!
//! ```text
//! revision:u32  tick rate:u32  build id  globals:schema  input:schema  count:u32  prefab...
//! prefab  name  collider hash:u64  trigger hash:u64  record:schema bytes  CONFIG:schema bytes
//! ```
//!
//! Version 2 goes on with:
//!
//! ```text
//! built-in parts of each prefab:u8...  count:u32  name of another prefab...  count:u32  list...
//! count:u32  (tied prefab:u64  its placed object:u64)...
//! count:u32  (name of a command type  schema)...
//! list  tag[4]  name  record:schema
//! ```

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::assemble::{MAX_INPUT_BYTES, MAX_TICK_RATE};
use super::definition::{Game, PrefabType};
use super::lists::{HISTORY, LISTS};
use super::records::Globals;
use crate::FileError;
use crate::file::{Content, Tag, put, put_list};
use crate::schema::{PlainState, PrefabId, Schema, StoredSchema};
use crate::world::{SIMULATION_REVISION, format_1};

const MAX_LISTS: usize = 64;

pub(crate) struct GameManifest {
    pub revision: u32,
    pub tick_rate: u32,
    pub build_id: String,
    pub(crate) globals: StoredSchema,
    pub input: StoredSchema,
    /// In order of id.
    pub prefabs: Vec<PrefabManifest>,
    /// The names of the prefabs that a save does not describe, since it has no objects of them.
    pub(crate) other_prefabs: Vec<String>,
    pub(crate) lists: Vec<ListManifest>,
    /// The raw id of each prefab that is tied to a placement, beside that of the placed object.
    pub(crate) ties: Vec<[u64; 2]>,
    /// The types of command, by name. Only a replay needs them.
    pub(crate) commands: Vec<(String, StoredSchema)>,
}

pub(crate) struct PrefabManifest {
    pub(crate) id: PrefabId,
    pub name: String,
    /// See `Parts::stored_hashes`.
    pub(crate) geometry: [u64; 2],
    /// What a new object starts with.
    pub record: Packed,
    /// How many of the record's fields are built-in parts. The behaviours follow them, and may have
    /// the same names.
    pub(crate) built_in: usize,
    pub(crate) config: Packed,
}

/// One of a world's [`LISTS`].
#[derive(PartialEq, Eq)]
pub(crate) struct ListManifest {
    pub(crate) tag: Tag,
    pub(crate) name: String,
    pub(crate) record: StoredSchema,
}

/// A struct's description, and one value of it.
#[derive(PartialEq, Eq)]
pub(crate) struct Packed {
    pub schema: StoredSchema,
    pub(crate) bytes: Vec<u8>,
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
}

impl GameManifest {
    pub(crate) fn of(game: &Game) -> Self {
        let commands = game.0.commands.iter().map(|command| &command.schema);
        let commands = commands.map(|it| (it.name().into(), StoredSchema::of(it))).collect();
        Self { commands, ..Self::of_prefabs(game, |_| true) }
    }

    /// Describes the prefabs whose indices are wanted, and only names the rest.
    pub(crate) fn of_prefabs(game: &Game, is_wanted: impl Fn(usize) -> bool) -> Self {
        let (mut prefabs, mut other_prefabs) = (Vec::new(), Vec::new());
        for (index, prefab) in game.0.prefabs.iter().enumerate() {
            match is_wanted(index) {
                true => prefabs.push(PrefabManifest::of(prefab)),
                false => other_prefabs.push(prefab.name().into()),
            }
        }
        let lists = LISTS.iter().filter(|list| list.tag != HISTORY || game.has_rewind());
        let lists = lists.map(|list| ListManifest {
            tag: list.tag,
            name: list.name.into(),
            record: StoredSchema::of(&list.schema()),
        });
        let placed = game.0.placements.iter().rev();
        let placed = placed.map(|it| (game.0.prefabs[usize::from(it.prefab)].id, it.id));
        let ties: BTreeMap<_, _> =
            placed.filter(|it| game.0.migrations.tied.contains(&it.0)).collect();
        Self {
            revision: SIMULATION_REVISION,
            tick_rate: game.tick_rate(),
            build_id: game.0.build_id.clone(),
            globals: StoredSchema::of(&Globals::schema()),
            input: StoredSchema::of(game.input_schema()),
            prefabs,
            other_prefabs,
            lists: lists.collect(),
            commands: Vec::new(),
            ties: ties.into_iter().map(|(prefab, object)| [prefab.raw(), object.raw()]).collect(),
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
        bytes.extend(self.prefabs.iter().map(|prefab| prefab.built_in as u8));
        put(bytes, self.other_prefabs.len() as u32);
        self.other_prefabs.iter().for_each(|name| put_list(bytes, name.as_bytes()));
        put(bytes, self.lists.len() as u32);
        for list in &self.lists {
            put(bytes, list.tag);
            put_list(bytes, list.name.as_bytes());
            list.record.write(bytes);
        }
        put_list(bytes, &self.ties);
        put(bytes, self.commands.len() as u32);
        for (name, schema) in &self.commands {
            put_list(bytes, name.as_bytes());
            schema.write(bytes);
        }
    }

    /// `version` is the file's.
    pub(crate) fn read(content: &mut Content, version: u32) -> Result<Self, FileError> {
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
            let id = PrefabId::named(&name);
            prefabs.push(PrefabManifest { id, name, geometry, record, built_in: 0, config });
        }
        if !prefabs.is_sorted_by(|before, after| before.id < after.id) {
            return Err(content.malformed("the prefabs are out of order"));
        }
        let (other_prefabs, lists, ties) = Default::default();
        let mut manifest = Self {
            revision,
            tick_rate,
            build_id,
            globals,
            input,
            prefabs,
            other_prefabs,
            lists,
            ties,
            commands: Vec::new(),
        };
        match version {
            1 => manifest.count_parts_of_format_1(),
            _ => manifest.read_version_2(content)?,
        }
        Ok(manifest)
    }

    fn count_parts_of_format_1(&mut self) {
        let parts = format_1::parts().map(|it| (it.name().to_string(), StoredSchema::of(&it)));
        for prefab in &mut self.prefabs {
            let fields = prefab.record.schema.fields().iter();
            prefab.built_in = fields.take_while(|field| parts.contains(field)).count();
        }
    }

    fn read_version_2(&mut self, content: &mut Content) -> Result<(), FileError> {
        for prefab in &mut self.prefabs {
            prefab.built_in = content.take::<u8>()?.into();
            if prefab.built_in > prefab.record.schema.fields().len() {
                return Err(content.malformed("a prefab has fewer parts than it says"));
            }
        }
        for _ in 0..content.take::<u32>()? {
            self.other_prefabs.push(content.text()?);
        }
        for _ in 0..content.take::<u32>()? {
            let (tag, name, record) =
                (content.take()?, content.text()?, StoredSchema::read(content)?);
            if record.size() == 0 || self.lists.len() >= MAX_LISTS {
                return Err(content.malformed("the lists are too many, or one holds nothing"));
            }
            self.lists.push(ListManifest { tag, name, record });
        }
        self.ties = content.list()?;
        for _ in 0..content.take::<u32>()? {
            self.commands.push((content.text()?, StoredSchema::read(content)?));
        }
        Ok(())
    }

    pub(crate) fn prefab(&self, id: PrefabId) -> Option<&PrefabManifest> {
        Some(&self.prefabs[self.prefabs.binary_search_by_key(&id, |prefab| prefab.id).ok()?])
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
        // A save only names the prefabs that it has no objects of.
        let [our_others, their_others] =
            [self, other].map(|it| BTreeSet::from_iter(&it.other_prefabs));
        for ours in self.prefabs.iter().filter(|it| !their_others.contains(&it.name)) {
            match other.prefab(ours.id) {
                Some(theirs) => ours.compare(theirs, limit.saturating_sub(found.len()), &mut found),
                None => found.push(format!("prefab `{}` is missing there", ours.name)),
            }
        }
        let missing = other.prefabs.iter().filter(|theirs| self.prefab(theirs.id).is_none());
        let missing = missing.filter(|theirs| !our_others.contains(&theirs.name));
        found.extend(missing.map(|theirs| format!("prefab `{}` is missing here", theirs.name)));
        found
    }
}

impl PrefabManifest {
    pub(crate) fn of(prefab: &PrefabType) -> Self {
        Self {
            id: prefab.id,
            name: prefab.name().into(),
            geometry: prefab.parts.stored_hashes(),
            record: Packed::of(&prefab.schema, &prefab.record),
            built_in: prefab.built_in_parts().len(),
            config: Packed::of(&prefab.config_schema, &prefab.config),
        }
    }

    fn compare(&self, other: &Self, limit: usize, found: &mut Vec<String>) {
        let name = &self.name;
        if self.geometry != other.geometry {
            found.push(format!(
                "the collider or the trigger of prefab `{name}` differs, or whether triggers detect it, \
                 or its children, joints or hitboxes, or how it rewinds"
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
