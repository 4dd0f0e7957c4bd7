//! The first phase of a tick: leaves, then joins, then replacements, then commands.

use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::FailureSite;
use crate::schema::{CommandKind, PlayerId};
use crate::world::game::{CommandTag, SimError};
use crate::world::state::Join;

pub(super) fn handle_players(calls: &mut Dispatcher<'_>) -> TickOutcome {
    let input = calls.sim.input;
    for player in input.leaves() {
        if calls.sim.has_player(player) {
            let state = &mut *calls.sim.state;
            state.globals.players &= !player.bit();
            state.globals.bots &= !player.bit();
            state.roster.set_owner(player, None);
            state.leaver = player;
            calls.call_rules("OnPlayerLeft", player, |rules, sim| {
                rules.on_player_left(player, sim)
            })?;
            calls.sim.state.disown_leaver();
        }
    }
    for join in input.joins() {
        let player = join.player;
        if player.seat().is_some() && !calls.sim.has_player(player) {
            let globals = &mut calls.sim.state.globals;
            globals.players |= player.bit();
            globals.bots |= if join.is_bot { player.bit() } else { 0 };
            calls.sim.state.roster.set_owner(player, input.owner(player));
            calls.call_rules("OnPlayerJoined", player, |rules, sim| {
                rules.on_player_joined(player, join.payload, sim)
            })?;
        }
    }
    for Join { player, is_bot, payload } in input.replacements() {
        if calls.sim.has_player(player) {
            let state = &mut *calls.sim.state;
            // A bot only stands in, so the seat's owner can still come back to it.
            if is_bot {
                state.globals.bots |= player.bit();
            } else {
                state.globals.bots &= !player.bit();
                state.roster.set_owner(player, input.owner(player));
            }
            calls.call_rules("OnPlayerReplaced", player, |rules, sim| {
                rules.on_player_replaced(player, payload, sim)
            })?;
        }
    }
    for (player, tag, command) in input.all_commands() {
        if !calls.sim.has_player(player) && player != PlayerId::AUTHORITY {
            continue;
        }
        match tag {
            CommandTag::BYTES => calls.call_rules("OnCommand", player, |rules, sim| {
                rules.on_command(player, command, sim)
            })?,
            tag => execute(calls, player, tag, command)?,
        }
    }
    Ok(())
}

/// A replay, or the authority, can hold any tag and any bytes.
fn execute(
    calls: &mut Dispatcher<'_>,
    player: PlayerId,
    tag: CommandTag,
    packed: &[u8],
) -> TickOutcome {
    let Some(index) = calls.sim.game().command_index(tag) else {
        let cause = SimError::UnregisteredCommand("that it has");
        return calls.fail(FailureSite::Stage("a command"), None, cause);
    };
    let (kind, site) = (
        &calls.sim.game.commands[index],
        FailureSite::Command(CommandKind::from_index(index as u32)),
    );
    calls.call_game(site, player, |sim| {
        let mut value = core::mem::take(&mut sim.scratch.message);
        let outcome = (kind.unpack(packed, &mut value))
            .and_then(|()| kind.handler.execute(&value[..kind.schema.size()], player, sim));
        sim.scratch.message = value;
        outcome
    })
}
