//! Calls whose arguments depend on each other, and what a game does with several calls.

use std::ptr::null_mut;

use super::arguments::tweak;
use super::call::Call;
use super::header::*;
use super::start::MAX_STATE_BYTES;
use super::table::Function;

pub(super) const CALL_SEQUENCES: &[Function] = &[
    run_frames,
    run_frames,
    step_world,
    |call| call.caller.free_any(),
    save,
    corrupt_character,
    advance_colliders,
    advance_conveyors,
    new_heightfield,
    write_state,
    read_ticket,
    limit_state,
];

/// Updates each session, and hands what it sends to the one whose place among them is the peer.
unsafe fn run_frames(call: &mut Call) {
    // A callback may free a session, so no pointer is kept over an update.
    let caller = call.caller;
    let session =
        |index: usize| caller.all::<LksSession>().get(index).copied().unwrap_or(null_mut());
    for _ in 0..=call.below(8) {
        let now_us = call.now_us();
        for index in 0..caller.all::<LksSession>().len().min(4) {
            lks_session_update(session(index), now_us, null_mut());
            let (mut peer, mut bytes, mut length) = (0, [0; 1200], 0);
            let (from, bytes, none) = (session(index), bytes.as_mut_ptr(), null_mut());
            while lks_session_poll_transmit(from, &mut peer, bytes, 1200, &mut length, none)
                == LKS_OK
                && length > 0
            {
                let to = session(peer as usize);
                lks_session_handle_datagram(to, now_us, index as u64, bytes, length, none);
            }
        }
    }
}

unsafe fn step_world(call: &mut Call) {
    let (world, tick) = (call.any(), call.any());
    call.check("lks_world_step", &mut |error| lks_world_step(world, tick, error));
}

unsafe fn save(call: &mut Call) {
    let (mut file, mut length, mut short_length) = (vec![0; 1 << 15], 0, 0);
    let (bytes, capacity, none) = (file.as_mut_ptr(), file.len() as u32, null_mut());
    match call.below(3) {
        0 => lks_level_to_bytes(call.any(), bytes, capacity.into(), &mut length, none),
        1 => lks_read_bytes(call.any(), bytes, capacity.into(), &mut length, none),
        _ => {
            let session = call.any();
            lks_session_stop_recording(session, none);
            lks_session_poll_recording(session, bytes, capacity, &mut short_length, none)
        }
    };
    file.truncate(length as usize + short_length as usize);
    call.caller.file.replace(file);
}

/// Characters and motors are the caller's own memory, and any bytes in them must be safe.
unsafe fn corrupt_character(call: &mut Call) {
    const MARK_BYTES: usize = 8;
    match call.caller.characters.get(call.below(4)) {
        Some(character) => tweak(call, character.get(), MARK_BYTES),
        None => tweak(call, call.caller.motor.get(), MARK_BYTES),
    }
}

unsafe fn advance_colliders(call: &mut Call) {
    let crowd: Vec<*mut LksCharacter> = (0..call.below(4)).map(|_| call.any()).collect();
    let (space, characters, count) = (call.any(), call.copy(&crowd), crowd.len() as u32);
    let turns = call.output(crowd.len() * size_of::<LksQuat>());
    call.check("lks_space_advance_colliders", &mut |error| {
        lks_space_advance_colliders(space, characters, count, turns, error)
    });
}

unsafe fn advance_conveyors(call: &mut Call) {
    let crowd: Vec<*mut LksCharacter> = (0..call.below(4)).map(|_| call.any()).collect();
    let (space, characters, count) = (call.any(), call.copy(&crowd), crowd.len() as u32);
    let delta = call.any();
    call.check("lks_space_advance_conveyors", &mut |error| {
        lks_space_advance_conveyors(space, characters, count, delta, error)
    });
}

unsafe fn new_heightfield(call: &mut Call) {
    let (columns, rows) = (call.below(5) as u32, call.below(5) as u32);
    let heights: Vec<LksFx> = (0..columns * rows).map(|_| call.any()).collect();
    let (heights, x, z, shape) = (call.copy(&heights), call.any(), call.any(), call.any());
    let (holes, hole_count) = call.array();
    call.check("lks_shape_new_heightfield", &mut |error| {
        lks_shape_new_heightfield(heights, columns, rows, x, z, holes, hole_count, shape, error)
    });
}

/// Through a pointer that must outlast whatever the rest of the callback does.
unsafe fn write_state(call: &mut Call) {
    let (sim, size, mut state) = (call.any(), call.struct_size(), null_mut());
    if lks_sim_state(sim, call.any(), call.any(), size, &mut state, null_mut()) == LKS_OK {
        call.caller.call_back();
        state.cast::<u8>().write_bytes(call.any(), size as usize);
    }
}

unsafe fn read_ticket(call: &mut Call) {
    let (session, ticket) = (call.any(), call.output(16));
    call.check("lks_session_ticket", &mut |error| lks_session_ticket(session, ticket, error));
}

unsafe fn limit_state(call: &mut Call) {
    let (builder, bytes) = (call.any(), call.caller.pick(&[MAX_STATE_BYTES, 0, 900, u32::MAX]));
    call.check("lks_game_builder_set_max_state_bytes", &mut |error| {
        lks_game_builder_set_max_state_bytes(builder, bytes, error)
    });
}
