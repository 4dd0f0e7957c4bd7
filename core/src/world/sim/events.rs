//! Raising events.

use core::any::type_name;

use super::change::Change;
use super::context::Sim;
use crate::schema::{Data, EventKind};
use crate::world::game::{Outcome, SimError, check_size};
use crate::world::state::Event;

const MAX_EVENTS: usize = 1 << 16;
const MAX_EVENT_BYTES: usize = 16 << 20;

impl Sim<'_> {
    /// Raises an event, which reaches the game after the update.
    pub fn raise<E: Data>(&mut self, event: &E) -> Outcome {
        let kind = self.game().event_kind::<E>();
        event.write(self.push_event(kind.ok_or(SimError::UnregisteredEvent(type_name::<E>()))?)?);
        Ok(())
    }

    /// [`raise`](Self::raise), by the type's id.
    pub fn raise_raw(&mut self, kind: EventKind, event: &[u8]) -> Outcome {
        let known = self.game.events.get(kind.index());
        let schema = &known.ok_or(SimError::UnregisteredEvent("with that id"))?.schema;
        check_size(schema, event)?;
        let payload = self.push_event(kind)?;
        payload.copy_from_slice(event);
        let checked = schema.validate(schema.name(), payload);
        if checked.is_err() {
            self.scratch.changes.pop();
            self.scratch.events.pop();
        }
        Ok(checked?)
    }

    fn push_event(&mut self, kind: EventKind) -> Result<&mut [u8], SimError> {
        let known = &self.game.events[kind.index()];
        let (tick, object, rust_type) = (self.tick(), self.id(), known.rust_type);
        let origin = self.prefab(object).map(|prefab| (prefab, self.owner(object)));
        let events = &mut self.scratch.events;
        if events.len() >= MAX_EVENTS || events.payload_bytes() >= MAX_EVENT_BYTES {
            return Err(SimError::Full("one tick may raise 65536 events, of 16 MiB in all"));
        }
        let event = Event { tick, object, kind, payload: &[], rust_type, origin };
        self.scratch.changes.push(Change::Raised);
        Ok(events.push_blank(event, known.schema.size()))
    }
}
