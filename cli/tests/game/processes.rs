//! `lockstride serve` and `lockstride join`, as separate processes on loopback.
//!
//! Every step waits for a line of output or an exit, so a slow machine only makes them take longer.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{FLOOR_OBJ, assert_refused, lockstride};

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(180);

/// A command that runs with `--json`, and is killed when dropped.
pub(crate) struct Process {
    child: Child,
    lines: Receiver<String>,
    pub(crate) log: String,
    deadline: Instant,
}

impl Process {
    pub(crate) fn start(arguments: &[&str]) -> Self {
        let mut command = lockstride(arguments);
        command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (log, (sender, lines)) = (child.stderr.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(log).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines, log: String::new(), deadline: Instant::now() + PATIENCE }
    }

    /// A server on a free port, and its address.
    pub(crate) fn serve(arguments: &[&str]) -> (Self, String) {
        let mut server = Self::start(&[&["serve", "0"], arguments].concat());
        let address = server.wait_for("Listening on ");
        assert!(address.starts_with("127.0.0.1:"), "{address} is not on loopback");
        (server, address)
    }

    /// `None` once the process has ended.
    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Err(RecvTimeoutError::Timeout) => panic!("it hangs, after:\n{}", self.log),
            line => line.ok().inspect(|line| self.log.extend([line, "\n"])),
        }
    }

    /// Waits for a line with these words, and gives what follows them.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, words: &str) -> String {
        while let Some(line) = self.next_line() {
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
        }
        panic!("it ended without saying {words:?}:\n{}", self.log)
    }

    #[track_caller]
    pub(crate) fn wait_for_exit(&mut self, status: i32) {
        while self.next_line().is_some() {}
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{}", self.log);
    }

    /// Waits for a clean exit.
    #[track_caller]
    pub(crate) fn report(&mut self) -> Value {
        self.wait_for_exit(0);
        serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap()
    }

    /// `INT` is what Ctrl-C sends.
    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let mut kill = std::process::Command::new("sh");
        kill.args(["-c", r#"kill -s "$0" "$1""#, name, &self.child.id().to_string()]);
        assert!(kill.status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
#[test]
fn a_killed_client_gets_its_seat_back_and_all_reach_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let ticket = folder.path().join("ticket");
    let (mut server, address) = Process::serve(&[]);
    let with_ticket = ["join", &address, "--bot", "--ticket", ticket.to_str().unwrap()];

    let mut steady = Process::start(&["join", &address, "--bot"]);
    assert_eq!(steady.wait_for("Playing as "), "player 1");
    let mut doomed = Process::start(&with_ticket);
    assert_eq!(doomed.wait_for("Playing as "), "player 2");
    doomed.wait_for("2 players in the match");
    drop(doomed);
    server.wait_for("has gone silent");

    let mut restarted = Process::start(&with_ticket);
    restarted.wait_for("the seat was held");
    assert_eq!(restarted.wait_for("Playing as "), "player 2");
    restarted.wait_for("2 players in the match");

    server.signal("INT");
    let result = server.report();
    assert_eq!(result["players"].as_array().unwrap().len(), 2, "{result}");
    assert_eq!((steady.report(), restarted.report()), (result.clone(), result));
    assert!(!server.log.contains("desync"), "{}", server.log);
}

#[cfg(unix)]
#[test]
fn a_killed_server_gets_its_clients_back_and_a_friend_serves_their_save_another_evening() {
    let folder = tempfile::tempdir().unwrap();
    let [save, own_save, ticket, replay] = ["save", "own", "ticket", "match.replay"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let flags = ["--save", &save, "--save-seconds", "60", "--password", "sesame", "--bots", "1"];
    let (mut server, address) = Process::serve(&flags);
    let join = |address: &str, more: &[&str]| {
        let flags = [
            "--bot",
            "--name",
            "Ada",
            "--guest",
            "Bob",
            "--password",
            "sesame",
            "--ticket",
            &ticket,
        ];
        Process::start(&[&["join", address], &flags[..], more].concat())
    };
    let mut couch = join(&address, &["--save", &own_save, "--record", &replay]);
    assert_eq!(couch.wait_for("A guest plays as "), "player 3");
    // The join was saved in the frame that confirmed it, and this comes in a later one.
    let _spectator = Process::start(&["join", &address, "--password", "wrong"]);
    server.wait_for("wrong password");
    thread::sleep(Duration::from_secs(2));
    drop(server);
    couch.wait_for("Reconnecting");

    let mut server = Process::start(&[&["serve", &address], &flags[..]].concat());
    server.wait_for("with 2 seats waiting");
    let reset = couch.wait_for("The match was reset from tick ");
    let (from, to) = reset.split_once(" to ").unwrap();
    let has_gone_back = to.parse::<u64>().unwrap() < from.parse::<u64>().unwrap();
    assert_eq!(couch.wait_for("Playing as "), "player 2");
    server.signal("INT");
    let result = server.report();
    assert_eq!(couch.report(), result);
    let names = |result: &Value| {
        Vec::from_iter(result["players"].as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(names(&result), [Value::Null, "Ada".into(), "Bob".into()]);
    let verified = lockstride(&["replay", "verify", &replay, "--json"]).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&verified.stdout).unwrap()["hash"], result["hash"]);

    assert_eq!(folder.path().join("match.1.replay").exists(), has_gone_back);

    let (mut friend, address) = Process::serve(&["--save", &own_save, "--vacant", "bot"]);
    let earlier = fs::read(&save).unwrap();
    let mut couch = join(&address, &["--save", &save]);
    assert_eq!(couch.wait_for("Playing as "), "player 2");
    couch.signal("INT");
    friend.wait_for("the client left");
    friend.signal("INT");
    assert_eq!(names(&friend.report()), names(&result));
    assert_eq!(fs::read(folder.path().join("save.1")).unwrap(), earlier);
}

#[cfg(unix)]
#[test]
fn ctrl_c_frees_a_clients_seat_and_a_spectator_sees_the_match_out() {
    let (mut server, address) = Process::serve(&["--bots", "2"]);
    let mut spectator = Process::start(&["join", &address]);
    spectator.wait_for("Watching");
    let mut player = Process::start(&["join", &address, "--bot"]);
    assert_eq!(player.wait_for("Playing as "), "player 3");

    player.signal("INT");
    assert_eq!(player.report()["ended"], false);
    server.wait_for("the client left");
    server.wait_for("2 players in the match");

    server.signal("TERM");
    assert_eq!(spectator.report(), server.report());
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_client_that_gets_no_answer() {
    let mute = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut client = Process::start(&["join", &mute.local_addr().unwrap().to_string()]);
    client.wait_for("Connecting to");
    client.signal("INT");
    assert_eq!(client.report()["ticks"], 0);
}

#[test]
fn a_timed_match_ends_by_itself_whatever_else_reaches_its_port() {
    let (mut server, address) = Process::serve(&["--bots", "3", "--seconds", "1"]);
    let stray = UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in [0, 1, 1200, 4000] {
        stray.send_to(&vec![0xa5; length], &address).unwrap();
    }
    let result = server.report();
    assert!(result["ticks"].as_u64().unwrap() >= 60, "{result}");
    assert_eq!(result["players"].as_array().unwrap().len(), 3);
}

#[cfg(unix)]
#[test]
fn both_ends_record_and_a_killed_clients_recording_still_plays() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["server", "client"].map(|name| folder.path().join(name));
    let [here, there] = files.each_ref().map(|file| file.to_str().unwrap());
    let (mut server, address) = Process::serve(&["--bots", "1", "--record", here]);
    let arguments = ["join", &address, "--bot", "--record", there, "--keyframe-ticks", "1"];
    let mut client = Process::start(&arguments);
    client.wait_for("2 players in the match");
    drop(client);
    server.wait_for("has gone silent");
    server.signal("INT");
    let result = server.report();

    let verified = crate::run(&["replay", "verify", here, "--json"]);
    let verdict: Value = serde_json::from_slice(&verified.stdout).unwrap();
    assert!(verdict["hash"] == result["hash"] && verdict["fault"].is_null(), "{verdict}");
    let diff = crate::run(&["replay", "diff", here, there]);
    let note = String::from_utf8_lossy(&diff.stderr);
    assert!(verified.status.success() && diff.status.success() && note.contains("cut short"));
}

#[test]
fn a_client_in_another_level_is_told_so() {
    let level = tempfile::NamedTempFile::new().unwrap();
    fs::write(&level, FLOOR_OBJ).unwrap();
    let (_server, address) = Process::serve(&["--level", level.path().to_str().unwrap()]);
    let mut client = Process::start(&["join", &address, "--bot"]);
    client.wait_for("the same --level");
    client.wait_for_exit(2);
}

/// macOS has no loopback address but 127.0.0.1 unless it is given one.
#[cfg(not(target_vendor = "apple"))]
#[test]
fn a_server_on_every_address_is_joined_through_any_of_them() {
    let mut server = Process::start(&["serve", "0.0.0.0:0"]);
    let port = server.wait_for("Listening on 0.0.0.0:");
    for host in ["127.0.0.2", "0.0.0.0"] {
        Process::start(&["join", &format!("{host}:{port}"), "--bot"]).wait_for("Playing as");
    }
}

#[test]
fn bad_arguments_are_refused_and_no_other_file_is_taken_for_a_ticket() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = &taken.local_addr().unwrap().to_string();
    assert_refused(&["serve", address], &format!("cannot listen on {address}"));
    assert_refused(&["serve", "127.0.0.1:99999"], "the port must be");
    assert_refused(&["serve", "0", "--bots", "65"], "--bots");
    assert_refused(&["join", "0"], "port 0");
    assert_refused(&["join", address, "--ticket", "seat"], "--bot");

    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let path = notes.path().to_str().unwrap();
    assert_refused(&["join", address, "--bot", "--ticket", path], "is not a ticket file");
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
}

#[test]
fn a_server_keeps_its_key_in_a_file_and_admits_only_its_password() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model) = (folder.path().join("key"), folder.path().join("floor.obj"));
    let serve = || {
        let (mut server, address) =
            Process::serve(&["--key", path.to_str().unwrap(), "--password", "sésame"]);
        let key = server.wait_for("Public key: ");
        (server, address, key)
    };
    let (_, _, first_key) = serve();
    let (_server, address, key) = serve();
    assert_eq!(key, first_key);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);

    let join = |password, key| {
        Process::start(&["join", &address, "--bot", "--password", password, "--server-key", key])
    };
    join("sésame", &key).wait_for("Playing as ");
    let other_key = "12".repeat(32);
    for (password, key, words) in
        [("sesame", &key, "wrong password"), ("sésame", &other_key, "pinned")]
    {
        let mut refused = join(password, key);
        refused.wait_for(words);
        refused.wait_for_exit(2);
    }

    fs::write(&model, FLOOR_OBJ).unwrap();
    let mut refused = Process::start(&["serve", "0", "--key", model.to_str().unwrap()]);
    refused.wait_for("is not a key file");
    refused.wait_for_exit(2);
    assert_eq!(fs::read_to_string(model).unwrap(), FLOOR_OBJ);
}

#[cfg(unix)]
#[test]
fn a_client_takes_over_from_a_host_that_is_killed_and_keeps_its_password() {
    let (host, address) = Process::serve(&["--host", "--password", "open"]);
    let mut friend = Process::start(&["join", &address, "--bot", "--password", "open"]);
    assert_eq!(friend.wait_for("Playing as "), "player 2");
    friend.wait_for("2 players in the match");
    drop(host);
    let new_address = friend.wait_for("Newcomers join at ");

    let mut stranger = Process::start(&["join", &new_address, "--bot"]);
    stranger.wait_for("wrong password");
    stranger.wait_for_exit(2);
    friend.signal("INT");
    assert_eq!(friend.report()["ended"], false);
}
