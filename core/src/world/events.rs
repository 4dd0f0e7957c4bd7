//! What a tick tells the outside: sounds, sparks and scores.

use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Range;

use super::aligned::AlignedBytes;
use super::{Data, EventKind, ObjectId};

/// Something that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The tick that raised it.
    pub tick: u64,
    /// The object whose callback raised it; none if [`Rules`](super::Rules) did.
    pub object: ObjectId,
    /// Its type.
    pub kind: EventKind,
    /// Its struct, starting on a multiple of 8 bytes.
    pub payload: &'a [u8],
    pub(super) rust_type: Option<TypeId>,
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
}

impl Events {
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

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.payloads.resize(0);
    }

    /// Keeps the first `count`.
    pub(super) fn truncate(&mut self, count: usize) {
        if let Some((_, first_dropped)) = self.events.get(count) {
            self.payloads.resize(first_dropped.start);
            self.events.truncate(count);
        }
    }

    pub(super) fn payload_bytes(&self) -> usize {
        self.payloads.len()
    }

    /// Adds an event with a payload of `size` zeros, and returns that to be filled in.
    pub(super) fn push_blank(&mut self, event: Event<'_>, size: usize) -> &mut [u8] {
        let start = self.payloads.grow(size);
        self.events.push((Event { payload: &[], ..event }, start..start + size));
        &mut self.payloads[start..start + size]
    }
}
