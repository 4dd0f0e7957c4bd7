//! Events
//!
//! An event that a tick raises reaches you after the update: as predicted and later as confirmed or
//! cancelled, or as confirmed alone. However often its tick is simulated again, it never fires
//! twice. Play a sound when `is_first` is set. An object's event waits until the view draws that
//! object at the event's tick.
//!
//! If a predicted payload turns out otherwise, as with another victim, it is cancelled, and the
//! true one is confirmed as a new event. See `lks_game_builder_set_event_tolerance`.

use lockstride::view::{Delivery, EventStatus};

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, guard};
use crate::session::handle::{LksSession, lock};
use crate::world::handle::LksEvent;

/// How sure an event is: one of the `LKS_EVENT_` constants.
pub type LksEventStatus = u32;

/// A predicted tick raised it. It will be delivered once more.
pub const LKS_EVENT_PREDICTED: LksEventStatus = 1;
/// It really happened.
pub const LKS_EVENT_CONFIRMED: LksEventStatus = 2;
/// It was predicted and did not happen, or not with that payload.
pub const LKS_EVENT_CANCELLED: LksEventStatus = 3;

/// News of one event.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksDelivery {
    /// A cancellation repeats the prediction. A confirmation has what happened, whose tick may have
    /// shifted and whose fractional fields may have moved within the type's tolerance.
    pub event: LksEvent,
    /// The same in both deliveries of one event, and never 0. Local to this machine.
    pub serial: u64,
    /// How sure the event now is.
    pub status: LksEventStatus,
    /// Whether you hear of it for the first time.
    pub is_first: LksBool,
    /// For later releases.
    pub reserved: [u64; 2],
}

impl From<Delivery<'_>> for LksDelivery {
    fn from(delivery: Delivery<'_>) -> Self {
        Self {
            event: delivery.event.into(),
            serial: delivery.serial,
            status: match delivery.status {
                EventStatus::Predicted => LKS_EVENT_PREDICTED,
                EventStatus::Confirmed => LKS_EVENT_CONFIRMED,
                EventStatus::Cancelled => LKS_EVENT_CANCELLED,
            },
            is_first: delivery.is_first.into(),
            reserved: [0; _],
        }
    }
}

/// Lists what the last update delivered: cancellations first, then the rest in the order raised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_events(
    session: *const LksSession,
    deliveries: *mut LksDelivery,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let buffer = Buffer::new(deliveries, capacity, count, "deliveries")?;
        buffer.fill(lock(session)?.events().deliveries().map(Into::into))
    })
}

/// The same for a listener who wants verified events only: each is confirmed, and the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_verified_events(
    session: *const LksSession,
    deliveries: *mut LksDelivery,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (session, buffer) =
            (lock(session)?, Buffer::new(deliveries, capacity, count, "deliveries")?);
        buffer.fill_from(|| session.events().verified().map(Into::into))
    })
}
