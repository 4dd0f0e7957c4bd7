//! A save or a keyframe with its description, read without the game.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::contacts::PersistentContact;
use super::decoding::SnapshotError;
use super::diff::Difference;
use super::packed::PackedState;
use super::sections::Sections;
use crate::collision::Level;
use crate::schema::{ObjectId, PlainState, Planner, PrefabId, Scope, StoredSchema, StoredValue};
use crate::world::game::{GameManifest, Globals, LevelEntry};

/// A save or a keyframe of any game.
#[derive(Clone)]
pub struct StoredState {
    pub(crate) game: Arc<GameManifest>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) globals: Globals,
    hash: u64,
    /// What a save says of its active level.
    level: Option<LevelEntry>,
}

impl StoredState {
    /// `None` for a save of format 1, which holds no names.
    pub fn of_save(bytes: Vec<u8>) -> Result<Option<Self>, SnapshotError> {
        let sections = Sections::read(&bytes)?;
        let Some((game, levels)) = sections.description()? else {
            return if sections.version == 1 {
                Ok(None)
            } else {
                Err(SnapshotError::MissingSection)
            };
        };
        let state = Self::new(Arc::new(game), bytes)?;
        Ok(Some(Self { level: levels.levels.get(state.level() as usize).copied(), ..state }))
    }

    pub(crate) fn new(game: Arc<GameManifest>, bytes: Vec<u8>) -> Result<Self, SnapshotError> {
        let sections = Sections::read(&bytes)?;
        let packed = PackedState::of_sections(&game, &sections)?;
        let globals = convert(packed.globals, &Globals::blank());
        // As `Snapshot::hash` does.
        let mut hasher = Xxh3Default::new();
        sections.state.iter().for_each(|content| hasher.update(content.rest()));
        for (list, records) in packed.lists.iter().filter(|(_, records)| !records.is_empty()) {
            hasher.update(&list.tag);
            records.iter().for_each(|record| hasher.update(record));
        }
        drop(packed);
        Ok(Self { game, bytes, globals, hash: hasher.digest(), level: None })
    }

    /// Its tick.
    pub fn tick(&self) -> u64 {
        self.globals.tick
    }

    /// The index of its active level.
    pub fn level(&self) -> u32 {
        self.globals.level
    }

    /// The hash that it had in the game that wrote it.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// That game's build id.
    pub fn build_id(&self) -> &str {
        &self.game.build_id
    }

    /// That game's ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.game.tick_rate
    }

    /// Whether a save was made in exactly this level, whatever its keys.
    pub fn is_in(&self, level: &Level) -> bool {
        self.level.is_some_and(|entry| entry.hash == level.0.unkeyed_hash)
    }

    /// The names of all of the game's prefabs.
    pub fn prefabs(&self) -> impl Iterator<Item = (PrefabId, &str)> {
        let described = self.game.prefabs.iter().map(|prefab| &prefab.name);
        described.chain(&self.game.other_prefabs).map(|name| (PrefabId::named(name), name.as_str()))
    }

    /// Everything that it holds.
    pub fn contents(&self) -> Result<StoredContents<'_>, SnapshotError> {
        PackedState::new(&self.game, &self.bytes).map(StoredContents)
    }

    /// Up to `limit` fields that differ from `other`'s, matched by name.
    pub fn differences(
        &self,
        other: &Self,
        limit: usize,
    ) -> Result<Vec<Difference>, SnapshotError> {
        Ok(self.contents()?.0.differences(&other.contents()?.0, limit))
    }

    /// Up to `limit` things that differ between the two games, in words.
    pub fn setup_differences(&self, other: &Self, limit: usize) -> Vec<String> {
        let mut found = self.game.differences(&other.game, limit);
        if self.level.zip(other.level).is_some_and(|(ours, theirs)| ours.hash != theirs.hash) {
            found.insert(0, "the active levels differ".into());
        }
        found.truncate(limit);
        found
    }
}

