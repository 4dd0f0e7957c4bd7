//! The callbacks that a game writes.

use core::any::TypeId;
use core::marker::PhantomData;

use super::contact::Contact;
use super::error::Outcome;
use super::input::Input;
use super::joint::BrokenJoint;
use super::signal::Subscriptions;
use crate::schema::{Data, ObjectId, PlayerId};
use crate::world::sim::Sim;

/// What an object does. The implementing struct is its CONFIG: the designer's read-only numbers.
///
/// Whatever a callback must remember belongs in STATE. Anything kept elsewhere is not rolled back.
#[allow(unused_variables)]
pub trait Behaviour: Data {
    /// What changes from tick to tick; `()` for nothing.
    type State: Data;
    /// What the object's owner controls it with; `()` for nothing.
    type Input: Input;

    /// Names the [signals](Sim::signal) that it listens for. Asked once, when it joins a game.
    fn subscribe(signals: &mut Subscriptions<Self>) {}

    /// Runs once, in the tick after the object was created, before any `simulate` of that tick.
    fn on_create(&self, state: &mut Self::State, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// Runs on each tick, in the order in which objects were created.
    fn simulate(&self, input: &Self::Input, state: &mut Self::State, sim: &mut Sim) -> Outcome {
        sim.note_default_callback(TypeId::of::<Self>(), Callback::Simulate);
        Ok(())
    }

    /// Runs on each tick, after every `simulate`.
    fn late_simulate(
        &self,
        input: &Self::Input,
        state: &mut Self::State,
        sim: &mut Sim,
    ) -> Outcome {
        sim.note_default_callback(TypeId::of::<Self>(), Callback::LateSimulate);
        Ok(())
    }

    /// A character, a body or an object that is
    /// [detected by triggers](crate::world::Prefab::detected_by_triggers) has begun to touch a trigger. Both
    /// are told, the trigger first. One that went right through gets its exit in the same tick.
    fn on_trigger_enter(&self, other: ObjectId, state: &mut Self::State, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A visitor has stopped touching a trigger. `other` may have been deleted.
    fn on_trigger_exit(&self, other: ObjectId, state: &mut Self::State, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A body has begun to touch something. Both objects are told, right after the bodies' step.
    fn on_contact_enter(
        &self,
        contact: &Contact,
        state: &mut Self::State,
        sim: &mut Sim,
    ) -> Outcome {
        Ok(())
    }

    /// A body has stopped touching something, which may have been deleted.
    fn on_contact_exit(
        &self,
        contact: &Contact,
        state: &mut Self::State,
        sim: &mut Sim,
    ) -> Outcome {
        Ok(())
    }

    /// A joint with an end on this object has broken. The objects at both ends are told, right after
    /// the bodies' step.
    fn on_joint_break(
        &self,
        joint: &BrokenJoint,
        state: &mut Self::State,
        sim: &mut Sim,
    ) -> Outcome {
        Ok(())
    }

    /// Runs at the end of the tick that deleted the object, if `on_create` has run.
    fn on_delete(&self, state: &mut Self::State, sim: &mut Sim) -> Outcome {
        Ok(())
    }
}

/// The callbacks that belong to the game as a whole. They keep what they must remember in an
/// object, which [`single`](crate::world::Snapshot::single) finds.
#[allow(unused_variables)]
#[doc(alias = "GameMode")]
pub trait Rules: Send + Sync + 'static {
    /// Runs once, in tick 0, after the first level's placements have been created.
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// Runs after `on_start`, and at the end of each tick that changed the level.
    fn on_level_loaded(&self, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A player has joined. The payload is theirs, so do not trust it.
    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A seat has passed to a newcomer or a bot, or from a bot back to its owner, with its id and
    /// its objects. `payload` is the new player's, and is empty for an owner who has come back.
    fn on_player_replaced(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A player has left. Whatever they still own afterwards becomes unowned.
    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        Ok(())
    }

    /// A player has sent a command as bytes, and not as a [`Command`](super::Command). It is
    /// theirs, so do not trust it.
    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        Ok(())
    }
}

/// One of [`Behaviour`]'s callbacks, as a value. The list is exhaustive, so that a binding to
/// another language fails to compile until it passes a new kind on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callback {
    /// [`Behaviour::on_create`]
    Create,
    /// [`Behaviour::simulate`]
    Simulate,
    /// [`Behaviour::late_simulate`]
    LateSimulate,
    /// [`Behaviour::on_trigger_enter`], with the other object.
    TriggerEnter(ObjectId),
    /// [`Behaviour::on_trigger_exit`], with the other object.
    TriggerExit(ObjectId),
    /// [`Behaviour::on_delete`]
    Delete,
    /// [`Behaviour::on_contact_enter`]. [`Sim::contact`] gives the contact.
    ContactEnter,
    /// [`Behaviour::on_contact_exit`], likewise.
    ContactExit,
    /// [`Behaviour::on_joint_break`]. [`Sim::broken_joint`] gives the joint.
    JointBreak,
}

impl Callback {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Create => "OnCreate",
            Self::Simulate => "Simulate",
            Self::LateSimulate => "LateSimulate",
            Self::TriggerEnter(_) => "OnTriggerEnter",
            Self::TriggerExit(_) => "OnTriggerExit",
            Self::Delete => "OnDelete",
            Self::ContactEnter => "OnContactEnter",
            Self::ContactExit => "OnContactExit",
            Self::JointBreak => "OnJointBreak",
        }
    }
}

/// A behaviour whose structs are known only by their schemas, as when it is written in C.
pub trait RawBehaviour: Send + Sync + 'static {
    /// Runs a callback. [`Sim::pointers`] leads to its STATE, INPUT and CONFIG.
    fn call(&self, callback: Callback, sim: &mut Sim) -> Outcome;

    /// Whether `callback` does anything. One that does not may be skipped. Asked once, when the
    /// game is built.
    fn handles(&self, callback: Callback) -> bool {
        let _ = callback;
        true
    }
}

/// A Rust behaviour behind the interface that all languages share.
pub(crate) struct TypedBehaviour<B>(pub(super) PhantomData<B>);

impl<B: Behaviour> RawBehaviour for TypedBehaviour<B> {
    fn call(&self, callback: Callback, sim: &mut Sim) -> Outcome {
        match callback {
            Callback::Simulate => sim.with_own_state(B::simulate),
            Callback::LateSimulate => sim.with_own_state(B::late_simulate),
            Callback::Create => {
                sim.with_own_state(|it: &B, _, state, sim| it.on_create(state, sim))
            }
            Callback::Delete => {
                sim.with_own_state(|it: &B, _, state, sim| it.on_delete(state, sim))
            }
            Callback::TriggerEnter(other) => {
                sim.with_own_state(|it: &B, _, state, sim| it.on_trigger_enter(other, state, sim))
            }
            Callback::TriggerExit(other) => {
                sim.with_own_state(|it: &B, _, state, sim| it.on_trigger_exit(other, state, sim))
            }
            Callback::JointBreak => sim.with_own_state(|it: &B, _, state, sim| {
                sim.broken_joint().map_or(Ok(()), |joint| it.on_joint_break(&joint, state, sim))
            }),
            Callback::ContactEnter => sim.with_own_state(|it: &B, _, state, sim| {
                sim.contact().map_or(Ok(()), |contact| it.on_contact_enter(&contact, state, sim))
            }),
            Callback::ContactExit => sim.with_own_state(|it: &B, _, state, sim| {
                sim.contact().map_or(Ok(()), |contact| it.on_contact_exit(&contact, state, sim))
            }),
        }
    }
}
