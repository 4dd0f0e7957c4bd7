//! Rules
//!
//! These callbacks belong to the game as a whole. They keep what they must remember in an object,
//! which `lks_read_single` finds.

use std::ffi::c_void;
use std::mem::offset_of;

use lockstride::world::{Outcome, PlayerId, Rules, Sim};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Growable, Shared, guard, write_default};
use crate::world::ids::LksPlayerId;
use crate::world::sim::{LksSim, lend};

/// Runs when something happens to the game.
pub type LksGameFn = Option<unsafe extern "C" fn(user: *mut c_void, sim: *mut LksSim) -> LksStatus>;

/// Runs when something happens to a player.
pub type LksPlayerFn = Option<
    unsafe extern "C" fn(user: *mut c_void, sim: *mut LksSim, player: LksPlayerId) -> LksStatus,
>;

/// Runs with bytes from a player. Do not trust them.
pub type LksMessageFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        player: LksPlayerId,
        bytes: *const u8,
        length: u32,
    ) -> LksStatus,
>;

/// Describes a set of rules. Any callback may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksRulesDef {
    /// Set by `lks_rules_def_default`.
    pub size: u32,
    /// Must be 0.
    pub reserved: u32,
    /// Passed to each callback. What it points to is not rolled back, so keep that constant.
    pub user: *mut c_void,
    /// Runs once, in tick 0, after the first level's placements have been created.
    pub on_start: LksGameFn,
    /// Runs after `on_start`, and at the end of each tick that changed the level.
    pub on_level_loaded: LksGameFn,
    /// A player has joined, with this payload.
    pub on_player_joined: LksMessageFn,
    /// A player has left. Whatever they still own afterwards becomes unowned.
    pub on_player_left: LksPlayerFn,
    /// A player has sent a command.
    pub on_command: LksMessageFn,
    /// A seat has passed to a newcomer or a bot, or from a bot back to its owner, with its id and
    /// its objects. The payload is the new player's, and is empty for an owner who has come back.
    pub on_player_replaced: LksMessageFn,
}

// SAFETY: it holds integers and nullable pointers.
unsafe impl Growable for LksRulesDef {
    const FIRST_SIZE: usize = offset_of!(Self, on_command) + size_of::<LksMessageFn>();
}

impl Shared<LksRulesDef> {
    fn tell(&self, callback: LksGameFn, sim: &mut Sim) -> Outcome {
        // SAFETY: the caller gave the function for exactly these arguments.
        callback.map_or(Ok(()), |f| lend(sim, |sim| unsafe { f(self.0.user, sim) }))
    }

    fn deliver(
        &self,
        callback: LksMessageFn,
        player: PlayerId,
        bytes: &[u8],
        sim: &mut Sim,
    ) -> Outcome {
        let Some(callback) = callback else { return Ok(()) };
        let (user, length) = (self.0.user, bytes.len() as u32);
        // SAFETY: the caller gave the function for exactly these arguments.
        lend(sim, |sim| unsafe { callback(user, sim, player.raw(), bytes.as_ptr(), length) })
    }
}

impl Rules for Shared<LksRulesDef> {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        self.tell(self.0.on_start, sim)
    }

    fn on_level_loaded(&self, sim: &mut Sim) -> Outcome {
        self.tell(self.0.on_level_loaded, sim)
    }

    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        self.deliver(self.0.on_player_joined, player, payload, sim)
    }

    fn on_player_replaced(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        self.deliver(self.0.on_player_replaced, player, payload, sim)
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        let Some(callback) = self.0.on_player_left else { return Ok(()) };
        // SAFETY: the caller gave the function for exactly these arguments.
        lend(sim, |sim| unsafe { callback(self.0.user, sim, player.raw()) })
    }

    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        self.deliver(self.0.on_command, player, command, sim)
    }
}

/// Rules with no callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_rules_def_default(
    def: *mut LksRulesDef,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(def, size, "def"))
}