/// A built-in struct from its stored form. What that lacks comes from `start`.
pub(crate) fn convert<T: PlainState>((schema, value): (&StoredSchema, &[u8]), start: &T) -> T {
    let plan = Planner::default().plan(schema, &StoredSchema::of(&T::schema()), Scope::default());
    let mut packed = Vec::new();
    plan.apply(value, Some(bytemuck::bytes_of(start)), &mut |_, id| id, &mut packed);
    bytemuck::pod_read_unaligned(&packed)
}

/// The fields of a [`StoredState`].
pub struct StoredContents<'a>(pub(crate) PackedState<'a>);

/// One of its objects.
#[derive(Debug)]
pub struct StoredObject<'a> {
    /// Its id.
    pub id: ObjectId,
    /// The name of its prefab.
    pub prefab: &'a str,
    /// Its header and its built-in parts, by name.
    pub parts: Vec<(&'a str, StoredValue<'a>)>,
    /// The STATE of its behaviours, by name.
    pub behaviours: Vec<(&'a str, StoredValue<'a>)>,
}

impl StoredContents<'_> {
    /// The state that belongs to no object.
    pub fn globals(&self) -> StoredValue<'_> {
        StoredValue::new(self.0.globals.0, self.0.globals.1)
    }

    /// In creation order.
    pub fn objects(&self) -> impl Iterator<Item = StoredObject<'_>> {
        self.0.order.iter().filter_map(|&id| self.object(id))
    }

    /// The object with this id.
    pub fn object(&self, id: ObjectId) -> Option<StoredObject<'_>> {
        let (prefab, record) = self.0.objects.get(&id)?;
        let mut rest = &record[..];
        let fields = prefab.record.schema.fields().iter();
        let mut parts: Vec<_> = fields
            .map(|(name, schema)| {
                (name.as_str(), StoredValue::new(schema, schema.split(&mut rest)))
            })
            .collect();
        let behaviours = parts.split_off(prefab.built_in);
        Some(StoredObject { id, prefab: &prefab.name, parts, behaviours })
    }

    /// The name and the value of each of the object's fields, as a [`Difference`] would give them.
    pub fn rows(&self, id: ObjectId) -> Vec<(String, String)> {
        let object = self.0.objects.get(&id);
        object.map(|(prefab, record)| prefab.record.schema.rows(record)).unwrap_or_default()
    }

    /// The same for the world itself, under `World`, and for its lists, under their names.
    pub fn world_rows(&self) -> impl Iterator<Item = (String, String)> {
        fn under(
            name: String,
            rows: Vec<(String, String)>,
        ) -> impl Iterator<Item = (String, String)> {
            rows.into_iter().map(move |(path, value)| (format!("{name}.{path}"), value))
        }
        let (schema, globals) = self.0.globals;
        let lists = self.0.lists.iter().flat_map(|(list, records)| {
            let records = records.iter().enumerate();
            records.flat_map(|(index, it)| {
                under(format!("{}[{index}]", list.name), list.record.rows(it))
            })
        });
        under("World".into(), schema.rows(globals)).chain(lists)
    }

    /// The name and the records of each of the world's lists, such as its joints.
    pub fn lists(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = StoredValue<'_>>)> {
        self.0.lists.iter().map(|(list, records)| {
            (list.name.as_str(), records.iter().map(|it| StoredValue::new(&list.record, it)))
        })
    }

    /// The indices of the level's colliders that are switched off.
    pub fn colliders_off(&self) -> &[u32] {
        &self.0.colliders_off
    }

    /// Each trigger beside a visitor that it touches.
    pub fn trigger_pairs(&self) -> &[[ObjectId; 2]] {
        &self.0.trigger_pairs
    }

    /// What the bodies touch, in words.
    pub fn contacts(&self) -> impl Iterator<Item = String> {
        self.0.contacts.iter().map(PersistentContact::describe)
    }
}

impl fmt::Debug for StoredState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "StoredState(tick {})", self.tick())
    }
}

impl fmt::Debug for StoredContents<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "StoredContents({} objects)", self.0.order.len())
    }
}
