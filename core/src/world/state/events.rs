//! What a tick tells the outside: sounds, sparks and scores.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Range;

use crate::schema::{AlignedBytes, Data, EventKind, ObjectId, PlayerId, PrefabId};
use crate::world::game::EventType;

/// Something that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The tick that raised it.
    pub tick: u64,
    /// The object whose callback raised it; none if [`Rules`](crate::world::Rules) did.
    pub object: ObjectId,
    /// Its type.
    pub kind: EventKind,
    /// Its struct, starting on a multiple of 8 bytes.
    pub payload: &'a [u8],
    pub(crate) rust_type: Option<TypeId>,
    /// The prefab and the owner of the object, which choose the timeline that the event is on.
    pub(crate) origin: Option<(PrefabId, PlayerId)>,
}

impl Event<'_> {
    /// Its struct, if it is of type `T`.
    pub fn get<T: Data>(&self) -> Option<T> {
        (self.rust_type == Some(TypeId::of::<T>())).then(|| T::read(self.payload))
    }
}

/// Events, in the order raised.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// Each with an empty payload, beside where its real one lies.
    events: Vec<(Event<'static>, Range<usize>)>,
    payloads: AlignedBytes,
    /// By kind, so that a ledger needs no game.
    types: Arc<[EventType]>,
}

impl Events {
    pub(crate) fn of_types(types: &[EventType]) -> Self {
        Self { types: types.into(), ..Self::default() }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The one at `index`.
    pub fn get(&self, index: usize) -> Option<Event<'_>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// Each in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        (0..self.len()).map(|index| self.at(index))
    }

    pub(crate) fn at(&self, index: usize) -> Event<'_> {
        let (event, payload) = &self.events[index];
        Event { payload: &self.payloads[payload.clone()], ..*event }
    }

    /// Returns its index.
    pub(crate) fn push(&mut self, event: Event<'_>) -> usize {
        self.push_blank(event, event.payload.len()).copy_from_slice(event.payload);
        self.len() - 1
    }

    /// For a store of copies of `source`'s events.
    pub(crate) fn share_types(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.types, &source.types) {
            self.types = source.types.clone();
        }
    }

    /// Whether two events of one kind, by index, tell of the same thing.
    pub(crate) fn are_alike(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.at(a), self.at(b));
        self.types.get(a.kind.index()).is_some_and(|kind| kind.are_alike(a.payload, b.payload))
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.payloads.resize(0);
    }

    /// Removes the last.
    pub(crate) fn pop(&mut self) {
        if let Some((_, payload)) = self.events.pop() {
            self.payloads.resize(payload.start);
        }
    }

    pub(crate) fn payload_bytes(&self) -> usize {
        self.payloads.len()
    }

    /// Adds an event with a payload of `size` zeros, and returns that to be filled in.
    pub(crate) fn push_blank(&mut self, event: Event<'_>, size: usize) -> &mut [u8] {
        let start = self.payloads.grow(size);
        self.events.push((Event { payload: &[], ..event }, start..start + size));
        &mut self.payloads[start..start + size]
    }
}
