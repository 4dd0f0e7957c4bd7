//! The Godot objects behind a game. The game itself holds only indices into this, since it must be
//! free to cross threads.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use godot::classes::Script;
use godot::prelude::*;
use lockstride::world::{EventKind, Joint, ObjectId, PrefabId};

use super::{Layout, ScriptType, Template};
use crate::failure::ScriptErrorWatch;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Library>>> = const { RefCell::new(None) };
}

/// A signal that the simulation can emit.
pub(crate) struct EventType {
    pub(crate) kind: EventKind,
    pub(crate) script: usize,
    pub(crate) signal: StringName,
    pub(crate) arguments: Layout,
}

/// Which object a node stands for.
#[derive(Clone, Default)]
pub(crate) struct Address {
    /// The level and the index of the placement. `None` in a scene that is spawned, where it is the
    /// running object's own family.
    pub(crate) placement: Option<(u32, u32)>,
    /// The names of the children that lead down from there.
    pub(crate) path: Vec<String>,
}

impl Address {
    pub(crate) fn id_under(&self, root: ObjectId) -> ObjectId {
        self.path.iter().fold(root, |id, name| id.child(name))
    }
}

pub(crate) struct Library {
    pub(crate) scripts: Vec<ScriptType>,
    /// By prefab and script. Rules have no prefab.
    pub(crate) templates: BTreeMap<(PrefabId, usize), Template>,
    /// In order of kind.
    pub(crate) events: Vec<EventType>,
    pub(crate) addresses: HashMap<InstanceId, Address>,
    /// By [`name_key`](crate::nodes::name_key).
    pub(crate) names: HashMap<u64, StringName>,
    /// By the prefab of their `node_a`, and their key.
    pub(crate) joints: BTreeMap<(PrefabId, u64), Joint>,
    /// The copies of scenes that the templates are in.
    pub(crate) hidden_roots: Vec<Gd<Node>>,
    /// The `LockstrideSim` that callbacks are given.
    pub(crate) sim: Variant,
    _errors: ScriptErrorWatch,
}

impl Library {
    pub(crate) fn new(sim: Variant) -> Self {
        Self {
            scripts: Vec::new(),
            templates: BTreeMap::new(),
            events: Vec::new(),
            addresses: HashMap::new(),
            joints: BTreeMap::new(),
            names: HashMap::new(),
            hidden_roots: Vec::new(),
            sim,
            _errors: ScriptErrorWatch::new(),
        }
    }

    /// Runs `work`, which may simulate this library's game.
    pub(crate) fn enter<R>(self: &Rc<Self>, work: impl FnOnce() -> R) -> R {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = work();
        CURRENT.set(outer);
        result
    }

    /// That of the game which is being simulated.
    pub(crate) fn current() -> Rc<Self> {
        CURRENT.with_borrow(Clone::clone).expect("a game is simulated only within `enter`")
    }

    pub(crate) fn index_of(&self, script: &Gd<Script>) -> Option<usize> {
        self.scripts.iter().position(|known| known.script == *script)
    }

    /// The scripts that are `script` or extend it.
    pub(crate) fn extending(&self, script: &Gd<Script>) -> impl Iterator<Item = usize> {
        let extends =
            move |known: &ScriptType| super::lineage(&known.script).any(|it| it == *script);
        (0..self.scripts.len()).filter(move |&index| extends(&self.scripts[index]))
    }

    pub(crate) fn name_of(&self, key: u64) -> StringName {
        self.names.get(&key).cloned().unwrap_or_default()
    }

    /// A message for each variable that the simulation has changed since the last call.
    pub(crate) fn take_changes(&self) -> impl Iterator<Item = String> {
        self.templates.iter().flat_map(move |(&(_, script), template)| {
            template.take_changes().into_iter().map(move |variable| {
                format!(
                    "the simulation has changed `{variable}` in `{}`, which is not rolled back and \
                     will desync: keep it in the script's class `State`",
                    self.scripts[script].name
                )
            })
        })
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.hidden_roots.drain(..).filter(Gd::is_instance_valid).for_each(Gd::free);
    }
}
