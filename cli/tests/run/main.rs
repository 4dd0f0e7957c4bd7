//! `lockstride run`, from outside.

mod bodies;
mod command;
mod examples;
mod joints;
mod keys;
mod materials;
mod refusals;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use lockstride::math::{Fx, Vec3};
use tempfile::TempDir;

/// Its top is at y = 0.
const FLOOR: &str = "[[collider]]\nshape = 'box'\nsize = [200, 1, 200]\nposition = [0, -0.5, 0]\n";

/// A folder in which the command runs.
struct Folder(TempDir);

impl Folder {
    fn with_scene(scene: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockstride"));
        command.current_dir(&self.0).args(arguments).output().unwrap()
    }

    #[track_caller]
    fn play(&self, scene: &str, flags: &[&str]) -> Played {
        let output =
            self.command(&[&["run", scene, "--trace", "trace.csv", "--json"], flags].concat());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(output.stderr.is_empty());
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        Played { hash: report["hash"].as_str().unwrap().into(), trace: self.read("trace.csv") }
    }

    /// The message with which the command refuses its input.
    #[track_caller]
    fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(output.stdout.is_empty());
        message
    }
}

#[derive(PartialEq)]
struct Played {
    hash: String,
    trace: String,
}

#[derive(Clone, Debug)]
struct Row {
    position: Vec3,
    height: Fx,
    ground: String,
    flags: String,
}

impl Played {
    /// One character's rows, by tick.
    fn track(&self, character: usize) -> Vec<Row> {
        let rows = self.trace.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
        let row = |cells: Vec<&str>| Row {
            position: Vec3::new(fx(cells[2]), fx(cells[3]), fx(cells[4])),
            height: fx(cells[5]),
            ground: cells[6].into(),
            flags: cells[7].into(),
        };
        rows.filter(|cells| cells[1] == character.to_string()).map(row).collect()
    }

    #[track_caller]
    fn assert_ends_at(&self, character: usize, expected: [f64; 3]) {
        assert_at(self.track(character).last().unwrap(), expected);
    }
}

/// Plays a scene, and checks that rolling back changes nothing.
#[track_caller]
fn play(scene: &str) -> Played {
    let folder = Folder::with_scene(scene);
    let straight = folder.play("scene.toml", &[]);
    assert!(folder.play("scene.toml", &["--rollback", "7"]) == straight, "a rollback differs");
    straight
}

fn fx(text: &str) -> Fx {
    text.parse().unwrap()
}

fn real(value: Fx) -> f64 {
    f64::from_bits(value.to_f64_bits())
}

/// To within a centimetre.
#[track_caller]
fn assert_at(row: &Row, expected: [f64; 3]) {
    let mut errors = row.position.to_array().into_iter().zip(expected).map(|(a, b)| real(a) - b);
    assert!(errors.all(|error| error.abs() < 0.01), "{row:?} is not at {expected:?}");
}

fn repository_file(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)).unwrap()
}
