//! An object's STATE and built-in parts, at the time at which it is drawn.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering};

use super::bracket::Moment;
use super::field_blend::{FieldErrors, StateKey, StateSpan};
use super::record_pool::{Block, RecordPool};
use super::timelines::Track;
use super::{View, ViewSettings};
use crate::character::{Character, Motor};
use crate::world::{Behaviour, BehaviourId, Data, Game, Hitbox, ObjectId};

/// A STATE up to this size is blended on the stack.
const SMALL_STATE_BYTES: usize = 1024;

/// Smooths the corrections of the behaviours that the game blends. The others cost nothing.
#[derive(Debug)]
pub(super) struct StateSmoothing {
    /// By behaviour: whether the game has ever asked for its blended STATE.
    is_blended: Vec<AtomicBool>,
    pub(super) errors: FieldErrors,
}

impl StateSmoothing {
    pub(super) fn new(game: &Game) -> Self {
        let is_blended = (0..game.behaviour_count()).map(|_| AtomicBool::new(false)).collect();
        Self { is_blended, errors: FieldErrors::default() }
    }

    /// Hides a correction: the object was drawn as `old`, and should have been drawn as `new`.
    pub(super) fn absorb(
        &mut self,
        game: &Game,
        records: &RecordPool,
        [old, new]: [&Moment; 2],
        settings: &ViewSettings,
    ) {
        let blend_of = |moment: &Moment| (moment.ends.map(|it| it.states), moment.weight);
        if blend_of(old) == blend_of(new) {
            return;
        }
        for (behaviour, range) in game.drawn_states(new.kind) {
            if self.is_blended[behaviour.index()].load(Ordering::Relaxed)
                && let Some(schema) = game.state_schema(behaviour)
                && let [Some(old), Some(fresh)] = [old, new].map(|it| span(records, it, &range))
            {
                self.errors.absorb(key_of(new, behaviour), schema, [old, fresh], settings);
            }
        }
    }
}

fn key_of(moment: &Moment, behaviour: BehaviourId) -> StateKey {
    (moment.sample.id, moment.sample.teleports, behaviour.index())
}

fn span<'a>(
    records: &'a RecordPool,
    moment: &Moment,
    range: &Range<usize>,
) -> Option<StateSpan<'a>> {
    let [from, to] = moment.ends.map(|record| records.get(record.states).get(range.clone()));
    Some(StateSpan { from: from?, to: to?, weight: moment.weight })
}

impl View {
    /// The STATE of the object's behaviour `B` at the [time](Self::time) at which the object
    /// is drawn. `None` if the object is not drawn, or has no such behaviour.
    pub fn state<B: Behaviour>(&self, id: ObjectId) -> Option<B::State> {
        self.state_bytes(id, self.game.behaviour_id::<B>()?).map(B::State::read)
    }

    /// [`state`](Self::state) with each `Fx`, `Axis`, `Angle`, `Vec3`, `Quat` and `Pose` blended as
    /// the pose is: between two ticks, never across a teleport, and with corrections faded. An
    /// `Angle` and a `Quat` turn the short way round. Other fields and collections are not blended.
    #[doc(alias("interpolated state", "lerp"))]
    pub fn blended_state<B: Behaviour>(&self, id: ObjectId) -> Option<B::State> {
        let (mut small, mut large);
        let bytes = if B::State::SIZE <= SMALL_STATE_BYTES {
            small = [0; SMALL_STATE_BYTES];
            &mut small[..B::State::SIZE]
        } else {
            large = vec![0; B::State::SIZE];
            &mut large[..]
        };
        self.blend_state_bytes(id, self.game.behaviour_id::<B>()?, bytes).map(B::State::read)
    }

    /// [`state`](Self::state) one tick earlier, for a blend of your own by the time's fraction. In
    /// the tick of the object's creation or teleport, it equals `state`.
    pub fn previous_state<B: Behaviour>(&self, id: ObjectId) -> Option<B::State> {
        self.previous_state_bytes(id, self.game.behaviour_id::<B>()?).map(B::State::read)
    }

    /// [`state`](Self::state), by the behaviour's id.
    pub fn state_bytes(&self, id: ObjectId, behaviour: BehaviourId) -> Option<&[u8]> {
        let (moment, range) = self.find_state(id, behaviour)?;
        self.store.records.get(moment.record.states).get(range)
    }

    /// [`previous_state`](Self::previous_state), by the behaviour's id.
    pub fn previous_state_bytes(&self, id: ObjectId, behaviour: BehaviourId) -> Option<&[u8]> {
        let (moment, range) = self.find_state(id, behaviour)?;
        self.store.records.get(moment.ends[0].states).get(range)
    }

    /// [`blended_state`](Self::blended_state), by the behaviour's id. It is written to the start of
    /// `buffer`. Also `None` if that is too short.
    pub fn blend_state_bytes<'a>(
        &self,
        id: ObjectId,
        behaviour: BehaviourId,
        buffer: &'a mut [u8],
    ) -> Option<&'a [u8]> {
        let (moment, range) = self.find_state(id, behaviour)?;
        let (records, schema) = (&self.store.records, self.game.state_schema(behaviour)?);
        let state = buffer.get_mut(..range.len())?;
        state.copy_from_slice(records.get(moment.record.states).get(range.clone())?);
        let StateSmoothing { is_blended, errors } = &self.state_smoothing;
        is_blended[behaviour.index()].store(true, Ordering::Relaxed);
        errors.blend(key_of(moment, behaviour), schema, &span(records, moment, &range)?, state);
        Some(state)
    }

    /// The object's character in the tick that is drawn, for its stance, height and ground.
    pub fn character(&self, id: ObjectId) -> Option<Character> {
        let moment = &self.track(id)?.moment;
        self.game.drawn_character(moment.kind, self.store.records.get(moment.record.parts))
    }

    /// The object's motor in the tick that is drawn, for its velocity.
    pub fn motor(&self, id: ObjectId) -> Option<Motor> {
        let moment = &self.track(id)?.moment;
        self.game.drawn_motor(moment.kind, self.store.records.get(moment.record.parts))
    }

    /// The object's hitboxes as they are drawn, in the world's coordinates. That is where a rewound
    /// query finds them for input that is made now.
    pub fn hitboxes(&self, id: ObjectId) -> impl Iterator<Item = Hitbox> {
        let track = self.track(id).filter(|it| it.moment.record.parts != Block::EMPTY);
        track.into_iter().flat_map(|Track { shown, moment, .. }| {
            let records = moment.ends.map(|it| self.store.records.get(it.parts));
            self.game.hitboxes_between(shown.prefab, records, shown.pose, moment.weight)
        })
    }

    fn find_state(&self, id: ObjectId, behaviour: BehaviourId) -> Option<(&Moment, Range<usize>)> {
        let moment = &self.track(id)?.moment;
        let (_, range) = self.game.drawn_states(moment.kind).find(|it| it.0 == behaviour)?;
        Some((moment, range))
    }
}
