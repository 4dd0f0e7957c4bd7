//! [`Sim`], the context that callbacks act through, and the running callback.

use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::fmt;
use core::ops::{Deref, Range};

use super::busy_joints::BusyJoints;
use super::change::Change;
use super::handlers::Handlers;
use super::intents::CharacterIntents;
use super::paths::MotionPaths;
use super::signals::SignalQueue;
use crate::collision::{Hit, Space};
use crate::math::{Fx, Pose, Rng};
use crate::schema::{AlignedBytes, BehaviourId, Data, InputId, ObjectId, PlayerId};
use crate::world::game::{
    Behaviour, BehaviourSlot, BrokenJoint, Callback, Contact, ContactPoint, GameDefinition, Input,
    JointState, Outcome, SimError, callback_bit,
};
use crate::world::state::{Entry, Events, HistoryRecorder, ScaledBodies, Snapshot, TickInput};

/// What a callback sees and does. It dereferences to the [`Snapshot`] that is being made.
///
/// It cannot tell who the local player is or whether the tick is a replay, since a branch on
/// either would desync.
#[doc(alias("context", "SimulationContext"))]
pub struct Sim<'a> {
    pub(in crate::world) state: &'a mut Snapshot,
    /// The state from before the tick.
    pub(in crate::world) last: &'a Snapshot,
    pub(in crate::world) game: &'a GameDefinition,
    pub(in crate::world) input: &'a TickInput,
    pub(in crate::world) space: &'a mut Space,
    pub(in crate::world) scratch: &'a mut Scratch,
    pub(in crate::world) call: Call<'a>,
}

impl fmt::Debug for Sim<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Sim(tick {}, object {})", self.tick(), self.id())
    }
}

/// What callbacks leave for the rest of the tick, in memory that ticks reuse. None of it is state.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) events: Events,
    pub(crate) signals: SignalQueue,
    /// The struct of the signal or the command that is being handled.
    pub(crate) message: AlignedBytes,
    pub(crate) changes: Vec<Change>,
    /// Indices of objects, in the order deleted.
    pub(crate) deleted: Vec<u32>,
    /// Of the last move.
    pub(crate) hits: Vec<Hit>,
    /// Whether any character may be marked with `NEEDS_DEPENETRATION`.
    pub(crate) needs_depenetration: bool,
    pub(crate) handlers: Handlers,
    /// The STATEs with padding or collections that the running callback has pointers to, by object
    /// and behaviour.
    pub(super) lent: Vec<(Entry, BehaviourId)>,
    pub(crate) paths: MotionPaths,
    /// The characters that the colliders' advance has moved so far, and from where.
    pub(super) riders: Vec<(ObjectId, Pose)>,
    /// Those of them that have a trigger, which must follow once the space is free.
    pub(super) riders_with_triggers: Vec<Entry>,
    pub(crate) nearby: Vec<u64>,
    /// What the player of a rewound query rides.
    pub(super) ridden: Vec<ObjectId>,
    pub(crate) history: HistoryRecorder,
    pub(crate) intents: CharacterIntents,
    /// What joints were before their changes. See [`Change::ChangedJoint`].
    pub(super) old_joints: Vec<JointState>,
    pub(super) joint_slots: Vec<usize>,
    pub(crate) busy_joints: BusyJoints,
    /// Those of this tick, as they last were.
    pub(crate) broken_joints: Vec<JointState>,
    /// That of the running `on_joint_break`.
    pub(crate) broken_joint: Option<BrokenJoint>,
    /// The geometry of scales that were set lately, for when a rollback sets them again.
    pub(crate) recent_scales: ScaledBodies,
    /// That of the running contact callback.
    pub(crate) contact: Option<Contact>,
    /// Its points, and then those that the other object is yet to be told of.
    pub(crate) contact_points: [Vec<ContactPoint>; 2],
}

impl Scratch {
    pub(crate) fn new(game: &GameDefinition) -> Self {
        let handlers = Handlers::new(game);
        Self { events: Events::of_types(&game.events), handlers, ..Self::default() }
    }

    /// A failed tick may have left anything behind.
    pub(crate) fn begin_tick(&mut self) {
        self.events.clear();
        self.signals.begin_tick();
        self.changes.clear();
        self.deleted.clear();
        self.riders_with_triggers.clear();
        self.riders.clear();
        self.lent.clear();
        self.needs_depenetration = false;
        self.paths.truncate(0);
        self.intents.clear();
        self.old_joints.clear();
        self.broken_joints.clear();
        self.broken_joint = None;
        self.contact = None;
    }
}

/// The callback that is running.
#[derive(Default)]
pub(crate) struct Call<'a> {
    /// Its behaviour. Most callbacks are empty, so its structs are looked up only on demand.
    pub(crate) slot: Option<&'a BehaviourSlot>,
    /// Its [`callback_bit`], or zero.
    pub(crate) callback: u16,
    /// Whether it has turned out to do nothing. It then writes nothing back either, since a world
    /// that knows it no longer calls it.
    pub(crate) is_empty: bool,
    /// Whether it has moved a character. Until then, the hits are somebody else's.
    pub(crate) has_moved: bool,
    /// The player whom a callback of the rules is about.
    pub(crate) player: PlayerId,
}

impl Deref for Sim<'_> {
    type Target = Snapshot;

    #[inline]
    fn deref(&self) -> &Snapshot {
        self.state
    }
}

