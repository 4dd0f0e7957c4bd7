//! The matches that are played behind routers.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, ensure};

use super::network::Router::{self, PortRestricted, Symmetric};
use super::network::{Network, RELAY_IP};
use crate::test::manual::block_of;
use crate::test::process::Process;
use crate::{relay, root};

/// A name, and a function of the programs and of a prefix for its namespaces.
pub(super) type Case = (&'static str, fn(&Programs, &str) -> Result<()>);

pub(super) const CASES: &[Case] = &[
    ("a direct match migrates", |programs, prefix| migrations(programs, prefix, PortRestricted)),
    ("a relayed match migrates", |programs, prefix| migrations(programs, prefix, Symmetric)),
    ("the manual's C++ program", the_manuals_program),
    ("a direct route that breaks gives way to the relay", a_route_breaks),
    ("a direct match outlives the relay", the_relay_restarts),
    ("a router gets a new address", a_router_is_renumbered),
    ("two machines in one home", one_home),
    ("mistakes are named", mistakes),
];

/// Each is long enough not to turn up in ciphertext by chance.
const NAMES: [&str; 3] = ["Ada-Lovelace", "Brian-Kernighan", "Cecilia-Payne"];
const PASSWORD: &str = "the-password-of-the-match";

pub(super) struct Programs {
    /// The folder that holds the command and the library.
    pub(super) built: PathBuf,
}

/// A network with its relay running.
struct Stage<'a> {
    programs: &'a Programs,
    network: Network,
    relay: Option<Process>,
}

impl<'a> Stage<'a> {
    fn new(programs: &'a Programs, prefix: &str, routers: &[Router]) -> Result<Self> {
        let network = Network::build(prefix, routers)?;
        Ok(Self { programs, relay: Some(network.start_relay("")?), network })
    }

    fn start(&self, home: usize, arguments: &[&str]) -> Result<Process> {
        let mut command =
            self.network.command(&format!("home{home}"), self.programs.built.join("lockstride"));
        command.args(arguments);
        Process::start(&format!("`{}` in home {home}", arguments[0]), command)
    }

    fn start_with_relay(&self, home: usize, arguments: &[&str]) -> Result<Process> {
        let relay = format!("{}@{RELAY_IP}", relay::ACCOUNT);
        self.start(home, &[arguments, &["--relay", &relay, "--password", PASSWORD]].concat())
    }

    /// In the first home. Gives the invitation too.
    fn serve(&self, arguments: &[&str]) -> Result<(Process, String)> {
        let mut host = self.start_with_relay(0, &[&["serve"], arguments].concat())?;
        let invitation = host.wait_for("Invitation: ")?;
        Ok((host, invitation))
    }

    /// Waits until the guest plays. It records to `HOME.replay`.
    fn join(&self, home: usize, invitation: &[&str]) -> Result<Process> {
        let record = format!("{home}.replay");
        let flags = ["--bot", "--name", NAMES[home], "--record", &record];
        let mut guest = self.start_with_relay(home, &[&["join"], invitation, &flags].concat())?;
        guest.wait_for("Playing as ")?;
        Ok(guest)
    }

    /// Ends a server's match, and checks that its guest has the same last tick and hash, and was
    /// never cut off.
    fn finish(&self, mut server: Process, mut guest: Process) -> Result<()> {
        server.signal("INT")?;
        guest.wait_for_exit(0)?;
        let endings = [&server, &guest].map(|it| it.log.lines().last().unwrap_or_default());
        let is_whole = endings[0] == endings[1] && !guest.log.contains("Reconnecting");
        ensure!(is_whole && endings[0].contains("hash"), "{}\nbut:\n{}", server.log, guest.log);
        self.check_strays()
    }

    fn check_strays(&self) -> Result<()> {
        let strays = self.network.stray_packets()?;
        ensure!(strays == 0, "{strays} packets went to neither the relay nor a friend");
        Ok(())
    }
}

/// Waits until the last that a guest has said of its route is `route`.
fn wait_for_route(guest: &mut Process, route: &str) -> Result<()> {
    const WORDS: &str = "Route to the host: ";
    while !guest.log.rsplit_once(WORDS).is_some_and(|(_, rest)| rest.starts_with(route)) {
        guest.wait_for(WORDS)?;
    }
    Ok(())
}

/// Waits for a guest's next report of progress, of which there is one in 5 s of the match.
fn play_on(guest: &mut Process) -> Result<()> {
    guest.skip_what_was_said();
    guest.wait_for(" in the match").map(drop)
}

