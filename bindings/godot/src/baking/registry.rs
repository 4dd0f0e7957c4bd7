//! Registers scripts with a game, and their nodes with its library.

use godot::classes::Script;
use godot::prelude::*;
use lockstride::world::{GameBuilder, InputSettings, Prefab, PrefabId, Schema};

use super::at;
use crate::callbacks::{ScriptBehaviour, ScriptInput, ScriptRules};
use crate::script::{EventType, Hook, Layout, Library, ScriptType, Template, check_purity};
use crate::sim::LockstrideSim;

/// A game in the making.
pub(super) struct Registry {
    pub(super) builder: GameBuilder,
    pub(super) library: Library,
}

impl Registry {
    pub(super) fn new() -> Self {
        let library = Library::new(LockstrideSim::new(None, None).to_variant());
        Self { builder: GameBuilder::new(), library }
    }

    /// Adds the script of `node` to a prefab. Also returns the script's index.
    pub(super) fn add_behaviour(
        &mut self,
        (id, prefab): (PrefabId, Prefab),
        node: &Gd<Node>,
        script: &Gd<Script>,
    ) -> Result<(Prefab, usize), String> {
        let index = self.add_template(id, node, script)?;
        if self.library.scripts[index].behaviour.is_none() {
            self.add_behaviour_type(id, index);
        }
        let script = &self.library.scripts[index];
        let state = script.state.as_ref().map(|it| it.layout.to_bytes(&it.layout.instantiate()));
        let state = state.transpose()?.unwrap_or_default();
        let config = self.library.templates[&(id, index)].config();
        let behaviour = script.behaviour.expect("it has just been added");
        Ok((prefab.with_raw(behaviour, &config, &state), index))
    }

    /// Adds the script of `node` as rules, and returns its index.
    pub(super) fn add_rules(
        &mut self,
        node: &Gd<Node>,
        script: &Gd<Script>,
    ) -> Result<usize, String> {
        // Only the script and its exported values are wanted, and no connections or groups.
        let copy: Gd<Node> = node.clone().call("duplicate", &[DUPLICATE_SCRIPTS.to_variant()]).to();
        self.library.hidden_roots.push(copy.clone());
        let index = self.add_template(PrefabId::NONE, &copy, script)?;
        let script = &self.library.scripts[index];
        if script.state.is_some() || script.input.is_some() {
            return Err(at(node)("rules have no `State` or `Controls`: put those in an object"));
        }
        self.builder.rules(ScriptRules(index));
        Ok(index)
    }

    fn add_template(
        &mut self,
        prefab: PrefabId,
        node: &Gd<Node>,
        script: &Gd<Script>,
    ) -> Result<usize, String> {
        let index = match self.library.index_of(script) {
            Some(index) => index,
            None => self.add_script(node, script)?,
        };
        let template = Template::new(node.clone(), &self.library.scripts[index])?;
        match self.library.templates.insert((prefab, index), template) {
            Some(_) => Err(at(node)("another node of the same object has the same script")),
            None => Ok(index),
        }
    }

    fn add_script(&mut self, node: &Gd<Node>, script: &Gd<Script>) -> Result<usize, String> {
        let (script, index) = (ScriptType::new(script)?, self.library.scripts.len());
        let findings = check_purity(node);
        if !findings.is_empty() {
            return Err(findings.join("\n"));
        }
        for signal in script.script.clone().get_script_signal_list().iter_shared() {
            let name = signal.at("name").to_string();
            let full_name = format!("{}.{name}", script.name);
            if let Some(arguments) = Layout::of_arguments(&full_name, &signal.at("args").to()) {
                let (kind, signal) =
                    (self.builder.raw_event(arguments.schema.clone()), (&name).into());
                self.library.events.push(EventType { kind, script: index, signal, arguments });
            }
        }
        self.library.scripts.push(script);
        Ok(index)
    }

    fn add_behaviour_type(&mut self, prefab: PrefabId, index: usize) {
        let (scripts, builder) = (&mut self.library.scripts, &mut self.builder);
        let script = &scripts[index];
        let input_id = script.input.as_ref().map(|input| {
            // Scripts that share a class of INPUT share its value.
            let shares = |other: &&ScriptType| {
                other.input.as_ref().is_some_and(|it| it.layout.has_class_of(&input.layout))
            };
            scripts.iter().filter(shares).find_map(|other| other.input_id).unwrap_or_else(|| {
                let (schema, settings) = (input.layout.schema.clone(), InputSettings::default());
                builder.raw_input(schema, settings, ScriptInput(prefab, index))
            })
        });
        let hooks = Hook::ALL.iter().copied().filter(|&hook| script.method(hook).is_some());
        let behaviour = builder.raw_behaviour(
            &script.name,
            script.state.as_ref().map_or_else(Schema::empty, |state| state.layout.schema.clone()),
            script.config.schema.clone(),
            input_id,
            ScriptBehaviour { script: index, hooks: hooks.collect() },
        );
        (scripts[index].behaviour, scripts[index].input_id) = (Some(behaviour), input_id);
    }
}

/// `Node.DUPLICATE_SCRIPTS`
const DUPLICATE_SCRIPTS: i32 = 4;
