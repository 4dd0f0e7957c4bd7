//! Objects and players
//!
//! The chapters from here on describe worlds. A game registers behaviours, which have a STATE
//! struct, a read-only CONFIG struct, perhaps an INPUT struct, and callbacks. A prefab is a list of
//! behaviours with built-in parts, and an object is made from a prefab. The world owns all state,
//! so it can save, restore, hash and send it.
//!
//! Every id is a small value that is the same on every machine, and 0 means none.

use std::ffi::c_char;

use lockstride::world::{
    BehaviourId, CommandKind, EventKind, InputId, ObjectId, PlayerId, PrefabId, SignalKind,
};

use crate::boundary::{Failure, Result, not_found, text};

/// Names an object for its whole life. It can be kept in STATE; once the object is deleted it gives
/// `LKS_NOT_FOUND`.
pub type LksObjectId = u64;

/// Names a player: their seat (player slot) plus one. A seat is free for somebody else once its
/// player has left.
pub type LksPlayerId = u32;

/// A set of players. Bit `id - 1` is set for each.
pub type LksPlayerSet = u64;

/// Names a prefab. It is a hash of the name, so it can be kept in CONFIG.
pub type LksPrefabId = u64;

/// Names a behaviour. They count from 1 in the order added.
pub type LksBehaviourId = u32;

/// Names an INPUT type. They count from 1 in the order added.
pub type LksInputId = u32;

/// Names an event type. They count from 1 in the order added.
pub type LksEventKind = u32;

/// Names a type of command. They count from 1 in the order added.
pub type LksCommandKind = u32;

/// Names a type of signal. They count from 1 in the order added.
pub type LksSignalKind = u32;

/// The number of seats in a world.
pub const LKS_MAX_PLAYERS: u32 = 64;
const _: () = assert!(LKS_MAX_PLAYERS as usize == lockstride::world::MAX_PLAYERS);

/// The host or the server itself, as the sender of a command or a message. It has no seat, and no
/// client can send as it.
pub const LKS_PLAYER_AUTHORITY: u32 = 4294967295;
const _: () = assert!(LKS_PLAYER_AUTHORITY == PlayerId::AUTHORITY.raw());

// An id of 0 becomes an index that no game has.
pub(crate) fn behaviour_id(id: LksBehaviourId) -> BehaviourId {
    BehaviourId::from_index(id.wrapping_sub(1))
}

pub(crate) fn input_id(id: LksInputId) -> InputId {
    InputId::from_index(id.wrapping_sub(1))
}

pub(crate) fn event_kind(id: LksEventKind) -> EventKind {
    EventKind::from_index(id.wrapping_sub(1))
}

pub(crate) fn command_kind(id: LksCommandKind) -> CommandKind {
    CommandKind::from_index(id.wrapping_sub(1))
}

pub(crate) fn signal_kind(id: LksSignalKind) -> SignalKind {
    SignalKind::from_index(id.wrapping_sub(1))
}

pub(crate) fn from_index(index: usize) -> u32 {
    index as u32 + 1
}

pub(crate) fn player_set(players: impl Iterator<Item = PlayerId>) -> LksPlayerSet {
    players.filter_map(PlayerId::seat).fold(0, |bits, seat| bits | 1 << seat)
}

pub(crate) fn no_input_type(id: LksInputId) -> Failure {
    not_found!("the game has no INPUT type {id}", id)
}

/// Accepts 0, for nobody.
pub(crate) fn player_or_none(id: LksPlayerId) -> Result<PlayerId> {
    if id > LKS_MAX_PLAYERS {
        return Err(Failure::invalid(format_args!("{id} is not a player's id")));
    }
    Ok(PlayerId::from_raw(id))
}

pub(crate) fn some_player(id: LksPlayerId) -> Result<PlayerId> {
    if id == 0 {
        Err(Failure::invalid("0 is not a player's id; a client has none until it has joined"))
    } else {
        player_or_none(id)
    }
}

/// A player, or the authority.
pub(crate) fn some_sender(id: LksPlayerId) -> Result<PlayerId> {
    if id == LKS_PLAYER_AUTHORITY { Ok(PlayerId::AUTHORITY) } else { some_player(id) }
}

/// The id of the prefab with this name, whether or not a game has one; 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_prefab_named(name: *const c_char) -> LksPrefabId {
    text(name, "name").map_or(PrefabId::NONE, PrefabId::named).raw()
}

/// In a placement's CONFIG, stands for the object at placement `index` of the same level.
#[unsafe(no_mangle)]
pub extern "C" fn lks_object_of_placement(index: u32) -> LksObjectId {
    ObjectId::of_placement(index).raw()
}

/// Raised by every release that alters a simulated bit. Machines play together only if it matches.
#[unsafe(no_mangle)]
pub extern "C" fn lks_simulation_revision() -> u32 {
    lockstride::world::SIMULATION_REVISION
}
