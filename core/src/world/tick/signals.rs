//! Delivers the signals that a callback has sent, and those that their listeners send: breadth first.

use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::FailureSite;
use crate::schema::AlignedBytes;
use crate::world::sim::{Call, Delivery};

/// Leaves the running object and its contact as they were, for that object's next behaviour.
#[cold]
#[inline(never)]
pub(super) fn deliver_signals(calls: &mut Dispatcher<'_>) -> TickOutcome {
    let (running, contact) = (calls.sim.state.running, calls.sim.scratch.contact.take());
    let mut signal = core::mem::take(&mut calls.sim.scratch.message);
    let mut next = 0;
    while let Some(&delivery) = calls.sim.scratch.signals.deliveries.get(next) {
        next += 1;
        deliver(calls, delivery, &mut signal)?;
    }
    let scratch = &mut *calls.sim.scratch;
    scratch.signals.truncate([0, 0]);
    (scratch.signals.running, scratch.contact, scratch.message) = (None, contact, signal);
    calls.sim.state.running = running;
    Ok(())
}

/// `signal` takes a copy of the struct, since the listener's own signals may move the queue.
fn deliver(
    calls: &mut Dispatcher<'_>,
    delivery: Delivery,
    signal: &mut AlignedBytes,
) -> TickOutcome {
    let (game, entry) = (calls.sim.game, calls.sim.objects.entries[delivery.object as usize]);
    let (kind, prefab) =
        (&game.signals[delivery.kind.index()], &game.prefabs[usize::from(entry.prefab)]);
    let (behaviour, listener) = &kind.listeners[delivery.listener as usize];
    if entry.is_deleted || calls.sim.objects.culled.contains(delivery.object as usize) {
        return Ok(());
    }
    let (queue, size) = (&mut calls.sim.scratch.signals, kind.schema.size());
    signal.resize(size);
    signal[..size].copy_from_slice(&queue.payloads[delivery.payload as usize..][..size]);
    queue.running = Some(delivery);
    calls.sim.state.running = Some(entry);
    if prefab.parts.character.is_some() {
        // Or the listener would read the position from before its platform's move.
        calls.sim.flush_collider_moves();
    }
    calls.sim.call = Call { slot: prefab.slot(*behaviour), ..Call::default() };
    calls.attempt_as(Some(*behaviour), |sim| listener.call(&signal[..size], sim)).or_else(|cause| {
        calls.fail(FailureSite::Listener(*behaviour, delivery.kind), Some(entry), cause)
    })
}
