//! A small internet in network namespaces: a relay, and homes with a router and machines each.
//!
//! ```text
//! machine 192.168.1.2 --- router 198.51.100.11 --+
//! machine 192.168.1.2 --- router 198.51.100.12 --+-- switch --- relay 198.51.100.1
//! ```
//!
//! Every home has the same private addresses, as real ones do. Nothing has a route out.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::test::process::Process;
use crate::{output_of, relay, run};

pub(super) const RELAY_IP: &str = "198.51.100.1";
/// The relay's own address. As in a cloud, its public one is mapped onto this.
const RELAY_OWN_IP: &str = "10.0.0.2";

/// Both kinds let in only the answers to what has gone out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Router {
    /// A socket has one public port, whoever it sends to, so a hole can be punched.
    PortRestricted,
    /// A socket has a new random port for each destination, so none can.
    Symmetric,
}

pub(super) struct Network {
    /// Starts the name of each of its namespaces.
    prefix: String,
    homes: usize,
    folder: tempfile::TempDir,
}

impl Network {
    /// Home `N` has the namespaces `routerN` and `homeN`.
    pub(super) fn build(prefix: &str, routers: &[Router]) -> Result<Self> {
        let network =
            Self { prefix: prefix.into(), homes: routers.len(), folder: tempfile::tempdir()? };
        network.add("switch", "ip link add hub up type bridge")?;
        let cloud = format!(
            "chain in {{ type nat hook prerouting priority dstnat; iif wan dnat to {RELAY_OWN_IP}; }}
             chain out {{ type nat hook postrouting priority srcnat; oif wan snat to {RELAY_IP}; }}"
        );
        network.add_site("cloud", RELAY_IP, "relay", "10.0.0", &cloud)?;
        for (home, router) in routers.iter().enumerate() {
            let ports = if *router == Router::Symmetric { "fully-random" } else { "" };
            let rules = format!(
                "counter direct {{}}
                 chain out {{ type nat hook postrouting priority srcnat; oif wan masquerade {ports}; }}
                 chain own {{ type filter hook input priority filter; iif wan drop; }}
                 chain through {{
                     type filter hook forward priority filter
                     iif wan ct state != established drop
                     iif wan ip saddr != {RELAY_IP} counter name direct
                 }}"
            );
            let machine = format!("home{home}");
            network.add_site(
                &format!("router{home}"),
                &public_ip(home),
                &machine,
                "192.168.1",
                &rules,
            )?;
            // This sees a name's look-up, a search for a gateway and a probe of any other server.
            let watch = format!(
                "counter stray {{}}
                 chain watch {{
                     type filter hook output priority filter
                     ip daddr {RELAY_IP} udp dport 3478 accept
                     ip daddr {{ 198.51.100.11-198.51.100.29, 192.168.1.2 }} udp dport > 1023 accept
                     meta l4proto {{ tcp, udp }} counter name stray
                 }}"
            );
            network.shell(&machine, &format!("nft 'table inet test {{ {watch}\n}}'"))?;
        }
        Ok(network)
    }

    fn name(&self, place: &str) -> String {
        format!("{}-{place}", self.prefix)
    }

    fn add(&self, place: &str, script: &str) -> Result<()> {
        run(Command::new("ip").args(["netns", "add", &self.name(place)]))?;
        self.shell(place, &format!("ip link set lo up\n{script}"))
    }

    /// A router on the switch, with one machine behind it.
    fn add_site(
        &self,
        router: &str,
        ip: &str,
        machine: &str,
        subnet: &str,
        rules: &str,
    ) -> Result<()> {
        let (switch, router_name) = (self.name("switch"), self.name(router));
        let wan = format!(
            "ip link add wan up type veth peer name {router} netns {switch}
             ip -n {switch} link set {router} up master hub
             ip address add {ip}/24 dev wan
             echo 1 > /proc/sys/net/ipv4/ip_forward
             nft 'table ip test {{ {rules}\n}}'"
        );
        self.add(router, &wan)?;
        let lan = format!(
            "ip link add eth up type veth peer name lan netns {router_name}
             ip -n {router_name} link set lan up
             ip -n {router_name} address add {subnet}.1/24 dev lan
             ip address add {subnet}.2/24 dev eth
             ip route add default via {subnet}.1"
        );
        self.add(machine, &lan)
    }

    pub(super) fn command(&self, place: &str, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.name(place)]).arg(program);
        command.current_dir(self.folder.path());
        command
    }

    fn shell(&self, place: &str, script: &str) -> Result<()> {
        run(self.command(place, "sh").args(["-e", "-c", script]))
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// `more` are flags to add to the manual's command.
    pub(super) fn start_relay(&self, more: &str) -> Result<Process> {
        let mut command = self.command("relay", "env");
        command.args(relay::command(RELAY_IP, RELAY_OWN_IP, more)?);
        let relay = Process::start("the relay", command)?;
        let wait = "until ss -Hlun 'sport = 3478' | grep -q .; do sleep 0.1; done";
        run(self.command("relay", "timeout").args(["60", "sh", "-c", wait]))
            .context("the relay did not start")?;
        Ok(relay)
    }

    /// Keeps all that reaches or leaves the relay, in the file that this gives.
    pub(super) fn tap_relay(&self) -> Result<(Process, PathBuf)> {
        let mut command = self.command("relay", "tcpdump");
        command.args([
            "-n",
            "-U",
            "--immediate-mode",
            "-Z",
            "root",
            "-i",
            "eth",
            "-w",
            "relay.pcap",
        ]);
        let mut tap = Process::start("tcpdump", command)?;
        tap.wait_for("listening on")?;
        Ok((tap, self.folder().join("relay.pcap")))
    }

    fn count(&self, place: &str, family: &str, counter: &str) -> Result<u64> {
        let mut list = self.command(place, "nft");
        let listed = output_of(list.args(["--json", "list", "counter", family, "test", counter]))?;
        let listed: Value = serde_json::from_str(&listed)?;
        listed["nftables"][1]["counter"]["packets"].as_u64().context("nft gave no count")
    }

    /// The packets that a home has had from anywhere but the relay.
    pub(super) fn direct_packets(&self, home: usize) -> Result<u64> {
        self.count(&format!("router{home}"), "ip", "direct")
    }

    /// The packets that the homes have sent to anything but the relay and each other.
    pub(super) fn stray_packets(&self) -> Result<u64> {
        (0..self.homes).map(|home| self.count(&format!("home{home}"), "inet", "stray")).sum()
    }

    /// Has a home's router drop what comes from the other homes, or stop doing so.
    pub(super) fn block_direct_route(&self, home: usize, is_blocked: bool) -> Result<()> {
        let script = match is_blocked {
            true => format!(
                "nft 'table ip block {{ chain block {{
                     type filter hook forward priority -1; iif wan ip saddr != {RELAY_IP} drop
                 }}\n}}'"
            ),
            false => "nft delete table ip block".into(),
        };
        self.shell(&format!("router{home}"), &script)
    }

    /// Gives a home's router a new public address, with which it forgets its mappings.
    pub(super) fn renumber(&self, home: usize) -> Result<()> {
        let script =
            format!("ip address flush dev wan; ip address add {}/24 dev wan", public_ip(home + 10));
        self.shell(&format!("router{home}"), &script)
    }
}

fn public_ip(home: usize) -> String {
    format!("198.51.100.{}", 11 + home)
}
