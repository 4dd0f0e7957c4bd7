//! `cargo xtask test`: the checks that need more than Rust and a C compiler.

mod window;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Suite {
    /// Run `play` and `view` in a real window under Xvfb, with scripted keys
    Window,
}

pub(crate) fn run(suite: &Suite) -> Result<()> {
    match suite {
        Suite::Window => window::run(),
    }
}
