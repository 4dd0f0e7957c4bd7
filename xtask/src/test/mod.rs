//! `cargo xtask test`: the checks that need more than Rust and a C compiler.

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Suite {}

pub(crate) fn run(suite: &Suite) -> Result<()> {
    match *suite {}
}
