//! One script as the simulation sees it: its classes and its callbacks.

use godot::classes::Script;
use godot::prelude::*;
use lockstride::world::{BehaviourId, InputId};

use super::{Layout, constants};
use crate::failure;

/// Declares [`Hook`]. Each has its name, whether the simulation calls it, and its parameters.
macro_rules! hooks {
    ($($hook:ident = $is_simulated:literal $name:ident($($parameter:ident),*),)*) => {
        /// A callback that a script may have.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Hook {
            $($hook,)*
        }

        impl Hook {
            pub(crate) const ALL: &[Self] = &[$(Self::$hook,)*];
        }

        /// In the order of [`Hook`].
        const HOOKS: &[(&str, bool, &[&str])] =
            &[$((stringify!($name), $is_simulated, &[$(stringify!($parameter)),*]),)*];
    };
}

hooks! {
    Spawned = true _spawned(state, sim),
    Simulate = true _simulate(input, state, sim),
    LateSimulate = true _late_simulate(input, state, sim),
    TriggerEntered = true _trigger_entered(other, state, sim),
    TriggerExited = true _trigger_exited(other, state, sim),
    ContactEntered = true _contact_entered(hit, state, sim),
    ContactExited = true _contact_exited(hit, state, sim),
    JointBroken = true _joint_broken(joint, state, sim),
    Despawned = true _despawned(state, sim),
    SanitizeInput = true _sanitize_input(input),
    ModifyExtrapolatedInput = true _modify_extrapolated_input(input),
    MatchStarted = true _match_started(sim),
    LevelLoaded = true _level_loaded(sim),
    PlayerJoined = true _player_joined(player, payload, sim),
    PlayerLeft = true _player_left(player, sim),
    CommandReceived = true _command_received(player, command, sim),
    UpdateInput = false _update_input(input),
    UpdateBotInput = false _update_bot_input(input),
    UpdateView = false _update_view(state),
}

/// The names of the callbacks that must be deterministic.
pub(super) fn simulated_hooks() -> impl Iterator<Item = &'static str> {
    HOOKS.iter().filter(|hook| hook.1).map(|hook| hook.0)
}

/// Whether the script takes any part in a match.
pub(crate) fn is_behaviour(script: &Gd<Script>) -> bool {
    let methods = script.clone().get_script_method_list();
    let is_hook = |name: String| HOOKS.iter().any(|hook| hook.0 == name);
    methods.iter_shared().any(|method| is_hook(method.at("name").to_string()))
        || inner_class(script, "State").is_some()
}

pub(super) fn inner_class(script: &Gd<Script>, name: &str) -> Option<Gd<Script>> {
    constants(script).get(name)?.try_to().ok()
}

/// A class of STATE or INPUT, with the one instance that callbacks are given in turn.
pub(crate) struct Buffer {
    pub(crate) layout: Layout,
    object: Gd<Object>,
}

impl Buffer {
    fn new(layout: Layout) -> Self {
        Self { object: layout.instantiate(), layout }
    }

    /// The instance, with these values.
    pub(crate) fn load(&self, bytes: &[u8]) -> Variant {
        self.layout.load(bytes, &mut self.object.clone());
        self.object.to_variant()
    }

    pub(crate) fn store(&self, bytes: &mut [u8]) -> Result<(), String> {
        self.layout.store(&self.object, bytes)
    }
}

pub(crate) struct ScriptType {
    pub(crate) script: Gd<Script>,
    /// Its class name, or else its path. Machines and replays know it by this.
    pub(crate) name: String,
    pub(crate) state: Option<Buffer>,
    pub(crate) input: Option<Buffer>,
    pub(crate) config: Layout,
    /// Neither is set for rules.
    pub(crate) behaviour: Option<BehaviourId>,
    pub(crate) input_id: Option<InputId>,
    /// By hook, the name of each that the script has.
    methods: Vec<Option<StringName>>,
}

impl ScriptType {
    pub(crate) fn new(script: &Gd<Script>) -> Result<Self, String> {
        let names = [script.get_global_name().to_string(), script.get_path().to_string()];
        let name = names.into_iter().find(|name| !name.is_empty());
        let name = name.ok_or("a script that takes part in a match must be saved")?;
        let buffer = |class, is_input| {
            let layout = inner_class(script, class)
                .map(|it| Layout::of_class(&format!("{name}.{class}"), &it, is_input));
            layout.transpose().map(|layout| layout.map(Buffer::new))
        };
        let mut this = Self {
            script: script.clone(),
            state: buffer("State", false)?,
            input: buffer("Controls", true)?,
            config: Layout::of_exports(&name, script)?,
            name,
            behaviour: None,
            input_id: None,
            methods: Vec::new(),
        };
        let methods = HOOKS.iter().map(|&(name, _, parameters)| this.find_method(name, parameters));
        this.methods = methods.collect::<Result<_, _>>()?;
        Ok(this)
    }

    fn find_method(&self, name: &str, parameters: &[&str]) -> Result<Option<StringName>, String> {
        let methods = self.script.clone().get_script_method_list();
        let Some(method) = methods.iter_shared().find(|it| it.at("name").to_string() == name)
        else {
            return Ok(None);
        };
        if parameters == ["input"] && self.input.is_none() {
            return Err(format!("`{}` has `{name}`, and no class `Controls`", self.name));
        }
        let is_given = |parameter: &&str| match *parameter {
            "input" => self.input.is_some(),
            "state" => self.state.is_some(),
            _ => true,
        };
        let given: Vec<_> = parameters.iter().copied().filter(is_given).collect();
        if method.at("args").to::<AnyArray>().len() != given.len() {
            return Err(format!(
                "in `{}`, `{name}` must take ({}). A script with a class `Controls` gets `input`, \
                 and one with a class `State` gets `state`",
                self.name,
                given.join(", ")
            ));
        }
        Ok(Some(name.into()))
    }

    /// The name of the callback, if the script has it.
    pub(crate) fn method(&self, hook: Hook) -> Option<&StringName> {
        self.methods[hook as usize].as_ref()
    }

    /// Runs a callback on `node`, if the script has it.
    pub(crate) fn call(
        &self,
        hook: Hook,
        node: &Gd<Node>,
        arguments: &[Variant],
    ) -> Result<(), String> {
        let Some(method) = self.method(hook) else { return Ok(()) };
        failure::catch(|| {
            if let Err(error) = node.clone().try_call(method, arguments) {
                failure::note(&error.to_string());
            }
        })
    }

    /// Runs a callback that changes INPUT. A failure leaves `bytes` as they were.
    pub(crate) fn edit_input(
        &self,
        hook: Hook,
        node: &Gd<Node>,
        bytes: &mut [u8],
    ) -> Result<(), String> {
        let (Some(input), Some(_)) = (&self.input, self.method(hook)) else { return Ok(()) };
        self.call(hook, node, &[input.load(bytes)])?;
        let mut edited = bytes.to_vec();
        input.store(&mut edited)?;
        bytes.copy_from_slice(&edited);
        Ok(())
    }
}
