//! `cargo xtask test`: the checks that need more than Rust and a C compiler.

mod dotnet;
mod fuzz;
pub(crate) mod godot;
mod install;
pub(crate) mod manual;
mod nat;
mod platforms;
mod process;
mod sdk;
mod window;
mod workflows;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Suite {
    /// Run `play` and `view` in a real window under Xvfb, with scripted keys
    Window(window::Arguments),
    /// The C# binding and the Unity layer, on .NET, Mono and Mono's full ahead-of-time mode
    Dotnet(dotnet::Arguments),
    /// Run each fuzz target for a few seconds, under AddressSanitizer
    Fuzz(fuzz::Arguments),
    /// Lint the GDScript of the Godot addon, and check its formatting
    Gdscript,
    /// The Godot addon, its sample and its guide, in the real engine
    Godot(godot::Arguments),
    /// Install as a new user would: in a Unity project, from the archives, and through CMake
    Install(install::Arguments),
    /// Play matches between machines behind separate routers, in network namespaces
    Nat(nat::Arguments),
    /// Check the golden hashes and exchange replays on other processors and systems
    Platforms(platforms::Arguments),
    /// The C and C++ SDK, unpacked outside the checkout
    Sdk(sdk::Arguments),
    /// Lint the workflows for GitHub Actions
    Workflows,
}

pub(crate) fn run(suite: &Suite) -> Result<()> {
    match suite {
        Suite::Window(arguments) => window::run(arguments),
        Suite::Dotnet(arguments) => dotnet::run(arguments),
        Suite::Fuzz(arguments) => fuzz::run(arguments),
        Suite::Gdscript => godot::lint(),
        Suite::Godot(arguments) => godot::run(arguments),
        Suite::Install(arguments) => install::run(arguments),
        Suite::Nat(arguments) => nat::run(arguments),
        Suite::Platforms(arguments) => platforms::test(arguments),
        Suite::Sdk(arguments) => sdk::run(arguments),
        Suite::Workflows => workflows::run(),
    }
}
