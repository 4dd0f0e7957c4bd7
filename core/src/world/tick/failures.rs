//! The failures that a tick went on from, with repeats folded together.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::mem::discriminant;

use crate::schema::{BehaviourId, CommandKind, ObjectId, SignalKind};
use crate::world::game::{Game, SimError, TickError};

/// How many causes are told apart at one site. A message may be new each time.
const CAUSES_PER_SITE: usize = 4;

/// A failure that a tick went on from, and those like it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The first of them.
    pub error: TickError,
    /// How many there were.
    pub count: u64,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            0 | 1 => self.error.fmt(formatter),
            count => write!(formatter, "{count} failures, the first: {}", self.error),
        }
    }
}

/// The code that failed, whichever object it ran for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FailureSite {
    /// With the name of the callback.
    Behaviour(BehaviourId, &'static str),
    /// The same, by index among the game's rules.
    Rules(usize, &'static str),
    Listener(BehaviourId, SignalKind),
    Command(CommandKind),
    /// A part of the tick that reached a limit.
    Stage(&'static str),
}

/// A [`Failure`] that has not been put into words, as most never are.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(super) tick: u64,
    pub(super) site: FailureSite,
    /// With the index of its prefab.
    pub(super) object: Option<(ObjectId, u16)>,
    pub(super) cause: SimError,
    pub(crate) count: u64,
}

impl Fault {
    pub(crate) fn describe(&self, game: &Game) -> TickError {
        let place = match self.site {
            FailureSite::Behaviour(behaviour, callback) => {
                format!("{}.{callback}", game.0.behaviours[behaviour.index()].name)
            }
            FailureSite::Listener(behaviour, kind) => {
                let signal = game.0.signals[kind.index()].schema.name();
                format!("{}.OnSignal({signal})", game.0.behaviours[behaviour.index()].name)
            }
            FailureSite::Command(kind) => {
                format!("the command `{}`", game.0.commands[kind.index()].schema.name())
            }
            FailureSite::Rules(_, name) | FailureSite::Stage(name) => name.into(),
        };
        let (object, place) = match self.object {
            Some((id, prefab)) => {
                let prefab = game.0.prefabs[usize::from(prefab)].name();
                (id, format!("{place} of object {id} (`{prefab}`)"))
            }
            None => (ObjectId::NONE, place),
        };
        TickError { tick: self.tick, object, place, cause: self.cause.clone() }
    }

    /// Whether the same code has failed there too. Its message is no part of the simulation.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| other.site == self.site)
    }

    /// The index of the fault in `known` that this counts as a repeat of.
    pub(crate) fn repeats<'a>(&self, known: impl Iterator<Item = &'a Self>) -> Option<usize> {
        let here = known.enumerate().filter(|(_, other)| other.site == self.site);
        let mut found = here.zip(1..).filter(|((_, other), causes)| {
            *causes == CAUSES_PER_SITE || is_alike(&other.cause, &self.cause)
        });
        found.next().map(|((index, _), _)| index)
    }
}

/// Whichever objects or values they name.
fn is_alike(one: &SimError, other: &SimError) -> bool {
    match (one, other) {
        (SimError::Failed(_) | SimError::Full(_) | SimError::Capacity(_), _) => one == other,
        _ => discriminant(one) == discriminant(other),
    }
}

/// A tick's faults, in the order in which each first came.
#[derive(Debug, Default)]
pub(super) struct FailureLog(pub(super) Vec<Fault>);

impl FailureLog {
    pub(super) fn add(&mut self, fault: Fault) {
        match fault.repeats(self.0.iter()) {
            Some(index) => self.0[index].count += fault.count,
            None => self.0.push(fault),
        }
    }
}
