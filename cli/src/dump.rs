//! `lockstride dump`: a save or a keyframe as JSON.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use lockstride::__private::{StoredContents, StoredObject, StoredState, StoredValue, ValueNode};
use lockstride::world::PrefabId;
use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::output::{hex, print_long_json};
use crate::replay::{GameFile, check_undamaged};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A save or a recording, of any game
    file: PathBuf,
    /// The tick of the recording's keyframe; without it, the last
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Changes nothing: the output is always one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(Arguments { file: path, tick, json: _ }: &Arguments) -> Result<()> {
    let file = GameFile::open(path)?;
    let state = file.state(path, *tick)?;
    let contents = state.contents().map_err(|cause| Error::in_file(path, cause))?;
    print_long_json(&Dump { state: &state, contents, prefabs: state.prefabs().collect() })?;
    match &file {
        GameFile::Replay(replay) => check_undamaged(path, replay),
        GameFile::Save(_) => Ok(()),
    }
}

type PrefabNames<'a> = BTreeMap<PrefabId, &'a str>;

struct Dump<'a> {
    state: &'a StoredState,
    contents: StoredContents<'a>,
    prefabs: PrefabNames<'a>,
}

impl Serialize for Dump<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { state, contents, prefabs } = self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("build_id", state.build_id())?;
        map.serialize_entry("tick", &state.tick())?;
        map.serialize_entry("hash", &hex(state.hash()))?;
        map.serialize_entry("world", &Value(contents.globals(), prefabs))?;
        map.serialize_entry("objects", &array(contents.objects().map(|it| Object(it, prefabs))))?;
        map.serialize_entry("colliders_off", contents.colliders_off())?;
        let pairs = contents.trigger_pairs().iter().map(|pair| pair.map(|id| hex(id.raw())));
        map.serialize_entry("trigger_pairs", &array(pairs))?;
        map.serialize_entry("contacts", &array(contents.contacts()))?;
        for (name, records) in contents.lists() {
            map.serialize_entry(name, &array(records.map(|it| Value(it, prefabs))))?;
        }
        map.end()
    }
}

struct Object<'a>(StoredObject<'a>, &'a PrefabNames<'a>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(StoredObject { id, prefab, parts, behaviours }, prefabs) = self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &hex(id.raw()))?;
        map.serialize_entry("prefab", prefab)?;
        map.serialize_entry("parts", &Fields(parts, prefabs))?;
        map.serialize_entry("behaviours", &Fields(behaviours, prefabs))?;
        map.end()
    }
}

struct Fields<'a>(&'a [(&'a str, StoredValue<'a>)], &'a PrefabNames<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|&(name, it)| (name, Value(it, self.1))))
    }
}

struct Value<'a>(StoredValue<'a>, &'a PrefabNames<'a>);

#[derive(Serialize)]
struct Entry<'a> {
    key: Value<'a>,
    value: Value<'a>,
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |value| Value(value, self.1);
        match self.0.open() {
            ValueNode::Absent => serializer.serialize_none(),
            ValueNode::Bool(value) => serializer.serialize_bool(value),
            // A float would lose the low bits of a large fixed-point number.
            ValueNode::Number(digits) => {
                RawValue::from_string(digits).map_err(S::Error::custom)?.serialize(serializer)
            }
            ValueNode::Text(text) => serializer.serialize_str(text),
            ValueNode::Object(id) => (!id.is_none()).then(|| hex(id.raw())).serialize(serializer),
            ValueNode::Player(id) => (!id.is_none()).then(|| id.raw()).serialize(serializer),
            ValueNode::Prefab(id) => match self.1.get(&id) {
                Some(name) => serializer.serialize_str(name),
                None => (id.raw() != 0).then(|| hex(id.raw())).serialize(serializer),
            },
            ValueNode::Named(fields) => {
                serializer.collect_map(fields.map(|(name, it)| (name, inner(it))))
            }
            ValueNode::Sequence(elements) => serializer.collect_seq(elements.map(inner)),
            ValueNode::Entries(entries) => serializer.collect_seq(
                entries.map(|[key, value]| Entry { key: inner(key), value: inner(value) }),
            ),
        }
    }
}

/// Serializes the items as they come, so that a large world is never in memory as JSON.
fn array(items: impl Iterator<Item: Serialize>) -> impl Serialize {
    struct Array<I>(RefCell<I>);

    impl<I: Iterator<Item: Serialize>> Serialize for Array<I> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(&mut *self.0.borrow_mut())
        }
    }
    Array(RefCell::new(items))
}
