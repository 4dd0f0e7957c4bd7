//! Collects the pieces of a game.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;
use core::marker::PhantomData;

use super::behaviour::{Behaviour, RawBehaviour, Rules, TypedBehaviour};
use super::command::CommandType;
use super::definition::{BehaviourType, Game};
use super::error::GameError;
use super::event_type::EventType;
use super::input::{Input, InputSettings, RawInput, TypedInput};
use super::migration::Migrations;
use super::prefab::{Prefab, Source};
use super::rewind::{DEFAULT_MAX_REWIND_US, RewindMode};
use super::signal::{SignalType, Subscriptions};
use crate::collision::Level;
use crate::math::{Fx, Vec3};
use crate::schema::{BehaviourId, Data, EventKind, InputId, Schema};

/// Collects the pieces of a [`Game`]. [`build`](Self::build) reports any mistake.
#[derive(Clone)]
pub struct GameBuilder {
    pub(super) tick_rate: u32,
    pub(super) build_id: String,
    pub(super) max_state_bytes: u32,
    pub(super) gravity: Vec3,
    /// Whether any prefab has a body or a tether.
    pub(super) has_physics: bool,
    /// Whether any prefab has hitboxes or asks to rewind.
    pub(super) wants_rewind: bool,
    pub(super) max_rewind_us: Option<u32>,
    pub(super) inputs: Vec<RegisteredInput>,
    pub(super) behaviours: Vec<BehaviourType>,
    pub(super) events: Vec<EventType>,
    pub(super) commands: Vec<CommandType>,
    pub(super) signals: Vec<SignalType>,
    /// Their behaviours are all `Source::Raw`.
    pub(super) prefabs: Vec<Prefab>,
    pub(super) levels: Vec<Level>,
    pub(super) migrations: Migrations,
    pub(super) rules: Vec<Arc<dyn Rules>>,
    pub(super) resources: Vec<Arc<dyn Any + Send + Sync>>,
}

impl fmt::Debug for GameBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "GameBuilder({} prefabs, {} levels)",
            self.prefabs.len(),
            self.levels.len()
        )
    }
}

#[derive(Clone)]
pub(crate) struct RegisteredInput {
    pub(crate) rust_type: Option<TypeId>,
    pub(crate) schema: Schema,
    pub(crate) settings: InputSettings,
    pub(crate) callbacks: Arc<dyn RawInput>,
}

impl Default for GameBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl GameBuilder {
    /// An empty game at 60 ticks a second.
    pub fn new() -> Self {
        Self {
            tick_rate: 60,
            build_id: String::new(),
            max_state_bytes: 16 << 20,
            gravity: Vec3::from_ints(0, -10, 0),
            has_physics: false,
            wants_rewind: false,
            max_rewind_us: None,
            inputs: Vec::new(),
            behaviours: Vec::new(),
            events: Vec::new(),
            commands: Vec::new(),
            signals: Vec::new(),
            prefabs: Vec::new(),
            levels: Vec::new(),
            migrations: Migrations::default(),
            rules: Vec::new(),
            resources: Vec::new(),
        }
    }

    /// Ticks in a second, from 1 to 1,000. Higher answers input sooner, and makes rollback dearer.
    pub fn tick_rate(&mut self, ticks_per_second: u32) -> &mut Self {
        self.tick_rate = ticks_per_second;
        self
    }

    /// The acceleration of falling bodies: up to 10,000 m/s² on each axis, and 10 downward by
    /// default. A motor has its own.
    pub fn gravity(&mut self, gravity: Vec3) -> &mut Self {
        self.gravity = gravity;
        self
    }

    /// Names this version of the game's code, which the fingerprint cannot see for itself.
    pub fn build_id(&mut self, id: &str) -> &mut Self {
        self.build_id = id.into();
        self
    }

    /// The most that all objects may hold, up to 512 MiB; 16 MiB by default. Past it, `create`
    /// fails. A game that uses [`Sim::pointers`](crate::world::Sim::pointers) reserves it all up front.
    pub fn max_state_bytes(&mut self, bytes: u32) -> &mut Self {
        self.max_state_bytes = bytes;
        self
    }

    /// How far back a [rewound query](crate::world::Sim::rewind) reaches, up to 2,000,000; 500,000
    /// by default. Too low, and players with a high ping must lead their targets; too high, and
    /// their targets are hit long after they took cover. With 0, hitboxes are met in the present.
    #[doc(alias("lag compensation", "sv_maxunlag"))]
    pub fn max_rewind_us(&mut self, duration_us: u32) -> &mut Self {
        self.max_rewind_us = Some(duration_us);
        self
    }

    /// The bound that takes effect, which is zero if nothing rewinds.
    pub(super) fn rewind_us(&self) -> u32 {
        if self.wants_rewind { self.max_rewind_us.unwrap_or(DEFAULT_MAX_REWIND_US) } else { 0 }
    }

    /// Adds a level. A world starts in the first, or in an empty one if there is none.
    pub fn level(&mut self, level: Level) -> &mut Self {
        self.levels.push(level);
        self
    }

