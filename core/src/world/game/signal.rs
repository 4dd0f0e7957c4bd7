//! Signal types, and the behaviours that listen for each.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;

use super::behaviour::Behaviour;
use super::builder::GameBuilder;
use super::error::Outcome;
use crate::schema::{BehaviourId, Data, Schema, SignalKind};
use crate::world::sim::Sim;

/// A behaviour's callback for signals of type `S`.
pub type Listener<B, S> = fn(&B, &S, &mut <B as Behaviour>::State, &mut Sim) -> Outcome;

/// Collects the signals that the behaviour `B` listens for, in [`Behaviour::subscribe`].
pub struct Subscriptions<'a, B> {
    pub(super) builder: &'a mut GameBuilder,
    pub(super) behaviour: BehaviourId,
    pub(super) marker: PhantomData<B>,
}

impl<B> fmt::Debug for Subscriptions<'_, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Subscriptions({:?})", self.behaviour)
    }
}

impl<B: Behaviour> Subscriptions<'_, B> {
    /// Has `listener` run for each signal of type `S` that is [sent](Sim::signal) to an object with
    /// this behaviour, or [broadcast](Sim::broadcast).
    pub fn on<S: Data>(&mut self, listener: Listener<B, S>) -> &mut Self {
        let kind = signal_kind::<S>(&self.builder.signals).unwrap_or_else(|| {
            let kind = self.builder.raw_signal(S::schema());
            self.builder.signals[kind.index()].rust_type = Some(TypeId::of::<S>());
            kind
        });
        self.builder.raw_listener(kind, self.behaviour, TypedListener(listener));
        self
    }
}

/// A [`Listener`] whose structs are known only by their schemas.
pub trait RawListener: Send + Sync + 'static {
    /// `signal` is its struct, starting on a multiple of 8 bytes. [`Sim::pointers`] leads to the
    /// behaviour's STATE and CONFIG.
    fn call(&self, signal: &[u8], sim: &mut Sim) -> Outcome;
}

struct TypedListener<B: Behaviour, S>(Listener<B, S>);

impl<B: Behaviour, S: Data> RawListener for TypedListener<B, S> {
    fn call(&self, signal: &[u8], sim: &mut Sim) -> Outcome {
        sim.with_own_state(|config: &B, _, state, sim| self.0(config, &S::read(signal), state, sim))
    }
}

#[derive(Clone)]
pub(crate) struct SignalType {
    rust_type: Option<TypeId>,
    pub(crate) schema: Schema,
    pub(crate) listeners: Vec<(BehaviourId, Arc<dyn RawListener>)>,
}

pub(crate) fn signal_kind<S: Data>(signals: &[SignalType]) -> Option<SignalKind> {
    let index = signals.iter().position(|known| known.rust_type == Some(TypeId::of::<S>()))?;
    Some(SignalKind::from_index(index as u32))
}

impl GameBuilder {
    /// Adds a type of signal by its schema, whose name becomes the type's. A Rust type is added by
    /// the first behaviour that [subscribes](Behaviour::subscribe) to it.
    pub fn raw_signal(&mut self, schema: Schema) -> SignalKind {
        self.signals.push(SignalType { rust_type: None, schema, listeners: Vec::new() });
        SignalKind::from_index(self.signals.len() as u32 - 1)
    }

    /// Has a behaviour listen for a type of signal. Returns whether the game has both.
    pub fn raw_listener(
        &mut self,
        kind: SignalKind,
        behaviour: BehaviourId,
        listener: impl RawListener,
    ) -> bool {
        let has_behaviour = behaviour.index() < self.behaviours.len();
        let signal = self.signals.get_mut(kind.index()).filter(|_| has_behaviour);
        signal.map(|signal| signal.listeners.push((behaviour, Arc::new(listener)))).is_some()
    }
}
