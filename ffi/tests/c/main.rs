//! Builds the C and C++ programs in this folder against the committed header, and runs them.

mod compiler;
mod header;
mod twin;

use compiler::{Link, run_c, run_cpp};

#[test]
fn math() {
    run_c(include_str!("math.c"), Link::Shared);
}

#[test]
fn a_walk_with_rollback_reaches_the_hash_of_its_rust_twin() {
    assert_eq!(run_c(include_str!("walk.c"), Link::Static), twin::walk());
}

#[test]
fn the_same_walk_in_cpp_reaches_that_hash() {
    assert_eq!(run_cpp(include_str!("walk.cpp")), twin::walk());
}

#[test]
fn a_game_with_every_collection_reaches_its_golden_hash_in_c_and_cpp() {
    let golden = include_str!("../../../tests/golden/hashes.txt");
    for ending in
        [run_c(include_str!("market.c"), Link::Shared), run_cpp(include_str!("market.cpp"))]
    {
        assert!(ending.starts_with("game ") && golden.contains(&ending), "{ending}");
    }
}

#[test]
fn the_controller_works_without_a_world() {
    run_c(include_str!("controller.c"), Link::Shared);
}

#[test]
fn objects_act_on_each_other() {
    run_c(include_str!("objects.c"), Link::Shared);
}

#[test]
fn a_compound_body_has_a_centre_of_mass_tags_and_a_scale() {
    run_c(include_str!("shapes.c"), Link::Shared);
}

#[test]
fn bodies_fall_are_pushed_and_roll_back() {
    run_c(include_str!("bodies.c"), Link::Shared);
}

#[test]
fn joints_hold_drive_and_break() {
    run_c(include_str!("joints.c"), Link::Shared);
}

#[test]
fn hitboxes_are_hit_where_the_player_saw_them() {
    run_c(include_str!("hitboxes.c"), Link::Shared);
}

#[test]
fn a_trigger_notices_a_rocket_that_asks() {
    run_c(include_str!("triggers.c"), Link::Shared);
}

#[test]
fn boxes_are_cast_and_contacts_and_triggers_are_listed_and_drawn() {
    run_c(include_str!("queries.c"), Link::Shared);
}

#[test]
fn belts_carry_and_one_sided_platforms_let_through() {
    run_c(include_str!("materials.c"), Link::Shared);
}

#[test]
fn a_save_loads_into_the_next_version_of_its_game() {
    run_c(include_str!("patches.c"), Link::Shared);
}

#[test]
fn a_networked_match_agrees() {
    run_c(include_str!("match.c"), Link::Shared);
}

#[test]
fn a_match_is_played_over_udp() {
    run_c(include_str!("udp.c"), Link::Shared);
}

#[cfg(feature = "relay")]
#[test]
fn bad_invitations_and_a_silent_relay_are_named() {
    run_c(include_str!("relay.c"), Link::Shared);
}

#[test]
fn a_match_outlives_its_host() {
    run_c(include_str!("host_migration.c"), Link::Shared);
}

#[test]
fn seats_wait_in_a_save_and_players_drop_in() {
    run_c(include_str!("seats.c"), Link::Shared);
}

#[test]
fn a_virtual_match_repeats_and_finds_faults() {
    run_c(include_str!("virtual_match.c"), Link::Shared);
}

#[test]
fn a_match_is_recorded_played_back_and_sync_tested() {
    run_c(include_str!("replay.c"), Link::Shared);
}

#[test]
fn a_sessions_callbacks_read_it_and_its_options_must_suit_its_mode() {
    run_c(include_str!("callbacks.c"), Link::Shared);
}

#[test]
fn messages_reach_their_recipients_through_a_filter() {
    run_c(include_str!("messages.c"), Link::Shared);
}

#[test]
fn a_clip_is_cut_followed_and_saved() {
    run_c(include_str!("clips.c"), Link::Shared);
}

#[test]
fn a_session_is_profiled_by_a_clock_and_markers() {
    run_c(include_str!("profile.c"), Link::Shared);
}

#[test]
fn a_client_limits_its_prediction() {
    run_c(include_str!("prediction.c"), Link::Shared);
}

#[test]
fn a_game_is_fuzzed() {
    run_c(include_str!("fuzz.c"), Link::Shared);
}

#[test]
fn misuse_gets_a_status() {
    run_c(include_str!("misuse.c"), Link::Shared);
}

#[test]
fn handles_and_unlisted_members_do_not_outlast_a_callback() {
    run_c(include_str!("kept.c"), Link::Shared);
}

/// Each `c` or `cpp` block of these pages is a program, and the block after it is what it prints.
#[test]
fn the_manuals_programs_print_what_it_says() {
    for page in [
        include_str!("../../../docs/c.md"),
        include_str!("../../../docs/c-abi.md"),
        include_str!("../../../docs/collections.md"),
        include_str!("../../../docs/commands-and-signals.md"),
        include_str!("../../../docs/cpp.md"),
        include_str!("../../../docs/udp.md"),
    ] {
        let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
        let mut programs = 0;
        for (index, block) in blocks.iter().enumerate() {
            let printed = match block.split_once('\n') {
                Some(("c", source)) => run_c(source, Link::Shared),
                Some(("cpp", source)) => run_cpp(source),
                _ => continue,
            };
            assert_eq!(format!("text\n{printed}"), blocks[index + 1]);
            programs += 1;
        }
        assert!(programs > 0);
    }
}
