//! The relay: coturn, started by the very command that the manual gives.

use std::fs;
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::test::manual::block_of;
use crate::{root, tools};

pub(crate) const ACCOUNT: &str = "game:open-sesame";

pub(crate) fn install() -> Result<()> {
    if tools::is_on_path("turnserver") { Ok(()) } else { tools::debian_without_service("coturn") }
}

/// The manual's command, as arguments for `env`. `more` are flags to add.
pub(crate) fn command(public_ip: &str, own_ip: &str, more: &str) -> Result<Vec<String>> {
    let page = fs::read_to_string(root().join("docs/routers.md"))?;
    let script = block_of(&page, "sh", "turnserver")?.trim_end();
    let (_, password) = ACCOUNT.split_once(':').expect("an account has a password");
    Ok(vec![
        format!("PUBLIC_IP={public_ip}"),
        format!("OWN_IP={own_ip}"),
        format!("PASSWORD={password}"),
        "sh".into(),
        "-c".into(),
        format!("exec {script} --relay-threads=1 {more}"),
    ])
}

/// A relay for programs on this machine, which stops when it is dropped.
pub(crate) struct LoopbackRelay {
    child: Child,
    /// As a game names it.
    pub(crate) text: String,
}

impl LoopbackRelay {
    pub(crate) fn start() -> Result<Self> {
        install()?;
        let port = UdpSocket::bind("127.0.0.1:0")?.local_addr()?.port();
        let flags = format!("--listening-port={port} --allow-loopback-peers");
        let mut coturn = Command::new("env");
        coturn.args(command("127.0.0.1", "127.0.0.1", &flags)?).stdout(Stdio::null());
        let child = coturn.spawn().context("cannot start coturn")?;
        Ok(Self { child, text: format!("{ACCOUNT}@127.0.0.1:{port}") })
    }
}

impl Drop for LoopbackRelay {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
