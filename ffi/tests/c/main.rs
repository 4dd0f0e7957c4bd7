//! Builds the C programs in this folder against the committed header, and runs them.

mod compiler;

use compiler::{Link, run_c};

#[test]
fn math() {
    run_c(include_str!("math.c"), Link::Shared);
}

#[test]
fn the_header_compiles_as_cpp_and_has_no_hidden_padding() {
    compiler::check_header();
}
