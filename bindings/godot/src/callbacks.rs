//! Passes the core's callbacks on to scripts. Each adapter holds its script's index in the library.

use godot::prelude::*;
use lockstride::world::{
    Callback, Outcome, PlayerId, PrefabId, RawBehaviour, RawInput, Rules, Sim, SimError,
};

use crate::script::{Hook, Library, ScriptType};
use crate::sim::{LockstrideHit, id_to_int, lend};

fn hook_of(callback: Callback) -> Hook {
    match callback {
        Callback::Create => Hook::Spawned,
        Callback::Simulate => Hook::Simulate,
        Callback::LateSimulate => Hook::LateSimulate,
        Callback::TriggerEnter(_) => Hook::TriggerEntered,
        Callback::TriggerExit(_) => Hook::TriggerExited,
        Callback::ContactEnter => Hook::ContactEntered,
        Callback::ContactExit => Hook::ContactExited,
        Callback::JointBreak => Hook::JointBroken,
        Callback::Delete => Hook::Despawned,
    }
}

pub(crate) struct ScriptBehaviour {
    pub(crate) script: usize,
    pub(crate) hooks: Vec<Hook>,
}

/// What a callback takes before its STATE.
fn first_argument(
    callback: Callback,
    script: &ScriptType,
    library: &Library,
    sim: &Sim,
) -> Option<Variant> {
    match callback {
        Callback::Create | Callback::Delete => None,
        Callback::Simulate | Callback::LateSimulate => {
            let bytes = sim.input_bytes(sim.owner(sim.id()), script.input_id?)?;
            Some(script.input.as_ref()?.load(bytes))
        }
        Callback::TriggerEnter(other) | Callback::TriggerExit(other) => {
            Some(id_to_int(other).to_variant())
        }
        Callback::ContactEnter | Callback::ContactExit => {
            Some(LockstrideHit::of_contact(&sim.contact()?).to_variant())
        }
        Callback::JointBreak => Some(library.name_of(sim.broken_joint()?.key).to_variant()),
    }
}

impl RawBehaviour for ScriptBehaviour {
    fn call(&self, callback: Callback, sim: &mut Sim) -> Outcome {
        let (library, id, hook) = (Library::current(), sim.id(), hook_of(callback));
        let script = &library.scripts[self.script];
        let template = sim.prefab(id).and_then(|it| library.templates.get(&(it, self.script)));
        let (Some(template), Some(behaviour), Some(_)) =
            (template, script.behaviour, script.method(hook))
        else {
            return Ok(());
        };
        template.set_config(script, sim.config_bytes(id, behaviour).unwrap_or_default());

        let state = script.state.as_ref().zip(sim.state_bytes(id, behaviour));
        let state = state.map(|(state, bytes)| state.load(bytes));
        let own = state.as_ref().map(|state| (self.script, state.to()));
        let arguments =
            [first_argument(callback, script, &library, sim), state, Some(library.sim.clone())];
        let arguments: Vec<_> = arguments.into_iter().flatten().collect();
        lend(sim, &library, own, || script.call(hook, template.run(), &arguments))
    }

    fn handles(&self, callback: Callback) -> bool {
        self.hooks.contains(&hook_of(callback))
    }
}

/// The input callbacks run on the template of the first prefab that has the script.
pub(crate) struct ScriptInput(pub(crate) PrefabId, pub(crate) usize);

impl ScriptInput {
    fn edit(&self, hook: Hook, input: &mut [u8]) -> Outcome {
        let library = Library::current();
        let node = library.templates[&(self.0, self.1)].run();
        library.scripts[self.1].edit_input(hook, node, input).map_err(SimError::failed)
    }
}

impl RawInput for ScriptInput {
    fn sanitize(&self, _: PlayerId, input: &mut [u8]) -> Outcome {
        self.edit(Hook::SanitizeInput, input)
    }

    fn modify_extrapolated(&self, _: PlayerId, input: &mut [u8]) -> Outcome {
        self.edit(Hook::ModifyExtrapolatedInput, input)
    }
}

pub(crate) struct ScriptRules(pub(crate) usize);

impl ScriptRules {
    fn call(&self, hook: Hook, about: Option<(PlayerId, Option<&[u8]>)>, sim: &mut Sim) -> Outcome {
        let library = Library::current();
        let player = about.map(|(player, _)| player.raw().to_variant());
        let bytes = about.and_then(|it| it.1).map(|it| PackedByteArray::from(it).to_variant());
        let arguments: Vec<_> =
            [player, bytes, Some(library.sim.clone())].into_iter().flatten().collect();
        let node = library.templates[&(PrefabId::NONE, self.0)].run();
        lend(sim, &library, None, || library.scripts[self.0].call(hook, node, &arguments))
    }
}

impl Rules for ScriptRules {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        self.call(Hook::MatchStarted, None, sim)
    }

    fn on_level_loaded(&self, sim: &mut Sim) -> Outcome {
        self.call(Hook::LevelLoaded, None, sim)
    }

    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        self.call(Hook::PlayerJoined, Some((player, Some(payload))), sim)
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        self.call(Hook::PlayerLeft, Some((player, None)), sim)
    }

    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        self.call(Hook::CommandReceived, Some((player, Some(command))), sim)
    }
}
