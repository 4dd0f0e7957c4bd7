//! Tells objects of the contacts that the physics step has begun and ended.

use alloc::vec::Vec;

use super::dispatcher::{Dispatcher, TickOutcome};
use crate::world::game::Callback;
use crate::world::physics::ContactEvent;
use crate::world::state::PersistentContact;

/// Exits come first, as with triggers.
pub(super) fn report_contacts(events: &[ContactEvent], calls: &mut Dispatcher<'_>) -> TickOutcome {
    for (has_begun, callback) in [(false, Callback::ContactExit), (true, Callback::ContactEnter)] {
        for event in events.iter().filter(|event| event.has_begun == has_begun) {
            tell_both(&event.contact, callback, calls)?;
        }
    }
    calls.sim.scratch.contact = None;
    Ok(())
}

fn tell_both(
    contact: &PersistentContact,
    callback: Callback,
    calls: &mut Dispatcher<'_>,
) -> TickOutcome {
    let state = &mut *calls.sim.state;
    state.running = None;
    // Either callback may move or delete either object, so both contacts are worked out first.
    let told = [contact.key.body, contact.key.other].map(|listener| {
        let index = state.objects.index_of(listener)?;
        let entry = state.objects.entries[index];
        let listens =
            !state.prefab_type(entry).slots.is_empty() && state.objects.header(entry).is_new == 0;
        listens.then(|| (index, state.contact_of(contact, listener)))
    });
    let points = &mut calls.sim.scratch.contact_points;
    for (side, listener) in [contact.key.body, contact.key.other].into_iter().enumerate() {
        points[side]
            .extend(told[side].iter().flat_map(|_| state.points_between(contact.key, listener)));
    }
    let outcome = told.into_iter().try_for_each(|told| {
        if let Some((index, contact)) = told {
            calls.sim.scratch.contact = Some(contact);
            calls.call_object(index, callback)?;
        }
        calls.sim.scratch.contact_points.swap(0, 1);
        Ok(())
    });
    calls.sim.scratch.contact_points.iter_mut().for_each(Vec::clear);
    outcome
}