impl<'a> Sim<'a> {
    /// The object whose callback this is; none in [`Rules`](crate::world::Rules).
    #[inline]
    pub fn id(&self) -> ObjectId {
        self.state.running.map_or(ObjectId::NONE, |entry| entry.id)
    }

    /// The length of a tick, in seconds.
    #[inline]
    pub fn delta(&self) -> Fx {
        self.game.delta
    }

    /// This object's own random stream, so that nobody else's draws change its numbers. The rules
    /// share one.
    pub fn random(&mut self) -> &mut Rng {
        match self.state.running {
            Some(entry) => &mut self.state.objects.header_mut(entry).random,
            None => &mut self.state.globals.random,
        }
    }

    /// What was given to [`GameBuilder::resource`](crate::world::GameBuilder::resource).
    pub fn resource<T: Any>(&self) -> Option<&'a T> {
        self.game.resources.iter().find_map(|resource| resource.downcast_ref())
    }

    #[inline]
    pub(crate) fn entry(&self, id: ObjectId) -> Result<Entry, SimError> {
        self.state.find(id).ok_or(SimError::NoObject(id))
    }

    /// The input of an object's owner. Neutral if it has none.
    pub fn input<I: Input>(&self, id: ObjectId) -> I {
        self.player_input(self.owner(id))
    }

    /// A player's input. Neutral if the player is not in the world.
    pub fn player_input<I: Input>(&self, player: PlayerId) -> I {
        let bytes =
            self.game().input_type::<I>().and_then(|kind| self.input_bytes(player, kind.id));
        bytes.map_or_else(I::blank, I::read)
    }

    /// [`player_input`](Self::player_input), by the type's id.
    pub fn input_bytes(&self, player: PlayerId, input: InputId) -> Option<&'a [u8]> {
        let range = self.game.input_types.get(input.index())?.range();
        let player = if self.has_player(player) { player } else { PlayerId::NONE };
        Some(&self.input.input(player)[range])
    }

    /// Changes to the game's level `index`, or reloads it, at the end of the tick. The old level's
    /// placed objects are deleted and the new one's are created; all other objects stay.
    pub fn load_level(&mut self, index: u32) -> Outcome {
        if index as usize >= self.game.levels.len() {
            return Err(SimError::NoLevel(index));
        }
        let before = core::mem::replace(&mut self.state.globals.next_level, index + 1);
        self.scratch.changes.push(Change::ChoseLevel(before));
        Ok(())
    }

    /// In a contact callback, its contact.
    pub fn contact(&self) -> Option<Contact> {
        self.scratch.contact
    }

    /// In `on_contact_enter`, every point at which the two touch, on all sides. Otherwise none.
    pub fn contact_points(&self) -> &[ContactPoint] {
        &self.scratch.contact_points[0]
    }

    /// In `on_joint_break`, its joint.
    pub fn broken_joint(&self) -> Option<BrokenJoint> {
        self.scratch.broken_joint
    }

    /// Rust cannot ask whether a type has overridden a method, so the default one says that it ran.
    /// A call from another callback or behaviour says nothing about the one that is running.
    #[inline]
    pub(crate) fn note_default_callback(&mut self, behaviour: TypeId, callback: Callback) {
        if let Some(slot) = self.call.slot.filter(|slot| slot.rust_type == Some(behaviour))
            && self.call.callback == callback_bit(callback)
        {
            self.call.is_empty = true;
            self.scratch.handlers.note_empty(slot.behaviour, callback);
        }
    }

    /// Runs a Rust callback on a copy of its STATE, which leaves `self` free to be borrowed. It is
    /// inlined into each callback, so that the copies of an empty one are optimized away.
    #[inline(always)]
    pub(crate) fn with_own_state<B: Behaviour>(
        &mut self,
        callback: impl FnOnce(&B, &B::Input, &mut B::State, &mut Sim) -> Outcome,
    ) -> Outcome {
        let config = B::read(if B::SIZE == 0 { &[] } else { self.own_config() });
        let input = B::Input::read(if B::Input::SIZE == 0 { &[] } else { self.own_input() });
        // Records keep their places until the end of the tick.
        let Some((entry, range)) = self.own_state() else { return Ok(()) };
        let mut state = B::State::read(self.objects.bytes(entry, range));
        state.name_field(type_name::<B>());
        callback(&config, &input, &mut state, self)?;
        if B::State::SIZE > 0 && !self.call.is_empty {
            // With no lent STATE to check, nothing can fail any more, and the old need not be saved.
            if self.scratch.lent.is_empty() {
                self.state.objects.journal.end_call();
            }
            state.write(self.state.objects.bytes_mut(entry, range));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn own_config(&self) -> &'a [u8] {
        let (Some(entry), Some(slot)) = (self.state.running, self.call.slot) else { return &[] };
        &self.game.config(entry.prefab, self.objects.header(entry).placement)[slot.config.clone()]
    }

    #[inline]
    pub(super) fn own_input(&self) -> &'a [u8] {
        let (Some(entry), Some(slot)) = (self.state.running, self.call.slot) else { return &[] };
        &self.input.input(self.objects.header(entry).owner)[slot.input.clone()]
    }

    /// The running object, and the place in its record of the running behaviour's STATE.
    #[inline]
    pub(super) fn own_state(&self) -> Option<(Entry, &'a Range<usize>)> {
        Some((self.state.running?, &self.call.slot?.state))
    }
}