    /// Adds a prefab, with its Rust behaviours and their INPUT types.
    pub fn prefab(&mut self, mut prefab: Prefab) -> &mut Self {
        for attached in &mut prefab.behaviours {
            if let Source::Rust(register) = attached.source {
                attached.source = Source::Raw(register(self));
            }
        }
        self.has_physics |= prefab.body.is_some() || prefab.has_tether;
        self.wants_rewind |=
            !prefab.hitboxes.is_empty() || prefab.rewind.is_some_and(|it| it != RewindMode::Off);
        self.prefabs.push(prefab);
        self
    }

    /// Adds game-wide callbacks. Several sets run in the order added.
    pub fn rules(&mut self, rules: impl Rules) -> &mut Self {
        self.rules.push(Arc::new(rules));
        self
    }

    /// Adds read-only data of any shape, such as a navigation table, for
    /// [`Sim::resource`](crate::world::Sim::resource). It must be the same on every machine, and the
    /// fingerprint does not check that.
    pub fn resource<T: Any + Send + Sync>(&mut self, resource: T) -> &mut Self {
        self.resources.retain(|earlier| !earlier.is::<T>());
        self.resources.push(Arc::new(resource));
        self
    }

    /// Adds a type for [`Sim::raise`](crate::world::Sim::raise).
    pub fn event<E: Data>(&mut self) -> &mut Self {
        let rust_type = Some(TypeId::of::<E>());
        if self.events.iter().all(|event| event.rust_type != rust_type) {
            self.events.push(EventType::new(rust_type, E::schema()));
        }
        self
    }

    /// As [`event`](Self::event), with how far a correction may move each `Fx`, `Axis` or `Angle`
    /// (in radians) of a predicted payload before it counts as another event. It is 0.01 by default.
    /// Too low, and a sound plays twice; too high, and a wrong amount is never cancelled.
    pub fn event_with_tolerance<E: Data>(&mut self, tolerance: Fx) -> &mut Self {
        let rust_type = Some(TypeId::of::<E>());
        for event in self.event::<E>().events.iter_mut().filter(|it| it.rust_type == rust_type) {
            event.tolerance = tolerance;
        }
        self
    }

    /// Adds an INPUT type that no behaviour names, for
    /// [`Sim::player_input`](crate::world::Sim::player_input).
    pub fn input<I: Input>(&mut self) -> &mut Self {
        self.typed_input::<I>();
        self
    }

    fn typed_input<I: Input>(&mut self) -> Option<InputId> {
        if TypeId::of::<I>() == TypeId::of::<()>() {
            return None;
        }
        let rust_type = Some(TypeId::of::<I>());
        if let Some(index) = self.inputs.iter().position(|input| input.rust_type == rust_type) {
            return Some(InputId::from_index(index as u32));
        }
        let settings =
            InputSettings { extrapolate: I::EXTRAPOLATE, repeat_factor: I::REPEAT_FACTOR };
        let id = self.raw_input(I::schema(), settings, TypedInput::<I>(PhantomData));
        self.inputs[id.index()].rust_type = rust_type;
        Some(id)
    }

    pub(crate) fn behaviour<B: Behaviour>(&mut self) -> BehaviourId {
        let rust_type = Some(TypeId::of::<B>());
        if let Some(index) = self.behaviours.iter().position(|known| known.rust_type == rust_type) {
            return BehaviourId::from_index(index as u32);
        }
        let (config, input) = (B::schema(), self.typed_input::<B::Input>());
        let callbacks = TypedBehaviour::<B>(PhantomData);
        let id =
            self.raw_behaviour(config.name(), B::State::schema(), config.clone(), input, callbacks);
        self.behaviours[id.index()].rust_type = rust_type;
        B::subscribe(&mut Subscriptions { builder: self, behaviour: id, marker: PhantomData });
        id
    }

    /// Adds an INPUT type by its schema, whose name becomes the type's.
    pub fn raw_input(
        &mut self,
        schema: Schema,
        settings: InputSettings,
        callbacks: impl RawInput,
    ) -> InputId {
        let callbacks = Arc::new(callbacks);
        self.inputs.push(RegisteredInput { rust_type: None, schema, settings, callbacks });
        InputId::from_index(self.inputs.len() as u32 - 1)
    }

    /// Sets a [tolerance](Self::event_with_tolerance) by the type's id. Returns whether there is
    /// such a type.
    pub fn set_event_tolerance(&mut self, kind: EventKind, tolerance: Fx) -> bool {
        self.events.get_mut(kind.index()).map(|event| event.tolerance = tolerance).is_some()
    }

    /// Adds an event type by its schema, whose name becomes the type's.
    pub fn raw_event(&mut self, schema: Schema) -> EventKind {
        self.events.push(EventType::new(None, schema));
        EventKind::from_index(self.events.len() as u32 - 1)
    }

    /// Adds a behaviour by its schemas, for [`Prefab::with_raw`].
    pub fn raw_behaviour(
        &mut self,
        name: &str,
        state: Schema,
        config: Schema,
        input: Option<InputId>,
        callbacks: impl RawBehaviour,
    ) -> BehaviourId {
        let (name, callbacks) = (name.into(), Arc::new(callbacks));
        let behaviour = BehaviourType { name, rust_type: None, state, config, input, callbacks };
        self.behaviours.push(behaviour);
        BehaviourId::from_index(self.behaviours.len() as u32 - 1)
    }

    /// Checks the pieces and makes the game.
    pub fn build(&self) -> Result<Game, GameError> {
        super::assemble::assemble(self)
    }
}
