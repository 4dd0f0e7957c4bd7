//! A finished game definition, laid out for the tick to run fast.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;
use core::ops::Range;

use super::behaviour::{Behaviour, Callback, RawBehaviour, Rules};
use super::command::CommandType;
use super::event_type::EventType;
use super::fingerprint::Fingerprint;
use super::input::{Input, InputType};
use super::joint::Joint;
use super::migration::Migrations;
use super::parts::Parts;
use super::signal::SignalType;
use crate::collision::Level;
use crate::math::{Fx, Pose, Vec3};
use crate::schema::{
    AlignedBytes, BehaviourId, Data, EventKind, Field, InputId, ObjectId, PrefabId, Schema,
};

/// A game's behaviours, prefabs, levels and rules. It never changes, and is cheap to clone and to
/// share between worlds and threads. [`GameBuilder`](crate::world::GameBuilder) makes one.
pub struct Game(pub(in crate::world) Arc<GameDefinition>);

#[derive(Clone)]
pub(crate) struct GameDefinition {
    pub(crate) tick_rate: u32,
    pub(crate) delta: Fx,
    pub(crate) build_id: String,
    pub(crate) max_state_bytes: usize,
    /// The memory that objects can take up within `max_state_bytes`, padding included.
    pub(crate) max_record_bytes: usize,
    pub(crate) input_types: Vec<InputType>,
    pub(crate) input_schema: Schema,
    pub(crate) neutral_input: AlignedBytes,
    /// Where an input record holds its `ViewLag`, in a game that rewinds.
    pub(crate) view_lag: Option<Range<usize>>,
    /// Zero in a game that does not rewind.
    pub(crate) max_rewind_us: u32,
    pub(crate) behaviours: Vec<BehaviourType>,
    pub(crate) events: Vec<EventType>,
    pub(crate) commands: Vec<CommandType>,
    pub(crate) signals: Vec<SignalType>,
    /// In order of id, so that the order of registration does not matter.
    pub(crate) prefabs: Vec<PrefabType>,
    pub(crate) has_triggers: bool,
    /// Whether triggers may notice anything but characters.
    pub(crate) has_visiting_colliders: bool,
    /// Whether any prefab has a body or a tether.
    pub(crate) has_physics: bool,
    /// Whether any collider of a level or a prefab has a surface velocity.
    pub(crate) has_conveyors: bool,
    pub(crate) levels: Vec<LevelType>,
    /// Those of all levels, end to end.
    pub(crate) placements: Vec<PlacedObject>,
    pub(crate) rules: Vec<Arc<dyn Rules>>,
    pub(crate) resources: Vec<Arc<dyn Any + Send + Sync>>,
    pub(crate) migrations: Migrations,
    pub(crate) fingerprint: Fingerprint,
    /// Equal for two games whose states are laid out alike in memory.
    pub(crate) layout_hash: u64,
}

#[derive(Clone)]
pub(crate) struct BehaviourType {
    pub(crate) name: String,
    pub(crate) rust_type: Option<TypeId>,
    pub(crate) state: Schema,
    pub(crate) config: Schema,
    pub(crate) input: Option<InputId>,
    pub(crate) callbacks: Arc<dyn RawBehaviour>,
}

#[derive(Clone)]
pub(crate) struct PrefabType {
    pub(crate) id: PrefabId,
    /// An object's record: its header, its built-in parts and each behaviour's STATE.
    pub(crate) schema: Schema,
    /// The record that a new object starts with.
    pub(crate) record: AlignedBytes,
    /// Each behaviour's CONFIG.
    pub(crate) config_schema: Schema,
    pub(crate) config: AlignedBytes,
    pub(crate) slots: Box<[BehaviourSlot]>,
    pub(crate) parts: Parts,
}

impl PrefabType {
    pub(crate) fn name(&self) -> &str {
        self.schema.name()
    }

    /// The first fields of the record, from the header on. The behaviours follow them.
    pub(crate) fn built_in_parts(&self) -> &[Field] {
        let fields = self.schema.fields();
        &fields[..fields.len() - self.slots.len()]
    }

    /// What an object counts for against the limit: its size in a stored snapshot, which unlike
    /// its size in memory is the same on every machine.
    pub(crate) fn stored_bytes(&self) -> usize {
        size_of::<ObjectId>() + size_of::<PrefabId>() + self.schema.packed_size()
    }

    #[inline]
    pub(crate) fn slot_of<B: Behaviour>(&self) -> Option<&BehaviourSlot> {
        self.slots.iter().find(|slot| slot.rust_type == Some(TypeId::of::<B>()))
    }

    pub(crate) fn slot(&self, behaviour: BehaviourId) -> Option<&BehaviourSlot> {
        self.slots.iter().find(|slot| slot.behaviour == behaviour)
    }
}

/// One behaviour of one prefab.
#[derive(Clone)]
pub(crate) struct BehaviourSlot {
    pub(crate) behaviour: BehaviourId,
    pub(crate) rust_type: Option<TypeId>,
    /// Within the object's record.
    pub(crate) state: Range<usize>,
    /// Within the prefab's or the placement's CONFIG.
    pub(crate) config: Range<usize>,
    /// Within the owner's input record.
    pub(crate) input: Range<usize>,
    pub(crate) callbacks: Arc<dyn RawBehaviour>,
    /// A [`callback_bit`] for each callback that does something.
    pub(crate) handled: u16,
}