/// Three play. The host is killed, a newcomer joins its successor, and that one leaves too.
fn migrations(programs: &Programs, prefix: &str, router: Router) -> Result<()> {
    let stage = Stage::new(programs, prefix, &[router; 3])?;
    let route = if router == Symmetric { "relayed" } else { "direct" };
    let (mut tap, capture) = stage.network.tap_relay()?;
    let (host, invitation) = stage.serve(&["--host", "--bots", "1"])?;
    let pasted = format!("\u{201c}{}\u{201d}\r\n", invitation.to_lowercase().replace('-', " "));
    let pasted: Vec<_> = pasted.split(' ').collect();
    let mut guests = [stage.join(1, &pasted)?, stage.join(2, &[&invitation])?];
    guests.iter_mut().try_for_each(|guest| wait_for_route(guest, route))?;
    play_on(&mut guests[1])?;

    drop(host);
    let died = Instant::now();
    let [mut successor, mut follower] = after_migration(guests)?;
    println!("{route}: both played on {:.1?} after the host was killed", died.elapsed());
    // No direct packet can be the old host's from here on.
    let before = stage.network.direct_packets(1)?;
    wait_for_route(&mut follower, route)?;
    play_on(&mut follower)?;
    let direct = stage.network.direct_packets(1)?;
    let is_right = if router == Symmetric { direct == 0 } else { before > 0 && direct > before };
    ensure!(is_right, "{before} packets came directly before the migration, and {direct} in all");

    let new_invitation = successor.wait_for("Invitation: ")?;
    let relay = format!("{}@{RELAY_IP}", relay::ACCOUNT);
    stage.start(0, &["join", &new_invitation, "--relay", &relay])?.wait_for("wrong password")?;
    let mut newcomer = stage.join(0, &[&new_invitation])?;
    wait_for_route(&mut newcomer, route)?;
    play_on(&mut newcomer)?;
    successor.signal("INT")?;
    let [mut last_host, mut last_guest] = after_migration([follower, newcomer])?;
    wait_for_route(&mut last_guest, route)?;
    play_on(&mut last_guest)?;
    last_guest.signal("INT")?;
    last_host.signal("INT")?;

    // Between them, the recordings span both migrations, and hold every tick's hash.
    for [here, there] in
        [["0.replay", "1.replay"], ["0.replay", "2.replay"], ["1.replay", "2.replay"]]
    {
        stage.start(0, &["replay", "diff", here, there])?.wait_for_exit(0)?;
    }
    stage.check_strays()?;
    tap.signal("INT")?;
    check_unreadable(&fs::read(capture)?, &invitation)
}

/// Waits until one of two guests hosts and the other follows, and gives the host first.
fn after_migration(mut guests: [Process; 2]) -> Result<[Process; 2]> {
    let mut roles = [0; 2];
    for (guest, role) in guests.iter_mut().zip(&mut roles) {
        (*role, _) =
            guest.wait_for_any(&["This machine is now the host", "Another machine is now"])?;
    }
    ensure!(roles[0] != roles[1], "the two disagree:\n{}\nand:\n{}", guests[0].log, guests[1].log);
    guests.rotate_left(roles[0]);
    Ok(guests)
}

fn the_manuals_program(programs: &Programs, prefix: &str) -> Result<()> {
    let stage = Stage::new(programs, prefix, &[PortRestricted, Symmetric])?;
    let page = fs::read_to_string(root().join("docs/routers.md"))?;
    let program = stage.network.folder().join("friends");
    fs::write(program.with_extension("cpp"), block_of(&page, "cpp", "int main")?)?;
    let mut compile = Command::new(env::var_os("CXX").unwrap_or_else(|| "c++".into()));
    compile.current_dir(root()).args(["-std=c++17", "-Wall", "-Werror", "-Iinclude"]);
    compile
        .arg("-Ibindings/cpp/include")
        .arg(program.with_extension("cpp"))
        .arg("-o")
        .arg(&program);
    crate::run(compile.arg("-L").arg(&programs.built).arg("-llockstride_ffi"))?;

    let start = |home: &str, invitation: Option<&str>| {
        let mut command = stage.network.command(home, &program);
        command.arg(format!("{}@{RELAY_IP}", relay::ACCOUNT)).args(invitation);
        command.env("LD_LIBRARY_PATH", &programs.built);
        Process::start(home, command)
    };
    let mut host = start("home0", None)?;
    let mut friend = start("home1", Some(&host.wait_for("Invite your friends: ")?))?;
    friend.wait_for("Playing at tick")?;
    drop(host);
    friend.wait_for("Invite your friends: ")?;
    stage.check_strays()
}

