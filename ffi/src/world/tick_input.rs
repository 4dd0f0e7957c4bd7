//! Tick inputs
//!
//! A tick input holds everything from outside that one tick depends on: each player's input, and
//! who joins, leaves or sends a command. You need one only to step a world yourself. The tick
//! ignores the join of a player who is present, and anything else from one who is not.

use std::ffi::c_void;
use std::sync::MutexGuard;

use lockstride::world::{Game, InputType, TickInput};

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Exclusive, Out, Result, array, borrow, free_if_idle, guard};
use crate::math::fx::{LksFx, fx};
use crate::world::game::LksGame;
use crate::world::ids::{
    LksInputId, LksPlayerId, input_id, no_input_type, some_player, some_sender,
};
use crate::world::schema::check_struct_size;

/// The input of one tick.
pub struct LksTickInput {
    pub(crate) game: Game,
    input: Exclusive<TickInput>,
}

pub(crate) unsafe fn lock<'a>(tick: *const LksTickInput) -> Result<MutexGuard<'a, TickInput>> {
    borrow(tick, "tick")?.input.lock("tick")
}

pub(crate) fn input_type(game: &Game, kind: LksInputId) -> Result<&InputType> {
    game.input_types().get(input_id(kind).index()).ok_or_else(|| no_input_type(kind))
}

/// Neutral input for everybody, and no joins, leaves or commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_new(
    game: *const LksGame,
    tick: *mut *mut LksTickInput,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let game = borrow(game, "game")?.0.clone();
        Out::new(tick, "tick")?
            .set_new(LksTickInput { input: Exclusive::new(TickInput::new(&game)), game })
    })
}

/// Makes it as new, and keeps its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_clear(
    tick: *mut LksTickInput,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(tick).map(|mut tick| tick.clear()))
}

/// Sets a player's value of one INPUT type from a struct of `size` bytes. No callback runs, so
/// sanitize what came from another machine first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_set(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    kind: LksInputId,
    input: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let kind = input_type(&borrow(tick, "tick")?.game, kind)?;
        check_struct_size(size, kind.schema().size(), "input")?;
        let (input, mut tick) = (array(input.cast::<u8>(), size, "input")?, lock(tick)?);
        let place = &mut tick.input_mut(some_player(player)?)[kind.range()];
        place.copy_from_slice(&input);
        kind.schema().canonicalize(place);
        Ok(())
    })
}

/// Says what a player's view was drawing, for rewound queries: how many ticks before the end of
/// this one it drew its predicted objects, and its verified ones. Both are 0 until set. A session
/// sets them by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_set_view_lag(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    predicted_ticks: LksFx,
    verified_ticks: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(tick)?.set_view_lag(some_player(player)?, fx(predicted_ticks), fx(verified_ticks));
        Ok(())
    })
}

/// Adds a player's arrival, with the payload that `on_player_joined` gets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_join(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    is_bot: LksBool,
    payload: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(tick)?.join(some_player(player)?, is_bot != 0, &array(payload, length, "payload")?);
        Ok(())
    })
}

/// Adds a player's departure. Leaves come before joins, so a seat can change hands in one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_leave(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(tick)?.leave(some_player(player)?);
        Ok(())
    })
}

/// Adds a command from a player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_command(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    command: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(tick)?.command(some_sender(player)?, &array(command, length, "command")?);
        Ok(())
    })
}

/// Frees a tick input. While a world is stepping with it, it gives `LKS_BUSY` and frees nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_free(
    tick: *mut LksTickInput,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || free_if_idle(tick, |tick| tick.input.check_idle("tick")))
}