#[inline]
pub(crate) fn callback_bit(callback: Callback) -> u16 {
    match callback {
        Callback::Create => 1,
        Callback::Simulate => 2,
        Callback::LateSimulate => 4,
        Callback::TriggerEnter(_) => 8,
        Callback::TriggerExit(_) => 16,
        Callback::Delete => 32,
        Callback::ContactEnter => 64,
        Callback::ContactExit => 128,
        Callback::JointBreak => 256,
    }
}

#[derive(Clone)]
pub(crate) struct LevelType {
    pub(crate) level: Level,
    pub(crate) placements: Range<usize>,
    pub(crate) joints: Vec<Joint>,
}

#[derive(Clone)]
pub(crate) struct PlacedObject {
    pub(crate) id: ObjectId,
    pub(crate) prefab: u16,
    pub(crate) pose: Pose,
    /// Replaces the prefab's.
    pub(crate) config: Option<AlignedBytes>,
    /// What it multiplies the size of each member of its family by. Empty if it has no scale.
    pub(crate) factors: Vec<Vec3>,
}

impl GameDefinition {
    pub(crate) fn all_levels(&self) -> Vec<Level> {
        self.levels.iter().map(|each| each.level.clone()).collect()
    }

    pub(crate) fn prefab_index(&self, id: PrefabId) -> Option<u16> {
        prefab_index(&self.prefabs, id)
    }

    /// An object's CONFIG. `placement` is one more than an index, or zero.
    #[inline]
    pub(crate) fn config(&self, prefab: u16, placement: u32) -> &[u8] {
        let placed = placement.checked_sub(1).and_then(|index| self.placements.get(index as usize));
        let config = placed.and_then(|placed| placed.config.as_ref());
        config.unwrap_or(&self.prefabs[usize::from(prefab)].config)
    }
}

pub(crate) fn prefab_index(prefabs: &[PrefabType], id: PrefabId) -> Option<u16> {
    prefabs.binary_search_by_key(&id, |prefab| prefab.id).ok().map(|index| index as u16)
}

impl Game {
    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    /// The length of a tick, in seconds.
    pub fn delta(&self) -> Fx {
        self.0.delta
    }

    /// A hash of what must match for two machines to simulate alike: the simulation's revision, the
    /// tick rate, schemas, prefabs, CONFIG, levels and the build id.
    #[doc(alias = "checksum")]
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint.hash()
    }

    /// Names the first thing that gives `other` another [`fingerprint`](Self::fingerprint).
    pub fn difference(&self, other: &Game) -> Option<String> {
        self.0.fingerprint.difference(&other.0.fingerprint.to_bytes(usize::MAX))
    }

    pub(crate) fn full_fingerprint(&self) -> &Fingerprint {
        &self.0.fingerprint
    }

    /// The layout of a player's input record, which has a field for each INPUT type.
    pub(crate) fn input_schema(&self) -> &Schema {
        &self.0.input_schema
    }

    /// The INPUT types, in order of id.
    pub fn input_types(&self) -> &[InputType] {
        &self.0.input_types
    }

    /// The INPUT type `I`, if the game uses it.
    pub(crate) fn input_type<I: Input>(&self) -> Option<&InputType> {
        self.0.input_types.iter().find(|kind| kind.rust_type == Some(TypeId::of::<I>()))
    }

    /// The id of the behaviour `B`, if the game uses it.
    pub(crate) fn behaviour_id<B: Behaviour>(&self) -> Option<BehaviourId> {
        let wanted = Some(TypeId::of::<B>());
        let index = self.0.behaviours.iter().position(|kind| kind.rust_type == wanted)?;
        Some(BehaviourId::from_index(index as u32))
    }

    /// The layout of a behaviour's STATE.
    pub fn state_schema(&self, behaviour: BehaviourId) -> Option<&Schema> {
        Some(&self.0.behaviours.get(behaviour.index())?.state)
    }

    /// In order of id.
    pub(crate) fn behaviour_names(&self) -> impl Iterator<Item = &str> {
        self.0.behaviours.iter().map(|kind| kind.name.as_str())
    }

    /// The id of the event type `E`, if the game has it.
    pub(crate) fn event_kind<E: Data>(&self) -> Option<EventKind> {
        let wanted = Some(TypeId::of::<E>());
        let index = self.0.events.iter().position(|kind| kind.rust_type == wanted)?;
        Some(EventKind::from_index(index as u32))
    }

    /// The level at `index`, in the order added.
    pub fn level(&self, index: u32) -> Option<&Level> {
        Some(&self.0.levels.get(index as usize)?.level)
    }

    /// The id that the object at a level's placement has while that level is active.
    pub fn placed_object(&self, level: u32, placement: u32) -> Option<ObjectId> {
        let placements = self.0.levels.get(level as usize)?.placements.clone();
        Some(self.0.placements[placements].get(placement as usize)?.id)
    }

    /// The name of a prefab, if the game has it.
    pub fn prefab_name(&self, prefab: PrefabId) -> Option<&str> {
        Some(self.0.prefabs[usize::from(self.0.prefab_index(prefab)?)].name())
    }
}

impl Clone for Game {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        // Worlds on other threads share the count, so leave it alone when nothing changes.
        if !Arc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Game({:016x})", self.0.fingerprint.hash())
    }
}
