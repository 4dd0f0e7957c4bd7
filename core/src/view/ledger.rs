//! Event reconciliation. A rollback simulates a tick many times, and its sounds would play each
//! time. So raised events are matched with those predicted before, and each is delivered once.

use alloc::vec::Vec;
use core::mem::swap;

use super::View;
use crate::world::{Event, EventKind, Events, ObjectId};

/// How many of one source's unmatched events a raise is compared with. It bounds the cost of a
/// correction that changes thousands of payloads; the rest are paired by tick.
const MAX_CANDIDATES: usize = 256;

/// How sure an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventStatus {
    /// A predicted tick raised it. It will be delivered once more, confirmed or cancelled.
    Predicted,
    /// It really happened.
    Confirmed,
    /// It was predicted and did not happen, or not with that payload.
    Cancelled,
}

/// One event, as it is delivered to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery<'a> {
    /// The same in both deliveries of one event, and never zero. Local to this machine.
    pub serial: u64,
    /// How sure the event now is.
    pub status: EventStatus,
    /// Whether the game hears of it for the first time, which is when to play a sound.
    pub is_first: bool,
    /// A cancellation repeats the prediction. A confirmation has what happened, whose tick may have
    /// shifted and whose fractional fields may have moved within the type's
    /// [tolerance](crate::world::GameBuilder::event_with_tolerance).
    pub event: Event<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PendingState {
    /// Part of the timeline as last simulated.
    Raised,
    /// The event's tick has been rolled back in this update, and no resimulation has raised it yet.
    Rewound,
    /// A whole resimulation went by without the event, which may still turn up a little later.
    Missing,
    /// Confirmed or cancelled, and waiting to be delivered.
    Ended(EventStatus),
}

#[derive(Clone, Copy, Debug)]
struct Pending {
    serial: u64,
    /// Grows with each raise, so that deliveries follow the simulation's order.
    order: u64,
    tick: u64,
    source: (ObjectId, EventKind),
    state: PendingState,
    /// The index in the store of what the game was told, if it has been.
    announced: Option<usize>,
    /// The index of the event as last raised.
    event: usize,
}

impl Pending {
    /// The index of what the game has been told, or is about to be.
    fn believed(&self) -> usize {
        self.announced.unwrap_or(self.event)
    }
}

/// Delivers each event as predicted and then as confirmed or cancelled, or as confirmed alone, and
/// never twice. One whose payload turns out otherwise is cancelled, and the true one confirmed
/// alone.
///
/// An update is [`begin_update`](Self::begin_update); any of [`rewind`](Self::rewind),
/// [`record`](Self::record), [`verify`](Self::verify) and [`reset`](Self::reset); and
/// [`end_update_with`](Self::end_update_with), or [`end_update`](Self::end_update) where there is no
/// view. The game then reads [`deliveries`](Self::deliveries).
#[derive(Debug)]
#[doc(alias = "event reconciliation")]
pub struct Ledger {
    /// How far an event that a resimulation has missed may shift and still be the same event.
    grace_ticks: u64,
    verified_tick: Option<u64>,
    serials: u64,
    raises: u64,
    was_reset: bool,
    /// In order of serial.
    pending: Vec<Pending>,
    /// Indices of the rewound and the missing, in order of source and then age.
    unmatched: Vec<usize>,
    /// Indices of the events that no announced one has matched, while an update ends.
    newcomers: Vec<usize>,
    store: Events,
    /// The store as the last update left it, which its deliveries point into.
    delivered_store: Events,
    delivered: Vec<(EventStatus, Pending)>,
}

impl Ledger {
    /// An empty ledger for a game with this tick rate.
    pub fn new(tick_rate: u32) -> Self {
        Self {
            grace_ticks: u64::from(tick_rate.div_ceil(10)),
            verified_tick: None,
            serials: 0,
            raises: 0,
            was_reset: false,
            pending: Vec::new(),
            unmatched: Vec::new(),
            newcomers: Vec::new(),
            store: Events::default(),
            delivered_store: Events::default(),
            delivered: Vec::new(),
        }
    }

