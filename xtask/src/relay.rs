//! The relay: coturn, started by the very command that the manual gives.

use std::fs;

use anyhow::Result;

use crate::root;
use crate::test::manual::block_of;

pub(crate) const PACKAGES: [&str; 1] = ["coturn"];
pub(crate) const ACCOUNT: &str = "game:open-sesame";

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
