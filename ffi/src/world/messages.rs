//! Typed commands and signals
//!
//! A typed command is a struct that a player sends now and then, such as a purchase or a
//! change of team. It arrives once and in order, at the function that its type was added with.
//!
//! A signal is a struct that a callback sends to the behaviours that listen for its type, with no
//! knowledge of which those are. Listeners run as soon as the callback has succeeded, in the order
//! sent, and those of their own signals run after all that are already waiting. A callback that fails
//! sends nothing. Sending fails in a chain of more than 1,000 signals, or past 1,048,576 calls of
//! listeners in a tick.

use std::ffi::c_void;

use lockstride::world::{ObjectId, Outcome, PlayerId, RawCommand, RawListener, Sim};

use crate::boundary::context::{guard_sim, with_sim};
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Failure, Out, Shared, array, guard, not_found};
use crate::world::game::{self, LksGameBuilder};
use crate::world::ids::{
    LksBehaviourId, LksCommandKind, LksObjectId, LksPlayerId, LksSignalKind, behaviour_id,
    command_kind, from_index, signal_kind, some_sender,
};
use crate::world::schema::{LksSchema, read_schema};
use crate::world::sim::{LksSim, lend};
use crate::world::tick_input::{self, LksTickInput};

/// Runs for a typed command, which lasts until it returns. The struct is well formed, but its numbers
/// and ids are whatever the player chose: check them.
pub type LksCommandFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        player: LksPlayerId,
        command: *const c_void,
    ) -> LksStatus,
>;

/// Runs for a signal, which lasts until it returns.
pub type LksSignalFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        state: *mut c_void,
        signal: *const c_void,
    ) -> LksStatus,
>;

impl RawCommand for Shared<(LksCommandFn, *mut c_void)> {
    fn execute(&self, command: &[u8], player: PlayerId, sim: &mut Sim) -> Outcome {
        let (Some(execute), user) = self.0 else { return Ok(()) };
        // SAFETY: the caller gave the function for exactly these arguments.
        lend(sim, |sim| unsafe { execute(user, sim, player.raw(), command.as_ptr().cast()) })
    }
}

impl RawListener for Shared<(LksSignalFn, *mut c_void)> {
    fn call(&self, signal: &[u8], sim: &mut Sim) -> Outcome {
        let (Some(listener), user) = self.0 else { return Ok(()) };
        let at = sim.pointers()?;
        let (config, state, signal) = (at.config.cast(), at.state.cast(), signal.as_ptr().cast());
        // SAFETY: the caller gave the function for exactly these arguments.
        lend(sim, |sim| unsafe { listener(user, sim, config, state, signal) })
    }
}

/// Adds a type of command, which takes its name from the schema. Its fields, with each collection
/// full, may take 4,096 bytes. `user` is passed to `execute`, and is not rolled back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_command(
    builder: *mut LksGameBuilder,
    schema: *const LksSchema,
    execute: LksCommandFn,
    user: *mut c_void,
    kind: *mut LksCommandKind,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (out, schema) = (Out::new(kind, "kind")?, read_schema(schema, "schema")?);
        execute.ok_or_else(|| Failure::null("execute"))?;
        let kind = game::lock(builder)?.raw_command(schema, Shared((execute, user)));
        out.set(from_index(kind.index()))
    })
}

/// Adds a typed command from a player, a struct of `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_tick_input_send(
    tick: *mut LksTickInput,
    player: LksPlayerId,
    kind: LksCommandKind,
    command: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut tick, command) =
            (tick_input::lock(tick)?, array(command.cast(), size, "command")?);
        Ok(tick.send_raw(some_sender(player)?, command_kind(kind), &command)?)
    })
}

/// Adds a type of signal, which takes its name from the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_signal(
    builder: *mut LksGameBuilder,
    schema: *const LksSchema,
    kind: *mut LksSignalKind,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (out, schema) = (Out::new(kind, "kind")?, read_schema(schema, "schema")?);
        out.set(from_index(game::lock(builder)?.raw_signal(schema).index()))
    })
}

/// Has a behaviour listen for a type of signal. `user` is passed to `listener`, and is not rolled
/// back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_listener(
    builder: *mut LksGameBuilder,
    kind: LksSignalKind,
    behaviour: LksBehaviourId,
    listener: LksSignalFn,
    user: *mut c_void,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        listener.ok_or_else(|| Failure::null("listener"))?;
        let (signal, id) = (signal_kind(kind), behaviour_id(behaviour));
        let is_added = game::lock(builder)?.raw_listener(signal, id, Shared((listener, user)));
        is_added.then_some(()).ok_or_else(|| {
            not_found!(
                "the game lacks signal type {kind} or behaviour {behaviour}",
                kind,
                behaviour
            )
        })
    })
}

/// Sends a signal, a struct of `size` bytes, to those behaviours of one object that listen for it,
/// in the prefab's order. If there are none, or the object is gone, nothing happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_signal(
    sim: *mut LksSim,
    object: LksObjectId,
    kind: LksSignalKind,
    signal: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let signal = array(signal.cast::<u8>(), size, "signal")?;
        Ok(sim.signal_raw(ObjectId::from_raw(object), signal_kind(kind), &signal)?)
    })
}

/// Sends a signal to every object that listens for it now, in creation order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_broadcast(
    sim: *mut LksSim,
    kind: LksSignalKind,
    signal: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.broadcast_raw(signal_kind(kind), &array(signal.cast::<u8>(), size, "signal")?)?)
    })
}

/// In a listener, the object that sent the signal, which may since have been deleted. It is 0 if the
/// rules or a command sent it, and in other callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_sender(sim: *const LksSim) -> LksObjectId {
    with_sim(sim, |sim| Ok(sim.sender().raw())).unwrap_or(0)
}
