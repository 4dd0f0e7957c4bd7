//! The hidden node on which a script's simulation callbacks run, and the check that they leave it
//! alone.

use std::cell::{Cell, RefCell};

use godot::prelude::*;

use super::{ScriptType, members};

/// A script's node in a copy of its scene that never enters the tree. All objects of the prefab share
/// it, so whatever a callback changes on it is not rolled back.
pub(crate) struct Template {
    pub(crate) node: Gd<Node>,
    /// The CONFIG that its exported variables hold.
    config: RefCell<Vec<u8>>,
    /// Each variable, with a hash of what it must stay. Only in a debug build.
    watched: RefCell<Vec<(StringName, u32)>>,
    has_run: Cell<bool>,
}

impl Template {
    pub(crate) fn new(node: Gd<Node>, script: &ScriptType) -> Result<Self, String> {
        let config = script.config.to_bytes(&node)?.into();
        let names = members(&script.script).into_iter().map(|member| member.name);
        let names = names.chain(["transform".into(), "visible".into()]);
        let is_watched = godot::classes::Os::singleton().is_debug_build();
        let watched = names.filter(|_| is_watched).map(|name| {
            let hash = hash_of(&node.get(&name), 0);
            (name, hash)
        });
        let watched = RefCell::new(watched.collect());
        Ok(Self { node, config, watched, has_run: Cell::new(false) })
    }

    pub(crate) fn config(&self) -> Vec<u8> {
        self.config.borrow().clone()
    }

    /// The node, for a callback.
    pub(crate) fn run(&self) -> &Gd<Node> {
        self.has_run.set(true);
        &self.node
    }

    /// A replay has the CONFIG that it was recorded with.
    pub(crate) fn set_config(&self, script: &ScriptType, config: &[u8]) {
        if *self.config.borrow() != config {
            self.config.replace(config.into());
            script.config.load(config, &mut self.node.clone());
            for (name, hash) in self.watched.borrow_mut().iter_mut() {
                *hash = hash_of(&self.node.get(&*name), 0);
            }
        }
    }

    /// The variables that have changed. Each is given once.
    pub(crate) fn take_changes(&self) -> Vec<StringName> {
        if !self.has_run.take() {
            return Vec::new();
        }
        let mut watched = self.watched.borrow_mut();
        let changed =
            watched.extract_if(.., |(name, hash)| hash_of(&self.node.get(&*name), 0) != *hash);
        changed.map(|(name, _)| name).collect()
    }
}

/// Godot hashes an object by its address, so this also looks into the variables of scripted ones.
fn hash_of(value: &Variant, depth: usize) -> u32 {
    let object = value.try_to::<Gd<RefCounted>>().ok().filter(|_| depth < 2);
    let inner = object.iter().flat_map(|object| {
        let members = object.get_script().map(|script| members(&script)).unwrap_or_default();
        members.into_iter().map(|member| hash_of(&object.get(&member.name), depth + 1))
    });
    inner.fold(value.hash_u32(), |hash, inner| hash.rotate_left(5) ^ inner)
}
