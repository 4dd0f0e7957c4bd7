//! A lookup that misses is routine in a game's frame, so it must allocate nothing.

#![allow(unsafe_op_in_unsafe_fn, reason = "the test is a C program written in Rust")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use lockstride_ffi::boundary::status::*;
use lockstride_ffi::collision::{collider::*, query::*, shape::*, space::*};
use lockstride_ffi::math::{pose::*, vec3::*};
use lockstride_ffi::session::{debug_draw::*, def::*, handle::*, network::*, view::*};
use lockstride_ffi::world::{
    bodies::*, distance_joint::*, game::*, parts::*, prefab::*, reader::*, rules::*, sim::*,
};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    /// How many times `on_start` has run to its end.
    static STARTS: Cell<u32> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        System.dealloc(pointer, layout);
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const DEAD: u64 = 0xdead;

#[track_caller]
fn assert_fails_freely(wanted: LksStatus, call: impl Fn(*mut LksError) -> LksStatus) {
    let mut error = LksError { status: LKS_OK, message: [0; _] };
    let before = ALLOCATIONS.get();
    assert_eq!((call(null_mut()), call(&mut error)), (wanted, wanted));
    assert_eq!(ALLOCATIONS.get(), before);
    assert_ne!(error.message[0], 0);
}

#[track_caller]
fn assert_misses(call: impl Fn(*mut LksError) -> LksStatus) {
    assert_fails_freely(LKS_NOT_FOUND, call);
}

/// `bare` is an object with no parts or behaviours.
unsafe fn miss_in(reader: *const LksReader, bare: u64) {
    assert_misses(|error| lks_read_object(reader, DEAD, null_mut(), error));
    assert_misses(|error| lks_read_single(reader, 1, &mut 0, error));
    assert_misses(|error| lks_read_objects(reader, 1, null_mut(), 0, &mut 0, error));
    assert_misses(|error| lks_read_contacts(reader, DEAD, null_mut(), 0, &mut 0, error));
    for id in [DEAD, bare] {
        assert_misses(|error| lks_read_state(reader, id, 1, null_mut(), 0, error));
        assert_misses(|error| lks_read_config(reader, id, 1, null_mut(), 0, error));
        assert_misses(|error| lks_read_character_info(reader, id, &mut zeroed(), error));
        assert_misses(|error| lks_read_character(reader, id, &mut zeroed(), error));
        assert_misses(|error| lks_read_motor(reader, id, &mut zeroed(), error));
        assert_misses(|error| lks_read_body(reader, id, &mut zeroed(), error));
        assert_misses(|error| lks_read_tether(reader, id, &mut zeroed(), null_mut(), error));
    }
    let ask_for_size = |error| lks_read_objects(reader, 0, null_mut(), 0, &mut 0, error);
    assert_fails_freely(LKS_SHORT_BUFFER, ask_for_size);
}

unsafe extern "C" fn on_start(prefab: *mut c_void, sim: *mut LksSim) -> LksStatus {
    let (mut bare, pose) = (0, lockstride_ffi::math::pose::lks_pose_identity());
    let status = lks_sim_create(sim, *prefab.cast(), pose, &mut bare, null_mut());
    miss_in(lks_sim_reader(sim), bare);
    for id in [DEAD, bare] {
        assert_misses(|error| lks_sim_state(sim, id, 1, 0, &mut null_mut(), error));
    }
    STARTS.set(STARTS.get() + 1);
    status
}

#[test]
fn a_lookup_that_misses_allocates_nothing() {
    let ok = |status| assert_eq!(status, LKS_OK);
    // SAFETY: every pointer is valid or null, and zeros are a valid value of each struct.
    unsafe {
        let (mut builder, mut game, mut session, mut space) = zeroed();
        let mut prefab = 0;
        ok(lks_game_builder_new(&mut builder, null_mut()));
        let size = size_of::<LksPrefabDef>() as u32;
        let def = LksPrefabDef { size, name: c"Bare".as_ptr(), ..zeroed() };
        ok(lks_game_builder_add_prefab(builder, &def, &mut prefab, null_mut()));
        let (size, user) = (size_of::<LksRulesDef>() as u32, (&raw mut prefab).cast());
        let rules = LksRulesDef { size, user, on_start: Some(on_start), ..zeroed() };
        ok(lks_game_builder_add_rules(builder, &rules, null_mut()));
        ok(lks_game_builder_build(builder, &mut game, null_mut()));
        let def = LksSessionDef { size: size_of::<LksSessionDef>() as u32, game, ..zeroed() };
        ok(lks_session_new(&def, &mut session, null_mut()));
        assert_eq!(STARTS.get(), 1);

        let (reader, mut bare) = (lks_session_predicted(session), 0);
        ok(lks_read_objects(reader, 0, &mut bare, 1, &mut 0, null_mut()));
        miss_in(reader, bare);
        assert_misses(|error| lks_view_get(session, DEAD, &mut zeroed(), error));
        assert_misses(|error| lks_session_ticket(session, [0; 16].as_mut_ptr(), error));
        assert_misses(|error| lks_game_placed_object(game, 0, 7, &mut 0, error));
        ok(lks_space_new(null(), &mut space, null_mut()));
        assert_misses(|error| lks_space_collider_pose(space, DEAD, &mut zeroed(), error));
        assert_misses(|error| lks_space_remove_character(space, DEAD, error));

        lks_space_free(space);
        ok(lks_session_free(session, null_mut()));
        lks_game_free(game);
        lks_game_builder_free(builder);
    }
}

#[test]
fn queries_that_hit_and_debug_drawing_allocate_only_the_first_time() {
    let ok = |status| assert_eq!(status, LKS_OK);
    // SAFETY: every pointer is valid or null, and zeros are a valid value of each struct.
    unsafe {
        let (mut shape, mut collider, mut space) = zeroed();
        let (mut hits, mut lines): ([LksHit; 8], [LksDebugLine; 96]) = zeroed();
        let (pose, ones) = (lks_pose_identity(), lks_vec3_make(1 << 32, 1 << 32, 1 << 32));
        ok(lks_shape_new_box(ones, &mut shape, null_mut()));
        ok(lks_collider_new(shape, null(), 0, &mut collider, null_mut()));
        ok(lks_space_new(null(), &mut space, null_mut()));
        (0..8).for_each(|id| ok(lks_space_set_collider(space, id, collider, pose, null_mut())));
        let (cube, hits, lines) =
            (lks_query_shape_box(pose, ones), hits.as_mut_ptr(), lines.as_mut_ptr());
        let made = [(); 2].map(|()| {
            let (before, mut counts) = (ALLOCATIONS.get(), [0; 4]);
            let [a, b, c, d] = &mut counts;
            ok(lks_space_overlap_sphere(space, ones, ones.x, null(), hits, 8, a, null_mut()));
            ok(lks_space_overlap(space, &cube, null(), hits, 8, b, null_mut()));
            ok(lks_space_cast_all(space, &cube, ones, ones.x, null(), hits, 8, c, null_mut()));
            ok(lks_space_debug_draw(space, null(), lines, 96, d, null_mut()));
            assert_eq!(counts, [8, 8, 8, 96]);
            ALLOCATIONS.get() - before
        });
        assert!(made[0] > 0 && made[1] == 0, "{made:?}");
        lks_space_free(space);
        lks_collider_free(collider);
        lks_shape_free(shape);
    }
}
