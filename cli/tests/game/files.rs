//! What is on disk survives every command.

use std::fs;
use std::process::Stdio;

use tempfile::TempDir;

use crate::processes::Process;
use crate::{FLOOR_OBJ, assert_refused, run};

const SCENE: &str = "ticks = 2\n[[character]]\nposition = [0, 0, 0]\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Each seed gives other bytes.
    #[track_caller]
    fn record(&self, name: &str, seed: u32) -> Vec<u8> {
        let (seed, path) = (seed.to_string(), self.path(name));
        succeed(&["demo", "--seconds=1", "--players=1", "--seed", &seed, "--record", &path]);
        self.read(name)
    }
}

/// Gives its standard output.
#[track_caller]
fn succeed(arguments: &[&str]) -> Vec<u8> {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn earlier_recordings_are_numbered_in_order_of_time() {
    let folder = Folder::new();
    let [first, second, third] = [1, 2, 3].map(|seed| folder.record("match.replay", seed));
    assert_eq!(folder.names(), ["match.1.replay", "match.2.replay", "match.replay"]);
    assert!(first != second && folder.read("match.1.replay") == first);
    assert!(second != third && folder.read("match.2.replay") == second);

    // A number that was freed is not used again, and one that is taken is passed over.
    fs::remove_file(folder.path("match.1.replay")).unwrap();
    folder.write("match.3.replay", "notes");
    folder.record("match.replay", 4);
    assert!(folder.read("match.4.replay") == third && folder.read("match.3.replay") == b"notes");

    let [plain, _] = [1, 2].map(|seed| folder.record("plain", seed));
    assert!(folder.read("plain.1") == plain);
}

#[test]
fn a_server_that_restarts_keeps_the_recording_of_its_crash() {
    let folder = Folder::new();
    let arguments = ["--bots=1", "--record", &folder.path("match.replay")];
    drop(Process::serve(&arguments));
    let crashed = folder.read("match.replay");

    let (mut server, _) = Process::serve(&[&arguments[..], &["--seconds=1"]].concat());
    server.wait_for_exit(0);
    assert!(server.log.contains("match.1.replay"), "{}", server.log);
    assert!(folder.read("match.1.replay") == crashed);
    for name in ["match.1.replay", "match.replay"] {
        succeed(&["replay", "verify", &folder.path(name)]);
    }
}

#[test]
fn only_a_join_that_gets_its_world_displaces_a_recording() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let (earlier, level) = (folder.record("old", 1), elsewhere.write("floor.obj", FLOOR_OBJ));
    let (_server, address) = Process::serve(&["--level", &level]);
    for name in ["old", "new"] {
        Process::start(&["join", &address, "--record", &folder.path(name)]).wait_for_exit(2);
    }
    assert_refused(&["serve", &address, "--record", &folder.path("old")], "cannot listen");
    assert_eq!(folder.names(), ["old"]);
    assert!(folder.read("old") == earlier);

    Process::start(&["join", &address, "--level", &level, "--record", &folder.path("old")])
        .wait_for("Watching");
    assert!(folder.read("old.1") == earlier && folder.read("old") != earlier);
}

#[test]
fn a_recording_has_one_writer_and_can_be_read_meanwhile() {
    let folder = Folder::new();
    let assert_taken = |path: &str| {
        assert_refused(&["demo", "--seconds=1", "--record", path], "another process");
    };
    let live = folder.path("live");
    let _server = Process::serve(&["--record", &live]);
    assert_taken(&live);
    fs::hard_link(&live, folder.path("twin")).unwrap();
    assert_taken(&folder.path("twin"));
    succeed(&["replay", "info", &live]);

    // A client holds its file from the start, though it has nothing to write yet.
    let mute = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let (address, earlier) = (mute.local_addr().unwrap().to_string(), folder.record("old", 1));
    for path in ["old", "new"].map(|name| folder.path(name)) {
        let mut client = Process::start(&["join", &address, "--record", &path]);
        client.wait_for("Connecting to");
        assert_taken(&path);
    }
    assert!(folder.read("old") == earlier);
}

