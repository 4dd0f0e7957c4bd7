//! Sending signals. They wait in a queue until the callback that sent them has succeeded.

use alloc::vec::Vec;
use core::ops::Range;

use super::change::Change;
use super::context::Sim;
use crate::schema::{AlignedBytes, Data, ObjectId, SignalKind};
use crate::world::game::{Outcome, SimError, check_size, signal_kind};
use crate::world::state::Group;

/// The longest chain of signals, each sent by a listener to the one before.
const MAX_DEPTH: u16 = 1000;
/// Bounds a tick in which chains branch.
const MAX_DELIVERIES: usize = 1 << 20;
const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// One signal for one listener.
#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub(crate) kind: SignalKind,
    /// Among the signal type's.
    pub(crate) listener: u32,
    /// The index of the object that listens.
    pub(crate) object: u32,
    /// Where the struct starts in [`SignalQueue::payloads`].
    pub(crate) payload: u32,
    sender: ObjectId,
    /// How many signals the chain has, counting this one.
    depth: u16,
}

#[derive(Default)]
pub(crate) struct SignalQueue {
    /// In the order of delivery. It is empty between one callback's chain and the next callback.
    pub(crate) deliveries: Vec<Delivery>,
    pub(crate) payloads: AlignedBytes,
    /// That of the running listener.
    pub(crate) running: Option<Delivery>,
    /// How many deliveries this tick has queued, including those of callbacks that then failed.
    queued: usize,
}

impl SignalQueue {
    pub(super) fn begin_tick(&mut self) {
        self.truncate([0, 0]);
        (self.running, self.queued) = (None, 0);
    }

    /// To these lengths of `deliveries` and `payloads`.
    pub(crate) fn truncate(&mut self, [deliveries, payloads]: [u32; 2]) {
        self.deliveries.truncate(deliveries as usize);
        self.payloads.resize(payloads as usize);
    }
}

impl Sim<'_> {
    /// Sends a signal to those behaviours of one object that [listen](crate::world::Behaviour::subscribe)
    /// for its type, in the prefab's order. If there are none, or the object is gone, nothing happens.
    ///
    /// Listeners run as soon as this callback has succeeded, in the order sent. Those of their own
    /// signals run after all that are already waiting. Sending fails in a chain of more than 1,000
    /// signals, or past 1,048,576 calls of listeners in a tick.
    #[doc(alias("SendMessage", "notify"))]
    pub fn signal<S: Data>(&mut self, to: ObjectId, signal: &S) -> Outcome {
        self.send_typed(Some(to), signal)
    }

    /// [`signal`](Self::signal) for every object that listens now, in creation order.
    pub fn broadcast<S: Data>(&mut self, signal: &S) -> Outcome {
        self.send_typed(None, signal)
    }

    /// [`signal`](Self::signal), by the type's id.
    pub fn signal_raw(&mut self, to: ObjectId, kind: SignalKind, signal: &[u8]) -> Outcome {
        self.send_raw(Some(to), kind, signal)
    }

    /// [`broadcast`](Self::broadcast), by the type's id.
    pub fn broadcast_raw(&mut self, kind: SignalKind, signal: &[u8]) -> Outcome {
        self.send_raw(None, kind, signal)
    }

    /// In a listener, the object that sent the signal, which may since have been deleted. None if the
    /// rules or a command sent it, and in other callbacks.
    pub fn sender(&self) -> ObjectId {
        self.scratch.signals.running.map_or(ObjectId::NONE, |delivery| delivery.sender)
    }

    fn send_typed<S: Data>(&mut self, to: Option<ObjectId>, signal: &S) -> Outcome {
        let Some(kind) = signal_kind::<S>(&self.game.signals) else { return Ok(()) };
        self.send(to, kind, |payload| {
            signal.write(payload);
            Ok(())
        })
    }

    fn send_raw(&mut self, to: Option<ObjectId>, kind: SignalKind, signal: &[u8]) -> Outcome {
        let known = self.game.signals.get(kind.index());
        let schema = &known.ok_or(SimError::UnregisteredSignal(kind.index() as u32))?.schema;
        check_size(schema, signal)?;
        self.send(to, kind, |payload| {
            payload.copy_from_slice(signal);
            Ok(schema.validate(schema.name(), payload)?)
        })
    }

    /// `fill` writes the struct over zeros.
    fn send(
        &mut self,
        to: Option<ObjectId>,
        kind: SignalKind,
        fill: impl FnOnce(&mut [u8]) -> Outcome,
    ) -> Outcome {
        let (queue, size) =
            (&mut self.scratch.signals, self.game.signals[kind.index()].schema.size());
        let before = [queue.deliveries.len(), queue.payloads.len()].map(|length| length as u32);
        let payload = queue.payloads.grow(size);
        let outcome = fill(&mut queue.payloads[payload..payload + size])
            .and_then(|()| self.enqueue(self.audience(to, kind), kind, payload as u32));
        let queue = &mut self.scratch.signals;
        match outcome.is_ok() && queue.deliveries.len() > before[0] as usize {
            true => self.scratch.changes.push(Change::Signalled(before)),
            false => queue.truncate(before),
        }
        outcome
    }

    /// The indices of the objects that may listen.
    fn audience(&self, to: Option<ObjectId>, kind: SignalKind) -> Range<usize> {
        if let Some(id) = to {
            return self.objects.index_of(id).map_or(0..0, |index| index..index + 1);
        }
        let listeners = self.game.signals[kind.index()].listeners.iter();
        let groups = listeners.map(|&(behaviour, _)| self.objects.group(Group::With(behaviour)));
        let spans = groups.filter_map(|it| Some(*it.first()? as usize..*it.last()? as usize + 1));
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        spans.reduce(join).unwrap_or(0..0)
    }

    fn enqueue(&mut self, audience: Range<usize>, kind: SignalKind, payload: u32) -> Outcome {
        let (sender, known) = (self.id(), &self.game.signals[kind.index()]);
        let queue = &mut self.scratch.signals;
        let depth = queue.running.map_or(1, |delivery| delivery.depth + 1);
        let too_many = |limit| {
            SimError::TooManySignals(alloc::format!("`{}` {limit}", known.schema.name()).into())
        };
        for index in audience {
            let entry = self.state.objects.entries[index];
            let slots = self.game.prefabs[usize::from(entry.prefab)].slots.iter();
            for slot in slots.filter(|_| !entry.is_deleted) {
                let listeners = (0..).zip(&known.listeners);
                for (listener, _) in listeners.filter(|(_, it)| it.0 == slot.behaviour) {
                    if depth > MAX_DEPTH {
                        return Err(too_many("would make a chain of more than 1000 signals"));
                    }
                    if queue.queued >= MAX_DELIVERIES {
                        return Err(too_many("would call more than 1048576 listeners in one tick"));
                    }
                    if queue.payloads.len() > MAX_PAYLOAD_BYTES {
                        return Err(too_many("would make a chain of more than 64 MiB of signals"));
                    }
                    queue.queued += 1;
                    let object = index as u32;
                    queue.deliveries.push(Delivery {
                        kind,
                        listener,
                        object,
                        payload,
                        sender,
                        depth,
                    });
                }
            }
        }
        Ok(())
    }
}