fn check_unreadable(capture: &[u8], invitation: &str) -> Result<()> {
    let holds = |text: &str| capture.windows(text.len()).any(|it| it == text.as_bytes());
    ensure!(holds("lockstride"), "the capture lacks even the relay's own realm");
    for secret in NAMES.into_iter().chain([PASSWORD, invitation, "192.168.1.2"]) {
        ensure!(!holds(secret), "the relay saw {secret}");
    }
    Ok(())
}

fn a_route_breaks(programs: &Programs, prefix: &str) -> Result<()> {
    let stage = Stage::new(programs, prefix, &[PortRestricted; 2])?;
    let (server, invitation) = stage.serve(&[])?;
    let mut guest = stage.join(1, &[&invitation])?;
    wait_for_route(&mut guest, "direct")?;
    // Only one way, and not the way by which the guest hears.
    stage.network.block_direct_route(0, true)?;
    wait_for_route(&mut guest, "relayed")?;
    play_on(&mut guest)?;
    stage.network.block_direct_route(0, false)?;
    wait_for_route(&mut guest, "direct")?;
    stage.finish(server, guest)
}

fn the_relay_restarts(programs: &Programs, prefix: &str) -> Result<()> {
    let mut stage = Stage::new(programs, prefix, &[PortRestricted; 3])?;
    let (mut server, invitation) = stage.serve(&[])?;
    let mut guest = stage.join(1, &[&invitation])?;
    wait_for_route(&mut guest, "direct")?;
    stage.relay = None;
    server.wait_for("does not answer")?;
    stage.relay = Some(stage.network.start_relay("")?);
    let invitation = server.wait_for("Invitation: ")?;
    stage.join(2, &[&invitation])?.signal("INT")?;
    // Both have new ports on the relay, which they must have told each other.
    stage.network.block_direct_route(1, true)?;
    wait_for_route(&mut guest, "relayed")?;
    play_on(&mut guest)?;
    stage.finish(server, guest)
}

fn a_router_is_renumbered(programs: &Programs, prefix: &str) -> Result<()> {
    let stage = Stage::new(programs, prefix, &[PortRestricted, Symmetric])?;
    let (mut server, invitation) = stage.serve(&[])?;
    let mut guest = stage.join(1, &[&invitation])?;
    for home in [1, 0] {
        stage.network.renumber(home)?;
        guest.wait_for("gone silent")?;
        guest.wait_for("heard again")?;
    }
    ensure!(server.wait_for("Invitation: ")? != invitation, "the invitation has not changed");
    stage.finish(server, guest)
}

/// These routers do not loop a datagram back, so a direct route is over the home's own network.
fn one_home(programs: &Programs, prefix: &str) -> Result<()> {
    let stage = Stage::new(programs, prefix, &[Symmetric])?;
    let (server, invitation) = stage.serve(&[])?;
    let mut guest = stage.join(0, &[&invitation])?;
    wait_for_route(&mut guest, "direct")?;
    stage.finish(server, guest)
}

fn mistakes(programs: &Programs, prefix: &str) -> Result<()> {
    let mut stage = Stage::new(programs, prefix, &[PortRestricted])?;
    let refused = |process: Result<Process>, words: &str| {
        let mut process = process?;
        process.wait_for(words)?;
        process.wait_for_exit(2)
    };
    let (mut server, invitation) = stage.serve(&[])?;
    let wrong_account = format!("game:wrong@{RELAY_IP}");
    refused(stage.start(0, &["serve", "--relay", &wrong_account]), "the user or the password")?;
    refused(stage.start(0, &["join", &invitation]), "needs the same --relay")?;
    refused(stage.start_with_relay(0, &["join", &invitation[..24]]), "this has 20")?;
    server.signal("INT")?;
    refused(stage.start_with_relay(0, &["join", &invitation]), "while its host is in the match")?;

    stage.relay = None;
    refused(stage.start_with_relay(0, &["serve"]), "does not answer")?;
    stage.relay = Some(stage.network.start_relay("--total-quota=1")?);
    let _first = stage.serve(&[])?;
    refused(stage.start_with_relay(0, &["serve"]), "is full")?;
    stage.check_strays()?;

    // The count of stray packets would be worthless if it could not rise.
    let mut astray = stage.start(0, &["join", &format!("{RELAY_IP}:3479")])?;
    astray.wait_for("Connecting")?;
    let counted = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        stage.check_strays().is_err()
    });
    ensure!(counted, "a packet to another port was not counted");
    Ok(())
}