#[test]
fn commands_that_race_for_one_name_lose_no_recording() {
    let folder = Folder::new();
    let (earlier, path) = (folder.record("match", 0), folder.path("match"));
    let racers = ["1", "2", "3", "4", "5", "6"].map(|seed| {
        let arguments = ["demo", "--seconds=1", "--players=1", "--seed", seed, "--record", &path];
        crate::lockstride(&arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    });
    let outcomes = racers.map(|mut racer| racer.wait().unwrap().success());
    let kept: Vec<_> = folder.names().iter().map(|name| folder.read(name)).collect();
    assert!(kept.contains(&earlier) && outcomes.contains(&true));
    for (seed, _) in (1..).zip(outcomes).filter(|it| it.1) {
        assert!(kept.contains(&Folder::new().record("alone", seed)), "seed {seed} is lost");
    }
}

#[test]
fn a_file_is_replaced_only_with_one_of_its_own_kind() {
    let folder = Folder::new();
    let (model, scene) = (folder.write("a.obj", FLOOR_OBJ), folder.write("a.toml", SCENE));
    let writers = [
        ("a level", &["bake", &model, "-o"][..]),
        ("a trace of characters", &["run", &scene, "--trace"]),
        ("a trace of bodies", &["run", &scene, "--bodies"]),
        ("a recording", &["demo", "--seconds=1", "--players=1", "--record"]),
    ];
    let mut files =
        vec![("a model", FLOOR_OBJ.into()), ("a PNG image", b"\x89PNG\r\n\x1a\n".into())];
    for (kind, command) in writers {
        // Over an empty file, and then over its own.
        let path = folder.write(kind, "");
        (0..2).for_each(|_| drop(succeed(&[command, &[&path]].concat())));
        files.push((kind, folder.read(kind)));
        assert!(!folder.read(kind).is_empty());
    }
    let screenshot = ("a PNG image", &["view", &scene, "--screenshot"][..]);
    for (kind, command) in writers.into_iter().chain(cfg!(feature = "window").then_some(screenshot))
    {
        for (_, content) in files.iter().filter(|it| it.0 != kind) {
            let (path, before) = (folder.write("other", content), folder.names());
            assert_refused(&[command, &[&path]].concat(), &format!("exists and is not {kind}"));
            assert!(folder.read("other") == *content && folder.names() == before);
        }
    }
}

#[test]
fn a_ticket_and_a_recording_need_a_file_each() {
    let (folder, mute) = (Folder::new(), std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let (path, address) = (folder.path("seat"), mute.local_addr().unwrap().to_string());
    assert_refused(
        &["join", &address, "--bot", "--ticket", &path, "--record", &path],
        "also an input",
    );
}

#[test]
fn a_name_that_ends_in_a_slash_makes_no_file() {
    let folder = Folder::new();
    let (scene, path) = (folder.write("a.toml", SCENE), folder.path("out/"));
    assert_refused(&["run", &scene, "--trace", &path], "cannot be written");
    assert_refused(&["demo", "--seconds=1", "--record", &path], "cannot be written");
    assert_eq!(folder.names(), ["a.toml"]);
}

#[cfg(windows)]
#[test]
fn nul_is_written_directly() {
    let folder = Folder::new();
    succeed(&["run", &folder.write("a.toml", SCENE), "--trace", "nul"]);
    succeed(&["demo", "--seconds=1", "--players=1", "--record", "NUL"]);
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::path::Path;
    use std::process::Command;

    use super::*;

    #[test]
    fn no_signal_leaves_a_draft() {
        let folder = Folder::new();
        let scene = folder.write("long.toml", SCENE.replace("= 2", "= 9000000"));
        let earlier = "tick,body,x,y,z,earlier";
        for (signal, name) in
            [("TERM", "old.csv"), ("TERM", "new.csv"), ("KILL", "old.csv"), ("KILL", "new.csv")]
        {
            folder.write("old.csv", earlier);
            let arguments =
                ["run", &scene, "--trace", "/dev/stdout", "--bodies", &folder.path(name)];
            let mut child = crate::lockstride(&arguments).stdout(Stdio::piped()).spawn().unwrap();
            // Rows come only once both files are open, and it then waits for the full pipe.
            child.stdout.as_mut().unwrap().read_exact(&mut [0; 1000]).unwrap();
            assert_eq!(folder.names(), ["long.toml", "old.csv"], "any signal would leave this");

            let kill = ["-c", r#"kill -s "$0" "$1""#, signal, &child.id().to_string()];
            assert!(Command::new("sh").args(kill).status().unwrap().success());
            assert!(child.wait().unwrap().signal().is_some());
            assert_eq!(folder.names(), ["long.toml", "old.csv"]);
            assert_eq!(folder.read("old.csv"), earlier.as_bytes());
        }
    }

    #[test]
    fn devices_and_pipes_are_written_directly() {
        let folder = Folder::new();
        let (model, scene) = (folder.write("a.obj", FLOOR_OBJ), folder.write("a.toml", SCENE));
        for (command, start) in [
            (&["bake", &model, "-o"][..], "LKSLEVEL"),
            (&["run", &scene, "--trace"], "tick,character,"),
            (&["demo", "--seconds=1", "--players=1", "--record"], "LKSPLAY\n"),
        ] {
            succeed(&[command, &["/dev/null"]].concat());
            assert!(succeed(&[command, &["/dev/stdout"]].concat()).starts_with(start.as_bytes()));
        }
        let _servers = [(); 2].map(|()| Process::serve(&["--record", "/dev/null"]));
    }

    #[test]
    fn a_link_is_followed_and_kept_even_if_its_file_is_missing() {
        let (links, files) = (Folder::new(), Folder::new());
        let (model, scene) = (links.write("a.obj", FLOOR_OBJ), links.write("a.toml", SCENE));
        for name in ["level", "match", "trace"] {
            symlink(files.path(name), links.path(name)).unwrap();
        }
        (0..2).for_each(|_| drop(succeed(&["bake", &model, "-o", &links.path("level")])));
        let [first, second] = [1, 2].map(|seed| links.record("match", seed));
        assert_eq!(files.names(), ["level", "match", "match.1"]);
        assert!(files.read("match.1") == first && files.read("match") == second);
        assert!(["level", "match"].iter().all(|name| Path::new(&links.path(name)).is_symlink()));

        let both =
            ["run", &scene, "--trace", &links.path("trace"), "--bodies", &files.path("trace")];
        assert_refused(&both, "a file each");
        symlink("loop", links.path("loop")).unwrap();
        assert_refused(&["bake", &model, "-o", &links.path("loop")], "cannot be written");
    }

    #[test]
    fn the_recording_after_a_private_one_is_private() {
        let folder = Folder::new();
        folder.record("match", 1);
        fs::set_permissions(folder.path("match"), fs::Permissions::from_mode(0o600)).unwrap();
        folder.record("match", 2);
        assert_eq!(fs::metadata(folder.path("match")).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
