//! Installs the programs that a task needs and the machine lacks.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{root, run};

/// Where downloaded tools are kept: `LOCKSTRIDE_TOOLS`, or `target/tools`.
pub(crate) fn folder() -> PathBuf {
    env::var_os("LOCKSTRIDE_TOOLS").map_or_else(|| root().join("target/tools"), PathBuf::from)
}

/// Whether `program` is on the `PATH`.
pub(crate) fn is_on_path(program: &str) -> bool {
    which::which(program).is_ok()
}

/// Installs those of these Debian packages that are missing.
pub(crate) fn debian(packages: &[&str]) -> Result<()> {
    let missing: Vec<_> = packages.iter().copied().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(is_on_path("apt-get"), "this needs Debian or Ubuntu, for: {}", missing.join(" "));
    let _turn = wait_for_turn()?;
    eprintln!("installing {}", missing.join(" "));
    run(apt_get().args(["update", "-qq"]))?;
    run(apt_get().args(["install", "-y", "-qq", "--no-install-recommends"]).args(missing))
}

/// Installs a server's package if it is missing, and stops the service that the package starts,
/// which would listen on every network.
pub(crate) fn debian_without_service(package: &str) -> Result<()> {
    let is_new = !is_installed(package);
    debian(&[package])?;
    if is_new && Path::new("/run/systemd/system").is_dir() {
        run(as_root().args(["systemctl", "disable", "--now", package]))?;
    }
    Ok(())
}

/// Runs its arguments as root. They may start with variables, as for `env`.
pub(crate) fn as_root() -> Command {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    Command::new(if is_root { "env" } else { "sudo" })
}

fn is_installed(package: &str) -> bool {
    let query = Command::new("dpkg-query").args(["-W", "-f=${db:Status-Status}", package]).output();
    query.is_ok_and(|output| output.stdout.starts_with(b"installed"))
}

fn apt_get() -> Command {
    let mut command = as_root();
    command
        .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=600"])
        .stdout(Stdio::null());
    command
}

/// The prefix of the conda-forge environment `name`, made by `micromamba create ARGUMENTS` unless
/// it already was.
pub(crate) fn conda(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let _turn = wait_for_turn()?;
    let prefix = folder().join(name);
    let (stamp, wanted) = (prefix.join("made-from.txt"), arguments.join(" "));
    if fs::read_to_string(&stamp).is_ok_and(|made_from| made_from == wanted) {
        return Ok(prefix);
    }
    ensure!(is_on_path("micromamba"), "install micromamba and run again; it fetches: {wanted}");
    eprintln!("installing {wanted}");
    run(Command::new("micromamba")
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(arguments))?;
    fs::write(&stamp, wanted).with_context(|| format!("cannot write {}", stamp.display()))?;
    Ok(prefix)
}

/// A folder with these packages from PyPI, whose programs are in its `bin`.
pub(crate) fn python(packages: &[&str]) -> Result<PathBuf> {
    let _turn = wait_for_turn()?;
    let prefix = folder().join(packages.join("-").replace("==", "-"));
    if !prefix.join("bin").is_dir() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--quiet", "--upgrade", "--target"]).arg(&prefix);
        run(pip.args(packages))
            .with_context(|| format!("{} needs Python with pip", packages[0]))?;
    }
    Ok(prefix)
}

/// Checks that run at once must not install at once: `apt-get update` fails rather than wait. The
/// turn lasts until the file is dropped.
fn wait_for_turn() -> Result<fs::File> {
    fs::create_dir_all(folder())?;
    let file = fs::File::create(folder().join("install.lock"))?;
    file.lock()?;
    Ok(file)
}
