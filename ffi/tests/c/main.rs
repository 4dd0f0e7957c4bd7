//! Builds the C programs in this folder against the committed header, and runs them.

mod compiler;
mod header;
mod twin;

use compiler::{Link, run_c};

#[test]
fn math() {
    run_c(include_str!("math.c"), Link::Shared);
}

#[test]
fn a_walk_with_rollback_reaches_the_hash_of_its_rust_twin() {
    assert_eq!(run_c(include_str!("walk.c"), Link::Static), twin::walk());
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
fn a_networked_match_agrees() {
    run_c(include_str!("match.c"), Link::Shared);
}

#[test]
fn a_match_is_recorded_played_back_and_sync_tested() {
    run_c(include_str!("replay.c"), Link::Shared);
}

#[test]
fn a_game_is_fuzzed() {
    run_c(include_str!("fuzz.c"), Link::Shared);
}

#[test]
fn misuse_gets_a_status() {
    run_c(include_str!("misuse.c"), Link::Shared);
}

/// Each `c` block of the manual is a program, and the block after it is what it prints.
#[test]
fn the_manuals_programs_print_what_it_says() {
    let blocks: Vec<_> =
        include_str!("../../../docs/c.md").split("```").skip(1).step_by(2).collect();
    let programs: Vec<_> = blocks
        .windows(2)
        .filter_map(|pair| Some((pair[0].strip_prefix("c\n")?, pair[1])))
        .collect();
    assert!(!programs.is_empty());
    for (source, printed) in programs {
        assert_eq!(format!("text\n{}", run_c(source, Link::Shared)), printed);
    }
}