    /// What the last update delivered: cancellations first, then the rest in the order raised.
    pub fn deliveries(&self) -> impl ExactSizeIterator<Item = Delivery<'_>> {
        self.delivered.iter().map(|&(status, pending)| Delivery {
            serial: pending.serial,
            status,
            is_first: pending.announced.is_none(),
            event: self.delivered_store.at(pending.event),
        })
    }

    /// The same for a listener who wants verified events only: each is confirmed, and the first.
    pub fn verified(&self) -> impl Iterator<Item = Delivery<'_>> {
        let confirmed =
            self.deliveries().filter(|delivery| delivery.status == EventStatus::Confirmed);
        confirmed.map(|delivery| Delivery { is_first: true, ..delivery })
    }

    /// Whether the last update loaded a snapshot. The events of the ticks that it skipped are
    /// lost, so whatever the game has built from events should be rebuilt from state.
    pub fn was_reset(&self) -> bool {
        self.was_reset
    }

    /// Forgets the last deliveries.
    pub fn begin_update(&mut self) {
        self.delivered.clear();
        self.was_reset = false;
    }

    /// The world has been restored to `tick`, and the ticks after it will be simulated again.
    pub fn rewind(&mut self, tick: u64) {
        let kept = tick.max(self.verified_tick.unwrap_or(0));
        for pending in &mut self.pending {
            if pending.state == PendingState::Raised && pending.tick > kept {
                pending.state = PendingState::Rewound;
            }
        }
        self.list_unmatched();
    }

    /// Takes the events of a tick that has just been simulated, for the first time or again.
    pub fn record(&mut self, events: &Events) {
        if !events.is_empty() {
            self.store.share_types(events);
            self.delivered_store.share_types(events);
        }
        for event in events.iter() {
            if Some(event.tick) <= self.verified_tick {
                continue;
            }
            self.raises += 1;
            let raised = Pending {
                serial: self.serials + 1,
                order: self.raises,
                tick: event.tick,
                source: (event.object, event.kind),
                state: PendingState::Raised,
                announced: None,
                event: self.store.push(event),
            };
            if let Some(index) = self.take_match(&raised) {
                let Pending { serial, announced, .. } = self.pending[index];
                self.pending[index] = Pending { serial, announced, ..raised };
            } else {
                self.serials += 1;
                self.pending.push(raised);
            }
        }
    }

    /// The oldest rewound event of the same object, type and payload; or a missing one that is
    /// close by and closer than that, so that an old mistake does not swallow a new event.
    fn take_match(&mut self, raised: &Pending) -> Option<usize> {
        let pending = &self.pending;
        let start = self.unmatched.partition_point(|&index| pending[index].source < raised.source);
        let candidates = (start..self.unmatched.len())
            .map(|place| (place, &pending[self.unmatched[place]]))
            .take_while(|(_, old)| old.source == raised.source)
            .take(MAX_CANDIDATES)
            .filter(|(_, old)| self.store.are_alike(old.believed(), raised.event))
            .map(|(place, old)| (place, old.state, old.tick.abs_diff(raised.tick)));
        let rewound = candidates.clone().find(|&(_, state, _)| state == PendingState::Rewound);
        let mut older = candidates.take_while(|&candidate| Some(candidate) != rewound);
        let reach = rewound.map_or(u64::MAX, |(.., shift)| shift).min(self.grace_ticks + 1);
        let (place, ..) = older.find(|&(.., shift)| shift < reach).or(rewound)?;
        Some(self.unmatched.remove(place))
    }

    /// Lets each new event take the place of an announced one that it has displaced: of the same
    /// source, close by, and no longer raised. A payload that moves with every correction would
    /// play its sound on every frame, so the game is told only once the tick is verified.
    fn pair_newcomers(&mut self) {
        if self.unmatched.is_empty() {
            return;
        }
        let key = |it: &Pending| (it.source, it.tick, it.order);
        let pending = &mut self.pending;
        let is_new = |it: &Pending| it.announced.is_none() && it.state == PendingState::Raised;
        self.newcomers.clear();
        self.newcomers.extend((0..pending.len()).filter(|&index| is_new(&pending[index])));
        self.newcomers.sort_unstable_by_key(|&index| key(&pending[index]));

        let mut newcomers = self.newcomers.iter().copied().peekable();
        for &index in &self.unmatched {
            let old = pending[index];
            let earliest = (old.source, old.tick.saturating_sub(self.grace_ticks), 0);
            let latest = (old.source, old.tick.saturating_add(self.grace_ticks), u64::MAX);
            while newcomers.next_if(|&new| key(&pending[new]) < earliest).is_some() {}
            if old.announced.is_some()
                && let Some(new) = newcomers.next_if(|&new| key(&pending[new]) <= latest)
            {
                pending[index] =
                    Pending { serial: old.serial, announced: old.announced, ..pending[new] };
                pending[new].state = PendingState::Ended(EventStatus::Cancelled);
            }
        }
    }

    /// All ticks up to `tick` are final, as last recorded.
    pub fn verify(&mut self, tick: u64) {
        self.verified_tick = self.verified_tick.max(Some(tick));
    }

    /// A snapshot has been loaded: cancels whatever is not yet verified.
    pub fn reset(&mut self) {
        self.cancel_pending();
        self.verified_tick = None;
        self.was_reset = true;
    }

    /// No more ticks will be verified: cancels whatever is still pending.
    pub(crate) fn cancel_pending(&mut self) {
        for index in 0..self.pending.len() {
            let ending = self.ending(&self.pending[index]).unwrap_or(EventStatus::Cancelled);
            self.pending[index].state = PendingState::Ended(ending);
        }
        self.unmatched.clear();
    }

    fn ending(&self, pending: &Pending) -> Option<EventStatus> {
        let is_verified = |tick| Some(tick) <= self.verified_tick;
        match pending.state {
            PendingState::Ended(status) => Some(status),
            PendingState::Raised => is_verified(pending.tick).then_some(EventStatus::Confirmed),
            PendingState::Rewound | PendingState::Missing => {
                let is_overdue = is_verified(pending.tick.saturating_add(self.grace_ticks));
                (is_overdue || pending.announced.is_none()).then_some(EventStatus::Cancelled)
            }
        }
    }

    /// Works out what to tell the game, and holds nothing back.
    pub fn end_update(&mut self) {
        self.deliver(|_| true);
    }

    /// [`end_update`](Self::end_update), after the view's [`update`](View::update). An event is held
    /// back until the view draws its object at the event's tick.
    pub fn end_update_with(&mut self, view: &View) {
        self.deliver(|event| view.has_reached(event));
    }

    fn deliver(&mut self, is_due: impl Fn(&Event) -> bool) {
        self.pair_newcomers();
        swap(&mut self.store, &mut self.delivered_store);
        self.store.clear();
        self.delivered.clear();
        let mut pending = core::mem::take(&mut self.pending);
        pending.retain_mut(|pending| {
            if pending.state == PendingState::Raised && pending.announced.is_none() {
                let event = self.delivered_store.at(pending.event);
                if !is_due(&event) {
                    pending.event = self.store.push(event);
                    return true;
                }
            }
            let ending = self.ending(pending);
            match (ending, pending.announced) {
                // The event came and went before the game heard of it, or nothing has changed.
                (Some(EventStatus::Cancelled), None) | (None, Some(_)) => {}
                (Some(status), Some(announced)) => self.deliver_ending(status, *pending, announced),
                (status, None) => {
                    self.delivered.push((status.unwrap_or(EventStatus::Predicted), *pending));
                }
            }
            if ending.is_none() {
                let (announced, event) = (pending.believed(), pending.event);
                let mut keep = |index| self.store.push(self.delivered_store.at(index));
                pending.event = keep(event);
                pending.announced =
                    Some(if announced == event { pending.event } else { keep(announced) });
                if pending.state == PendingState::Rewound {
                    pending.state = PendingState::Missing;
                }
            }
            ending.is_none()
        });
        self.pending = pending;
        self.delivered.sort_unstable_by_key(|&(status, pending)| {
            (status != EventStatus::Cancelled, pending.order)
        });
        self.list_unmatched();
    }

    fn deliver_ending(&mut self, status: EventStatus, pending: Pending, announced: usize) {
        let has_happened = status == EventStatus::Confirmed;
        if has_happened && self.delivered_store.are_alike(announced, pending.event) {
            return self.delivered.push((status, pending));
        }
        self.delivered.push((EventStatus::Cancelled, Pending { event: announced, ..pending }));
        if has_happened {
            self.serials += 1;
            self.delivered
                .push((status, Pending { serial: self.serials, announced: None, ..pending }));
        }
    }

    fn list_unmatched(&mut self) {
        let pending = &self.pending;
        let is_unmatched = |&index: &usize| {
            matches!(pending[index].state, PendingState::Rewound | PendingState::Missing)
        };
        self.unmatched.clear();
        self.unmatched.extend((0..pending.len()).filter(is_unmatched));
        // Age is by tick: one that first appeared in a correction is older than its serial says.
        let key =
            |&index: &usize| (pending[index].source, pending[index].tick, pending[index].order);
        self.unmatched.sort_unstable_by_key(key);
    }
}
