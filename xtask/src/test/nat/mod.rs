//! `cargo xtask test nat`: matches between machines behind separate routers.
//!
//! The test runs itself again in new network, mount and process namespaces. However it ends, the
//! kernel then removes every router, link and program that it made.

mod cases;
mod network;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use self::cases::{CASES, Programs};
use crate::{cargo, relay, root, target_folder, tools};

const PACKAGES: [&str; 4] = ["iproute2", "nftables", "tcpdump", "util-linux"];
const NAMESPACES: [&str; 6] =
    ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the cases whose names contain this
    filter: Option<String>,
    /// Use the command and the library in this folder, instead of building them
    #[arg(long, value_name = "FOLDER")]
    built: Option<PathBuf>,
    /// This process has its own namespaces already
    #[arg(long, hide = true, requires = "built")]
    isolated: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let filter = arguments.filter.as_deref().unwrap_or_default();
    if let (Some(built), true) = (&arguments.built, arguments.isolated) {
        return run_cases(&Programs { built: built.clone() }, filter);
    }
    ensure!(cfg!(target_os = "linux"), "this test needs Linux, for its network namespaces");
    tools::debian(&PACKAGES)?;
    relay::install()?;
    let probe = unshare().arg("true").output().context("cannot start unshare")?;
    ensure!(
        probe.status.success(),
        "this machine cannot make network namespaces, in which the test builds its routers: {}. A \
         container needs the capabilities SYS_ADMIN and NET_ADMIN",
        String::from_utf8_lossy(&probe.stderr).trim()
    );
    let built = arguments.built.clone().map_or_else(build, |it| Ok(std::path::absolute(it)?))?;
    let mut inner = unshare();
    inner
        .arg(env::current_exe()?)
        .args(["test", "nat", filter, "--isolated", "--built"])
        .arg(built);
    ensure!(inner.status()?.success(), "the matches behind routers failed");
    Ok(())
}

/// A namespace of users would do without `sudo`, but tcpdump does not run in one.
fn unshare() -> Command {
    let mut command = tools::as_root();
    command.arg("unshare").args(NAMESPACES);
    command
}

fn build() -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--locked", "-p", "lockstride-cli", "-p", "lockstride-ffi"]);
    crate::run(build.current_dir(root()))?;
    Ok(target_folder()?.join("debug"))
}

/// Runs the cases at once, each in a network of its own: they mostly wait.
fn run_cases(programs: &Programs, filter: &str) -> Result<()> {
    // `ip netns` keeps its names here, and the machine's own list must not get them.
    crate::run(Command::new("mount").args(["-t", "tmpfs", "none", "/run"]))?;
    // The first `ip netns add` prepares that folder, which two must not do at once.
    crate::run(Command::new("ip").args(["netns", "add", "first"]))?;
    let chosen = CASES.iter().enumerate().filter(|(_, (name, _))| name.contains(filter));
    let outcomes: Vec<_> = thread::scope(|scope| {
        let run_case = |(index, &(name, case)): (usize, &cases::Case)| {
            scope.spawn(move || {
                let (started, outcome) = (Instant::now(), case(programs, &format!("case{index}")));
                match &outcome {
                    Ok(()) => println!("ok: {name} ({:.0?})", started.elapsed()),
                    Err(error) => println!("FAILED: {name}: {error:#}"),
                }
                outcome.is_ok()
            })
        };
        let threads: Vec<_> = chosen.map(run_case).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or(false)).collect()
    });
    ensure!(!outcomes.is_empty(), "no case has such a name");
    let failed = outcomes.iter().filter(|&&passed| !passed).count();
    ensure!(failed == 0, "{failed} of {} cases failed", outcomes.len());
    Ok(())
}
